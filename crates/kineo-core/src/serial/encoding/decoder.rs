//! Reads a serde value from MessagePack.

use std::mem;

use rmp::Marker;
use serde::de::value::{MapAccessDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeSeed, IntoDeserializer, Visitor};
use serde::{Deserializer, forward_to_deserialize_any};

use super::depth::Depth;
use super::{Error, SOMES, error};

pub struct Decoder<'de> {
    bytes: &'de [u8],
    depth: Depth,
    /// What is left of a counted nil once its outer `Some`s have been given.
    somes: Option<u8>,
}

/// A scalar, or the start of a larger value.
enum Token<'de> {
    /// With the number of `Some`s around it.
    Nil(u8),
    Bool(bool),
    Unsigned(u64),
    Signed(i64),
    F32(f32),
    F64(f64),
    Text(&'de str),
    Binary(&'de [u8]),
    Array(usize),
    Map(usize),
}

impl<'de> Decoder<'de> {
    pub fn new(bytes: &'de [u8]) -> Self {
        Decoder { bytes, depth: Depth::default(), somes: None }
    }

    fn take(&mut self, length: usize) -> Result<&'de [u8], Error> {
        self.bytes.split_off(..length).ok_or_else(|| error("it is cut short"))
    }

    fn number(&mut self, length: usize) -> Result<u64, Error> {
        Ok(self.take(length)?.iter().fold(0, |number, &byte| number << 8 | u64::from(byte)))
    }

    /// Takes the bytes that follow their own length.
    fn counted(&mut self, length_of_length: usize) -> Result<&'de [u8], Error> {
        let length = self.number(length_of_length)?;
        self.take(length as usize)
    }

    fn token(&mut self) -> Result<Token<'de>, Error> {
        if let Some(somes) = self.somes.take() {
            return Ok(Token::Nil(somes));
        }
        let text = |bytes| str::from_utf8(bytes).map(Token::Text).map_err(error);
        Ok(match Marker::from_u8(self.take(1)?[0]) {
            Marker::Null => Token::Nil(0),
            Marker::FixExt1 if self.bytes.first() == Some(&SOMES) => Token::Nil(self.take(2)?[1]),
            Marker::True => Token::Bool(true),
            Marker::False => Token::Bool(false),
            Marker::FixPos(number) => Token::Unsigned(number.into()),
            Marker::U8 => Token::Unsigned(self.number(1)?),
            Marker::U16 => Token::Unsigned(self.number(2)?),
            Marker::U32 => Token::Unsigned(self.number(4)?),
            Marker::U64 => Token::Unsigned(self.number(8)?),
            Marker::FixNeg(number) => Token::Signed(number.into()),
            Marker::I8 => Token::Signed((self.number(1)? as i8).into()),
            Marker::I16 => Token::Signed((self.number(2)? as i16).into()),
            Marker::I32 => Token::Signed((self.number(4)? as i32).into()),
            Marker::I64 => Token::Signed(self.number(8)? as i64),
            Marker::F32 => Token::F32(f32::from_bits(self.number(4)? as u32)),
            Marker::F64 => Token::F64(f64::from_bits(self.number(8)?)),
            Marker::FixStr(length) => text(self.take(length.into())?)?,
            Marker::Str8 => text(self.counted(1)?)?,
            Marker::Str16 => text(self.counted(2)?)?,
            Marker::Str32 => text(self.counted(4)?)?,
            Marker::Bin8 => Token::Binary(self.counted(1)?),
            Marker::Bin16 => Token::Binary(self.counted(2)?),
            Marker::Bin32 => Token::Binary(self.counted(4)?),
            Marker::FixArray(length) => Token::Array(length.into()),
            Marker::Array16 => Token::Array(self.number(2)? as usize),
            Marker::Array32 => Token::Array(self.number(4)? as usize),
            Marker::FixMap(length) => Token::Map(length.into()),
            Marker::Map16 => Token::Map(self.number(2)? as usize),
            Marker::Map32 => Token::Map(self.number(4)? as usize),
            other => return Err(error(format_args!("{other:?} starts no value"))),
        })
    }

    fn at_depth<T>(&mut self, depth: Depth, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = mem::replace(&mut self.depth, depth);
        let value = read(self);
        self.depth = outer;
        value
    }

    /// Has `read` take all of the next `length` items.
    fn items<T>(
        &mut self,
        length: usize,
        depth: Depth,
        read: impl FnOnce(&mut Items<'_, 'de>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.at_depth(depth, |decoder| {
            let mut items = Items { decoder, left: length };
            let value = read(&mut items)?;
            match items.left {
                0 => Ok(value),
                left => Err(error(format_args!("it has {length} items, not {}", length - left))),
            }
        })
    }

    fn some<V: Visitor<'de>>(&mut self, visitor: V) -> Result<V::Value, Error> {
        self.at_depth(self.depth.in_wrapper()?, |decoder| visitor.visit_some(decoder))
    }

    fn visit<V: Visitor<'de>>(&mut self, token: Token<'de>, visitor: V) -> Result<V::Value, Error> {
        match token {
            Token::Nil(0) => visitor.visit_unit(),
            Token::Nil(somes) => {
                self.somes = Some(somes - 1);
                self.some(visitor)
            }
            Token::Bool(value) => visitor.visit_bool(value),
            Token::Unsigned(value) => visitor.visit_u64(value),
            Token::Signed(value) => visitor.visit_i64(value),
            Token::F32(value) => visitor.visit_f32(value),
            Token::F64(value) => visitor.visit_f64(value),
            Token::Text(text) => visitor.visit_borrowed_str(text),
            Token::Binary(bytes) => visitor.visit_borrowed_bytes(bytes),
            Token::Array(length) => {
                self.items(length, self.depth.in_level()?, |items| visitor.visit_seq(items))
            }
            Token::Map(length) => {
                self.items(length, self.depth.in_level()?, |items| visitor.visit_map(items))
            }
        }
    }
}

macro_rules! wide_numbers {
    ($($method:ident $visit:ident $kind:ty),*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            match self.token()? {
                Token::Binary(bytes) if let Ok(bytes) = bytes.try_into() => {
                    visitor.$visit(<$kind>::from_be_bytes(bytes))
                }
                token => self.visit(token, visitor),
            }
        }
    )*};
}

impl<'de> Deserializer<'de> for &mut Decoder<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let token = self.token()?;
        self.visit(token, visitor)
    }

    wide_numbers!(deserialize_i128 visit_i128 i128, deserialize_u128 visit_u128 u128);

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let before = self.bytes;
        match self.token()? {
            Token::Nil(0) => visitor.visit_none(),
            token @ Token::Nil(_) => self.visit(token, visitor),
            _ => {
                self.bytes = before;
                self.some(visitor)
            }
        }
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.token()? {
            Token::Array(0) => visitor.visit_unit(),
            token => self.visit(token, visitor),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    /// A list may have been saved as bytes.
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.token()? {
            Token::Binary(bytes) => visitor.visit_seq(SeqDeserializer::new(bytes.iter().copied())),
            token => self.visit(token, visitor),
        }
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.token()? {
            Token::Text(variant) => visitor.visit_enum(variant.into_deserializer()),
            // A number that has become an enum counts its variants.
            Token::Unsigned(index) if let Ok(index) = u32::try_from(index) => {
                visitor.visit_enum(index.into_deserializer())
            }
            Token::Map(1) => self.items(1, self.depth.in_wrapper()?, |items| {
                visitor.visit_enum(MapAccessDeserializer::new(items))
            }),
            token => self.visit(token, visitor),
        }
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit
        tuple_struct map struct identifier ignored_any
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

/// The rest of an array, or of a map's entries.
struct Items<'a, 'de> {
    decoder: &'a mut Decoder<'de>,
    left: usize,
}

impl<'de> de::SeqAccess<'de> for Items<'_, 'de> {
    type Error = Error;

    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, Error> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        self.left = left;
        seed.deserialize(&mut *self.decoder).map(Some)
    }

    /// No more than the bytes could hold, whatever a damaged file declares.
    fn size_hint(&self) -> Option<usize> {
        Some(self.left.min(self.decoder.bytes.len()))
    }
}

impl<'de> de::MapAccess<'de> for Items<'_, 'de> {
    type Error = Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Error> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Error> {
        seed.deserialize(&mut *self.decoder)
    }

    fn size_hint(&self) -> Option<usize> {
        de::SeqAccess::size_hint(self)
    }
}
