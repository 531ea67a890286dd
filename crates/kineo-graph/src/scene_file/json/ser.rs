//! Any serde value to a tree.

use std::borrow::Cow;

use kineo_core::serial::digest::is_hash_set;
use serde::ser::{self, Error as _};
use serde::{Serialize, Serializer};

use super::{Fault, Field, Json, Key, Value};

/// What a tree is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// To be printed. What JSON cannot hold is a fault.
    File,
    /// Only to be read or compared. It takes any float, and leaves out the other fields that JSON
    /// cannot hold.
    Memory,
}

type Made = Result<Json<'static>, Fault>;

pub fn to_json(value: &impl Serialize) -> Made {
    to_json_in(Form::File, value)
}

pub fn to_json_in(form: Form, value: &impl Serialize) -> Made {
    value.serialize(Writer(form))
}

#[derive(Clone, Copy)]
struct Writer(Form);

/// A list or an object in the making.
struct Open {
    writer: Writer,
    items: Vec<Json<'static>>,
    fields: Vec<Field<'static>>,
    /// The enum variant that it is the contents of.
    variant: Option<&'static str>,
    key: Cow<'static, str>,
    is_color: bool,
}

impl Writer {
    fn open(self, variant: Option<&'static str>) -> Result<Open, Fault> {
        let (items, fields, key) = Default::default();
        Ok(Open { writer: self, items, fields, variant, key, is_color: false })
    }

    /// `Debug` gives the fewest digits that read back exactly.
    fn float(self, number: impl std::fmt::Debug, finite: bool) -> Made {
        match finite || self.0 == Form::Memory {
            true => Ok(Value::Number(format!("{number:?}").into()).into()),
            false => Err(Fault::custom(format_args!("JSON cannot hold {number:?}"))),
        }
    }
}

fn length_and_text(json: &Json) -> (usize, String) {
    let mut text = String::new();
    super::print(json, 0, &mut text);
    (text.len(), text)
}

fn in_variant(variant: Option<&'static str>, value: Value<'static>) -> Made {
    Ok(match variant {
        Some(variant) => Value::Object(vec![(variant.into(), value.into())]).into(),
        None => value.into(),
    })
}

macro_rules! integers {
    ($($method:ident $kind:ty)*) => {$(
        fn $method(self, number: $kind) -> Made {
            Ok(Json::number(number))
        }
    )*};
}

impl Serializer for Writer {
    type Ok = Json<'static>;
    type Error = Fault;
    type SerializeSeq = Open;
    type SerializeTuple = Open;
    type SerializeTupleStruct = Open;
    type SerializeTupleVariant = Open;
    type SerializeMap = Open;
    type SerializeStruct = Open;
    type SerializeStructVariant = Open;

    integers! {
        serialize_i8 i8 serialize_i16 i16 serialize_i32 i32 serialize_i64 i64 serialize_i128 i128
        serialize_u8 u8 serialize_u16 u16 serialize_u32 u32 serialize_u64 u64 serialize_u128 u128
    }

    fn serialize_bool(self, truth: bool) -> Made {
        Ok(Value::Bool(truth).into())
    }

    fn serialize_f32(self, number: f32) -> Made {
        self.float(number, number.is_finite())
    }

    fn serialize_f64(self, number: f64) -> Made {
        self.float(number, number.is_finite())
    }

    fn serialize_char(self, letter: char) -> Made {
        Ok(Json::text(letter.to_string()))
    }

    fn serialize_str(self, text: &str) -> Made {
        Ok(Json::text(text.to_owned()))
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Made {
        self.collect_seq(bytes)
    }

    fn serialize_none(self) -> Made {
        Ok(Value::Null.into())
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Made {
        match value.serialize(self)? {
            Json { value: Value::Null, .. } => Err(Fault::custom(
                "JSON cannot tell Some(None) or Some(()) from None; use an enum in its place",
            )),
            json => Ok(json),
        }
    }

    fn serialize_unit(self) -> Made {
        Ok(Value::Null.into())
    }

    fn serialize_unit_struct(self, _: &'static str) -> Made {
        Ok(Value::Object(Vec::new()).into())
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Made {
        Ok(Json::text(variant))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, value: &T) -> Made {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Made {
        in_variant(Some(variant), value.serialize(self)?.value)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Open, Fault> {
        self.open(None)
    }

    /// A `HashSet` is sorted, or the file would change at each saving. Shorter texts come first,
    /// which puts whole numbers in their order.
    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Made {
        let mut list = self.open(None)?;
        items
            .into_iter()
            .try_for_each(|it| ser::SerializeSeq::serialize_element(&mut list, &it))?;
        if is_hash_set::<I>() {
            list.items.sort_by_cached_key(length_and_text);
        }
        ser::SerializeSeq::end(list)
    }

    fn serialize_tuple(self, _: usize) -> Result<Open, Fault> {
        self.open(None)
    }

    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Open, Fault> {
        self.open(None)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Open, Fault> {
        self.open(Some(variant))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Open, Fault> {
        self.open(None)
    }

    fn serialize_struct(self, name: &'static str, _: usize) -> Result<Open, Fault> {
        Ok(Open { is_color: name == "Color", ..self.open(None)? })
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Open, Fault> {
        self.open(Some(variant))
    }
}

macro_rules! lists {
    ($($kind:ident $method:ident)*) => {$(
        impl ser::$kind for Open {
            type Ok = Json<'static>;
            type Error = Fault;

            fn $method<T: Serialize + ?Sized>(&mut self, item: &T) -> Result<(), Fault> {
                let index = Key::Index(self.items.len() as u32);
                self.items.push(item.serialize(self.writer).map_err(|it| it.inside(index))?);
                Ok(())
            }

            fn end(self) -> Made {
                in_variant(self.variant, Value::List(self.items))
            }
        }
    )*};
}

lists! {
    SerializeSeq serialize_element SerializeTuple serialize_element
    SerializeTupleStruct serialize_field SerializeTupleVariant serialize_field
}

impl ser::SerializeMap for Open {
    type Ok = Json<'static>;
    type Error = Fault;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Fault> {
        self.key = match key.serialize(self.writer)?.value {
            Value::Text(text) | Value::Number(text) => text,
            _ => return Err(Fault::custom("a map's keys must be strings or numbers in JSON")),
        };
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Fault> {
        let key = std::mem::take(&mut self.key);
        let json =
            value.serialize(self.writer).map_err(|it| it.inside(Key::Field(key.to_string())));
        self.fields.push((key, json?));
        Ok(())
    }

    fn end(self) -> Made {
        let mut keys = Vec::from_iter(self.fields.iter().map(|(key, _)| key));
        keys.sort_unstable();
        match keys.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) => Err(Fault::custom(format_args!("two fields have the key {:?}", pair[0]))),
            None => self.object(),
        }
    }
}

impl Open {
    fn object(self) -> Made {
        if self.is_color && self.fields.iter().map(|(key, _)| key).eq(super::de::CHANNELS) {
            return Ok(Value::List(self.fields.into_iter().map(|(_, json)| json).collect()).into());
        }
        in_variant(self.variant, Value::Object(self.fields))
    }
}

macro_rules! structs {
    ($($kind:ident)*) => {$(
        impl ser::$kind for Open {
            type Ok = Json<'static>;
            type Error = Fault;

            fn serialize_field<T: Serialize + ?Sized>(
                &mut self,
                key: &'static str,
                value: &T,
            ) -> Result<(), Fault> {
                self.key = key.into();
                let written = ser::SerializeMap::serialize_value(self, value);
                if self.writer.0 == Form::Memory { Ok(()) } else { written }
            }

            fn end(self) -> Made {
                self.object()
            }
        }
    )*};
}

structs!(SerializeStruct SerializeStructVariant);
