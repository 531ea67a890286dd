//! Keeps rapier's bodies in step with ours.

use glam::Vec3;
use kineo_core::collision::shape::Form;
use kineo_core::{Id, Pose};
use serde::{Deserialize, Serialize};

use super::super::locked_axes;
use super::sleep::{STILL, STILL_AFLOAT};
use super::{
    Sets, Solver, Tag, angular, groups, our_angular, our_pose, our_vector, pose, r, vector,
};
use crate::body::data::Body;
use crate::body::wheel::WheelData;
use crate::geometry::{Geometry, Source};
use crate::hash_of;
use crate::state::{Settings, State};
use crate::world::Edit;

/// In rapier's solver groups, in which obstacles meet only bodies.
pub const BODY: u32 = 1;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Link {
    pub handle: r::RigidBodyHandle,
    /// Hashes of what its colliders and its other settings were made from, and of its controls.
    colliders: u64,
    settings: u64,
    driving: u64,
    /// Whether its numbers overflowed, so that rapier has turned it off.
    is_spoiled: bool,
}

impl Solver {
    /// Tells whether anything changed.
    pub(super) fn sync_bodies(&mut self, state: &mut State, edits: &[Edit]) -> bool {
        let (settings, mut is_changed) = (state.settings, false);
        if self.settings.replace(settings) != Some(settings) {
            for link in self.bodies.values() {
                self.sets.bodies[link.handle].wake_up(true);
            }
            is_changed = true;
        }
        // A snapshot may hold bodies that were removed before it was taken.
        if state.is_edited {
            for id in
                Vec::from_iter(self.bodies.keys().copied().filter(|id| state.body(*id).is_none()))
            {
                is_changed |= self.remove_body(id);
            }
        }
        for Edit { id, parts } in edits {
            if parts.is_none() || self.bodies.get(id).is_some_and(|link| link.is_spoiled) {
                is_changed |= self.remove_body(*id);
            }
            if let Some((body, parts)) = state.update(*id).zip(parts.as_ref()) {
                is_changed |= self.sync_body(body, parts, &settings);
            }
        }
        is_changed
    }

    fn remove_body(&mut self, id: Id) -> bool {
        self.vehicles.remove(&id);
        self.bodies.remove(&id).map(|link| self.sets.remove(link.handle)).is_some()
    }

    fn sync_body(&mut self, body: &mut Body, parts: &[(Geometry, Pose)], world: &Settings) -> bool {
        let known = self.bodies.get(&body.id).copied();
        let handle = known.map_or_else(|| self.insert_body(body), |link| link.handle);
        let own = &body.settings;
        let geometry = Vec::from_iter(parts.iter().map(|(geometry, pose)| (geometry.hash, pose)));
        let colliders =
            hash_of(&(geometry, own.friction, own.bounce, own.layers, own.mask, own.sensor));
        let floats = world.gravity * own.gravity_scale == Vec3::ZERO;
        let settings = hash_of(&(own, colliders, floats));
        let wheels = body.wheels.iter().map(|it| WheelData { state: Default::default(), ..*it });
        let driving = hash_of(&(body.controls, Vec::from_iter(wheels)));
        self.bodies
            .insert(body.id, Link { handle, colliders, settings, driving, is_spoiled: false });
        if known.is_none_or(|link| link.colliders != colliders) {
            self.replace_colliders(handle, body, parts);
        }
        let mut is_changed = known.is_none_or(|link| link.settings != settings);
        if is_changed {
            self.set_settings(handle, body, parts, floats);
        }
        is_changed |= known.is_none_or(|link| link.driving != driving);
        match body.wheels.is_empty() {
            true => self.vehicles.remove(&body.id),
            false => self.vehicles.insert(body.id),
        };

        let theirs = &self.sets.bodies[handle];
        let is_moved = our_pose(theirs.position()) != body.pose;
        let is_sped = (our_vector(theirs.linvel()), our_angular(theirs.angvel()))
            != (body.velocity, body.spin);
        let is_pushed =
            body.pushes.iter().any(|it| (it.linear, it.angular) != (Vec3::ZERO, Vec3::ZERO));
        is_changed |= is_moved || is_sped || is_pushed || (theirs.is_sleeping() && !body.asleep);
        if is_changed {
            let theirs = &mut self.sets.bodies[handle];
            if is_moved {
                theirs.set_position(pose(body.pose), false);
            }
            theirs.set_linvel(vector(body.velocity), false);
            theirs.set_angvel(angular(body.spin), false);
            theirs.wake_up(true);
            body.asleep &= known.is_none() && is_at_rest(body);
            if body.asleep {
                theirs.set_gravity_scale(0.0, false);
                self.watch.drowsy.insert(body.id);
            }
            self.awake.push(handle);
            self.watch.disturb(handle);
            self.push(handle, body);
        }
        body.pushes.clear();
        is_changed
    }

    fn insert_body(&mut self, body: &Body) -> r::RigidBodyHandle {
        let made = r::RigidBodyBuilder::dynamic().pose(pose(body.pose));
        self.sets.bodies.insert(made.user_data(u64::from(body.id).into()))
    }

    fn replace_colliders(
        &mut self,
        handle: r::RigidBodyHandle,
        body: &Body,
        parts: &[(Geometry, Pose)],
    ) {
        let Sets { islands, bodies, colliders, soft_bodies, .. } = &mut self.sets;
        for old in bodies[handle].colliders().to_vec() {
            colliders.remove(old, islands, bodies, soft_bodies, true);
        }
        let own = &body.settings;
        for (geometry, local) in parts {
            let Some(shape) = self.shapes.get(geometry) else { continue };
            let collider = r::ColliderBuilder::new(shape)
                .position(pose(*local))
                .friction(own.friction)
                .restitution(own.bounce)
                .sensor(own.sensor)
                .collision_groups(groups(own.layers, own.mask))
                .solver_groups(groups(BODY, u32::MAX))
                .active_collision_types(meets(own.sensor))
                .active_events(r::ActiveEvents::COLLISION_EVENTS);
            self.attach(
                collider,
                handle,
                Tag { id: body.id, geometry: geometry.hash, is_body: true, ..Tag::default() },
            );
        }
    }

    fn set_settings(
        &mut self,
        handle: r::RigidBodyHandle,
        body: &mut Body,
        parts: &[(Geometry, Pose)],
        floats: bool,
    ) {
        let mass = self.mass_properties(body, parts);
        body.center = our_vector(mass.local_com);
        let (own, theirs) = (&body.settings, &mut self.sets.bodies[handle]);
        let kinds = [r::RigidBodyType::Dynamic, r::RigidBodyType::KinematicVelocityBased];
        theirs.set_body_type(kinds[usize::from(own.kinematic)], false);
        theirs.set_additional_mass_properties(mass, false);
        theirs.set_locked_axes(locked_axes(own.locked_pos, own.locked_rot), false);
        theirs.recompute_mass_properties_from_colliders(&self.sets.colliders);
        theirs.set_linear_damping(if own.kinematic { 0.0 } else { own.damping });
        theirs.set_angular_damping(if own.kinematic { 0.0 } else { own.spin_damping });
        theirs.set_gravity_scale(own.gravity_scale, false);
        theirs.enable_ccd(own.continuous);
        let is_round =
            matches!(body.form, Form::Sphere(_) | Form::Cylinder { .. }) && body.parts.is_empty();
        theirs.set_allow_fast_rotation(is_round || own.kinematic);
        let stillness = if floats { STILL_AFLOAT } else { STILL };
        theirs.activation_mut().normalized_linear_threshold =
            if own.can_sleep { stillness } else { -1.0 };
    }

    fn mass_properties(&mut self, body: &Body, parts: &[(Geometry, Pose)]) -> r::MassProperties {
        // Triangles have no inside, so they weigh as their hull does.
        let solids = Vec::from_iter(parts.iter().filter_map(|(geometry, local)| {
            let solid = match geometry.source.clone() {
                Source::Mesh { mesh, scale, is_hull: false } => {
                    let source = Source::Mesh { mesh, scale, is_hull: true };
                    self.shapes.get(&Geometry { source, hash: !geometry.hash })
                }
                _ => self.shapes.get(geometry),
            };
            Some((solid?, pose(*local)))
        }));
        let volume: f32 = solids.iter().map(|(solid, _)| solid.mass_properties(1.0).mass()).sum();
        let density = body.settings.mass / volume;
        let each =
            solids.iter().map(|(solid, local)| solid.mass_properties(density).transform_by(local));
        let whole = density.is_normal().then(|| each.reduce(|sum, part| sum + part)).flatten();
        let ball = || r::SharedShape::ball(body.reach.unwrap_or(1.0)).mass_properties(1.0);
        let mut whole = whole.unwrap_or_else(ball);
        whole.set_mass(body.settings.mass, true);
        let center = body.settings.center_of_mass.or(body.settings.kinematic.then_some(Vec3::ZERO));
        whole.local_com = center.map_or(whole.local_com, vector);
        whole
    }

    fn push(&mut self, handle: r::RigidBodyHandle, body: &Body) {
        for push in &body.pushes {
            let lever = push.point.map_or(Vec3::ZERO, |point| point - body.center_of_mass());
            let turn = push.angular + lever.cross(push.linear);
            if push.is_force {
                self.add_force(handle, push.linear, turn);
            } else {
                self.sets.bodies[handle].apply_impulse(vector(push.linear), false);
                self.sets.bodies[handle].apply_torque_impulse(angular(turn), false);
            }
        }
    }

    /// Writes back those that may have moved. Gives the ids of any whose numbers have overflowed.
    pub(super) fn read_bodies(&mut self, state: &mut State) -> Vec<Id> {
        let before =
            std::mem::replace(&mut self.awake, self.sets.islands.active_bodies().collect());
        let bodies = &self.sets.bodies;
        let stopped = before
            .iter()
            .filter_map(|it| bodies.get(*it))
            .filter(|it| it.is_sleeping() || !it.is_enabled());
        let mut spoiled = Vec::new();
        for theirs in self.awake.iter().map(|it| &bodies[*it]).chain(stopped) {
            let id = Id::from(theirs.user_data as u64);
            let Some(body) = state.update(id).filter(|_| id != Id::NONE) else { continue };
            body.pose = our_pose(theirs.position());
            body.asleep = theirs.is_sleeping() || self.watch.drowsy.contains(&id);
            (body.velocity, body.spin) =
                (our_vector(theirs.linvel()), our_angular(theirs.angvel()));
            // A restored world checks every body, and must find no more than this one does.
            if ![body.pose.pos, body.velocity, body.spin].into_iter().all(crate::is_in_range) {
                state.edited.insert(id);
            }
            if !theirs.is_enabled() {
                self.bodies.entry(id).and_modify(|link| link.is_spoiled = true);
                spoiled.push(id);
            }
        }
        spoiled
    }
}

/// A sensor reports kinematic bodies too, which nothing else needs to meet but dynamic ones.
pub fn meets(is_sensor: bool) -> r::ActiveCollisionTypes {
    match is_sensor {
        true => r::ActiveCollisionTypes::all() - r::ActiveCollisionTypes::FIXED_FIXED,
        false => r::ActiveCollisionTypes::default(),
    }
}

fn is_at_rest(body: &Body) -> bool {
    body.settings.can_sleep
        && body.pushes.is_empty()
        && (body.velocity, body.spin) == (Vec3::ZERO, Vec3::ZERO)
}
