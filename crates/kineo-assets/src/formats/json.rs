//! What the formats in JSON share: the limit on nesting, and the words for broken text.

use std::collections::BTreeMap;

use kineo_core::AssetErrorKind;
use kineo_core::asset::limit::MAX_NESTING;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use crate::fault::{Fault, Result};
use crate::formats::text;

/// Reads a whole file. `format` names the file's, for messages.
pub(crate) fn read<T: DeserializeOwned>(bytes: &[u8], format: &str) -> Result<T> {
    let text = text::decode(bytes).map_err(Fault::malformed)?;
    let json = text.trim_end_matches('\0');
    if json.trim().is_empty() {
        return Err(Fault::malformed("the file is empty"));
    }
    check_nesting(json)?;
    let parse = |json: &str| {
        let mut parser = serde_json::Deserializer::from_str(json);
        let value = serde_path_to_error::deserialize(&mut parser)
            .map_err(|error| syntax(json, &error.path().to_string(), error.inner(), format))?;
        parser.end().map(|()| value).map_err(|error| syntax(json, "", &error, format))
    };
    parse(json).or_else(|fault| match fault.cause.contains("floating point") {
        true => parse(&without_zero_fractions(json)),
        false => Err(fault),
    })
}

/// Scripts that write JSON may spell 16 as `16.0`. Spaces keep the rest in its columns.
fn without_zero_fractions(json: &str) -> String {
    let mut whole = json.to_owned();
    for (at, _) in outside_strings(json).filter(|&(_, byte)| byte == b'.') {
        let rest = json[at + 1..].trim_start_matches('0');
        let length = json.len() - rest.len() - at;
        if length > 1 && !rest.starts_with(|it: char| it.is_ascii_alphanumeric()) {
            whole.replace_range(at..at + length, &" ".repeat(length));
        }
    }
    whole
}

/// The bytes that are not between quotes, with their places.
fn outside_strings(json: &str) -> impl Iterator<Item = (usize, u8)> {
    let (mut in_string, mut escaped) = (false, false);
    json.bytes().enumerate().filter(move |&(_, byte)| {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = in_string,
            b'"' => in_string = !in_string,
            _ => return !in_string,
        }
        false
    })
}

/// Whether a text mentions all of `marks`, and is an object with all of `fields` or is broken.
pub(crate) fn looks_like(text: &str, marks: &[&str], fields: &[&str]) -> bool {
    let has_fields =
        |own: BTreeMap<String, &RawValue>| fields.iter().all(|it| own.contains_key(*it));
    marks.iter().all(|mark| text.contains(&format!("\"{mark}\"")))
        && text.trim_start().starts_with(['{', '/'])
        && serde_json::from_str(text).map_or(true, has_fields)
}

pub(crate) fn too_deep(syntax: &str) -> Fault {
    let cause = format!("the {syntax} is nested past the limit of {MAX_NESTING} levels");
    Fault::new(AssetErrorKind::TooLarge, cause)
}

pub(crate) fn is_conflict_marker(line: &str) -> bool {
    ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| line.starts_with(marker))
}

/// The parser skips raw values without recursion, but whoever is handed them may not.
pub(crate) fn check_nesting(json: &str) -> Result<()> {
    let mut depth = 0_usize;
    for (at, byte) in outside_strings(json) {
        match byte {
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > MAX_NESTING {
            return Err(too_deep("JSON").at(text::place_after(&json[..at])));
        }
    }
    Ok(())
}

/// Words an error of the parser in JSON's terms rather than Rust's. `format` names the file's.
pub(crate) fn syntax(json: &str, path: &str, error: &serde_json::Error, format: &str) -> Fault {
    let line = json.split('\n').nth(error.line().saturating_sub(1)).unwrap_or_default();
    // The parser counts bytes, and editors count characters.
    let (before, after) = line.split_at(line.floor_char_boundary(error.column().saturating_sub(1)));
    let place = format!("line {}, column {}", error.line(), before.chars().count() + 1);

    let message = error.to_string();
    let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
    let cause = if error.is_eof() {
        "the file is cut short".into()
    } else if error.is_syntax() && is_conflict_marker(line) {
        "a merge conflict is not resolved".into()
    } else if error.is_syntax() && (after.starts_with("//") || after.starts_with("/*")) {
        format!("{format} allows no comments")
    } else if error.is_syntax() && (after.starts_with("NaN") || after.starts_with("Infinity")) {
        format!("{format} allows no NaN or Infinity")
    } else if let Some((found, _)) = message.split_once(", expected struct ") {
        format!("{found}, expected an object")
    } else {
        message
            .replace("expected f32", "expected a number")
            .replace("expected i16", "expected a whole number from -32768 to 32767")
            .replace("expected u16", "expected a whole number from 0 to 65535")
            .replace("expected i32", "expected a whole number")
            .replace("expected i64", "expected a whole number")
            .replace("expected u32", "expected a whole number from 0 to 4294967295")
            .replace("expected a sequence", "expected a list")
    };
    let fault = Fault::malformed(cause);
    let path = path.trim_end_matches(['.', '?']);
    if path.is_empty() { fault.at(place) } else { fault.at(path).at(place) }
}
