//! Finds the first field in which two encoded values differ.

use kineo_core::serial::digest::digest;
use rmpv::Value;

use crate::plain_text;

/// Longer texts and bytes are compared by their hashes.
const LONGEST_TEXT: usize = 64;

/// A value that nests deeper is not compared.
const DEEPEST: usize = 256;

fn read(mut bytes: &[u8]) -> Option<Value> {
    rmpv::decode::read_value_with_max_depth(&mut bytes, DEEPEST).ok()
}

fn shorten(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(shorten),
        Value::Map(entries) => entries.iter_mut().for_each(|(_, value)| shorten(value)),
        _ => {
            if let Some(long) = value.as_slice().filter(|it| it.len() > LONGEST_TEXT) {
                let hash = digest(long).map_or(0, |it| it.hash);
                *value = format!("{} bytes with the hash {hash:x}", long.len()).into();
            }
        }
    }
}

/// An encoded value without its bulk, which is all that [`first`] needs of it.
pub fn outline(encoded: &[u8]) -> Vec<u8> {
    let (mut value, mut bytes) = (read(encoded).unwrap_or(Value::Nil), Vec::new());
    shorten(&mut value);
    rmpv::encode::write_value(&mut bytes, &value).expect("a Vec takes any bytes");
    bytes
}

/// Where two outlines of a World part, and what each has there.
pub struct Difference {
    /// As in `cars[1].speed`.
    pub field: String,
    pub values: [String; 2],
}

/// `None` if they are alike.
pub fn first(ours: &[u8], theirs: &[u8]) -> Option<Difference> {
    let found = between(&read(ours)?, &read(theirs)?)?;
    let field = found.field.strip_prefix(".game").unwrap_or(&found.field).trim_start_matches('.');
    let field = if field.is_empty() { "the Match" } else { field };
    Some(Difference { field: plain_text(field, 200), ..found })
}

fn between(ours: &Value, theirs: &Value) -> Option<Difference> {
    let within = |name: String, it: Difference| Difference { field: name + &it.field, ..it };
    let inner = match (ours, theirs) {
        (Value::Array(a), Value::Array(b)) => (a.iter().zip(b).enumerate())
            .find_map(|(at, (a, b))| between(a, b).map(|it| within(format!("[{at}]"), it))),
        (Value::Map(a), Value::Map(b)) => {
            // A hash map's entries come in any order.
            let by_key = std::collections::BTreeMap::from_iter(
                b.iter().map(|(key, value)| (key.to_string(), value)),
            );
            a.iter().find_map(|(key, a)| {
                let b = by_key.get(&key.to_string());
                let missing = || Some(unlike(describe(a), "missing".into()));
                let found = b.map_or_else(missing, |b| between(a, b))?;
                let name = key.as_str().map_or_else(|| format!("[{key}]"), |it| format!(".{it}"));
                Some(within(name, found))
            })
        }
        _ => None,
    };
    let [ours, theirs] = [ours, theirs].map(describe);
    inner.or_else(|| (ours != theirs).then(|| unlike(ours, theirs)))
}

fn unlike(ours: String, theirs: String) -> Difference {
    Difference { field: String::new(), values: [ours, theirs].map(|it| plain_text(&it, 100)) }
}

fn describe(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("a list of {}", items.len()),
        Value::Map(entries) => format!("a map of {}", entries.len()),
        Value::Nil => "None".into(),
        other => other.to_string(),
    }
}
