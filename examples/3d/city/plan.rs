//! The grid of roads and blocks, in metres. Roads run along the multiples of [`PITCH`], and block
//! (x, z) lies between roads x and x + 1, and z and z + 1.

use std::collections::BTreeSet;
use std::f32::consts::FRAC_PI_2;
use std::ops::Range;

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

/// The blocks along each side of the full city.
pub const FULL: i32 = 48;
const LARGEST: i32 = 64;

pub const PITCH: f32 = 80.0;
pub const HALF_ROAD: f32 = 6.0;
/// From a block's middle to its kerb.
pub const KERB: f32 = PITCH / 2.0 - HALF_ROAD;
/// How high the pavement is.
pub const PAVEMENT: f32 = 0.15;

pub type Block = (i32, i32);

pub fn parse_size(text: &str) -> Result<i32, String> {
    text.parse().ok().filter(|blocks| (2..=LARGEST).contains(blocks)).ok_or_else(|| {
        format!("Expected the blocks along a side, 2 to {LARGEST}, found {text:?}; using {FULL}.")
    })
}

pub fn middle((x, z): Block) -> Vec3 {
    vec3(x as f32 + 0.5, 0.0, z as f32 + 0.5) * PITCH
}

/// Four Poses at `middle`, each with its front towards one side.
pub fn sides(middle: Vec3) -> [Pose; 4] {
    [0.0, 1.0, 2.0, 3.0].map(|turns| Pose::new(middle, Quat::from_rotation_y(turns * FRAC_PI_2)))
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Plan {
    seed: u64,
    size: i32,
}

impl Plan {
    pub fn new(seed: u64, size: i32) -> Plan {
        Plan { seed, size }
    }

    /// The numbers of the blocks along either axis.
    pub fn span(self) -> Range<i32> {
        -(self.size / 2)..self.size - self.size / 2
    }

    pub fn blocks(self) -> impl Iterator<Item = Block> {
        self.span().flat_map(move |x| self.span().map(move |z| (x, z)))
    }

    /// The blocks that come within `reach` of any of `points` along both axes, once each.
    pub fn blocks_near(self, points: &[Vec3], reach: f32) -> BTreeSet<Block> {
        let around = move |at: f32| {
            let [first, last] = [at - reach, at + reach].map(|end| (end / PITCH).floor() as i32);
            first.max(self.span().start)..self.span().end.min(last + 1)
        };
        let near = |point: &Vec3| {
            let point = *point;
            around(point.x).flat_map(move |x| around(point.z).map(move |z| (x, z)))
        };
        points.iter().flat_map(near).collect()
    }

    /// Numbers that depend only on the seed and these arguments, so that any part of the city can
    /// be worked out alone.
    pub fn rng(self, purpose: &str, (x, z): Block) -> Rng {
        let place = Id::new(purpose, u32::from(x as u16) << 16 | u32::from(z as u16));
        Rng::new(self.seed ^ Rng::new(place.into()).next_u64())
    }

    /// The tour always starts beside a park.
    pub fn is_park(self, block: Block) -> bool {
        block == (0, 0)
            || (block.0.abs() + block.1.abs() > 3 && self.rng("park", block).chance(0.05))
    }

    /// Whether a point is on a road, and a metre clear of the kerb.
    pub fn is_road(self, point: Vec3) -> bool {
        let (half, span) = (HALF_ROAD - 1.0, self.span());
        let inside = span.start as f32 * PITCH - half..span.end as f32 * PITCH + half;
        let along = [point.x, point.z];
        along.iter().all(|at| inside.contains(at))
            && along.iter().any(|at| (at - (at / PITCH).round() * PITCH).abs() < half)
    }
}
