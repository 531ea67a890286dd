//! The play tester.

use std::sync::atomic::{AtomicU32, Ordering};

use kineo::prelude::*;
use kineo::testing::{Exploration, Explorer, FindingKind, Harness};
use serde::{Deserialize, Serialize};

/// A menu, and then a hall with a key at one end and a door at the other. The bug that its argument
/// names is behind the door.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Hall {
    bug: String,
    is_playing: bool,
    x: f32,
    has_key: bool,
    is_open: bool,
    luck: f32,
    #[serde(skip)]
    wind: f32,
}

#[allow(unconditional_recursion, reason = "it is the bug")]
fn descend(depth: u64) -> u64 {
    std::hint::black_box(descend(depth + 1)) ^ depth
}

impl Game for Hall {
    fn init(config: &Config) -> (Self, Vec<Command>) {
        (Hall { bug: config.args().concat(), ..Hall::default() }, Vec::new())
    }

    fn step(&mut self, input: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        static CLOCK: AtomicU32 = AtomicU32::new(0);
        if !self.is_playing {
            self.is_playing = input.clicked("start");
            return Vec::new();
        }
        self.x = (self.x + input.axis(Key::H, Key::L) * 8.0 * dt).clamp(-20.0, 20.0);
        self.has_key |= self.x < -18.0 && input.pressed(Key::T);
        self.is_open |= self.x > 18.0 && self.has_key && input.pressed(Key::O);
        self.luck += self.wind;
        match &*self.bug {
            _ if !self.is_open => {}
            "panic" => panic!("at {}", self.x),
            "hang" => while std::hint::black_box(true) {},
            "overflow" => self.luck = descend(0) as f32,
            "nan" => self.luck = f32::NAN,
            "warning" => return vec![Command::unload("nothing")],
            "invariant" => self.luck = -1.0,
            "save" => self.wind = 1.0,
            "repeat" => self.luck = CLOCK.fetch_add(1, Ordering::Relaxed) as f32,
            _ => {}
        }
        Vec::new()
    }

    fn audit(&self, audit: &mut Audit) {
        audit.invariant("luck is never bad", self.luck != -1.0);
    }

    fn view(&self) -> Scene {
        let hero = Draw::new("hero", Mesh::CUBE).with_pos(Vec3::X * self.x);
        let menu = (!self.is_playing).then(|| Ui::button("start", "Start"));
        Scene::new(Camera::follow(hero.pos, Vec3::Z * 15.0)).with(hero).with_ui(menu)
    }
}

fn config(bug: &str) -> Config {
    Config::default().with_seed(3).with_args([bug])
}

fn explorer(bug: &str) -> Explorer<Hall> {
    Explorer::new(config(bug))
}

fn after(script: &str) -> Hall {
    let mut run = Harness::<Hall>::new(config(""));
    run.play(script).unwrap();
    run.model().clone()
}

fn is_only(outcome: &Exploration, kind: FindingKind, words: &str) -> bool {
    matches!(outcome.findings(), [it] if it.kind() == kind && it.message().contains(words))
}

#[test]
fn each_kind_of_bug_is_found_behind_a_menu_a_key_and_a_door_with_a_short_script() {
    for (bug, kind, words) in [
        ("panic", FindingKind::Panic, "exploring.rs:"),
        ("nan", FindingKind::Nan, "`luck`"),
        ("warning", FindingKind::Warning, "nothing"),
        ("invariant", FindingKind::Invariant, "luck is never bad"),
        ("save", FindingKind::Save, "`luck`"),
        ("repeat", FindingKind::Repeat, "`luck`"),
    ] {
        let outcome = explorer(bug).with_early_stop(true).run(3_000_000).unwrap();
        assert!(is_only(&outcome, kind, words), "{bug}: {outcome}");
        let script = outcome.findings()[0].script();
        assert!(script.lines().count() <= 8 && after(script).is_open, "{outcome}");
    }
}

const TO_THE_DOOR: &str = "wait 1\nclick 38 20\nhold H for 3s\ntap T\nhold L for 6s\n";

#[test]
fn a_step_that_never_ends_is_found_from_an_opening_script() {
    for bug in ["hang", "overflow"] {
        let explorer = explorer(bug).with_script(TO_THE_DOOR).with_patience(1.0);
        let outcome = explorer.with_early_stop(true).run(1_000_000).unwrap();
        assert!(is_only(&outcome, FindingKind::Hang, "`step`"), "{outcome}");
        assert!(after(outcome.findings()[0].script()).is_open, "{outcome}");
    }
}

#[test]
fn one_cause_is_reported_once_and_the_outcome_follows_from_the_seed_alone() {
    let outcomes = [1, 3].map(|threads| {
        explorer("panic").with_script(TO_THE_DOOR).with_threads(threads).run(40_000).unwrap()
    });
    assert!(is_only(&outcomes[0], FindingKind::Panic, "at "), "{}", outcomes[0]);
    assert_eq!(outcomes[0], outcomes[1]);
}

#[test]
fn a_sound_game_has_no_findings_and_its_goals_get_scripts() {
    let explorer =
        explorer("").with_goal("key", |it| it.has_key).with_goal("beyond", |it| it.x > 30.0);
    let outcome =
        explorer.with_invariant("in the hall", |it| it.x.abs() <= 20.0).run(150_000).unwrap();
    assert!(outcome.findings().is_empty() && outcome.goal("beyond").is_none(), "{outcome}");
    assert!(after(outcome.goal("key").unwrap()).has_key && outcome.steps() >= 150_000);
    assert!(
        self::explorer("")
            .with_script("hop")
            .run(1)
            .is_err_and(|it| it.to_string().contains("script:1"))
    );
}
