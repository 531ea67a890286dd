use glam::{Vec2, Vec3, vec2, vec3};
use kineo_core::{Camera, Color, DebugView, Draw, Id, Light, Line, Mesh, Pass, Quality, Shared};

use super::*;

fn cube(id: u64, pos: Vec3) -> Draw {
    Draw::new(id, Mesh::CUBE).with_pos(pos)
}

#[test]
fn each_camera_has_its_own_set_and_pairs_by_its_place() {
    let at = |x: f32| {
        scene([cube(1, Vec3::ZERO), cube(2, Vec3::X * 100.0)])
            .with_extra_camera(Camera::follow(Vec3::X * x, Vec3::Z * 5.0))
    };
    let frame = Frame::between(&at(0.0), &at(200.0), 0.5);
    assert_eq!((frame.seen_in(1), frame.seen_in(2)), (vec![0], vec![1]));
}

#[test]
fn an_empty_viewport_warns_and_keeps_its_place() {
    for (corner, size) in [
        (Vec2::ZERO, vec2(0.0, 1.0)),
        (Vec2::ONE, Vec2::ONE),
        (Vec2::NAN, Vec2::ONE),
        (Vec2::ONE, -Vec2::ONE),
    ] {
        let frame = still(
            &Scene::new(Camera::default().with_viewport(corner, size))
                .with_extra_camera(Camera::default())
                .with(cube(1, Vec3::ZERO)),
        );
        assert_eq!((frame.seen_in(1), codes(&frame)), (vec![1], vec!["empty-viewport"]));
    }
}

#[test]
fn a_caster_outside_the_view_casts_into_it() {
    let (behind, aside) = (vec3(0.0, 0.0, 300.0), vec3(300.0, 0.0, 300.0));
    let draws =
        [cube(1, Vec3::ZERO), cube(2, behind), cube(3, aside), cube(4, behind).with_shadow(false)];
    let quality = Quality::default().with_shadow_distance(20.0);
    let frame =
        still(&scene(draws).with_quality(quality).with(Light::sun(Vec3::NEG_Z, Color::WHITE)));
    assert_eq!(frame.views()[0].opaque(), [Id::from(1)]);
    assert_eq!(frame.shadows().last().unwrap().casters(), [Id::from(1), Id::from(2)]);
}

#[test]
fn the_sun_is_the_earliest_directional_with_shadow_on() {
    let lights = [
        Light::directional(Vec3::X, Color::WHITE),
        Light::sun(Vec3::Y, Color::WHITE),
        Light::sun(Vec3::Z, Color::WHITE),
    ];
    let frame = still(&scene(lights).with(cube(1, Vec3::ZERO)));
    assert_eq!(
        frame.shadows().iter().map(|shadow| shadow.light().dir()).collect::<Vec<_>>(),
        [Vec3::Y; 4]
    );
}

#[test]
fn a_light_out_of_view_or_past_the_shadow_distance_has_no_set() {
    let lamp = |z: f32| Light::point(Vec3::Z * z, Color::WHITE, 2.0).with_shadow(true);
    let frame = still(
        &scene([lamp(-50.0), lamp(20.0), lamp(-9.0), lamp(0.0)])
            .with_quality(Quality::default().with_shadow_distance(30.0)),
    );
    assert_eq!(
        frame.shadows().iter().map(|shadow| shadow.light()).collect::<Vec<_>>(),
        [lamp(0.0), lamp(-9.0)]
    );
}

#[test]
fn past_the_maps_that_there_are_the_furthest_lights_cast_none() {
    let frame = still(&scene(
        (0..40)
            .rev()
            .map(|z| Light::point(Vec3::NEG_Z * z as f32, Color::WHITE, 1.0).with_shadow(true)),
    ));
    assert_eq!(
        (frame.shadows().len(), frame.shadows()[31].light().pos().z, codes(&frame)),
        (32, -31.0, vec!["shadow-capacity"])
    );
}

#[test]
fn a_pass_mask_picks_which_passes_are_tested() {
    let lamp = Light::point(Vec3::Y, Color::WHITE, 5.0).with_shadow(true);
    let all = scene([lamp, lamp.with_paraboloid(true)])
        .with(cube(1, Vec3::ZERO))
        .with_lines([Line::new(Vec3::X, Vec3::Y, Color::WHITE)]);
    let without = |pass| {
        let frame = still(&all.clone().with_quality(Quality::default().with_pass(pass, false)));
        let view = &frame.views()[0];
        (
            view.opaque().len(),
            view.lines().len(),
            frame.shadows().iter().map(|shadow| shadow.pass()).collect::<Vec<_>>(),
        )
    };
    assert_eq!(without(Pass::Depth), (1, 1, vec![Pass::DepthParaboloid]));
    assert_eq!(without(Pass::DepthParaboloid), (1, 1, vec![Pass::Depth]));
    assert_eq!(without(Pass::Debug), (1, 0, vec![Pass::Depth, Pass::DepthParaboloid]));
    assert_eq!(without(Pass::Color), (0, 1, vec![]));
}

#[test]
fn the_debug_pass_draws_what_it_is_asked_for() {
    let busy = scene([cube(1, Vec3::ZERO)])
        .with(Shared::new([cube(2, Vec3::X)]))
        .with(Light::point(Vec3::ZERO, Color::WHITE, 2.0))
        .with_extra_camera(Camera::look_at(Vec3::X, Vec3::ZERO));
    let lines = |view| still(&busy.clone().with_debug([view])).views()[0].lines().to_vec();
    assert_eq!(
        [DebugView::Bounds, DebugView::Cells, DebugView::Frusta].map(|view| lines(view).len()),
        [24, 12, 12]
    );
    assert!(
        lines(DebugView::Cells)
            .iter()
            .flat_map(Line::ends)
            .all(|end| (end - Vec3::X).abs() == Vec3::splat(0.5))
    );
    let rings = lines(DebugView::Lights);
    assert!(
        rings.len() > 24
            && rings.iter().flat_map(Line::ends).all(|end| (end.length() - 2.0).abs() < 1e-4)
    );
}

fn triangles(draw: Draw, camera: Camera, quality: Quality) -> usize {
    let [loose, shared] = [Node::from(draw.clone()), Shared::new([draw]).into()].map(|node| {
        still(&Scene::new(camera).with_quality(quality).with(node)).views()[0].triangles()
    });
    assert_eq!(loose, shared);
    loose
}

#[test]
fn generated_levels_follow_distance_size_and_field_of_view() {
    let ball = |distance: f32, size: f32| {
        Draw::new(1, Mesh::SPHERE).with_pos(Vec3::NEG_Z * distance).with_scale(Vec3::splat(size))
    };
    let (camera, quality) = (Camera::look_at(Vec3::ZERO, Vec3::NEG_Z), Quality::default());
    let [near, middling, far] =
        [2.0, 100.0, 2000.0].map(|distance| triangles(ball(distance, 1.0), camera, quality));
    assert!(near > middling && middling > far && far > 0, "{near} {middling} {far}");
    assert_eq!(triangles(ball(2000.0, 20.0), camera, quality), middling);
    assert_eq!(triangles(ball(100.0, 1.0), camera.with_fov_y(0.02), quality), near);
    assert_eq!(triangles(ball(2000.0, 1.0), camera, quality.with_detail_tolerance(0.0)), near);
}

#[test]
fn the_games_own_levels_switch_at_their_distances() {
    // Distances are measured to the sphere around the cube, of radius 0.87.
    let at = |distance: f32, size: f32| {
        let draw = cube(1, Vec3::NEG_Z * distance)
            .with_scale(Vec3::splat(size))
            .with_level(50.0, None)
            .with_level(10.0, Mesh::QUAD);
        triangles(draw, Camera::look_at(Vec3::ZERO, Vec3::NEG_Z), Quality::default())
    };
    assert_eq!(
        [at(10.8, 1.0), at(10.9, 1.0), at(51.0, 1.0), at(51.0, 2.0), at(21.0, 2.0)],
        [12, 2, 0, 2, 12]
    );
}
