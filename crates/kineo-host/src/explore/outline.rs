//! A Model as a flat list of its values, each with a hash of where it is.

use std::fmt::Display;

use kineo_core::scene::id::hash_name;
use kineo_core::serial::digest::{briefly, digest};
use serde::de::value::Error;
use serde::{Serialize, Serializer, ser};

/// A number, a text, a variant, or the length of a list.
#[derive(Clone, Copy, PartialEq)]
pub struct Leaf {
    /// Its whole path.
    pub place: u64,
    /// Its path without indices and keys, which the items of a list share.
    pub field: u64,
    pub value: u64,
    /// Alike for numbers of about the same size.
    pub class: u64,
    pub depth: u32,
    pub sort: Sort,
}

/// What a Leaf's value is.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Sort {
    /// A switch, a small number, or a length.
    #[default]
    Count,
    Variant,
    Measure,
    /// A text, an id, or the state of a generator.
    Name,
}

#[derive(Default)]
pub struct Outline {
    pub leaves: Vec<Leaf>,
    /// The fields that hold a NaN, as in `enemies[].pos`.
    pub nans: Vec<String>,
}

pub fn mix(a: u64, b: u64) -> u64 {
    let spread = (a.rotate_left(23) ^ b).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    spread ^ spread >> 29
}

impl Outline {
    /// A value that cannot be serialised ends it early. The check of saves reports that.
    pub fn of(model: &dyn erased_serde::Serialize) -> Outline {
        let mut walk = Walk::default();
        let _ = briefly(|| model.serialize(&mut walk));
        walk.outline
    }

    /// Adds a fact from outside the Model.
    pub fn add_flag(&mut self, name: u64) {
        self.leaves.push(Leaf {
            place: name,
            field: name,
            value: 1,
            class: 1,
            depth: 0,
            sort: Sort::Count,
        });
    }
}

#[derive(Default)]
struct Walk {
    outline: Outline,
    place: u64,
    field: u64,
    /// The names on the way; an item's is empty.
    names: Vec<&'static str>,
}

type Walked = Result<(), Error>;

impl Walk {
    fn leaf(&mut self, value: u64, class: u64, sort: Sort) -> Walked {
        let (place, field, depth) = (self.place, self.field, self.names.len() as u32);
        self.outline.leaves.push(Leaf { place, field, value, class, depth, sort });
        Ok(())
    }

    fn exact(&mut self, value: u64) -> Walked {
        self.leaf(value, value, Sort::Variant)
    }

    /// Small numbers count things, and huge ones are ids. Those between are classed as floats are.
    fn integer(&mut self, value: i128) -> Walked {
        match value.unsigned_abs() {
            0..=32 => self.leaf(value as u64, value as u64, Sort::Count),
            0x1_0000_0000.. => self.leaf(value as u64, value as u64, Sort::Name),
            _ => self.leaf(value as u64, class_of(value as f32), Sort::Measure),
        }
    }

    fn float(&mut self, value: f64) -> Walked {
        if value.is_nan() {
            let part = |name: &&str| if name.is_empty() { "[]".into() } else { format!(".{name}") };
            let names = self.names.iter().rposition(|name| !name.is_empty());
            let path =
                String::from_iter(self.names[..names.map_or(0, |at| at + 1)].iter().map(part));
            let path = path.trim_start_matches('.').to_owned();
            if !self.outline.nans.contains(&path) {
                self.outline.nans.push(path);
            }
            return self.exact(u64::MAX);
        }
        self.leaf(value.to_bits(), class_of(value as f32), Sort::Measure)
    }

    /// Walks a field by its name, or an item by its `key`.
    fn inside(
        &mut self,
        name: &'static str,
        key: u64,
        value: &(impl Serialize + ?Sized),
    ) -> Walked {
        let outer = self.enter(name, key);
        let walked = value.serialize(&mut *self);
        self.leave(outer);
        walked
    }

    fn enter(&mut self, name: &'static str, key: u64) -> (u64, u64) {
        let (outer, named) = ((self.place, self.field), hash_name(name));
        (self.place, self.field) = (mix(mix(self.place, named), key), mix(self.field, named));
        self.names.push(name);
        outer
    }

    fn leave(&mut self, outer: (u64, u64)) {
        (self.place, self.field) = outer;
        self.names.pop();
    }

    fn parts(&mut self, is_list: bool) -> Result<Parts<'_>, Error> {
        Ok(Parts { walk: self, count: 0, key: 0, is_list, variant: None })
    }

    fn variant_parts(&mut self, variant: &'static str) -> Result<Parts<'_>, Error> {
        self.exact(hash_name(variant))?;
        let variant = Some(self.enter(variant, 0));
        Ok(Parts { walk: self, count: 0, key: 0, is_list: false, variant })
    }
}

/// The sign and the power of two. All that is nearly zero is one class.
fn class_of(value: f32) -> u64 {
    if value.abs() < 0.06 {
        u64::from(value != 0.0) << 40
    } else {
        1 << 41 | u64::from(value.to_bits() >> 23)
    }
}

pub struct Parts<'a> {
    walk: &'a mut Walk,
    count: u64,
    key: u64,
    is_list: bool,
    /// What to go back to, if it is the contents of a variant.
    variant: Option<(u64, u64)>,
}

impl Parts<'_> {
    fn item(&mut self, value: &(impl Serialize + ?Sized)) -> Walked {
        self.count += 1;
        self.walk.inside("", self.count, value)
    }

    fn finish(self) -> Walked {
        self.variant.into_iter().for_each(|outer| self.walk.leave(outer));
        if self.is_list { self.walk.integer(self.count.into()) } else { Ok(()) }
    }
}

macro_rules! integers {
    ($($method:ident $kind:ty),*) => {$(
        fn $method(self, value: $kind) -> Walked {
            self.integer(value as i128)
        }
    )*};
}

impl<'a> Serializer for &'a mut Walk {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Parts<'a>;
    type SerializeTuple = Parts<'a>;
    type SerializeTupleStruct = Parts<'a>;
    type SerializeTupleVariant = Parts<'a>;
    type SerializeMap = Parts<'a>;
    type SerializeStruct = Parts<'a>;
    type SerializeStructVariant = Parts<'a>;

    integers!(serialize_bool bool, serialize_char char, serialize_i128 i128, serialize_u128 u128);
    integers!(serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64);
    integers!(serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64);

    fn serialize_f32(self, value: f32) -> Walked {
        self.float(value.into())
    }

    fn serialize_f64(self, value: f64) -> Walked {
        self.float(value)
    }

    fn serialize_str(self, text: &str) -> Walked {
        self.serialize_bytes(text.as_bytes())
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Walked {
        let hash = bytes.iter().fold(0, |hash, byte| mix(hash, (*byte).into()));
        self.leaf(hash, hash, Sort::Name)
    }

    fn serialize_none(self) -> Walked {
        self.exact(u64::MAX - 1)
    }

    /// A `Some` of a struct has no leaf at its own place, and needs none: its fields are new.
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Walked {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Walked {
        self.exact(0)
    }

    fn serialize_unit_struct(self, _: &'static str) -> Walked {
        self.exact(0)
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Walked {
        self.exact(hash_name(variant))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, value: &T) -> Walked {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Walked {
        self.exact(hash_name(variant))?;
        self.inside(variant, 0, value)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Parts<'a>, Error> {
        self.parts(true)
    }

    fn serialize_tuple(self, _: usize) -> Result<Parts<'a>, Error> {
        self.parts(false)
    }

    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Parts<'a>, Error> {
        self.parts(false)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Parts<'a>, Error> {
        self.variant_parts(variant)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Parts<'a>, Error> {
        self.parts(true)
    }

    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Parts<'a>, Error> {
        self.parts(false)
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Parts<'a>, Error> {
        self.variant_parts(variant)
    }

    fn collect_str<T: Display + ?Sized>(self, value: &T) -> Walked {
        self.serialize_str(&value.to_string())
    }
}

macro_rules! parts {
    ($($kind:ident $method:ident),*) => {$(
        impl ser::$kind for Parts<'_> {
            type Ok = ();
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Walked {
                self.item(value)
            }

            fn end(self) -> Walked {
                self.finish()
            }
        }
    )*};
    (named: $($kind:ident)*) => {$(
        impl ser::$kind for Parts<'_> {
            type Ok = ();
            type Error = Error;

            fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Walked {
                self.walk.inside(name, 0, value)
            }

            fn end(self) -> Walked {
                self.finish()
            }
        }
    )*};
}

parts! {
    SerializeSeq serialize_element,
    SerializeTuple serialize_element,
    SerializeTupleStruct serialize_field,
    SerializeTupleVariant serialize_field
}
parts!(named: SerializeStruct SerializeStructVariant);

impl ser::SerializeMap for Parts<'_> {
    type Ok = ();
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Walked {
        self.count += 1;
        self.key = digest(key).map_err(ser::Error::custom)?.hash;
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Walked {
        self.walk.inside("", self.key, value)
    }

    fn end(self) -> Walked {
        self.finish()
    }
}

/// How one Outline differs from the one before.
#[derive(Default)]
pub struct Changes {
    /// The leaves that have another value or are gone, as they were.
    pub old: Vec<Leaf>,
    /// Those that have another value or are new.
    pub new: Vec<Leaf>,
}

impl Changes {
    pub fn between(before: &[Leaf], now: &[Leaf]) -> Changes {
        let mut changes = Changes::default();
        let mut compare = |old: &Leaf, new: &Leaf| {
            let is_in_step = old.place == new.place;
            if is_in_step && old.value != new.value {
                changes.old.push(*old);
                changes.new.push(*new);
            }
            is_in_step
        };
        // Mostly both ends line up, and only a list in the middle has grown or shrunk.
        let start = before.iter().zip(now).take_while(|(old, new)| compare(old, new)).count();
        let (before, now) = (&before[start..], &now[start..]);
        let end =
            before.iter().rev().zip(now.iter().rev()).take_while(|it| compare(it.0, it.1)).count();
        let (before, now) = (&before[..before.len() - end], &now[..now.len() - end]);
        let set = |leaves: &[Leaf]| {
            foldhash::HashSet::from_iter(leaves.iter().map(|it| mix(it.place, it.value)))
        };
        for (these, those, list) in
            [(before, set(now), &mut changes.old), (now, set(before), &mut changes.new)]
        {
            list.extend(these.iter().filter(|it| !those.contains(&mix(it.place, it.value))));
        }
        changes
    }
}
