//! A UI that is laid out and scrolled: where everything is, for drawing it and for pointing at it.

use glam::{Vec2, vec2};
use kineo_assets::Library;
use kineo_core::ui::Content;
use kineo_core::ui::widget::{Part, Widget};
use kineo_core::{Ui, Warnings};

use crate::layout::Layout;
use crate::layout::item::{Item, Resolver, Visual};
use crate::layout::rect::Rect;
use crate::layout::tree::Tree;
use crate::text::Texts;
use crate::widgets::state::{Caret, WidgetState};

/// In logical pixels: the room that a scroll bar takes, its width, and its thumb's least height.
const GUTTER: f32 = 14.0;
const BAR_WIDTH: f32 = 6.0;
const SHORTEST_THUMB: f32 = 24.0;

/// Between a text field's edge and its text, in font sizes.
const FIELD_PADDING: f32 = 0.4;

/// All that a layout depends on besides the UI.
#[derive(Clone, Copy, PartialEq)]
struct LayoutKey {
    size: (u32, u32),
    scale: f32,
    library_revision: u64,
}

/// Where an item is after scrolling.
#[derive(Clone, Copy)]
pub struct ScrolledRect {
    pub rect: Rect,
    /// What it can show in: the window, or the scroll areas that it is in.
    pub clip: Rect,
    /// How far it is moved up itself, and how far it moves its children.
    scrolled_by: f32,
    pub offset: f32,
}

/// Where the text of a text field is.
#[derive(Clone, Copy)]
pub struct FieldLayout {
    /// What the text is seen through.
    pub window: Rect,
    /// The text's top left corner.
    pub origin: Vec2,
    /// How far left that is of where it would be in a field that is long enough.
    pub shift: f32,
    /// The x of the caret and of the selection's other end, if it has the focus.
    pub caret: Option<[f32; 2]>,
}

/// The entries, items and places of one UI, at the same indices and in physical pixels.
#[derive(Default)]
pub struct Surface {
    /// `None` while the tree is newer than the rest.
    layout_key: Option<LayoutKey>,
    window: Rect,
    pub scale: f32,
    pub tree: Tree,
    pub items: Vec<Item>,
    pub texts: Texts,
    pub layout: Layout,
    pub places: Vec<ScrolledRect>,
}

/// The scale that is used for one that is asked for.
pub fn usable(scale: f32) -> f32 {
    if scale.is_normal() && scale > 0.0 { scale.clamp(0.01, 100.0) } else { 1.0 }
}

impl Surface {
    /// Copies a UI without laying it out, and tells whether it differs from the last.
    pub fn read(&mut self, ui: &[Ui], library: &Library, warnings: &mut Warnings) -> bool {
        let changed = self.tree.update(ui, library, warnings);
        self.layout_key.take_if(|_| changed);
        changed
    }

    /// Lays the UI out, and tells whether that was needed. If so, `scroll` has to follow.
    pub fn arrange(
        &mut self,
        size: (u32, u32),
        scale: f32,
        library: &Library,
        warnings: &mut Warnings,
    ) -> bool {
        let scale = usable(scale);
        let layout_key = LayoutKey { size, scale, library_revision: library.revision() };
        if self.layout_key.replace(layout_key) == Some(layout_key) {
            return false;
        }
        self.window = Rect::new(Vec2::ZERO, vec2(size.0 as f32, size.1 as f32));
        self.scale = scale;
        let Surface { tree, items, texts, layout, window, .. } = self;
        if texts.are_outdated(library) {
            *texts = Texts::default();
        }
        texts.start_paint();
        Resolver { scale, library, texts, warnings }.resolve(tree.entries(), items);
        layout.arrange(items, *window, texts);

        // Only a layout tells which areas need a bar, and a bar takes room from their children.
        let mut has_bars = false;
        for index in 0..items.len() {
            if items[index].scrolls && layout.overflow(index, items) > 0.0 {
                (items[index].gutter, has_bars) = ((GUTTER * scale).round(), true);
            }
        }
        if has_bars {
            layout.arrange(items, *window, texts);
        }
        true
    }

    /// Gives each item its place.
    pub fn scroll(&mut self, state: &WidgetState) {
        self.places.clear();
        for (index, item) in self.items.iter().enumerate() {
            let (mut scrolled_by, mut clip) = (0.0, self.window);
            if let Some(at) = item.parent {
                let (parent, place) = (&self.items[at], self.places[at]);
                scrolled_by =
                    place.scrolled_by + if item.anchor.is_none() { place.offset } else { 0.0 };
                let inside = || place.rect.shrunk(Vec2::splat(parent.border)).snapped();
                clip = if parent.scrolls { inside().within(place.clip) } else { place.clip };
            }
            let wished = self.widget(index).and_then(|widget| state.scrolls.get(&widget.id));
            let offset = wished.map_or(0.0, |it| (it * self.scale).round().min(self.reach(index)));
            let rect = self.layout.rect(index).moved(vec2(0.0, -scrolled_by));
            self.places.push(ScrolledRect { rect, clip, scrolled_by, offset });
        }
    }

    pub fn widget(&self, index: usize) -> Option<&Widget> {
        self.tree.entries()[index].widget.as_ref()
    }

    /// An entry, its parent, and so on to its root.
    pub fn self_and_ancestors(&self, index: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(index), |&at| self.tree.entries()[at].parent)
    }

    /// How far an item can be scrolled.
    pub fn reach(&self, index: usize) -> f32 {
        if self.items[index].scrolls { self.layout.overflow(index, &self.items) } else { 0.0 }
    }

    /// The groove and the thumb of an item's scroll bar, if it has one.
    pub fn bar(&self, index: usize) -> Option<(Rect, Rect)> {
        let reach = Some(self.reach(index)).filter(|reach| *reach > 0.0)?;
        let ScrolledRect { rect, offset, .. } = self.places[index];
        let inside = rect.shrunk(self.items[index].inset);
        let groove = inside.between(inside.max.x - (BAR_WIDTH * self.scale).round(), inside.max.x);
        let (length, seen) = (groove.size().y, rect.size().y);
        let thumb = (length * seen / (seen + reach)).max(SHORTEST_THUMB * self.scale).min(length);
        let top = groove.min + Vec2::Y * (length - thumb) * offset / reach;
        Some((groove, Rect::new(top, groove.size().with_y(thumb))))
    }

    /// The ends of the way that the middle of a slider's knob goes along the track at `index`.
    pub fn travel(&self, index: usize) -> (f32, f32) {
        let way = self.places[index].rect.shrunk(Vec2::X * self.items[index].line() / 2.0);
        (way.min.x, way.max.x)
    }

    /// Where the text is, if the item is a text field's control. It moves to keep the caret seen.
    pub fn field(&mut self, index: usize, state: &WidgetState) -> Option<FieldLayout> {
        let (item, entry) = (&self.items[index], &self.tree.entries()[index]);
        let (&Visual::Field(id), Content::Part(Part::Field(text))) = (&item.visual, &entry.content)
        else {
            return None;
        };
        let (rect, padding) = (self.places[index].rect, Vec2::X * item.em * FIELD_PADDING);
        let inside = rect.shrunk(padding).snapped();
        let window = Rect { min: inside.min - padding.x / 2.0, max: inside.max + padding.x / 2.0 };
        let mut field =
            FieldLayout { window: window.snapped(), origin: inside.min, shift: 0.0, caret: None };
        if state.focus == Some(self.widget(item.parent?)?.id) {
            let Caret { shift, is_picking_letter, .. } = state.caret;
            let [head, mut tail] = state.caret.bytes(text);
            if is_picking_letter {
                tail = text.floor_char_boundary(head.saturating_sub(1));
            }
            let [head, tail, end] = [head, tail, text.len()].map(|it| self.texts.caret_x(id, it));
            let (room, length) = (inside.size().x, self.texts.widths(id).full.max(end));
            let shift = (shift * self.scale).min(length - room).max(head - room).min(head);
            field.shift = shift.max(0.0).round();
            field.origin.x -= field.shift;
            field.caret = Some([head, tail].map(|x| field.origin.x + x));
        }
        Some(field)
    }
}
