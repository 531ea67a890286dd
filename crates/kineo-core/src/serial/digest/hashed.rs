//! Values that keep their hash.

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::OnceLock;

use serde::{Deserialize, Serialize, Serializer, ser};

use super::mixer::mix_after_work;
use super::{Digest, digest, is_brief, is_mixer, ledger, version};

/// A large value that seldom changes, and keeps its hash until it does. To every other format it
/// is just the value. Keep it in an `Arc`, which clones of the Model then share.
#[derive(Clone, Default, Deserialize)]
#[serde(transparent)]
pub struct Hashed<T> {
    value: T,
    /// One for each `Version`.
    #[serde(skip)]
    hashes: [OnceLock<Result<u64, String>>; 2],
}

impl<T> From<T> for Hashed<T> {
    fn from(value: T) -> Self {
        Hashed { value, hashes: Default::default() }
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
        self.hashes = Default::default();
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
            if is_brief() {
                let hash = digest(self).map_err(ser::Error::custom)?.hash;
                return serializer.serialize_bytes(&hash.to_le_bytes());
            }
            return self.value.serialize(serializer);
        }
        if ledger::hold(std::ptr::from_ref(self).addr(), &|| self.value.fresh_digest()) {
            return serializer.serialize_u64(0);
        }
        let mut words = 0;
        let hash = self.hashes[version() as usize].get_or_init(|| {
            self.value.fresh_digest().inspect(|digest| words = digest.words).map(|it| it.hash)
        });
        mix_after_work(hash.as_ref().map_err(ser::Error::custom)?, words, serializer)
    }
}

/// What a [`Hashed`] may hold. Each type implements it by itself, so that its hashing is compiled
/// here and not again in each game.
pub trait Large: Serialize {
    /// The hash of all that it holds.
    fn fresh_digest(&self) -> Result<Digest, String>;
}

macro_rules! large {
    ($kind:ty) => {
        impl $crate::serial::digest::Large for $kind {
            #[inline(never)]
            fn fresh_digest(&self) -> Result<$crate::serial::digest::Digest, String> {
                $crate::serial::digest::digest(self)
            }
        }
    };
}

pub(crate) use large;
