//! All that serde sees of a value, with nothing rounded or merged, and its references known.

use serde::de::value::Error;
use serde::{Serialize, Serializer, ser};

use super::IdRemap;
use crate::InstanceId;
use crate::tree::handle::REFERENCE;

pub enum Data {
    Unit,
    Bool(bool),
    Unsigned(u128),
    Signed(i128),
    F32(f32),
    F64(f64),
    Char(char),
    Text(String),
    Bytes(Vec<u8>),
    Reference(InstanceId),
    Option(Option<Box<Data>>),
    List(Vec<Data>),
    /// Each key, then its value.
    Map(Vec<Data>),
    Struct(Vec<(&'static str, Data)>),
    Variant(&'static str, Option<Box<Data>>),
    /// A value that would not be written. That is a fault only once it has to be read.
    Refused(Error),
}

/// The names of the fields that lead from a struct to a value.
pub type FieldPath = Vec<&'static str>;

impl Data {
    pub fn of<T: Serialize + ?Sized>(value: &T) -> Data {
        value.serialize(DataSerializer).unwrap_or_else(Data::Refused)
    }

    /// The innermost fields of structs within structs that hold a reference which has to change.
    pub fn paths_to(&self, id_remap: &IdRemap) -> Vec<FieldPath> {
        let Data::Struct(fields) = self else {
            return Vec::from_iter(self.refers_to(id_remap).then(FieldPath::new));
        };
        let paths = fields.iter().flat_map(|(name, field)| {
            field.paths_to(id_remap).into_iter().map(move |path| [vec![*name], path].concat())
        });
        paths.collect()
    }

    fn refers_to(&self, id_remap: &IdRemap) -> bool {
        match self {
            Data::Reference(id) => id_remap.contains_key(id),
            Data::Option(Some(inner)) | Data::Variant(_, Some(inner)) => inner.refers_to(id_remap),
            Data::List(items) | Data::Map(items) => items.iter().any(|it| it.refers_to(id_remap)),
            Data::Struct(fields) => fields.iter().any(|(_, it)| it.refers_to(id_remap)),
            _ => false,
        }
    }
}

struct DataSerializer;

/// A list, a map or a struct in the making.
#[derive(Default)]
struct Compound {
    items: Vec<Data>,
    fields: Vec<(&'static str, Data)>,
    /// The enum variant that it is the contents of.
    variant: Option<&'static str>,
}

fn in_variant(variant: Option<&'static str>, data: Data) -> Result<Data, Error> {
    Ok(match variant {
        Some(variant) => Data::Variant(variant, Some(Box::new(data))),
        None => data,
    })
}

macro_rules! plain {
    ($($data:ident: $($method:ident $kind:ty),*;)*) => {$($(
        fn $method(self, value: $kind) -> Result<Data, Error> {
            Ok(Data::$data(value.into()))
        }
    )*)*};
}

macro_rules! opening {
    ($($method:ident($($unused:ty),*))* ; $($variant_method:ident)*) => {
        $(fn $method(self, $(_: $unused),*) -> Result<Compound, Error> {
            Ok(Compound::default())
        })*
        $(fn $variant_method(
            self,
            _: &'static str,
            _: u32,
            variant: &'static str,
            _: usize,
        ) -> Result<Compound, Error> {
            Ok(Compound { variant: Some(variant), ..Compound::default() })
        })*
    };
}

impl Serializer for DataSerializer {
    type Ok = Data;
    type Error = Error;
    type SerializeSeq = Compound;
    type SerializeTuple = Compound;
    type SerializeTupleStruct = Compound;
    type SerializeTupleVariant = Compound;
    type SerializeMap = Compound;
    type SerializeStruct = Compound;
    type SerializeStructVariant = Compound;

    plain! {
        Bool: serialize_bool bool;
        Unsigned: serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64,
            serialize_u128 u128;
        Signed: serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64,
            serialize_i128 i128;
        F32: serialize_f32 f32;
        F64: serialize_f64 f64;
        Char: serialize_char char;
        Text: serialize_str &str;
        Bytes: serialize_bytes &[u8];
    }

    opening! {
        serialize_seq(Option<usize>) serialize_map(Option<usize>) serialize_tuple(usize)
        serialize_tuple_struct(&'static str, usize) serialize_struct(&'static str, usize);
        serialize_tuple_variant serialize_struct_variant
    }

    fn serialize_none(self) -> Result<Data, Error> {
        Ok(Data::Option(None))
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Data, Error> {
        Ok(Data::Option(Some(Box::new(Data::of(value)))))
    }

    fn serialize_unit(self) -> Result<Data, Error> {
        Ok(Data::Unit)
    }

    fn serialize_unit_struct(self, _: &'static str) -> Result<Data, Error> {
        Ok(Data::Unit)
    }

    fn serialize_unit_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
    ) -> Result<Data, Error> {
        Ok(Data::Variant(variant, None))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        name: &'static str,
        value: &T,
    ) -> Result<Data, Error> {
        Ok(match Data::of(value) {
            Data::Unsigned(id) if name == REFERENCE => Data::Reference(InstanceId(id as u64)),
            data => data,
        })
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result<Data, Error> {
        in_variant(Some(variant), Data::of(value))
    }
}

macro_rules! lists {
    ($($kind:ident $data:ident: $($method:ident)*;)*) => {$(
        impl ser::$kind for Compound {
            type Ok = Data;
            type Error = Error;

            $(fn $method<T: Serialize + ?Sized>(&mut self, item: &T) -> Result<(), Error> {
                self.items.push(Data::of(item));
                Ok(())
            })*

            fn end(self) -> Result<Data, Error> {
                in_variant(self.variant, Data::$data(self.items))
            }
        }
    )*};
}

lists! {
    SerializeSeq List: serialize_element;
    SerializeTuple List: serialize_element;
    SerializeTupleStruct List: serialize_field;
    SerializeTupleVariant List: serialize_field;
    SerializeMap Map: serialize_key serialize_value;
}

macro_rules! structs {
    ($($kind:ident)*) => {$(
        impl ser::$kind for Compound {
            type Ok = Data;
            type Error = Error;

            fn serialize_field<T: Serialize + ?Sized>(
                &mut self,
                name: &'static str,
                value: &T,
            ) -> Result<(), Error> {
                self.fields.push((name, Data::of(value)));
                Ok(())
            }

            fn end(self) -> Result<Data, Error> {
                in_variant(self.variant, Data::Struct(self.fields))
            }
        }
    )*};
}

structs!(SerializeStruct SerializeStructVariant);
