//! Editing a text field: by keys, by the mouse, and letter by letter with a pad.

use std::ops::Range;

use kineo_core::ui::Content;
use kineo_core::ui::widget::{Kind, Part};
use kineo_core::{Input, UiEvent};
use unicode_segmentation::UnicodeSegmentation;

use super::Widgets;
use super::navigation_keys::{Action, KeyPress, is_shortcut};
use super::registry::Member;
use crate::layout::item::Visual;

/// What a pad turns a letter through.
const LETTERS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_. ";

/// The next place for the caret, before or after a byte: past one letter with its marks, or a word.
fn next_stop(text: &str, byte: usize, forwards: bool, by_word: bool) -> usize {
    let (before, after) = text.split_at(byte);
    match (forwards, by_word) {
        (true, false) => byte + after.graphemes(true).next().map_or(0, str::len),
        (false, false) => byte - before.graphemes(true).next_back().map_or(0, str::len),
        (true, true) => {
            after.unicode_word_indices().next().map_or(text.len(), |(at, it)| byte + at + it.len())
        }
        (false, true) => before.unicode_word_indices().next_back().map_or(0, |(at, _)| at),
    }
}

impl Widgets {
    /// A text field's text, with this step's edits.
    fn text_of(&self, member: Member) -> Option<String> {
        let Content::Part(Part::Field(text)) =
            &self.surface.tree.entries()[member.control?].content
        else {
            return None;
        };
        let edited = self.events.iter().rev().find_map(|event| match event {
            UiEvent::Edited(id, text) if *id == member.id => Some(text),
            _ => None,
        });
        Some(edited.unwrap_or(text).clone())
    }

    fn selection(&self, text: &str) -> Range<usize> {
        let [head, tail] = self.state.caret.bytes(text);
        head.min(tail)..head.max(tail)
    }

    /// How many characters can be typed into the text field that has the focus.
    pub fn room_for_text(&self) -> Option<usize> {
        let member = self.focused()?;
        let &Kind::TextField { max_chars } = self.kind(member) else { return None };
        let mut text = self.text_of(member)?;
        text.replace_range(self.selection(&text), "");
        Some(max_chars.saturating_sub(text.chars().count()))
    }

    /// Puts as much of `new` as fits in the place of `old`, and the caret after it.
    fn replace(&mut self, member: Member, text: &str, old: Range<usize>, new: &str) {
        let &Kind::TextField { max_chars } = self.kind(member) else { return };
        let (before, after) = (&text[..old.start], &text[old.end..]);
        let room = max_chars.saturating_sub(before.chars().count() + after.chars().count());
        let new = new.chars().filter(|letter| !letter.is_control()).take(room);
        let edited: String = before.chars().chain(new).chain(after.chars()).collect();
        self.state.caret.place(text, old.end, false);
        if edited != text {
            self.events.retain(|it| !matches!(it, UiEvent::Edited(id, _) if *id == member.id));
            self.events.push(UiEvent::Edited(member.id, edited));
        }
    }

    pub(super) fn type_text(&mut self, input: &Input) {
        if !input.text().is_empty()
            && !is_shortcut(input)
            && let Some(member) = self.focused()
            && let Some(text) = self.text_of(member)
        {
            self.state.caret.is_picking_letter = false;
            self.replace(member, &text, self.selection(&text), input.text());
            self.reveal_focus();
        }
    }

    /// Puts the caret at the pointer.
    pub(super) fn point_at_text(&mut self, member: Member, selects: bool) {
        if let Some((control, text)) = member.control.zip(self.text_of(member))
            && let Some(field) = self.surface.field(control, &self.state)
            && let Visual::Field(id) = self.surface.items[control].visual
            && self.state.focus == Some(member.id)
        {
            let byte = self.surface.texts.byte_at(id, self.pointer.x * self.scale - field.origin.x);
            let mut starts = text.grapheme_indices(true).map(|(at, _)| at);
            let byte = starts.find(|at| *at >= byte).unwrap_or(text.len());
            self.state.caret.place(&text, byte, selects);
            (self.state.caret.shift, self.state.caret.is_picking_letter) =
                (field.shift / self.scale, false);
        }
    }

    /// Tells whether the widget is a text field that has a use for the key press.
    pub(super) fn edit(&mut self, member: Member, key_press: KeyPress) -> bool {
        let Some(text) = self.text_of(member) else { return false };
        let KeyPress { action, is_from_pad, shift, control, .. } = key_press;
        let ([head, _], selection) = (self.state.caret.bytes(&text), self.selection(&text));
        let forwards = matches!(action, Action::Right | Action::Delete | Action::Down);
        let next = next_stop(&text, head, forwards, control);
        let caret = &mut self.state.caret;
        caret.is_picking_letter &= is_from_pad;
        match action {
            Action::Accept if is_from_pad && !caret.is_picking_letter => {
                caret.is_picking_letter = true;
                caret.place(&text, text.len(), false);
            }
            Action::Accept => {
                caret.is_picking_letter = false;
                self.events.push(UiEvent::Submitted(member.id));
                self.leave_field();
            }
            Action::Back if caret.is_picking_letter => caret.is_picking_letter = false,
            Action::Up | Action::Down if caret.is_picking_letter => {
                let letter = next_stop(&text, head, false, false)..head;
                let now = LETTERS.find(&text[letter.clone()]).filter(|_| !letter.is_empty());
                let turn = if forwards { 1 } else { LETTERS.len() - 1 };
                let at = now.map_or(0, |now| (now + turn) % LETTERS.len());
                self.replace(member, &text, letter, &LETTERS[at..=at]);
            }
            Action::Right if caret.is_picking_letter && head == text.len() => {
                self.replace(member, &text, head..head, &LETTERS[..1]);
            }
            Action::Left | Action::Right if is_from_pad && !caret.is_picking_letter => {
                return false;
            }
            Action::Left | Action::Right if shift || selection.is_empty() => {
                caret.place(&text, next, shift)
            }
            Action::Left => caret.place(&text, selection.start, false),
            Action::Right => caret.place(&text, selection.end, false),
            Action::Home => caret.place(&text, 0, shift),
            Action::End => caret.place(&text, text.len(), shift),
            Action::SelectAll => (caret.head, caret.tail) = (0, text.len()),
            Action::Backspace | Action::Delete => {
                let old =
                    if selection.is_empty() { head.min(next)..head.max(next) } else { selection };
                self.replace(member, &text, old, "");
            }
            Action::Up
            | Action::Down
            | Action::Tab
            | Action::PageUp
            | Action::PageDown
            | Action::Back => {
                return false;
            }
        }
        true
    }
}
