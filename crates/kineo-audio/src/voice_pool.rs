//! Pairs each Scene's Speakers with those that sound, and shares out the voices.

use std::collections::{BTreeMap, VecDeque};
use std::mem;
use std::ops::Range;
use std::sync::Arc;

use kineo_assets::SoundFile;
use kineo_core::audio::sound::as_play;
use kineo_core::{Play, Warnings};
use kira::AudioManager;
use kira::backend::Renderer;

use crate::backend::{self, ManualBackend};
use crate::effects::Effects;
use crate::panning::{Listener, Spatialized, VoiceParams};
use crate::ramp::RAMP;
use crate::source::{Pace, Source, sample_at};
use crate::validation::{CheckedSpeaker, SpeakerKey};
use crate::voice::{NewVoice, Span, VoiceHandle};

/// How many sounds can be heard at once.
pub const VOICES: usize = 128;

/// A Speaker that has started. One that has reached its end is kept, so that it stays silent.
struct ActiveSpeaker {
    file: Arc<SoundFile>,
    repeated: Range<u64>,
    /// Its latest settings, which it keeps as it fades out.
    play: Play,
    voice: VoiceHandle,
    /// The game's time at its first Scene.
    since: f64,
}

impl ActiveSpeaker {
    fn can_go_on_as(&self, next: &CheckedSpeaker) -> bool {
        Arc::ptr_eq(&self.file, next.file) && !(next.speaker.looping() && self.voice.has_ended())
    }

    /// One that was paused as it left has nothing to fade, and must not be heard after the pause.
    fn fades_out(&self) -> bool {
        let params = self.voice.params();
        params.fades.fall > RAMP && !params.paused && !self.voice.has_ended()
    }
}

pub struct VoicePool {
    manager: AudioManager<ManualBackend>,
    effects: Effects,
    pace: Pace,
    /// Oldest first.
    plays: VecDeque<(Spatialized, VoiceHandle)>,
    speakers: BTreeMap<SpeakerKey, ActiveSpeaker>,
    /// The Speakers that are fading out, oldest first.
    leaving: VecDeque<(SpeakerKey, ActiveSpeaker)>,
}

impl VoicePool {
    /// With the mixer that its voices play in.
    pub fn new(rate: u32, pace: Pace) -> (VoicePool, Renderer) {
        let (effects, plays, speakers, leaving): (Effects, _, _, _) = Default::default();
        let (manager, renderer) = backend::mixer(rate, effects.rack.clone());
        (VoicePool { manager, effects, pace, plays, speakers, leaving }, renderer)
    }

    pub fn play(
        &mut self,
        plays: &[(&Play, &Arc<SoundFile>)],
        listener: &Listener,
        warnings: &mut Warnings,
    ) {
        self.effects.follow(listener.buses, warnings);
        let spatialized = plays.iter().map(|&(play, file)| (listener.spatialize(play), play, file));
        let spatialized: Vec<_> =
            spatialized.filter(|(spatialized, ..)| spatialized.in_range).collect();
        let mut free = self.free_voices();
        // Any before these would lose their voices to them at once.
        for &(spatialized, play, file) in &spatialized[spatialized.len().saturating_sub(VOICES)..] {
            let (first, repeated) = (sample_at(file, play.start()), file.repeated.clone());
            let span = Span { file, first, repeated, fades_at_end: true };
            let params = listener.params(&spatialized, false, &self.effects);
            let voice = self.start(span, params, &mut free, warnings);
            self.plays.extend(voice.map(|voice| (spatialized, voice)));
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
        self.effects.follow(listener.buses, warnings);
        self.speakers.values_mut().for_each(|it| it.voice.play_at_least(time - it.since));
        for (spatialized, voice) in &mut self.plays {
            voice.set(listener.params(spatialized, false, &self.effects));
        }
        let (mut before, mut new) = (mem::take(&mut self.speakers), Vec::new());
        for checked in speakers {
            let CheckedSpeaker { key, speaker, .. } = *checked;
            let (spatialized, looping) = (listener.spatialize(as_play(speaker)), speaker.looping());
            // A level may have far more loops than there are voices, if few are within range.
            if looping && !spatialized.in_range {
                if before.get(&key).is_some_and(|it| it.can_go_on_as(checked)) {
                    before.remove(&key);
                }
                continue;
            }
            let params = listener.params(&spatialized, looping, &self.effects);
            let started = match before.get(&key) {
                Some(started) if started.can_go_on_as(checked) => before.remove(&key),
                _ => self.call_back(checked),
            };
            match started {
                Some(started) => self.go_on(started, checked, params),
                None => new.push((checked, params)),
            }
        }
        self.leaving.extend(before.into_iter().filter(|(_, it)| it.fades_out()));
        for (_, ActiveSpeaker { play, voice, .. }) in &mut self.leaving {
            let looping = voice.params().looping;
            voice.set_leaving(true);
            voice.set(listener.params(&listener.spatialize(play), looping, &self.effects));
        }
        let mut free = self.free_voices();
        for (checked, params) in new {
            let Some(voice) = self.start(span_of(checked), params, &mut free, warnings) else {
                continue;
            };
            let (file, repeated) = (checked.file.clone(), checked.repeated.clone());
            let play = as_play(checked.speaker).clone();
            self.speakers
                .insert(checked.key, ActiveSpeaker { file, repeated, play, voice, since: time });
        }
    }

    pub fn stop_speakers(&mut self) {
        self.speakers.values_mut().for_each(|it| it.voice.play_at_least(0.0));
        self.speakers.clear();
        self.leaving.clear();
    }

    /// The same Speaker, if it is still fading out.
    fn call_back(&mut self, checked: &CheckedSpeaker) -> Option<ActiveSpeaker> {
        let is_same = |(key, it): &(SpeakerKey, ActiveSpeaker)| {
            *key == checked.key && it.can_go_on_as(checked) && !it.voice.has_ended()
        };
        let at = self.leaving.iter().position(is_same)?;
        self.leaving.remove(at).map(|(_, started)| started)
    }

    fn go_on(&mut self, mut started: ActiveSpeaker, checked: &CheckedSpeaker, params: VoiceParams) {
        let CheckedSpeaker { key, speaker, file, repeated } = checked;
        if started.repeated != *repeated {
            started.repeated = repeated.clone();
            started.voice.set_next_loop(Source::new(
                file,
                repeated.start,
                repeated.clone(),
                self.pace,
            ));
        }
        if started.play != *as_play(speaker) {
            started.play = as_play(speaker).clone();
        }
        started.voice.set_leaving(false);
        started.voice.set(params);
        self.speakers.insert(*key, started);
    }

    fn free_voices(&mut self) -> usize {
        self.plays.retain(|(_, voice)| !voice.has_ended());
        self.leaving.retain(|(_, it)| !it.voice.has_ended());
        let speakers = self.speakers.values().filter(|it| !it.voice.has_ended()).count();
        VOICES.saturating_sub(speakers + self.plays.len() + self.leaving.len())
    }

    /// Takes one of the `free` voices, or else the oldest Play's, or else that of the Speaker which
    /// has been fading out the longest.
    fn start(
        &mut self,
        span: Span,
        params: VoiceParams,
        free: &mut usize,
        warnings: &mut Warnings,
    ) -> Option<VoiceHandle> {
        if *free == 0 && self.plays.is_empty() && self.leaving.is_empty() {
            warnings.warn("voice-capacity", 0, || {
                format!(
                    "Speakers hold all {VOICES} voices, so further sounds are not heard; use \
                     fewer, or give them shorter ranges"
                )
            });
            return None;
        }
        let voice = NewVoice { span, params, pace: self.pace, rack: self.effects.rack.clone() };
        // The mixer is full only if hundreds of sounds have started within one ramp.
        let voice = self.manager.play(voice).ok()?;
        match free {
            0 if self.plays.is_empty() => drop(self.leaving.pop_front()),
            0 => drop(self.plays.pop_front()),
            _ => *free -= 1,
        }
        Some(voice)
    }
}

/// A looping Speaker that starts past its loop is where it would be had it played that long.
fn span_of<'a>(checked: &'a CheckedSpeaker) -> Span<'a> {
    let (file, repeated) = (&**checked.file, checked.repeated.clone());
    let first = match sample_at(file, checked.speaker.start()) {
        first if checked.speaker.looping() && first >= repeated.end => {
            repeated.start + (first - repeated.start) % (repeated.end - repeated.start)
        }
        first => first,
    };
    Span { file, first, repeated, fades_at_end: false }
}
