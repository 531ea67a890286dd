//! What the Debug pass draws.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::Color;

/// Something that the host can show over a Scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum DebugView {
    /// The box of each part of a mesh that is seen, in green, and of each Custom node.
    Bounds,
    /// The volumes of the other cameras, in white, and of shadow maps, in orange.
    Frusta,
    /// The octree cells of each Shared that are in view, in blue.
    Cells,
    /// Where each Point and Spot reaches, in yellow.
    Lights,
    /// The Colliders near what the first camera looks at, where the latest Scene has them: solid
    /// ones in cyan, one-way ones in yellow and sensors in magenta.
    Colliders,
    /// The lines that Custom nodes give.
    Custom,
    /// The frame's counts, as text in the top right corner.
    Counts,
}

/// A line one pixel wide, unlit, for debugging.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    from: Vec3,
    to: Vec3,
    color: Color,
}

impl Line {
    /// A line between two points.
    pub fn new(from: Vec3, to: Vec3, color: Color) -> Line {
        Line { from, to, color }
    }

    /// Its two ends.
    pub fn ends(&self) -> [Vec3; 2] {
        [self.from, self.to]
    }

    /// Its colour.
    pub fn color(&self) -> Color {
        self.color
    }
}
