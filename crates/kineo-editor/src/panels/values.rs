//! The fields of a behaviour, each with the widget that its type calls for.

use egui::{Button, CollapsingHeader, ComboBox, RichText, Ui};
use glam::Quat;
use kineo_graph::editing::json::{Json, Key, Value};
use kineo_graph::editing::probe::Kind;

use super::properties::field_name;
use super::widgets::{self, MOST_CHOICES, matches};
use super::{Dragged, Work, placement};
use crate::document::tree::ROOT;
use crate::level::Target;
use crate::level::fields::Behaviour;
use crate::level::transform::tidy;
use crate::project::schema::Shape;
use crate::text::values::{
    Owned, field, float, index, integer, items, list, number, object, one_line, parse, text,
};

/// A long list shows this many more items at a time.
const PAGE: usize = 30;

pub struct Edit {
    pub path: Vec<Key>,
    pub new: New,
}

pub enum New {
    Value(Owned),
    /// The first that the behaviour can read.
    FirstOf(Vec<Owned>),
    Referent(Target),
    Default,
}

pub struct Form<'a, 'w> {
    target: Target,
    behaviour: &'a Behaviour,
    work: &'a mut Work<'w>,
    /// To the value that is being shown.
    path: Vec<Key>,
    edit: Option<Edit>,
}

/// A type that does not say what it is goes by its value.
fn kind_of(shape: &Shape, json: &Json) -> Kind {
    match (shape.kind, &json.value) {
        (Kind::Any, Value::Bool(_)) => Kind::Bool,
        (Kind::Any, Value::Number(digits)) if digits.contains(['.', 'e', 'E']) => Kind::Float,
        (Kind::Any, Value::Number(_)) => Kind::Integer(i64::MIN.into(), u64::MAX.into()),
        (Kind::Any, Value::Text(_)) => Kind::Text,
        (Kind::Any, Value::List(_)) => Kind::List,
        (Kind::Any, Value::Object(_)) => Kind::Struct(&[]),
        (kind, _) => kind,
    }
}

fn numbers(json: &Json) -> Option<Vec<f64>> {
    json.items().ok()?.iter().map(number).collect()
}

fn decimal(value: f64) -> Owned {
    Json::number(format_args!("{:?}", value + 0.0))
}

/// An enum's variant, and what that holds.
fn variant(json: &Owned) -> (&str, Option<&Owned>) {
    match &json.value {
        Value::Object(fields) if fields.len() == 1 => (&fields[0].0, Some(&fields[0].1)),
        _ => (json.str().unwrap_or_default(), None),
    }
}

impl<'a, 'w> Form<'a, 'w> {
    pub fn show(
        ui: &mut Ui,
        target: Target,
        behaviour: &'a Behaviour,
        work: &'a mut Work<'w>,
    ) -> Option<Edit> {
        let shape = work.project.schema.of(&behaviour.name);
        let mut form = Form { target, behaviour, work, path: Vec::new(), edit: None };
        form.contents(ui, &shape, &behaviour.fields);
        form.edit
    }

    fn give(&mut self, new: New) {
        self.edit = Some(Edit { path: self.path.clone(), new });
    }

    fn inside<R>(
        &mut self,
        ui: &mut Ui,
        key: Key,
        show: impl FnOnce(&mut Self, &mut Ui) -> R,
    ) -> R {
        self.path.push(key.clone());
        let result = ui.push_id(key, |ui| show(self, ui)).inner;
        self.path.pop();
        result
    }

    /// One row, with more under it if the value has parts. Gives the row's label.
    fn value(
        &mut self,
        ui: &mut Ui,
        name: RichText,
        shape: &Shape,
        json: &Owned,
    ) -> egui::Response {
        let (outer, is_some) = (shape, json.value != Value::Null);
        let inner = (shape.kind == Kind::Option).then(|| shape.item(0));
        let (shape, is_optional) = (inner.as_deref().unwrap_or(shape), inner.is_some());
        if !is_optional
            && matches!(
                kind_of(shape, json),
                Kind::List | Kind::Map | Kind::Struct(_) | Kind::Tuple(_)
            )
            && !is_short(shape, json)
        {
            let count = if shape.kind == Kind::List {
                format!(" ({})", items(Some(json)).len())
            } else {
                String::new()
            };
            let name = egui::WidgetText::from(
                RichText::new(name.text().to_owned() + &count).color(self.color_of_name(ui)),
            );
            return CollapsingHeader::new(name)
                .id_salt("parts")
                .show(ui, |ui| self.contents(ui, shape, json))
                .header_response;
        }
        let (label, has_more) = widgets::row(ui, name, |ui| {
            if outer.kind == Kind::Option && ui.checkbox(&mut { is_some }, "").changed() {
                self.give(if is_some {
                    New::Value(Value::Null.into())
                } else {
                    New::FirstOf(vec![object([]), shape.sample_of(1.0)])
                });
            }
            (is_some || !is_optional) && !self.inline(ui, shape, json)
        });
        if has_more {
            ui.indent("parts", |ui| self.contents(ui, shape, json));
        }
        label
    }

    fn is_overridden(&self) -> bool {
        let ([Key::Field(key)], Some(_)) = (&self.path[..], self.target.member) else {
            return false;
        };
        let names = self.work.project.schema.of(&self.behaviour.name).aliases(key);
        names
            .into_iter()
            .chain([&**key])
            .any(|it| self.work.level.is_overridden(self.target, Some(self.behaviour), it))
    }

    fn color_of_name(&self, ui: &Ui) -> egui::Color32 {
        if self.is_overridden() { super::tree::PREFAB } else { ui.visuals().text_color() }
    }

    /// What of a value fits in its row. Tells whether that is all of it.
    fn inline(&mut self, ui: &mut Ui, shape: &Shape, json: &Owned) -> bool {
        let id = ui.make_persistent_id("value");
        let new = match (kind_of(shape, json), &json.value, numbers(json)) {
            (Kind::Bool, Value::Bool(truth), _) => {
                ui.checkbox(&mut { *truth }, "").changed().then(|| Value::Bool(!truth).into())
            }
            (Kind::Float, Value::Number(_), _) => {
                let value = number(json).unwrap_or_default();
                widgets::number(ui, value, if value.abs() < 20.0 { 0.01 } else { 0.25 }, 58.0)
                    .map(decimal)
            }
            (Kind::Integer(least, most), Value::Number(_), _)
                if integer(json).is_some_and(|it| it.abs() < 1 << 53) =>
            {
                let value = integer(json).unwrap_or_default();
                let is_layers = matches!(self.path.last(), Some(Key::Field(key)) if key.ends_with("layers") || key.ends_with("mask"));
                match (least, most) == (0, u32::MAX.into()) && is_layers {
                    true => widgets::bits(ui, value as u32).map(Json::number),
                    false => widgets::number(ui, value as f64, 0.1, 58.0)
                        .map(|new| Json::number((new.round() as i128).clamp(least, most))),
                }
            }
            (Kind::Text, Value::Text(name), _)
                if shape.is_asset(&self.behaviour.fields, &self.path) =>
            {
                self.asset(ui, name).map(|it| text(&it))
            }
            (Kind::Text | Kind::Char, Value::Text(words), _) => {
                widgets::text(ui, id, words, "").map(|it| text(&it))
            }
            (Kind::Reference, ..) => return (self.reference(ui, json), true).1,
            (Kind::Color, _, Some(it)) if it.len() >= 3 => {
                let channels = [0, 1, 2, 3].map(|at| it.get(at).map_or(1.0, |it| *it as f32));
                widgets::color(ui, channels).map(|new| list(new.map(float)))
            }
            (Kind::Quat, _, Some(it)) if it.len() == 4 => {
                let rot = Quat::from_array([0, 1, 2, 3].map(|at| it[at] as f32)).normalize();
                placement::angles(ui, id, rot).map(|new| list(new.to_array().map(tidy).map(float)))
            }
            (Kind::Vector(_), _, Some(it)) if shape.item(0).kind == Kind::Float => {
                let new = widgets::vector(
                    ui,
                    &it,
                    if it.iter().all(|it| it.abs() < 20.0) { 0.02 } else { 0.25 },
                );
                new.into_iter().for_each(|(at, new)| {
                    self.inside(ui, index(at), |form, _| form.give(New::Value(decimal(new))))
                });
                None
            }
            (Kind::Vector(_) | Kind::Tuple(_), Value::List(all), _) if is_short(shape, json) => {
                ui.spacing_mut().item_spacing.x = 3.0;
                all.iter().enumerate().for_each(|(at, it)| {
                    _ = self.inside(ui, index(at), |form, ui| form.inline(ui, &shape.item(at), it))
                });
                None
            }
            (Kind::Enum(variants), ..) => {
                let (old, contents) = variant(json);
                let chosen =
                    ComboBox::from_id_salt("variant").selected_text(old).show_ui(ui, |ui| {
                        variants
                            .iter()
                            .filter(|name| ui.selectable_label(**name == old, **name).clicked())
                            .last()
                    });
                if let Some(name) = chosen.inner.flatten().filter(|name| **name != old) {
                    self.give(New::FirstOf(vec![
                        shape.variant(name, |_| object([])),
                        shape.variant(name, |it| it.sample_of(1.0)),
                    ]));
                }
                return contents.is_none();
            }
            (
                Kind::List | Kind::Map | Kind::Struct(_) | Kind::Tuple(_),
                Value::List(_) | Value::Object(_),
                _,
            ) => return false,
            (Kind::Unit, ..) => None,
            _ => widgets::text(ui, id, &one_line(json), "JSON")
                .and_then(|typed| self.work.check(parse(&typed))),
        };
        new.into_iter().for_each(|new| self.give(New::Value(new)));
        true
    }

    /// The rows of a value's parts.
    fn contents(&mut self, ui: &mut Ui, shape: &Shape, json: &Owned) {
        match (kind_of(shape, json), &json.value) {
            (Kind::Enum(_), _) => {
                let (name, Some(contents)) = variant(json) else { return };
                let shape = shape.named(name);
                self.inside(ui, field(name), |form, ui| match shape.kind {
                    Kind::Struct(_) | Kind::List => form.contents(ui, &shape, contents),
                    _ => _ = form.value(ui, "".into(), &shape, contents),
                });
            }
            (Kind::Map, Value::Object(_)) => self.map(ui, shape, json),
            (kind, Value::List(all)) => self.list(ui, shape, all, kind == Kind::List),
            (_, Value::Object(fields)) => {
                for (key, json) in fields {
                    self.inside(ui, field(key), |form, ui| {
                        let label = form.value(
                            ui,
                            field_name(key, form.is_overridden()),
                            &shape.named(key),
                            json,
                        );
                        if form.path.len() == 1 {
                            label.context_menu(|ui| {
                                if ui
                                    .button(if form.target.member.is_some() {
                                        "Use the prefab's"
                                    } else {
                                        "Reset"
                                    })
                                    .clicked()
                                {
                                    form.give(New::Default);
                                }
                            });
                        }
                    });
                }
            }
            _ => {}
        }
    }

    /// `show` is told how many of so many items to show.
    fn page(ui: &mut Ui, count: usize, show: impl FnOnce(&mut Ui, usize)) {
        let id = ui.make_persistent_id("page");
        let shown = ui.data(|data| data.get_temp(id)).unwrap_or(PAGE);
        show(ui, shown);
        if shown < count && ui.button(format!("Show more of the {count}")).clicked() {
            ui.data_mut(|data| data.insert_temp(id, shown * 2));
        }
    }

    /// A row with a button on its left that removes it. Tells whether that was clicked.
    fn removable(ui: &mut Ui, can_go: bool, show: impl FnOnce(&mut Ui)) -> bool {
        let row = ui.horizontal_top(|ui| {
            let goes = can_go
                && ui.add(Button::new("×").frame(false)).on_hover_text("Remove it").clicked();
            ui.vertical(show);
            goes
        });
        row.inner
    }

    fn list(&mut self, ui: &mut Ui, shape: &Shape, all: &[Owned], can_grow: bool) {
        Form::page(ui, all.len(), |ui, shown| {
            for (at, item) in all.iter().enumerate().take(shown) {
                let (mut to, name) = (None, RichText::new(at.to_string()));
                let goes = Form::removable(ui, can_grow, |ui| {
                    self.inside(ui, index(at), |form, ui| {
                        form.value(ui, name, &shape.item(at), item)
                    })
                    .context_menu(|ui| {
                        let moves = [
                            ("Move up", at.checked_sub(1)),
                            ("Move down", Some(at + 1).filter(|it| *it < all.len())),
                        ];
                        to = moves
                            .into_iter()
                            .filter(|(label, to)| {
                                ui.add_enabled(can_grow && to.is_some(), Button::new(*label))
                                    .clicked()
                            })
                            .last()
                            .and_then(|it| it.1);
                    });
                });
                if goes || to.is_some() {
                    let mut new = all.to_vec();
                    let item = new.remove(at);
                    to.into_iter().for_each(|to| new.insert(to, item.clone()));
                    self.give(New::Value(list(new)));
                }
            }
        });
        if can_grow && ui.button("Add an item").clicked() {
            let last = all.last().cloned().filter(|_| shape.item(0).kind != Kind::Reference);
            let candidates = last.into_iter().chain([object([]), shape.item(0).sample()]);
            self.give(New::FirstOf(
                candidates.map(|item| list(all.iter().cloned().chain([item]))).collect(),
            ));
        }
    }

    fn map(&mut self, ui: &mut Ui, shape: &Shape, json: &Owned) {
        let all = json.fields().unwrap_or_default();
        Form::page(ui, all.len(), |ui, shown| {
            for (at, (key, value)) in all.iter().enumerate().take(shown) {
                let mut renamed = None;
                let goes = Form::removable(ui, true, |ui| {
                    renamed = widgets::row(ui, "key", |ui| {
                        widgets::text(ui, ui.make_persistent_id(("key", at)), key, "")
                    })
                    .1;
                    self.inside(ui, field(key), |form, ui| {
                        form.value(ui, "value".into(), &shape.named(key), value)
                    });
                });
                if renamed.as_ref().is_some_and(|new| json.get(new).is_some()) {
                    self.work.check::<()>(Err("The map has that key already.".into()));
                } else if goes || renamed.is_some() {
                    let mut new = all.to_vec();
                    new.splice(at..=at, renamed.map(|key| (key.into(), value.clone())));
                    self.give(New::Value(Value::Object(new).into()));
                }
            }
        });
        let free = shape.sample_keys().find(|key| json.get(key).is_none());
        if let Some(key) = free.filter(|_| ui.button("Add an entry").clicked()) {
            let with = |value| {
                let mut new = json.clone();
                new.set(&key, value);
                new
            };
            self.give(New::FirstOf([object([]), shape.named(&key).sample()].map(with).into()));
        }
    }

    fn asset(&mut self, ui: &mut Ui, name: &str) -> Option<String> {
        let key = self.path.iter().rev().find_map(|key| {
            if let Key::Field(key) = key { Some(key.to_lowercase()) } else { None }
        });
        let (button, chosen) =
            widgets::picker(ui, if name.is_empty() { "none" } else { name }, |search| {
                let mut all = Vec::from_iter(
                    self.work
                        .project
                        .asset_names()
                        .iter()
                        .filter(|it| matches(it, search))
                        .cloned(),
                );
                // Those of the kind that it has, or that its name suggests, come first. Only a search finds others.
                let kind = crate::project::kind_of(if name.is_empty() {
                    key.as_deref().unwrap_or_default()
                } else {
                    name
                });
                all.sort_by_key(|it| crate::project::kind_of(it) != kind);
                let fitting = all.partition_point(|it| crate::project::kind_of(it) == kind);
                all.truncate(if fitting > 0 && search.is_empty() && !name.is_empty() {
                    fitting
                } else {
                    usize::MAX
                });
                let typed = search.trim().to_owned();
                let last = (!all.contains(&typed)).then(|| {
                    (if typed.is_empty() { "none".into() } else { format!("\"{typed}\"") }, typed)
                });
                let mut all = Vec::from_iter(all.into_iter().map(|it| (it.clone(), it)));
                all.splice(if search.is_empty() { 0..0 } else { all.len()..all.len() }, last);
                all
            });
        chosen.or_else(|| Some(button.dnd_release_payload::<Dragged>()?.asset()?.into()))
    }

    fn reference(&mut self, ui: &mut Ui, json: &Owned) {
        let (level, id) = (&*self.work.level, integer(json).unwrap_or_default() as u64);
        let title = match level.referent(self.target, id) {
            _ if id == 0 => "none".into(),
            Some(target) => level.mirror.title(target),
            None => format!("{id}, not in this file"),
        };
        let (button, chosen) = widgets::picker(ui, title, |search| {
            let members = self
                .target
                .member
                .and(level.mirror.copies.get(&self.target.node))
                .map_or(0, |copy| copy.members.len());
            let members = (0..members as u32).map(|at| Target { member: Some(at), ..self.target });
            let all = members
                .chain(level.tree.walk(ROOT).map(|it| it.0.into()))
                .map(|it| (level.mirror.title(it), Some(it)));
            [("none".into(), None)]
                .into_iter()
                .chain(all)
                .filter(|it| matches(&it.0, search))
                .take(MOST_CHOICES)
                .collect()
        });
        let dropped = button.dnd_release_payload::<Dragged>().and_then(|it| {
            if let Dragged::Entity(target, _) = *it { Some(Some(target)) } else { None }
        });
        button.on_hover_text("Choose an entity, or drag one here from the tree");
        if let Some(target) = chosen.or(dropped) {
            self.give(target.map_or(New::Value(Json::number(0)), New::Referent));
        }
    }
}

/// Whether it is a few numbers or switches, which share a row.
fn is_short(shape: &Shape, json: &Json) -> bool {
    let all = items(Some(json));
    let is_plain =
        |at: usize| matches!(shape.item(at).kind, Kind::Float | Kind::Integer(..) | Kind::Bool);
    matches!(shape.kind, Kind::Tuple(_) | Kind::Vector(_))
        && all.len() <= 4
        && (0..all.len()).all(is_plain)
}
