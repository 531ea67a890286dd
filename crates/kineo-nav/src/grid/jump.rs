//! Jump point search: where all cells cost the same, only those at which a path may have to turn are
//! queued. See Harabor and Grastien, "The JPS Pathfinding System" (2012).

use glam::{IVec2, ivec2};

use super::NavGrid;
use super::layout::STEPS;

/// A jump ends after this many cells, or a short path across open ground would scan it all.
const LONGEST_JUMP: u32 = 32;

/// Visits the jump points that follow `cell`. `heading` is the way that it was reached, or zero.
#[inline]
pub fn successors(
    grid: &NavGrid,
    cell: IVec2,
    heading: IVec2,
    goal: IVec2,
    mut visit: impl FnMut(IVec2),
) {
    let mut follow = |way: IVec2| {
        let jump = if way.x != 0 && way.y != 0 { diagonal } else { straight };
        jump(grid, cell, way, goal).into_iter().for_each(&mut visit);
    };
    match (heading.x, heading.y) {
        (0, 0) => STEPS.into_iter().for_each(follow),
        (0, _) | (_, 0) => {
            follow(heading);
            for side in [heading.perp(), -heading.perp()] {
                if grid.is_open(cell + side) && !grid.is_open(cell - heading + side) {
                    follow(side);
                    follow(side + heading);
                }
            }
        }
        (x, y) => [ivec2(x, 0), ivec2(0, y), heading].into_iter().for_each(follow),
    }
}

/// It stops where a wall at either side has just ended.
fn straight(grid: &NavGrid, mut cell: IVec2, way: IVec2, goal: IVec2) -> Option<IVec2> {
    let sides = |cell: IVec2| (grid.is_open(cell + way.perp()), grid.is_open(cell - way.perp()));
    let mut before = sides(cell);
    for _ in 0..LONGEST_JUMP {
        cell += way;
        if !grid.is_open(cell) {
            return None;
        }
        let now = sides(cell);
        if cell == goal || (now.0 && !before.0) || (now.1 && !before.1) {
            break;
        }
        before = now;
    }
    Some(cell)
}

/// It stops where a straight jump would find something.
fn diagonal(grid: &NavGrid, mut cell: IVec2, way: IVec2, goal: IVec2) -> Option<IVec2> {
    let parts = [ivec2(way.x, 0), ivec2(0, way.y)];
    for _ in 0..LONGEST_JUMP {
        if ![parts[0], parts[1], way].into_iter().all(|step| grid.is_open(cell + step)) {
            return None;
        }
        cell += way;
        if cell == goal || parts.into_iter().any(|part| straight(grid, cell, part, goal).is_some())
        {
            break;
        }
    }
    Some(cell)
}
