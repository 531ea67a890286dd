//! Scrolls an area by a finger, and lets it coast when the finger lifts.

use kineo_core::{Id, Touch};

use super::Widgets;
use super::pointer::Drag;

/// How far a finger may stray and still tap, in logical pixels.
pub const SLOP: f32 = 10.0;

/// The seconds that a finger's speed is averaged over, and in which a coasting area loses most of it.
const SMOOTHING: f32 = 0.05;
const COASTING: f32 = 0.33;

/// It stops below this, in logical pixels a second.
const SLOWEST: f32 = 30.0;

#[derive(Clone, Copy)]
pub struct Pan {
    area: Id,
    /// In logical pixels a second, and positive towards the end of the content.
    speed: f32,
    is_held: bool,
}

impl Widgets {
    /// Tells whether the finger that is the pointer is scrolling, and so works no widget.
    pub(super) fn pan(&mut self, dt: f32) -> bool {
        let Some(touch) = self.fingers.pointer else {
            self.coast(dt);
            return false;
        };
        if touch.pressed() {
            // A finger that stops a coasting area does not press what it happens to land on.
            let areas = self.areas_under(touch);
            let caught = self.pan.filter(|pan| areas.iter().any(|it| it.1 == pan.area));
            self.pan = caught.map(|pan| Pan { speed: 0.0, is_held: true, ..pan });
        }
        let Some(mut pan) = self.pan.or_else(|| self.start_pan(touch)) else { return false };
        self.scroll_area(pan.area, -touch.motion().y);
        pan.speed += (-touch.motion().y / dt - pan.speed) * dt / (dt + SMOOTHING);
        self.pan = (!touch.cancelled()).then_some(Pan { is_held: touch.held(), ..pan });
        true
    }

    /// The areas that can scroll where the finger landed, from the innermost.
    pub(super) fn areas_under(&self, touch: Touch) -> Vec<(usize, Id)> {
        let entries = self.hit(touch.start()).into_iter();
        let entries = entries.flat_map(|hit| self.surface.self_and_ancestors(hit));
        let areas = entries.filter(|at| self.can_scroll(*at));
        areas.filter_map(|at| Some((at, self.registry.at(at)?.id))).collect()
    }

    fn start_pan(&mut self, touch: Touch) -> Option<Pan> {
        let way = touch.pos() - touch.start();
        let is_taken = matches!(self.drag, Some(Drag::Knob | Drag::Thumb(_) | Drag::Carry));
        if is_taken || way.y.abs() < SLOP.max(way.x.abs()) {
            return None;
        }
        // An area that is at its end leaves the finger to the one around it.
        let areas = self.areas_under(touch);
        let has_room = |&&(at, _): &&(usize, Id)| match way.y < 0.0 {
            true => self.surface.offset(at) < self.surface.reach(at),
            false => self.surface.offset(at) > 0.0,
        };
        let &(_, area) = areas.iter().find(has_room).or(areas.first())?;
        (self.state.pressed, self.drag) = (None, None);
        Some(Pan { area, speed: 0.0, is_held: true })
    }

    fn coast(&mut self, dt: f32) {
        let pan = self.pan.take().filter(|pan| !pan.is_held && pan.speed.abs() > SLOWEST);
        let pan = pan.filter(|pan| self.scroll_area(pan.area, pan.speed * dt));
        self.pan = pan.map(|pan| Pan { speed: pan.speed * COASTING / (COASTING + dt), ..pan });
    }

    fn scroll_area(&mut self, area: Id, by: f32) -> bool {
        self.registry.find(area).is_some_and(|area| self.scroll_by(area.index, by * self.scale))
    }
}
