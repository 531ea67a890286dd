//! The solver in 3D.

#[path = "solver/mod.rs"]
pub mod solver;

use glam::{Mat3, Quat, Vec3};
use kineo_core::collision::shape::Form;
use rapier::prelude::{JointAxesMask, JointAxis, LockedAxes, RigidBody, SharedShape, TriMeshFlags};
use rapier3d as rapier;

use crate::geometry::Source;

const FLAT: bool = false;

/// The axis of a joint's frame about which rapier measures a hinge, and the sign of our angle in its.
const HINGE: (Vec3, f32) = (Vec3::X, 1.0);

/// The way that a vehicle drives.
const FRONT: Vec3 = Vec3::Z;

fn vector(ours: Vec3) -> Vec3 {
    ours
}

fn our_vector(vector: Vec3) -> Vec3 {
    vector
}

use {our_vector as our_angular, vector as angular};

fn rotation(ours: Quat) -> Quat {
    kineo_core::math::pose::unit(ours)
}

fn our_rotation(rotation: Quat) -> Quat {
    rotation
}

fn inverse_inertia(body: &RigidBody) -> Mat3 {
    let inverse = body.mass_properties().effective_world_inv_inertia;
    let [x, y, z] = Vec3::AXES.map(|axis| inverse.mul_vec(axis));
    Mat3::from_cols(x, y, z)
}

fn locked_axes(pos: [bool; 3], rot: [bool; 3]) -> LockedAxes {
    let bits = pos.into_iter().chain(rot).zip(0..).map(|(locked, bit)| u8::from(locked) << bit);
    LockedAxes::from_bits_truncate(bits.sum())
}

fn limit_cone(joint: &mut rapier::prelude::GenericJoint, [swing, twist]: [f32; 2]) {
    joint.coupled_axes = JointAxesMask::ANG_Y | JointAxesMask::ANG_Z;
    joint.set_limits(JointAxis::AngY, [0.0, swing]).set_limits(JointAxis::AngX, [-twist, twist]);
}

/// That of a Geometry which has a reach. There is none if nothing of it is solid.
fn shape(source: &Source) -> Option<SharedShape> {
    match source {
        Source::Plain(Form::Cuboid(size)) => {
            Some(SharedShape::cuboid(size.x * 0.5, size.y * 0.5, size.z * 0.5))
        }
        Source::Plain(Form::Cylinder { radius, height }) => {
            Some(SharedShape::cylinder(height * 0.5, *radius))
        }
        Source::Plain(Form::Hull(points)) => hull(points),
        Source::Plain(form) => solver::round_shape(form),
        Source::Mesh { mesh, scale, is_hull: true } => {
            hull(&Vec::from_iter(mesh.hull_points().iter().map(|it| it * scale)))
        }
        Source::Mesh { mesh, scale, is_hull: false } => {
            let corners = mesh.triangles().iter().map(|corners| corners.map(|it| it * scale));
            let corners = Vec::from_iter(
                corners.filter(|[a, b, c]| (b - a).cross(c - a).length_squared().is_normal()),
            );
            let indices =
                (0..corners.len() as u32).map(|at| [0, 1, 2].map(|corner| at * 3 + corner));
            let flags = TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED
                | TriMeshFlags::DELETE_DUPLICATE_TRIANGLES;
            SharedShape::trimesh_with_flags(corners.concat(), indices.collect(), flags).ok()
        }
        Source::Tiles(_) => None,
    }
}

/// Points that lie in a plane or on a line are given a little thickness.
fn hull(points: &[Vec3]) -> Option<SharedShape> {
    let size = kineo_core::Bounds::around(points.iter().copied())?.size().length();
    let is_solid =
        |hull: &SharedShape| hull.mass_properties(1.0).mass() > size * size * size * 1e-4;
    let plain = SharedShape::convex_hull(points);
    plain.clone().filter(is_solid).or_else(|| {
        let spread = |point: &Vec3| {
            Vec3::AXES.map(|axis| [point + axis * size * 1e-3, point - axis * size * 1e-3])
        };
        SharedShape::convex_hull(&Vec::from_iter(points.iter().flat_map(spread).flatten()))
            .or(plain)
    })
}
