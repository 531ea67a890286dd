//! Keeps fast bodies out of thin walls, where rapier's own sweep does not.
//!
//! That sweep stops a body where it first touches. In the next step the contact is a spring, and the body
//! may also spin round it. So a fast impact is made rigid, and a body whose middle still crosses a wall is
//! put back.

use super::{Sets, Solver, groups, our_vector, r, vector};
use crate::state::{Settings, State};

/// In metres a second. An impact at less sinks in by a few millimetres.
pub const FAST: f32 = 10.0;

impl Solver {
    /// Has the hooks asked about the contacts of the bodies that are fast. Gives those that are one
    /// convex solid, with their centres of mass.
    pub(super) fn watch_fast_bodies(
        &mut self,
        settings: &Settings,
        dt: f32,
    ) -> Vec<(r::RigidBodyHandle, r::Vector)> {
        let (Sets { bodies, colliders, .. }, mut watched) = (&mut self.sets, Vec::new());
        for (handle, body) in self.awake.iter().filter_map(|it| Some((*it, bodies.get(*it)?))) {
            let speed = body.linvel().length();
            let mut hooks = r::ActiveHooks::empty();
            hooks.set(
                r::ActiveHooks::MODIFY_SOLVER_CONTACTS,
                speed > FAST * 0.5 * settings.units_per_meter,
            );
            for collider in body.colliders().iter().filter(|it| self.tags.of(**it).is_body) {
                if colliders[*collider].active_hooks() != hooks {
                    colliders[*collider].set_active_hooks(hooks);
                }
                let (shape, is_solid) =
                    (colliders[*collider].shape(), !colliders[*collider].is_sensor());
                let is_plain = || {
                    is_solid
                        && body.is_dynamic()
                        && body.colliders().len() == 1
                        && shape.is_convex()
                };
                if !hooks.is_empty() && is_plain() && speed * dt > shape.ccd_thickness() * 0.5 {
                    watched.push((handle, body.center_of_mass()));
                }
            }
        }
        watched.sort_by_key(|it| it.0.into_raw_parts());
        watched.dedup_by_key(|it| it.0);
        watched
    }

    /// Changes only our bodies, as a game would, so that rapier has no edit pending between steps.
    pub(super) fn put_back(&self, state: &mut State, watched: &[(r::RigidBodyHandle, r::Vector)]) {
        let Sets { bodies, colliders, broad_phase, narrow_phase, .. } = &self.sets;
        for (handle, from) in watched {
            let (collider, from) = (bodies[*handle].colliders()[0], our_vector(*from));
            let id = self.tags.of(collider).id;
            let Some(body) = state.body(id).filter(|it| it.settings.center_of_mass.is_none())
            else {
                continue;
            };
            let (way, length) = (body.center_of_mass() - from).normalize_and_length();
            let blocks = |it, _: &r::Collider| !self.tags.of(it).one_way;
            let filter = r::QueryFilter::only_fixed().exclude_sensors().predicate(&blocks);
            let filter = filter.groups(groups(body.settings.layers, body.settings.mask));
            let walls = broad_phase.as_query_pipeline(
                narrow_phase.query_dispatcher(),
                bodies,
                colliders,
                filter,
            );
            let hit = walls.cast_ray_and_get_normal(
                &r::Ray::new(vector(from), vector(way)),
                length,
                true,
            );
            let Some((_, hit)) = hit.filter(|it| it.1.time_of_impact > 0.0) else { continue };
            let clear = (hit.time_of_impact - colliders[collider].shape().ccd_thickness()).max(0.0);
            state.edit(id).into_iter().for_each(|body| body.pose.pos -= way * (length - clear));
        }
    }
}
