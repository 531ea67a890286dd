//! What never moves: the ground, the walls and the ramps, and where the flags appear.

use std::f32::consts::{FRAC_PI_2, PI};

use kineo::math::atan2;
use kineo::prelude::*;

/// The layer of the arena itself.
pub const SOLID: u32 = 1;
/// That of cars and props.
pub const LOOSE: u32 = 2;
/// That of places which nothing hits, but which drivers go round.
const SHUNNED: u32 = 4;

/// From the middle to each wall.
const HALF: f32 = 40.0;

pub const SEESAW: Vec3 = vec3(-27.0, 0.0, -6.0);
pub const TURNSTILE: Vec3 = vec3(22.0, 0.0, 22.0);
pub const GANTRY: Vec3 = vec3(0.0, 9.0, 30.0);
/// The middle of the doorway of the pen, and its width.
pub const DOORWAY: (Vec3, f32) = (vec3(-27.0, 0.0, 20.0), 10.0);

/// In the order in which they appear.
pub const FLAGS: [Vec3; 7] = [
    vec3(0.0, 2.0, 0.0),
    vec3(-27.0, 0.0, 31.0),
    vec3(30.0, 0.0, 6.0),
    vec3(-14.0, 0.0, -30.0),
    vec3(12.0, 0.0, 33.0),
    vec3(28.0, 0.0, -31.0),
    vec3(-16.0, 0.0, 6.0),
];

fn unseen(pos: Vec3, size: Vec3, layers: u32) -> Collider {
    Collider::new(Id::NONE, Shape::cuboid(size)).with_pos(pos).with_layers(layers)
}

fn seen(pos: Vec3, size: Vec3, color: u32) -> Draw {
    Draw::new(Id::NONE, Mesh::CUBE).with_pos(pos).with_scale(size).with_tint(Color::hex(color))
}

fn block(pos: Vec3, size: Vec3, color: u32) -> Node {
    Group::new(Id::NONE).with(seen(pos, size, color)).with(unseen(pos, size, SOLID)).into()
}

/// A slope from the ground up to `top`, which rises towards +z before it is turned by `heading`.
fn ramp(top: Vec3, heading: f32, length: f32, width: f32) -> Node {
    let rot = Quat::from_rotation_y(heading) * Quat::from_rotation_x(-atan2(top.y, length));
    let size = vec3(width, top.y * 1.1, vec2(length, top.y).length() + 0.5);
    let slab = block(vec3(0.0, -size.y, -size.z) * 0.5, size, 0xe07838);
    Group::new(Id::NONE).with_pos(top).with_rot(rot).with(slab).into()
}

pub fn nodes() -> Shared {
    let squares = (0..64).map(|at| {
        let (x, z) = (at % 8, at / 8);
        let pos = vec3(x as f32 - 3.5, -0.05, z as f32 - 3.5) * 10.0;
        seen(pos, vec3(10.0, 1.0, 10.0), if (x + z) % 2 == 0 { 0xc8a870 } else { 0xbc9c64 }).into()
    });
    let walls = (0..4).map(|side| {
        let at = Vec3::Z * (HALF + 1.0);
        Group::new(Id::NONE)
            .with_rot(Quat::from_rotation_y(side as f32 * FRAC_PI_2))
            .with(seen(at.with_y(1.0), vec3(HALF * 2.0 + 4.0, 2.0, 2.0), 0xd8d8e0))
            .with(unseen(at.with_y(20.0), vec3(HALF * 2.0 + 4.0, 40.0, 2.0), SOLID))
            .into()
    });
    let (door, width) = DOORWAY;
    let beside_door = |side: f32| {
        block(door + vec3(side * (width / 2.0 + 4.0), 1.0, 0.0), vec3(8.0, 2.0, 1.0), 0x8898b0)
    };
    let post = |side: f32| {
        block(
            GANTRY * vec3(1.0, 0.5, 1.0) + Vec3::Z * side * 7.0,
            vec3(0.8, GANTRY.y, 0.8),
            0x485060,
        )
    };
    let rest = [
        unseen(Vec3::NEG_Y, vec3(HALF * 2.0 + 4.0, 2.0, HALF * 2.0 + 4.0), SOLID).into(),
        block(Vec3::Y, vec3(16.0, 2.0, 14.0), 0x8898b0),
        ramp(vec3(0.0, 2.0, -7.0), 0.0, 10.0, 16.0),
        ramp(vec3(0.0, 2.0, 7.0), PI, 10.0, 16.0),
        ramp(vec3(24.0, 1.5, -10.0), 0.0, 7.0, 7.0),
        ramp(vec3(-24.0, 1.5, -27.0), FRAC_PI_2, 7.0, 6.0),
        beside_door(-1.0),
        beside_door(1.0),
        block(vec3(-14.5, 1.0, 30.25), vec3(1.0, 2.0, 19.5), 0x8898b0),
        post(-1.0),
        post(1.0),
        seen(GANTRY + Vec3::Y * 0.3, vec3(0.8, 0.6, 14.8), 0x485060).into(),
        block(SEESAW + Vec3::Y * 0.25, vec3(4.0, 0.5, 0.4), 0x485060),
        unseen(SEESAW, vec3(5.0, 9.0, 12.0), SHUNNED).into(),
        unseen(TURNSTILE, vec3(6.0, 9.0, 6.0), SHUNNED).into(),
    ];
    Shared::new(squares.chain(walls).chain(rest))
}

/// Where a car fits.
pub fn roads(colliders: &Colliders) -> NavMesh {
    let car = NavSettings::default().with_radius(2.0).with_step_height(0.3).with_max_slope(0.4);
    NavMesh::bake(colliders, car.with_cell_size(0.4).with_mask(SOLID | SHUNNED))
}
