//! A tree to text: sorted keys, a field a line, and short vectors on one.

use std::fmt::Write;

use super::{Json, Value};

/// Lines are indented no further, or a deep file would grow a thousandfold as it is written.
const DEEPEST_INDENT: usize = 64;

/// Appends a value whose first line is already indented `depth` levels.
pub fn print(json: &Json, depth: usize, out: &mut String) {
    let short = |item: &Json| matches!(item.value, Value::Number(_) | Value::Bool(_));
    match &json.value {
        Value::Null => out.push_str("null"),
        Value::Bool(truth) => out.push_str(if *truth { "true" } else { "false" }),
        Value::Number(number) => out.push_str(number),
        Value::Text(text) => quote(text, out),
        Value::List(items) if items.len() <= 4 && items.iter().all(short) => {
            out.push('[');
            for (at, item) in items.iter().enumerate() {
                out.push_str(if at == 0 { "" } else { ", " });
                print(item, depth, out);
            }
            out.push(']');
        }
        Value::List(items) => lines(['[', ']'], items.iter().map(|item| (None, item)), depth, out),
        Value::Object(fields) if fields.is_empty() => out.push_str("{}"),
        Value::Object(fields) => {
            let mut sorted: Vec<_> =
                fields.iter().map(|(key, json)| (Some(&**key), json)).collect();
            sorted.sort_by_key(|(key, _)| *key);
            lines(['{', '}'], sorted.into_iter(), depth, out);
        }
    }
}

fn lines<'a>(
    [open, close]: [char; 2],
    entries: impl Iterator<Item = (Option<&'a str>, &'a Json<'a>)>,
    depth: usize,
    out: &mut String,
) {
    let start_line = |out: &mut String, depth| {
        out.push('\n');
        (0..DEEPEST_INDENT.min(depth)).for_each(|_| out.push_str("  "));
    };
    for (at, (key, json)) in entries.enumerate() {
        out.push(if at == 0 { open } else { ',' });
        start_line(out, depth + 1);
        if let Some(key) = key {
            quote(key, out);
            out.push_str(": ");
        }
        print(json, depth + 1, out);
    }
    start_line(out, depth);
    out.push(close);
}

fn quote(text: &str, out: &mut String) {
    out.push('"');
    for letter in text.chars() {
        match letter {
            '"' | '\\' => out.extend(['\\', letter]),
            '\n' => out.push_str("\\n"),
            '\t' => out.push_str("\\t"),
            _ if letter.is_control() => _ = write!(out, "\\u{:04x}", u32::from(letter)),
            _ => out.push(letter),
        }
    }
    out.push('"');
}
