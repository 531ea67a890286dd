//! What a Character can stand on, and how it gets down to that, or up a step.

use glam::DVec3;

use super::near::{Near, Touch};
use super::{Walker, level};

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

impl Walker<'_> {
    /// A touch as ground: a gentle slope, or the edge of a step. A round foot meets such an edge
    /// at a steep angle, so it is told from a steep slope, and from a cliff's edge, by having gentle
    /// ground both beyond it and below it.
    pub fn as_ground(&mut self, pos: DVec3, touch: Touch) -> Option<Ground> {
        let (figure, gap) = (self.near.figure, touch.gap);
        if figure.can_stand_on(gap.normal) {
            return Some(Ground { touch, plane: gap.normal });
        }
        let (feet, skin) = (figure.feet(pos), figure.skin);
        if gap.normal.y < BARELY_UP || gap.point.y - feet.y > self.step {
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
        let room = feet.y + self.step - gap.point.y;
        let top = top(skin * 0.5, skin * 2.0).or_else(|| top(aside, room))?;
        [feet, gap.point + out * aside]
            .into_iter()
            .find_map(|point| gentle(&mut self.near, point, self.step + skin * 3.0))?;
        Some(Ground::uneven(touch, top))
    }

    /// What it would stand on at `pos`.
    pub fn footing(&mut self, pos: DVec3) -> Option<Ground> {
        let mut touches = self.near.touches(pos);
        touches.sort_by(|a, b| b.gap.normal.y.total_cmp(&a.gap.normal.y));
        touches.iter().find_map(|touch| self.as_ground(pos, *touch)).or_else(|| {
            // Steep faces that meet hold it up together. It must be able to jump out of there.
            let together: DVec3 = touches.iter().map(|touch| touch.gap.normal).sum();
            let normal = together.normalize_or_zero();
            let holds = together.y > BARELY_UP && self.near.figure.can_stand_on(normal);
            holds.then(|| Ground::uneven(touches[0], normal))
        })
    }

    /// Where it comes to rest if it is let down from `pos` by up to `depth`, and on what.
    fn lowered(&mut self, pos: DVec3, depth: f64) -> Option<(DVec3, Touch)> {
        let by = DVec3::NEG_Y * (depth + self.near.figure.skin * 1.5);
        let (share, touch) = self.near.sweep(pos, by)?;
        Some((self.near.settle(pos + by * share), touch))
    }

    /// Stands on the ground, if there is any within `depth` below.
    pub fn snap(&mut self, depth: f64) {
        self.ground = self.footing(self.pos);
        if self.ground.is_some_and(|it| it.touch.gap.width <= self.near.figure.skin * 1.1) {
            return;
        }
        let Some((pos, _)) = self.lowered(self.pos, depth) else { return };
        if let Some(ground) = self.footing(pos) {
            (self.pos, self.ground) = (pos, Some(ground));
        }
    }

    /// Tries to get past what has stopped a level move `by`: up, over and down. Gives the share of
    /// the move that it made.
    pub fn step_up(&mut self, by: DVec3, stop: &Touch) -> Option<f64> {
        let figure = self.near.figure;
        let (feet, skin) = (figure.feet(self.pos).y, figure.skin);
        // Part of the way up one step, the next is measured from that one.
        let highest = self.ground?.touch.gap.point.y.max(feet - skin) + self.step + skin * 0.5;
        let inward = -level(stop.gap.normal).try_normalize().filter(|_| self.step > 0.0)?;
        let up = DVec3::Y * (highest + skin - feet);
        let lift = up.y * self.near.sweep(self.pos, up).map_or(1.0, |(share, _)| share);
        let raised = self.near.settle(self.pos + DVec3::Y * lift);
        // A step that runs into a wall is climbed along the wall.
        let by = self
            .pressed(raised, by)
            .map_or(by, |it| by.reject_from_normalized(level(it.gap.normal).normalize_or_zero()));
        if by.dot(inward) < by.length() * 1e-3 || by.length() < skin * 1e-3 {
            return None;
        }
        // A flat foot that creeps has to be helped across its own skin.
        [by, by + inward * skin * 2.0].into_iter().find_map(|by| {
            let (over, share, _) = self.advanced(raised, by);
            let (pos, touch) = self.lowered(over, lift)?;
            let ground = self.as_ground(pos, touch).filter(|_| touch.gap.point.y <= highest)?;
            let gained = (pos - self.pos).dot(inward);
            (gained > (by.dot(inward) * 0.5).min(skin)).then(|| {
                (self.pos, self.ground) = (pos, Some(ground));
                share
            })
        })
    }
}
