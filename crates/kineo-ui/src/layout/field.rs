//! Where the text, the caret and the selection of a text field are.

use glam::Vec2;
use kineo_assets::Library;
use kineo_core::Warnings;
use kineo_core::text::Styled;

use crate::layout::item::Visual;
use crate::layout::rect::Rect;
use crate::layout::surface::Surface;
use crate::text::TextId;
use crate::text::shaped::ONE_LINE;
use crate::widgets::state::WidgetState;

/// Between a text field's edge and its text, in font sizes.
const FIELD_PADDING: f32 = 0.4;

pub struct FieldLayout {
    /// Its text, with what the input method is composing, and the width that it wraps at.
    pub text: TextId,
    pub width: f32,
    /// What the text is seen through.
    pub window: Rect,
    /// The text's top left corner.
    pub origin: Vec2,
    /// How far left and up that is of where it would be in a field that is large enough.
    pub shift: Vec2,
    /// If it has the focus. It has no width.
    pub caret: Option<Rect>,
    /// What is selected, or else what is being composed.
    pub marked: Vec<Rect>,
}

impl Surface {
    /// Where the text is, if the item is a text field's control. It moves to keep the caret seen. With
    /// no `library` to shape it with, what is being composed is left out.
    pub fn field(
        &mut self,
        index: usize,
        state: &WidgetState,
        library: Option<&Library>,
    ) -> Option<FieldLayout> {
        let item = &self.items[index];
        let Visual::Field { id, lines } = item.visual else { return None };
        let words = self.tree.entries()[index].content.text()?.words;
        let (rect, padding) = (self.places[index].rect, Vec2::X * item.em * FIELD_PADDING);
        let inside = rect.shrunk(padding).snapped();
        let window = Rect { min: inside.min - padding / 2.0, max: inside.max + padding / 2.0 };
        let window =
            if lines.is_some() { window } else { window.shrunk(-Vec2::Y * padding.x / 2.0) };
        let width = lines.map_or(ONE_LINE, |_| inside.size().x);
        let mut field = FieldLayout {
            text: id,
            width,
            window: window.snapped(),
            origin: inside.min,
            shift: Vec2::ZERO,
            caret: None,
            marked: Vec::new(),
        };
        if state.focus.is_none() || state.focus != self.tree.id(item.parent?) {
            return Some(field);
        }
        let [mut head, mut tail] = state.caret.bytes(words);
        if state.caret.is_picking_letter {
            tail = words.floor_char_boundary(head.saturating_sub(1));
        }
        if let Some(library) = library.filter(|_| !state.composing.is_empty()) {
            let (before, after) = (&words[..head.min(tail)], &words[head.max(tail)..]);
            let (shown, format) =
                ([before, &state.composing, after].concat(), self.texts.get(id).format);
            field.text =
                self.texts.shape(Styled::plain(&shown), format, library, &mut Warnings::default());
            self.texts.release(field.text);
            (tail, head) = (before.len(), before.len() + state.composing.len());
        }
        let scale = self.scale();
        let text = self.texts.get_mut(field.text);
        let (caret, end) = (text.caret(width, head), text.caret(width, text.words.len()));
        let size = Vec2::new(text.widths.full.max(end.max.x), text.height(width).max(end.max.y));
        let (room, axis) = (inside.size(), if lines.is_some() { Vec2::Y } else { Vec2::X });
        let shift =
            (state.caret.shift * scale).min(size - room).max(caret.max - room).min(caret.min);
        field.shift = shift.max(Vec2::ZERO).round() * axis;
        field.origin -= field.shift;
        field.caret = Some(caret.moved(field.origin));
        field.marked = text.cover(width, head.min(tail)..head.max(tail));
        field.marked.iter_mut().for_each(|rect| *rect = rect.moved(field.origin));
        Some(field)
    }
}
