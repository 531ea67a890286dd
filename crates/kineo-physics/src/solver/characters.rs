//! Characters among bodies. Each moves by itself, and tells which bodies it pressed on. To the bodies it
//! is a mass that can be shoved sideways, so that a heavy one rolls on, and pushes it as a platform does.

use glam::Vec3;
use kineo_core::collision::obstacle::Press;

use super::super::locked_axes;
use super::vehicles::Dynamics;
use super::{Solver, our_vector, pose, r, vector};
use crate::obstacles::{Listed, Listing, Placed};
use crate::state::Settings;

/// A body bears at most this many times its own weight from a Character or a wheel. More makes it
/// shake.
pub const MOST_LOAD: f32 = 8.0;

/// About the share of its reach by which a Character stays clear of everything.
pub const SKIN: f32 = 0.006;

impl Solver {
    pub(super) fn place_character(
        &mut self,
        handle: r::RigidBodyHandle,
        Listed { placed, traits, geometry }: &Listed,
        before: Option<Placed>,
        settings: &Settings,
        dt: f32,
    ) {
        if before.is_none() {
            let theirs = &mut self.sets.bodies[handle];
            theirs.set_body_type(r::RigidBodyType::Dynamic, true);
            theirs.set_gravity_scale(0.0, false);
            theirs.set_locked_axes(
                locked_axes([false, settings.gravity.y != 0.0, false], [true; 3]),
                false,
            );
            theirs.set_additional_mass(traits.character.unwrap_or_default(), false);
        }
        // A longer move than its own size is a teleport.
        let moved = before.map_or(Vec3::ZERO, |before| placed.pose.pos - before.pose.pos);
        let mut velocity =
            if Some(moved.length()) < geometry.reach() { moved / dt } else { Vec3::ZERO };
        let (theirs, pose) = (&self.sets.bodies[handle], pose(placed.pose));
        let pairs =
            theirs.colliders().iter().flat_map(|it| self.sets.narrow_phase.contact_pairs_with(*it));
        if pairs.map(r::ContactPair::total_impulse_magnitude).any(|impulse| impulse > 0.0) {
            // It may have moved only because it was shoved, and its feet resist that.
            let shoved = our_vector(theirs.linvel())
                .move_towards(Vec3::ZERO, 9.81 * settings.units_per_meter * dt);
            velocity = if settings.gravity.y == 0.0 { shoved } else { shoved.with_y(velocity.y) };
        }
        if (*theirs.position(), our_vector(theirs.linvel())) != (pose, velocity) {
            self.sets.bodies[handle].set_position(pose, true);
            self.sets.bodies[handle].set_linvel(vector(velocity), true);
        }
    }

    pub(super) fn press(&mut self, listing: &Listing, settings: &Settings, dt: f32) {
        for &(Press { body, mut point, velocity, stands }, mass) in &listing.presses {
            let Some(handle) = self.bodies.get(&body).map(|link| link.handle) else { continue };
            let theirs = &self.sets.bodies[handle];
            if !theirs.is_dynamic() || !crate::is_in_range(velocity) || !crate::is_in_range(point) {
                continue;
            }
            let (dynamics, way) = (Dynamics::of(theirs), velocity.normalize_or(Vec3::NEG_Y));
            if way.y == 0.0 && settings.gravity.y != 0.0 {
                // Hands are put where they do not tip it over.
                point.y = dynamics.center.y;
            }
            let give = dynamics.give(point, way);
            let force = match stands {
                true => {
                    let weight = mass.min(theirs.mass() * MOST_LOAD) * -settings.gravity.y;
                    weight.max(velocity.length() / (give + 1.0 / mass) / dt)
                }
                false => {
                    let lag = velocity.length() - dynamics.velocity_at(point).dot(way);
                    (lag / give / dt).min(mass * 9.81 * settings.units_per_meter)
                }
            };
            if force > 0.0 && give > 0.0 {
                self.sets.bodies[handle].wake_up(true);
                self.add_force(handle, way * force, (point - dynamics.center).cross(way * force));
            }
        }
    }
}
