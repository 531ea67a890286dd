//! The loose and hinged things that are in the cars' way.

use kineo::prelude::*;

use crate::arena::{DOORWAY, GANTRY, LOOSE, SEESAW, SOLID, TURNSTILE};

/// A kind of prop. Its bodies' ids are in the family of its name.
pub struct Prop {
    pub name: &'static str,
    pub mesh: Mesh,
    pub size: Vec3,
    pub color: u32,
    mass: f32,
}

const fn prop(name: &'static str, mesh: Mesh, size: Vec3, color: u32, mass: f32) -> Prop {
    Prop { name, mesh, size, color, mass }
}

const CRATE: Prop = prop("crate", Mesh::CUBE, Vec3::splat(1.2), 0xa87040, 12.0);
const BARREL: Prop = prop("barrel", Mesh::CYLINDER, vec3(1.0, 1.4, 1.0), 0x3890a0, 15.0);
const BOARD: Prop = prop("board", Mesh::CUBE, vec3(1.4, 1.6, 0.25), 0xf0f0e8, 15.0);
const DOOR: Prop = prop("door", Mesh::CUBE, vec3(DOORWAY.1 / 2.0 - 0.3, 1.6, 0.3), 0xc04040, 60.0);
const PLANK: Prop = prop("plank", Mesh::CUBE, vec3(5.0, 0.2, 12.0), 0xd8b048, 400.0);
const ARM: Prop = prop("arm", Mesh::CUBE, vec3(11.0, 0.8, 0.6), 0x9058c0, 500.0);
pub const BALL: Prop = prop("ball", Mesh::SPHERE, Vec3::splat(2.4), 0x303038, 1500.0);

pub const PROPS: [Prop; 7] = [CRATE, BARREL, BOARD, DOOR, PLANK, ARM, BALL];

impl Prop {
    /// One that stands on this point.
    fn body(&self, physics: &Physics, foot: Vec3) -> RigidBody {
        let shape = match self.mesh {
            Mesh::SPHERE => Shape::sphere(self.size.x / 2.0),
            Mesh::CYLINDER => Shape::cylinder(self.size.x / 2.0, self.size.y),
            _ => Shape::cuboid(self.size),
        };
        RigidBody::new(Id::new(self.name, physics.bodies().len() as u32), shape)
            .with_pos(foot + Vec3::Y * self.size.y / 2.0)
            .with_mass(self.mass)
            .with_layers(LOOSE)
            .with_mask(SOLID | LOOSE)
    }
}

/// Adds a body, joined to the world. The joint has the body's id.
fn mount(physics: &mut Physics, body: RigidBody, joint: impl FnOnce(Id) -> Joint) {
    physics.insert_joint(joint(body.id()));
    physics.insert(body);
}

fn pyramid(physics: &mut Physics, prop: &Prop, middle: Vec3, along: Vec3, rows: u32) {
    for (row, at) in (0..rows).flat_map(|row| (0..rows - row).map(move |at| (row, at))) {
        let across = (at as f32 - (rows - row - 1) as f32 / 2.0) * (prop.size.x + 0.1);
        let foot = middle + along * across + Vec3::Y * prop.size.y * row as f32;
        physics.insert(prop.body(physics, foot).with_spin_damping(0.5));
    }
}

pub fn place(physics: &mut Physics) {
    pyramid(physics, &CRATE, vec3(0.0, 2.0, 5.0), Vec3::X, 5);
    pyramid(physics, &CRATE, vec3(24.0, 0.0, 0.0), Vec3::X, 5);
    pyramid(physics, &CRATE, vec3(13.0, 0.0, -28.0), Vec3::Z, 4);
    pyramid(physics, &BARREL, vec3(-18.0, 0.0, 14.0), Vec3::Z, 4);
    pyramid(physics, &BARREL, vec3(-16.0, 0.0, -18.0), Vec3::X, 3);
    for at in 0..7 {
        let foot = vec3(10.0 + at as f32 * 1.5, 0.05, 13.0);
        let board = BOARD.body(physics, foot);
        mount(physics, board, |id| Joint::fixed(id, id, Id::NONE, foot).with_break_force(6000.0));
    }
    for side in [-1.0, 1.0] {
        let hinge = DOORWAY.0 + vec3(side * (DOORWAY.1 / 2.0 - 0.2), 0.15, 0.0);
        let door = DOOR.body(physics, hinge - Vec3::X * side * DOOR.size.x / 2.0);
        mount(physics, door, |id| {
            Joint::hinge(id, id, Id::NONE, hinge, Vec3::Y)
                .with_limits(-1.7, 1.7)
                .with_servo(0.0, 500.0)
        });
    }
    let pivot = SEESAW + Vec3::Y * 0.7;
    let plank = PLANK.body(physics, pivot).with_center_of_mass(Vec3::Z * -0.5);
    mount(physics, plank, |id| Joint::hinge(id, id, Id::NONE, pivot, Vec3::X));
    let arm = ARM.body(physics, TURNSTILE + Vec3::Y * 0.3);
    mount(physics, arm, |id| {
        Joint::hinge(id, id, Id::NONE, TURNSTILE, Vec3::Y).with_motor(1.2, 60_000.0)
    });
    let ball = BALL.body(physics, GANTRY + vec3(6.0, -5.6, 0.0));
    let ends = [ball.pos(), GANTRY];
    mount(physics, ball, |id| Joint::rope(id, id, Id::NONE, ends));
}
