//! Pairs each Scene's Speakers with those that sound, and shares out the voices.

use std::collections::{BTreeMap, VecDeque};
use std::mem;
use std::sync::Arc;

use kineo_assets::SoundFile;
use kineo_core::audio::sound::as_play;
use kineo_core::{Play, Warnings};
use kira::AudioManager;

use crate::backend::ManualBackend;
use crate::panning::{Listener, Spatialized, VoiceParams};
use crate::source::Pace;
use crate::validation::{CheckedSpeaker, SpeakerKey};
use crate::voice::{NewVoice, VoiceHandle};

/// How many sounds can be heard at once.
pub const VOICES: usize = 128;

/// A Speaker that has started. One that has reached its end is kept, so that it stays silent.
struct ActiveSpeaker {
    file: Arc<SoundFile>,
    voice: VoiceHandle,
    /// The game's time at its first Scene.
    since: f64,
}

pub struct VoicePool {
    manager: AudioManager<ManualBackend>,
    pace: Pace,
    /// Oldest first.
    plays: VecDeque<(Spatialized, VoiceHandle)>,
    speakers: BTreeMap<SpeakerKey, ActiveSpeaker>,
}

impl VoicePool {
    pub fn new(manager: AudioManager<ManualBackend>, pace: Pace) -> VoicePool {
        VoicePool { manager, pace, plays: VecDeque::new(), speakers: BTreeMap::new() }
    }

    pub fn play(
        &mut self,
        plays: &[(&Play, &Arc<SoundFile>)],
        listener: &Listener,
        warnings: &mut Warnings,
    ) {
        let spatialized = plays.iter().map(|(play, file)| (listener.spatialize(play), *file));
        let spatialized: Vec<_> =
            spatialized.filter(|(spatialized, _)| spatialized.in_range).collect();
        let mut free = self.free_voices();
        // Any before these would lose their voices to them at once.
        for (spatialized, file) in &spatialized[spatialized.len().saturating_sub(VOICES)..] {
            let voice = self.start(file, listener.params(spatialized, false), &mut free, warnings);
            self.plays.extend(voice.map(|voice| (*spatialized, voice)));
        }
    }

    /// `time` is the game's, in seconds.
    pub fn follow(
        &mut self,
        speakers: &[CheckedSpeaker],
        time: f64,
        listener: &Listener,
        warnings: &mut Warnings,
    ) {
        self.speakers.values_mut().for_each(|it| it.voice.play_at_least(time - it.since));
        for (spatialized, voice) in &mut self.plays {
            voice.set(listener.params(spatialized, false));
        }
        let (mut before, mut new) = (mem::take(&mut self.speakers), Vec::new());
        for &CheckedSpeaker { key, speaker, file } in speakers {
            let (spatialized, looping) = (listener.spatialize(as_play(speaker)), speaker.looping());
            // A level may have far more loops than there are voices, if few are within range.
            if looping && !spatialized.in_range {
                continue;
            }
            let params = listener.params(&spatialized, looping);
            let goes_on = |it: &ActiveSpeaker| {
                Arc::ptr_eq(&it.file, file) && !(looping && it.voice.has_ended())
            };
            match before.remove(&key).filter(goes_on) {
                Some(mut started) => {
                    started.voice.set(params);
                    self.speakers.insert(key, started);
                }
                None => new.push((key, file, params)),
            }
        }
        drop(before);
        let mut free = self.free_voices();
        for (key, file, params) in new {
            if let Some(voice) = self.start(file, params, &mut free, warnings) {
                self.speakers.insert(key, ActiveSpeaker { file: file.clone(), voice, since: time });
            }
        }
    }

    fn free_voices(&mut self) -> usize {
        self.plays.retain(|(_, voice)| !voice.has_ended());
        let speakers = self.speakers.values().filter(|it| !it.voice.has_ended()).count();
        VOICES.saturating_sub(speakers + self.plays.len())
    }

    /// Takes one of the `free` voices, or else the oldest Play's.
    fn start(
        &mut self,
        file: &SoundFile,
        params: VoiceParams,
        free: &mut usize,
        warnings: &mut Warnings,
    ) -> Option<VoiceHandle> {
        if *free == 0 && self.plays.is_empty() {
            warnings.warn("voice-capacity", 0, || {
                format!(
                    "Speakers hold all {VOICES} voices, so further sounds are not heard; use \
                     fewer, or give them shorter ranges"
                )
            });
            return None;
        }
        // The mixer is full only if hundreds of sounds have started within one fade.
        let voice = self.manager.play(NewVoice { file, params, pace: self.pace }).ok()?;
        match free {
            0 => drop(self.plays.pop_front()),
            _ => *free -= 1,
        }
        Some(voice)
    }
}
