//! Any serde value as JSON, for `--dump-model`, with nothing lost that plain JSON has no form for.
//! The manual's page on the command line lists the forms.

use serde::ser::{self, Error};
use serde::{Serialize, Serializer};

/// Fails only if the value's own `Serialize` does.
pub fn to_json(value: &dyn erased_serde::Serialize) -> Result<String, serde_json::Error> {
    serde_json::to_string_pretty(&exact(value)).map(|json| json + "\n")
}

/// A value, or the serializer that writes it, inside so many `Some`s that are not written yet.
struct Exact<T> {
    inner: T,
    somes: usize,
}

fn exact<T>(inner: T) -> Exact<T> {
    Exact { inner, somes: 0 }
}

impl<T: Serialize> Serialize for Exact<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.inner.serialize(Exact { inner: serializer, somes: self.somes })
    }
}

macro_rules! scalars {
    ($($method:ident $kind:ty),*) => {$(
        fn $method(self, value: $kind) -> Result<S::Ok, S::Error> {
            self.inner.$method(value)
        }
    )*};
}

macro_rules! compounds {
    ($($method:ident($($name:ident: $kind:ty),*) $made:ident;)*) => {$(
        type $made = Exact<S::$made>;

        fn $method(self, $($name: $kind),*) -> Result<Self::$made, S::Error> {
            self.inner.$method($($name),*).map(exact)
        }
    )*};
}

type Name = &'static str;

impl<S: Serializer> Serializer for Exact<S> {
    type Ok = S::Ok;
    type Error = S::Error;

    scalars!(serialize_bool bool, serialize_char char, serialize_str &str, serialize_bytes &[u8]);
    scalars!(serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64);
    scalars!(serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64);
    scalars!(serialize_i128 i128, serialize_u128 u128);

    compounds! {
        serialize_seq(length: Option<usize>) SerializeSeq;
        serialize_tuple(length: usize) SerializeTuple;
        serialize_tuple_struct(name: Name, length: usize) SerializeTupleStruct;
        serialize_tuple_variant(name: Name, at: u32, variant: Name, length: usize) SerializeTupleVariant;
        serialize_map(length: Option<usize>) SerializeMap;
        serialize_struct(name: Name, length: usize) SerializeStruct;
        serialize_struct_variant(name: Name, at: u32, variant: Name, length: usize) SerializeStructVariant;
    }

    fn serialize_f32(self, value: f32) -> Result<S::Ok, S::Error> {
        if value.is_finite() {
            self.inner.serialize_f32(value)
        } else {
            self.serialize_f64(value.into())
        }
    }

    fn serialize_f64(self, value: f64) -> Result<S::Ok, S::Error> {
        match value {
            f64::INFINITY => self.inner.serialize_str("Infinity"),
            f64::NEG_INFINITY => self.inner.serialize_str("-Infinity"),
            _ if value.is_nan() => self.inner.serialize_str("NaN"),
            _ => self.inner.serialize_f64(value),
        }
    }

    fn serialize_none(self) -> Result<S::Ok, S::Error> {
        self.serialize_unit()
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<S::Ok, S::Error> {
        value.serialize(Exact { somes: self.somes + 1, ..self })
    }

    fn serialize_unit(self) -> Result<S::Ok, S::Error> {
        let wrapped = |inner, _| serde_json::Value::from_iter([("Some", inner)]);
        (0..self.somes).fold(serde_json::Value::Null, wrapped).serialize(self.inner)
    }

    fn serialize_unit_struct(self, _: Name) -> Result<S::Ok, S::Error> {
        self.serialize_unit()
    }

    fn serialize_unit_variant(self, _: Name, _: u32, variant: Name) -> Result<S::Ok, S::Error> {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: Name,
        value: &T,
    ) -> Result<S::Ok, S::Error> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        name: Name,
        at: u32,
        variant: Name,
        value: &T,
    ) -> Result<S::Ok, S::Error> {
        self.inner.serialize_newtype_variant(name, at, variant, &exact(value))
    }
}

impl<S: ser::SerializeMap> ser::SerializeMap for Exact<S> {
    type Ok = S::Ok;
    type Error = S::Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), S::Error> {
        let json = serde_json::to_string(&exact(key)).map_err(Error::custom)?;
        self.inner.serialize_key(&serde_json::from_str::<String>(&json).unwrap_or(json))
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), S::Error> {
        self.inner.serialize_value(&exact(value))
    }

    fn end(self) -> Result<S::Ok, S::Error> {
        self.inner.end()
    }
}

macro_rules! items {
    ($($kind:ident $method:ident $($name:ident)?),*) => {$(
        impl<S: ser::$kind> ser::$kind for Exact<S> {
            type Ok = S::Ok;
            type Error = S::Error;

            fn $method<T: Serialize + ?Sized>(
                &mut self,
                $($name: Name,)?
                value: &T,
            ) -> Result<(), S::Error> {
                self.inner.$method($($name,)? &exact(value))
            }

            fn end(self) -> Result<S::Ok, S::Error> {
                self.inner.end()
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

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use kineo_core::{Draw, Input, Key, Mesh, Scene};

    use super::*;

    fn compact(value: impl Serialize) -> String {
        to_json(&value).unwrap().split_whitespace().collect()
    }

    #[test]
    fn what_json_can_hold_is_written_as_usual() {
        let scene = Scene::default().with(Draw::new(1, Mesh::CUBE));
        let maps = (BTreeMap::from([(-1, 0.1_f32)]), BTreeMap::from([("a \"b\"", u128::MAX)]));
        let value = (scene, Input::default().with_pressed(Key::A), maps, Some(Some(1)), None::<u8>);
        assert_eq!(to_json(&value).unwrap(), serde_json::to_string_pretty(&value).unwrap() + "\n");
    }

    #[test]
    fn what_it_cannot_is_kept_apart_from_null() {
        let numbers = (f32::NAN, Some(f32::INFINITY), Ok::<_, ()>([f64::NEG_INFINITY]));
        assert_eq!(compact(numbers), r#"["NaN","Infinity",{"Ok":["-Infinity"]}]"#);
        let options = [None, Some(None), Some(Some(()))];
        assert_eq!(compact(options), r#"[null,{"Some":null},{"Some":{"Some":null}}]"#);
        let keys =
            (BTreeMap::from([((1, "a"), 2)]), BTreeMap::from([(None, 3), (Some(Key::A), 4)]));
        assert_eq!(compact(keys), r#"[{"[1,\"a\"]":2},{"null":3,"A":4}]"#);
    }
}
