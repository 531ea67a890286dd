//! What filtering, mipmaps and MSAA must not do to a texture.

use kineo::prelude::*;
use kineo::testing::Picture;
use serde_json::json;

use crate::pictures::stills;
use crate::pixels::*;
use crate::quads::{Quad, square, write_gltf, write_png};

const ART: Image = Image::named("art");

fn art(side: u32, texel: impl Fn(u32, u32) -> [u8; 4]) -> Asset {
    let texels = (0..side * side).map(|at| texel(at % side, at / side)).collect();
    Asset::image("art", ImageData::new(side, side, texels))
}

fn shader(name: &str, body: &str) -> Asset {
    let head = "fn surface(point: Point, base: Surface) -> Surface { var own = base;";
    Asset::shader(name, &format!("{head} {body} return own; }}"))
}

fn textured(mode: AlphaMode) -> Material {
    Material::default().with_unlit(true).with_texture(ART).with_alpha_mode(mode)
}

fn card(side: f32, material: Material) -> Draw {
    wall().with_scale(Vec3::splat(side)).with_material(material)
}

fn with_msaa(scene: Scene, samples: u32) -> Scene {
    scene.with_window(WindowSettings::default().with_msaa(samples))
}

fn reds(picture: &Picture) -> impl Iterator<Item = u8> {
    picture.pixels().iter().map(|pixel| pixel[0])
}

#[test]
fn blocks_never_read_outside_their_cell_of_an_atlas() {
    let folder = tempfile::tempdir().unwrap();
    let is_cell = |x, y| (16..32).contains(&x) && (16..32).contains(&y);
    write_png(folder.path(), "atlas.png", 48, |x, y| {
        if is_cell(x, y) { [0, 255, 0, 255] } else { [255, 0, 0, 255] }
    });
    let block = |at: i32| -> Quad {
        square(vec3((at % 8 - 4) as f32, (at / 8 - 4) as f32, 0.0), 1.0, 1.0)
            .map(|(pos, uv)| (pos, (16.02 + uv * 15.96) / 48.0))
    };
    let materials = [
        json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}),
        json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "texCoord": 1}}}),
        json!({
            "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]},
            "emissiveTexture": {"index": 0, "texCoord": 1}, "emissiveFactor": [1, 1, 1],
        }),
    ];
    let names = ["0.gltf", "1.gltf", "2.gltf"];
    for (name, material) in names.into_iter().zip(materials) {
        let rest = json!({
            "materials": [material], "images": [{"uri": "atlas.png"}],
            "textures": [{"source": 0, "sampler": 0}],
            "samplers": [{"magFilter": 9728, "minFilter": 9728}],
        });
        write_gltf(folder.path(), name, &[(0..64).map(block).collect()], rest);
    }
    let outside = "any(abs(point.uv - 0.5) > vec2f(0.1667)) || any(max(abs(point.local.xy + 0.5), abs(point.position.xy + 0.5)) > vec2f(4.001))";
    let probe = shader("probe", &format!("own.color = vec3f(f32({outside}), 1.0, 0.0);"));
    let mut run = stills::open(folder.path(), names.map(Asset::from).into_iter().chain([probe]));
    let probed = Material::default().with_shader(Shader::named("probe"));
    let draws = names.map(|name| Draw::new(1, Mesh::named(name)));
    for draw in draws.iter().cloned().chain([draws[0].clone().with_material(probed)]) {
        let scene = Scene::new(Camera::look_at(vec3(2.3, -9.0, 3.5), Vec3::ZERO))
            .with_tone_map(ToneMap::None)
            .with(Light::ambient(Color::WHITE))
            .with(draw.clone());
        let picture = stills::picture(&mut run, &scene, 160);
        assert_eq!((reds(&picture).max(), picture.pixel(80, 80)[1]), (Some(0), 255), "{draw:?}");
    }
}

#[test]
fn the_edge_of_a_triangle_changes_neither_the_mipmap_nor_a_shaders_derivatives() {
    let checks = art(64, |x, y| if (x + y) % 2 == 0 { [255; 4] } else { [0, 0, 0, 255] });
    let slope = "own.color = vec3f(length(dpdx(point.uv)), length(dpdy(point.local)), length(dpdx(point.position)) / 3.0) * 15.0;";
    let mut run = stills::made([checks, shader("slope", slope)]);
    // At 30 pixels the checks are just even gray, and both of those are a half.
    let plain = textured(AlphaMode::Opaque);
    for material in [plain, plain.with_shader(Shader::named("slope"))] {
        let draw = card(3.0, material).with_rot(Quat::from_rotation_z(0.3));
        let picture = stills::picture(&mut run, &flat_scene().with(draw), SIDE);
        for at in 0..400 {
            assert_shows(picture.pixel(10 + at % 20, 10 + at / 20), Vec3::splat(0.5));
        }
    }
}

#[test]
fn the_colour_of_a_clear_texel_never_shows() {
    for clear in [[0; 4], [0, 255, 0, 0], [0, 0, 0, 1]] {
        let puff = art(32, |x, y| if (x / 8 + y / 8) % 2 == 0 { [255; 4] } else { clear });
        let shaders = [
            shader("plain", ""),
            shader("fades", "own.alpha *= 0.9;"),
            shader("discards", "if base.alpha < 0.5 { discard; }"),
        ];
        let mut run = stills::made(shaders.into_iter().chain([puff]));
        let (blend, mask) = (textured(AlphaMode::Blend), textured(AlphaMode::Mask(0.5)));
        let materials = [
            blend,
            mask,
            mask.with_shader(Shader::named("plain")),
            blend.with_shader(Shader::named("fades")),
            textured(AlphaMode::Opaque).with_shader(Shader::named("discards")),
        ];
        for side in [20.0, 3.7, 1.1, 0.5] {
            let white = flat_scene().with_clear_color(Color::WHITE);
            let emitter = Emitter::new(side as u64).with_bursts(1, 1).with_image(ART);
            let scenes =
                materials.map(|it| white.clone().with(card(side, it))).into_iter().chain([
                    white.clone().with(Sprite::new(1, ART).with_size(Vec2::splat(side))),
                    white.clone().with_ui(Ui::image(ART).with_width(side * 10.0)),
                    white.clone().with(emitter.with_size([side]).with_color([Color::WHITE])),
                ]);
            for (case, scene) in scenes.enumerate() {
                let darkest = reds(&stills::picture(&mut run, &scene, SIDE)).min().unwrap();
                // Black that is not quite clear does count a little.
                assert!(
                    darkest >= 252 - 12 * clear[3],
                    "case {case} of {clear:?}, {side} wide: {darkest}"
                );
            }
        }
    }
}

#[test]
fn a_clear_texel_keeps_its_colour_where_it_is_shown_all_the_same() {
    let mut run =
        stills::made([art(4, |_, _| [188, 0, 255, 0]), shader("shows", "own.alpha = 1.0;")]);
    let shown = textured(AlphaMode::Blend).with_shader(Shader::named("shows"));
    for material in [shown, textured(AlphaMode::Mask(0.0)), textured(AlphaMode::Opaque)] {
        let picture = stills::picture(&mut run, &flat_scene().with(card(9.0, material)), SIDE);
        assert_shows(at(&picture, 0.0, 0.0), vec3(0.503, 0.0, 1.0));
    }
}

/// The alphas of 16 columns, a cutoff, and the share of them that reaches it.
fn fences() -> Vec<([u8; 16], f32, f32)> {
    let bars = |count, bar, gap| std::array::from_fn(|at| if at < count { bar } else { gap });
    let ramp = std::array::from_fn(|at| at as u8 * 16 + 8);
    let fences = [
        (bars(6, 255, 0), [0.1, 0.5, 0.9]),
        (bars(1, 255, 0), [0.1, 0.5, 0.9]),
        (bars(14, 255, 0), [0.1, 0.5, 0.95]),
        (bars(8, 160, 0), [0.2, 0.5, 0.7]),
        (bars(4, 255, 100), [0.3, 0.5, 0.9]),
        (bars(0, 0, 110), [0.1, 0.4, 0.5]),
        (ramp, [0.25, 0.5, 0.75]),
    ];
    let case = |alphas: [u8; 16], cutoff: f32| {
        let kept = alphas.iter().filter(|alpha| f32::from(**alpha) / 255.0 >= cutoff).count();
        (alphas, cutoff, kept as f32 / 16.0)
    };
    fences.iter().flat_map(|(alphas, cutoffs)| cutoffs.map(|it| case(*alphas, it))).collect()
}

#[test]
fn a_distant_cut_out_covers_the_share_of_its_texels_that_pass_its_cutoff() {
    for cases in fences().chunks(3) {
        let fence = art(1024, |x, _| [255, 255, 255, cases[0].0[x as usize % 16]]);
        let mut run = stills::made([fence, shader("fades", "own.alpha *= 0.5;")]);
        for &(alphas, cutoff, share) in cases {
            let cut = textured(AlphaMode::Mask(cutoff));
            let halved =
                textured(AlphaMode::Mask(cutoff / 2.0)).with_shader(Shader::named("fades"));
            for side in [25.0, 12.0, 4.0] {
                let sprite = Sprite::new(1, ART).with_size(Vec2::splat(side)).with_material(cut);
                let scenes = [
                    with_msaa(flat_scene().with(card(side, cut)), 4),
                    with_msaa(flat_scene().with(card(side, halved)), 4),
                    with_msaa(flat_scene().with(sprite), 4),
                    with_msaa(flat_scene().with(card(side, cut)), 1),
                ];
                for (case, scene) in scenes.iter().enumerate() {
                    let found = mean_red(&stills::picture(&mut run, scene, SIDE), 16);
                    let slack = 0.02 + 0.5 * share * (1.0 - share);
                    assert!(
                        (found - share).abs() < slack,
                        "case {case} of {alphas:?} at {cutoff}, {side} wide: {found}, not {share}"
                    );
                }
            }
        }
    }
}

#[test]
fn distant_cut_outs_hide_more_in_layers_and_cast_their_share_of_shadow() {
    let mut run =
        stills::made([art(512, |x, _| [255, 255, 255, if x % 4 == 0 { 255 } else { 0 }])]);
    for cutoff in [0.1, 0.5, 0.9] {
        let fence = card(5.0, textured(AlphaMode::Mask(cutoff)));
        let layers = (0..8).map(|at| fence.clone().with_pos(Vec3::NEG_Z * at as f32));
        let covered =
            mean_red(&stills::picture(&mut run, &flat_scene().with_all(layers), SIDE), 16);
        assert!(covered > 0.7, "eight layers of a quarter cover {covered}");

        let scene = flat_scene()
            .with_quality(Quality::default().with_shadow_map_size(256))
            .with(Light::sun(Vec3::NEG_Z, Color::WHITE))
            .with(wall())
            .with(fence.with_pos(Vec3::Z * 9.0));
        let lit = mean_red(&stills::picture(&mut run, &scene, SIDE), 16) / matte(Vec3::Z).x;
        assert!((lit - 0.75).abs() < 0.05, "{lit} of the light passes at {cutoff}");
    }
}

#[test]
fn the_dithered_shadow_of_a_cut_out_does_not_shimmer_as_the_camera_moves() {
    let mut run =
        stills::made([art(1024, |x, _| [255, 255, 255, if x % 8 < 3 { 255 } else { 0 }])]);
    let [first, later @ ..] = [0, 1, 2, 7].map(|pixels| {
        let mut scene = flat_scene()
            .with_quality(Quality::default().with_shadow_map_size(256))
            .with(Light::sun(vec3(0.05, 0.03, -1.0), Color::gray(3.0)))
            .with(wall())
            .with(card(7.0, textured(AlphaMode::Mask(0.5))).with_pos(Vec3::Z * 9.0));
        let target = vec3(0.1, -0.1, 0.0) * pixels as f32;
        scene.camera = Camera::follow(target, Vec3::Z * 5.0).with_orthographic(SIDE as f32 / 10.0);
        let picture = stills::picture(&mut run, &scene, SIDE);
        Vec::from_iter(
            (0..900).map(|at| picture.pixel(8 + at % 30 - pixels, 8 + at / 30 - pixels)[0]),
        )
    });
    for moved in later {
        assert!(moved.iter().zip(&first).all(|(a, b)| a.abs_diff(*b) <= 2));
    }
}

#[test]
fn alpha_bears_on_no_map_but_the_base_colour_of_a_material_that_uses_it() {
    let folder = tempfile::tempdir().unwrap();
    let (map, red_and_green) = (json!({"index": 0}), [[255, 0, 200], [0, 255, 200]]);
    let materials = [
        json!({"pbrMetallicRoughness": {"baseColorTexture": map, "metallicFactor": 0}}),
        json!({"pbrMetallicRoughness": {"metallicRoughnessTexture": map}}),
        json!({"normalTexture": map, "pbrMetallicRoughness": {"metallicFactor": 0}}),
        json!({"occlusionTexture": map}),
        json!({"emissiveTexture": map, "emissiveFactor": [0.5, 0.5, 0.5], "alphaMode": "BLEND"}),
        json!({"pbrMetallicRoughness": {"baseColorTexture": map}, "alphaMode": "BLEND"}),
    ];
    let place = |at: usize| vec3(at as f32 * 0.6 - 1.5, 0.0, 0.0);
    let [clear, solid] = [0, 255].map(|alpha| {
        write_png(folder.path(), "map.png", 16, |x, _| {
            let [r, g, b] = red_and_green[x as usize % 2];
            [r, g, b, if x % 2 == 0 { 255 } else { alpha }]
        });
        let quads: Vec<_> = (0..6).map(|at| vec![square(place(at), 0.6, 16.0)]).collect();
        let rest = json!({
            "materials": materials, "images": [{"uri": "map.png"}], "textures": [{"source": 0}],
        });
        write_gltf(folder.path(), "all.gltf", &quads, rest);
        let scene = flat_scene()
            .with(Light::ambient(Color::gray(0.5)))
            .with(Light::directional(vec3(0.5, 0.0, -1.0), Color::gray(0.01)))
            .with(Draw::new(1, Mesh::named("all.gltf")));
        let picture = stills::picture(&mut stills::open(folder.path(), ["all.gltf"]), &scene, SIDE);
        [0, 1, 2, 3, 4, 5].map(|case| at(&picture, place(case).x, 0.0))
    });
    assert_eq!(clear[..5], solid[..5]);
    assert_within(clear[0], vec3(0.25, 0.25, 0.289), 3.0);
    assert_within(clear[5], vec3(0.25, 0.0, 0.144), 3.0);
}
