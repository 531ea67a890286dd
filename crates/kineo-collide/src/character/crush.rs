//! How a Character gets out of what has moved into it, and what becomes of one that cannot.
//!
//! Once a press is half way through, the shortest way out is through its back. So the side from
//! which it came is kept, as the normal of a Hit, for as long as it squeezes.

use glam::DVec3;
use kineo_core::collision::character::Outcome;
use kineo_core::{Hit, Id};

use super::near::Touch;
use super::{Mover, clip};

impl Mover<'_> {
    /// Goes with its ground, and gets out of the way of all else that moves. Gives what crushes it,
    /// if it is caught between that and something else.
    pub fn ride(&mut self, carry: DVec3, before: &Outcome) -> Option<Touch> {
        let is_snug = !self.near.all_within(self.pos + carry, 0.9).is_empty();
        if is_snug {
            self.slim_if_pinched(self.pos + carry);
        }
        let (whole, start) = (self.near.whole, self.pos);
        // What it touched tells whether the game has put it somewhere else since.
        let mut sides =
            [before.ground, before.wall, before.ceiling].into_iter().flatten().filter(|it| {
                let point = it.point.as_dvec3();
                point.distance(whole.nearest(start, point)) < whole.skin * 3.0
            });
        let has_stayed = sides.clone().next().is_some();
        if let Some(press) = sides.find(|it| it.inside).and_then(|it| self.overrun(&it)) {
            return Some(press);
        }
        if carry != DVec3::ZERO {
            self.give_way(carry);
        }
        if let Some(press) = self.near.rammed(self.pos, whole.width * 0.25) {
            let (from, normal) = (self.pos, press.gap.normal);
            self.give_way(normal * (whole.skin - press.gap.width));
            if press.gap.width + (self.pos - from).dot(normal) < whole.width * -0.25 {
                return Some(press);
            }
        }
        (is_snug || self.pos != start + carry).then(|| self.get_clear(has_stayed, before.ground))?
    }

    fn give_way(&mut self, by: DVec3) {
        self.near.only_still = true;
        self.fly(by, |_, _| false);
        self.near.only_still = false;
    }

    /// Gets out of what it overlaps. One that has stayed where it was has been run into, and does
    /// not jump to a free place as one does that was put inside something.
    fn get_clear(&mut self, has_stayed: bool, ground: Option<Hit>) -> Option<Touch> {
        // From deep in a mesh, settling would follow the join of two triangles sideways.
        let deep = self.near.figure.size().max_element() / -8.0;
        let is_deep = |it: Touch| it.shift.is_none() && it.gap.width < deep;
        match self.near.inside(self.pos).filter(|it| is_deep(*it)) {
            Some(_) if !has_stayed => self.pos = self.near.way_out(self.pos).unwrap_or(self.pos),
            Some(inside) => self.stand_up(&inside, ground),
            None => {}
        }
        self.pos = self.near.settle(self.pos);
        self.near.all_within(self.pos, 0.5).first()?;
        if self.slim_if_pinched(self.pos) {
            self.pos = self.near.settle(self.pos);
        }
        let inside = self.near.inside(self.pos)?;
        if has_stayed && self.is_backed(inside.gap.normal) {
            return Some(inside);
        }
        if inside.shift.is_none() {
            self.pos = self.near.way_out(self.pos).unwrap_or(self.pos);
        }
        None
    }

    /// Rises as far as there is room, if it is inside its ground, as when its Shape has grown.
    fn stand_up(&mut self, inside: &Touch, ground: Option<Hit>) {
        let figure = self.near.figure;
        let Some(ground) = ground.filter(|it| !it.inside) else { return };
        let level = f64::from(ground.point.y) + figure.skin;
        if inside.gap.point.y < level + figure.skin * 2.0
            && figure.feet(self.pos).y - level < inside.gap.width * 0.99
        {
            let by = DVec3::Y * (level - figure.feet(self.pos).y).max(0.0);
            self.pos += by * self.near.sweep(self.pos, by).map_or(1.0, |(share, _)| share);
        }
    }

    /// Whether it rests against something that stops it from being pushed along `push`.
    fn is_backed(&mut self, push: DVec3) -> bool {
        let inside = self.near.figure.skin * -0.25;
        let touches = self.near.all_within(self.pos, 1.5);
        touches.iter().any(|it| it.gap.width >= inside && it.gap.normal.dot(push) < -0.3)
    }

    /// What crushed it, if that still squeezes it and the shortest way out has turned since.
    fn overrun(&mut self, press: &Hit) -> Option<Touch> {
        let (inside, push) = (self.near.overlaps(self.pos), press.normal.as_dvec3());
        let is_press = |it: &&Touch| (it.name.id, it.name.scope) == (press.id, press.scope);
        let turned = inside.iter().find(|it| it.gap.normal.dot(push) < 0.5)?;
        let squeezes = (press.id != Id::NONE && is_press(&turned))
            || inside.iter().any(|it| it.collider != turned.collider)
            || self.is_backed(push);
        let mut touch = *inside.iter().find(is_press).filter(|_| squeezes)?;
        touch.gap.normal = push;
        Some(touch)
    }

    /// The move of one that is crushed: only across the press.
    pub fn crawl(&mut self, press: &Touch, dt: f64) {
        let aside = self.near.figure.sideways(self.velocity);
        self.velocity = self.near.figure.sideways(aside.reject_from_normalized(press.gap.normal));
        let by = self.velocity * dt;
        let stop = self.near.sweep(self.pos, by);
        self.pos += by * stop.map_or(1.0, |(share, _)| share);
        if let Some((_, touch)) = stop {
            self.velocity = clip(self.velocity, touch.gap.normal);
        }
        let mut touches = self.near.all_within(self.pos, 1.5);
        touches.retain(|it| it.gap.width >= self.near.figure.skin * -0.25);
        self.ground = touches.iter().find_map(|it| self.as_ground(self.pos, *it, self.step));
        touches.into_iter().for_each(|it| self.note(it));
    }
}
