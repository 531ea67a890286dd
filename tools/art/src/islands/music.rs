//! The music: 24 bars in C major that loop. A marimba has the tune twice, and a flute answers.

use crate::synth::instruments::{bass, bell, drum, flute, harp, marimba, pad};
use crate::synth::{Signal, flac, sequence};

/// Seconds to a quaver, at 105 beats a minute. A bar has eight.
const STEP: f32 = 30.0 / 105.0;

const TUNE: &str = "
    E5 . G5 . C6 - G5 E5 | D5 - . G5 B5 - G5 . | C5 . E5 . A5 - G5 E5 | F5 - A5 G5 F5 - . . |
    E5 . G5 . C6 - D6 E6 | D6 - B5 . G5 - . G5 | A5 - C6 A5 G5 F5 E5 F5 | D5 - - - . . . . |
    E5 . G5 . C6 - G5 E5 | D5 - . G5 B5 - D6 . | C6 - B5 A5 E5 - A5 . | G5 - - E5 B4 - . . |
    A4 C5 F5 A5 C6 - A5 . | G5 - E5 . C5 - E5 . | F5 - E5 D5 B4 - D5 . | C5 - - - . . . . |";

const ANSWER: &str = "
    A5 - - - G5 - F5 - | G5 - - D5 D5 - - . | G5 - - - B5 - G5 - | A5 - - E5 E5 - - . |
    F5 - - - A5 - D6 - | B5 - - - G5 - A5 B5 | C6 - - - A5 - F5 - | G5 - - - - - . . |";

/// Each chord's bass note, its fifth, and three notes for the harp and the strings.
const C: [&str; 5] = ["C3", "G2", "G3", "C4", "E4"];
const DM: [&str; 5] = ["D3", "A2", "A3", "D4", "F4"];
const EM: [&str; 5] = ["E2", "B2", "G3", "B3", "E4"];
const F: [&str; 5] = ["F2", "C3", "A3", "C4", "F4"];
const G: [&str; 5] = ["G2", "D3", "G3", "B3", "D4"];
const G7: [&str; 5] = ["G2", "D3", "B3", "D4", "F4"];
const AM: [&str; 5] = ["A2", "E2", "A3", "C4", "E4"];

const BARS: [[&str; 5]; 24] =
    [C, G, AM, F, C, G, F, G, C, G, AM, EM, F, C, G7, C, F, G, EM, AM, DM, G, F, G];

pub fn file() -> Vec<u8> {
    let part = |bar: fn([&str; 5]) -> String, instrument: fn(f32, f32) -> Signal| {
        sequence(&BARS.map(bar).join(" | "), STEP, instrument)
    };
    let low = part(|[root, fifth, ..]| format!("{root} - . {root} {fifth} - {root} ."), bass);
    let plucked = part(|[.., a, b, c]| format!("{a} {b} {c} {b} . {c} {b} {c}"), harp);
    let held = part(|[.., a, b, c]| format!("{a}+{b}+{c} - - - - - - -"), pad);
    let beat = part(|_| "G1 . . . G1 . . G2".into(), drum);
    let bar = 8.0 * STEP;
    let tune = sequence(TUNE, STEP, marimba);
    let answer = sequence(ANSWER, STEP, flute).delayed(16.0 * bar);
    let sparkle = sequence(". . . . G5 B5 D6 G6", STEP, bell);
    let sparkles = sparkle.clone().delayed(7.0 * bar) + sparkle.delayed(23.0 * bar);

    // Each with its gain, and its place from −1 on the left to 1 on the right.
    let parts = [
        (tune, 1.0, 0.2),
        (answer, 0.5, 0.1),
        (plucked, 0.34, -0.45),
        (held, 0.085, 0.0),
        (sparkles, 0.25, 0.6),
    ];
    let middle = low * 0.55 + beat * 0.4;
    let ears = [-1.0, 1.0].map(|side: f32| {
        let placed = parts.iter().map(|(it, gain, pan)| it.clone() * (gain * (1.0 + side * pan)));
        let dry: Signal = placed.sum();
        let wet = dry.echoes(1.6, 1.5 + 0.07 * side) * 0.4;
        (dry + wet + middle.clone()).looped(BARS.len() as f32 * bar)
    });
    let gain = 0.9 / ears[0].peak().max(ears[1].peak());
    flac(&ears.map(|ear| ear * gain))
}
