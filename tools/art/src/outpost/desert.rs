//! The sand, the pond, the cliffs and the plants.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use kineo_core::{Color, Rng};

use super::{slab, surfaces};
use crate::gltf::{Gltf, Material, Node};
use crate::noise::{fractal, ramp, smooth};
use crate::shape::{Corner, Shape, around};

const POND: Vec2 = vec2(-5.0, 13.0);

/// 1 at the pond's rim.
fn from_pond(at: Vec2) -> f32 {
    ((at - POND) / vec2(8.5, 7.0)).length() + (smooth((at * 0.3).extend(0.0)) - 0.5) * 0.25
}

fn height(at: Vec2) -> f32 {
    let outside = ((at - vec2(0.0, -5.0)).abs() - vec2(17.0, 30.0)).max(Vec2::ZERO).length();
    let dunes = fractal((at * 0.05).extend(0.0), 3) * 7.0 * ramp(0.0, 30.0, outside);
    dunes - 0.9 * ramp(1.1, 0.45, from_pond(at))
}

/// Its cells grow towards the horizon.
fn sand() -> Shape {
    let corner = |x: i32, z: i32| {
        let at = vec2(x as f32, z as f32).map(|it| it * 0.9 + it * it * it * it * it * 1.5e-6)
            + vec2(-3.0, 8.0);
        let slope = |by: Vec2| height(at - by * 0.3) - height(at + by * 0.3);
        let dry =
            Color::hex(0xd8a468).lerp(Color::hex(0xbe7f4e), fractal((at * 0.16).extend(5.0), 3));
        Corner {
            pos: vec3(at.x, height(at), at.y),
            normal: vec3(slope(Vec2::X), 0.6, slope(Vec2::Y)).normalize(),
            uv: at / 3.5,
            color: dry.lerp(Color::hex(0x7d6a48), ramp(1.05, 0.85, from_pond(at))),
            ..Corner::default()
        }
    };
    let cells = (-45..45).flat_map(|x| (-45..45).map(move |z| (x, z)));
    let triangles = cells.flat_map(|(x, z)| {
        let [a, b, c, d] = [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(i, j)| corner(x + i, z + j));
        [[a, b, c], [a, c, d]]
    });
    Shape { triangles: triangles.collect() }
}

/// A flat-topped rock in layers, on a skirt of scree.
fn mesa([x, z, radius, top]: [f32; 4]) -> Shape {
    let outline = [
        (1.7, -0.05),
        (1.35, 0.2),
        (1.08, 0.4),
        (1.0, 0.43),
        (1.0, 0.55),
        (0.94, 0.57),
        (0.95, 0.7),
        (0.88, 0.72),
        (0.86, 0.86),
        (0.9, 0.88),
        (0.86, 0.98),
        (0.7, 1.0),
        (0.0, 1.02),
    ];
    let ring = |(width, up): (f32, f32)| {
        let point = |side: u32| {
            let out = around(side as f32 / 40.0);
            let bulge = 0.45 + 1.1 * fractal(out * 2.0 + vec3(x, up * 0.5, z), 3);
            out * radius * width * bulge + vec3(x, up * top, z)
        };
        (0..40).map(point).collect()
    };
    Shape::loft(&outline.map(ring)).roughened(vec3(0.02, 0.008, 0.02) * radius).painted_by(|at| {
        let layer =
            Color::hex(0x9a4a30).lerp(Color::hex(0xd08e5c), smooth(Vec3::Y * at.y / top * 13.0));
        Color::hex(0xc48650).lerp(layer, ramp(0.1, 0.4, at.y / top))
    })
}

fn standing(at: Vec2) -> Vec3 {
    vec3(at.x, height(at), at.y)
}

fn boulder([x, z, size]: [f32; 3]) -> Shape {
    let ball = Shape::ball(vec3(1.0, 0.66, 0.8) * size, 8).turned(Quat::from_rotation_y(x * z));
    let rock =
        ball.moved(standing(vec2(x, z)) + Vec3::Y * size * 0.2).roughened(Vec3::splat(size * 0.14));
    rock.painted_by(|at| Color::hex(0x8c5038).lerp(Color::hex(0xb87c58), smooth(at * 2.0)))
}

/// Its trunk, and its fronds.
fn palm([x, z, tall, lean]: [f32; 4]) -> [Shape; 2] {
    let along =
        |t: f32| standing(vec2(x, z)) + around(lean) * t * t * 1.4 + Vec3::Y * (t * tall - 0.2);
    let rings = (0..=20)
        .map(|at| (along(at as f32 / 20.0), 0.2 - at as f32 * 0.004 + (at % 2) as f32 * 0.025));
    let mut fronds = Shape::default();
    for at in 0..17 {
        let (out, rise) = (around(at as f32 * 0.382 + x), 2.7 - at as f32 * 0.16);
        let rib = |t: f32| along(1.0) + out * t * 2.5 + Vec3::Y * (rise - 2.1 * t) * t;
        for (leaf, sign) in (1..16).flat_map(|leaf| [(leaf, 1.0), (leaf, -1.0)]) {
            let t = leaf as f32 / 16.0;
            let reach = (out.cross(Vec3::Y) * sign + out * 0.5 - Vec3::Y * 0.5)
                * (0.2 + 1.5 * t * (1.0 - t));
            let [a, b, c] = [rib(t), rib(t + 0.066), rib(t) + reach];
            let color = Color::hex(0x3f6a28).lerp(Color::hex(0x8a9a3a), at as f32 / 20.0);
            for corners in [[a, b, c], [b, a, c]] {
                let normal = (corners[1] - corners[0]).cross(c - a).normalize();
                fronds.triangles.push(corners.map(|pos| Corner {
                    pos,
                    normal,
                    color,
                    ..Corner::default()
                }));
            }
        }
    }
    [Shape::tube(&Vec::from_iter(rings), 7).painted(0x7a5a3c), fronds]
}

pub fn add(gltf: &mut Gltf) {
    let mesas = [
        [-46.0, -78.0, 24.0, 34.0],
        [20.0, -120.0, 30.0, 44.0],
        [66.0, -48.0, 20.0, 36.0],
        [52.0, -66.0, 7.0, 42.0],
        [84.0, 10.0, 26.0, 27.0],
        [-110.0, -40.0, 26.0, 22.0],
        [30.0, 90.0, 34.0, 26.0],
        [-40.0, 120.0, 26.0, 24.0],
        [130.0, -150.0, 50.0, 48.0],
        [-30.0, -210.0, 44.0, 60.0],
        [-190.0, 60.0, 50.0, 30.0],
    ];
    let boulders = [
        [-12.6, 16.6, 1.1],
        [-11.2, 17.9, 0.5],
        [2.6, 15.5, 1.0],
        [3.6, 16.6, 0.55],
        [-3.2, 18.4, 0.45],
        [-8.5, 7.0, 0.7],
        [13.0, 13.0, 2.0],
        [15.5, 10.0, 1.2],
        [-17.0, 7.0, 2.2],
        [-18.0, -8.0, 1.6],
        [9.0, 22.0, 1.4],
        [-17.0, 24.0, 1.8],
    ];
    let palms = [
        [-13.2, 10.0, 6.4, 0.2],
        [-11.6, 6.6, 4.8, 0.05],
        [4.8, 14.0, 5.6, 0.7],
        [6.0, 17.5, 7.0, 0.9],
    ]
    .map(palm);
    let [trunks, fronds] =
        [0, 1].map(|part| palms.iter().map(|it| it[part].clone()).sum::<Shape>());
    let side = |min, max| slab(min, max, 0xffffff);
    let fence = side([21.0, -2.0, -38.0], [22.0, 12.0, 28.0]).paired()
        + side([-22.0, -2.0, 27.0], [22.0, 12.0, 28.0])
        + side([-22.0, -2.0, -38.0], [22.0, 12.0, -37.0]);
    for (name, shape, material) in [
        ("Sand", sand(), surfaces::sand()),
        ("Rocks", boulders.into_iter().map(boulder).sum::<Shape>() + trunks, Material::MATTE),
        ("Decor.Mesas", mesas.into_iter().map(mesa).sum(), Material::new(0.0, 1.0)),
        ("Decor.Fronds", fronds, Material::new(0.0, 0.6)),
        ("Fence", fence, Material::MATTE),
    ] {
        let mesh = Some(gltf.mesh(&[(shape, material)]));
        gltf.node(name, Node { mesh, ..Node::default() });
    }
    let scale = Some(vec3(20.0, 1.0, 17.0));
    gltf.node("Water", Node { pos: vec3(POND.x, -0.2, POND.y), scale, ..Node::default() });

    let mut rng = Rng::new(4);
    for _ in 0..1400 {
        let pos = standing(vec2(rng.range(-26.0..26.0), rng.range(-4.0..30.0)));
        let at_shore = (0.88..1.12).contains(&from_pond(pos.xz()));
        let is_clear = pos.z > 4.5 || pos.x.abs() > 15.0;
        if is_clear && pos.y > -0.3 && rng.chance(if at_shore { 0.8 } else { 0.08 }) {
            let scale = Some(Vec3::splat(rng.range(0.45..0.95)));
            gltf.node(
                if at_shore { "Reeds" } else { "Grass" },
                Node { pos, scale, ..Node::default() },
            );
        }
    }
}
