//! Lets a heap fall asleep, and keeps asleep the bodies that are made so.
//!
//! rapier puts an island of bodies that touch to sleep once each has been slow in every step for half a
//! second. In a large heap that never happens, as a few always creep, or chatter where they lie. So we
//! put one to sleep ourselves when nearly all of it has stayed in its place.
//!
//! rapier wakes a body at each new contact or joint. So one that is made asleep is awake for a step,
//! without weight, while it gains those. It is then put to sleep, unless its island has an awake body.

use std::collections::{BTreeMap, BTreeSet};

use kineo_core::{Id, Pose};
use serde::{Deserialize, Serialize};

use super::{Solver, r};
use crate::state::State;

/// A body may sleep below twice this speed, in metres a second. No friction stops one that has no
/// weight or hangs from a joint, so there even a slow drift is meant.
pub const STILL: f32 = 0.025;
pub const STILL_AFLOAT: f32 = 0.002;

/// An island with fewer bodies is left to rapier.
const SMALLEST_HEAP: usize = 10;

/// A heap is calm if at most one body in this many has left its place, at less than this speed.
const ONE_IN: usize = 100;
const CREEP: f32 = 0.3;

/// It sleeps when it has been calm at this many looks in a row, which are this many seconds apart.
const LOOKS: u8 = 3;
const PERIOD: f32 = 0.2;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Watch {
    waited: f32,
    /// By a body's place in its set: its Pose at the last look, and for how many it has been calm.
    bodies: Vec<(Pose, u8)>,
    /// Those that were made asleep in the last step.
    pub drowsy: BTreeSet<Id>,
}

impl Watch {
    fn of(&mut self, body: r::RigidBodyHandle) -> &mut (Pose, u8) {
        let at = body.into_raw_parts().0 as usize;
        self.bodies.resize(self.bodies.len().max(at + 1), (Pose::IDENTITY, 0));
        &mut self.bodies[at]
    }

    pub fn disturb(&mut self, body: r::RigidBodyHandle) {
        self.of(body).1 = 0;
    }
}

#[derive(Default)]
struct Island {
    bodies: Vec<r::RigidBodyHandle>,
    creeping: usize,
    is_lively: bool,
}

impl Solver {
    /// Takes those that were drowsy before this step's edits.
    pub(super) fn settle_drowsy(&mut self, state: &State, drowsy: BTreeSet<Id>) {
        let (sets, mut sleepers) = (&mut self.sets, BTreeSet::new());
        for (body, link) in drowsy.iter().filter_map(|id| state.body(*id).zip(self.bodies.get(id)))
        {
            sets.bodies[link.handle].set_gravity_scale(body.settings.gravity_scale, false);
            sleepers.extend(body.asleep.then(|| link.handle.into_raw_parts()));
        }
        let island = |body| sets.islands.persistent_island_of(&sets.bodies, body);
        let (mut sleepers, awake): (Vec<_>, Vec<_>) =
            sets.islands.active_bodies().partition(|it| sleepers.contains(&it.into_raw_parts()));
        let stirred = BTreeSet::from_iter(awake.into_iter().map(island));
        sleepers.retain(|body| !stirred.contains(&island(*body)));
        sleepers.into_iter().for_each(|body| sets.bodies[body].sleep());
    }

    pub(super) fn watch_heaps(&mut self, state: &State, dt: f32) {
        let (watch, sets, meter) =
            (&mut self.watch, &mut self.sets, state.settings.units_per_meter);
        watch.waited += dt;
        if watch.waited < PERIOD {
            return;
        }
        let seconds = std::mem::take(&mut watch.waited);
        let mut islands = BTreeMap::<_, Island>::new();
        for handle in sets.islands.active_bodies() {
            let Some(theirs) = sets.bodies.get(handle) else { continue };
            let island = sets.islands.persistent_island_of(&sets.bodies, handle);
            let island = islands.entry(island).or_default();
            island.bodies.push(handle);
            let is_plain =
                theirs.is_dynamic() && theirs.activation().normalized_linear_threshold == STILL;
            let id = Id::from(theirs.user_data as u64);
            let Some(body) = state.body(id).filter(|_| is_plain) else {
                island.is_lively = true;
                continue;
            };
            let (before, now) = (std::mem::replace(&mut watch.of(handle).0, body.pose), body.pose);
            let turn = (now.rot * before.rot.conjugate()).xyz().length() * 2.0;
            let moved = now.pos.distance(before.pos) + turn * body.reach.unwrap_or(0.0);
            let speed = moved / seconds;
            island.creeping += usize::from(speed >= STILL * 2.0 * meter);
            island.is_lively |= speed.max(body.velocity.length()) >= CREEP * meter;
        }
        for Island { bodies, creeping, is_lively } in islands.into_values() {
            let is_calm =
                !is_lively && bodies.len() >= SMALLEST_HEAP && creeping * ONE_IN <= bodies.len();
            for body in &bodies {
                let looks = &mut watch.of(*body).1;
                *looks = if is_calm { LOOKS.min(*looks + 1) } else { 0 };
            }
            if bodies.iter().all(|body| watch.of(*body).1 == LOOKS) {
                for body in bodies {
                    sets.bodies[body].sleep();
                    watch.disturb(body);
                }
            }
        }
    }
}
