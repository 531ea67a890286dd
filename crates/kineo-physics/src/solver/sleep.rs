//! Lets a heap fall asleep.
//!
//! rapier puts an island of bodies that touch to sleep once each has been slow in every step for half a
//! second. In a large heap a few always tremble or creep faster than that. So an island in which nearly
//! all have stayed in their places is allowed a higher speed.

use foldhash::HashMap;
use kineo_core::{Id, Pose};
use serde::{Deserialize, Serialize};

use super::Solver;
use crate::state::State;

/// A body may sleep below twice this speed, in metres a second. No friction stops one that has no
/// weight or hangs from a joint, so there even a slow drift is meant.
pub const STILL: f32 = 0.025;
pub const STILL_AFLOAT: f32 = 0.002;
const SETTLED: f32 = 0.15;

/// An island has settled if no more than one in this many has left its place.
const ONE_IN: usize = 100;

/// The seconds between two looks. A body that sets off is seen for a whole one before it could sleep.
const PERIOD: f32 = 0.2;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Watch {
    waited: f32,
    /// At the last look, by the body's place in its set.
    poses: Vec<Pose>,
}

impl Solver {
    pub(super) fn watch_islands(&mut self, state: &State, dt: f32) {
        let (Watch { waited, poses }, sets) = (&mut self.watch, &mut self.sets);
        *waited += dt;
        if *waited < PERIOD {
            return;
        }
        let most = STILL * 2.0 * state.settings.units_per_meter * std::mem::take(waited);
        let (mut awake, mut islands) = (Vec::new(), HashMap::<_, (usize, usize)>::default());
        for handle in sets.islands.active_bodies() {
            let id = sets.bodies.get(handle).map_or(Id::NONE, |it| Id::from(it.user_data as u64));
            let Some(body) = state.body(id).filter(|_| id != Id::NONE) else { continue };
            let at = handle.into_raw_parts().0 as usize;
            poses.resize(poses.len().max(at + 1), Pose::IDENTITY);
            let (before, now) = (std::mem::replace(&mut poses[at], body.pose), body.pose);
            let turn = (now.rot * before.rot.conjugate()).xyz().length() * 2.0;
            let moved = now.pos.distance(before.pos) + turn * body.reach.unwrap_or(0.0);
            let island = sets.islands.persistent_island_of(&sets.bodies, handle);
            let (all, moving) = islands.entry(island).or_default();
            (*all, *moving) = (*all + 1, *moving + usize::from(moved >= most));
            awake.push((handle, island));
        }
        for (handle, island) in awake {
            let (all, moving) = islands[&island];
            let (old, new) =
                if moving * ONE_IN <= all { (STILL, SETTLED) } else { (SETTLED, STILL) };
            if sets.bodies[handle].activation().normalized_linear_threshold == old {
                sets.bodies[handle].activation_mut().normalized_linear_threshold = new;
            }
        }
    }
}
