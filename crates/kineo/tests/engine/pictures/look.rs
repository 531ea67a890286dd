use kineo::math::exp;
use kineo::prelude::*;
use kineo::testing::{Frame, render};

use crate::pixels::*;

fn glowing(color: Color) -> Draw {
    wall().with_tint(color).with_material(Material::default().with_unlit(true))
}

fn mapped(tone_map: ToneMap, color: Color) -> [u8; 4] {
    middle(&flat_scene().with_tone_map(tone_map).with(glowing(color)))
}

#[test]
fn the_default_tone_map_is_khronos_pbr_neutral() {
    assert_eq!(Scene::default().tone_map, ToneMap::Neutral);
    // Below its knee it only takes away 0.04.
    assert_shows(mapped(ToneMap::Neutral, Color::rgb(0.7, 0.4, 0.1)), vec3(0.66, 0.36, 0.06));
    // A peak of 4 becomes 1 − 0.24² / 3.48, and 1 − 1 / (0.15 × 3.0166 + 1) of it turns white.
    assert_shows(
        mapped(ToneMap::Neutral, Color::rgb(4.0, 0.0, 0.0)),
        vec3(0.98345, 0.30637, 0.30637),
    );
}

#[test]
fn each_tone_map_puts_mid_gray_where_its_curve_does() {
    // ACES: (0.3 × 0.32458 − 0.00009) / (0.3 × 0.72807 + 0.23808). AgX: 0.4967 to the power 2.2.
    for (tone_map, gray) in [(ToneMap::None, 0.18), (ToneMap::Aces, 0.2131), (ToneMap::Agx, 0.2145)]
    {
        assert_shows(mapped(tone_map, Color::gray(0.18)), Vec3::splat(gray));
    }
    for tone_map in [ToneMap::Neutral, ToneMap::Aces, ToneMap::Agx] {
        let steps = [0.0, 1.0, 2.0, 1e9].map(|value| mapped(tone_map, Color::gray(value))[0]);
        assert!(
            steps[0] == 0 && steps[1] < steps[2] && steps[2] < steps[3] && steps[3] > 252,
            "{tone_map:?}: {steps:?}"
        );
    }
}

#[test]
fn exposure_multiplies_light_above_one_too() {
    assert_shows(
        middle(&flat_scene().with_exposure(0.05).with(glowing(Color::rgb(10.0, 4.0, 0.0)))),
        vec3(0.5, 0.2, 0.0),
    );
}

#[test]
fn fog_hides_surfaces_by_their_distance() {
    let through =
        |fog| middle(&flat_scene().with_fog(fog).with(glowing(Color::rgb(1.0, 0.0, 0.0))));
    let blue = Color::rgb(0.0, 0.0, 1.0);
    assert_shows(through(Fog::linear(blue, 4.0, 8.0)), vec3(0.75, 0.0, 0.25));
    assert_shows(through(Fog::linear(blue, 6.0, 8.0)), Vec3::X);
    assert_shows(through(Fog::linear(blue.with_alpha(0.5), 1.0, 1.0)), vec3(0.5, 0.0, 0.5));
    assert_shows(through(Fog::exponential(blue, 0.2)), vec3(exp(-1.0), 0.0, 1.0 - exp(-1.0)));
}

#[test]
fn bloom_adds_its_share_of_the_light_above_the_threshold() {
    let bloom = Bloom::default().with_strength(0.5).with_threshold(0.2);
    assert_shows(
        middle(&flat_scene().with_bloom(bloom).with(glowing(Color::gray(0.6)))),
        Vec3::splat(0.8),
    );
}

#[test]
fn only_bright_things_glow_and_the_glow_fades_with_distance() {
    let beside = |brightness| {
        let spot = glowing(Color::gray(brightness)).with_scale(Vec3::splat(0.3));
        let picture =
            render(&flat_scene().with_bloom(Bloom::default()).with(spot), 128, 128).unwrap();
        [72, 80, 92].map(|x| picture.pixel(x, 64)[0])
    };
    assert_eq!(beside(1.0), [0; 3]);
    let [near, further, far] = beside(30.0);
    assert!(near > further && further > far && far > 0, "{near} {further} {far}");
}

#[test]
fn a_setting_that_is_nan_warns_and_gives_way_to_its_default() {
    let nan = Color::gray(f32::NAN);
    let plain = flat_scene().with(glowing(Color::gray(0.5)).with_scale(Vec3::ONE));
    let broken = plain
        .clone()
        .with_exposure(f32::NAN)
        .with_clear_color(nan)
        .with_fog(Fog::exponential(Color::WHITE, f32::INFINITY))
        .with_bloom(Bloom::default().with_strength(f32::NAN))
        .with_sky(Sky::gradient(nan, nan, nan));
    assert_eq!(shot(&broken), shot(&plain));
    assert_eq!(Frame::between(&broken, &broken, 1.0).warnings().len(), 5);
}

#[test]
fn a_larger_pixel_size_enlarges_a_smaller_picture_and_leaves_the_ui_sharp() {
    let ball = Scene::new(Camera::look_at(Vec3::Z * 2.0, Vec3::ZERO))
        .with(Light::point(Vec3::splat(1.5), Color::gray(9.0), 9.0))
        .with(Draw::new(1, Mesh::SPHERE));
    let quality = Quality::default().with_detail_tolerance(0.0);
    let small = render(&ball.clone().with_quality(quality), 32, 24).unwrap();
    let dot = Ui::row().with_width(1.0).with_height(1.0).with_background(Color::WHITE);
    let blocks =
        render(&ball.with_quality(quality.with_pixel_size(2)).with_ui(dot), 64, 48).unwrap();
    assert_eq!(blocks.pixel(0, 0), [255; 4]);
    assert!(small.pixel(16, 12)[0] > 50);
    for (x, y) in (1..64 * 48).map(|at| (at % 64, at / 64)) {
        assert_eq!(blocks.pixel(x, y), small.pixel(x / 2, y / 2), "{x}, {y}");
    }
}
