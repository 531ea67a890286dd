//! What a file held that nothing has a place for, kept to be written back.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::scene_file::json;
use crate::scene_file::json::{Field, Json, Key, Value};
use crate::tree::references::{IdRemap, untyped};

/// The offset that marks a value as put back.
const GRAFTED: u32 = json::NOWHERE - 1;

/// The unknown values in one object.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Kept(Option<Arc<Vec<Piece>>>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Piece {
    /// From the object.
    path: Vec<Key>,
    /// As text, so that it does not hold on to the file.
    json: String,
}

impl Kept {
    pub fn add(&mut self, path: Vec<Key>, value: &Json) {
        let mut json = String::new();
        json::print(value, 0, &mut json);
        Arc::make_mut(self.0.get_or_insert_default()).push(Piece { path, json });
    }

    pub fn add_field(&mut self, key: &str, value: &Json) {
        self.add(vec![Key::Field(key.into())], value);
    }

    /// Makes the references in it follow, and tells whether it may have others.
    pub fn follow(&mut self, id_remap: &IdRemap) -> bool {
        let pieces = self.0.iter_mut().flat_map(|pieces| Arc::make_mut(pieces).iter_mut());
        pieces.fold(false, |doubt, piece| doubt | untyped::follow(&mut piece.json, id_remap))
    }

    /// The text of a field that is kept whole.
    pub fn field(&self, field: &str) -> Option<&str> {
        let is_it = |piece: &&Piece| matches!(&piece.path[..], [Key::Field(key)] if key == field);
        self.0.as_ref()?.iter().find(is_it).map(|piece| piece.json.as_str())
    }

    /// Whether anything is kept in or under this field.
    pub fn has(&self, field: &str) -> bool {
        let under =
            |piece: &Piece| matches!(&piece.path[..], [Key::Field(key), ..] if key == field);
        self.0.iter().any(|pieces| pieces.iter().any(under))
    }

    /// Puts the values back into an object that has been written. One whose surroundings are
    /// gone is left out, and so is a field that the object now has itself.
    pub fn restore<'a>(&'a self, fields: &mut Vec<Field<'a>>) {
        let Some(pieces) = &self.0 else { return };
        let mut object = Value::Object(std::mem::take(fields));
        for Piece { path, json } in pieces.iter() {
            if let Ok(json) = json::parse(json) {
                graft(&mut object, path, Json { at: GRAFTED, ..json });
            }
        }
        if let Value::Object(whole) = object {
            *fields = whole;
        }
    }
}

fn graft<'a>(onto: &mut Value<'a>, path: &'a [Key], json: Json<'a>) {
    match (onto, path) {
        (Value::List(items), [Key::Index(index)]) => {
            items.insert(items.len().min(*index as usize), json);
        }
        (Value::List(items), [Key::Index(index), rest @ ..]) => {
            if let Some(item) = items.get_mut(*index as usize) {
                graft(&mut item.value, rest, json);
            }
        }
        (Value::Object(fields), [Key::Field(key), rest @ ..]) => {
            // Those that are grafted come last and have keys of their own, and may be very many.
            let mut own = fields.iter_mut().take_while(|(_, json)| json.at != GRAFTED);
            match (own.find(|(name, _)| name == key), rest) {
                (None, []) => fields.push((key.into(), json)),
                // An entity's list of parts is left out when it has none that are known.
                (None, [Key::Index(_)]) if key == "parts" => {
                    fields.insert(0, (key.into(), Value::List(vec![json]).into()));
                }
                // A stand-in for an unknown type gives way to it.
                (Some((_, own)), []) if key == "typeID" || key == "container" => {
                    own.value = json.value
                }
                (Some((_, own)), [_, ..]) => graft(&mut own.value, rest, json),
                _ => {}
            }
        }
        _ => {}
    }
}
