//! The way from every cell to the nearest goal.

use std::fmt;
use std::sync::Arc;

use glam::{IVec2, Vec2};
use kineo_core::serial::digest::Hashed;
use serde::{Deserialize, Serialize};

use super::search::Frontier;
use super::{Layout, NavGrid};

/// The cost from a cell that reaches no goal, and the step from such a cell or from a goal.
const NEVER: f32 = f32::MAX;
const STAY: u8 = u8::MAX;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Flow {
    costs: Vec<f32>,
    steps: Vec<u8>,
}

crate::large!(Flow);

/// The cheapest way from every cell of a [`NavGrid`] to the nearest of some goals, for any number of
/// walkers. It does not follow later edits of the grid. A clone shares it; the default leads nowhere.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct FlowField {
    layout: Layout,
    flow: Arc<Hashed<Flow>>,
}

impl FlowField {
    pub(super) fn new(grid: &NavGrid, goals: &mut dyn Iterator<Item = IVec2>) -> FlowField {
        let layout = grid.layout.clone();
        let (mut costs, mut steps) = (vec![NEVER; layout.len()], vec![STAY; layout.len()]);
        let mut frontier = Frontier::default();
        for index in goals.filter(|goal| grid.is_open(*goal)).filter_map(|goal| layout.index(goal))
        {
            costs[index] = 0.0;
            frontier.push(0.0, index);
        }
        while let Some((cost, index)) = frontier.pop() {
            if cost > costs[index] {
                continue;
            }
            grid.for_neighbors(layout.cell(index), |next, step, more| {
                if let Some(at) = layout.index(next).filter(|at| cost + more < costs[*at]) {
                    (costs[at], steps[at]) = (cost + more, step as u8 ^ 1);
                    frontier.push(cost + more, at);
                }
            });
        }
        FlowField { layout, flow: Arc::new(Flow { costs, steps }.into()) }
    }

    /// The cost from a cell to the nearest goal, unless it reaches none.
    pub fn cost(&self, cell: IVec2) -> Option<f32> {
        self.flow.costs.get(self.layout.index(cell)?).copied().filter(|cost| *cost < NEVER)
    }

    /// The cell to go to from this one. A goal has none, nor has a cell that reaches no goal.
    pub fn next(&self, cell: IVec2) -> Option<IVec2> {
        let step = usize::from(*self.flow.steps.get(self.layout.index(cell)?)?);
        (step < self.layout.steps()).then(|| self.layout.neighbor(cell, step))
    }

    /// The way to go from a point, with length 1: towards the middle of its [next](FlowField::next)
    /// cell. Without such a cell it is zero.
    pub fn direction(&self, point: Vec2) -> Vec2 {
        let next = self.next(self.layout.map.cell_at(point));
        next.map_or(Vec2::ZERO, |next| {
            (self.layout.map.cell_center(next) - point).normalize_or_zero()
        })
    }
}

impl fmt::Debug for FlowField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FlowField").field("cells", &self.layout.len()).finish_non_exhaustive()
    }
}
