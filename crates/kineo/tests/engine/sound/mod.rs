//! Sound, as it comes out of the mix.

mod effects;
mod fades;
mod files;
mod limiting;
mod loops;
mod placing;
mod plays;
mod speakers;

use std::cell::RefCell;
use std::fs;
use std::path::Path;

use kineo::prelude::*;
use kineo::testing::Harness;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

type Sample = [f32; 2];

/// The samples of one step.
const STEP: usize = 400;
/// The steps within which any change is complete.
const SETTLE: usize = 3;

/// A second of 0.25 in both channels, so a sample shows the gain at once.
const LEVEL: Sound = Sound::named("level.wav");
/// 1,001 samples, each one unit more than the last, so a sample shows the position.
const RAMP: Sound = Sound::named("ramp.wav");
/// A second of 440 Hz, recorded at 22,050 Hz.
const TONE: Sound = Sound::named("tone.wav");

const UNIT: f32 = 1.0 / 32768.0;

thread_local! {
    /// What the game shows and commands next. JSON in its Input could not carry a NaN.
    static CUE: RefCell<(Scene, Vec<Command>)> = RefCell::default();
}

/// Loads the assets that its arguments name, and follows the cue.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Cued {
    manifest: Manifest,
}

impl Game for Cued {
    fn init(config: &Config) -> (Self, Vec<Command>) {
        CUE.take();
        (Cued::default(), vec![Command::load("all", config.args())])
    }

    fn step(&mut self, _: &Input, _: &QueryResults, _: f32) -> Vec<Command> {
        CUE.with_borrow_mut(|(_, commands)| std::mem::take(commands))
    }

    fn loaded(&mut self, _: &str, manifest: &Manifest) {
        self.manifest = manifest.clone();
    }

    fn view(&self) -> Scene {
        CUE.with_borrow(|(scene, _)| scene.clone())
    }
}

/// A 16-bit file.
fn wav(rate: u32, channels: u8, values: impl IntoIterator<Item = i16>) -> Vec<u8> {
    let data: Vec<u8> = values.into_iter().flat_map(i16::to_le_bytes).collect();
    let (word, size) = (u32::to_le_bytes, data.len() as u32);
    let riff = [*b"RIFF", word(36 + size), *b"WAVE", *b"fmt ", word(16), [1, 0, channels, 0]];
    let rest = [word(rate), word(rate * 2 * u32::from(channels)), [2 * channels, 0, 16, 0]];
    [riff.as_flattened(), rest.as_flattened(), b"data", &word(size), &data].concat()
}

fn folder_of(files: &[(&str, Vec<u8>)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    folder
}

/// A game that is being mixed.
struct Studio(Harness<Cued>);

impl Studio {
    /// With [`LEVEL`], [`RAMP`] and [`TONE`].
    fn new() -> Studio {
        let turn = |at| (at * 440 % 22_050) as f32 / 22_050.0 * std::f32::consts::TAU;
        let tone = (0..22_050).map(|at| (kineo::math::sin(turn(at)) * 16384.0) as i16);
        Studio::of(&[
            ("level.wav", wav(48_000, 1, vec![8192; 48_000])),
            ("ramp.wav", wav(48_000, 1, 1..=1001)),
            ("tone.wav", wav(22_050, 1, tone)),
        ])
    }

    fn of(files: &[(&str, Vec<u8>)]) -> Studio {
        let names: Vec<_> = files.iter().map(|(name, _)| *name).collect();
        Studio::open(folder_of(files).path(), &names)
    }

    fn open(folder: &Path, names: &[&str]) -> Studio {
        let config = Config::default().with_args(names.iter().copied());
        let mut run = Harness::open(config, folder).unwrap();
        run.start_mix();
        Studio(run)
    }

    /// Runs a step that has this Scene and these Plays. What is heard next starts with it.
    fn cue(&mut self, scene: Scene, plays: impl IntoIterator<Item = Play>) -> &mut Studio {
        CUE.set((scene, plays.into_iter().map(Command::from).collect()));
        self.hear(1);
        self
    }

    fn show(&mut self, scene: Scene) -> &mut Studio {
        self.cue(scene, [])
    }

    fn play(&mut self, play: Play) -> &mut Studio {
        self.cue(Scene::default(), [play])
    }

    fn hear(&mut self, steps: usize) -> Vec<Sample> {
        (0..steps).for_each(|_| self.0.step(Input::default()));
        self.0.take_mix().samples().to_vec()
    }

    /// The gain that [`LEVEL`] has in each ear, once changes are complete.
    fn gains(&mut self) -> Sample {
        self.hear(SETTLE).last().unwrap().map(|value| value * 4.0)
    }

    fn codes(&self) -> Vec<&str> {
        self.0.warnings().iter().map(|warning| warning.code()).collect()
    }
}

fn scene_of(node: impl Into<Node>) -> Scene {
    Scene::default().with(node)
}

/// The left channel, in the units of a 16-bit file.
fn units(samples: &[Sample]) -> Vec<i32> {
    samples.iter().map(|[left, _]| (left / UNIT).round() as i32).collect()
}

/// The largest jump from one sample to the next.
fn roughness(samples: &[Sample]) -> f32 {
    let jumps = samples.windows(2).flat_map(|it| [it[1][0] - it[0][0], it[1][1] - it[0][1]]);
    jumps.map(f32::abs).fold(0.0, f32::max)
}

/// How often the left channel rises through zero.
fn cycles(samples: &[Sample]) -> usize {
    samples.windows(2).filter(|it| it[0][0] <= 0.0 && it[1][0] > 0.0).count()
}

#[track_caller]
fn assert_near(found: Sample, expected: Sample) {
    let near = Vec2::from(found).abs_diff_eq(expected.into(), 1e-3);
    assert!(near, "{found:?} is not {expected:?}");
}
