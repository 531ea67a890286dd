//! Hands serde the insides of a list, an object or an enum, and places each fault at its value.

use serde::de::{self, DeserializeSeed, IntoDeserializer, Visitor};
use serde::{Deserializer, forward_to_deserialize_any};

use super::{Fault, Reader, Value};

pub struct Items<I>(pub I);

impl<'de, 't, I: Iterator<Item = Reader<'t>>> de::SeqAccess<'de> for Items<I> {
    type Error = Fault;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        self.0.next().map(|item| item.placed(seed.deserialize(item))).transpose()
    }
}

/// The entries to come, and the value of the one whose key has been read.
pub struct Entries<'t, I>(pub I, pub Option<Reader<'t>>);

impl<'de, 't, I: Iterator<Item = (&'t str, Reader<'t>)>> de::MapAccess<'de> for Entries<'t, I> {
    type Error = Fault;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        let Some((key, value)) = self.0.next() else { return Ok(None) };
        self.1.insert(value).placed(seed.deserialize(MapKey(key))).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Fault> {
        let value = self
            .1
            .take()
            .ok_or_else(|| <Fault as de::Error>::custom("a value was read before its key"))?;
        value.placed(seed.deserialize(value))
    }
}

/// An enum's variant, and its contents.
pub struct Variant<'t>(pub &'t str, pub Reader<'t>);

impl<'de, 't> de::EnumAccess<'de> for Variant<'t> {
    type Error = Fault;
    type Variant = Reader<'t>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Reader<'t>), Fault> {
        Ok((seed.deserialize(MapKey(self.0))?, self.1))
    }
}

impl<'de> de::VariantAccess<'de> for Reader<'_> {
    type Error = Fault;

    fn unit_variant(self) -> Result<(), Fault> {
        de::Deserialize::deserialize(self)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Fault> {
        self.placed(seed.deserialize(self))
    }

    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_tuple(len, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.deserialize_struct("", fields, visitor)
    }
}

/// A key, which may stand for a number or for an enum's variant.
pub struct MapKey<'t>(pub &'t str);

macro_rules! numeric_keys {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
            Reader::new(&Value::Number(self.0.into()).into()).$method(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for MapKey<'_> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_str(self.0)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        visitor.visit_enum(self.0.into_deserializer())
    }

    numeric_keys! {
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128
        deserialize_f32 deserialize_f64
    }

    forward_to_deserialize_any! {
        bool char str string bytes byte_buf option unit unit_struct seq tuple tuple_struct map
        struct identifier ignored_any
    }
}
