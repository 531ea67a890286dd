use super::*;

#[test]
fn each_ease_is_exact_at_its_ends_and_follows_penners_formula() {
    use Ease::*;
    // Ten-thousandths, at 0.05, 0.4 and 0.85.
    let table = [
        (Linear, [500, 4000, 8500]),
        (SmoothStep, [72, 3520, 9392]),
        (SineIn, [31, 1910, 7666]),
        (SineOut, [785, 5878, 9724]),
        (SineInOut, [62, 3455, 9455]),
        (QuadIn, [25, 1600, 7225]),
        (QuadOut, [975, 6400, 9775]),
        (QuadInOut, [50, 3200, 9550]),
        (CubicIn, [1, 640, 6141]),
        (CubicOut, [1426, 7840, 9966]),
        (CubicInOut, [5, 2560, 9865]),
        (QuartIn, [0, 256, 5220]),
        (QuartOut, [1855, 8704, 9995]),
        (QuartInOut, [1, 2048, 9960]),
        (QuintIn, [0, 102, 4437]),
        (QuintOut, [2262, 9222, 9999]),
        (QuintInOut, [0, 1638, 9988]),
        (ExpoIn, [14, 156, 3536]),
        (ExpoOut, [2929, 9375, 9972]),
        (ExpoInOut, [10, 1250, 9961]),
        (CircIn, [13, 835, 4732]),
        (CircOut, [3122, 8000, 9887]),
        (CircInOut, [25, 2000, 9770]),
        (BackIn, [-39, -994, 4297]),
        (BackOut, [2194, 10290, 10292]),
        (BackInOut, [-112, 899, 10682]),
        (ElasticIn, [7, 156, -3536]),
        (ElasticOut, [6464, 10312, 9986]),
        (ElasticInOut, [10, -1175, 10037]),
        (BounceIn, [155, 2275, 8298]),
        (BounceOut, [189, 9100, 9452]),
        (BounceInOut, [59, 3488, 9653]),
    ];
    for (ease, values) in table {
        assert_eq!([-1.0, 0.0, 1.0, 2.0].map(|t| ease.apply(t)), [0.0, 0.0, 1.0, 1.0]);
        for (t, value) in [0.05, 0.4, 0.85].into_iter().zip(values) {
            assert!((ease.apply(t) * 1e4 - value as f32).abs() < 0.6, "{ease:?} at {t}");
        }
    }
}

/// The value after each of so many steps of a quarter of a second.
fn quarters(mut tween: Tween<f32>, count: usize) -> Vec<f32> {
    (0..count).map(|_| (tween.advance(0.25), tween.value()).1).collect()
}

#[test]
fn a_tween_finishes_once_on_its_very_step_and_at_its_very_target() {
    for rate in RATES {
        let mut tween = Tween::new(1e6_f32, 0.1, 3.0).with_ease(Ease::ElasticOut);
        assert_eq!(tween.value(), 1e6);
        let ends = Vec::from_iter((1..=4 * rate).filter(|_| tween.advance(1.0 / rate as f32)));
        assert_eq!((ends, tween.value(), tween.finished()), (vec![3 * rate], 0.1, true));
    }
}

#[test]
fn a_tween_waits_repeats_and_comes_back() {
    let tween = Tween::new(0.0, 8.0, 0.5);
    assert_eq!(quarters(tween.with_delay(0.5), 5), [0.0, 0.0, 4.0, 8.0, 8.0]);
    assert_eq!(quarters(tween.with_repeat(2), 5), [4.0, 0.0, 4.0, 8.0, 8.0]);
    let pulse = tween.with_ping_pong(true).with_ease(Ease::QuadIn);
    assert_eq!(quarters(pulse, 6), [2.0, 8.0, 2.0, 0.0, 0.0, 0.0]);
    let endless = pulse.with_looping(true).with_delay(0.25);
    assert_eq!(quarters(endless, 8), [0.0, 2.0, 8.0, 2.0, 0.0, 2.0, 8.0, 2.0]);
    let mut leap = endless;
    assert!(!leap.advance(36_000.5) && leap.value() == 2.0);
    leap.restart();
    assert_eq!(leap, endless);
}

#[test]
fn retargeting_starts_from_the_value_at_hand_and_may_be_repeated() {
    let mut tween = Tween::at(0.0);
    assert!(tween.finished() && !tween.advance(1.0));
    let values = [8.0, 8.0, 0.0, 0.0, 0.0, 0.0, 0.0].map(|target| {
        tween.retarget(target, 1.0);
        tween.advance(0.25);
        tween = stored(&tween);
        tween.value()
    });
    assert_eq!(values, [2.0, 4.0, 3.0, 2.0, 1.0, 0.0, 0.0]);
}

#[test]
fn colours_rotations_counts_and_tuples_move_too() {
    fn at<T: kineo::Tweenable>(from: T, to: T, ease: Ease, time: f32) -> T {
        let mut tween = Tween::new(from, to, 1.0).with_ease(ease);
        tween.advance(time);
        tween.value()
    }
    let turn = |degrees: f32| Quat::from_rotation_y(degrees.to_radians());
    let rot = at(turn(340.0), turn(60.0), Ease::Linear, 0.25);
    assert!((rot * Vec3::Z).abs_diff_eq(Vec3::Z, 1e-5));
    let found = at((Vec3::ZERO, 10_u32), (vec3(4.0, 8.0, -4.0), 0), Ease::Linear, 0.33);
    assert!(found.0.abs_diff_eq(vec3(1.32, 2.64, -1.32), 1e-6) && found.1 == 7);
    assert_eq!(at(Color::BLACK, Color::WHITE, Ease::Linear, 0.25), Color::gray(0.25));
    let clear = Color::TRANSPARENT;
    assert_eq!(at(Color::WHITE, clear, Ease::BackOut, 0.6), clear, "an overshoot stops at nothing");
}

#[test]
fn absurd_times_neither_panic_nor_spoil_the_value() {
    let times = [0.0, -1.0, 1e-30, 1e30, f32::NAN, f32::INFINITY];
    for (seconds, dt) in times.into_iter().flat_map(|it| times.map(|dt| (it, dt))) {
        let tween = Tween::new(0.0_f32, 1.0, seconds).with_ping_pong(true);
        for mut tween in [tween.with_repeat(u32::MAX), tween.with_looping(true).with_delay(seconds)]
        {
            let (mut timer, mut cooldown) = (Timer::repeating(seconds), Cooldown::new(seconds));
            for _ in 0..3 {
                _ = (tween.advance(dt), timer.advance(dt), cooldown.trigger());
                cooldown.advance(dt);
                let shares = [tween.value(), timer.progress(), cooldown.progress()];
                assert!(shares.iter().all(|it| (0.0..=1.0).contains(it)), "{seconds} {dt}");
            }
        }
    }
    let mut instant = Tween::new(0.0, 1.0, 0.0);
    assert!(instant.advance(DT) && instant.value() == 1.0);
}
