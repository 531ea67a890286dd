//! Named values that a level's author puts on maps, layers, tiles and objects.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::Color;

/// Named values of any type that serde knows: the custom properties of a tile, or of anything in
/// a Tiled map, and the fields of an LDtk entity or level.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Properties(BTreeMap<String, Value>);

/// No properties, for accessors to lend.
pub(crate) static NONE: Properties = Properties(BTreeMap::new());

impl Properties {
    /// Sets one. A value that JSON cannot hold, such as a NaN, reads back as `None`.
    pub fn with(mut self, name: &str, value: impl Serialize) -> Self {
        self.0.insert(name.into(), serde_json::to_value(value).unwrap_or_default());
        self
    }

    /// The value of this name, if there is one and it is a `T`. A whole float counts as an integer.
    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        let value = self.0.get(name)?;
        let whole = || {
            value
                .as_f64()
                .filter(|it| it.fract() == 0.0 && it.abs() < 9e15)
                .map(|it| Value::from(it as i64))
        };
        let colored = || value.is_object() || value.is_array();
        (T::deserialize(value).ok())
            .or_else(|| T::deserialize(whole()?).ok())
            .or_else(|| T::deserialize(colored().then(|| with_colors(value))?).ok())
    }

    /// Their names, sorted.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub(crate) fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name)?.as_str()
    }
}

/// With each text such as `#ff102030` as a Color. In Tiled's JSON the members of a class have no
/// types, so only the type that a game asks for tells a colour from a text.
fn with_colors(value: &Value) -> Value {
    let color = |text: &str| {
        let digits = text.strip_prefix('#').filter(|digits| digits.len() == 8)?;
        let bytes = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
        let [a, r, g, b] = bytes.map(|byte| f32::from(byte) / 255.0);
        Some(json!(Color::srgb(r, g, b).with_alpha(a)))
    };
    match value {
        Value::Array(items) => items.iter().map(with_colors).collect(),
        Value::Object(members) => {
            members.iter().map(|(name, member)| (name.clone(), with_colors(member))).collect()
        }
        _ => value.as_str().and_then(color).unwrap_or_else(|| value.clone()),
    }
}

/// The values, by name.
pub fn values_mut(properties: &mut Properties) -> &mut BTreeMap<String, Value> {
    &mut properties.0
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_whole_float_is_an_integer() {
        let properties = super::Properties::default().with("two", 2.0).with("half", 0.5);
        assert_eq!(["two", "half"].map(|name| properties.get::<i32>(name)), [Some(2), None]);
    }
}
