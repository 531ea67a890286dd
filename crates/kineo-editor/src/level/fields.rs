//! Reads and changes the values of an entity and of its behaviours.

use kineo_graph::editing::json::{Json, Value};
use kineo_graph::editing::{self, OVERRIDES};

use super::{Level, Target};
use crate::document::tree::NodeId;
use crate::project::Project;
use crate::text::values::{
    Owned, are_alike, field, index, integer, items, list, object, remove, text, type_id,
};

/// One behaviour of an entity.
#[derive(Clone, Debug)]
pub struct Behaviour {
    pub name: String,
    /// How many of its type come before it.
    pub nth: usize,
    /// Its place in the entity's list.
    pub at: usize,
    /// With the defaults of those that the file leaves out.
    pub fields: Owned,
    pub is_known: bool,
}

impl Level {
    pub fn behaviours(&self, target: Target) -> Vec<Behaviour> {
        let entity = self.mirror.member(target).map(|it| &it.entity).or(self.entity(target));
        let typed = Vec::from_iter(entity.into_iter().flat_map(editing::behaviours));
        let written = if target.member.is_none() { self.written(target.node) } else { object([]) };
        let written = items(written.get("behaviours"));
        let mut all: Vec<Behaviour> = Vec::new();
        for at in 0..typed.len().max(written.len()) {
            let (name, mut fields, is_known) =
                match (typed.get(at).cloned().flatten(), written.get(at)) {
                    (Some((name, fields)), _) => (name.to_owned(), fields, true),
                    (None, Some(object)) => (type_id(object).into(), object.clone(), false),
                    (None, None) => continue,
                };
            ["typeID", "instanceID", OVERRIDES]
                .into_iter()
                .filter(|_| !is_known)
                .for_each(|key| remove(&mut fields, key));
            all.push(Behaviour {
                nth: all.iter().filter(|it| it.name == name).count(),
                name,
                at,
                fields,
                is_known,
            });
        }
        all
    }

    /// Gives a behaviour the fields in which `new` differs from it.
    pub fn set_fields(
        &mut self,
        target: Target,
        behaviour: &Behaviour,
        new: &Owned,
        project: &mut Project,
    ) -> Result<(), String> {
        let old = &behaviour.fields;
        if target.member.is_some() {
            let changed = new
                .fields()
                .unwrap_or_default()
                .iter()
                .filter(|(key, it)| old.get(key).is_none_or(|old| !are_alike(old, it)));
            let changed = Vec::from_iter(changed.map(|(key, it)| (&**key, Some(it.clone()))));
            return self.set_overrides(target, Some(behaviour), &changed, project);
        }
        let (path, shape) =
            ([field("behaviours"), index(behaviour.at)], project.schema.of(&behaviour.name));
        self.patch(target.node, project, |own| {
            // A field under a former name cannot also be given under its own.
            let changed = shape.fields().iter().filter(|it| old.get(it.name) != new.get(it.name));
            changed.for_each(|it| {
                it.aliases.iter().for_each(|alias| own.rename(&path, alias, it.name))
            });
            own.change(&path, old, new);
        })?;
        self.sync(project);
        Ok(())
    }

    /// Gives a field its default again; or in a copy, its prefab's value.
    pub fn reset_field(
        &mut self,
        target: Target,
        behaviour: &Behaviour,
        key: &str,
        project: &mut Project,
    ) -> Result<(), String> {
        if target.member.is_some() {
            return self.set_overrides(target, Some(behaviour), &[(key, None)], project);
        }
        self.patch(target.node, project, |own| {
            own.remove(&[field("behaviours"), index(behaviour.at), field(key)])
        })?;
        self.sync(project);
        Ok(())
    }

    /// Sets one of an entity's own fields, or with `None` takes it out.
    pub fn set_own(
        &mut self,
        target: Target,
        key: &str,
        value: Option<Owned>,
        project: &mut Project,
    ) -> Result<(), String> {
        if target.member.is_some() {
            return self.set_overrides(target, None, &[(key, value)], project);
        }
        self.patch(target.node, project, |own| match (&value, own.get(&[field(key)])) {
            (Some(new), Some(old)) => own.change(&[field(key)], &old, new),
            (Some(new), None) => own.set(&[field(key)], new),
            (None, _) => own.remove(&[field(key)]),
        })?;
        self.sync(project);
        Ok(())
    }

    pub fn add_behaviour(
        &mut self,
        node: NodeId,
        name: &str,
        project: &mut Project,
    ) -> Result<(), String> {
        // A game's own defaults may change from one build to the next, so all its fields are written.
        let defaults =
            (project.types.complete)(name, &object([])).filter(|_| !name.starts_with("kineo."));
        let mut new = defaults.map_or(object([]), |(fields, _)| fields);
        if let Value::Object(fields) = &mut new.value {
            fields.retain(|(_, value)| {
                editing::json::parse(&self.tree.style.print(value, "")).is_ok()
            });
        }
        new.set("typeID", text(name));
        new.set("instanceID", Json::number(self.new_id()));
        let written = self.written(node);
        let all = list(items(written.get("behaviours")).iter().cloned().chain([new]));
        self.set_own(node.into(), "behaviours", Some(all), project)
    }

    pub fn remove_behaviour(
        &mut self,
        node: NodeId,
        at: usize,
        project: &mut Project,
    ) -> Result<(), String> {
        self.patch(node, project, |own| {
            own.remove(&[field("behaviours"), index(at)]);
            if items(own.get(&[field("behaviours")]).as_ref()).is_empty() {
                own.remove(&[field("behaviours")]);
            }
        })?;
        self.sync(project);
        Ok(())
    }

    /// The id by which others can refer to an entity. It gets one if the file gives it none of its own.
    fn id_of(&mut self, node: NodeId, project: &mut Project) -> Result<u64, String> {
        let own = self.entity(node.into()).map(|it| u64::from(it.instance_id()));
        if let Some(id) = own.filter(|id| {
            self.written(node).get("instanceID").and_then(integer) == Some((*id).into())
        }) {
            return Ok(id);
        }
        let id = self.new_id();
        self.set_own(node.into(), "instanceID", Some(Json::number(id)), project).map(|()| id)
    }

    /// The id by which one entity can refer to another.
    pub fn reference(
        &mut self,
        from: Target,
        to: Target,
        project: &mut Project,
    ) -> Result<u64, String> {
        match self.mirror.member(to) {
            None => self.id_of(to.node, project),
            Some(member) if from.node == to.node && from.member.is_some() && matches!(member.origin[..], [editing::Member::Id(_)]) => {
                Ok(member.entity.instance_id().into())
            }
            Some(_) => Err("A part of a prefab gets its id as the game loads it. Refer to the entity that holds the copy.".into()),
        }
    }

    /// What a reference in this entity leads to.
    pub fn referent(&self, from: Target, id: u64) -> Option<Target> {
        let members = from
            .member
            .and(self.mirror.copies.get(&from.node))
            .map_or(&[][..], |copy| &copy.members);
        let member = members.iter().position(|it| it.entity.instance_id() == id.into());
        let own = || self.mirror.graph.resolve(id.into()).map(|node| self.mirror.target(node));
        member.map(|at| Target { node: from.node, member: Some(at as u32) }).or_else(own)
    }
}
