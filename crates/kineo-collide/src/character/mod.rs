//! `move_and_slide`.
//!
//! The Character moves among Colliders that are already where the game says they will be after
//! this step. It is carried by its ground, pushed clear of what has moved into it, and then walks
//! or flies. `near` is all that its `figure` knows of the world, and `ground` what it stands on.
//! `crush`, `crowd` and `squeeze` are for where it has little room: in a press, among other
//! Characters, and in a gap of its own size. `bodies` notes what it does to rigid bodies.

mod bodies;
mod crowd;
mod crush;
mod figure;
mod ground;
mod near;
mod squeeze;

use glam::{DVec3, Vec3};
use kineo_core::collision::character::Outcome;
use kineo_core::collision::results::Slider;

use self::figure::Figure;
use self::ground::Ground;
use self::near::{Near, Touch};
use crate::world::World;

/// How often one move may be turned aside.
const MOST_TURNS: usize = 8;

/// The most strides that one move along the ground is cut into.
const MOST_STRIDES: f64 = 64.0;

/// Moves a Character for `dt` seconds. One that is not sound stays as it is.
pub fn slide(world: &World, slider: Slider, dt: f32) {
    let figure = match Figure::of(&slider, &world.cache, dt) {
        Ok(figure) => figure,
        Err(fault) => return world.cache.faults.note(fault, "Character", slider.id, String::new),
    };
    let (dt, height) = (f64::from(dt.max(0.0)), figure.size().y);
    let or_default = |length: Option<f32>| {
        length.map_or(height * 0.2, |it| f64::from(it.max(0.0)).min(height * 16.0))
    };
    let (step, snap) = (or_default(slider.body.step_height), or_default(slider.body.snap_distance));
    let (velocity, slim) = (slider.velocity.as_dvec3(), figure.slimmed());
    let spare =
        (velocity.length() * dt * 2.0).min(height * 4.0) + step.max(snap) + figure.skin * 16.0;
    let mut walker = Mover {
        near: Near::new(world, (&figure, &slim), dt, spare),
        step,
        snap,
        pos: figure.start,
        velocity,
        ground: None,
        wall: None,
        ceiling: None,
    };

    let before = &slider.body.outcome;
    let reach = snap.max(figure.skin * 3.0);
    let ridden = before.ground.filter(|_| !before.crushed);
    let shift = ridden.and_then(|it| walker.near.carrier(it.id, it.scope, reach));
    let carry = figure.carried(shift) - figure.start;
    let press = walker.ride(carry, before);
    match &press {
        Some(press) => walker.crawl(press, dt),
        None => walker.travel(dt, before.ground.is_some()),
    }

    let hit = |touch: Touch| touch.name.hit(slider.id, &touch.gap);
    let rate = |change: DVec3| if shift.is_some() { (change / dt).as_vec3() } else { Vec3::ZERO };
    let mut outcome = Outcome {
        ground: walker.ground.map(|ground| hit(ground.touch)),
        wall: walker.wall.map(hit),
        ceiling: walker.ceiling.map(hit),
        platform_velocity: rate(carry),
        platform_spin: rate(shift.map_or(DVec3::ZERO, |shift| shift.rot.to_scaled_axis())),
        crushed: false,
        dropping: figure.dropping && walker.ground.is_none(),
        presses: walker.press_on_bodies(velocity, dt),
    };
    if let Some(crusher) = press.or_else(|| walker.near.inside(walker.pos)) {
        let mut hit = hit(crusher);
        hit.point = figure.nearest(walker.pos, crusher.gap.point).as_vec3();
        (hit.inside, hit.depth, outcome.crushed) = (true, -crusher.gap.width as f32, true);
        match crusher.gap.normal {
            normal if figure.can_stand_on(normal) => outcome.ground = Some(hit),
            normal if figure.can_stand_on(-normal) => outcome.ceiling = Some(hit),
            _ => outcome.wall = Some(hit),
        }
    }
    slider.body.outcome = outcome;
    (*slider.pos, *slider.velocity) = (walker.pos.as_vec3(), walker.velocity.as_vec3());
}

fn level(vector: DVec3) -> DVec3 {
    vector.with_y(0.0)
}

/// Whether a move goes into a surface, by more than rounding explains.
fn goes_into(by: DVec3, normal: DVec3) -> bool {
    by.dot(normal) < by.length() * -1e-4
}

/// A vector without its part that goes into a surface.
fn clip(vector: DVec3, normal: DVec3) -> DVec3 {
    vector - normal * vector.dot(normal).min(0.0)
}

/// A Character in the middle of its move.
struct Mover<'a> {
    near: Near<'a>,
    step: f64,
    snap: f64,
    pos: DVec3,
    velocity: DVec3,
    ground: Option<Ground>,
    wall: Option<Touch>,
    ceiling: Option<Touch>,
}

impl Mover<'_> {
    /// Moves by its own velocity, and away from the Characters that it overlaps.
    fn travel(&mut self, dt: f64, was_on_ground: bool) {
        let crowd = self.near.take_crowd(self.pos);
        self.near.alone = false;
        self.keep_off(&crowd);
        let (from, velocity) = (self.pos, self.velocity);
        match self.near.figure.top_down {
            true => self.glide(dt),
            false => self.go(dt, was_on_ground),
        }
        let mut touches = self.near.touches(self.pos);
        let safe = if self.is_slim() { from } else { self.pos };
        if self.squeeze(from, velocity, dt, &touches) {
            touches = self.near.touches(self.pos);
        }
        self.note_all(&touches);
        self.near.alone = true;
        self.part(&crowd, dt);
        if self.is_slim() && !self.relax() {
            (self.pos, self.near.figure) = (safe, self.near.slim);
        }
    }

    fn go(&mut self, dt: f64, was_on_ground: bool) {
        if self.velocity.y <= 0.0 {
            self.snap(if was_on_ground { self.snap } else { 0.0 });
        }
        let mut left = self.velocity * dt;
        if self.ground.is_none() {
            left = self.fly(left, Self::bump);
        }
        if self.ground.is_some() {
            self.walk(level(left));
        } else {
            self.pos = self.near.settle(self.pos);
            if self.velocity.y <= 0.0 {
                self.snap(0.0);
            }
        }
        if self.ground.is_some() {
            self.velocity.y = 0.0;
        }
    }

    /// Moves with no ground, and along whatever it meets.
    fn glide(&mut self, dt: f64) {
        self.fly(self.velocity * dt, |walker, touch| {
            walker.note(touch);
            walker.velocity = clip(walker.velocity, touch.gap.normal);
            false
        });
        self.pos = self.near.settle(self.pos);
    }

    fn note_all(&mut self, touches: &[Touch]) {
        for &touch in touches {
            let bears = self.ground.is_some_and(|it| it.touch.gap.point == touch.gap.point);
            if !bears && self.as_ground(self.pos, touch, self.step).is_none() {
                self.note(touch);
            }
        }
    }

    fn note(&mut self, touch: Touch) {
        if self.near.figure.can_stand_on(-touch.gap.normal) {
            self.ceiling.get_or_insert(touch);
        } else if !self.near.figure.can_stand_on(touch.gap.normal) {
            self.wall.get_or_insert(touch);
        }
    }

    /// What it rests against at `pos` that a move goes into; ground before walls.
    fn pressed(&mut self, pos: DVec3, by: DVec3) -> Option<Touch> {
        let resting = self.near.figure.skin * 1.1;
        // In a tight gap it rests against the corners that it has yet to pass.
        let least = if self.is_slim() { by.length() * 0.5 } else { 0.0 };
        let touches =
            self.near.touches(pos).into_iter().filter(|it| by.dot(it.gap.normal) < -least);
        let pressed = touches.filter(|it| it.gap.width < resting && goes_into(by, it.gap.normal));
        pressed.max_by(|a, b| a.gap.normal.y.total_cmp(&b.gap.normal.y))
    }

    /// Where a straight move ends, what share of it that is, and what stopped it.
    fn advanced(&mut self, from: DVec3, by: DVec3) -> (DVec3, f64, Option<Touch>) {
        if let Some(touch) = self.pressed(from, by) {
            return (from, 0.0, Some(touch));
        }
        match self.near.sweep(from, by) {
            Some((share, touch)) => (self.near.settle(from + by * share), share, Some(touch)),
            None => (from + by, 1.0, None),
        }
    }

    /// Moves along the ground by a level vector, and stays on it if it can. It goes in short strides,
    /// so that a run meets each stair as a walk does.
    fn walk(&mut self, wish: DVec3) {
        let (figure, velocity) = (self.near.whole, level(self.velocity));
        let longest = (figure.width * 0.25).min(figure.size().y * 0.1).max(figure.skin * 4.0);
        let strides = (wish.length() / longest).ceil().clamp(1.0, MOST_STRIDES);
        for _ in 0..strides as u32 {
            let from = self.pos;
            self.stride(wish / strides, velocity);
            if self.pos.distance(from) < longest * 1e-3 {
                break;
            }
        }
    }

    fn stride(&mut self, mut wish: DVec3, velocity: DVec3) {
        let (figure, mut by, mut start) = (self.near.figure, wish, (self.pos, self.ground));
        let mut plane = self.ground.map_or(DVec3::Y, |ground| ground.plane);
        let (mut walls, mut ducks, mut levels) = (Vec::new(), false, false);
        self.velocity = velocity;
        for _ in 0..MOST_TURNS {
            if by.length() < figure.skin * 1e-4 {
                break;
            }
            // Going down is left to snapping, since the slope may be only the rim of a drop.
            let fall =
                if by.dot(plane) < 0.0 || ducks { level(plane) / plane.y } else { DVec3::ZERO };
            let (pos, share, stop) = self.advanced(self.pos, by - DVec3::Y * by.dot(fall));
            self.pos = pos;
            let Some(stop) = stop else { break };
            (wish, by) = (wish * (1.0 - share), by * (1.0 - share));
            walls.retain(|_| share == 0.0);
            let normal = stop.gap.normal;
            if figure.can_stand_on(normal) {
                (plane, self.ground) = (normal, self.as_ground(pos, stop, self.step));
            } else if let Some((pos, ground)) = (share > 0.0)
                .then(|| self.way_down(start))
                .flatten()
                .filter(|it| it.0.y < pos.y - figure.skin * 0.05)
            {
                // It has overshot a crest, and what it met may not be in the way along the ground.
                (self.pos, self.ground, plane) = (pos, Some(ground), ground.plane);
                start = (self.pos, self.ground);
            } else if !ducks && normal.y < -0.05 && by.dot(plane) > 0.0 {
                ducks = true;
            } else if !levels && normal.y < -0.05 && by.dot(plane) < 0.0 {
                // The slope may be only the rim of a sill.
                (plane, levels) = (DVec3::Y, true);
            } else if let Some(share) = self.step_up(by, &stop) {
                (wish, by) = (wish * (1.0 - share), by * (1.0 - share));
                plane = self.ground.map_or(plane, |ground| ground.plane);
            } else {
                self.note(stop);
                // The line in which the wall meets the ground, seen from above.
                let wall = (level(normal) - fall * normal.y).normalize_or_zero();
                (by, self.velocity) = (clip(wish, wall), clip(velocity, wall));
                if walls.iter().any(|other| goes_into(by, *other)) {
                    (by, self.velocity) = (DVec3::ZERO, DVec3::ZERO);
                }
                walls.push(wall);
            }
        }
        self.pos = self.near.settle(self.pos);
        let found = self.way_down(start);
        (self.pos, self.ground) = (found.map_or(self.pos, |it| it.0), found.map(|it| it.1));
    }

    /// Moves through the air, and along what it meets there, until `lands` says so of one of those.
    /// Gives what is then left of the move.
    fn fly(&mut self, mut wish: DVec3, lands: fn(&mut Self, Touch) -> bool) -> DVec3 {
        let (mut by, mut surfaces) = (wish, Vec::<DVec3>::new());
        for _ in 0..MOST_TURNS {
            let (pos, share, stop) = self.advanced(self.pos, by);
            self.pos = pos;
            let Some(stop) = stop else { break };
            wish *= 1.0 - share;
            if lands(self, stop) {
                return wish;
            }
            surfaces.retain(|_| share == 0.0);
            let normal = stop.gap.normal;
            by = self.turned_aside(wish, normal);
            if let Some(other) = surfaces.iter().find(|other| goes_into(by, **other)) {
                let crease = normal.cross(*other).normalize_or_zero();
                by = crease * crease.dot(wish);
                if by.y > wish.y.max(0.0) {
                    by = crease * (crease.y * wish.y);
                }
            }
            if surfaces.iter().any(|other| goes_into(by, *other)) {
                break;
            }
            surfaces.push(normal);
        }
        DVec3::ZERO
    }

    fn is_wall(&self, normal: DVec3) -> bool {
        !self.near.figure.can_stand_on(normal.abs()) && level(normal).length() > 0.5
    }

    /// A move through the air, along a surface. Ground lifts it and a wall pushes it out, but
    /// neither changes the rest: so a slope does not slow a jump, and a steep one cannot be climbed.
    fn turned_aside(&self, by: DVec3, normal: DVec3) -> DVec3 {
        let way = match self.is_wall(normal) {
            _ if self.near.figure.top_down => normal,
            true => level(normal),
            false if self.near.figure.can_stand_on(normal) => DVec3::Y,
            false => normal,
        };
        by - way * (by.dot(normal).min(0.0) / way.dot(normal))
    }

    /// Takes from the velocity what a surface blocks in the air, or lands.
    fn bump(&mut self, touch: Touch) -> bool {
        let (before, normal) = (self.velocity, touch.gap.normal);
        self.ground = if before.y <= 0.0 { self.footing(self.pos) } else { None };
        if self.ground.is_some() || self.near.figure.can_stand_on(normal) {
            return self.ground.is_some();
        }
        self.note(touch);
        // A surface may stop it, but gives it no speed that it did not have.
        let (after, out) = (self.turned_aside(before, normal), level(normal).normalize_or_zero());
        self.velocity = match self.is_wall(normal) {
            true => after - out * (after.dot(out) - before.dot(out).max(0.0)).max(0.0),
            false => after.with_y(after.y.clamp(before.y.min(0.0), before.y.max(0.0))),
        };
        false
    }
}
