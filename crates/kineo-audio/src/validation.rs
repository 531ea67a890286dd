//! What can be wrong with a Play, a Speaker or a bus, and the words for it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use kineo_assets::{Library, SoundFile};
use kineo_core::audio::bus;
use kineo_core::audio::sound::as_play;
use kineo_core::scene::id::hash_name;
use kineo_core::{Buses, Id, Play, Sound, Speaker, Warnings};

use crate::effects::reverb;
use crate::source::sample_at;

/// What a Speaker pairs by.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum SpeakerKey {
    Id(Id),
    /// It has no id, and comes after this many others with none and the same sound.
    Scenery(Sound, u32),
}

/// A Speaker that can sound.
pub struct CheckedSpeaker<'a> {
    pub key: SpeakerKey,
    pub speaker: &'a Speaker,
    pub file: &'a Arc<SoundFile>,
    /// The samples of its loop.
    pub repeated: Range<u64>,
}

/// Looks sounds up, and warns of faults.
pub struct Checker<'a, 'b> {
    pub library: &'a Library,
    pub warnings: &'b mut Warnings,
}

impl<'a> Checker<'a, '_> {
    /// A Play's file, unless it cannot sound.
    pub fn play(&mut self, play: &Play) -> Option<&'a Arc<SoundFile>> {
        self.file(play, None)
    }

    /// Those that can sound, each with a key of its own.
    pub fn speakers(&mut self, speakers: &'a [Speaker]) -> Vec<CheckedSpeaker<'a>> {
        let (mut ids, mut scenery) = (BTreeSet::new(), BTreeMap::new());
        let check = |speaker: &'a Speaker| {
            let id = speaker.id();
            let file = self.file(as_play(speaker), Some(id))?;
            let key = if id == Id::NONE {
                let count = scenery.entry(speaker.sound()).and_modify(|it| *it += 1).or_insert(0);
                SpeakerKey::Scenery(speaker.sound(), *count)
            } else if ids.insert(id) {
                SpeakerKey::Id(id)
            } else {
                self.warnings.warn("duplicate-speaker-id", id.into(), || {
                    format!("Speakers repeat {id:?}, and only the first sounds; give each its own")
                });
                return None;
            };
            Some(CheckedSpeaker { key, speaker, file, repeated: self.repeated(speaker, file) })
        };
        speakers.iter().filter_map(check).collect()
    }

    /// The Speaker's loop region, or else its file's.
    fn repeated(&mut self, speaker: &Speaker, file: &SoundFile) -> Range<u64> {
        let Some(region) = speaker.loop_region() else { return file.repeated.clone() };
        let samples = sample_at(file, region.start)..sample_at(file, region.end).min(file.length);
        if !samples.is_empty() && !region.start.is_nan() {
            return samples;
        }
        let (id, sound) = (speaker.id(), u64::from(speaker.sound()));
        self.warnings.warn("bad-loop-region", sound ^ u64::from(id), || {
            format!(
                "the loop region {region:?} of the Speaker {id:?} is ignored: it holds none of {}, \
                 which lasts {:.3} s; give its start and its end in seconds",
                self.library.name(sound).unwrap_or("its sound"),
                file.length as f64 / f64::from(file.rate),
            )
        });
        file.repeated.clone()
    }

    pub fn buses(&mut self, buses: &Buses) {
        let is_sound = |bus| {
            buses.low_pass(bus).is_none_or(f32::is_finite)
                && buses.reverb(bus).as_ref().is_none_or(reverb::is_finite)
        };
        if !bus::with_effects(buses).all(is_sound) {
            self.warnings.warn("not-finite", hash_name("Scene.buses effects"), || {
                "a low-pass filter or a reverb in Scene.buses is left out: one of its numbers is \
                 NaN or infinite; look for a division by zero"
                    .into()
            });
        }
        if !bus::volumes(buses).all(f32::is_finite) {
            self.warnings.warn("not-finite", hash_name("Scene.buses"), || {
                "a bus is silent: its volume in Scene.buses is NaN or infinite; look for a \
                 division by zero"
                    .into()
            });
        }
    }

    /// `speaker` is the id of the Speaker that `play` is part of, if any.
    fn file(&mut self, play: &Play, speaker: Option<Id>) -> Option<&'a Arc<SoundFile>> {
        let (library, sound) = (self.library, u64::from(play.sound()));
        let user = || speaker.map_or("a Play".into(), |id| format!("the Speaker {id:?}"));
        let Some(file) = library.sound(play.sound()) else {
            library.warn_unknown("unknown-sound", sound, &user, self.warnings);
            return None;
        };
        let fields = [
            ("gain", play.gain().is_finite()),
            ("pitch", play.pitch().is_finite()),
            ("pos", play.pos().is_none_or(|pos| pos.is_finite())),
            ("range", play.range().is_none_or(f32::is_finite)),
            ("start", play.start().is_finite()),
            ("fade_in", play.fade_in().is_finite()),
            ("fade_out", play.fade_out().is_finite()),
        ];
        let (code, fault) = match kineo_core::math::finite::first_broken(fields) {
            Some(field) => ("not-finite", [field, "NaN or infinite; look for a division by zero"]),
            None if play.range().is_some_and(|range| range <= 0.0) => (
                "sound-without-range",
                ["range", "0 or less; give it the distance that it carries"],
            ),
            None => return Some(file),
        };
        self.warnings.warn(code, sound ^ speaker.map_or(0, u64::from), || {
            let (name, [field, state]) = (library.name(sound).unwrap_or("its sound"), fault);
            format!("{}, of {name}, is left out: its {field} is {state}", user())
        });
        None
    }
}
