//! Each kind of Shape: whether it is sound, the box around it, and its convex pieces.

use std::sync::Arc;

use glam::{DMat3, DVec3, IVec2, Vec3, vec3};
use kineo_core::collision::shape::Form;
use kineo_core::scene2d::tilemap::{CellShape, is_sound, visit_shapes};
use kineo_core::{Bounds, TileMap};

use crate::broad_phase::cache::{Cache, Triangles};
use crate::broad_phase::probe::Probe;
use crate::shapes::convex::{Convex, Core};
use crate::shapes::placement::Place;
use crate::validation::{FURTHEST, Fault, check};

/// A tile map has no edges, and finding where its tiles end would cost more for a larger one.
const EVERYWHERE: Bounds = Bounds { min: Vec3::splat(-FURTHEST), max: Vec3::splat(FURTHEST) };

/// The box around a form in its own space, or what is wrong with it.
#[inline(always)]
pub fn measure(form: &Form, cache: &Cache) -> Result<Bounds, Fault> {
    let centered = |size: Vec3, least: f32| {
        check("size", size)?;
        let bounds = Bounds { min: size * -0.5, max: size * 0.5 };
        if least > 0.0 { Ok(bounds) } else { Err(Fault::EmptyShape("sizes above 0")) }
    };
    match *form {
        Form::Cuboid(size) => centered(size, size.min_element()),
        Form::Rectangle(size) => centered(size.extend(0.0), size.min_element()),
        Form::Sphere(radius) => centered(Vec3::splat(radius * 2.0), radius),
        Form::Capsule { radius, height } => {
            check("size", Vec3::splat(height))?;
            let width = radius * 2.0;
            centered(vec3(width, height.max(width), width), radius.min(height))
        }
        Form::Cylinder { radius, height } => {
            centered(vec3(radius * 2.0, height, radius * 2.0), radius.min(height))
        }
        _ => measure_data(form, cache),
    }
}

#[inline(never)]
fn measure_data(form: &Form, cache: &Cache) -> Result<Bounds, Fault> {
    let around = |points: &mut dyn Iterator<Item = &Vec3>, fix| {
        let mut all = None::<Bounds>;
        for &point in points {
            check("Shape", point)?;
            let own = Bounds { min: point, max: point };
            all = Some(all.map_or(own, |all| all.union(own)));
        }
        all.filter(|all| all.min != all.max).ok_or(Fault::EmptyShape(fix))
    };
    match form {
        Form::Hull(points) => around(&mut points.iter(), "points that lie apart"),
        Form::Polygon(pieces) => around(
            &mut pieces.iter().flat_map(|piece| piece.iter()),
            "3 to 512 finite corners, with an area, and edges that do not cross",
        ),
        Form::Mesh { mesh, scale, .. } | Form::MeshHull { mesh, scale } => {
            check("scale", *scale)?;
            if scale.cmpeq(Vec3::ZERO).bitmask().count_ones() > 1 {
                return Err(Fault::EmptyShape("a scale other than 0"));
            }
            let Bounds { min, max } =
                triangles(form, cache).ok_or(Fault::UnknownMesh(*mesh))?.bounds;
            let (one, other) = (min * scale, max * scale);
            check("size", one.abs().max(other.abs()))?;
            Ok(Bounds { min: one.min(other), max: one.max(other) })
        }
        Form::Tiles(map) if is_sound(map) => Ok(EVERYWHERE),
        _ => Err(Fault::EmptyShape("a map with finite numbers, and cells that have a size")),
    }
}

/// Those of a form's mesh, if it has one that is loaded.
pub fn triangles(form: &Form, cache: &Cache) -> Option<Arc<Triangles>> {
    match form {
        Form::Mesh { mesh, hidden: Some(hidden), .. } => cache.triangles(*mesh, hidden),
        Form::Mesh { mesh, .. } | Form::MeshHull { mesh, .. } => cache.triangles(*mesh, &[]),
        _ => None,
    }
}

/// One convex part of a Shape.
pub struct Piece {
    pub convex: Convex,
    pub cell: Option<IVec2>,
    /// Whether it is one-way, even where its Collider is not.
    pub one_way: bool,
}

/// A sound form, somewhere in the world.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub form: &'a Form,
    pub place: Place,
    /// Whether it is 2D.
    pub flat: bool,
    pub cache: &'a Cache,
}

impl Placed<'_> {
    #[inline]
    fn convex(&self, core: Core, scale: Vec3, radius: f32) -> Convex {
        let keep = DVec3::new(1.0, 1.0, if self.flat { 0.0 } else { 1.0 });
        let (turn, scale) = (DMat3::from_quat(self.place.rot), scale.as_dvec3() * keep);
        let axes = [0, 1, 2].map(|axis| turn.col(axis) * scale[axis] * keep);
        Convex {
            core,
            origin: self.place.pos * keep,
            axes: DMat3::from_cols(axes[0], axes[1], axes[2]),
            radius: radius.into(),
            flat: self.flat,
        }
    }

    /// The smallest convex piece that holds it all; a tile map has none.
    pub fn hull(&self) -> Option<Convex> {
        Some(match self.form {
            Form::Cuboid(size) => self.convex(Core::Cube, size * 0.5, 0.0),
            Form::Rectangle(size) => self.convex(Core::Cube, size.extend(0.0) * 0.5, 0.0),
            Form::Sphere(radius) => {
                let center = if self.flat { self.place.pos.with_z(0.0) } else { self.place.pos };
                Convex { radius: (*radius).into(), ..Convex::point(center, self.flat) }
            }
            Form::Capsule { radius, height } => {
                self.convex(Core::Cube, Vec3::Y * (height * 0.5 - radius).max(0.0), *radius)
            }
            Form::Cylinder { radius, height } => {
                self.convex(Core::Cylinder, vec3(*radius, height * 0.5, *radius), 0.0)
            }
            Form::Hull(points) => self.convex(Core::Hull(points.clone()), Vec3::ONE, 0.0),
            Form::Polygon(pieces) => {
                self.convex(Core::Hull(pieces.concat().into()), Vec3::ONE, 0.0)
            }
            Form::Mesh { scale, .. } | Form::MeshHull { scale, .. } => {
                let hull = triangles(self.form, self.cache)?.hull().clone();
                (!hull.is_empty()).then(|| self.convex(Core::Hull(hull), *scale, 0.0))?
            }
            Form::Tiles(_) => return None,
        })
    }

    /// Visits at least those of its pieces that the probe touches. Their order depends only on the
    /// form and the probe.
    pub fn visit(&self, probe: Probe, visit: &mut dyn FnMut(Piece)) {
        let mut plain = |convex| visit(Piece { convex, cell: None, one_way: false });
        match self.form {
            Form::Polygon(pieces) => {
                for points in pieces.iter() {
                    plain(self.convex(Core::Hull(points.clone()), Vec3::ONE, 0.0));
                }
            }
            Form::Mesh { scale, .. } => {
                let Some(mesh) = triangles(self.form, self.cache) else { return };
                let (probe, placed) =
                    (probe.local_to(&self.place), self.convex(Core::Triangle, *scale, 0.0));
                let near = mesh.tree.leaves(|node| {
                    let (one, other) = (node.mins() * scale, node.maxs() * scale);
                    probe.touches(one.min(other), one.max(other))
                });
                for at in near {
                    let [p, q, r] = mesh.corners[at as usize].map(|it| placed.axes * it.as_dvec3());
                    let axes = DMat3::from_cols(q - p, r - p, DVec3::ZERO);
                    plain(Convex { origin: placed.origin + p, axes, ..placed.clone() });
                }
            }
            Form::Tiles(map) => self.visit_tiles(map, probe.local_to(&self.place), visit),
            _ => self.hull().into_iter().for_each(plain),
        }
    }

    /// A swept probe goes a few cells at a time, so it costs by how far it gets. A piece may then
    /// be visited twice.
    fn visit_tiles(&self, map: &TileMap, probe: Probe, visit: &mut dyn FnMut(Piece)) {
        let probe = Probe { half: probe.half.with_z(f64::INFINITY), ..probe };
        let mut look = |from: f64, to: f64| {
            let (min, max) = probe.stretch(from, to);
            let (min, max) = (min.truncate().as_vec2(), max.truncate().as_vec2());
            visit_shapes(map, min, max, |shape| {
                let corners = shape.points.iter().map(|point| point.extend(0.0));
                let touched = Bounds::around(corners).filter(|it| probe.touches(it.min, it.max));
                if let Some(bounds) = touched {
                    let convex = self.tile(&shape, bounds);
                    visit(Piece { convex, cell: Some(shape.cell), one_way: shape.one_way });
                }
            });
        };
        let cell = f64::from(map.cell_size().max_element() * map.scale());
        let stride = (cell * 4.0).max(probe.half.truncate().max_element());
        let mut march = |from: f64, stride: f64, strides: u32| {
            let starts = (0..strides).map(|count| from + stride * f64::from(count));
            for start in starts.take_while(|start| *start <= probe.length()) {
                look(start, (start + stride).min(probe.length()));
            }
        };
        let near = stride * 64.0;
        march(0.0, stride, 64);
        if probe.length() <= near {
            return;
        }
        // Shapes may stick out of their cells.
        let rest = map.bounds().and_then(|kineo_core::Bounds2d { min, max }| {
            probe.grown(near).span(min.extend(0.0).as_dvec3(), max.extend(0.0).as_dvec3())
        });
        if let Some((from, to)) = rest {
            let from = from.max(near);
            let stride = stride.max((to - from) / 4096.0);
            march(from, stride, ((to - from) / stride).ceil() as u32);
        }
    }

    fn tile(&self, shape: &CellShape, Bounds { min, max }: Bounds) -> Convex {
        if !shape.fills_cell {
            let points = shape.points.iter().map(|point| point.extend(0.0)).collect();
            return self.convex(Core::Hull(points), Vec3::ONE, 0.0);
        }
        let place =
            Place { pos: self.place.point((min.as_dvec3() + max.as_dvec3()) * 0.5), ..self.place };
        Placed { place, ..*self }.convex(Core::Cube, (max - min) * 0.5, 0.0)
    }
}

/// The corners of the box along the axes around one that is local to `place`.
#[inline(always)]
pub fn placed_box(place: &Place, bounds: Bounds) -> (DVec3, DVec3) {
    let (min, max) = (bounds.min.as_dvec3(), bounds.max.as_dvec3());
    let center = if min == -max { place.pos } else { place.point((min + max) * 0.5) };
    let half = place.half((max - min) * 0.5);
    (center - half, center + half)
}
