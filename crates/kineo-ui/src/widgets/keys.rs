//! What a key press does to the widget that has the focus.

use glam::Vec2;
use kineo_core::UiEvent;
use kineo_core::ui::widget::Kind;

use super::Widgets;
use super::navigation_keys::{Action, KeyPress};
use super::registry::Mode;

/// How far an arrow scrolls an area that has the focus, in logical pixels.
const LINE: f32 = 40.0;

/// How much of a scroll area's height a page is, so that a little stays in view.
const PAGE: f32 = 0.9;

impl Widgets {
    pub(super) fn handle_key(&mut self, key_press: KeyPress) {
        let Some(member) = self.focused() else { return };
        if self.edit(member, key_press) {
            return;
        }
        let KeyPress { action, is_repeat, grabs, .. } = key_press;
        let mode = self.mode;
        match mode {
            _ if grabs && is_repeat => return,
            Mode::Carrying if grabs || action == Action::Accept => return self.drop_carry(),
            Mode::Choosing(_) if matches!(action, Action::Back | Action::Tab) => {
                self.close_list();
                return;
            }
            Mode::Free if self.carry.is_some() || grabs && self.grab_by_keys(member) => return,
            _ => {}
        }
        let forwards =
            matches!(action, Action::Down | Action::Right | Action::PageDown | Action::End);
        let sign = if forwards { 1.0 } else { -1.0 };
        match (action, self.kind(member)) {
            (Action::Back, _) => {
                self.events.push(UiEvent::Back);
                self.leave_field();
                return;
            }
            (Action::PageUp | Action::PageDown, _) => {
                if let Some(area) = self.area_of_focus() {
                    self.scroll_by(area, sign * PAGE * self.surface.places[area].rect.size().y);
                }
                return;
            }
            (Action::Accept, _) => self.activate(member, true),
            (Action::Left | Action::Right, Kind::Choice { .. }) => self.activate(member, forwards),
            (Action::Left | Action::Right, Kind::Slider { .. }) => {
                self.slide(member, |slider| slider.nudged(forwards));
            }
            (Action::Home | Action::End, Kind::Slider { .. }) => {
                self.slide(member, |slider| slider.dragged_to(forwards.into()));
            }
            (Action::Home | Action::End, kind) => {
                let list = self.list_of_focus.and_then(|id| self.registry.find(id));
                if let Some(area) = list.or(kind.scrolls().then_some(member)) {
                    self.scroll_by(area.index, sign * f32::MAX);
                }
                return;
            }
            (Action::Up | Action::Down, _) => {
                let scrolled = self.scroll_by(member.index, sign * LINE * self.scale);
                // A held key stops at the end of a list; it takes a new press to go round.
                if !scrolled {
                    self.move_focus(
                        member,
                        Vec2::Y * sign,
                        !is_repeat && self.list_of_focus.is_none(),
                    );
                }
            }
            (Action::Left | Action::Right, _) => self.move_focus(member, Vec2::X * sign, false),
            (Action::Tab, _) => self.tab(member, !key_press.shift),
            _ => return,
        }
        self.reveal_focus();
    }
}
