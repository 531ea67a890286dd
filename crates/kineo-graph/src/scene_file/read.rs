//! A scene file's tree to entities.

use std::any::Any;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use kineo_core::scene::id::hash_name;
use kineo_core::scene::{MAX_DEPTH, MAX_NODES};
use kineo_core::serial::register;
use kineo_core::{Rng, Warnings};
use serde::Deserialize;

use super::{Kept, UNKNOWN_BUILT_IN, VERSION, names, overrides, parts, unread};
use crate::behaviour::{Held, Unknown, Value};
use crate::builtin::{self, PrefabBehaviour};
use crate::factory::{Factory, Registered};
use crate::scene_file::json;
use crate::scene_file::json::{Fault, Form, Json, Key, NOWHERE, Reader, Unread, from_json};
use crate::tree::entity::Rare;
use crate::tree::handle::ID_LIMIT;
use crate::tree::prefab::FlatTree;
use crate::{Behaviour, ContainerKind, Entity, Graph, GraphError, InstanceId, Part};

type Result<T> = std::result::Result<T, Fault>;

pub fn factory<B: 'static>(name: &str) -> Result<Option<&'static Factory<B>>> {
    Ok(match register::factory(name).map_err(|clash| Fault::new(NOWHERE, clash))? {
        Some(Registered::Own(factory, _)) => Some(factory),
        Some(Registered::BuiltIn(name)) => (builtin::factory_of(name) as &dyn Any).downcast_ref(),
        None => None,
    })
}

pub struct Loader<'t> {
    text: &'t str,
    root: &'t Json<'t>,
    file: Option<&'t str>,
    flat_tree: FlatTree,
    /// The offset of each entity of the FlatTree.
    offsets: Vec<u32>,
    /// The fields of each registered type's default, by `typeID`.
    defaults: BTreeMap<&'t str, Option<Json<'static>>>,
    warnings: Warnings,
}

pub fn instance_id(object: &Json) -> Result<InstanceId> {
    let Some(json) = object.get("instanceID").filter(|it| it.value != json::Value::Null) else {
        return Ok(InstanceId::NONE);
    };
    let id = from_json(json).ok().filter(|id| *id < ID_LIMIT);
    id.map(InstanceId).ok_or_else(|| json.not("a whole number from 0 to 2^53 - 1"))
}

pub fn type_id<'t>(object: &'t Json<'t>) -> Result<&'t str> {
    object.fields()?;
    let missing = || Fault::new(object.at, "expected a field \"typeID\", which names its type");
    object.get("typeID").ok_or_else(missing)?.str()
}

impl<'t> Loader<'t> {
    pub fn new(text: &'t str, root: &'t Json<'t>, file: Option<&'t str>) -> Self {
        let (flat_tree, offsets, defaults, warnings) = Default::default();
        Loader { text, root, file, flat_tree, offsets, defaults, warnings }
    }

    /// Warns of what is at an offset, unless this code has been given for this cause.
    pub fn warn(&mut self, code: &'static str, cause: u64, at: u32, what: impl FnOnce() -> String) {
        let Loader { text, root, file, warnings, .. } = self;
        warnings.warn(code, cause, || {
            let placed = Fault::new(at, what()).in_text(text, Some(root));
            file.iter().fold(placed, |placed, file| placed.with_file(*file)).to_string()
        });
    }

    pub fn warn_of_type(&mut self, name: &str, at: u32) {
        if let Some(advice) = names::advice(name) {
            return self.warn(UNKNOWN_BUILT_IN, hash_name(name), at, || advice);
        }
        self.warn("unknown-type", hash_name(name), at, || {
            format!("no type is registered as {name:?}; it is kept as it is, and does nothing")
        });
    }

    pub fn warn_of_scale(&mut self, object: &Json) {
        if let Some(scale) = parts::negative_scale(object) {
            self.warn("negative-scale", scale.at.into(), scale.at, || {
                "a 2D scale cannot be negative, and is taken as 0; flip a sprite to mirror it"
                    .into()
            });
        }
    }

    /// Adds an entity, after its container and before its children.
    pub fn push(&mut self, entity: Entity, depth: usize, at: u32) -> Result<()> {
        if depth > MAX_DEPTH {
            return Err(Fault::past_limit(
                at,
                format!("entities nest past the limit of {MAX_DEPTH} levels"),
            ));
        } else if self.flat_tree.len() == MAX_NODES {
            return Err(too_many(at));
        }
        self.flat_tree.push((entity, depth));
        self.offsets.push(at);
        Ok(())
    }

    pub fn finish(mut self) -> Graph {
        let flat_tree = std::mem::take(&mut self.flat_tree);
        // The seed comes from the file's tree, names, ids and types, so neither the way that it
        // was saved nor an edit to a value changes the ids that are drawn for it.
        let facts = flat_tree.iter().flat_map(|(entity, depth)| {
            let behaviours = entity.behaviours.iter().flat_map(|it| [it.id.0, it.value.key]);
            [*depth as u64, entity.id.0, entity.name().map_or(0, hash_name)]
                .into_iter()
                .chain(behaviours)
        });
        let seed = facts.fold(0, |seed, fact| Rng::new(seed ^ fact).next_u64());
        let mut graph = Graph::from_flat_tree(seed, flat_tree, |index, old, new| {
            self.warn("duplicate-instance-id", old.0, self.offsets[index], || {
                format!("an earlier object has the instanceID {old}, so this one gets {new}")
            });
        });
        graph.warnings = Arc::new(self.warnings.all().to_vec());
        graph
    }

    pub fn load(&mut self, root: &'t Json<'t>) -> Result<()> {
        if let Some(version) = root.get("version") {
            let known = from_json(version).is_ok_and(|number| (1..=VERSION).contains(&number));
            let expected = format_args!("version {VERSION}, the newest that this kineo reads");
            known.then_some(()).ok_or_else(|| version.not(expected))?;
        }
        // Counting is far cheaper than making them. Each takes at least three bytes.
        if self.text.len() / 3 >= MAX_NODES && count_entities(root) > MAX_NODES {
            return Err(too_many(root.at));
        }
        self.entity(root, 0)
    }

    fn entity(&mut self, object: &'t Json<'t>, depth: usize) -> Result<()> {
        let entity = self.own_fields(object, depth == 0)?;
        self.push(entity, depth, object.at)?;
        let children = object.get("children").filter(|it| it.value != json::Value::Null);
        let children = children.map_or(Ok(&[][..]), Json::items)?;
        children.iter().try_for_each(|child| self.entity(child, depth + 1))
    }

    /// All of an entity but its children.
    #[inline(never)]
    fn own_fields(&mut self, object: &'t Json<'t>, is_root: bool) -> Result<Entity> {
        let (mut entity, mut rare) = (Entity::default(), Rare::default());
        let name = |json: &Json| json.str().map(|it| (!it.is_empty()).then(|| Arc::from(it)));
        for (key, json) in object.fields()? {
            match &**key {
                "behaviours" | "container" | "extras" | "label" | "layer" | "moving" | "name"
                | "parts"
                    if json.value == json::Value::Null => {}
                "behaviours" => {
                    for object in json.items()? {
                        entity.behaviours.push(self.behaviour(object)?);
                    }
                }
                "container" => rare.container = self.container(json, &mut rare.kept)?,
                "extras" => json::print(json, 0, rare.extras.insert(String::new())),
                "instanceID" => entity.id = instance_id(object)?,
                "label" => rare.label = name(json)?,
                "layer" => entity.layer = from_json(json)?,
                "moving" => entity.moving = from_json(json)?,
                "name" => entity.name = name(json)?,
                "parts" => {
                    for (index, object) in (0..).zip(json.items()?) {
                        let part = self.part(object, index, &mut rare.kept)?;
                        part.into_iter().for_each(|part| entity.parts.push(part));
                    }
                }
                "children" => {}
                "version" if is_root => {}
                "typeID" if json.str()? == "kineo.Entity" => {}
                "typeID" => {
                    self.warn_of_type(json.str()?, json.at);
                    rare.kept.add_field(key, json);
                }
                "$schema" => rare.kept.add_field(key, json),
                _ => self.keep(
                    "kineo.Entity",
                    vec![Key::Field(key.to_string())],
                    json,
                    &mut rare.kept,
                ),
            }
        }
        entity.rare = (rare != Rare::default()).then(|| Arc::new(rare));
        Ok(entity)
    }

    /// Keeps an unknown field of an object of the type `owner`, and warns of it.
    pub fn keep(&mut self, owner: &str, path: Vec<Key>, json: &Json, kept: &mut Kept) {
        let field = json::show(&path[path.len().saturating_sub(1)..]);
        self.warn("unknown-field", hash_name(owner) ^ hash_name(&field), json.at, || {
            format!("{owner} has no field {field:?}; it is kept as it is, and does nothing")
        });
        kept.add(path, json);
    }

    /// Reads an object of the type `name`, and keeps the fields that it has no place for under
    /// `path`. `write` turns a value of a game's own type back into a tree.
    fn typed<T>(
        &mut self,
        name: &'t str,
        object: &'t Json<'t>,
        reserved: &[&str],
        (kept, path): (&mut Kept, &dyn Fn() -> Vec<Key>),
        read: impl Fn(Reader) -> Result<T>,
        write: impl Fn(&T) -> Option<Json<'static>>,
    ) -> Result<T> {
        let defaults = self.defaults.get(name).and_then(Option::as_ref);
        let (value, left) = with_defaults(object, defaults, reserved, &read)
            .map_err(|fault| fault.or_at(object.at))?;
        let mut unknown = left.fields.into_inner();
        if left.is_incomplete.get()
            && let Some(written) = write(&value)
        {
            let reread = |it: &Json| write(&with_defaults(it, defaults, reserved, &read).ok()?.0);
            unknown.extend(unread::find(object, &written, &unknown, &reread));
            unknown.sort_unstable();
        }
        for at in unknown {
            let (inner, json) = object.find(at);
            self.keep(name, [path(), inner].concat(), json, kept);
        }
        Ok(value)
    }

    /// The factory of a registered type, whose defaults are then at hand.
    fn registered<B: 'static>(
        &mut self,
        name: &'t str,
        at: u32,
    ) -> Result<Option<&'static Factory<B>>> {
        let found = factory::<B>(name).map_err(|fault| fault.or_at(at))?;
        let found = found.filter(|_| name != Unknown::NAME);
        // The built-in types fill in their own defaults, which is faster.
        if let Some(factory) = found.filter(|_| !name.starts_with("kineo.")) {
            self.defaults.entry(name).or_insert_with(factory.defaults);
        }
        Ok(found)
    }

    fn behaviour(&mut self, object: &'t Json<'t>) -> Result<Held> {
        let name = type_id(object)?;
        let Some(factory) = self.registered::<Value>(name, object.at)? else {
            return self.unknown_behaviour(object);
        };
        let mut kept = Kept::default();
        let mut reserved = &["instanceID", "typeID", overrides::KEY][..2];
        if let Some(list) = object.get(overrides::KEY).filter(|_| name == PrefabBehaviour::NAME) {
            overrides::check(list)?;
            kept.add_field(overrides::KEY, list);
            reserved = &["instanceID", "typeID", overrides::KEY];
        }
        let write = |value: &Value| value.inner.to_json(Form::Memory).ok();
        let value =
            self.typed(name, object, reserved, (&mut kept, &Vec::new), factory.read, write)?;
        Ok(Held { id: instance_id(object)?, value, kept })
    }

    pub fn unknown_behaviour(&mut self, object: &'t Json<'t>) -> Result<Held> {
        self.warn_of_type(type_id(object)?, object.at);
        let mut held = Held { id: instance_id(object)?, ..Held::new(Unknown {}) };
        let fields = object.fields()?.iter().filter(|(key, _)| key != "instanceID");
        fields.for_each(|(key, json)| held.kept.add_field(key, json));
        Ok(held)
    }

    fn part(&mut self, object: &'t Json<'t>, index: u32, kept: &mut Kept) -> Result<Option<Part>> {
        let (name, path) =
            (type_id(object)?, || vec![Key::Field("parts".into()), Key::Index(index)]);
        let read = |from: Reader| parts::read(name, from);
        let part = self.typed(name, object, &[], (kept, &path), read, |_| None)?;
        match part {
            Some(Part::Transform2d(_)) => self.warn_of_scale(object),
            Some(_) => {}
            None => {
                self.warn_of_type(name, object.at);
                kept.add(path(), object);
            }
        }
        Ok(part)
    }

    fn container(&mut self, object: &'t Json<'t>, kept: &mut Kept) -> Result<ContainerKind> {
        #[derive(Deserialize)]
        struct Plain {}
        #[derive(Deserialize)]
        struct Layered {
            layer_count: Option<u32>,
        }
        let (name, path) = (type_id(object)?, || vec![Key::Field("container".into())]);
        let custom = self.registered(name, object.at)?;
        let plain = [
            ContainerKind::Array,
            ContainerKind::Bag,
            ContainerKind::HashTable,
            ContainerKind::List,
        ];
        let read = |from: Reader| {
            Ok(Some(match (custom, plain.iter().find(|kind| kind.name() == name)) {
                (Some(factory), _) => ContainerKind::Custom((factory.read)(from)?),
                (_, Some(kind)) => Plain::deserialize(from).map(|_| kind.clone())?,
                _ if name == ContainerKind::Layered(1).name() => {
                    ContainerKind::Layered(Layered::deserialize(from)?.layer_count.unwrap_or(1))
                }
                _ => return Ok(None),
            }))
        };
        let write = |kind: &Option<ContainerKind>| match kind {
            Some(ContainerKind::Custom(custom)) => custom.0.to_json(Form::Memory).ok(),
            _ => None,
        };
        let kind = self.typed(name, object, &["typeID"], (kept, &path), read, write)?;
        // An Array keeps the children as the file has them.
        Ok(kind.unwrap_or_else(|| {
            self.warn_of_type(name, object.at);
            kept.add(path(), object);
            ContainerKind::Array
        }))
    }
}

/// Reads an entity without its children, and gives the warnings of it.
pub fn entity(text: &str, is_root: bool) -> std::result::Result<(Entity, Warnings), GraphError> {
    let root = json::parse(text).map_err(|fault| fault.in_text(text, None))?;
    let mut loader = Loader::new(text, &root, None);
    let entity = loader.own_fields(&root, is_root);
    Ok((entity.map_err(|fault| fault.in_text(text, Some(&root)))?, loader.warnings))
}

/// Reads an object, and takes the fields that it lacks from `defaults`.
pub fn with_defaults<T>(
    object: &Json,
    defaults: Option<&Json<'static>>,
    reserved: &[&str],
    read: &dyn Fn(Reader) -> Result<T>,
) -> Result<(T, Unread)> {
    let (mut object, mut defaults) = (Cow::Borrowed(object), defaults.map(Cow::Borrowed));
    loop {
        let left = Unread::default();
        let (json, unknown) = (&*object, Some(&left));
        let fault = match read(Reader { json, defaults: defaults.as_deref(), unknown, reserved }) {
            Ok(value) => return Ok((value, left)),
            Err(fault) => fault,
        };
        let Some(defaults) = &mut defaults else { return Err(fault) };
        // A field that the file has under an old name must not be given its default too.
        if fault.repeated().is_some_and(|field| remove_field(defaults.to_mut(), field)) {
            continue;
        }
        // A struct with `flatten` does not list its fields, so it has to miss each one first.
        let missing = fault.missing().filter(|field| object.get(field).is_none());
        match (missing.and_then(|it| Some((it, defaults.get(it)?))), &mut object.to_mut().value) {
            (Some((field, default)), json::Value::Object(fields)) => {
                fields.push((field.into(), default.clone()));
            }
            _ => return Err(fault),
        }
    }
}

fn too_many(at: u32) -> Fault {
    Fault::past_limit(at, format!("the file is past the limit of {MAX_NODES} nodes"))
}

fn count_entities(object: &Json) -> usize {
    let children = object.get("children").and_then(|list| list.items().ok()).unwrap_or_default();
    1 + children.iter().map(count_entities).sum::<usize>()
}

/// Removes the outermost fields of this name, and tells whether there were any.
fn remove_field(json: &mut Json, name: &str) -> bool {
    let json::Value::Object(fields) = &mut json.value else { return false };
    let before = fields.len();
    fields.retain(|(key, _)| key != name);
    fields.len() < before || fields.iter_mut().any(|(_, inner)| remove_field(inner, name))
}
