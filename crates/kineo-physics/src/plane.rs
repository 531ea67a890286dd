//! The solver in 2D, and the way between 2D values and their 3D twins.

#[allow(clippy::duplicate_mod, reason = "rapier's two crates share no types")]
#[path = "solver/mod.rs"]
pub mod solver;

use glam::{Mat3, Quat, Vec2, Vec3};
use kineo_core::collision::shape::Form;
use kineo_core::math::transform2d::{degrees_of, right_of};
use rapier::parry::shape::{Compound, CompoundFlags};
use rapier::prelude::{GenericJoint, LockedAxes, Pose, RigidBody, Rotation, SharedShape};
use rapier2d as rapier;

use crate::geometry::Source;

pub fn lift(point: Vec2) -> Vec3 {
    point.extend(0.0)
}

/// A spin or a torque of this size.
pub fn clockwise(size: f32) -> Vec3 {
    Vec3::new(0.0, 0.0, 0.0 - size)
}

/// A spin in degrees a second clockwise.
pub fn degrees_about_z(spin: Vec3) -> f32 {
    (0.0 - spin.z).to_degrees()
}

/// In degrees clockwise.
pub fn rotation_of(rot: Quat) -> f32 {
    degrees_of(right_of(rot))
}

const FLAT: bool = true;

/// The axis of a joint's frame about which rapier measures a hinge, and the sign of our angle in its.
const HINGE: (Vec3, f32) = (Vec3::Z, -1.0);

/// The way that a vehicle drives.
const FRONT: Vec3 = Vec3::X;

fn vector(ours: Vec3) -> Vec2 {
    ours.truncate()
}

use lift as our_vector;

fn angular(ours: Vec3) -> f32 {
    ours.z
}

fn our_angular(angular: f32) -> Vec3 {
    Vec3::new(0.0, 0.0, angular)
}

fn rotation(ours: Quat) -> Rotation {
    let right = right_of(ours);
    Rotation::from_cos_sin_unchecked(right.x, right.y)
}

fn our_rotation(Rotation { re, im }: Rotation) -> Quat {
    // Both lie along half the angle, and the second is well away from zero where the first is not.
    let half =
        if re >= 0.0 { Vec2::new(1.0 + re, im) } else { Vec2::new(im, 1.0 - re) }.normalize();
    Quat::from_xyzw(0.0, 0.0, half.y, half.x)
}

fn inverse_inertia(body: &RigidBody) -> Mat3 {
    Mat3::from_diagonal(our_angular(body.mass_properties().effective_world_inv_inertia))
}

fn locked_axes([x, y, _]: [bool; 3], [_, _, turn]: [bool; 3]) -> LockedAxes {
    let mut axes = LockedAxes::empty();
    axes.set(LockedAxes::TRANSLATION_LOCKED_X, x);
    axes.set(LockedAxes::TRANSLATION_LOCKED_Y, y);
    axes.set(LockedAxes::ROTATION_LOCKED, turn);
    axes
}

/// No 2D joint has a cone.
fn limit_cone(_: &mut GenericJoint, _: [f32; 2]) {}

/// That of a Geometry which has a reach. There is none if nothing of it is solid.
fn shape(source: &Source) -> Option<SharedShape> {
    match source {
        Source::Plain(Form::Rectangle(size)) => {
            Some(SharedShape::cuboid(size.x * 0.5, size.y * 0.5))
        }
        Source::Plain(Form::Polygon(pieces)) => {
            compound(pieces.iter().map(|piece| piece.iter().map(|it| it.truncate()).collect()))
        }
        Source::Plain(form) => solver::round_shape(form),
        Source::Tiles(tiles) => compound(tiles.pieces.iter().cloned()),
        Source::Mesh { .. } => None,
    }
}

/// It has a part for each piece, in order, and nothing catches where two of them meet.
fn compound(pieces: impl Iterator<Item = Vec<Vec2>>) -> Option<SharedShape> {
    let parts = pieces.map(|corners| {
        let (first, last) = (*corners.first()?, *corners.last()?);
        let solid = (corners.len() > 2).then(|| SharedShape::convex_polyline(corners)).flatten();
        Some((Pose::IDENTITY, solid.unwrap_or_else(|| SharedShape::capsule(first, last, 0.0))))
    });
    let parts = parts.collect::<Option<Vec<_>>>().filter(|parts| !parts.is_empty())?;
    Some(SharedShape::new(Compound::with_flags(
        parts,
        CompoundFlags::FIX_INTERNAL_EDGES,
        Some(64.0),
    )))
}
