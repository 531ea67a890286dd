//! Two tunes in A, of which one fades into the other.

use crate::synth::instruments::{bass, drum, flute, harp, marimba};
use crate::synth::{flac, sequence};

pub fn home() -> Vec<u8> {
    const STEP: f32 = 0.36;
    let ripples = "A3 E4 C5 E4 A4 E4 | F3 C4 A4 C4 F4 C4 | C4 G4 E5 G4 C5 G4 | G3 D4 B4 D4 G4 D4";
    let tune = "E5 - - D5 C5 - | A4 - - - . . | G4 - C5 E5 - G5 | D5 - - - . .";
    let all =
        sequence(ripples, STEP, harp).peaking(0.4) + sequence(tune, STEP, flute).peaking(0.25);
    flac(&[all.looped(STEP * 24.0).peaking(0.35)])
}

pub fn fight() -> Vec<u8> {
    const STEP: f32 = 0.18;
    let roots = "A2 . A2 A2 . A2 C3 A2 | F2 . F2 F2 . F2 A2 F2 | D2 . D2 D2 . D2 F2 D2 |
                 E2 . E2 E2 . G#2 B2 E2";
    let tune = "A4 . C5 . E5 D5 C5 B4 | A4 . C5 . F5 . E5 . | D5 . F5 . A5 G5 F5 D5 |
                E5 . B4 . G#4 . B4 .";
    let all = sequence(roots, STEP, bass).peaking(0.4)
        + sequence(tune, STEP, marimba).peaking(0.35)
        + sequence(&"A1 . . A1 E2 . A1 . ".repeat(4), STEP, drum).peaking(0.4);
    flac(&[all.looped(STEP * 32.0).peaking(0.4)])
}
