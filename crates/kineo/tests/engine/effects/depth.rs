use super::*;
use crate::pixels::*;

const RED: Color = Color::rgb(1.0, 0.0, 0.0);
const BLUE: Color = Color::rgb(0.0, 0.0, 1.0);

/// What shows of a red card behind a blue one that hides its left half, and of its right half.
fn halves(material: Material) -> [[u8; 4]; 2] {
    let scene = flat_scene()
        .with(card(Vec3::ZERO, RED).with_material(material))
        .with(card(vec3(-0.5, 0.0, 1.0), BLUE));
    let picture = shot(&scene);
    [-0.3, 0.3].map(|x| at(&picture, x, 0.0))
}

#[test]
fn the_depth_test_and_the_bias_say_where_a_surface_shows() {
    let (red, blue, black) = ([255, 0, 0, 255], [0, 0, 255, 255], [0, 0, 0, 255]);
    assert_eq!(halves(unlit()), [blue, red]);
    assert_eq!(halves(unlit().with_depth_test(DepthTest::Always)), [red, red]);
    assert_eq!(halves(unlit().with_depth_test(DepthTest::Hidden)), [red, black]);
    assert_eq!(halves(unlit().with_depth_bias(0.99)), [blue, red]);
    assert_eq!(halves(unlit().with_depth_bias(1.01)), [red, red]);
}

#[test]
fn a_bias_moves_no_pixel_even_past_the_camera() {
    let poster = card(vec3(1.0, 0.5, 0.0), RED);
    let alone = shot(&Scene::default().with(poster.clone()));
    for bias in [0.01, 100.0] {
        let biased = poster.clone().with_material(unlit().with_depth_bias(bias));
        let wall = card(Vec3::Z * 0.005, Color::BLACK).with_scale(Vec3::splat(9.0));
        assert!(shot(&Scene::default().with(biased).with(wall)).pixels() == alone.pixels());
    }
}

#[test]
fn a_higher_layer_is_drawn_over_a_nearer_surface_that_hides_nothing() {
    let far = card(Vec3::ZERO, RED.with_alpha(0.75));
    let faded = card(Vec3::Z, BLUE.with_alpha(0.5));
    let unwritten = card(Vec3::Z, BLUE).with_material(unlit().with_depth_write(false));
    for (near, layer, expected) in [
        (&faded, 0, vec3(0.375, 0.0, 0.5)),
        (&faded, 1, vec3(0.75, 0.0, 0.125)),
        (&unwritten, 0, Vec3::Z),
        (&unwritten, 1, vec3(0.75, 0.0, 0.25)),
        (&card(Vec3::Z, BLUE), 1, Vec3::Z),
    ] {
        let far = far.clone().with_layer(layer);
        assert_shows(middle(&flat_scene().with(near.clone()).with(far.clone())), expected);
        assert_shows(middle(&flat_scene().with(near.clone()).with(Shared::new([far]))), expected);
    }
}

#[test]
fn an_additive_surface_adds_its_light_fades_in_fog_and_casts_no_shadow() {
    let glow =
        card(Vec3::Z, RED.with_alpha(0.5)).with_material(unlit().with_alpha_mode(AlphaMode::Add));
    let scene = flat_scene().with(Light::sun(Vec3::NEG_Z, Color::WHITE)).with_all([wall(), glow]);
    assert_shows(middle(&scene), matte(Vec3::Z) + Vec3::X * 0.5);
    let foggy = scene.with_fog(Fog::linear(BLUE, 0.0, 10.0));
    assert_shows(middle(&foggy), matte(Vec3::Z).lerp(Vec3::Z, 0.5) + Vec3::X * 0.5 * 0.6);
}

#[test]
fn an_overlay_shows_its_layers_over_walls_and_the_sky_through_its_own_lens() {
    let scene = flat_scene().with_sky(Sky::gradient(BLUE, BLUE, BLUE)).with_bloom(Bloom::default());
    let closer = scene.camera.with_orthographic(SIDE as f32 / 20.0).with_overlay(2);
    let gun = card(vec3(0.6, 0.0, -1.0), RED).with_scale(Vec3::splat(0.3)).with_camera_layers(2);
    let wall = card(vec3(1.4, 0.0, 0.0), Color::gray(0.5));
    let picture = shot(&scene.with_extra_camera(closer).with_all([gun, wall]));
    assert_shows(at(&picture, 1.2, 0.0), Vec3::X);
    assert_shows(at(&picture, 1.7, 0.0), Vec3::splat(0.5));
    // The first camera would show it here.
    assert_shows(at(&picture, 0.6, 0.0), Vec3::Z);
}
