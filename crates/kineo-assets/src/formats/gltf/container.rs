//! Takes a file apart into its JSON and its binary chunk, and parses the JSON.

use serde::Deserialize;

use super::extensions::check_required;
use super::schema::{About, Document};
use crate::fault::{Fault, Result};
use crate::formats::json::{check_nesting, syntax};
use crate::formats::text;
use crate::formats::unsupported::Foreign;

/// The document, and the binary chunk if the file is a GLB that has one.
pub(super) fn open(bytes: &[u8]) -> Result<(Document, Option<&[u8]>)> {
    let (json, binary) = if bytes.starts_with(b"glTF") { chunks(bytes)? } else { (bytes, None) };
    // Past any byte-order mark, spaces, and the zeros of UTF-16.
    match json.iter().find(|byte| byte.is_ascii_graphic()) {
        None => return Err(Fault::malformed("the file is empty")),
        Some(b'{' | b'/') => {}
        _ => {
            let unknown =
                || Fault::malformed("it is not glTF: it starts with neither `{` nor `glTF`");
            return Err(Foreign::of_contents(bytes).map_or_else(unknown, Foreign::fault));
        }
    }
    let json = text::decode(json).map_err(Fault::malformed)?;
    // Some exporters pad a GLB's JSON with zeros rather than spaces.
    let json = json.trim_end_matches('\0');
    check_nesting(json)?;
    let document = parse(json)?;
    check_version(document.asset.as_ref())?;
    check_required(&document)?;
    Ok((document, binary))
}

fn chunks(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let word = |bytes: &[u8], at: usize| {
        let word = bytes.get(at..).and_then(<[u8]>::first_chunk);
        let cut = || Fault::malformed(format!("byte {}: the file is cut short", bytes.len()));
        word.map(|&word| u32::from_le_bytes(word) as usize).ok_or_else(cut)
    };
    let (version, length) = (word(bytes, 4)?, word(bytes, 8)?);
    if version != 2 {
        return Err(Fault::unsupported(format!("byte 4: it is GLB version {version}, not 2")));
    }
    let bytes = bytes.get(..length).ok_or_else(|| {
        let real = bytes.len();
        Fault::malformed(format!(
            "the file is cut short: it declares {length} bytes, and has {real}"
        ))
    })?;

    let (mut json, mut binary) = (None, None);
    let mut at = 12;
    while at + 8 <= length {
        let (size, left) = (word(bytes, at)?, length - at - 8);
        let chunk = bytes[at + 8..].get(..size).ok_or_else(|| {
            Fault::malformed(format!(
                "byte {at}: a chunk declares {size} bytes, and {left} are left"
            ))
        })?;
        match &bytes[at + 4..at + 8] {
            b"JSON" => json = json.or(Some(chunk)),
            b"BIN\0" => binary = binary.or(Some(chunk)),
            _ => {}
        }
        at += 8 + size;
    }
    Ok((json.ok_or_else(|| Fault::malformed("byte 12: the file has no JSON chunk"))?, binary))
}

fn parse(json: &str) -> Result<Document> {
    let mut parser = serde_json::Deserializer::from_str(json);
    let error = match serde_path_to_error::deserialize(&mut parser) {
        Ok(document) => {
            return parser.end().map(|()| document).map_err(|it| syntax(json, ".", &it, "glTF"));
        }
        Err(error) => error,
    };
    // Of keys that repeat, the last counts.
    if error.inner().to_string().starts_with("duplicate field")
        && let Ok(tree) = serde_json::from_str::<serde_json::Value>(json)
        && let Ok(document) = serde_json::from_str(&tree.to_string())
    {
        return Ok(document);
    }
    // Another version's layout is no fault in itself.
    #[derive(Deserialize)]
    struct Versioned {
        asset: About,
    }
    if let Ok(Versioned { asset }) = serde_json::from_str(json) {
        check_version(Some(&asset))?;
    }
    Err(syntax(json, &error.path().to_string(), error.inner(), "glTF"))
}

fn check_version(about: Option<&About>) -> Result<()> {
    let about =
        about.ok_or_else(|| Fault::malformed("it is not glTF: it has no \"asset\" field"))?;
    let (field, version) = match &about.min_version {
        _ if about.version.split('.').next() != Some("2") => ("version", &about.version),
        Some(least) if least != "2.0" => ("minVersion", least),
        _ => return Ok(()),
    };
    Err(Fault::unsupported(format!("asset.{field}: it is glTF {version}; export it as glTF 2.0")))
}
