use super::*;

#[test]
fn a_timer_fires_once_on_the_step_on_which_it_is_due() {
    for rate in RATES {
        for (seconds, hundredths) in [(1.0, 100), (0.1, 10), (0.3, 30), (2.35, 235), (0.0, 0)] {
            let mut timer = Timer::once(seconds);
            let fired =
                Vec::from_iter((1..=3 * rate).filter(|_| timer.advance(1.0 / rate as f32) > 0));
            assert_eq!(fired, [(hundredths * rate).div_ceil(100).max(1)], "{seconds} s, {rate} Hz");
            assert!(timer.finished() && timer.progress() == 1.0 && timer.remaining() == 0.0);
        }
    }
}

#[test]
fn a_repeating_timer_keeps_its_beat_for_ten_hours() {
    for (rate, seconds, steps_a_beat) in [(30, 0.1, 3), (60, 1.0 / 3.0, 20), (50, 0.7, 35)] {
        let mut timer = Timer::repeating(seconds);
        for step in 1..=36_000 * rate {
            assert_eq!(timer.advance(1.0 / rate as f32), u32::from(step % steps_a_beat == 0));
        }
    }
}

#[test]
fn a_step_that_spans_several_periods_counts_them_all() {
    let mut timer = Timer::repeating(0.003);
    assert_eq!([0.01, 0.01, 0.01, 3.0].map(|dt| timer.advance(dt)), [3, 3, 4, 1000]);
    assert_eq!(Timer::once(0.003).advance(1.0), 1);
    assert_eq!(Timer::repeating(0.0).advance(1.0), 1);
}

#[test]
fn a_timer_tells_its_time_and_can_be_stopped_restarted_and_saved() {
    let mut timer = Timer::once(2.0);
    timer.advance(0.5);
    assert_eq!((stored(&timer).remaining(), timer.progress()), (1.5, 0.25));
    timer.stop();
    assert_eq!((timer.advance(5.0), Timer::default().advance(5.0)), (0, 0));
    timer.restart();
    assert_eq!(timer, Timer::once(2.0));
}

#[test]
fn a_held_trigger_keeps_its_exact_rate_and_idle_time_is_not_saved_up() {
    for rate in [30, 60, 144] {
        let (mut gun, dt) = (Cooldown::new(0.07), 1.0 / rate as f32);
        let shots = (0..70 * rate).filter(|_| (gun.advance(dt), gun.trigger()).1).count();
        assert_eq!(shots, 1000, "{rate} Hz");
        (0..rate).for_each(|_| gun.advance(dt));
        assert!(gun.ready() && gun.trigger() && !gun.trigger());
        assert_eq!((gun.remaining(), gun.progress()), (0.07, 0.0));
        gun.reset();
        assert!(gun.ready());
    }
}
