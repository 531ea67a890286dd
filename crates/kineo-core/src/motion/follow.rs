//! A 2D camera that follows a target, stays in bounds and shakes.

use glam::{Vec2, vec2};
use serde::{Deserialize, Serialize};

use crate::math::transform2d::right_at;
use crate::{Bounds2d, Camera2d, Input, Shake};

/// How much the look-ahead grows for each unit that the target moves.
const LEAD_RATE: f32 = 0.6;

/// The share of the view's size within which the camera has arrived, and comes to rest.
const ARRIVED: f32 = 1e-6;

/// A camera that follows a target. Keep it in the Model, call [`follow`](FollowCamera2d::follow) in
/// `step`, and give its [`camera`](FollowCamera2d::camera) to the Scene.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FollowCamera2d {
    /// Gives all but the centre.
    base: Camera2d,
    smoothing: f32,
    dead_zone: Vec2,
    look_ahead: Vec2,
    bounds: Option<Bounds2d>,
    shake: Shake,
    /// The middle of the dead zone, which the target drags along.
    anchor: Vec2,
    /// How far it looks ahead now.
    lead: Vec2,
    /// From the goal to the centre. Unlike the centre, it is as precise far from the origin.
    lag: Vec2,
    /// The width and height of what it showed at the latest step.
    view: Vec2,
    cut: Cut,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Cut {
    None,
    /// The next `follow` jumps to its target.
    Due,
    /// The latest one did.
    Made,
}

impl Default for FollowCamera2d {
    fn default() -> Self {
        FollowCamera2d::new(Camera2d::default())
    }
}

impl FollowCamera2d {
    /// Moves `camera`, which gives the view size, the zoom and the other settings. It starts at
    /// that camera's centre, and cuts to its first target.
    pub fn new(camera: Camera2d) -> FollowCamera2d {
        FollowCamera2d {
            base: camera,
            smoothing: 0.15,
            dead_zone: Vec2::ZERO,
            look_ahead: Vec2::ZERO,
            bounds: None,
            shake: Shake::default(),
            anchor: camera.center(),
            lead: Vec2::ZERO,
            lag: Vec2::ZERO,
            view: camera.visible_size(&Input::default()),
            cut: Cut::Due,
        }
    }

    /// The seconds by which it trails a moving target. 0 keeps up exactly. Default: 0.15.
    pub fn with_smoothing(self, seconds: f32) -> Self {
        FollowCamera2d { smoothing: seconds, ..self }
    }

    /// The width and height, in world units, of a box in which the target moves without moving the
    /// camera. Default: none.
    pub fn with_dead_zone(self, size: Vec2) -> Self {
        FollowCamera2d { dead_zone: size.max(Vec2::ZERO), ..self }
    }

    /// How far at most, in world units along each axis, it looks ahead in the direction that the
    /// target has moved. It stays ahead when the target stops. Default: none.
    pub fn with_look_ahead(self, distance: Vec2) -> Self {
        FollowCamera2d { look_ahead: distance.max(Vec2::ZERO), ..self }
    }

    /// See [`FollowCamera2d::set_bounds`].
    pub fn with_bounds(mut self, bounds: impl Into<Option<Bounds2d>>) -> Self {
        self.set_bounds(bounds);
        self
    }

    /// How it shakes. Default: [`Shake::default`].
    pub fn with_shake(self, shake: Shake) -> Self {
        FollowCamera2d { shake, ..self }
    }

    /// Keeps all that it shows inside `bounds`. Along an axis on which they are smaller than the
    /// view, it centres them. It glides into new bounds, unless it also cuts. Default: `None`.
    pub fn set_bounds(&mut self, bounds: impl Into<Option<Bounds2d>>) {
        let goal = self.goal();
        // Neither an infinity nor a NaN bounds a side, and JSON holds neither.
        let far = Vec2::splat(f32::MAX / 4.0);
        let finite = |it: Bounds2d| Bounds2d { min: it.min.max(-far), max: it.max.min(far) };
        self.bounds = bounds.into().map(finite);
        if self.cut != Cut::Due {
            self.lag += goal - self.goal();
        }
    }

    /// Changes the zoom, from the next Scene on.
    pub fn set_zoom(&mut self, zoom: f32) {
        let ratio = self.base.zoom() / zoom;
        self.base = self.base.with_zoom(zoom);
        if ratio.is_normal() && ratio > 0.0 {
            self.set_view(self.view * ratio);
        }
    }

    /// Moves on by `dt` seconds, towards `target`. `input` tells it the size of the window. A target
    /// that is not finite is passed over.
    pub fn follow(&mut self, target: Vec2, input: &Input, dt: f32) {
        self.shake.advance(dt);
        self.set_view(self.base.visible_size(input));
        let target = if target.is_finite() { target } else { self.anchor };
        if self.cut == Cut::Due {
            (self.anchor, self.cut) = (target, Cut::Made);
            return;
        }
        let (goal, half) = (self.goal(), self.dead_zone / 2.0);
        let anchor = self.anchor.max(target - half).min(target + half);
        let lead = self.lead + (anchor - self.anchor) * LEAD_RATE;
        self.lead = lead.max(-self.look_ahead).min(self.look_ahead);
        (self.anchor, self.cut) = (anchor, Cut::None);

        // The exact solution for a goal that moves evenly through the step, so any rate gives the
        // same path.
        let (moved, span) = (self.goal() - goal, dt.max(0.0) / self.smoothing);
        let lag = match span {
            _ if self.smoothing <= 0.0 || span.is_nan() => Vec2::ZERO,
            0.0 => self.lag - moved,
            _ => self.lag * libm::expf(-span) + moved * (libm::expm1f(-span) / span),
        };
        self.lag = Vec2::select(lag.abs().cmpgt(self.view * ARRIVED), lag, Vec2::ZERO);
    }

    /// Jumps to `target`, with no glide and no interpolation: after a teleport, or in a new level.
    pub fn cut_to(&mut self, target: Vec2) {
        self.anchor = if target.is_finite() { target } else { self.anchor };
        (self.lead, self.lag, self.cut) = (Vec2::ZERO, Vec2::ZERO, Cut::Due);
    }

    /// Adds trauma to its [`Shake`]: about 0.3 for a hit, and 1 for a blast.
    pub fn shake(&mut self, trauma: f32) {
        self.shake.add(trauma);
    }

    /// The camera for the Scene, shaken.
    pub fn camera(&self) -> Camera2d {
        let (offset, roll) = self.shake.sway(self.view.y, self.base.pixel_art());
        let center = self.center();
        let shaken = center + right_at(self.base.rotation()).rotate(offset);
        // It bounces off the bounds, but along an axis with no room for that it would not shake.
        let shaken = self.range().map_or(shaken, |Bounds2d { min, max }| {
            let has_room = (max - min).cmpge(Vec2::splat(self.shake.reach(self.view.y)));
            let inside = |point: Vec2| point.max(min.min(center)).min(max.max(center));
            Vec2::select(has_room, inside(inside(shaken) * 2.0 - shaken), shaken)
        });
        let rotation = self.base.rotation() - roll.to_degrees();
        self.base.with_center(shaken).with_rotation(rotation).with_cut(self.cut())
    }

    /// The point in the middle of its picture, without the shake.
    pub fn center(&self) -> Vec2 {
        self.goal() + self.lag
    }

    /// The box around the part of the world that it shows, without the shake.
    pub fn visible(&self) -> Bounds2d {
        Bounds2d { min: self.center() - self.half_view(), max: self.center() + self.half_view() }
    }

    /// Whether it has just jumped. Give that to `with_cut` of whatever has jumped with it.
    pub fn cut(&self) -> bool {
        self.cut != Cut::None
    }

    /// A larger view pushes it off the bounds at once. On its way into them it stays as far outside.
    fn set_view(&mut self, view: Vec2) {
        if view != self.view && view.is_finite() {
            let center = self.center();
            let (inside, is_resting) = (self.confined(center), self.lag == Vec2::ZERO);
            self.view = view;
            if !is_resting {
                self.lag = self.confined(inside) + (center - inside) - self.goal();
            }
        }
    }

    fn goal(&self) -> Vec2 {
        self.confined(self.anchor + self.lead)
    }

    fn confined(&self, point: Vec2) -> Vec2 {
        self.range().map_or(point, |range| point.max(range.min).min(range.max))
    }

    /// Where the centre may be.
    fn range(&self) -> Option<Bounds2d> {
        let (bounds, half) = (self.bounds?, self.half_view());
        let middle = bounds.center();
        Some(Bounds2d {
            min: (bounds.min + half).min(middle),
            max: (bounds.max - half).max(middle),
        })
    }

    /// Half the size of the box around the view, which may be turned.
    fn half_view(&self) -> Vec2 {
        let right = right_at(self.base.rotation()).abs();
        vec2(right.dot(self.view), right.dot(vec2(self.view.y, self.view.x))) / 2.0
    }
}
