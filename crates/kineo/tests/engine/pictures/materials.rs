use kineo::prelude::*;

use crate::pictures::stills;
use crate::pixels::*;

fn bright() -> Scene {
    flat_scene().with(Light::ambient(Color::WHITE))
}

const RED: Color = Color::rgb(1.0, 0.0, 0.0);
const BLUE: Color = Color::rgb(0.0, 0.0, 1.0);

#[test]
fn a_tints_alpha_fades_it_over_what_is_behind_whatever_the_list_order() {
    let faded = |color: Color, z| wall().with_pos(Vec3::Z * z).with_tint(color.with_alpha(0.5));
    let green = wall().with_tint(Color::rgb(0.0, 1.0, 0.0));
    assert_shows(
        middle(&bright().with_all([faded(RED, 2.0), green, faded(BLUE, 1.0)])),
        vec3(0.5, 0.25, 0.25),
    );
}

#[test]
fn an_overlay_paints_over_the_lit_colour_even_in_the_dark() {
    let flashing = || wall().with_tint(BLUE).with_overlay(RED.with_alpha(0.25));
    assert_shows(middle(&bright().with(flashing())), vec3(0.25, 0.0, 0.75));
    assert_shows(middle(&flat_scene().with(flashing())), vec3(0.25, 0.0, 0.0));
}

#[test]
fn emissive_and_unlit_surfaces_show_without_lights() {
    let with = |material| {
        middle(&flat_scene().with(wall().with_tint(Color::gray(0.3)).with_material(material)))
    };
    assert_shows(
        with(Material::default().with_emissive(Color::rgb(0.1, 0.6, 0.0))),
        vec3(0.1, 0.6, 0.0),
    );
    assert_shows(with(Material::default().with_unlit(true)), Vec3::splat(0.3));
}

#[test]
fn a_back_is_drawn_only_if_double_sided_and_is_then_lit_as_a_front() {
    let back = |both| {
        let draw = wall()
            .with_rot(Quat::from_rotation_y(std::f32::consts::PI))
            .with_material(Material::default().with_double_sided(both));
        middle(
            &flat_scene()
                .with_clear_color(BLUE)
                .with(Light::directional(Vec3::NEG_Z, Color::WHITE))
                .with(draw),
        )
    };
    assert_shows(back(false), Vec3::Z);
    assert_shows(back(true), matte(Vec3::Z));
}

#[test]
fn a_made_image_is_srgb_upright_and_follows_the_alpha_mode() {
    let quarter = |at: u32| {
        [[255, 0, 0, 255], [0, 188, 0, 255], [255, 255, 255, 64], [255, 255, 255, 0]]
            [(at / 32 * 2 + at % 8 / 4) as usize]
    };
    let mut run =
        stills::made([Asset::image("tiles", ImageData::new(8, 8, (0..64).map(quarter).collect()))]);
    for (mode, faint, clear) in [
        (AlphaMode::Opaque, Vec3::ONE, Vec3::ONE),
        (AlphaMode::Mask(0.5), Vec3::Z, Vec3::Z),
        (AlphaMode::Mask(0.2), Vec3::ONE, Vec3::Z),
        (AlphaMode::Blend, vec3(0.25, 0.25, 1.0), Vec3::Z),
    ] {
        let material =
            Material::default().with_texture(Image::named("tiles")).with_alpha_mode(mode);
        let scene = bright()
            .with_clear_color(BLUE)
            .with(wall().with_scale(Vec3::splat(4.0)).with_material(material));
        let picture = stills::picture(&mut run, &scene, SIDE);
        assert_shows(at(&picture, -1.0, 1.0), Vec3::X);
        assert_shows(at(&picture, 1.0, 1.0), Vec3::Y * 0.503);
        assert_shows(at(&picture, -1.0, -1.0), faint);
        assert_shows(at(&picture, 1.0, -1.0), clear);
    }
}

#[test]
fn a_made_meshs_colours_are_multiplied_by_the_tint() {
    let corners = vec![vec3(-2.0, -1.0, 0.0), vec3(2.0, -1.0, 0.0), vec3(0.0, 2.0, 0.0)];
    let data = MeshData::new(corners, vec![0, 1, 2]).with_colors(vec![
        RED,
        Color::rgb(0.0, 1.0, 0.0),
        BLUE,
    ]);
    let draw = Draw::new(1, Mesh::named("wedge")).with_tint(Color::rgb(1.5, 0.6, 3.0));
    let picture = stills::picture(
        &mut stills::made([Asset::mesh("wedge", data)]),
        &bright().with(draw),
        SIDE,
    );
    assert_shows(at(&picture, 0.0, 0.0), vec3(0.5, 0.2, 1.0));
}

/// A quad with one map of each kind but base colour, each a single texel.
fn mapped_quad(folder: &std::path::Path) {
    let floats: [f32; 32] = [
        -9., -9., 0., 9., -9., 0., -9., 9., 0., 9., 9., 0., 0., 0., 1., 0., 0., 1., 0., 0., 1., 0.,
        0., 1., 0., 1., 1., 1., 0., 0., 1., 0.,
    ];
    std::fs::write(folder.join("quad.bin"), floats.map(f32::to_le_bytes).as_flattened()).unwrap();
    for (name, texel) in
        [("normal", [191, 159, 233]), ("data", [64, 153, 255]), ("glow", [0, 0, 137])]
    {
        image::RgbImage::from_pixel(1, 1, image::Rgb(texel))
            .save(folder.join(format!("{name}.png")))
            .unwrap();
    }
    let accessor = |offset, kind| serde_json::json!({"bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 4, "type": kind});
    let mut positions = accessor(0, "VEC3");
    (positions["min"], positions["max"]) = ([-9, -9, 0].into(), [9, 9, 0].into());
    let gltf = serde_json::json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"mode": 5, "material": 0, "attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}}]}],
        "materials": [{
            "pbrMetallicRoughness": {"baseColorFactor": [0.8, 0.8, 0.8, 1], "metallicFactor": 0.5, "metallicRoughnessTexture": {"index": 1}},
            "normalTexture": {"index": 0}, "occlusionTexture": {"index": 1},
            "emissiveTexture": {"index": 2}, "emissiveFactor": [1, 1, 0.5],
        }],
        "textures": [{"source": 0}, {"source": 1}, {"source": 2}],
        "images": [{"uri": "normal.png"}, {"uri": "data.png"}, {"uri": "glow.png"}],
        "accessors": [positions, accessor(48, "VEC3"), accessor(96, "VEC2")],
        "bufferViews": [{"buffer": 0, "byteLength": 128}],
        "buffers": [{"uri": "quad.bin", "byteLength": 128}],
    });
    std::fs::write(folder.join("quad.gltf"), gltf.to_string()).unwrap();
}

#[test]
fn data_maps_are_read_as_linear_and_the_emissive_map_as_srgb() {
    let folder = tempfile::tempdir().unwrap();
    mapped_quad(folder.path());
    let mut run = stills::open(folder.path(), ["quad.gltf"]);
    let to_light = vec3(0.2, 0.6, 1.0).normalize();
    for mirror in [1.0, -1.0] {
        let scene = flat_scene()
            .with(Light::ambient(Color::gray(0.5)))
            .with(Light::directional(-to_light, Color::gray(2.0)))
            .with(Draw::new(1, Mesh::named("quad.gltf")).with_scale(vec3(mirror, 1.0, 1.0)));
        let normal = (vec3(191.0, 159.0, 233.0) / 127.5 - 1.0).normalize() * vec3(mirror, 1.0, 1.0);
        let direct = gltf_brdf(Vec3::splat(0.8), 0.5, 0.6, normal, to_light) * 2.0;
        let (ambient, emissive) = (0.5 * 0.8 * 64.0 / 255.0, Vec3::Z * 0.25 * 0.5);
        assert_shows(
            at(&stills::picture(&mut run, &scene, SIDE), 0.0, 0.0),
            direct + ambient + emissive,
        );
    }
    assert_eq!(run.warnings(), []);
}
