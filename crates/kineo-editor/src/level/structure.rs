//! Adds, moves, copies and removes entities.

use std::sync::Arc;

use foldhash::HashSet;
use glam::Vec3;
use kineo_assets::Format;
use kineo_core::scene::MAX_DEPTH;
use kineo_graph::editing::json::{self, Json};

use super::mirror::short_name;
use super::{Level, Target};
use crate::document::tree::{Change, NodeId, Place, ROOT};
use crate::project::Project;
use crate::text::layout::{self, has_break, indent_at};
use crate::text::values::{Owned, field, items, list, object, text, type_id};

/// What a new entity is to be.
#[derive(Clone, Debug, PartialEq)]
pub struct Recipe {
    pub name: String,
    pub behaviours: Vec<Owned>,
    pub is_flat: bool,
}

impl Recipe {
    /// One that shows, plays or places an asset, if that is of such a kind.
    pub fn of_asset(name: &str) -> Option<Recipe> {
        let (behaviour, key) = match crate::project::kind_of(name) {
            _ if name == "kineo:white" || name.ends_with(".cube") || !name.contains(['.', ':']) => {
                return None;
            }
            Format::Model => ("kineo.Mesh", "mesh"),
            Format::Image => ("kineo.Sprite", "image"),
            Format::Sound => ("kineo.Speaker", "sound"),
            Format::Scene => ("kineo.Prefab", "scene"),
            _ => return None,
        };
        let behaviours = vec![object([(key, text(name)), ("typeID", text(behaviour))])];
        // The copy has the prefab's own name.
        let name = if key == "scene" { String::new() } else { short_name(name).into() };
        Some(Recipe { name, behaviours, is_flat: key == "image" })
    }

    /// How far above the ground it starts, so that it is not half buried.
    pub fn height(&self) -> f32 {
        let heights = self.behaviours.iter().map(|it| {
            match (type_id(it), it.get("mesh").and_then(|it| it.str().ok())) {
                ("kineo.Light" | "kineo.Camera", _) => 2.0,
                ("kineo.Collider", _) => 0.5,
                (_, Some(mesh)) if mesh.starts_with("kineo:") && mesh != "kineo:plane" => 0.5,
                _ => 0.0,
            }
        });
        heights.fold(0.0, f32::max)
    }

    /// The file that it would hold a copy of.
    pub fn prefab(&self) -> Option<&str> {
        self.behaviours.iter().find_map(|it| it.get("scene")?.str().ok())
    }
}

impl Level {
    /// Adds an entity at a point of the world, and selects it.
    pub fn create(
        &mut self,
        recipe: &Recipe,
        place: Place,
        point: Vec3,
        project: &mut Project,
    ) -> Result<NodeId, String> {
        let mut entity =
            object([("instanceID", Json::number(self.new_id())), ("typeID", text("kineo.Entity"))]);
        let pos = Some(self.world_matrix(place.parent.into()).inverse().transform_point3(point))
            .filter(|it| it.is_finite());
        entity.set(
            "parts",
            list(super::transform::first_part(pos.unwrap_or_default(), recipe.is_flat)),
        );
        if !recipe.name.is_empty() {
            entity.set("name", text(&recipe.name));
        }
        if !recipe.behaviours.is_empty() {
            let mut behaviours = recipe.behaviours.clone();
            behaviours.iter_mut().for_each(|it| it.set("instanceID", Json::number(self.new_id())));
            entity.set("behaviours", list(behaviours));
        }
        Ok(self.paste(&self.tree.style.print(&entity, ""), place, project)?[0])
    }

    /// The selected entities of the file itself that are not inside others, in the order of the text.
    pub fn movable(&self) -> Vec<NodeId> {
        let nodes = self.tops().into_iter().filter(|it| it.member.is_none() && it.node != ROOT);
        let mut nodes = Vec::from_iter(nodes.map(|it| it.node));
        let graph = &self.mirror.graph;
        nodes.sort_by_cached_key(|it| {
            self.mirror
                .handle((*it).into())
                .map(|it| kineo_graph::editing::mirror::painting_order(graph, it))
        });
        nodes
    }

    /// The selected entities as a file has them, with their comments.
    pub fn copy(&self) -> String {
        self.text_of(&self.movable())
    }

    pub(super) fn text_of(&self, nodes: &[NodeId]) -> String {
        let texts = nodes.iter().enumerate().map(|(at, node)| {
            let mut text = String::new();
            self.tree.print(*node, at + 1 < nodes.len(), &mut text);
            self.tree.style.reindent(&text, &self.tree.indent(*node), "").trim_start().to_owned()
                + "\n"
        });
        texts.collect()
    }

    /// Adds the entities of a text, with new ids and names where theirs are taken, and selects them.
    pub fn paste(
        &mut self,
        text: &str,
        mut place: Place,
        project: &mut Project,
    ) -> Result<Vec<NodeId>, String> {
        let text: Arc<str> = self
            .with_free_ids(
                &format!("[\n{}\n]", text.trim_start_matches('\u{feff}').trim_end()),
                project,
            )?
            .into();
        let root = json::parse(&text).map_err(|fault| fault.to_string())?;
        let mut nodes = Vec::new();
        let added = items(Some(&root)).iter().zip(layout::items(&text, &root)).try_for_each(
            |(object, item)| {
                let node = self.tree.add(&text, object, &item);
                self.put(
                    node,
                    indent_at(&text, item.body.start).unwrap_or_default(),
                    place,
                    project,
                )?;
                place.after = Some(node);
                nodes.push(node);
                Ok(())
            },
        );
        if added.is_ok() {
            self.sync(project);
            self.select(nodes.iter().copied().map(Target::from));
        } else {
            self.cancel(project);
        }
        added.map(|()| nodes)
    }

    /// Each copy follows its original.
    pub fn duplicate(&mut self, project: &mut Project) -> Result<(), String> {
        // They are pasted as one, so that references among them lead to the copies.
        let originals = self.movable();
        let Some(last) = originals.last().and_then(|it| self.after(*it)) else { return Ok(()) };
        let copies = self.paste(&self.text_of(&originals), last, project)?;
        for (original, copy) in originals.into_iter().zip(copies) {
            if let Some(place) = self.after(original).filter(|it| it.parent != last.parent) {
                self.put(copy, &self.tree.indent(copy), place, project)?;
            }
        }
        self.sync(project);
        Ok(())
    }

    /// The place that follows an entity.
    pub fn after(&self, node: NodeId) -> Option<Place> {
        Some(Place { after: Some(node), ..self.tree.place(node)? })
    }

    pub fn delete(&mut self, project: &mut Project) {
        for node in self.movable() {
            self.take_out(node, project);
        }
        self.sync(project);
    }

    /// Moves the selected entities in the tree. They stay where they are in the world.
    pub fn reparent(&mut self, mut place: Place, project: &mut Project) -> Result<(), String> {
        let nodes = self.movable();
        let moving = HashSet::from_iter(nodes.iter().copied());
        if self.tree.ancestors(place.parent).any(|it| moving.contains(&it)) {
            return Err("an entity cannot be put inside itself".into());
        }
        while let Some(after) = place.after.filter(|it| moving.contains(it)) {
            place.after = self.tree.place(after).and_then(|it| it.after);
        }
        let world = |node: NodeId| {
            self.mirror.handle(node.into()).and_then(|it| self.mirror.graph.world_matrix(it))
        };
        let into = world(place.parent).unwrap_or_default().inverse();
        let shifts = Vec::from_iter(nodes.iter().map(|it| {
            let from = self
                .tree
                .place(*it)
                .filter(|it| it.parent != place.parent)
                .and_then(|it| world(it.parent));
            from.map(|from| into * from)
        }));
        let moved = nodes.into_iter().zip(shifts).try_for_each(|(node, shift)| {
            shift.into_iter().try_for_each(|shift| self.shift(node, shift, project))?;
            if self.tree.place(node) != Some(place) {
                self.put(node, &self.tree.indent(node), place, project)?;
            }
            place.after = Some(node);
            Ok(())
        });
        if moved.is_ok() {
            self.sync(project)
        } else {
            self.cancel(project)
        }
        moved
    }

    /// Gives an entity a place, and its lines the indent of that.
    pub(super) fn put(
        &mut self,
        node: NodeId,
        indent: &str,
        place: Place,
        project: &Project,
    ) -> Result<(), String> {
        let subtree = Vec::from_iter(self.tree.walk(node));
        if self.tree.ancestors(place.parent).count()
            + subtree.iter().map(|it| it.1).max().unwrap_or(0)
            > MAX_DEPTH
        {
            return Err(format!("entities would nest past the limit of {MAX_DEPTH} levels"));
        }
        if self.tree.place(node).is_some_and(|old| old.parent != place.parent) {
            self.take_out(node, project);
        }
        let (parent, style) = (place.parent, self.tree.style.clone());
        if !self.tree.source(parent).has_list() {
            self.patch(parent, project, |own| own.set(&[field("children")], &list([])))?;
        }
        let [_, head, close, ..] = self.tree.source(parent).pieces();
        let of_list = indent_at(head, head.len()).map_or(self.tree.indent(parent), String::from);
        let sibling = place.after.or(self.tree.children(parent).next());
        let wanted = sibling
            .and_then(|it| self.tree.source(it).indent())
            .map_or(of_list.clone() + &style.unit, String::from);
        if sibling.is_none() && !has_break(close) {
            let source = self
                .tree
                .source(parent)
                .with_close(&(close.trim_end().to_owned() + &style.line(&of_list)));
            self.apply(Change::Source(parent, source));
        }
        for (id, _) in subtree {
            let old = self.tree.source(id);
            let mut new = old.reindented(&style, indent, &wanted);
            let lead = new.pieces()[0];
            if id == node && (!has_break(lead) || style.newline == " " && lead.trim().is_empty()) {
                new = new.with_lead(&(style.line(&wanted) + lead.trim_start()));
            }
            if new.pieces() != old.pieces() {
                self.apply(Change::Source(id, new));
            }
        }
        self.apply(Change::Place(node, Some(place)));
        Ok(())
    }

    /// A list that it leaves empty goes too.
    pub(super) fn take_out(&mut self, node: NodeId, project: &Project) {
        let Some(Place { parent, .. }) = self.tree.place(node) else { return };
        self.apply(Change::Place(node, None));
        if self.tree.children(parent).next().is_none()
            && self.tree.source(parent).pieces()[2].trim().is_empty()
        {
            _ = self.patch(parent, project, |own| own.remove(&[field("children")]));
        }
    }

    pub fn rename(
        &mut self,
        node: NodeId,
        name: &str,
        project: &mut Project,
    ) -> Result<(), String> {
        if self
            .mirror
            .graph
            .node(name)
            .is_some_and(|other| Some(other) != self.mirror.handle(node.into()))
        {
            return Err(format!("the scene has an entity named {name:?} already"));
        }
        let path = [field("name")];
        self.patch(node, project, |own| {
            if !own.get(&path).is_some_and(|old| old.str().is_ok_and(|old| old == name)) {
                if name.is_empty() {
                    own.remove(&path)
                } else {
                    own.set(&path, &text(name))
                }
                own.remove(&[field("label")]);
            }
        })?;
        self.sync(project);
        Ok(())
    }
}
