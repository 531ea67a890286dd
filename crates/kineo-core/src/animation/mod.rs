//! The pose of an animated mesh: which clips, at what times.
//!
//! [`Animation`] is what a Draw carries, and the `animator` makes one at each step. `kineo-assets`
//! samples the clips themselves.

pub mod animator;

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::scene::id::hash_name;

/// One of a mesh's animation clips.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Clip(u64);

/// Set in a [`Clip`] made from a name, and never in one made from an index.
const NAMED: u64 = 1 << 63;

impl Clip {
    /// The first clip of this name.
    pub const fn named(name: &str) -> Clip {
        Clip(hash_name(name) | NAMED)
    }

    /// The clip at this place in the file, from 0.
    pub const fn index(index: u32) -> Clip {
        Clip(index as u64)
    }
}

impl From<&str> for Clip {
    fn from(name: &str) -> Self {
        Clip::named(name)
    }
}

impl From<Clip> for u64 {
    fn from(clip: Clip) -> u64 {
        clip.0
    }
}

impl fmt::Debug for Clip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 & NAMED {
            0 => write!(f, "Clip({})", self.0),
            _ => write!(f, "Clip(#{:016x})", self.0),
        }
    }
}

/// A Draw's animation pose: a clip at a time, perhaps mixed with the clip that it fades from.
///
/// The Model owns the time; an [`Animator`](crate::Animator) can keep it. Past a clip's end its
/// last key holds. The default is the rest pose.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Animation {
    clip: Option<Clip>,
    time: f32,
    fades: Vec<Fade>,
}

/// A clip that is mixed into the one before it in an [`Animation`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fade {
    /// The clip, or the rest pose.
    pub clip: Option<Clip>,
    /// Seconds into it.
    pub time: f32,
    /// The share that it and the fades after it take from the clip before it, from 0 to 1.
    pub weight: f32,
}

impl Animation {
    /// `clip`, a [`Clip`] or a name, at `time` seconds.
    pub fn new(clip: impl Into<Clip>, time: f32) -> Animation {
        Animation { clip: Some(clip.into()), time, fades: Vec::new() }
    }

    /// Mixes in `fade_clip` at `fade_time` seconds, in place of any other fades. `fade` is its
    /// weight, from 0 to 1.
    pub fn with_fade(self, fade_clip: impl Into<Clip>, fade_time: f32, fade: f32) -> Self {
        let fade = Fade { clip: Some(fade_clip.into()), time: fade_time, weight: fade };
        Animation { fades: vec![fade], ..self }
    }

    /// The clip, or `None` for the rest pose.
    pub fn clip(&self) -> Option<Clip> {
        self.clip
    }

    /// Seconds into the clip.
    pub fn time(&self) -> f32 {
        self.time
    }

    /// The clip that is mixed in.
    pub fn fade_clip(&self) -> Option<Clip> {
        self.fades.first().and_then(|fade| fade.clip)
    }

    /// Seconds into the clip that is mixed in.
    pub fn fade_time(&self) -> f32 {
        self.fades.first().map_or(0.0, |fade| fade.time)
    }

    /// The weight of the clip that is mixed in.
    pub fn fade(&self) -> f32 {
        self.fades.first().map_or(0.0, |fade| fade.weight)
    }
}

/// An Animation whose fade may itself still be fading from older clips. The pose is
/// `mix(clip, mix(fades[0], mix(fades[1], …), fades[1].weight), fades[0].weight)`.
pub fn layered(clip: Option<Clip>, time: f32, fades: Vec<Fade>) -> Animation {
    Animation { clip, time, fades }
}

/// All the clips that an Animation fades from, newest first; see [`layered`].
pub fn fades(animation: &Animation) -> &[Fade] {
    &animation.fades
}

/// `time` in a loop that goes back to `start` whenever it reaches `end`.
pub fn looped(time: f32, start: f32, end: f32) -> f32 {
    if time >= end && end > start { start + (time - start) % (end - start) } else { time.min(end) }
}

/// Whether no time or weight is NaN or infinite.
pub fn is_finite(animation: &Animation) -> bool {
    animation.time.is_finite()
        && animation.fades.iter().all(|fade| fade.time.is_finite() && fade.weight.is_finite())
}

/// The pose to show a fraction `alpha` of the way between two steps.
pub fn between(previous: &Animation, current: &Animation, alpha: f32) -> Animation {
    // A time that went back is a loop wrapping round; blending it would play the clip backwards.
    let forwards = |same_clip: bool, from: f32, to: f32| {
        if same_clip && from <= to { from + (to - from) * alpha } else { to }
    };
    let mut shown = current.clone();
    let mut all_same = previous.clip == current.clip;
    shown.time = forwards(all_same, previous.time, current.time);
    for (before, fade) in previous.fades.iter().zip(&mut shown.fades) {
        fade.time = forwards(before.clip == fade.clip, before.time, fade.time);
        all_same &= before.clip == fade.clip;
        if all_same {
            fade.weight = before.weight + (fade.weight - before.weight) * alpha;
        }
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    fn halfway(previous: Animation, current: Animation) -> (f32, f32, f32) {
        let shown = between(&previous, &current, 0.5);
        assert_eq!((shown.clip(), shown.fade_clip()), (current.clip(), current.fade_clip()));
        (shown.time(), shown.fade_time(), shown.fade())
    }

    fn pose(clip: &str, time: f32, fade_clip: &str, fade_time: f32, fade: f32) -> Animation {
        Animation::new(clip, time).with_fade(fade_clip, fade_time, fade)
    }

    #[test]
    fn times_and_fade_are_interpolated_while_the_clips_stay() {
        let shown = halfway(pose("run", 1.0, "walk", 4.0, 1.0), pose("run", 2.0, "walk", 5.0, 0.5));
        assert_eq!(shown, (1.5, 4.5, 0.75));
    }

    #[test]
    fn a_loop_that_wraps_never_runs_backwards() {
        let shown = halfway(pose("run", 1.9, "walk", 0.9, 0.5), pose("run", 0.1, "walk", 0.0, 0.0));
        assert_eq!(shown, (0.1, 0.0, 0.25));
    }

    #[test]
    fn a_changed_clip_holds_its_own_time_and_the_fade() {
        let before = || pose("run", 1.0, "walk", 4.0, 1.0);
        assert_eq!(halfway(before(), pose("jump", 2.0, "walk", 5.0, 0.5)), (2.0, 4.5, 0.5));
        assert_eq!(halfway(before(), pose("run", 2.0, "idle", 5.0, 0.5)), (1.5, 5.0, 0.5));
    }
}
