//! Agents that follow paths and avoid each other.
//!
//! In each step an `agent` is put on the `ground`, and its `route` says how it would like to move.
//! `avoidance` changes that for its `neighbors`, and the ground then keeps it out of the walls.

pub mod agent;
mod avoidance;
mod ground;
mod neighbors;
mod route;

use foldhash::HashMap;
use glam::{Vec2, Vec3};
use kineo_core::Id;
use serde::{Deserialize, Serialize};

use self::agent::{Agent, Agent2d, AgentStatus, Order, Walker};
use self::ground::{GridGround, Ground};
use self::neighbors::{Disc, Neighbors, Search};
use crate::plane::to_2d;
use crate::{NavGrid, NavMesh, NavMesh2d};

/// What a crowd keeps beside its agents.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Planner {
    paths_per_step: u32,
    /// The agent whose turn it is to get a path.
    turn: usize,
    steps: u32,
    /// The hash of the ground at the last step.
    ground: u64,
}

impl Default for Planner {
    fn default() -> Self {
        Planner { paths_per_step: 32, turn: 0, steps: 0, ground: 0 }
    }
}

impl Planner {
    fn step<'a>(
        &mut self,
        all: impl Iterator<Item = &'a mut Walker>,
        ground: &impl Ground,
        dt: f32,
    ) {
        if !(dt > 0.0 && dt.is_finite()) {
            return;
        }
        let is_changed = std::mem::replace(&mut self.ground, ground.hash()) != self.ground;
        self.steps = self.steps.wrapping_add(1);
        let mut walkers = Vec::new();
        for walker in all.filter(|walker| walker.is_valid()) {
            let is_on_its_way =
                matches!(walker.order, Order::GoTo(_)) && walker.status != AgentStatus::Arrived;
            walker.needs_path |= is_changed && is_on_its_way;
            if route::cross_link(walker, dt) {
                continue;
            }
            if ground.place(walker) {
                walkers.push(walker);
            } else {
                walker.velocity = Vec3::ZERO;
                walker.status =
                    if is_on_its_way { AgentStatus::Unreachable } else { walker.status };
            }
        }
        self.plan(&mut walkers, ground);
        let wishes = walkers.iter_mut().zip(self.steps as usize..);
        let wishes =
            Vec::from_iter(wishes.map(|(walker, beat)| route::follow(walker, ground, beat, dt)));
        advance(&mut walkers, wishes, ground, dt);
    }

    fn plan(&mut self, walkers: &mut [&mut Walker], ground: &impl Ground) {
        let (first, mut left) = (self.turn.min(walkers.len()), self.paths_per_step);
        for index in (first..walkers.len()).chain(0..first) {
            if left > 0 && walkers[index].needs_path {
                route::plan(walkers[index], ground);
                (left, self.turn) = (left - 1, index + 1);
            }
        }
    }
}

fn advance(walkers: &mut [&mut Walker], mut wishes: Vec<Vec2>, ground: &impl Ground, dt: f32) {
    let goal_of = |walker: &Walker| match walker.order {
        Order::GoTo(goal) => Some(goal.to_array().map(f32::to_bits)),
        _ => None,
    };
    let mut arrivals = HashMap::<_, u32>::default();
    for walker in walkers.iter().filter(|walker| walker.status == AgentStatus::Arrived) {
        *arrivals.entry(goal_of(walker)).or_default() += 1;
    }
    let discs = walkers.iter().zip(0..).map(|(walker, index)| Disc {
        index,
        pos: to_2d(walker.pos),
        height: walker.pos.y,
        velocity: to_2d(walker.velocity),
        radius: walker.radius,
        speed: walker.speed,
        has_arrived: walker.status == AgentStatus::Arrived,
    });
    let (neighbors, mut search) = (Neighbors::new(discs), Search::default());
    for disc in neighbors.discs() {
        let index = disc.index as usize;
        let near = neighbors.nearest(disc, &mut search);
        // Not all can stand on one goal, so those who meet the ones gathered round it have arrived too.
        let mut gathered = near.iter().map(|(gap, it)| (gap, it)).filter(|(_, it)| it.has_arrived);
        let meets = gathered.any(|(gap, other)| {
            *gap < disc.radius * 0.5
                && goal_of(walkers[other.index as usize]) == goal_of(walkers[index])
        });
        if meets && let Some(count) = arrivals.get(&goal_of(walkers[index])) {
            route::arrive_within(
                walkers[index],
                disc.radius * (2.0 + 2.0 * (*count as f32).sqrt()),
            );
        }
        let fixed = near.iter().filter(|(gap, it)| it.speed == 0.0 && *gap < disc.radius * 0.5);
        fixed.for_each(|(_, other)| route::arrive_beside(walkers[index], other.pos, other.radius));
        wishes[index] = avoidance::velocity(disc, near, wishes[index], dt);
    }
    for (walker, velocity) in walkers.iter_mut().zip(wishes) {
        let before = walker.pos;
        if velocity != Vec2::ZERO {
            ground.slide(walker, velocity * dt);
        }
        walker.velocity = (walker.pos - before) / dt;
    }
}

macro_rules! crowd {
    ($(#[$doc:meta])* $crowd:ident, $agent:ty) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        pub struct $crowd {
            /// By id.
            agents: Vec<$agent>,
            planner: Planner,
        }

        impl $crowd {
            /// How many agents may search for a path in one step, at least 1. The others take their
            /// turns in the steps that follow. Default: 32.
            pub fn with_paths_per_step(mut self, count: u32) -> Self {
                self.planner.paths_per_step = count.max(1);
                self
            }

            fn find(&self, id: Id) -> Result<usize, usize> {
                self.agents.binary_search_by_key(&id, <$agent>::id)
            }

            /// Adds an agent, in the place of any with its id.
            pub fn insert(&mut self, agent: $agent) {
                match self.find(agent.id()) {
                    Ok(at) => self.agents[at] = agent,
                    Err(at) => self.agents.insert(at, agent),
                }
            }

            /// Takes an agent out.
            pub fn remove(&mut self, id: impl Into<Id>) -> Option<$agent> {
                Some(self.agents.remove(self.find(id.into()).ok()?))
            }

            /// Keeps only the agents that `keep` picks.
            pub fn retain(&mut self, keep: impl FnMut(&$agent) -> bool) {
                self.agents.retain(keep);
            }

            /// The agent with this id.
            pub fn agent(&self, id: impl Into<Id>) -> Option<&$agent> {
                self.agents.get(self.find(id.into()).ok()?)
            }

            /// The agent with this id, to give it an order. To replace it, use [`insert`](Self::insert).
            pub fn agent_mut(&mut self, id: impl Into<Id>) -> Option<&mut $agent> {
                self.find(id.into()).ok().map(|at| &mut self.agents[at])
            }

            /// All the agents, by id.
            pub fn agents(&self) -> impl ExactSizeIterator<Item = &$agent> {
                self.agents.iter()
            }

            /// All the agents, by id, to give them orders.
            pub fn agents_mut(&mut self) -> impl ExactSizeIterator<Item = &mut $agent> {
                self.agents.iter_mut()
            }

            fn step_on(&mut self, ground: &impl Ground, dt: f32) {
                self.planner.step(self.agents.iter_mut().map(|agent| &mut agent.0), ground, dt);
            }
        }

        impl FromIterator<$agent> for $crowd {
            fn from_iter<I: IntoIterator<Item = $agent>>(agents: I) -> Self {
                let by_id = std::collections::BTreeMap::from_iter(agents.into_iter().map(|it| (it.id(), it)));
                $crowd { agents: by_id.into_values().collect(), ..Default::default() }
            }
        }
    };
}

crowd! {
    /// Agents that walk on a [`NavMesh`] and avoid each other. Keep it in the Model.
    Crowd, Agent
}

crowd! {
    /// Agents that walk on a [`NavMesh2d`] or a [`NavGrid`] and avoid each other. Keep it in the Model.
    Crowd2d, Agent2d
}

impl Crowd {
    /// Moves every agent for `dt` seconds. Call it once a step.
    pub fn step(&mut self, mesh: &NavMesh, dt: f32) {
        self.step_on(&mesh.0, dt);
    }
}

impl Crowd2d {
    /// Moves every agent for `dt` seconds. Call it once a step.
    pub fn step(&mut self, mesh: &NavMesh2d, dt: f32) {
        self.step_on(&mesh.0, dt);
    }

    /// [`Crowd2d::step`] on a grid. Its paths go from cell to cell, so toward walls no agent counts as
    /// wider than a cell.
    pub fn step_on_grid(&mut self, grid: &NavGrid, dt: f32) {
        self.step_on(&GridGround::new(grid), dt);
    }
}
