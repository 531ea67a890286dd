//! Keeps rapier's obstacles in step with the Scene's Colliders.

use std::collections::{BTreeMap, VecDeque};

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::bodies::{BODY, meets};
use super::characters::SKIN;
use super::{Solver, Tag, angular, groups, pose, r, vector};
use crate::geometry::Source;
use crate::obstacles::{Listed, Listing, Placed};
use crate::state::Settings;

#[derive(Clone, Serialize, Deserialize)]
pub struct Link {
    pub placed: Placed,
    handle: r::RigidBodyHandle,
}

fn key(placed: &Placed) -> (u64, [u32; 3]) {
    (placed.kind, placed.pose.pos.to_array().map(f32::to_bits))
}

impl Solver {
    /// Colliders need no ids, so each is taken to be a like one of the last step that was in its place,
    /// or else the next like one that is left. A wrong guess only costs its contacts their warm start.
    pub(super) fn sync_obstacles(&mut self, listing: &Listing, settings: &Settings, dt: f32) {
        let mut older = Vec::from_iter(std::mem::take(&mut self.obstacles).into_iter().map(Some));
        let in_order = listing.obstacles.iter().enumerate().map(|(at, new)| {
            older.get_mut(at)?.take_if(|old| key(&old.placed) == key(&new.placed))
        });
        let mut matches = Vec::from_iter(in_order);
        let keys: [fn(&Placed) -> _; 2] = [key, |placed| (placed.kind, [0; 3])];
        for key in keys {
            let mut left = BTreeMap::<_, VecDeque<usize>>::new();
            for (at, old) in older.iter().enumerate() {
                old.iter().for_each(|old| left.entry(key(&old.placed)).or_default().push_back(at));
            }
            for (found, new) in
                matches.iter_mut().zip(&listing.obstacles).filter(|it| it.0.is_none())
            {
                *found = left
                    .get_mut(&key(&new.placed))
                    .and_then(|them| older[them.pop_front()?].take());
            }
        }
        older.into_iter().flatten().for_each(|gone| self.sets.remove(gone.handle));
        for (old, new) in matches.into_iter().zip(&listing.obstacles) {
            let handle = old.as_ref().map_or_else(|| self.insert_obstacle(new), |old| old.handle);
            let before = old.map(|old| old.placed);
            match new.traits.character {
                Some(_) => self.place_character(handle, new, before, settings, dt),
                None => self.place(handle, &new.placed, before),
            }
            self.obstacles.push(Link { placed: new.placed, handle });
        }
    }

    fn insert_obstacle(
        &mut self,
        Listed { placed, traits, geometry }: &Listed,
    ) -> r::RigidBodyHandle {
        let handle = self.sets.bodies.insert(r::RigidBodyBuilder::fixed().pose(pose(placed.pose)));
        let Some(shape) = self.shapes.get(geometry) else { return handle };
        let is_character = traits.character.is_some();
        let mut hooks = r::ActiveHooks::empty();
        let is_mesh = matches!(geometry.source, Source::Mesh { is_hull: false, .. });
        hooks.set(r::ActiveHooks::MODIFY_SOLVER_CONTACTS, !is_mesh || traits.one_way);
        hooks.set(r::ActiveHooks::FILTER_CONTACT_PAIRS, traits.one_way);
        let collider = r::ColliderBuilder::new(shape)
            .friction(if is_character { 0.0 } else { traits.friction })
            .contact_skin(
                geometry.reach().filter(|_| is_character).map_or(0.0, |reach| reach * SKIN),
            )
            .restitution(traits.bounce)
            .sensor(traits.sensor)
            .collision_groups(groups(traits.layers, u32::MAX))
            .solver_groups(groups(!BODY, BODY))
            .active_collision_types(meets(traits.sensor))
            .active_hooks(hooks);
        let cells = if let Source::Tiles(tiles) = &geometry.source {
            Some(tiles.cells[..].into())
        } else {
            None
        };
        let (id, scope, one_way) = (traits.id, traits.scope, traits.one_way);
        self.attach(
            collider,
            handle,
            Tag {
                id,
                scope,
                geometry: geometry.hash,
                is_body: false,
                is_character,
                one_way,
                cells,
            },
        );
        handle
    }

    /// One that moves is put back where the Scene has it at each step, so one that stays is a conveyor.
    fn place(&mut self, handle: r::RigidBodyHandle, placed: &Placed, before: Option<Placed>) {
        let is_still = (placed.velocity, placed.spin) == (Vec3::ZERO, Vec3::ZERO);
        if is_still && before.is_none_or(|before| before == *placed) {
            return;
        }
        let theirs = &mut self.sets.bodies[handle];
        let kind = if is_still {
            r::RigidBodyType::Fixed
        } else {
            r::RigidBodyType::KinematicVelocityBased
        };
        theirs.set_body_type(kind, true);
        theirs.set_allow_fast_rotation(true);
        theirs.set_position(pose(placed.pose), true);
        theirs.set_linvel(vector(placed.velocity), true);
        theirs.set_angvel(angular(placed.spin), true);
    }
}
