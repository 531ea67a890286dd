use super::*;

/// How far from the middle of a picture 1,000 high the origin shows.
fn offset(shake: &Shake, camera: impl Into<Camera>) -> Vec2 {
    shake.apply(camera).to_screen(Vec3::ZERO, Vec2::splat(1000.0)).unwrap() - 500.0
}

fn far() -> Camera {
    Camera::look_at(vec3(30.0, 40.0, 50.0), Vec3::ZERO)
}

fn shaken(trauma: f32, mut shake: Shake) -> Shake {
    shake.add(trauma);
    shake
}

#[test]
fn trauma_adds_up_to_1_and_wears_off_evenly_and_then_the_camera_is_untouched() {
    let mut shake = Shake::default().with_duration(2.0).with_roll(0.1);
    let trauma = [0.25, 0.5, 3.0, -0.5, f32::NAN].map(|more| (shake.add(more), shake.trauma()).1);
    assert_eq!(trauma, [0.25, 0.75, 1.0, 0.5, 0.5]);
    shake.advance(0.5);
    assert!(shake.trauma() == 0.25 && shake.apply(far()) != far());
    shake.advance(0.5);
    assert_eq!(shake.apply(far()), far());
}

#[test]
fn the_picture_moves_with_the_square_of_the_trauma_alike_for_every_kind_of_camera() {
    let (full, half) = (shaken(1.0, Shake::default()), shaken(0.5, Shake::default()));
    let moved = offset(&full, far());
    assert!(moved.length() > 5.0 && moved.abs().max_element() <= 50.0, "{moved}");
    assert_near(offset(&half, far()), moved / 4.0, 0.1);
    assert_near(offset(&full, far().with_orthographic(7.0)), moved, 0.2);
    assert_near(offset(&full, Camera2d::default().with_view_size(Vec2::splat(64.0))), moved, 0.2);
    assert_eq!(full.apply(far()).eye(), far().eye(), "a camera with perspective only turns");
}

#[test]
fn a_shake_takes_the_same_path_at_any_step_rate_and_after_a_save() {
    let after_a_fifth = |rate: u32| {
        let mut shake = shaken(1.0, Shake::default().with_frequency(17.0));
        (0..rate / 5).for_each(|_| shake.advance(1.0 / rate as f32));
        offset(&stored(&shake), far())
    };
    for rate in [30, 165, 1000] {
        assert_near(after_a_fifth(rate), after_a_fifth(5), 1e-3);
    }
}

#[test]
fn a_shake_is_smooth_goes_every_way_and_keeps_within_its_strength() {
    let mut shake = Shake::default().with_strength(0.1);
    let path = Vec::from_iter((0..20_000).map(|_| {
        shake.advance(0.001);
        shake.add(1.0);
        offset(&shake, far().with_orthographic(10.0))
    }));
    let widest = path.iter().fold(Vec2::ZERO, |widest, it| widest.max(it.abs()));
    assert!(widest.min_element() > 95.0 && widest.max_element() <= 100.1, "{widest}");
    assert_near(path.iter().sum::<Vec2>() / 20_000.0, Vec2::ZERO, 8.0);
    // At its steepest it crosses all 200 pixels in two thirds of 1/25 s.
    assert!(path.windows(2).all(|it| (it[1] - it[0]).abs().max_element() < 7.6));
}

#[test]
fn only_roll_turns_the_picture_even_looking_straight_down() {
    let above = Camera::look_at(vec3(0.0, 20.0, 0.01), Vec3::ZERO);
    let tilt = |shake: Shake| {
        let camera = shaken(1.0, shake).apply(above);
        let [from, to] = [-Vec3::X, Vec3::X].map(|it| camera.to_screen(it, Vec2::ONE).unwrap());
        (to - from).to_angle().abs()
    };
    let rolling = Shake::default().with_roll(0.5);
    assert!(tilt(Shake::default()) < 0.002 && tilt(rolling.with_strength(0.0)) < 1e-4);
    assert!((0.01..0.5).contains(&tilt(rolling)));
}
