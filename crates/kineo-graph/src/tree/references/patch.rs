//! Writes over one field of a value, from its data with new references.
//!
//! It rests on serde_derive's feature `deserialize_in_place`, with which a derived struct writes
//! each field that it is given straight to its place, and leaves the skipped ones alone.

use std::iter;

use serde::de::value::{Error, MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, IntoDeserializer, Visitor};
use serde::{Deserializer, forward_to_deserialize_any};

use super::IdRemap;
use super::data::Data;

/// Rewrites what `path` leads to in `value`, which `data` was made of. Where a struct on the way
/// cannot be written in place, as in a Box, all of that struct is made anew.
pub fn patch<T: DeserializeOwned>(
    value: &mut T,
    data: &Data,
    path: &[&'static str],
    id_remap: &IdRemap,
) -> Result<(), Error> {
    match T::deserialize_in_place(PatchDeserializer { data, path, id_remap }, value) {
        Err(error) if error == done() => Ok(()),
        result => result,
    }
}

/// Stops a struct after its one field. At the end of its fields it would reset all the others.
fn done() -> Error {
    de::Error::custom("the field has been written")
}

#[derive(Clone, Copy)]
struct PatchDeserializer<'a> {
    data: &'a Data,
    path: &'a [&'static str],
    id_remap: &'a IdRemap,
}

impl<'a> PatchDeserializer<'a> {
    fn inner(self, data: &'a Data) -> Self {
        PatchDeserializer { data, path: &[], ..self }
    }
}

impl IntoDeserializer<'_, Error> for PatchDeserializer<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for PatchDeserializer<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.data {
            Data::Unit => visitor.visit_unit(),
            Data::Bool(truth) => visitor.visit_bool(*truth),
            // Serde's buffer for `flatten`, `tag` and `untagged` takes no 128 bits.
            Data::Unsigned(wide) => match u64::try_from(*wide) {
                Ok(number) => visitor.visit_u64(number),
                Err(_) => visitor.visit_u128(*wide),
            },
            Data::Signed(wide) => match i64::try_from(*wide) {
                Ok(number) => visitor.visit_i64(number),
                Err(_) => visitor.visit_i128(*wide),
            },
            Data::F32(number) => visitor.visit_f32(*number),
            Data::F64(number) => visitor.visit_f64(*number),
            Data::Char(letter) => visitor.visit_char(*letter),
            Data::Text(text) => visitor.visit_str(text),
            Data::Bytes(bytes) => visitor.visit_bytes(bytes),
            Data::Reference(id) => visitor.visit_u64(self.id_remap.get(id).unwrap_or(id).0),
            Data::Option(None) => visitor.visit_none(),
            Data::Option(Some(inner)) => visitor.visit_some(self.inner(inner)),
            Data::List(items) => {
                visitor.visit_seq(SeqDeserializer::new(items.iter().map(|it| self.inner(it))))
            }
            Data::Map(items) => {
                let pairs = items.as_chunks().0.iter();
                let pairs = pairs.map(|[key, value]| (self.inner(key), self.inner(value)));
                visitor.visit_map(MapDeserializer::new(pairs))
            }
            Data::Struct(fields) => {
                let fields = fields.iter().map(|(name, field)| (*name, self.inner(field)));
                visitor.visit_map(MapDeserializer::new(fields))
            }
            Data::Variant(name, None) => visitor.visit_str(name),
            Data::Variant(name, Some(inner)) => {
                visitor.visit_map(MapDeserializer::new(iter::once((*name, self.inner(inner)))))
            }
            Data::Refused(error) => Err(error.clone()),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        // A visitor that writes in place has nothing to return.
        if size_of::<V::Value>() == 0
            && let (Data::Struct(fields), [wanted, path @ ..]) = (self.data, self.path)
            && let Some((name, data)) = fields.iter().find(|(name, _)| name == wanted)
        {
            return visitor
                .visit_map(OneField(Some(name), PatchDeserializer { data, path, ..self }));
        }
        self.deserialize_any(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let Data::Variant(name, inner) = self.data else { return self.deserialize_any(visitor) };
        let entry = (*name, self.inner(inner.as_deref().unwrap_or(&Data::Unit)));
        visitor.visit_enum(MapAccessDeserializer::new(MapDeserializer::new(iter::once(entry))))
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option
        unit unit_struct seq tuple tuple_struct map identifier ignored_any
    }
}

/// A field's name, until that has been read, and its value.
struct OneField<'a>(Option<&'static str>, PatchDeserializer<'a>);

impl<'de> de::MapAccess<'de> for OneField<'_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        seed.deserialize(self.0.take().ok_or_else(done)?.into_deserializer()).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(self.1)
    }
}
