//! A level: a floating island with a hut, a campfire that gives light, coins and a spawn point.
//! Its ground is at y = 0.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3, vec3};
use kineo_core::{Color, Rng};
use serde_json::json;

use crate::gltf::{Gltf, Material, Node};
use crate::noise::white;
use crate::shape::{Shape, around};

const WOOD: u32 = 0x7a4a2b;

pub fn glb() -> Vec<u8> {
    let mut gltf = Gltf::default();
    let mut rng = Rng::new(4);
    let mesh = Some(gltf.mesh(&[(ground(), Material::MATTE)]));
    let parent = Some(gltf.node("Island", Node { mesh, ..Node::default() }));

    // Each with the places where it stands, as turns from the front and distances from the middle.
    let pines = [
        (0.27, 6.0),
        (0.33, 5.2),
        (0.385, 6.1),
        (0.45, 5.6),
        (0.51, 6.2),
        (0.68, 6.1),
        (0.74, 5.5),
        (0.8, 6.2),
    ];
    let rocks = [(0.14, 6.0), (0.17, 6.3), (0.3, 4.3), (0.71, 4.7), (0.88, 6.1)];
    let flowers = [
        (0.03, 5.8),
        (0.09, 4.9),
        (0.21, 5.2),
        (0.24, 2.6),
        (0.42, 4.2),
        (0.78, 4.4),
        (0.84, 5.2),
        (0.94, 5.3),
        (0.9, 2.4),
    ];
    for (name, shape, places) in [
        ("Pine", pine(), &pines[..]),
        ("Rock", rock(), &rocks),
        ("Flowers", flower_patch(), &flowers),
    ] {
        let mesh = Some(gltf.mesh(&[(shape, Material::MATTE)]));
        for (number, &(turns, distance)) in places.iter().enumerate() {
            let (pos, scale) = (around(turns) * distance, Some(rng.range(0.75..1.25)));
            let rot = Quat::from_rotation_y(rng.range(0.0..6.0));
            let node =
                Node { parent, mesh, pos, rot, scale: scale.map(Vec3::splat), ..Node::default() };
            gltf.node(&format!("{name}.{number:03}"), node);
        }
    }
    add_hut(&mut gltf);
    add_campfire(&mut gltf);

    let mesh = Some(gltf.mesh(&[(coin(), glowing(Color::hex(0xffb020) * 0.35, 0.6))]));
    for (number, value) in [1, 1, 5, 1, 1, 10].into_iter().enumerate() {
        let pos = around(0.9 + 0.105 * number as f32) * 3.5 + Vec3::Y * 0.6;
        let (scale, extras) =
            (Some(Vec3::splat(0.9 + 0.07 * value as f32)), Some(json!({"value": value})));
        gltf.node(
            &format!("Coin.{number:03}"),
            Node { mesh, pos, scale, extras, ..Node::default() },
        );
    }
    gltf.node(
        "Spawn",
        Node { pos: vec3(-2.0, 0.0, 0.8), rot: Quat::from_rotation_y(0.6), ..Node::default() },
    );
    gltf.glb()
}

fn glowing(color: Color, metallic: f32) -> Material {
    Material { emissive: Some(color), ..Material::new(metallic, 0.4) }
}

/// Facets of slightly different shades between two colours.
fn mottled(shape: Shape, one: u32, other: u32) -> Shape {
    shape.painted_by(|at| Color::hex(one).lerp(Color::hex(other), white(at)))
}

fn ground() -> Shape {
    let turf =
        [(6.8, -0.45), (7.25, -0.35), (7.0, 0.0), (5.2, 0.0), (3.4, 0.0), (1.6, 0.0), (0.0, 0.0)];
    let cliff = [(0.0, -5.0), (2.2, -4.0), (4.6, -2.8), (6.2, -1.5), (6.7, -0.25)];
    let stones = (0..4).map(|step| {
        let slab = Shape::lathe(&[(0.3, 0.0), (0.26, 0.04), (0.0, 0.04)], 6);
        slab.moved(vec3(-1.95, 0.0, -2.45) + vec3(0.3, 0.0, 0.5) * step as f32)
    });
    mottled(Shape::lathe(&turf, 20).roughened(vec3(0.2, 0.0, 0.2)), 0x6fb04a, 0x82bf52)
        + mottled(Shape::lathe(&cliff, 14).roughened(vec3(0.25, 0.12, 0.25)), 0x8a6248, 0x6e5040)
        + stones.sum::<Shape>().roughened(vec3(0.05, 0.0, 0.05)).painted(0xc9c0ae)
}

fn pine() -> Shape {
    let tiers = [(1.0, 0.55, 0x2c7a4b), (0.78, 1.3, 0x358a52), (0.55, 2.0, 0x43995a)];
    let boughs = tiers.map(|(radius, y, color)| {
        Shape::cone(radius, 1.3, 7).moved(Vec3::Y * y).roughened(Vec3::splat(0.06)).painted(color)
    });
    Shape::lathe(&[(0.2, 0.0), (0.14, 0.7)], 6).painted(WOOD) + boughs.into_iter().sum()
}

fn rock() -> Shape {
    let lump = Shape::ball(vec3(0.55, 0.42, 0.45), 6).moved(Vec3::Y * 0.15);
    mottled(lump.roughened(Vec3::splat(0.08)), 0x8d929c, 0xa5a9b0)
}

fn flower_patch() -> Shape {
    let flowers = [(0.0, 0.26, 0xffffff), (0.35, 0.18, 0xffd84a), (0.7, 0.22, 0xff8fa8)];
    let flower = |(turns, height, color): (f32, f32, u32)| {
        let bloom =
            Shape::ball(vec3(0.075, 0.045, 0.075), 5).moved(Vec3::Y * height).painted(color);
        (Shape::cone(0.03, height, 3).painted(0x3f8f45) + bloom).moved(around(turns) * 0.2)
    };
    flowers.map(flower).into_iter().sum()
}

fn coin() -> Shape {
    let outline = [
        (0.0, -0.025),
        (0.15, -0.025),
        (0.17, -0.045),
        (0.23, -0.035),
        (0.23, 0.035),
        (0.17, 0.045),
        (0.15, 0.025),
        (0.0, 0.025),
    ];
    Shape::lathe(&outline, 10).turned(Quat::from_rotation_x(FRAC_PI_2)).painted(0xffc843)
}

fn add_hut(gltf: &mut Gltf) {
    let walls = Shape::lathe(&[(1.35, 0.0), (1.35, 0.25), (1.28, 0.25), (1.2, 1.9)], 10)
        .painted_by(|at| Color::hex(if at.y < 0.26 { 0x8d929c } else { 0xf3e3c3 }));
    let roof = [(0.0, 1.8), (1.75, 1.7), (1.75, 1.82), (1.1, 2.4), (0.5, 3.1), (0.0, 3.9)];
    let roof = mottled(Shape::lathe(&roof, 10).roughened(Vec3::splat(0.04)), 0xc9483c, 0xd95a45);
    let chimney = Shape::block(vec3(0.35, 1.0, 0.35), 0.04).moved(vec3(0.85, 2.7, -0.2));
    let on_both_sides = |shape: Shape| {
        shape.moved(vec3(0.0, 1.1, 1.17)).turned(Quat::from_rotation_y(FRAC_PI_2 * 0.8)).paired()
    };
    let frames = on_both_sides(Shape::block(vec3(0.52, 0.6, 0.12), 0.03)).painted(WOOD);
    let panes = on_both_sides(Shape::block(vec3(0.38, 0.46, 0.14), 0.0)).painted(0xffd890);
    let mesh = gltf.mesh(&[
        (walls + roof + chimney.painted(0x8d929c) + frames, Material::MATTE),
        (panes, glowing(Color::hex(0xffb85c) * 2.0, 0.0)),
    ]);
    let (pos, rot) = (vec3(-2.8, 0.0, -3.9), Quat::from_rotation_y(0.55));
    let hut = gltf.node("Hut", Node { mesh: Some(mesh), pos, rot, ..Node::default() });

    // The door's origin is at its hinge.
    let plank = |at: u32| {
        Shape::block(vec3(0.23, 1.4, 0.1), 0.02).moved(vec3(0.115 + 0.23 * at as f32, 0.7, 0.0))
    };
    let knob = Shape::ball(Vec3::splat(0.05), 6).moved(vec3(0.58, 0.7, 0.08)).painted(0xffc843);
    let door = (0..3).map(plank).sum::<Shape>().painted(WOOD) + knob;
    let mesh = Some(gltf.mesh(&[(door, Material::MATTE)]));
    gltf.node(
        "Door",
        Node { parent: Some(hut), mesh, pos: vec3(-0.345, 0.0, 1.27), ..Node::default() },
    );
}

fn add_campfire(gltf: &mut Gltf) {
    let stones =
        (0..8).map(|at| rock().scaled(Vec3::splat(0.3)).moved(around(at as f32 / 8.0) * 0.55));
    let logs = (0..3).map(|at| {
        let log = Shape::tube(&[(vec3(0.0, 0.04, 0.42), 0.07), (vec3(0.0, 0.25, -0.05), 0.06)], 5);
        log.turned(Quat::from_rotation_y(at as f32 * 2.1)).painted(0x4a2c1c)
    });
    let tongue = |size: f32, pos: Vec3| {
        let outline = [(0.0, 0.0), (0.2, 0.18), (0.12, 0.45), (0.0, 0.8)];
        Shape::lathe(&outline, 5).scaled(Vec3::splat(size)).moved(pos).roughened(Vec3::splat(0.02))
    };
    let flames = tongue(1.0, Vec3::Y * 0.12) + tongue(0.6, vec3(0.16, 0.12, 0.06)).paired();
    let mesh = Some(gltf.mesh(&[
        (stones.chain(logs).sum(), Material::MATTE),
        (flames.painted(0x201008), glowing(Color::hex(0xff8a24) * 4.0, 0.0)),
    ]));
    let parent =
        Some(gltf.node("Campfire", Node { mesh, pos: vec3(0.4, 0.0, 0.2), ..Node::default() }));
    let light = Some((Color::hex(0xffa04d), 12.0, 9.0));
    gltf.node("Firelight", Node { parent, light, pos: Vec3::Y * 1.1, ..Node::default() });
}
