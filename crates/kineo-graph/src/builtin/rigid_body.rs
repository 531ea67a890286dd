//! The settings of rigid bodies. `kineo-physics` makes the bodies, and moves their entities.

use glam::{Vec2, Vec3};
use kineo_core::Pose;

use super::collider::{ColliderShape, ColliderShape2d, mesh_of};
use crate::Behaviour;

settings! {
    /// A rigid body with its entity's id, which `Physics::step_graph` moves the entity with. Each
    /// field is as the `RigidBody` builder of its name says. It is scaled as a Collider is.
    RigidBodyBehaviour {
        /// Its form. Default: a cube of side 1.
        shape: ColliderShape = ColliderShape::Cuboid(Vec3::ONE), with_shape(ColliderShape);
        /// Its further forms, each with its Pose in the entity. Default: none.
        parts: Vec<(ColliderShape, Pose)> = Vec::new(), with_parts(Vec<(ColliderShape, Pose)>);
        /// What it starts with. Default: zero.
        velocity: Vec3 = Vec3::ZERO, with_velocity(Vec3);
        /// What it starts with. Default: zero.
        spin: Vec3 = Vec3::ZERO, with_spin(Vec3);
        /// Along the world's x, y and z. Default: none.
        locked_pos: [bool; 3] = [false; 3], with_locked_pos([bool; 3]);
        /// About the world's x, y and z. Default: none.
        locked_rot: [bool; 3] = [false; 3], with_locked_rot([bool; 3]);
        /// Whether only its entity and its velocity move it. Default: false.
        kinematic: bool = false, with_kinematic(bool);
        /// Default: 1.
        mass: f32 = 1.0, with_mass(f32);
        /// Default: 0.5.
        friction: f32 = 0.5, with_friction(f32);
        /// Default: 0.
        bounce: f32 = 0.0, with_bounce(f32);
        /// Default: 0.
        damping: f32 = 0.0, with_damping(f32);
        /// Default: 0.
        spin_damping: f32 = 0.0, with_spin_damping(f32);
        /// Default: 1.
        gravity_scale: f32 = 1.0, with_gravity_scale(f32);
        /// The layers that it is on, a bit each. Default: 1.
        layers: u32 = 1, with_layers(u32);
        /// The layers that it meets. Default: all.
        mask: u32 = u32::MAX, with_mask(u32);
        /// Whether it only senses. Default: false.
        sensor: bool = false, with_sensor(bool);
        /// Whether it is swept against moving things too, as a bullet should be. Default: false.
        continuous: bool = false, with_continuous(bool);
        /// Whether it starts asleep. Default: false.
        asleep: bool = false, with_asleep(bool);
    }
}

impl RigidBodyBehaviour {
    /// A dynamic body of this form.
    pub fn new(shape: ColliderShape) -> RigidBodyBehaviour {
        RigidBodyBehaviour::default().with_shape(shape)
    }
}

impl Behaviour for RigidBodyBehaviour {
    const NAME: &'static str = "kineo.RigidBody";

    fn assets(&self) -> Vec<String> {
        self.parts.iter().map(|part| &part.0).chain([&self.shape]).filter_map(mesh_of).collect()
    }
}

settings! {
    /// A [`RigidBodyBehaviour`] in 2D, for `Physics2d::step_graph`.
    RigidBody2dBehaviour {
        /// Its form. Default: a square of side 1.
        shape: ColliderShape2d = ColliderShape2d::Rectangle(Vec2::ONE), with_shape(ColliderShape2d);
        /// Its further forms, each with its place and rotation in the entity. Default: none.
        parts: Vec<(ColliderShape2d, Vec2, f32)> = Vec::new(), with_parts(Vec<(ColliderShape2d, Vec2, f32)>);
        /// What it starts with. Default: zero.
        velocity: Vec2 = Vec2::ZERO, with_velocity(Vec2);
        /// What it starts with, in degrees a second clockwise. Default: 0.
        spin: f32 = 0.0, with_spin(f32);
        /// Along the world's x and y. Default: neither.
        locked_pos: [bool; 2] = [false; 2], with_locked_pos([bool; 2]);
        /// Whether it cannot be turned. Default: false.
        locked_rotation: bool = false, with_locked_rotation(bool);
        /// Whether only its entity and its velocity move it. Default: false.
        kinematic: bool = false, with_kinematic(bool);
        /// Default: 1.
        mass: f32 = 1.0, with_mass(f32);
        /// Default: 0.5.
        friction: f32 = 0.5, with_friction(f32);
        /// Default: 0.
        bounce: f32 = 0.0, with_bounce(f32);
        /// Default: 0.
        damping: f32 = 0.0, with_damping(f32);
        /// Default: 0.
        spin_damping: f32 = 0.0, with_spin_damping(f32);
        /// Default: 1.
        gravity_scale: f32 = 1.0, with_gravity_scale(f32);
        /// The layers that it is on, a bit each. Default: 1.
        layers: u32 = 1, with_layers(u32);
        /// The layers that it meets. Default: all.
        mask: u32 = u32::MAX, with_mask(u32);
        /// Whether it only senses. Default: false.
        sensor: bool = false, with_sensor(bool);
        /// Whether it is swept against moving things too, as a bullet should be. Default: false.
        continuous: bool = false, with_continuous(bool);
        /// Whether it starts asleep. Default: false.
        asleep: bool = false, with_asleep(bool);
    }
}

impl RigidBody2dBehaviour {
    /// A dynamic body of this form.
    pub fn new(shape: ColliderShape2d) -> RigidBody2dBehaviour {
        RigidBody2dBehaviour::default().with_shape(shape)
    }
}

impl Behaviour for RigidBody2dBehaviour {
    const NAME: &'static str = "kineo.RigidBody2d";
}
