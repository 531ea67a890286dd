//! What the host sees of sound: it tells each Scene's, and chooses where the mix goes.

use kineo_assets::Library;
use kineo_core::{Play, Scene, Speaker, Warnings};
use kira::backend::Renderer;

use crate::backend;
use crate::desk::Desk;
use crate::device::Device;
use crate::faults::Checker;
use crate::levels::Listener;
use crate::source::Pace;

/// Samples a second of an off-line mix.
pub const MIX_RATE: u32 = 48_000;

enum Output {
    Device(Device),
    OffLine(Box<Renderer>),
}

/// The sound of one run. Until an output is opened it only warns of faults, and holds nothing.
#[derive(Default)]
pub struct Audio {
    open: Option<(Desk, Output)>,
}

impl Audio {
    /// Sound for the system's default device. That is opened in the background, so this does not
    /// wait; if there is none, a later call warns.
    pub fn on_device() -> Audio {
        let (manager, renderer) = backend::mixer(MIX_RATE);
        let output = Output::Device(Device::start(renderer));
        Audio { open: Some((Desk::new(manager, Pace::Live), output)) }
    }

    /// Sound for [`Audio::mix`]. The same calls give the same samples.
    pub fn off_line() -> Audio {
        let (manager, renderer) = backend::mixer(MIX_RATE);
        let output = Output::OffLine(Box::new(renderer));
        Audio { open: Some((Desk::new(manager, Pace::Exact), output)) }
    }

    /// Whether it has an output.
    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    /// Starts sounds, as they are heard from the first camera of `scene`.
    pub fn play<'a>(
        &mut self,
        plays: impl IntoIterator<Item = &'a Play>,
        scene: &Scene,
        library: &Library,
        warnings: &mut Warnings,
    ) {
        let mut checker = Checker { library, warnings };
        let plays: Vec<_> =
            plays.into_iter().filter_map(|play| Some((play, checker.play(play)?))).collect();
        if let Some((desk, _)) = self.open.as_mut().filter(|_| !plays.is_empty()) {
            desk.play(&plays, &Listener::of(scene), warnings);
        }
    }

    /// Makes what sounds agree with the first camera and the buses of `scene`, and with all its
    /// Speakers, which are given in world space.
    pub fn follow(
        &mut self,
        speakers: &[Speaker],
        scene: &Scene,
        library: &Library,
        warnings: &mut Warnings,
    ) {
        let mut checker = Checker { library, warnings };
        checker.buses(&scene.buses);
        let speakers = checker.speakers(speakers);
        let Some((desk, output)) = &mut self.open else { return };
        desk.follow(&speakers, &Listener::of(scene), warnings);
        if let Output::Device(device) = output {
            device.report(warnings);
        }
    }

    /// Adds the next `count` samples of an off-line mix to `samples`, each a left and a right
    /// value from −1 to 1. With any other output it adds none.
    pub fn mix(&mut self, count: usize, samples: &mut Vec<[f32; 2]>) {
        let Some((_, Output::OffLine(renderer))) = &mut self.open else { return };
        let start = samples.len();
        samples.resize(start + count, [0.0; 2]);
        backend::render(renderer, samples[start..].as_flattened_mut(), 2);
    }
}
