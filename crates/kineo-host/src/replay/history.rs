//! Copies of the Model from earlier steps, thinned out so that their number and memory stay bounded.

use kineo_core::serial::digest::{Holding, Ledger};

use crate::simulation::Snapshot;

/// The steps between snapshots until there are too many.
const FIRST_SPACING: u64 = 32;

/// The most snapshots of a small Model, and the most of a huge one.
const MOST: usize = 512;
const FEWEST: usize = 4;

/// What all snapshots may hold beyond one copy of the Model.
const MOST_BYTES: u64 = 256 << 20;

/// A step that can be gone back to.
pub struct Checkpoint {
    pub snapshot: Snapshot,
    /// The seconds that shaders saw.
    pub time: f64,
    /// Whether steps from an earlier one would not lead to it, as after a reload.
    pub pinned: bool,
}

impl Checkpoint {
    pub fn step(&self) -> u64 {
        self.snapshot.step
    }
}

pub struct History {
    /// In the order of their steps, and never empty.
    checkpoints: Vec<(Checkpoint, Holding)>,
    /// The memory of them all.
    all: Ledger,
    /// That of the one last added, while it is there, with its step.
    newest: (Ledger, Option<(u64, Holding)>),
    spacing: u64,
    most_bytes: u64,
    /// Whether the Model at hand is not what these would give for its step.
    pub is_edited: bool,
}

impl History {
    pub fn new(first: Checkpoint) -> History {
        let mut history = History {
            checkpoints: Vec::new(),
            all: Ledger::default(),
            newest: Default::default(),
            spacing: FIRST_SPACING,
            most_bytes: MOST_BYTES,
            is_edited: false,
        };
        history.add(first);
        history
    }

    /// The earliest step that can be gone back to.
    pub fn first_step(&self) -> u64 {
        self.checkpoints[0].0.step()
    }

    /// The latest from no later than `step`, or else the first.
    pub fn before(&self, step: u64) -> &Checkpoint {
        &self.checkpoints[self.count_up_to(step).saturating_sub(1)].0
    }

    fn count_up_to(&self, step: u64) -> usize {
        self.checkpoints.partition_point(|(checkpoint, _)| checkpoint.step() <= step)
    }

    pub fn is_due(&self, step: u64) -> bool {
        step.is_multiple_of(self.spacing)
            && self.checkpoints.last().is_some_and(|(last, _)| last.step() < step)
    }

    #[cfg(feature = "dev")]
    pub fn has_pin_after(&self, step: u64) -> bool {
        self.checkpoints[self.count_up_to(step)..].iter().any(|(checkpoint, _)| checkpoint.pinned)
    }

    pub fn forget_after(&mut self, step: u64) {
        let step = step.max(self.first_step());
        self.forget(|checkpoint| checkpoint.step() > step);
    }

    fn forget(&mut self, goes: impl Fn(&Checkpoint) -> bool) {
        for (checkpoint, holding) in
            self.checkpoints.extract_if(.., |(checkpoint, _)| goes(checkpoint))
        {
            self.all.remove(holding);
            if self.newest.1.as_ref().is_some_and(|(step, _)| *step == checkpoint.step()) {
                self.newest = Default::default();
            }
        }
    }

    /// It takes the place of all those from its step on.
    pub fn add(&mut self, checkpoint: Checkpoint) {
        // It is counted in before others are counted out, so that what they share is not walked.
        let holding = checkpoint.snapshot.program.weigh(&mut self.all);
        let (mut alone, older) = std::mem::take(&mut self.newest);
        let held_alone = checkpoint.snapshot.program.weigh(&mut alone);
        older.into_iter().for_each(|(_, holding)| alone.remove(holding));
        let most_bytes = self.most_bytes + alone.bytes();

        self.forget(|later| later.step() >= checkpoint.step());
        self.newest = (alone, Some((checkpoint.step(), held_alone)));
        self.checkpoints.push((checkpoint, holding));
        while self.checkpoints.len() > if self.all.bytes() > most_bytes { FEWEST } else { MOST } {
            self.thin();
        }
    }

    /// Drops every other one. Pinned ones cannot go, so where they are many the run's start does.
    fn thin(&mut self) {
        let pinned = self.checkpoints.iter().filter(|(checkpoint, _)| checkpoint.pinned).count();
        if pinned > self.checkpoints.len() / 2 {
            let first = self.first_step();
            self.forget(|checkpoint| checkpoint.step() == first);
            self.checkpoints[0].0.pinned = true;
        } else {
            self.spacing *= 2;
            let spacing = self.spacing;
            self.forget(|it| !it.pinned && !it.step().is_multiple_of(spacing));
        }
    }

    #[cfg(all(test, feature = "dev"))]
    pub fn count(&self) -> usize {
        self.checkpoints.len()
    }
}

#[cfg(test)]
mod tests {
    use glam::{Vec2, ivec2};
    use kineo_assets::Packs;
    use kineo_core::game::program::Program;
    use kineo_core::{Command, Config, Game, Input, QueryResults, Scene, TileMap, Tileset};
    use serde::{Deserialize, Serialize};

    use super::*;

    #[derive(Clone, Serialize, Deserialize)]
    struct Farm(TileMap, Vec<u64>);

    impl Game for Farm {
        fn init(_: &Config) -> (Self, Vec<Command>) {
            let cells = (0..64).map(|at| (ivec2(at * 32, 0), at as u32));
            (Farm(TileMap::new(Tileset::default(), Vec2::ONE).with_tiles(cells), vec![]), vec![])
        }

        fn step(&mut self, _: &Input, _: &QueryResults, _: f32) -> Vec<Command> {
            vec![]
        }

        fn view(&self) -> Scene {
            Scene::default()
        }
    }

    /// The most snapshots that 4 MiB held at once, as `change` came between each two of 100.
    fn most_kept(change: impl Fn(&mut Farm, u32)) -> usize {
        let mut farm = Farm::init(&Config::default()).0;
        let snapshot = |farm: &Farm, step| {
            let (program, packs) = (farm.copy(), Packs::default());
            Checkpoint {
                snapshot: Snapshot { step, program, build: 0, packs },
                time: 0.0,
                pinned: step == 0,
            }
        };
        let mut history = History { most_bytes: 4 << 20, ..History::new(snapshot(&farm, 0)) };
        let counts = (1..100).map(|at| {
            change(&mut farm, at);
            let step = u64::from(at) * FIRST_SPACING;
            if history.is_due(step) {
                history.add(snapshot(&farm, step));
            }
            history.checkpoints.len()
        });
        counts.max().unwrap()
    }

    #[test]
    fn snapshots_are_thinned_by_the_memory_that_they_do_not_share() {
        let sow = |chunks| {
            move |farm: &mut Farm, at| (0..chunks).for_each(|x| farm.0.set(ivec2(x * 32, 1), at))
        };
        assert_eq!(most_kept(sow(1)), 100);
        // 64 chunks of 4 KiB fit 16 times, and their numbers count as wider than they are.
        assert!((7..=17).contains(&most_kept(sow(64))));
        assert!((14..=17).contains(&most_kept(|farm, _| farm.1 = vec![0; 1 << 15])));
        assert_eq!(most_kept(|farm, _| farm.1.resize(1 << 18, 0)), FEWEST);
    }
}
