//! A game for the tests in a browser. It does one thing for each digit, and notes what it hears in
//! its Model, which a test reads when the game has quit.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
struct Probe {
    /// What the slot held at the start, and the presses of Space since.
    count: u32,
    steps: u32,
    heard: Vec<String>,
    name: Option<String>,
    size: Vec2,
    scale: f32,
    is_locked: bool,
    is_fullscreen: bool,
}

impl Game for Probe {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("<b>probe</b>").with_msaa(1)
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        assert!(config.args() != ["doomed"], "it was doomed");
        let count = config.saves().slot("count").read().unwrap_or_default();
        let heard = vec![format!("seed {}", config.seed())];
        (Probe { count, heard, ..Probe::default() }, vec![Command::load("first", ["first.txt"])])
    }

    fn loaded(&mut self, pack: &str, manifest: &Manifest) {
        let text = manifest.text(&format!("{pack}.txt")).unwrap_or("nothing");
        self.heard.push(format!("loaded {}", text.trim()));
    }

    fn step(&mut self, input: &Input, _: &QueryResults, _: f32) -> Vec<Command> {
        (self.size, self.scale) = (input.window_size(), input.display_scale());
        self.steps += 1;
        self.count += u32::from(input.pressed(Key::Space) || input.pressed(Key::Digit7));
        self.name = input.edited("name").map(Into::into).or(self.name.take());
        self.heard.extend(input.presses().map(|button| button.to_string()));
        let news = [
            (!input.focused()).then(|| "unfocused".into()),
            (input.mouse_motion().x > 0.0).then(|| "motion".into()),
            (input.wheel().y != 0.0).then(|| format!("wheel {}", input.wheel().y)),
            input.saved("count").and_then(Result::err).map(|error| format!("{:?}", error.kind())),
        ];
        self.heard.extend(news.into_iter().flatten());
        self.heard.dedup();

        self.is_locked =
            input.pressed(Key::Digit1) || self.is_locked && !input.pressed(Key::Escape);
        self.is_fullscreen ^= input.pressed(Key::Digit2);
        if input.pressed(Key::Digit3) {
            self.name = Some(String::new());
        }
        assert!(!input.pressed(Key::Digit4), "<i>4</i> was pressed");
        let is_preloaded = input.progress("later") == Some(1.0);
        let commands = [
            input.pressed(Key::Digit8).then(|| Command::preload("later", ["later.txt"])),
            (input.pressed(Key::Digit5) || input.pressed(Key::Digit7) || is_preloaded)
                .then(|| Command::load("later", ["later.txt"])),
            (input.pressed(Key::Digit6) || input.pressed(Key::Digit7) || input.closing())
                .then(|| Command::save("count", 1, &self.count)),
            input.pressed(Key::End).then_some(Command::Quit),
        ];
        commands.into_iter().flatten().collect()
    }

    fn view(&self) -> Scene {
        let field = self
            .name
            .as_ref()
            .map(|name| Ui::text_field("name", "", name).with_max_chars(8).with_width(300.0));
        Scene::default()
            .with_clear_color(Color::hex(0xff8000))
            .with_tone_map(ToneMap::None)
            .with_cursor(if self.is_locked { Cursor::Locked } else { Cursor::Free })
            .with_window(WindowSettings::default().with_fullscreen(self.is_fullscreen))
            .with_ui(field)
    }
}

fn main() -> std::process::ExitCode {
    kineo::run::<Probe>()
}
