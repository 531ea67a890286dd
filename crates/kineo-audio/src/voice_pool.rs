//! Pairs each Scene's Speakers with those that sound, and shares out the voices.

use std::collections::{BTreeMap, VecDeque};
use std::mem;
use std::sync::Arc;

use kineo_assets::SoundFile;
use kineo_core::audio::sound::as_play;
use kineo_core::{Play, Warnings};
use kira::AudioManager;

use crate::backend::Handover;
use crate::panning::{Heard, Levels, Listener};
use crate::source::Pace;
use crate::validation::{Checked, Key};
use crate::voice::{Handle, NewVoice};

/// How many sounds can be heard at once.
pub const VOICES: usize = 128;

/// A Speaker that has started. One that has reached its end is kept, so that it stays silent.
struct Started {
    file: Arc<SoundFile>,
    voice: Handle,
    /// The game's time at its first Scene.
    since: f64,
}

pub struct VoicePool {
    manager: AudioManager<Handover>,
    pace: Pace,
    /// Oldest first.
    plays: VecDeque<(Heard, Handle)>,
    speakers: BTreeMap<Key, Started>,
}

impl VoicePool {
    pub fn new(manager: AudioManager<Handover>, pace: Pace) -> VoicePool {
        VoicePool { manager, pace, plays: VecDeque::new(), speakers: BTreeMap::new() }
    }

    pub fn play(
        &mut self,
        plays: &[(&Play, &Arc<SoundFile>)],
        listener: &Listener,
        warnings: &mut Warnings,
    ) {
        let heard = plays.iter().map(|(play, file)| (listener.hear(play), *file));
        let heard: Vec<_> = heard.filter(|(heard, _)| heard.in_range).collect();
        let mut free = self.free_voices();
        // Any before these would lose their voices to them at once.
        for (heard, file) in &heard[heard.len().saturating_sub(VOICES)..] {
            let voice = self.start(file, listener.levels(heard, false), &mut free, warnings);
            self.plays.extend(voice.map(|voice| (*heard, voice)));
        }
    }

    /// `time` is the game's, in seconds.
    pub fn follow(
        &mut self,
        speakers: &[Checked],
        time: f64,
        listener: &Listener,
        warnings: &mut Warnings,
    ) {
        self.speakers.values_mut().for_each(|it| it.voice.owe(time - it.since));
        for (heard, voice) in &mut self.plays {
            voice.set(listener.levels(heard, false));
        }
        let (mut before, mut new) = (mem::take(&mut self.speakers), Vec::new());
        for &Checked { key, speaker, file } in speakers {
            let (heard, looping) = (listener.hear(as_play(speaker)), speaker.looping());
            // A level may have far more loops than there are voices, if few are within range.
            if looping && !heard.in_range {
                continue;
            }
            let levels = listener.levels(&heard, looping);
            let goes_on =
                |it: &Started| Arc::ptr_eq(&it.file, file) && !(looping && it.voice.has_ended());
            match before.remove(&key).filter(goes_on) {
                Some(mut started) => {
                    started.voice.set(levels);
                    self.speakers.insert(key, started);
                }
                None => new.push((key, file, levels)),
            }
        }
        drop(before);
        let mut free = self.free_voices();
        for (key, file, levels) in new {
            if let Some(voice) = self.start(file, levels, &mut free, warnings) {
                self.speakers.insert(key, Started { file: file.clone(), voice, since: time });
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
        levels: Levels,
        free: &mut usize,
        warnings: &mut Warnings,
    ) -> Option<Handle> {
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
        let voice = self.manager.play(NewVoice { file, levels, pace: self.pace }).ok()?;
        match free {
            0 => drop(self.plays.pop_front()),
            _ => *free -= 1,
        }
        Some(voice)
    }
}
