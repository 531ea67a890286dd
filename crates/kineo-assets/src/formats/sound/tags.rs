//! The tags that taggers put before and after a sound of any format.

use symphonia::core::meta::{MetadataReader, MetadataRevision, Tag};
use symphonia::default::meta::Id3v2Reader;

use super::layout::{bytes_at, source};

/// How long a tag at the end may be, if only its start says that it is one.
const LONGEST_UNMARKED: usize = 1 << 16;

/// The size of the ID3v2 tag whose header, or footer, `bytes` start with.
fn id3_size(bytes: &[u8], magic: &[u8; 3]) -> Option<usize> {
    let [_, _, _, 2..=4, _, flags, size @ ..] = bytes_at::<10>(bytes, 0)? else { return None };
    let footer = if flags & 0x10 == 0 { 0 } else { 10 };
    (bytes.starts_with(magic) && size.iter().all(|byte| *byte < 0x80))
        .then(|| 10 + footer + size.iter().fold(0, |sum, byte| sum << 7 | usize::from(*byte)))
}

/// An APE tag's size without its header, and its flags, from its header or its footer.
fn ape_fields(bytes: &[u8]) -> Option<(usize, u32)> {
    let word = |at| bytes_at(bytes, at).map(u32::from_le_bytes);
    bytes.starts_with(b"APETAGEX").then_some((word(12)? as usize, word(20)?))
}

/// Where the tags that start at `at` end, which may be past the file's end.
pub fn skip(file: &[u8], mut at: usize) -> usize {
    let ape_size = |rest| ape_fields(rest).filter(|(_, flags)| flags & 1 << 29 != 0);
    let size = |rest| id3_size(rest, b"ID3").or_else(|| Some(ape_size(rest)?.0.saturating_add(32)));
    while let Some(size) = file.get(at..).and_then(size) {
        at = at.saturating_add(size);
    }
    at
}

/// Where the tags at the end of a file begin, at `start` or later.
pub fn end_of_sound(file: &[u8], start: usize) -> usize {
    let mut sound = &file[start..];
    while let Some(rest) = last_size(sound).and_then(|size| sound.len().checked_sub(size)) {
        sound = &sound[..rest];
    }
    start + sound.len()
}

/// The size of the tag that `bytes` end with.
fn last_size(bytes: &[u8]) -> Option<usize> {
    let last = |size: usize| bytes.len().checked_sub(size).map_or(&[][..], |at| &bytes[at..]);
    if let Some((size, flags)) = ape_fields(last(32)) {
        return Some(size.max(32).saturating_add(if flags & 1 << 31 == 0 { 0 } else { 32 }));
    }
    if let Some(digits) = last(15).strip_suffix(b"LYRICS200") {
        return Some(15 + str::from_utf8(digits).ok()?.parse::<usize>().ok()?);
    }
    if last(128).starts_with(b"TAG") {
        return Some(if last(355).starts_with(b"TAG+") { 355 } else { 128 });
    }
    // An ID3v2 tag with no footer, or the chunk that a streamed WAV ends with.
    let ends_there = |size: &usize| match last(*size) {
        tag @ [b'I', b'D', b'3', ..] => id3_size(tag, b"ID3") == Some(*size),
        [b'L', b'I', b'S', b'T', a, b, c, d, ..] => {
            (u32::from_le_bytes([*a, *b, *c, *d]) as usize).abs_diff(size - 8) <= 1
        }
        _ => false,
    };
    id3_size(last(10), b"3DI").or_else(|| (8..=bytes.len().min(LONGEST_UNMARKED)).find(ends_there))
}

/// The names and values in the ID3v2 tag that a file starts with. A garbled tag has none.
pub fn id3_comments(file: &[u8]) -> Vec<(String, String)> {
    let tag =
        Id3v2Reader::try_new(source(file), Default::default()).and_then(|mut it| it.read_all());
    tag.map(|tag| comments(&tag.revision)).unwrap_or_default()
}

pub fn comments(revision: &MetadataRevision) -> Vec<(String, String)> {
    let pair = |Tag { raw, .. }: &Tag| {
        // ID3v2 keeps each name of the user's own inside a frame of this one name.
        let own = raw.sub_fields.iter().flatten().next().filter(|_| raw.key == "TXXX");
        (own.map_or_else(|| raw.key.clone(), |it| it.value.to_string()), raw.value.to_string())
    };
    revision.media.tags.iter().map(pair).collect()
}
