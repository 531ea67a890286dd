//! Finds what touches what, and when that begins and ends.
//!
//! rapier has a contact from when two things are near, and may spread an impact over two steps. Ours
//! begins when they touch and the impact is over, so that it has the whole impulse.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use glam::Vec3;
use kineo_core::Id;
use serde::{Deserialize, Serialize};

use super::{Solver, our_vector, r};
use crate::contact::BodyContact;
use crate::state::State;

type Pair = [(u32, u32); 2];

/// `a`, `b`, `scope_b` and `sensor`.
type Names = (Id, Id, Id, bool);

fn pair(one: r::ColliderHandle, other: r::ColliderHandle) -> Pair {
    let [one, other] = [one, other].map(r::ColliderHandle::into_raw_parts);
    [one.min(other), one.max(other)]
}

fn names(contact: &BodyContact) -> Names {
    (contact.a, contact.b, contact.scope_b, contact.sensor)
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Touching {
    /// Those that have not begun, each with its impact so far.
    near: BTreeMap<Pair, Option<BodyContact>>,
    pairs: BTreeMap<Pair, Names>,
    /// Colliders that share an id count as one.
    counts: BTreeMap<Names, u32>,
}

/// What rapier reports in a step.
#[derive(Default)]
pub struct Changes(Mutex<Vec<r::CollisionEvent>>);

impl r::EventHandler for Changes {
    fn handle_collision_event(
        &self,
        _: &r::RigidBodySet,
        _: &r::ColliderSet,
        event: r::CollisionEvent,
        _: Option<&r::ContactPair>,
    ) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(event);
    }

    fn handle_contact_force_event(
        &self,
        _: f32,
        _: &r::RigidBodySet,
        _: &r::ColliderSet,
        _: &r::ContactPair,
        _: f32,
    ) {
    }

    fn handle_soft_body_tear_event(&self, _: &r::SoftBodySet, _: &r::SoftBodyTearEvent) {}
}

impl Touching {
    fn begin(&mut self, pair: Pair, contact: BodyContact, began: &mut Vec<BodyContact>) {
        if self.pairs.insert(pair, names(&contact)).is_some() {
            return;
        }
        let count = self.counts.entry(names(&contact)).or_default();
        *count += 1;
        if *count == 1 || contact.b == Id::NONE {
            began.push(contact);
        } else if let Some(first) =
            began.iter_mut().rev().take(64).find(|it| names(it) == names(&contact))
        {
            first.impulse += contact.impulse;
        }
    }

    /// Tells whether that was the last of its kind.
    fn end(&mut self, names: Names) -> bool {
        let Some(count) = self.counts.get_mut(&names) else { return false };
        *count -= 1;
        (*count == 0 && self.counts.remove(&names).is_some()) || names.1 == Id::NONE
    }
}

impl Solver {
    pub(super) fn read_contacts(&mut self, state: &mut State, changes: Changes) {
        let (mut touching, mut began) = (std::mem::take(&mut self.touching), Vec::new());
        let mut ended = Vec::new();
        for event in changes.0.into_inner().unwrap_or_else(PoisonError::into_inner) {
            let (one, other) = (event.collider1(), event.collider2());
            let pair = pair(one, other);
            if event.stopped() {
                if let Some(Some(contact)) = touching.near.remove(&pair) {
                    touching.begin(pair, contact, &mut began);
                }
                ended.extend(touching.pairs.remove(&pair));
            } else if !event.sensor() {
                touching.near.insert(pair, None);
            } else if let Some((contact, _)) = self.between(one, other) {
                touching.begin(pair, BodyContact { sensor: true, ..contact }, &mut began);
            }
        }
        let mut near = std::mem::take(&mut touching.near);
        near.retain(|pair, so_far| {
            let [one, other] = pair.map(|(at, age)| r::ColliderHandle::from_raw_parts(at, age));
            let found =
                self.sets.narrow_phase.contact_pair(one, other).and_then(|it| self.contact(it));
            let (mut contact, is_closing) = match (found, *so_far) {
                (Some(found), _) => found,
                (None, Some(contact)) => (BodyContact { impulse: 0.0, ..contact }, false),
                (None, None) => return true,
            };
            if is_closing && so_far.is_none() {
                *so_far = Some(contact);
                return true;
            }
            contact.impulse += so_far.map_or(0.0, |it| it.impulse);
            touching.begin(*pair, contact, &mut began);
            false
        });
        touching.near = near;
        // After the beginnings, so that passing from one part of a thing to another is no event.
        for (a, b, scope_b, sensor) in ended.into_iter().filter(|names| touching.end(*names)) {
            let point = state.body(a).map_or(Vec3::ZERO, |body| body.pose.pos);
            state.events.ended.push(BodyContact {
                a,
                b,
                scope_b,
                point,
                sensor,
                ..BodyContact::default()
            });
        }
        began.sort_by_key(names);
        state.events.ended.sort_by_key(names);
        (state.events.began, self.touching) = (began, touching);
    }

    /// A contact with only its names and `a`'s place, and whether `a` is `one`. One must be a body.
    fn between(
        &self,
        one: r::ColliderHandle,
        other: r::ColliderHandle,
    ) -> Option<(BodyContact, bool)> {
        let order = |it| (!self.tags.of(it).is_body, self.tags.of(it).id);
        let is_one = order(one) <= order(other);
        let [first, second] = if is_one { [one, other] } else { [other, one] };
        let (a, b) = (self.tags.of(first), self.tags.of(second));
        let body = self
            .sets
            .colliders
            .get(first)
            .filter(|_| a.is_body && !(b.is_body && a.id == b.id))?
            .parent()?;
        let point = our_vector(self.sets.bodies[body].translation());
        Some((
            BodyContact { a: a.id, b: b.id, scope_b: b.scope, point, ..BodyContact::default() },
            is_one,
        ))
    }

    /// That of a pair that touches, and whether they still move into each other.
    fn contact(&self, pair: &r::ContactPair) -> Option<(BodyContact, bool)> {
        let impulse_of =
            |it: &r::ContactManifold| it.points.iter().map(|point| point.data.impulse).sum::<f32>();
        let solved =
            pair.solver_manifolds().iter().filter(|it| !it.data.solver_contacts.is_empty());
        let hardest = solved.clone().max_by(|a, b| impulse_of(a).total_cmp(&impulse_of(b)))?;
        let (data, bodies) = (&hardest.data, &self.sets.bodies);
        let impulse: f32 = solved.map(impulse_of).sum();
        if impulse <= 0.0 && data.solver_contacts.iter().all(|it| it.dist > 0.0) {
            return None;
        }
        let (mut contact, is_first) = self.between(pair.collider1, pair.collider2)?;
        let points =
            data.solver_contacts.iter().map(|it| data.solver_contact_world_points(it, bodies).0);
        let point = points.sum::<r::Vector>() / data.solver_contacts.len() as f32;
        let (b, part) = if is_first {
            (pair.collider2, hardest.subshape2)
        } else {
            (pair.collider1, hardest.subshape1)
        };
        contact.cell =
            self.tags.of(b).cells.as_ref().and_then(|cells| cells.get(part as usize).copied());
        (contact.point, contact.impulse) = (our_vector(point), impulse);
        contact.normal = our_vector(if is_first { data.normal } else { -data.normal });
        let [one, other] = [data.rigid_body1, data.rigid_body2].map(|it| {
            it.and_then(|it| bodies.get(it))
                .map_or(r::Vector::ZERO, |it| it.velocity_at_point(point))
        });
        let least = 0.05 * self.settings?.units_per_meter;
        Some((contact, (one - other).dot(data.normal) > least))
    }

    pub(super) fn list_contacts(&self, of: Option<Id>) -> Vec<BodyContact> {
        let (phase, mut found) = (&self.sets.narrow_phase, Vec::new());
        let solid = |pair| self.contact(pair).map(|it| it.0);
        let sensed = |(one, other, overlap): (_, _, bool)| {
            self.between(one, other)
                .filter(|_| overlap)
                .map(|it| BodyContact { sensor: true, ..it.0 })
        };
        match of.map(|id| self.bodies.get(&id)) {
            Some(Some(link)) => {
                for collider in self.sets.bodies[link.handle].colliders() {
                    found.extend(phase.contact_pairs_with(*collider).filter_map(solid));
                    found.extend(phase.intersection_pairs_with(*collider).filter_map(sensed));
                }
            }
            _ => {
                found.extend(phase.contact_pairs().filter_map(solid));
                found.extend(phase.intersection_pairs().filter_map(sensed));
                found.retain(|contact| of.is_none_or(|id| contact.other(id).is_some()));
            }
        }
        found.sort_by(|a, b| names(a).cmp(&names(b)).then(b.impulse.total_cmp(&a.impulse)));
        found.dedup_by(|next, first| {
            let is_same = names(next) == names(first) && first.b != Id::NONE;
            first.impulse += if is_same { next.impulse } else { 0.0 };
            is_same
        });
        found
    }
}
