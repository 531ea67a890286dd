//! A Character, as far as it decides what is in its way.

use glam::{DMat3, DVec3, Vec3};
use kineo_core::Id;
use kineo_core::collision::results::Slider;

use super::level;
use crate::broad_phase::cache::Cache;
use crate::shapes::convex::Convex;
use crate::shapes::pieces::{Placed, measure};
use crate::shapes::placement::Place;
use crate::validation::{Fault, check};

#[derive(Clone)]
pub struct Figure {
    pub id: Id,
    pub mask: u32,
    /// Its form at the origin, and the corners of the box around that.
    pub convex: Convex,
    pub bounds: (DVec3, DVec3),
    /// The least of its sizes.
    pub width: f64,
    pub skin: f64,
    /// How much smaller than the Shape it is on each side.
    pub inset: f64,
    /// The y of the normal of the steepest ground.
    pub least_up: f64,
    /// Where the move began.
    pub start: DVec3,
    pub rising: bool,
    /// Whether it has no up, and so no ground.
    pub top_down: bool,
    pub dropping: bool,
    /// Whether the last move left it so.
    pub crushed: bool,
}

impl Figure {
    pub fn of(slider: &Slider, cache: &Cache, dt: f32) -> Result<Figure, Fault> {
        check("pos", *slider.pos)?;
        check("velocity", *slider.velocity)?;
        check("dt", *slider.velocity * dt)?;
        check("max_slope", Vec3::splat(slider.body.max_slope))?;
        if slider.body.max_slope > 91_f32.to_radians() {
            return Err(Fault::Slope);
        }
        measure(slider.form, cache)?;
        let placed = Placed { form: slider.form, place: Place::ORIGIN, flat: slider.flat, cache };
        let convex =
            placed.hull().ok_or(Fault::EmptyShape("a rectangle, a capsule or the like"))?;
        let (bounds, start) = (convex.bounds(), slider.pos.as_dvec3());
        let size = bounds.1 - bounds.0;
        let width = if slider.flat { size.x.min(size.y) } else { size.min_element() };
        // Far from the origin it must stay well above what rounding `pos` to 32 bits changes.
        let skin =
            (width * 0.005).max(size.max_element() * 1e-4).max(start.abs().max_element() * 2e-6);
        let steepest = f64::from(slider.body.max_slope).clamp(0.0, 85_f64.to_radians());
        Ok(Figure {
            id: slider.id,
            mask: slider.body.mask,
            convex,
            bounds,
            width,
            skin,
            inset: 0.0,
            least_up: libm::cos(steepest + 1e-3),
            start,
            rising: slider.velocity.y > 0.0,
            top_down: slider.body.top_down,
            dropping: slider.body.outcome.dropping,
            crushed: slider.body.outcome.crushed,
        })
    }

    /// The same with its skin inside the Shape, which then rests right against things.
    pub fn slimmed(&self) -> Figure {
        let (mut convex, inset) = (self.convex.clone(), self.skin.min(self.width * 0.25));
        let by = self.size().map(|size| if size > inset { inset } else { 0.0 });
        if self.is_round() {
            convex.radius -= inset;
        } else {
            let scale = 1.0 - by * 2.0 / self.size().max(DVec3::splat(f64::MIN_POSITIVE));
            convex.axes = DMat3::from_diagonal(scale) * convex.axes;
            convex.origin = self.center(DVec3::ZERO) * (1.0 - scale);
        }
        Figure { convex, bounds: (self.bounds.0 + by, self.bounds.1 - by), inset, ..*self }
    }

    pub fn size(&self) -> DVec3 {
        self.bounds.1 - self.bounds.0
    }

    /// How far the Shape may overlap the side of a gap, since neither is placed exactly.
    pub fn rounding(&self) -> f64 {
        (self.skin * 0.02).max(self.start.abs().max_element() * 4e-8)
    }

    /// Whether it has no flat face or sharp edge.
    pub fn is_round(&self) -> bool {
        self.convex.radius > 0.0
    }

    /// How far it reaches from its `pos` in a direction.
    pub fn reach(&self, dir: DVec3) -> f64 {
        (self.convex.origin + self.convex.support(dir)).dot(dir) + self.convex.radius
    }

    /// The middle of its box.
    pub fn center(&self, pos: DVec3) -> DVec3 {
        pos + self.bounds.0.midpoint(self.bounds.1)
    }

    /// The middle of the bottom of its box.
    pub fn feet(&self, pos: DVec3) -> DVec3 {
        pos + self.bounds.0.midpoint(self.bounds.1).with_y(self.bounds.0.y)
    }

    /// The point of its box that is nearest to `point`.
    pub fn nearest(&self, pos: DVec3, point: DVec3) -> DVec3 {
        point.max(pos + self.bounds.0).min(pos + self.bounds.1)
    }

    pub fn can_stand_on(&self, normal: DVec3) -> bool {
        !self.top_down && normal.y >= self.least_up
    }

    pub fn is_down(&self, dir: DVec3) -> bool {
        !self.top_down && dir == DVec3::NEG_Y
    }

    /// The part of a vector that lies in the plane in which it walks.
    pub fn sideways(&self, vector: DVec3) -> DVec3 {
        if self.top_down { vector } else { level(vector) }
    }

    /// Where something that it rides on takes it. It stays upright.
    pub fn carried(&self, shift: Option<Place>) -> DVec3 {
        let feet = self.feet(self.start);
        shift.map_or(self.start, |shift| self.start + shift.point(feet) - feet)
    }
}
