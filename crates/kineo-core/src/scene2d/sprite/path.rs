//! Sprites that are given by their points: polygons and polylines.

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Sprite, rare};
use crate::{Id, Image};

/// How many points a polygon or a polyline may have.
pub const MOST_POINTS: usize = 1 << 16;

/// The shape of a [polyline](Sprite::polyline)'s corners.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum LineJoin {
    /// Pointed. A corner sharper than 29 degrees, whose tip would reach more than two widths past
    /// its point, is bevelled instead.
    #[default]
    Miter,
    /// Cut straight across.
    Bevel,
    /// An arc around the point.
    Round,
}

/// The shape of a [polyline](Sprite::polyline)'s two ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum LineCap {
    /// Cut straight across, at the point.
    #[default]
    Butt,
    /// Cut straight across, half the width past the point.
    Square,
    /// Half a circle around the point.
    Round,
}

/// The points of a polygon or a polyline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Path {
    /// In the Sprite's own space.
    pub points: Arc<[Vec2]>,
    /// `None` for a polygon.
    pub stroke: Option<Stroke>,
}

/// How a polyline is drawn along its points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[allow(missing_docs, reason = "each is described by the method of Sprite that sets it")]
pub struct Stroke {
    pub width: f32,
    pub join: LineJoin,
    pub cap: LineCap,
    pub closed: bool,
}

impl Sprite {
    /// A filled polygon in the colour of its tint, with its corners measured from its position. It
    /// may be concave and wind either way. Where its edges cross, all that they wind around is
    /// filled.
    ///
    /// [An image](Sprite::with_image) is stretched over the box around it, or
    /// [repeated](Sprite::with_repeat). It has no size or origin to set. Its points are interpolated
    /// while their number stays the same, and it may have 65,536.
    pub fn polygon(id: impl Into<Id>, points: impl IntoIterator<Item = Vec2>) -> Sprite {
        Sprite::along(id.into(), Path { points: points.into_iter().collect(), stroke: None })
    }

    /// A line of this width through some points, which are as a [polygon's](Sprite::polygon). It is
    /// painted once even where it overlaps itself, so a transparent one has an even colour.
    pub fn polyline(
        id: impl Into<Id>,
        points: impl IntoIterator<Item = Vec2>,
        width: f32,
    ) -> Sprite {
        let stroke = Some(Stroke { width, ..Stroke::default() });
        Sprite::along(id.into(), Path { points: points.into_iter().collect(), stroke })
    }

    fn along(id: Id, path: Path) -> Sprite {
        Sprite::new(id, Image::WHITE).with_rare(|rare| rare.path = Some(path))
    }

    /// The shape of a polyline's corners. Default: [`LineJoin::Miter`].
    pub fn with_join(self, join: LineJoin) -> Self {
        self.with_stroke(|stroke| stroke.join = join)
    }

    /// The shape of a polyline's ends. Default: [`LineCap::Butt`].
    pub fn with_cap(self, cap: LineCap) -> Self {
        self.with_stroke(|stroke| stroke.cap = cap)
    }

    /// Whether a polyline goes on from its last point to its first. Default: false.
    pub fn with_closed(self, closed: bool) -> Self {
        self.with_stroke(|stroke| stroke.closed = closed)
    }

    fn with_stroke(self, change: impl FnOnce(&mut Stroke)) -> Self {
        self.with_rare(|rare| {
            rare.path.as_mut().and_then(|it| it.stroke.as_mut()).map_or((), change)
        })
    }

    /// Its points, if it is a polygon or a polyline.
    pub fn points(&self) -> Option<&[Vec2]> {
        Some(&rare(self)?.path.as_ref()?.points)
    }
}

/// A polygon or a polyline, through other points.
pub fn with_points(sprite: Sprite, points: Arc<[Vec2]>) -> Sprite {
    sprite.with_rare(|rare| rare.path.as_mut().map_or((), |path| path.points = points))
}
