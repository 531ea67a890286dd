//! Carries a Model from one build's types to another's, as bytes that describe themselves.

use std::cell::LazyCell;

use kineo_core::Config;
use kineo_core::game::program::{Build, Program};
use kineo_core::serial::encoding::encode;
use rmpv::Value;
use serde_path_to_error::{Path, Segment};

/// The Model as `build` has it. A field that it has gained takes its serde default, or else its
/// value in a fresh `init`.
pub fn migrate(
    old: &dyn Program,
    build: &Build,
    config: &Config,
) -> Result<Box<dyn Program>, String> {
    let unwritable = |cause| format!("the Model cannot be serialised: {cause}");
    let mut bytes = encode(old.as_serde()).map_err(unwritable)?;
    let fresh = LazyCell::new(|| tree(&encode((build.entry.init)(config).0.as_serde()).ok()?));
    let mut patched = None;
    // Only `Deserialize` knows which fields have defaults, and it names one missing field at a time.
    loop {
        let (path, cause) = match read(build, &bytes) {
            Ok(program) => return Ok(program),
            Err(fault) => fault,
        };
        let place = if path.iter().len() == 0 { String::new() } else { path.to_string() };
        let Some(field) = missing_field(&cause) else {
            let place = if place.is_empty() { place } else { place + ": " };
            return Err(format!("the new code cannot read the Model: {place}{cause}"));
        };
        patched = patched.or_else(|| tree(&bytes));
        let path: Vec<_> = path.iter().collect();
        let sample = fresh.as_ref().and_then(|fresh| find(fresh, &path, field));
        let filled = patched.as_mut().zip(sample).map_or(0, |(model, sample)| {
            fill(model, fresh.as_ref(), &path, &Gap { field, sample })
        });
        if filled == 0 {
            let dot = if place.is_empty() { "" } else { "." };
            return Err(format!(
                "the new field {place}{dot}{field} has no value: `init` makes none there, so give \
                 it #[serde(default)]"
            ));
        }
        bytes.clear();
        for model in patched.iter() {
            rmpv::encode::write_value(&mut bytes, model)
                .map_err(|it| unwritable(it.to_string()))?;
        }
    }
}

fn read(build: &Build, bytes: &[u8]) -> Result<Box<dyn Program>, (Path, String)> {
    build.decode(bytes).map_err(|fault| (fault.path().clone(), fault.inner().to_string()))
}

fn tree(mut bytes: &[u8]) -> Option<Value> {
    // `encode` has bounded the depth.
    rmpv::decode::read_value_with_max_depth(&mut bytes, usize::MAX).ok()
}

fn missing_field(cause: &str) -> Option<&str> {
    Some(cause.split_once("missing field `")?.1.split_once('`')?.0)
}

/// A field that the old Model lacks, and the value for where the fresh one has no counterpart, as
/// for the tenth enemy where `init` makes three.
struct Gap<'a> {
    field: &'a str,
    sample: &'a Value,
}

fn entry<'a>(map: &'a Value, key: &Value) -> Option<&'a Value> {
    map.as_map()?.iter().find(|(its_key, _)| its_key == key).map(|(_, value)| value)
}

/// Whether a path goes on under this key. It goes on under every key that is not a name.
fn leads(segment: &Segment, key: &Value) -> bool {
    match (segment, key.as_str()) {
        (Segment::Map { key: name } | Segment::Enum { variant: name }, Some(key)) => name == key,
        _ => true,
    }
}

/// The first value of `field` at `path`, in any item of the lists on the way.
fn find<'a>(fresh: &'a Value, path: &[&Segment], field: &str) -> Option<&'a Value> {
    let Some((segment, rest)) = path.split_first() else { return entry(fresh, &field.into()) };
    match fresh {
        Value::Array(items) => items.iter().find_map(|item| find(item, rest, field)),
        Value::Map(entries) => (entries.iter().filter(|(key, _)| leads(segment, key)))
            .find_map(|(_, value)| find(value, rest, field)),
        _ => None,
    }
}

/// Adds the field at `path`, in all items of the lists on the way. Returns how many it added.
fn fill(old: &mut Value, fresh: Option<&Value>, path: &[&Segment], gap: &Gap) -> usize {
    match (old, path.split_first()) {
        (Value::Map(entries), None) => {
            let field = Value::from(gap.field);
            if entries.iter().any(|(key, _)| *key == field) {
                return 0;
            }
            let value = fresh.and_then(|fresh| entry(fresh, &field)).unwrap_or(gap.sample);
            entries.push((field, value.clone()));
            1
        }
        (Value::Array(items), Some((_, rest))) => {
            let fresh = |at| fresh?.as_array()?.get(at);
            items.iter_mut().enumerate().map(|(at, item)| fill(item, fresh(at), rest, gap)).sum()
        }
        (Value::Map(entries), Some((segment, rest))) => {
            let onward = entries.iter_mut().filter(|(key, _)| leads(segment, key));
            onward.map(|(key, it)| fill(it, fresh.and_then(|map| entry(map, key)), rest, gap)).sum()
        }
        _ => 0,
    }
}
