//! Scenes, node trees, instances, lights, and nodes as meshes of their own.

use std::f32::consts::FRAC_1_SQRT_2;
use std::sync::Arc;

use glam::{Vec3, vec3};
use kineo_core::scene::id::hash_name;
use kineo_core::{Animation, AssetErrorKind, Color, Light, LightKind, Mesh};
use serde_json::{Value, json};

use crate::builder::*;

const QUARTER_TURN_Y: [f32; 4] = [0.0, FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2];

fn house() -> Gltf {
    Gltf::triangle().with(
        "nodes",
        json!([
            {"name": "Knob", "mesh": 0, "translation": [0, 0, 1], "extras": {"locked": true}},
            {"name": "Door", "mesh": 0, "translation": [5, 0, 0], "children": [0]},
            {"name": "House", "scale": [2, 2, 2], "children": [1, 3, 4, 5]},
            {"name": "Door", "mesh": 0, "scale": [3, 3, 3]},
            {"mesh": 0},
            {"name": "Spawn"},
        ]),
    )
}

#[test]
fn children_listed_before_their_parents_are_placed_under_them() {
    let game = house().load();
    let info = game.manifest.mesh("model.glb").unwrap();
    let tree: Vec<_> = info.nodes().iter().map(|node| (node.name(), node.parent())).collect();
    let top = Some(0);
    assert_eq!(
        tree,
        [
            ("House", None),
            ("Door", top),
            ("Knob", Some(1)),
            ("Door", top),
            ("", top),
            ("Spawn", top)
        ]
    );
    let knob = info.node("Knob").unwrap();
    assert_eq!((knob.pose().pos, knob.scale()), (vec3(10.0, 0.0, 2.0), Vec3::splat(2.0)));
    assert_eq!(knob.local_matrix().w_axis.truncate(), Vec3::Z);
    assert_eq!(knob.extras(), Some(r#"{"locked":true}"#));
    assert_eq!((info.triangles(), info.bounds().max), (4, vec3(12.0, 6.0, 2.0)));
    let mesh = game.mesh("model.glb");
    assert_eq!(
        ["Door", "Knob", "", "Roof"].map(|it| mesh.node_named(hash_name(it))),
        [Some(1), Some(2), None, None]
    );
}

#[test]
fn a_named_node_is_a_mesh_at_the_origin_that_shares_its_primitives() {
    let game = house().load();
    let door = game.mesh("model.glb#Door");
    assert_eq!((door.bounds.min, door.bounds.max, door.triangles()), (Vec3::ZERO, Vec3::ONE, 2));
    assert!(Arc::ptr_eq(&door.parts[0].primitive, &game.mesh("model.glb").parts[0].primitive));
    assert!(Arc::ptr_eq(&door, &game.mesh("model.glb#Door")));
    assert!(game.mesh("model.glb#Spawn").parts.is_empty());
}

#[test]
fn every_node_that_draws_has_a_mesh_of_its_own_named_or_not() {
    let game = house().load();
    let nodes = game.manifest.mesh("model.glb").unwrap().nodes().iter();
    let triangles =
        nodes.map(|node| node.mesh().map(|id| game.library.mesh(id).unwrap().triangles()));
    assert_eq!(Vec::from_iter(triangles), [Some(4), Some(2), Some(1), Some(1), Some(1), None]);
}

#[test]
fn listing_a_node_loads_its_file_and_a_wrong_name_is_an_error() {
    let mut game = Game::new();
    game.write("a#b.GLB", house().glb());
    game.load("level", ["a#b.GLB#Door", "a#b.GLB#door", "a#b.GLB#Roof", "gone.glb#Door"]);
    let door = game.manifest.mesh("a#b.GLB#Door").unwrap();
    assert_eq!((door.id(), door.nodes()[1].pose().pos), (Mesh::named("a#b.GLB#Door"), Vec3::Z));
    assert_eq!(game.mesh("a#b.GLB").triangles(), 4);
    assert_eq!(game.error("a#b.GLB#door").kind(), AssetErrorKind::WrongCase);
    assert_says(game.error("a#b.GLB#Roof"), "no node \"Roof\"; it has \"House\", \"Door\"");
    assert_eq!(game.error("gone.glb#Door").kind(), AssetErrorKind::NotFound);
    assert!(
        game.library.failed(hash_name("a#b.GLB#Roof"))
            && !game.library.failed(hash_name("a#b.GLB"))
    );
    game.unload("level");
    assert!(game.library.mesh(Mesh::named("a#b.GLB#Knob")).is_none());
}

#[test]
fn a_clip_moves_a_node_drawn_alone_from_where_it_rests() {
    let mut file = house();
    file.clip("open", (1, "rotation"), "STEP", &[0.0], &QUARTER_TURN_Y);
    file.clip("quake", (2, "translation"), "STEP", &[0.0], &[9.0; 3]);
    let door = file.load().mesh("model.glb#Door");
    assert_near(points(&door, &Animation::default())[3], Vec3::Z);
    assert_near(points(&door, &Animation::new("open", 0.0))[3], Vec3::X);
    assert_near(points(&door, &Animation::new("quake", 0.0))[3], Vec3::Z);
    assert_bounds_hold(&door, &posed(&door, &Animation::new("open", 0.0)));
    assert!(door.reach < 2.1, "{}", door.reach);
}

#[test]
fn a_mirrored_node_keeps_the_negative_determinant_that_turns_its_faces() {
    let matrix = json!({"mesh": 0, "matrix": [1, 0, 0, 0, 0, -2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]});
    for node in [json!({"mesh": 0, "scale": [1, -2, 1]}), matrix] {
        let game = Gltf::triangle().with("nodes/0", node).load();
        let (mesh, info) = (game.mesh("model.glb"), game.manifest.mesh("model.glb").unwrap());
        assert!(mesh.parts[0].matrix.matrix3.determinant() < 0.0);
        assert_near(mesh.bounds.min, [0.0, -2.0, 0.0]);
        let node = &info.nodes()[0];
        assert_near(node.scale(), [-1.0, 2.0, 1.0]);
        assert_near(node.pose().rot * (node.scale() * Vec3::ONE), [1.0, -2.0, 1.0]);
    }
}

#[test]
fn the_default_scene_is_drawn_or_else_the_first() {
    let file = Gltf::triangle()
        .with("nodes", json!([{"mesh": 0}, {"mesh": 0, "translation": [5, 0, 0]}]))
        .with("scenes", json!([{"nodes": [0, 0]}, {"nodes": [1]}, {}]));
    assert_eq!((file.mesh().parts.len(), file.mesh().bounds.min.x), (1, 0.0));
    assert_eq!(file.clone().with("scene", json!(1)).mesh().bounds.min.x, 5.0);
    let empty = file.with("scene", json!(2)).mesh();
    assert_eq!((empty.parts.len(), empty.bounds, empty.reach), (0, Default::default(), 0.0));
}

#[test]
fn nodes_may_nest_deeper_than_any_stack() {
    let chain = (1..50_000).map(|next| json!({"translation": [1, 0, 0], "children": [next]}));
    let nodes: Value = chain.chain([json!({"mesh": 0})]).collect();
    assert_eq!(Gltf::triangle().with("nodes", nodes).mesh().bounds.max.x, 50_000.0);
}

#[test]
fn instances_are_placed_inside_their_node() {
    let mut file = Gltf::triangle().with("nodes/0/translation", json!([0, 10, 0]));
    let attributes = json!({
        "TRANSLATION": file.accessor("VEC3", &[0_f32, 0., 0., 5., 0., 0.]),
        "ROTATION": file.accessor("VEC4", &[[0., 0., 0., 1.], QUARTER_TURN_Y].concat()),
        "SCALE": file.accessor("VEC3", &[1_f32, 1., 1., 3., 3., 3.]),
    });
    let mesh =
        file.with("nodes/0/extensions/EXT_mesh_gpu_instancing/attributes", attributes).mesh();
    assert!(
        mesh.parts.len() == 2 && Arc::ptr_eq(&mesh.parts[0].primitive, &mesh.parts[1].primitive)
    );
    assert_near(mesh.parts[1].matrix.transform_point3(Vec3::X), [5.0, 10.0, -3.0]);
    assert_near(mesh.bounds.max, [5.0, 13.0, 0.0]);
}

fn light(generator: &str, light: Value) -> Light {
    let node = json!({
        "translation": [1, 2, 3], "rotation": QUARTER_TURN_Y, "scale": [5, 5, 5],
        "extensions": {"KHR_lights_punctual": {"light": 0}},
    });
    let file = Gltf::triangle().with("nodes/0", node).with("asset/generator", json!(generator));
    let game = file.with("extensions/KHR_lights_punctual/lights", json!([light])).load();
    game.manifest.mesh("model.glb").unwrap().nodes()[0].light().unwrap()
}

#[test]
fn a_light_is_placed_by_its_node_and_shines_along_its_back() {
    let declared = json!({
        "type": "spot", "color": [1, 0.5, 0], "intensity": 8, "range": 7,
        "spot": {"innerConeAngle": 0.25},
    });
    let spot = light("", declared);
    assert_eq!(
        (spot.kind(), spot.color(), spot.range()),
        (LightKind::Spot, Color::rgb(8.0, 4.0, 0.0), 7.0)
    );
    assert_eq!(
        (spot.pos(), spot.cone()),
        (vec3(1.0, 2.0, 3.0), (0.25, std::f32::consts::FRAC_PI_4))
    );
    assert_near(spot.dir(), Vec3::NEG_X);
}

#[test]
fn a_light_without_a_range_ends_where_it_is_too_faint_to_see() {
    let point = light("", json!({"type": "point", "intensity": 100}));
    assert_eq!(100.0 / (point.range() * point.range()), 1.0 / 256.0);
}

const BLENDER: &str = "Khronos glTF Blender I/O v4.2.57";

#[test]
fn a_light_from_blender_is_as_strong_as_it_was_there_in_each_mode() {
    let sphere = 4.0 * std::f64::consts::PI;
    for (kind, spread) in [("directional", 1.0), ("point", sphere), ("spot", sphere)] {
        for watts in [0.01_f32, 0.05, 1.0, 3.0, 5.0, 9.1, 12.345_678, 60.0, 1000.0, 25_000.0] {
            let there = f64::from(watts) / spread;
            for (generator, written) in [
                (BLENDER, there * 683.0),
                (BLENDER, there),
                ("Khronos glTF Blender I/O v3.3.27", watts.into()),
                ("by hand", there),
            ] {
                let here = light(generator, json!({"type": kind, "intensity": written})).color().r;
                let ratio = f64::from(here) / there;
                assert!((ratio - 1.0).abs() < 1e-6, "{kind} of {written} by {generator}: {here}");
            }
        }
    }
    let resaved = json!({"type": "directional", "intensity": 0.05_f32 * 683.0});
    assert!((light(BLENDER, resaved).color().r - 0.05).abs() < 1e-6);
}

#[test]
fn one_strong_light_from_blender_leaves_the_others_as_they_are() {
    let beside = |other: f64| {
        let lights = [271.76, other].map(|it| json!({"type": "point", "intensity": it}));
        let file = Gltf::triangle()
            .with("nodes/0/extensions/KHR_lights_punctual/light", json!(0))
            .with("asset/generator", json!(BLENDER))
            .with("extensions/KHR_lights_punctual/lights", json!(lights));
        file.load().manifest.mesh("model.glb").unwrap().nodes()[0].light().unwrap()
    };
    assert_eq!(beside(1.0), beside(54_351.4));
}
