//! What kineo does not read is named, with the way out.

use kineo_core::AssetErrorKind;
use kineo_core::scene::id::hash_name;
use serde_json::{Value, json};

use crate::builder::*;

#[test]
fn a_file_in_another_format_is_data_until_it_is_used_as_art() {
    let cases = [
        ("a.gif", "unknown-image", "GIF", "PNG"),
        ("a.tif", "unknown-image", "TIFF", "PNG"),
        ("a.psd", "unknown-image", "PSD", "PNG"),
        ("a.svg", "unknown-image", "SVG", "PNG"),
        ("a.dds", "unknown-image", "DDS", "PNG"),
        ("a.KTX", "unknown-image", "KTX", "PNG"),
        ("a.exr", "unknown-image", "EXR", "HDR"),
        ("a.avif", "unknown-image", "AVIF", "PNG"),
        ("a.woff", "unknown-font", "WOFF", "TTF"),
        ("a.woff2", "unknown-font", "WOFF2", "TTF"),
        ("a.m4a", "unknown-sound", "M4A", "Ogg Vorbis"),
        ("a.aiff", "unknown-sound", "AIFF", "WAV"),
        ("a.mid", "unknown-sound", "MIDI", "Ogg Vorbis"),
        ("a.dae", "unknown-mesh", "COLLADA", "glTF"),
        ("a.blend", "unknown-mesh", "Blender", "glTF"),
        ("a.ogmo", "unknown-image", "Ogmo", "Tiled"),
        ("no_extension", "unknown-image", "GIF", "PNG"),
    ];
    for (name, code, format, way_out) in cases {
        let mut game = Game::with_file(name, b"GIF89a\x01");
        assert_eq!((game.manifest.bytes(name), game.codes()), (Some(&b"GIF89a\x01"[..]), vec![]));
        game.library.warn_unknown(code, hash_name(name), &|| "it".into(), &mut game.warnings);
        [name, format, way_out].iter().for_each(|part| assert_says(&game.warnings.all()[0], part));
    }
}

#[test]
fn a_format_is_named_behind_a_wrong_extension_and_inside_a_model_or_a_map() {
    let cases: [(_, &[u8], _); 5] = [
        ("a.glb", b"Kaydara FBX Binary", "FBX"),
        ("a.png", b"\0\0\0\x1cftypavif", "AVIF"),
        ("a.jpg", b"\0\0\0\x18ftypheic", "HEIC"),
        ("a.png", b"\x10\x02\0\0\xe0\xa5", "Aseprite"),
        ("a.gltf", b"BLENDER-v402", "Blender"),
    ];
    for (name, bytes, format) in cases {
        let game = Game::with_file(name, bytes);
        assert_eq!(game.error(name).kind(), AssetErrorKind::Unsupported);
        assert_says(game.error(name), &format!("it is in {format} format"));
    }
    let mut game = Game::new();
    game.write("a.pcx", [0, 0, 2, 0]);
    game.write("a.glb", Gltf::triangle().textured(json!({"uri": "a.pcx"})).glb());
    let layer = "<imagelayer><image source='a.pcx'/></imagelayer>";
    game.write("a.tmx", format!("<map tilewidth='8' tileheight='8'>{layer}</map>"));
    game.load("pack", ["a.glb", "a.tmx"]);
    for name in ["a.glb", "a.tmx"] {
        assert_says(game.error(name), "PCX format, which kineo does not read; save it as PNG");
    }
}

#[track_caller]
fn told(file: &Gltf) -> Vec<String> {
    let game = file.load();
    game.mesh("model.glb");
    game.warnings.all().iter().map(ToString::to_string).collect()
}

fn with_material(name: &str, values: Value) -> Gltf {
    Gltf::triangle()
        .with("extensionsUsed", json!([name]))
        .with("materials", json!([{"extensions": {name: values}}]))
        .with("meshes/0/primitives/0/material", json!(0))
}

#[test]
fn an_optional_extension_is_named_once_unless_it_changes_nothing() {
    let cases = [
        ("diffuse_transmission", "diffuseTransmissionFactor", json!(1), json!(0)),
        ("dispersion", "dispersion", json!(0.5), json!(0.0)),
    ];
    for (name, field, changed, neutral) in cases {
        let name = format!("KHR_materials_{name}");
        let file = with_material(&name, json!({field: changed}));
        let [warning] = &told(&file)[..] else { panic!("{name}") };
        assert_says(warning, &format!("model.glb: extensionsUsed: kineo does not read {name}, so"));
        assert_says(warning, "; export");
        assert_eq!(told(&file.with("extensionsUsed", json!([]))).len(), 1);
        assert_eq!(told(&with_material(&name, json!({field: neutral}))), [""; 0]);
    }
    let listed = json!(["KHR_xmp_json_ld", "KHR_materials_unlit", "ACME_fur"]);
    let [warning] = &told(&Gltf::triangle().with("extensionsUsed", listed))[..] else { panic!() };
    assert_says(warning, "ACME_fur");
}

#[test]
fn a_compressed_texture_is_named_only_if_it_has_no_plain_twin() {
    let mut file = Gltf::triangle();
    let view = file.view(&png([9; 4]));
    let file = file.textured(json!({"bufferView": view}));
    let file = file.with("extensionsUsed", json!(["MSFT_texture_dds"]));
    assert_eq!(told(&file), [""; 0]);
    let told = told(&file.with("textures/0/source", Value::Null)).concat();
    assert_says(told, "MSFT_texture_dds, so its textures are left out; export its images as PNG");
}

#[test]
fn pointers_that_do_not_play_and_morphed_coordinates_are_named() {
    let mut file = Gltf::triangle();
    file.clip("fade", (0, "scale"), "LINEAR", &[0.0, 2.0], &[1.0; 6]);
    let pointer = json!({"KHR_animation_pointer": {"pointer": "/cameras/0/perspective/yfov"}});
    let file = file
        .with("animations/0/channels/0/target", json!({"path": "pointer", "extensions": pointer}));
    assert_says(
        &told(&file)[0],
        "cannot animate \"/cameras/0/perspective/yfov\", so it keeps its value",
    );
    assert_eq!(file.mesh().clips[0].duration, 2.0);
    let file = Gltf::triangle().with("meshes/0/primitives/0/targets", json!([{"COLOR_0": 0}]));
    assert_says(&told(&file)[0], "primitives[0].targets: kineo does not morph UVs or colours");
}
