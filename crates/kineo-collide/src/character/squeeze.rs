//! Gaps that a Character only just fits.
//!
//! Its skin would keep it out of a gap of its own size. So in such a place it moves as the slim
//! figure, whose skin is inside the Shape, and ends each move as far from the sides as it can be.

use glam::DVec3;

use super::near::Touch;
use super::{Mover, level};

/// The sides of a gap have normals whose dot product is below this. A round figure meets them up to
/// 10 degrees before the narrowest place.
const OPPOSITE: f64 = -0.85;

/// How many skins it keeps from all else in a gap. More would push it back from the next corner.
const BARELY_OFF: f64 = 0.1;

/// How many skins it may be out of line with a gap, and still be led in.
const LEEWAY: f64 = 2.0;

/// The pairs of touches that face each other.
fn sides(touches: &[Touch]) -> impl Iterator<Item = (&Touch, &Touch)> {
    let pairs =
        touches.iter().enumerate().flat_map(|(at, a)| touches[..at].iter().map(move |b| (a, b)));
    pairs.filter(|(a, b)| a.gap.normal.dot(b.gap.normal) < OPPOSITE)
}

/// The way in which two sides draw together, unless they are parallel.
fn narrowing(a: &Touch, b: &Touch) -> Option<DVec3> {
    let sum = a.gap.normal + b.gap.normal;
    (sum.length() > 0.01).then(|| -sum.normalize())
}

impl Mover<'_> {
    pub fn is_slim(&self) -> bool {
        self.near.figure.inset > 0.0
    }

    /// Goes on as the slim figure if `test` says so of that.
    fn slim_if(&mut self, test: impl FnOnce(&mut Self) -> bool) -> bool {
        let before = std::mem::replace(&mut self.near.figure, self.near.slim);
        let passed = test(self);
        if !passed {
            self.near.figure = before;
        }
        passed
    }

    /// Goes on as the slim figure if `pos` is in a gap with room for the Shape but not for its skin.
    pub fn slim_if_pinched(&mut self, pos: DVec3) -> bool {
        self.slim_if(|walker| walker.is_pinched(pos))
    }

    fn is_pinched(&mut self, pos: DVec3) -> bool {
        let (skin, touches) = (self.near.figure.skin, self.near.clearances(pos));
        let least = -self.near.figure.rounding();
        sides(&touches).any(|(a, b)| {
            (least * 2.0..skin * 2.0).contains(&(a.gap.width + b.gap.width))
                && narrowing(a, b).is_none_or(|way| self.leads_through(pos, way))
        })
    }

    /// Ends a move of the slim figure, with as much of the skin outside the Shape as there is room
    /// for. Gives whether the Shape fits there.
    pub fn relax(&mut self) -> bool {
        let Some(pos) = self.centered(self.pos, BARELY_OFF) else { return false };
        self.pos = pos;
        if !self.is_pinched(pos) {
            let roomy = self.centered(pos, 1.0).unwrap_or(pos);
            self.near.figure = self.near.whole;
            self.pos = self.near.settle(roomy);
        }
        true
    }

    /// The place near `pos` where the Shape is a skin off the sides of a gap or half way between
    /// them, and so many skins off all else. `None` if it does not fit there.
    fn centered(&mut self, mut pos: DVec3, skins: f64) -> Option<DVec3> {
        let (figure, mut fitting) = (self.near.figure, None);
        for _ in 0..7 {
            let touches = self.near.clearances(pos);
            if touches.iter().all(|it| it.gap.width >= -figure.rounding()) {
                fitting = Some(pos);
            }
            let pushes = touches.iter().map(|Touch { gap, .. }| {
                let short = figure.skin * skins - gap.width;
                match touches.iter().find(|it| it.gap.normal.dot(gap.normal) < OPPOSITE) {
                    Some(Touch { gap: other, .. }) => (
                        (figure.skin - gap.width).min((other.width - gap.width) * 0.5),
                        (gap.normal - other.normal).normalize(),
                    ),
                    None if figure.can_stand_on(gap.normal) => (short / gap.normal.y, DVec3::Y),
                    None => (short, gap.normal),
                }
            });
            let Some((short, dir)) = pushes.max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
            if short < figure.skin * 1e-3 {
                break;
            }
            pos += dir * short.min(figure.skin * 3.0);
        }
        fitting
    }

    /// Whether sides that draw together part again, or run on, before they are too close for the
    /// Shape: a doorway, and no wedge.
    fn leads_through(&mut self, pos: DVec3, way: DVec3) -> bool {
        let skin = self.near.figure.skin;
        let end = (0..8).try_fold(pos, |pos, _| {
            let ahead = pos + way * skin * 5.0;
            self.centered(ahead, BARELY_OFF).filter(|it| (*it - ahead).dot(way) > -skin)
        });
        end.is_some()
    }

    /// After a move that began at `from` with this velocity, goes into a gap that it was pressing
    /// towards: one that its skin kept it out of, or that it slid past within the move.
    pub fn squeeze(&mut self, from: DVec3, velocity: DVec3, dt: f64, touches: &[Touch]) -> bool {
        // On the ground, gravity presses into nothing but a hole.
        let (figure, stands) = (self.near.figure, self.ground.is_some());
        let presses = |way: &DVec3| {
            let press = if stands && way.y > -0.7 { level(velocity) } else { velocity };
            let least = if figure.is_down(*way) { 0.0 } else { 0.02 };
            press.dot(*way) > press.length() * least
        };
        let wedges = sides(touches).filter_map(|(a, b)| narrowing(a, b)).filter(presses);
        let mut way = wedges
            .take(if self.is_slim() { 0 } else { 1 })
            .find(|way| self.slim_if(|walker| walker.leads_through(walker.pos, *way)));
        if way.is_none() && !figure.is_round() {
            // A flat face is stopped along an axis, or square to a wall.
            let axes = [DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z, DVec3::Y, DVec3::NEG_Y];
            let walls = touches.iter().filter(|it| !figure.can_stand_on(it.gap.normal));
            let walls = walls.filter_map(|it| figure.sideways(-it.gap.normal).try_normalize());
            let walls = walls.filter(|it| it.abs().max_element() < 1.0 - 1e-9);
            let gone = self.pos - from;
            let was_blocked = |way: &DVec3| gone.dot(*way) < velocity.dot(*way) * dt * 0.95;
            way = axes.into_iter().chain(walls).filter(presses).filter(was_blocked).find(|&way| {
                let is_hole = figure.is_down(way);
                let has_slid = is_hole || touches.iter().any(|it| it.gap.normal.dot(way) < -0.999);
                let slide = if has_slid { gone.reject_from_normalized(way) } else { DVec3::ZERO };
                (is_hole || self.near.sweep(self.pos, way * figure.skin * 2.0).is_some())
                    && self.slim_if(|walker| walker.line_up(slide, way))
            });
        }
        let Some(way) = way else { return false };

        // Corners that are nearly level with each other would push it out again, and from within the
        // leeway it would be led back into the passage that it has left.
        let least = figure.skin * (LEEWAY + 2.0);
        let left = (velocity * dt - (self.pos - from)).dot(way);
        self.fly(way * left.max(least), |_, _| false);
        self.pos = self.near.settle(self.pos);
        (self.velocity, self.ground, self.wall, self.ceiling) = (velocity, None, None, None);
        if velocity.y <= 0.0 && !self.near.figure.top_down {
            self.snap(if stands && way.y > -0.7 { self.snap } else { 0.0 });
        }
        if self.ground.is_some() {
            self.velocity.y = 0.0;
        }
        true
    }

    /// Moves the slim figure to where it can go along `way`, if it is at such a place or has just
    /// passed one in its `slide` along a surface.
    fn line_up(&mut self, slide: DVec3, way: DVec3) -> bool {
        let depth = self.near.figure.width * 0.25;
        let stages = (slide.length() / (depth * 0.75)).ceil().clamp(1.0, 64.0);
        let mut passed = (0..stages as u32).map(|it| slide * (f64::from(it) / stages));
        let found = passed.find_map(|back| self.mouth_near(self.pos - back, slide, (way, depth)));
        self.pos = found.unwrap_or(self.pos);
        found.is_some()
    }

    /// That place, if it lies within `depth` of `passed`, and the gap is at least as deep.
    fn mouth_near(
        &mut self,
        passed: DVec3,
        slide: DVec3,
        (way, depth): (DVec3, f64),
    ) -> Option<DVec3> {
        let (figure, pos) = (self.near.figure, self.pos);
        let (skin, is_hole) = (figure.skin, figure.is_down(way));
        // A hole that it would step into and out of is walked over.
        let length = if is_hole { depth.max(self.step).max(self.snap) } else { depth } + skin * 3.0;
        let front = figure.reach(way) - figure.center(DVec3::ZERO).dot(way);
        if self.near.ray(figure.center(passed), way, front + length).next().is_some() {
            return None;
        }
        let ahead = passed + way * (depth + skin * 2.0);
        let is_sill = |it: &Touch| level(it.gap.normal).normalize_or_zero().dot(way) < -0.999;
        let may_climb = self.ground.is_some() && self.near.all_within(pos, 3.5).iter().any(is_sill);
        let lift = if may_climb { self.near.least_lift(ahead, self.step + skin) } else { 0.0 };
        let inside = self.fitted(ahead + DVec3::Y * lift, way)?;
        let by = (inside - pos).reject_from_normalized(way);
        let (aside, length_slid) = (by - DVec3::Y * lift, slide.length());

        let is_in_line = match sides(&self.near.clearances(inside)).next() {
            Some(_) => aside.length() < skin * LEEWAY,
            // A lone corner may only have caught its skin.
            None => aside.length() < skin * 1.25 && length_slid.max(lift) < skin && !is_hole,
        };
        // A wider gap is not missed: some move ends in front of it.
        let mut was_missed = || {
            let Some(along) = slide.try_normalize() else { return false };
            let on_the_way = along * aside.dot(along).clamp(-length_slid, 0.0);
            let leeway = skin * LEEWAY + length_slid * (1.0 - along.abs().max_element());
            aside.distance(on_the_way) < leeway
                && self.is_narrower(inside, along, length_slid * 2.0 + skin * 8.0)
        };
        let is_open = (is_in_line || was_missed())
            && (lift < skin || self.footing(inside).is_some())
            && self.centered(inside, BARELY_OFF).is_some()
            && self.near.sweep(pos, by).is_none()
            && self.near.sweep(pos + by, way * length).is_none();
        is_open.then_some(pos + by)
    }

    /// The clear place beside `pos`, square to `way`, to which the sides of a gap push the figure.
    fn fitted(&mut self, mut pos: DVec3, way: DVec3) -> Option<DVec3> {
        for _ in 0..5 {
            let Some(&Touch { gap, .. }) = self.near.all_within(pos, 0.85).first() else {
                return Some(pos);
            };
            if gap.normal.dot(way).abs() > 0.5 {
                break;
            }
            pos += gap.normal.reject_from_normalized(way) * (self.near.figure.skin - gap.width);
        }
        None
    }

    /// Whether the figure at `pos` has less than `room` to move in, to and fro along a line.
    fn is_narrower(&mut self, pos: DVec3, along: DVec3, room: f64) -> bool {
        let [to, fro] = [room, -room].map(|by| self.near.sweep(pos, along * by));
        to.zip(fro).is_some_and(|(to, fro)| to.0 + fro.0 < 1.0)
    }
}
