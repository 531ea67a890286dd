//! Extracts a long list on several threads.
//!
//! Each takes a piece of the list into a [`FlatScene`] of its own, which is then appended to the
//! Scene's. A piece with a fault, or with a Node whose fate depends on those before it, is thrown
//! away and extracted again in its turn. So the outcome is always that of one thread.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use kineo_core::Warnings;
use kineo_core::scene::MAX_NODES;
use kineo_platform::jobs::parallel;

use crate::extract::flat_scene::{FlatScene, NodeList, Slot};
use crate::extract::validation::Checker;
use crate::extract::{ExtractOptions, Extractor, Siblings};

/// The Nodes at the start of a list that tell how much each of the rest holds.
pub const SAMPLE: usize = 32;

/// About this many Nodes make a piece. Its arrays are then still in the cache to be appended.
const PIECE: usize = 2048;

/// Some siblings, extracted as the first list of their own arrays.
struct Piece {
    flat: FlatScene,
    no_drop: Range<u32>,
    paired_groups: u32,
    /// Whether it can be appended.
    can_append: bool,
}

fn locked(spare: &Mutex<Vec<FlatScene>>) -> MutexGuard<'_, Vec<FlatScene>> {
    spare.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Extractor<'_, '_, '_> {
    /// As [`Extractor::extract_range`], for all the siblings, which are more than [`SAMPLE`].
    #[inline(never)]
    pub(crate) fn extract_in_parallel(&mut self, siblings: Siblings) -> Range<u32> {
        let (count, visited) = (siblings.nodes.len(), self.flat.visited);
        let mut longest = self.extract_range(siblings, 0..SAMPLE);
        let length = (PIECE * SAMPLE / (SAMPLE + self.flat.visited - visited)).max(1);
        let range = |job: usize| SAMPLE + job * length..count.min(SAMPLE + (job + 1) * length);

        let spare = Mutex::new(std::mem::take(&mut self.flat.spare));
        let (library, scope, root) = (self.checker.library, self.scope, self.options.root);
        let prepare = |job: usize| {
            let mut flat = locked(&spare).pop().unwrap_or_default();
            let (group_capacity, light_capacity) = (u32::MAX, u32::MAX);
            let options =
                ExtractOptions { root, scope, group_capacity, light_capacity, keeps: &|_| true };
            let warnings = &mut Warnings::default();
            let mut extractor =
                Extractor::new(&mut flat, options, None, Checker { library, warnings });
            extractor.splits = false;
            let no_drop = extractor.extract_range(Siblings { list: 0, ..siblings }, range(job));
            let paired_groups = extractor.paired_groups;
            let can_append = warnings.all().is_empty() && flat.stands_alone();
            Piece { flat, no_drop, paired_groups, can_append }
        };
        let mut last = longest.clone();
        parallel::in_order((count - SAMPLE).div_ceil(length), prepare, |job, piece| {
            let appended = piece.as_ref().and_then(|piece| self.append(piece, siblings.list));
            let no_drop = appended.unwrap_or_else(|| self.extract_range(siblings, range(job)));
            locked(&spare).extend(piece.map(|piece| piece.flat));
            last = if last.end == no_drop.start { last.start..no_drop.end } else { no_drop };
            if last.len() > longest.len() {
                longest = last.clone();
            }
        });
        self.flat.spare = std::mem::take(&mut locked(&spare));
        // What a piece that was thrown away still holds must not outlive its Scene.
        self.flat.spare.iter_mut().for_each(|flat| flat.clear(root));
        longest
    }

    /// Appends a piece of `list` and gives its `no_drop` run, unless it has to be extracted again.
    fn append(&mut self, piece: &Piece, list: u32) -> Option<Range<u32>> {
        let nodes = self.nodes + piece.flat.visited;
        let paired_groups = self.paired_groups + piece.paired_groups;
        (piece.can_append && nodes <= MAX_NODES && paired_groups <= self.options.group_capacity)
            .then(|| {
                (self.nodes, self.paired_groups) = (nodes, paired_groups);
                self.flat.append(&piece.flat, list);
                piece.no_drop.clone()
            })
    }
}

impl FlatScene {
    /// Whether it holds nothing but what [`FlatScene::append`] takes.
    fn stands_alone(&self) -> bool {
        self.joints.is_empty()
            && self.ambient.is_none()
            && self.lights.is_empty()
            && self.speakers.is_empty()
            && self.customs.is_empty()
            && self.instances.is_empty()
            && self.emitters.is_empty()
            && self.shared_uses.is_empty()
            && self.plane.lights.is_empty()
    }

    /// Appends the Draws, Groups and 2D items of a piece of `list`.
    fn append(&mut self, piece: &FlatScene, list: u32) {
        let shift = self.lists.len() as u32 - 1;
        let moved = |slot: Slot| Slot {
            list: if slot.list == 0 { list } else { slot.list + shift },
            ..slot
        };
        let start = self.draws.len();
        self.draws.extend_from_slice(&piece.draws);
        if list != 0 || piece.lists.len() > 1 {
            self.draws[start..].iter_mut().for_each(|draw| draw.slot = moved(draw.slot));
        }
        self.draw_ids.extend_from_slice(&piece.draw_ids);
        self.lists
            .extend(piece.lists[1..].iter().map(|it| NodeList { slot: moved(it.slot), ..*it }));
        self.list_ids.extend_from_slice(&piece.list_ids[1..]);
        self.plane.items.extend(piece.plane.items.iter().copied().map(moved));
        self.plane.ids.extend_from_slice(&piece.plane.ids);
        self.visited += piece.visited;
        self.animated += piece.animated;
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use kineo_assets::Library;
    use kineo_core::{Color, Draw, Group, Id, Light, Mesh, Node, Rng, Shared, Sprite};

    use super::*;

    fn random_nodes(rng: &mut Rng, count: usize, depth: u32) -> Vec<Node> {
        let nodes = (0..count).map(|_| {
            let (id, pos) = (rng.next_u64() >> 1, Vec3::X * rng.range(-9.0..9.0));
            match rng.below(20_000) {
                0 => Light::ambient(Color::WHITE).into(),
                1 => Draw::new(id, Mesh::named("missing")).into(),
                2 => Draw::new(id, Mesh::CUBE).with_pos(Vec3::NAN).into(),
                3 => Shared::new(random_nodes(rng, 3, 2)).with_scope(id).into(),
                4 if depth == 0 => Group::new(id).with_all(random_nodes(rng, 9000, 2)).into(),
                5..9 => Draw::new(id, Mesh::SPHERE).with_overlay(Color::WHITE).into(),
                9..2000 if depth < 2 => {
                    Group::new(id).with_pos(pos).with_all(random_nodes(rng, 4, depth + 1)).into()
                }
                9..4000 => Sprite::circle(id, 1.0).into(),
                _ => Node::from(Draw::new(id, Mesh::CUBE).with_pos(pos)),
            }
        });
        nodes.collect()
    }

    #[test]
    fn threads_take_in_what_one_thread_does() {
        let library = Library::default();
        for (seed, group_capacity) in [(1, u32::MAX), (2, u32::MAX), (3, 1500)] {
            let tree = random_nodes(&mut Rng::new(seed), 25_000, 0);
            let [alone, together] = [false, true].map(|splits| {
                let (mut flat, mut warnings) = (FlatScene::default(), Warnings::default());
                let (root, scope, keeps) = ("nodes", Id::from(7), &|_: &_| false);
                let options =
                    ExtractOptions { root, scope, group_capacity, light_capacity: 9, keeps };
                let checker = Checker { library: &library, warnings: &mut warnings };
                let mut extractor = Extractor::new(&mut flat, options, None, checker);
                extractor.splits = splits;
                extractor.list(&tree, None, 0, 0);
                let no_drop =
                    &tree[flat.lists[0].no_drop.0 as usize..flat.lists[0].no_drop.1 as usize];
                assert!(no_drop.iter().all(crate::extract::release::needs_no_drop));
                let lists: Vec<_> =
                    flat.lists.iter().map(|it| (it.slot, it.owner, it.pose)).collect();
                let ids = [flat.draw_ids, flat.list_ids, flat.plane.ids];
                (flat.draws, lists, flat.plane.items, ids, flat.visited, warnings.all().to_vec())
            });
            assert!(alone == together && alone.0.len() > 20_000 && !alone.5.is_empty());
        }
    }
}
