//! Font files. Only their directory of tables is checked here; the UI reads the tables.

use std::sync::Arc;

use skrifa::FontRef;
use skrifa::raw::{CollectionRef, ReadError};

use super::bitmap_font::Bitmaps;
use crate::fault::{Fault, Result};

/// A TrueType or OpenType font, a collection of them, or a bitmap font.
#[derive(Debug)]
pub struct FontFile {
    /// The asset that it came from.
    pub name: String,
    /// The whole file. That of a bitmap font is made here, and has only its metrics.
    pub bytes: Arc<[u8]>,
    /// The glyphs of a bitmap font.
    pub bitmaps: Option<Bitmaps>,
}

/// The tables of glyphs that are drawn: in colour, and plain.
const COLOR: [&[u8; 4]; 3] = [b"COLR", b"CBDT", b"sbix"];
const PLAIN: [&[u8; 4]; 4] = [b"glyf", b"CFF ", b"CFF2", b"EBDT"];

/// The tables of glyphs that are not drawn, each with what it holds and what would do instead.
const UNDRAWN: [(&[u8; 4], &str, &str); 3] = [
    (b"SVG ", "SVG glyphs", "the font's COLR, CBDT or sbix edition; nanoemoji makes one"),
    (b"VARC", "variable composite glyphs (VARC)", "a static instance of the font"),
    (b"bdat", "Apple bitmap glyphs (bdat)", "a font with outlines, or with EBDT bitmaps"),
];

/// Also gives a message for each kind of glyph in it that is not drawn.
pub(crate) fn decode(name: &str, bytes: Vec<u8>) -> Result<(FontFile, Vec<String>)> {
    if let Some(message) = web_font(&bytes) {
        return Err(Fault::unsupported(message));
    }
    let mut undrawn = Vec::new();
    let unread = |error| unreadable(error, bytes.len());
    if bytes.starts_with(b"ttcf") {
        let collection = CollectionRef::new(&bytes).map_err(unread)?;
        let fonts = collection.len() as usize;
        if fonts == 0 || fonts > bytes.len() / 16 {
            return Err(Fault::malformed(format!(
                "byte 8: a collection cannot hold {fonts} fonts"
            )));
        }
        for font in collection.iter() {
            undrawn.extend(check_glyphs(&tables(&font.map_err(unread)?)?)?);
        }
    } else {
        undrawn.extend(check_glyphs(&tables(&FontRef::new(&bytes).map_err(unread)?)?)?);
    }
    undrawn.dedup();
    Ok((FontFile { name: name.into(), bytes: bytes.into(), bitmaps: None }, undrawn))
}

/// What to say of these bytes, if they are a WOFF or WOFF2 file.
pub(crate) fn web_font(bytes: &[u8]) -> Option<String> {
    let format = match bytes.first_chunk()? {
        b"wOFF" => "WOFF",
        b"wOF2" => "WOFF2",
        _ => return None,
    };
    Some(format!("it is a {format} web font, which is not read; convert it to TTF or OTF"))
}

/// Fails for a font none of whose glyphs are drawn, and gives a message if some are not.
fn check_glyphs(tags: &[[u8; 4]]) -> Result<Option<String>> {
    let has_any = |tables: &[&[u8; 4]]| tables.iter().any(|tag| tags.contains(tag));
    let (has_color, has_plain) = (has_any(&COLOR), has_any(&PLAIN));
    // A font often has the same glyphs in two formats.
    let is_spare = |tag| (tag == b"SVG " && has_color) || (tag == b"bdat" && has_plain);
    let undrawn = UNDRAWN.iter().find(|(tag, ..)| tags.contains(tag) && !is_spare(*tag));
    let Some((_, what, instead)) = undrawn else { return Ok(None) };
    match has_color || has_plain {
        true => Ok(Some(format!(
            "its {what} are not drawn, and show only as the plain outlines that it may have for \
             them; use {instead}"
        ))),
        false => Err(Fault::unsupported(format!(
            "it has only {what}, which are not drawn; use {instead}"
        ))),
    }
}

fn unreadable(error: ReadError, length: usize) -> Fault {
    Fault::malformed(match error {
        ReadError::OutOfBounds => format!("the font is cut short at byte {length}"),
        _ => "it is not a TrueType or OpenType font".into(),
    })
}

/// The tags of a font's tables, all of which must lie in the file.
fn tables(font: &FontRef) -> Result<Vec<[u8; 4]>> {
    let (directory, length) = (font.table_directory(), font.data().len());
    // skrifa gives no records for a directory that is cut short.
    if directory.table_records().len() < directory.num_tables().into() {
        return Err(unreadable(ReadError::OutOfBounds, length));
    }
    let mut tags = Vec::new();
    for record in directory.table_records() {
        let tag = record.tag().to_be_bytes();
        let end = u64::from(record.offset()) + u64::from(record.length());
        if end > length as u64 {
            return Err(Fault::malformed(format!(
                "table {}: it ends at byte {end}, but the font is cut short at byte {length}",
                tag.escape_ascii(),
            )));
        }
        tags.push(tag);
    }
    match [b"cmap", b"head", b"maxp"].into_iter().find(|tag| !tags.contains(tag)) {
        Some(tag) => Err(Fault::malformed(format!("the font has no {} table", tag.escape_ascii()))),
        None => Ok(tags),
    }
}
