//! Real models, from the folder that is kept beside the repository. The tests of `kineo check`
//! compare their counts and bounds with another engine's.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use kineo_assets::{Format, Library, MeshAsset, Source};
use kineo_core::{Mesh, Rng, Warning, Warnings};
use serde_json::Value;

use crate::builder::*;
use crate::garble::garble;
use crate::model::{assert_sound, random_mix};
use crate::mutation::survive;
use crate::others::corpus;

fn load(source: &Source, name: &str) -> Arc<MeshAsset> {
    let (mut library, mut warnings) = (Library::new(source.clone()), Warnings::default());
    library.load("model", &[name.into()], &mut warnings);
    let is_expected = |it: &&Warning| it.message().contains(".mtl\": ");
    assert_eq!(warnings.all().iter().find(|it| !is_expected(it)), None);
    library.mesh(Mesh::named(name)).unwrap().clone()
}

fn models(corpus: &Path) -> (Source, Vec<String>) {
    let source = Source::open(corpus).unwrap();
    let names = source.names().into_iter().filter(|it| Format::of(it) == Format::Model).collect();
    (source, names)
}

#[test]
fn real_models_are_sound_and_stay_within_their_quick_bounds() {
    let Some(corpus) = corpus() else { return };
    let ((source, names), mut rng) = (models(&corpus), Rng::new(1));
    for name in names {
        println!("{name}");
        let mesh = load(&source, &name);
        assert_sound(&mesh, &mut rng);
        for _ in 0..if mesh.clips.is_empty() { 1 } else { 5 } {
            assert_bounds_hold(&mesh, &posed(&mesh, &random_mix(&mut rng, &mesh)));
        }
    }
}

#[test]
fn compressed_models_have_the_normals_and_coordinates_of_their_originals() {
    let Some(corpus) = corpus() else { return };
    let (source, names) = models(&corpus);
    for name in names.iter().filter(|name| name.contains("/glTF-Draco/")) {
        let (packed, plain) =
            (load(&source, name), load(&source, &name.replace("glTF-Draco", "glTF")));
        let near = plain.bounds.size().length() / 200.0;
        for (packed, plain) in packed.parts.iter().zip(&plain.parts) {
            let (packed, plain) = (&packed.primitive, &plain.primitive);
            for (vertex, detail) in packed.vertices.iter().zip(&packed.details) {
                let matched =
                    plain.vertices.iter().zip(&plain.details).any(|(other, other_detail)| {
                        vertex.pos.distance(other.pos) < near
                            && vertex.normal.dot(other.normal) > 0.99
                            && Vec2::from(detail.uvs[0]).distance(other_detail.uvs[0].into()) < 0.01
                    });
                assert!(matched, "{name}: {vertex:?}");
            }
        }
    }
}

/// A `.glb` of the corpus, or a `.gltf` with one buffer.
fn open(path: &Path) -> Gltf {
    let bytes = fs::read(path).unwrap();
    if bytes.starts_with(b"glTF") {
        let length = u32::from_le_bytes(bytes[12..16].try_into().unwrap());
        let (json, rest) = bytes[20..].split_at(length as usize);
        return Gltf { json: serde_json::from_slice(json).unwrap(), binary: rest[8..].into() };
    }
    let mut json: Value = serde_json::from_slice(&bytes).unwrap();
    let uri = json["buffers"][0].as_object_mut().unwrap().remove("uri").unwrap();
    Gltf { json, binary: fs::read(path.with_file_name(uri.as_str().unwrap())).unwrap() }
}

#[test]
fn generated_tangents_agree_with_those_that_blender_exported() {
    let Some(corpus) = corpus() else { return };
    let mut file =
        open(&corpus.join("gltf/NormalTangentMirrorTest/glTF-Binary/NormalTangentMirrorTest.glb"));
    let given = file.loaded_primitive();
    file.primitive()["attributes"].as_object_mut().unwrap().remove("TANGENT").unwrap();
    let made = file.loaded_primitive();
    let agreeing = given.indices.iter().zip(&made.indices).filter(|&(&one, &other)| {
        let (one, other) =
            (given.details[one as usize].tangent, made.details[other as usize].tangent);
        one[3] == other[3] && Vec3::from_slice(&one).dot(Vec3::from_slice(&other)) > 0.99
    });
    assert!(agreeing.count() * 100 > given.indices.len() * 99);
}

#[test]
fn garbled_draco_data_loads_or_fails_cleanly() {
    let Some(corpus) = corpus() else { return };
    for name in models(&corpus).1.iter().filter(|name| name.contains("/glTF-Draco/")) {
        let file = open(&corpus.join(name));
        let json = file.json.to_string();
        survive("a.glb", 150, |rng| glb(&json, &garble(rng, &file.binary)));
    }
}
