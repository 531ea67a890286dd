//! Reads custom properties.

use kineo_core::scene2d::properties::values_mut;
use kineo_core::{AssetErrorKind, Properties};
use serde_json::{Map, Value, json};

use super::element::{Element, excerpt, whole};
use super::project::Classes;
use crate::fault::{Fault, Result};
use crate::source::path;

/// With the levels around them, a Model that holds them stays within what JSON readers take.
const DEEPEST: usize = 64;

/// The path of the file that a property is in, and the classes of its project.
pub(super) type Origin<'a> = (&'a str, &'a Classes);

/// The properties of `element`, over those that it inherits.
pub(super) fn read(
    element: &Element,
    origin: Origin,
    mut inherited: Properties,
) -> Result<Properties> {
    values_mut(&mut inherited).extend(members(element, origin, 0)?);
    Ok(inherited)
}

fn members(element: &Element, origin: Origin, depth: usize) -> Result<Map<String, Value>> {
    let properties = element.all("properties").flat_map(|list| list.all("property"));
    let named = properties.map(|property| {
        let place = |fault: Fault| match depth < 4 {
            true => fault.at(property.place("property")),
            false => fault,
        };
        Ok((property.name().into(), value(property, origin, depth).map_err(place)?))
    });
    named.collect()
}

fn value(property: &Element, origin: Origin, depth: usize) -> Result<Value> {
    check_depth(depth)?;
    let text = property.get("value").unwrap_or(&property.text);
    let float = |text: &str| text.parse::<f64>().ok().filter(|number| number.is_finite());
    let class = property.get("propertytype").unwrap_or_default();
    // A member's defaults may be set by the class around it, so the outermost class fills in all.
    let filled = |given| match depth == 0 || property.tag != "property" {
        true => origin.1.filled(class, given),
        false => Ok(given),
    };
    Ok(match property.get("type").unwrap_or("string") {
        "int" | "object" => {
            json!(property.read("value", "a whole number", whole::<i64>)?.unwrap_or(0))
        }
        "float" => json!(property.read("value", "a number", float)?.unwrap_or(0.0)),
        "bool" => json!(property.flag("value")?.unwrap_or(false)),
        "color" => json!(property.color("value")?),
        // A path that leads nowhere is no fault until the game tries to load it.
        "file" if !text.is_empty() => json!(path::beside(origin.0, text).unwrap_or(text.into())),
        "list" => {
            let items = property.all("item").map(|item| value(item, origin, depth + 1));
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
            filled(object(class, serde_json::from_str(text).map_err(wrong)?, origin, depth)?)?
        }
        "class" => filled(members(property, origin, depth + 1)?.into())?,
        _ => text.into(),
    })
}

/// The members of a `class` in JSON. Only the project knows their types.
fn object(class: &str, json: Value, origin: Origin, depth: usize) -> Result<Value> {
    check_depth(depth)?;
    match json {
        Value::Array(items) => items.into_iter().map(|it| item(it, origin, depth + 1)).collect(),
        Value::Object(members) => {
            let named = |(name, json): (String, Value)| {
                let kinds = origin.1.member(class, &name).unwrap_or_default();
                Ok((name, typed(kinds, json, origin, depth + 1)?))
            };
            members.into_iter().map(named).collect::<Result<Map<_, _>>>().map(Value::from)
        }
        plain => Ok(plain),
    }
}

/// An item of a list in such a class: `{"type": "int", "value": 1}`.
fn item(mut json: Value, origin: Origin, depth: usize) -> Result<Value> {
    let text = |key: &str| json[key].as_str().map(String::from);
    let class = text("propertytype").unwrap_or_default();
    let Some(kind) = text("type").filter(|_| json.get("value").is_some()) else {
        return object("", json, origin, depth);
    };
    origin.1.filled(&class, typed((&kind, &class), json["value"].take(), origin, depth)?)
}

/// A value in JSON, with its type and its class. Either is empty if it is not known.
pub(super) fn typed(
    (kind, class): (&str, &str),
    json: Value,
    origin: Origin,
    depth: usize,
) -> Result<Value> {
    let text = match json {
        Value::String(text) if !kind.is_empty() => text,
        Value::Bool(_) | Value::Number(_) if !kind.is_empty() => json.to_string(),
        _ => return object(class, json, origin, depth),
    };
    let attributes = vec![("type".into(), kind.into()), ("value".into(), text)];
    value(&Element { attributes, ..Element::default() }, origin, depth)
}

pub(super) fn check_depth(depth: usize) -> Result<()> {
    if depth >= DEEPEST {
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
