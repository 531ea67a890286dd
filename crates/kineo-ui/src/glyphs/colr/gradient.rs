//! The colour of a fill at each point. tiny-skia's own gradients have no sweep, and no inner
//! radius.
//!
//! Colours are mixed as their sRGB numbers, as browsers do, which is what fonts are made for.

use glam::{Affine2, Vec2, Vec4, vec2};
use skrifa::color::{Brush, Color, ColorStop, Extend};
use skrifa::raw::types::Point;

pub struct Fill {
    shape: Shape,
    /// Places from 0 to 1 in their order, each with its colour multiplied by its alpha.
    stops: Vec<(f32, Vec4)>,
    extend: Extend,
    /// From pixels to the shape's space.
    inverse: Affine2,
    /// Whether it uses any colour but its text's, for which white stands.
    pub has_color: bool,
}

enum Shape {
    Solid,
    Linear {
        start: Vec2,
        way: Vec2,
    },
    /// A circle that moves by `way` and grows by `growth` from place 0 to place 1.
    Radial {
        center: Vec2,
        radius: f32,
        way: Vec2,
        growth: f32,
    },
    /// In degrees, clockwise.
    Sweep {
        center: Vec2,
        start: f32,
        span: f32,
    },
}

impl Fill {
    pub fn new(brush: &Brush, palette: &[Color], transform: Affine2) -> Fill {
        let at = |point: Point<f32>| vec2(point.x, point.y);
        let (shape, stops, extend) = match *brush {
            Brush::Solid { palette_index, alpha } => {
                (Shape::Solid, &[ColorStop { offset: 0.0, palette_index, alpha }][..], Extend::Pad)
            }
            Brush::LinearGradient { p0, p1, color_stops, extend } => {
                (Shape::Linear { start: at(p0), way: at(p1) - at(p0) }, color_stops, extend)
            }
            Brush::RadialGradient { c0, r0, c1, r1, color_stops, extend } => {
                let (center, way) = (at(c0), at(c1) - at(c0));
                (Shape::Radial { center, radius: r0, way, growth: r1 - r0 }, color_stops, extend)
            }
            Brush::SweepGradient { c0, start_angle: start, end_angle, color_stops, extend } => {
                let shape = Shape::Sweep { center: at(c0), start, span: end_angle - start };
                (shape, color_stops, extend)
            }
        };
        let entry = |stop: &ColorStop| palette.get(usize::from(stop.palette_index));
        let color = |stop: &ColorStop| {
            let bytes = entry(stop).map_or([255; 4], |it| [it.red, it.green, it.blue, it.alpha]);
            let color = Vec4::from(bytes.map(f32::from)) / 255.0;
            (stop.offset, color.with_w(1.0) * color.w * stop.alpha.clamp(0.0, 1.0))
        };
        Fill {
            shape,
            stops: stops.iter().map(color).collect(),
            extend,
            inverse: transform.inverse(),
            has_color: stops.iter().any(|stop| entry(stop).is_some()),
        }
    }

    /// Multiplied by its alpha. `None` where the gradient does not reach.
    pub fn color_at(&self, pixel: Vec2) -> Option<Vec4> {
        let place = self.shape.place_of(self.inverse.transform_point2(pixel))?;
        let place = match self.extend {
            Extend::Repeat => place.rem_euclid(1.0),
            Extend::Reflect => 1.0 - (place.rem_euclid(2.0) - 1.0).abs(),
            _ => place,
        };
        let (before, after) = self.stops.split_at(self.stops.partition_point(|it| it.0 <= place));
        match (before.last(), after.first()) {
            (Some(from), Some(to)) => Some(from.1.lerp(to.1, (place - from.0) / (to.0 - from.0))),
            (from, to) => from.or(to).map(|stop| stop.1),
        }
    }
}

impl Shape {
    /// Where a point is along the stops.
    fn place_of(&self, point: Vec2) -> Option<f32> {
        match *self {
            Shape::Solid => Some(0.0),
            Shape::Linear { start, way } => Some((point - start).dot(way) / way.length_squared()),
            Shape::Radial { center, radius, way, growth } => {
                // The last circle through the point whose radius is not negative: at² − 2bt + c =
                // 0.
                let point = point - center;
                let a = way.length_squared() - growth * growth;
                let b = point.dot(way) + radius * growth;
                let c = point.length_squared() - radius * radius;
                // This form of the roots stays exact as `a` nears 0.
                let q = b + (b * b - a * c).sqrt().copysign(b);
                let is_circle = |place: &f32| place.is_finite() && radius + place * growth >= 0.0;
                [q / a, c / q].into_iter().filter(is_circle).reduce(f32::max)
            }
            Shape::Sweep { center, start, span } => {
                let angle = (-(point - center).to_angle()).to_degrees().rem_euclid(360.0);
                Some((angle - start) / span)
            }
        }
    }
}
