//! glTF's extensions, in pictures.

use std::f32::consts::PI;

use kineo::math::pow;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::*;
use crate::pixels::*;
use crate::quads::{square, write_gltf};

/// Loads `0.gltf` and so on: squares of side 2, each with these fields in its file.
fn squares(files: impl IntoIterator<Item = Value>) -> (TempDir, Harness<Still>) {
    let folder = tempfile::tempdir().unwrap();
    let write = |(at, rest)| {
        let name = format!("{at}.gltf");
        write_gltf(folder.path(), &name, &[vec![square(Vec3::ZERO, 2.0, 1.0)]], rest);
        name
    };
    let names: Vec<_> = files.into_iter().enumerate().map(write).collect();
    let run = stills::open(folder.path(), names);
    (folder, run)
}

fn numbered(at: usize) -> Draw {
    Draw::new(Id::NONE, Mesh::named(&format!("{at}.gltf")))
}

/// A file whose material has this colour, and extensions that are named without `KHR_materials_`.
fn made_of(color: [f32; 3], metallic: f32, roughness: f32, extensions: Value) -> Value {
    let named = extensions.as_object().unwrap().iter();
    let named = named.map(|(name, values)| (format!("KHR_materials_{name}"), values.clone()));
    let [r, g, b] = color;
    json!({"materials": [{
        "pbrMetallicRoughness":
            {"baseColorFactor": [r, g, b, 1], "metallicFactor": metallic, "roughnessFactor": roughness},
        "extensions": Value::from_iter(named),
    }]})
}

fn center(run: &mut Harness<Still>, scene: &Scene) -> [u8; 4] {
    at(&picture(run, scene), 0.0, 0.0)
}

#[test]
fn a_white_furnace_stays_white_under_every_extension() {
    let each = json!({
        "ior": {"ior": 2.4},
        "specular": {"specularFactor": 0.7, "specularColorFactor": [3, 1, 0.2]},
        "clearcoat": {"clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.3},
        "sheen": {"sheenColorFactor": [1, 1, 1], "sheenRoughnessFactor": 0.5},
        "anisotropy": {"anisotropyStrength": 0.9, "anisotropyRotation": 1},
        "iridescence": {"iridescenceFactor": 1, "iridescenceIor": 1.8},
        "transmission": {"transmissionFactor": 1},
    });
    let mut kinds: Vec<_> =
        each.as_object().unwrap().iter().map(|(name, values)| json!({name: values})).collect();
    kinds.push(json!({"transmission": each["transmission"], "volume": {"thicknessFactor": 0.5}}));
    kinds.push(json!({"pbrSpecularGlossiness": {"glossinessFactor": 0.6}}));
    kinds.push(each);
    let bases = [(0.0, 0.1), (0.0, 0.9), (1.0, 0.1), (1.0, 0.9)];
    let files = kinds.iter().flat_map(|kind| {
        bases.map(|(metallic, roughness)| made_of([1.0; 3], metallic, roughness, kind.clone()))
    });
    let (_folder, mut run) = squares(files);
    let gray = Color::gray(0.5);
    let furnace = flat_scene().with_sky(Sky::gradient(gray, gray, gray).with_light(1.0));
    for (first, kind) in (0..).step_by(bases.len()).zip(&kinds) {
        let places = (0..bases.len()).flat_map(|base| [0, 1, 2].map(|turn| (base, turn)));
        let places =
            places.map(|(base, turn)| (base, vec3(turn as f32 - 1.0, base as f32 - 1.5, 0.0)));
        let draws = places.clone().map(|(base, pos)| {
            let turned = Quat::from_rotation_y((pos.x + 1.0) * 0.62);
            numbered(first + base).with_pos(pos).with_rot(turned).with_scale(vec3(0.5, 0.4, 0.5))
        });
        let picture = picture(&mut run, &furnace.clone().with_all(draws));
        println!("{kind}");
        places
            .for_each(|(_, pos)| assert_within(at(&picture, pos.x, pos.y), Vec3::splat(0.5), 2.5));
    }
}

#[test]
fn ior_specular_and_a_clear_coat_set_what_black_reflects_of_a_lamp() {
    let black = |extensions| made_of([0.0; 3], 0.0, 0.5, extensions);
    let (_folder, mut run) = squares([
        black(json!({"ior": {"ior": 3}})),
        black(json!({"specular": {"specularFactor": 0.5, "specularColorFactor": [4, 2, 0]}})),
        black(json!({
            "specular": {"specularFactor": 0},
            "clearcoat": {"clearcoatFactor": 0.5, "clearcoatRoughnessFactor": 0.25},
        })),
    ]);
    let lit = flat_scene().with(Light::directional(Vec3::NEG_Z, Color::WHITE));
    // GGX's peak, head-on.
    let peak = |roughness| 1.0 / (4.0 * PI * pow(roughness, 4.0));
    let expected = [
        Vec3::splat(0.25 * peak(0.5)),
        vec3(0.08, 0.04, 0.0) * peak(0.5),
        Vec3::splat(0.02 * peak(0.25)),
    ];
    for (at, expected) in expected.into_iter().enumerate() {
        assert_shows(center(&mut run, &lit.clone().with(numbered(at))), expected);
    }
}

#[test]
fn sheen_shows_in_grazing_light_and_a_grain_stretches_highlights_along_it() {
    let brushed =
        |turn: f32| json!({"anisotropy": {"anisotropyStrength": 1, "anisotropyRotation": turn}});
    let velvet = json!({
        "specular": {"specularFactor": 0},
        "sheen": {"sheenColorFactor": [1, 0.5, 0], "sheenRoughnessFactor": 1},
    });
    let (_folder, mut run) = squares([
        made_of([0.0; 3], 0.0, 1.0, velvet),
        made_of([1.0; 3], 1.0, 0.5, brushed(0.0)),
        made_of([1.0; 3], 1.0, 0.5, brushed(PI / 2.0)),
    ]);
    // 60° from the normal, so that the halfway vector is at 30°.
    let (sine, cosine) = (0.75_f32.sqrt(), 0.5);
    let lit = flat_scene().with(Light::directional(vec3(-sine, 0.0, -cosine), Color::gray(2.0)));
    let mut shown = |at| center(&mut run, &lit.clone().with(numbered(at)));
    assert_shows(shown(0), vec3(1.0, 0.5, 0.0) * 2.0 * cosine * (3.0 * 0.5 / (2.0 * PI)) / 4.0);
    for (at, along) in [(1, 1.0_f32), (2, 0.25)] {
        let distribution = 1.0 / (PI * 0.25 * pow(0.25 / (along * along) + 0.75, 2.0));
        let visibility = 0.5 / (cosine + vec2(sine * along, cosine).length());
        assert_shows(shown(at), Vec3::splat(2.0 * cosine * distribution * visibility));
    }
}

#[test]
fn a_film_of_a_quarter_wave_reflects_green_and_one_of_half_a_wave_does_not() {
    let film = |waves: f32| {
        let thickness = 545.0 / 2.0 * waves;
        let film = json!({"iridescenceFactor": 1, "iridescenceIor": 2, "iridescenceThicknessMaximum": thickness});
        made_of([0.0; 3], 0.0, 0.0, json!({"iridescence": film}))
    };
    let (_folder, mut run) = squares([film(0.25), film(0.5)]);
    let sky = flat_scene()
        .with_sky(Sky::gradient(Color::WHITE, Color::WHITE, Color::WHITE).with_light(1.0));
    // The textbook's reflectances for indices 1, 2 and 1.5.
    for (at, expected) in [(0, pow(2.5 / 5.5, 2.0)), (1, 0.04)] {
        let green = linear(center(&mut run, &sky.clone().with(numbered(at)))[1]);
        assert!((green - expected).abs() < 0.01, "{green} should be {expected}");
    }
}

#[test]
fn glass_tints_absorbs_and_bends_what_is_behind_it() {
    let clear = json!({"transmissionFactor": 1});
    let volume =
        json!({"thicknessFactor": 2, "attenuationDistance": 1, "attenuationColor": [1, 0.8, 0.5]});
    let (_folder, mut run) = squares([
        made_of([1.0, 0.5, 0.25], 0.0, 0.0, json!({"transmission": clear})),
        made_of([1.0; 3], 0.0, 0.0, json!({"transmission": clear, "volume": volume})),
    ]);
    let backed = flat_scene().with(card(Vec3::Z * -3.0, Color::WHITE));
    for samples in [1, 4] {
        let mut shown = |draw| center(&mut run, &with_msaa(&backed, samples).with(draw));
        assert_shows(shown(numbered(0)), vec3(1.0, 0.5, 0.25) * 0.96);
        assert_shows(shown(numbered(1)), vec3(1.0, 0.64, 0.25) * 0.96);
    }
    // Turned by 45°, it bends a ray by 16.9°, which is 0.58 to the left after 2 units.
    let turned = numbered(1).with_rot(Quat::from_rotation_y(PI / 4.0));
    let picture = picture(&mut run, &backed.clone().with(turned));
    let reds = [-0.1, 0.2].map(|x| at(&picture, x, 0.0)[0]);
    assert!(reds[0] == 0 && reds[1] > 240, "{reds:?}");

    let smoke = Emitter::new(1).with_pos(Vec3::NEG_Z).with_bursts(1, 1).with_size([2.0]);
    let smoky = flat_scene().with(smoke.with_color([Color::WHITE])).with(numbered(0));
    assert!(center(&mut run, &smoky)[2] > 130);
}

#[test]
fn specular_glossiness_has_its_diffuse_and_its_specular_colour() {
    let paint = |diffuse: [f32; 4], specular: [f32; 3]| {
        let values =
            json!({"diffuseFactor": diffuse, "specularFactor": specular, "glossinessFactor": 0.5});
        made_of([0.0, 1.0, 0.0], 1.0, 0.0, json!({"pbrSpecularGlossiness": values}))
    };
    let (_folder, mut run) = squares([
        paint([1.0, 0.0, 0.0, 1.0], [0.0; 3]),
        paint([0.0, 0.0, 0.0, 1.0], [0.5, 0.25, 0.0]),
    ]);
    let lit = flat_scene().with(Light::directional(Vec3::NEG_Z, Color::WHITE));
    assert_shows(center(&mut run, &lit.clone().with(numbered(0))), Vec3::X / PI);
    assert_shows(center(&mut run, &lit.with(numbered(1))), vec3(0.5, 0.25, 0.0) * 4.0 / PI);
}

#[test]
fn a_variant_changes_the_material_of_one_draw() {
    let paint = |color: [u8; 4]| json!({"pbrMetallicRoughness": {"baseColorFactor": color}});
    let mappings = json!({"mappings": [{"material": 1, "variants": [1]}]});
    let (_folder, mut run) = squares([json!({
        "materials": [paint([1, 0, 0, 1]), paint([0, 0, 1, 1])],
        "extensions": {"KHR_materials_variants": {"variants": [{"name": "Day"}, {"name": "Night"}]}},
        "meshes": [{"primitives": [
            {"attributes": {"POSITION": 0}, "material": 0, "extensions": {"KHR_materials_variants": mappings}},
        ]}],
    })]);
    assert_eq!(run.model().manifest.mesh("0.gltf").unwrap().variants(), ["Day", "Night"]);
    let draw = |x, y| numbered(0).with_pos(vec3(x, y, 0.0)).with_material(unlit());
    let scene = flat_scene()
        .with_all([
            draw(-1.0, 1.0),
            draw(1.0, 1.0).with_variant("Night"),
            draw(-1.0, -1.0).with_variant("Day"),
        ])
        .with(Shared::new([draw(1.0, -1.0).with_variant("Night")]));
    let picture = picture(&mut run, &scene);
    for y in [-1.0, 1.0] {
        assert_shows(at(&picture, -1.0, y), Vec3::X);
        assert_shows(at(&picture, 1.0, y), Vec3::Z);
    }
    stills::picture(&mut run, &flat_scene().with(numbered(0).with_variant("Dusk")), SIDE);
    assert!(run.warnings()[0].message().contains("use one of [\"Day\", \"Night\"]"));
}

#[test]
fn a_hidden_node_hides_its_children_and_a_camera_is_placed_in_the_model() {
    let (_folder, mut run) = squares([json!({
        "materials": [{}],
        "scenes": [{"nodes": [0, 1, 3]}],
        "cameras": [{"type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.25}}],
        "nodes": [
            {"mesh": 0, "translation": [-1, 0, 0]},
            {"translation": [1, 0, 0], "children": [2], "extensions": {"KHR_node_visibility": {"visible": false}}},
            {"name": "Ghost", "mesh": 0},
            {"name": "Eye", "camera": 0, "translation": [-1, 0, 3]},
        ],
    })]);
    let draw = numbered(0).with_material(unlit());
    let shown = picture(&mut run, &flat_scene().with(draw.clone()));
    assert_eq!([-1.0, 1.0].map(|x| at(&shown, x, 0.0)[0]), [255, 0]);

    let model = run.model().manifest.mesh("0.gltf").unwrap().clone();
    let node = |name| model.nodes().iter().find(|it| it.name() == name).unwrap();
    assert!(node("Ghost").is_hidden() && !node("Eye").is_hidden());
    // It sees 1.5 units of the square, which has 2.
    let scene = Scene::new(node("Eye").camera().unwrap()).with_tone_map(ToneMap::None);
    assert_shows(picture(&mut run, &scene.with(draw)).pixel(0, 0), Vec3::ONE);
}

/// How many pixels are mostly red, mostly green and mostly blue.
fn hues(picture: &Picture) -> [usize; 3] {
    let (width, height) = picture.size();
    let pixels = (0..width * height).map(|at| picture.pixel(at % width, at / width));
    let leads = |pixel: &[u8; 4], at: usize| {
        pixel[at] / 2 > pixel[(at + 1) % 3].max(pixel[(at + 2) % 3]).max(20)
    };
    [0, 1, 2].map(|at| pixels.clone().filter(|pixel| leads(pixel, at)).count())
}

#[test]
fn real_clips_hide_nodes_and_lights_and_change_colours() {
    let Some(corpus) = stills::corpus() else { return };
    let names = ["CubeVisibility", "LightVisibility", "AnimatedColorsCube"]
        .map(|name| format!("gltf-extensions/{name}/glTF-Binary/{name}.glb"));
    let run = &mut stills::open(&corpus, names.clone());
    let mut seen = |name: &str, time: f32, ambient: f32| {
        let bounds = run.model().manifest.mesh(name).unwrap().bounds();
        let eye = bounds.center() + Vec3::Z * bounds.size().length() * 1.5;
        let draw =
            Draw::new(1, Mesh::named(name)).with_animation(Animation::new(Clip::index(0), time));
        let scene = Scene::new(Camera::look_at(eye, bounds.center()))
            .with(Light::ambient(Color::gray(ambient)));
        hues(&stills::picture(run, &scene.with(draw.with_lights(true)), 128))
    };
    for (name, ambient) in [(&names[0], 1.0), (&names[1], 0.0)] {
        let [on, off] = [0.25, 0.75].map(|time| seen(name, time, ambient));
        assert!(on[0] + off[0] == 0 && on[1].min(off[1]) > 0, "{on:?} {off:?}");
        assert!(on[2].min(off[2]) == 0 && on[2].max(off[2]) > 0, "{on:?} {off:?}");
    }
    let counts = [0.0, 1.0, 2.0].map(|time| seen(&names[2], time, 1.0));
    let most = counts.map(|hues| (0..3).max_by_key(|at| hues[*at]).unwrap());
    assert_eq!(most, [0, 1, 2], "{counts:?}");
    assert_eq!(run.warnings(), []);
}

#[test]
fn compressed_textures_are_drawn_as_their_sources_are_and_take_less_room() {
    let Some(corpus) = stills::corpus() else { return };
    let names = ["color_grid.png", "color_grid_uastc_zstd.ktx2", "color_grid_basis.ktx2"];
    let run = &mut stills::open(&corpus.join("ktx2/khronos"), names);
    let [plain, others @ ..] = names.map(|name| {
        let paint = unlit().with_texture(Image::named(name));
        stills::show(
            run,
            &flat_scene().with(wall().with_scale(Vec3::splat(4.1)).with_material(paint)),
        );
        (run.measure(1.0, 1024, 1024).unwrap(), run.screenshot(1024, 1024).unwrap())
    });
    for (stats, picture) in others {
        // Every GPU that kineo runs on takes BC7, ETC2 or ASTC, at a byte for each texel.
        assert!(stats.uploaded_bytes() < 1024 * 1024 * 3 / 2, "{stats}");
        let pixels = (0..1024).map(|at| [&plain.1, &picture].map(|it| it.pixel(at, at * 7 % 1024)));
        let error: u32 = pixels
            .map(|[a, b]| (0..3).map(|at| u32::from(a[at].abs_diff(b[at]))).sum::<u32>())
            .sum();
        assert!(error < 4 * 3 * 1024, "{error}");
    }
    assert_eq!(run.warnings(), []);
}

#[test]
fn glass_in_an_overlay_shows_the_world() {
    let clear = json!({"transmission": {"transmissionFactor": 1}});
    let (_folder, mut run) = squares([made_of([1.0, 0.5, 0.0], 0.0, 0.0, clear)]);
    let scene = flat_scene().with(card(Vec3::ZERO, Color::gray(0.5)));
    let scene = scene.with_extra_camera(flat_scene().camera.with_overlay(2));
    let held = numbered(0).with_camera_layers(2);
    assert_shows(center(&mut run, &scene.with(held)), vec3(0.5, 0.25, 0.0) * 0.96);
}
