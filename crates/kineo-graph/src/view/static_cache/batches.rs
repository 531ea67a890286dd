//! The Draws of static entities, in Shareds that are seldom made again.
//!
//! A Draw that is no longer wanted is only hidden in its Shared. New Draws form a new one, which
//! absorbs those that are no larger, as the digits of a binary counter carry. So each Draw is
//! indexed O(log n) times, and a change costs nothing for the Draws beside it.

use std::collections::BTreeMap;
use std::mem;
use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;
use kineo_core::scene::shared;
use kineo_core::{Bounds, Draw, Node, Shared};

use crate::storage::Pages;

/// The entities in a full batch. Indexing one takes the host about a millisecond, and a million
/// entities make only a few hundred Nodes.
const FULL: usize = 4096;

#[derive(Clone)]
struct Batch {
    shared: Shared,
    /// The slot that each Draw came from. Those of one entity are side by side.
    owners: Arc<[u32]>,
    /// How many Draws are not hidden.
    shown: usize,
}

/// Where an entity's Draws are. Batches are numbered from 1.
#[derive(Clone, Copy, Default)]
struct BatchLocation {
    batch: u32,
    start: u32,
}

#[derive(Clone, Default)]
pub struct Batches {
    by_number: BTreeMap<u32, Batch>,
    places: Pages<BatchLocation, 128>,
}

/// One entity's Draws.
struct Span {
    slot: u32,
    pos: Vec3,
    draws: Range<u32>,
}

/// Draws that are in no batch yet.
#[derive(Default)]
pub struct PendingDraws {
    draws: Vec<Node>,
    spans: Vec<Span>,
}

impl PendingDraws {
    pub fn add(&mut self, slot: u32, node: Node) {
        let at = self.draws.len() as u32;
        match (self.spans.last_mut(), &node) {
            (Some(span), _) if span.slot == slot => span.draws.end += 1,
            (_, Node::Draw(draw)) => {
                self.spans.push(Span { slot, pos: draw.pos, draws: at..at + 1 })
            }
            _ => return,
        }
        self.draws.push(node);
    }
}

impl Batches {
    pub fn len(&self) -> usize {
        self.by_number.len()
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node> {
        self.by_number.values().map(|batch| batch.shared.clone().into())
    }

    /// Hides an entity's Draws, if it has any here.
    pub fn hide(&mut self, slot: u32) {
        let place = self.places.get(slot as usize).copied().unwrap_or_default();
        let Some(batch) = self.by_number.get_mut(&place.batch) else { return };
        self.places[slot as usize] = BatchLocation::default();
        let start = place.start as usize;
        let count = batch.owners[start..].iter().take_while(|owner| **owner == slot).count();
        shared::hide(&mut batch.shared, start..start + count);
        batch.shown -= count;
        if batch.shown == 0 {
            self.by_number.remove(&place.batch);
        }
    }

    pub fn add(&mut self, mut pending: PendingDraws) {
        // One batch a call is rid of what it hides, so that many never fall due at once.
        let wasteful = self.by_number.iter().find(|(_, it)| it.shown * 2 < it.owners.len());
        if let Some((&number, _)) = wasteful {
            self.dissolve(number, &mut pending);
        }
        while let Some((&number, batch)) = self.by_number.iter().min_by_key(|(_, it)| it.shown) {
            if batch.shown > pending.draws.len() * 2 || batch.shown + pending.draws.len() > FULL {
                break;
            }
            self.dissolve(number, &mut pending);
        }
        self.divide(&mut pending.spans, &mut pending.draws);
    }

    fn dissolve(&mut self, number: u32, pending: &mut PendingDraws) {
        let Some(Batch { shared, owners, .. }) = self.by_number.remove(&number) else { return };
        for (at, node) in shared.nodes().iter().enumerate() {
            if !shared.is_hidden(at) {
                pending.add(owners[at], node.clone());
            }
        }
    }

    /// Halves the entities across their longest side until they fit, so that most batches lie
    /// wholly in or out of a view.
    fn divide(&mut self, spans: &mut [Span], draws: &mut [Node]) {
        if spans.len() > FULL {
            let bounds = Bounds::around(spans.iter().map(|span| span.pos)).unwrap_or_default();
            let (axis, middle) = (bounds.size().max_position(), spans.len() / 2);
            spans.select_nth_unstable_by(middle, |a, b| a.pos[axis].total_cmp(&b.pos[axis]));
            let (low, high) = spans.split_at_mut(middle);
            self.divide(low, draws);
            return self.divide(high, draws);
        }
        if spans.is_empty() {
            return;
        }
        spans.sort_unstable_by_key(|span| span.draws.start);
        let mut numbers = (1..).zip(self.by_number.keys().copied().chain([0]));
        let batch = numbers.find(|(number, used)| number != used).map_or(1, |(free, _)| free);
        let (mut nodes, mut owners) = (Vec::with_capacity(spans.len()), Vec::new());
        for Span { slot, draws: range, .. } in &*spans {
            self.places.grow(*slot as usize + 1);
            self.places[*slot as usize] = BatchLocation { batch, start: nodes.len() as u32 };
            let own = &mut draws[range.start as usize..range.end as usize];
            nodes.extend(own.iter_mut().map(|node| mem::replace(node, Draw::default().into())));
            owners.resize(nodes.len(), *slot);
        }
        let shown = nodes.len();
        self.by_number
            .insert(batch, Batch { shared: Shared::new(nodes), owners: owners.into(), shown });
    }
}
