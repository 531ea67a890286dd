//! Text as editors save it: UTF-8 or UTF-16, with or without a byte-order mark.

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use crate::fault::Fault;

/// Decodes UTF-8, or UTF-16 in either byte order, and drops the byte-order mark.
///
/// The error gives the line and column of the first character that is not valid.
pub fn decode(bytes: &[u8]) -> Result<String, String> {
    match bytes {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => {
            Err("line 1, column 1: the text is UTF-32; save it as UTF-8".into())
        }
        [0xef, 0xbb, 0xbf, rest @ ..] => utf8(rest),
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ => match unmarked_order(bytes) {
            Some(order) => utf16(bytes, order),
            None => utf8(bytes),
        },
    }
}

/// The line and column, from 1, of the character that follows `before`.
pub(crate) fn place_after(before: &str) -> String {
    let line = before.bytes().filter(|&byte| byte == b'\n').count() + 1;
    let column = before.chars().rev().take_while(|&letter| letter != '\n').count() + 1;
    format!("line {line}, column {column}")
}

/// The bytes that base64 text stands for, with or without spaces and padding.
pub(crate) fn base64(text: &[u8]) -> Result<Vec<u8>, Fault> {
    const BASE64: GeneralPurpose = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        GeneralPurposeConfig::new()
            .with_decode_padding_mode(DecodePaddingMode::Indifferent)
            .with_decode_allow_trailing_bits(true),
    );
    let tidied = || Vec::from_iter(text.iter().copied().filter(|byte| !byte.is_ascii_whitespace()));
    (BASE64.decode(text).or_else(|_| BASE64.decode(tidied())))
        .map_err(|error| Fault::malformed(format!("the data is not base64 ({error})")))
}

type ByteOrder = fn([u8; 2]) -> u16;

/// UTF-8 text has no zero bytes, but in UTF-16 every space, digit and line break has one, and
/// always on the same side.
fn unmarked_order(bytes: &[u8]) -> Option<ByteOrder> {
    let padding = bytes.iter().rev().take_while(|&&byte| byte == 0).count();
    let mut zeros = [0_usize; 2];
    for (at, &byte) in bytes[..bytes.len() - padding].iter().take(4096).enumerate() {
        zeros[at % 2] += usize::from(byte == 0);
    }
    match zeros {
        [first, second] if second > 2 * first => Some(u16::from_le_bytes),
        [first, second] if first > 2 * second => Some(u16::from_be_bytes),
        _ => None,
    }
}

fn utf8(bytes: &[u8]) -> Result<String, String> {
    str::from_utf8(bytes).map(str::to_owned).map_err(|error| {
        let (valid, rest) = bytes.split_at(error.valid_up_to());
        let place = place_after(&String::from_utf8_lossy(valid));
        format!("{place}: the byte 0x{:02X} is not UTF-8; save the file as UTF-8", rest[0])
    })
}

fn utf16(bytes: &[u8], order: ByteOrder) -> Result<String, String> {
    let (units, rest) = bytes.as_chunks::<2>();
    let mut text = String::new();
    let broken = |text: &str| format!("{}: half of a UTF-16 character", place_after(text));
    for letter in char::decode_utf16(units.iter().map(|&unit| order(unit))) {
        text.push(letter.map_err(|_| broken(&text))?);
    }
    if rest.is_empty() { Ok(text) } else { Err(broken(&text)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        for text in ["{\"näme\": \"🦊\"}\r\n", "狐と 犬\n"] {
            for marked in [text.to_owned(), format!("\u{feff}{text}")] {
                let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
                let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
                for bytes in [marked.into(), little, big] {
                    assert_eq!(decode(&bytes).unwrap(), text);
                }
            }
        }
        assert_eq!(decode(b"").unwrap(), "");
        assert_eq!(decode(b"padded\0\0").unwrap(), "padded\0\0");
    }

    #[test]
    fn a_bad_byte_is_named_with_its_place() {
        let error = decode(b"one\ncaf\xe9").unwrap_err();
        assert!(error.starts_with("line 2, column 4: the byte 0xE9"), "{error}");
        let error = decode(b"\xff\xfea\0\x00\xd8b\0").unwrap_err();
        assert!(error.starts_with("line 1, column 2"), "{error}");
        assert!(decode(b"\xff\xfea\0b").is_err());
    }
}
