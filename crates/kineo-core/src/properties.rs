//! Named values that a level's author puts on maps, layers, tiles and objects.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Named values of any type that serde knows: the custom properties of a tile, or of anything in
/// a Tiled map.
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

    /// The value of this name, if there is one and it is a `T`.
    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        T::deserialize(self.0.get(name)?).ok()
    }

    /// Their names, sorted.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }
}

/// The values, by name.
pub fn values_mut(properties: &mut Properties) -> &mut BTreeMap<String, Value> {
    &mut properties.0
}
