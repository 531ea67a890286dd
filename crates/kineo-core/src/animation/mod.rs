//! The pose of an animated mesh: which clips, at what times.
//!
//! [`Animation`] is what a Draw carries, and the `animator` makes one at each step, with `blend`
//! for clips that play together. A `layer` goes over its clips, and a `modifier` then moves joints.
//! `root_motion` takes a clip's travel out of the pose, and `rig` lets `step` ask about poses.
//! `kineo-assets` samples the clips themselves.

pub mod animator;
#[cfg(test)]
mod animator_tests;
mod blend;
pub mod layer;
pub mod modifier;
pub mod rig;
pub mod root_motion;

use std::fmt;

use serde::{Deserialize, Serialize};

use self::layer::Layer;
use self::modifier::Modifier;
use self::root_motion::Root;
use crate::memory::rare_fields;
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

/// A Draw's animation pose: a clip at a time, perhaps mixed with the clip that it fades from. Layers
/// may go over that, and the game may then move single joints.
///
/// The Model owns the time; an [`Animator`](crate::Animator) can keep it. Past a clip's end its
/// last key holds. The default is the rest pose.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Animation {
    clip: Option<Clip>,
    time: f32,
    fades: Vec<Fade>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rare: Option<Box<Rare>>,
}

/// What few Animations have.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Rare {
    /// See [`Animation::with_root_motion`].
    pub root: Option<Root>,
    /// From the bottom up.
    pub layers: Vec<Layer>,
    /// In the order in which they act.
    pub modifiers: Vec<Modifier>,
}

/// The clips of an Animation or of a layer. `None` is the pose under them. The whole is
/// `mix(clip, mix(fades[0], mix(fades[1], …), fades[1].weight), fades[0].weight)`.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub struct Mix<'a> {
    pub clip: Option<Clip>,
    pub time: f32,
    pub fades: &'a [Fade],
}

impl<'a> Mix<'a> {
    /// Each clip that it names.
    pub fn clips(self) -> impl Iterator<Item = Clip> + 'a {
        self.clip.into_iter().chain(self.fades.iter().filter_map(|fade| fade.clip))
    }

    fn is_finite(self) -> bool {
        let is_sound = |fade: &Fade| fade.time.is_finite() && fade.weight.is_finite();
        self.time.is_finite() && self.fades.iter().all(is_sound)
    }

    /// Moves the time and the fades of a later Mix back to a fraction `alpha` of the way from this.
    fn lead_to(self, (clip, time, fades): (Option<Clip>, &mut f32, &mut [Fade]), alpha: f32) {
        // A time that went back is a loop wrapping round; blending it would play the clip backwards.
        let forwards = |same_clip: bool, from: f32, to: f32| {
            if same_clip && from <= to { from + (to - from) * alpha } else { to }
        };
        let mut all_same = self.clip == clip;
        *time = forwards(all_same, self.time, *time);
        for (before, fade) in self.fades.iter().zip(fades) {
            fade.time = forwards(before.clip == fade.clip, before.time, fade.time);
            all_same &= before.clip == fade.clip;
            if all_same {
                fade.weight = before.weight + (fade.weight - before.weight) * alpha;
            }
        }
    }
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
        mixed(Some(clip.into()), time, Vec::new())
    }

    /// Mixes in `fade_clip` at `fade_time` seconds, in place of any other fades. `fade` is its
    /// weight, from 0 to 1.
    pub fn with_fade(self, fade_clip: impl Into<Clip>, fade_time: f32, fade: f32) -> Self {
        let fade = Fade { clip: Some(fade_clip.into()), time: fade_time, weight: fade };
        Animation { fades: vec![fade], ..self }
    }

    fn with_rare(mut self, change: impl FnOnce(&mut Rare)) -> Self {
        rare_fields::edit(&mut self.rare, change);
        self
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

/// An Animation whose fade may itself still be fading from older clips; see [`Mix`].
pub fn mixed(clip: Option<Clip>, time: f32, fades: Vec<Fade>) -> Animation {
    Animation { clip, time, fades, rare: None }
}

/// The clips under an Animation's layers.
#[inline]
pub fn base(animation: &Animation) -> Mix<'_> {
    Mix { clip: animation.clip, time: animation.time, fades: &animation.fades }
}

/// An Animation's layers, modifiers and root, if it has any.
#[inline]
pub fn rare(animation: &Animation) -> Option<&Rare> {
    animation.rare.as_deref()
}

fn mixes(animation: &Animation) -> impl Iterator<Item = Mix<'_>> {
    let layers = rare(animation).into_iter().flat_map(|rare| &rare.layers);
    [base(animation)].into_iter().chain(layers.flat_map(Layer::mixes))
}

/// Every clip that an Animation names.
pub fn clips(animation: &Animation) -> impl Iterator<Item = Clip> {
    mixes(animation).flat_map(Mix::clips)
}

impl Rare {
    /// The hash of every joint's name in it.
    pub fn joints(&self) -> impl Iterator<Item = u64> {
        let masked = self.layers.iter().flat_map(|layer| &layer.mask).map(|(joint, _)| *joint);
        let roots = self.layers.iter().map(|layer| layer.root).chain([self.root]).flatten();
        let moved = self.modifiers.iter().flat_map(Modifier::joints).copied();
        masked.chain(roots.map(|root| root.joint)).chain(moved)
    }

    /// Whether it can take joints further apart than the clips do, or scale them.
    pub fn may_stretch(&self) -> bool {
        self.layers.iter().any(|layer| layer.is_additive)
            || self.modifiers.iter().any(Modifier::may_stretch)
    }
}

/// `time` in a loop that goes back to `start` whenever it reaches `end`.
pub fn looped(time: f32, start: f32, end: f32) -> f32 {
    if time >= end && end > start { start + (time - start) % (end - start) } else { time.min(end) }
}

/// Whether no number in it is NaN or infinite.
pub fn is_finite(animation: &Animation) -> bool {
    let Some(rare) = rare(animation) else { return base(animation).is_finite() };
    mixes(animation).all(Mix::is_finite)
        && rare.layers.iter().all(Layer::has_finite_weights)
        && rare.modifiers.iter().all(Modifier::is_finite)
}

/// The pose to show a fraction `alpha` of the way between two steps.
pub fn between(previous: &Animation, current: &Animation, alpha: f32) -> Animation {
    let mut shown = current.clone();
    base(previous).lead_to((shown.clip, &mut shown.time, &mut shown.fades), alpha);
    if let Some((before, now)) = rare(previous).zip(shown.rare.as_deref_mut()) {
        before.layers.iter().zip(&mut now.layers).for_each(|(it, now)| it.lead_to(now, alpha));
        let modifiers = before.modifiers.iter().zip(&mut now.modifiers);
        modifiers.for_each(|(it, now)| it.lead_to(now, alpha));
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
