//! Tells whether two encodings hold the same value.
//!
//! The order of lists and maps is left out: reading a value back does not change it, except that
//! a hash map or set comes out in a new one.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::decode;
use crate::serial::digest::digest;

/// Fails if they differ, and names the field.
pub fn check_alike(first: &[u8], second: &[u8]) -> Result<(), String> {
    let Some(place) = difference(first, second)? else { return Ok(()) };
    Err(format!(
        "{place} would come back changed. Look for a skipped field whose default is another value, \
         or an earlier variant of an untagged enum that also fits"
    ))
}

/// The field in which they differ, as in `hero.pos`; or "it", if that has no name.
pub fn difference(first: &[u8], second: &[u8]) -> Result<Option<String>, String> {
    if first == second {
        return Ok(None);
    }
    let (first, second): (Outline, Outline) = (decode(first)?, decode(second)?);
    if first.hash == second.hash {
        return Ok(None);
    }
    let (mut path, mut pair) = (Vec::new(), (Some(&first), Some(&second)));
    while let (Some(a), Some(b)) = pair {
        let both = |name| (a.fields.get(name), b.fields.get(name));
        let hash = |field: Option<&Outline>| field.map(|it| it.hash);
        let mut names = a.fields.keys().chain(b.fields.keys());
        let Some(name) = names.find(|name| hash(both(*name).0) != hash(both(*name).1)) else {
            break;
        };
        path.push(name.as_str());
        pair = both(name);
    }
    Ok(Some(if path.is_empty() { "it".into() } else { path.join(".") }))
}

/// A value's hash, and the outlines of its named fields.
struct Outline {
    hash: u64,
    text: Option<String>,
    fields: BTreeMap<String, Outline>,
}

impl Outline {
    fn of<E: de::Error>(kind: &str, value: impl Serialize) -> Result<Outline, E> {
        let hash = digest(&(kind, value)).map_err(E::custom)?.hash;
        Ok(Outline { hash, text: None, fields: BTreeMap::new() })
    }
}

impl<'de> Deserialize<'de> for Outline {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Outline, D::Error> {
        deserializer.deserialize_any(Outliner)
    }
}

struct Outliner;

macro_rules! scalars {
    ($($method:ident $kind:ty),*) => {$(
        fn $method<E: de::Error>(self, value: $kind) -> Result<Outline, E> {
            Outline::of(stringify!($kind), value)
        }
    )*};
}

impl<'de> Visitor<'de> for Outliner {
    type Value = Outline;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any value")
    }

    scalars!(visit_bool bool, visit_i64 i64, visit_u64 u64, visit_f64 f64, visit_bytes &[u8]);

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Outline, E> {
        Ok(Outline { text: Some(text.into()), ..Outline::of("text", text)? })
    }

    fn visit_unit<E: de::Error>(self) -> Result<Outline, E> {
        Outline::of("nil", ())
    }

    fn visit_some<D: Deserializer<'de>>(self, inner: D) -> Result<Outline, D::Error> {
        Outline::of("some", Outline::deserialize(inner)?.hash)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Outline, A::Error> {
        let mut sum = 0_u64;
        while let Some(item) = items.next_element::<Outline>()? {
            sum = sum.wrapping_add(item.hash);
        }
        Outline::of("list", sum)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Outline, A::Error> {
        let (mut sum, mut fields) = (0_u64, BTreeMap::new());
        while let Some((key, value)) = entries.next_entry::<Outline, Outline>()? {
            sum = sum.wrapping_add(Outline::of("entry", (key.hash, value.hash))?.hash);
            fields.extend(key.text.map(|name| (name, value)));
        }
        Ok(Outline { fields, ..Outline::of("map", sum)? })
    }
}
