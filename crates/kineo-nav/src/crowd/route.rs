//! Keeps an agent to its path.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::agent::{AgentStatus, Order, Route, Walker};
use super::ground::Ground;
use crate::plane::to_2d;

/// An agent checks once in so many steps that it can still see where it is going.
const CHECK_EVERY: usize = 16;

/// The share of its radius within which an agent is at its goal.
const AT_GOAL: f32 = 0.05;

/// Within this many radii of a corner, it looks for the next. Others may stand on the corner itself.
const CORNER_REACH: f32 = 6.0;

pub fn plan(walker: &mut Walker, ground: &impl Ground) {
    walker.needs_path = false;
    let Order::GoTo(goal) = walker.order else { return };
    let path = ground.path(walker, goal);
    walker.status = if path.is_some() { AgentStatus::Moving } else { AgentStatus::Unreachable };
    walker.route = path.map(|path| Route { path: Arc::new(path.into()), next: 1, crossing: None });
}

/// Moves an agent along the link that it is on, and tells whether it is on one.
pub fn cross_link(walker: &mut Walker, dt: f32) -> bool {
    let Some(Route { path, next, crossing }) = &mut walker.route else { return false };
    let Some((start, done)) = crossing else { return false };
    let Some((leg, &end)) = path.leg_to(*next).zip(path.points().get(*next)) else { return false };
    *done = if leg.cost > 0.0 { (*done + walker.speed * dt / leg.cost).min(1.0) } else { 1.0 };
    walker.pos = start.lerp(end, *done);
    walker.velocity = (end - *start).normalize_or_zero() * walker.speed;
    if *done >= 1.0 {
        (*next, *crossing) = (*next + 1, None);
        walker.route.take_if(|_| !matches!(walker.order, Order::GoTo(_)));
    }
    true
}

/// Ends an agent's walk if no more than `distance` of it is left.
pub fn arrive_within(walker: &mut Walker, distance: f32) {
    let Some(Route { path, next, crossing: None }) = &walker.route else { return };
    let (mut from, mut left) = (walker.pos, distance);
    for point in path.points().iter().skip(*next) {
        (from, left) = (*point, left - to_2d(*point - from).length());
        if left < 0.0 {
            return;
        }
    }
    if !walker.needs_path {
        (walker.status, walker.route) = (AgentStatus::Arrived, None);
    }
}

/// Ends an agent's walk if one that it touches, and that makes way for nobody, keeps it off its goal.
pub fn arrive_beside(walker: &mut Walker, other: Vec2, radius: f32) {
    let (goal, both) =
        (walker.route.as_ref().and_then(|it| it.path.points().last()), walker.radius + radius);
    if goal.is_some_and(|goal| to_2d(*goal).distance(other) < both) {
        arrive_within(walker, both * 2.0 + walker.radius);
    }
}

/// The velocity that an agent would have if it were alone. `beat` goes up by one at each step.
pub fn follow(walker: &mut Walker, ground: &impl Ground, beat: usize, dt: f32) -> Vec2 {
    if let Order::Steer(direction) = walker.order {
        return direction.clamp_length_max(1.0) * walker.speed;
    }
    let Some(mut route) = walker.route.take() else { return Vec2::ZERO };
    let (points, near) = (route.path.points(), walker.radius * AT_GOAL + ground.tolerance());
    let distance = |from: Vec3, to: Vec3| to_2d(to - from).length();
    while let (Some(&corner), Some(&after)) = (points.get(route.next), points.get(route.next + 1)) {
        let (apart, reach) =
            (distance(walker.pos, corner), (walker.radius * CORNER_REACH).max(ground.spacing()));
        if route.path.link_to(route.next + 1).is_some() {
            if apart <= walker.radius.max(near) && ground.is_clear(walker, corner) {
                (route.next, route.crossing) = (route.next + 1, Some((walker.pos, 0.0)));
            }
            break;
        }
        // Others may have pushed it past the corner.
        let is_level =
            apart <= reach || distance(walker.pos, after) < distance(corner, after).max(apart);
        if !(apart <= ground.tolerance() / 4.0 || (is_level && ground.is_clear(walker, after))) {
            break;
        }
        route.next += 1;
    }
    let target = points.get(route.next).copied().filter(|_| route.crossing.is_none());
    let is_last = route.next + 1 >= points.len();
    walker.route = Some(route);
    let Some(target) = target else { return Vec2::ZERO };
    let is_there = is_last && distance(walker.pos, target) <= near;
    if (is_there || beat.is_multiple_of(CHECK_EVERY)) && !ground.is_clear(walker, target) {
        walker.needs_path = true;
    } else if is_there {
        arrive_within(walker, near);
    }
    (to_2d(target - walker.pos) / dt).clamp_length_max(walker.speed)
}
