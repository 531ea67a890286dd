//! Writes a serde value as MessagePack.

use std::mem;

use rmp::encode as write;
use serde::{Serialize, Serializer, ser};

use super::depth::{Depth, too_deep};
use super::{Error, SOMES, error};

const NIL: u8 = 0xc0;
const FIXEXT_1: u8 = 0xd4;

type Written = Result<(), Error>;

#[derive(Default)]
pub struct Encoder {
    bytes: Vec<u8>,
    depth: Depth,
}

#[derive(Clone, Copy)]
enum Kind {
    Array,
    Map,
}

fn written<T, E: std::fmt::Display>(result: Result<T, E>) -> Written {
    result.map(drop).map_err(error)
}

fn write_header(bytes: &mut Vec<u8>, kind: Kind, length: usize) -> Written {
    let length = u32::try_from(length).map_err(|_| error("it has over 2³² items"))?;
    written(match kind {
        Kind::Array => write::write_array_len(bytes, length),
        Kind::Map => write::write_map_len(bytes, length),
    })
}

impl Encoder {
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    /// Goes into a `Some` or a variant, and gives the depth outside it.
    fn wrap(&mut self) -> Result<Depth, Error> {
        let inner = self.depth.in_wrapper()?;
        Ok(mem::replace(&mut self.depth, inner))
    }

    fn open_variant(&mut self, variant: &str) -> Result<Depth, Error> {
        write_header(&mut self.bytes, Kind::Map, 1)?;
        self.serialize_str(variant)?;
        self.wrap()
    }

    fn open(&mut self, kind: Kind, expected: usize) -> Result<Items<'_>, Error> {
        let (outer, start) = (self.depth, self.bytes.len());
        self.depth = outer.in_level()?;
        write_header(&mut self.bytes, kind, expected)?;
        let header = start..self.bytes.len();
        Ok(Items { encoder: self, kind, header, expected, count: 0, outer })
    }

    /// If the value from `start` on would be read as a `None`, counts a `Some` around it.
    fn mark_some(&mut self, start: usize) -> Written {
        let somes = match self.bytes[start..] {
            [NIL] => 1,
            [FIXEXT_1, SOMES, inner] => inner.checked_add(1).ok_or_else(too_deep)?,
            _ => return Ok(()),
        };
        self.bytes.splice(start.., [FIXEXT_1, SOMES, somes]);
        Ok(())
    }
}

/// An array or a map that is being written.
pub struct Items<'a> {
    encoder: &'a mut Encoder,
    kind: Kind,
    /// Where its length is, which is written again if `count` does not come to `expected`.
    header: std::ops::Range<usize>,
    expected: usize,
    count: usize,
    outer: Depth,
}

impl Items<'_> {
    fn close(self) -> Written {
        self.encoder.depth = self.outer;
        if self.count != self.expected {
            let mut header = Vec::new();
            write_header(&mut header, self.kind, self.count)?;
            self.encoder.bytes.splice(self.header, header);
        }
        Ok(())
    }
}

macro_rules! scalars {
    ($($method:ident($kind:ty) $write:ident),*) => {$(
        fn $method(self, value: $kind) -> Written {
            written(write::$write(&mut self.bytes, value.into()))
        }
    )*};
}

impl<'a> Serializer for &'a mut Encoder {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Items<'a>;
    type SerializeTuple = Items<'a>;
    type SerializeTupleStruct = Items<'a>;
    type SerializeTupleVariant = Items<'a>;
    type SerializeMap = Items<'a>;
    type SerializeStruct = Items<'a>;
    type SerializeStructVariant = Items<'a>;

    scalars! {
        serialize_i8(i8) write_sint, serialize_i16(i16) write_sint,
        serialize_i32(i32) write_sint, serialize_i64(i64) write_sint,
        serialize_u8(u8) write_uint, serialize_u16(u16) write_uint,
        serialize_u32(u32) write_uint, serialize_u64(u64) write_uint,
        serialize_f32(f32) write_f32, serialize_f64(f64) write_f64,
        serialize_bool(bool) write_bool, serialize_str(&str) write_str,
        serialize_bytes(&[u8]) write_bin
    }

    fn serialize_i128(self, value: i128) -> Written {
        self.serialize_bytes(&value.to_be_bytes())
    }

    fn serialize_u128(self, value: u128) -> Written {
        self.serialize_bytes(&value.to_be_bytes())
    }

    fn serialize_char(self, value: char) -> Written {
        self.serialize_str(value.encode_utf8(&mut [0; 4]))
    }

    fn serialize_none(self) -> Written {
        self.serialize_unit()
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Written {
        let (start, outer) = (self.bytes.len(), self.wrap()?);
        value.serialize(&mut *self)?;
        self.depth = outer;
        self.mark_some(start)
    }

    fn serialize_unit(self) -> Written {
        self.bytes.push(NIL);
        Ok(())
    }

    fn serialize_unit_struct(self, _: &str) -> Written {
        self.serialize_unit()
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &str) -> Written {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Written {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        variant: &str,
        value: &T,
    ) -> Written {
        let outer = self.open_variant(variant)?;
        value.serialize(&mut *self)?;
        self.depth = outer;
        Ok(())
    }

    fn serialize_seq(self, length: Option<usize>) -> Result<Items<'a>, Error> {
        self.open(Kind::Array, length.unwrap_or(0))
    }

    fn serialize_tuple(self, length: usize) -> Result<Items<'a>, Error> {
        self.open(Kind::Array, length)
    }

    fn serialize_tuple_struct(self, _: &str, length: usize) -> Result<Items<'a>, Error> {
        self.open(Kind::Array, length)
    }

    fn serialize_tuple_variant(
        self,
        _: &str,
        _: u32,
        variant: &str,
        length: usize,
    ) -> Result<Items<'a>, Error> {
        let outer = self.open_variant(variant)?;
        Ok(Items { outer, ..self.open(Kind::Array, length)? })
    }

    fn serialize_map(self, length: Option<usize>) -> Result<Items<'a>, Error> {
        self.open(Kind::Map, length.unwrap_or(0))
    }

    fn serialize_struct(self, _: &str, length: usize) -> Result<Items<'a>, Error> {
        self.open(Kind::Map, length)
    }

    fn serialize_struct_variant(
        self,
        _: &str,
        _: u32,
        variant: &str,
        length: usize,
    ) -> Result<Items<'a>, Error> {
        let outer = self.open_variant(variant)?;
        Ok(Items { outer, ..self.open(Kind::Map, length)? })
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

impl ser::SerializeMap for Items<'_> {
    type Ok = ();
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Written {
        key.serialize(&mut *self.encoder)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Written {
        self.count += 1;
        value.serialize(&mut *self.encoder)
    }

    fn end(self) -> Written {
        self.close()
    }
}

macro_rules! items {
    ($($kind:ident $method:ident $($name:ident)?),*) => {$(
        impl ser::$kind for Items<'_> {
            type Ok = ();
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(
                &mut self,
                $($name: &'static str,)?
                value: &T,
            ) -> Written {
                $(self.encoder.serialize_str($name)?;)?
                ser::SerializeMap::serialize_value(self, value)
            }

            fn end(self) -> Written {
                self.close()
            }
        }
    )*};
}

items! {
    SerializeSeq serialize_element,
    SerializeTuple serialize_element,
    SerializeTupleStruct serialize_field,
    SerializeTupleVariant serialize_field,
    SerializeStruct serialize_field name,
    SerializeStructVariant serialize_field name
}
