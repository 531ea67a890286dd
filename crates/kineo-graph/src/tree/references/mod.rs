//! Makes the references in a copy follow the objects that got new ids, and changes nothing else.
//!
//! A game's type offers no way to walk its fields, so its derived traits share the work:
//!
//! - `Clone` keeps every field, and reaches most references: `marks` has each one that it reaches
//!   clone as its new id. It does not look inside an `Arc` or a `Copy` type, and a key that it
//!   changed would be in the wrong place in its set or map.
//! - Serde reaches those, but not what it skips. So `patch` writes over only the fields that still
//!   need it, in place, from their `data`.
//!
//! `untyped` deals with what a file held that no type has read.

mod data;
pub mod marks;
mod patch;
pub mod untyped;

use std::collections::BTreeMap;
use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;

use self::data::Data;
use self::patch::patch;
use crate::error::Result;
use crate::{ContainerKind, Entity, Graph, GraphError, GraphErrorKind, InstanceId};

/// From old ids to new ones. No id is both.
pub type IdRemap = BTreeMap<InstanceId, InstanceId>;

/// Makes all that an entity holds follow. After an error, all but the value at fault has.
///
/// Tells whether an unknown type or field has a number that may or may not be a reference.
pub fn follow(entity: &mut Entity, id_remap: &IdRemap) -> Result<bool> {
    let (mut fault, mut doubt) = (None, false);
    for held in entity.behaviours.iter_mut() {
        match held.value.inner.remapped(id_remap) {
            Ok(Some(copy)) => held.value.inner = copy,
            Ok(None) => {}
            Err(cause) => fault = Some((held.value.inner.name(), cause)),
        }
        doubt |= held.kept.follow(id_remap);
    }
    if entity.rare.is_some() {
        entity.edit_rare(|rare| {
            if let ContainerKind::Custom(custom) = &mut rare.container {
                match custom.0.remapped(id_remap) {
                    Ok(Some(copy)) => custom.0 = copy,
                    Ok(None) => {}
                    Err(cause) => fault = Some((custom.0.name(), cause)),
                }
            }
            doubt |= rare.kept.follow(id_remap);
            if let Some(extras) = &mut rare.extras {
                untyped::follow(extras, id_remap);
            }
        });
    }
    fault.map_or(Ok(doubt), |(name, cause)| {
        let message = format!("{name} cannot be copied: {cause}");
        Err(GraphError::new(GraphErrorKind::Unsavable, message))
    })
}

impl Graph {
    pub(crate) fn warn_of_doubtful_references(&mut self) {
        self.warn(
            "unknown-reference",
            "An unknown type or field in a copy holds a small number that is also the instanceID \
             of something that was copied with it. If it is a reference, it still leads to the \
             original. Register the type, or declare the field."
                .into(),
        );
    }
}

/// A copy of `original` whose references follow, or `None` if it has none that change.
pub fn remapped<T>(original: &T, id_remap: &IdRemap) -> Result<Option<T>, String>
where
    T: Clone + Debug + PartialEq + Serialize + DeserializeOwned,
{
    let found = marks::find(original, id_remap);
    let (cloned, all_met) = match found.is_empty() {
        true => (None, true),
        false => {
            let (copy, met) = marks::replacing(&found, id_remap, || original.clone());
            (Some(copy), met == found.len())
        }
    };
    let data = Data::of(cloned.as_ref().unwrap_or(original));
    let stale = data.paths_to(id_remap);
    if stale.is_empty() && all_met {
        return Ok(cloned);
    }

    let mut copy = cloned.unwrap_or_else(|| original.clone());
    for path in &stale {
        let fault = |cause: &str| match path.join(".") {
            field if field.is_empty() => format!("it {cause}"),
            field => format!("its field {field:?} {cause}"),
        };
        let unread = |error| fault(&format!("does not read back through serde: {error}"));
        // Writing the old ids over themselves shows whether anything else would change.
        let mut trial = copy.clone();
        patch(&mut trial, &data, path, &IdRemap::new()).map_err(unread)?;
        if !are_alike(&trial, &copy) {
            return Err(fault(
                "must be rebuilt through serde, for a reference in a set, a map's key, an Arc or \
                 a Copy type, and that would change another value in it. Move what serde skips \
                 to a plain field of the outermost struct",
            ));
        }
        patch(&mut copy, &data, path, id_remap).map_err(unread)?;
    }
    if marks::find(&copy, id_remap).is_empty() && Data::of(&copy).paths_to(id_remap).is_empty() {
        return Ok(Some(copy));
    }
    Err("it has a reference in a set, a map's key, an Arc or a Copy type that serde skips. Let \
         serde store that field, or keep the reference in a Vec, an Option or a plain field"
        .into())
}

/// Equality that also holds for values with a NaN, which differ from their own clones.
fn are_alike<T: Clone + Debug + PartialEq>(a: &T, b: &T) -> bool {
    a == b || (*b != b.clone() && sorted_words(a) == sorted_words(b))
}

/// Sorted, as a hash map that is rebuilt has another order.
fn sorted_words(value: &dyn Debug) -> Vec<String> {
    let text = format!("{value:?}");
    let mut words = Vec::from_iter(text.split([' ', ',', '{', '}']).map(str::to_owned));
    words.sort_unstable();
    words
}
