//! Plays a game whose assets arrive only some frames after it asks for them.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, Mutex};

use glam::Vec2;
use kineo_assets::{Downloads, Source};
use kineo_core::{Command, Game, Key, Manifest, QueryResults, Scene};

use super::*;

/// It loads a scene file that needs prefabs and a model, and a map with tilesets and images.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
struct Traveller {
    steps: u32,
    log: Vec<String>,
}

const MAP: &str = "caverns/assets/maps/moss.tmx";

impl Game for Traveller {
    fn init(_: &Config) -> (Self, Vec<Command>) {
        (Traveller::default(), vec![])
    }

    fn loaded(&mut self, pack: &str, manifest: &Manifest) {
        let (errors, has_map) = (manifest.errors().count(), manifest.tiled_map(MAP).is_some());
        self.log.push(format!("{pack} at {}: {errors} {has_map}", self.steps));
    }

    fn step(&mut self, input: &Input, _: &QueryResults, _: f32) -> Vec<Command> {
        self.steps += 1;
        self.log.extend(input.presses().map(|button| format!("{button} at {}", self.steps)));
        match self.steps {
            _ if input.pressed(Key::P) => vec![Command::preload("map", [MAP])],
            _ if input.progress("map") == Some(1.0) => vec![Command::load("map", [MAP])],
            _ if input.pressed(Key::L) => vec![Command::load("map", [MAP, "no such file"])],
            _ if input.pressed(Key::S) => vec![Command::load("scene", ["village.scene"])],
            _ => vec![],
        }
    }

    fn view(&self) -> Scene {
        Scene::default()
    }
}

#[derive(Clone)]
struct Network {
    server: Source,
    /// Those that have been asked for, and those that have arrived.
    files: Arc<Mutex<[BTreeSet<String>; 2]>>,
}

impl Downloads for Network {
    fn names(&self) -> Vec<String> {
        self.server.names()
    }

    fn request(&self, name: &str) -> bool {
        let [asked, arrived] = &mut *self.files.lock().unwrap();
        asked.insert(name.into());
        arrived.contains(name)
    }

    fn contents(&self, name: &str) -> Vec<u8> {
        self.server.file(name).unwrap()
    }

    fn is_complete(&self) -> bool {
        false
    }
}

/// The Model after 60 steps, the frames that those took, and the files that were downloaded.
fn play(folder: &str, script: &str, is_remote: bool) -> (Traveller, u32, BTreeSet<String>) {
    let games = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../games");
    let network =
        Network { server: Source::open(&games.join(folder)).unwrap(), files: Arc::default() };
    let source =
        if is_remote { Source::remote(Box::new(network.clone())) } else { network.server.clone() };
    let start =
        Start::new(Entry::of::<Traveller>(), Config::default(), Library::new(source), Pace::Exact);
    let mut host = Host::start_from(start).unwrap();
    host.pace = Pace::Live;
    let (mut script, mut events) =
        (Script::parse(script, "", 120).unwrap(), Events::new(Vec2::ONE));
    let mut frames = 0;
    while host.steps() < 60 {
        host.run_steps(u32::from(host.waiting.is_none()), &mut events, &mut script);
        host.simulation.library.advance_preloads();
        frames += 1;
        if frames % 3 == 0 {
            let [asked, arrived] = &mut *network.files.lock().unwrap();
            arrived.clone_from(asked);
        }
    }
    let model = (&*host.simulation.program as &dyn std::any::Any).downcast_ref::<Traveller>();
    (model.unwrap().clone(), frames, network.files.lock().unwrap()[1].clone())
}

#[test]
fn a_step_waits_for_the_files_of_its_load_and_then_goes_as_it_does_with_them_at_hand() {
    for (folder, key, outcome, far_file) in [
        ("", "L", "map at 3: 1 true", "caverns/assets/maps/normals.png"),
        ("village/assets", "S", "scene at 3: 0 false", "village.glb"),
    ] {
        let script = format!("wait 2\ntap {key}\ntap A");
        let ((local, ..), (remote, frames, files)) =
            (play(folder, &script, false), play(folder, &script, true));
        assert_eq!(local.log[1..], [outcome, "A at 4"]);
        assert_eq!(remote, local);
        assert!(frames > 63 && files.contains(far_file), "{frames} {files:?}");
        assert!(!files.iter().any(|name| name.contains("icon") || name.contains("ember")));
    }
}

#[test]
fn a_preload_downloads_while_the_game_plays_and_its_load_then_does_not_wait() {
    let (model, frames, _) = play("", "tap P", true);
    assert!(frames == 60 && model.log[1].ends_with(": 0 true"), "{frames} {model:?}");
}

const GEM: &str = "caverns/assets/sounds/gem.flac";
const HIT: &str = "caverns/assets/sounds/hit.flac";

/// Each Load leads to a Play, and each Load of a sound also to a Load of a map.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
struct Chain(Vec<String>);

impl Game for Chain {
    fn init(_: &Config) -> (Self, Vec<Command>) {
        (Chain::default(), vec![Command::load("first", [GEM])])
    }

    fn after_load(&mut self, pack: &str, manifest: &Manifest) -> Vec<Command> {
        self.0.push(format!("{pack}: {}", manifest.errors().count()));
        let gem = Command::play(kineo_core::Sound::named(GEM));
        match pack {
            "first" => vec![gem, Command::load("map", [MAP])],
            "second" => vec![gem, Command::load("map", ["caverns/assets/maps/ember.tmx"])],
            _ => vec![gem],
        }
    }

    fn step(&mut self, _: &Input, _: &QueryResults, _: f32) -> Vec<Command> {
        self.0.push("step".into());
        vec![Command::unload("map"), Command::load("second", [HIT])]
    }

    fn view(&self) -> Scene {
        Scene::default()
    }
}

#[test]
fn the_loads_that_a_load_leads_to_are_waited_for_too_and_no_command_is_repeated() {
    let games = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../games");
    let network = Network { server: Source::open(&games).unwrap(), files: Arc::default() };
    let deliver = || {
        let [asked, arrived] = &mut *network.files.lock().unwrap();
        arrived.clone_from(asked);
    };
    let library = Library::new(Source::remote(Box::new(network.clone())));
    let mut start = Start::new(Entry::of::<Chain>(), Config::default(), library, Pace::Exact);
    start.begun = Some(start.begin().unwrap());
    assert!((0..20).position(|_| (start.try_loads(), deliver()).0).unwrap() >= 2);
    assert!(start.try_loads());
    let mut host = Host::start_from(start).unwrap();
    assert_eq!(host.presenter.plays.len(), 2);

    let (mut script, mut events, mut waits) = (Script::default(), Events::new(Vec2::ONE), 0);
    host.run_steps(1, &mut events, &mut script);
    while host.waiting.is_some() {
        assert!(host.simulation.library.sound(kineo_core::Sound::named(HIT)).is_none());
        deliver();
        host.run_steps(0, &mut events, &mut script);
        waits += 1;
    }
    let model = (&*host.simulation.program as &dyn std::any::Any).downcast_ref::<Chain>();
    assert_eq!(model.unwrap().0, ["first: 0", "map: 0", "step", "second: 0", "map: 0"]);
    assert!(waits >= 2 && host.presenter.plays.len() == 2);
    assert_eq!(host.diagnostics.warnings.all(), []);
}
