//! The serde format that writes nothing, and mixes all into one word.

use std::fmt;

use serde::{Serialize, Serializer, ser};

use super::{Digest, is_hash_set};

/// The name of a tuple that holds the hash of a part, and whose length is the work that it took.
const PART: &str = "kineo.digest.Part";

/// Whether values are being hashed.
pub fn is_mixer<S>() -> bool {
    typeid::of::<S>() == typeid::of::<&mut Mixer>()
}

/// Gives a Mixer a part that has been hashed by itself, under a name.
pub fn mix_part<S: Serializer>(name: &str, part: Digest, mixer: S) -> Result<S::Ok, S::Error> {
    mix_after_work(&(name, part.hash), part.words, mixer)
}

/// Gives a Mixer a value that took so many words to work out.
pub fn mix_after_work<S: Serializer>(
    value: &impl Serialize,
    words: u64,
    mixer: S,
) -> Result<S::Ok, S::Error> {
    let mut fields = mixer.serialize_tuple_struct(PART, words as usize)?;
    ser::SerializeTupleStruct::serialize_field(&mut fields, value)?;
    ser::SerializeTupleStruct::end(fields)
}

#[derive(Debug)]
pub struct Fault(pub String);

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Fault {}

impl ser::Error for Fault {
    fn custom<T: fmt::Display>(cause: T) -> Self {
        Fault(cause.to_string())
    }
}

type Mixed = Result<(), Fault>;

#[derive(Default)]
pub struct Mixer {
    pub state: u64,
    pub words: u64,
}

impl Mixer {
    /// Each stage can be undone, so two values that differ in one word never hash alike.
    #[inline]
    fn word(&mut self, word: u64) -> Mixed {
        let spread = (self.state ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        self.state = (spread ^ spread >> 29).wrapping_add(0x2545_f491_4f6c_dd1d);
        self.words += 1;
        Ok(())
    }

    fn bytes(&mut self, bytes: &[u8]) -> Mixed {
        for part in bytes.chunks(8) {
            let mut word = [0; 8];
            word[..part.len()].copy_from_slice(part);
            self.word(u64::from_le_bytes(word))?;
        }
        self.word(bytes.len() as u64)
    }

    #[inline]
    fn parts(&mut self) -> Result<Parts<'_>, Fault> {
        Ok(Parts { outer: self.state, mixer: self, total: 0 })
    }
}

/// Mixes what a compound value holds.
pub struct Parts<'a> {
    mixer: &'a mut Mixer,
    outer: u64,
    /// A list's length, or the sum of the hashes of a map's entries.
    total: u64,
}

impl Parts<'_> {
    #[inline]
    fn end_entry(&mut self) -> Mixed {
        // Without this round, entries that trade their last words could keep their sum.
        self.mixer.word(self.mixer.state >> 32)?;
        self.total = self.total.wrapping_add(self.mixer.state);
        Ok(())
    }
}

macro_rules! words {
    ($($method:ident $kind:ty),*) => {$(
        #[inline]
        fn $method(self, value: $kind) -> Mixed {
            self.word(value as u64)
        }
    )*};
}

impl<'a> Serializer for &'a mut Mixer {
    type Ok = ();
    type Error = Fault;
    type SerializeSeq = Parts<'a>;
    type SerializeTuple = Parts<'a>;
    type SerializeTupleStruct = Parts<'a>;
    type SerializeTupleVariant = Parts<'a>;
    type SerializeMap = Parts<'a>;
    type SerializeStruct = Parts<'a>;
    type SerializeStructVariant = Parts<'a>;

    words!(serialize_bool bool, serialize_char char);
    words!(serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64);
    words!(serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64);

    fn serialize_i128(self, value: i128) -> Mixed {
        self.bytes(&value.to_le_bytes())
    }

    fn serialize_u128(self, value: u128) -> Mixed {
        self.bytes(&value.to_le_bytes())
    }

    #[inline]
    fn serialize_f32(self, value: f32) -> Mixed {
        self.word(if value.is_nan() { u64::MAX } else { value.to_bits().into() })
    }

    #[inline]
    fn serialize_f64(self, value: f64) -> Mixed {
        self.word(if value.is_nan() { u64::MAX } else { value.to_bits() })
    }

    fn serialize_str(self, value: &str) -> Mixed {
        self.bytes(value.as_bytes())
    }

    fn serialize_bytes(self, value: &[u8]) -> Mixed {
        self.bytes(value)
    }

    #[inline]
    fn serialize_none(self) -> Mixed {
        self.word(0)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Mixed {
        self.word(1)?;
        value.serialize(self)
    }

    fn serialize_unit(self) -> Mixed {
        Ok(())
    }

    fn serialize_unit_struct(self, _: &str) -> Mixed {
        Ok(())
    }

    /// By its name, so that an enum may be reordered or grow.
    fn serialize_unit_variant(self, _: &str, _: u32, variant: &str) -> Mixed {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Mixed {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        variant: &str,
        value: &T,
    ) -> Mixed {
        self.serialize_str(variant)?;
        value.serialize(self)
    }

    #[inline]
    fn serialize_seq(self, _: Option<usize>) -> Result<Parts<'a>, Fault> {
        self.parts()
    }

    #[inline]
    fn serialize_tuple(self, _: usize) -> Result<Parts<'a>, Fault> {
        self.parts()
    }

    #[inline]
    fn serialize_tuple_struct(self, name: &str, length: usize) -> Result<Parts<'a>, Fault> {
        if name == PART {
            self.words += length as u64;
        }
        self.parts()
    }

    fn serialize_tuple_variant(
        self,
        _: &str,
        _: u32,
        variant: &str,
        _: usize,
    ) -> Result<Parts<'a>, Fault> {
        self.serialize_str(variant)?;
        self.parts()
    }

    #[inline]
    fn serialize_map(self, _: Option<usize>) -> Result<Parts<'a>, Fault> {
        self.parts()
    }

    #[inline]
    fn serialize_struct(self, _: &str, _: usize) -> Result<Parts<'a>, Fault> {
        self.parts()
    }

    fn serialize_struct_variant(
        self,
        _: &str,
        _: u32,
        variant: &str,
        _: usize,
    ) -> Result<Parts<'a>, Fault> {
        self.serialize_str(variant)?;
        self.parts()
    }

    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Mixed {
        if is_hash_set::<I>() {
            return self.collect_map(items.into_iter().map(|item| (item, ())));
        }
        let mut parts = self.parts()?;
        for item in items {
            ser::SerializeSeq::serialize_element(&mut parts, &item)?;
        }
        ser::SerializeSeq::end(parts)
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

impl ser::SerializeSeq for Parts<'_> {
    type Ok = ();
    type Error = Fault;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Mixed {
        self.total += 1;
        value.serialize(&mut *self.mixer)
    }

    #[inline]
    fn end(self) -> Mixed {
        self.mixer.word(self.total)
    }
}

impl ser::SerializeMap for Parts<'_> {
    type Ok = ();
    type Error = Fault;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Mixed {
        self.mixer.state = 0;
        key.serialize(&mut *self.mixer)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Mixed {
        value.serialize(&mut *self.mixer)?;
        self.end_entry()
    }

    #[inline]
    fn end(self) -> Mixed {
        self.mixer.state = self.outer;
        self.mixer.word(self.total)
    }
}

macro_rules! in_order {
    ($($kind:ident $method:ident $($name:ty)?),*) => {$(
        impl ser::$kind for Parts<'_> {
            type Ok = ();
            type Error = Fault;

            fn $method<T: Serialize + ?Sized>(&mut self, $(_: $name,)? value: &T) -> Mixed {
                value.serialize(&mut *self.mixer)
            }

            #[inline]
            fn end(self) -> Mixed {
                Ok(())
            }
        }
    )*};
}

in_order! {
    SerializeTuple serialize_element,
    SerializeTupleStruct serialize_field,
    SerializeTupleVariant serialize_field,
    SerializeStruct serialize_field &'static str,
    SerializeStructVariant serialize_field &'static str
}
