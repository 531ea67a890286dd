//! Rigid bodies, as a plain value for a game's Model.
//!
//! The `state` is our own description of each `body` and `joint`: it is what a game reads, edits and
//! has hashed. A `solver` holds rapier's copy of it. In each step, the `world` lists the Scene's
//! `obstacles` that are near the bodies; the solver makes its copy agree with those and with the
//! state, has rapier move it, and writes back. So between steps rapier has no edit pending, and its
//! copy can be saved and cloned.
//!
//! A 2D value is its 3D twin in the plane z = 0. The `solver` is compiled twice, for `space` and for
//! the `plane`, and those two modules hold all that differs.

mod body;
mod contact;
mod geometry;
mod joint;
mod obstacles;
mod plane;
mod space;
mod state;
mod world;

pub use body::wheel::{Wheel, Wheel2d};
pub use body::{RigidBody, RigidBody2d};
pub use contact::{BodyContact, BodyContact2d};
pub use joint::{Joint, Joint2d};
pub use world::{Physics, Physics2d};

/// No size, coordinate or speed may be greater, as for a Collider.
const FURTHEST: f32 = 1e9;

fn is_in_range(vector: glam::Vec3) -> bool {
    vector.abs().element_sum() <= FURTHEST
}

fn hash_of(value: &impl serde::Serialize) -> u64 {
    kineo_core::serial::digest::digest(value).map_or(0, |digest| digest.hash)
}
