//! Entities to a scene file's tree.
//!
//! A field of ours that has its default is left out, unless its key sorts after `typeID`: a line
//! that is added at the end of an object would change the comma on the one before it.

use std::collections::BTreeMap;

use kineo_core::serial::digest::Stored;

use super::parts;
use super::read::{factory, with_defaults};
use crate::behaviour::{self, Held};
use crate::factory::Factory;
use crate::scene_file::json;
use crate::scene_file::json::{Fault, Field, Form, Json, Key, NOWHERE, Value};
use crate::{ContainerKind, CustomContainer, Entity, Graph, GraphError, GraphErrorKind};

pub struct Writer<'g> {
    graph: &'g Graph,
    /// For each type of behaviour and container, the fields of its default.
    defaults: BTreeMap<&'static str, Option<Json<'static>>>,
}

fn unregistered(name: &str) -> Fault {
    let cause = format!("{name} is not registered; use register_behaviour! or register_container!");
    Fault::new(NOWHERE, cause)
}

/// The fields of a value of the type `name`, with its `typeID`.
fn typed<'a>(name: &'static str, json: Result<Json<'a>, Fault>) -> Result<Vec<Field<'a>>, Fault> {
    let reserved =
        |fields: &[Field]| fields.iter().any(|it| it.0 == "typeID" || it.0 == "instanceID");
    match json?.value {
        Value::Object(mut fields) if !reserved(&fields) => {
            fields.push(("typeID".into(), Json::text(name)));
            Ok(fields)
        }
        _ => Err(Fault::new(
            NOWHERE,
            format!("{name} must be a struct with named fields, none of them typeID or instanceID"),
        )),
    }
}

/// A list of objects, unless it is empty.
fn list<'a>(
    key: &'static str,
    objects: impl Iterator<Item = Result<Vec<Field<'a>>, Fault>>,
) -> Result<Option<Field<'a>>, Fault> {
    let items = (0..).zip(objects).map(|(index, fields)| {
        let place = |it: Fault| it.inside(Key::Index(index)).inside(Key::Field(key.into()));
        Ok(Value::Object(fields.map_err(place)?).into())
    });
    let items = items.collect::<Result<Vec<Json>, Fault>>()?;
    Ok((!items.is_empty()).then(|| (key.into(), Value::List(items).into())))
}

impl<'g> Writer<'g> {
    pub fn new(graph: &'g Graph) -> Self {
        Writer { graph, defaults: BTreeMap::new() }
    }

    pub fn entity(&mut self, slot: u32) -> Result<Vec<Field<'g>>, GraphError> {
        let record = self.graph.record(slot);
        let mut fields = self.own_fields(&record.entity).map_err(|fault| {
            let message = format!("{} cannot be saved: {fault}", record.entity.title());
            GraphError::new(GraphErrorKind::Unsavable, message)
        })?;
        let mut children = Vec::with_capacity(record.child_count());
        for child in record.children() {
            children.push(Value::Object(self.entity(child.slot)?).into());
        }
        if !children.is_empty() {
            fields.push(("children".into(), Value::List(children).into()));
        }
        Ok(fields)
    }

    #[inline(never)]
    pub fn own_fields(&mut self, entity: &'g Entity) -> Result<Vec<Field<'g>>, Fault> {
        let rare = entity.rare.as_deref();
        let plain = [
            (
                "container",
                self.container(
                    entity.container_kind(),
                    rare.is_some_and(|it| it.kept.has("container")),
                )?,
            ),
            ("extras", rare.and_then(|it| it.extras.as_deref()).map(json::parse).transpose()?),
            ("instanceID", Some(Json::number(entity.id))),
            ("label", rare.and_then(|it| it.label.as_deref()).map(Json::text)),
            ("layer", (entity.layer != 0).then(|| Json::number(entity.layer))),
            ("moving", entity.moving.then(|| Value::Bool(true).into())),
            ("name", entity.name().map(Json::text)),
            ("typeID", Some(Json::text("kineo.Entity"))),
        ];
        let mut fields: Vec<Field> =
            plain.into_iter().filter_map(|(key, json)| Some((key.into(), json?))).collect();
        let parts = entity.parts.iter().map(parts::write).map(|(name, json)| typed(name, json));
        fields.extend(list("parts", parts)?);
        fields.extend(list("behaviours", entity.behaviours.iter().map(|it| self.behaviour(it)))?);
        if let Some(rare) = rare {
            rare.kept.restore(&mut fields);
        }
        Ok(fields)
    }

    fn behaviour(&mut self, held: &'g Held) -> Result<Vec<Field<'g>>, Fault> {
        let name = held.value.inner.name();
        let factory = factory::<behaviour::Value>(name)?.ok_or_else(|| unregistered(name))?;
        let json = held.value.inner.to_json(Form::File)?;
        let is_ours = name.starts_with("kineo.");
        if !is_ours {
            let is_same = |back: &behaviour::Value| {
                *back == held.value || hash_alike(&*back.inner, &*held.value.inner)
            };
            self.read_back(name, factory, &json, is_same)?;
        }
        let mut fields = typed(name, Ok(json))?;
        fields.push(("instanceID".into(), Json::number(held.id)));
        held.kept.restore(&mut fields);
        // A game's own defaults may change from one build to the next, so all its fields stay.
        if is_ours
            && let Some(defaults) = self.defaults.entry(name).or_insert_with(factory.defaults)
        {
            fields.retain(|(key, json)| &**key >= "typeID" || defaults.get(key) != Some(json));
        }
        Ok(fields)
    }

    /// `None` for the default, unless it must be written `anyway`.
    fn container(
        &mut self,
        kind: &ContainerKind,
        anyway: bool,
    ) -> Result<Option<Json<'static>>, Fault> {
        let name = kind.name();
        let json = match kind {
            ContainerKind::Bag if !anyway => return Ok(None),
            ContainerKind::Layered(count) => {
                Ok(Value::Object(vec![("layer_count".into(), Json::number(count))]).into())
            }
            ContainerKind::Custom(custom) => {
                let factory = factory(name)?.ok_or_else(|| unregistered(name))?;
                let is_same =
                    |back: &CustomContainer| back == custom || hash_alike(&*back.0, &*custom.0);
                (custom.0.to_json(Form::File))
                    .and_then(|json| self.read_back(name, factory, &json, is_same).map(|()| json))
            }
            _ => Ok(Value::Object(Vec::new()).into()),
        };
        let fields = typed(name, json).map_err(|it| it.inside(Key::Field("container".into())))?;
        Ok(Some(Value::Object(fields).into()))
    }

    /// Fails unless a value of a game's own type would load as it is.
    fn read_back<B>(
        &mut self,
        name: &'static str,
        factory: &Factory<B>,
        json: &Json,
        is_same: impl Fn(&B) -> bool,
    ) -> Result<(), Fault> {
        let defaults = self.defaults.entry(name).or_insert_with(factory.defaults).as_ref();
        let cause = match with_defaults(json, defaults, &[], &factory.read) {
            // With a field that it writes and never reads, a type has chosen to come back changed.
            Ok((back, left)) if is_same(&back) || !left.fields.borrow().is_empty() => return Ok(()),
            Ok(_) => format!(
                "{name} would load with other values: a field that serde leaves out must be that \
                 of the type's Default, and the variants of an untagged enum must differ in JSON"
            ),
            Err(fault) => format!(
                "{name} would not load: {fault}. Under `flatten`, `tag` and `untagged`, serde reads \
                 neither 128-bit numbers nor maps with numbers for keys"
            ),
        };
        Err(Fault::new(NOWHERE, cause))
    }
}

/// Whether two values differ only in what serde skips.
fn hash_alike(a: &dyn Stored, b: &dyn Stored) -> bool {
    a.digest().map(|it| it.hash) == b.digest().map(|it| it.hash)
}
