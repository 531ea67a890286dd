//! Reads the fields of an entity or a level as Properties.

use foldhash::{HashMap, HashSet};
use glam::Vec2;
use kineo_core::Properties;
use kineo_core::scene::id::hash_name;
use kineo_core::scene2d::properties::values_mut;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::schema::{Field, Hex, Number, Pair};
use super::{Reader, UP};
use crate::fault::{Fault, Result};
use crate::formats::map_files::excerpt;
use crate::source::path;

/// Where a layer's cells are.
#[derive(Clone, Copy)]
pub(super) struct Lattice {
    /// The top left of the first.
    pub corner: Vec2,
    pub cell: f32,
}

/// Numbers the entities by the hashes of their IIDs, so that edits to others change no number.
#[derive(Default)]
pub(super) struct Ids {
    by_iid: HashMap<String, u32>,
    taken: HashSet<u32>,
}

impl Ids {
    /// It is never 0, which in Tiled stands for no object, and it fits an `i32`.
    pub fn of(&mut self, iid: &str) -> u32 {
        *self.by_iid.entry(iid.into()).or_insert_with(|| {
            let tries = (0_u32..).map(|salt| (hash_name(&format!("{salt}{iid}")) >> 33) as u32);
            let mut free = tries.filter(|&id| id != 0 && self.taken.insert(id));
            free.next().unwrap_or(0)
        })
    }
}

#[derive(Deserialize)]
struct Point {
    cx: Number,
    cy: Number,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Reference {
    entity_iid: String,
}

impl Reader<'_> {
    pub(super) fn fields(&mut self, fields: Vec<Field>, lattice: Lattice) -> Result<Properties> {
        let mut properties = Properties::default();
        for Field { identifier, kind, value } in fields {
            let item = kind.strip_prefix("Array<").and_then(|kind| kind.strip_suffix('>'));
            let value = match (item, value) {
                (Some(kind), Value::Array(items)) => {
                    items.into_iter().map(|item| self.value(kind, item, lattice)).collect()
                }
                (_, value) => self.value(&kind, value, lattice),
            };
            let value =
                value.map_err(|fault| fault.at(format!("field {}", excerpt(&identifier))))?;
            values_mut(&mut properties).insert(identifier, value);
        }
        Ok(properties)
    }

    fn value(&mut self, kind: &str, value: Value, lattice: Lattice) -> Result<Value> {
        Ok(match kind {
            _ if value.is_null() => value,
            "Color" => json!(read::<Hex>(kind, &value)?.0),
            "Point" => {
                let Point { cx, cy } = read(kind, &value)?;
                json!(lattice.corner + (Pair(cx, cy).get() + 0.5) * lattice.cell * UP)
            }
            "EntityRef" => self.ids.of(&read::<Reference>(kind, &value)?.entity_iid).into(),
            "Tile" => json!(self.tilesets.picture(&mut self.files, read(kind, &value)?)?),
            // A path that leads nowhere is no fault until the game tries to load it.
            "FilePath" => match read::<String>(kind, &value)? {
                text if text.is_empty() => value,
                text => path::beside(self.file, &text).unwrap_or(text).into(),
            },
            _ if value.is_array() || value.is_object() => return Err(wrong(kind, &value)),
            _ => value,
        })
    }
}

fn read<T: DeserializeOwned>(kind: &str, value: &Value) -> Result<T> {
    T::deserialize(value).map_err(|_| wrong(kind, value))
}

fn wrong(kind: &str, value: &Value) -> Fault {
    let text = value.as_str().map_or_else(|| value.to_string(), String::from);
    let (kind, found) = (excerpt(kind), excerpt(&text));
    Fault::malformed(format!("expected a value of the type {kind}, found {found}"))
}
