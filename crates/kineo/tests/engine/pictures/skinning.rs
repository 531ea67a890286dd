//! Holds what the GPU draws of animated models to the poses that the corpus expects.

use kineo::prelude::*;
use kineo::testing::Harness;
use serde_json::Value;

use crate::pictures::stills;
use crate::pictures::stills::Still;

const SIDE: u32 = 200;

fn vector(value: &Value) -> Vec3 {
    Vec3::from([0, 1, 2].map(|axis| value[axis].as_f64().unwrap() as f32))
}

/// The pixels that a Draw covers, seen along −`back` in a square of `side` around `center`, as
/// points in the plane through `center`.
fn silhouette(
    run: &mut Harness<Still>,
    draw: &Draw,
    center: Vec3,
    side: f32,
    back: Vec3,
) -> Vec<Vec3> {
    let solid = Material::default().with_double_sided(true).with_alpha_mode(AlphaMode::Opaque);
    let camera = Camera::follow(center, back * side).with_orthographic(side).with_near(0.0);
    let scene =
        Scene::new(camera).with(draw.clone().with_overlay(Color::WHITE).with_material(solid));
    let picture = stills::picture(run, &scene, SIDE);
    let covered = (0..SIDE * SIDE).filter(|at| picture.pixels()[*at as usize][0] > 0);
    let pixels = covered.map(|at| vec2((at % SIDE) as f32, (at / SIDE) as f32) + 0.5);
    pixels.map(|pixel| camera.ray(pixel, Vec2::splat(SIDE as f32)).at(side)).collect()
}

#[test]
fn the_gpu_skins_and_morphs_to_the_expected_bounds() {
    let Some(corpus) = stills::corpus() else { return };
    let expected: Value =
        serde_json::from_slice(&std::fs::read(corpus.join("gltf-expected.json")).unwrap()).unwrap();
    let posed: Vec<_> = expected
        .as_object()
        .unwrap()
        .iter()
        .filter(|(_, facts)| facts.get("posed").is_some())
        .collect();
    let mut run = stills::open(&corpus, posed.iter().map(|(name, _)| name));
    assert!(posed.len() > 30);
    for (name, facts) in posed {
        let (min, max) =
            (vector(&facts["posed"]["bounds"]["min"]), vector(&facts["posed"]["bounds"]["max"]));
        let animation =
            Animation::new(Clip::index(0), facts["posed"]["time"].as_f64().unwrap() as f32);
        let draw = Draw::new(1, Mesh::named(name)).with_animation(animation);
        let (center, side) = ((min + max) / 2.0, (max - min).max_element() * 1.2);
        let points = [Vec3::Z, Vec3::X].map(|back| silhouette(&mut run, &draw, center, side, back));
        let (drawn, two_pixels) =
            (Bounds::around(points.concat()).unwrap(), 2.0 * side / SIDE as f32);
        let close =
            drawn.min.abs_diff_eq(min, two_pixels) && drawn.max.abs_diff_eq(max, two_pixels);
        assert!(close, "{name}: {drawn:?} should be from {min} to {max}");
    }
}

const KNIGHT: &str = "kits/kaykit-knight/Knight.glb";

#[test]
fn characters_in_different_poses_share_their_instanced_draws() {
    let Some(corpus) = stills::corpus() else { return };
    let mut run = stills::open(&corpus, [KNIGHT]);
    let mut draw_calls = |count: u64| {
        let knight = |id| {
            Draw::new(id, Mesh::named(KNIGHT))
                .with_animation(Animation::new("Walking_A", id as f32 * 0.1))
        };
        stills::show(&mut run, &Scene::default().with_all((0..count).map(knight)));
        run.measure(1.0, 16, 16).unwrap().draw_calls()
    };
    assert_eq!(draw_calls(1), draw_calls(10));
}

#[test]
fn hidden_nodes_are_left_out_with_their_children() {
    let Some(corpus) = stills::corpus() else { return };
    let mut run = stills::open(&corpus, [KNIGHT]);
    let mut parts = |hidden: &[&str]| {
        stills::show(
            &mut run,
            &Scene::default().with(Draw::new(1, Mesh::named(KNIGHT)).with_hidden(hidden)),
        );
        run.measure(1.0, 16, 16).unwrap().visible()
    };
    // The right hand holds two swords; the left a third, and four shields.
    let all = parts(&[]);
    assert_eq!(
        [parts(&["2H_Sword"]), parts(&["handslot.l", "2H_Sword"]), parts(&["typo"])],
        [all - 1, all - 6, all]
    );
    assert_eq!(run.warnings()[0].code(), "unknown-node");
}

#[test]
fn a_group_hangs_from_a_joint_through_its_draws_pose_and_scale() {
    let folder = tempfile::tempdir().unwrap();
    let half_turn = std::f32::consts::FRAC_1_SQRT_2;
    let keys = [0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, half_turn, half_turn];
    std::fs::write(folder.path().join("arm.bin"), keys.map(f32::to_le_bytes).as_flattened())
        .unwrap();
    let gltf = serde_json::json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": "shoulder", "children": [1]}, {"name": "hand", "translation": [1, 0, 0]}],
        "animations": [{"name": "raise", "samplers": [{"input": 0, "output": 1}], "channels": [{"sampler": 0, "target": {"node": 0, "path": "rotation"}}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR", "min": [0], "max": [1]},
            {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC4"},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 40}],
        "buffers": [{"uri": "arm.bin", "byteLength": 40}],
    });
    std::fs::write(folder.path().join("arm.gltf"), gltf.to_string()).unwrap();
    let mut run = stills::open(folder.path(), ["arm.gltf"]);
    let at = |time, clip, joint| {
        let arm = Draw::new(1, Mesh::named("arm.gltf"))
            .with_pos(Vec3::Z * 7.0)
            .with_scale(Vec3::splat(2.0));
        let sword =
            Group::new(1).with_joint(1, joint).with(Draw::new(2, Mesh::CUBE).with_pos(Vec3::X));
        Scene::default().with(sword).with(arm.with_animation(Animation::new(clip, time)))
    };
    stills::show(&mut run, &at(0.0, "raise", "hand"));
    stills::show(&mut run, &at(1.0, "raise", "hand"));
    let frame = run.frame(0.5);
    assert!(
        frame.draw(2).unwrap().pos.abs_diff_eq(vec3(3.0 * half_turn, 3.0 * half_turn, 7.0), 1e-4)
    );

    let before = run.warnings().len();
    stills::show(&mut run, &at(1.0, "rise", "foot"));
    assert_eq!(
        run.warnings()[before..].iter().map(|warning| warning.code()).collect::<Vec<_>>(),
        ["unknown-clip", "unknown-joint"]
    );
    assert_eq!(run.frame(1.0).draw(2).unwrap().pos, Vec3::X);
}
