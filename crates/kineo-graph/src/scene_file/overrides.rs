//! The fields in which one copy of a prefab differs from its file.

use kineo_core::Warning;

use super::json::{self, Fault, Json, Value, from_json};
use super::read::{self, factory, with_defaults};
use super::write::Writer;
use crate::behaviour::{self, Held};
use crate::builtin::PrefabBehaviour;
use crate::{Entity, Graph, Handle, InstanceId};

/// The field of a `kineo.Prefab` that lists them.
pub const KEY: &str = "overrides";

/// Those of an entity itself that a copy may change.
pub const ENTITY_FIELDS: [&str; 4] = ["extras", "layer", "moving", "parts"];

/// One entity of a prefab's file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Member {
    /// By its `instanceID` in that file.
    Id(InstanceId),
    /// By its name, if it has none.
    Name(String),
}

impl Member {
    /// As a file has it.
    pub fn to_json(&self) -> Json<'static> {
        match self {
            Member::Id(id) => Json::number(id),
            Member::Name(name) => Json::text(name.clone()),
        }
    }

    pub(super) fn find(&self, graph: &Graph) -> Option<Handle> {
        match self {
            Member::Id(id) => graph.resolve(*id),
            Member::Name(name) => graph.node(name),
        }
    }
}

/// New values for one entity of a copy, or for one of its behaviours.
#[derive(Clone, Debug, PartialEq)]
pub struct Override {
    /// All but the last hold prefabs, and each is in the prefab of the one before it.
    pub of: Vec<Member>,
    /// The behaviour's `typeID`, and how many of that type come before it.
    pub behaviour: Option<(String, usize)>,
    /// An object.
    pub fields: Json<'static>,
}

impl Override {
    /// Reads one item of the list.
    pub fn read(object: &Json) -> Result<Override, Fault> {
        let field = |key: &str| {
            object.fields()?;
            object
                .get(key)
                .ok_or_else(|| Fault::new(object.at, format!("expected a field {key:?}")))
        };
        let member = |json: &Json| match &json.value {
            Value::Text(name) => Ok(Member::Name(name.to_string())),
            _ => from_json(json).map(Member::Id).map_err(|_| json.not("an instanceID or a name")),
        };
        let of = field("of")?.items()?.iter().map(member).collect::<Result<Vec<_>, _>>()?;
        if of.is_empty() {
            return Err(field("of")?.not("the instanceID or the name of an entity of the prefab"));
        }
        let index = object.get("index").map_or(Ok(0), from_json)?;
        let behaviour =
            object.get("behaviour").map(|name| name.str().map(|name| (name.into(), index)));
        let (behaviour, fields) = (behaviour.transpose()?, field("fields")?);
        let is_allowed = |key: &str| match behaviour {
            Some(_) => key != "typeID" && key != "instanceID",
            None => ENTITY_FIELDS.contains(&key),
        };
        match fields.fields()?.iter().find(|(key, _)| !is_allowed(key)) {
            Some((key, json)) => {
                Err(Fault::new(json.at, format!("a copy cannot override {key:?}")))
            }
            None => Ok(Override { of, behaviour, fields: fields.to_static() }),
        }
    }

    /// Changes an entity of the prefab. The error is the reason why it could not.
    pub(super) fn apply(&self, graph: &mut Graph, node: Handle) -> Result<Vec<Warning>, String> {
        let entity = &graph.record(node.slot).entity;
        let fields = Writer::new(graph).own_fields(entity).map_err(|fault| fault.to_string())?;
        let mut object = Json::from(Value::Object(fields)).to_static();
        let target = match &self.behaviour {
            Some((name, index)) => behaviour_in(&mut object, name, *index)
                .ok_or_else(|| format!("{} has no {name}", entity.title()))?,
            None => &mut object,
        };
        let fields = self.fields.fields().unwrap_or_default();
        fields.iter().for_each(|(key, json)| target.set(key, json.clone()));
        // A field that the override has under a former name takes the place of the prefab's too.
        while let Some(field) =
            repeated(target).filter(|it| self.fields.get(it).is_none() && target.get(it).is_some())
        {
            if let Value::Object(all) = &mut target.value {
                all.retain(|(key, _)| key != field);
            }
        }
        let mut text = String::new();
        json::print(&object, 0, &mut text);
        let (entity, warnings) =
            read::entity(&text, false).map_err(|error| error.message().to_owned())?;
        graph.replace_entity(node, entity);
        Ok(warnings.all().to_vec())
    }
}

/// A field that a behaviour is given under two names.
fn repeated(object: &Json) -> Option<&'static str> {
    let factory = factory::<behaviour::Value>(read::type_id(object).ok()?).ok()??;
    with_defaults(object, None, &["instanceID", "typeID"], &factory.read).err()?.repeated()
}

fn behaviour_in<'a>(
    entity: &'a mut Json<'static>,
    name: &str,
    index: usize,
) -> Option<&'a mut Json<'static>> {
    let Value::Object(fields) = &mut entity.value else { return None };
    let Value::List(all) = &mut fields.iter_mut().find(|it| it.0 == "behaviours")?.1.value else {
        return None;
    };
    // The name may be a former one.
    let identity =
        |name: &str| factory::<behaviour::Value>(name).ok().flatten().map(std::ptr::from_ref);
    let is_it =
        |own: &str| own == name || identity(own).is_some_and(|own| Some(own) == identity(name));
    all.iter_mut().filter(|it| read::type_id(it).is_ok_and(is_it)).nth(index)
}

/// The behaviour that an override's fields would make by themselves, if its type is known.
fn alone(object: &Json) -> Result<Option<behaviour::Value>, Fault> {
    let (Some(name), Some(fields)) = (object.get("behaviour"), object.get("fields")) else {
        return Ok(None);
    };
    let Some(factory) = factory::<behaviour::Value>(name.str()?)? else { return Ok(None) };
    let read = with_defaults(fields, (factory.defaults)().as_ref(), &[], &factory.read);
    read.map(|(value, _)| Some(value)).map_err(|fault| fault.or_at(fields.at))
}

/// Fails, with the place, at what is wrong whatever the prefab holds.
pub(super) fn check(list: &Json) -> Result<(), Fault> {
    list.items()?
        .iter()
        .try_for_each(|object| Override::read(object).and_then(|_| alone(object)).map(drop))
}

fn with_list<T>(held: &Held, each: impl Fn(&Json) -> Option<T>) -> Vec<T> {
    let text = held.value.cast::<PrefabBehaviour>().and_then(|_| held.kept.field(KEY));
    let list = text.and_then(|text| json::parse(text).ok());
    list.iter().flat_map(|list| list.items().unwrap_or_default()).filter_map(each).collect()
}

/// The files that an entity stands for, each with its overrides.
pub fn prefabs(entity: &Entity) -> impl Iterator<Item = (&str, Vec<Override>)> {
    entity.behaviours.iter().filter_map(|held| {
        let PrefabBehaviour { scene } = held.value.cast()?;
        Some((scene.as_str(), with_list(held, |object| Override::read(object).ok())))
    })
}

/// The assets that a behaviour needs, with those that its overrides name.
pub fn assets(held: &Held) -> impl Iterator<Item = String> {
    let overridden = with_list(held, |object| Some(alone(object).ok()??.inner.asset_names()));
    held.value.inner.asset_names().into_iter().chain(overridden.into_iter().flatten())
}
