//! Reads custom properties.

use kineo_core::scene2d::properties::values_mut;
use kineo_core::{AssetErrorKind, Properties};
use serde_json::{Map, Value, json};

use super::element::{Element, excerpt, whole};
use crate::fault::{Fault, Result};
use crate::source::path;

/// With the levels around them, a Model that holds them stays within what JSON readers take.
const DEEPEST: usize = 64;

/// The properties of `element`, which is in the file at `file`, over those that it inherits.
pub(super) fn read(element: &Element, file: &str, mut inherited: Properties) -> Result<Properties> {
    values_mut(&mut inherited).extend(members(element, file, 0)?);
    Ok(inherited)
}

fn members(element: &Element, file: &str, depth: usize) -> Result<Map<String, Value>> {
    let properties = element.all("properties").flat_map(|list| list.all("property"));
    let named = properties.map(|property| {
        let place = |fault: Fault| match depth < 4 {
            true => fault.at(property.place("property")),
            false => fault,
        };
        Ok((property.name().into(), value(property, file, depth).map_err(place)?))
    });
    named.collect()
}

fn value(property: &Element, file: &str, depth: usize) -> Result<Value> {
    check_depth(depth)?;
    let text = property.get("value").unwrap_or(&property.text);
    let float = |text: &str| text.parse::<f64>().ok().filter(|number| number.is_finite());
    Ok(match property.get("type").unwrap_or("string") {
        "int" | "object" => {
            json!(property.read("value", "a whole number", whole::<i64>)?.unwrap_or(0))
        }
        "float" => json!(property.read("value", "a number", float)?.unwrap_or(0.0)),
        "bool" => json!(property.flag("value")?.unwrap_or(false)),
        "color" => json!(property.color("value")?),
        // A path that leads nowhere is no fault until the game tries to load it.
        "file" if !text.is_empty() => json!(path::beside(file, text).unwrap_or(text.into())),
        "list" => {
            let items = property.all("item").map(|item| value(item, file, depth + 1));
            items.collect::<Result<_>>()?
        }
        // JSON gives a class its members as they are, without their types.
        "class" if property.get("value").is_some() => {
            let wrong = |_| {
                Fault::malformed(format!(
                    "expected the members of a class, found {}",
                    excerpt(text)
                ))
            };
            member(serde_json::from_str(text).map_err(wrong)?, file, depth)?
        }
        "class" => members(property, file, depth + 1)?.into(),
        _ => text.into(),
    })
}

/// A member of a class in JSON. It has no type, but each item of a list in it has.
fn member(json: Value, file: &str, depth: usize) -> Result<Value> {
    check_depth(depth)?;
    match json {
        Value::Array(items) => items.into_iter().map(|it| item(it, file, depth + 1)).collect(),
        Value::Object(members) => {
            let named = |(name, json)| Ok((name, member(json, file, depth + 1)?));
            members.into_iter().map(named).collect::<Result<Map<_, _>>>().map(Value::from)
        }
        plain => Ok(plain),
    }
}

/// An item of such a list: `{"type": "int", "value": 1}`.
fn item(mut json: Value, file: &str, depth: usize) -> Result<Value> {
    let kind = json["type"].as_str().map(String::from).filter(|_| json.get("value").is_some());
    let Some(kind) = kind else { return member(json, file, depth) };
    let text = match json["value"].take() {
        inner @ (Value::Array(_) | Value::Object(_) | Value::Null) => {
            return member(inner, file, depth);
        }
        Value::String(text) => text,
        plain => plain.to_string(),
    };
    let attributes = vec![("type".into(), kind), ("value".into(), text)];
    value(&Element { attributes, ..Element::default() }, file, depth)
}

fn check_depth(depth: usize) -> Result<()> {
    if depth == DEEPEST {
        let cause = format!("properties are nested past the limit of {DEEPEST} levels");
        return Err(Fault::new(AssetErrorKind::TooLarge, cause));
    }
    Ok(())
}

/// About how much memory a copy of them takes. Inheriting copies them, so a small file could
/// otherwise ask for any amount.
pub(super) fn bytes(properties: &Properties) -> u64 {
    let count = properties.names().count() as u64;
    if count == 0 { 0 } else { count * 64 + json!(properties).to_string().len() as u64 }
}
