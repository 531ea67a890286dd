//! Editing a text field: by keys, by the mouse, and letter by letter with a pad.

use std::ops::Range;

use glam::{Vec2, vec2};
use kineo_core::input::typing::typing;
use kineo_core::ui::widget::{Kind, breaks_line};
use kineo_core::{Input, UiEvent};
use unicode_segmentation::UnicodeSegmentation;

use super::Widgets;
use super::history::Edit;
use super::navigation_keys::{Action, KeyPress, is_shortcut};
use super::registry::Member;
use crate::layout::item::Visual;

/// What a text field asks of the host.
#[derive(Debug, PartialEq)]
pub enum ClipboardRequest {
    /// To put this on the clipboard.
    Copy(String),
    /// To give a later Input what is on it.
    Paste,
}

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
    pub(super) fn text_of(&self, member: Member) -> Option<String> {
        let text = self.surface.tree.entries()[member.control?].content.text()?.words;
        let edited = self.events.iter().rev().find_map(|event| match event {
            UiEvent::Edited(id, text) if *id == member.id => Some(text.as_str()),
            _ => None,
        });
        Some(edited.unwrap_or(text).into())
    }

    fn has_lines(&self, member: Member) -> bool {
        let visual = member.control.map(|control| &self.surface.items[control].visual);
        matches!(visual, Some(Visual::Field { lines: Some(_), .. }))
    }

    /// What the text fields have asked of the clipboard since the last call.
    pub fn take_clipboard_request(&mut self) -> Option<ClipboardRequest> {
        self.clipboard_request.take()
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
    pub(super) fn replace(
        &mut self,
        member: Member,
        text: &str,
        old: Range<usize>,
        new: &str,
        edit: Edit,
    ) {
        let &Kind::TextField { max_chars } = self.kind(member) else { return };
        let (before, after, has_lines) =
            (&text[..old.start], &text[old.end..], self.has_lines(member));
        let room = max_chars.saturating_sub(before.chars().count() + after.chars().count());
        let new = if has_lines { new } else { new.trim_end_matches(['\r', '\n']) };
        let new = new.chars().filter_map(|letter| match letter {
            '\n' if has_lines => Some(letter),
            '\n' | '\t' => Some(' '),
            _ => Some(letter).filter(|letter| !breaks_line(*letter)),
        });
        let edited: String = before.chars().chain(new.take(room)).chain(after.chars()).collect();
        let caret = self.state.caret;
        self.state.caret.place(text, old.end, false);
        if edited != text {
            self.history.note(edit, (text, caret), self.state.caret.head);
            self.report_edit(member, edited);
        }
    }

    fn report_edit(&mut self, member: Member, edited: String) {
        self.events.retain(|it| !matches!(it, UiEvent::Edited(id, _) if *id == member.id));
        self.events.push(UiEvent::Edited(member.id, edited));
    }

    pub(super) fn type_text(&mut self, input: &Input) {
        let typed = if is_shortcut(input) { "" } else { input.text() };
        for (new, edit) in [(typing(input).pasted.as_str(), Edit::Other), (typed, Edit::Type)] {
            if !new.is_empty()
                && let Some(member) = self.focused()
                && let Some(text) = self.text_of(member)
            {
                self.state.caret.is_picking_letter = false;
                if new.starts_with(' ') {
                    self.history.end_run();
                }
                self.replace(member, &text, self.selection(&text), new, edit);
                self.reveal_focus();
            }
        }
    }

    /// Puts the caret at the pointer.
    pub(super) fn point_at_text(&mut self, member: Member, selects: bool) {
        let pointer = self.pointer * self.scale;
        self.move_caret(member, selects, |_, _| pointer);
    }

    /// Puts the caret at a place on the screen, which `aim` finds from the caret's middle and the
    /// height of a line. Tells whether that is inside the text's lines.
    fn move_caret(
        &mut self,
        member: Member,
        selects: bool,
        aim: impl FnOnce(Vec2, f32) -> Vec2,
    ) -> bool {
        let Some((control, text)) = member.control.zip(self.text_of(member)) else { return false };
        let Some(field) = self.surface.field(control, &self.state, None) else { return false };
        let line = self.surface.items[control].line();
        let Some(at) = field.caret.map(|caret| aim(caret.center(), line)) else { return false };
        let (shaped, at) = (self.surface.texts.get_mut(field.text), at - field.origin);
        let (byte, end) =
            (shaped.byte_at(field.width, at), shaped.caret(field.width, shaped.words.len()));
        let mut starts = text.grapheme_indices(true).map(|(at, _)| at);
        self.state.caret.place(&text, starts.find(|at| *at >= byte).unwrap_or(text.len()), selects);
        (self.state.caret.shift, self.state.caret.is_picking_letter) =
            (field.shift / self.scale, false);
        (0.0..end.max.y).contains(&at.y)
    }

    /// The keys that mean something else in a text area. Gives whether it has a use for one.
    fn edit_lines(&mut self, member: Member, text: &str, key_press: KeyPress) -> Option<bool> {
        let KeyPress { action, is_from_pad, shift, control, .. } = key_press;
        let sign = if matches!(action, Action::Down | Action::End) { 1.0 } else { -1.0 };
        Some(match action {
            _ if is_from_pad || control || !self.has_lines(member) => return None,
            Action::Accept => {
                self.replace(member, text, self.selection(text), "\n", Edit::Other);
                true
            }
            // From the first line or the last, the focus moves on.
            Action::Up | Action::Down => {
                self.move_caret(member, shift, |at, line| at + Vec2::Y * sign * line) || shift
            }
            Action::Home | Action::End => {
                self.move_caret(member, shift, |at, _| vec2(sign * 1e6, at.y));
                true
            }
            _ => return None,
        })
    }

    /// Tells whether the widget is a text field that has a use for the key press.
    pub(super) fn edit(&mut self, member: Member, key_press: KeyPress) -> bool {
        let Some(text) = self.text_of(member) else { return false };
        if let Some(is_used) = self.edit_lines(member, &text, key_press) {
            return is_used;
        }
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
                self.replace(member, &text, letter, &LETTERS[at..=at], Edit::Type);
            }
            Action::Right if caret.is_picking_letter && head == text.len() => {
                self.replace(member, &text, head..head, &LETTERS[..1], Edit::Type);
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
            Action::Copy | Action::Cut if selection.is_empty() => {}
            Action::Copy | Action::Cut => {
                self.clipboard_request =
                    Some(ClipboardRequest::Copy(text[selection.clone()].into()));
                if action == Action::Cut {
                    self.replace(member, &text, selection, "", Edit::Other);
                }
            }
            Action::Paste => self.clipboard_request = Some(ClipboardRequest::Paste),
            Action::Undo | Action::Redo => {
                if let Some((other, there)) =
                    self.history.travel((text, *caret), action == Action::Redo)
                {
                    *caret = there;
                    self.report_edit(member, other);
                }
            }
            Action::Backspace | Action::Delete => {
                let old =
                    if selection.is_empty() { head.min(next)..head.max(next) } else { selection };
                self.replace(member, &text, old, "", Edit::Erase);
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
