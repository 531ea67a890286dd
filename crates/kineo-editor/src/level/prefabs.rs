//! Makes a prefab of an entity, overrides a copy's fields, and makes a copy ordinary again.

use std::path::Path;

use kineo_graph::editing::json::{self, Json};
use kineo_graph::editing::{Member, OVERRIDES, Override};

use super::fields::Behaviour;
use super::{Level, Target};
use crate::document::file::File;
use crate::document::tree::NodeId;
use crate::project::Project;
use crate::text::patch::Patch;
use crate::text::values::{Owned, field, index, items, list, object, remove, text, type_id};

const PREFAB: &str = "kineo.Prefab";

impl Level {
    /// The place of an entity's `kineo.Prefab` among its behaviours.
    fn prefab_at(&self, node: NodeId) -> Result<usize, String> {
        let at =
            items(self.written(node).get("behaviours")).iter().position(|it| type_id(it) == PREFAB);
        at.ok_or_else(|| "it is no copy of a prefab".into())
    }

    fn is_for(&self, it: &Override, target: Target, behaviour: Option<&Behaviour>) -> bool {
        self.mirror.member(target).is_some_and(|member| member.origin == it.of)
            && it.behaviour.as_ref().map(|(name, nth)| (name, *nth))
                == behaviour.map(|it| (&it.name, it.nth))
    }

    /// Whether a copy overrides this field of an entity, or of one of its behaviours.
    pub fn is_overridden(&self, target: Target, behaviour: Option<&Behaviour>, key: &str) -> bool {
        let all = self.mirror.copies.get(&target.node).map_or(&[][..], |copy| &copy.overrides);
        all.iter().any(|it| self.is_for(it, target, behaviour) && it.fields.get(key).is_some())
    }

    /// A field with no value is the prefab's again.
    pub(super) fn set_overrides(
        &mut self,
        target: Target,
        behaviour: Option<&Behaviour>,
        fields: &[(&str, Option<Owned>)],
        project: &mut Project,
    ) -> Result<(), String> {
        let (at, written) = (self.prefab_at(target.node)?, self.written(target.node));
        let old = items(items(written.get("behaviours"))[at].get(OVERRIDES));
        let mut all = old.to_vec();
        let place = all
            .iter()
            .rposition(|it| Override::read(it).is_ok_and(|it| self.is_for(&it, target, behaviour)));
        let place = place.unwrap_or_else(|| {
            let origin = self.mirror.member(target).map_or(&[][..], |member| &member.origin);
            let mut new = object([("of", list(origin.iter().map(Member::to_json)))]);
            behaviour.into_iter().for_each(|it| new.set("behaviour", text(&it.name)));
            behaviour
                .filter(|it| it.nth > 0)
                .into_iter()
                .for_each(|it| new.set("index", Json::number(it.nth)));
            all.push(new);
            all.len() - 1
        });
        let mut own = all[place].get("fields").cloned().unwrap_or(object([]));
        for (key, value) in fields {
            behaviour
                .iter()
                .flat_map(|it| project.schema.of(&it.name).aliases(key))
                .for_each(|alias| remove(&mut own, alias));
            match value {
                Some(value) => own.set(key, value.clone()),
                None => remove(&mut own, key),
            }
        }
        match own.fields().is_ok_and(<[_]>::is_empty) {
            true => _ = all.remove(place),
            false => all[place].set("fields", own),
        }
        let path = [field("behaviours"), index(at), field(OVERRIDES)];
        self.patch(target.node, project, |own| match all.is_empty() {
            true => own.remove(&path),
            false => own.change(&path, &list(old.to_vec()), &list(all)),
        })?;
        self.sync(project);
        Ok(())
    }

    /// Writes an entity to a new file, and leaves a copy of that in its place. The prefab takes the
    /// name and the ids, so references to them still hold; the place stays with the copy.
    pub fn make_prefab(
        &mut self,
        node: NodeId,
        path: &Path,
        project: &mut Project,
    ) -> Result<(), String> {
        let name = project.name_of(path).ok_or("a prefab must be in the assets folder")?;
        let place = self.tree.place(node).ok_or("the scene itself cannot be made a prefab")?;
        let (whole, style) = (self.text_of(&[node]), self.tree.style.clone());
        let mut prefab = Patch { text: whole, style: &style, indent: "" };
        let mut holder =
            object([("typeID", text("kineo.Entity")), ("instanceID", Json::number(self.new_id()))]);
        for key in ["parts", "layer"] {
            prefab.get(&[field(key)]).into_iter().for_each(|value| holder.set(key, value));
            prefab.remove(&[field(key)]);
        }
        prefab.set(&[field("version")], &Json::number(1));
        File::at(path.into()).write(prefab.text)?;
        project.reload(|changed| changed == name);

        let behaviour = object([
            ("typeID", text(PREFAB)),
            ("scene", text(&name)),
            ("instanceID", Json::number(self.new_id())),
        ]);
        holder.set("behaviours", list([behaviour]));
        self.take_out(node, project);
        self.paste(&style.print(&holder, ""), place, project).map(drop)
    }

    /// Puts the entities of a copy into the file itself, as the game would load them.
    pub fn unpack(&mut self, node: NodeId, project: &mut Project) -> Result<(), String> {
        let (at, copy) =
            (self.prefab_at(node)?, self.mirror.copies.get(&node).ok_or("it has no copy")?);
        let text = project
            .prefab(&copy.file, &copy.overrides)?
            .graph
            .to_json()
            .map_err(|error| error.to_string())?;
        let entity =
            self.tree.style.print(&json::parse(&text).map_err(|fault| fault.to_string())?, "");
        self.remove_behaviour(node, at, project)?;
        self.paste(&entity, self.tree.end_of(node), project).map(drop)
    }
}
