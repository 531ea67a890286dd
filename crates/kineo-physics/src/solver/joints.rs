//! Keeps rapier's joints in step with ours, and breaks those that bear too much.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};
use kineo_core::{Id, Pose};
use serde::{Deserialize, Serialize};

use super::super::{HINGE, limit_cone};
use super::sleep::STILL_AFLOAT;
use super::{FLAT, Solver, our_vector, pose, r};
use crate::joint::data::{Aim, JointData, Kind};
use crate::state::State;
use crate::{FURTHEST, hash_of};

/// A servo closes most of its gap in a tenth of a second, and does not overshoot.
const SERVO_RATE: f32 = 30.0;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Link {
    handle: r::ImpulseJointHandle,
    /// Of what it was made from.
    hash: u64,
}

/// The velocity before the step of each body that has joints, and how many it has.
pub type Jointed = BTreeMap<Id, (Vec3, u32)>;

impl Solver {
    /// Tells whether anything changed.
    pub(super) fn sync_joints(&mut self, state: &State) -> bool {
        let (mut older, mut is_changed) = (std::mem::take(&mut self.joints), false);
        for joint in state.joints.values().filter(|joint| joint.is_attached) {
            let [Some(own), Some(other)] = joint.bodies.map(|id| self.holder(id)) else { continue };
            let hash = hash_of(&(joint.frames, joint.settings));
            let joints = &mut self.sets.joints;
            let holds = |link: &Link| {
                joints.get(link.handle).is_some_and(|it| (it.body1(), it.body2()) == (other, own))
            };
            let handle = match older.get(&joint.id).copied().filter(holds) {
                Some(link) => {
                    older.remove(&joint.id);
                    if link.hash != hash
                        && let Some(theirs) = joints.get_mut(link.handle, true)
                    {
                        (theirs.data, is_changed) = (generic(joint), true);
                    }
                    link.handle
                }
                None => {
                    is_changed = true;
                    joints.insert(other, own, generic(joint), true)
                }
            };
            self.joints.insert(joint.id, Link { handle, hash });
            for body in [own, other] {
                if self.sets.bodies[body].activation().normalized_linear_threshold > STILL_AFLOAT {
                    self.sets.bodies[body].activation_mut().normalized_linear_threshold =
                        STILL_AFLOAT;
                }
            }
        }
        for link in older.values() {
            self.sets.joints.remove(link.handle, true);
        }
        is_changed || !older.is_empty()
    }

    fn holder(&mut self, id: Id) -> Option<r::RigidBodyHandle> {
        if id != Id::NONE {
            return self.bodies.get(&id).map(|link| link.handle);
        }
        Some(
            *self
                .anchor
                .get_or_insert_with(|| self.sets.bodies.insert(r::RigidBodyBuilder::fixed())),
        )
    }

    /// Also keeps awake what a motor turns slowly.
    pub(super) fn before_joints(&mut self, state: &State) -> Jointed {
        let mut jointed = Jointed::new();
        for joint in state.joints.values().filter(|joint| self.joints.contains_key(&joint.id)) {
            let runs = matches!(joint.settings.motor, Some((Aim::Speed(speed), force)) if speed * force != 0.0);
            for (id, link) in joint.bodies.iter().filter_map(|id| self.bodies.get_key_value(id)) {
                if runs {
                    self.sets.islands.wake_up(&mut self.sets.bodies, link.handle, true);
                }
                jointed
                    .entry(*id)
                    .or_insert((our_vector(self.sets.bodies[link.handle].linvel()), 0))
                    .1 += 1;
            }
        }
        jointed
    }

    pub(super) fn read_joints(&self, state: &mut State, jointed: &Jointed, dt: f32) {
        let substep = dt / state.settings.substeps as f32;
        // Each joint that may have moved, with its force in the last substep; and each body's greatest.
        let (mut moved, mut greatest) = (Vec::new(), BTreeMap::<Id, f32>::new());
        for (id, ours) in state.joints.iter().filter(|it| {
            it.1.bodies.iter().any(|id| state.body(*id).is_some_and(|body| !body.asleep))
        }) {
            let Some(theirs) =
                self.joints.get(id).and_then(|link| self.sets.joints.get(link.handle))
            else {
                continue;
            };
            let mut held = Vec3::from_array([0, 1, 2].map(|axis| theirs.impulses[axis]));
            held.x += theirs.data.limits[0].impulse + theirs.data.motors[0].impulse;
            let force = if FLAT { held.with_z(0.0) } else { held }.length() / substep;
            for body in ours.bodies {
                greatest.entry(body).and_modify(|most| *most = most.max(force)).or_insert(force);
            }
            moved.push((*id, ours.bodies, force));
        }
        for (id, bodies, force) in moved {
            let [Some(own), Some(other)] = bodies.map(|id| state.pose_of(id)) else { continue };
            // A knock is over by the last substep. It is put down to the joint that still bears most.
            let borne = bodies.iter().filter(|body| greatest[body] == force);
            let knocks = borne.map(|body| self.least_load(state, *body, jointed, dt));
            let force = knocks.fold(force, f32::max);
            let Some(ours) = state.joints.get_mut(&id) else { continue };
            ours.measure([own, other], FLAT);
            ours.force = force;
            if ours.settings.break_force.is_some_and(|most| force > most) {
                state.events.broken.extend(state.joints.remove(&id));
                state.is_edited = true;
            }
        }
    }

    /// The least mean force that a body's joints each bore: its change of momentum, less all that
    /// anything else can account for.
    fn least_load(&self, state: &State, id: Id, jointed: &Jointed, dt: f32) -> f32 {
        let (Some(body), Some(link), Some((before, count))) =
            (state.body(id), self.bodies.get(&id), jointed.get(&id))
        else {
            return 0.0;
        };
        let (own, theirs) = (&body.settings, &self.sets.bodies[link.handle]);
        if own.kinematic || body.asleep || theirs.is_ccd_active() {
            return 0.0;
        }
        let force =
            state.settings.gravity * own.gravity_scale * own.mass + our_vector(theirs.user_force());
        let mut rest = (body.velocity - before) * own.mass - force * dt;
        let mut slack = own.mass * before.length().max(body.velocity.length()) * own.damping * dt;
        for collider in theirs.colliders() {
            for pair in self.sets.narrow_phase.contact_pairs_with(*collider) {
                let sign = if pair.collider1 == *collider { -1.0 } else { 1.0 };
                rest -= our_vector(pair.total_impulse()) * sign;
                let points = pair.solver_manifolds().iter().flat_map(|manifold| &manifold.points);
                slack += points.map(|point| point.data.tangent_impulse.norm()).sum::<f32>();
            }
        }
        let rest = Vec3::select(own.locked_pos.into(), Vec3::ZERO, rest);
        (rest.length() - slack).max(0.0) / (dt * *count as f32)
    }
}

fn generic(JointData { frames: [own, other], settings, .. }: &JointData) -> r::GenericJoint {
    use r::JointAxesMask as Axes;
    let (mut joint, mut other) = (r::GenericJoint::default(), *other);
    let (mut axis, mut sign, mut middle) = (r::JointAxis::LinX, 1.0, 0.0);
    match settings.kind {
        Kind::Fixed => joint.locked_axes = Axes::LOCKED_FIXED_AXES,
        Kind::Hinge => {
            (joint.locked_axes, axis, sign) =
                (Axes::LOCKED_REVOLUTE_AXES, r::JointAxis::AngX, HINGE.1);
            // rapier takes the sine of the limits' middle with the system's maths library, which is
            // the same everywhere only for 0.
            if let Some([min, max]) = settings.hinge_limits() {
                middle = (min + max) * 0.5;
                other = other
                    .compose(Pose::new(Vec3::ZERO, Quat::from_axis_angle(HINGE.0, sign * middle)));
                joint.set_limits(axis, [-1.0, 1.0].map(|end| end * (max - min) * 0.5));
            }
        }
        Kind::Slider => {
            joint.locked_axes = Axes::LOCKED_PRISMATIC_AXES;
            settings.limits.map(|limits| {
                joint.set_limits(axis, limits.map(|it| it.clamp(-FURTHEST, FURTHEST)))
            });
        }
        Kind::Ball(cone) => {
            joint.locked_axes = Axes::LIN_AXES;
            cone.into_iter().for_each(|cone| limit_cone(&mut joint, cone));
        }
        Kind::Rope => joint = r::RopeJoint::new(settings.length).data,
        Kind::Spring { stiffness, damping } => {
            joint = r::SpringJoint::new(settings.length, stiffness, damping).data
        }
    }
    if let Some((aim, max_force)) = settings.motor.filter(|motor| motor.1 > 0.0) {
        match aim {
            Aim::Speed(speed) => joint.set_motor_velocity(axis, sign * speed, 1e6),
            Aim::Position(at) => joint.set_motor_position(
                axis,
                sign * (at - middle),
                SERVO_RATE * SERVO_RATE,
                2.0 * SERVO_RATE,
            ),
        };
        joint.set_motor_max_force(axis, max_force.min(f32::MAX));
    }
    (joint.local_frame1, joint.local_frame2) = (pose(other), pose(*own));
    joint.contacts_enabled = settings.collides;
    joint
}
