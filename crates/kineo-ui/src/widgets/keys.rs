//! What a stroke does to the widget that has the focus.

use glam::Vec2;
use kineo_core::UiEvent;
use kineo_core::ui::widget::Kind;

use super::Widgets;
use super::navigation_keys::{Act, Stroke};

/// How far an arrow scrolls an area that has the focus, in logical pixels.
const LINE: f32 = 40.0;

/// How much of a scroll area's height a page is, so that a little stays in view.
const PAGE: f32 = 0.9;

impl Widgets {
    pub(super) fn strike(&mut self, stroke: Stroke) {
        let Some(member) = self.focused() else { return };
        if self.edit(member, stroke) {
            return;
        }
        let Stroke { act, is_repeat, .. } = stroke;
        let forwards = matches!(act, Act::Down | Act::Right | Act::PageDown | Act::End);
        let sign = if forwards { 1.0 } else { -1.0 };
        match (act, self.kind(member)) {
            (Act::Back, _) => {
                self.events.push(UiEvent::Back);
                self.leave_field();
                return;
            }
            (Act::PageUp | Act::PageDown, _) => {
                if let Some(area) = self.area_of_focus() {
                    self.scroll_by(area, sign * PAGE * self.surface.places[area].rect.size().y);
                }
                return;
            }
            (Act::Accept, _) => self.activate(member, true),
            (Act::Left | Act::Right, Kind::Choice { .. }) => self.activate(member, forwards),
            (Act::Left | Act::Right, Kind::Slider { .. }) => {
                self.slide(member, |slider| slider.nudged(forwards));
            }
            (Act::Home | Act::End, Kind::Slider { .. }) => {
                self.slide(member, |slider| slider.dragged_to(forwards.into()));
            }
            (Act::Home | Act::End, Kind::Scroll) => {
                _ = self.scroll_by(member.index, sign * f32::MAX)
            }
            (Act::Up | Act::Down, _) => {
                let scrolled = self.scroll_by(member.index, sign * LINE * self.scale);
                // A held key stops at the end of a list; it takes a new press to go round.
                if !scrolled {
                    self.move_focus(member, Vec2::Y * sign, !is_repeat);
                }
            }
            (Act::Left | Act::Right, _) => self.move_focus(member, Vec2::X * sign, false),
            (Act::Tab, _) => self.tab(member, !stroke.shift),
            (Act::Backspace | Act::Delete | Act::Home | Act::End | Act::SelectAll, _) => return,
        }
        self.reveal_focus();
    }
}
