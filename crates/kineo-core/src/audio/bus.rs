//! Kinds of sound that are turned down or paused together.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::scene::id::hash_name;

/// A kind of sound, such as music, whose volume and pause are set in the Scene's [`Buses`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Bus(u64);

impl Bus {
    /// Where sounds go by default. Every other bus leads into it, so its volume and pause act on
    /// all sounds.
    pub const MAIN: Bus = Bus::named("kineo:main");

    /// The bus of this name. It needs no declaring.
    pub const fn named(name: &str) -> Bus {
        Bus(hash_name(name))
    }
}

impl fmt::Debug for Bus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Bus::MAIN { write!(f, "Bus::MAIN") } else { write!(f, "Bus(#{:016x})", self.0) }
    }
}

/// The volume and pause of every [`Bus`]. By default all play, at full volume.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Buses {
    volumes: BTreeMap<Bus, f32>,
    paused: BTreeSet<Bus>,
}

impl Buses {
    /// Multiplies the samples of all sounds on `bus`; 0 is silent. Default: 1.
    pub fn with_volume(mut self, bus: Bus, volume: f32) -> Self {
        if volume == 1.0 {
            self.volumes.remove(&bus);
        } else {
            self.volumes.insert(bus, volume);
        }
        self
    }

    /// Holds the sounds on `bus` where they are, to go on from there. Default: off.
    pub fn with_paused(mut self, bus: Bus, paused: bool) -> Self {
        if paused {
            self.paused.insert(bus);
        } else {
            self.paused.remove(&bus);
        }
        self
    }

    /// The volume that is set for `bus` itself.
    pub fn volume(&self, bus: Bus) -> f32 {
        self.volumes.get(&bus).copied().unwrap_or(1.0)
    }

    /// Whether `bus` itself is paused.
    pub fn paused(&self, bus: Bus) -> bool {
        self.paused.contains(&bus)
    }
}

/// The volumes that are not 1.
pub fn volumes(buses: &Buses) -> impl Iterator<Item = f32> {
    buses.volumes.values().copied()
}
