//! A list that mostly has one item.

use std::fmt;
use std::ops::{Deref, DerefMut};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Holds a single item in place, which spares most entities an allocation and a cache miss.
#[derive(Clone)]
pub enum SmallList<T> {
    One(T),
    Any(Vec<T>),
}

impl<T> SmallList<T> {
    /// Changes it as a `Vec`.
    pub fn edit<R>(&mut self, change: impl FnOnce(&mut Vec<T>) -> R) -> R {
        let mut items = match std::mem::take(self) {
            SmallList::One(item) => vec![item],
            SmallList::Any(items) => items,
        };
        let result = change(&mut items);
        *self =
            if items.len() == 1 { SmallList::One(items.remove(0)) } else { SmallList::Any(items) };
        result
    }

    pub fn push(&mut self, item: T) {
        if self.is_empty() {
            *self = SmallList::One(item)
        } else {
            self.edit(|items| items.push(item))
        }
    }
}

impl<T> Default for SmallList<T> {
    fn default() -> Self {
        SmallList::Any(Vec::new())
    }
}

impl<T> Deref for SmallList<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match self {
            SmallList::One(item) => std::slice::from_ref(item),
            SmallList::Any(items) => items,
        }
    }
}

impl<T> DerefMut for SmallList<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        match self {
            SmallList::One(item) => std::slice::from_mut(item),
            SmallList::Any(items) => items,
        }
    }
}

impl<T> FromIterator<T> for SmallList<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut few = SmallList::default();
        items.into_iter().for_each(|item| few.push(item));
        few
    }
}

impl<T: PartialEq> PartialEq for SmallList<T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: fmt::Debug> fmt::Debug for SmallList<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

impl<T: Serialize> Serialize for SmallList<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (**self).serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for SmallList<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Vec::deserialize(deserializer)?.into_iter().collect())
    }
}
