//! Readies pasted entities for the file: gives them ids and names that are free, and has the
//! references among them follow.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use kineo_graph::editing::json::{self, Json, Key, Value};
use kineo_graph::editing::probe::Kind;
use kineo_graph::editing::{self, OVERRIDES};

use super::Level;
use crate::document::source::children_of;
use crate::project::Project;
use crate::text::layout::{self, span};
use crate::text::values::{field, index, integer, items, type_id};

/// From here on, a number that equals an id is a reference whatever its type, as when a game copies.
const UNMISTAKABLE: i128 = 1 << 24;

struct Renewal<'a> {
    text: &'a str,
    project: &'a Project,
    ids: HashMap<i128, u64>,
    splices: Vec<(Range<usize>, String)>,
}

fn entities<'a, 't>(list: Option<&'a Json<'t>>, all: &mut Vec<&'a Json<'t>>) {
    for entity in items(list) {
        all.push(entity);
        entities(children_of(entity), all);
    }
}

impl Level {
    /// `text` is a list of entities. It fails if they would not load.
    pub(super) fn with_free_ids(
        &mut self,
        text: &str,
        project: &Project,
    ) -> Result<String, String> {
        let refusal =
            |cause: &dyn std::fmt::Display| format!("that is no entity of a scene file: {cause}");
        let root = json::parse(text).map_err(|fault| refusal(&fault))?;
        for entity in items(Some(&root)) {
            (project.types.graph)(text, entity)
                .map_err(|error| refusal(&editing::cause(&error)))?;
        }
        let mut all = Vec::new();
        entities(Some(&root), &mut all);
        if all.is_empty() {
            return Err("there is nothing to paste".into());
        }
        let mut renewal = Renewal { text, project, ids: HashMap::default(), splices: Vec::new() };
        let (mut seen, mut names, mut counts) =
            (HashSet::default(), HashSet::default(), HashMap::default());
        for entity in &all {
            let objects = [*entity].into_iter().chain(items(entity.get("behaviours")));
            for (json, id) in objects
                .filter_map(|it| it.get("instanceID"))
                .filter_map(|it| Some((it, integer(it)?)))
            {
                let is_repeat = !seen.insert(id);
                if id != 0 && (is_repeat || self.mirror.graph.resolve((id as u64).into()).is_some())
                {
                    let new = self.new_id();
                    renewal.ids.extend((!is_repeat).then_some((id, new)));
                    renewal.splices.push((span(json), new.to_string()));
                }
            }
            if let Some((json, name)) = entity.get("name").and_then(|it| Some((it, it.str().ok()?)))
            {
                let is_free =
                    |name: &str| self.mirror.graph.node(name).is_none() && !names.contains(name);
                let free = if name.is_empty() || is_free(name) {
                    name.into()
                } else {
                    numbered(name, &mut counts, is_free)
                };
                renewal.splices.extend(
                    (free != name)
                        .then(|| (span(json), self.tree.style.print(&Json::text(&*free), ""))),
                );
                names.insert(free);
            }
        }
        all.iter().for_each(|entity| renewal.follow_entity(entity));
        // The `version` of a whole file's root would be an unknown field here.
        for entity in items(Some(&root)) {
            let at =
                entity.fields().unwrap_or_default().iter().position(|(key, _)| key == "version");
            if let Some((at, fields)) = at.map(|at| (at, layout::items(text, entity))) {
                let start =
                    if at > 0 && fields[at].comma.is_none() { fields[at - 1].comma } else { None };
                let end = fields[at].comma.map_or(fields[at].body.end, |comma| comma + 1);
                renewal.splices.extend(start.map(|comma| (comma..comma + 1, String::new())));
                let lead = text[fields[at].start..fields[at].body.start].contains('/');
                renewal.splices.push((
                    if lead { fields[at].body.start } else { fields[at].start }..end,
                    String::new(),
                ));
            }
        }
        renewal.splices.sort_by_key(|(range, _)| range.start);
        let (mut new, mut at) = (String::new(), 0);
        for (range, words) in renewal.splices {
            new.extend([&text[at..range.start], &words]);
            at = range.end;
        }
        Ok(new + &text[at..])
    }
}

/// `tree 2` for `tree`, and `tree 3` for `tree 2`.
fn numbered(
    name: &str,
    counts: &mut HashMap<String, u64>,
    is_free: impl Fn(&str) -> bool,
) -> String {
    let split = name
        .rsplit_once(' ')
        .and_then(|(stem, count)| Some((stem, u64::from(count.parse::<u32>().ok()?))));
    let (stem, least) = split.unwrap_or((name, 1));
    let count = counts.entry(stem.into()).or_insert(least);
    loop {
        *count += 1;
        let name = format!("{stem} {count}");
        if is_free(&name) {
            return name;
        }
    }
}

impl Renewal<'_> {
    fn follow_entity(&mut self, entity: &Json) {
        for (key, json) in entity.fields().unwrap_or_default() {
            match &**key {
                "children" | "instanceID" | "version" => {}
                "behaviours" => items(Some(json)).iter().for_each(|it| self.follow_behaviour(it)),
                _ => self.follow(json, "", &mut vec![field(key)]),
            }
        }
    }

    fn follow_behaviour(&mut self, behaviour: &Json) {
        let name = type_id(behaviour);
        for (key, json) in behaviour.fields().unwrap_or_default() {
            if name == "kineo.Prefab" && key == OVERRIDES {
                // Their `of` holds ids of the prefab's own file.
                for it in items(Some(json)) {
                    let name =
                        it.get("behaviour").and_then(|name| name.str().ok()).unwrap_or_default();
                    it.get("fields")
                        .into_iter()
                        .for_each(|fields| self.follow(fields, name, &mut Vec::new()));
                }
            } else if key != "instanceID" {
                self.follow(json, name, &mut vec![field(key)]);
            }
        }
    }

    /// `json` is at `path` in a behaviour of this name.
    fn follow(&mut self, json: &Json, behaviour: &str, path: &mut Vec<Key>) {
        let shape = |it: &Self, path: &[Key]| it.project.schema.of(behaviour).at(path);
        let mut inside = |it: &mut Self, key: Key, json: &Json| {
            path.push(key);
            it.follow(json, behaviour, path);
            path.pop();
        };
        match &json.value {
            Value::List(items) => {
                items.iter().enumerate().for_each(|(at, item)| inside(self, index(at), item))
            }
            Value::Object(fields) => {
                fields.iter().for_each(|(key, value)| inside(self, field(key), value));
                for (at, (key, _)) in fields.iter().enumerate() {
                    let Some((old, new)) =
                        key.parse().ok().and_then(|old| Some((old, *self.ids.get(&old)?)))
                    else {
                        continue;
                    };
                    let start = layout::items(self.text, json)[at].body.start + 1;
                    if (old >= UNMISTAKABLE || shape(self, path).key().kind == Kind::Reference)
                        && self.text[start..].starts_with(&**key)
                    {
                        self.splices.push((start..start + key.len(), new.to_string()));
                    }
                }
            }
            _ => {
                let Some((old, new)) =
                    integer(json).and_then(|old| Some((old, *self.ids.get(&old)?)))
                else {
                    return;
                };
                if old >= UNMISTAKABLE || shape(self, path).kind == Kind::Reference {
                    self.splices.push((span(json), new.to_string()));
                }
            }
        }
    }
}
