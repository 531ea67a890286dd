//! When the audio device opens, and when it is told of Plays and Speakers.

use kineo_assets::Library;
use kineo_audio::Audio;
use kineo_core::Warnings;

use super::{Presentation, Presenter};
use crate::diagnostics::Diagnostics;
use crate::host::Pace;
use crate::present::mix::{Mix, Mixing};
use crate::timings::Phase;

pub struct Sound {
    audio: Audio,
    wants_device: bool,
    mixing: Option<Mixing>,
}

impl Sound {
    pub fn new(pace: Pace) -> Sound {
        let off = std::env::var_os("KINEO_AUDIO").is_some_and(|value| value == "off");
        Sound { audio: Audio::default(), wants_device: pace == Pace::Live && !off, mixing: None }
    }

    /// A game without sounds never takes the device, nor warns that there is none.
    pub fn open_device_when_needed(&mut self, library: &Library) {
        if self.wants_device && library.has_sounds() {
            (self.audio, self.wants_device) = (Audio::on_device(), false);
        }
    }

    /// The next samples for the page to play, or none if the game has no sounds.
    #[cfg(target_family = "wasm")]
    pub fn pull(&mut self, rate: u32, count: usize) -> Vec<[f32; 2]> {
        let mut samples = vec![[0.0; 2]; if self.audio.is_open() { count } else { 0 }];
        self.audio.pull(rate, &mut samples);
        samples
    }

    /// Adds the time of one step to the mix, if one was started.
    pub fn mix_step(&mut self, step_hz: u32, warnings: &mut Warnings) {
        if let Some(mixing) = &mut self.mixing {
            mixing.step(&mut self.audio, step_hz, warnings);
        }
    }

    /// What has been mixed since the last call, if a mix was started.
    pub fn take_mix(&mut self) -> Option<Mix> {
        self.mixing.as_mut().map(Mixing::take)
    }
}

impl Presentation<'_> {
    /// Extracts the latest Scene, and has the sound follow it.
    pub(super) fn follow_speakers(&mut self) {
        let Presenter { launch, stage, sound, .. } = &mut *self.presenter;
        let Diagnostics { warnings, timings, .. } = &mut *self.diagnostics;
        let library = &self.simulation.library;
        let time = self.simulation.steps() as f64 / f64::from(launch.step_hz());
        timings.time(Phase::Stage, || stage.check(library, warnings));
        sound.audio.follow(&stage.speakers(library), stage.scene(), time, library, warnings);
    }

    /// For a window, between a frame's steps. No frame shows this Scene, so it is extracted only if
    /// a Speaker starts or stops with it.
    pub fn follow_speakers_if_changed(&mut self) {
        if self.presenter.sound.audio.would_change(self.simulation.scene()) {
            self.follow_speakers();
        }
    }

    /// For a window, after a frame's steps. Drawing would extract the Scene anyway.
    pub fn follow_speakers_if_any(&mut self) {
        // With no sound loaded a Speaker is a mistake, which still needs its warning.
        if self.presenter.sound.audio.is_open() || self.presenter.stage.had_speakers() {
            self.follow_speakers();
        }
    }

    /// Stops the Speakers, until a step has the sound follow its Scene again.
    #[cfg(feature = "dev")]
    pub fn mute(&mut self) {
        self.presenter.sound.audio.stop_speakers();
    }

    pub(super) fn start_plays(&mut self) {
        let (scene, library) = (self.simulation.scene(), &self.simulation.library);
        let Presenter { sound, plays, .. } = &mut *self.presenter;
        sound.audio.play(plays.iter(), scene, library, &mut self.diagnostics.warnings);
    }

    /// Mixes off-line from here on, beginning with the sounds of the latest Scene.
    pub fn start_mix(&mut self) {
        let mixing = Some(Mixing::default());
        self.presenter.sound = Sound { audio: Audio::off_line(), wants_device: false, mixing };
        self.follow_speakers();
        self.start_plays();
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec2;
    use kineo_assets::Source;
    use kineo_core::game::program::Entry;
    use kineo_core::{Command, Config, Game, Group, Input, QueryResults, Scene, Shared, Speaker};

    use super::*;
    use crate::host::Host;
    use crate::input::events::Events;
    use crate::input::script::Script;

    /// Has Speakers that last for a step or two, and one that is gone for a step.
    #[derive(Clone, serde::Serialize, serde::Deserialize)]
    struct Blips(u32);

    impl Game for Blips {
        fn init(_: &Config) -> (Self, Vec<Command>) {
            (Blips(0), vec![Command::load("all", ["ramp.wav"])])
        }

        fn step(&mut self, _: &Input, _: &QueryResults, _: f32) -> Vec<Command> {
            self.0 += 1;
            vec![]
        }

        fn view(&self) -> Scene {
            let speaker = |id| Speaker::new(id, kineo_core::Sound::named("ramp.wav"));
            match self.0 {
                1 | 31..=40 | 42..=47 => Scene::default().with(speaker(1)),
                9 | 10 => Scene::default().with(Group::new(1).with(speaker(2))),
                19 | 20 => Scene::default().with(Shared::new([speaker(3)]).with_scope(self.0)),
                _ => Scene::default(),
            }
        }
    }

    #[test]
    fn a_short_lived_speaker_is_heard_alike_at_any_frame_rate() {
        let folder = tempfile::tempdir().unwrap();
        let ramp = Vec::from_iter((1..4000).map(|at| [at as f32 / 32768.0; 2]));
        std::fs::write(folder.path().join("ramp.wav"), kineo_audio::wav(&ramp, 48_000)).unwrap();
        let mix = |steps_a_frame: u32| {
            let library = Library::new(Source::open(folder.path()).unwrap());
            let (entry, config) = (Entry::of::<Blips>(), Config::default());
            // Started at the caller's pace, it opens no device.
            let mut host = Host::start(entry, &config, library, Pace::Exact).unwrap();
            host.present().start_mix();
            (host.pace, host.presenter.pace) = (Pace::Live, Pace::Live);
            let (mut events, mut script) = (Events::new(Vec2::ONE), Script::default());
            for _ in 0..60 / steps_a_frame {
                host.run_steps(steps_a_frame, &mut events, &mut script);
            }
            host.presenter.sound.take_mix().unwrap()
        };
        let every_scene = mix(1);
        for step in [1, 9, 19, 31] {
            let start = &every_scene.samples()[step * 400 - 1..][..3];
            assert_eq!(start, [0.0, 1.0, 2.0].map(|units| [units / 32768.0; 2]), "{step}");
        }
        for steps_a_frame in [2, 3, 4, 12, 60] {
            assert!(mix(steps_a_frame) == every_scene, "{steps_a_frame}");
        }
    }
}
