//! The shapes that collide.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::scene2d::tilemap;
use crate::scene2d::tilemap::convex::convex_pieces;
use crate::{Mesh, TileMap};

/// The form of a Collider, a Character or a Query, around its own origin. Sizes are whole widths
/// and heights, as a Draw's `scale` is for the built-in meshes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Shape(pub(crate) Form);

/// The form of a 2D Collider, Character or Query, around its own origin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Shape2d(pub(crate) Form);

/// What a [`Shape`] or a [`Shape2d`] is. Each variant is described where it is made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Form {
    Cuboid(Vec3),
    Rectangle(Vec2),
    /// Also a circle.
    Sphere(f32),
    Capsule {
        radius: f32,
        height: f32,
    },
    Cylinder {
        radius: f32,
        height: f32,
    },
    Hull(Arc<[Vec3]>),
    /// Its convex pieces, of which there are none if it is not a simple polygon.
    Polygon(Arc<[Arc<[Vec3]>]>),
    /// `hidden` holds the hashes of the names of the nodes that are left out.
    Mesh {
        mesh: Mesh,
        scale: Vec3,
        hidden: Option<Arc<Vec<u64>>>,
    },
    MeshHull {
        mesh: Mesh,
        scale: Vec3,
    },
    Tiles(Arc<TileMap>),
}

/// What a Shape is.
#[inline]
pub fn form(shape: &Shape) -> &Form {
    &shape.0
}

/// What a 2D Shape is.
#[inline]
pub fn form_2d(shape: &Shape2d) -> &Form {
    &shape.0
}

/// A Shape stretched along its own axes. What is round stays so, and takes the larger factor.
pub fn scaled(shape: &Shape, by: Vec3) -> Shape {
    Shape(scaled_form(&shape.0, by))
}

/// As [`scaled`]. A map's tiles take the factor along x.
pub fn scaled_2d(shape: &Shape2d, by: Vec2) -> Shape2d {
    Shape2d(scaled_form(&shape.0, by.extend(0.0)))
}

fn scaled_form(form: &Form, by: Vec3) -> Form {
    let (size, across) = (by.abs(), by.x.abs().max(by.z.abs()));
    // A mirrored piece would wind the other way.
    let piece = |corners: &Arc<[Vec3]>| match by.x * by.y < 0.0 {
        true => corners.iter().rev().map(|corner| *corner * by).collect(),
        false => corners.iter().map(|corner| *corner * by).collect(),
    };
    match form.clone() {
        Form::Cuboid(sides) => Form::Cuboid(sides * size),
        Form::Rectangle(sides) => Form::Rectangle(sides * size.truncate()),
        Form::Sphere(radius) => Form::Sphere(radius * size.max_element()),
        Form::Capsule { radius, height } => {
            Form::Capsule { radius: radius * across, height: height * size.y }
        }
        Form::Cylinder { radius, height } => {
            Form::Cylinder { radius: radius * across, height: height * size.y }
        }
        Form::Hull(points) => Form::Hull(piece(&points)),
        Form::Polygon(pieces) => Form::Polygon(pieces.iter().map(piece).collect()),
        Form::Mesh { mesh, scale, hidden } => Form::Mesh { mesh, scale: scale * by, hidden },
        Form::MeshHull { mesh, scale } => Form::MeshHull { mesh, scale: scale * by },
        Form::Tiles(map) => Form::Tiles(Arc::new(tilemap::scaled(&map, size.x))),
    }
}

impl Shape {
    /// A box of this width, height and depth.
    #[inline]
    pub const fn cuboid(size: Vec3) -> Shape {
        Shape(Form::Cuboid(size))
    }

    /// A sphere.
    #[inline]
    pub const fn sphere(radius: f32) -> Shape {
        Shape(Form::Sphere(radius))
    }

    /// A capsule along y, `height` from tip to tip. One that is lower than it is wide is a sphere.
    #[inline]
    pub const fn capsule(radius: f32, height: f32) -> Shape {
        Shape(Form::Capsule { radius, height })
    }

    /// A cylinder along y.
    #[inline]
    pub const fn cylinder(radius: f32, height: f32) -> Shape {
        Shape(Form::Cylinder { radius, height })
    }

    /// The smallest convex solid around some points. Keep it in the Model: a clone shares them.
    pub fn hull(points: impl IntoIterator<Item = Vec3>) -> Shape {
        Shape(Form::Hull(points.into_iter().collect()))
    }

    /// The triangles of a built-in or loaded mesh at rest, scaled as by a Draw's `scale`. They
    /// block from both sides, and have no inside.
    #[inline]
    pub const fn mesh(mesh: Mesh, scale: Vec3) -> Shape {
        Shape(Form::Mesh { mesh, scale, hidden: None })
    }

    /// The smallest convex solid around a built-in or loaded mesh at rest, scaled as by a Draw's
    /// `scale`.
    #[inline]
    pub const fn mesh_hull(mesh: Mesh, scale: Vec3) -> Shape {
        Shape(Form::MeshHull { mesh, scale })
    }
}

/// A cube of side 1.
impl Default for Shape {
    fn default() -> Self {
        Shape::cuboid(Vec3::ONE)
    }
}

impl Shape2d {
    /// A rectangle of this width and height.
    #[inline]
    pub const fn rectangle(size: Vec2) -> Shape2d {
        Shape2d(Form::Rectangle(size))
    }

    /// A circle.
    #[inline]
    pub const fn circle(radius: f32) -> Shape2d {
        Shape2d(Form::Sphere(radius))
    }

    /// A capsule along y, `height` from tip to tip. One that is lower than it is wide is a circle.
    #[inline]
    pub const fn capsule(radius: f32, height: f32) -> Shape2d {
        Shape2d(Form::Capsule { radius, height })
    }

    /// A polygon of up to 512 corners, in either winding. It may be concave, but its edges must not
    /// cross. Keep it in the Model: it is cut into convex pieces here, and a clone shares them.
    pub fn polygon(points: impl IntoIterator<Item = Vec2>) -> Shape2d {
        let points: Vec<Vec2> = points.into_iter().collect();
        let finite = points.iter().all(|point| point.is_finite());
        let pieces = finite.then(|| convex_pieces(&points)).flatten().unwrap_or_default();
        let lift = |piece: Vec<Vec2>| piece.into_iter().map(|point| point.extend(0.0)).collect();
        Shape2d(Form::Polygon(pieces.into_iter().map(lift).collect()))
    }

    /// The collision shapes of a map's tiles, where the map draws them. It shares the map's tiles,
    /// so it is cheap to make in each `view`.
    pub fn tiles(map: &TileMap) -> Shape2d {
        Shape2d(Form::Tiles(Arc::new(map.clone())))
    }
}

/// A square of side 1.
impl Default for Shape2d {
    fn default() -> Self {
        Shape2d::rectangle(Vec2::ONE)
    }
}
