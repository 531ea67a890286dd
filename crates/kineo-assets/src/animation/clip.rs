//! Animation clips: keys, and the values between them.

use std::ops::{Add, Mul};
use std::sync::Arc;

use glam::{Quat, Vec3};
use kineo_core::Clip;
use kineo_core::math::pose::unit;

use crate::mesh::transform::{Transform, slerp};

/// One animation clip of a model.
#[derive(Clone, Debug)]
pub struct ClipData {
    /// Its name, which may be empty.
    pub name: String,
    /// What selects it: its name, or its index if it has none or an earlier clip has the same.
    pub id: Clip,
    /// Where it begins when it is played once: at 0, or for a stretch of a longer timeline at `start`.
    pub cue: f32,
    /// The time of its first key, in seconds, which a loop goes back to.
    pub start: f32,
    /// The time of its last key, in seconds.
    pub duration: f32,
    /// In the order of their nodes.
    pub(crate) tracks: Vec<Track>,
}

/// The keys of one property of one node.
#[derive(Clone, Debug)]
pub(crate) struct Track {
    pub node: u32,
    /// Never empty, and never decreasing.
    pub times: Arc<[f32]>,
    pub curve: Curve,
    /// A value for each time; on a cubic curve an in-tangent, a value and an out-tangent.
    pub keys: Keys,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Curve {
    Step,
    Linear,
    Cubic,
}

#[derive(Clone, Debug)]
pub(crate) enum Keys {
    Pos(Arc<[Vec3]>),
    /// Of unit length, unless the curve is cubic.
    Rot(Arc<[Quat]>),
    Scale(Arc<[Vec3]>),
    /// Each value is `count` weights, which go to the model's from `first` on.
    Weights {
        first: u32,
        count: u32,
        values: Arc<[f32]>,
    },
    /// The same, for the model's [properties](super::properties). Such a track is node 0's.
    Properties {
        first: u32,
        count: u32,
        values: Arc<[f32]>,
    },
}

/// A time, as a fraction `t` of the `seconds` between two keys.
#[derive(Clone, Copy, Default)]
struct Span {
    from: usize,
    to: usize,
    t: f32,
    seconds: f32,
}

impl Span {
    #[inline]
    fn at(times: &[f32], time: f32) -> Span {
        let to = times.partition_point(|&key| key <= time);
        let from = to.saturating_sub(1);
        if to == 0 || to == times.len() {
            return Span { from, to: from, t: 0.0, seconds: 0.0 };
        }
        let seconds = times[to] - times[from];
        Span { from, to, t: (time - times[from]) / seconds, seconds }
    }

    #[inline]
    fn straight<T: Value>(self, curve: Curve, key: impl Fn(usize) -> T) -> T {
        match curve {
            Curve::Step => key(self.from),
            Curve::Linear => key(self.from) * (1.0 - self.t) + key(self.to) * self.t,
            Curve::Cubic => self.hermite(key),
        }
    }

    fn hermite<T: Value>(self, key: impl Fn(usize) -> T) -> T {
        let Span { from, to, t, seconds } = self;
        let (left, arrival) = (1.0 - t, t * t * (3.0 - 2.0 * t));
        key(3 * from + 1) * (1.0 - arrival)
            + key(3 * from + 2) * (seconds * t * left * left)
            + key(3 * to + 1) * arrival
            + key(3 * to) * (-seconds * t * t * left)
    }
}

/// What keys hold.
pub(crate) trait Value: Copy + Add<Output = Self> + Mul<f32, Output = Self> {}

impl<T: Copy + Add<Output = T> + Mul<f32, Output = T>> Value for T {}

impl ClipData {
    /// Overwrites whatever the clip animates with its value at `time`.
    pub(crate) fn sample(&self, time: f32, locals: &mut [Transform], weights: &mut [f32]) {
        // Exporters give most tracks the same times, so one search serves a run of them.
        let (mut searched, mut span) = (std::ptr::null(), Span::default());
        for track in &self.tracks {
            if track.times.as_ptr() != searched {
                (searched, span) = (track.times.as_ptr(), Span::at(&track.times, time));
            }
            track.apply(span, &mut locals[track.node as usize], weights);
        }
    }

    /// The tracks of one node.
    pub(crate) fn tracks_of(&self, node: u32) -> &[Track] {
        let first = |bound: u32| self.tracks.partition_point(|track| track.node < bound);
        &self.tracks[first(node)..first(node + 1)]
    }

    /// One node's transform at `time`, given that at rest.
    pub(crate) fn sample_node(&self, time: f32, node: u32, mut local: Transform) -> Transform {
        for track in self.tracks_of(node).iter().filter(|track| track.moves_node()) {
            track.apply(Span::at(&track.times, time), &mut local, &mut []);
        }
        local
    }
}

impl Track {
    #[inline(always)]
    fn apply(&self, span: Span, local: &mut Transform, weights: &mut [f32]) {
        match &self.keys {
            Keys::Pos(keys) => local.pos = span.straight(self.curve, |key| keys[key]),
            Keys::Scale(keys) => local.scale = span.straight(self.curve, |key| keys[key]),
            Keys::Rot(keys) => {
                local.rot = match self.curve {
                    Curve::Step => keys[span.from],
                    Curve::Linear => slerp(keys[span.from], keys[span.to], span.t),
                    Curve::Cubic => unit(span.hermite(|key| keys[key])),
                }
            }
            Keys::Weights { first, count, values } | Keys::Properties { first, count, values } => {
                let count = *count as usize;
                for (at, weight) in weights[*first as usize..][..count].iter_mut().enumerate() {
                    *weight = span.straight(self.curve, |key| values[key * count + at]);
                }
            }
        }
    }

    /// Whether it changes its node's transform, rather than morph weights or properties.
    pub fn moves_node(&self) -> bool {
        !matches!(self.keys, Keys::Weights { .. } | Keys::Properties { .. })
    }

    /// Visits points whose convex hull holds every value of the track: its keys and, since a
    /// cubic curve overshoots those, the Bézier control points between them.
    pub fn hull<T: Value>(&self, key: impl Fn(usize) -> T, mut visit: impl FnMut(T)) {
        if self.curve != Curve::Cubic {
            return (0..self.times.len()).map(key).for_each(visit);
        }
        (0..self.times.len()).for_each(|at| visit(key(3 * at + 1)));
        for (at, times) in self.times.windows(2).enumerate() {
            let third = (times[1] - times[0]) / 3.0;
            visit(key(3 * at + 1) + key(3 * at + 2) * third);
            visit(key(3 * at + 4) + key(3 * at + 3) * -third);
        }
    }
}
