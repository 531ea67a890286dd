//! What a tile blocks.

use glam::{Vec2, vec2};
use serde::{Deserialize, Serialize};

use super::convex::convex_pieces;

/// A collision shape of a tile. Points are in texels from the lower left corner of the tile's
/// picture, with +y up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TileShape {
    /// Convex and anticlockwise, or two points for a line. `None` is the whole cell.
    pieces: Option<Vec<Vec<Vec2>>>,
    one_way: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    shadowless: bool,
}

impl TileShape {
    /// The whole cell, whatever the grid's shape and the picture's size.
    pub const CELL: TileShape = TileShape { pieces: None, one_way: false, shadowless: false };

    /// A rectangle between two corners.
    pub fn rectangle(min: Vec2, max: Vec2) -> TileShape {
        TileShape::polygon([min, vec2(max.x, min.y), max, vec2(min.x, max.y)])
    }

    /// A polygon, in either winding, such as a slope. It may be concave. One whose edges cross, or
    /// that has no area, is only its edges.
    pub fn polygon(points: impl IntoIterator<Item = Vec2>) -> TileShape {
        let points: Vec<Vec2> = points.into_iter().filter(|point| point.is_finite()).collect();
        match convex_pieces(&points) {
            Some(pieces) => TileShape { pieces: Some(pieces), ..TileShape::CELL },
            None => TileShape::line(points.iter().chain(points.first()).copied()),
        }
    }

    /// A line through some points, with no thickness.
    pub fn line(points: impl IntoIterator<Item = Vec2>) -> TileShape {
        let mut points: Vec<Vec2> = points.into_iter().filter(|point| point.is_finite()).collect();
        points.dedup();
        TileShape { pieces: Some(points.windows(2).map(Vec::from).collect()), ..TileShape::CELL }
    }

    /// Whether it only stops what comes down on it from above, however the tile is turned.
    /// Default: false.
    pub fn with_one_way(self, one_way: bool) -> Self {
        TileShape { one_way, ..self }
    }

    /// Whether it casts shadows in a [2D light](crate::Light2d::with_shadow) that has them. Water
    /// and pits block the way but not the light. Default: true.
    pub fn with_shadow(self, shadow: bool) -> Self {
        TileShape { shadowless: !shadow, ..self }
    }

    /// Whether it casts shadows.
    pub fn shadow(&self) -> bool {
        !self.shadowless
    }

    /// Whether it only stops what comes from above.
    pub fn one_way(&self) -> bool {
        self.one_way
    }
}

/// Its convex pieces, each anticlockwise or a line of two points; `None` for the whole cell.
pub fn pieces(shape: &TileShape) -> Option<&[Vec<Vec2>]> {
    shape.pieces.as_deref()
}
