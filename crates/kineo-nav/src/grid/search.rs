//! A* on a grid.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::IVec2;

use super::{NavGrid, jump};
use crate::NavPath;

const PAGE: usize = 256;

/// The cheapest known way to a cell.
#[derive(Clone, Copy)]
struct Visit {
    cost: f32,
    parent: u32,
}

/// A page is made when it is first reached, so that a short search of a large grid is quick.
struct Visits(Vec<Option<Box<[Visit; PAGE]>>>);

impl Visits {
    #[inline]
    fn at(&mut self, index: usize) -> &mut Visit {
        let unseen = || Box::new([Visit { cost: f32::INFINITY, parent: 0 }; PAGE]);
        &mut self.0[index / PAGE].get_or_insert_with(unseen)[index % PAGE]
    }
}

/// Cells, the cheapest first. A cost's bits sort as it does, since it is not negative.
#[derive(Default)]
pub struct Frontier(BinaryHeap<Reverse<u64>>);

impl Frontier {
    #[inline]
    pub fn push(&mut self, cost: f32, index: usize) {
        self.0.push(Reverse(u64::from(cost.to_bits()) << 32 | index as u64));
    }

    #[inline]
    pub fn pop(&mut self) -> Option<(f32, usize)> {
        self.0.pop().map(|Reverse(key)| (f32::from_bits((key >> 32) as u32), key as u32 as usize))
    }
}

pub fn path(grid: &NavGrid, from: IVec2, to: IVec2) -> Option<NavPath<IVec2>> {
    let (layout, (least, most)) = (&grid.layout, grid.costs);
    let [start, goal] = [from, to].map(|cell| layout.index(cell).filter(|_| grid.is_open(cell)));
    let (start, goal) = (start?, goal?);
    let can_jump = least == most && layout.is_octile();
    let estimate = |cell| layout.distance(cell, to) * least;

    let (mut visits, mut frontier) =
        (Visits(vec![None; layout.len().div_ceil(PAGE)]), Frontier::default());
    *visits.at(start) = Visit { cost: 0.0, parent: start as u32 };
    frontier.push(estimate(from), start);
    while let Some((total, index)) = frontier.pop() {
        if index == goal {
            return Some(trace(grid, &mut visits, goal, can_jump));
        }
        let (cell, Visit { cost, parent }) = (layout.cell(index), *visits.at(index));
        if total > cost + estimate(cell) {
            continue;
        }
        let mut reach = |next: IVec2, more: f32| {
            let Some(at) = layout.index(next) else { return };
            let (visit, cost) = (visits.at(at), cost + more);
            // The same steps in another order differ by rounding, which is no reason to search again.
            if cost < visit.cost * (1.0 - 4.0 * f32::EPSILON) {
                *visit = Visit { cost, parent: index as u32 };
                frontier.push(cost + estimate(next), at);
            }
        };
        if can_jump {
            let heading = (cell - layout.cell(parent as usize)).signum();
            jump::successors(grid, cell, heading, to, |next| {
                reach(next, layout.distance(cell, next) * least);
            });
        } else {
            grid.for_neighbors(cell, |next, _, more| reach(next, more));
        }
    }
    None
}

fn trace(grid: &NavGrid, visits: &mut Visits, goal: usize, has_jumps: bool) -> NavPath<IVec2> {
    let layout = &grid.layout;
    let (mut index, mut cell) = (goal, layout.cell(goal));
    let (mut points, mut length, mut cost) = (vec![cell], 0.0, 0.0);
    while visits.at(index).parent as usize != index {
        index = visits.at(index).parent as usize;
        let parent = layout.cell(index);
        while cell != parent {
            let next = if has_jumps { cell + (parent - cell).signum() } else { parent };
            let step = f64::from(layout.distance(cell, next));
            let [one, other] = [cell, next].map(|it| f64::from(grid.cost(it).unwrap_or(0.0)));
            (length, cost, cell) = (length + step, cost + step * (one + other) / 2.0, next);
            points.push(cell);
        }
    }
    points.reverse();
    NavPath { points, links: Vec::new(), length: length as f32, cost: cost as f32 }
}
