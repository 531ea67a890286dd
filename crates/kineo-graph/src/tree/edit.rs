//! Changes to one entity that leave it in its container.

use glam::{Quat, Vec3};

use crate::behaviour::{Held, key};
use crate::error::Result;
use crate::tree::graph::NO_SLOT;
use crate::{Behaviour, Graph, Handle, InstanceId, Part};

impl Graph {
    /// A node's transform parts, to change. It counts as having moved.
    #[inline]
    pub fn parts_mut(&mut self, node: Handle) -> Option<&mut [Part]> {
        self.live(node)?;
        self.note_move(node.slot);
        Some(&mut self.record_mut(node.slot).entity.parts)
    }

    /// Replaces a node's transform parts.
    pub fn set_parts(&mut self, node: Handle, parts: impl IntoIterator<Item = Part>) -> Result<()> {
        let parts = parts.into_iter().collect();
        if self.checked(node)?.entity.parts != parts {
            self.note_move(node.slot);
            self.record_mut(node.slot).entity.parts = parts;
        }
        Ok(())
    }

    /// Sets the position in a node's last Located, Transformed or Transform2d part. If it has
    /// none, a Located is added at the end.
    #[inline]
    pub fn set_pos(&mut self, node: Handle, pos: Vec3) -> Result<()> {
        self.set_part(node, |part| part.at(pos), |parts| parts.push(Part::Located(pos)))
    }

    /// Sets the rotation in a node's last part that turns; a Transform2d takes only the turn about
    /// z. If it has none, a Rotated is added before the part that gives its position.
    pub fn set_rot(&mut self, node: Handle, rot: Quat) -> Result<()> {
        let add = |parts: &mut Vec<Part>| {
            let located = parts.iter().rposition(|part| part.at(Vec3::ZERO).is_some());
            parts.insert(located.unwrap_or(parts.len()), Part::Rotated(rot));
        };
        self.set_part(node, |part| part.turned(rot), add)
    }

    /// Replaces the last part that `changed` gives a new value for, or else calls `add`.
    #[inline]
    fn set_part(
        &mut self,
        node: Handle,
        changed: impl Fn(Part) -> Option<Part>,
        add: impl FnOnce(&mut Vec<Part>),
    ) -> Result<()> {
        let parts = &self.checked(node)?.entity.parts;
        match (0..parts.len()).rev().find_map(|at| Some((at, changed(parts[at])?))) {
            Some((at, part)) if parts[at] == part => return Ok(()),
            Some((at, part)) => self.record_mut(node.slot).entity.parts[at] = part,
            None => self.record_mut(node.slot).entity.parts.edit(add),
        }
        self.note_move(node.slot);
        Ok(())
    }

    /// See [`Entity::with_moving`](crate::Entity::with_moving).
    pub fn set_moving(&mut self, node: Handle, moving: bool) -> Result<()> {
        if self.checked(node)?.entity.moving != moving {
            self.record_mut(node.slot).entity.moving = moving;
            self.touch_subtree(node.slot);
        }
        Ok(())
    }

    /// Sets a node's layer. In a Layered container it goes to that layer, and no hook is called.
    pub fn set_layer(&mut self, node: Handle, layer: i32) -> Result<()> {
        let record = self.checked(node)?;
        let (slot, container) = (node.slot, record.container);
        let changes_list = container != NO_SLOT && {
            let kind = self.record(container).entity.container_kind();
            kind.layer_of(layer) != kind.layer_of(record.entity.layer)
        };
        if changes_list {
            self.unlink(slot);
        }
        self.record_mut(slot).entity.layer = layer;
        if changes_list {
            let link = self.last_link(slot, container);
            self.link(slot, link);
            self.note_new_rank(slot);
        }
        Ok(())
    }

    /// A node's first behaviour of the type `T`, to change.
    pub fn behaviour_mut<T: Behaviour>(&mut self, node: Handle) -> Option<&mut T> {
        let at = self.index_of::<T>(node)?;
        self.note_change(node.slot);
        self.record_mut(node.slot).entity.behaviours[at].value.cast_mut()
    }

    /// Gives a node one more behaviour, and tells its `instanceID`.
    pub fn add_behaviour<T: Behaviour>(
        &mut self,
        node: Handle,
        behaviour: T,
    ) -> Result<InstanceId> {
        let (in_scene, salt) = self.checked(node).map(|it| (it.in_scene, it.entity.id.0))?;
        let id = self.claim_id(InstanceId::NONE, salt, |_| false);
        self.ids.insert(id.0, node.slot);
        self.record_mut(node.slot).entity.behaviours.push(Held { id, ..Held::new(behaviour) });
        if in_scene {
            self.types.entry(key::<T>()).or_default().holders.insert(node.slot);
        }
        self.note_change(node.slot);
        Ok(id)
    }

    /// Takes away a node's first behaviour of the type `T`.
    pub fn remove_behaviour<T: Behaviour>(&mut self, node: Handle) -> Option<T> {
        self.remove_at(node, self.index_of::<T>(node)?)
    }

    /// Takes away those of the type `T` that pass a test.
    pub(crate) fn remove_behaviours<T: Behaviour>(
        &mut self,
        node: Handle,
        test: impl Fn(&T) -> bool,
    ) {
        let passes = |held: &Held| held.value.cast().is_some_and(&test);
        while let Some(at) = self.record(node.slot).entity.behaviours.iter().position(passes) {
            self.remove_at::<T>(node, at);
        }
    }

    fn remove_at<T: Behaviour>(&mut self, node: Handle, at: usize) -> Option<T> {
        let held = self.record_mut(node.slot).entity.behaviours.edit(|all| all.remove(at));
        self.ids.remove(held.id.0, node.slot);
        if self.index_of::<T>(node).is_none() {
            self.types.entry(key::<T>()).or_default().holders.remove(node.slot);
        }
        self.note_change(node.slot);
        held.value.cast().cloned()
    }

    fn index_of<T: Behaviour>(&self, node: Handle) -> Option<usize> {
        self.entity(node)?.behaviours.iter().position(|held| held.value.cast::<T>().is_some())
    }
}
