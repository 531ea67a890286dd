//! Tunes, written as text.

use super::{Signal, count};

/// The hertz of a note such as `A4`, `F#3` or `Bb5`.
pub fn pitch(note: &str) -> f32 {
    let (name, octave) = note.split_at(note.len() - 1);
    let octave: i32 = octave.parse().expect("a note ends in its octave");
    let letter = "C D EF G A B".find(&name[..1]).expect("a note starts with A to G") as i32;
    let accidental = match &name[1..] {
        "" => 0,
        "#" => 1,
        "b" => -1,
        other => panic!("{other} is neither # nor b"),
    };
    440.0 * libm::exp2f((letter + accidental + 12 * octave - 57) as f32 / 12.0)
}

/// Plays `score` on an `instrument`, which is given each note's hertz and seconds.
///
/// Each word lasts `step` seconds: a note, a chord as `C4+E4+G4`, `-` to hold the last, or `.` to
/// rest. A `|` marks a bar, and takes no time.
pub fn sequence(score: &str, step: f32, instrument: impl Fn(f32, f32) -> Signal) -> Signal {
    let words: Vec<&str> = score.split_whitespace().filter(|word| *word != "|").collect();
    let mut tune = Signal::default();
    for (at, word) in words.iter().enumerate().filter(|(_, word)| !matches!(**word, "-" | ".")) {
        let steps = 1 + words[at + 1..].iter().take_while(|word| **word == "-").count();
        for note in word.split('+') {
            tune.mix_in(count(at as f32 * step), &instrument(pitch(note), steps as f32 * step));
        }
    }
    tune
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::synth::time;

    #[test]
    fn notes_have_their_concert_pitch() {
        for (note, hertz) in [("A4", 440.0), ("C4", 261.63), ("F#2", 92.5), ("Bb5", 932.33)] {
            assert!((pitch(note) - hertz).abs() < 0.01, "{note}");
        }
    }

    #[test]
    fn a_score_holds_rests_and_sums_its_chords() {
        let flat = |hertz: f32, seconds: f32| Signal { samples: vec![hertz; count(seconds)] };
        let tune = sequence("A4 - | . A2+A3", time(1), flat);
        assert_eq!(tune.samples, [440.0, 440.0, 0.0, 330.0]);
    }
}
