//! The geometry of a Scene's Colliders, for the engine's crates that build something on it.

use glam::Vec3;

use crate::Bounds;

/// Which Colliders to list. Sensors and Characters are always left out.
#[derive(Clone, Copy, Debug)]
pub struct Survey {
    /// Whether it is of the 2D Colliders.
    pub flat: bool,
    /// The layers to list.
    pub mask: u32,
    /// All that touches this box is listed, and maybe more.
    pub bounds: Bounds,
    /// Whether rigid bodies are listed.
    pub bodies: bool,
    /// Whether a mesh is given as its hull, rather than as its triangles.
    pub hulls: bool,
}

/// A part of a Collider, in world space.
#[derive(Clone, Copy, Debug)]
pub enum Part<'a> {
    /// One of a mesh's, which has no inside.
    Triangle([Vec3; 3]),
    /// The solid around some points. A round one has 24 sides, and is a little too large.
    Convex(&'a [Vec3]),
}
