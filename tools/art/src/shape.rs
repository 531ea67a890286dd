//! Triangles: a few solids, and ways to place, paint and rig them.

use std::collections::BTreeMap;
use std::f32::consts::{PI, TAU};
use std::ops::Add;

use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};
use kineo_core::Color;

use crate::noise;

#[derive(Clone, Copy, Default)]
pub struct Corner {
    pub pos: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    pub color: Color,
    /// The two joints that move it, and the second one's share.
    pub joints: ([u8; 2], f32),
}

/// Triangles, counter-clockwise from outside. Each solid starts white and faceted; `+` and `sum`
/// put shapes together.
#[derive(Clone, Default)]
pub struct Shape {
    pub triangles: Vec<[Corner; 3]>,
}

/// The point of the unit circle round +y that is this share of a turn from +z towards +x.
pub fn around(turns: f32) -> Vec3 {
    let (sin, cos) = libm::sincosf(turns * TAU);
    vec3(sin, 0.0, cos)
}

fn circle(sides: u32) -> impl Iterator<Item = Vec3> {
    (0..sides).map(move |side| around((side as f32 + 0.5) / sides as f32))
}

impl Shape {
    /// A skin over closed `rings` of equal length, listed from the bottom up, each running as
    /// [`around`] does. A ring may shrink to a point, which closes that end.
    pub fn loft(rings: &[Vec<Vec3>]) -> Shape {
        let mut shape = Shape::default();
        for pair in rings.windows(2) {
            for side in 0..pair[0].len() {
                let next = (side + 1) % pair[0].len();
                shape.push_quad([pair[0][side], pair[0][next], pair[1][next], pair[1][side]]);
            }
        }
        shape
    }

    /// An outline of radii and heights, from the bottom up, turned round +y.
    pub fn lathe(outline: &[(f32, f32)], sides: u32) -> Shape {
        let ring = |&(radius, y): &(f32, f32)| {
            circle(sides).map(|out| out * radius + Vec3::Y * y).collect()
        };
        Shape::loft(&outline.iter().map(ring).collect::<Vec<_>>())
    }

    /// A centred ellipsoid.
    pub fn ball(radii: Vec3, sides: u32) -> Shape {
        let bands = sides * 2 / 3;
        let ring = |band: u32| {
            let (sin, cos) = libm::sincosf(PI * band as f32 / bands as f32);
            (if band == bands { 0.0 } else { sin }, -cos)
        };
        Shape::lathe(&(0..=bands).map(ring).collect::<Vec<_>>(), sides).scaled(radii)
    }

    /// A cone that stands on the origin.
    pub fn cone(radius: f32, height: f32, sides: u32) -> Shape {
        Shape::lathe(&[(0.0, 0.0), (radius, 0.0), (0.0, height)], sides)
    }

    /// A closed tube through points, each with its radius. It must not run along x.
    pub fn tube(path: &[(Vec3, f32)], sides: u32) -> Shape {
        let last = path.len() - 1;
        let ring = |at: usize, radius: f32| {
            let along = (path[(at + 1).min(last)].0 - path[at.saturating_sub(1)].0).normalize();
            let z = Vec3::X.cross(along).normalize();
            let x = along.cross(z);
            circle(sides).map(|out| path[at].0 + (x * out.x + z * out.z) * radius).collect()
        };
        let rings = (0..=last).map(|at| ring(at, path[at].1));
        let closed = [ring(0, 0.0)].into_iter().chain(rings).chain([ring(last, 0.0)]);
        Shape::loft(&closed.collect::<Vec<_>>())
    }

    /// A centred box with its edges cut by `bevel`. Each side shows the whole of an image.
    pub fn block(size: Vec3, bevel: f32) -> Shape {
        let half = size / 2.0;
        let ring = |y: f32, inset: f32| {
            let (inner, outer) = (half - bevel, half - inset);
            let (a, b) = (vec3(inner.x, y, outer.z), vec3(outer.x, y, inner.z));
            let quarters =
                [(a, b, 1.0, 1.0), (b, a, 1.0, -1.0), (a, b, -1.0, -1.0), (b, a, -1.0, 1.0)];
            let pairs = quarters.map(|(one, two, x, z)| [one, two].map(|it| it * vec3(x, 1.0, z)));
            pairs.as_flattened().to_vec()
        };
        let (top, shoulder) = (half.y, half.y - bevel);
        let end = |y: f32| vec![Vec3::Y * y; 8];
        let mut shape = Shape::loft(&[
            end(-top),
            ring(-top, bevel),
            ring(-shoulder, 0.0),
            ring(shoulder, 0.0),
            ring(top, bevel),
            end(top),
        ]);
        for corner in shape.triangles.as_flattened_mut() {
            let (facing, unit) = (corner.normal.abs(), corner.pos / size);
            corner.uv = match facing.max_position() {
                0 => vec2(-unit.z * corner.normal.x.signum(), -unit.y),
                1 => vec2(unit.x, unit.z * corner.normal.y.signum()),
                _ => vec2(unit.x * corner.normal.z.signum(), -unit.y),
            } + 0.5;
        }
        shape
    }

    fn push_quad(&mut self, [a, b, c, d]: [Vec3; 4]) {
        let normal = (c - a).cross(d - b).normalize_or_zero();
        for triangle in [[a, b, c], [a, c, d]] {
            if (0..3).all(|at| triangle[at] != triangle[(at + 1) % 3]) {
                self.triangles.push(triangle.map(|pos| Corner {
                    pos,
                    normal,
                    ..Corner::default()
                }));
            }
        }
    }

    /// Lays an image of this side over each face, along the world's axes, so that neighbours match.
    pub fn tiled(self, side: f32) -> Shape {
        self.with_corners(|corner| {
            let Vec3 { x, y, z } = corner.pos / side;
            corner.uv = [vec2(z, -y), vec2(x, z), vec2(x, -y)][corner.normal.abs().max_position()];
        })
    }

    pub fn with_corners(mut self, change: impl FnMut(&mut Corner)) -> Shape {
        self.triangles.as_flattened_mut().iter_mut().for_each(change);
        self
    }

    fn transformed(mut self, matrix: Affine3A) -> Shape {
        if matrix.matrix3.determinant() < 0.0 {
            self.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        let for_normals = matrix.matrix3.inverse().transpose();
        self.with_corners(|corner| {
            corner.pos = matrix.transform_point3(corner.pos);
            corner.normal = (for_normals * corner.normal).normalize();
        })
    }

    pub fn moved(self, by: Vec3) -> Shape {
        self.with_corners(|corner| corner.pos += by)
    }

    pub fn turned(self, rot: Quat) -> Shape {
        self.transformed(Affine3A::from_quat(rot))
    }

    /// A negative factor mirrors it.
    pub fn scaled(self, factors: Vec3) -> Shape {
        self.transformed(Affine3A::from_scale(factors))
    }

    /// It and its mirror image across x = 0.
    pub fn paired(self) -> Shape {
        self.clone() + self.scaled(vec3(-1.0, 1.0, 1.0))
    }

    /// Shakes each point by up to `amount` along each axis, and shades each triangle flat.
    pub fn roughened(self, amount: Vec3) -> Shape {
        let shake = |pos: Vec3| Vec3::AXES.map(|axis| noise::white(pos + axis * 100.0) * 2.0 - 1.0);
        let mut shape = self.with_corners(|it| it.pos += Vec3::from(shake(it.pos)) * amount);
        for triangle in &mut shape.triangles {
            let [a, b, c] = triangle.map(|corner| corner.pos);
            triangle.iter_mut().for_each(|it| it.normal = (b - a).cross(c - a).normalize());
        }
        shape
    }

    /// Shades it as a curved surface.
    pub fn smoothed(self) -> Shape {
        let key = |corner: &Corner| (corner.pos + 0.0).to_array().map(f32::to_bits);
        let mut normals: BTreeMap<_, Vec<Vec3>> = BTreeMap::new();
        for corner in self.triangles.as_flattened() {
            let facets = normals.entry(key(corner)).or_default();
            if !facets.contains(&corner.normal) {
                facets.push(corner.normal);
            }
        }
        self.with_corners(|it| it.normal = normals[&key(it)].iter().sum::<Vec3>().normalize())
    }

    /// Gives it one colour, as sRGB bytes.
    pub fn painted(self, rrggbb: u32) -> Shape {
        self.painted_by(|_| Color::hex(rrggbb))
    }

    /// Gives each triangle the colour for its middle.
    pub fn painted_by(mut self, color: impl Fn(Vec3) -> Color) -> Shape {
        for triangle in &mut self.triangles {
            let color = color(triangle.iter().map(|corner| corner.pos).sum::<Vec3>() / 3.0);
            triangle.iter_mut().for_each(|corner| corner.color = color);
        }
        self
    }

    /// Gives each corner the colour for its place, so colours run into each other.
    pub fn shaded(self, color: impl Fn(Vec3) -> Color) -> Shape {
        self.with_corners(|corner| corner.color = color(corner.pos))
    }

    /// The same, where `color` is also given a point that tells one flat face from another.
    pub fn shaded_by_facet(self, color: impl Fn(Vec3, Vec3) -> Color) -> Shape {
        self.with_corners(|corner| corner.color = color(corner.pos, (corner.normal * 50.0).round()))
    }

    /// Fixes it to one joint.
    pub fn bound(self, joint: u8) -> Shape {
        self.bent([joint; 2], |_| 0.0)
    }

    /// Lets it bend between two joints; `share` gives the second one's at each point.
    pub fn bent(self, joints: [u8; 2], share: impl Fn(Vec3) -> f32) -> Shape {
        self.with_corners(|corner| corner.joints = (joints, share(corner.pos)))
    }
}

impl Add for Shape {
    type Output = Shape;

    fn add(mut self, other: Shape) -> Shape {
        self.triangles.extend(other.triangles);
        self
    }
}

impl std::iter::Sum for Shape {
    fn sum<I: Iterator<Item = Shape>>(shapes: I) -> Shape {
        shapes.fold(Shape::default(), Shape::add)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// By the divergence theorem; it is negative for a solid that is inside out.
    fn volume(shape: &Shape) -> f32 {
        shape.triangles.iter().map(|[a, b, c]| a.pos.dot(b.pos.cross(c.pos)) / 6.0).sum()
    }

    #[test]
    fn solids_are_closed_and_face_outwards_even_when_mirrored() {
        let solids = [
            (Shape::block(vec3(1.0, 2.0, 3.0), 0.0), 6.0),
            (Shape::ball(Vec3::ONE, 90), 4.0 / 3.0 * PI),
            (Shape::cone(1.0, 3.0, 90), PI),
            (Shape::tube(&[(Vec3::ZERO, 1.0), (Vec3::NEG_Z * 2.0, 1.0)], 90), TAU),
        ];
        for (solid, expected) in solids {
            let volume = volume(&solid.moved(Vec3::splat(3.0)).paired());
            assert!((volume / 2.0 / expected - 1.0).abs() < 0.01, "{volume} for two of {expected}");
        }
    }
}
