//! The small things that the city is made of.

use std::f32::consts::{PI, TAU};

use kineo::math::{cos, sin};
use kineo::prelude::*;

const CROWN: &str = "city/crown";

/// A box, by its middle and size in the space of `frame`.
pub fn slab(frame: Pose, middle: Vec3, size: Vec3, color: Color) -> Draw {
    Draw::new(Id::NONE, Mesh::CUBE)
        .with_pose(frame.compose(Pose::new(middle, Quat::IDENTITY)))
        .with_scale(size)
        .with_tint(color)
}

/// Leaves a Draw out beyond this many metres, whatever its scale.
pub fn within(metres: f32, draw: Draw) -> Draw {
    let distance = metres / draw.scale.max_element();
    draw.with_level(distance, None)
}

/// Makes a Draw shine with its tint. It casts no shadow, so that a Light can sit inside it.
pub fn glowing(draw: Draw) -> Draw {
    draw.with_material(Material::default().with_unlit(true)).with_shadow(false)
}

pub fn tree(frame: Pose, foot: Vec3, height: f32, rng: &mut Rng) -> [Draw; 3] {
    let leaves = Color::hex(0x4c8038).lerp(Color::hex(0xb0a03c), rng.next_f32() * rng.next_f32());
    let mut crown = |up: f32, width: f32| {
        let lean = vec3(rng.range(-0.1..0.1), up, rng.range(-0.1..0.1));
        let ball = slab(frame, foot + lean * height, Vec3::splat(width * height), leaves);
        let mut ball = ball.with_rot(Quat::from_rotation_y(rng.range(0.0..TAU)));
        ball.mesh = Mesh::named(CROWN);
        ball
    };
    let trunk = vec3(0.05, 0.6, 0.05) * height;
    [
        within(150.0, slab(frame, foot + Vec3::Y * 0.29 * height, trunk, Color::hex(0x5a4434))),
        within(260.0, crown(0.62, 0.56)),
        within(150.0, crown(0.85, 0.38)),
    ]
}

/// A lumpy ball of 48 triangles, about 1 across.
pub fn crown_mesh() -> Asset {
    const AROUND: u32 = 8;
    const RINGS: u32 = 3;
    let mut rng = Rng::new(1);
    let mut positions = Vec::new();
    for ring in 0..RINGS {
        let down = (ring + 1) as f32 / (RINGS + 1) as f32 * PI;
        for at in 0..AROUND {
            let turn = (at as f32 + ring as f32 / 2.0) / AROUND as f32 * TAU;
            let outward = vec3(sin(turn) * sin(down), cos(down) * 0.85, cos(turn) * sin(down));
            positions.push(outward * rng.range(0.44..0.56));
        }
    }
    positions.extend([Vec3::Y * 0.44, Vec3::NEG_Y * 0.38]);
    let vertex = |ring: u32, at: u32| ring * AROUND + at % AROUND;
    let (top, bottom) = (RINGS * AROUND, RINGS * AROUND + 1);
    let mut indices = Vec::new();
    for at in 0..AROUND {
        indices.extend([top, vertex(0, at), vertex(0, at + 1)]);
        for ring in 1..RINGS {
            indices.extend([vertex(ring - 1, at), vertex(ring, at), vertex(ring - 1, at + 1)]);
            indices.extend([vertex(ring - 1, at + 1), vertex(ring, at), vertex(ring, at + 1)]);
        }
        indices.extend([bottom, vertex(RINGS - 1, at + 1), vertex(RINGS - 1, at)]);
    }
    Asset::mesh(CROWN, MeshData::new(positions, indices))
}
