//! Bodies that a Graph's behaviours describe, and whose entities they move.

use std::collections::BTreeMap;

use glam::{Mat4, Quat, Vec3};
use kineo_core::collision::shape::{scaled, scaled_2d};
use kineo_core::math::transform2d::rot_of;
use kineo_core::{Colliders, Id, Pose};
use kineo_graph::builtin::{RigidBody2dBehaviour, RigidBodyBehaviour, shape_of, shape_of_2d};
use kineo_graph::{Behaviour, Graph, Handle};
use serde::{Deserialize, Serialize};

use super::step::{Solve, World};
use crate::body::data::Body;
use crate::plane::rotation_of;
use crate::{RigidBody, RigidBody2d, hash_of};

/// What a body and its entity were, when they last agreed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tie {
    /// The hash of the behaviour.
    behaviour: u64,
    scale: Vec3,
    entity: Pose,
    body: Pose,
    /// Whether the entity moved the body in the last step.
    is_led: bool,
}

/// A behaviour that describes a body.
pub trait Describes: Behaviour {
    fn body(&self, id: Id, scale: Vec3) -> Body;
}

macro_rules! with_settings {
    ($body:expr, $it:expr) => {
        $body
            .with_velocity($it.velocity)
            .with_spin($it.spin)
            .with_locked_pos($it.locked_pos)
            .with_kinematic($it.kinematic)
            .with_mass($it.mass)
            .with_friction($it.friction)
            .with_bounce($it.bounce)
            .with_damping($it.damping)
            .with_spin_damping($it.spin_damping)
            .with_gravity_scale($it.gravity_scale)
            .with_layers($it.layers)
            .with_mask($it.mask)
            .with_sensor($it.sensor)
            .with_continuous($it.continuous)
            .with_asleep($it.asleep)
    };
}

impl Describes for RigidBodyBehaviour {
    fn body(&self, id: Id, scale: Vec3) -> Body {
        let first = RigidBody::new(id, scaled(&shape_of(&self.shape), scale));
        let body = self.parts.iter().fold(first, |body, (shape, Pose { pos, rot })| {
            let own = Vec3::from(Vec3::AXES.map(|axis| (*rot * axis * scale).length()));
            body.with_part(scaled(&shape_of(shape), own), Pose::new(pos * scale, *rot))
        });
        with_settings!(body, self).with_locked_rot(self.locked_rot).0
    }
}

impl Describes for RigidBody2dBehaviour {
    fn body(&self, id: Id, scale: Vec3) -> Body {
        let first = RigidBody2d::new(id, scaled_2d(&shape_of_2d(&self.shape), scale.truncate()));
        let body = self.parts.iter().fold(first, |body, (shape, pos, degrees)| {
            let own = [Vec3::X, Vec3::Y].map(|axis| (rot_of(*degrees) * axis * scale).length());
            body.with_part(
                scaled_2d(&shape_of_2d(shape), own.into()),
                pos * scale.truncate(),
                *degrees,
            )
        });
        with_settings!(body, self).with_locked_rotation(self.locked_rotation).0
    }
}

fn scale_of(matrix: Mat4) -> Vec3 {
    [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(|axis| axis.truncate().length()).into()
}

impl<S: Solve> World<S> {
    pub fn step_graph<B: Describes>(&mut self, graph: &mut Graph, colliders: &Colliders, dt: f32) {
        let all = graph
            .all::<B>()
            .filter_map(|(node, behaviour)| Some((graph.id(node)?, (node, behaviour))));
        let all = BTreeMap::from_iter(all);
        let is_gone = |body: &&Body| body.tie.is_some() && !all.contains_key(&body.id);
        let gone = Vec::from_iter(self.state.bodies().iter().filter(is_gone).map(|body| body.id));
        self.remove(&gone);
        for (id, (node, behaviour)) in &all {
            self.take_from(graph, *id, *node, *behaviour, dt);
        }
        // A container is placed before what is in it.
        let depth =
            |node: Handle| std::iter::successors(Some(node), |it| graph.container(*it)).count();
        let mut nodes =
            Vec::from_iter(all.iter().map(|(id, (node, _))| (depth(*node), *id, *node)));
        nodes.sort_unstable();
        self.step(colliders, dt);
        nodes.into_iter().for_each(|(_, id, node)| self.give_to(graph, id, node));
    }

    /// Makes or changes a body, if its entity is new or the game has changed that.
    fn take_from(
        &mut self,
        graph: &Graph,
        id: Id,
        node: Handle,
        behaviour: &impl Describes,
        dt: f32,
    ) {
        let Some((entity, matrix)) = graph.world_pose(node).zip(graph.world_matrix(node)) else {
            return;
        };
        let flat = Pose::new(entity.pos.with_z(0.0), rot_of(rotation_of(entity.rot)));
        let (pose, scale, hash) =
            (if S::FLAT { flat } else { entity }, scale_of(matrix), hash_of(behaviour));
        let Some((old, tie)) =
            self.state.body(id).and_then(|body| Some((body, body.tie.as_deref()?)))
        else {
            let tie = Tie { behaviour: hash, scale, entity, body: pose, is_led: false };
            return self.state_mut().insert(Body {
                pose,
                tie: Some(tie.into()),
                ..behaviour.body(id, scale)
            });
        };
        let is_scaled = !(scale / tie.scale).abs_diff_eq(Vec3::ONE, 1e-4) && scale != tie.scale;
        let (is_changed, is_moved) = (is_scaled || hash != tie.behaviour, entity != tie.entity);
        if !(is_changed || is_moved || tie.is_led) {
            return;
        }
        let mut body = old.clone();
        let mut tie = Tie { entity, ..tie.clone() };
        if is_changed {
            let new = behaviour.body(id, scale);
            (body.form, body.parts, body.settings) = (new.form, new.parts, new.settings);
            (tie.behaviour, tie.scale) = (hash, scale);
        }
        if std::mem::take(&mut tie.is_led) {
            (body.velocity, body.spin) = (Vec3::ZERO, Vec3::ZERO);
        }
        // A kinematic body follows its entity, and so carries things, unless that jumps past its reach.
        if is_moved
            && body.settings.kinematic
            && dt > 0.0
            && Some(pose.pos.distance(body.pose.pos)) < body.reach
        {
            RigidBody::of_mut(&mut body).move_to(pose, dt);
            tie.is_led = true;
        } else if is_moved {
            (body.pose, tie.body) = (pose, pose);
        }
        self.state_mut().insert(Body { tie: Some(tie.into()), ..body });
    }

    /// Puts an entity where its body is.
    fn give_to(&mut self, graph: &mut Graph, id: Id, node: Handle) {
        let Some((body, now)) = self.state.body(id).zip(graph.world_pose(node)) else { return };
        let Some(tie) = body.tie.as_deref().filter(|_| body.reach.is_some()) else { return };
        if (tie.body, tie.entity) == (body.pose, now) {
            return;
        }
        let is_led = tie.is_led;
        let pose = if S::FLAT {
            Pose::new(body.pose.pos.with_z(now.pos.z), body.pose.rot)
        } else {
            body.pose
        };
        let above =
            graph.container(node).and_then(|it| graph.world_matrix(it).zip(graph.world_pose(it)));
        let (matrix, turn) =
            above.map_or((Mat4::IDENTITY, Quat::IDENTITY), |(matrix, pose)| (matrix, pose.rot));
        let mut place = || {
            graph.set_rot(node, turn.conjugate() * pose.rot)?;
            graph.set_pos(node, matrix.inverse().transform_point3(pose.pos))
        };
        let placed = if is_led { Ok(()) } else { place() };
        if let (Ok(()), Some(entity), Some(body)) =
            (placed, graph.world_pose(node), self.state_mut().update(id))
        {
            let pose = body.pose;
            body.tie.iter_mut().for_each(|tie| (tie.entity, tie.body) = (entity, pose));
        }
    }
}
