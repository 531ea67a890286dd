//! Copies of the Model from earlier steps, thinned out so that their number stays bounded.

use kineo_assets::Packs;

use crate::program::Program;

/// The steps between snapshots until there are too many.
const FIRST_SPACING: u64 = 32;

/// The most snapshots of a small Model, and the fewest of a huge one.
const MOST: usize = 512;
const FEWEST: usize = 8;

/// The words, as hashing counts them, that all snapshots may hold: about 256 MiB.
const MOST_WORDS: u64 = 32 << 20;

/// A Model's size is measured at every so many snapshots.
const MEASURE_EVERY: usize = 16;

/// All that the steps after one depend on, besides their Inputs.
pub struct Snapshot {
    pub step: u64,
    pub program: Box<dyn Program>,
    /// Which loading of the game's code `program` belongs to.
    pub build: u32,
    pub packs: Packs,
    /// The seconds that shaders saw.
    pub time: f64,
    /// Whether steps from an earlier snapshot would not lead to it, as after a reload.
    pub pinned: bool,
}

pub struct History {
    /// In the order of their steps, and never empty.
    snapshots: Vec<Snapshot>,
    spacing: u64,
    most: usize,
    added: usize,
    /// Whether the Model at hand is not what these would give for its step.
    pub is_astray: bool,
}

impl History {
    pub fn new(first: Snapshot) -> History {
        let (spacing, most) = (FIRST_SPACING, MOST);
        History { snapshots: vec![first], spacing, most, added: 0, is_astray: false }
    }

    /// The earliest step that can be gone back to.
    pub fn first_step(&self) -> u64 {
        self.snapshots[0].step
    }

    /// The latest from no later than `step`, or else the first.
    pub fn before(&self, step: u64) -> &Snapshot {
        &self.snapshots[self.count_up_to(step).saturating_sub(1)]
    }

    fn count_up_to(&self, step: u64) -> usize {
        self.snapshots.partition_point(|snapshot| snapshot.step <= step)
    }

    pub fn is_due(&self, step: u64) -> bool {
        step.is_multiple_of(self.spacing) && self.snapshots.last().is_some_and(|it| it.step < step)
    }

    #[cfg(feature = "dev")]
    pub fn has_pin_after(&self, step: u64) -> bool {
        self.snapshots[self.count_up_to(step)..].iter().any(|snapshot| snapshot.pinned)
    }

    pub fn forget_after(&mut self, step: u64) {
        self.snapshots.truncate(self.count_up_to(step).max(1));
    }

    /// It takes the place of all those from its step on.
    pub fn add(&mut self, snapshot: Snapshot) {
        if self.added.is_multiple_of(MEASURE_EVERY) {
            let words = snapshot.program.digest().map_or(1, |digest| digest.words.max(1));
            self.most = ((MOST_WORDS / words) as usize).clamp(FEWEST, MOST);
        }
        self.added += 1;
        self.snapshots.truncate(self.snapshots.partition_point(|it| it.step < snapshot.step));
        self.snapshots.push(snapshot);
        while self.snapshots.len() > self.most {
            self.thin();
        }
    }

    /// Drops every other one. Pinned ones cannot go, so where they are many the run's start does.
    fn thin(&mut self) {
        if self.snapshots.iter().filter(|snapshot| snapshot.pinned).count() > self.most / 2 {
            self.snapshots.remove(0);
            self.snapshots[0].pinned = true;
        } else {
            self.spacing *= 2;
            self.snapshots.retain(|it| it.pinned || it.step.is_multiple_of(self.spacing));
        }
    }

    #[cfg(all(test, feature = "dev"))]
    pub fn count(&self) -> usize {
        self.snapshots.len()
    }
}
