//! What one job found that each view sees.

use std::ops::Range;

use glam::{Affine3A, Vec3};
use kineo_assets::{Library, Primitive};
use kineo_core::Pose;

use crate::batch::batch_key::{Drawn, State};
use crate::batch::instance_writer::{InstanceWriter, PackedPart, PartKind};
use crate::cull::chunk::FrameContext;
use crate::cull::view_test::ViewTest;
use crate::cull::volume::pose_matrix;
use crate::extract::flat_scene::{FlatScene, Order};

const LEVELS: u32 = Primitive::MOST_LEVELS as u32;

/// Parts that a view saw one after the other, and that are drawn alike.
#[derive(Clone, Copy)]
pub struct PartRun {
    /// Their BatchKey, as their InstanceWriter numbers it, and their level of detail.
    pub slot: u32,
    pub owner: u32,
    pub count: u32,
}

/// One part that a view sees.
#[derive(Clone, Copy)]
pub struct Sighting {
    /// The place of its use of a Shared, its Instances or its Custom node in the Scene's arrays. It is
    /// 0 for the parts of other Draws, which name their Draw themselves.
    pub owner: u32,
    /// Its place among its InstanceWriter's parts.
    pub part: u32,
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
    pub seen: Sighting,
    pub slot: u32,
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
    pub opaque: Vec<PartRun>,
    /// For each part in `opaque`, its record among its InstanceWriter's rows.
    pub records: Vec<u32>,
    /// Which parts those are, if the view traces them.
    pub traces: Vec<Sighting>,
    pub blended: Vec<BlendedPart>,
}

/// The parts that a view is testing, and whose they are.
pub struct PartSource<'a> {
    pub writer: &'a InstanceWriter,
    /// In the InstanceWriter's space.
    pub test: &'a ViewTest,
    pub owner: u32,
    /// Their Node's place in the Scene's order; `None` for the Scene's own Draws, whose numbers tell.
    pub order: Option<Order>,
}

impl VisibleSet {
    /// Adds a part if the view sees it. `inside` says that it is known to be in the view's volume.
    #[inline(always)]
    pub fn add_if_visible(&mut self, source: &PartSource, part: u32, inside: bool) {
        let PartSource { writer, test, owner, .. } = *source;
        let packed = &writer.parts[part as usize];
        let kind = writer.kind(packed);
        let wanted = if test.casts() { kind.casts } else { kind.layers & test.layers != 0 };
        if !wanted || !(inside || writer.meets(packed, &test.volume)) {
            return;
        }
        let Some(level) = writer.level(packed, &test.viewer) else { return };
        let slot = slot(kind.batch_key, level);
        if kind.blended && !test.casts() {
            return self.add_blended(source, part, slot);
        }
        self.records.push(packed.record);
        self.count(slot, owner, 1);
        if test.traces {
            self.traces.push(Sighting { owner, part });
        }
    }

    #[inline(never)]
    fn add_blended(&mut self, source: &PartSource, part: u32, slot: u32) {
        let PartSource { writer, test, owner, order } = *source;
        let packed @ PackedPart { record, draw, .. } = writer.parts[part as usize];
        let PartKind { batch_key, center, joined, .. } = *writer.kind(&packed);
        let own_depth = test.viewer.depth(writer.matrix(record).transform_point3(center));
        let depth = if joined { test.viewer.depth(writer.centers[&draw]) } else { own_depth };
        let State { layer, form, .. } = writer.batch_keys.list[batch_key as usize].state;
        // Decals that overlap must not change places as the camera moves.
        let depth = if form == Drawn::Decal { f32::MAX } else { depth };
        let (seen, draw) = (Sighting { owner, part }, (order.unwrap_or([draw, u32::MAX]), draw));
        self.blended.push(BlendedPart {
            seen,
            slot,
            record,
            layer,
            depth,
            own_depth,
            draw,
            joined,
        });
    }

    /// Counts in the opaque parts whose records have just been added.
    #[inline(always)]
    pub fn count(&mut self, slot: u32, owner: u32, count: u32) {
        match self.opaque.last_mut() {
            Some(last) if (last.slot, last.owner) == (slot, owner) => last.count += count,
            _ => self.opaque.push(PartRun { slot, owner, count }),
        }
    }

    /// The parts of both buckets, if the view traces them.
    pub fn all(&self) -> impl Iterator<Item = Sighting> {
        self.traces.iter().copied().chain(self.blended.iter().map(|blended| blended.seen))
    }
}

/// What a job's parts belong to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Owners {
    #[default]
    Draws,
    Instances,
    /// Their records are in each use's StaticBatch, and not in the job's own InstanceWriter.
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
    pub fn reset(&mut self, owners: Owners, views: Range<usize>, library: &Library) {
        self.owners = owners;
        if views.start == 0 {
            self.writer.clear(library);
        }
        if self.sets.len() < views.end {
            self.sets.resize_with(views.end, VisibleSet::default);
        }
        for set in &mut self.sets[views.start..] {
            set.opaque.clear();
            set.records.clear();
            set.traces.clear();
            set.blended.clear();
        }
    }

    /// The InstanceWriter that has the parts of `owner`.
    #[inline]
    pub fn writer_of<'a>(&'a self, owner: u32, flat: &'a FlatScene) -> &'a InstanceWriter {
        match self.owners {
            Owners::Uses => &flat.uses[owner as usize].static_batch.writer,
            _ => &self.writer,
        }
    }

    /// The box of each part that a view sees and traces: its matrix in the world, its centre and half
    /// its size.
    pub fn boxes(
        &self,
        view: usize,
        context: &FrameContext,
    ) -> impl Iterator<Item = (Affine3A, Vec3, Vec3)> {
        self.sets[view].all().map(|Sighting { owner, part }| {
            let flat = context.pair.current.flat;
            let writer = self.writer_of(owner, flat);
            let packed = &writer.parts[part as usize];
            let (own, kind) = (writer.matrix(packed.record), writer.kind(packed));
            let list = if self.owners == Owners::Uses { flat.uses[owner as usize].list } else { 0 };
            let pose = Some(context.poses[list as usize]).filter(|it| *it != Pose::IDENTITY);
            (pose.map_or(own, |pose| pose_matrix(pose) * own), kind.center, kind.half)
        })
    }
}
