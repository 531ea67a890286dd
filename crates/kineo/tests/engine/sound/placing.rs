use std::f32::consts::FRAC_PI_2;

use super::*;

/// The gains of a sound at the right: √0.25 and √1.75.
const RIGHT: Vec2 = vec2(0.5, 1.322_876);
const LEFT: Vec2 = vec2(RIGHT.y, RIGHT.x);

fn facing(direction: Vec3) -> Scene {
    Scene::new(Camera::look_at(Vec3::ZERO, direction))
}

#[test]
fn a_placed_sound_is_panned_to_its_side_and_fades_to_nothing_at_its_range() {
    for (pos, expected) in [
        (Vec3::ZERO, Vec2::ONE),
        (Vec3::NEG_Z * 5.0, Vec2::splat(0.25)),
        (Vec3::Y * 9.0, Vec2::splat(0.01)),
        (Vec3::X * 5.0, RIGHT * 0.25),
        (Vec3::X * -2.0, LEFT * 0.64),
        (Vec3::X * 10.0, Vec2::ZERO),
        (Vec3::X * 1e30, Vec2::ZERO),
    ] {
        let play = Play::new(LEVEL).with_pos(pos).with_range(10.0);
        assert_near(Studio::new().cue(facing(Vec3::NEG_Z), [play]).gains(), expected.into());
    }
}

#[test]
fn a_play_is_heard_from_the_first_camera_of_the_view_that_follows_it() {
    let mut studio = Studio::new();
    studio.show(facing(Vec3::NEG_Z));
    let mut turned = facing(Vec3::Z);
    turned.extra_cameras.push(Camera::default());
    let heard = studio.cue(turned, [Play::new(LEVEL).with_pos(Vec3::X * 25.0)]).hear(1);
    assert_near(heard[0], (LEFT * 0.25 * 0.25).into());
}

#[test]
fn a_speakers_place_follows_its_group_also_inside_a_shared() {
    let speaker = Speaker::new(1, LEVEL).with_pos(Vec3::Z * 3.0).with_range(10.0);
    let arm = Group::new(2).with_pos(Vec3::Z * 2.0).with(speaker);
    for node in [Node::from(arm.clone()), Shared::new([arm]).into()] {
        let mut studio = Studio::new();
        for (turn, side) in [(FRAC_PI_2, RIGHT), (-FRAC_PI_2, LEFT), (0.0, Vec2::ONE)] {
            let body = Group::new(1).with_rot(Quat::from_rotation_y(turn)).with(node.clone());
            assert_near(studio.show(facing(Vec3::NEG_Z).with(body)).gains(), (side * 0.25).into());
        }
    }
}

#[test]
fn a_speaker_on_a_joint_is_heard_where_a_draw_on_it_shows() {
    let fox = include_bytes!("../../../../../examples/assets/fox.glb").to_vec();
    let mut studio = Studio::of(&[("fox.glb", fox), ("level.wav", wav(48_000, 1, [8192; 9]))]);
    let gains = [0.0, 0.2].map(|time| {
        let body = Draw::new(1, Mesh::named("fox.glb")).with_animation(Animation::new("Run", time));
        let held = Group::new(2).with(Speaker::new(1, LEVEL).with_range(3.0));
        let hand = Group::new(1).with_joint(1, "Hand.R").with(Draw::new(2, Mesh::CUBE)).with(held);
        let gains = Vec2::from(studio.show(facing(Vec3::NEG_X).with(body).with(hand)).gains());
        let nearness = 1.0 - studio.0.frame(1.0).draw(2).unwrap().pos.length() / 3.0;
        assert!((gains.length() / 2_f32.sqrt() - nearness * nearness).abs() < 1e-3);
        gains
    });
    assert!(gains[0].distance(gains[1]) > 0.01 && studio.codes().is_empty(), "{gains:?}");
}

#[test]
fn a_flat_speaker_is_heard_alike_in_any_group() {
    let far = Group::new(1).with_pos(Vec3::X * 1000.0).with(Speaker::new(1, LEVEL));
    assert_eq!(Studio::new().show(scene_of(far)).gains(), [1.0; 2]);
}

#[test]
fn a_2d_camera_hears_from_the_middle_of_its_picture_at_any_depth_and_scale() {
    for (height, depth) in [(180.0, 1000.0), (1080.0, 1.0), (10.0, 100.0)] {
        let middle = vec2(30.0, -7.0) * height;
        let camera = Camera::follow(middle.extend(0.0), Vec3::Z * depth).with_orthographic(height);
        for (offset, expected) in [
            (Vec2::ZERO, Vec2::ONE),
            (Vec2::Y, Vec2::splat(0.25)),
            (Vec2::X, RIGHT * 0.25),
            // Half as far out, it is panned half as far: √1.375 and √0.625.
            (Vec2::X * -0.5, vec2(1.172_604, 0.790_569) * 0.5625),
            (Vec2::X * 2.1, Vec2::ZERO),
        ] {
            let (pos, scene) = (middle + offset * height, Scene::new(camera));
            let play = Play::new(LEVEL).with_pos_2d(pos);
            assert_near(Studio::new().cue(scene.clone(), [play]).gains(), expected.into());
            let scene = scene.with(Speaker::new(1, LEVEL).with_pos_2d(pos));
            assert_near(Studio::new().show(scene).gains(), expected.into());
        }
    }
}

#[test]
fn a_camera2d_is_heard_by_its_zoom_and_rotation() {
    let camera = Camera2d::new(vec2(900.0, 40.0)).with_view_size(vec2(320.0, 180.0)).with_zoom(2.0);
    let speaker = Speaker::new(1, LEVEL).with_pos_2d(vec2(990.0, 40.0));
    for (rotation, side) in [(0.0, RIGHT), (90.0, Vec2::ONE), (180.0, LEFT)] {
        let scene = Scene::new(camera.with_rotation(rotation)).with(speaker.clone());
        assert_near(Studio::new().show(scene).gains(), (side * 0.25).into());
    }
}

#[test]
fn a_camera_that_is_not_finite_hears_only_flat_sounds() {
    let scene = Scene::new(Camera::look_at(Vec3::NAN, Vec3::ZERO));
    let plays = [Play::new(LEVEL), Play::new(LEVEL).with_pos(Vec3::X)];
    assert_eq!(Studio::new().cue(scene, plays).gains(), [1.0; 2]);
}
