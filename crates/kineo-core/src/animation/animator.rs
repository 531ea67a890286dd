//! Keeps clip times and fades in the Model.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::animation::blend::{self, Strand};
use crate::animation::root_motion::{Root, Stride};
use crate::animation::{Fade, looped, mixed};
use crate::asset::manifest::is_zero;
use crate::{Animation, Clip, ClipInfo, RootMotion};

/// How many interrupted fades are kept. A ninth takes the place of the faintest.
const MOST_FADES: usize = 8;

/// Plays a mesh's clips by name, with cross-fades. Keep it in the Model, [`advance`] it in
/// `step`, and give its [`animation`] to a Draw in `view`.
///
/// The default knows no clips; make the real one in `loaded`.
///
/// [`advance`]: Animator::advance
/// [`animation`]: Animator::animation
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Animator {
    clips: Vec<(Clip, f32)>,
    current: Track,
    /// What `current` fades from, newest first.
    fading: Vec<Track>,
    /// The stretch of `current` that the last `advance` covered, before wrapping.
    covered: (f32, f32),
    /// The clips whose first key is after 0, with its time.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    starts: Vec<(Clip, f32)>,
    /// The clips that begin after 0 when they are played once, with that time.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    cues: Vec<(Clip, f32)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    root: Option<RootMotion>,
    /// What the last `advance` played, if there is a root.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    strides: Vec<Stride>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Track {
    clip: Option<Clip>,
    duration: f32,
    looping: bool,
    time: f32,
    speed: f32,
    weight: f32,
    /// The weight lost each second while it fades out.
    fade_rate: f32,
    /// Where a loop goes back to.
    #[serde(default, skip_serializing_if = "is_zero")]
    start: f32,
    /// If it is a blend, its clips, of which `clip` is the first. Its times are then in cycles.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    blend: Vec<Strand>,
}

impl Default for Track {
    fn default() -> Self {
        Track {
            clip: None,
            duration: 0.0,
            looping: false,
            time: 0.0,
            speed: 1.0,
            weight: 1.0,
            fade_rate: 0.0,
            start: 0.0,
            blend: Vec::new(),
        }
    }
}

impl Track {
    fn rate(&self) -> f32 {
        if self.blend.is_empty() {
            self.speed
        } else {
            self.speed * blend::cycles_a_second(&self.blend)
        }
    }

    /// Each of its clips with its time and its weight, and the seconds of it in a unit of `time`.
    fn parts(&self) -> impl Iterator<Item = (Fade, f32)> {
        let whole = (Fade { clip: self.clip, time: self.time, weight: 1.0 }, 1.0);
        let strands = self.blend.iter().map(|&Strand { clip, start, seconds, weight }| {
            (Fade { clip: Some(clip), time: start + self.time * seconds, weight }, seconds)
        });
        strands.chain(self.blend.is_empty().then_some(whole))
    }

    fn advance(&mut self, dt: f32) {
        let time = self.time + dt * self.rate();
        let Track { looping, start, duration, .. } = *self;
        self.time = if looping { looped(time, start, duration) } else { time.min(duration) };
    }
}

fn time_of(times: &[(Clip, f32)], clip: Clip) -> f32 {
    times.iter().find(|(id, _)| *id == clip).map_or(0.0, |it| it.1)
}

/// An Animator's root, and what its last `advance` played.
pub fn strides(animator: &Animator) -> Option<(Root, &[Stride])> {
    Some((animator.root?.0, &animator.strides))
}

impl Animator {
    /// An Animator at the rest pose, for the clips of a `MeshInfo`.
    pub fn new(clips: &[ClipInfo]) -> Animator {
        let late = |time: fn(&ClipInfo) -> f32| {
            clips.iter().map(|clip| (clip.id(), time(clip))).filter(|it| it.1 > 0.0).collect()
        };
        let (starts, cues) = (late(ClipInfo::start), late(|clip| clip.cue));
        let clips = clips.iter().map(|clip| (clip.id(), clip.duration())).collect();
        Animator { clips, starts, cues, ..Animator::default() }
    }

    /// Has its clips play on the spot, and [`QueryResults::root_motion`] tell how far they would have
    /// taken this joint. Default: none.
    ///
    /// [`QueryResults::root_motion`]: crate::QueryResults::root_motion
    pub fn with_root_motion(self, root: impl Into<RootMotion>) -> Self {
        Animator { root: Some(root.into()), ..self }
    }

    /// Loops `clip` from its first key to its last, fading to it over `seconds`. If it is looping
    /// already nothing changes, so this can be called at every step.
    pub fn play(&mut self, clip: impl Into<Clip>, seconds: f32) {
        let (clip, duration) = self.find(clip.into());
        if self.current.clip != Some(clip)
            || !self.current.looping
            || !self.current.blend.is_empty()
        {
            let start = time_of(&self.starts, clip);
            let track = Track { clip: Some(clip), duration, start, ..Track::default() };
            self.start(Track { looping: true, time: start, ..track }, seconds);
        }
    }

    /// Loops several clips in step, each of which has a place on a line, such as its speed. The two
    /// on either side of `at` are mixed; past the ends, the nearest plays alone.
    ///
    /// It fades to them over `seconds`. If the same clips are playing only the mix changes, so this
    /// can be called at every step. A blend's `time` goes from 0 to 1 in each cycle.
    pub fn play_blend(
        &mut self,
        clips: impl IntoIterator<Item = (impl Into<Clip>, f32)>,
        at: f32,
        seconds: f32,
    ) {
        let clips = clips.into_iter().map(|(clip, place)| (clip, Vec2::X * place));
        self.play_blend_2d(clips, Vec2::X * at, seconds);
    }

    /// [`Animator::play_blend`] for clips that have places on a plane, such as their velocities. They
    /// may lie in any pattern.
    pub fn play_blend_2d(
        &mut self,
        clips: impl IntoIterator<Item = (impl Into<Clip>, Vec2)>,
        at: Vec2,
        seconds: f32,
    ) {
        let found = clips.into_iter().map(|(clip, place)| (self.find(clip.into()), place));
        let (clips, places): (Vec<_>, Vec<_>) = found.unzip();
        let strand = |((clip, end), weight): ((Clip, f32), f32)| {
            let start = time_of(&self.starts, clip);
            Strand { clip, start, seconds: end - start, weight }
        };
        let blend = Vec::from_iter(clips.into_iter().zip(blend::weights(&places, at)).map(strand));
        let Some(clip) = blend.first().map(|strand| strand.clip) else { return self.stop(seconds) };
        if self.current.blend.iter().map(|it| it.clip).eq(blend.iter().map(|it| it.clip)) {
            self.current.blend = blend;
        } else {
            let track = Track { clip: Some(clip), duration: 1.0, blend, ..Track::default() };
            self.start(Track { looping: true, ..track }, seconds);
        }
    }

    /// Fades over `seconds` to no clip: the rest pose or, in a layer, the pose under it. If it has
    /// stopped already nothing changes.
    pub fn stop(&mut self, seconds: f32) {
        if self.current.clip.is_some() {
            self.start(Track::default(), seconds);
        }
    }

    /// Plays `clip` from its start and holds its last pose, fading to it over `seconds`.
    /// Each call starts it again.
    pub fn play_once(&mut self, clip: impl Into<Clip>, seconds: f32) {
        let (clip, duration) = self.find(clip.into());
        let time = time_of(&self.cues, clip);
        self.start(Track { clip: Some(clip), duration, time, ..Track::default() }, seconds);
    }

    /// Sets how fast the current clip runs, from 0 up. Each clip starts at 1.
    pub fn set_speed(&mut self, speed: f32) {
        self.current.speed = speed.max(0.0);
    }

    /// Moves the clips and fades on by `dt` seconds.
    pub fn advance(&mut self, dt: f32) {
        let dt = dt.max(0.0);
        self.covered = (self.current.time, self.current.time + dt * self.current.rate());
        if self.root.is_some() {
            self.strides = self.next_strides(dt);
        }
        if self.finished() {
            self.covered = (0.0, 0.0);
        }
        self.current.advance(dt);
        for track in &mut self.fading {
            track.advance(dt);
            track.weight -= track.fade_rate * dt;
        }
        // A track carries the older ones with it, so they end when it does.
        let alive = self.fading.iter().take_while(|track| track.weight > 0.0).count();
        self.fading.truncate(alive);
    }

    /// Whether the last `advance` passed `time` seconds of the current clip: a footstep, or the
    /// moment that a blow lands. It is true once for each pass, also where a loop wraps. In a
    /// loop, a time before the first key is passed with that key.
    pub fn crossed(&self, time: f32) -> bool {
        let (from, to) = self.covered;
        let Track { start, duration, looping, time: now, .. } = self.current;
        if !(0.0..=duration).contains(&time) {
            false
        } else if looping {
            let time = time.max(start);
            if to < duration {
                return (from..to).contains(&time);
            }
            // A loop's end is the next pass's start, and counts as soon as it is reached.
            from < to && (time >= from || time < now || to - from >= duration - start)
        } else {
            from <= time && (time < to || (from < to && to >= duration))
        }
    }

    /// Seconds into the current clip.
    pub fn time(&self) -> f32 {
        self.current.time
    }

    /// The length of the current clip in seconds.
    pub fn duration(&self) -> f32 {
        self.current.duration
    }

    /// Whether a clip started by [`Animator::play_once`] has reached its end.
    pub fn finished(&self) -> bool {
        self.current.clip.is_some()
            && !self.current.looping
            && self.current.time >= self.current.duration
    }

    /// Whether `clip` is the one last started, or is in the blend that was.
    pub fn is_playing(&self, clip: impl Into<Clip>) -> bool {
        let clip = Some(self.find(clip.into()).0);
        self.current.parts().any(|(part, _)| part.clip == clip)
    }

    /// The pose to draw.
    pub fn animation(&self) -> Animation {
        // A Fade's weight is what it and all after it have, out of what the one before it had too.
        let (mut first, mut fades) = (None, Vec::new());
        let mut taken = 1.0;
        for (track, older) in self.tracks() {
            let (mut rest, mut before) = (1.0, 1.0);
            for (part, _) in track.parts() {
                let fade = Fade { weight: taken, ..part };
                if first.is_none() {
                    first = Some(fade)
                } else {
                    fades.push(fade)
                }
                rest = if track.blend.is_empty() { 0.0 } else { (rest - part.weight).max(0.0) };
                let left = older + (1.0 - older) * rest;
                (taken, before) = (if before > 0.0 { left / before } else { 0.0 }, left);
            }
        }
        let animation = first.map_or_else(Animation::default, |it| mixed(it.clip, it.time, fades));
        self.root.into_iter().fold(animation, Animation::with_root_motion)
    }

    /// From the newest, each with the weight of all that are older.
    fn tracks(&self) -> impl Iterator<Item = (&Track, f32)> {
        let older = self.fading.iter().map(|track| track.weight).chain([0.0]);
        [&self.current].into_iter().chain(&self.fading).zip(older)
    }

    fn next_strides(&self, dt: f32) -> Vec<Stride> {
        let (mut strides, mut left) = (Vec::new(), 1.0);
        for (track, older) in self.tracks() {
            strides.extend(track.parts().filter_map(|(part, unit)| {
                let (seconds, share) =
                    (dt * track.rate() * unit, left * (1.0 - older) * part.weight);
                let stride = Stride {
                    clip: part.clip?,
                    from: part.time,
                    seconds,
                    looping: track.looping,
                    share,
                };
                (share > 0.0).then_some(stride)
            }));
            left *= older;
        }
        strides
    }

    /// Gives the current clip another length, and keeps its time as far as that fits.
    pub(crate) fn retime(&mut self, duration: f32, looping: bool) {
        (self.current.duration, self.current.looping) = (duration, looping);
        self.current.advance(0.0);
    }

    /// Seconds into the current clip before the last `advance`.
    pub(crate) fn time_before(&self) -> f32 {
        self.covered.0
    }

    /// The clip's own id and its duration. An unknown clip is passed on, for the host to warn of.
    fn find(&self, clip: Clip) -> (Clip, f32) {
        let known = (0..)
            .zip(&self.clips)
            .find(|(index, (id, _))| clip == *id || clip == Clip::index(*index));
        known.map_or((clip, 0.0), |(_, known)| *known)
    }

    /// The whole present mix becomes what the new track fades from, so the pose does not pop.
    fn start(&mut self, track: Track, fade: f32) {
        let old = std::mem::replace(&mut self.current, track);
        self.covered = (0.0, 0.0);
        if fade > 0.0 {
            self.fading
                .insert(0, Track { weight: 1.0, fade_rate: (1.0 / fade).min(f32::MAX), ..old });
            if self.fading.len() > MOST_FADES {
                self.drop_faintest();
            }
        } else {
            self.fading.clear();
        }
    }

    /// Gives the least share of the pose to the next newer track. The others keep theirs.
    fn drop_faintest(&mut self) {
        let (mut left, mut faintest) = (1.0, (f32::INFINITY, 0));
        for (at, track) in self.fading.iter().enumerate() {
            left *= track.weight;
            let share = left * (1.0 - self.fading.get(at + 1).map_or(0.0, |older| older.weight));
            if share < faintest.0 {
                faintest = (share, at);
            }
        }
        let dropped = self.fading.remove(faintest.1);
        if let Some(older) = self.fading.get_mut(faintest.1) {
            // It ends when the first of the two would have.
            let rate = (older.fade_rate * dropped.weight).max(dropped.fade_rate * older.weight);
            (older.weight, older.fade_rate) = (older.weight * dropped.weight, rate);
        }
    }
}
