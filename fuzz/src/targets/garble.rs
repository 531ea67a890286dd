//! Damages a file at random, often in a way that leaves its syntax whole.

use std::ops::Range;

use kineo_core::Rng;

const NUMBERS: &str = "0 1 2 3 -1 0.5 1e-4 1e-40 255 256 65535 65536 20000000 1e9 -1e9 2147483647 \
                       -2147483648 4294967295 18446744073709551615 3e38 -3e38";

/// The ends of the ranges of integers and floats.
const WORDS: [u32; 6] = [0, u32::MAX, 0x7f7f_ffff, 0x7fc0_0000, 0x0000_3fff, 0x7fff_ffff];

/// Makes one to three changes. `bytes` must not be empty.
pub fn garble(rng: &mut Rng, bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    let is_text = !bytes.iter().take(64).any(|byte| *byte < b'\t');
    for _ in 0..=rng.below(3) {
        if !(is_text && rng.chance(0.8) && change_text(rng, &mut bytes).is_some()) {
            change_bytes(rng, &mut bytes);
        }
    }
    bytes
}

fn change_bytes(rng: &mut Rng, bytes: &mut Vec<u8>) {
    let (at, word) = (rng.below(bytes.len()), *rng.pick(&WORDS).unwrap());
    let word = if rng.chance(0.5) { word.to_le_bytes() } else { word.to_be_bytes() };
    match rng.below(8) {
        0 => bytes.truncate(at + 1),
        1 | 2 => bytes[at..].iter_mut().zip(word).for_each(|(old, new)| *old = new),
        3 | 4 => bytes[at] ^= 1 << rng.below(8),
        _ => bytes[at] = rng.next_u64() as u8,
    }
}

/// Puts an extreme number in another's place, or one of the text's words or lines.
fn change_text(rng: &mut Rng, text: &mut Vec<u8>) -> Option<()> {
    let (old, new) = match rng.below(4) {
        0 => {
            let is_letter = |byte: u8| byte.is_ascii_alphabetic() || byte == b'_';
            (run(rng, text, is_letter)?, text[run(rng, text, is_letter)?].to_vec())
        }
        1 => {
            let in_line = |byte| byte != b'\n';
            (run(rng, text, in_line)?, text[run(rng, text, in_line)?].to_vec())
        }
        _ => {
            let number = *rng.pick(&Vec::from_iter(NUMBERS.split(' ')))?;
            let in_number = |byte: u8| matches!(byte, b'0'..=b'9' | b'.' | b'-');
            (run(rng, text, in_number)?, number.into())
        }
    };
    text.splice(old, new);
    Some(())
}

/// Some whole run of bytes of one kind.
fn run(rng: &mut Rng, text: &[u8], fits: impl Fn(u8) -> bool) -> Option<Range<usize>> {
    let at = (0..200).map(|_| rng.below(text.len())).find(|at| fits(text[*at]))?;
    let before = text[..at].iter().rev().take_while(|byte| fits(**byte)).count();
    Some(at - before..at + text[at..].iter().take_while(|byte| fits(**byte)).count())
}
