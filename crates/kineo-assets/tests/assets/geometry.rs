//! Accessors, primitive modes, normals and tangents.

use glam::{Vec2, Vec3, vec3};
use kineo_assets::{Primitive, Topology};
use serde_json::json;

use crate::builder::*;

const SQUARE: [f32; 12] = [0., 0., 0., 1., 0., 0., 0., 1., 0., 1., 1., 0.];

/// The position behind each index.
fn corners(primitive: &Primitive) -> Vec<f32> {
    primitive
        .indices
        .iter()
        .flat_map(|&at| primitive.vertices[at as usize].pos.to_array())
        .collect()
}

fn of_square(indices: &[usize]) -> Vec<f32> {
    indices.iter().flat_map(|&at| &SQUARE[3 * at..][..3]).copied().collect()
}

#[test]
fn indices_may_be_bytes_shorts_or_words() {
    let mut files = [(); 3].map(|()| Gltf::of(&SQUARE));
    files[0].indices(&[2_u8, 1, 3]);
    files[1].indices(&[2_u16, 1, 3]);
    files[2].indices(&[2_u32, 1, 3]);
    for file in files {
        assert_eq!(corners(&file.loaded_primitive()), of_square(&[2, 1, 3]));
    }
}

#[test]
fn strips_fans_and_loops_are_unrolled_with_their_winding() {
    let modes: [(Topology, &[usize]); 7] = [
        (Topology::Points, &[0, 1, 2, 3]),
        (Topology::Lines, &[0, 1, 2, 3]),
        (Topology::Lines, &[0, 1, 1, 2, 2, 3, 3, 0]),
        (Topology::Lines, &[0, 1, 1, 2, 2, 3]),
        (Topology::Triangles, &[0, 1, 2]),
        (Topology::Triangles, &[0, 1, 2, 1, 3, 2]),
        (Topology::Triangles, &[1, 2, 0, 2, 3, 0]),
    ];
    for (mode, (topology, indices)) in modes.into_iter().enumerate() {
        let primitive =
            Gltf::of(&SQUARE).with("meshes/0/primitives/0/mode", json!(mode)).loaded_primitive();
        assert_eq!((primitive.topology, corners(&primitive)), (topology, of_square(indices)));
        assert_eq!(primitive.surface.unlit, topology != Topology::Triangles);
    }
}

#[test]
fn lines_with_normals_are_lit() {
    let mut file = Gltf::triangle().with("meshes/0/primitives/0/mode", json!(3));
    file.attribute("NORMAL", "VEC3", &[0_f32, 0., 1.].repeat(3));
    assert!(!file.loaded_primitive().surface.unlit);
}

#[test]
fn triangles_without_normals_are_flat_also_when_morphed() {
    let mut file = Gltf::of(&[0., 0., 0., 1., 0., 0., 0., 1., 0., 0., 0., 1.]);
    file.indices(&[0_u8, 1, 2, 0, 2, 3]);
    file.target(&[0., 0., 0., 0., 0., 0., 0., -1., -1., 0., 0., 0.]);
    let primitive = file.loaded_primitive();
    let normals: Vec<Vec3> = primitive.vertices.iter().map(|vertex| vertex.normal).collect();
    assert_eq!(normals, [[Vec3::Z; 3], [Vec3::X; 3]].concat());
    assert_near(normals[0] + primitive.targets[0].deltas[0][1], Vec3::Y);
}

#[test]
fn normals_come_out_at_unit_length_whatever_the_file_holds() {
    let mut file = Gltf::triangle();
    file.attribute("NORMAL", "VEC3", &[0., 3., 4., 0., 0., 0., f32::NAN, 0., 0.]);
    let normals = [vec3(0.0, 0.6, 0.8), Vec3::Z, Vec3::Z];
    file.loaded_primitive()
        .vertices
        .iter()
        .zip(normals)
        .for_each(|(it, normal)| assert_near(it.normal, normal));
}

#[test]
fn vertices_that_no_index_uses_are_left_out_of_the_bounds() {
    let mut file = Gltf::of(&[&[9.0; 3][..], &TRIANGLE].concat());
    file.attribute("NORMAL", "VEC3", &[0_f32, 0., 1.].repeat(4));
    file.indices(&[1_u8, 2, 3]);
    assert_eq!(file.mesh().bounds.max, vec3(1.0, 1.0, 0.0));
}

#[test]
fn interleaved_quantized_attributes_are_read_by_stride() {
    let mut file = Gltf::triangle().with("extensionsRequired", json!(["KHR_mesh_quantization"]));
    let view =
        file.view(&[[-5_i16, 0, 0, 0, -32768, 32767], [5, 0, 0, 0, 0, 0], [0, 7, 0, 0, 0, 0]]);
    file.json["bufferViews"][view]["byteStride"] = json!(12);
    file.json["accessors"] = json!([
        {"bufferView": view, "componentType": 5122, "count": 3, "type": "VEC3"},
        {
            "bufferView": view, "byteOffset": 8, "componentType": 5122, "normalized": true,
            "count": 3.0, "type": "VEC2",
        },
    ]);
    file.primitive()["attributes"]["TEXCOORD_1"] = json!(1);
    let primitive = file.loaded_primitive();
    assert_eq!(corners(&primitive), [-5., 0., 0., 5., 0., 0., 0., 7., 0.]);
    assert_eq!(primitive.details[0].uvs, [[0.0, 0.0], [-1.0, 1.0]]);
}

#[test]
fn sparse_values_replace_those_of_a_view_or_zeros() {
    let mut file = Gltf::triangle();
    let (indices, values) = (file.view(&[2_u8]), file.view(&[4_f32, 5., 6.]));
    file.json["accessors"][0]["sparse"] = json!({
        "count": 1,
        "indices": {"bufferView": indices, "componentType": 5121},
        "values": {"bufferView": values},
    });
    assert_eq!(corners(&file.loaded_primitive()), [0., 0., 0., 1., 0., 0., 4., 5., 6.]);
    file.json["accessors"][0].as_object_mut().unwrap().remove("bufferView");
    assert_eq!(corners(&file.loaded_primitive()), [0., 0., 0., 0., 0., 0., 4., 5., 6.]);
}

#[test]
fn vertex_colours_may_be_bytes_or_floats_with_or_without_alpha() {
    assert!(!Gltf::triangle().loaded_primitive().colored);
    let (mut bytes, mut floats) = (Gltf::triangle(), Gltf::triangle());
    bytes.attribute("COLOR_0", "VEC4", &[255_u8, 0, 51, 0].repeat(3));
    floats.attribute("COLOR_0", "VEC3", &[2_f32, -1., 0.2].repeat(3));
    assert_eq!(bytes.loaded_primitive().details[2].color, [65535, 0, 13107, 0]);
    assert_eq!(floats.loaded_primitive().details[2].color, [65535, 0, 13107, 65535]);
    assert!(floats.loaded_primitive().colored);
}

/// Two triangles that face +z and share the edge x = 0, across which the image is mirrored.
fn butterfly() -> Gltf {
    let mut file = Gltf::of(&[0., 0., 0., 0., 1., 0., 1., 0., 0., -1., 0., 0.]);
    file.indices(&[0_u8, 2, 1, 0, 1, 3]);
    file.attribute("NORMAL", "VEC3", &[0_f32, 0., 1.].repeat(4));
    file.attribute("TEXCOORD_0", "VEC2", &[0_f32, 1., 0., 0., 1., 1., 1., 1.]);
    let view = file.view(&png([128, 128, 255, 255]));
    file.textured(json!({"bufferView": view}))
}

fn tangents(file: &Gltf) -> Vec<[f32; 4]> {
    let primitive = file.loaded_primitive();
    primitive.indices.iter().map(|&at| primitive.details[at as usize].tangent).collect()
}

#[test]
fn a_normal_map_gets_tangents_with_green_up_that_split_at_a_mirror() {
    assert_eq!(tangents(&butterfly()), [[0.0; 4]; 6]);
    let file = butterfly().with("materials/0/normalTexture", json!({"index": 0}));
    assert_eq!(tangents(&file), [[[1., 0., 0., 1.]; 3], [[-1., 0., 0., -1.]; 3]].concat());
}

#[test]
fn a_disc_of_very_many_triangles_and_slivers_gets_its_tangents() {
    let rim = (0..30_000).map(|at| Vec2::from_angle(at as f32 / 5000.0));
    let points: Vec<Vec2> = [Vec2::ZERO].into_iter().chain(rim).collect();
    let list = |each: fn(&Vec2) -> Vec<f32>| Vec::from_iter(points.iter().flat_map(each));
    let mut file = butterfly().with("materials/0/normalTexture", json!({"index": 0}));
    file.attribute("POSITION", "VEC3", &list(|it| vec![it.x, it.y, 0.0]));
    file.attribute("NORMAL", "VEC3", &list(|_| vec![0.0, 0.0, 1.0]));
    file.attribute("TEXCOORD_0", "VEC2", &list(|it| vec![it.x, -it.y]));
    file.indices(&Vec::from_iter((1..30_000_u16).flat_map(|at| [0, at, at + 1, at, at, at + 1])));
    assert!(tangents(&file).iter().all(|tangent| tangent[0] > 0.999 && tangent[3] == 1.0));
}

#[test]
fn tangents_in_the_file_are_kept() {
    let mut file = butterfly().with("materials/0/normalTexture", json!({"index": 0}));
    file.attribute("TANGENT", "VEC4", &[0_f32, 2., 0., -1.].repeat(4));
    assert_eq!(tangents(&file), [[0., 1., 0., -1.]; 6]);
}

/// Makes the bytes of an accessor's view stand for `packed`, which meshopt compressed.
pub fn compress(
    file: &mut Gltf,
    accessor: usize,
    packed: &[u8],
    stride: usize,
    mode: &str,
    filter: &str,
) {
    let view = file.view(packed);
    let mut extension = file.json["bufferViews"][view].clone();
    extension["count"] = file.json["accessors"][accessor]["count"].clone();
    (extension["byteStride"], extension["mode"], extension["filter"]) =
        (json!(stride), json!(mode), json!(filter));
    file.json["bufferViews"][view] = json!({
        "buffer": 1, "byteLength": 1000,
        "byteStride": if mode == "ATTRIBUTES" { stride } else { 0 },
        "extensions": {"EXT_meshopt_compression": extension},
    });
    file.json["accessors"][accessor]["bufferView"] = json!(view);
}

#[test]
fn meshopt_views_are_unpacked_in_each_mode_and_filtered() {
    let indices = [0, 1, 2, 2, 1, 3];
    let packed_indices = [
        ("TRIANGLES", meshopt::encode_index_buffer(&indices, 4).unwrap()),
        ("INDICES", meshopt::encode_index_sequence(&indices, 4).unwrap()),
    ];
    for (mode, packed) in packed_indices {
        let mut file =
            Gltf::of(&[0.0; 12]).with("extensionsRequired", json!(["EXT_meshopt_compression"]));
        let positions = meshopt::encode_vertex_buffer(SQUARE.as_chunks::<3>().0).unwrap();
        compress(&mut file, 0, &positions, 12, "ATTRIBUTES", "NONE");
        file.indices(&[0_u16; 6]);
        compress(&mut file, 1, &packed, 2, mode, "NONE");
        file.attribute("NORMAL", "VEC3", &[0_i16; 12]);
        let normals = meshopt::encode_filter_oct::<i16>(&[[0.0, 0.6, -0.8, 0.0]; 4], 16);
        compress(
            &mut file,
            2,
            &meshopt::encode_vertex_buffer(&normals).unwrap(),
            8,
            "ATTRIBUTES",
            "OCTAHEDRAL",
        );
        let fallback = json!({"EXT_meshopt_compression": {"fallback": true}});
        file.push("buffers", json!({"byteLength": 1000, "extensions": fallback}));

        let primitive = file.loaded_primitive();
        assert_eq!(corners(&primitive), of_square(&[0, 1, 2, 2, 1, 3]));
        assert_near(primitive.vertices[3].normal, [0.0, 0.6, -0.8]);
    }
}

#[test]
fn a_primitive_without_positions_is_left_out_with_a_warning() {
    let mut file = Gltf::triangle();
    file.json["meshes"][0]["primitives"].as_array_mut().unwrap().push(json!({"attributes": {}}));
    let game = file.load();
    assert_eq!((game.mesh("model.glb").parts.len(), game.codes()), (1, vec!["asset-flawed"]));
    assert_says(&game.warnings.all()[0], "model.glb: meshes[0].primitives[1]: it has no POSITION");
}
