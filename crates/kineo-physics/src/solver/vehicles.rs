//! The forces of wheels. rapier has a vehicle only in 3D, and it uses the system's maths library.

use std::f32::consts::TAU;

use glam::{Mat3, Quat, Vec2, Vec3, vec2};
use kineo_core::math::pose::unit;

use super::super::{FRONT, inverse_inertia};
use super::characters::MOST_LOAD;
use super::{FLAT, Solver, groups, our_angular, our_rotation, our_vector, r, vector};
use crate::body::data::Body;
use crate::body::wheel::WheelData;
use crate::state::State;

/// A tyre's force acts this share of the way up to the centre of mass. At the ground, as it really
/// does, a car with good grip rolls over in every hard turn.
const RAISED: f32 = 0.7;

/// How often the tyres' forces are worked out against each other.
const PASSES: usize = 6;

/// A body's motion, on which impulses can be tried.
#[derive(Clone, Copy)]
pub struct Dynamics {
    pub center: Vec3,
    velocity: Vec3,
    spin: Vec3,
    inverse_mass: Vec3,
    inverse_inertia: Mat3,
}

impl Dynamics {
    pub fn of(body: &r::RigidBody) -> Dynamics {
        Dynamics {
            center: our_vector(body.center_of_mass()),
            velocity: our_vector(body.linvel()),
            spin: our_angular(body.angvel()),
            inverse_mass: our_vector(body.mass_properties().effective_inv_mass),
            inverse_inertia: inverse_inertia(body),
        }
    }

    pub fn velocity_at(&self, point: Vec3) -> Vec3 {
        self.velocity + self.spin.cross(point - self.center)
    }

    /// The speed that a unit of impulse gives a point, along its own direction.
    pub fn give(&self, point: Vec3, way: Vec3) -> f32 {
        let turn = (point - self.center).cross(way);
        way.dot(way * self.inverse_mass) + turn.dot(self.inverse_inertia * turn)
    }

    fn push(&mut self, point: Vec3, impulse: Vec3) {
        self.velocity += impulse * self.inverse_mass;
        self.spin += self.inverse_inertia * (point - self.center).cross(impulse);
    }
}

/// A wheel on the ground.
struct Tread {
    wheel: usize,
    ground: r::RigidBodyHandle,
    ground_velocity: Vec3,
    point: Vec3,
    normal: Vec3,
    /// Along the ground: forwards and sideways.
    ways: [Vec3; 2],
    grip: f32,
    /// The impulses of its spring, and of its tyre along the `ways`.
    load: f32,
    traction: Vec2,
}

impl Solver {
    pub(super) fn drive(&mut self, state: &mut State, dt: f32) {
        let gravity = state.settings.gravity;
        for id in Vec::from_iter(self.vehicles.iter().copied()) {
            let Some((link, body)) = self.bodies.get(&id).zip(state.body(id)) else { continue };
            let (handle, mut wheels) = (link.handle, body.wheels.clone());
            let casts =
                wheels.iter_mut().enumerate().map(|(at, wheel)| self.cast(handle, body, at, wheel));
            let mut treads = Vec::from_iter(casts.flatten());
            if self.sets.bodies[handle].is_sleeping() && !is_disturbed(body, &wheels, &treads) {
                continue;
            }
            if body.asleep || body.controls.throttle != 0.0 {
                self.sets.bodies[handle].wake_up(true);
            }
            let mut chassis = Dynamics::of(&self.sets.bodies[handle]);
            let gravity = gravity * body.settings.gravity_scale;
            if !body.settings.kinematic {
                spring(&chassis, body, &wheels, &mut treads, gravity.length(), dt);
                chassis.push(chassis.center, gravity * body.settings.mass * dt);
                grip(&mut chassis, body, &mut wheels, &mut treads, dt);
                treads.iter().for_each(|tread| self.bear(handle, &chassis, tread, body, dt));
            }
            for tread in &treads {
                let speed =
                    (chassis.velocity_at(tread.point) - tread.ground_velocity).dot(tread.ways[0]);
                let wheel = &mut wheels[tread.wheel];
                wheel.state.roll_rate = speed / wheel.radius;
            }
            for wheel in &mut wheels {
                wheel.state.roll_rate *= 1.0
                    - body.controls.brake * wheel.state.ground.map_or(1.0, |_| wheel.state.skid);
                wheel.state.rolled = (wheel.state.rolled + wheel.state.roll_rate * dt) % TAU;
            }
            state.update(id).into_iter().for_each(|body| body.wheels.clone_from(&wheels));
        }
    }

    /// Finds the ground under a wheel, and notes it there.
    fn cast(
        &self,
        handle: r::RigidBodyHandle,
        body: &Body,
        at: usize,
        wheel: &mut WheelData,
    ) -> Option<Tread> {
        let rot = unit(body.pose.rot);
        let (up, state) = (rot * Vec3::Y, &mut wheel.state);
        (state.ground, state.lift, state.skid) = (None, -wheel.travel, 0.0);
        state.steered = steered(body, at);
        let top = body.pose.pos + rot * wheel.pos + up * wheel.travel;
        let bears = |it, collider: &r::Collider| {
            let tag = self.tags.of(it);
            !tag.is_character
                && (!tag.one_way || (our_rotation(collider.rotation()) * Vec3::Y).dot(up) > 0.0)
        };
        let filter = r::QueryFilter::default()
            .exclude_sensors()
            .exclude_rigid_body(handle)
            .predicate(&bears);
        let filter = filter.groups(groups(body.settings.layers, body.settings.mask));
        let sets = &self.sets;
        let world = sets.broad_phase.as_query_pipeline(
            sets.narrow_phase.query_dispatcher(),
            &sets.bodies,
            &sets.colliders,
            filter,
        );
        let ray = r::Ray::new(vector(top), vector(-up));
        let (collider, hit) =
            world.cast_ray_and_get_normal(&ray, 2.0 * wheel.travel + wheel.radius, true)?;
        let (tag, collider, normal) =
            (self.tags.of(collider), &sets.colliders[collider], our_vector(hit.normal));
        let (ground, point) =
            (collider.parent().filter(|_| normal.dot(up) > 0.3)?, top - up * hit.time_of_impact);
        (state.ground, state.lift) =
            (Some(tag.id), wheel.travel + wheel.radius - hit.time_of_impact);
        let heading = rot * Quat::from_rotation_y(-state.steered) * FRONT;
        let forwards = heading.reject_from_normalized(normal).normalize_or_zero();
        Some(Tread {
            wheel: at,
            ground,
            ground_velocity: our_vector(sets.bodies[ground].velocity_at_point(vector(point))),
            point,
            normal,
            ways: [forwards, if FLAT { Vec3::ZERO } else { normal.cross(forwards) }],
            grip: if tag.is_body { wheel.grip } else { wheel.grip.min(collider.friction()) },
            load: 0.0,
            traction: Vec2::ZERO,
        })
    }

    /// Gives a wheel's forces to its body and to the ground.
    fn bear(
        &mut self,
        handle: r::RigidBodyHandle,
        chassis: &Dynamics,
        tread: &Tread,
        body: &Body,
        dt: f32,
    ) {
        let (load, traction) = (tread.normal * tread.load / dt, tread.along(tread.traction) / dt);
        let torque = (tread.point - chassis.center).cross(load)
            + (tread.raised(chassis) - chassis.center).cross(traction);
        self.add_force(handle, load + traction, torque);
        let ground = &self.sets.bodies[tread.ground];
        if ground.is_dynamic() {
            let force =
                -(load + traction) * (ground.mass() * MOST_LOAD / body.settings.mass).min(1.0);
            let lever = tread.point - our_vector(ground.center_of_mass());
            if ground.is_sleeping()
                && self.sets.bodies[handle].activation().time_since_can_sleep == 0.0
            {
                self.sets.bodies[tread.ground].wake_up(true);
            }
            self.add_force(tread.ground, force, lever.cross(force));
        }
    }
}

impl Tread {
    fn along(&self, amounts: Vec2) -> Vec3 {
        self.ways[0] * amounts.x + self.ways[1] * amounts.y
    }

    fn raised(&self, chassis: &Dynamics) -> Vec3 {
        self.point + self.normal * (chassis.center - self.point).dot(self.normal) * RAISED
    }
}

/// The inner wheel of a turn is steered further than the outer, so that both go round one point.
fn steered(body: &Body, at: usize) -> f32 {
    let WheelData { pos, steering, .. } = body.wheels[at];
    let fixed = body.wheels.iter().filter(|wheel| wheel.steering == 0.0).map(|wheel| wheel.pos.z);
    let axle = fixed.clone().sum::<f32>() / fixed.count().max(1) as f32;
    let (sine, cosine) = libm::sincosf(steering * body.controls.steering);
    let aside = if pos.z == axle { 0.0 } else { pos.x / (pos.z - axle) };
    libm::atan2f(sine, cosine + sine * aside)
}

/// Whether a sleeping vehicle's ground has moved or gone.
fn is_disturbed(body: &Body, wheels: &[WheelData], treads: &[Tread]) -> bool {
    let has_shifted = |(was, is): (&WheelData, &WheelData)| {
        (was.state.lift - is.state.lift).abs() > is.travel * 0.05
    };
    body.wheels.iter().zip(wheels).any(has_shifted)
        || treads
            .iter()
            .any(|tread| tread.ground_velocity.length() > wheels[tread.wheel].radius * 0.2)
}

/// Sets each tread's load. At its place at rest, a spring bears its share of the weight.
fn spring(
    chassis: &Dynamics,
    body: &Body,
    wheels: &[WheelData],
    treads: &mut [Tread],
    gravity: f32,
    dt: f32,
) {
    let share = body.settings.mass / wheels.len() as f32;
    for tread in treads {
        let WheelData { frequency, damping, travel, state, .. } = wheels[tread.wheel];
        let closing = (tread.ground_velocity - chassis.velocity_at(tread.point)).dot(tread.normal);
        // More than this for each unit of speed would turn the body back, and it would shake.
        let most = 1.0
            / (chassis.give(tread.point, tread.normal) * wheels.len() as f32)
                .max(f32::MIN_POSITIVE);
        let rate = TAU * frequency;
        let stiffness = (share * rate * rate * dt).min(most / dt);
        let drag =
            if state.lift > travel { most } else { (2.0 * share * damping * rate * dt).min(most) };
        tread.load = (share * gravity * dt + stiffness * state.lift + drag * closing).max(0.0);
    }
}

/// Sets each tread's traction: what would stop its sliding and give the driver's wish, within its grip.
fn grip(
    chassis: &mut Dynamics,
    body: &Body,
    wheels: &mut [WheelData],
    treads: &mut [Tread],
    dt: f32,
) {
    treads.iter().for_each(|tread| chassis.push(tread.point, tread.normal * tread.load));
    for _ in 0..PASSES {
        for tread in &mut *treads {
            let (wheel, point) = (&mut wheels[tread.wheel], tread.raised(chassis));
            let slip = chassis.velocity_at(point) - tread.ground_velocity;
            let stop = tread
                .ways
                .map(|way| -slip.dot(way) / chassis.give(point, way).max(f32::MIN_POSITIVE));
            let (held, most) = (tread.traction + Vec2::from(stop), tread.grip * tread.load);
            let drive = wheel.drive * body.controls.throttle * dt;
            let brake = body.controls.brake * wheel.grip * tread.load;
            let wish = vec2(drive + (held.x - drive).max(-brake).min(brake), held.y);
            let traction = wish.clamp_length_max(most);
            wheel.state.skid = if wish.length() > most { 1.0 - most / wish.length() } else { 0.0 };
            chassis.push(point, tread.along(traction - tread.traction));
            tread.traction = traction;
        }
    }
}
