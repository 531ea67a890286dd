//! Poses, mostly of a small skeleton whose joints' places can be worked out.

mod borrowing;
pub mod keys;
mod layers;
mod modifiers;
mod root_motion;

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3, vec3};
use kineo_assets::MeshAsset;
use kineo_core::Animation;
use kineo_core::scene::id::hash_name;
use serde_json::json;

use crate::builder::*;

const HIPS: usize = 1;
const SPINE: usize = 2;
const HEAD: usize = 3;
const THIGH: usize = 4;

/// The hips are at a height of 2. Each other joint is 1 above or below its parent, but for the thigh.
fn skeleton() -> Gltf {
    let joint = |name: &str, y: f32, children: &[usize]| json!({"name": name, "translation": [0.0, y, 0.0], "children": children});
    let nodes = json!([
        joint("Rig", 0.0, &[HIPS]),
        joint("Hips", 2.0, &[SPINE, THIGH]),
        joint("Spine", 1.0, &[HEAD]),
        {"name": "Head", "translation": [0, 1, 0], "mesh": 0},
        joint("Thigh", 0.0, &[5]),
        joint("Shin", -1.0, &[6]),
        joint("Foot", -1.0, &[]),
    ]);
    Gltf::triangle().with("nodes", nodes)
}

/// Adds a clip of one second, in which each node goes from one value to another.
fn add_clip(file: &mut Gltf, name: &str, tracks: &[(usize, &str, &[f32])]) {
    let (mut samplers, mut channels) = (Vec::new(), Vec::new());
    for &(node, path, values) in tracks {
        let input = file.accessor("SCALAR", &[0.0_f32, 1.0]);
        let output = file.accessor(if path == "rotation" { "VEC4" } else { "VEC3" }, values);
        channels.push(json!({"sampler": samplers.len(), "target": {"node": node, "path": path}}));
        samplers.push(json!({"input": input, "output": output}));
    }
    file.push("animations", json!({"name": name, "samplers": samplers, "channels": channels}));
}

/// The keys of a quarter turn.
fn quarter(axis: Vec3) -> Vec<f32> {
    [Quat::IDENTITY, Quat::from_axis_angle(axis, FRAC_PI_2)]
        .iter()
        .flat_map(|it| it.to_array())
        .collect()
}

fn matrix(mesh: &MeshAsset, animation: &Animation, joint: &str) -> glam::Affine3A {
    posed(mesh, animation).nodes[mesh.node_named(hash_name(joint)).unwrap() as usize]
}

fn place(mesh: &MeshAsset, animation: &Animation, joint: &str) -> Vec3 {
    matrix(mesh, animation, joint).translation.into()
}
