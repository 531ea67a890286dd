//! Changes values in JSON text, and as little else of it as can be.

use std::ops::Range;

use kineo_graph::editing::json::{self, Json, Key, Value};

use super::layout::{self, has_break, indent_at, span};
use super::style::Style;
use super::values::{are_alike, field, find, index, number};

/// The text of one value. A call whose path leads nowhere does nothing.
pub struct Patch<'a> {
    pub text: String,
    pub style: &'a Style,
    /// That of its first line.
    pub indent: &'a str,
}

type Splice = (Range<usize>, String);

fn join(path: &[Key], key: Key) -> Vec<Key> {
    [path, &[key]].concat()
}

/// Whether `written` may be how the file spells `value`, item for item. A set may be in another order.
fn spells(written: &Json, value: &Json) -> bool {
    match (&written.value, &value.value) {
        (Value::List(a), Value::List(b)) => {
            let is_opaque_color = a.len() == 3 && b.len() == 4;
            (a.len() == b.len() || is_opaque_color) && a.iter().zip(b).all(|(a, b)| spells(a, b))
        }
        (Value::Object(fields), Value::Object(_)) => {
            fields.iter().all(|(key, a)| value.get(key).is_none_or(|b| spells(a, b)))
        }
        (Value::Object(_), Value::List(_)) => true,
        (Value::Number(_), Value::Number(_)) => {
            number(written).map(|it| it as f32) == number(value).map(|it| it as f32)
        }
        _ => are_alike(written, value),
    }
}

impl Patch<'_> {
    /// What the text has at a path.
    pub fn get(&self, path: &[Key]) -> Option<Json<'static>> {
        find(&json::parse(&self.text).ok()?, path).map(Json::to_static)
    }

    /// Makes the splices that `plan` gives for the value at `path`. They must be in order.
    fn edit(&mut self, path: &[Key], plan: impl FnOnce(&Self, &Json) -> Vec<Splice>) {
        let root = json::parse(&self.text).ok();
        let splices = root.as_ref().and_then(|root| find(root, path)).map(|json| plan(self, json));
        drop(root);
        splices
            .into_iter()
            .flatten()
            .rev()
            .for_each(|(range, new)| self.text.replace_range(range, &new));
    }

    fn indent_at(&self, at: usize) -> &str {
        indent_at(&self.text, at).unwrap_or(self.indent)
    }

    /// Gives the value at `path`, which the text stands for or leaves out, its `new` form.
    pub fn change(&mut self, path: &[Key], old: &Json, new: &Json) {
        if are_alike(old, new) {
            return;
        }
        let Some(written) = self.get(path) else { return self.set(path, new) };
        match (&written.value, &old.value, &new.value) {
            (Value::Object(_), Value::Object(before), Value::Object(after)) => {
                let gone = before.iter().filter(|(key, _)| new.get(key).is_none());
                for (key, value) in after {
                    match old.get(key) {
                        Some(was) => self.change(&join(path, field(key)), was, value),
                        None => self.set(&join(path, field(key)), value),
                    }
                }
                gone.for_each(|(key, _)| self.remove(&join(path, field(key))));
            }
            // A vector or a colour that is written with names.
            (Value::Object(_), Value::List(before), Value::List(after))
                if before.len() == after.len() =>
            {
                let names = if written.get("r").is_some() {
                    ["r", "g", "b", "a"]
                } else {
                    ["x", "y", "z", "w"]
                };
                for (name, (was, value)) in names.into_iter().zip(before.iter().zip(after)) {
                    self.change(&join(path, field(name)), was, value);
                }
            }
            (Value::List(_), Value::List(before), Value::List(after)) if spells(&written, old) => {
                self.change_items(path, before, after);
            }
            _ => self.set(path, new),
        }
    }

    fn change_items(&mut self, path: &[Key], before: &[Json], after: &[Json]) {
        let is_same = |(a, b): &(&Json, &Json)| are_alike(a, b);
        let start = before.iter().zip(after).take_while(is_same).count();
        let end = before[start..]
            .iter()
            .rev()
            .zip(after[start..].iter().rev())
            .take_while(is_same)
            .count();
        let (before, after) =
            (&before[start..before.len() - end], &after[start..after.len() - end]);
        for (at, value) in after.iter().enumerate() {
            match before.get(at) {
                Some(was) => self.change(&join(path, index(start + at)), was, value),
                None => self.insert(path, start + at, None, value),
            }
        }
        (after.len()..before.len())
            .rev()
            .for_each(|at| self.remove(&join(path, index(start + at))));
    }

    /// Replaces the value at `path`, or adds it to the object or the list that is there.
    pub fn set(&mut self, path: &[Key], value: &Json) {
        match (self.get(path), path) {
            (Some(written), _) if are_alike(&written, value) => {}
            (Some(_), _) => self.edit(path, |it, old| {
                vec![(span(old), it.style.print(value, it.indent_at(old.at as usize)))]
            }),
            (None, [parent @ .., Key::Field(key)]) => {
                // Where the keys are sorted, it goes among them.
                let object = self.get(parent).unwrap_or(Value::Null.into());
                let fields = object.fields().unwrap_or_default();
                let is_sorted = fields.is_sorted_by_key(|(key, _)| key);
                let at = fields.iter().position(|(other, _)| is_sorted && **other > **key);
                self.insert(parent, at.unwrap_or(fields.len()), Some(key), value);
            }
            (None, [parent @ .., Key::Index(at)]) => self.insert(parent, *at as usize, None, value),
            (None, []) => {}
        }
    }

    /// Adds an item to a list, or with a `key` a field to an object, before the one at `at`.
    pub fn insert(&mut self, path: &[Key], at: usize, key: Option<&str>, value: &Json) {
        self.edit(path, |it, container| {
            let (text, style, items) = (&it.text, it.style, layout::items(&it.text, container));
            let written = |indent: &str| {
                let key = key.map_or(String::new(), |key| style.print(&Json::text(key), "") + ": ");
                key + &style.print(value, indent)
            };
            let Some(neighbour) = items.get(at).or(items.last()) else {
                let (inside, indent) = (
                    container.at as usize + 1..container.end as usize - 1,
                    it.indent_at(container.at as usize),
                );
                let is_short =
                    key.is_none() && matches!(value.value, Value::Number(_) | Value::Bool(_));
                let deeper = [indent, &style.unit].concat();
                return match text[inside.clone()].trim() {
                    "" if is_short => vec![(inside, written(""))],
                    "" => vec![(
                        inside,
                        style.line(&deeper) + &written(&deeper) + &style.line(indent),
                    )],
                    _ => {
                        vec![(inside.start..inside.start, style.line(&deeper) + &written(&deeper))]
                    }
                };
            };
            let (indent, lead) =
                (it.indent_at(neighbour.body.start), &text[neighbour.start..neighbour.body.start]);
            let is_on_own_line =
                has_break(lead) || text[neighbour.body.end..neighbour.end].contains('/');
            let lead = if is_on_own_line { style.line(indent) } else { " ".into() };
            match (at < items.len(), neighbour.comma) {
                (true, _) if !has_break(&text[neighbour.start..neighbour.body.start]) => {
                    vec![(neighbour.body.start..neighbour.body.start, written(indent) + ", ")]
                }
                (true, _) => {
                    vec![(neighbour.start..neighbour.start, lead + &written(indent) + ",")]
                }
                (false, Some(_)) => {
                    vec![(neighbour.end..neighbour.end, lead + &written(indent) + ",")]
                }
                (false, None) => vec![
                    (neighbour.body.end..neighbour.body.end, ",".into()),
                    (neighbour.end..neighbour.end, lead + &written(indent)),
                ],
            }
        });
    }

    /// Takes out an item or a field. The comments around it stay.
    pub fn remove(&mut self, path: &[Key]) {
        let [parent @ .., key] = path else { return };
        self.edit(parent, |it, container| {
            let (text, items) = (&it.text, layout::items(&it.text, container));
            let at = match key {
                Key::Index(at) => Some(*at as usize),
                Key::Field(key) => {
                    container.fields().unwrap_or_default().iter().position(|it| it.0 == **key)
                }
            };
            let Some((at, item)) = at.and_then(|at| Some((at, items.get(at)?))) else {
                return Vec::new();
            };
            let inside = container.at as usize + 1..container.end as usize - 1;
            let has_comment = |range: Range<usize>| text[range].contains('/');
            if items.len() == 1
                && !has_comment(inside.start..item.body.start)
                && !has_comment(item.body.end..inside.end)
            {
                return vec![(inside, String::new())];
            }
            let mut splices = Vec::new();
            if let (None, Some(comma)) =
                (item.comma, at.checked_sub(1).and_then(|at| items[at].comma))
            {
                splices.push((comma..comma + 1, String::new()));
            }
            // A line that goes takes its line break with it, unless a comment still needs that.
            let (lead, after) =
                (&text[item.start..item.body.start], item.comma.map_or(item.body.end, |it| it + 1));
            let ends_line = text[after..].trim_start_matches([' ', '\t']).starts_with(['\n', '\r']);
            let start = if ends_line || !has_break(lead) {
                item.start + lead.trim_end().len()
            } else {
                item.body.start
            };
            let spaces = text[after..].len() - text[after..].trim_start_matches([' ', '\t']).len();
            let end = after
                + if start == item.body.start && (at == 0 || has_break(lead)) { spaces } else { 0 };
            let between =
                item.comma.map(|comma| &text[item.body.end..comma]).filter(|it| it.contains('/'));
            splices.push((start..end, between.unwrap_or_default().into()));
            splices
        });
    }

    /// Gives a field another key.
    pub fn rename(&mut self, path: &[Key], old: &str, new: &str) {
        self.edit(path, |it, object| {
            let at = object.fields().unwrap_or_default().iter().position(|(key, _)| key == old);
            let start = at.map(|at| layout::items(&it.text, object)[at].body.start);
            let quoted = |key| it.style.print(&Json::text(key), "");
            let start = start.filter(|start| it.text[*start..].starts_with(&quoted(old)));
            Vec::from_iter(start.map(|start| (start..start + quoted(old).len(), quoted(new))))
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The text after a change from one whole value to another.
    fn changed(text: &str, old: &str, new: &str) -> String {
        let style = Style::of(text, &json::parse(text).unwrap());
        let mut patch = Patch { text: text.into(), style: &style, indent: "" };
        patch.change(&[], &json::parse(old).unwrap(), &json::parse(new).unwrap());
        patch.text
    }

    #[test]
    fn only_the_number_that_changes_is_written_again() {
        let (old, new) = (r#"{"a": [1.0, 2.0, 3.0, 1.0]}"#, r#"{"a": [1.0, 5.5, 3.0, 1.0]}"#);
        for (text, expected) in [
            (r#"{"a":[1,2e0 /* up */,3], "b":7}"#, r#"{"a":[1,5.5 /* up */,3], "b":7}"#),
            (r#"{"a": {"r": 1, "g": 2, "b": 3}}"#, r#"{"a": {"r": 1, "g": 5.5, "b": 3}}"#),
            (r#"{"b": 7}"#, r#"{"a": [1.0, 5.5, 3.0, 1.0], "b": 7}"#),
        ] {
            assert_eq!(changed(text, old, new), expected);
        }
    }

    #[test]
    fn a_new_field_has_the_files_line_ends_and_indent_and_leaves_comments_with_their_own() {
        let text = "{\r\n\t\"a\": 1, // one\r\n\t// of c\r\n\t\"c\": 3 // three\r\n}";
        let expected = "{\r\n\t\"a\": 1, // one\r\n\t\"b\": {\r\n\t\t\"x\": 2\r\n\t},\r\n\t// of c\r\n\t\"c\": 3, // three\r\n\t\"d\": 4\r\n}";
        assert_eq!(changed(text, "{}", r#"{"b": {"x": 2}, "d": 4}"#), expected);
    }

    #[test]
    fn a_field_that_is_removed_leaves_every_comment_and_valid_json() {
        let text = "{\n  // of a\n  \"a\": 1,\n  \"b\": 2, // two\n  \"c\": 3\n}";
        for (old, expected) in [
            (r#"{"a": 1}"#, "{\n  // of a\n  \"b\": 2, // two\n  \"c\": 3\n}"),
            (r#"{"b": 2}"#, "{\n  // of a\n  \"a\": 1,\n  // two\n  \"c\": 3\n}"),
            (r#"{"c": 3}"#, "{\n  // of a\n  \"a\": 1,\n  \"b\": 2 // two\n}"),
        ] {
            assert_eq!(changed(text, old, "{}"), expected);
        }
        assert_eq!(changed("[1, 2, 3]", "[1, 2, 3]", "[2, 3]"), "[2, 3]");
        assert_eq!(changed("[1, 2, 3]", "[1, 2, 3]", "[1, 3]"), "[1, 3]");
    }

    #[test]
    fn a_set_that_is_written_in_another_order_is_replaced_whole() {
        assert_eq!(changed("[3, 1]", "[1, 3]", "[2, 3]"), "[2, 3]");
    }
}
