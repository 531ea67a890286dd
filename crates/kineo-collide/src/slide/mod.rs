//! `move_and_slide`.
//!
//! The Character moves among Colliders that are already where the game says they will be after
//! this step. It is carried by its ground, pushed clear of what has moved into it, and then walks
//! or flies. `near` is all that it knows of the world, and `ground` what it stands on.

mod ground;
mod near;

use glam::{DVec3, Vec3};
use kineo_core::Id;
use kineo_core::collision::character::Outcome;
use kineo_core::collision::results::Slider;

use self::ground::Ground;
use self::near::{Figure, Near, Touch};
use crate::faults::{Fault, check};
use crate::pieces::{Placed, measure};
use crate::place::Place;
use crate::world::World;

/// How often one move may be turned aside.
const MOST_TURNS: usize = 8;

/// Moves a Character for `dt` seconds. One that is not sound stays as it is.
pub fn slide(world: &World, slider: Slider, dt: f32) {
    let figure = match figure(world, &slider, dt) {
        Ok(figure) => figure,
        Err(fault) => return world.store.faults.note(fault, "Character", slider.id, String::new),
    };
    let (dt, height) = (f64::from(dt.max(0.0)), figure.size().y);
    let or_default = |length: Option<f32>| {
        length.map_or(height * 0.2, |it| f64::from(it.max(0.0)).min(height * 16.0))
    };
    let (step, snap) = (or_default(slider.body.step_height), or_default(slider.body.snap_distance));
    let velocity = slider.velocity.as_dvec3();
    let spare =
        (velocity.length() * dt * 2.0).min(height * 4.0) + step.max(snap) + figure.skin * 16.0;
    let near = Near::new(world, &figure, dt, spare);
    let mut walker = Walker {
        near,
        step,
        snap,
        pos: figure.start,
        velocity,
        ground: None,
        wall: None,
        ceiling: None,
    };

    let before = &slider.body.outcome;
    if before.crushed && walker.near.inside(walker.pos).is_some_and(|it| is_overrun(before, &it)) {
        return *slider.velocity = Vec3::ZERO;
    }
    let reach = snap.max(figure.skin * 3.0);
    let shift = before.ground.and_then(|it| walker.near.carrier(it.id, it.scope, reach));
    let carry = figure.carried(shift) - figure.start;
    walker.ride(carry);
    match figure.top_down {
        true => walker.glide(dt),
        false => walker.go(dt, before.ground.is_some()),
    }
    walker.note_touches();

    let hit = |touch: Touch| touch.name.hit(slider.id, &touch.gap);
    let rate = |change: DVec3| if shift.is_some() { (change / dt).as_vec3() } else { Vec3::ZERO };
    let (mut ground, mut wall, mut ceiling) =
        (walker.ground.map(|ground| ground.touch), walker.wall, walker.ceiling);
    let crusher = walker.near.inside(walker.pos);
    match crusher.map(|touch| touch.gap.normal) {
        Some(normal) if figure.can_stand_on(normal) => ground = crusher,
        Some(normal) if figure.can_stand_on(-normal) => ceiling = crusher,
        Some(_) => wall = crusher,
        None => {}
    }
    slider.body.outcome = Outcome {
        ground: ground.map(hit),
        wall: wall.map(hit),
        ceiling: ceiling.map(hit),
        platform_velocity: rate(carry),
        platform_spin: rate(shift.map_or(DVec3::ZERO, |shift| shift.rot.to_scaled_axis())),
        crushed: crusher.is_some(),
        dropping: figure.dropping && walker.ground.is_none(),
    };
    (*slider.pos, *slider.velocity) = (walker.pos.as_vec3(), walker.velocity.as_vec3());
}

/// Whether what crushed it has come so far in that the shortest way out is through its back.
fn is_overrun(before: &Outcome, inside: &Touch) -> bool {
    let (name, way_out) = (inside.name, inside.gap.normal.as_vec3());
    let mut sides = [&before.ground, &before.wall, &before.ceiling].into_iter().flatten();
    name.id != Id::NONE
        && sides
            .any(|it| (it.id, it.scope) == (name.id, name.scope) && it.normal.dot(way_out) < -0.5)
}

fn figure(world: &World, slider: &Slider, dt: f32) -> Result<Figure, Fault> {
    check("pos", *slider.pos)?;
    check("velocity", *slider.velocity)?;
    check("dt", *slider.velocity * dt)?;
    check("max_slope", Vec3::splat(slider.body.max_slope))?;
    if slider.body.max_slope > 91_f32.to_radians() {
        return Err(Fault::Slope);
    }
    measure(slider.form, &world.store)?;
    let placed =
        Placed { form: slider.form, place: Place::ORIGIN, flat: slider.flat, store: &world.store };
    let convex = placed.hull().ok_or(Fault::EmptyShape("a rectangle, a capsule or the like"))?;
    let (bounds, start) = (convex.bounds(), slider.pos.as_dvec3());
    let size = bounds.1 - bounds.0;
    let width = if slider.flat { size.x.min(size.y) } else { size.min_element() };
    // Far from the origin it must stay well above what rounding `pos` to 32 bits changes.
    let skin = (width * 0.005).max(size.max_element() * 1e-4).max(start.abs().max_element() * 2e-6);
    let steepest = f64::from(slider.body.max_slope).clamp(0.0, 85_f64.to_radians());
    Ok(Figure {
        id: slider.id,
        mask: slider.body.mask,
        convex,
        bounds,
        skin,
        least_up: libm::cos(steepest + 1e-3),
        start,
        rising: slider.velocity.y > 0.0,
        top_down: slider.body.top_down,
        dropping: slider.body.outcome.dropping,
    })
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
struct Walker<'a> {
    near: Near<'a>,
    step: f64,
    snap: f64,
    pos: DVec3,
    velocity: DVec3,
    ground: Option<Ground>,
    wall: Option<Touch>,
    ceiling: Option<Touch>,
}

impl Walker<'_> {
    /// Goes with its ground, and gets out of the way of all else that moves.
    fn ride(&mut self, carry: DVec3) {
        if carry != DVec3::ZERO {
            self.near.only_still = true;
            self.fly(carry, |_, _| false);
            self.near.only_still = false;
        }
        // From deep in a mesh, settling would follow the join of two triangles sideways.
        let deep = self.near.figure.size().max_element() / -8.0;
        if self.near.inside(self.pos).is_some_and(|it| it.shift.is_none() && it.gap.width < deep) {
            self.pos = self.near.way_out(self.pos).unwrap_or(self.pos);
        }
        self.pos = self.near.settle(self.pos);
        if self.near.inside(self.pos).is_some_and(|touch| touch.shift.is_none()) {
            self.pos = self.near.way_out(self.pos).unwrap_or(self.pos);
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

    fn note_touches(&mut self) {
        for touch in self.near.touches(self.pos) {
            if self.as_ground(self.pos, touch).is_none() {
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
        let touches = self.near.touches(pos).into_iter();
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

    /// Moves along the ground by a level vector, and stays on it if it can.
    fn walk(&mut self, mut wish: DVec3) {
        let (figure, start) = (self.near.figure, self.pos);
        let (mut by, velocity) = (wish, level(self.velocity));
        let mut plane = self.ground.map_or(DVec3::Y, |ground| ground.plane);
        let (mut walls, mut ducks) = (Vec::new(), false);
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
                (plane, self.ground) = (normal, self.as_ground(pos, stop));
            } else if !ducks && normal.y < -0.05 && by.dot(plane) > 0.0 {
                ducks = true;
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
        // However fast it runs, a slope that it could climb does not throw it off.
        let gone = self.pos - start;
        let steepest = (1.0 - figure.least_up * figure.least_up).sqrt() / figure.least_up;
        let depth = self.snap.max(level(gone).length() * steepest.min(2.0)) + gone.y.max(0.0);
        self.snap(if self.snap > 0.0 { depth } else { 0.0 });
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
