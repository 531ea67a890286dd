//! Gives each item its rectangle, in linear time and without recursion.
//!
//! taffy shares out the room inside one panel at a time. Left to measure the children too, it
//! lays out each subtree many times over, on a stack as deep as the nesting. But here no width
//! depends on a height that layout finds, so four loops over the list do: the widths that items
//! can have go up the tree, their widths down, their heights up, and their places down.
//!
//! `tree` copies the UI to a flat list, with `validation`, and `resolve` converts each element to an
//! `item` in physical pixels. `flex` is the adapter to taffy, and `grid` lays out grids. A `surface`
//! holds all of these, and lays out again only what has changed. `places` then scrolls and moves the
//! items, by the `cameras` too, and `field` places the text of a text field.

pub(crate) mod cameras;
pub(crate) mod field;
mod flex;
mod grid;
pub(crate) mod item;
pub(crate) mod patch;
pub(crate) mod places;
pub(crate) mod rect;
mod resolve;
pub(crate) mod surface;
pub(crate) mod tree;
pub(crate) mod validation;

use std::ops::Range;

use glam::{Vec2, vec2};
use kineo_core::Anchor;
use taffy::NodeId;

use crate::layout::cameras::Areas;
use crate::layout::item::{Float, Flow, Item, MAX_LENGTH, Visual};
use crate::layout::rect::Rect;
use crate::text::Texts;

/// In font sizes: the least and the usual width of a control, and the height of a bar.
const CONTROL_WIDTHS: (f32, f32) = (3.0, 10.0);
const BAR_HEIGHT: f32 = 0.6;

/// How wide something can be, from narrowest to widest.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Widths {
    /// With words broken where they can be.
    pub least: f32,
    /// With text wrapped between words only.
    pub wrapped: f32,
    /// With no text wrapped.
    pub full: f32,
}

impl Widths {
    fn fixed(width: f32) -> Widths {
        Widths { least: width, wrapped: width, full: width }
    }

    fn map(self, change: impl Fn(f32) -> f32) -> Widths {
        self.zip(self, |width, _| change(width))
    }

    fn zip(self, other: Widths, join: impl Fn(f32, f32) -> f32) -> Widths {
        Widths {
            least: join(self.least, other.least),
            wrapped: join(self.wrapped, other.wrapped),
            full: join(self.full, other.full),
        }
    }

    fn fit(self, room: f32) -> f32 {
        self.full.min(room).max(self.least)
    }

    /// Of things side by side. They are not squeezed enough to break their words.
    fn in_line(all: impl ExactSizeIterator<Item = Widths>, gap: f32) -> Widths {
        let gaps = Widths::fixed(gap * all.len().saturating_sub(1) as f32);
        let sum = all.fold(gaps, |sum, next| sum.zip(next, |a, b| a + b));
        Widths { least: sum.wrapped, ..sum }
    }

    fn widest(all: impl Iterator<Item = Widths>) -> Widths {
        all.fold(Widths::default(), |widest, next| widest.zip(next, f32::max))
    }
}

/// What is known of one item.
#[derive(Clone, Copy, Default)]
struct ItemLayout {
    /// Where its children that are not anchored start in `Layout::children`, and how many.
    first_child: usize,
    child_count: usize,
    widths: Widths,
    /// The height that it has at its width, before its parent stretches or squeezes it.
    own_height: f32,
    corner: Vec2,
    size: Vec2,
}

/// The rectangles of the items, and buffers to reuse.
#[derive(Default)]
pub struct Layout {
    slots: Vec<ItemLayout>,
    children: Vec<NodeId>,
}

impl Layout {
    /// An item's box, with its border. It is not snapped to pixels.
    pub fn rect(&self, index: usize) -> Rect {
        Rect::new(self.slots[index].corner, self.slots[index].size)
    }

    /// The size that an item was measured at, which its rectangle's may miss by a rounding error.
    pub fn size(&self, index: usize) -> Vec2 {
        self.slots[index].size
    }

    /// How far an item's children, or all the rows of a list, reach below its padding.
    pub fn overflow(&self, index: usize, items: &[Item]) -> f64 {
        let (item, rect) = (&items[index], self.rect(index));
        if let Some(length) = item.length_of_rows() {
            return (length + f64::from(item.frame.inset.sum().y - rect.size().y)).round().max(0.0);
        }
        let Some(last) = self.children(index).last().map(|&last| usize::from(last)) else {
            return 0.0;
        };
        let bottom = self.rect(last).max.y + items[last].frame.margin.after.y;
        (bottom + item.frame.inset.after.y - rect.max.y).round().max(0.0).into()
    }

    pub fn arrange(&mut self, items: &[Item], areas: &Areas, texts: &mut Texts) {
        self.list_children(items);
        let mut solver = Solver { layout: self, items, areas, texts };
        solver.measure(0..items.len());
        (0..items.len()).for_each(|index| solver.place(index));
    }

    /// Lays a subtree out again in the box that it has. Tells whether that will do, as it does unless
    /// its parent would now give it another.
    pub fn rearrange(
        &mut self,
        subtree: Range<usize>,
        items: &[Item],
        areas: &Areas,
        texts: &mut Texts,
    ) -> bool {
        let (root, before) = (subtree.start, self.slots[subtree.start]);
        let mut solver = Solver { layout: self, items, areas, texts };
        solver.measure(subtree.clone());
        if items[root].frame.anchor.is_none() {
            let slot = &mut solver.layout.slots[root];
            if (slot.widths, slot.own_height) != (before.widths, before.own_height) {
                return false;
            }
            slot.size = before.size;
        }
        subtree.for_each(|index| solver.place(index));
        true
    }

    fn list_children(&mut self, items: &[Item]) {
        let flowing = items.iter().enumerate().filter(|(_, item)| item.frame.anchor.is_none());
        let flowing = flowing.filter_map(|(index, item)| Some((index, item.parent?)));
        self.slots.clear();
        self.slots.resize(items.len(), ItemLayout::default());
        for (_, parent) in flowing.clone() {
            self.slots[parent].child_count += 1;
        }
        // Each list is filled from its end, which leaves `first_child` at its start.
        let mut end = 0;
        for slot in &mut self.slots {
            end += slot.child_count;
            slot.first_child = end;
        }
        self.children.resize(end, NodeId::new(0));
        for (index, parent) in flowing.rev() {
            self.slots[parent].first_child -= 1;
            self.children[self.slots[parent].first_child] = index.into();
        }
    }

    fn children(&self, index: usize) -> &[NodeId] {
        let slot = &self.slots[index];
        &self.children[slot.first_child..][..slot.child_count]
    }
}

struct Solver<'a> {
    layout: &'a mut Layout,
    items: &'a [Item],
    areas: &'a Areas,
    texts: &'a mut Texts,
}

impl Solver<'_> {
    /// The first three loops.
    fn measure(&mut self, range: Range<usize>) {
        for index in range.clone().rev() {
            self.layout.slots[index].widths = self.widths(index);
        }
        // With heights still unknown, only the widths come out right.
        range.clone().for_each(|index| self.place(index));
        for index in range.rev() {
            let height = self.height(index);
            let slot = &mut self.layout.slots[index];
            (slot.own_height, slot.size.y) = (height, height);
        }
    }

    /// The widths of a child, with its margins.
    fn outer_widths(&self, child: NodeId) -> Widths {
        let margins = self.items[usize::from(child)].frame.margin.sum().x;
        self.layout.slots[usize::from(child)].widths.map(|width| width + margins)
    }

    /// An item's widths, from its children's.
    fn widths(&self, index: usize) -> Widths {
        let item = &self.items[index];
        let (children, insets) = (self.layout.children(index), item.frame.inset.sum());
        let outer = children.iter().map(|&child| self.outer_widths(child));
        let of_children = match item.flow {
            Flow::Column => Widths::widest(outer),
            Flow::Row => Widths::in_line(outer, item.gap),
            Flow::Wrap => {
                let (full, widest) =
                    (Widths::in_line(outer.clone(), item.gap).full, Widths::widest(outer));
                Widths { least: widest.wrapped, full, ..widest }
            }
            Flow::Grid(columns) => {
                Widths::in_line(self.columns(index, columns).into_iter(), item.gap)
            }
        };
        let own = match &item.visual {
            Visual::Text { id, .. } => self.texts.widths(*id),
            Visual::Image(patch) => {
                Widths::fixed(item.frame.height.map_or(patch.size.x, |height| {
                    (height - insets.y).max(0.0) * patch.size.x / patch.size.y
                }))
            }
            Visual::NineSlice(patch) if children.is_empty() => {
                Widths::fixed((patch.size.x - patch.edges.sum().x).max(0.0))
            }
            Visual::Switch(size) => Widths::fixed(size.x),
            Visual::Track | Visual::Picker | Visual::Field { .. } | Visual::Bar(_) => {
                let (least, full) = CONTROL_WIDTHS;
                Widths { least, wrapped: least, full }.map(|ems| (ems * item.em).round())
            }
            Visual::NineSlice(_) | Visual::Panel => Widths::default(),
        };
        let of_contents =
            own.zip(of_children, f32::max).map(|width| width + insets.x + item.gutter);
        item.frame
            .width
            .map_or(of_contents, Widths::fixed)
            .map(|width| item.frame.bound_width(width))
    }

    /// An item's height, from its width and its children's heights.
    fn height(&mut self, index: usize) -> f32 {
        let (item, slot) = (&self.items[index], &self.layout.slots[index]);
        let (width, insets) = (slot.size.x, item.frame.inset.sum());
        let of_rows = item.length_of_rows().map(|it| (it as f32).min(MAX_LENGTH) + insets.y);
        if let Some(height) = item.frame.height.or(of_rows) {
            return item.frame.bound_height(height);
        }
        let (inner_width, has_children) = ((width - insets.x).max(0.0), slot.child_count > 0);
        let own = match &item.visual {
            Visual::Text { id, .. } => self.texts.get_mut(*id).height(inner_width),
            Visual::Image(patch) => inner_width * patch.size.y / patch.size.x,
            Visual::NineSlice(patch) if !has_children => {
                (patch.size.y - patch.edges.sum().y).max(0.0)
            }
            Visual::Switch(size) => size.y,
            Visual::Field { lines: Some(lines), .. } => {
                (item.line() * *lines as f32).min(MAX_LENGTH)
            }
            Visual::Track | Visual::Picker | Visual::Field { .. } => item.line(),
            Visual::Bar(_) => (item.em * BAR_HEIGHT).round(),
            Visual::NineSlice(_) | Visual::Panel => 0.0,
        };
        let of_children = match item.flow {
            _ if !has_children => 0.0,
            Flow::Grid(columns) => self.grid_height(index, columns),
            _ => self.flex(index, width, None).height,
        };
        item.frame.bound_height(of_children.max(own + insets.y))
    }

    /// Places an item if it is anchored, and then the children that are not.
    fn place(&mut self, index: usize) {
        let item = &self.items[index];
        if let Some(anchor) = item.frame.anchor {
            self.anchor(index, anchor);
        }
        let ItemLayout { child_count, size, .. } = self.layout.slots[index];
        match item.flow {
            _ if child_count == 0 => {}
            Flow::Grid(columns) => self.place_cells(index, columns),
            _ => _ = self.flex(index, size.x, Some(size.y)),
        }
    }

    /// Places an anchored item in its parent or its area. One that floats has all of its area's room,
    /// and is put at the origin, for `places` to move.
    fn anchor(&mut self, index: usize, anchor: Anchor) {
        let item = &self.items[index];
        let inside = |at| self.layout.rect(at).shrunk(Vec2::splat(self.items[at].border));
        let parent = item.parent.map(inside);
        let area =
            parent.filter(|_| item.float.is_none()).unwrap_or(self.areas.of(item.camera).rect);
        let (frame, slot) = (&item.frame, &mut self.layout.slots[index]);
        let room = area.size() - frame.margin.sum();
        let width = match (frame.width, frame.width_share) {
            (None, Some(share)) => frame.bound_width((share * area.size().x).min(MAX_LENGTH)),
            (None, _) if frame.fill => frame.bound_width(room.x),
            _ => slot.widths.fit(room.x),
        };
        let height = match (frame.height, frame.height_share) {
            (None, Some(share)) => frame.bound_height((share * area.size().y).min(MAX_LENGTH)),
            (None, _) if frame.fill => frame.bound_height(room.y),
            (None, _) if frame.can_shrink => frame.bound_height(slot.own_height.min(room.y)),
            _ => slot.own_height,
        };
        let control = parent.filter(|_| item.float == Some(Float::Options));
        slot.size = vec2(control.map_or(width, |control| width.max(control.size().x)), height);
        let spot = if item.float.is_some() { Rect::default() } else { area };
        let spare = spot.size() - frame.margin.sum() - slot.size;
        let pos = item.pos.0 + item.pos.1 * area.size();
        slot.corner = spot.min + frame.margin.before + spare * share_before(anchor) + pos;
    }
}

/// How much of the spare room lies to the left of an anchored item, and above it.
fn share_before(anchor: Anchor) -> Vec2 {
    match anchor {
        Anchor::TopLeft => vec2(0.0, 0.0),
        Anchor::Top => vec2(0.5, 0.0),
        Anchor::TopRight => vec2(1.0, 0.0),
        Anchor::Left => vec2(0.0, 0.5),
        Anchor::Center => vec2(0.5, 0.5),
        Anchor::Right => vec2(1.0, 0.5),
        Anchor::BottomLeft => vec2(0.0, 1.0),
        Anchor::Bottom => vec2(0.5, 1.0),
        Anchor::BottomRight => vec2(1.0, 1.0),
    }
}
