//! Reloads and rewinds with no window. Two types in one program stand in for two builds.

use std::cell::Cell;
use std::collections::BTreeMap;

use glam::Vec2;
use kineo_assets::{Library, Source};
use kineo_core::game::program::{Build, Entry};
use kineo_core::{Command, Config, Game, Input, Manifest, QueryResults, Scene};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::migrate::migrate;
use super::session::{Mode, Session, Wish};
use crate::host::{Host, Pace};
use crate::input::events::{Event, Events};
use crate::input::script::Script;
use crate::platform::tools::Due;
use crate::run::crash;

/// A game whose Model is any value, and starts as its default.
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
struct Holder<T>(T);

impl<T: Clone + Default + Serialize + DeserializeOwned + Send + 'static> Game for Holder<T> {
    fn init(_: &Config) -> (Self, Vec<Command>) {
        (Holder(T::default()), vec![])
    }

    fn step(&mut self, _: &Input, _: &QueryResults, _: f32) -> Vec<Command> {
        vec![]
    }

    fn view(&self) -> Scene {
        Scene::default()
    }
}

mod old {
    use super::*;

    #[derive(Clone, Default, Serialize, Deserialize)]
    pub struct World {
        pub gone: String,
        pub odd: (f32, u128),
        pub foes: Vec<Foe>,
        pub by_cell: BTreeMap<(i8, i8), Foe>,
        pub boss: Option<Foe>,
    }

    #[derive(Clone, Serialize, Deserialize)]
    pub enum Foe {
        Asleep,
        Gone,
        Hunting { speed: f32 },
    }
}

mod new {
    use super::*;

    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    pub struct World {
        pub boss: Option<Foe>,
        pub by_cell: BTreeMap<(i8, i8), Foe>,
        pub foes: Vec<Foe>,
        pub odd: (f64, u128),
        #[serde(default)]
        pub by_serde: u8,
        pub by_init: u8,
    }

    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    pub enum Foe {
        Hunting { lives: u8, speed: f32 },
        Asleep,
    }

    impl Default for World {
        fn default() -> World {
            let foe = |lives| Foe::Hunting { lives, speed: 0.0 };
            let (foes, by_cell) = (vec![Foe::Asleep, foe(3), foe(4)], [((0, 0), foe(5))].into());
            World { boss: None, by_cell, foes, odd: (0.0, 0), by_serde: 8, by_init: 9 }
        }
    }
}

fn carry(world: old::World) -> Result<new::World, String> {
    let program = migrate(&Holder(world), &Build::of::<Holder<new::World>>(), &Config::default())?;
    Ok((program as Box<dyn std::any::Any>).downcast::<Holder<new::World>>().unwrap().0)
}

#[test]
fn a_new_field_takes_its_serde_default_or_else_what_init_has_there() {
    let foe = |speed| old::Foe::Hunting { speed };
    let world = old::World {
        odd: (f32::INFINITY, u128::MAX),
        foes: vec![foe(1.0), old::Foe::Asleep, foe(2.0), foe(3.0)],
        by_cell: [((7, 7), foe(4.0))].into(),
        ..Default::default()
    };
    let foe = |lives, speed| new::Foe::Hunting { lives, speed };
    let expected = new::World {
        boss: None,
        by_cell: [((7, 7), foe(5, 4.0))].into(),
        foes: vec![foe(3, 1.0), new::Foe::Asleep, foe(4, 2.0), foe(3, 3.0)],
        odd: (f64::INFINITY, u128::MAX),
        by_serde: 0,
        by_init: 9,
    };
    assert_eq!(carry(world), Ok(expected));
}

#[test]
fn nested_options_are_carried_over_also_beside_a_new_field() {
    type Odd = [Option<Option<()>>; 3];
    #[derive(Clone, Default, Serialize, Deserialize)]
    struct Old {
        odd: Odd,
    }
    #[derive(Clone, Default, Serialize, Deserialize)]
    struct New {
        odd: Odd,
        added: u8,
    }
    let odd = [None, Some(None), Some(Some(()))];
    let program = migrate(&Holder(Old { odd }), &Build::of::<Holder<New>>(), &Config::default());
    let model = (program.unwrap() as Box<dyn std::any::Any>).downcast::<Holder<New>>().unwrap();
    assert_eq!(model.0.odd, odd);
}

#[test]
fn a_paused_game_has_its_closing_step_unless_it_has_been_rewound() {
    let mut bench = Bench::new::<Adder<1>>();
    bench.frames(None, 5);
    bench.wish(Wish::Mode(Mode::Paused));
    assert!(bench.session.may_close(&bench.host));
    bench.wish(Wish::Seek(2));
    assert!(!bench.session.may_close(&bench.host));
}

#[test]
fn a_model_that_cannot_be_read_names_the_field() {
    let foes = vec![old::Foe::Asleep, old::Foe::Gone];
    let fault = carry(old::World { foes, ..Default::default() }).unwrap_err();
    assert!(fault.contains("foes[1]: unknown variant `Gone`"), "{fault}");
    let boss = Some(old::Foe::Hunting { speed: 1.0 });
    let fault = carry(old::World { boss, ..Default::default() }).unwrap_err();
    assert!(fault.contains("boss.Hunting.lives") && fault.contains("serde(default)"), "{fault}");
}

thread_local! {
    /// How often an Adder's `view` has returned.
    static VIEWS: Cell<u32> = const { Cell::new(0) };
}

/// Adds `GAIN` times the wheel at each step, saves, and panics in `step` or `view` at a total.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Adder<const GAIN: i32, const STEP_FAILS: i32 = -1, const VIEW_FAILS: i32 = -1> {
    total: i32,
    note: String,
    reloaded: Vec<String>,
}

impl<const GAIN: i32, const STEP: i32, const VIEW: i32> Game for Adder<GAIN, STEP, VIEW> {
    fn init(_: &Config) -> (Self, Vec<Command>) {
        (Self::default(), vec![Command::load("notes", ["note.json"])])
    }

    fn loaded(&mut self, _: &str, manifest: &Manifest) {
        self.note = manifest.text("note.json").unwrap_or_default().into();
        self.reloaded.extend(manifest.changed().map(Into::into));
    }

    fn step(&mut self, input: &Input, _: &QueryResults, _: f32) -> Vec<Command> {
        self.total += GAIN * input.wheel().x as i32;
        assert_ne!(self.total, STEP, "too much");
        vec![Command::save("total", 1, &self.total)]
    }

    fn view(&self) -> Scene {
        assert_ne!(self.total, VIEW, "unseen");
        VIEWS.set(VIEWS.get() + 1);
        Scene::default().with_exposure(GAIN as f32)
    }
}

struct Bench {
    host: Host,
    session: Session,
    events: Events,
    folder: tempfile::TempDir,
}

impl Bench {
    fn new<G: Game>() -> Bench {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("note.json"), "[1]").unwrap();
        let library = Library::new(Source::open(folder.path()).unwrap());
        let mut host =
            Host::start(Entry::of::<G>(), &Config::default(), library, Pace::Exact).unwrap();
        host.record(false);
        Bench { session: Session::new(&mut host), host, events: Events::new(Vec2::ONE), folder }
    }

    /// Frames of one step, in each of which the wheel turns by 1.
    fn frames(&mut self, mut wish: Option<Wish>, count: u32) {
        let Bench { host, session, events, .. } = self;
        for _ in 0..count {
            events.push(Event::Wheel(Vec2::X));
            let due = Due { steps: 1, alpha: 0.0, events, script: &mut Script::default() };
            if let Err(panic) = crash::catch(|| Ok(session.run(host, wish.take(), due))) {
                let told = session.recover(host, &panic.to_string(), false);
                let _ = std::fs::remove_file(told.rsplit_once("--replay ").unwrap().1);
            }
        }
    }

    fn wish(&mut self, wish: Wish) {
        self.frames(Some(wish), 1);
    }

    fn reload<G: Game>(&mut self) -> Result<(), String> {
        self.session.reload(&mut self.host, Build::of::<G>())
    }

    fn model(&self) -> Adder<0> {
        serde_json::from_value(
            serde_json::to_value(self.host.simulation.program.as_serde()).unwrap(),
        )
        .unwrap()
    }

    fn state(&self) -> (u64, i32, Mode) {
        (self.host.steps(), self.model().total, self.session.mode)
    }

    fn saved(&self) -> i32 {
        self.host.effects.saves.all(&mut Default::default()).slot("total").read().unwrap()
    }
}

#[test]
fn a_rewind_and_a_reload_play_the_same_inputs_on_the_new_code_without_saving() {
    let mut bench = Bench::new::<Adder<1>>();
    bench.frames(None, 100);
    bench.wish(Wish::Seek(40));
    assert_eq!(bench.state(), (40, 40, Mode::Paused));
    bench.reload::<Adder<10>>().unwrap();
    bench.wish(Wish::Step);
    assert_eq!(bench.state(), (41, 50, Mode::Paused));
    bench.frames(Some(Wish::Mode(Mode::Again)), 200);
    assert_eq!((bench.state(), bench.saved()), ((100, 640, Mode::Paused), 100));
    bench.wish(Wish::Step);
    assert_eq!((bench.state(), bench.saved()), ((101, 650, Mode::Paused), 650));

    bench.wish(Wish::StartOver);
    bench.wish(Wish::Seek(101));
    assert_eq!((bench.model().total, &*bench.model().note), (1010, "[1]"));
}

#[test]
fn a_step_from_before_a_reload_is_as_it_was_and_goes_on_in_the_new_code() {
    let mut bench = Bench::new::<Adder<1>>();
    bench.frames(None, 50);
    bench.reload::<Adder<10>>().unwrap();
    bench.frames(None, 50);
    for (step, total) in [(49, 49), (70, 250), (3, 3), (100, 550), (20, 20)] {
        bench.wish(Wish::Seek(step));
        assert_eq!(bench.model().total, total);
    }
    bench.frames(Some(Wish::Mode(Mode::Live)), 5);
    assert_eq!((bench.state(), bench.host.reach()), ((25, 70, Mode::Live), (0, 25)));
    bench.wish(Wish::Seek(23));
    assert_eq!(bench.model().total, 50);
}

#[test]
fn a_panic_pauses_on_the_last_good_model_until_the_next_reload() {
    for mut bench in [Bench::new::<Adder<1, 45>>(), Bench::new::<Adder<1, -1, 45>>()] {
        bench.frames(None, 60);
        assert_eq!(bench.state(), (44, 44, Mode::Paused));
        let text = &bench.session.crash.as_ref().unwrap().text;
        assert!(text.contains(file!()) && text.contains("step 44"), "{text}");
        bench.reload::<Adder<2>>().unwrap();
        bench.frames(None, 3);
        assert_eq!(bench.state(), (47, 50, Mode::Live));
    }
}

#[test]
fn going_to_the_step_that_panics_comes_back_to_the_one_before() {
    let mut bench = Bench::new::<Adder<1, 45>>();
    bench.frames(None, 60);
    bench.wish(Wish::Seek(45));
    assert_eq!(bench.state(), (44, 44, Mode::Paused));
    bench.reload::<Adder<2>>().unwrap();
    bench.frames(Some(Wish::Mode(Mode::Again)), 3);
    assert_eq!(bench.state(), (45, 46, Mode::Paused));
}

#[test]
fn a_reload_keeps_the_model_and_the_packs_and_calls_the_new_view_once() {
    let mut bench = Bench::new::<Adder<1>>();
    bench.frames(None, 5);
    let (views, revision) = (VIEWS.get(), bench.host.simulation.library.revision());
    bench.reload::<Adder<7>>().unwrap();
    assert_eq!((VIEWS.get() - views, bench.host.simulation.scene().exposure), (1, 7.0));
    assert_eq!(
        (bench.state(), bench.host.simulation.library.revision()),
        ((5, 5, Mode::Live), revision)
    );
}

#[test]
fn a_file_that_is_made_while_the_game_runs_is_known_by_name_and_can_be_loaded() {
    let (mut bench, id) = (Bench::new::<Adder<1>>(), kineo_core::scene::id::hash_name("new.txt"));
    assert_eq!(bench.host.simulation.library.name(id), None);
    std::fs::write(bench.folder.path().join("new.txt"), "new").unwrap();
    bench.session.reload_assets(&mut bench.host, |_| true);
    let Host { simulation, diagnostics, .. } = &mut bench.host;
    let (library, warnings) = (&mut simulation.library, &mut diagnostics.warnings);
    assert_eq!(library.name(id), Some("new.txt"));
    let manifest = library.load("more", &["new.txt".into()], warnings).unwrap();
    assert_eq!((manifest.text("new.txt"), warnings.all()), (Some("new"), &[][..]));
}

#[test]
fn a_reload_that_fails_leaves_the_old_code_running() {
    let mut bench = Bench::new::<Adder<1>>();
    bench.frames(None, 5);
    assert!(bench.reload::<Adder<2, -1, 5>>().unwrap_err().contains("unseen"));
    assert!(bench.reload::<Holder<u8>>().unwrap_err().contains("cannot read the Model"));
    bench.frames(None, 5);
    assert_eq!(bench.state(), (10, 10, Mode::Live));
}

#[test]
fn a_changed_asset_is_loaded_again_and_a_half_written_one_is_not() {
    let mut bench = Bench::new::<Adder<1>>();
    bench.frames(None, 5);
    for (text, changed, note) in
        [("[1]", 0, "[1]"), ("", 0, "[1]"), ("[2,", 0, "[1]"), ("[2]", 1, "[2]")]
    {
        std::fs::write(bench.folder.path().join("note.json"), text).unwrap();
        assert_eq!(bench.session.reload_assets(&mut bench.host, |_| true).len(), changed);
        assert_eq!(bench.model().note, note);
    }
    assert_eq!((bench.model().total, bench.model().reloaded), (5, vec!["note.json".into()]));
    assert!(bench.host.diagnostics.warnings.all().iter().map(|it| it.code()).eq(["asset-kept"; 2]));
}

#[test]
fn snapshots_stay_few_however_long_the_run_and_however_many_the_reloads() {
    let mut bench = Bench::new::<Adder<1>>();
    bench.frames(None, 40_000);
    for _ in 0..600 {
        bench.reload::<Adder<1>>().unwrap();
        bench.frames(None, 2);
    }
    assert!(bench.host.timeline.history.as_ref().unwrap().count() <= 512);
    let (first, last) = bench.host.reach();
    bench.wish(Wish::Seek(first + 1));
    assert_eq!((last, bench.model().total as u64), (41_200, first + 1));
}
