//! Files that mark a loop.

use std::ops::Range;

use super::*;

const SONG: Sound = Sound::named("song.wav");

/// Values that show their position.
fn values(span: Range<usize>) -> impl Iterator<Item = i32> + Clone {
    span.map(|at| 1 + (at % 30_011) as i32)
}

fn studio(length: usize, repeated: &Range<usize>) -> Studio {
    let (first, last) = (repeated.start as u32, repeated.end as u32 - 1);
    let smpl = [60, 0, 0, 0, 60, 0, 0, 0, 1, 0, 0, 0, first, last, 0, 0].map(u32::to_le_bytes);
    let file = wav(48_000, 1, values(0..length).map(|value| value as i16));
    Studio::of(&[("song.wav", [&file[..], b"smpl", smpl.as_flattened()].concat())])
}

#[test]
fn a_speaker_plays_the_intro_once_and_then_the_loop_with_no_gap() {
    for (length, repeated) in [
        (1000, 300..1000),
        (1000, 333..777),
        (1000, 5..6),
        // These are streamed.
        (490_000, 50_001..190_000),
        (490_000, 489_000..489_100),
        (490_000, 0..9),
    ] {
        let steps = (repeated.end + 2 * repeated.len()) / STEP + 30;
        let heard = studio(length, &repeated).show(scene_of(Speaker::new(1, SONG))).hear(steps);
        let expected = values(0..repeated.start).chain(values(repeated.clone()).cycle());
        assert!(units(&heard).into_iter().eq(expected.take(steps * STEP)), "{repeated:?}");
    }
}

#[test]
fn a_play_and_a_speaker_that_does_not_loop_go_straight_through() {
    for length in [1000, 490_000] {
        let steps = length / STEP + 2;
        let expected = Vec::from_iter(values(0..length).chain([0; 2 * STEP]).take(steps * STEP));
        let (mut studio, once) =
            (studio(length, &(300..700)), Speaker::new(1, SONG).with_looping(false));
        assert!(units(&studio.play(Play::new(SONG)).hear(steps)) == expected);
        assert!(units(&studio.show(scene_of(once)).hear(steps)) == expected);
    }
}

#[test]
fn a_speaker_that_stops_looping_ends_its_round_and_plays_the_tail() {
    for length in [5000, 490_000] {
        let (mut studio, speaker) = (studio(length, &(100..1100)), Speaker::new(1, SONG));
        studio.show(scene_of(speaker.clone())).hear(5);
        // Six steps have been heard by now: the intro, two rounds and 300 samples.
        let heard = studio.show(scene_of(speaker.with_looping(false))).hear(10);
        assert!(units(&heard).into_iter().eq(values(400..400 + 10 * STEP)), "{length}");
    }
}

fn seconds(samples: usize) -> f32 {
    samples as f32 / 48_000.0
}

/// The fade that hides a start in the middle of a wave is over after so many samples.
const DECLICK: usize = 96;

#[test]
fn a_sound_begins_at_its_start_position_without_a_click() {
    for (length, start) in [(5000, 1234), (5000, 4000), (490_000, 1234), (490_000, 481_001)] {
        let mut studio = studio(length, &(100..3000));
        let heard = studio.play(Play::new(SONG).with_start(seconds(start))).hear(2);
        assert!(units(&heard[DECLICK..]).into_iter().eq(values(start + DECLICK..start + 2 * STEP)));
        assert!(heard[0] == [0.0; 2] && roughness(&heard) < 0.003, "{length} {start}");
    }
    for length in [5000, 490_000] {
        let heard = studio(length, &(0..10)).play(Play::new(SONG).with_start(1e30)).hear(2);
        assert!(heard.iter().all(|sample| *sample == [0.0; 2]));
    }
}

#[test]
fn a_start_past_the_loop_goes_round_it_and_a_later_start_changes_nothing() {
    for length in [5000, 490_000] {
        let (mut studio, from) = (studio(length, &(100..1100)), |at| {
            scene_of(Speaker::new(1, SONG).with_start(seconds(at)))
        });
        // Seven rounds, and 50 samples.
        let heard = studio.show(from(7150)).show(from(20)).hear(1);
        assert!(units(&heard).into_iter().eq(values(150 + STEP..150 + 2 * STEP)), "{length}");
    }
}

#[test]
fn a_loop_region_replaces_the_files_and_a_new_one_follows_the_current_repeat() {
    for length in [5000, 490_000] {
        let mut studio = studio(length, &(10..20));
        let looping = |start, end| scene_of(Speaker::new(1, SONG).with_loop_region(start..end));
        let heard = studio.show(looping(seconds(300), seconds(1000))).hear(4);
        assert!(units(&heard).into_iter().eq(values(0..1000).chain(values(300..900))));
        // One more step is heard before the change, which leaves it at sample 600.
        let heard = studio.show(looping(seconds(length - 500), f32::INFINITY)).hear(5);
        let expected = values(600..1000).chain(values(length - 500..length).cycle());
        assert!(units(&heard).into_iter().eq(expected.take(5 * STEP)), "{length}");
        assert_eq!(studio.codes(), [""; 0]);
    }
}

#[test]
fn a_loop_region_without_samples_is_warned_of_and_the_files_is_used() {
    for (start, end) in [(2.0, 3.0), (0.01, 0.005), (f32::NAN, 0.01), (0.0, f32::NAN)] {
        let mut studio = studio(1000, &(0..100));
        let heard =
            studio.show(scene_of(Speaker::new(1, SONG).with_loop_region(start..end))).hear(1);
        assert!(units(&heard).into_iter().eq(values(0..100).cycle().take(STEP)));
        assert_eq!(studio.codes(), ["bad-loop-region"]);
    }
}
