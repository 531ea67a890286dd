//! Which nodes count as moving. It is part of the value, so it is the same after a snapshot.

use std::mem;

use serde::Serialize;

use crate::storage::BitSet;
use crate::{Graph, Handle};

/// A node that is left alone through one whole span of this many steps is static again.
pub const SPAN: u32 = 16;

/// The nodes that something happened to in this span and in the last.
#[derive(Clone, Default, PartialEq, Serialize)]
pub struct Recent(pub [BitSet; 2]);

impl Recent {
    #[inline]
    pub fn contains(&self, slot: u32) -> bool {
        self.0.iter().any(|span| span.contains(slot))
    }

    /// Tells whether the slot is new to it.
    #[inline]
    fn insert(&mut self, slot: u32) -> bool {
        let new = !self.contains(slot);
        self.0[0].insert(slot);
        new
    }

    /// Starts a span, and gives the slots that drop out.
    fn next_span(&mut self) -> Vec<u32> {
        let ended = mem::take(&mut self.0[0]);
        let older = mem::replace(&mut self.0[1], ended);
        older.iter().filter(|slot| !self.0[1].contains(*slot)).collect()
    }
}

/// It holds only nodes that are in the scene.
#[derive(Clone, Default, PartialEq, Serialize)]
pub struct Motion {
    /// The steps so far in this span.
    pub steps: u32,
    /// Those whose parts have changed since `moved` was last called.
    pub moved: BitSet,
    /// Those whose parts have changed of late. All below them moves too.
    pub moving: Recent,
    /// Those whose behaviours have changed of late.
    pub changing: Recent,
}

impl Motion {
    pub fn forget(&mut self, slot: u32) {
        let spans = self.moving.0.iter_mut().chain(&mut self.changing.0);
        spans.chain([&mut self.moved]).for_each(|bits| bits.remove(slot));
    }
}

impl Graph {
    /// Whether a node is handed to the Scene anew at each step, because it or a container above
    /// it is marked as moving or has moved in the last 16 to 32 steps.
    pub fn is_moving(&self, node: Handle) -> bool {
        self.live(node).is_some() && (self.moves(node.slot) || self.is_carried(node.slot))
    }

    #[inline]
    pub(crate) fn moves(&self, slot: u32) -> bool {
        self.record(slot).entity.moving || self.motion.moving.contains(slot)
    }

    pub(crate) fn is_carried(&self, slot: u32) -> bool {
        self.ancestors(slot).any(|ancestor| self.moves(ancestor))
    }

    #[inline]
    pub(crate) fn note_move(&mut self, slot: u32) {
        // One that has moved in this span is in the scene, and has all the rest noted.
        if self.motion.moving.0[0].contains(slot) && self.records.is_hot(slot as usize) {
            self.motion.moved.insert(slot);
        } else {
            self.note_first_move(slot);
        }
    }

    #[inline(never)]
    fn note_first_move(&mut self, slot: u32) {
        if self.record(slot).in_scene {
            self.records.warm(slot as usize);
            self.motion.moved.insert(slot);
            if self.motion.moving.insert(slot) && !self.record(slot).entity.moving {
                self.touch_subtree(slot);
            }
        }
    }

    pub(crate) fn note_change(&mut self, slot: u32) {
        if self.record(slot).in_scene && self.motion.changing.insert(slot) {
            self.cache.touch(slot);
        }
    }

    /// Notes that a node's place in the order of the tree has changed, and with it its subtree's.
    pub(crate) fn note_new_rank(&mut self, top: u32) {
        let mut cache = mem::take(&mut self.cache);
        cache.touch_ordered(self.walk(top).map(|(slot, _)| slot));
        self.cache = cache;
    }

    pub(crate) fn touch_subtree(&mut self, top: u32) {
        if self.record(top).child_count() == 0 {
            return self.cache.touch(top);
        }
        let mut cache = mem::take(&mut self.cache);
        self.walk(top).for_each(|(slot, _)| cache.touch(slot));
        self.cache = cache;
    }

    /// Counts a step, and lets the nodes that have been left alone become static.
    pub(crate) fn settle(&mut self) {
        self.motion.steps = (self.motion.steps + 1) % SPAN;
        if self.motion.steps == 0 {
            // Backwards, so that the next to move take over their places in order.
            for slot in self.motion.moving.next_span().into_iter().rev() {
                match self.record(slot) {
                    record if record.entity.moving => {}
                    record if record.child_count() == 0 => self.cache.settle(slot),
                    _ => self.touch_subtree(slot),
                }
                self.records.cool(slot as usize);
            }
            self.motion.changing.next_span().into_iter().for_each(|slot| self.cache.touch(slot));
        }
    }
}
