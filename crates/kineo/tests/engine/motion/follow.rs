use kineo::math::exp;

use super::*;

const VIEW: Vec2 = vec2(320.0, 180.0);

/// At the origin, with its first cut behind it.
fn settled(mut camera: FollowCamera2d) -> FollowCamera2d {
    run(&mut camera, Vec2::ZERO, 2);
    camera
}

fn plain() -> FollowCamera2d {
    FollowCamera2d::new(Camera2d::default().with_view_size(VIEW))
}

fn run(camera: &mut FollowCamera2d, target: Vec2, steps: u32) -> Vec2 {
    (0..steps).for_each(|_| camera.follow(target, &Input::default(), DT));
    camera.center()
}

fn room(left: f32, width: f32, height: f32) -> Bounds2d {
    Bounds2d { min: vec2(left, 0.0), max: vec2(left + width, height) }
}

#[test]
fn it_trails_a_moving_target_alike_at_any_step_rate() {
    for rate in RATES {
        let mut camera = settled(plain().with_smoothing(0.5));
        for step in 1..=rate {
            camera.follow(
                Vec2::X * 100.0 * step as f32 / rate as f32,
                &Input::default(),
                1.0 / rate as f32,
            );
        }
        // x′ = (100 t − x) / 0.5, at t = 1.
        assert_near(camera.center(), Vec2::X * (100.0 - 50.0 * (1.0 - exp(-2.0))), 0.005);
    }
}

#[test]
fn it_comes_to_rest_exactly_on_its_target_even_far_away() {
    let far = vec2(1_000_000.5, -3.25);
    assert_eq!(run(&mut settled(plain()), far, 600), far);
    assert_eq!(run(&mut settled(plain().with_smoothing(0.0)), far, 1), far);
}

#[test]
fn the_target_drags_the_dead_zone_along() {
    let mut camera = settled(plain().with_smoothing(0.0).with_dead_zone(vec2(40.0, 20.0)));
    assert_eq!(run(&mut camera, vec2(20.0, -10.0), 1), Vec2::ZERO);
    assert_eq!(run(&mut camera, vec2(50.0, -15.0), 1), vec2(30.0, -5.0));
    assert_eq!(run(&mut camera, vec2(10.0, 0.0), 1), vec2(30.0, -5.0));
}

#[test]
fn it_looks_ahead_of_where_the_target_has_gone_and_stays_there() {
    let mut camera = settled(plain().with_smoothing(0.0).with_look_ahead(vec2(30.0, 0.0)));
    assert_near(run(&mut camera, vec2(10.0, 10.0), 1), vec2(16.0, 10.0), 1e-4);
    assert_eq!(run(&mut camera, vec2(200.0, 0.0), 100), vec2(230.0, 0.0));
    assert_eq!(run(&mut camera, vec2(50.0, 0.0), 1), vec2(20.0, 0.0));
}

#[test]
fn bounds_hold_what_the_window_really_shows_and_a_small_room_is_centred() {
    let mut camera = FollowCamera2d::default().with_bounds(room(0.0, 2000.0, 400.0));
    let window = |width, height| Input::default().with_window_size(vec2(width, height));
    camera.follow(Vec2::ZERO, &window(600.0, 300.0), DT);
    assert_eq!(camera.center(), vec2(300.0, 150.0));
    camera.follow(Vec2::ZERO, &window(1000.0, 800.0), DT);
    assert_eq!(camera.center(), vec2(500.0, 200.0));
    camera.set_zoom(4.0);
    assert_eq!(camera.visible(), Bounds2d { min: Vec2::ZERO, max: vec2(250.0, 200.0) });

    let turned = Camera2d::default().with_view_size(VIEW).with_rotation(90.0);
    let camera = settled(FollowCamera2d::new(turned).with_bounds(room(0.0, 2000.0, 400.0)));
    assert_near(camera.center(), vec2(90.0, 160.0), 1e-3);
}

#[test]
fn nothing_outside_the_bounds_shows_however_the_target_the_zoom_and_the_shake_go() {
    let (mut rng, bounds, input) = (Rng::new(2), room(0.0, 1000.0, 500.0), Input::default());
    let mut camera = plain().with_bounds(bounds).with_look_ahead(Vec2::splat(50.0));
    let (mut target, loose) =
        (Vec2::ZERO, Bounds2d { min: bounds.min - 0.01, max: bounds.max + 0.01 });
    for step in 0..3000 {
        if step % 100 == 0 {
            target = vec2(rng.range(-500.0..1500.0), rng.range(-500.0..1000.0));
        }
        if step % 37 == 0 {
            camera.set_zoom(rng.range(0.5..2.0));
            camera.shake(1.0);
        }
        camera.follow(target, &input, DT);
        let corners =
            [Vec2::ZERO, input.window_size()].map(|it| camera.camera().to_world(it, &input));
        assert!(corners.iter().all(|corner| loose.contains(*corner)), "{step}: {corners:?}");
    }
}

#[test]
fn it_glides_into_the_next_room_alike_at_any_step_rate() {
    for rate in [10, 60, 240] {
        let mut camera = settled(plain().with_smoothing(0.25).with_bounds(room(0.0, 320.0, 180.0)));
        for _ in 0..rate / 2 {
            camera.set_bounds(room(320.0, 320.0, 180.0));
            camera.follow(vec2(330.0, 20.0), &Input::default(), 1.0 / rate as f32);
        }
        assert_near(camera.center(), vec2(480.0 - 320.0 * exp(-2.0), 90.0), 0.01);
        assert!(!camera.cut() && stored(&camera) == camera);
    }
}

#[test]
fn a_cut_jumps_at_once_and_is_not_interpolated() {
    let is_cut = |camera: &FollowCamera2d| Camera::from(camera.camera()).cut();
    let mut camera = plain();
    assert!(run(&mut camera, vec2(900.0, 0.0), 1) == vec2(900.0, 0.0) && is_cut(&camera));
    run(&mut camera, Vec2::ZERO, 1);
    assert!(!is_cut(&camera));
    camera.cut_to(vec2(5000.0, 0.0));
    camera.set_bounds(room(5000.0, 1000.0, 1000.0));
    assert!(camera.center() == vec2(5160.0, 90.0) && is_cut(&camera));
    assert!(run(&mut camera, vec2(5000.0, 0.0), 1) == vec2(5160.0, 90.0) && is_cut(&camera));
    assert!(run(&mut camera, vec2(5000.0, 0.0), 1) == vec2(5160.0, 90.0) && !is_cut(&camera));
}

#[test]
fn bad_numbers_do_not_lose_the_camera() {
    let floor = Bounds2d { min: vec2(f32::NEG_INFINITY, 0.0), max: Vec2::INFINITY };
    let mut camera = settled(plain().with_bounds(floor));
    assert_eq!(run(&mut camera, Vec2::NAN, 3), vec2(0.0, 90.0));
    camera.follow(Vec2::ZERO, &Input::default().with_window_size(Vec2::ZERO), f32::NAN);
    assert_eq!(run(&mut stored(&camera), vec2(-7.0, 0.0), 600), vec2(-7.0, 90.0));
}

#[test]
fn pixel_art_shakes_by_whole_texels_and_never_turns_even_in_a_room_that_just_fits() {
    let sharp = Camera2d::default().with_view_size(VIEW).with_pixel_art(true);
    let camera = FollowCamera2d::new(sharp).with_shake(Shake::default().with_roll(0.2));
    let (mut camera, mut widest) = (settled(camera.with_bounds(room(0.0, 320.0, 180.0))), 0.0_f32);
    camera.shake(1.0);
    for _ in 0..96 {
        let offset = run(&mut camera, Vec2::ZERO, 1) - camera.camera().center();
        assert_eq!((offset.round(), camera.camera().rotation()), (offset, 0.0));
        widest = widest.max(offset.abs().max_element());
    }
    assert!((3.0..=9.0).contains(&widest), "{widest}");
    assert_eq!(camera.camera().center(), VIEW / 2.0);
}
