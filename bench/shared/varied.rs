//! What the scene `varied` holds: a plain of props, with foxes and lamps among them.
//!
//! A prop's mesh and its material are chosen apart, so hardly two props in view are alike.

use std::array::from_fn;
use std::f32::consts::{PI, TAU};

use crate::placement::{Purpose, random, vector};

pub const MESHES: usize = 200;
pub const MATERIALS: usize = 500;
pub const TEXTURES: usize = 100;
pub const TEXTURE_SIDE: u32 = 32;

/// The camera stands here, and turns about y. It looks down by this many radians.
pub const EYE: [f32; 3] = [0.0, 9.0, 0.0];
pub const PITCH: f32 = 0.3;
pub const SHADOW_DISTANCE: f32 = 150.0;
pub const SUN_INTENSITY: f32 = 1.5;
/// The ground's linear grey.
pub const GROUND_SHADE: f32 = 0.3;

pub const LAMP_RANGE: f32 = 14.0;
pub const SPOT_RANGE: f32 = 40.0;
/// The inner and the outer angle.
pub const SPOT_CONE: (f32, f32) = (0.4, 0.6);
/// A light's colour is what it gives at a distance of 1.
pub const SPOT_INTENSITY: f32 = 400.0;

/// The side of a square that gives each of `count` objects 9 square units.
pub fn side(count: usize) -> f32 {
    (count as f32).sqrt() * 3.0
}

fn fraction(purpose: Purpose, index: usize, lane: usize) -> f32 {
    random(purpose, index, lane) as f32
}

fn on_ground(purpose: Purpose, index: usize, count: usize, height: f32) -> [f32; 3] {
    let [x, _, z] = vector(purpose, index, side(count) / 2.0);
    [x, height, z]
}

/// The first hundredth of the objects are skinned, and walk on the spot.
pub fn foxes(count: usize) -> std::ops::Range<usize> {
    0..count / 100
}

/// The others are props.
pub fn props(count: usize) -> impl Iterator<Item = (usize, Prop)> {
    (foxes(count).end..count).map(move |index| {
        let (scale, [x, _, z]) =
            (0.6 + fraction(Purpose::Look, index, 0), vector(Purpose::Velocity, index, 1.0));
        let choice =
            |lane: usize, of: usize| (random(Purpose::Look, index, lane) * of as f64) as usize;
        let prop = Prop {
            pos: on_ground(Purpose::Place, index, count, scale / 2.0),
            yaw: fraction(Purpose::Look, index, 1) * TAU,
            scale,
            mesh: choice(2, MESHES),
            material: choice(3, MATERIALS),
            motion: (index % 5 == 0).then(|| ([x, 0.0, z], vector(Purpose::Spin, index, 2.0)[1])),
        };
        (index, prop)
    })
}

pub fn fox_place(index: usize, count: usize) -> [f32; 3] {
    on_ground(Purpose::Place, index, count, 0.0)
}

pub struct Prop {
    pub pos: [f32; 3],
    pub yaw: f32,
    pub scale: f32,
    pub mesh: usize,
    pub material: usize,
    /// For one in five: its velocity, and how fast it turns about y.
    pub motion: Option<([f32; 3], f32)>,
}

pub struct Finish {
    /// Linear. One material in twenty has an alpha below 1.
    pub color: [f32; 4],
    pub metallic: f32,
    pub roughness: f32,
    pub texture: usize,
}

pub fn material(index: usize) -> Finish {
    let [r, g, b, metallic, roughness] = from_fn(|lane| fraction(Purpose::Finish, index, lane));
    let alpha = if index.is_multiple_of(20) { 0.5 } else { 1.0 };
    Finish {
        color: [0.3 + 0.7 * r, 0.3 + 0.7 * g, 0.3 + 0.7 * b, alpha],
        metallic: metallic * 0.5,
        roughness: 0.4 + 0.6 * roughness,
        texture: index * 7 % TEXTURES,
    }
}

/// The sRGB texels of a check of two colours.
pub fn texture(index: usize) -> Vec<[u8; 4]> {
    let shade = |lane: usize| (128.0 + fraction(Purpose::Texture, index, lane) * 127.0) as u8;
    let colors = [0, 3].map(|first| [shade(first), shade(first + 1), shade(first + 2), 255]);
    let (side, check) = (TEXTURE_SIDE as usize, 2 << (index % 3));
    (0..side * side).map(|at| colors[(at % side / check + at / side / check) % 2]).collect()
}

#[derive(Default)]
pub struct Lump {
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    pub uvs: Vec<[f32; 2]>,
    pub indices: Vec<u32>,
}

/// A bumpy ball of about size 1, with 48 to 160 triangles.
pub fn mesh(index: usize) -> Lump {
    let (rings, around, mut lump) = (4 + index % 5, 6 + index / 5 % 5, Lump::default());
    for (ring, step) in (0..=rings).flat_map(|ring| (0..=around).map(move |step| (ring, step))) {
        let uv = [step as f32 / around as f32, ring as f32 / rings as f32];
        let ((sin_u, cos_u), (sin_v, cos_v)) =
            (libm::sincosf(uv[0] * TAU), libm::sincosf(uv[1] * PI));
        // The vertices that meet at a pole or at the seam share a bump.
        let bump = ring * around + if ring % rings == 0 { 0 } else { step % around };
        let radius = 0.4 + 0.2 * fraction(Purpose::Bump, index, bump);
        let normal = [sin_v * sin_u, cos_v, sin_v * cos_u];
        lump.positions.push(normal.map(|it| it * radius));
        lump.normals.push(normal);
        lump.uvs.push(uv);
        if ring < rings && step < around {
            let (top, below) = (ring * (around + 1) + step, (ring + 1) * (around + 1) + step);
            lump.indices
                .extend([top, below, below + 1, top, below + 1, top + 1].map(|it| it as u32));
        }
    }
    lump
}

/// The place and the colour of each point light, of which there is one for every hundred objects.
pub fn lamps(count: usize) -> impl Iterator<Item = ([f32; 3], [f32; 3])> {
    (0..count / 100).map(move |index| {
        let color = from_fn(|lane| 10.0 + 30.0 * fraction(Purpose::Lamp, index, 3 + lane));
        (on_ground(Purpose::Lamp, index, count, 3.0), color)
    })
}

/// The place and the direction of each of the four Spots, which stand ahead of the camera as it starts.
pub fn spots() -> [([f32; 3], [f32; 3]); 4] {
    [-18.0, -6.0, 6.0, 18.0].map(|x: f32| ([x, 14.0, -20.0 - x.abs()], [0.0, -1.0, -0.5]))
}
