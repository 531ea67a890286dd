//! Chooses a velocity that runs into no neighbour.
//!
//! Each neighbour rules out half of the plane of velocities, as in van den Berg, Guy, Lin and Manocha,
//! "Reciprocal n-Body Collision Avoidance" (2011). The nearest velocity to the wish is found by Hildreth's
//! method, which in a crush settles for a compromise.

use glam::{Vec2, vec2};

use super::neighbors::{Disc, MOST_NEIGHBORS, SIGHT};

const PASSES: usize = 8;

/// An agent that gets less than this share of its wish bears off by 45°, always to the same side, so
/// that two who meet head on pass each other.
const HELD_UP: f32 = 0.6;

/// The velocities whose part along `normal` is at least `least`.
#[derive(Clone, Copy, Default)]
struct HalfPlane {
    normal: Vec2,
    least: f32,
}

/// `near` has each neighbour with its gap, the nearest first.
pub fn velocity(own: &Disc, near: &[(f32, &Disc)], wish: Vec2, dt: f32) -> Vec2 {
    let speed = own.speed;
    if near.is_empty() || speed == 0.0 {
        return wish;
    }
    let horizon = (own.radius * SIGHT / speed).max(dt * 2.0);
    let mut planes = [HalfPlane::default(); MOST_NEIGHBORS];
    planes
        .iter_mut()
        .zip(near)
        .for_each(|(plane, (gap, other))| *plane = half_plane(own, other, *gap, horizon));
    let planes = &planes[..near.len()];
    let mut chosen = solve(planes, wish);
    if chosen.dot(wish) < HELD_UP * wish.length_squared() {
        chosen = solve(planes, (wish - wish.perp()) * std::f32::consts::FRAC_1_SQRT_2);
    }
    // What overlaps all the same is pushed apart, by a share of the overlap at each step.
    let overlaps = near.iter().take_while(|(gap, _)| *gap < 0.0);
    let push: Vec2 =
        overlaps.map(|(gap, other)| away(own, other) * (-gap * share(other) * 0.8 / dt)).sum();
    (chosen.clamp_length_max(speed) + push).clamp_length_max(speed * 2.0)
}

/// How much of the avoiding falls to an agent.
fn share(other: &Disc) -> f32 {
    if other.speed > 0.0 { 0.5 } else { 1.0 }
}

/// Those that are on one spot each take a way of their own, a golden angle apart.
fn away(own: &Disc, other: &Disc) -> Vec2 {
    let own_way = || Vec2::from(libm::sincosf((own.index % 4181) as f32 * 2.399_963));
    (own.pos - other.pos).try_normalize().unwrap_or_else(own_way)
}

/// The velocities with which two do not touch within `horizon` seconds.
#[inline]
fn half_plane(own: &Disc, other: &Disc, gap: f32, horizon: f32) -> HalfPlane {
    let (offset, closing) = (other.pos - own.pos, own.velocity - other.velocity);
    let (both, from_cap) = (own.radius + other.radius, closing - offset / horizon);
    let along = from_cap.dot(offset);
    let (normal, change) = if gap <= 0.0 {
        let normal = away(own, other);
        (normal, -closing.dot(normal))
    } else if along < 0.0 && along * along > both * both * from_cap.length_squared() {
        (from_cap.normalize_or_zero(), both / horizon - from_cap.length())
    } else {
        let side = if offset.perp_dot(from_cap) > 0.0 { 1.0 } else { -1.0 };
        let leg = (offset.length_squared() - both * both).max(0.0).sqrt();
        let normal =
            offset.rotate(vec2(leg, both * side)).perp() * (side / offset.length_squared());
        (normal, -closing.dot(normal))
    };
    HalfPlane { normal, least: own.velocity.dot(normal) + change * share(other) }
}

/// Each pass ends with the nearest neighbour, which so has the last word.
#[inline]
fn solve(planes: &[HalfPlane], wish: Vec2) -> Vec2 {
    let (mut velocity, mut pushes) = (wish, [0.0_f32; MOST_NEIGHBORS]);
    for _ in 0..PASSES {
        let before = velocity;
        for (plane, push) in planes.iter().zip(&mut pushes).rev() {
            let more = (plane.least - velocity.dot(plane.normal)).max(-*push);
            (*push, velocity) = (*push + more, velocity + plane.normal * more);
        }
        if velocity.distance_squared(before) <= 1e-4 * velocity.length_squared() {
            break;
        }
    }
    velocity
}
