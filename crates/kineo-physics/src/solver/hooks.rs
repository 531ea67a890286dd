//! Drops the contacts that should not be: with the far side of a one-way Collider, with the seams
//! between tiles or between Colliders that lie side by side, and with a Character's feet.
//! Also makes fast impacts rigid.

use glam::Vec3;

use super::tunnelling::FAST;
use super::{Tag, Tags, our_rotation, our_vector, r};
use crate::state::Settings;

pub struct Hooks<'a> {
    pub tags: &'a Tags,
    pub settings: &'a Settings,
    pub dt: f32,
}

/// A body's collider, and an obstacle's or another body's.
struct Meeting<'a> {
    body: &'a r::Collider,
    obstacle: &'a r::Collider,
    tag: &'a Tag,
    is_obstacle_first: bool,
    /// The obstacle's own +y.
    up: Vec3,
    /// The body's, as the obstacle sees it.
    velocity: Vec3,
}

impl<'a> Hooks<'a> {
    fn meeting(
        &self,
        bodies: &r::RigidBodySet,
        colliders: &'a r::ColliderSet,
        [first, second]: [r::ColliderHandle; 2],
    ) -> Meeting<'a> {
        let is_obstacle_first = !self.tags.of(first).is_body;
        let [obstacle, body] = if is_obstacle_first { [first, second] } else { [second, first] };
        let (tag, obstacle, body) =
            (self.tags.of(obstacle), &colliders[obstacle], &colliders[body]);
        let velocity =
            |it: &r::Collider| it.parent().map_or(Vec3::ZERO, |it| our_vector(bodies[it].linvel()));
        let up = our_rotation(obstacle.rotation()) * Vec3::Y;
        Meeting {
            body,
            obstacle,
            tag,
            is_obstacle_first,
            up,
            velocity: velocity(body) - velocity(obstacle),
        }
    }

    /// Whether a contact with the obstacle's side is only with a lip too low to matter.
    fn is_lip(&self, Meeting { body, obstacle, .. }: &Meeting) -> bool {
        let (own, top) = (body.compute_aabb(), obstacle.compute_aabb().maxs.y);
        let most = (0.01 * self.settings.units_per_meter).min(own.extents().y * 0.1);
        self.settings.gravity.y < 0.0 && top - own.mins.y < most
    }
}

impl r::PhysicsHooks for Hooks<'_> {
    /// Only for one-way obstacles. This is the hook that a fast body's sweep asks.
    fn filter_contact_pair(&self, pair: &r::PairFilterContext) -> Option<r::SolverFlags> {
        let meeting = self.meeting(pair.bodies, pair.colliders, [pair.collider1, pair.collider2]);
        (meeting.velocity.dot(meeting.up) < self.settings.units_per_meter)
            .then(r::SolverFlags::default)
    }

    fn modify_solver_contacts(&self, pair: &mut r::ContactModificationContext) {
        let meeting = self.meeting(pair.bodies, pair.colliders, [pair.collider1, pair.collider2]);
        let Some(contact) = pair.rigid_mut() else { return };
        let (normal, part) = match meeting.is_obstacle_first {
            true => (our_vector(*contact.normal), contact.manifold.subshape1),
            false => (-our_vector(*contact.normal), contact.manifold.subshape2),
        };
        let deepest = (0.05 * self.settings.units_per_meter)
            .max(meeting.velocity.dot(meeting.up) * self.dt * -2.0);
        let is_landing = || {
            normal.dot(meeting.up) > 0.6
                && contact.solver_contacts.iter().all(|it| it.dist > -deepest)
        };
        let is_ghost = match &meeting.tag.cells {
            _ if meeting.tag.is_body => false,
            _ if meeting.tag.one_way && !is_landing() => true,
            // It presses on its ground by its weight, and not as an obstacle.
            _ if meeting.tag.is_character => normal.y < -0.5 && self.settings.gravity.y != 0.0,
            Some(cells) => part as usize >= cells.len(),
            None => normal.y < 0.7 && !meeting.tag.one_way && self.is_lip(&meeting),
        };
        if is_ghost {
            contact.solver_contacts.clear();
        }
        // Things that overlap meet as a spring, and things that are a hair apart meet rigidly.
        let (closing, meter) = (-meeting.velocity.dot(normal), self.settings.units_per_meter);
        if closing > FAST * meter {
            contact.solver_contacts.iter_mut().for_each(|it| it.dist = it.dist.max(1e-3 * meter));
        }
    }
}
