//! What the host sees of sound: it tells each Scene's, and chooses where the mix goes.

use kineo_assets::Library;
use kineo_assets::formats::readers::Reader;
use kineo_core::{Play, Scene, Speaker, Warnings};
use kira::backend::Renderer;

use crate::device::Device;
use crate::panning::{Listener, is_paused};
use crate::source::Pace;
use crate::speaker_scan::SpeakerScan;
use crate::validation::Checker;
use crate::voice_pool::VoicePool;
use crate::{MIX_RATE, backend};

enum Output {
    Device(Device),
    OffLine(Box<Renderer>),
}

/// The sound of one run. Until an output is opened it only warns of faults, and holds nothing.
#[derive(Default)]
pub struct Audio {
    open: Option<(VoicePool, Output)>,
    scan: SpeakerScan,
}

impl Audio {
    /// Sound for the system's default device. That is opened in the background, so this does not
    /// wait; if there is none, a later call warns.
    pub fn on_device() -> Audio {
        if Reader::Sound.is_missing() {
            return Audio::default();
        }
        let (voices, renderer) = VoicePool::new(MIX_RATE, Pace::Live);
        Audio { open: Some((voices, Output::Device(Device::start(renderer)))), ..Audio::default() }
    }

    /// Sound for [`Audio::mix`]. The same calls give the same samples.
    pub fn off_line() -> Audio {
        let (voices, renderer) = VoicePool::new(MIX_RATE, Pace::Exact);
        Audio { open: Some((voices, Output::OffLine(Box::new(renderer)))), ..Audio::default() }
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
        let mut plays: Vec<_> =
            plays.into_iter().filter_map(|play| Some((play, checker.play(play)?))).collect();
        // Held for the end of a pause, they would all sound at once.
        plays.retain(|(play, _)| !is_paused(&scene.buses, play.bus()));
        if let Some((voices, _)) = self.open.as_mut().filter(|_| !plays.is_empty()) {
            voices.play(&plays, &Listener::of(scene), warnings);
        }
    }

    /// Whether following `scene` would start or stop a Speaker. This costs far less than finding
    /// where its Speakers are.
    pub fn would_change(&mut self, scene: &Scene) -> bool {
        self.is_open() && self.scan.differs_from(scene)
    }

    /// Makes what sounds agree with the first camera and the buses of `scene`, and with all its
    /// Speakers, which are given in world space. `time` is the seconds of the steps so far.
    pub fn follow(
        &mut self,
        speakers: &[Speaker],
        scene: &Scene,
        time: f64,
        library: &Library,
        warnings: &mut Warnings,
    ) {
        let mut checker = Checker { library, warnings };
        checker.buses(&scene.buses);
        let checked = checker.speakers(speakers);
        let Some((voices, output)) = &mut self.open else { return };
        self.scan.set(speakers);
        voices.follow(&checked, time, &Listener::of(scene), warnings);
        if let Output::Device(device) = output {
            device.report(warnings);
        }
    }

    /// Stops all Speakers without their fades. The next Scene that is followed starts its own.
    pub fn stop_speakers(&mut self) {
        if let Some((voices, _)) = &mut self.open {
            self.scan.set(&[]);
            voices.stop_speakers();
        }
    }

    /// Fills `samples` for the page, at this many a second. Without a device it leaves them alone.
    #[cfg(target_family = "wasm")]
    pub fn pull(&mut self, rate: u32, samples: &mut [[f32; 2]]) {
        if let Some((_, Output::Device(device))) = &mut self.open {
            device.pull(rate, samples);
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

#[cfg(test)]
mod tests {
    use kineo_assets::Source;
    use kineo_core::{Asset, Sound};

    use super::*;

    /// What is heard of a Speaker that lasts `steps` at 120 Hz, if the mixer runs after each of
    /// them, or only after them all, as a device may.
    fn spatialized(samples: usize, steps: u32, keeps_up: bool) -> Vec<[f32; 2]> {
        let folder = tempfile::tempdir().unwrap();
        let file = crate::wav(&vec![[0.25; 2]; samples], MIX_RATE);
        std::fs::write(folder.path().join("a.wav"), file).unwrap();
        let mut library = Library::new(Source::open(folder.path()).unwrap());
        let (mut audio, mut warnings, mut mix) =
            (Audio::off_line(), Warnings::default(), Vec::new());
        library.load("all", &[Asset::from("a.wav")], &mut warnings);
        let speakers = [Speaker::new(1, Sound::named("a.wav"))];
        for step in 0..=steps {
            let (speakers, time) =
                (&speakers[..usize::from(step < steps)], f64::from(step) / 120.0);
            audio.follow(speakers, &Scene::default(), time, &library, &mut warnings);
            if keeps_up {
                audio.mix(400, &mut mix);
            }
        }
        while mix.len() < 8000 {
            audio.mix(400, &mut mix);
        }
        mix
    }

    #[test]
    fn a_speaker_that_is_gone_before_the_mixer_runs_is_heard_for_as_long_as_it_was_there() {
        for (samples, steps) in [(1000, 1), (1000, 12), (500_000, 2)] {
            let (late, length) = (spatialized(samples, steps, false), steps as usize * 400);
            assert!(late[..length].iter().all(|sample| *sample == [0.25; 2]));
            assert!((late[length + 480][0] - 0.125).abs() < 0.001, "halfway through its fade");
            assert!(late[length + 961..].iter().all(|sample| *sample == [0.0; 2]));
            assert!(late == spatialized(samples, steps, true));
        }
    }
}
