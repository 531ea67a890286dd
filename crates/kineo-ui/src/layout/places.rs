//! Where items are on the screen: as they are laid out, and then scrolled, pinned or dragged.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{Vec2, vec2};
use kineo_core::Id;
use kineo_core::memory::sort::CompactSort;

use crate::layout::item::{Float, Item, MAX_LENGTH};
use crate::layout::rect::Rect;
use crate::layout::surface::Surface;

/// In logical pixels: a scroll bar's width, and its thumb's least height.
const BAR_WIDTH: f32 = 6.0;
const SHORTEST_THUMB: f32 = 24.0;

/// Between a tooltip or a drop-down's list and what it is for, in font sizes.
const POPUP_GAP: f32 = 0.3;

/// How many rows a list makes past each edge, so that the focus has one to move to.
const SPARE_ROWS: usize = 3;

/// What the player has moved. It goes by id and by logical pixels, so it holds for any Scene and any
/// display scale.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shifts {
    /// How far each scroll area is scrolled.
    pub scrolls: BTreeMap<Id, f64>,
    /// The drop-down that is open.
    pub open: Option<Id>,
    /// The element whose tooltip shows.
    pub tooltip: Option<Id>,
    /// The element that is being dragged, and its top left corner.
    pub dragged: Option<(Id, Vec2)>,
}

/// Later ones are drawn over earlier ones.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    Hidden,
    Plain,
    Options,
    Dragged,
    Tooltip,
}

#[derive(Clone, Copy)]
pub struct Place {
    pub rect: Rect,
    /// What it can show in: its area, and the panels that cut it off.
    pub clip: Rect,
    /// How far it is from where it is laid out, and how much further up its children are.
    shift: Vec2,
    scroll: f32,
    pub layer: Layer,
}

impl Place {
    /// What of it is in sight.
    pub fn seen(&self) -> Option<Rect> {
        let rect = self.rect.snapped();
        (self.layer != Layer::Hidden && rect.overlaps(self.clip)).then(|| rect.within(self.clip))
    }
}

impl Surface {
    /// Gives each item its place, unless it has it.
    pub fn place(&mut self, shifts: &Shifts) {
        if self.shifts.as_ref() == Some(shifts) {
            return;
        }
        (self.shifts, self.revision) = (Some(shifts.clone()), self.revision + 1);
        self.places.clear();
        for index in 0..self.items.len() {
            self.places.push(self.place_of(index, shifts));
        }
        self.order = self.tree.order_of_layers();
        let raised = self.in_order().filter(|&index| self.places[index].layer > Layer::Plain);
        self.raised = raised.collect();
        self.raised.compact_sort_by_key(|&index| self.places[index].layer);
        (self.moves, self.touched) = (self.moves + 1, None);
    }

    /// Gives new places to a subtree that has been laid out again, if nothing in it floats.
    pub(super) fn place_again(&mut self, subtree: Range<usize>) {
        let is_plain = self.items[subtree.clone()].iter().all(|item| item.float.is_none());
        let Some(shifts) = self.shifts.take().filter(|_| is_plain) else { return };
        for index in subtree {
            let place = self.place_of(index, &shifts);
            let before = std::mem::replace(&mut self.places[index], place);
            self.moves += u64::from(
                self.tree.id(index).is_some()
                    && (before.rect, before.clip) != (place.rect, place.clip),
            );
        }
        self.shifts = Some(shifts);
    }

    fn place_of(&self, index: usize, shifts: &Shifts) -> Place {
        let item = &self.items[index];
        let mut place = self.place_in_parent(index, item);
        if let Some(float) = item.float {
            place = self.float(index, float, place, shifts);
        }
        if let Some((_, corner)) = shifts.dragged.filter(|(id, _)| self.tree.id(index) == Some(*id))
        {
            let shift = (corner * self.scale() - self.layout.rect(index).min).round();
            place = Place { shift, clip: self.areas.window.rect, layer: Layer::Dragged, ..place };
        }
        place.rect = self.layout.rect(index).moved(place.shift);
        if item.scrolls {
            let skipped = item.rows.as_ref().map_or(0.0, |rows| rows.first as f64 * rows.pitch);
            place.scroll = (self.offset(index) - skipped) as f32;
        }
        place
    }

    fn in_order(&self) -> impl DoubleEndedIterator<Item = usize> + '_ {
        (0..self.places.len()).map(|at| self.order.get(at).copied().unwrap_or(at))
    }

    fn place_in_parent(&self, index: usize, item: &Item) -> Place {
        let (rect, scroll) = (self.layout.rect(index), 0.0);
        let Some(at) = item.parent else {
            let clip = self.areas.of(item.camera).rect;
            return Place { rect, clip, shift: item.offset, scroll, layer: Layer::Plain };
        };
        let (parent, outer) = (&self.items[at], self.places[at]);
        let scrolled = if item.frame.anchor.is_none() { outer.scroll } else { 0.0 };
        let inside = || outer.rect.shrunk(Vec2::splat(parent.border)).snapped();
        let clip = if parent.clips { inside().within(outer.clip) } else { outer.clip };
        Place { rect, clip, shift: outer.shift + item.offset - Vec2::Y * scrolled, scroll, ..outer }
    }

    fn float(&self, index: usize, float: Float, place: Place, shifts: &Shifts) -> Place {
        let (item, hidden) = (&self.items[index], Place { layer: Layer::Hidden, ..place });
        let (layer, wanted) = match float {
            Float::Tooltip => (Layer::Tooltip, shifts.tooltip),
            Float::Options => (Layer::Options, shifts.open),
            Float::Pin => {
                let pin = self.tree.entries()[index].rare.as_ref().and_then(|rare| rare.pin);
                let pixel =
                    pin.and_then(|pin| self.moment.pixel(pin, item.camera, self.areas.window));
                let pixel = pixel.filter(|pixel| pixel.abs().max_element() < MAX_LENGTH);
                return pixel
                    .map_or(hidden, |it| Place { shift: it.round() + item.offset, ..place });
            }
        };
        let owner = self.self_and_ancestors(index).skip(1).find_map(|at| self.tree.id(at));
        let beside = item.parent.and_then(|parent| self.places[parent].seen());
        let Some(beside) = beside.filter(|_| wanted.is_some() && owner == wanted) else {
            return hidden;
        };

        // It goes below, unless there is too little room there and more above.
        let (area, size) = (self.areas.of(item.camera).rect, place.rect.size());
        let gap = (item.em * POPUP_GAP).round();
        let (below, above) = (area.max.y - beside.max.y - gap, beside.min.y - area.min.y - gap);
        let top = if size.y > below && above > below {
            beside.min.y - gap - size.y
        } else {
            beside.max.y + gap
        };
        let corner = vec2(beside.center().x - size.x / 2.0, top).min(area.max - size).max(area.min);
        Place { shift: (corner - place.rect.min).round(), clip: area, layer, ..place }
    }

    /// The items that may show, from the bottom to the top.
    pub fn painting_order(&self) -> impl DoubleEndedIterator<Item = usize> + '_ {
        let plain = self.in_order().filter(|&index| self.places[index].layer == Layer::Plain);
        plain.chain(self.raised.iter().copied())
    }

    /// How far an item can be scrolled.
    pub fn reach(&self, index: usize) -> f64 {
        if self.items[index].scrolls { self.layout.overflow(index, &self.items) } else { 0.0 }
    }

    /// How far it is scrolled.
    pub fn offset(&self, index: usize) -> f64 {
        let wished = self.tree.id(index).zip(self.shifts.as_ref());
        let wished = wished.and_then(|(id, shifts)| shifts.scrolls.get(&id));
        let at_rest =
            if self.tree.entries()[index].has(|it| it.follows_end) { f64::MAX } else { 0.0 };
        wished.map_or(at_rest, |it| (it * f64::from(self.scale())).round()).min(self.reach(index))
    }

    /// The rows of a list that are in view, or near it.
    pub fn rows_in_view(&self, index: usize) -> Option<Range<usize>> {
        let (rows, top) = (self.items[index].rows.as_ref()?, self.offset(index));
        let seen = self.places[index].rect.size().y.min(self.areas.window.rect.size().y);
        let first = ((top / rows.pitch) as usize).saturating_sub(SPARE_ROWS);
        let end =
            (((top + f64::from(seen)) / rows.pitch).ceil() as usize).saturating_add(SPARE_ROWS);
        Some(first.min(rows.count)..end.min(rows.count))
    }

    /// The groove and the thumb of an item's scroll bar, if it has one.
    pub fn bar(&self, index: usize) -> Option<(Rect, Rect)> {
        let reach = Some(self.reach(index)).filter(|reach| *reach > 0.0)?;
        let (rect, scale) = (self.places[index].rect, self.scale());
        let inside = rect.inside(self.items[index].frame.inset);
        let groove = inside.between(inside.max.x - (BAR_WIDTH * scale).round(), inside.max.x);
        let (length, seen) = (groove.size().y, rect.size().y);
        let thumb = (length * seen / (seen + reach as f32)).max(SHORTEST_THUMB * scale).min(length);
        let top = groove.min + Vec2::Y * (length - thumb) * (self.offset(index) / reach) as f32;
        Some((groove, Rect::new(top, groove.size().with_y(thumb))))
    }

    /// The ends of the way that the middle of a slider's knob goes along the track at `index`.
    pub fn travel(&self, index: usize) -> (f32, f32) {
        let way = self.places[index].rect.shrunk(Vec2::X * self.items[index].line() / 2.0);
        (way.min.x, way.max.x)
    }
}
