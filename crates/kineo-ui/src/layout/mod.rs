//! Gives each item its rectangle, in linear time and without recursion.
//!
//! taffy shares out the room inside one panel at a time. Left to measure the children too, it
//! lays out each subtree many times over, on a stack as deep as the nesting. But here no width
//! depends on a height that layout finds, so four loops over the list do: the widths that items
//! can have go up the tree, their widths down, their heights up, and their places down.
//!
//! `tree` copies the UI to a flat list, and `item` converts each element to physical pixels. `flex`
//! is the adapter to taffy. A `surface` holds all of these with the layout, and scrolls it. A new
//! style property is resolved in `item`.

mod flex;
pub(crate) mod item;
pub(crate) mod rect;
pub(crate) mod surface;
pub(crate) mod tree;

use glam::{Vec2, vec2};
use kineo_core::Anchor;
use taffy::{NodeId, RunMode};

use crate::layout::item::{Item, Visual};
use crate::layout::rect::Rect;
use crate::text::Texts;

/// The width of a switch, and the least and the usual one of the other controls, in font sizes.
const SWITCH_WIDTH: f32 = 2.2;
const CONTROL_WIDTHS: (f32, f32) = (3.0, 10.0);

/// How wide something can be, from narrowest to widest.
#[derive(Clone, Copy, Default)]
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
}

/// What is known of one item.
#[derive(Clone, Default)]
struct ItemLayout {
    /// Where its children that are not anchored start in `Layout::children`, and how many.
    first_child: usize,
    child_count: usize,
    widths: Widths,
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

    /// How far an item's children reach below its padding.
    pub fn overflow(&self, index: usize, items: &[Item]) -> f32 {
        let Some(last) = self.children(index).last().map(|&last| usize::from(last)) else {
            return 0.0;
        };
        let bottom = self.rect(last).max.y + items[last].margin.y + items[index].inset.y;
        (bottom - self.rect(index).max.y).round().max(0.0)
    }

    pub fn arrange(&mut self, items: &[Item], window: Rect, texts: &mut Texts) {
        self.list_children(items);
        let mut solver = Solver { layout: self, items, texts };
        for index in (0..items.len()).rev() {
            solver.layout.slots[index].widths = solver.widths(index);
        }
        // With heights still unknown, only the widths come out right.
        for index in 0..items.len() {
            solver.place(index, window);
        }
        for index in (0..items.len()).rev() {
            solver.layout.slots[index].size.y = solver.height(index);
        }
        for index in 0..items.len() {
            solver.place(index, window);
        }
    }

    fn list_children(&mut self, items: &[Item]) {
        let flowing = items.iter().enumerate().filter(|(_, item)| item.anchor.is_none());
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
    texts: &'a mut Texts,
}

impl Solver<'_> {
    /// An item's widths, from its children's.
    fn widths(&self, index: usize) -> Widths {
        let item = &self.items[index];
        let children = self.layout.children(index);
        let outer = children.iter().map(|&child| {
            let margins = 2.0 * self.items[usize::from(child)].margin.x;
            self.layout.slots[usize::from(child)].widths.map(|width| width + margins)
        });
        let of_children = if item.is_row {
            let gaps = Widths::fixed(item.gap * children.len().saturating_sub(1) as f32);
            let sum = outer.fold(gaps, |sum, child| sum.zip(child, |a, b| a + b));
            // A row does not squeeze its children enough to break their words.
            Widths { least: sum.wrapped, ..sum }
        } else {
            outer.fold(Widths::default(), |widest, child| widest.zip(child, f32::max))
        };
        let own =
            match &item.visual {
                Visual::Text { id, .. } => self.texts.widths(*id),
                Visual::Image { size, .. } => Widths::fixed(item.height.map_or(size.x, |height| {
                    (height - 2.0 * item.inset.y).max(0.0) * size.x / size.y
                })),
                Visual::NineSlice { size, edge, .. } if children.is_empty() => {
                    Widths::fixed((size.x - 2.0 * edge).max(0.0))
                }
                Visual::Switch => Widths::fixed((SWITCH_WIDTH * item.em).round()),
                Visual::Track | Visual::Picker | Visual::Field(_) => {
                    let (least, full) = CONTROL_WIDTHS;
                    Widths { least, wrapped: least, full }.map(|ems| (ems * item.em).round())
                }
                Visual::NineSlice { .. } | Visual::Panel => Widths::default(),
            };
        let of_contents =
            own.zip(of_children, f32::max).map(|width| width + 2.0 * item.inset.x + item.gutter);
        item.width.map_or(of_contents, Widths::fixed).map(|width| bound_width(item, width))
    }

    /// An item's height, from its width and its children's heights.
    fn height(&mut self, index: usize) -> f32 {
        let (item, slot) = (&self.items[index], &self.layout.slots[index]);
        let (width, insets) = (slot.size.x, 2.0 * item.inset);
        if let Some(height) = item.height {
            return bound_height(item, height);
        }
        let (inner_width, has_children) = ((width - insets.x).max(0.0), slot.child_count > 0);
        let own = match &item.visual {
            Visual::Text { id, .. } => self.texts.height(*id, inner_width),
            Visual::Image { size, .. } => inner_width * size.y / size.x,
            Visual::NineSlice { size, edge, .. } if !has_children => (size.y - 2.0 * edge).max(0.0),
            Visual::Switch | Visual::Track | Visual::Picker | Visual::Field(_) => item.line(),
            Visual::NineSlice { .. } | Visual::Panel => 0.0,
        };
        let mut height = own + insets.y;
        if has_children {
            height = height.max(self.flex(index, RunMode::ComputeSize, width, None).height);
        }
        bound_height(item, height)
    }

    /// Places an item if it is anchored, and then the children that are not.
    fn place(&mut self, index: usize, window: Rect) {
        let item = &self.items[index];
        if let Some(anchor) = item.anchor {
            let inside = |at| self.layout.rect(at).shrunk(Vec2::splat(self.items[at].border));
            self.pin(index, anchor, item.parent.map_or(window, inside));
        }
        let ItemLayout { child_count, size, .. } = self.layout.slots[index];
        if child_count > 0 {
            self.flex(index, RunMode::PerformLayout, size.x, Some(size.y));
        }
    }

    /// Places an anchored item in `area`.
    fn pin(&mut self, index: usize, anchor: Anchor, area: Rect) {
        let item = &self.items[index];
        let room = area.size() - 2.0 * item.margin;
        let width = match item.width {
            None if item.fill => bound_width(item, room.x),
            _ => self.layout.slots[index].widths.fit(room.x),
        };
        let height = match item.height {
            None if item.fill => bound_height(item, room.y),
            None if item.can_shrink => bound_height(item, self.layout.size(index).y.min(room.y)),
            _ => self.layout.size(index).y,
        };
        let size = vec2(width, height);
        let slot = &mut self.layout.slots[index];
        slot.corner = area.min + item.margin + (room - size) * share_before(anchor);
        slot.size = size;
    }
}

fn bound_width(item: &Item, width: f32) -> f32 {
    item.max_width.map_or(width, |most| width.min(most)).max(2.0 * item.inset.x)
}

fn bound_height(item: &Item, height: f32) -> f32 {
    item.max_height.map_or(height, |most| height.min(most)).max(2.0 * item.inset.y)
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
