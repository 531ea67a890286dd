use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::SystemTime;

use kineo::ErrorKind;
use kineo::prelude::*;
use kineo::testing::Harness;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

/// Keeps all that it is given. The fixture was recorded from it, so it must not change.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Witness {
    start: (u64, Vec<String>, Option<u8>),
    presses: Vec<Button>,
    sum: Vec2,
    text: String,
    clicks: u32,
    restored: Option<u32>,
    cells: HashMap<(i8, i8), f32>,
    seen: HashSet<u32>,
    scenery: Shared,
    ground: TileMap,
}

impl Game for Witness {
    fn init(config: &Config) -> (Self, Vec<Command>) {
        let start = (config.seed(), config.args().into(), config.saves().slot("old").read().ok());
        let scenery = Shared::new([Draw::new(1, Mesh::CUBE).with_pos(Vec3::X)]);
        (Witness { start, scenery, ..Witness::default() }, vec![])
    }

    fn step(&mut self, input: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        self.presses.extend(input.presses());
        self.sum += input.pointer() + input.mouse_motion() + input.wheel() + input.left_stick();
        self.sum += input.window_size() * dt * f32::from(input.held(Key::W));
        self.text += input.text();
        self.clicks += u32::from(input.clicked(7));
        self.restored = input.restored("new").and_then(|slot| slot.read().ok()).or(self.restored);
        self.cells.insert((self.presses.len() as i8, -1), self.sum.x);
        self.seen.insert(self.presses.len() as u32);
        self.ground.set(ivec2(self.presses.len() as i32, 0), Tile::new(0));
        match input.pressed(Key::S) {
            true => vec![Command::save("new", 1, &self.clicks), Command::restore("new")],
            false => vec![],
        }
    }

    fn view(&self) -> Scene {
        Scene::default().with_ui(Ui::button(7, "seven"))
    }
}

fn witnessed() -> Harness<Witness> {
    let saves = Saves::default().with_slot("old", Slot::new(1, &5_u8));
    let config = Config::default().with_seed(9).with_args(["hard"]).with_saves(saves);
    let mut run = Harness::<Witness>::new(config).with_recording();
    run.play("hold W for 40\ntap Space").unwrap();
    run.click(7);
    let pad = Pad::default().with_left_stick(vec2(0.5, -0.25)).with_pressed(PadButton::South);
    run.step(Input::default().with_text("żółw").with_wheel(Vec2::Y).with_pad(2, pad));
    run.step(Input::default().with_mouse_motion(vec2(-0.0, 3.0)).with_window_size(vec2(7.0, 9.0)));
    run.play("tap S\nwait 50").unwrap();
    run
}

fn saved<G: Game>(run: &mut Harness<G>) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.replay");
    run.save_replay(&path).unwrap();
    (folder, path)
}

#[track_caller]
fn fault<G: Game>(path: &Path) -> String {
    let Err(error) = Harness::<G>::replay(path) else { panic!("it replayed") };
    let kind =
        if error.to_string().contains("differs") { ErrorKind::Mismatch } else { ErrorKind::Replay };
    assert!(error.kind() == kind && error.to_string().contains("run.replay: "), "{error:?}");
    error.to_string()
}

#[test]
fn a_replay_gives_the_same_model_though_that_holds_hash_maps() {
    let mut run = witnessed();
    let model = run.model().clone();
    // The mouse, Space and the pad have each clicked the button.
    assert_eq!((&model.start, model.restored), (&(9, vec!["hard".into()], Some(5)), Some(3)));
    let again = Harness::<Witness>::replay(saved(&mut run).1).unwrap();
    assert_eq!((again.model(), again.steps()), (&model, run.steps()));
}

#[test]
fn a_replay_of_each_format_still_plays_and_still_hashes_alike() {
    for format in [1, 2] {
        let path = format!("{}/tests/fixtures/format-{format}.replay", env!("CARGO_MANIFEST_DIR"));
        assert_eq!(fs::read(&path).unwrap()[8], format);
        assert_eq!(Harness::<Witness>::replay(path).unwrap().model(), witnessed().model());
    }
}

#[test]
fn a_replay_that_is_cut_or_garbled_anywhere_says_which() {
    let (_folder, path) = saved(&mut witnessed());
    let whole = fs::read(&path).unwrap();

    for at in (0..whole.len()).step_by(whole.len() / 60) {
        fs::write(&path, &whole[..at]).unwrap();
        assert!(fault::<Witness>(&path).contains("cut short"));
        let mut garbled = whole.clone();
        garbled[at.max(12)] ^= 0x10;
        fs::write(&path, garbled).unwrap();
        assert!(fault::<Witness>(&path).contains("garbled"));
    }

    fs::write(&path, [&whole[..8], &[3, 0, 0, 0], &whole[12..]].concat()).unwrap();
    assert!(fault::<Witness>(&path).contains("newer format 3"));
}

static RULE: AtomicU32 = AtomicU32::new(0);

/// Goes wrong at step 137, in the way that its argument names. `SIZE` makes its hash costly.
#[derive(Clone, Serialize, Deserialize)]
struct Wayward<const SIZE: u32> {
    fault: String,
    steps: u32,
    order: Vec<u64>,
    ballast: BTreeMap<u32, u32>,
}

impl<const SIZE: u32> Game for Wayward<SIZE> {
    fn init(config: &Config) -> (Self, Vec<Command>) {
        let ballast = (0..SIZE).map(|key| (key, key)).collect();
        (Wayward { fault: config.args()[0].clone(), steps: 0, order: vec![], ballast }, vec![])
    }

    fn step(&mut self, _: &Input, _: &QueryResults, _: f32) -> Vec<Command> {
        self.steps += 1;
        match (self.steps, &*self.fault) {
            (137, "set") => self.order = HashSet::<u64>::from_iter(0..30).into_iter().collect(),
            (137, "clock") => {
                self.order.push(SystemTime::UNIX_EPOCH.elapsed().unwrap().as_nanos() as u64)
            }
            (137, "rule") => self.order.push(RULE.load(Ordering::Relaxed).into()),
            _ => {}
        }
        vec![]
    }

    fn view(&self) -> Scene {
        Scene::default()
    }
}

fn wayward<const SIZE: u32>(fault: &str) -> (TempDir, PathBuf) {
    let mut run =
        Harness::<Wayward<SIZE>>::new(Config::default().with_args([fault])).with_recording();
    run.play("wait 300").unwrap();
    saved(&mut run)
}

#[test]
fn a_game_that_iterates_a_hash_set_or_reads_the_clock_is_told_the_first_step_that_differs() {
    for cause in ["set", "clock"] {
        let (small, large) = (wayward::<0>(cause), wayward::<2000>(cause));
        for told in [fault::<Wayward<0>>(&small.1), fault::<Wayward<2000>>(&large.1)] {
            assert!(told.contains("first differs at step 137\n"), "{told}");
            assert!(told.contains("not deterministic") && told.contains("HashSet"), "{told}");
        }
    }
}

#[test]
fn changed_code_fails_a_replay_whose_inputs_still_play() {
    let (_folder, path) = wayward::<0>("rule");
    RULE.store(1, Ordering::Relaxed);
    let told = fault::<Wayward<0>>(&path);
    assert!(told.contains("at step 137") && !told.contains("not deterministic"), "{told}");
    let run = Harness::<Wayward<0>>::replay_inputs(&path).unwrap();
    assert_eq!((run.model().steps, &run.model().order[..]), (300, &[1][..]));
    assert!(fault::<Witness>(&path).contains("from another game, engine::host::replays::Wayward"));
}

/// Reads a file of its assets.
#[derive(Clone, Serialize, Deserialize)]
struct Reader(String);

impl Game for Reader {
    fn init(_: &Config) -> (Self, Vec<Command>) {
        (Reader(String::new()), vec![Command::load("all", ["level.txt"])])
    }

    fn loaded(&mut self, _: &str, manifest: &Manifest) {
        self.0 = manifest.text("level.txt").unwrap_or_default().into();
    }

    fn step(&mut self, _: &Input, _: &QueryResults, _: f32) -> Vec<Command> {
        vec![]
    }

    fn view(&self) -> Scene {
        Scene::default()
    }
}

#[test]
fn a_changed_asset_is_named() {
    let assets = tempfile::tempdir().unwrap();
    fs::write(assets.path().join("level.txt"), "maze").unwrap();
    let mut run = Harness::<Reader>::open(Config::default(), &assets).unwrap().with_recording();
    // This crate's own assets have no such file.
    let told = fault::<Reader>(&saved(&mut run).1);
    assert!(told.contains("step 0") && told.contains("Assets have changed: level.txt"), "{told}");
}
