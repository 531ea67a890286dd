//! One run of one of kineo's games, in this process.

use std::path::Path;

use kineo::testing::{Harness, Stats};
use kineo::{Config, Game, Input};

use crate::flags::Flags;
use crate::games::{Crowd, Drift, Flock, Hierarchy, Mixed, Retained};
use crate::jobs::{Job, mixed};
use crate::placement::{ASSETS, SIZE};
use crate::scene::Scene;
use crate::timing::{Result, Subject, measure};

struct Playing<G> {
    game: Harness<G>,
    steps_to_a_frame: u32,
    last_frame: Stats,
}

impl<G: Game> Subject for Playing<G> {
    fn frame(&mut self) -> Result<()> {
        (0..self.steps_to_a_frame).for_each(|_| self.game.step(Input::default()));
        self.last_frame = self.game.measure(0.5, SIZE.0, SIZE.1)?;
        // A game that warns, as of a missing file, is not doing the work that it should.
        self.game.warnings().first().map_or(Ok(()), |warning| Err(warning.to_string().into()))
    }

    fn visible(&mut self) -> usize {
        self.last_frame.visible() + self.last_frame.sprites()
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
    Ok(Box::new(Playing { game, steps_to_a_frame, last_frame: Stats::default() }))
}

/// Times the scene that the flags name, and prints what was measured.
pub fn once(flags: &Flags) -> Result<()> {
    let mut subject = match (&flags.scenes_or(&[])[..], &flags.jobs()[..]) {
        ([scene], _) => {
            let start = match scene {
                Scene::Hierarchy => start::<Hierarchy>,
                Scene::Graph => start::<Retained>,
                Scene::Sprites => start::<Flock>,
                Scene::Crowd => start::<Crowd>,
                _ => start::<Drift>,
            };
            start(scene.objects(flags.scale), &scene.name(), 1)?
        }
        ([], [Job::Mixed]) => {
            start::<Mixed>(mixed::entities(flags.scale), "mixed", Mixed::STEPS_TO_A_FRAME)?
        }
        _ => return Err("--run takes one scene, or mixed".into()),
    };
    println!("{}", measure(&mut *subject, flags.limit(), flags.picture.as_deref())?);
    Ok(())
}
