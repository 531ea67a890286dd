//! Makes, reads and compares JSON values.

use kineo_graph::editing::json::{self, Json, Key, Value};

pub type Owned = Json<'static>;

pub fn object<const N: usize>(fields: [(&'static str, Owned); N]) -> Owned {
    Value::Object(fields.into_iter().map(|(key, json)| (key.into(), json)).collect()).into()
}

pub fn list(items: impl IntoIterator<Item = Owned>) -> Owned {
    Value::List(items.into_iter().collect()).into()
}

pub fn text(text: &str) -> Owned {
    Json::text(text.to_owned())
}

/// In the fewest digits that read back exactly.
pub fn float(number: f32) -> Owned {
    Json::number(format_args!("{:?}", number + 0.0))
}

pub fn number(json: &Json) -> Option<f64> {
    if let Value::Number(number) = &json.value { number.parse().ok() } else { None }
}

pub fn integer(json: &Json) -> Option<i128> {
    let Value::Number(text) = &json.value else { return None };
    text.parse().ok().or(number(json).filter(|it| it.fract() == 0.0).map(|it| it as i128))
}

pub fn field(name: &str) -> Key {
    Key::Field(name.into())
}

pub fn index(at: usize) -> Key {
    Key::Index(at as u32)
}

/// A list's items; none if it is no list, or is not there.
pub fn items<'a, 't>(json: Option<&'a Json<'t>>) -> &'a [Json<'t>] {
    json.and_then(|json| json.items().ok()).unwrap_or_default()
}

pub fn type_id<'a>(object: &'a Json) -> &'a str {
    object.get("typeID").and_then(|name| name.str().ok()).unwrap_or_default()
}

pub fn find<'a, 't>(json: &'a Json<'t>, path: &[Key]) -> Option<&'a Json<'t>> {
    path.iter().try_fold(json, |json, key| match key {
        Key::Field(name) => json.get(name),
        Key::Index(at) => json.items().ok()?.get(*at as usize),
    })
}

pub fn find_mut<'a, 't>(json: &'a mut Json<'t>, path: &[Key]) -> Option<&'a mut Json<'t>> {
    path.iter().try_fold(json, |json, key| match (&mut json.value, key) {
        (Value::Object(fields), Key::Field(name)) => {
            fields.iter_mut().find(|it| it.0 == **name).map(|it| &mut it.1)
        }
        (Value::List(items), Key::Index(at)) => items.get_mut(*at as usize),
        _ => None,
    })
}

pub fn remove(json: &mut Json, key: &str) {
    if let Value::Object(fields) = &mut json.value {
        fields.retain(|(name, _)| name != key);
    }
}

/// Equality in which `1` is `1.0`, and the order of fields does not count.
pub fn are_alike(a: &Json, b: &Json) -> bool {
    match (&a.value, &b.value) {
        (Value::Number(first), Value::Number(second)) => {
            first == second
                || integer(a).zip(integer(b)).map_or(number(a) == number(b), |(a, b)| a == b)
        }
        (Value::List(a), Value::List(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| are_alike(a, b))
        }
        (Value::Object(first), Value::Object(second)) => {
            first.len() == second.len()
                && first.iter().all(|(key, a)| b.get(key).is_some_and(|b| are_alike(a, b)))
        }
        (a, b) => a == b,
    }
}

/// What the user has typed.
pub fn parse(typed: &str) -> Result<Owned, String> {
    json::parse(typed)
        .map(|it| it.to_static())
        .map_err(|fault| format!("That is not JSON: {fault}"))
}

pub fn one_line(json: &Json) -> String {
    super::style::Style { newline: " ", unit: String::new() }.print(json, "")
}
