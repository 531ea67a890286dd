//! The Commands that follow a Load.

use kineo::prelude::*;
use kineo::testing::Harness;
use serde::{Deserialize, Serialize};

fn load(pack: &str) -> Command {
    Command::load(pack, [Asset::image(pack, ImageData::new(1, 1, vec![[255; 4]]))])
}

/// Logs its calls. The Pack "world" leads to "room", and "loop" to itself, twice.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Chain(Vec<String>);

impl Game for Chain {
    fn init(_: &Config) -> (Self, Vec<Command>) {
        (Chain::default(), vec![load("world"), load("menu")])
    }

    fn loaded(&mut self, pack: &str, _: &Manifest) {
        self.0.push(format!("loaded {pack}"));
    }

    fn after_load(&mut self, pack: &str, manifest: &Manifest) -> Vec<Command> {
        self.0.push(format!("after {pack}"));
        assert!(manifest.image(pack).is_some());
        match pack {
            "world" => vec![load("room"), Command::rumble(0, 1.0, 1.0)],
            "loop" => {
                [[Command::unload(pack), load(pack)], [Command::unload(pack), load(pack)]].concat()
            }
            _ => vec![],
        }
    }

    fn step(&mut self, input: &Input, _: &QueryResults, _: f32) -> Vec<Command> {
        let made = Asset::image("loop", ImageData::new(1, 1, vec![[255; 4]]));
        match () {
            () if input.pressed(Key::W) => {
                vec![Command::unload("world"), Command::unload("room"), load("world")]
            }
            () if input.pressed(Key::P) => vec![Command::preload("loop", [made])],
            () if input.pressed(Key::L) => vec![load("loop")],
            () => vec![],
        }
    }

    fn view(&self) -> Scene {
        Scene::new(Camera2d::default()).with(Sprite::new(1, Image::named("room")))
    }
}

#[test]
fn the_commands_of_a_load_run_before_the_next_command_and_the_first_view() {
    let mut run = Harness::<Chain>::new(Config::default());
    let calls =
        ["world", "room", "menu"].map(|pack| [format!("loaded {pack}"), format!("after {pack}")]);
    assert_eq!(run.model().0, calls.concat());
    assert_eq!(run.rumbles().len(), 1);
    run.play("tap P\nwait 3").unwrap();
    assert_eq!(run.model().0.len(), 6, "a Preload is no Load");
    assert_eq!(run.warnings(), []);
}

#[test]
fn a_rewind_takes_the_loads_again_and_leaves_the_other_commands_out() {
    let mut run = Harness::<Chain>::new(Config::default()).with_recording();
    run.play("wait 2\ntap W\nwait 2").unwrap();
    let (end, steps) = (run.model().clone(), run.steps());
    assert_eq!((end.0.len(), run.rumbles().len()), (10, 1));
    run.seek(1);
    assert_eq!(run.model().0.len(), 6);
    run.seek(steps);
    assert!(*run.model() == end && run.rumbles().is_empty());
    run.step(Input::default());
    assert_eq!(run.warnings(), []);

    let folder = tempfile::tempdir().unwrap();
    run.save_replay(folder.path().join("a.replay")).unwrap();
    assert_eq!(*Harness::<Chain>::replay(folder.path().join("a.replay")).unwrap().model(), end);
}

#[test]
fn loads_that_lead_to_themselves_are_stopped_with_a_warning() {
    let mut run = Harness::<Chain>::new(Config::default());
    run.play("tap L").unwrap();
    assert_eq!(Vec::from_iter(run.warnings().iter().map(|it| it.code())), ["load-loop"]);
    assert_eq!(run.model().0.iter().filter(|it| *it == "after loop").count(), 32);
}
