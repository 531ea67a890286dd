//! Saves: a tower that is still there at the next start.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

const SLOT: &str = "tower";
const VERSION: u32 = 1;
const TALLEST: usize = 12;

#[derive(Clone, Serialize, Deserialize)]
struct Builder {
    /// How far each block is turned. This is all that is saved.
    turns: Vec<f32>,
    news: String,
    /// Whether the slot could not be read. Only the player's own choice then replaces it.
    unread: bool,
    rng: Rng,
}

impl Builder {
    fn take(&mut self, slot: &Slot) {
        self.unread = !slot.is_empty() && slot.read::<Vec<f32>>().is_err();
        let previous = slot.previous().and_then(|previous| previous.read().ok());
        (self.turns, self.news) = match (slot.read(), previous) {
            (Ok(turns), _) => (turns, "Restored".into()),
            _ if slot.is_empty() => (vec![0.0, 0.5, 1.0, 1.5], "Nothing is saved yet".into()),
            (Err(error), Some(turns)) => (turns, format!("This is the save before: {error}")),
            (Err(error), None) => (vec![], format!("Starting again: {error}")),
        };
    }
}

impl Game for Builder {
    const SAVE_FOLDER: Option<&str> = Some("example-tower");

    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("saves")
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        let mut builder = Builder {
            turns: vec![],
            news: String::new(),
            unread: false,
            rng: Rng::new(config.seed()),
        };
        builder.take(config.saves().slot(SLOT));
        (builder, vec![])
    }

    fn step(&mut self, input: &Input, _: &QueryResults, _: f32) -> Vec<Command> {
        if let Some(slot) = input.restored(SLOT) {
            self.take(slot);
        }
        if let Some(outcome) = input.saved(SLOT) {
            self.news =
                outcome.map_or_else(|error| format!("Not saved: {error}"), |()| "Saved".into());
        }
        if input.pressed(Key::Up) && self.turns.len() < TALLEST {
            self.turns.push(self.rng.range(0.0..1.5));
            self.news.clear();
        }
        if input.pressed(Key::Down) {
            self.turns.pop();
            self.news.clear();
        }

        let quits = input.pressed(Key::Escape);
        self.unread &= !input.pressed(Key::S);
        let saves = input.pressed(Key::S) || ((input.closing() || quits) && !self.unread);
        let commands = [
            saves.then(|| Command::save(SLOT, VERSION, &self.turns)),
            input.pressed(Key::R).then(|| Command::restore(SLOT)),
            quits.then_some(Command::Quit),
        ];
        commands.into_iter().flatten().collect()
    }

    fn view(&self) -> Scene {
        let blocks = self.turns.iter().zip(0..).map(|(turn, level)| {
            Draw::new(Id::new("block", level), Mesh::CUBE)
                .with_pos(Vec3::Y * (0.2 + 0.4 * level as f32))
                .with_rot(Quat::from_rotation_y(*turn))
                .with_scale(vec3(2.4, 0.4, 1.4))
                .with_tint(Color::hex([0xffb030, 0x40b0a0, 0xe05060][level as usize % 3]))
        });
        let ground = Draw::new(Id::NONE, Mesh::PLANE).with_scale(Vec3::splat(7.0));
        let help = "↑/↓: add or take a block   S: save   R: restore   Esc: save and quit";
        Scene::new(Camera::look_at(vec3(0.0, 4.5, 7.0), Vec3::Y * 1.7))
            .with_clear_color(Color::hex(0x303850))
            .with(Light::ambient(Color::gray(0.3)))
            .with(Light::sun(vec3(1.0, -2.0, -1.5), Color::gray(2.5)))
            .with(ground.with_tint(Color::hex(0x8890a0)))
            .with_all(blocks)
            .with_ui(Ui::text(format!("{help}\n{}", self.news)).with_margin(16.0, 12.0))
    }
}

fn main() -> std::process::ExitCode {
    kineo::run::<Builder>()
}
