//! Kinds of sound that are turned down, paused or given effects together.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Reverb;
use crate::scene::id::hash_name;

/// The cutoff, in hertz, from which a low-pass filter is off.
pub const OPEN_CUTOFF: f32 = 20_000.0;

/// A kind of sound, such as music, whose volume, pause and effects are set in the Scene's
/// [`Buses`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Bus(u64);

impl Bus {
    /// Where sounds go by default. Every other bus leads into it, so its settings act on all
    /// sounds.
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

/// The volume, pause and effects of every [`Bus`]. By default all play unchanged.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Buses {
    volumes: BTreeMap<Bus, f32>,
    paused: BTreeSet<Bus>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    low_passes: BTreeMap<Bus, f32>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    reverbs: BTreeMap<Bus, Reverb>,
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

    /// Muffles the sounds on `bus` above `cutoff`, in hertz from 20 up, by 12 dB an octave.
    /// Default: `None`, which is off, as is 20,000 or more.
    pub fn with_low_pass(mut self, bus: Bus, cutoff: impl Into<Option<f32>>) -> Self {
        match cutoff.into().filter(|cutoff| *cutoff < OPEN_CUTOFF || cutoff.is_nan()) {
            Some(cutoff) => self.low_passes.insert(bus, cutoff),
            None => self.low_passes.remove(&bus),
        };
        self
    }

    /// Adds echoes to the sounds on `bus`. When it is taken away, the echoes so far ring out.
    /// Default: `None`.
    pub fn with_reverb(mut self, bus: Bus, reverb: impl Into<Option<Reverb>>) -> Self {
        match reverb.into() {
            Some(reverb) => self.reverbs.insert(bus, reverb),
            None => self.reverbs.remove(&bus),
        };
        self
    }

    /// The cutoff of the low-pass filter of `bus` itself, if it is on.
    pub fn low_pass(&self, bus: Bus) -> Option<f32> {
        self.low_passes.get(&bus).copied()
    }

    /// The reverb of `bus` itself.
    pub fn reverb(&self, bus: Bus) -> Option<Reverb> {
        self.reverbs.get(&bus).copied()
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

/// The buses that have effects, once for each effect.
pub fn with_effects(buses: &Buses) -> impl Iterator<Item = Bus> {
    buses.low_passes.keys().chain(buses.reverbs.keys()).copied()
}
