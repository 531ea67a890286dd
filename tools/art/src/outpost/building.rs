//! A hall with windows, and a passage from it to the reactor's room, which has none.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3, vec3};
use kineo_core::Color;
use serde_json::json;

use super::{rod, slab, surfaces};
use crate::gltf::{Gltf, Material, Node};
use crate::shape::{Shape, around};

const WALL: u32 = 0xd6d0c4;
const DARK: u32 = 0x30353c;
const STEEL: u32 = 0xa8b0b8;
const ORANGE: u32 = 0xe0641c;
const CORE: Vec3 = vec3(-1.0, 0.0, -26.0);

/// Where each starts and ends along its wall, and its bottom and top.
type Opening = [f32; 4];
const DOOR: Opening = [-1.6, 1.6, 0.0, 3.1];
const SOUTH: [Opening; 4] =
    [[-8.4, -6.0, 1.0, 3.3], [-5.6, -3.2, 1.0, 3.3], [3.2, 5.6, 1.0, 3.3], [6.0, 8.4, 1.0, 3.3]];
const WEST: [Opening; 3] = [[3.4, 5.8, 1.0, 3.3], [6.4, 8.8, 1.0, 3.3], [9.4, 11.8, 1.0, 3.3]];
const PASSAGE: Opening = [4.0, 7.0, 0.0, 3.0];

/// A wall along x, 0.4 thick behind `z`. Its pieces have square edges, so that no light gets between them.
fn wall(from: f32, to: f32, z: f32, top: f32, openings: &[Opening]) -> Shape {
    let piece = |left, right, bottom, top| solid([left, bottom, z - 0.4], [right, top, z], WALL);
    let (mut shape, mut left) = (Shape::default(), from);
    for &[start, end, sill, lintel] in openings {
        let under = if sill > 0.0 { piece(start, end, 0.0, sill) } else { Shape::default() };
        shape = shape + piece(left, start, 0.0, top) + under + piece(start, end, lintel, top);
        left = end;
    }
    shape + piece(left, to, 0.0, top)
}

fn solid(min: [f32; 3], max: [f32; 3], color: u32) -> Shape {
    let (min, max) = (Vec3::from(min), Vec3::from(max));
    Shape::block(max - min, 0.0).moved(min.midpoint(max)).painted(color)
}

/// Turns what runs along +x to run along −z.
fn sideways(shape: Shape) -> Shape {
    shape.turned(Quat::from_rotation_y(FRAC_PI_2))
}

fn concrete() -> Shape {
    let front = [SOUTH[0], SOUTH[1], DOOR, SOUTH[2], SOUTH[3]];
    let hall = wall(-10.0, 10.0, -2.0, 4.6, &front)
        + wall(-10.0, 10.0, -13.0, 4.6, &[PASSAGE])
        + sideways(wall(2.4, 13.0, -9.6, 4.6, &WEST) + wall(2.4, 13.0, 10.0, 4.6, &[]))
        + solid([9.5, 0.0, -13.0], [9.6, 4.6, -2.4], 0xd82818)
        + solid([-10.3, 4.6, -13.7], [10.3, 5.2, -1.7], WALL);
    let passage = sideways(wall(13.4, 18.0, 4.0, 3.0, &[]) + wall(13.4, 18.0, 7.4, 3.0, &[]))
        + solid([3.6, 3.0, -18.0], [7.4, 3.4, -13.4], WALL);
    let reactor = wall(-8.4, 8.4, -18.0, 8.0, &[PASSAGE])
        + wall(-8.4, 8.4, -32.0, 8.0, &[])
        + sideways(wall(18.4, 32.0, -8.0, 8.0, &[]) + wall(18.4, 32.0, 8.4, 8.0, &[]))
        + solid([-8.7, 8.0, -32.7], [8.7, 8.8, -17.7], WALL);
    let buttress = |x: f32| slab([x - 0.35, 0.0, -2.1], [x + 0.35, 4.6, -1.3], 0xb8b0a4);
    let pillar =
        |x: f32, z: f32, top| slab([x - 0.35, 0.0, z - 0.35], [x + 0.35, top, z + 0.35], 0xb8b0a4);
    let tower = slab([10.0, 0.0, -9.0], [14.4, 9.0, -4.0], WALL)
        + slab([9.6, 10.5, -9.4], [14.8, 11.0, -3.6], WALL);
    let porch = slab([-4.0, -0.2, -2.0], [4.0, 0.08, 2.5], 0xb8b0a4);
    hall + passage
        + reactor
        + tower
        + porch
        + (buttress(2.4) + buttress(9.4) + pillar(3.2, -7.7, 4.6)).paired()
        + pillar(3.5, -22.5, 8.0)
        + pillar(-5.5, -25.0, 8.0)
}

/// The frame of a window or a door, in a wall along x.
fn frame([left, right, bottom, top]: Opening, z: f32) -> Shape {
    let bar = |a: [f32; 2], b: [f32; 2]| slab([a[0], a[1], z - 0.46], [b[0], b[1], z + 0.06], DARK);
    let sill = if bottom > 0.0 {
        bar([left, bottom - 0.06], [right, bottom + 0.06])
    } else {
        Shape::default()
    };
    sill + bar([left, top - 0.06], [right, top + 0.06])
        + [left, right]
            .map(|x| bar([x - 0.06, bottom - 0.07], [x + 0.06, top + 0.07]))
            .into_iter()
            .sum()
}

/// What is painted.
fn trim() -> Shape {
    let frames = SOUTH.into_iter().chain([DOOR]).map(|it| frame(it, -2.0)).sum::<Shape>()
        + sideways(WEST.into_iter().map(|it| frame(it, -9.6)).sum())
        + frame(PASSAGE, -13.0)
        + frame(PASSAGE, -18.0);
    let bands = slab([-10.38, 4.72, -13.78], [10.38, 5.08, -1.62], ORANGE)
        + slab([-8.78, 8.2, -32.78], [8.78, 8.6, -17.62], ORANGE)
        + slab([9.94, 7.4, -9.06], [14.46, 8.2, -3.94], ORANGE)
        + slab([10.2, 9.0, -8.8], [14.2, 10.5, -4.2], 0x182028);
    let canopy = slab([-3.0, 3.4, -2.0], [3.0, 4.35, 0.6], DARK)
        + rod(vec3(2.7, 0.0, 0.3), vec3(2.7, 3.4, 0.3), 0.09, ORANGE).paired();
    let panel = |x: f32| {
        let sheet =
            slab([-1.3, 0.0, -1.0], [1.3, 0.08, 1.0], 0x142850).turned(Quat::from_rotation_x(0.6));
        sheet.moved(vec3(x, 6.0, -4.0)) + rod(vec3(x, 5.2, -4.0), vec3(x, 6.0, -4.0), 0.08, DARK)
    };
    let beams =
        [-4.8, -7.7, -10.6].map(|z| slab([-9.6, 4.25, z - 0.15], [9.5, 4.62, z + 0.15], DARK));
    let locker = |at: u32| {
        let x = -8.6 + at as f32 * 0.85;
        slab([x, 0.1, -13.0], [x + 0.8, 2.2, -12.4], [0x2c6a78, 0x2c6a78, ORANGE][at as usize % 3])
            + slab([x + 0.1, 1.7, -12.42], [x + 0.7, 1.9, -12.38], DARK)
    };
    let plinth = Shape::lathe(&[(2.0, 0.0), (2.0, 0.35), (1.4, 0.5), (1.3, 1.1), (0.0, 1.1)], 12)
        + Shape::lathe(&[(0.0, 5.0), (1.3, 5.0), (1.5, 5.8), (0.8, 6.2), (0.8, 8.0)], 12);
    let console = slab([-0.6, 0.0, 2.9], [0.6, 1.15, 3.4], DARK);
    frames
        + bands
        + canopy
        + (plinth.painted(DARK) + console).moved(CORE)
        + [-7.6, -4.7, -1.8].map(panel).into_iter().chain(beams).chain((0..7).map(locker)).sum()
}

/// The tanks, the pipes and the mast.
fn steel() -> Shape {
    let tank = |z: f32| {
        let outline = [(1.5, 0.0), (1.5, 3.8), (1.5, 3.9), (1.2, 4.5), (0.6, 4.8), (0.0, 4.85)];
        let hoop = |y: f32| {
            Shape::lathe(&[(1.5, y), (1.56, y), (1.56, y + 0.14), (1.5, y + 0.14)], 24)
                .painted(DARK)
        };
        (Shape::lathe(&outline, 24).smoothed().painted(STEEL) + hoop(1.0) + hoop(3.0))
            .moved(vec3(-12.6, 0.0, z))
            + rod(vec3(-12.6, 4.0, z), vec3(-8.2, 4.0, z), 0.2, STEEL)
    };
    let leg = |side: u32, up: u32| {
        vec3(12.2, 11.0 + up as f32, -6.5) + around(side as f32 / 3.0) * (0.8 - up as f32 * 0.1)
    };
    let mast = (0..3).flat_map(|side| (0..7).map(move |up| (side, up))).map(|(side, up)| {
        let color = if up % 2 == 0 { ORANGE } else { 0xffffff };
        rod(leg(side, up), leg(side, up + 1), 0.05, color)
            + rod(leg(side, up), leg(side + 1, up + 1), 0.03, color)
    });
    let dish = Shape::lathe(
        &[(0.0, 0.0), (1.3, 0.25), (2.4, 0.9), (2.35, 0.95), (1.3, 0.35), (0.0, 0.1)],
        24,
    )
    .smoothed()
        + rod(Vec3::ZERO, Vec3::Y * 1.9, 0.06, DARK);
    let dish = dish.turned(Quat::from_rotation_arc(Vec3::Y, vec3(-0.6, 0.6, 0.5).normalize()));
    let pipe = |at: u32| {
        let out = around(at as f32 / 4.0 + 0.125);
        rod(CORE + out * 1.25 + Vec3::Y, CORE + out * 1.25 + Vec3::Y * 5.2, 0.09, STEEL)
            + rod(CORE + Vec3::Y * 6.7, CORE + out * 8.4 + Vec3::Y * 6.7, 0.22, STEEL)
    };
    tank(-20.0)
        + tank(-24.0)
        + mast.chain((0..4).map(pipe)).sum()
        + dish.moved(vec3(3.0, 11.0, -21.0))
        + rod(vec3(3.0, 8.8, -21.0), vec3(3.0, 11.0, -21.0), 0.3, STEEL)
}

pub fn add(gltf: &mut Gltf) {
    let floor = solid([-9.8, -0.2, -13.2], [9.8, 0.1, -2.0], 0xb4b0a8)
        + solid([3.8, -0.2, -18.2], [7.2, 0.1, -13.2], 0x80848c)
        + solid([-8.2, -0.2, -32.2], [8.2, 0.1, -18.2], 0x80848c);
    let tube = Shape::lathe(&[(1.05, 1.1), (1.05, 5.0)], 32).smoothed().moved(CORE);
    let volume = json!({
        "KHR_materials_transmission": {"transmissionFactor": 1},
        "KHR_materials_volume": {"thicknessFactor": 0.5, "attenuationColor": [0.6, 0.9, 1], "attenuationDistance": 1},
    });
    let mesh = Some(gltf.mesh(&[
        (concrete().tiled(4.0), surfaces::concrete()),
        (floor.tiled(3.0), surfaces::tiles()),
        (trim(), Material::new(0.0, 0.35)),
        (steel(), Material::new(0.7, 0.4)),
        (tube, Material { extensions: Some(volume), ..Material::new(0.0, 0.05) }),
    ]));
    gltf.node("Building", Node { mesh, ..Node::default() });

    let (warm, red) = (Color::rgb(1.0, 0.86, 0.7), Color::rgb(1.0, 0.12, 0.05));
    for (pos, color, intensity, range) in [
        (vec3(-5.0, 4.2, -7.7), warm, 38.0, 9.0),
        (vec3(5.5, 4.2, -7.7), warm, 38.0, 9.0),
        (vec3(0.0, 3.36, -0.7), warm, 5.0, 5.0),
        (vec3(5.5, 2.96, -15.7), red, 9.0, 4.2),
    ] {
        let glow = Material { emissive: Some(color * 5.0), ..Material::MATTE };
        let mesh = Some(gltf.mesh(&[(slab([-0.7, -0.04, -0.1], [0.7, 0.06, 0.1], 0), glow)]));
        let parent = Some(gltf.node("Decor.Lamp", Node { pos, mesh, ..Node::default() }));
        let light = Some((color, intensity, range));
        gltf.node("Bulb", Node { parent, pos: Vec3::Y * -0.7, light, ..Node::default() });
    }
    let mut mark = |name: &str, pos, turn: f32, scale| {
        let rot = Quat::from_rotation_y(turn);
        gltf.node(name, Node { pos, rot, scale: Some(scale), ..Node::default() });
    };
    let size = |[left, right, bottom, top]: Opening| vec3(right - left, top - bottom, 0.04);
    SOUTH.into_iter().for_each(|it| mark("Pane", vec3(it[0] + 1.2, 2.15, -2.2), 0.0, size(it)));
    WEST.into_iter()
        .for_each(|it| mark("Pane", vec3(-9.8, 2.15, -it[0] - 1.2), -FRAC_PI_2, size(it)));
    mark("Core", CORE + Vec3::Y * 3.05, 0.0, Vec3::ONE);
    mark("Switch", CORE + vec3(0.0, 1.15, 3.15), 0.0, Vec3::ONE);
    mark("Sign", vec3(0.0, 3.87, 0.62), 0.0, Vec3::splat(0.62));
    mark("ReflectionProbe", vec3(0.0, 2.35, -7.7), 0.0, vec3(9.6, 2.25, 5.3));
    mark("ReflectionProbe", vec3(5.5, 1.55, -15.7), 0.0, vec3(1.5, 1.45, 2.7));
    mark("ReflectionProbe", vec3(0.0, 4.05, -25.2), 0.0, vec3(8.0, 3.95, 6.8));
    mark("LightProbes", vec3(0.0, 4.0, -15.5), 0.0, vec3(10.0, 4.0, 16.5));
}
