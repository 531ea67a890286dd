//! A tree to any serde value.

use std::cell::{Cell, RefCell};
use std::str::FromStr;

use serde::de::{DeserializeOwned, IntoDeserializer, Visitor};
use serde::{Deserializer, forward_to_deserialize_any};

use super::access::{Entries, Items, Variant};
use super::{Fault, Field, Json, Value};

pub const CHANNELS: &[&str] = &["r", "g", "b", "a"];

static ONE: Json = Json {
    at: super::NOWHERE,
    end: super::NOWHERE,
    value: Value::Number(std::borrow::Cow::Borrowed("1")),
};

/// Reads a plain value. Fields that it does not have are ignored.
pub fn from_json<T: DeserializeOwned>(json: &Json) -> Result<T, Fault> {
    T::deserialize(Reader::new(json))
}

/// What a reading has left unread.
#[derive(Default)]
pub struct Unread {
    /// The offsets of the fields that a struct has no place for.
    pub fields: RefCell<Vec<u32>>,
    /// Whether a type took in a whole object, so that there may be more.
    pub is_incomplete: Cell<bool>,
}

#[derive(Clone, Copy)]
pub struct Reader<'t> {
    pub json: &'t Json<'t>,
    /// Gives the fields that a struct lacks.
    pub defaults: Option<&'t Json<'t>>,
    pub unknown: Option<&'t Unread>,
    /// The keys of this object that the caller reads.
    pub reserved: &'t [&'t str],
}

impl<'t> Reader<'t> {
    pub fn new(json: &'t Json<'t>) -> Self {
        Reader { json, defaults: None, unknown: None, reserved: &[] }
    }

    fn inner(self, json: &'t Json<'t>) -> Self {
        Reader { json, defaults: None, reserved: &[], ..self }
    }

    pub(super) fn placed<T>(self, result: Result<T, Fault>) -> Result<T, Fault> {
        result.map_err(|fault| fault.or_at(self.json.at))
    }

    fn own_fields(self) -> Result<impl Iterator<Item = &'t Field<'t>>, Fault> {
        Ok(self.json.fields()?.iter().filter(move |(key, _)| !self.reserved.contains(&&**key)))
    }

    fn list<'de, V: Visitor<'de>>(
        self,
        items: impl Iterator<Item = &'t Json<'t>>,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.placed(visitor.visit_seq(Items(items.map(|item| self.inner(item)))))
    }

    /// A whole number may be written `3.0` or `3e0`, while that is exact.
    fn integer<T: FromStr + TryFrom<i64>>(self, expected: impl Fn() -> String) -> Result<T, Fault> {
        let Value::Number(text) = &self.json.value else { return Err(self.json.not(expected())) };
        let exact = |number: &f64| number.fract() == 0.0 && number.abs() < (1_u64 << 53) as f64;
        let whole = || T::try_from(text.parse().ok().filter(exact)? as i64).ok();
        text.parse().ok().or_else(whole).ok_or_else(|| self.json.not(expected()))
    }

    fn float<T: FromStr + Copy + Into<f64>>(self) -> Result<T, Fault> {
        let Value::Number(text) = &self.json.value else { return Err(self.json.not("a number")) };
        // A default, which is in no text, may be infinite.
        let fits = |number: &T| (*number).into().is_finite() || self.json.at == super::NOWHERE;
        let number = text.parse().ok().filter(fits);
        number.ok_or_else(|| self.json.not("a number of a size that it can hold"))
    }

    /// Notes the fields that are not among `known`. A plain value may say what type it is.
    fn note_unknown(self, known: &[&str]) -> Result<(), Fault> {
        let others =
            self.own_fields()?.filter(|(key, _)| !known.contains(&&**key) && key != "typeID");
        if let Some(unknown) = self.unknown {
            unknown.fields.borrow_mut().extend(others.map(|(_, json)| json.at));
        }
        Ok(())
    }

    /// A vector or a colour, written as an object or as a list of at least `least` numbers.
    fn components<'de, V: Visitor<'de>>(
        self,
        names: &[&str],
        least: usize,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let fault = || self.json.not(format_args!("[{}]", names.join(", ")));
        match &self.json.value {
            Value::List(items) if (least..=names.len()).contains(&items.len()) => {
                self.list(items.iter().chain([&ONE]).take(names.len()), visitor)
            }
            Value::Object(_) if names[..least].iter().all(|it| self.json.get(it).is_some()) => {
                self.list(names.iter().map(|name| self.json.get(name).unwrap_or(&ONE)), visitor)
            }
            _ => Err(fault()),
        }
    }
}

macro_rules! integers {
    ($($method:ident $visit:ident $kind:ty)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
            let expected = || format!("a whole number from {} to {}", <$kind>::MIN, <$kind>::MAX);
            self.placed(visitor.$visit(self.integer(expected)?))
        }
    )*};
}

impl<'de, 't> Deserializer<'de> for Reader<'t> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.placed(match &self.json.value {
            Value::Null => visitor.visit_unit(),
            Value::Bool(truth) => visitor.visit_bool(*truth),
            Value::Number(text) => match (text.parse(), text.parse()) {
                (Ok(number), _) => visitor.visit_u64(number),
                (_, Ok(number)) => visitor.visit_i64(number),
                _ => visitor.visit_f64(self.float()?),
            },
            Value::Text(text) => visitor.visit_str(text),
            Value::List(_) => self.deserialize_seq(visitor),
            Value::Object(_) => self.deserialize_map(visitor),
        })
    }

    forward_to_deserialize_any!(char bytes byte_buf unit identifier);

    integers! {
        deserialize_i8 visit_i8 i8 deserialize_i16 visit_i16 i16 deserialize_i32 visit_i32 i32
        deserialize_i64 visit_i64 i64 deserialize_i128 visit_i128 i128
        deserialize_u8 visit_u8 u8 deserialize_u16 visit_u16 u16 deserialize_u32 visit_u32 u32
        deserialize_u64 visit_u64 u64 deserialize_u128 visit_u128 u128
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.placed(visitor.visit_f32(self.float()?))
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.placed(visitor.visit_f64(self.float()?))
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.json.value {
            Value::Bool(truth) => self.placed(visitor.visit_bool(truth)),
            _ => Err(self.json.not("true or false")),
        }
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.placed(visitor.visit_str(self.json.str()?))
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        if self.json.value == Value::Null { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.note_unknown(&[])?;
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.placed(visitor.visit_newtype_struct(self))
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.list(self.json.items()?.iter(), visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Fault> {
        match self.json.items() {
            Ok(items) if items.len() == len => self.list(items.iter(), visitor),
            _ => Err(self.json.not(format_args!("a list of {len}"))),
        }
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &str,
        len: usize,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match ["x", "y", "z", "w"].get(..len) {
            Some(axes) if name.contains("Vec") || name == "Quat" => {
                self.components(axes, len, visitor)
            }
            _ => self.deserialize_tuple(len, visitor),
        }
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.unknown.inspect(|unknown| unknown.is_incomplete.set(true));
        let entries = self.own_fields()?.map(|(key, json)| (&**key, self.inner(json)));
        self.placed(visitor.visit_map(Entries(entries, None)))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &str,
        fields: &[&str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        if name == "Color" && fields == CHANNELS {
            return self.components(CHANNELS, 3, visitor);
        }
        self.note_unknown(fields)?;
        let given = self.own_fields()?.filter(|(key, _)| fields.contains(&&**key));
        let given = given.map(|(key, json)| {
            let defaults = self.defaults.and_then(|defaults| defaults.get(key));
            (&**key, Reader { defaults, ..self.inner(json) })
        });
        let defaults =
            self.defaults.and_then(|defaults| defaults.fields().ok()).unwrap_or_default();
        let lacking = defaults.iter().filter(|(key, _)| self.json.get(key).is_none());
        let entries = given.chain(lacking.map(|(key, json)| (&**key, Reader::new(json))));
        self.placed(visitor.visit_map(Entries(entries, None)))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: &[&str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        if let Value::Text(variant) = &self.json.value {
            return self.placed(visitor.visit_enum((**variant).into_deserializer()));
        }
        let fields = self.own_fields().into_iter().flatten();
        match fields.filter(|(key, _)| key != "typeID").collect::<Vec<_>>()[..] {
            [(variant, json)] => {
                self.placed(visitor.visit_enum(Variant(variant, self.inner(json))))
            }
            _ => Err(self.json.not(format_args!("one of {variants:?}"))),
        }
    }
}
