//! References in JSON that no type has read: unknown types and fields, and extras.

use std::borrow::Cow;

use super::IdRemap;
use crate::InstanceId;
use crate::scene_file::json;
use crate::scene_file::json::{Json, Value};

/// From here on, a number that equals an id is a reference: ids are drawn at random from 2⁵³, so
/// no other number matches by chance. Smaller ids were typed, and look like any count.
const UNMISTAKABLE: u64 = 1 << 24;

/// Makes the references in a text follow, and tells whether a smaller number might be one too.
pub fn follow(text: &mut String, id_remap: &IdRemap) -> bool {
    let Ok(mut tree) = json::parse(text) else { return false };
    let (mut changed, mut doubt) = (false, false);
    visit(&mut tree, &mut |number| {
        let Ok(old) = number.parse() else { return };
        match id_remap.get(&InstanceId(old)) {
            Some(new) if old >= UNMISTAKABLE => (*number, changed) = (new.to_string().into(), true),
            Some(_) => doubt = true,
            None => {}
        }
    });
    if changed {
        let mut rewritten = String::new();
        json::print(&tree, 0, &mut rewritten);
        *text = rewritten;
    }
    doubt
}

/// Each number, and each key, since a map's key may be a reference.
fn visit<'a>(json: &mut Json<'a>, each: &mut dyn FnMut(&mut Cow<'a, str>)) {
    match &mut json.value {
        Value::Number(number) => each(number),
        Value::List(items) => items.iter_mut().for_each(|item| visit(item, each)),
        Value::Object(fields) => {
            for (key, field) in fields {
                each(key);
                visit(field, each);
            }
        }
        _ => {}
    }
}
