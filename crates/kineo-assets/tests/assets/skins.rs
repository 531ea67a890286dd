//! Joints and weights.

use glam::{Mat4, Vec3};
use kineo_core::Animation;
use serde_json::{Value, json};

use crate::builder::*;

/// A triangle whose corners follow the joint "Hip", the joint "Knee", and both.
pub fn leg() -> Gltf {
    let mut file = Gltf::triangle().with(
        "nodes",
        json!([
            {"name": "Leg", "mesh": 0, "skin": 0, "translation": [0, 0, 50]},
            {"name": "Knee", "translation": [1, 0, 0]},
            {"name": "Hip", "children": [1]},
        ]),
    );
    file.attribute("JOINTS_0", "VEC4", &[0_u8, 1, 200, 200].repeat(3));
    file.attribute("WEIGHTS_0", "VEC4", &[1_f32, 0., 0., 0., 0., 1., 0., 0., 3., 1., 0., 0.]);
    let binds = [Mat4::IDENTITY, Mat4::from_translation(Vec3::NEG_X)].map(|it| it.to_cols_array());
    let binds = file.accessor("MAT4", binds.as_flattened());
    file.push("skins", json!({"joints": [2, 1], "inverseBindMatrices": binds}));
    file.clip("kick", (1, "translation"), "STEP", &[0.0], &[1.0, 0.0, 4.0]);
    file
}

fn depths(file: &Gltf, name: &str) -> Vec<f32> {
    points(&file.load().mesh(name), &Animation::new("kick", 0.0))
        .iter()
        .map(|point| point.z)
        .collect()
}

#[test]
fn joints_given_as_bytes_place_the_vertices_and_the_node_does_not() {
    assert_eq!(leg().mesh().bounds.max, Vec3::new(1.0, 1.0, 0.0));
    assert_eq!(depths(&leg(), "model.glb"), [0.0, 4.0, 1.0]);
}

#[test]
fn weights_add_up_to_one_and_unused_joints_are_in_range() {
    let influence = leg().loaded_primitive().influences[2];
    assert_eq!((influence.joints, influence.weights), ([0, 1, 0, 0], [0.75, 0.25, 0.0, 0.0]));
}

#[test]
fn joint_data_on_a_node_with_no_skin_is_ignored() {
    let mut file = leg();
    file.push("nodes", json!({"mesh": 0, "translation": [0, 0, 7]}));
    assert_eq!(depths(&file, "model.glb"), [0.0, 4.0, 1.0, 7.0, 7.0, 7.0]);
    let part = &file.mesh().parts[1];
    assert!(part.skin.is_none() && part.primitive.influences.is_empty());
}

#[test]
fn a_skin_on_a_mesh_with_no_joint_data_is_ignored() {
    let file = leg().with("meshes/0/primitives/0/attributes", json!({"POSITION": 0}));
    assert_eq!(depths(&file, "model.glb"), [50.0; 3]);
}

#[test]
fn a_vertex_with_no_weight_follows_its_first_joint() {
    let mut file = leg();
    file.attribute("JOINTS_0", "VEC4", &[1_u16, 0, 0, 0].repeat(3));
    file.attribute("WEIGHTS_0", "VEC4", &[0_u8; 12]);
    assert_eq!(depths(&file, "model.glb"), [4.0; 3]);
}

#[test]
fn a_vertex_may_have_eight_joints_of_a_thousand() {
    let joints = (0..1000).map(|at| json!({"translation": [0, 0, at]}));
    let nodes: Value = joints.chain([json!({"mesh": 0, "skin": 0})]).collect();
    let mut file = Gltf::triangle().with("nodes", nodes);
    file.push("skins", json!({"joints": Vec::from_iter(0..1000)}));
    for (set, joints) in [[0_u16, 1, 2, 3], [996, 997, 998, 999]].into_iter().enumerate() {
        file.attribute(&format!("JOINTS_{set}"), "VEC4", &joints.repeat(3));
        file.attribute(&format!("WEIGHTS_{set}"), "VEC4", &[32_u8; 12]);
    }
    assert_eq!((file.mesh().bounds.max.z, file.loaded_primitive().influences.len()), (499.5, 6));
}

#[test]
fn joints_outside_the_scene_still_work_but_draw_nothing() {
    let file = leg().with("scenes", json!([{"nodes": [0]}])).with("nodes/1/mesh", json!(0));
    assert_eq!(depths(&file, "model.glb"), [0.0, 4.0, 1.0]);
}

#[test]
fn a_skinned_node_drawn_alone_brings_its_skeleton_into_its_own_space() {
    assert_eq!(
        depths(&leg().with("nodes/1/mesh", json!(0)), "model.glb#Leg"),
        [-50.0, -46.0, -49.0]
    );
}
