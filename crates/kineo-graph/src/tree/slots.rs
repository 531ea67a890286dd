//! Makes and frees nodes, and keeps the indexes of ids, names and types true.

use kineo_core::scene::id::hash_name;

use crate::error::Result;
use crate::tree::graph::Record;
use crate::tree::handle::ID_LIMIT;
use crate::tree::references::{IdRemap, follow};
use crate::{Entity, Graph, Handle, InstanceId};

impl Graph {
    /// Makes a detached node. Its entity and behaviours get random `instanceID`s, unless they come
    /// from another Graph with ids that are free in this one.
    ///
    /// Where an id is replaced, as in a clone of another entity, the entity's own references to it
    /// follow.
    pub fn create(&mut self, mut entity: Entity) -> Handle {
        match self.claim_ids(&mut entity) {
            Ok(false) => {}
            Ok(true) => self.warn_of_doubtful_references(),
            Err(error) => self.warn("stale-reference", error.to_string()),
        }
        self.allocate_slot(entity)
    }

    /// Gives an entity free ids. The result is that of [`follow`].
    #[inline]
    pub(crate) fn claim_ids(&mut self, entity: &mut Entity) -> Result<bool> {
        let (salt, mut id_remap) = (entity.name().map_or(0, hash_name), IdRemap::new());
        let mut replace = |id: &mut InstanceId, new| {
            let old = std::mem::replace(id, new);
            if old != new && old != InstanceId::NONE {
                id_remap.insert(old, new);
            }
        };
        let new = self.claim_id(entity.id, salt, |_| false);
        replace(&mut entity.id, new);
        for at in 0..entity.behaviours.len() {
            let earlier = |id| entity.ids().take(at + 1).any(|own| own == id);
            let new = self.claim_id(entity.behaviours[at].id, salt, earlier);
            replace(&mut entity.behaviours[at].id, new);
        }
        if id_remap.is_empty() { Ok(false) } else { follow(entity, &id_remap) }
    }

    /// `wanted` if that is free, or else a new id. `salt` keeps two people who add differently
    /// named entities to one file from drawing the same numbers.
    pub(crate) fn claim_id(
        &mut self,
        mut wanted: InstanceId,
        salt: u64,
        reserved: impl Fn(InstanceId) -> bool,
    ) -> InstanceId {
        while wanted == InstanceId::NONE || self.resolve(wanted).is_some() || reserved(wanted) {
            wanted = InstanceId((self.rng.next_u64() ^ salt) % ID_LIMIT);
        }
        wanted
    }

    /// Stores an entity whose ids are free.
    pub(crate) fn allocate_slot(&mut self, entity: Entity) -> Handle {
        let slot = self.free.pop().unwrap_or(self.records.len() as u32);
        self.records.grow(slot as usize + 1);
        entity.ids().for_each(|id| self.ids.insert(id.0, slot));
        let record = self.record_mut(slot);
        let generation = record.generation + 1;
        *record = Record { generation, alive: true, entity, ..Record::default() };
        Handle { slot, generation }
    }

    /// Gives a node of the scene another entity, with no hook called. It keeps its place and its
    /// children, and its name need not be free.
    pub(crate) fn replace_entity(&mut self, node: Handle, mut entity: Entity) {
        let (slot, old) = (node.slot, &self.record(node.slot).entity);
        let has_moved = old.parts != entity.parts || old.moving != entity.moving;
        let children = (old.container_kind() != entity.container_kind())
            .then(|| Vec::from_iter(self.children(node)));
        let layer = std::mem::replace(&mut entity.layer, old.layer);
        self.quit_scene(slot);
        let old = std::mem::take(&mut self.record_mut(slot).entity);
        old.ids().for_each(|id| self.ids.remove(id.0, slot));
        let ids = entity.behaviours.iter_mut().map(|held| &mut held.id);
        let olds = old.ids().chain(std::iter::repeat(InstanceId::NONE));
        for (id, old) in [&mut entity.id].into_iter().chain(ids).zip(olds) {
            *id = if *id == InstanceId::NONE { old } else { *id };
        }
        _ = self.claim_ids(&mut entity);
        entity.ids().for_each(|id| self.ids.insert(id.0, slot));
        self.record_mut(slot).entity = entity;
        self.join_scene(slot);
        _ = self.set_layer(node, layer);
        if let Some(children) = children {
            self.arrange(slot, children);
            self.note_new_rank(slot);
        }
        if has_moved {
            self.touch_subtree(slot);
        }
    }

    /// Frees a node that is out of the scene.
    pub(crate) fn free_slot(&mut self, slot: u32) {
        let generation = self.empty(slot);
        // A slot that has used up its generations is never given out again.
        if generation < u32::MAX {
            self.free.push(slot);
        }
    }

    /// Exactly undoes the last [`Graph::allocate_slot`].
    pub(crate) fn undo_allocate_slot(&mut self, slot: u32) {
        match self.empty(slot) {
            1 => self.records.pop(),
            generation => {
                self.record_mut(slot).generation = generation - 1;
                self.free.push(slot);
            }
        }
    }

    fn empty(&mut self, slot: u32) -> u32 {
        let Record { generation, entity, .. } = std::mem::take(self.record_mut(slot));
        self.record_mut(slot).generation = generation;
        entity.ids().for_each(|id| self.ids.remove(id.0, slot));
        generation
    }

    /// Indexes one node whose name is free.
    pub(crate) fn join_scene(&mut self, slot: u32) {
        let record = &mut self.records[slot as usize];
        record.in_scene = true;
        if let Some(name) = record.entity.name() {
            self.names.insert(hash_name(name), slot);
        }
        for held in record.entity.behaviours.iter() {
            self.types.entry(held.value.key).or_default().holders.insert(slot);
        }
        self.cache.touch(slot);
    }

    pub(crate) fn quit_scene(&mut self, slot: u32) {
        let record = &mut self.records[slot as usize];
        record.in_scene = false;
        if let Some(name) = record.entity.name() {
            self.names.remove(hash_name(name), slot);
        }
        for held in record.entity.behaviours.iter() {
            self.types.entry(held.value.key).or_default().holders.remove(slot);
        }
        self.cache.touch(slot);
    }
}
