//! Scrolling: by the wheel, by the right stick, and to bring a widget into view.

use glam::Vec2;
use kineo_core::Input;

use super::Widgets;

/// Logical pixels for a notch of the wheel, and for a second of the stick pushed all the way.
const NOTCH: f32 = 40.0;
const STICK_SPEED: f32 = 900.0;

impl Widgets {
    /// Scrolls an item down by physical pixels, and tells whether it could move.
    pub(super) fn scroll_by(&mut self, index: usize, by: f32) -> bool {
        let (reach, scale) = (self.surface.reach(index), f64::from(self.scale));
        let Some(area) = self.registry.at(index).filter(|_| reach > 0.0 && by.is_finite()) else {
            return false;
        };
        let scrolls = &self.state.shifts.scrolls;
        let before =
            scrolls.get(&area.id).map_or(self.surface.offset(index), |it| (it * scale).min(reach));
        let offset = (before + f64::from(by)).clamp(0.0, reach);
        let moved = (offset - before).abs() > 1e-6;
        if offset == reach && self.surface.tree.entries()[index].has(|it| it.follows_end) {
            self.state.shifts.scrolls.remove(&area.id);
        } else {
            self.state.shifts.scrolls.insert(area.id, offset / scale);
        }
        self.surface.place(&self.state.shifts);
        moved
    }

    pub(super) fn can_scroll(&self, index: usize) -> bool {
        self.surface.reach(index) > 0.0 && self.registry.at(index).is_some_and(|it| it.is_active)
    }

    /// The scroll area that holds the focus, or else the first.
    pub(super) fn area_of_focus(&self) -> Option<usize> {
        let all = self.registry.members().iter().map(|member| member.index);
        self.surface
            .self_and_ancestors(self.focused()?.index)
            .chain(all)
            .find(|at| self.can_scroll(*at))
    }

    pub(super) fn scroll_by_wheel_and_stick(&mut self, input: &Input, dt: f32) {
        if input.wheel().y != 0.0
            && let Some(hit) = self.hit(self.pointer)
        {
            let is_around =
                |at: &usize| self.surface.places[*at].layer == self.surface.places[hit].layer;
            let areas = self.surface.self_and_ancestors(hit).take_while(is_around);
            let areas: Vec<_> = areas.filter(|at| self.can_scroll(*at)).collect();
            // An area that is at its end passes the turn on to the one around it.
            areas
                .into_iter()
                .any(|area| self.scroll_by(area, -input.wheel().y * NOTCH * self.scale));
        }
        if input.right_stick().y != 0.0
            && let Some(area) = self.area_of_focus()
        {
            self.scroll_by(area, -input.right_stick().y * STICK_SPEED * dt * self.scale);
        }
    }

    pub(super) fn reveal_focus(&mut self) {
        if let Some(member) = self.focused() {
            self.reveal(member.index);
        }
    }

    /// Scrolls an item into view with some of its neighbours, so that the player sees that there
    /// are more.
    pub(super) fn reveal(&mut self, index: usize) {
        let layer = self.surface.places[index].layer;
        let areas = self.surface.self_and_ancestors(index).skip(1);
        let areas = areas.filter(|at| {
            self.surface.items[*at].scrolls && self.surface.places[*at].layer == layer
        });
        for area in areas.collect::<Vec<_>>() {
            let rect = self.surface.places[index].rect;
            let view = self.surface.places[area].rect;
            let spare = ((view.size().y - rect.size().y) / 2.0).max(0.0);
            let view = view.shrunk(Vec2::Y * rect.size().y.min(spare));
            self.scroll_by(area, (rect.max.y - view.max.y).max(0.0).min(rect.min.y - view.min.y));
        }
    }
}
