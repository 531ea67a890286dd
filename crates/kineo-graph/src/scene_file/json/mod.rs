//! JSON as scene files need it: read leniently and with positions, and written in one fixed form.
//!
//! Numbers stay as text until their type is known, so none is ever rounded twice, and those that
//! nothing reads are written back as they were.

#![allow(missing_docs, reason = "only the editor sees these from outside")]

mod access;
mod de;
mod parse;
mod print;
mod ser;

use std::borrow::Cow;
use std::fmt;

use kineo_core::asset::limit::MAX_NESTING;

pub(crate) use self::access::MapKey;
pub use self::de::{Reader, Unread, from_json};
pub use self::parse::parse;
pub use self::print::print;
pub use self::ser::{Form, to_json, to_json_in};
use crate::{GraphError, GraphErrorKind};

/// The offset of a value that is in no text.
pub const NOWHERE: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub struct Json<'a> {
    /// The offset of its first byte.
    pub at: u32,
    /// The offset after its last.
    pub end: u32,
    pub value: Value<'a>,
}

pub type Field<'a> = (Cow<'a, str>, Json<'a>);

#[derive(Clone, Debug, PartialEq)]
pub enum Value<'a> {
    Null,
    Bool(bool),
    Number(Cow<'a, str>),
    Text(Cow<'a, str>),
    List(Vec<Json<'a>>),
    Object(Vec<Field<'a>>),
}

impl PartialEq for Json<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl<'a> From<Value<'a>> for Json<'a> {
    fn from(value: Value<'a>) -> Self {
        Json { at: NOWHERE, end: NOWHERE, value }
    }
}

/// One step into a value.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Key {
    Field(String),
    Index(u32),
}

impl<'a> Json<'a> {
    pub fn text(text: impl Into<Cow<'a, str>>) -> Json<'a> {
        Value::Text(text.into()).into()
    }

    pub fn number(number: impl fmt::Display) -> Json<'a> {
        Value::Number(number.to_string().into()).into()
    }

    pub fn get(&self, key: &str) -> Option<&Json<'a>> {
        self.fields().ok()?.iter().find(|(name, _)| name == key).map(|(_, json)| json)
    }

    pub fn fields(&self) -> Result<&[Field<'a>], Fault> {
        if let Value::Object(fields) = &self.value {
            Ok(fields)
        } else {
            Err(self.not("an object"))
        }
    }

    pub fn items(&self) -> Result<&[Json<'a>], Fault> {
        if let Value::List(items) = &self.value { Ok(items) } else { Err(self.not("a list")) }
    }

    pub fn str(&self) -> Result<&str, Fault> {
        if let Value::Text(text) = &self.value { Ok(text) } else { Err(self.not("a string")) }
    }

    /// A copy that borrows from no text.
    pub fn to_static(&self) -> Json<'static> {
        let own = |text: &Cow<str>| Cow::Owned(text.to_string());
        Json::from(match &self.value {
            Value::Null => Value::Null,
            Value::Bool(truth) => Value::Bool(*truth),
            Value::Number(number) => Value::Number(own(number)),
            Value::Text(text) => Value::Text(own(text)),
            Value::List(items) => Value::List(items.iter().map(Json::to_static).collect()),
            Value::Object(fields) => Value::Object(
                fields.iter().map(|(key, json)| (own(key), json.to_static())).collect(),
            ),
        })
    }

    /// Gives an object's field a value.
    pub fn set(&mut self, key: &str, json: Json<'a>) {
        if let Value::Object(fields) = &mut self.value {
            match fields.iter_mut().find(|(name, _)| name == key) {
                Some((_, old)) => *old = json,
                None => fields.push((key.to_owned().into(), json)),
            }
        }
    }

    /// How many levels of lists and objects it has.
    pub fn nesting(&self) -> usize {
        match &self.value {
            Value::List(items) => 1 + items.iter().map(Json::nesting).max().unwrap_or(0),
            Value::Object(fields) => 1 + fields.iter().map(|it| it.1.nesting()).max().unwrap_or(0),
            _ => 0,
        }
    }

    /// The fault of its not being what was expected.
    pub fn not(&self, expected: impl fmt::Display) -> Fault {
        let short = |text: &str| match text.char_indices().nth(40) {
            Some((end, _)) => format!("{}…", &text[..end]),
            None => text.to_owned(),
        };
        let found = match &self.value {
            Value::Null => "null".into(),
            Value::Bool(truth) => truth.to_string(),
            Value::Number(number) => short(number),
            Value::Text(text) => format!("{:?}", short(text)),
            Value::List(items) => format!("a list of {}", items.len()),
            Value::Object(_) => "an object".into(),
        };
        Fault::new(self.at, format!("expected {expected}, found {found}"))
    }

    /// The way to the value at this offset, and that value.
    pub fn find(&self, at: u32) -> (Vec<Key>, &Json<'a>) {
        let (mut path, mut json) = (Vec::new(), self);
        while json.at != at {
            let inner = match &json.value {
                Value::List(items) => (items.partition_point(|item| item.at <= at).checked_sub(1))
                    .map(|index| (Key::Index(index as u32), &items[index])),
                Value::Object(fields) => {
                    (fields.partition_point(|it| it.1.at <= at).checked_sub(1))
                        .map(|index| (Key::Field(fields[index].0.to_string()), &fields[index].1))
                }
                _ => None,
            };
            let Some((key, inner)) = inner else { break };
            path.push(key);
            json = inner;
        }
        (path, json)
    }
}

/// A path as it is shown: `children[3].layer`.
pub fn show(path: &[Key]) -> String {
    let step = |key: &Key| match key {
        Key::Field(name) => format!(".{name}"),
        Key::Index(index) => format!("[{index}]"),
    };
    let shown = match path {
        [first @ .., _] if path.len() > 40 => {
            format!("{}…{}", show(&first[..20]), show(&path[path.len() - 20..]))
        }
        _ => path.iter().map(step).collect(),
    };
    shown.strip_prefix('.').map(str::to_owned).unwrap_or(shown)
}

/// What is wrong with a value, before it is known where that is in the file.
#[derive(Debug)]
pub struct Fault(Box<Details>);

#[derive(Debug)]
struct Details {
    kind: GraphErrorKind,
    at: u32,
    cause: String,
    /// For a value that is in no tree: the way to it, from the inside out.
    inside: Vec<Key>,
    /// The field that a struct was given twice.
    repeated: Option<&'static str>,
    /// The field that a struct was not given.
    missing: Option<&'static str>,
}

impl Fault {
    pub fn new(at: u32, cause: impl Into<String>) -> Fault {
        let (kind, cause) = (GraphErrorKind::Malformed, cause.into());
        let (inside, repeated, missing) = Default::default();
        Fault(Box::new(Details { kind, at, cause, inside, repeated, missing }))
    }

    pub fn past_limit(at: u32, cause: String) -> Fault {
        let mut fault = Fault::new(at, cause);
        fault.0.kind = GraphErrorKind::TooLarge;
        fault
    }

    pub fn too_deep(at: u32) -> Fault {
        Fault::past_limit(at, format!("values nest past the limit of {MAX_NESTING} levels"))
    }

    /// Places it at this offset, unless it has a place.
    pub fn or_at(mut self, at: u32) -> Fault {
        if self.0.at == NOWHERE {
            self.0.at = at;
        }
        self
    }

    /// Notes that it is inside this field or item.
    pub fn inside(mut self, key: Key) -> Fault {
        self.0.inside.push(key);
        self
    }

    /// The field that a struct was given twice, if that is the fault.
    pub fn repeated(&self) -> Option<&'static str> {
        self.0.repeated
    }

    /// The field that a struct was not given, if that is the fault.
    pub fn missing(&self) -> Option<&'static str> {
        self.0.missing
    }

    /// The error that it is in `text`, whose tree is `root` if it has one.
    pub fn in_text(mut self, text: &str, root: Option<&Json>) -> GraphError {
        if let Some(root) = root {
            self.0.inside.extend(root.find(self.0.at).0.into_iter().rev());
        }
        let before = text.get(..self.0.at as usize).unwrap_or(text);
        // A line may also end in a lone carriage return.
        let breaks = before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
        let column = before.chars().rev().take_while(|it| !matches!(it, '\n' | '\r')).count();
        GraphError::new(self.0.kind, self.to_string()).at((breaks as u32 + 1, column as u32 + 1))
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.0.inside.is_empty() {
            write!(f, "{}: ", show(&self.0.inside.iter().rev().cloned().collect::<Vec<_>>()))?;
        }
        f.write_str(&self.0.cause)
    }
}

impl std::error::Error for Fault {}

impl serde::ser::Error for Fault {
    fn custom<T: fmt::Display>(cause: T) -> Self {
        Fault::new(NOWHERE, cause.to_string())
    }
}

impl serde::de::Error for Fault {
    fn custom<T: fmt::Display>(cause: T) -> Self {
        Fault::new(NOWHERE, cause.to_string())
    }

    fn invalid_type(found: serde::de::Unexpected, expected: &dyn serde::de::Expected) -> Self {
        Fault::new(NOWHERE, format!("expected {expected}, found {found}"))
    }

    fn invalid_value(found: serde::de::Unexpected, expected: &dyn serde::de::Expected) -> Self {
        Fault::invalid_type(found, expected)
    }

    fn unknown_variant(found: &str, expected: &'static [&'static str]) -> Self {
        Fault::new(NOWHERE, format!("expected one of {expected:?}, found {found:?}"))
    }

    fn missing_field(field: &'static str) -> Self {
        let mut fault = Fault::new(NOWHERE, format!("expected a field {field:?}"));
        fault.0.missing = Some(field);
        fault
    }

    fn duplicate_field(field: &'static str) -> Self {
        let mut fault =
            Fault::new(NOWHERE, format!("the field {field:?} is given under two names"));
        fault.0.repeated = Some(field);
        fault
    }
}
