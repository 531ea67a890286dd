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
