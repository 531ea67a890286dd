//! The properties of the entity that was selected last.

use egui::collapsing_header::CollapsingState;
use egui::{Align, Button, CollapsingHeader, Layout, RichText, ScrollArea, Ui};
use kineo_graph::editing::json::Key;

use super::values::{Edit, Form, New};
use super::{Work, placement, widgets};
use crate::editor::actions::Action;
use crate::level::Target;
use crate::level::fields::Behaviour;
use crate::text::values::{Owned, find_mut};

#[derive(Default)]
pub struct Properties {
    behaviours: Vec<Behaviour>,
    /// The entity that they are of, and the mirror's revision then.
    read: Option<(Target, u64)>,
}

pub fn field_name(name: &str, is_overridden: bool) -> RichText {
    if is_overridden {
        RichText::new(format!("● {name}")).color(super::tree::PREFAB)
    } else {
        name.into()
    }
}

impl Properties {
    pub fn show(&mut self, ui: &mut Ui, work: &mut Work, is_flat: bool) {
        ui.add_space(3.0);
        let Some(target) = work.level.selection.last().copied() else {
            ui.weak("Select an entity to see its properties.");
            return ui.take_available_space();
        };
        if self.read.replace((target, work.level.mirror.revision)) != self.read {
            self.behaviours = work.level.behaviours(target);
            self.behaviours
                .iter_mut()
                .for_each(|it| work.project.schema.fill(&it.name, &mut it.fields));
        }
        ScrollArea::both().auto_shrink(false).show(ui, |ui| {
            ui.set_max_width(ui.clip_rect().width() - 14.0);
            ui.push_id(target, |ui| {
                heading(ui, target, work);
                placement::transform(ui, target, is_flat, work);
                CollapsingHeader::new("More").show(ui, |ui| placement::rest(ui, target, work));
                for behaviour in &self.behaviours {
                    ui.separator();
                    ui.push_id((&behaviour.name, behaviour.nth), |ui| {
                        show_behaviour(ui, target, behaviour, work)
                    });
                }
                if target.member.is_none() {
                    ui.separator();
                    add_behaviour(ui, work);
                }
            });
        });
    }
}

fn heading(ui: &mut Ui, target: Target, work: &mut Work) {
    let title = work.level.mirror.title(target);
    if target.member.is_some() {
        ui.strong(&title);
    } else {
        let name = work.level.entity(target).and_then(|it| it.label()).unwrap_or_default();
        if let Some(new) = widgets::row(ui, "name", |ui| {
            widgets::text(ui, ui.make_persistent_id("name"), name, &title)
        })
        .1
        {
            let renamed = work.level.rename(target.node, new.trim(), work.project);
            work.check(renamed);
        }
    }
    if work.level.selection.len() > 1 {
        ui.weak(format!(
            "Changes are made to all {} that are selected.",
            work.level.selection.len()
        ));
    }
    if let Some(copy) = work.level.mirror.copies.get(&target.node) {
        let (file, top) = (copy.file.clone(), Target { member: Some(0), ..target });
        if target.member.is_some() {
            ui.weak(format!("A part of {file}. A change here overrides it in this copy; a right click on a name takes that back."));
        }
        ui.horizontal(|ui| {
            if target.member.is_none()
                && work.level.mirror.member(top).is_some()
                && ui.button("Override its fields").clicked()
            {
                work.level.select([top]);
            }
            work.actions
                .extend(ui.button("Open the prefab").clicked().then_some(Action::OpenPrefab));
        });
    }
    for fault in work.level.mirror.faults.get(&target.node).into_iter().flatten() {
        ui.colored_label(ui.visuals().warn_fg_color, fault);
    }
    ui.separator();
}

fn add_behaviour(ui: &mut Ui, work: &mut Work) {
    let choices = |search: &str| {
        let mut names = (work.project.types.behaviours)();
        names.retain(|name| widgets::matches(name, search));
        names.sort_by_key(|name| (name.starts_with("kineo."), name.to_lowercase()));
        names.into_iter().map(|name| (name.into(), name)).collect()
    };
    if let (_, Some(name)) = widgets::picker(ui, "Add a behaviour", choices) {
        for target in work.level.selection.clone().iter().filter(|it| it.member.is_none()) {
            let added = work.level.add_behaviour(target.node, name, work.project);
            work.check(added);
        }
    }
}

fn show_behaviour(ui: &mut Ui, target: Target, behaviour: &Behaviour, work: &mut Work) {
    let header = CollapsingState::load_with_default_open(
        ui.ctx(),
        egui::Id::unique(("behaviour", &behaviour.name)),
        true,
    );
    let mut is_removed = false;
    let header = header.show_header(ui, |ui| {
        ui.strong(&behaviour.name);
        if target.member.is_none() {
            let cross = ui
                .with_layout(Layout::right_to_left(Align::Center), |ui| {
                    ui.add(Button::new("×").frame(false))
                })
                .inner;
            is_removed = cross.on_hover_text("Remove it").clicked();
        }
    });
    let body = header.body_unindented(|ui| {
        if !behaviour.is_known {
            ui.weak("The game has no such behaviour, or cannot read it. Its fields are kept.");
        }
        Form::show(ui, target, behaviour, work)
    });
    if let Some(edit) = body.2.and_then(|it| it.inner) {
        let applied = apply(edit, target, behaviour, work);
        work.check(applied);
    } else if is_removed {
        let removed = work.level.remove_behaviour(target.node, behaviour.at, work.project);
        work.check(removed);
    }
}

fn with(fields: &Owned, path: &[Key], value: &Owned) -> Option<Owned> {
    let mut new = fields.clone();
    *find_mut(&mut new, path)? = value.clone();
    Some(new)
}

fn apply(
    Edit { path, new }: Edit,
    shown: Target,
    behaviour: &Behaviour,
    work: &mut Work,
) -> Result<(), String> {
    let (level, project) = (&mut *work.level, &mut *work.project);
    let value = match new {
        New::Value(value) => Some(value),
        New::FirstOf(mut all) => {
            let reads = |it: &Owned| {
                with(&behaviour.fields, &path, it)
                    .is_some_and(|new| (project.types.complete)(&behaviour.name, &new).is_some())
            };
            Some(all.swap_remove(all.iter().position(reads).unwrap_or(all.len() - 1)))
        }
        New::Referent(to) => {
            Some(kineo_graph::editing::json::Json::number(level.reference(shown, to, project)?))
        }
        New::Default => None,
    };
    for target in level.selection.clone().iter().copied() {
        let Some(mut own) = level
            .behaviours(target)
            .into_iter()
            .find(|it| (&it.name, it.nth) == (&behaviour.name, behaviour.nth))
        else {
            continue;
        };
        project.schema.fill(&own.name, &mut own.fields);
        match (&value, &path[..]) {
            (Some(value), _) => with(&own.fields, &path, value)
                .map_or(Ok(()), |new| level.set_fields(target, &own, &new, project))?,
            (None, [Key::Field(key)]) => level.reset_field(target, &own, key, project)?,
            (None, _) => {}
        }
    }
    Ok(())
}
