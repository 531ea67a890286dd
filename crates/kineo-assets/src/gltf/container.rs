//! Takes a file apart into its JSON and its binary chunk, and parses the JSON.

use kineo_core::AssetErrorKind;
use serde::Deserialize;

use super::schema::{About, Document};
use crate::fault::{Fault, Result};
use crate::text;

/// The extensions that a file may require.
const EXTENSIONS: [&str; 10] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_transform",
];

const DEEPEST_NESTING: usize = 1024;

/// The document, and the binary chunk if the file is a GLB that has one.
pub(super) fn open(bytes: &[u8]) -> Result<(Document, Option<&[u8]>)> {
    let (json, binary) = if bytes.starts_with(b"glTF") { chunks(bytes)? } else { (bytes, None) };
    // Past any byte-order mark, spaces, and the zeros of UTF-16.
    match json.iter().find(|byte| byte.is_ascii_graphic()) {
        None => return Err(Fault::malformed("the file is empty")),
        Some(b'{' | b'/') => {}
        _ => return Err(Fault::malformed("it is not glTF: it starts with neither `{` nor `glTF`")),
    }
    let json = text::decode(json).map_err(Fault::malformed)?;
    // Some exporters pad a GLB's JSON with zeros rather than spaces.
    let json = json.trim_end_matches('\0');
    check_nesting(json)?;
    let document = parse(json)?;
    check_version(document.asset.as_ref())?;

    let required = document.extensions_required.iter().map(String::as_str);
    let unknown: Vec<&str> = required.filter(|name| !EXTENSIONS.contains(name)).collect();
    if !unknown.is_empty() {
        return Err(Fault::unsupported(format!(
            "extensionsRequired: kineo cannot read {}; export the model without it",
            unknown.join(" or ")
        )));
    }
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

/// The parser skips `extras` without recursion, but the game that is handed them may not.
fn check_nesting(json: &str) -> Result<()> {
    let (mut depth, mut in_string, mut escaped) = (0_usize, false, false);
    for (at, byte) in json.bytes().enumerate() {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = in_string,
            b'"' => in_string = !in_string,
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > DEEPEST_NESTING {
            let cause = format!("the JSON is nested past the limit of {DEEPEST_NESTING} levels");
            let fault = Fault::new(AssetErrorKind::TooLarge, cause);
            return Err(fault.at(text::place_after(&json[..at])));
        }
    }
    Ok(())
}

fn parse(json: &str) -> Result<Document> {
    let mut parser = serde_json::Deserializer::from_str(json);
    let error = match serde_path_to_error::deserialize(&mut parser) {
        Ok(document) => {
            return parser.end().map(|()| document).map_err(|it| syntax(json, ".", &it));
        }
        Err(error) => error,
    };
    // Another version's layout is no fault in itself.
    #[derive(Deserialize)]
    struct Versioned {
        asset: About,
    }
    if let Ok(Versioned { asset }) = serde_json::from_str(json) {
        check_version(Some(&asset))?;
    }
    Err(syntax(json, &error.path().to_string(), error.inner()))
}

/// Words an error of the parser in JSON's terms rather than Rust's.
fn syntax(json: &str, path: &str, error: &serde_json::Error) -> Fault {
    let line = json.split('\n').nth(error.line().saturating_sub(1)).unwrap_or_default();
    // The parser counts bytes, and editors count characters.
    let (before, after) = line.split_at(line.floor_char_boundary(error.column().saturating_sub(1)));
    let place = format!("line {}, column {}", error.line(), before.chars().count() + 1);

    let message = error.to_string();
    let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
    let cause = if error.is_eof() {
        "the file is cut short".into()
    } else if error.is_syntax()
        && ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|it| line.starts_with(it))
    {
        "a merge conflict is not resolved".into()
    } else if error.is_syntax() && (after.starts_with("//") || after.starts_with("/*")) {
        "glTF allows no comments".into()
    } else if error.is_syntax() && (after.starts_with("NaN") || after.starts_with("Infinity")) {
        "glTF allows no NaN or Infinity".into()
    } else if let Some((found, _)) = message.split_once(", expected struct ") {
        format!("{found}, expected an object")
    } else {
        message
            .replace("expected f32", "expected a number")
            .replace("expected a sequence", "expected a list")
    };
    let fault = Fault::malformed(cause);
    let path = path.trim_end_matches(['.', '?']);
    if path.is_empty() { fault.at(place) } else { fault.at(path).at(place) }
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
