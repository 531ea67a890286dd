//! The shape and place of an object, from Tiled's axes into ours.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Vec2, vec2};
use kineo_core::math::transform2d::right_at;
use kineo_core::scene2d::tiled::ObjectShape;

use super::element::{Element, number};
use crate::fault::Result;

/// How many edges stand for a whole ellipse.
const EDGES: u32 = 24;

/// How a map turns an object's numbers into a place in its picture.
#[derive(Clone, Copy)]
pub(super) enum Projection {
    Plain,
    /// Objects are measured along the two slanted axes, a cell's height to a cell.
    Isometric {
        cell: Vec2,
        rows: u32,
    },
}

impl Projection {
    pub fn apply(self, point: Vec2) -> Vec2 {
        match self {
            Projection::Plain => vec2(point.x, 0.0 - point.y),
            Projection::Isometric { cell, rows } => {
                let Vec2 { x, y } = point / cell.y;
                vec2(x - y + rows as f32, 0.0 - x - y) * cell * 0.5
            }
        }
    }
}

/// An object's geometry as its file has it, with +y down.
#[derive(Clone, Default)]
pub(super) struct Figure {
    pub shape: ObjectShape,
    pub pos: Vec2,
    pub size: Vec2,
    pub rotation: f32,
    points: Vec<Vec2>,
}

impl Figure {
    /// This, with whatever `object` says instead.
    pub fn overridden_by(mut self, object: &Element) -> Result<Figure> {
        self.pos = object.pair("x", "y", self.pos)?;
        self.size = object.pair("width", "height", self.size)?;
        self.rotation = object.number("rotation")?.unwrap_or(self.rotation);
        for child in &object.children {
            self.shape = match child.tag.as_str() {
                "point" => ObjectShape::Point,
                "ellipse" => ObjectShape::Ellipse,
                "capsule" => ObjectShape::Capsule,
                "text" => ObjectShape::Text,
                "polygon" => ObjectShape::Polygon,
                "polyline" => ObjectShape::Line,
                _ => continue,
            };
            self.points = corners(child)?;
        }
        Ok(self)
    }

    /// Its edge in our axes. Tiled projects it first, then turns it about its position.
    pub fn outline(&self, projection: Projection) -> Vec<Vec2> {
        let (size, half) = (self.size, self.size * 0.5);
        let round = |at: u32| Vec2::from_angle(at as f32 / EDGES as f32 * -TAU);
        let points = match self.shape {
            ObjectShape::Point => vec![Vec2::ZERO],
            ObjectShape::Polygon | ObjectShape::Line => self.points.clone(),
            ObjectShape::Ellipse => (0..EDGES).map(|at| half + round(at) * half).collect(),
            ObjectShape::Capsule => {
                let radius = half.min_element();
                let start = Vec2::from_angle(if size.x > size.y { FRAC_PI_2 } else { 0.0 });
                let axis = if size.x > size.y { half - radius } else { radius - half };
                let end = (0..=EDGES / 2).map(|at| axis + start.rotate(round(at)) * radius);
                end.clone().chain(end.map(|point| -point)).map(|point| half + point).collect()
            }
            _ => vec![Vec2::ZERO, vec2(0.0, size.y), size, vec2(size.x, 0.0)],
        };
        let pivot = projection.apply(self.pos);
        // Text stays upright on an isometric map.
        let projection =
            if self.shape == ObjectShape::Text { Projection::Plain } else { projection };
        let turned = |point| {
            right_at(self.rotation).rotate(projection.apply(point) - projection.apply(Vec2::ZERO))
        };
        points.into_iter().map(|point| pivot + turned(point)).collect()
    }
}

/// XML lists corners in one attribute, and JSON one by one.
fn corners(shape: &Element) -> Result<Vec<Vec2>> {
    let pair =
        |text: &str| text.split_once(',').and_then(|(x, y)| Some(vec2(number(x)?, number(y)?)));
    let listed = |text: &str| text.split_whitespace().map(pair).collect();
    match shape.read("points", "points such as 0,0 8,4", listed)? {
        Some(points) => Ok(points),
        None => shape.all("corner").map(|corner| corner.pair("x", "y", Vec2::ZERO)).collect(),
    }
}
