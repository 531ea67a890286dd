//! What one job found that each view sees.

use std::ops::Range;

use kineo_assets::Primitive;

use crate::batch::batch_key::{Drawn, State};
use crate::batch::instance_writer::{InstanceWriter, PackedPart};
use crate::cull::view_test::ViewTest;
use crate::extract::flat_scene::Order;

const LEVELS: u32 = Primitive::MOST_LEVELS as u32;

/// Parts that a view sees, which stand side by side in their InstanceWriter and are drawn alike.
#[derive(Clone)]
pub struct VisibleParts {
    /// Their BatchKey, as their job numbers them, and their level of detail.
    pub slot: u32,
    /// Their places among their InstanceWriter's parts.
    pub parts: Range<u32>,
    /// The place of their use of a Shared, or of their Custom node, in the Scene's arrays. It is 0
    /// for the parts of other Draws, which name their Draw themselves.
    pub owner: u32,
}

/// The slot of a BatchKey at a level of detail.
pub fn slot(batch_key: u32, level: u32) -> u32 {
    batch_key * LEVELS + level
}

/// The BatchKey and the level of detail of a slot.
pub fn unslot(slot: u32) -> (u32, u32) {
    (slot / LEVELS, slot % LEVELS)
}

/// A part that is mixed with what is behind it.
#[derive(Clone)]
pub struct BlendedPart {
    pub seen: VisibleParts,
    /// Its record, among its InstanceWriter's rows.
    pub record: u32,
    /// Its Draw's layer.
    pub layer: i32,
    /// The depth of its centre; of its whole Draw's, if it is joined.
    pub depth: f32,
    /// The depth of its own centre.
    own_depth: f32,
    /// Its Draw's place in the Scene's order, and its number there.
    pub draw: (Order, u32),
    pub joined: bool,
}

impl BlendedPart {
    /// By layer, then from back to front, and in the Scene's order where depths are equal.
    pub fn compare(&self, other: &BlendedPart) -> std::cmp::Ordering {
        self.layer.cmp(&other.layer).then(other.depth.total_cmp(&self.depth)).then_with(|| {
            let in_draw = other.own_depth.total_cmp(&self.own_depth);
            self.draw.cmp(&other.draw).then(in_draw).then(self.record.cmp(&other.record))
        })
    }
}

/// The parts that a view sees, in two buckets.
#[derive(Default)]
pub struct VisibleSet {
    pub opaque: Vec<VisibleParts>,
    /// For each part in `opaque`, its record among its InstanceWriter's rows.
    pub records: Vec<u32>,
    pub blended: Vec<BlendedPart>,
}

/// The parts that a view is testing, and whose they are.
pub struct PartSource<'a> {
    pub writer: &'a InstanceWriter,
    /// In the InstanceWriter's space.
    pub test: &'a ViewTest,
    pub owner: u32,
    pub order: Order,
}

impl VisibleSet {
    /// Adds a part if the view sees it. `inside` says that it is known to be in the view's
    /// volume, and `number` gives the job's number for one of the InstanceWriter's BatchKeys.
    #[inline(always)]
    pub fn add_if_visible(
        &mut self,
        source: &PartSource,
        part: u32,
        inside: bool,
        number: impl FnOnce(u32) -> u32,
    ) {
        let PartSource { writer, test, owner, order } = *source;
        let packed: &PackedPart = &writer.parts[part as usize];
        let wanted = if test.casts() { packed.casts } else { packed.layers & test.layers != 0 };
        if !wanted
            || !(inside
                || test.volume.meets_box(&writer.matrix(packed.record), packed.center, packed.half))
        {
            return;
        }
        let Some(level) = writer.level(packed, &test.viewer) else { return };
        let seen = VisibleParts {
            slot: slot(number(packed.batch_key), level),
            parts: part..part + 1,
            owner,
        };
        if packed.blended && !test.casts() {
            let PackedPart { record, draw, joined, .. } = *packed;
            let own_depth =
                test.viewer.depth(writer.matrix(record).transform_point3(packed.center));
            let depth = if joined { test.viewer.depth(writer.centers[&draw]) } else { own_depth };
            let State { layer, form, .. } = writer.batch_keys.list[packed.batch_key as usize].state;
            // Decals that overlap must not change places as the camera moves.
            let depth = if form == Drawn::Decal { f32::MAX } else { depth };
            let draw = (order, draw);
            self.blended.push(BlendedPart { seen, record, layer, depth, own_depth, draw, joined });
        } else {
            self.add(seen, &[packed.record]);
        }
    }

    /// Adds opaque parts, which have these records.
    #[inline(always)]
    pub fn add(&mut self, seen: VisibleParts, records: &[u32]) {
        self.records.extend_from_slice(records);
        match self.opaque.last_mut() {
            Some(last)
                if (last.parts.end, last.slot, last.owner)
                    == (seen.parts.start, seen.slot, seen.owner) =>
            {
                last.parts.end = seen.parts.end;
            }
            _ => self.opaque.push(seen),
        }
    }

    /// Both buckets.
    pub fn all(&self) -> impl Iterator<Item = &VisibleParts> {
        self.opaque.iter().chain(self.blended.iter().map(|blended| &blended.seen))
    }
}

/// What a job's parts belong to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Owners {
    #[default]
    Draws,
    /// Their records are in each use's StaticBatch; the job's own InstanceWriter only numbers their
    /// BatchKeys.
    Uses,
    CustomNodes,
    Particles,
}

/// All that one job found: its records, and a VisibleSet for each view.
#[derive(Default)]
pub struct CullOutput {
    pub owners: Owners,
    pub writer: InstanceWriter,
    pub sets: Vec<VisibleSet>,
}

impl CullOutput {
    /// Makes an empty VisibleSet for each of `views`. What was found for earlier ones is kept.
    pub fn reset(&mut self, owners: Owners, views: Range<usize>) {
        self.owners = owners;
        if views.start == 0 {
            self.writer.clear();
        }
        if self.sets.len() < views.end {
            self.sets.resize_with(views.end, VisibleSet::default);
        }
        for set in &mut self.sets[views.start..] {
            set.opaque.clear();
            set.records.clear();
            set.blended.clear();
        }
    }
}
