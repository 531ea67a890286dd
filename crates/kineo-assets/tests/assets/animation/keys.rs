//! Keys, curves, fades and morph weights.

use glam::Vec3;
use kineo_assets::{MeshAsset, Posed};
use kineo_core::animation::Fade;
use kineo_core::{Animation, Animator, Clip, Rng};
use serde_json::json;

use crate::builder::*;
use crate::model::random_mix;

const POS: (usize, &str) = (0, "translation");

fn along_x(values: &[f32]) -> Vec<f32> {
    values.iter().flat_map(|&x| [x, 0.0, 0.0]).collect()
}

fn x(mesh: &MeshAsset, animation: Animation) -> f32 {
    posed(mesh, &animation).nodes[0].translation.x
}

#[test]
fn the_first_key_holds_before_it_and_the_last_after() {
    let mut file = Gltf::triangle();
    file.clip("late", POS, "LINEAR", &[2.0, 4.0], &along_x(&[10.0, 20.0]));
    let mesh = file.mesh();
    let at = |time| x(&mesh, Animation::new("late", time));
    assert_eq!([-1.0, 0.0, 2.0, 2.5, 4.0, 1e30].map(at), [10.0, 10.0, 10.0, 12.5, 20.0, 20.0]);
    assert_eq!((mesh.clips[0].duration, x(&mesh, Animation::default())), (4.0, 0.0));
}

#[test]
fn a_loop_goes_on_at_one_speed_wherever_its_first_key_is() {
    for start in [0.0, 1.0 / 24.0, 1.0 / 30.0, 2.0] {
        let mut file = Gltf::triangle();
        file.clip("run", POS, "LINEAR", &[start, start + 1.0], &along_x(&[0.0, 1.0]));
        // A constant track, as an optimiser leaves it.
        let (input, output) =
            (file.accessor("SCALAR", &[0.0_f32]), file.accessor("VEC3", &[2.0_f32; 3]));
        let clip = &mut file.json["animations"][0];
        clip["samplers"].as_array_mut().unwrap().push(json!({"input": input, "output": output}));
        let channel = json!({"sampler": 1, "target": {"node": 0, "path": "scale"}});
        clip["channels"].as_array_mut().unwrap().push(channel);

        let game = file.load();
        let clips = game.manifest.mesh("model.glb").unwrap().clips();
        assert_eq!((clips[0].start(), clips[0].duration()), (start, start + 1.0));
        let (mesh, mut animator) = (game.mesh("model.glb"), Animator::new(clips));
        animator.play("run", 0.0);
        for step in 1..60 {
            animator.advance(0.07);
            let expected = (step as f32 * 0.07).fract();
            assert!((x(&mesh, animator.animation()) - expected).abs() < 1e-4, "{start}, {step}");
        }
    }
}

/// A clip of weights that are all 0, but for a 1 at the last target of the last key.
fn sparse_weights(targets: usize, keys: usize) -> Gltf {
    let mut file = Gltf::triangle();
    file.target(&along_x(&[5.0; 3]));
    let target = file.primitive()["targets"][0].take();
    file.primitive()["targets"] = json!(vec![target; targets]);
    let times = Vec::from_iter((0..keys).map(|key| key as f32));
    file.clip("talk", (0, "weights"), "LINEAR", &times, &[1.0]);
    let (values, indices) = (file.view(&[1.0_f32]), file.view(&[(targets * keys - 1) as u32]));
    let sparse = json!({
        "count": 1,
        "indices": {"bufferView": indices, "componentType": 5125},
        "values": {"bufferView": values},
    });
    let count = targets * keys;
    let weights =
        json!({"componentType": 5126, "type": "SCALAR", "count": count, "sparse": sparse});
    file.with("accessors/3", weights)
}

#[test]
fn long_sparse_clips_load_from_one_file_or_two() {
    for (targets, keys) in [(52, 1800), (300, 3000), (1, 70_000)] {
        let file = sparse_weights(targets, keys).with("buffers/0/uri", json!("a.bin"));
        let mut game = Game::new();
        game.write("a.gltf", file.json.to_string());
        game.write("a.bin", &file.binary);
        game.load("pack", ["a.gltf"]);
        for mesh in [game.mesh("a.gltf"), sparse_weights(targets, keys).mesh()] {
            let at = |time| points(&mesh, &Animation::new("talk", time))[0].x;
            assert_eq!([2.0, 1.5, 1.0].map(|left| at(keys as f32 - left)), [0.0, 2.5, 5.0]);
        }
    }
}

#[test]
fn a_tiny_file_cannot_have_gigabytes_of_zeros() {
    let hollow = |shape, count| json!({"componentType": 5126, "type": shape, "count": count});
    let weights = sparse_weights(2000, 2)
        .with("accessors/2", hollow("SCALAR", 60_000))
        .with("accessors/3/count", json!(2000 * 60_000));
    let mut channels = sparse_weights(100, 2)
        .with("accessors/2", hollow("SCALAR", 60_000))
        .with("accessors/3/count", json!(100 * 60_000));
    let channel = channels.json["animations"][0]["channels"][0].take();
    let channels = channels.with("animations/0/channels", json!(vec![channel; 50]));
    let vertices = Gltf::triangle()
        .with("accessors/0", hollow("VEC3", 60_000))
        .with("meshes/0/primitives/0/targets", json!(vec![json!({}); 800]));
    for file in [weights, channels, vertices] {
        assert!(file.glb().len() < 40_000);
        assert_says(file.load().error("model.glb"), "accessors with no bufferView unpack to more");
    }
}

#[test]
fn step_keys_and_repeated_times_jump() {
    let mut file = Gltf::triangle();
    file.clip("step", POS, "STEP", &[0.0, 1.0, 2.0], &along_x(&[1.0, 2.0, 3.0]));
    file.clip("cut", POS, "LINEAR", &[0.0, 1.0, 1.0, 2.0], &along_x(&[0.0, 2.0, 10.0, 12.0]));
    let mesh = file.mesh();
    assert_eq!(
        [0.99, 1.0, 2.0].map(|time| x(&mesh, Animation::new("step", time))),
        [1.0, 2.0, 3.0]
    );
    assert_eq!(
        [0.5, 1.0, 1.5].map(|time| x(&mesh, Animation::new("cut", time))),
        [1.0, 10.0, 11.0]
    );
}

#[test]
fn cubic_keys_follow_their_tangents_and_the_reach_covers_the_overshoot() {
    // x = 12t − 3t³ is 0 at both keys, with slopes of 12 and −24.
    let mut file = Gltf::triangle();
    file.clip("arc", POS, "CUBICSPLINE", &[0.0, 2.0], &along_x(&[99., 0., 12., -24., 0., 99.]));
    let mesh = file.mesh();
    for time in [0.0, 0.5, 1.0, 1.5, 2.0] {
        assert!(
            (x(&mesh, Animation::new("arc", time)) - (12.0 * time - 3.0 * time * time * time))
                .abs()
                < 1e-4
        );
        assert_bounds_hold(&mesh, &posed(&mesh, &Animation::new("arc", time)));
    }
}

#[test]
fn rotations_take_the_shorter_arc_and_may_be_quantized() {
    let mut file = Gltf::triangle();
    file.clip("turn", (0, "rotation"), "LINEAR", &[0.0, 1.0], &[0.0; 8]);
    let keys = file.accessor("VEC4", &[0_i16, 0, 0, 32767, 0, 0, -23170, -23170]);
    let mesh = file.with("animations/0/samplers/0/output", json!(keys)).mesh();
    assert_near(points(&mesh, &Animation::new("turn", 1.0 / 3.0))[1], [0.75_f32.sqrt(), 0.5, 0.0]);
}

fn three_stills() -> Gltf {
    let mut file = Gltf::triangle().with("nodes/0/translation", json!([1000, 0, 0]));
    for (name, x) in [("a", 0.0), ("b", 8.0), ("c", 16.0)] {
        file.clip(name, POS, "LINEAR", &[0.0], &along_x(&[x]));
    }
    file
}

#[test]
fn a_fade_is_the_weight_of_the_fade_clip_clamped() {
    let mesh = three_stills().mesh();
    let faded = |fade| x(&mesh, Animation::new("a", 0.0).with_fade("b", 0.0, fade));
    assert_eq!([-1.0, 0.0, 0.25, 1.0, 7.0].map(faded), [0.0, 0.0, 2.0, 8.0, 8.0]);
}

#[test]
fn older_fades_are_mixed_first_and_no_clip_is_the_rest_pose() {
    let mesh = three_stills().mesh();
    let fade = |clip: Option<&str>, weight| Fade { clip: clip.map(Clip::named), time: 0.0, weight };
    let mixed = |fades| x(&mesh, kineo_core::animation::mixed(Some("a".into()), 0.0, fades));
    assert_eq!(mixed(vec![fade(Some("b"), 0.5), fade(Some("c"), 0.25)]), 5.0);
    assert_eq!(mixed(vec![fade(Some("b"), 0.0), fade(Some("c"), 1.0)]), 0.0);
    assert_eq!(mixed(vec![fade(None, 0.25)]), 250.0);
}

#[test]
fn an_unknown_clip_is_returned_and_posed_as_rest() {
    let (mesh, mut posed) = (three_stills().mesh(), Posed::default());
    assert_eq!(posed.evaluate(&mesh, &Animation::new(Clip::index(3), 0.0)), Some(Clip::index(3)));
    assert_eq!(posed.nodes[0].translation.x, 1000.0);
    let unweighted = Animation::new("b", 0.0).with_fade("typo", 0.0, 0.0);
    assert_eq!(posed.evaluate(&mesh, &unweighted), Some(Clip::named("typo")));
}

#[test]
fn a_clip_whose_name_does_not_select_it_has_its_index_as_its_id() {
    let game = three_stills()
        .with("animations/1/name", json!("a"))
        .with("animations/2/name", json!(""))
        .load();
    let ids = game.manifest.mesh("model.glb").unwrap().clips().iter().map(|clip| clip.id());
    assert_eq!(Vec::from_iter(ids), [Clip::named("a"), Clip::index(1), Clip::index(2)]);
    let mesh = game.mesh("model.glb");
    assert_eq!(
        [0, 1, 2].map(|at| x(&mesh, Animation::new(Clip::index(at), 0.0))),
        [0.0, 8.0, 16.0]
    );
}

#[test]
fn morph_weights_come_from_the_node_the_mesh_or_a_clip() {
    let mut file = Gltf::triangle()
        .with("nodes", json!([{"mesh": 0}, {"name": "B", "mesh": 0, "weights": [0, 1]}]))
        .with("meshes/0/weights", json!([0.5, 0]));
    file.target(&along_x(&[2.0; 3]));
    file.target(&[0.0, 0.0, 1.0].repeat(3));
    file.clip("pull", (1, "weights"), "LINEAR", &[0.0, 1.0], &[0.0, 0.0, -4.0, 6.0]);
    let game = file.load();
    let (mesh, pull) = (game.mesh("model.glb"), Animation::new("pull", 0.5));
    let rest = points(&mesh, &Animation::default());
    assert_eq!((rest[0], rest[3], mesh.bounds.max.x), (Vec3::X, Vec3::Z, 2.0));
    assert_near(points(&mesh, &pull)[3], [-4.0, 0.0, 3.0]);
    assert_near(points(&game.mesh("model.glb#B"), &pull)[0], [-4.0, 0.0, 3.0]);
    assert_bounds_hold(&mesh, &posed(&mesh, &pull));
}

#[test]
fn channels_for_other_things_are_passed_over_but_keep_the_clip() {
    let mut file = Gltf::triangle();
    file.clip("fade", POS, "LINEAR", &[0.0, 1.0], &along_x(&[1.0, 2.0]));
    let mesh = file.with("animations/0/channels/0/target", json!({"path": "pointer"})).mesh();
    assert_eq!(x(&mesh, Animation::new("fade", 1.0)), 0.0);
}

/// A skinned and morphed triangle on a chain of joints, with random clips of every kind.
pub fn puppet(rng: &mut Rng) -> Gltf {
    let mut numbers = |count| Vec::from_iter((0..count).map(|_| rng.range(-2.0..2.0)));
    let mut file = Gltf::of(&numbers(9)).with(
        "nodes",
        json!([
            {"name": "Root", "scale": numbers(3), "rotation": numbers(4), "children": [1, 3]},
            {"name": "Arm", "translation": numbers(3), "children": [2]},
            {"name": "Hand", "translation": numbers(3), "mesh": 0},
            {"name": "Skin", "translation": numbers(3), "mesh": 0, "skin": 0},
        ]),
    );
    file.attribute("JOINTS_0", "VEC4", &[0_u8, 1, 2, 0].repeat(3));
    file.attribute("WEIGHTS_0", "VEC4", &numbers(12));
    file.target(&numbers(9));
    let binds = file.accessor("MAT4", &numbers(48));
    file.push("skins", json!({"joints": [0, 1, 2], "inverseBindMatrices": binds}));
    for (curve, per_key) in [("LINEAR", 1), ("CUBICSPLINE", 3)] {
        let channels = [
            (1, "translation", 3),
            (1, "rotation", 4),
            (1, "scale", 3),
            (2, "rotation", 4),
            (3, "weights", 1),
        ];
        for (node, path, width) in channels {
            file.clip(path, (node, path), curve, &[0.0, 2.0], &numbers(2 * per_key * width));
        }
    }
    file
}

#[test]
fn quick_bounds_and_the_reach_hold_every_vertex_in_any_mix() {
    let mut rng = Rng::new(1);
    for _ in 0..50 {
        let game = puppet(&mut rng).load();
        for mesh in
            ["", "#Arm", "#Hand", "#Skin"].map(|node| game.mesh(&format!("model.glb{node}")))
        {
            for _ in 0..40 {
                assert_bounds_hold(&mesh, &posed(&mesh, &random_mix(&mut rng, &mesh)));
            }
        }
    }
}

#[test]
fn posing_again_allocates_nothing() {
    let mesh = puppet(&mut Rng::new(2)).mesh();
    let animation = Animation::new("rotation", 0.5).with_fade("weights", 1.0, 0.5);
    let mut posed = posed(&mesh, &animation);
    let allocations = allocation_counter::measure(|| {
        posed.evaluate(&mesh, &animation);
        std::hint::black_box(mesh.parts[1].bounds_in(&mesh, &posed));
    });
    assert_eq!(allocations.count_total, 0);
}
