//! Shapes with their meshes and tiles looked up, which is all that a solver needs to build them.

use std::sync::Arc;

use glam::{IVec2, Vec2, Vec3, vec3};
use kineo_core::collision::Space;
use kineo_core::collision::obstacle::MeshGeometry;
use kineo_core::collision::shape::Form;
use kineo_core::scene2d::tilemap::{CellShape, is_sound, visit_shapes};

use crate::{hash_of, is_in_range};

#[derive(Clone)]
pub enum Source {
    /// A form that holds all that it needs.
    Plain(Form),
    Mesh {
        mesh: Arc<dyn MeshGeometry>,
        scale: Vec3,
        is_hull: bool,
    },
    Tiles(Arc<Tiles>),
}

/// Convex pieces of a tile map.
#[derive(Default)]
pub struct Tiles {
    pub pieces: Vec<Vec<Vec2>>,
    /// The cells of the first pieces. The rest are their neighbours, which only hide inner edges.
    pub cells: Vec<IVec2>,
}

impl Tiles {
    pub fn push(&mut self, shape: &CellShape) {
        self.pieces.push(shape.points.to_vec());
        self.cells.push(shape.cell);
    }
}

#[derive(Clone)]
pub struct Geometry {
    pub source: Source,
    /// The same for the same geometry, on every run.
    pub hash: u64,
}

impl Geometry {
    /// Fails with the end of a sentence about its owner.
    pub fn of(form: &Form, space: Option<&dyn Space>) -> Result<Geometry, &'static str> {
        match form {
            Form::Mesh { scale, .. } | Form::MeshHull { scale, .. } => {
                let mesh = space.and_then(|it| it.mesh(form)).ok_or("its mesh is not loaded")?;
                let (is_hull, scale) = (matches!(form, Form::MeshHull { .. }), *scale);
                let hash = hash_of(&(mesh.hash(), scale, is_hull));
                Ok(Geometry { source: Source::Mesh { mesh, scale, is_hull }, hash })
            }
            Form::Tiles(map) if is_sound(map) => {
                let mut tiles = Tiles::default();
                visit_shapes(map, Vec2::splat(-1e9), Vec2::splat(1e9), |shape| tiles.push(&shape));
                Ok(Geometry::of_tiles(tiles))
            }
            _ => Ok(Geometry { source: Source::Plain(form.clone()), hash: hash_of(form) }),
        }
    }

    pub fn of_tiles(tiles: Tiles) -> Geometry {
        let hash = hash_of(&(&tiles.pieces, &tiles.cells));
        Geometry { source: Source::Tiles(Arc::new(tiles)), hash }
    }

    /// The greatest distance from its origin, unless it is empty or out of range.
    pub fn reach(&self) -> Option<f32> {
        let sized = |half: Vec3| {
            (half.cmpgt(Vec3::ZERO).all() && is_in_range(half)).then_some(half.length())
        };
        match &self.source {
            Source::Plain(Form::Cuboid(size)) => sized(size * 0.5),
            Source::Plain(Form::Rectangle(size)) => sized(size.extend(size.x) * 0.5),
            Source::Plain(Form::Sphere(radius)) => sized(Vec3::splat(*radius)).map(|_| *radius),
            Source::Plain(Form::Capsule { radius, height } | Form::Cylinder { radius, height }) => {
                sized(vec3(*radius, height * 0.5, *radius))
            }
            Source::Plain(Form::Hull(points)) => reach_of(points.iter().copied()),
            Source::Plain(Form::Polygon(pieces)) => reach_of(pieces.concat().into_iter()),
            Source::Plain(_) => None,
            Source::Mesh { mesh, scale, .. } => {
                reach_of([Vec3::ZERO, mesh.reach() * scale].into_iter())
            }
            Source::Tiles(tiles) => {
                reach_of(tiles.pieces.iter().flatten().map(|it| it.extend(0.0)))
            }
        }
    }
}

fn reach_of(mut points: impl Iterator<Item = Vec3>) -> Option<f32> {
    let first = points.next().filter(|it| is_in_range(*it))?;
    let (mut reach, mut lie_apart) = (first.length(), false);
    for point in points {
        (reach, lie_apart) = (reach.max(point.length()), lie_apart || point != first);
        is_in_range(point).then_some(())?;
    }
    lie_apart.then_some(reach)
}
