//! Which widget has the focus as screens come and go, and where it moves to.

use std::mem;

use glam::Vec2;
use kineo_core::Id;

use super::Widgets;
use super::blocks::{Blocks, OVERLAP};
use super::navigation_keys::KeyRepeat;
use super::registry::{Member, Mode};
use crate::layout::rect::Rect;

/// How many screens back the focus is remembered.
const LONGEST_HISTORY: usize = 64;

impl Widgets {
    /// Settles the focus after widgets came, went, or were switched on or off. The UI must be laid out.
    pub(super) fn keep_focus(&mut self) {
        if self.focused().is_none()
            && let Some(row) = self.row_for_focus()
        {
            self.set_focus(Some(row.id));
            return;
        }
        let before = self.state.focus;
        match self.mode {
            Mode::Free => self.settle_focus(),
            _ if self.focused().is_some_and(|member| member.is_focusable) => {}
            _ => {
                let first = self.registry.focusable().next();
                self.set_focus(first.map(|member| member.id));
            }
        }
        if self.state.focus != before {
            self.key_repeat = KeyRepeat::default();
            if self.focused().is_some_and(|it| it.requests_focus || self.log_around(it).is_none()) {
                self.reveal_focus();
            }
        }
    }

    /// The area around a member that is following its end.
    fn log_around(&self, member: Member) -> Option<Member> {
        self.members_around(member.index).skip(1).find(|it| {
            self.surface.tree.entries()[it.index].has(|rare| rare.follows_end)
                && !self.state.shifts.scrolls.contains_key(&it.id)
        })
    }

    /// Where the focus goes when its row of a list has been scrolled away: to the one in the middle of
    /// the view, or to the end that the list is at.
    fn row_for_focus(&self) -> Option<Member> {
        let list = self.registry.find(self.list_of_focus?)?;
        let (view, offset) =
            (self.surface.places[list.index].rect, self.surface.offset(list.index));
        let aim = match offset {
            0.0 => view.min.y,
            _ if offset == self.surface.reach(list.index) => view.max.y,
            _ => view.center().y,
        };
        let distance = |it: &Member| (self.surface.places[it.index].rect.center().y - aim).abs();
        self.members_within(list)
            .filter(|it| it.is_focusable)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// The list that an entry is in.
    pub(super) fn list_around(&self, index: usize) -> Option<Id> {
        self.members_around(index)
            .skip(1)
            .find(|it| self.registry.lists.contains(&it.index))
            .map(|it| it.id)
    }

    /// Ends a Mode, and gives the focus to the first of these that can have it.
    pub(super) fn return_focus(&mut self, wished: impl IntoIterator<Item = Id>) {
        self.set_mode(Mode::Free);
        let focus =
            wished.into_iter().find(|id| self.registry.find(*id).is_some_and(|it| it.is_focusable));
        self.set_focus(focus);
        self.settle_focus();
    }

    fn settle_focus(&mut self) {
        let requested_focus =
            self.registry.focusable().find(|it| it.requests_focus).map(|member| member.id);
        let has_new_wish = mem::replace(&mut self.requested_focus, requested_focus)
            != requested_focus
            && requested_focus.is_some();
        let may_stay =
            self.focused().is_some_and(|it| it.is_focusable || it.is_active && self.is_typing());
        if may_stay && !has_new_wish {
            return;
        }
        let is_focusable =
            |id: &_| self.registry.find(*id).is_some_and(|member| member.is_focusable);
        let way_back = self.focus_history.iter().rposition(is_focusable).filter(|_| !may_stay);
        let focus = match way_back {
            Some(at) => self.focus_history.drain(at..).next(),
            None => {
                self.focus_history.extend(self.state.focus);
                let is_area = |member: &Member| self.kind(*member).scrolls();
                let first = self.registry.focusable().min_by_key(is_area);
                let last = first
                    .and_then(|it| self.log_around(it))
                    .and_then(|log| self.members_within(log).filter(|it| it.is_focusable).last());
                let neighbour = self.state.focus.and_then(|gone| self.registry.neighbour(gone));
                requested_focus
                    .filter(|_| has_new_wish)
                    .or(neighbour.map(|it| it.id))
                    .or(requested_focus)
                    .or(last.or(first).map(|member| member.id))
            }
        };
        let kept = if self.has_menus() { LONGEST_HISTORY } else { 0 };
        self.focus_history.drain(..self.focus_history.len().saturating_sub(kept));
        self.set_focus(focus);
    }

    /// Takes the keys from a text field that has them only because it was clicked.
    pub(super) fn leave_field(&mut self) {
        if self.focused().is_some_and(|member| !member.is_focusable) {
            self.set_focus(None);
            self.settle_focus();
        }
    }

    /// Moves the focus on in painting order, and round at the ends.
    pub(super) fn tab(&mut self, from: Member, forwards: bool) {
        let mut focusable = self.registry.focusable();
        let next = match forwards {
            true => focusable.clone().find(|it| it.index > from.index).or(focusable.next()),
            false => focusable.clone().rfind(|it| it.index < from.index).or(focusable.next_back()),
        };
        drop(focusable);
        next.into_iter().for_each(|next| self.give_focus(next));
    }

    /// Moves the focus along `direction`, which is one of the four axes. If there is nothing that
    /// way and it `wraps`, it starts again from the far side.
    pub(super) fn move_focus(&mut self, from: Member, direction: Vec2, wraps: bool) {
        let blocks = Blocks::of(&self.surface, &self.registry);
        // In a row that Up and Down go through in order, what lies ahead has been passed already.
        let is_free = direction.y == 0.0 || !blocks.is_in_blocked_row(from);
        let next = (blocks.next(from, direction))
            .or_else(|| is_free.then(|| self.nearest(from, direction))?)
            .or_else(|| wraps.then(|| blocks.first(from, direction))?);
        next.into_iter().for_each(|next| self.give_focus(next));
    }

    /// The nearest widget that lies wholly along `direction`, in whatever column or row.
    fn nearest(&self, from: Member, direction: Vec2) -> Option<Member> {
        let here = Spans::of(self.squeezed(from.index), direction);
        let focusable =
            self.registry.focusable().map(|it| (it, Spans::of(self.squeezed(it.index), direction)));
        // What is squeezed may be thinner than the usual margin for rounding.
        let edge = here.along.1 - OVERLAP.min((here.along.1 - here.along.0) / 32.0);
        let ahead = focusable.filter(|(_, it)| it.along.0 > here.along.0 && it.along.0 >= edge);
        ahead.min_by(|a, b| here.cost(&a.1).total_cmp(&here.cost(&b.1))).map(|(member, _)| member)
    }

    /// Where an item would be if each scroll area squeezed its children into view. What is
    /// scrolled out of sight then still lies between the area's neighbours.
    fn squeezed(&self, index: usize) -> Rect {
        let areas = self
            .surface
            .self_and_ancestors(index)
            .skip(1)
            .filter(|at| self.surface.reach(*at) > 0.0);
        areas.fold(self.surface.layout.rect(index), |rect, at| {
            let area = self.surface.layout.rect(at);
            let share = area.size().y / (area.size().y + self.surface.reach(at) as f32);
            let squeeze = |it: Vec2| it.with_y(area.min.y + (it.y - area.min.y) * share);
            Rect { min: squeeze(rect.min), max: squeeze(rect.max) }
        })
    }
}

/// A rectangle's extent along a way of travel, and across it.
struct Spans {
    along: (f32, f32),
    across: (f32, f32),
}

impl Spans {
    fn of(rect: Rect, direction: Vec2) -> Spans {
        let span = |axis: Vec2| {
            let (a, b) = (rect.min.dot(axis), rect.max.dot(axis));
            (a.min(b), a.max(b))
        };
        Spans { along: span(direction), across: span(direction.perp().abs()) }
    }

    /// The way to `there`. A step aside counts double, and of two that are both in
    /// line the one that starts where this does is nearer.
    fn cost(&self, there: &Spans) -> f32 {
        let aside = (there.across.0 - self.across.1).max(self.across.0 - there.across.1).max(0.0);
        there.along.0 - self.along.1 + 2.0 * aside + (there.across.0 - self.across.0).abs() / 1024.0
    }
}
