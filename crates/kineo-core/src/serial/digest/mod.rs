//! A hash of any serde value, the same on every platform and in every release.
//!
//! Replays store these hashes, so what a value hashes to changes only with a new [`Version`]. Maps and `HashSet`s
//! hash alike in any order, and all NaNs alike, since a compiler may pick either sign for one. The
//! names of types and fields are left out.

mod hashed;
mod ledger;
mod mixer;

use std::cell::Cell;

use serde::Serialize;

pub(crate) use self::hashed::large;
pub use self::hashed::{Hashed, Large};
pub use self::ledger::{Holding, Ledger};
pub use self::mixer::is_mixer;
pub(crate) use self::mixer::mix_part;
use self::mixer::{Fault, Mixer};

/// A value's hash, and the work that it took.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Digest {
    /// The hash.
    pub hash: u64,
    /// How many words were mixed in. A cached hash is one.
    pub words: u64,
}

/// A way of hashing, as that version of a replay has it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Version {
    /// A TileMap's cells are hashed as they are stored, so one edit has them all hashed again.
    One,
    /// They are hashed chunk by chunk.
    #[default]
    Two,
}

// Serde passes nothing down to a value, so the thread holds this for the length of a call.
thread_local!(static VERSION: Cell<Version> = const { Cell::new(Version::Two) });

/// The way that the thread is hashing.
pub(crate) fn version() -> Version {
    VERSION.get()
}

thread_local!(static IS_BRIEF: Cell<bool> = const { Cell::new(false) });

/// Runs `work`, in which each [`Hashed`] value is serialised as the bytes of its hash, and caches are
/// left out. That is for a format which only looks at a Model, and never reads it back.
pub fn briefly<T>(work: impl FnOnce() -> T) -> T {
    struct Restore(bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            IS_BRIEF.set(self.0);
        }
    }
    let _restore = Restore(IS_BRIEF.replace(true));
    work()
}

/// Whether the thread is inside [`briefly`].
pub fn is_brief() -> bool {
    IS_BRIEF.get()
}

/// As [`digest`], in the way of any version.
pub fn digest_as<T: Serialize + ?Sized>(version: Version, value: &T) -> Result<Digest, String> {
    struct Restore(Version);
    impl Drop for Restore {
        fn drop(&mut self) {
            VERSION.set(self.0);
        }
    }
    let _restore = Restore(VERSION.replace(version));
    digest(value)
}

/// Fails only if the value's own `Serialize` does.
pub fn digest<T: Serialize + ?Sized>(value: &T) -> Result<Digest, String> {
    let mut mixer = Mixer::default();
    value.serialize(&mut mixer).map_err(|Fault(cause)| cause)?;
    Ok(Digest { hash: mixer.state, words: mixer.words })
}

/// To serde a set is a list, so only its type tells that its order means nothing.
pub fn is_hash_set<T>() -> bool {
    let outermost = std::any::type_name::<T>().split_once('<');
    outermost.is_some_and(|(outermost, _)| outermost.ends_with("::HashSet"))
}

/// A serde value whose type is erased. An erased `Serialize` hides the types that hashing looks
/// at, so the value hashes itself.
pub trait Stored: erased_serde::Serialize {
    /// Its [`digest`].
    fn digest(&self) -> Result<Digest, String>;
}

impl<T: Serialize> Stored for T {
    fn digest(&self) -> Result<Digest, String> {
        digest(self)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

    use glam::{Vec2, Vec3, ivec2};

    use super::*;
    use crate::{Custom, CustomNode, Draw, Id, Mesh, Shared, Tile, TileMap, Tileset};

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
    fn a_shared_and_a_tile_map_that_have_been_hashed_cost_a_few_words_whatever_their_size() {
        let at = |x: u16| Draw::new(Id::NONE, Mesh::CUBE).with_pos(Vec3::X * f32::from(x));
        let shared = |from| Shared::new((from..from + 1000).map(at));
        let [first, again] = [&shared(0); 2].map(|it| digest(it).unwrap().words);
        assert!(first > 10_000 && again < 5);
        assert!(hash(shared(0)) == hash(shared(0)) && hash(shared(0)) != hash(shared(1)));

        let tiles = (0..1000).map(|x| (ivec2(x, x), Tile::new(1)));
        let mut map = TileMap::new(Tileset::default(), Vec2::ONE).with_tiles(tiles);
        let [_, before] = [&map; 2].map(|it| digest(it).unwrap());
        map.set(ivec2(5, 6), Tile::new(1));
        assert!(before.words < 60 && hash(&map) != before.hash);
        map.remove(ivec2(5, 6));
        assert_eq!(hash(&map), before.hash);
    }

    #[test]
    fn one_edit_of_a_large_map_has_one_chunk_hashed_and_equal_maps_hash_alike() {
        let mut map = TileMap::new(Tileset::default(), Vec2::ONE);
        map.fill(ivec2(0, 0), ivec2(4095, 4095), 0_u32);
        let mut hashes = BTreeSet::from([hash(&map)]);
        for at in 0..20 {
            map.set(ivec2(at * 200, at * 131), 1_u32);
            let after = digest(&map).unwrap();
            assert!(after.words < 2000 && hashes.insert(after.hash), "{after:?}");
        }
        let stored = crate::serial::encoding::encode(&map).unwrap();
        assert_eq!(hash(crate::serial::encoding::decode::<TileMap>(&stored).unwrap()), hash(&map));
    }

    #[test]
    fn each_version_keeps_its_own_hash_of_a_map_inside_a_shared() {
        let tiles = TileMap::new(Tileset::default(), Vec2::ONE).with_tiles([(ivec2(1, 2), 3_u32)]);
        let shared = Shared::new([tiles]);
        let [one, two, one_again] = [Version::One, Version::Two, Version::One]
            .map(|version| digest_as(version, &shared).unwrap().hash);
        assert!(one == one_again && one != two && two == hash(&shared));
    }

    #[derive(Clone, Debug, Default, PartialEq, Serialize, serde::Deserialize)]
    struct Herd(HashSet<u32>, Shared);

    impl Custom for Herd {
        const NAME: &'static str = "test.Herd";
    }

    crate::register_custom!(Herd);

    #[test]
    fn what_is_in_a_custom_node_hashes_as_it_does_outside_also_in_a_shared() {
        let cubes = Shared::new(vec![Draw::new(Id::NONE, Mesh::CUBE); 1000]);
        let herd = |count| CustomNode::new(1, Herd((0..count).collect(), cubes.clone()));
        assert!(hash(herd(99)) == hash(herd(99)) && hash(herd(99)) != hash(herd(98)));
        let kept = |count| hash(Shared::new([herd(count)]));
        assert!(kept(99) == kept(99) && kept(99) != kept(98));
        // Each number is two words of work, and the cubes, which have been hashed, are one.
        assert!((198..230).contains(&digest(&herd(99)).unwrap().words));
    }
}
