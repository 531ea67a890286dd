//! Files that are cut and garbled at random load or fail cleanly: no panic, no hang, no allocation
//! out of proportion, and no model that breaks the promises of its types.

use std::io::Write;
use std::time::{Duration, Instant};

use image::ImageFormat;
use kineo_assets::{Library, Source};
use kineo_core::{Mesh, Rng};
use serde_json::{Value, json};

use crate::animation::keys::puppet;
use crate::builder::*;
use crate::garble::garble;
use crate::geometry::compress;
use crate::images::{HDR, font};
use crate::model::assert_sound;
use crate::sources::zip;

/// A model with some of everything.
fn rich() -> Gltf {
    let mut file = puppet(&mut Rng::new(3));
    file.json["animations"].as_array_mut().unwrap().drain(1..8);
    file.indices(&[0_u16; 3]);
    let indices = file.primitive()["indices"].as_u64().unwrap() as usize;
    compress(
        &mut file,
        indices,
        &meshopt::encode_index_buffer(&[0, 1, 2], 3).unwrap(),
        2,
        "TRIANGLES",
        "NONE",
    );
    let normals = file.attribute("NORMAL", "VEC3", &TRIANGLE);
    let packed = meshopt::encode_vertex_buffer(&[[90_i8, 20, 127, 0]; 3]).unwrap();
    compress(&mut file, normals, &packed, 4, "ATTRIBUTES", "OCTAHEDRAL");
    file.json["accessors"][normals]["componentType"] = json!(5120);
    file.attribute("TEXCOORD_0", "VEC2", &[0_f32, 0., 1., 0., 0., 1.]);
    file.attribute("COLOR_0", "VEC4", &[200_u8; 12]);
    let changed = json!({"bufferView": file.view(&[1_u8]), "componentType": 5121});
    let sparse = json!({"count": 1, "indices": changed, "values": {"bufferView": 0}});
    let image = file.view(&png([9; 4]));
    file.textured(json!({"bufferView": image}))
        .with("accessors/0/sparse", sparse)
        .with("meshes/0/primitives/0/mode", json!(4))
        .with("materials/0/normalTexture", json!({"index": 0, "texCoord": 0}))
        .with("nodes/1/matrix", json!([1, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1, 0, 3, 4, 5, 1]))
        .with("nodes/1/extensions/KHR_lights_punctual/light", json!(0))
        .with(
            "extensions/KHR_lights_punctual/lights",
            json!([{"type": "spot", "intensity": 2, "spot": {"outerConeAngle": 1}}]),
        )
        .with("nodes/2/extensions/EXT_mesh_gpu_instancing/attributes/TRANSLATION", json!(0))
        .with("scenes", json!([{"nodes": [0]}]))
}

/// Replaces or removes one value somewhere in the JSON.
fn garble_value(rng: &mut Rng, json: &mut Value) {
    let mut children: Vec<&mut Value> = match json {
        Value::Array(items) if !items.is_empty() && rng.chance(0.03) => {
            return drop(items.remove(rng.below(items.len())));
        }
        Value::Object(fields) if rng.chance(0.03) => return fields.retain(|_, _| rng.chance(0.7)),
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(fields) => fields.values_mut().collect(),
        _ => Vec::new(),
    };
    if !children.is_empty() {
        let at = rng.below(children.len());
        return garble_value(rng, children.swap_remove(at));
    }
    let large = [
        json!(65_535),
        json!(20_000_000),
        json!(u32::MAX),
        json!(u64::MAX),
        json!(3e38),
        json!(-1),
        json!(1e-40),
    ];
    let words =
        ["SCALAR", "VEC4", "MAT4", "STEP", "weights", "rotation", "INDICES", "QUATERNION", ""];
    *json = match rng.below(4) {
        _ if json.is_string() => json!(rng.pick(&words)),
        0 => rng.pick(&large).unwrap().clone(),
        1 if json.as_u64().is_some_and(|code| code > 5000) => json!(5120 + rng.below(7)),
        1 => json!(rng.below(40)),
        _ => json!(rng.below(7)),
    };
}

/// Loads `rounds` files that `make` gives, and tells how many of them loaded.
pub fn survive(name: &str, rounds: u64, make: impl Fn(&mut Rng) -> Vec<u8> + Send + Sync) -> u64 {
    // On one thread, since allocations are counted by thread.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let mut game = Game::new();
    let round = |seed: &u64| {
        let mut rng = Rng::new(*seed);
        game.write(name, make(&mut rng));
        let start = Instant::now();
        let most = allocation_counter::measure(|| game.load("pack", [name])).bytes_max;
        assert!(most < 64 << 20, "{name}, seed {seed}: {most} bytes");
        assert!(start.elapsed() < Duration::from_secs(20), "{name}, seed {seed}");
        let error = game.manifest.error(name).map(ToString::to_string);
        assert!(
            !error.as_ref().is_some_and(|error| error.contains("crashed")),
            "{name}, seed {seed}"
        );
        let nodes = game.manifest.mesh(name).map_or(&[][..], |info| info.nodes()).iter();
        for id in nodes.filter_map(|node| node.mesh()).chain([Mesh::named(name)]) {
            game.library.mesh(id).inspect(|mesh| assert_sound(mesh, &mut rng));
        }
        game.unload("pack");
        error.is_none()
    };
    pool.install(|| (0..rounds).filter(round).count() as u64)
}

#[test]
fn models_with_garbled_json_values() {
    let file = rich();
    assert!(file.load().codes().is_empty());
    let loaded = survive("a.glb", 4000, |rng| {
        let mut file = file.clone();
        (0..=rng.below(2)).for_each(|_| garble_value(rng, &mut file.json));
        file.glb()
    });
    assert!((400..3600).contains(&loaded), "{loaded} loaded");
}

#[test]
fn models_with_garbled_bytes() {
    let file = rich();
    let (whole, json) = (file.glb(), file.json.to_string());
    survive("a.glb", 1000, |rng| garble(rng, &whole));
    let loaded = survive("a.glb", 3000, |rng| glb(&json, &garble(rng, &file.binary)));
    assert!((300..2900).contains(&loaded), "{loaded} loaded");
}

#[test]
fn garbled_images_and_fonts() {
    for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Bmp] {
        let file = picture(format, (9, 9), [10, 200, 30, 255]);
        survive("a.png", 500, |rng| garble(rng, &file));
    }
    // Lossless WebP can hold any size in a few bytes, so only the limit on a side bounds it.
    let webp = picture(ImageFormat::WebP, (9, 9), [10, 200, 30, 255]);
    survive("a.webp", 500, |rng| garble(rng, &webp));
    survive("a.hdr", 500, |rng| garble(rng, HDR));
    survive("a.ttf", 500, |rng| garble(rng, &font()));
}

#[test]
fn a_colour_profile_that_unpacks_without_end_is_passed_over() {
    let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
    let [first, next] = [(); 2].map(|()| {
        packer.write_all(&vec![0; 1 << 20]).and_then(|()| packer.flush()).unwrap();
        std::mem::take(packer.get_mut())
    });
    let chunk = [b"iCCPa\0\0", &first[..], &next.repeat(500)].concat();
    let [length, sum] = [chunk.len() as u32 - 4, crc32fast::hash(&chunk)].map(u32::to_be_bytes);
    let plain = png([9; 4]);
    let (header, pixels) = plain.split_at(33);
    assert_eq!(survive("a.png", 1, |_| [header, &length, &chunk, &sum, pixels].concat()), 1);
}

#[test]
fn garbled_zips() {
    let file = zip(&[("a.txt".into(), b"words ".repeat(50)), ("b/c.txt".into(), b"more".into())]);
    let mut game = Game::new();
    for seed in 0..500 {
        game.write("a.zip", garble(&mut Rng::new(seed), &file));
        let Ok(source) = Source::open(&game.folder.path().join("assets/a.zip")) else { continue };
        game.library = Library::new(source);
        game.load("pack", ["a.txt"]);
        match game.manifest.error("a.txt") {
            Some(error) => assert!(!error.to_string().contains("crashed"), "seed {seed}"),
            None => assert_eq!(
                game.manifest.bytes("a.txt").unwrap(),
                b"words ".repeat(50),
                "seed {seed}"
            ),
        }
    }
}
