use kineo::prelude::*;
use kineo::testing::Harness;
use serde::{Deserialize, Serialize};

const BEEP: Sound = Sound::named("beep.wav");

/// Writes down each call that reaches it, and shows how many there have been.
#[derive(Clone, Serialize, Deserialize)]
struct Diary {
    config: Config,
    calls: Vec<String>,
}

fn dot() -> [Asset; 1] {
    [Asset::image("dot", ImageData::new(1, 1, vec![[0; 4]]))]
}

impl Game for Diary {
    fn launch(config: &Config) -> Launch {
        Launch::default()
            .with_step_hz(config.args().first().map_or(50, |rate| rate.parse().unwrap()))
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        let commands =
            vec![Command::play(BEEP), Command::load("b", dot()), Command::load("a", dot())];
        (Diary { config: config.clone(), calls: vec!["init".into()] }, commands)
    }

    fn step(&mut self, input: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        self.calls.push(format!("step {dt}{}", if input.held(Key::W) { " W" } else { "" }));
        match input.text() {
            "again" => vec![
                Command::unload("a"),
                Command::play(BEEP),
                Command::load("a", dot()),
                Command::load("b", dot()),
            ],
            "quit" => vec![Command::Quit, Command::load("last", dot())],
            _ if input.closing() => vec![Command::load("closing", dot())],
            _ => vec![],
        }
    }

    fn loaded(&mut self, pack: &str, manifest: &Manifest) {
        assert_eq!(manifest.image("dot").unwrap().size(), (1, 1));
        self.calls.push(format!("loaded {pack}"));
    }

    fn view(&self) -> Scene {
        Scene::new(Camera::follow(Vec3::X * self.calls.len() as f32, Vec3::Z))
    }
}

fn start() -> Harness<Diary> {
    Harness::new(Config::default().with_seed(5))
}

fn calls_seen(camera: Camera) -> usize {
    camera.eye().x as usize
}

#[test]
fn commands_run_in_list_order_before_the_view() {
    let mut run = start();
    assert_eq!(run.model().calls, ["init", "loaded b", "loaded a"]);
    assert_eq!(calls_seen(run.scene().camera), 3);
    run.step(Input::default().with_text("again"));
    assert_eq!(run.model().calls[3..], ["step 0.02", "loaded a"]);
    assert_eq!(calls_seen(run.scene().camera), 5);
    let codes: Vec<_> = run.warnings().iter().map(|warning| warning.code()).collect();
    assert_eq!(codes, ["unknown-sound", "pack-already-loaded"]);
}

#[test]
fn a_play_sounds_once() {
    let mut run = start();
    assert_eq!(run.sounds(), [Play::new(BEEP)]);
    run.step(Input::default().with_text("again"));
    assert_eq!(run.sounds(), [Play::new(BEEP)]);
    run.step(Input::default());
    assert_eq!(run.sounds(), []);
}

#[test]
fn quit_ends_the_run_after_its_list_and_no_key_does() {
    let mut run = start();
    run.play("tap Escape\ntap AltLeft F4").unwrap();
    assert!(!run.has_quit());
    run.play("text quit\nwait 10").unwrap();
    run.step(Input::default());
    assert!(run.has_quit());
    assert_eq!(run.model().calls[5..], ["step 0.02", "loaded last"]);
}

#[test]
fn closing_runs_one_last_step_and_its_commands() {
    let mut run = start();
    run.play("close\nwait 10").unwrap();
    assert!(run.has_quit());
    assert_eq!(run.model().calls[3..], ["step 0.02", "loaded closing"]);
}

#[test]
fn a_script_finds_the_keys_as_the_last_one_left_them() {
    let mut run = start();
    for script in ["down W", "wait 1", "up W", "hold W for 1", "wait 1"] {
        run.play(script).unwrap();
    }
    assert_eq!(
        run.model().calls[3..].iter().map(|call| call.ends_with('W')).collect::<Vec<_>>(),
        [true, true, false, true, false]
    );
}

#[test]
fn config_holds_the_seed_the_arguments_and_the_assets_that_exist() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("maps")).unwrap();
    for name in ["maps/one.txt", "a.txt"] {
        std::fs::write(folder.path().join(name), "").unwrap();
    }
    let given = Config::default().with_seed(5).with_args(["30"]);
    let run = Harness::<Diary>::open(given.clone(), folder.path()).unwrap();
    assert_eq!(run.model().config, given.with_assets(["a.txt", "maps/one.txt"]));
}

#[test]
fn a_launch_value_out_of_range_stops_the_run() {
    let error = Harness::<Diary>::open(Config::default().with_args(["0"]), "tests").err().unwrap();
    assert_eq!(error.kind(), kineo::ErrorKind::Launch);
    assert_eq!(error.to_string(), "Launch: step_hz is 0, but must be from 1 to 1000");
}

#[test]
fn a_plain_unit_test_can_call_init_and_step() {
    let (mut model, commands) = Diary::init(&Config::default());
    assert_eq!(commands[0], Command::play(BEEP));
    assert_eq!(model.step(&Input::default().with_held(Key::W), &QueryResults::default(), 0.5), []);
    assert_eq!(model.calls, ["init", "step 0.5 W"]);
}

#[test]
fn all_that_comes_from_outside_survives_serde() {
    fn round_trip<T: Serialize + for<'a> Deserialize<'a> + PartialEq + std::fmt::Debug>(value: T) {
        assert_eq!(
            serde_json::from_str::<T>(&serde_json::to_string(&value).unwrap()).unwrap(),
            value
        );
    }
    round_trip(start().model().config.clone());
    round_trip(
        Input::default()
            .with_pressed(Key::A)
            .with_released(MouseButton::Left)
            .with_text("é")
            .with_progress("level", 0.5),
    );
    round_trip(
        crate::pictures::stills::made(dot().into_iter().chain(["gone.glb".into()]))
            .model()
            .manifest
            .clone(),
    );
}
