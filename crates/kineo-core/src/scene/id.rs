//! The identity that pairs a Node across two Scenes, and the hash that names are made into.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The 64-bit FNV-1a hash of a name. Ids made from it are stored in saves, so it never changes.
pub const fn hash_name(name: &str) -> u64 {
    let bytes = name.as_bytes();
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    let mut i = 0;
    while i < bytes.len() {
        hash = (hash ^ bytes[i] as u64).wrapping_mul(0x0000_0100_0000_01b3);
        i += 1;
    }
    hash
}

/// Says which Node of the last Scene a Node continues, so that the host can interpolate it.
///
/// Make one from a whole number, or with [`Id::new`] to give each kind of thing its own numbers. The two
/// never collide while the plain numbers stay below 2⁶³. Widgets have Ids too, often from a name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Id(u64);

impl Id {
    /// Marks scenery: any number of Nodes may have it, and none of them is interpolated.
    pub const NONE: Id = Id(u64::MAX);

    /// The `index`th id of a family, such as `Id::new("coin", 3)`. It is the same on every run
    /// and platform.
    pub const fn new(family: &str, index: u32) -> Id {
        Id((family_bits(family) as u64) << 32 | index as u64)
    }

    /// What this id becomes inside a Shared that has this scope. [`Id::NONE`] stays as it is, and
    /// as a scope it changes nothing.
    #[inline]
    pub fn in_scope(self, scope: impl Into<Id>) -> Id {
        let scope = scope.into();
        if self == Id::NONE || scope == Id::NONE {
            return self;
        }
        let mix = |bits| crate::Rng::new(bits).next_u64();
        Id(mix(mix(scope.0) ^ self.0) | 1 << 63)
    }

    /// The index that [`Id::new`] was given, if this id belongs to `family`.
    pub const fn index_in(self, family: &str) -> Option<u32> {
        if (self.0 >> 32) as u32 == family_bits(family) { Some(self.0 as u32) } else { None }
    }
}

/// The top bit sets a family apart from plain numbers; all ones is kept for [`Id::NONE`].
const fn family_bits(family: &str) -> u32 {
    let hash = hash_name(family);
    let bits = (hash ^ (hash >> 32)) as u32 | 1 << 31;
    if bits == u32::MAX { bits - 1 } else { bits }
}

impl Default for Id {
    fn default() -> Self {
        Id::NONE
    }
}

impl From<u64> for Id {
    #[inline]
    fn from(number: u64) -> Self {
        Id(number)
    }
}

impl From<u32> for Id {
    #[inline]
    fn from(number: u32) -> Self {
        Id(number.into())
    }
}

impl From<usize> for Id {
    #[inline]
    fn from(number: usize) -> Self {
        Id(number as u64)
    }
}

/// For a bare literal. A negative number counts as the `u32` of the same bits.
impl From<i32> for Id {
    #[inline]
    fn from(number: i32) -> Self {
        number.cast_unsigned().into()
    }
}

/// The same as `Id::new(name, 0)`.
impl From<&str> for Id {
    fn from(name: &str) -> Self {
        Id::new(name, 0)
    }
}

impl From<Id> for u64 {
    #[inline]
    fn from(id: Id) -> Self {
        id.0
    }
}

impl fmt::Debug for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            u64::MAX => write!(f, "Id::NONE"),
            bits if bits >> 63 == 1 => write!(f, "Id({} in #{:08x})", bits as u32, bits >> 32),
            number => write!(f, "Id({number})"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_hash_to_the_published_fnv_values() {
        assert_eq!(hash_name(""), 0xcbf29ce484222325);
        assert_eq!(hash_name("foobar"), 0x85944171f73967e8);
    }

    #[test]
    fn a_number_is_one_id_whatever_its_type() {
        assert_eq!([Id::from(7), 7_u32.into(), 7_usize.into()], [Id::from(7_u64); 3]);
        assert_ne!(Id::from(-1), Id::NONE);
    }

    #[test]
    fn a_family_id_is_the_same_everywhere() {
        // 0x85944171 ^ 0xf73967e8, with the top bit set.
        assert_eq!(u64::from(Id::new("foobar", 7)), 0xf2ad2699_00000007);
    }

    #[test]
    fn a_family_id_reads_back_in_its_own_family_only() {
        for index in [0, 3, u32::MAX] {
            assert_eq!(Id::new("coin", index).index_in("coin"), Some(index));
            assert_eq!(Id::new("coin", index).index_in("enemy"), None);
        }
        assert_eq!(Id::from(3).index_in("coin"), None);
        assert_eq!(Id::NONE.index_in("coin"), None);
    }
}
