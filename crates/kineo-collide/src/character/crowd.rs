//! Characters that overlap each other.
//!
//! Each sees the others where they were in the last Scene. If both of a pair took the shortest way
//! out they could take the same one, for ever. So they part sideways, each by half, at a walk.

use glam::DVec3;
use kineo_core::{Id, Rng};

use super::figure::Figure;
use super::near::{Obstacle, Touch};
use super::{Mover, clip, goes_into};
use crate::narrow_phase::{Gap, gap};
use crate::shapes::convex::Core;

/// In widths a second.
const PARTING_SPEED: f64 = 4.0;

/// One Character stands on another if it is higher by this share of their mean height.
const STACKED: f64 = 0.6;

/// The way from the middle of an obstacle to that of the figure as the Scene has them, and how long
/// that is along each axis when their boxes touch.
fn offset_and_reach(figure: &Figure, other: &Obstacle) -> (DVec3, DVec3) {
    let (min, max) = other.bounds;
    (
        figure.center(figure.carried(other.shift)) - min.midpoint(max),
        (figure.size() + max - min) * 0.5,
    )
}

fn is_deep(offset: DVec3, reach: DVec3) -> bool {
    offset.abs().cmple(reach * 0.5).all()
}

fn is_overlapped(figure: &Figure, other: &Obstacle) -> bool {
    let (offset, reach) = offset_and_reach(figure, other);
    let width = || gap(&figure.convex, figure.carried(other.shift), &other.convex).width;
    is_deep(offset, reach) || (offset.abs().cmple(reach).all() && width() < figure.skin * -2.0)
}

/// Whether another Character may be overlapped. One that is stood on is ground, and one that has a
/// velocity pushes as any Collider does.
pub fn yields(figure: &Figure, other: &Obstacle) -> bool {
    let (offset, reach) = offset_and_reach(figure, other);
    (figure.top_down || offset.y <= reach.y * STACKED)
        && (other.shift.is_none() || is_overlapped(figure, other))
}

/// The same for a plain Collider, which the game may have made for a Character. It may as well be
/// scenery, so it is solid until it is overlapped, unless it is round and just as large as the figure.
pub fn plain_yields(figure: &Figure, other: &Obstacle) -> bool {
    let ((offset, reach), size) =
        (offset_and_reach(figure, other), other.bounds.1 - other.bounds.0);
    let is_curved = other.convex.radius > 0.0 || matches!(other.convex.core, Core::Cylinder);
    let is_character = if size.abs_diff_eq(figure.size(), figure.skin) {
        is_curved || is_overlapped(figure, other)
    } else {
        size.max(figure.size()).cmple(size.min(figure.size()) * 3.0).all() && is_deep(offset, reach)
    };
    is_character && !figure.crushed && yields(figure, other)
}

/// A Character that the figure overlaps, or nearly.
pub struct Neighbour {
    /// What keeps the figure from going further in.
    wall: Option<Touch>,
    /// The figure's half of the way apart.
    push: DVec3,
}

impl Neighbour {
    /// `pos` is where platforms have taken the figure since the Scene.
    pub fn of(figure: &Figure, pos: DVec3, other: &Obstacle) -> Option<Neighbour> {
        let ((offset, reach), start) =
            (offset_and_reach(figure, other), figure.carried(other.shift));
        let close = |pos: DVec3| {
            let may_touch = (offset + pos - start).abs().cmple(reach + figure.skin).all();
            let gap = may_touch.then(|| gap(&figure.convex, pos, &other.convex));
            gap.filter(|gap| gap.width < figure.skin * 0.9)
        };
        let (aside, middle) = (figure.sideways(offset), figure.center(start) - offset * 0.5);
        // Measuring a deep overlap is dear, and a pile has very many.
        let mut gap = if is_deep(offset, reach) {
            Gap::new(figure.width * -0.5, aside.normalize_or_zero(), middle)
        } else if let Some(gap) = close(start) {
            gap
        } else {
            let gap = (pos != start).then(|| close(pos))??;
            return Some(Neighbour { wall: other.touch(gap), push: DVec3::ZERO });
        };
        if !figure.top_down && offset.y < reach.y * -STACKED {
            return Some(Neighbour { wall: other.touch(gap), push: DVec3::ZERO });
        }
        let half = (figure.skin - gap.width) * 0.5;
        if aside.length() < figure.skin * 1e-3 {
            let way =
                spot(figure, figure.id) - spot(figure, other.name.id.in_scope(other.name.scope));
            return Some(Neighbour { wall: None, push: way.normalize_or_zero() * half });
        }
        let normal = figure.sideways(gap.normal);
        gap.normal = if normal.length() > 0.5 { normal } else { aside }.normalize();
        Some(Neighbour { wall: other.touch(gap), push: gap.normal * half })
    }
}

/// A point that an id stands for. Two Characters on one spot part as their points lie.
fn spot(figure: &Figure, id: Id) -> DVec3 {
    let mut rng = Rng::new(id.into());
    let point = DVec3::from([(); 3].map(|_| f64::from(rng.next_f32())));
    figure.sideways(if figure.convex.flat { point.with_z(0.0) } else { point })
}

impl Mover<'_> {
    /// Takes from the velocity what would go further into a neighbour.
    pub fn keep_off(&mut self, crowd: &[Neighbour]) {
        let walls = || crowd.iter().filter_map(|it| it.wall);
        for wall in walls() {
            if goes_into(self.velocity, wall.gap.normal) {
                self.note(wall);
                let clipped = clip(self.velocity, wall.gap.normal);
                // Gravity must not become a push, nor a run a dive.
                self.velocity = match self.near.figure.top_down || wall.gap.normal.y == 0.0 {
                    true => clipped,
                    false => self.velocity.with_y(self.velocity.y.min(0.0)),
                };
            }
        }
        let aside = self.near.figure.sideways(self.velocity);
        if walls().any(|wall| goes_into(aside, wall.gap.normal)) {
            self.velocity -= aside;
        }
    }

    /// Moves away from its neighbours, if need be into other Characters, which then move in turn.
    pub fn part(&mut self, crowd: &[Neighbour], dt: f64) {
        let push: DVec3 = crowd.iter().map(|it| it.push).sum();
        let push = push.clamp_length_max(self.near.figure.width * PARTING_SPEED * dt);
        if push == DVec3::ZERO {
            return;
        }
        let kept = (self.velocity, self.wall, self.ceiling);
        if self.ground.is_some() {
            self.walk(push);
        } else {
            self.fly(push, |_, _| false);
            self.pos = self.near.settle(self.pos);
        }
        (self.velocity, self.wall, self.ceiling) = kept;
    }
}
