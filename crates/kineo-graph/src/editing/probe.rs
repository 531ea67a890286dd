//! Finds out what type a behaviour holds at a path, with nothing but its `Deserialize`.
//!
//! It is given a document that has only that path, and is stopped as it asks for the value at the
//! end: the method that it calls tells the type.

use std::cell::Cell;

use kineo_core::serial::register;
use serde::de::{self, DeserializeSeed, IntoDeserializer, Visitor};
use serde::{Deserializer, forward_to_deserialize_any};

use crate::behaviour::Value;
use crate::builtin;
use crate::factory::Registered;
use crate::scene_file::json::{Fault, Json, MapKey, NOWHERE, Reader};
use crate::tree::handle::REFERENCE;

/// A type, without what is inside it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(
    missing_docs,
    reason = "they are serde's, and the types that a scene file writes its own way"
)]
pub enum Kind {
    /// It does not say, as with `flatten`, `tag` and `untagged`.
    Any,
    Unit,
    Bool,
    /// With its least and greatest value.
    Integer(i128, i128),
    Float,
    Char,
    Text,
    Reference,
    Color,
    Quat,
    /// With its length.
    Vector(usize),
    Option,
    List,
    Tuple(usize),
    Map,
    /// Its fields, with their aliases.
    Struct(&'static [&'static str]),
    Enum(&'static [&'static str]),
    /// The answer to [`Step::Twice`]: the field's own name.
    Field(&'static str),
}

/// One step into a type.
#[derive(Clone, Debug)]
pub enum Step {
    /// To a struct's field, an enum's variant, or a map's value under this key.
    Named(String),
    /// Into an Option, or to the item of a list or a tuple that comes after these.
    After(Vec<Json<'static>>),
    /// To a map's key.
    Key,
    /// Gives a struct's field this value twice, to hear what it is really called.
    Twice(String, Json<'static>),
}

pub(super) fn kind(name: &str, path: &[Step]) -> Kind {
    let restore = match register::factory::<Registered<Value>>(name) {
        Ok(Some(Registered::Own(_, restore))) => *restore,
        Ok(Some(Registered::BuiltIn(name))) => builtin::restore(name),
        _ => return Kind::Any,
    };
    let found = Cell::new(Kind::Any);
    _ = restore(&mut <dyn erased_serde::Deserializer>::erase(Probe { path, found: &found }));
    found.get()
}

#[derive(Clone, Copy)]
struct Probe<'a> {
    path: &'a [Step],
    found: &'a Cell<Kind>,
}

type Probed<T> = Result<T, Fault>;

fn stop<T>() -> Probed<T> {
    Err(Fault::new(NOWHERE, ""))
}

impl<'a> Probe<'a> {
    fn end<T>(self, kind: Kind) -> Probed<T> {
        self.found.set(if self.path.is_empty() { kind } else { Kind::Any });
        stop()
    }

    fn rest(self) -> Probe<'a> {
        Probe { path: &self.path[1..], ..self }
    }

    fn items<'de, V: Visitor<'de>>(self, kind: Kind, visitor: V) -> Probed<V::Value> {
        match self.path {
            [Step::After(earlier), ..] => visitor.visit_seq(Items(earlier.iter(), self.rest())),
            _ => self.end(kind),
        }
    }

    fn entries<'de, V: Visitor<'de>>(self, kind: Kind, visitor: V) -> Probed<V::Value> {
        if self.path.is_empty() {
            return self.end(kind);
        }
        let read = visitor.visit_map(Entries(self, 2));
        if let Some(field) = read.as_ref().err().and_then(Fault::repeated) {
            self.found.set(Kind::Field(field));
        }
        read
    }
}

macro_rules! plain {
    ($($method:ident $kind:expr;)*) => {$(
        fn $method<V: Visitor<'de>>(self, _: V) -> Probed<V::Value> {
            self.end($kind)
        }
    )*};
    ($($method:ident: $integer:ty),*) => {
        plain!($($method Kind::Integer(<$integer>::MIN as i128, (<$integer>::MAX as u128).min(i128::MAX as u128) as i128);)*);
    };
}

impl<'de> Deserializer<'de> for Probe<'_> {
    type Error = Fault;

    plain! {
        deserialize_any Kind::Any;
        deserialize_unit Kind::Unit;
        deserialize_bool Kind::Bool;
        deserialize_f32 Kind::Float;
        deserialize_f64 Kind::Float;
        deserialize_char Kind::Char;
        deserialize_str Kind::Text;
        deserialize_string Kind::Text;
    }
    plain!(deserialize_i8: i8, deserialize_i16: i16, deserialize_i32: i32, deserialize_i64: i64);
    plain!(deserialize_u8: u8, deserialize_u16: u16, deserialize_u32: u32, deserialize_u64: u64);
    plain!(deserialize_i128: i128, deserialize_u128: u128);
    forward_to_deserialize_any!(bytes byte_buf identifier ignored_any);

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, _: V) -> Probed<V::Value> {
        self.end(Kind::Struct(&[]))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Probed<V::Value> {
        if self.path.is_empty() { self.end(Kind::Option) } else { visitor.visit_some(self.rest()) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &str,
        visitor: V,
    ) -> Probed<V::Value> {
        if name == REFERENCE {
            self.end(Kind::Reference)
        } else {
            visitor.visit_newtype_struct(self)
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Probed<V::Value> {
        self.items(Kind::List, visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, len: usize, visitor: V) -> Probed<V::Value> {
        self.items(Kind::Tuple(len), visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &str,
        len: usize,
        visitor: V,
    ) -> Probed<V::Value> {
        let kind = match (name, len) {
            ("Quat", 4) => Kind::Quat,
            (_, 2..=4) if name.contains("Vec") => Kind::Vector(len),
            _ => Kind::Tuple(len),
        };
        self.items(kind, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Probed<V::Value> {
        self.entries(Kind::Map, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Probed<V::Value> {
        let is_color = name == "Color" && fields == ["r", "g", "b", "a"];
        self.entries(if is_color { Kind::Color } else { Kind::Struct(fields) }, visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Probed<V::Value> {
        if self.path.is_empty() { self.end(Kind::Enum(variants)) } else { visitor.visit_enum(self) }
    }
}

struct Items<'a>(std::slice::Iter<'a, Json<'static>>, Probe<'a>);

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = Fault;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Probed<Option<S::Value>> {
        match self.0.next() {
            Some(earlier) => seed.deserialize(Reader::new(earlier)).map(Some),
            None => seed.deserialize(self.1).map(Some),
        }
    }
}

/// With how many more keys it gives.
struct Entries<'a>(Probe<'a>, u8);

impl<'de> de::MapAccess<'de> for Entries<'_> {
    type Error = Fault;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Probed<Option<S::Value>> {
        self.1 = self.1.checked_sub(1).map_or_else(stop, Ok)?;
        match &self.0.path[0] {
            Step::Named(key) | Step::Twice(key, _) => seed.deserialize(MapKey(key)).map(Some),
            _ => seed.deserialize(self.0.rest()).map(Some),
        }
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Probed<S::Value> {
        match &self.0.path[0] {
            Step::Twice(_, value) => seed.deserialize(Reader::new(value)),
            _ => seed.deserialize(self.0.rest()),
        }
    }
}

impl<'de, 'a> de::EnumAccess<'de> for Probe<'a> {
    type Error = Fault;
    type Variant = Probe<'a>;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Probed<(S::Value, Probe<'a>)> {
        let Step::Named(variant) = &self.path[0] else { return stop() };
        Ok((
            seed.deserialize(IntoDeserializer::<Fault>::into_deserializer(variant.as_str()))?,
            self.rest(),
        ))
    }
}

impl<'de> de::VariantAccess<'de> for Probe<'_> {
    type Error = Fault;

    fn unit_variant(self) -> Probed<()> {
        self.end(Kind::Unit)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Probed<S::Value> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Probed<V::Value> {
        self.deserialize_tuple(len, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Probed<V::Value> {
        self.deserialize_struct("", fields, visitor)
    }
}
