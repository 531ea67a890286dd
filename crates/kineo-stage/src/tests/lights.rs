use std::f32::consts::PI;

use glam::{Quat, Vec3, vec3};
use kineo_core::{Color, Group, Light};

use super::*;

fn point(brightness: f32) -> Light {
    Light::point(Vec3::ZERO, Color::gray(brightness), 1.0)
}

#[test]
fn the_first_ambient_and_the_first_others_depth_first_are_used() {
    let lit = scene([point(1.0), Light::ambient(Color::gray(0.1))])
        .with(Group::new(1).with(point(2.0)).with(Light::ambient(Color::gray(0.2))))
        .with_all([point(3.0), point(4.0)]);
    let frame = halfway_with(Launch::default().with_light_capacity(2), lit.clone(), lit);
    assert_eq!(
        frame.lights().iter().map(|light| light.color().r).collect::<Vec<_>>(),
        [0.1, 1.0, 2.0]
    );
    assert_eq!(codes(&frame), ["extra-ambient", "light-capacity"]);
}

#[test]
fn a_useless_light_takes_no_place_and_warns_once_for_each_reason() {
    let no_dir = Light::directional(Vec3::ZERO, Color::WHITE);
    let no_range = |range| Light::point(Vec3::ZERO, Color::WHITE, range);
    let lit = scene([no_dir, no_range(0.0), no_dir, no_range(-1.0), point(1.0)]);
    let frame = halfway_with(Launch::default().with_light_capacity(1), lit.clone(), lit);
    assert_eq!(frame.lights(), [point(1.0)]);
    assert_eq!(codes(&frame), ["light-without-direction", "light-without-range"]);
}

#[test]
fn lights_take_their_groups_interpolated_pose_and_are_not_interpolated_themselves() {
    let at = |t: f32| {
        let color = Color::gray(t);
        let lights = [
            Light::ambient(color),
            Light::directional(Vec3::Z, color),
            Light::point(Vec3::Z * t, color, 1.0),
            Light::spot(Vec3::Z * t, Vec3::Z, color, 1.0),
        ];
        scene([Group::new(1)
            .with_pos(Vec3::Y * 4.0 * t)
            .with_rot(Quat::from_rotation_y(PI * t * 0.999_99))
            .with_all(lights)])
    };
    let frame = Frame::between(&at(0.0), &at(1.0), 0.5);
    let (moved, zero) = (vec3(1.0, 2.0, 0.0), Vec3::ZERO);
    let expected = [(zero, zero), (zero, Vec3::X), (moved, zero), (moved, Vec3::X)];
    assert_eq!(frame.lights().len(), 4);
    for (light, (pos, dir)) in frame.lights().iter().zip(expected) {
        assert!(
            light.pos().abs_diff_eq(pos, 1e-4) && light.dir().abs_diff_eq(dir, 1e-4),
            "{light:?}"
        );
        assert_eq!(light.color(), Color::WHITE);
    }
}

#[test]
fn a_view_gets_only_the_lights_that_reach_into_it() {
    let behind = Vec3::Z * 10.0;
    let reaching = Light::point(behind, Color::WHITE, 6.0);
    let towards = Light::spot(behind, Vec3::NEG_Z, Color::WHITE, 20.0);
    let away = Light::spot(behind, Vec3::Z, Color::WHITE, 20.0);
    let frame = still(&scene([Light::point(behind, Color::WHITE, 4.0), reaching, away, towards]));
    assert_eq!(frame.views()[0].point_lights(), [reaching]);
    assert_eq!(frame.views()[0].spot_lights(), [towards]);
}

#[test]
fn only_a_light_with_a_range_has_bounds_and_they_hold_all_that_it_reaches() {
    let point = Light::point(Vec3::X, Color::WHITE, 2.0).bounds().unwrap();
    assert_eq!((point.center(), point.size()), (Vec3::X, Vec3::splat(4.0)));
    assert_eq!(Light::sun(Vec3::NEG_Y, Color::WHITE).bounds(), None);
    for outer in [0.1, 0.7, 1.5] {
        let spot = Light::spot(Vec3::ZERO, Vec3::Z, Color::WHITE, 9.0).with_cone(0.0, outer);
        let bounds = spot.bounds().unwrap();
        let rim = glam::Quat::from_rotation_y(outer) * Vec3::Z * 8.99;
        for point in [Vec3::Z * 0.01, Vec3::Z * 8.99, rim] {
            assert_eq!(point.clamp(bounds.min, bounds.max), point, "{outer}");
        }
    }
}
