//! Pairs the Nodes of two Scenes, each kind by its own ids.

use kineo_core::{Id, Warnings};

use crate::extract::flat_scene::{FlatScene, Slot};
use crate::interpolate::pairing::Pairing;

/// Each Draw's, Sprite's, list's and instance's partner in the previous Scene.
#[derive(Default)]
pub struct Partners {
    pub draws: Pairing,
    pub sprites: Pairing,
    pub lists: Pairing,
    /// For each of the Scene's Instances: its partner's place among those, and its copies' partners.
    pub instances: Vec<(Option<usize>, Pairing)>,
}

impl Partners {
    /// Pairs `current` with `previous`, and warns of the ids that it repeats.
    pub fn find(&mut self, previous: &FlatScene, current: &mut FlatScene, warnings: &mut Warnings) {
        let (mut draw_ids, mut list_ids) =
            (std::mem::take(&mut current.draw_ids), std::mem::take(&mut current.list_ids));
        let (mut sprite_ids, mut instance_ids) =
            (std::mem::take(&mut current.plane.ids), std::mem::take(&mut current.instance_ids));
        let mut warn = |code, kind: &str, id: Id, slot: Slot| {
            warnings.warn(code, id.into(), || {
                format!(
                    "the {kind} at {} repeats {id:?}, and only the first is interpolated; give \
                     each its own id, or Id::NONE if it never moves",
                    current.path(slot)
                )
            });
        };
        self.draws.pair(&previous.draw_ids, &mut draw_ids, |at, id| {
            warn("duplicate-draw-id", "Draw", id, current.draws[at].slot)
        });
        self.sprites.pair(&previous.plane.ids, &mut sprite_ids, |at, id| {
            warn("duplicate-sprite-id", "Sprite", id, current.plane.items[at])
        });
        self.lists.pair(&previous.list_ids, &mut list_ids, |at, id| {
            let slot = current.lists[at].slot;
            let custom = current.customs.binary_search_by_key(&(at as u32), |custom| custom.list);
            match (custom, current.instances_of(at as u32)) {
                (Ok(custom), _) => {
                    warn("duplicate-custom-id", "Custom node", current.customs[custom].id, slot)
                }
                (_, Some(place)) => {
                    warn("duplicate-template-id", "template", current.instances[place].id, slot)
                }
                _ => warn("duplicate-group-id", "Group", id, slot),
            }
        });
        self.instances.resize_with(current.instances.len(), Default::default);
        for (now, (partner, pairing)) in current.instances.iter().zip(&mut self.instances) {
            *partner = previous.instances_of(self.lists.partners[now.list as usize]);
            let earlier = partner.map_or(0..0, |at| previous.instances[at].ids.clone());
            let (slot, ids) = (current.lists[now.list as usize].slot, now.ids.clone());
            // One warning tells of a Node, however many of its copies repeat an id.
            let mut first = None;
            pairing.pair(&previous.instance_ids[earlier], &mut instance_ids[ids], |at, id| {
                first.get_or_insert((at, id));
            });
            if let Some((at, id)) = first {
                warn(
                    "duplicate-instance-id",
                    &format!("instance at place {at} of the Node"),
                    id,
                    slot,
                )
            }
        }
        (current.draw_ids, current.list_ids) = (draw_ids, list_ids);
        (current.plane.ids, current.instance_ids) = (sprite_ids, instance_ids);
    }
}
