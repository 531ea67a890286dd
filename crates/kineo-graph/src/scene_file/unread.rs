//! Finds the unknown fields inside types that use serde's `flatten`, `tag` or `untagged`.
//!
//! Those consume a whole object, and do not say which of its fields they have a place for. A field
//! is unknown if it is not written back, and nonsense in its place makes no difference. The second
//! test tells it from a field under an alias, or one that is left out while it has its default.

use std::collections::{BTreeMap, BTreeSet};

use crate::scene_file::json;
use crate::scene_file::json::{Json, Value};

/// How often one object is read again. Halving needs few, unless there are very many aliases.
const MOST_TRIALS: usize = 128;

/// The offsets of the fields of `object` that are unknown, besides those that are `noted` as such.
/// `written` is its value as a tree again, and `reread` gives the same for another object.
pub fn find(
    object: &Json,
    written: &Json,
    noted: &[u32],
    reread: &dyn Fn(&Json) -> Option<Json<'static>>,
) -> Vec<u32> {
    let mut suspects = Vec::new();
    unwritten(object, written, &mut suspects);
    let noted = BTreeSet::from_iter(noted);
    suspects.retain(|(_, at)| !noted.contains(at));
    // Fields of one name are mostly all known or all unknown.
    suspects.sort_unstable();

    let (mut unknown, mut groups) = (Vec::new(), vec![&suspects[..]]);
    for _ in 0..MOST_TRIALS {
        let Some(group) = groups.pop().filter(|group| !group.is_empty()) else { break };
        let (mut trial, offsets) = (object.clone(), group.iter().map(|(_, at)| *at));
        corrupt(&mut trial, &offsets.clone().collect());
        if reread(&trial).is_some_and(|again| printed(&again) == printed(written)) {
            unknown.extend(offsets);
        } else if group.len() > 1 {
            let borders = (1..group.len()).filter(|at| group[at - 1].0 != group[*at].0);
            let half = group.len() / 2;
            let middle = borders.min_by_key(|at| at.abs_diff(half)).unwrap_or(half);
            groups.extend([&group[..middle], &group[middle..]]);
            groups.sort_by_key(|group| group.first().map(|it| it.0) != group.last().map(|it| it.0));
        }
    }
    unknown
}

/// Adds the name and offset of each field in `given` that `written` lacks.
fn unwritten<'a>(given: &'a Json, written: &Json, found: &mut Vec<(&'a str, u32)>) {
    match (&given.value, &written.value) {
        (Value::List(given), Value::List(written)) => {
            given.iter().zip(written).for_each(|(given, written)| unwritten(given, written, found));
        }
        (Value::Object(given), Value::Object(written)) => {
            let written = BTreeMap::from_iter(written.iter().map(|(key, json)| (&**key, json)));
            for (key, json) in given {
                match written.get(&**key) {
                    Some(written) => unwritten(json, written, found),
                    None if key == "typeID" || key == "instanceID" => {}
                    None => found.push((key, json.at)),
                }
            }
        }
        _ => {}
    }
}

fn corrupt(json: &mut Json, offsets: &BTreeSet<u32>) {
    match &mut json.value {
        value if offsets.contains(&json.at) => *value = Value::Text("\0".into()),
        Value::List(items) => items.iter_mut().for_each(|item| corrupt(item, offsets)),
        Value::Object(fields) => fields.iter_mut().for_each(|(_, field)| corrupt(field, offsets)),
        _ => {}
    }
}

/// With its keys sorted, as a hash map's come in any order.
fn printed(json: &Json) -> String {
    let mut text = String::new();
    json::print(json, 0, &mut text);
    text
}
