//! The assets of outpost.

mod building;
mod desert;
mod pictures;
mod props;
mod sentry;
mod sounds;
mod surfaces;

use glam::{Quat, Vec3, vec3};

use crate::Recipe;
use crate::gltf::{Gltf, Node};
use crate::shape::Shape;

pub const FILES: &[Recipe] = &[
    ("icon.png", crate::icons::outpost),
    ("crate.glb", crate::examples::crate_box::glb),
    ("level.glb", level),
    ("props.glb", props::glb),
    ("sentry.glb", sentry::glb),
    ("dusk.cube", pictures::dusk),
    ("hole.png", pictures::hole),
    ("puff.png", pictures::puff),
    ("ripples.png", pictures::ripples),
    ("scorch.png", pictures::scorch),
    ("sky.png", pictures::sky),
    ("tufts.png", pictures::tufts),
    ("sounds/blast.flac", sounds::blast),
    ("sounds/bolt.flac", sounds::bolt),
    ("sounds/clang.flac", sounds::clang),
    ("sounds/glass.flac", sounds::glass),
    ("sounds/hum.flac", sounds::hum),
    ("sounds/hurt.flac", sounds::hurt),
    ("sounds/shot.flac", sounds::shot),
    ("sounds/win.flac", sounds::win),
    ("sounds/wind.flac", sounds::wind),
];

/// Where the sun is.
const SUN: Vec3 = vec3(-0.8, 0.33, 0.42);

/// A box between two corners, with its edges cut a little.
fn slab(min: [f32; 3], max: [f32; 3], color: u32) -> Shape {
    let (min, max) = (Vec3::from(min), Vec3::from(max));
    let bevel = ((max - min).min_element() * 0.2).min(0.04);
    Shape::block(max - min, bevel).moved(min.midpoint(max)).painted(color)
}

/// A smooth rod between two points.
fn rod(from: Vec3, to: Vec3, radius: f32, color: u32) -> Shape {
    let (way, length) = (to - from).normalize_and_length();
    let side = Shape::lathe(&[(radius, 0.0), (radius, length)], 12).smoothed();
    let ends = Shape::lathe(&[(0.0, 0.0), (radius, 0.0)], 12)
        + Shape::lathe(&[(radius, length), (0.0, length)], 12);
    (side + ends).turned(Quat::from_rotation_arc(Vec3::Y, way)).moved(from).painted(color)
}

/// The level, with an empty node for each thing that the game places itself.
fn level() -> Vec<u8> {
    let mut gltf = Gltf::compact();
    desert::add(&mut gltf);
    building::add(&mut gltf);
    let mut mark = |name: &str, [x, y, z, turn]: [f32; 4]| {
        let (pos, rot) = (vec3(x, y, z), Quat::from_rotation_y(turn));
        gltf.node(name, Node { pos, rot, ..Node::default() });
    };
    mark("Start", [-9.0, 0.1, 22.5, -0.42]);
    let posts = [
        [3.0, 3.0],
        [8.5, 6.0],
        [-5.0, 1.0],
        [-6.0, -10.5],
        [6.0, -8.0],
        [-5.5, -21.5],
        [4.0, -29.0],
    ];
    posts.into_iter().for_each(|[x, z]| mark("Sentry", [x, 0.1, z, 0.0]));
    for [x, z] in [[4.5, 9.0], [-12.5, 2.5], [0.0, -8.5], [-6.5, -29.5]] {
        for [along, up, turn] in [[-0.56, 0.0, 0.1], [0.56, 0.0, -0.06], [0.05, 1.0, 0.35]] {
            mark("Crate", [x + along, 0.6 + up, z, turn]);
        }
    }
    gltf.glb()
}
