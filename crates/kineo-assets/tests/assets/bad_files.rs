//! Each fault in a model names the file, the place and the cause.

use base64::prelude::{BASE64_STANDARD, Engine};
use kineo_core::AssetErrorKind::{self, *};
use kineo_core::Mesh;
use serde_json::{Value, json};

use crate::builder::*;
use crate::geometry::compress;
use crate::skins::leg;

#[track_caller]
fn assert_fails(bytes: impl AsRef<[u8]>, kind: AssetErrorKind, message: &str) {
    let game = Game::with_file("bad.gltf", bytes);
    let error = game.error("bad.gltf");
    assert_says(error, message);
    assert!(error.to_string().starts_with("bad.gltf: "));
    assert_eq!((error.kind(), game.codes()), (kind, vec!["asset-failed"]));
    assert!(game.library.mesh(Mesh::named("bad.gltf")).is_none());
}

#[test]
fn an_index_out_of_range_is_named_wherever_it_is() {
    let mut file = leg().textured(json!({"bufferView": 0})).with("scenes", json!([{"nodes": [0]}]));
    file.target(&TRIANGLE);
    let paths = [
        "scene",
        "scenes/0/nodes/0",
        "nodes/0/mesh",
        "nodes/0/skin",
        "nodes/2/children/0",
        "nodes/0/extensions/KHR_lights_punctual/light",
        "nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/SCALE",
        "meshes/0/primitives/0/attributes/NORMAL",
        "meshes/0/primitives/0/indices",
        "meshes/0/primitives/0/material",
        "meshes/0/primitives/0/targets/0/POSITION",
        "materials/0/pbrMetallicRoughness/baseColorTexture/index",
        "textures/0/source",
        "textures/0/sampler",
        "images/0/bufferView",
        "accessors/0/bufferView",
        "bufferViews/0/buffer",
        "skins/0/joints/1",
        "skins/0/inverseBindMatrices",
        "animations/0/channels/0/sampler",
        "animations/0/channels/0/target/node",
        "animations/0/samplers/0/input",
        "animations/0/samplers/0/output",
    ];
    for path in paths {
        let part = |key: &str| if key.len() == 1 { format!("[{key}]") } else { format!(".{key}") };
        let place: String = path.split('/').map(part).collect();
        let message = format!("{}: index 99 is out of range", &place[1..]);
        assert_fails(file.clone().with(path, json!(99)).glb(), Malformed, &message);
    }
}

#[test]
fn a_vertex_or_joint_out_of_range_is_an_error() {
    let mut file = Gltf::triangle();
    file.indices(&[0_u16, 1, 3]);
    assert_fails(
        file.glb(),
        Malformed,
        "primitives[0].indices: element 2 is 3, which is out of range",
    );
    assert_fails(
        leg().with("skins/0/joints", json!([2])).glb(),
        Malformed,
        "joint 1 of meshes[0] is out of range",
    );
}

#[test]
fn nodes_that_are_no_tree_are_an_error() {
    let nodes = |nodes: Value| Gltf::triangle().with("nodes", nodes).glb();
    assert_fails(
        nodes(json!([{"children": [0]}])),
        Malformed,
        "nodes[0].children: the node is its own descendant",
    );
    assert_fails(nodes(json!([{}, {"children": [2, 0]}, {"children": [1]}])), Malformed, "cycle");
    assert_fails(
        nodes(json!([{"children": [1]}, {"children": [2]}, {"children": [1]}])),
        Malformed,
        "nodes[2].children[0]",
    );
    assert_fails(
        nodes(json!([{"children": [2]}, {"children": [2]}, {}])),
        Malformed,
        "already a child of node 0",
    );
}

#[test]
fn a_size_that_the_file_cannot_hold_is_an_error() {
    for size in [json!(1000), json!(u64::MAX), json!(1e30)] {
        let cases = [
            ("accessors/0/count", "accessors[0].count: "),
            ("accessors/0/byteOffset", "do not fit in the 36 bytes of bufferViews[0]"),
            ("bufferViews/0/byteLength", "bufferViews[0].byteLength: "),
            ("bufferViews/0/byteOffset", "do not fit in the 36 of buffers[0]"),
            ("bufferViews/0/byteStride", "do not fit"),
            ("buffers/0/byteLength", "buffers[0].byteLength: it declares"),
        ];
        for (path, message) in cases {
            assert_fails(Gltf::triangle().with(path, size.clone()).glb(), Malformed, message);
        }
    }
    let hollow = json!({"componentType": 5126, "type": "VEC3", "count": 30_000_000});
    assert_fails(
        Gltf::triangle().with("accessors/0", hollow).glb(),
        Malformed,
        "with no bufferView",
    );
}

#[test]
fn a_small_file_that_multiplies_its_data_past_the_limit_is_refused() {
    let mut file = Gltf::triangle();
    let places = file.accessor("VEC3", &vec![0_i8; 3 * 100_000]);
    let primitives = json!(vec![file.primitive().clone(); 1000]);
    let file = file
        .with("meshes/0/primitives", primitives)
        .with("nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/TRANSLATION", json!(places));
    assert_fails(file.glb(), TooLarge, "bad.gltf: it unpacks to more than the limit of 2 GiB");
}

#[test]
fn accessors_that_contradict_their_use_are_errors() {
    let changed = |path, value| leg().with(path, value).glb();
    assert_fails(
        changed("accessors/0/type", json!("VEC2")),
        Malformed,
        "accessors[0].type: it is VEC2, but meshes[0]",
    );
    assert_fails(
        changed("accessors/0/componentType", json!(5124)),
        Malformed,
        "accessors[0].componentType: 5124",
    );
    assert_fails(
        changed("accessors/1/count", json!(2)),
        Malformed,
        "accessors[1].count: it is 2, but meshes[0].primitives[0] has 3",
    );
    assert_fails(changed("accessors/3/count", json!(1)), Malformed, "skins[0] has 2 joints");
    assert_fails(changed("accessors/4/count", json!(0)), Malformed, "at least one key");
    assert_fails(
        changed("animations/0/samplers/0/interpolation", json!("CUBICSPLINE")),
        Malformed,
        "need 3",
    );
    assert_fails(changed("meshes/0/primitives/0/mode", json!(7)), Malformed, "mode: 7");
    assert_fails(
        changed("bufferViews/0/byteStride", json!(4)),
        Malformed,
        "bufferViews[0].byteStride: 4",
    );
    let mut backwards = Gltf::triangle();
    backwards.clip("", (0, "scale"), "LINEAR", &[1.0, 0.0], &[1.0; 6]);
    assert_fails(
        backwards.glb(),
        Malformed,
        "accessors[1]: the times of animations[0].samplers[0] go back",
    );
}

#[test]
fn numbers_that_are_not_finite_are_errors() {
    assert_fails(
        Gltf::of(&[f32::NAN; 9]).glb(),
        Malformed,
        "accessors[0]: element 0 is NaN or infinite",
    );
    let scaled =
        |scale: f64| json!([{"scale": [scale, 1, 1], "children": [1]}, {"scale": [scale, 1, 1]}]);
    assert_fails(
        Gltf::triangle().with("nodes", scaled(1e39)).glb(),
        Malformed,
        "nodes[0].scale[0]: number out of range",
    );
    assert_fails(
        Gltf::triangle().with("nodes", scaled(1e30)).glb(),
        Malformed,
        "nodes[1]: its transform",
    );
}

#[test]
fn garbled_compressed_data_is_an_error() {
    let mut file = Gltf::triangle();
    compress(&mut file, 0, &[0xa0; 40], 12, "ATTRIBUTES", "NONE");
    assert_fails(
        file.glb(),
        Malformed,
        "bufferViews[1].extensions.EXT_meshopt_compression: the compressed",
    );
    let many =
        file.with("bufferViews/1/extensions/EXT_meshopt_compression/count", json!(100_000_000));
    assert_fails(many.glb(), Malformed, "40 bytes cannot hold 100000000 elements");
    let draco =
        json!({"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 0}}});
    let file = Gltf::triangle().with("meshes/0/primitives/0/extensions", draco);
    assert_fails(
        file.glb(),
        Malformed,
        "KHR_draco_mesh_compression: the compressed data cannot be read",
    );
}

#[test]
fn a_buffer_that_is_missing_or_outside_the_assets_is_an_error() {
    let from = |uri: &str| Gltf::triangle().with("buffers/0/uri", json!(uri)).json.to_string();
    assert_fails(from("gone.bin"), NotFound, "buffers[0].uri: \"gone.bin\": no such file");
    assert_fails(
        from("../a.bin"),
        OutsideAssets,
        "\"../a.bin\": it leads out of the assets folder",
    );
    assert_fails(from("file:///a.bin"), OutsideAssets, "use a relative path");
    assert_fails(
        from("data:;base64,AAAA"),
        Malformed,
        "declares 36 bytes, but its data is cut short at 3",
    );
    assert_fails(Gltf::triangle().json.to_string(), Malformed, "buffers[0]: it has no uri");
}

#[test]
fn a_glb_cut_anywhere_is_an_error() {
    let whole = Gltf::triangle().glb();
    for length in 4..whole.len() {
        assert_fails(&whole[..length], Malformed, "cut short");
    }
    assert_fails("", Malformed, "the file is empty");
}

#[test]
fn faults_in_the_json_give_the_line_the_column_and_the_path() {
    let cases = [
        (
            "{\"nodes\": [{},\n{\"näme\": 1, \"mesh\": \"0\"}]}",
            "line 2, column 23: nodes[1].mesh: invalid type: string \"0\", expected a whole number",
        ),
        (
            "{\"nodes\": [{\"scale\": [1, true, 1]}]}",
            "nodes[0].scale[1]: invalid type: boolean `true`, expected a number",
        ),
        ("{\"nodes\": [7]}", "nodes[0]: invalid type: integer `7`, expected an object"),
        ("{\"scene\": -1}", "scene: invalid type: integer `-1`, expected a whole number"),
        ("{\"accessors\": [{}]}", "accessors[0]: missing field `componentType`"),
        ("{\"scene\": 0,}", "line 1, column 13: trailing comma"),
        ("{\"nodes\": [{\"scale\": [-Infinity]}]}", "nodes[0].scale[0]: glTF allows no NaN"),
        ("{\n// note\n}", "line 2, column 1: glTF allows no comments"),
        ("{\n<<<<<<< HEAD\n}", "line 2, column 1: a merge conflict"),
        ("{\"name\": \"a package\"}", "it is not glTF"),
        ("<!DOCTYPE html>", "it is not glTF"),
    ];
    for (text, message) in cases {
        assert_fails(text, Malformed, message);
    }
    assert_fails(png([0; 4]), Malformed, "it is not glTF");
}

#[test]
fn json_may_nest_to_the_limit_and_no_further() {
    let nested = |depth: usize| {
        let extras = "[".repeat(depth - 3) + &"]".repeat(depth - 3);
        format!(r#"{{"asset":{{"version":"2.0"}},"nodes":[{{"name":"\"[[","extras": {extras}}}]}}"#)
    };
    Game::with_file("deep.gltf", nested(1024)).mesh("deep.gltf");
    assert_fails(nested(1025), TooLarge, "limit of 1024 levels");
}

#[test]
fn other_versions_and_unknown_required_extensions_are_named() {
    assert_fails(
        r#"{"nodes": {"a": {}}, "asset": {"version": "1.0"}}"#,
        Unsupported,
        "it is glTF 1.0",
    );
    assert_fails(
        Gltf::triangle().with("asset/minVersion", json!("2.1")).glb(),
        Unsupported,
        "asset.minVersion",
    );
    let required = json!(["KHR_materials_unlit", "EXT_texture_avif"]);
    assert_fails(
        Gltf::triangle().with("extensionsRequired", required).glb(),
        Unsupported,
        "cannot read EXT_texture_avif;",
    );
}

#[test]
fn a_gltf_saved_by_a_windows_editor_loads() {
    let file = Gltf::triangle();
    let uri =
        format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(&file.binary));
    let text = format!("\u{feff}{:#}\n", file.with("buffers/0/uri", json!(uri)).json)
        .replace('\n', "\r\n");
    for bytes in [Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)), text.into_bytes()]
    {
        assert_eq!(Game::with_file("A.GLTF", bytes).mesh("A.GLTF").triangles(), 1);
    }
}
