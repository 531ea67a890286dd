//! Which widget has the focus as screens come and go, and where it moves to.

use std::mem;

use glam::Vec2;
use kineo_core::ui::widget::Kind;

use super::Widgets;
use super::blocks::{Blocks, OVERLAP};
use super::registry::Member;
use crate::layout::rect::Rect;

/// How many screens back the focus is remembered.
const LONGEST_TRAIL: usize = 64;

impl Widgets {
    /// Settles the focus after widgets came, went, or were switched on or off.
    pub(super) fn keep_focus(&mut self) {
        let wish = self.registry.stops().find(|it| it.wishes_focus).map(|member| member.id);
        let has_new_wish = mem::replace(&mut self.wish, wish) != wish && wish.is_some();
        let may_stay =
            self.focused().is_some_and(|it| it.is_stop || it.is_active && self.is_typing());
        if may_stay && !has_new_wish {
            return;
        }
        let is_stop = |id: &_| self.registry.find(*id).is_some_and(|member| member.is_stop);
        let way_back = self.trail.iter().rposition(is_stop).filter(|_| !may_stay);
        let focus = match way_back {
            Some(at) => self.trail.drain(at..).next(),
            None => {
                self.trail.extend(self.state.focus);
                let is_area = |member: &Member| *self.kind(*member) == Kind::Scroll;
                wish.or(self.registry.stops().min_by_key(is_area).map(|member| member.id))
            }
        };
        let kept = if self.are_there() { LONGEST_TRAIL } else { 0 };
        self.trail.drain(..self.trail.len().saturating_sub(kept));
        self.set_focus(focus);
    }

    /// Takes the keys from a text field that has them only because it was clicked.
    pub(super) fn leave_field(&mut self) {
        if self.focused().is_some_and(|member| !member.is_stop) {
            self.set_focus(None);
            self.keep_focus();
        }
    }

    /// Moves the focus on in painting order, and round at the ends.
    pub(super) fn tab(&mut self, from: Member, forwards: bool) {
        let mut stops = self.registry.stops();
        let next = match forwards {
            true => stops.clone().find(|it| it.index > from.index).or(stops.next()),
            false => stops.clone().rfind(|it| it.index < from.index).or(stops.next_back()),
        };
        drop(stops);
        next.into_iter().for_each(|next| self.give_focus(next));
    }

    /// Moves the focus along `way`, which is one of the four axes. If there is nothing that way
    /// and it `wraps`, it starts again from the far side.
    pub(super) fn move_focus(&mut self, from: Member, way: Vec2, wraps: bool) {
        let blocks = Blocks::of(&self.surface, &self.registry);
        // In a row that Up and Down go through in order, what lies ahead has been passed already.
        let is_free = way.y == 0.0 || !blocks.is_in_blocked_row(from);
        let next = (blocks.next(from, way))
            .or_else(|| is_free.then(|| self.nearest(from, way))?)
            .or_else(|| wraps.then(|| blocks.first(from, way))?);
        next.into_iter().for_each(|next| self.give_focus(next));
    }

    /// The nearest widget that lies wholly along `way`, in whatever column or row.
    fn nearest(&self, from: Member, way: Vec2) -> Option<Member> {
        let here = Spans::of(self.squeezed(from.index), way);
        let stops = self.registry.stops().map(|it| (it, Spans::of(self.squeezed(it.index), way)));
        // What is squeezed may be thinner than the usual margin for rounding.
        let edge = here.along.1 - OVERLAP.min((here.along.1 - here.along.0) / 32.0);
        let ahead = stops.filter(|(_, it)| it.along.0 > here.along.0 && it.along.0 >= edge);
        ahead.min_by(|a, b| here.cost(&a.1).total_cmp(&here.cost(&b.1))).map(|(member, _)| member)
    }

    /// Where an item would be if each scroll area squeezed its children into view. What is
    /// scrolled out of sight then still lies between the area's neighbours.
    fn squeezed(&self, index: usize) -> Rect {
        let areas = self.surface.lineage(index).skip(1).filter(|at| self.surface.reach(*at) > 0.0);
        areas.fold(self.surface.layout.rect(index), |rect, at| {
            let area = self.surface.layout.rect(at);
            let share = area.size().y / (area.size().y + self.surface.reach(at));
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
    fn of(rect: Rect, way: Vec2) -> Spans {
        let span = |axis: Vec2| {
            let (a, b) = (rect.min.dot(axis), rect.max.dot(axis));
            (a.min(b), a.max(b))
        };
        Spans { along: span(way), across: span(way.perp().abs()) }
    }

    /// The way to `there`. A step aside counts double, and of two that are both in
    /// line the one that starts where this does is nearer.
    fn cost(&self, there: &Spans) -> f32 {
        let aside = (there.across.0 - self.across.1).max(self.across.0 - there.across.1).max(0.0);
        there.along.0 - self.along.1 + 2.0 * aside + (there.across.0 - self.across.0).abs() / 1024.0
    }
}
