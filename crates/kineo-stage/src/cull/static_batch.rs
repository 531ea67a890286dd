//! What is kept of a Shared for as long as the game keeps it: its records, packed once, and an
//! octree over them.

use std::sync::Arc;

use foldhash::HashMap;
use kineo_assets::{Derived, Library, MeshAsset};
use kineo_core::audio::sound;
use kineo_core::scene::shared::{SharedNodes, allocation};
use kineo_core::{Bounds, CustomNode, Emitter, Id, Light, Mesh, Pose, Shared, Speaker};

use crate::batch::batch_key::reads_scene;
use crate::batch::instance_layout::Row;
use crate::batch::instance_writer::{InstanceWriter, MeshLookup};
use crate::cull::octree::Octree;
use crate::cull::octree_search::PlainPart;
use crate::extract::shared_contents::SharedContents;
use crate::extract::validation::Checker;
use crate::interpolate::instances::DrawPlace;
use crate::sprites::StaticBatch2d;

/// The most parts in a leaf of the octree. Testing a cell costs as much as testing dozens of spheres.
const LEAF: usize = 256;

/// The contents of one Shared, in its own space.
pub struct StaticBatch {
    /// The parts are in the octree's order.
    pub(crate) writer: InstanceWriter,
    /// For each part.
    pub(crate) plain: Vec<PlainPart>,
    /// For each part, where its record starts.
    pub(crate) records: Vec<u32>,
    /// For each part, the place of its Draw in the Shared's own list; `u32::MAX` if it is deeper.
    pub(crate) places: Vec<u32>,
    pub(crate) octree: Octree,
    pub(crate) lights: Vec<Light>,
    pub(crate) speakers: Vec<Speaker>,
    pub(crate) customs: Vec<CustomNode>,
    /// Each with its parent's Pose.
    pub(crate) emitters: Vec<(Pose, Emitter)>,
    pub(crate) plane: StaticBatch2d,
    pub(crate) nodes: usize,
    pub(crate) draws: usize,
    /// What each of its meshes was when it was packed.
    meshes: HashMap<Mesh, Option<Arc<MeshAsset>>>,
    start: u32,
}

impl StaticBatch {
    fn new(shared: &Shared, checker: &mut Checker) -> StaticBatch {
        let library = checker.library;
        let contents = SharedContents::of(shared, Id::NONE, library, checker.warnings);
        let (pair, flat, poses) = (contents.pair(), &contents.flat, &contents.poses);
        let (mut writer, mut lookup, mut meshes) =
            (InstanceWriter::default(), MeshLookup::new(library), HashMap::default());
        let (count, mut places) = (flat.draw_count(), Vec::with_capacity(flat.draw_count()));
        writer.rows.reserve_exact(count * 4);
        writer.parts.reserve_exact(count);
        pair.each_draw(poses, 1.0, &mut |shown, place| {
            for mesh in kineo_core::scene::draw::meshes(shown.draw) {
                meshes.entry(mesh).or_insert_with(|| library.mesh(mesh).cloned());
            }
            let number = places.len() as u32;
            places.push(match place {
                DrawPlace::Own(index) => {
                    writer.pack(shown, number, &mut lookup);
                    let slot = flat.draws[index].slot;
                    if slot.list == 0 { slot.child } else { u32::MAX }
                }
                DrawPlace::Copy { instances, .. } => {
                    writer.pack_copy(shown, instances, number, &mut lookup);
                    u32::MAX
                }
            });
        });
        writer.rows.shrink_to_fit();

        let boxes: Vec<Bounds> = writer.parts.iter().map(|part| writer.bounds(part)).collect();
        let (octree, order) = Octree::new(&boxes, LEAF);
        drop(boxes);
        writer.parts = order.into_iter().map(|index| writer.parts[index as usize]).collect();

        let speakers =
            flat.speakers.iter().map(|(list, local)| sound::placed(local, poses[*list as usize]));
        // Nothing in a whole Shared has moved, so its Custom nodes need no partners.
        let customs = flat.customs.iter().map(|custom| {
            let mut node =
                custom.node.clone().with_pose(poses[custom.list as usize]).with_cut(true);
            node.id = custom.id;
            node
        });
        StaticBatch {
            places: writer.parts.iter().map(|part| places[part.draw as usize]).collect(),
            plain: PlainPart::of(&writer),
            records: writer.parts.iter().map(|part| part.record).collect(),
            writer,
            octree,
            lights: flat.placed_lights(poses),
            speakers: speakers.collect(),
            customs: customs.collect(),
            emitters: flat
                .emitters
                .iter()
                .map(|(list, emitter)| (poses[*list as usize], emitter.clone()))
                .collect(),
            plane: StaticBatch2d::new(&contents, library),
            nodes: flat.visited + flat.instances.iter().map(|it| it.count).sum::<usize>(),
            draws: count,
            meshes,
            start: 0,
        }
    }

    /// Where its rows stay in the GPU's instance buffer.
    pub fn start(&self) -> u32 {
        self.start
    }

    /// Its records.
    pub fn rows(&self) -> &[Row] {
        &self.writer.rows
    }

    fn end(&self) -> u32 {
        self.start + self.rows().len() as u32
    }
}

/// The StaticBatches of all the Shareds that are alive, and their places in the instance buffer.
#[derive(Default)]
pub struct StaticBatches {
    by_address: Derived<SharedNodes, Arc<StaticBatch>>,
    /// The rows below `end` that no StaticBatch has.
    gaps: Vec<(u32, u32)>,
    /// Row 0 is never given out, so that it can stand for none.
    end: u32,
    /// All the StaticBatches, unless they have changed since.
    listed: Option<Arc<[Arc<StaticBatch>]>>,
}

impl StaticBatches {
    /// Also tells whether it had to be built.
    pub fn get(&mut self, shared: &Shared, checker: &mut Checker) -> (Arc<StaticBatch>, bool) {
        if let Some(batch) = self.by_address.find(allocation(shared)) {
            return (batch.clone(), false);
        }
        let mut batch = StaticBatch::new(shared, checker);
        let length = batch.rows().len() as u32;
        batch.start = match self.gaps.iter_mut().find(|(start, end)| end - start >= length) {
            Some((start, _)) => std::mem::replace(start, *start + length),
            None => self.end(),
        };
        self.end = self.end.max(batch.end());
        self.listed = None;
        (self.by_address.get(allocation(shared), || Arc::new(batch)).clone(), true)
    }

    /// Drops those whose Shared is gone, and those whose assets are not what they were if `changed`
    /// gives a Library that has changed.
    pub fn sweep(&mut self, changed: Option<&Library>) {
        let current = |batch: &StaticBatch, library: &Library| {
            let mut states = batch.writer.batch_keys.list.iter().map(|it| it.state);
            batch.plane.is_current(library)
                && states.all(|it| it.reads_scene == reads_scene(it.shader, library))
                && batch.meshes.iter().all(|(mesh, packed)| {
                    packed.as_ref().map(Arc::as_ptr) == library.mesh(*mesh).map(Arc::as_ptr)
                })
        };
        let before = self.by_address.values().len();
        self.by_address.retain(|batch| changed.is_none_or(|library| current(batch, library)));
        if self.by_address.values().len() == before {
            return;
        }
        let mut taken: Vec<_> =
            self.by_address.values().map(|batch| (batch.start, batch.end())).collect();
        taken.sort_unstable();
        (self.end, self.listed) = (1, None);
        self.gaps.clear();
        for (start, end) in taken {
            self.gaps.extend((start > self.end).then_some((self.end, start)));
            self.end = self.end.max(end);
        }
    }

    /// The first row after them all.
    pub fn end(&self) -> u32 {
        self.end.max(1)
    }

    /// All of them. It is the same allocation for as long as they are the same.
    pub fn list(&mut self) -> Arc<[Arc<StaticBatch>]> {
        self.listed.get_or_insert_with(|| self.by_address.values().cloned().collect()).clone()
    }
}
