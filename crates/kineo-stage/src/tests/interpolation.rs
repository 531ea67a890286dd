use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2, FRAC_PI_4};

use glam::{Quat, Vec3, vec3};
use kineo_core::{Animation, Camera, Color, Draw, Group, Id, Light, Mesh, Pose};

use super::*;
use crate::interpolate::InterpolatedDraw;

fn cube(id: u64, x: f32) -> Draw {
    Draw::new(id, Mesh::CUBE).with_pos(Vec3::X * x)
}

fn group(id: u64, x: f32) -> Group {
    Group::new(id).with_pos(Vec3::X * x)
}

fn halfway(previous: Scene, current: Scene) -> Frame {
    Frame::between(&previous, &current, 0.5)
}

fn x_of(frame: &Frame, id: u64) -> f32 {
    frame.draw(id).unwrap().pos.x
}

#[test]
fn draws_pair_by_id_in_whatever_order() {
    let frame = halfway(scene([cube(1, 0.0), cube(2, 10.0)]), scene([cube(2, 20.0), cube(1, 2.0)]));
    assert_eq!((x_of(&frame, 1), x_of(&frame, 2)), (1.0, 15.0));
    assert!(frame.warnings().is_empty());
}

#[test]
fn scale_and_rotations_are_interpolated_but_mesh_and_tint_are_not() {
    let turn = Quat::from_rotation_y;
    let after = Draw::new(1, Mesh::SPHERE)
        .with_rot(turn(-FRAC_PI_2) * -1.0)
        .with_scale(Vec3::splat(3.0))
        .with_scale_rot(turn(FRAC_PI_2))
        .with_tint(Color::BLACK);
    let frame = halfway(scene([cube(1, 0.0)]), scene([after]));
    let shown = frame.draw(1).unwrap();
    assert!(shown.rot.angle_between(turn(-FRAC_PI_4)) < 1e-3);
    assert!(shown.scale_rot().angle_between(turn(FRAC_PI_4)) < 1e-3);
    assert_eq!(
        (shown.scale, shown.mesh, shown.tint),
        (Vec3::splat(2.0), Mesh::SPHERE, Color::BLACK)
    );
}

#[test]
fn scale_rot_picks_the_axes_that_scale_acts_along() {
    let draw = cube(1, 10.0)
        .with_scale(vec3(3.0, 1.0, 1.0))
        .with_scale_rot(Quat::from_rotation_z(FRAC_PI_4));
    let matrix = InterpolatedDraw::unpaired(&draw, Pose::IDENTITY).matrix();
    assert!(matrix.transform_point3(vec3(1.0, 1.0, 0.0)).abs_diff_eq(vec3(13.0, 3.0, 0.0), 1e-5));
    assert!(matrix.transform_point3(vec3(1.0, -1.0, 0.0)).abs_diff_eq(vec3(11.0, -1.0, 0.0), 1e-5));
}

#[test]
fn a_new_draw_keeps_its_local_pose_under_its_parents_interpolated_one() {
    let frame = halfway(scene([group(1, 0.0)]), scene([group(1, 10.0).with(cube(7, 1.0))]));
    assert_eq!(x_of(&frame, 7), 6.0);
}

#[test]
fn the_first_scene_is_shown_as_it_is() {
    let mut stage = Stage::new(&Launch::default(), scene([group(1, 3.0).with(cube(1, 4.0))]));
    let frame = inspect(&mut stage, 0.0, (1, 1), &Library::default(), &mut Warnings::default());
    assert_eq!(x_of(&frame, 1), 7.0);
}

#[test]
fn a_group_and_a_draw_may_share_an_id() {
    let at = |x| scene([group(1, x).with(cube(1, x))]);
    let frame = halfway(at(0.0), at(2.0));
    assert_eq!((frame.group(1).unwrap().pos.x, x_of(&frame, 1)), (1.0, 2.0));
    assert!(frame.warnings().is_empty());
}

#[test]
fn a_groups_partner_is_the_earliest_match_depth_first() {
    let previous = scene([group(9, 0.0).with(group(1, 2.0)), group(1, 100.0)]);
    assert_eq!(halfway(previous, scene([group(1, 4.0)])).group(1).unwrap().pos.x, 3.0);
}

#[test]
fn child_of_a_turning_group_follows_an_arc() {
    let at =
        |angle| scene([Group::new(1).with_rot(Quat::from_rotation_y(angle)).with(cube(1, 1.0))]);
    let pos = halfway(at(0.0), at(FRAC_PI_2)).draw(1).unwrap().pos;
    assert!(pos.abs_diff_eq(vec3(FRAC_1_SQRT_2, 0.0, -FRAC_1_SQRT_2), 1e-6), "{pos}");
}

#[test]
fn a_node_that_changes_parent_moves_between_its_world_poses() {
    let previous =
        scene([group(1, 100.0).with(cube(1, -99.0)).with(group(3, -96.0)), group(2, -50.0)]);
    let current = scene([group(1, 0.0), group(2, 50.0).with(cube(1, -47.0)).with(group(3, -44.0))]);
    let frame = halfway(previous, current);
    assert_eq!((x_of(&frame, 1), frame.group(3).unwrap().pos.x), (2.0, 5.0));
    assert_eq!(frame.views()[0].opaque(), [Id::from(1)]);
}

#[test]
fn draws_that_share_an_id_are_all_drawn_and_the_first_pairs() {
    let at = |x: f32| scene([cube(1, x), cube(1, -x), cube(1, -x)]);
    let frame = halfway(at(0.0), at(2.0));
    assert_eq!((x_of(&frame, 1), frame.views()[0].opaque().len()), (1.0, 3));
    assert_eq!(codes(&frame), ["duplicate-draw-id"]);
    assert!(frame.warnings()[0].to_string().contains("nodes[1] repeats Id(1)"));
}

#[test]
fn groups_that_share_an_id_all_draw_their_children_and_the_first_pairs() {
    let at = |x| scene([group(1, x).with(cube(1, 0.0)), group(1, x).with(cube(2, 0.0))]);
    let frame = halfway(at(0.0), at(2.0));
    assert_eq!((x_of(&frame, 1), x_of(&frame, 2)), (1.0, 2.0));
    assert_eq!(codes(&frame), ["duplicate-group-id"]);
}

#[test]
fn groups_past_the_capacity_are_drawn_where_they_are() {
    let at = |x| scene((1..=3).map(|id| group(id, x).with(cube(id, 0.0))));
    let frame = halfway_with(Launch::default().with_group_capacity(2), at(0.0), at(2.0));
    assert_eq!([1, 2, 3].map(|id| x_of(&frame, id)), [1.0, 1.0, 2.0]);
    assert_eq!(codes(&frame), ["group-capacity"]);
}

#[test]
fn a_draws_clip_time_is_interpolated() {
    let at = |time| scene([cube(1, 0.0).with_animation(Animation::new("walk", time))]);
    assert_eq!(halfway(at(1.0), at(2.0)).draw(1).unwrap().animation().time(), 1.5);
}

#[test]
fn the_camera_is_interpolated_but_its_field_of_view_is_not() {
    let previous = Camera::look_at(Vec3::Z * 2.0, Vec3::ZERO);
    let current = Camera::look_at(Vec3::Z * 4.0, Vec3::X * 2.0).with_up(Vec3::X).with_fov_y(0.5);
    let camera = halfway(Scene::new(previous), Scene::new(current)).views()[0].camera();
    assert_eq!((camera.eye(), camera.target()), (Vec3::Z * 3.0, Vec3::X));
    assert_eq!((camera.up(), camera.fov_y()), (vec3(0.5, 0.5, 0.0), 0.5));
}

#[test]
fn a_camera_whose_up_is_useless_warns_and_still_sees() {
    for camera in [
        Camera::default().with_up(Vec3::ZERO),
        Camera::default().with_up(Vec3::Z),
        Camera::look_at(Vec3::Y * 5.0, Vec3::ZERO),
    ] {
        let frame = still(&Scene::new(camera).with(cube(1, 0.0)).with(cube(2, 50.0)));
        assert_eq!(frame.views()[0].opaque(), [Id::from(1)]);
        assert_eq!(codes(&frame), ["camera-up"]);
    }
}

#[test]
fn a_degenerate_camera_warns_and_does_no_harm() {
    for (camera, code) in [
        (Camera::look_at(Vec3::NAN, Vec3::ZERO), "not-finite"),
        (Camera::look_at(Vec3::Z * 5.0, Vec3::Z * 5.0), "camera-target"),
        (Camera::default().with_fov_y(60.0), "camera-lens"),
        (Camera::default().with_near(0.0), "camera-lens"),
        (Camera::default().with_far(f32::NAN), "camera-lens"),
        (Camera::default().with_orthographic(0.0), "camera-lens"),
    ] {
        let frame = still(&Scene::new(camera).with(cube(1, 0.0)).with(cube(2, 50.0)));
        assert_eq!((frame.views()[0].opaque(), codes(&frame)), (&[Id::from(1)][..], vec![code]));
    }
}

#[test]
fn scenery_never_pairs_and_never_warns() {
    let at = |x| {
        let scenery = || Draw::new(Id::NONE, Mesh::CUBE);
        scene([Group::new(Id::NONE).with_pos(Vec3::X * x).with(cube(1, 0.0)), Group::new(Id::NONE)])
            .with_all([scenery(), scenery()])
    };
    let frame = halfway(at(0.0), at(2.0));
    assert_eq!((x_of(&frame, 1), frame.views()[0].opaque().len()), (2.0, 3));
    assert!(frame.warnings().is_empty());
}

#[test]
fn a_cut_shows_at_once() {
    let at = |x: f32, cut| {
        Scene::new(Camera::follow(Vec3::X * x, Vec3::Z).with_cut(cut))
            .with(cube(1, x).with_cut(cut))
            .with(group(1, x).with_cut(cut).with(cube(2, 0.0)))
    };
    let frame = halfway(at(0.0, false), at(8.0, true));
    assert_eq!([x_of(&frame, 1), x_of(&frame, 2), frame.views()[0].camera().eye().x], [8.0; 3]);
    assert_eq!(x_of(&halfway(at(8.0, true), at(10.0, false)), 1), 9.0);
}

#[test]
fn a_scale_that_changes_sign_snaps() {
    let mirrored = vec3(-1.0, 3.0, 1.0);
    let frame = halfway(scene([cube(1, 0.0)]), scene([cube(1, 2.0).with_scale(mirrored)]));
    assert_eq!((frame.draw(1).unwrap().scale, x_of(&frame, 1)), (mirrored, 1.0));
}

#[test]
fn a_node_with_nan_is_skipped_and_the_rest_is_unharmed() {
    let broken: [(Node, &str); 8] = [
        (cube(2, f32::NAN).into(), "its pos"),
        (cube(2, 0.0).with_rot(Quat::NAN).into(), "its rot"),
        (cube(2, 0.0).with_scale(Vec3::INFINITY).into(), "its scale"),
        (cube(2, 0.0).with_tint(Color::gray(f32::NAN)).into(), "its tint"),
        (cube(2, 0.0).with_scale_rot(Quat::NAN).into(), "its scale_rot"),
        (cube(2, 0.0).with_animation(Animation::new("walk", f32::NAN)).into(), "its animation"),
        (group(2, f32::INFINITY).with(cube(2, 0.0)).into(), "Group at nodes[0]"),
        (Light::point(Vec3::NAN, Color::WHITE, 1.0).into(), "Light at nodes[0]"),
    ];
    for (node, message) in broken {
        let frame = halfway(
            scene([cube(1, 0.0), cube(2, 0.0)]),
            scene([node.clone(), cube(1, 2.0).into()]),
        );
        assert_eq!((frame.views()[0].opaque(), x_of(&frame, 1)), (&[Id::from(1)][..], 1.0));
        assert_eq!(codes(&frame), ["not-finite"]);
        assert!(frame.warnings()[0].to_string().contains(message), "{}", frame.warnings()[0]);
        assert_eq!(x_of(&halfway(scene([node]), scene([cube(2, 1.0)])), 2), 1.0);
    }
}

#[test]
fn huge_finite_values_are_not_taken_for_infinite_ones() {
    let frame = still(&scene([cube(1, 0.0).with_pos(Vec3::MAX)]));
    assert!(frame.draw(1).is_some() && frame.warnings().is_empty());
}

#[test]
fn groups_nest_to_the_limit_and_no_further() {
    let nested = |levels| {
        scene([(1..levels)
            .fold(group(0, 0.0).with(cube(1, 0.0)), |inner, id| group(id, 0.0).with(inner))])
    };
    assert_eq!(still(&nested(256)).views()[0].opaque().len(), 1);
    let frame = still(&nested(257));
    assert!(frame.draw(1).is_none() && frame.warnings()[0].to_string().contains("256 levels"));
}
