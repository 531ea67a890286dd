//! Font files. Only their directory of tables is checked here; the UI reads the tables.

use std::sync::Arc;

use crate::fault::{Fault, Result};

/// A TrueType or OpenType font, or a collection of them.
#[derive(Debug)]
pub struct FontFile {
    /// The asset that it came from.
    pub name: String,
    /// The whole file.
    pub bytes: Arc<[u8]>,
}

pub(crate) fn decode(name: &str, bytes: Vec<u8>) -> Result<FontFile> {
    if bytes.starts_with(b"ttcf") {
        let fonts = number(&bytes, 8)?;
        if fonts == 0 || fonts > bytes.len() / 16 {
            return Err(Fault::malformed(format!(
                "byte 8: a collection cannot hold {fonts} fonts"
            )));
        }
        (0..fonts).try_for_each(|font| check_tables(&bytes, number(&bytes, 12 + 4 * font)?))?;
    } else {
        check_tables(&bytes, 0)?;
    }
    Ok(FontFile { name: name.into(), bytes: bytes.into() })
}

fn word(bytes: &[u8], at: usize) -> Result<[u8; 4]> {
    let word = bytes.get(at..).and_then(<[u8]>::first_chunk).copied();
    word.ok_or_else(|| Fault::malformed(format!("the font is cut short at byte {}", bytes.len())))
}

fn number(bytes: &[u8], at: usize) -> Result<usize> {
    Ok(u32::from_be_bytes(word(bytes, at)?) as usize)
}

fn check_tables(bytes: &[u8], start: usize) -> Result<()> {
    match &word(bytes, start)? {
        [0, 1, 0, 0] | b"OTTO" | b"true" => {}
        b"wOFF" | b"wOF2" => {
            return Err(Fault::unsupported("it is a WOFF web font; convert it to TTF or OTF"));
        }
        _ => return Err(Fault::malformed("it is not a TrueType or OpenType font")),
    }
    let mut missing = vec![b"cmap", b"head", b"maxp"];
    for table in 0..number(bytes, start + 4)? >> 16 {
        let record = start + 12 + 16 * table;
        let tag = word(bytes, record)?;
        let end = number(bytes, record + 8)?.saturating_add(number(bytes, record + 12)?);
        if end > bytes.len() {
            return Err(Fault::malformed(format!(
                "table {}: it ends at byte {end}, but the font is cut short at byte {}",
                tag.escape_ascii(),
                bytes.len()
            )));
        }
        missing.retain(|&needed| *needed != tag);
    }
    match missing.first() {
        Some(tag) => Err(Fault::malformed(format!("the font has no {} table", tag.escape_ascii()))),
        None => Ok(()),
    }
}
