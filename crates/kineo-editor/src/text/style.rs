//! How a file ends and indents its lines, so that what is added to it looks like the rest.

use kineo_graph::editing::json::{self, Json};

use super::layout::indent_at;

#[derive(Clone, Debug, PartialEq)]
pub struct Style {
    /// It is a space in a file of one line.
    pub newline: &'static str,
    pub unit: String,
}

impl Style {
    pub fn of(text: &str, root: &Json) -> Style {
        let (text, fields) = (&text[..root.end as usize], root.fields().unwrap_or_default());
        let inside = &text[root.at as usize..];
        let newline = match inside.find(['\n', '\r']).map(|at| &inside[at..]) {
            Some(rest) if rest.starts_with("\r\n") => "\r\n",
            Some(rest) if rest.starts_with('\r') => "\r",
            None if !fields.is_empty() => return Style { newline: " ", unit: String::new() },
            _ => "\n",
        };
        let indents = fields.iter().filter_map(|(_, value)| indent_at(text, value.at as usize));
        Style {
            newline,
            unit: indents
                .filter(|it| !it.is_empty())
                .min_by_key(|it| it.len())
                .unwrap_or("  ")
                .into(),
        }
    }

    /// What starts a line.
    pub fn line(&self, indent: &str) -> String {
        [self.newline, if self.newline == " " { "" } else { indent }].concat()
    }

    /// A value that starts on a line with this indent.
    pub fn print(&self, value: &Json, indent: &str) -> String {
        let mut printed = String::new();
        json::print(value, 0, &mut printed);
        let lines = printed.split('\n').map(|line| {
            let words = line.trim_start_matches(' ');
            self.unit.repeat((line.len() - words.len()) / 2) + words
        });
        Vec::from_iter(lines).join(&self.line(indent))
    }

    /// Text that is moved from under one indent to under another, perhaps from another file.
    pub fn reindent(&self, text: &str, from: &str, to: &str) -> String {
        let mut lines = text.split("\r\n").flat_map(|part| part.split(['\n', '\r']));
        // A comment may need its line to end.
        let newline = if self.newline == " " { "\n" } else { self.newline };
        let first = lines.next().unwrap_or_default().to_owned();
        let mut lines = lines.peekable();
        std::iter::from_fn(|| lines.next().map(|line| (line, lines.peek().is_some()))).fold(
            first,
            |all, (line, goes_on)| {
                let indent = if line.is_empty() && goes_on { "" } else { to };
                all + newline
                    + indent
                    + line.strip_prefix(from).unwrap_or(line.trim_start_matches([' ', '\t']))
            },
        )
    }
}
