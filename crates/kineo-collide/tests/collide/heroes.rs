//! A Character of any Shape, in 2D or in 3D, so that one test serves them all. It is measured in
//! metres, of which the plane has `PIXELS` units.

use glam::{Vec2, vec2};
use kineo_core::{Character2d, Collider2d, Id, Shape2d};

use super::*;

pub const PIXELS: f32 = 20.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Capsule,
    Box,
    Cylinder,
    Sphere,
    Rectangle,
    Circle,
    Capsule2d,
}

pub const KINDS: [Kind; 7] = [
    Kind::Capsule,
    Kind::Box,
    Kind::Cylinder,
    Kind::Sphere,
    Kind::Rectangle,
    Kind::Circle,
    Kind::Capsule2d,
];

impl Kind {
    pub fn is_2d(self) -> bool {
        matches!(self, Kind::Rectangle | Kind::Circle | Kind::Capsule2d)
    }

    /// Its width and height.
    pub fn size(self) -> Vec2 {
        vec2(0.8, if matches!(self, Kind::Sphere | Kind::Circle) { 0.8 } else { 1.8 })
    }

    /// That of the corners of its outline, seen from the side.
    pub fn radius(self) -> f32 {
        if matches!(self, Kind::Box | Kind::Cylinder | Kind::Rectangle) { 0.0 } else { 0.4 }
    }

    /// A box between two corners, in the space that this kind lives in.
    pub fn block(self, id: Id, min: [f32; 3], max: [f32; 3], velocity: Vec3) -> Node {
        let (size, pos) = (Vec3::from(max) - Vec3::from(min), Vec3::from(min).midpoint(max.into()));
        if !self.is_2d() {
            return Collider::new(id, Shape::cuboid(size))
                .with_pos(pos)
                .with_velocity(velocity)
                .into();
        }
        let [size, pos, velocity] = [size, pos, velocity].map(|it| it.truncate() * PIXELS);
        Collider2d::new(id, Shape2d::rectangle(size)).with_pos(pos).with_velocity(velocity).into()
    }

    /// A still one without an id.
    pub fn wall(self, min: [f32; 3], max: [f32; 3]) -> Node {
        self.block(Id::NONE, min, max, Vec3::ZERO)
    }

    /// Its top is at y = 0.
    pub fn floor(self) -> Node {
        self.wall([-100.0, -1.0, -100.0], [100.0, 0.0, 100.0])
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Hero {
    Solid(Character),
    Flat(Character2d),
}

macro_rules! either {
    ($hero:expr, $it:ident => $value:expr) => {
        match $hero {
            Hero::Solid($it) => $value,
            Hero::Flat($it) => $value,
        }
    };
}

impl Hero {
    pub fn new(kind: Kind, id: impl Into<Id>, feet: Vec3) -> Hero {
        let (id, size) = (id.into(), kind.size());
        let pos = feet + Vec3::Y * size.y * 0.5;
        let solid = |shape| Hero::Solid(Character::new(id, shape).with_pos(pos));
        let flat =
            |shape| Hero::Flat(Character2d::new(id, shape).with_pos(pos.truncate() * PIXELS));
        match kind {
            Kind::Capsule => solid(Shape::capsule(0.4, size.y)),
            Kind::Box => solid(Shape::cuboid(size.extend(size.x))),
            Kind::Cylinder => solid(Shape::cylinder(0.4, size.y)),
            Kind::Sphere => solid(Shape::sphere(0.4)),
            Kind::Rectangle => flat(Shape2d::rectangle(size * PIXELS)),
            Kind::Circle => flat(Shape2d::circle(0.4 * PIXELS)),
            Kind::Capsule2d => flat(Shape2d::capsule(0.4 * PIXELS, size.y * PIXELS)),
        }
    }

    /// Its middle.
    pub fn pos(&self) -> Vec3 {
        match self {
            Hero::Solid(it) => it.pos,
            Hero::Flat(it) => it.pos.extend(0.0) / PIXELS,
        }
    }

    pub fn put(&mut self, pos: Vec3) {
        match self {
            Hero::Solid(it) => it.pos = pos,
            Hero::Flat(it) => it.pos = pos.truncate() * PIXELS,
        }
    }

    pub fn on_ground(&self) -> bool {
        either!(self, it => it.on_ground())
    }

    pub fn crushed(&self) -> bool {
        either!(self, it => it.crushed())
    }

    pub fn collider(&self) -> Node {
        either!(self, it => it.collider().into())
    }

    /// One step of a platformer, in which the player asks for the x and z of `run`.
    pub fn step(&mut self, world: &Colliders, run: Vec3) {
        match self {
            Hero::Solid(it) => step(world, it, run),
            Hero::Flat(it) => {
                it.velocity = vec2(run.x * PIXELS, it.velocity.y - 20.0 * PIXELS * DT);
                world.move_and_slide_2d(it, DT);
            }
        }
    }

    pub fn steps(&mut self, world: &Colliders, run: Vec3, count: u32) {
        (0..count).for_each(|_| self.step(world, run));
    }
}
