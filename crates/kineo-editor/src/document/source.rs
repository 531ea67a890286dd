//! The text of one entity, without that of its children.

use std::ops::Range;
use std::sync::Arc;

use kineo_graph::editing::json::{self, Json, Value};

use crate::text::layout::{self, Item, indent_at, span};
use crate::text::style::Style;

/// It is printed as `lead`, `head`, the children, `close`, `tail`, `gap`, a comma if one is due, and
/// `trail`. Until it is edited, these are parts of the file's own text.
#[derive(Clone)]
pub struct Source {
    text: Arc<str>,
    lead: Range<u32>,
    /// Up to the bracket that opens its children; all of the object if it has no such list.
    head: Range<u32>,
    close: Range<u32>,
    tail: Range<u32>,
    gap: Range<u32>,
    trail: Range<u32>,
    /// Whether a comma follows its last child.
    pub has_last_comma: bool,
}

fn narrow(range: Range<usize>) -> Range<u32> {
    range.start as u32..range.end as u32
}

/// An entity's list of children, if it has one.
pub fn children_of<'a, 't>(object: &'a Json<'t>) -> Option<&'a Json<'t>> {
    object.get("children").filter(|it| matches!(it.value, Value::List(_)))
}

impl Source {
    /// `item` is its place in its container. It also gives its children's.
    pub fn cut(text: &Arc<str>, object: &Json, item: &Item) -> (Source, Vec<Item>) {
        let (own, list) = (span(object), children_of(object));
        let items = list.map_or(Vec::new(), |list| layout::items(text, list));
        let (open, shut) =
            list.map_or((own.end, own.end), |list| (list.at as usize + 1, list.end as usize - 1));
        let source = Source {
            text: text.clone(),
            lead: narrow(item.start..own.start),
            head: narrow(own.start..open),
            close: narrow(items.last().map_or(open, |last| last.end)..shut),
            tail: narrow(shut..own.end),
            gap: narrow(own.end..item.comma.unwrap_or(own.end)),
            trail: narrow(item.comma.map_or(own.end, |comma| comma + 1)..item.end),
            has_last_comma: items.last().is_some_and(|last| last.comma.is_some()),
        };
        (source, items)
    }

    fn piece(&self, range: &Range<u32>) -> &str {
        &self.text[range.start as usize..range.end as usize]
    }

    /// `lead`, `head`, `close`, `tail`, `gap` and `trail`.
    pub fn pieces(&self) -> [&str; 6] {
        [&self.lead, &self.head, &self.close, &self.tail, &self.gap, &self.trail]
            .map(|it| self.piece(it))
    }

    fn of_pieces(&self, pieces: [&str; 6]) -> Source {
        let mut at = 0;
        let [lead, head, close, tail, gap, trail] = pieces.map(|piece| {
            at += piece.len();
            narrow(at - piece.len()..at)
        });
        Source {
            text: pieces.concat().into(),
            lead,
            head,
            close,
            tail,
            gap,
            trail,
            has_last_comma: self.has_last_comma,
        }
    }

    /// Its object, with an empty list for its children.
    pub fn own(&self) -> String {
        self.pieces()[1..4].concat()
    }

    pub fn has_list(&self) -> bool {
        !self.tail.is_empty()
    }

    /// The same with another object, unless that is not valid or has children.
    pub fn with_own(&self, own: &str) -> Option<Source> {
        let object = json::parse(own).ok()?;
        let list = children_of(&object);
        let (open, shut) = list
            .map_or((own.len(), own.len()), |list| (list.at as usize + 1, list.end as usize - 1));
        let [lead, .., gap, trail] = self.pieces();
        let pieces = [lead, &own[..open], &own[open..shut], &own[shut..], gap, trail];
        list.is_none_or(|list| list.items().is_ok_and(<[_]>::is_empty))
            .then(|| self.of_pieces(pieces))
    }

    pub fn with_lead(&self, lead: &str) -> Source {
        let [_, head, close, tail, gap, trail] = self.pieces();
        self.of_pieces([lead, head, close, tail, gap, trail])
    }

    pub fn with_close(&self, close: &str) -> Source {
        let [lead, head, _, tail, gap, trail] = self.pieces();
        self.of_pieces([lead, head, close, tail, gap, trail])
    }

    /// That of the line that it starts on, as far as its own text tells.
    pub fn indent(&self) -> Option<&str> {
        let [lead, head, _, tail, ..] = self.pieces();
        let last = if tail.is_empty() { head } else { tail };
        let closing = indent_at(last, last.len()).filter(|it| last.ends_with(&[it, "}"].concat()));
        indent_at(lead, lead.len()).or(closing)
    }

    pub fn reindented(&self, style: &Style, from: &str, to: &str) -> Source {
        let pieces = self.pieces().map(|piece| style.reindent(piece, from, to));
        self.of_pieces(pieces.each_ref().map(String::as_str))
    }
}
