//! Walks a tree of Nodes into a [`FlatScene`], leaving out what is broken or past a limit.
//!
//! - The [`Extractor`] here handles each kind of Node, with the checks in `validation`. `fast_path`
//!   takes runs of plain Draws, `instances` takes the packed Nodes, and `parallel_extract` shares a
//!   long list among threads.
//! - `scene_pair` keeps the last two Scenes with their arrays, and `release` frees the older one.
//! - `shared_contents` extracts one Shared by itself, and `speakers` hands the Speakers on to
//!   sound.
//!
//! A new kind of Node gets an array in `flat_scene` and an arm in [`Extractor::extract_range`].
//! `parallel_extract` must then append that array, or reject the pieces that have any.

pub(crate) mod fast_path;
pub(crate) mod flat_scene;
mod instances;
mod parallel_extract;
mod release;
pub(crate) mod scene_pair;
pub(crate) mod shared_contents;
mod speakers;
pub(crate) mod validation;

use std::ops::Range;
use std::sync::Arc;

use kineo_core::audio::sound;
use kineo_core::math::pose;
use kineo_core::memory::prefetch::fetch_ahead;
use kineo_core::scene::custom::abilities;
use kineo_core::scene::group::Joint;
use kineo_core::scene::shared::{allocation, hides};
use kineo_core::scene::{MAX_DEPTH, MAX_NODES};
use kineo_core::scene::{draw, group, light};
use kineo_core::{
    CustomNode, Draw, Emitter, Group, Id, Light, LightKind, Node, Pose, Shared, Speaker,
};

use crate::cull::static_batch::StaticBatches;
use crate::extract::fast_path::PlainDrawReader;
use crate::extract::flat_scene::{
    FlatCustom, FlatDraw, FlatScene, NodeList, Order, SharedUse, SharedUseKey, Slot,
};
use crate::extract::parallel_extract::SAMPLE;
use crate::extract::release::needs_no_drop;
use crate::extract::validation::{Checker, Unused};

/// Custom nodes pair among the Groups, in this scope.
const CUSTOM_SCOPE: Id = Id::new("kineo.custom", 0);

/// How a tree is extracted.
#[derive(Clone, Copy)]
pub struct ExtractOptions<'a> {
    /// What paths in warnings start with.
    pub root: &'static str,
    pub scope: Id,
    pub group_capacity: u32,
    pub light_capacity: u32,
    /// Whether a use of a Shared is left whole.
    pub keeps: &'a dyn Fn(&SharedUseKey) -> bool,
}

/// Replaces `flat` by the arrays of `tree`. Without `static_batches` they are fit for pairing and
/// for placing, and leave out what is in a whole Shared and what Custom nodes can do.
pub fn extract(
    flat: &mut FlatScene,
    tree: &[Node],
    options: ExtractOptions,
    static_batches: Option<&mut StaticBatches>,
    checker: Checker,
) {
    Extractor::new(flat, options, static_batches, checker).list(tree, None, 0, 0);
}

/// The Nodes of one list.
#[derive(Clone, Copy)]
pub struct Siblings<'a> {
    pub nodes: &'a [Node],
    /// The Shared that they are in, if it leaves some out.
    pub hiding: Option<&'a Shared>,
    pub list: u32,
    pub depth: usize,
}

pub struct Extractor<'a, 'b, 'c> {
    pub flat: &'a mut FlatScene,
    pub options: ExtractOptions<'b>,
    static_batches: Option<&'a mut StaticBatches>,
    pub checker: Checker<'c>,
    pub scope: Id,
    /// The own scope of each Shared that is being walked, outermost first.
    scopes: Vec<Id>,
    plain: PlainDrawReader<'c>,
    pub paired_groups: u32,
    /// The Nodes so far, with those in each whole Shared.
    pub nodes: usize,
    /// Whether long lists are shared among threads.
    pub splits: bool,
}

impl<'a, 'b, 'c> Extractor<'a, 'b, 'c> {
    /// Clears `flat`.
    pub fn new(
        flat: &'a mut FlatScene,
        options: ExtractOptions<'b>,
        static_batches: Option<&'a mut StaticBatches>,
        checker: Checker<'c>,
    ) -> Self {
        flat.clear(options.root);
        Extractor {
            flat,
            scope: options.scope,
            scopes: Vec::new(),
            options,
            static_batches,
            plain: PlainDrawReader::new(checker.library),
            checker,
            paired_groups: 0,
            nodes: 0,
            splits: true,
        }
    }

    /// How many of `count` more Nodes are within the limit.
    fn make_room(&mut self, count: usize) -> usize {
        let room = count.min(MAX_NODES - self.nodes);
        if room < count {
            self.checker.warnings.warn("too-many-nodes", 0, || {
                format!(
                    "the Scene has more than the limit of {MAX_NODES} Nodes; the rest are left out"
                )
            });
        }
        self.nodes += room;
        room
    }

    /// Extracts a whole list.
    pub fn list(&mut self, nodes: &[Node], hiding: Option<&Shared>, list: u32, depth: usize) {
        let nodes = &nodes[..self.make_room(nodes.len())];
        self.flat.visited += nodes.len();
        let siblings = Siblings { nodes, hiding, list, depth };
        let no_drop = match self.splits && nodes.len() > SAMPLE * 2 {
            true => self.extract_in_parallel(siblings),
            false => self.extract_range(siblings, 0..nodes.len()),
        };
        self.flat.lists[list as usize].no_drop = (no_drop.start, no_drop.end);
    }

    /// Extracts a range of the siblings, and gives the longest run in it of those that need no
    /// drop.
    pub fn extract_range(&mut self, siblings: Siblings, range: Range<usize>) -> Range<u32> {
        let Siblings { nodes, hiding, list, depth } = siblings;
        let (nodes, mut next) = (&nodes[..range.end], range.start);
        let (mut longest, mut start) = (0..0, range.start as u32);
        let mut end_run = |run: Range<u32>| {
            if run.len() > longest.len() {
                longest = run;
            }
        };
        while let Some(node) = nodes.get(next) {
            let (at, child) = (next, next as u32);
            let slot = Slot { list, child };
            next += 1;
            fetch_ahead(node);
            if !needs_no_drop(node) {
                end_run(std::mem::replace(&mut start, child + 1)..child);
            }
            match node {
                Node::Draw(_) if hiding.is_some_and(|it| it.is_hidden(at)) => {}
                // A run of plain Draws would include the hidden ones too.
                Node::Draw(draw) if hiding.is_some() => self.draw(draw, slot),
                Node::Draw(draw) => {
                    match self.plain.take(&nodes[at..], slot, self.scope, self.flat) {
                        0 => self.draw(draw, slot),
                        taken => next = at + taken,
                    }
                }
                Node::Sprite(sprite) => self.sprite(sprite, slot),
                Node::Group(_) | Node::Shared(_) if depth == MAX_DEPTH => self.too_deep(),
                Node::Group(group) => self.group(group, slot, depth + 1),
                Node::Shared(shared) => self.shared(shared, slot, depth + 1),
                Node::Light(light) => self.light(light, list, slot),
                Node::Speaker(speaker) => self.speaker(speaker.clone(), list),
                Node::Emitter(emitter) => self.emitter(emitter, self.scope, slot),
                Node::Light2d(light) => self.light_2d(light, slot),
                Node::TileMap(map) => self.tile_map(map, slot),
                Node::Custom(node) => self.custom(node, node.id.in_scope(self.scope), slot),
                Node::Instances(instances) => self.instances(instances, slot),
                Node::Instances2d(instances) => self.instances_2d(instances, slot),
                _ => {}
            }
        }
        end_run(start..nodes.len() as u32);
        longest
    }

    #[cold]
    fn too_deep(&mut self) {
        let inside = self.flat.lists.last().and_then(|list| list.owner).unwrap_or_default();
        self.checker.warnings.warn("too-deep", 0, || {
            format!("Nodes nest past the limit of {MAX_DEPTH} levels in the Group {inside:?}; the deeper ones are left out")
        });
    }

    /// Checks a Draw that is not plain, and extracts it unless it cannot be drawn.
    #[inline(never)]
    fn draw(&mut self, draw: &Draw, slot: Slot) {
        let Some(mut reach) = self.reach(draw, slot) else { return };
        let max_scale = draw.scale.abs().max_element().max(1e-6);
        if let Some(rare) = draw::rare(draw) {
            reach += rare.material.displacement().abs() / max_scale;
            self.flat.animated += usize::from(rare.animation.clip().is_some());
            if rare.lights {
                self.own_lights(draw, &rare.hidden, slot);
            }
        }
        self.flat.draws.push(FlatDraw { slot, pos: draw.pos, max_scale, reach });
        self.flat.draw_ids.push(draw.id.in_scope(self.scope));
    }

    /// Checks a Draw. If it can be drawn, gives how far it reaches from its origin, unscaled.
    fn reach(&mut self, draw: &Draw, slot: Slot) -> Option<f32> {
        let place = &|| self.flat.path(slot);
        self.checker.draw(draw, place).then(|| {
            let reaches = draw::meshes(draw).map(|mesh| self.checker.reach(mesh, draw, place));
            reaches.fold(kineo_core::scene::forms::reach(draw), f32::max)
        })
    }

    /// Takes the lights of a Draw's mesh, as they are at this step.
    fn own_lights(&mut self, draw: &Draw, hidden: &[u64], slot: Slot) {
        let Some(mesh) = self.checker.library.mesh(draw.mesh) else { return };
        let mut posed = kineo_assets::Posed::default();
        posed.evaluate(mesh, &draw::own_animation(draw));
        for (node, light) in mesh.lights_in(&posed, &draw::local_matrix(draw)) {
            if !mesh.hides(node, hidden) {
                self.light(&light, slot.list, slot);
            }
        }
    }

    /// Whether a Pose is finite; warns if not.
    fn check_pose(&mut self, kind: &str, id: Id, pose: Pose, slot: Slot) -> bool {
        let sound = pose.pos.is_finite() && pose.rot.is_finite();
        if !sound {
            let field = if pose.pos.is_finite() { "rot" } else { "pos" };
            self.checker.not_finite(kind, id, field, &|| self.flat.path(slot));
        }
        sound
    }

    fn add_list(&mut self, list: NodeList, pairs_by: Id) -> u32 {
        self.flat
            .lists
            .push(NodeList { pose: Pose::new(list.pose.pos, pose::unit(list.pose.rot)), ..list });
        self.flat.list_ids.push(pairs_by);
        self.flat.lists.len() as u32 - 1
    }

    fn group(&mut self, group: &Group, slot: Slot, depth: usize) {
        if !self.check_pose("Group", group.id, group.pose(), slot) {
            return;
        }
        let capacity = self.options.group_capacity;
        self.paired_groups += u32::from(group.id != Id::NONE);
        let pairs = self.paired_groups <= capacity;
        if !pairs {
            self.checker.warnings.warn("group-capacity", 0, || {
                format!(
                    "the Scene has more than {capacity} Groups with ids, and the rest are not \
                     interpolated; raise Launch::with_group_capacity"
                )
            });
        }
        let id = group.id.in_scope(self.scope);
        let list = NodeList::new(slot, Some(id), group.pose(), group.cut());
        let list = self.add_list(list, if pairs { id } else { Id::NONE });
        if let Some(joint) = group::joint(group) {
            self.flat.joints.push((list, Joint { draw: joint.draw.in_scope(self.scope), ..joint }));
        }
        self.list(&group.children, None, list, depth);
    }

    fn order(&self) -> Order {
        let FlatScene { draws, uses, customs, instances, .. } = &*self.flat;
        [draws.len(), uses.len() + customs.len() + instances.len()].map(|count| count as u32)
    }

    #[inline(never)]
    fn shared(&mut self, shared: &Shared, slot: Slot, depth: usize) {
        let scope = kineo_core::scene::shared::scope_within(shared, self.scope);
        let owner = self.flat.lists[slot.list as usize].owner;
        let key = (Arc::as_ptr(allocation(shared)).addr(), scope, owner);
        let whole = (self.options.keeps)(&key);
        self.flat.shared_uses.insert(key, whole);
        if !whole {
            let list = self.add_list(NodeList::new(slot, owner, Pose::IDENTITY, false), Id::NONE);
            let outer = std::mem::replace(&mut self.scope, scope);
            self.scopes.push(shared.scope());
            self.list(shared.nodes(), hides(shared).then_some(shared), list, depth);
            self.scopes.pop();
            self.scope = outer;
            return;
        }
        let Some(static_batches) = &mut self.static_batches else { return };
        let (static_batch, built) = static_batches.get(shared, &mut self.checker);
        self.flat.visited += if built { static_batch.nodes } else { 0 };
        if self.make_room(static_batch.nodes) < static_batch.nodes {
            return;
        }
        static_batch.lights.iter().for_each(|light| self.light(light, slot.list, slot));
        for speaker in &static_batch.speakers {
            self.speaker(sound::scoped(speaker.clone(), shared.scope()), slot.list);
        }
        static_batch.emitters.iter().for_each(|(pose, emitter)| {
            let list = self.add_list(NodeList::new(slot, owner, *pose, false), Id::NONE);
            self.keep_emitter(emitter, scope, list);
        });
        static_batch
            .customs
            .iter()
            .for_each(|node| self.custom(node, node.id.in_scope(scope), slot));
        static_batch.plane.lights.iter().for_each(|light| self.light_2d(light, slot));
        if static_batch.plane.paints() {
            self.flat.plane.push_use(slot, self.flat.uses.len());
        }
        let order = self.order();
        self.flat.uses.push(SharedUse {
            list: slot.list,
            order,
            shared: shared.clone().with_scope(scope),
            static_batch,
        });
    }

    #[inline(never)]
    fn custom(&mut self, node: &CustomNode, id: Id, slot: Slot) {
        if !self.check_pose("Custom node", node.id, node.pose(), slot) {
            return;
        }
        let list = self.add_list(
            NodeList::new(slot, None, node.pose(), node.cut()),
            id.in_scope(CUSTOM_SCOPE),
        );
        let order = self.order();
        self.flat.customs.push(FlatCustom { list, order, id, node: node.clone() });
        if self.static_batches.is_some() {
            abilities(node).light().inspect(|light| self.light(light, list, slot));
            self.flat.cameras.extend(abilities(node).camera().map(|camera| (list, camera)));
        }
    }

    /// Scopes are applied from the inside out, so that a Speaker has the same id, and plays on,
    /// whichever of the Shareds around it are left whole.
    #[inline(never)]
    fn speaker(&mut self, speaker: Speaker, list: u32) {
        let speaker = self.scopes.iter().copied().rfold(speaker, sound::scoped);
        self.flat.speakers.push((list, speaker));
    }

    #[inline(never)]
    fn emitter(&mut self, emitter: &Emitter, scope: Id, slot: Slot) {
        if self.checker.emitter(emitter, &|| self.flat.path(slot)) {
            self.keep_emitter(emitter, scope, slot.list);
        }
    }

    fn keep_emitter(&mut self, emitter: &Emitter, scope: Id, list: u32) {
        let mut emitter = emitter.clone();
        emitter.id = emitter.id.in_scope(scope);
        self.flat.emitters.push((list, emitter));
    }

    #[inline(never)]
    fn light(&mut self, light: &Light, list: u32, slot: Slot) {
        if !light::is_finite(light) {
            return self
                .checker
                .not_finite("Light", Id::NONE, "colour or shape", &|| self.flat.path(slot));
        }
        let kind = light.kind();
        let aimed = matches!(kind, LightKind::Directional | LightKind::Spot);
        let ranged = matches!(kind, LightKind::Point | LightKind::Spot);
        let why = if aimed && light.dir().try_normalize().is_none() {
            Unused::NoDirection
        } else if ranged && light.range() <= 0.0 {
            Unused::NoRange
        } else if kind == LightKind::Ambient {
            if self.flat.ambient.is_none() {
                self.flat.ambient = Some(*light);
                return;
            }
            Unused::ExtraAmbient
        } else if self.flat.lights.len() < self.options.light_capacity as usize {
            return self.flat.lights.push((list, *light));
        } else {
            Unused::Capacity
        };
        self.checker
            .unused_light(why, 0, || format!("the {kind:?} Light at {}", self.flat.path(slot)));
    }
}
