//! One run of one of kineo's games, in this process.

use std::path::Path;

use kineo::math::{Vec2, vec2};
use kineo::testing::{Harness, Stats};
use kineo::{Config, Game, Input};

use crate::flags::Flags;
use crate::games::{
    Buttons, Crowd, Drift, Flock, Hierarchy, List, Mixed, Retained, Varied, steps_to_a_frame,
};
use crate::jobs::{Job, list, mixed};
use crate::placement::{ASSETS, SIZE, pointer};
use crate::scene::Scene;
use crate::timing::{Result, Subject, measure};

struct Playing<G> {
    game: Harness<G>,
    steps_to_a_frame: u32,
    /// What the player does at a step.
    input: fn(u32) -> Input,
    last_frame: Stats,
}

impl<G: Game> Subject for Playing<G> {
    fn frame(&mut self) -> Result<()> {
        (0..self.steps_to_a_frame)
            .for_each(|_| self.game.step((self.input)(self.game.steps() as u32)));
        self.last_frame = self.game.measure(0.5, SIZE.0, SIZE.1)?;
        // A game that warns, as of a missing file, is not doing the work that it should.
        self.game.warnings().first().map_or(Ok(()), |warning| Err(warning.to_string().into()))
    }

    fn visible(&mut self) -> usize {
        let window = vec2(SIZE.0 as f32, SIZE.1 as f32);
        let buttons = (0_usize..).map_while(|id| self.game.widget(id));
        let buttons = buttons.filter(|bounds| bounds.min.cmplt(window).all()).count();
        self.last_frame.visible() + self.last_frame.sprites() + buttons
    }

    fn picture(&mut self, path: &Path) -> Result<Vec<[u8; 4]>> {
        let picture = self.game.screenshot(SIZE.0, SIZE.1)?;
        picture.save(path)?;
        Ok(picture.pixels().to_vec())
    }
}

fn start<G: Game>(count: usize, name: &str, steps_to_a_frame: u32) -> Result<Box<dyn Subject>> {
    let config = Config::default().with_seed(1).with_args([&count.to_string(), name]);
    let game = Harness::<G>::open(config, ASSETS)?;
    let input: fn(u32) -> Input = match name {
        "ui" => |step| in_window().with_pointer(pointer(step).into()),
        // Half a row a step, down and back up the shortest list.
        "list" => {
            |step| in_window().with_wheel(Vec2::Y * if step / 150 % 2 == 0 { -0.5 } else { 0.5 })
        }
        _ => |_| Input::default(),
    };
    Ok(Box::new(Playing { game, steps_to_a_frame, input, last_frame: Stats::default() }))
}

fn in_window() -> Input {
    Input::default().with_window_size(vec2(SIZE.0 as f32, SIZE.1 as f32))
}

/// Times the scene that the flags name, and prints what was measured.
pub fn once(flags: &Flags) -> Result<()> {
    let mut subject = match (&flags.scenes_or(&[])[..], &flags.jobs()[..]) {
        ([scene], _) => {
            let start = match scene {
                Scene::Hierarchy => start::<Hierarchy>,
                Scene::Graph => start::<Retained>,
                Scene::Sprites | Scene::PackedSprites => start::<Flock>,
                Scene::Varied => start::<Varied>,
                Scene::Crowd => start::<Crowd>,
                Scene::Ui => start::<Buttons>,
                _ => start::<Drift>,
            };
            start(scene.objects(flags.scale), &scene.name(), steps_to_a_frame(&scene.name()))?
        }
        ([], [Job::Mixed]) => {
            start::<Mixed>(mixed::entities(flags.scale), "mixed", Mixed::STEPS_TO_A_FRAME)?
        }
        ([], [Job::List]) => start::<List>(list::rows(flags.scale), "list", 1)?,
        _ => return Err("--run takes one scene, mixed or list".into()),
    };
    println!("{}", measure(&mut *subject, flags.limit(), flags.picture.as_deref())?);
    Ok(())
}
