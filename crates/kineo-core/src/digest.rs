//! A hash of any serde value, the same on every platform and in every release.
//!
//! Replays store these hashes, so what a value hashes to can never change. Maps and `HashSet`s
//! hash alike in any order, and all NaNs alike, since a compiler may pick either sign for one. The
//! names of types and fields are left out.

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::OnceLock;

use serde::{Deserialize, Serialize, Serializer, ser};

/// A value's hash, and the work that it took.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Digest {
    /// The hash.
    pub hash: u64,
    /// How many words were mixed in. A cached hash is one.
    pub words: u64,
}

/// Fails only if the value's own `Serialize` does.
pub fn digest<T: Serialize + ?Sized>(value: &T) -> Result<Digest, String> {
    let mut mixer = Mixer::default();
    value.serialize(&mut mixer).map_err(|Fault(cause)| cause)?;
    Ok(Digest { hash: mixer.state, words: mixer.words })
}

/// A large value that seldom changes, and keeps its hash until it does. To every other format it
/// is just the value.
#[derive(Clone, Default, Deserialize)]
#[serde(transparent)]
pub struct Hashed<T> {
    value: T,
    #[serde(skip)]
    hash: OnceLock<Result<u64, String>>,
}

impl<T> From<T> for Hashed<T> {
    fn from(value: T) -> Self {
        Hashed { value, hash: OnceLock::new() }
    }
}

impl<T> Deref for Hashed<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Hashed<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        self.hash.take();
        &mut self.value
    }
}

impl<T: PartialEq> PartialEq for Hashed<T> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl<T: Eq> Eq for Hashed<T> {}

impl<T: fmt::Debug> fmt::Debug for Hashed<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}

impl<T: Serialize> Serialize for Hashed<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if typeid::of::<S>() != typeid::of::<&mut Mixer>() {
            return self.value.serialize(serializer);
        }
        // Erased, so that the value's hashing is not compiled again in each game.
        let hash = self.hash.get_or_init(|| erased_hash(&self.value));
        serializer.serialize_u64(*hash.as_ref().map_err(ser::Error::custom)?)
    }
}

fn erased_hash(value: &dyn erased_serde::Serialize) -> Result<u64, String> {
    digest(value).map(|digest| digest.hash)
}

#[derive(Debug)]
struct Fault(String);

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
struct Mixer {
    state: u64,
    words: u64,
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
struct Parts<'a> {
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
    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Parts<'a>, Fault> {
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

    /// To serde a set is a list, so only its type tells that its order means nothing.
    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Mixed {
        if is_hash_set(std::any::type_name::<I>()) {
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

fn is_hash_set(type_name: &str) -> bool {
    type_name.split_once('<').is_some_and(|(outermost, _)| outermost.ends_with("::HashSet"))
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

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

    use glam::{Vec2, Vec3, ivec2};

    use super::*;
    use crate::{Draw, Id, Mesh, Shared, Tile, TileMap, Tileset};

    fn hash<T: Serialize>(value: T) -> u64 {
        digest(&value).unwrap().hash
    }

    #[test]
    fn maps_and_hash_sets_hash_alike_in_any_order_and_lists_do_not() {
        let pairs = || (0..100).map(|key| (key, key * 3));
        assert_eq!(hash(pairs().collect::<HashMap<_, _>>()), hash(BTreeMap::from_iter(pairs())));
        assert_eq!(hash((0..99).collect::<HashSet<_>>()), hash((0..99).collect::<HashSet<_>>()));
        assert_ne!(
            hash(vec![HashSet::from([1]), [2].into()]),
            hash(vec![HashSet::from([2]), [1].into()])
        );
        assert_ne!(hash(BTreeMap::from([(1, 2), (3, 4)])), hash(BTreeMap::from([(1, 4), (3, 2)])));
    }

    #[test]
    fn unlike_values_hash_apart_but_all_nans_alike() {
        let hashes = [
            hash((vec![0], Vec::<u8>::new())),
            hash((Vec::<u8>::new(), vec![0])),
            hash(("ab", "")),
            hash(("a", "b")),
            hash((Some(None::<u8>), 7)),
            hash((None::<Option<u8>>, 7)),
            hash([0.0_f32, 1.0]),
            hash([-0.0_f32, 1.0]),
            hash([-0.0_f32, -1.0]),
        ];
        assert_eq!(BTreeSet::from(hashes).len(), hashes.len());
        assert_eq!(hash(f32::NAN), hash(-f32::NAN));
    }

    #[test]
    fn a_shared_and_a_tile_map_cost_a_few_words_whatever_their_size() {
        let at = |x: u16| Draw::new(Id::NONE, Mesh::CUBE).with_pos(Vec3::X * f32::from(x));
        let shared = |from| Shared::new((from..from + 1000).map(at));
        assert!(digest(&shared(0)).unwrap().words < 5);
        assert!(hash(shared(0)) == hash(shared(0)) && hash(shared(0)) != hash(shared(1)));

        let tiles = (0..1000).map(|x| (ivec2(x, x), Tile::new(1)));
        let mut map = TileMap::new(Tileset::default(), Vec2::ONE).with_tiles(tiles);
        let before = digest(&map).unwrap();
        map.set(ivec2(5, 6), Tile::new(1));
        assert!(before.words < 60 && hash(&map) != before.hash);
        map.remove(ivec2(5, 6));
        assert_eq!(hash(&map), before.hash);
    }
}
