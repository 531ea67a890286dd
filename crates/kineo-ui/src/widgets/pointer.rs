//! What the mouse does to widgets, or a finger in its place.

use glam::Vec2;
use kineo_core::ui::widget::Kind;
use kineo_core::{Input, MouseButton};

use super::Widgets;
use super::panning::SLOP;
use super::registry::Member;
use crate::layout::item::Visual;

/// What the mouse has been doing to the pressed widget since it went down.
#[derive(Clone, Copy)]
pub enum Drag {
    /// It clicks if it comes up there. A choice turns that way.
    Click {
        forwards: bool,
    },
    Knob,
    /// A finger is on a slider in a scroll area, and has yet to show which of them it means.
    KnobOrPan,
    Selection,
    /// It holds a scroll bar's thumb this far below its top.
    Thumb(f32),
}

impl Widgets {
    /// The topmost entry that stops the pointer at a logical place. Only the panels that come with
    /// widgets do: a fade or a vignette over them does not.
    pub(super) fn hit(&self, at: Vec2) -> Option<usize> {
        self.hit_by_finger(at).filter(|_| self.can_point || self.fingers.pointer.is_some())
    }

    /// As [`Widgets::hit`], even while the cursor is locked.
    pub(super) fn hit_by_finger(&self, at: Vec2) -> Option<usize> {
        let at = at * self.scale;
        (0..self.surface.items.len()).rev().find(|&index| {
            let (item, place) = (&self.surface.items[index], self.surface.places[index]);
            let is_solid = self.registry.at(index).is_some()
                || item.background.w > 0.0
                || matches!(item.visual, Visual::Image { .. } | Visual::NineSlice { .. });
            is_solid
                && self.registry.is_near_widgets(index)
                && !self.surface.items[index].is_for_touch
                && place.rect.snapped().within(place.clip).contains(at)
        })
    }

    fn widget_at(&self, at: Vec2) -> Option<Member> {
        let member = self
            .surface
            .self_and_ancestors(self.hit(at)?)
            .find_map(|index| self.registry.at(index));
        member.filter(|member| member.is_active)
    }

    pub(super) fn hover(&mut self) {
        if self.fingers.have_left_pointer() || self.pan.is_some() {
            (self.is_pointed_at, self.state.hover) = (false, None);
            return;
        }
        self.is_pointed_at = self.hit(self.pointer).is_some();
        let hover = self.widget_at(self.pointer).map(|member| member.id);
        self.state.hover = hover.filter(|id| self.state.pressed.is_none_or(|it| it == *id));
    }

    /// `from` is where the pointer was at the last step.
    pub(super) fn point(&mut self, input: &Input, from: Vec2) {
        let (is_pressed, is_held) =
            (input.pressed(MouseButton::Left), input.held(MouseButton::Left));
        let finger = self.fingers.pointer;
        let clicks = input.released(MouseButton::Left)
            && finger.map_or(input.focused(), |touch| !touch.cancelled());
        // One step can end a click and begin the next, somewhere else.
        if is_pressed {
            self.release(clicks, from);
            self.press();
        }
        if let Some((touch, Drag::KnobOrPan)) = finger.zip(self.drag)
            && (clicks || (touch.pos().x - touch.start().x).abs() >= SLOP)
        {
            self.drag = Some(Drag::Knob);
        }
        if is_held || is_pressed || finger.is_some() {
            self.continue_drag();
        }
        if !is_held {
            self.release(clicks, if is_pressed { self.pointer } else { from });
        }
    }

    fn press(&mut self) {
        let member = self.widget_at(self.pointer);
        if member.map(|member| member.id) != self.state.focus {
            self.leave_field();
        }
        let Some(member) = member else { return };
        let (at, control) = (self.pointer * self.scale, member.control.unwrap_or(member.index));
        let rect = self.surface.places[control].rect;
        let is_on_control = (rect.min.x..=rect.max.x).contains(&at.x);
        let is_field = matches!(self.kind(member), Kind::TextField { .. });
        if member.is_focusable || is_field {
            self.give_focus(member);
        }
        let may_pan = self.fingers.pointer.is_some_and(|it| !self.areas_under(it).is_empty());
        let drag = match self.kind(member) {
            Kind::Slider { .. } if is_on_control && may_pan => Drag::KnobOrPan,
            Kind::Slider { .. } if is_on_control => Drag::Knob,
            Kind::TextField { .. } if is_on_control => {
                self.point_at_text(member, false);
                Drag::Selection
            }
            Kind::Scroll => match self.surface.bar(member.index) {
                Some((groove, thumb)) if at.x >= groove.min.x - groove.size().x => {
                    let is_on_thumb = (thumb.min.y..thumb.max.y).contains(&at.y);
                    Drag::Thumb(if is_on_thumb { at.y - thumb.min.y } else { thumb.size().y / 2.0 })
                }
                _ => return,
            },
            _ => {
                Drag::Click { forwards: !is_on_control || at.x > rect.min.x + rect.size().x / 3.0 }
            }
        };
        (self.state.pressed, self.drag) = (Some(member.id), Some(drag));
    }

    fn continue_drag(&mut self) {
        let Some(member) = self.state.pressed.and_then(|id| self.registry.find(id)) else { return };
        let at = self.pointer * self.scale;
        match (self.drag, member.control) {
            (Some(Drag::Knob), Some(track)) => {
                let (from, to) = self.surface.travel(track);
                let fraction = f64::from(at.x - from) / f64::from((to - from).max(1.0));
                self.slide(member, |slider| slider.dragged_to(fraction.clamp(0.0, 1.0)));
            }
            (Some(Drag::Selection), _) => self.point_at_text(member, true),
            (Some(Drag::Thumb(grip)), _) => {
                let Some((groove, thumb)) = self.surface.bar(member.index) else { return };
                let play = (groove.size().y - thumb.size().y).max(1.0);
                let by = (at.y - grip - thumb.min.y) / play * self.surface.reach(member.index);
                self.scroll_by(member.index, by.round());
            }
            _ => {}
        }
    }

    /// An Input does not tell whether the pointer moved before the button came up or after, so
    /// either place will do for a click.
    fn release(&mut self, clicks: bool, from: Vec2) {
        let (pressed, drag) = (self.state.pressed.take(), self.drag.take());
        let Some(Drag::Click { forwards }) = drag.filter(|_| clicks) else { return };
        let under = [self.pointer, from].map(|at| self.widget_at(at));
        if let Some(member) = under.into_iter().flatten().find(|it| Some(it.id) == pressed) {
            self.activate(member, forwards);
        }
    }
}
