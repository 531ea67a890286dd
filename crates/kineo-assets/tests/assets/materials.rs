//! Materials, and the textures that they refer to.

use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::vec2;
use image::ImageFormat;
use kineo_assets::{Encoding, Filter, Map, Sampler, Texture, Wrap};
use kineo_core::scene::id::hash_name;
use kineo_core::{AlphaMode, AssetErrorKind, Color, Image};
use serde_json::{Value, json};

use crate::builder::*;

const RED: [u8; 4] = [200, 0, 0, 255];

fn red() -> Gltf {
    let uri = format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png(RED)));
    Gltf::triangle().textured(json!({"uri": uri}))
}

fn base_map(file: Gltf) -> Map {
    file.loaded_primitive().surface.maps[0].clone().unwrap()
}

fn base_texture(game: &Game, name: &str) -> Arc<Texture> {
    game.mesh(name).parts[0].primitive.surface.maps[0].clone().unwrap().texture
}

#[test]
fn without_a_material_a_surface_has_the_defaults_of_gltf() {
    let surface = &Gltf::triangle().loaded_primitive().surface;
    assert_eq!((surface.base_color, surface.metallic, surface.roughness), (Color::WHITE, 1.0, 1.0));
    assert_eq!((surface.emissive, surface.alpha_mode), (Color::BLACK, AlphaMode::Opaque));
}

#[test]
fn factors_and_material_extensions_are_read_and_unknown_ones_named() {
    let material = json!({
        "pbrMetallicRoughness": {
            "baseColorFactor": [0.1, 0.2, 0.3, 0.4], "metallicFactor": 0, "roughnessFactor": 0.5,
        },
        "normalTexture": {"index": 0, "scale": -2},
        "occlusionTexture": {"index": 0, "strength": 0.25},
        "emissiveFactor": [1, 0.5, 0], "alphaMode": "MASK", "doubleSided": true,
        "extensions": {
            "KHR_materials_unlit": {}, "KHR_materials_emissive_strength": {"emissiveStrength": 8},
            "ACME_sparkle": {"amount": [[]]},
        },
    });
    let game =
        red().with("materials/0", material).with("extensionsUsed", json!(["ACME_sparkle"])).load();
    let surface = &game.mesh("model.glb").parts[0].primitive.surface;
    assert_eq!(
        (surface.base_color, surface.emissive),
        (Color::rgba(0.1, 0.2, 0.3, 0.4), Color::rgb(8.0, 4.0, 0.0))
    );
    assert_eq!(
        [surface.metallic, surface.roughness, surface.normal_scale, surface.occlusion_strength],
        [0.0, 0.5, -2.0, 0.25]
    );
    assert_eq!(
        (surface.alpha_mode, surface.double_sided, surface.unlit),
        (AlphaMode::Mask(0.5), true, true)
    );
    assert_eq!(game.codes(), ["asset-flawed"]);
    assert_says(&game.warnings.all()[0], "ACME_sparkle");
}

#[test]
fn one_image_is_srgb_as_colour_and_linear_as_data() {
    let used = json!({"index": 0});
    let material = json!({
        "pbrMetallicRoughness": {"baseColorTexture": used, "metallicRoughnessTexture": used},
        "normalTexture": used, "occlusionTexture": used, "emissiveTexture": used,
    });
    let maps = red().with("materials/0", material).loaded_primitive().surface.maps.clone();
    let textures = maps.map(|map| map.unwrap().texture);
    let (color, data) = (Encoding::Srgb, Encoding::Linear);
    assert_eq!(textures.each_ref().map(|it| it.encoding), [color, data, data, data, color]);
    assert!(textures.iter().all(|it| it.levels == [RED.repeat(4), RED.to_vec()]));
    assert!(Arc::ptr_eq(&textures[1], &textures[2]));
}

#[test]
fn samplers_keep_their_filters_and_wrapping() {
    let sampler = |declared: Value| {
        base_map(red().with("samplers", json!([declared])).with("textures/0/sampler", json!(0)))
            .sampler
    };
    let smooth = Sampler::default();
    assert_eq!(sampler(json!({"minFilter": 9987})), smooth);
    assert_eq!(sampler(json!({"minFilter": 9729})), Sampler { no_mipmaps: true, ..smooth });
    assert_eq!(sampler(json!({"minFilter": 9985})), Sampler { mipmap: Filter::Nearest, ..smooth });
    let (wrap, nearest) = ([Wrap::Clamp, Wrap::Mirror], Filter::Nearest);
    assert_eq!(
        sampler(json!({"magFilter": 9728, "minFilter": 9986, "wrapS": 33071, "wrapT": 33648})),
        Sampler { wrap, magnify: nearest, minify: nearest, ..smooth }
    );
}

const BASE: &str = "materials/0/pbrMetallicRoughness/baseColorTexture";

#[test]
fn a_texture_transform_scales_then_turns_then_moves() {
    let transform =
        json!({"offset": [10, 20], "rotation": FRAC_PI_2, "scale": [2, 3], "texCoord": 1});
    let map = base_map(red().with(&format!("{BASE}/extensions/KHR_texture_transform"), transform));
    assert!(map.uv_transform.transform_point2(vec2(1.0, 1.0)).abs_diff_eq(vec2(13.0, 18.0), 1e-5));
    assert_eq!(map.uv_set, 1);
}

#[test]
fn any_set_of_coordinates_can_be_one_of_the_two() {
    let mut file = red().with(&format!("{BASE}/texCoord"), json!(3));
    file.attribute("TEXCOORD_3", "VEC2", &[0.25_f32; 6]);
    let uvs = file.loaded_primitive().details[0].uvs;
    assert_eq!(uvs[base_map(file).uv_set as usize], [0.25; 2]);
}

#[test]
fn a_webp_source_is_preferred() {
    let mut file = red().with("extensionsRequired", json!(["EXT_texture_webp"]));
    let view = file.view(&picture(ImageFormat::WebP, (1, 1), [1, 2, 3, 4]));
    file.push("images", json!({"bufferView": view, "mimeType": "image/webp"}));
    let map = base_map(file.with("textures/0/extensions/EXT_texture_webp/source", json!(1)));
    assert_eq!(map.texture.levels, [[1, 2, 3, 4]]);
}

#[test]
fn a_texture_with_no_source_is_left_out_with_a_warning() {
    let game = red().with("textures/0", json!({})).load();
    assert!(game.mesh("model.glb").parts[0].primitive.surface.maps[0].is_none());
    assert_eq!((game.codes(), game.manifest.errors().count()), (vec!["asset-flawed"], 0));
}

#[test]
fn references_may_be_encoded_unicode_or_written_for_windows() {
    let cases = [
        ("kit/a b.png", "a%20b.png"),
        ("kit/a b.png", "./a b.png"),
        ("kit/❤♻.png", "%E2%9D%A4%e2%99%bb.png"),
        ("kit/❤♻.png", "❤♻.png"),
        ("kit/100%.png", "100%.png"),
        ("kit/a%20b.png", "a%20b.png"),
        ("maps/wood+1.PNG", "..\\maps\\wood+1.PNG"),
    ];
    for (name, uri) in cases {
        let mut game = Game::new();
        game.write(name, png(RED));
        game.write("kit/é.glb", Gltf::triangle().textured(json!({"uri": uri})).glb());
        game.load("pack", ["kit/é.glb"]);
        assert_eq!(base_texture(&game, "kit/é.glb").name, name);
    }
}

#[test]
fn a_lost_image_is_an_error_and_the_model_loads_with_the_placeholder() {
    let cases = [
        ("gone.png", AssetErrorKind::NotFound),
        ("WOOD.png", AssetErrorKind::WrongCase),
        ("../secret.png", AssetErrorKind::OutsideAssets),
        ("%2e%2e%2fsecret.png", AssetErrorKind::OutsideAssets),
        ("C:\\Users\\me\\wood.png", AssetErrorKind::OutsideAssets),
        ("cut.png", AssetErrorKind::Malformed),
        ("data:image/png;base64,????", AssetErrorKind::Malformed),
    ];
    for (uri, kind) in cases {
        let mut game = Game::new();
        game.write("wood.png", png(RED));
        game.write("../secret.png", png(RED));
        game.write("cut.png", &png(RED)[..45]);
        let file = Gltf::triangle().textured(json!({"uri": uri}));
        game.write("a.glb", file.with("materials/0/normalTexture", json!({"index": 0})).glb());
        game.load("pack", ["a.glb"]);
        assert_eq!((game.error("a.glb").kind(), game.codes()), (kind, vec!["texture-failed"]));
        assert_says(game.error("a.glb"), "a.glb: images[0]: ");
        assert!(game.manifest.mesh("a.glb").is_some() && !game.library.failed(hash_name("a.glb")));
        assert!(Arc::ptr_eq(&base_texture(&game, "a.glb"), game.library.fallback_image()));
        assert!(game.mesh("a.glb").parts[0].primitive.surface.maps[2].is_none());
    }
}

#[test]
fn an_image_that_several_models_use_is_held_once_and_freed_with_the_last() {
    let mut game = Game::new();
    game.write("wood.png", png(RED));
    for (name, uri) in
        [("a.glb", "wood.png"), ("b.glb", "./wood.png"), ("kit/c.glb", "../wood.png")]
    {
        game.write(name, Gltf::triangle().textured(json!({"uri": uri})).glb());
    }
    game.load("first", ["a.glb", "b.glb", "wood.png"]);
    game.load("second", ["kit/c.glb"]);
    let wood = Arc::downgrade(game.library.image(Image::named("wood.png")).unwrap());
    for name in ["a.glb", "b.glb", "kit/c.glb"] {
        assert_eq!(Arc::as_ptr(&base_texture(&game, name)), wood.as_ptr());
    }
    game.unload("first");
    assert_eq!(wood.strong_count(), 1);
    game.unload("second");
    assert_eq!(wood.strong_count(), 0);
}
