//! Where the items of a list or an object are in valid JSON, and which comments go with each.

use std::ops::Range;

use jsonc_parser::{Scanner, ScannerOptions};
use kineo_graph::editing::json::{Json, Value};

/// One item, or one field. Together they cover all between the brackets but what follows the last.
#[derive(Clone, Debug)]
pub struct Item {
    /// Where the space and the comments before it start.
    pub start: usize,
    /// Its key and its value.
    pub body: Range<usize>,
    pub comma: Option<usize>,
    /// After its comma, and after any comment on the rest of that line.
    pub end: usize,
}

pub fn span(json: &Json) -> Range<usize> {
    json.at as usize..json.end as usize
}

fn comment_end(text: &str, at: usize) -> usize {
    let mut scanner = Scanner::new(&text[at..], &ScannerOptions::default());
    _ = scanner.scan();
    at + scanner.token_end().max(1)
}

/// The next token that is not a comment.
fn next_token(text: &str, mut at: usize) -> usize {
    loop {
        match text.as_bytes().get(at) {
            Some(b' ' | b'\t' | b'\n' | b'\r') => at += 1,
            Some(b'/') => at = comment_end(text, at),
            _ => return at,
        }
    }
}

/// Past the comments that end the line, if nothing else follows them on it.
fn rest_of_line(text: &str, start: usize) -> usize {
    let (mut at, mut end) = (start, start);
    loop {
        match text.as_bytes().get(at) {
            Some(b' ' | b'\t') => at += 1,
            Some(b'/') => {
                at = comment_end(text, at);
                end = at;
            }
            Some(b'\n' | b'\r') => return end,
            _ => return start,
        }
    }
}

pub fn items(text: &str, container: &Json) -> Vec<Item> {
    let mut start = container.at as usize + 1;
    let item = |value: &Json| {
        let (body, next) =
            (next_token(text, start)..value.end as usize, next_token(text, value.end as usize));
        let comma = (text.as_bytes()[next] == b',').then_some(next);
        let end = rest_of_line(text, comma.map_or(body.end, |comma| comma + 1));
        Item { start: std::mem::replace(&mut start, end), body, comma, end }
    };
    match &container.value {
        Value::List(values) => values.iter().map(item).collect(),
        Value::Object(fields) => fields.iter().map(|(_, value)| value).map(item).collect(),
        _ => Vec::new(),
    }
}

pub fn has_break(text: &str) -> bool {
    text.contains(['\n', '\r'])
}

/// The spaces that start the line that `at` is on, unless that is the text's first.
pub fn indent_at(text: &str, at: usize) -> Option<&str> {
    let line = &text[text[..at].rfind(['\n', '\r'])? + 1..];
    Some(&line[..line.len() - line.trim_start_matches([' ', '\t']).len()])
}
