//! Any serde value to a tree.

use std::borrow::Cow;

use kineo_core::digest::is_hash_set;
use serde::ser::{self, Error as _};
use serde::{Serialize, Serializer};

use super::{Fault, Field, Json, Key, Value, from_json};
use crate::InstanceId;
use crate::handle::REFERENCE;

/// Gives what each reference is written as.
pub type Follow<'f> = &'f dyn Fn(InstanceId) -> InstanceId;

type Made = Result<Json<'static>, Fault>;

pub fn to_json(value: &impl Serialize) -> Made {
    to_json_following(value, &|id| id)
}

pub fn to_json_following(value: &impl Serialize, follow: Follow) -> Made {
    value.serialize(Writer(follow))
}

#[derive(Clone, Copy)]
struct Writer<'f>(Follow<'f>);

/// A list or an object in the making.
struct Open<'f> {
    writer: Writer<'f>,
    items: Vec<Json<'static>>,
    fields: Vec<Field<'static>>,
    /// The enum variant that it is the contents of.
    variant: Option<&'static str>,
    key: Cow<'static, str>,
    is_color: bool,
}

impl<'f> Writer<'f> {
    fn open(self, variant: Option<&'static str>) -> Result<Open<'f>, Fault> {
        let (items, fields, key) = Default::default();
        Ok(Open { writer: self, items, fields, variant, key, is_color: false })
    }
}

/// `Debug` gives the fewest digits that read back exactly.
fn float(number: impl std::fmt::Debug, finite: bool) -> Made {
    match finite {
        true => Ok(Value::Number(format!("{number:?}").into()).into()),
        false => Err(Fault::custom(format_args!("JSON cannot hold {number:?}"))),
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

impl<'f> Serializer for Writer<'f> {
    type Ok = Json<'static>;
    type Error = Fault;
    type SerializeSeq = Open<'f>;
    type SerializeTuple = Open<'f>;
    type SerializeTupleStruct = Open<'f>;
    type SerializeTupleVariant = Open<'f>;
    type SerializeMap = Open<'f>;
    type SerializeStruct = Open<'f>;
    type SerializeStructVariant = Open<'f>;

    integers! {
        serialize_i8 i8 serialize_i16 i16 serialize_i32 i32 serialize_i64 i64 serialize_i128 i128
        serialize_u8 u8 serialize_u16 u16 serialize_u32 u32 serialize_u64 u64 serialize_u128 u128
    }

    fn serialize_bool(self, truth: bool) -> Made {
        Ok(Value::Bool(truth).into())
    }

    fn serialize_f32(self, number: f32) -> Made {
        float(number, number.is_finite())
    }

    fn serialize_f64(self, number: f64) -> Made {
        float(number, number.is_finite())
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
        value.serialize(self)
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

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        name: &'static str,
        value: &T,
    ) -> Made {
        let json = value.serialize(self)?;
        if name == REFERENCE { Ok(Json::number(self.0(from_json(&json)?))) } else { Ok(json) }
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

    fn serialize_seq(self, _: Option<usize>) -> Result<Open<'f>, Fault> {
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

    fn serialize_tuple(self, _: usize) -> Result<Open<'f>, Fault> {
        self.open(None)
    }

    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Open<'f>, Fault> {
        self.open(None)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Open<'f>, Fault> {
        self.open(Some(variant))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Open<'f>, Fault> {
        self.open(None)
    }

    fn serialize_struct(self, name: &'static str, _: usize) -> Result<Open<'f>, Fault> {
        Ok(Open { is_color: name == "Color", ..self.open(None)? })
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Open<'f>, Fault> {
        self.open(Some(variant))
    }
}

macro_rules! lists {
    ($($kind:ident $method:ident)*) => {$(
        impl ser::$kind for Open<'_> {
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

impl ser::SerializeMap for Open<'_> {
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
        if self.is_color && self.fields.iter().map(|(key, _)| key).eq(super::de::CHANNELS) {
            return Ok(Value::List(self.fields.into_iter().map(|(_, json)| json).collect()).into());
        }
        in_variant(self.variant, Value::Object(self.fields))
    }
}

macro_rules! structs {
    ($($kind:ident)*) => {$(
        impl ser::$kind for Open<'_> {
            type Ok = Json<'static>;
            type Error = Fault;

            fn serialize_field<T: Serialize + ?Sized>(
                &mut self,
                key: &'static str,
                value: &T,
            ) -> Result<(), Fault> {
                self.key = key.into();
                ser::SerializeMap::serialize_value(self, value)
            }

            fn end(self) -> Made {
                ser::SerializeMap::end(self)
            }
        }
    )*};
}

structs!(SerializeStruct SerializeStructVariant);
