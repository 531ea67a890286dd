//! The edges around a polygon or a polyline, in its own space.
//!
//! A polyline's outline may overlap itself. All that it winds around is painted, and only once.

use std::f32::consts::PI;

use glam::Vec2;
use kineo_core::scene2d::sprite::{Path, Stroke};
use kineo_core::{LineCap, LineJoin};

use super::interpolate::lerp;
use super::view::Rect;

/// The longest tip of a mitre, in half widths. It is SVG's default.
const MITER_LIMIT: f32 = 4.0;

/// How far, in pixels, an outline may stray from the true one.
const TOLERANCE: f32 = 0.05;

/// The most edges in half a circle.
const MOST_STEPS: f32 = 64.0;

/// A Path as a frame shows it.
#[derive(Clone, Copy)]
pub struct InterpolatedPath<'a> {
    pub path: &'a Path,
    /// As many points as it has, from the step before, and how far the frame is from those.
    pub before: Option<(&'a [Vec2], f32)>,
}

impl InterpolatedPath<'_> {
    pub fn points(self) -> impl Iterator<Item = Vec2> {
        self.path.points.iter().enumerate().map(move |(at, &point)| {
            self.before.map_or(point, |(before, alpha)| lerp(before[at], point, alpha))
        })
    }

    /// A box that holds its outline.
    #[inline(never)]
    pub fn bounds(self) -> Rect {
        let reach = self.path.stroke.map_or(0.0, |it| it.width.max(0.0) * 0.5 * MITER_LIMIT);
        Rect::of(self.points()).unwrap_or_default().grown(reach)
    }
}

/// The points of an arc around the origin, without its two ends. It starts at `from` and turns
/// anticlockwise by `angle` radians.
pub fn arc(from: Vec2, angle: f32, tolerance: f32) -> impl Iterator<Item = Vec2> {
    let step = (8.0 * tolerance / from.length()).sqrt().clamp(PI / MOST_STEPS, PI / 4.0);
    let steps = (angle / step).ceil().max(1.0);
    let turn = Vec2::from_angle(angle / steps);
    (1..steps as u32).scan(from, move |point, _| {
        *point = turn.rotate(*point);
        Some(*point)
    })
}

/// Makes outlines, and keeps their buffers.
#[derive(Default)]
pub struct Outline {
    pub edges: Vec<[Vec2; 2]>,
    points: Vec<Vec2>,
    ring: Vec<Vec2>,
}

impl Outline {
    /// Replaces `edges`. `pixel` is the side of a pixel in the path's own units.
    pub fn trace(&mut self, shown: InterpolatedPath, pixel: f32) {
        let tolerance = TOLERANCE * pixel;
        let is_near = |a: Vec2, b: Vec2| a.distance(b) <= tolerance;
        self.edges.clear();
        self.points.clear();
        self.points.extend(shown.points());
        self.points.dedup_by(|next, kept| is_near(*next, *kept));
        let Some(stroke) = shown.path.stroke else {
            std::mem::swap(&mut self.ring, &mut self.points);
            return self.close_ring();
        };
        if stroke.width <= 0.0 || self.points.is_empty() {
            return;
        }
        if stroke.closed {
            let first = self.points[0];
            let last = self.points.iter().rposition(|point| !is_near(*point, first));
            self.points.truncate(last.unwrap_or(0) + 1);
        }
        let closed = stroke.closed && self.points.len() > 1;
        for lone_way in [Vec2::X, Vec2::NEG_X] {
            self.right_side(Stroke { closed, ..stroke }, lone_way, tolerance);
            self.points.reverse();
            if closed {
                self.close_ring();
            }
        }
        self.close_ring();
    }

    fn close_ring(&mut self) {
        let next = self.ring.iter().cycle().skip(1);
        self.edges.extend(self.ring.iter().zip(next).map(|(from, to)| [*from, *to]));
        self.ring.clear();
    }

    /// Goes along the right of the points and, unless they are closed, around the last one. A line
    /// of one point runs `lone_way`.
    fn right_side(&mut self, stroke: Stroke, lone_way: Vec2, tolerance: f32) {
        let Outline { points, ring, .. } = self;
        let (count, half) = (points.len(), stroke.width * 0.5);
        let step_to = |at: usize| points[at % count] - points[(at + count - 1) % count];
        for at in if stroke.closed { 0..count } else { 1..count - 1 } {
            join(ring, points[at], [step_to(at), step_to(at + 1)], stroke, tolerance);
        }
        if stroke.closed {
            return;
        }
        let (end, ahead) = (points[count - 1], step_to(count - 1).normalize_or(lone_way) * half);
        let right = -ahead.perp();
        let end = if stroke.cap == LineCap::Square { end + ahead } else { end };
        ring.push(end + right);
        if stroke.cap == LineCap::Round {
            ring.extend(arc(right, PI, tolerance).map(|point| end + point));
        }
        ring.push(end - right);
    }
}

/// Adds the right side of the corner at `point`, between a step to it and a step from it.
fn join(ring: &mut Vec<Vec2>, point: Vec2, steps: [Vec2; 2], stroke: Stroke, tolerance: f32) {
    let (half, [into, out]) = (stroke.width * 0.5, steps.map(Vec2::normalize_or_zero));
    let (first, second) = (-into.perp() * half, -out.perp() * half);
    let (sin, cos) = (into.perp_dot(out), into.dot(out));
    let is_outer = sin >= 0.0;
    let sides_meet = match is_outer {
        true => stroke.join == LineJoin::Miter && (1.0 + cos) * MITER_LIMIT * MITER_LIMIT >= 2.0,
        // They must cross within the nearer halves of both steps.
        false => -sin * stroke.width < (1.0 + cos) * steps[0].length().min(steps[1].length()),
    };
    if sides_meet {
        return ring.push(point + (first + second) / (1.0 + cos));
    }
    ring.push(point + first);
    if !is_outer {
        ring.push(point);
    } else if stroke.join == LineJoin::Round {
        ring.extend(arc(first, libm::atan2f(sin.abs(), cos), tolerance).map(|it| point + it));
    }
    ring.push(point + second);
}
