//! What the mouse does to widgets, or a finger in its place.

use glam::Vec2;
use kineo_core::ui::widget::Kind;
use kineo_core::{Input, MouseButton};

use super::Widgets;
use super::panning::SLOP;
use super::registry::Member;
use crate::layout::item::Visual;
use crate::layout::places::Layer;
use crate::layout::tree::is_named;

/// How far the mouse moves with an element before that is a drag, in logical pixels.
const DRAG_DISTANCE: f32 = 4.0;

/// How long a finger rests on an element before that is a drag, in seconds.
const LONG_PRESS: f32 = 0.35;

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
    /// It drags an element.
    Carry,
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
        let hit = self.topmost(at * self.scale);
        let layer = |index: usize| self.surface.places[index].layer;
        self.lifted(at * self.scale)
            .filter(|it| hit.is_none_or(|hit| layer(hit) <= layer(*it)))
            .or(hit)
    }

    /// A hovered element that its offset has taken partly out from under the pointer. It stays hovered,
    /// or a card that lifts would flicker.
    fn lifted(&self, at: Vec2) -> Option<usize> {
        self.hovered.iter().filter_map(|id| Some(self.registry.find(*id)?.index)).find(|&index| {
            let place = &self.surface.places[index];
            let home = place.rect.moved(-self.surface.items[index].offset).snapped();
            let has_left =
                place.seen().is_some_and(|seen| seen.overlaps(home) && !seen.contains(at));
            has_left && home.within(place.clip).contains(at) && place.layer < Layer::Dragged
        })
    }

    fn topmost(&self, at: Vec2) -> Option<usize> {
        let is_under = |&index: &usize| {
            let place = &self.surface.places[index];
            place.layer < Layer::Dragged && place.seen().is_some_and(|seen| seen.contains(at))
        };
        let order = self.are_there().then(|| self.surface.painting_order().rev());
        order?.filter(is_under).find(|&index| {
            let item = &self.surface.items[index];
            let is_solid = self.registry.at(index).is_some()
                || item.background.w > 0.0
                || matches!(item.visual, Visual::Image(_) | Visual::NineSlice(_))
                || self.surface.tree.entries()[index].has(|it| it.skin.is_some());
            is_solid && self.registry.is_near_widgets(index) && !item.is_for_touch
        })
    }

    /// What a press on an entry is for. A part of a button is not pressed by itself, though it has an id.
    fn widget_of(&self, hit: usize) -> Option<Member> {
        let is_plain =
            |it: &Member| *self.kind(*it) == Kind::Area && !it.is_focusable && !it.is_draggable;
        let outer = self.members_around(hit).find(|it| !is_plain(it));
        let outer = outer.filter(|it| *self.kind(*it) != Kind::Area && !self.kind(*it).scrolls());
        let named = || self.members_around(hit).find(|it| is_named(it.id));
        outer.or_else(named).filter(|member| member.is_active && self.is_within_reach(hit))
    }

    /// Only the list of an open drop-down is.
    fn is_within_reach(&self, hit: usize) -> bool {
        self.state.shifts.open.is_none() || self.surface.places[hit].layer == Layer::Options
    }

    fn widget_at(&self, at: Vec2) -> Option<Member> {
        self.widget_of(self.hit(at)?)
    }

    pub(super) fn hover(&mut self) {
        let is_away = self.fingers.have_left_pointer() || self.pan.is_some() || !self.are_there();
        if !is_away {
            self.surface.place(&self.state.shifts);
        }
        let hit = self.hit(self.pointer).filter(|_| !is_away);
        self.is_pointed_at = hit.is_some();
        let hover = hit.and_then(|hit| self.widget_of(hit)).map(|member| member.id);
        self.state.hover = hover.filter(|id| self.state.pressed.is_none_or(|it| it == *id));
        // What is dimmed can still tell why, but what is inert is out of reach.
        let is_heard = |it: &Member| it.is_active || self.surface.items[it.index].disabled;
        let around = hit
            .filter(|hit| self.is_within_reach(*hit))
            .into_iter()
            .flat_map(|it| self.members_around(it));
        self.hovered = around.filter(is_heard).map(|member| member.id).collect();
    }

    /// `from` is where the pointer was at the last step.
    pub(super) fn point(&mut self, input: &Input, from: Vec2, dt: f32) {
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
        self.press.1 += dt;
        if is_held {
            self.start_carry();
        }
        if is_held || is_pressed || finger.is_some() {
            self.continue_drag();
        }
        if !is_held {
            self.release(clicks, if is_pressed { self.pointer } else { from });
        }
    }

    /// Has a click turn into a drag, once the pointer has moved or a finger has rested.
    fn start_carry(&mut self) {
        let (start, seconds) = self.press;
        let has_begun = match self.fingers.pointer {
            Some(_) => self.pointer.distance(start) >= SLOP || seconds >= LONG_PRESS,
            None => self.pointer.distance(start) >= DRAG_DISTANCE,
        };
        if has_begun
            && let Some(Drag::Click { .. }) = self.drag
            && let Some(member) =
                self.hit(start).and_then(|hit| self.members_around(hit).find(|it| it.is_draggable))
        {
            (self.state.pressed, self.drag) = (Some(member.id), Some(Drag::Carry));
            self.grab_by_pointer(member);
        }
    }

    fn press(&mut self) {
        self.press = (self.pointer, 0.0);
        let member = self.widget_at(self.pointer);
        if member.is_none() && self.close_list() {
            return;
        }
        if member.map(|member| member.id) != self.state.focus {
            self.leave_field();
        }
        let Some(member) = member else { return };
        let (at, control) = (self.pointer * self.scale, member.control.unwrap_or(member.index));
        let rect = self.surface.places[control].rect;
        let is_on_control = (rect.min.x..=rect.max.x).contains(&at.x);
        let is_field = matches!(self.kind(member), Kind::TextField { .. });
        let is_stop =
            |it: &Member| it.is_focusable && (*it == member || *self.kind(*it) == Kind::Area);
        let stop =
            if is_field { Some(member) } else { self.members_around(member.index).find(is_stop) };
        stop.into_iter().for_each(|stop| self.give_focus(stop));
        let may_pan = self.fingers.pointer.is_some_and(|it| !self.areas_under(it).is_empty());
        let drag = match self.kind(member) {
            Kind::Slider { .. } if is_on_control && may_pan => Drag::KnobOrPan,
            Kind::Slider { .. } if is_on_control => Drag::Knob,
            Kind::TextField { .. } if is_on_control => {
                self.point_at_text(member, false);
                Drag::Selection
            }
            Kind::Scroll | Kind::List { .. } => match self.surface.bar(member.index) {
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
                let by =
                    (at.y - grip - thumb.min.y) / play * self.surface.reach(member.index) as f32;
                self.scroll_by(member.index, by.round());
            }
            _ => {}
        }
    }

    /// An Input does not tell whether the pointer moved before the button came up or after, so
    /// either place will do for a click.
    fn release(&mut self, clicks: bool, from: Vec2) {
        let (pressed, drag) = (self.state.pressed.take(), self.drag.take());
        match drag {
            Some(Drag::Carry) if clicks => self.drop_carry(),
            Some(Drag::Carry) => self.end_carry(),
            _ => {}
        }
        let Some(Drag::Click { forwards }) = drag.filter(|_| clicks) else { return };
        let under = [self.pointer, from].map(|at| self.widget_at(at));
        if let Some(member) = under.into_iter().flatten().find(|it| Some(it.id) == pressed) {
            self.activate(member, forwards);
        }
    }
}
