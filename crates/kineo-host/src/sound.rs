//! The loop's part in sound: when the device opens, and when it is told of Plays and Speakers.

use kineo_assets::Library;
use kineo_audio::Audio;
use kineo_core::Warnings;

use crate::host::{Host, Pace};
use crate::mix::{Mix, Mixing};
use crate::timings::Phase;

pub(crate) struct Sound {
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

impl Host {
    /// Takes the current Scene in, and has the sound follow it.
    pub(crate) fn follow_speakers(&mut self) {
        let Host { stage, library, warnings, sound, .. } = self;
        self.timings.time(Phase::Stage, || stage.check(library, warnings));
        sound.audio.follow(&stage.speakers(library), stage.scene(), library, warnings);
    }

    /// For a window, after a frame's steps. Drawing would take the Scene in anyway.
    pub(crate) fn follow_speakers_if_any(&mut self) {
        // With no sound loaded a Speaker is a slip, which still needs its warning.
        if self.sound.audio.is_open() || self.stage.had_speakers() {
            self.follow_speakers();
        }
    }

    /// Fades the Speakers out, until a step has the sound follow its Scene again.
    #[cfg(feature = "dev")]
    pub(crate) fn hush(&mut self) {
        self.sound.audio.follow(&[], self.stage.scene(), &self.library, &mut self.warnings);
    }

    pub(crate) fn start_plays(&mut self) {
        self.sound.audio.play(
            self.plays.iter(),
            self.stage.scene(),
            &self.library,
            &mut self.warnings,
        );
    }

    /// Mixes off-line from here on, beginning with the sounds of the current Scene.
    pub(crate) fn start_mix(&mut self) {
        let mixing = Some(Mixing::default());
        self.sound = Sound { audio: Audio::off_line(), wants_device: false, mixing };
        self.follow_speakers();
        self.start_plays();
    }
}
