//! Text as editors save it: UTF-8, or UTF-16 with a byte-order mark.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use crate::fault::Fault;

/// Decodes UTF-8, or the UTF-16 that a byte-order mark announces, and drops the mark.
///
/// The error gives the line and column of the first character that is not valid. A zero is valid
/// only as padding at the end.
pub fn decode(bytes: &[u8]) -> Result<String, String> {
    let (text, fault) = match Marked::of(bytes) {
        Marked::Utf8(bytes) => {
            let chunk = bytes.utf8_chunks().next();
            let (valid, invalid) = chunk.map_or(("", &[][..]), |it| (it.valid(), it.invalid()));
            let fault = |byte| format!("the byte 0x{byte:02X} is not UTF-8; {REMEDY}");
            (valid.to_owned(), invalid.first().map(fault))
        }
        Marked::Utf16(units, is_cut) => {
            let text =
                String::from_iter(char::decode_utf16(units.iter().copied()).map_while(Result::ok));
            let is_whole = !is_cut && text.encode_utf16().count() == units.len();
            (text, (!is_whole).then(|| "half of a UTF-16 character".into()))
        }
    };
    let unpadded = if fault.is_none() { text.trim_end_matches('\0') } else { &text };
    let (before, cause) = match (unpadded.find('\0'), fault) {
        (Some(zero), _) => {
            let cause = "found a zero byte, as in UTF-16 without a byte-order mark, or in UTF-32";
            (&text[..zero], format!("{cause}; {REMEDY}"))
        }
        (None, Some(cause)) => (&*text, cause),
        (None, None) => return Ok(text),
    };
    Err(format!("{}: {cause}", place_after(before)))
}

/// The same, with U+FFFD for what is not valid.
pub(crate) fn decode_lossy(bytes: &[u8]) -> Cow<'_, str> {
    match Marked::of(bytes) {
        Marked::Utf8(bytes) => String::from_utf8_lossy(bytes),
        Marked::Utf16(units, _) => String::from_utf16_lossy(&units).into(),
    }
}

/// What follows a byte-order mark. `encoding_rs` would add 150 KB of tables to a web build.
enum Marked<'a> {
    Utf8(&'a [u8]),
    /// With whether a byte is left over.
    Utf16(Vec<u16>, bool),
}

impl Marked<'_> {
    fn of(bytes: &[u8]) -> Marked<'_> {
        let (rest, unit): (_, fn([u8; 2]) -> u16) = match bytes {
            [0xff, 0xfe, rest @ ..] => (rest, u16::from_le_bytes),
            [0xfe, 0xff, rest @ ..] => (rest, u16::from_be_bytes),
            [0xef, 0xbb, 0xbf, rest @ ..] | rest => return Marked::Utf8(rest),
        };
        let (pairs, odd) = rest.as_chunks();
        Marked::Utf16(pairs.iter().copied().map(unit).collect(), !odd.is_empty())
    }
}

const REMEDY: &str = "save the file as UTF-8, or as UTF-16 with a byte-order mark";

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

#[cfg(test)]
mod tests {
    use super::*;

    fn utf16(text: &str) -> [Vec<u8>; 2] {
        [u16::to_le_bytes, u16::to_be_bytes].map(|it| text.encode_utf16().flat_map(it).collect())
    }

    #[test]
    fn every_encoding_gives_the_same_text() {
        let long = "aé狐🦊".repeat(9999);
        for text in ["{\"näme\": \"🦊\"}\r\n", "狐と 犬\n", &long, "", "padded\0\0"] {
            let marked = format!("\u{feff}{text}");
            for bytes in utf16(&marked).into_iter().chain([marked.into(), text.into()]) {
                assert_eq!(decode(&bytes).unwrap(), text);
            }
        }
    }

    #[test]
    fn utf16_without_a_mark_and_utf32_are_refused_with_the_remedy() {
        let texts = ["wait 1\n", "{\"näme\": \"🦊\"}\r\n", "é,1\n", "狐と 犬\n"];
        let utf32 = [u32::to_le_bytes, u32::to_be_bytes]
            .map(|it| "\u{feff}wait".chars().map(u32::from).flat_map(it).collect());
        for bytes in texts.into_iter().flat_map(utf16).chain(utf32) {
            let error = decode(&bytes).unwrap_err();
            assert!(error.ends_with("as UTF-8, or as UTF-16 with a byte-order mark"), "{error}");
        }
        let error = decode(b"{\0}\0").unwrap_err();
        assert!(error.starts_with("line 1, column 2: found a zero byte, as in UTF-16 without"));
    }

    #[test]
    fn a_bad_byte_is_named_with_its_place() {
        let error = decode(b"one\ncaf\xe9").unwrap_err();
        assert!(error.starts_with("line 2, column 4: the byte 0xE9"), "{error}");
        let error = decode(b"\xef\xbb\xbf\xc3\xa9\xf0\x9f\xa6 cut").unwrap_err();
        assert!(error.starts_with("line 1, column 2: the byte 0xF0"), "{error}");
        let error = decode(&[&[b'\n'; 9999][..], b"\xe7\x8b"].concat()).unwrap_err();
        assert!(error.starts_with("line 10000, column 1: the byte 0xE7"), "{error}");
        let error = decode(b"\xff\xfea\0\x00\xd8b\0").unwrap_err();
        assert!(error.starts_with("line 1, column 2"), "{error}");
        assert!(decode(b"\xff\xfea\0b").is_err());
    }
}
