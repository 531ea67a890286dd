//! What a Character can stand on, and how it gets down to that, or up a step.

use glam::DVec3;
use kineo_core::memory::sort::CompactSort;

use super::near::{Near, Touch};
use super::{Mover, clip, level};

/// A touch whose normal points up by less than this bears no weight.
const BARELY_UP: f64 = 0.05;

/// What a Character stands on.
#[derive(Clone, Copy, Debug)]
pub struct Ground {
    /// With the normal of the surface, also where only its edge is touched.
    pub touch: Touch,
    /// The normal of the plane that it walks in.
    pub plane: DVec3,
}

impl Ground {
    /// Ground that is walked as if it were level.
    fn uneven(mut touch: Touch, normal: DVec3) -> Ground {
        touch.gap.normal = normal;
        Ground { touch, plane: DVec3::Y }
    }
}

/// Why a try at a step failed.
#[derive(Clone, Copy, PartialEq)]
enum Miss {
    Blocked,
    /// It came down on a face with this normal, or ran into one at its side.
    Steep(DVec3),
}

impl Mover<'_> {
    /// A touch as ground: a gentle slope, or the edge of a step. A round foot meets such an edge
    /// at a steep angle, so it is told from a steep slope, and from a cliff's edge, by having gentle
    /// ground both beyond it and below it, at most `step` apart.
    pub fn as_ground(&mut self, pos: DVec3, touch: Touch, step: f64) -> Option<Ground> {
        let (figure, gap) = (self.near.figure, touch.gap);
        if figure.can_stand_on(gap.normal) {
            return Some(Ground { touch, plane: gap.normal });
        }
        let (feet, skin) = (figure.feet(pos), figure.skin);
        if gap.normal.y < BARELY_UP || gap.point.y - feet.y > step {
            return None;
        }
        let gentle = |near: &mut Near, point, depth| {
            near.normal_under(point, depth).filter(|normal| figure.can_stand_on(*normal))
        };
        let (out, aside) = (level(gap.normal).normalize_or_zero(), figure.size().x * 0.125);
        // The top is just past a sharp edge, or a little further past a rounded one.
        let mut top = |inward: f64, up: f64| {
            gentle(&mut self.near, gap.point - out * inward + DVec3::Y * up, up + skin * 0.75)
        };
        let room = feet.y + step - gap.point.y;
        let top = top(skin * 0.5, skin * 2.0).or_else(|| top(aside, room));
        // A slanted riser has a tread somewhere before it has risen or fallen by a step.
        let slant = gap.normal.y / level(gap.normal).length();
        let past = |height: f64| [0.25, 0.5, 0.75, 1.0].map(|it| height * slant * it + skin * 3.0);
        let top = top.or_else(|| {
            let above = gap.point + DVec3::Y * (room + skin * 2.0);
            let mut points = past(room).into_iter().map(|inward| above - out * inward);
            points.find_map(|point| gentle(&mut self.near, point, room + skin * 1.9))
        })?;
        let ahead = (feet + out * (gap.point - feet).dot(out)).with_y(gap.point.y);
        let outside = past(step).map(|by| ahead + out * by);
        let mut points = [feet, gap.point + out * aside].into_iter().chain(outside);
        points.find_map(|point| gentle(&mut self.near, point, step + skin * 3.0))?;
        Some(Ground::uneven(touch, top))
    }

    /// What it would stand on at `pos`.
    pub fn footing(&mut self, pos: DVec3) -> Option<Ground> {
        let mut touches = self.near.touches(pos);
        touches.compact_sort_by(|a, b| b.gap.normal.y.total_cmp(&a.gap.normal.y));
        let step = self.step.max(self.snap);
        touches.iter().find_map(|touch| self.as_ground(pos, *touch, step)).or_else(|| {
            // Steep faces that meet hold it up together. It must be able to jump out of there.
            let together: DVec3 = touches.iter().map(|touch| touch.gap.normal).sum();
            let normal = together.normalize_or_zero();
            // The sides of a gap that it fits do not.
            let holds =
                !self.is_slim() && together.y > BARELY_UP && self.near.figure.can_stand_on(normal);
            holds.then(|| Ground::uneven(touches[0], normal))
        })
    }

    /// Where it comes to rest if it is let down from `pos` by up to `depth`, and on what.
    fn lowered(&mut self, pos: DVec3, depth: f64) -> Option<(DVec3, Touch)> {
        let by = DVec3::NEG_Y * (depth + self.near.figure.skin * 1.5 + self.near.figure.inset);
        let (share, touch) = self.near.sweep(pos, by)?;
        let (rest, up) = (self.near.settle(pos + by * share), touch.gap.normal.y);
        // Backing off from a face that is nearly upright can take it above the top of that.
        if (BARELY_UP..0.5).contains(&up) && self.near.touches(rest).is_empty() {
            let back = (self.near.figure.skin - touch.gap.width) / up;
            return Some((self.near.settle(pos + by * share - DVec3::Y * back), touch));
        }
        Some((rest, touch))
    }

    /// Where it would stand, and on what, if there is ground within `depth` straight below.
    fn ground_below(&mut self, depth: f64) -> Option<(DVec3, Ground)> {
        let here = self.footing(self.pos).map(|ground| (self.pos, ground));
        if here.is_some_and(|(_, it)| it.touch.gap.width <= self.near.figure.skin * 1.1) {
            return here;
        }
        let lower = self.lowered(self.pos, depth);
        lower.and_then(|(pos, _)| Some((pos, self.footing(pos)?))).or(here)
    }

    /// The same, for one that slides down the steep faces on the way.
    fn ground_down_slope(&mut self, depth: f64) -> Option<(DVec3, Ground)> {
        let before = (self.pos, self.ground.take());
        let bottom = self.pos.y - depth - self.near.figure.skin * 1.5;
        // Along the crease of two faces, one flight gets only part of the way down.
        for _ in 0..4 {
            let top = self.pos.y;
            self.fly(DVec3::Y * (bottom - top), |walker, _| {
                walker.ground = walker.footing(walker.pos);
                walker.ground.is_some()
            });
            let went = (top - self.pos.y).min(self.pos.y - bottom);
            if self.ground.is_some() || went < self.near.figure.skin * 0.01 {
                break;
            }
        }
        let found = self.ground.map(|ground| (self.pos, ground));
        (self.pos, self.ground) = before;
        found
    }

    /// Stands on the ground, if there is any within `depth` below.
    pub fn snap(&mut self, depth: f64) {
        let found = self.ground_below(depth);
        let found = found.or_else(|| (depth > 0.0).then(|| self.ground_down_slope(depth))?);
        (self.pos, self.ground) = (found.map_or(self.pos, |it| it.0), found.map(|it| it.1));
    }

    /// Where it stands, and on what, if it keeps to the ground in a stride from this place and
    /// ground. However fast it runs, a slope that it could climb does not throw it off.
    pub fn way_down(&mut self, (from, left): (DVec3, Option<Ground>)) -> Option<(DVec3, Ground)> {
        let (figure, pos) = (self.near.figure, self.pos);
        if self.snap == 0.0 {
            return self.ground_below(0.0);
        }
        let (run, rise) = (level(pos - from).length(), (pos.y - from.y).max(0.0));
        let fall = |up: f64| run * (1.0 - up * up).max(0.0).sqrt() / up;
        let usual = self.snap.max(fall(figure.least_up).min(run * 2.0)) + rise;
        if let Some(found) = self.ground_below(usual) {
            return Some(found);
        }
        // A bank may be in the way, or the ground may both slope and step down. A round foot has
        // already sunk below the edge that it leaves.
        let left = left?;
        let sunk = (left.touch.gap.point.y - figure.feet(from).y).max(0.0);
        let step = self.snap + rise - sunk;
        let (below, ground) = self.ground_down_slope(self.snap + rise + fall(figure.least_up))?;
        let up = left.touch.gap.normal.y.min(ground.touch.gap.normal.y);
        let risen = (ground.touch.gap.point.y - figure.feet(below).y).max(0.0);
        (pos.y - below.y <= step + risen + fall(up) + figure.skin * 2.0).then_some((below, ground))
    }

    /// Tries to get past what has stopped a level move `by`: up, over and down. Gives the share of
    /// the move that it made.
    pub fn step_up(&mut self, by: DVec3, stop: &Touch) -> Option<f64> {
        let figure = self.near.figure;
        let (feet, skin) = (figure.feet(self.pos).y, figure.skin);
        // Part of the way up one step, the next is measured from that one.
        let highest = self.ground?.touch.gap.point.y.max(feet - skin) + self.step + skin * 0.5;
        let inward = -level(stop.gap.normal).try_normalize().filter(|_| self.step > 0.0)?;
        let most = highest + skin - feet;
        let tried = self.step_along(by, inward, most, highest);
        if tried != Err(Miss::Blocked) {
            return tried.ok();
        }
        // Under a lintel it may rise only as far as it must.
        let ahead = self.pos + inward * (by.dot(inward) + skin * 2.0);
        let least = self.near.least_lift(ahead, most);
        (least > 0.0 && least < most).then(|| self.step_along(by, inward, least, highest).ok())?
    }

    /// As `step_over`, but a step that runs into a bank is climbed along the bank.
    fn step_along(
        &mut self,
        by: DVec3,
        inward: DVec3,
        lift: f64,
        highest: f64,
    ) -> Result<f64, Miss> {
        let tried = self.step_over(by, inward, lift, highest);
        let Err(Miss::Steep(normal)) = tried else { return tried };
        let bank = level(normal).try_normalize().filter(|it| it.dot(inward) > -0.9);
        bank.map_or(tried, |bank| self.step_over(clip(by, bank), inward, lift, highest))
    }

    /// Rises by up to `lift`, goes on, and comes down on ground that is no higher than `highest`.
    fn step_over(
        &mut self,
        by: DVec3,
        inward: DVec3,
        lift: f64,
        highest: f64,
    ) -> Result<f64, Miss> {
        let skin = self.near.figure.skin;
        let lift =
            lift * self.near.sweep(self.pos, DVec3::Y * lift).map_or(1.0, |(share, _)| share);
        let raised = self.near.settle(self.pos + DVec3::Y * lift);
        // A step that runs into a wall is climbed along the wall.
        let by = self
            .pressed(raised, by)
            .map_or(by, |it| by.reject_from_normalized(level(it.gap.normal).normalize_or_zero()));
        let mut miss = Miss::Blocked;
        if by.dot(inward) < by.length() * 1e-3 || by.length() < skin * 1e-3 {
            return Err(miss);
        }
        // A flat foot that creeps has to be helped across its own skin.
        for by in [by, by + inward * skin * 2.0] {
            let (over, share, stop) = self.advanced(raised, by);
            let beside = stop
                .map(|it| it.gap.normal)
                .filter(|it| it.y > -BARELY_UP && it.dot(inward) > -0.5);
            miss = beside.map_or(miss, Miss::Steep);
            let Some((pos, touch)) = self.lowered(over, lift) else { continue };
            let Some(ground) = self.as_ground(pos, touch, self.step) else {
                miss = Miss::Steep(touch.gap.normal);
                continue;
            };
            let gained = (pos - self.pos).dot(inward);
            if touch.gap.point.y <= highest && gained > (by.dot(inward) * 0.5).min(skin) {
                (self.pos, self.ground) = (pos, Some(ground));
                return Ok(share);
            }
        }
        Err(miss)
    }
}
