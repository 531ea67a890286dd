//! What the editor needs of Graphs and scene files, and games do not.
//!
//! [`Types`] reads with one build's behaviours, which `probe` describes. `mirror` changes a Graph
//! to follow a file that is being edited.

pub mod mirror;
pub mod probe;

use kineo_core::serial::register;
use kineo_core::{Manifest, Warning};

use self::probe::{Kind, Step};
use crate::behaviour::{Unknown, Value};
use crate::error::Result;
use crate::factory::Registered;
pub use crate::scene_file::json;
use crate::scene_file::json::{Form, Json};
pub use crate::scene_file::load::Expanded;
pub use crate::scene_file::overrides::{KEY as OVERRIDES, Member, Override, prefabs};
use crate::scene_file::read::{Loader, factory, with_defaults};
use crate::scene_file::{load, overrides, parts, read, tristeon};
use crate::{Behaviour, CustomContainer, Entity, Graph, GraphError, Part};

/// The calls that depend on the type register, of which each build of a game has its own.
#[derive(Clone, Copy)]
#[allow(clippy::type_complexity, reason = "each is a plain signature")]
pub struct Types {
    /// Fails if two types have one name.
    pub check: fn() -> Result<(), String>,
    /// The Graph of a file's text and tree. Its slots are in the order of the text.
    pub graph: fn(&str, &Json) -> Result<Graph>,
    /// An entity without its children, from its text and whether it is the root.
    pub entity: fn(&str, bool) -> Result<(Entity, Vec<Warning>)>,
    /// A copy of a file, with its origins.
    pub prefab: fn(&Manifest, &str, &[Override]) -> Result<Expanded>,
    /// The assets that an entity needs.
    pub assets: fn(&Entity) -> Vec<String>,
    /// The `typeID`s of all behaviours.
    pub behaviours: fn() -> Vec<&'static str>,
    /// Those of the game's own containers.
    pub containers: fn() -> Vec<&'static str>,
    /// A behaviour with these fields and otherwise its defaults: all its fields, and its assets.
    pub complete: fn(&str, &Json) -> Option<(Json<'static>, Vec<String>)>,
    /// What a behaviour holds at a path.
    pub kind: fn(&str, &[Step]) -> Kind,
}

impl Types {
    /// Those of the program or the library that this is called in.
    pub fn linked() -> Types {
        Types {
            check: register::check,
            graph: |text, root| {
                let mut loader = Loader::new(text, root, None);
                loader.load(root).map_err(|fault| fault.in_text(text, Some(root)))?;
                Ok(loader.finish())
            },
            entity: |text, is_root| {
                read::entity(text, is_root).map(|(it, told)| (it, told.all().into()))
            },
            prefab: |manifest, name, overrides| load::load(manifest, name, overrides, true),
            assets: |entity| entity.behaviours.iter().flat_map(overrides::assets).collect(),
            behaviours: || {
                register::names::<Registered<Value>>().filter(|it| *it != Unknown::NAME).collect()
            },
            containers: || register::names::<Registered<CustomContainer>>().collect(),
            complete: |name, fields| {
                let factory = factory::<Value>(name).ok()??;
                let (value, _) =
                    with_defaults(fields, (factory.defaults)().as_ref(), &[], &factory.read)
                        .ok()?;
                Some((value.inner.to_json(Form::Memory).ok()?, value.inner.asset_names()))
            },
            kind: probe::kind,
        }
    }
}

/// Whether a file's tree is Tristeon's.
pub fn is_foreign(root: &Json) -> bool {
    tristeon::is_tristeon(root)
}

/// An error's words, without its place.
pub fn cause(error: &GraphError) -> &str {
    error.message()
}

/// The `typeID` of each of an entity's behaviours and all its fields, unless its type is unknown.
pub fn behaviours(entity: &Entity) -> impl Iterator<Item = Option<(&'static str, Json<'static>)>> {
    entity.behaviours.iter().map(|held| {
        let name = Some(held.value.inner.name()).filter(|name| *name != Unknown::NAME)?;
        Some((name, held.value.inner.to_json(Form::Memory).ok()?))
    })
}

/// The `typeID`s alone.
pub fn behaviour_names(entity: &Entity) -> impl Iterator<Item = &'static str> {
    entity.behaviours.iter().map(|held| held.value.inner.name())
}

/// The `typeID`s of all parts.
pub const PARTS: &[&str] = parts::NAMES;

/// A part as a file has it, unless one of its numbers is not finite.
pub fn part_to_json(part: &Part) -> Option<Json<'static>> {
    let (name, json) = parts::write(part);
    let mut json = json.ok()?;
    json.set("typeID", Json::text(name));
    Some(json)
}

/// The part that an object is, if its type is known.
pub fn part_from_json(object: &Json) -> Option<Part> {
    parts::read(read::type_id(object).ok()?, json::Reader::new(object)).ok()?
}
