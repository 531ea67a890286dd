use kineo::prelude::*;
use kineo::testing::Harness;
use serde::{Deserialize, Serialize};

/// Keeps each Input, and shakes a pad while its trigger is pulled.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Shaker(Vec<Input>);

impl Game for Shaker {
    fn init(_: &Config) -> (Self, Vec<Command>) {
        (Shaker::default(), vec![])
    }

    fn step(&mut self, input: &Input, _: &QueryResults, _: f32) -> Vec<Command> {
        self.0.push(input.clone());
        if input.pressed(Key::B) {
            return vec![Command::rumble(4, 1.0, 1.0), Command::rumble(0, f32::NAN, 1.0)];
        }
        let pulls = (0..Pad::SLOTS).map(|it| (it, input.pad(it).value(PadButton::LeftTrigger)));
        pulls.filter(|it| it.1 > 0.0).map(|(slot, pull)| Command::rumble(slot, pull, 0.5)).collect()
    }

    fn view(&self) -> Scene {
        Scene::default()
    }
}

fn after(script: &str) -> Harness<Shaker> {
    let mut run = Harness::new(Config::default());
    run.play(script).unwrap();
    run
}

#[test]
fn a_pad_is_read_by_its_slot_or_as_any_pad() {
    let run =
        after("pad 1\ndown PadNorth\nstick left 0.1 0\npad 3\ndown PadNorth\nstick left 0 -0.4");
    let input = &run.model().0[0];
    assert_eq!(
        [0, 1, 2, 3].map(|it| input.pad(it).held(PadButton::North)),
        [false, true, false, true]
    );
    assert!(input.presses().eq([Button::Pad(PadButton::North)]));
    assert_eq!(input.left_stick(), vec2(0.0, -0.4));
    assert_eq!(input.axis(PadButton::LeftStickDown, Key::W), -0.4);
    assert_eq!(serde_json::from_value::<Input>(serde_json::json!(input)).unwrap(), *input);
}

#[test]
fn losing_focus_releases_the_pads_too() {
    let run = after("down PadSouth\nstick right 1 0\nwait 1\nblur\nwait 1\ntap PadEast");
    let [_, lost, away] = &run.model().0[..] else { panic!() };
    assert!(lost.released(PadButton::South) && lost.right_stick() == Vec2::ZERO);
    assert_eq!(*away.pad(0), Pad::default().with_connected(true));
}

#[test]
fn a_rumble_replaces_the_last_of_its_pad_and_a_bad_one_warns() {
    let mut run = after("trigger left 1\nwait 2\ntrigger left 0.25\npad 2\ntrigger left 0.75");
    assert_eq!(run.rumbles(), [Rumble::new(0, 0.25, 0.5), Rumble::new(2, 0.75, 0.5)]);
    run.play("tap B").unwrap();
    assert_eq!(run.rumbles(), []);
    assert_eq!(run.warnings().iter().map(|it| it.code()).collect::<Vec<_>>(), ["bad-rumble"; 2]);
}
