//! Values that keep their hash.

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::OnceLock;

use serde::{Deserialize, Serialize, Serializer, ser};

use super::is_mixer;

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

impl<T: Large> Serialize for Hashed<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !is_mixer::<S>() {
            return self.value.serialize(serializer);
        }
        let hash = self.hash.get_or_init(|| self.value.fresh_hash());
        serializer.serialize_u64(*hash.as_ref().map_err(ser::Error::custom)?)
    }
}

/// What a [`Hashed`] may hold. Each type implements it by itself, so that its hashing is compiled
/// here and not again in each game.
pub trait Large: Serialize {
    /// The hash of all that it holds.
    fn fresh_hash(&self) -> Result<u64, String>;
}

macro_rules! large {
    ($kind:ty) => {
        impl $crate::digest::Large for $kind {
            #[inline(never)]
            fn fresh_hash(&self) -> Result<u64, String> {
                $crate::digest::digest(self).map(|digest| digest.hash)
            }
        }
    };
}

pub(crate) use large;
