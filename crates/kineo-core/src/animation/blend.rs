//! Loops that play in step with each other, each with a weight that follows from a point.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::Clip;

/// One clip of a blend.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Strand {
    pub clip: Clip,
    pub start: f32,
    /// From its first key to its last.
    pub seconds: f32,
    pub weight: f32,
}

/// The weights of some points at `at`, which add up to 1, by gradient bands: each point loses weight
/// along the way to every other, and the worst loss counts. On a line that is plain interpolation.
pub(super) fn weights(points: &[Vec2], at: Vec2) -> Vec<f32> {
    let of = |&point: &Vec2| {
        let ways = points.iter().map(|other| *other - point).filter(|way| *way != Vec2::ZERO);
        let left = ways.map(|way| 1.0 - (at - point).dot(way) / way.length_squared());
        left.fold(1.0, f32::min).max(0.0)
    };
    let weights: Vec<f32> = points.iter().map(of).collect();
    // The nearest point has at least a half.
    let sum = weights.iter().sum::<f32>().max(f32::MIN_POSITIVE);
    weights.into_iter().map(|weight| weight / sum).collect()
}

/// How many cycles a blend goes through in a second. A clip of one pose has no say.
pub(super) fn cycles_a_second(strands: &[Strand]) -> f32 {
    let moving = strands.iter().filter(|strand| strand.seconds > 0.0);
    let seconds: f32 = moving.clone().map(|strand| strand.seconds * strand.weight).sum();
    if seconds.is_normal() {
        moving.map(|strand| strand.weight).sum::<f32>() / seconds
    } else {
        0.0
    }
}
