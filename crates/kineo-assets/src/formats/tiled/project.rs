//! Finds a map's `.tiled-project` file, and reads the defaults of its classes. A map stores only
//! the members that differ from those, and does not name its project.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::Mutex;

use kineo_core::asset::limit::MAX_BYTES;
use kineo_core::scene2d::properties::values_mut;
use kineo_core::{AssetErrorKind, Properties};
use serde_json::{Map, Value};

use super::element::excerpt;
use super::files::excerpt_of_path;
use super::properties::{check_depth, typed};
use crate::fault::{Fault, Flaws, Result};
use crate::formats::json;
use crate::library::decode::{extension, lock};
use crate::source::{Source, path};

/// The most memory that the defaults of one class may take.
const MOST_DEFAULTS: u64 = 1 << 20;

pub(crate) fn is_project(name: &str) -> bool {
    extension(name) == "tiled-project"
}

/// Tells what is wrong with the project file at `file`.
pub(crate) fn check_project(file: &str, bytes: &[u8]) -> Result<()> {
    Classes::read(&json::read(bytes, "Tiled")?, file).map(drop)
}

/// The project files of a Source, which is listed when the first map needs them.
#[derive(Default)]
pub(crate) struct Projects(Mutex<Option<Listing>>);

#[derive(Clone)]
struct Listing {
    inside: Vec<String>,
    /// One that is beside the assets folder, where a game cannot read it.
    outside: Option<String>,
}

impl Projects {
    /// Has the Source listed again.
    pub fn forget(&self) {
        *lock(&self.0) = None;
    }

    /// The classes of the project in the nearest folder around `file`, or else of the first project
    /// that lists such a folder. A project that cannot be read is reported as lost.
    pub(super) fn classes(&self, source: &Source, file: &str, flaws: &mut Flaws) -> Classes {
        let list = || Listing {
            inside: source.names().into_iter().filter(|name| is_project(name)).collect(),
            outside: source.names_outside().into_iter().filter(|name| is_project(name)).min(),
        };
        let Listing { inside, outside } = lock(&self.0).get_or_insert_with(list).clone();
        let holds = |project: &str, folder: &str| {
            let folder = path::beside(project, folder).ok();
            folder
                .filter(|it| it.is_empty() || file.starts_with(&format!("{it}/")))
                .map(|it| it.len())
        };
        let open = |project: &str| json::read::<Value>(&source.read(project)?, "Tiled");
        let lists_it = |project: &&String| {
            let Ok(json) = open(project) else { return false };
            items(&json["folders"])
                .any(|it| it.as_str().and_then(|it| holds(project, it)).is_some())
        };
        let around = inside.iter().rev().filter_map(|it| Some((holds(it, ".")?, it)));
        let nearest = around.max_by_key(|it| it.0).map(|it| it.1);
        let Some(project) = nearest.or_else(|| inside.iter().find(lists_it)) else {
            flaws.mended.extend(outside.map(|name| {
                format!(
                    "the defaults of its classes are missing; move {name} into the assets folder"
                )
            }));
            return Classes::default();
        };
        open(project).and_then(|json| Classes::read(&json, project)).unwrap_or_else(|fault| {
            flaws.lost.push((format!("project {}", excerpt_of_path(project)), fault));
            Classes::default()
        })
    }
}

#[derive(Default)]
pub(super) struct Classes {
    by_name: BTreeMap<String, Class>,
    /// About how much memory the copies of defaults have taken. Classes in classes multiply.
    spent: Cell<u64>,
}

#[derive(Default)]
struct Class {
    /// The type and the class of each member.
    members: BTreeMap<String, (String, String)>,
    /// The kinds of element that may have it; all, if there are none.
    uses: Vec<String>,
    defaults: Option<Defaults>,
}

struct Defaults {
    values: Map<String, Value>,
    bytes: u64,
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn text<'a>(object: &'a Value, key: &str) -> &'a str {
    object[key].as_str().unwrap_or_default()
}

/// About how much memory a value takes, if it is not nested too deeply.
fn measure(value: &Value, depth: usize) -> Result<u64> {
    check_depth(depth)?;
    let named = |(name, it): (&String, _)| Ok(name.len() as u64 + measure(it, depth + 1)?);
    Ok(match value {
        Value::Array(items) => {
            64 + items.iter().map(|it| measure(it, depth + 1)).sum::<Result<u64>>()?
        }
        Value::Object(members) => 640 + members.iter().map(named).sum::<Result<u64>>()?,
        _ => 64 + value.as_str().map_or(0, str::len) as u64,
    })
}

/// Adds the members that `given` lacks, at every depth.
fn fill(given: &mut Map<String, Value>, defaults: &Map<String, Value>) {
    for (name, default) in defaults {
        match (given.get_mut(name), default) {
            (Some(Value::Object(given)), Value::Object(defaults)) => fill(given, defaults),
            (Some(_), _) => {}
            (None, _) => drop(given.insert(name.clone(), default.clone())),
        }
    }
}

impl Classes {
    fn read(project: &Value, file: &str) -> Result<Classes> {
        let types = &project["propertyTypes"];
        if !project.is_object() || !(types.is_array() || types.is_null()) {
            return Err(Fault::malformed("expected an object with a list of \"propertyTypes\""));
        }
        let listed =
            items(types).filter(|it| text(it, "type") == "class" && !text(it, "name").is_empty());
        let listed = BTreeMap::from_iter(listed.map(|class| (text(class, "name"), class)));
        let mut classes = Classes::default();
        for (&name, json) in &listed {
            let mut class = Class::default();
            for member in items(&json["members"]) {
                let kinds = (text(member, "type").into(), text(member, "propertyType").into());
                class.members.insert(text(member, "name").into(), kinds);
            }
            class.uses.extend(items(&json["useAs"]).filter_map(Value::as_str).map(String::from));
            classes.by_name.insert(name.into(), class);
        }
        for name in listed.keys() {
            let place = |fault: Fault| fault.at(format!("class {}", excerpt(name)));
            classes.resolve(name, &listed, file, 0).map_err(place)?;
        }
        Ok(classes)
    }

    /// Works out the defaults of a class, after those of the classes in it.
    fn resolve(
        &mut self,
        name: &str,
        listed: &BTreeMap<&str, &Value>,
        file: &str,
        depth: usize,
    ) -> Result<()> {
        let Some(json) = listed.get(name).filter(|_| self.by_name[name].defaults.is_none()) else {
            return Ok(());
        };
        check_depth(depth)?;
        let mut values = Map::new();
        for member in items(&json["members"]) {
            let (name, kind) = (text(member, "name"), text(member, "type"));
            let class = text(member, "propertyType");
            self.resolve(class, listed, file, depth + 1)?;
            let given = match &member["value"] {
                Value::Null if kind == "class" => Map::new().into(),
                value => value.clone(),
            };
            let value = typed((kind, class), given, (file, self), 1);
            let value = value.map_err(|fault| fault.at(format!("member {}", excerpt(name))))?;
            values.insert(name.into(), self.filled(class, value)?);
        }
        let bytes = values.values().map(|value| measure(value, 0)).sum::<Result<u64>>()?;
        if bytes > MOST_DEFAULTS {
            let cause = "its defaults take more than the limit of 1 MiB";
            return Err(Fault::new(AssetErrorKind::TooLarge, cause));
        }
        self.by_name.entry(name.into()).or_default().defaults = Some(Defaults { values, bytes });
        Ok(())
    }

    /// The type and the class of a member of a class.
    pub fn member(&self, class: &str, name: &str) -> Option<(&str, &str)> {
        let (kind, class) = self.by_name.get(class)?.members.get(name)?;
        Some((kind, class))
    }

    /// A value of a class, with the members that it does not set.
    pub fn filled(&self, class: &str, mut given: Value) -> Result<Value> {
        let defaults = self.by_name.get(class).and_then(|class| class.defaults.as_ref());
        if let (Some(defaults), Some(given)) = (defaults, given.as_object_mut()) {
            self.spent.set(self.spent.get() + defaults.bytes);
            if self.spent.get() > MAX_BYTES {
                return Err(Fault::past_limit("the defaults of its classes unpack to"));
            }
            fill(given, &defaults.values);
        }
        Ok(given)
    }

    /// The properties that a `kind` of element, such as an "object", has from its class.
    pub fn defaults(&self, class: &str, kind: &str) -> Result<Properties> {
        let fits = |it: &Class| it.uses.is_empty() || it.uses.iter().any(|it| it == kind);
        let mut properties = Properties::default();
        if self.by_name.get(class).is_some_and(fits)
            && let Value::Object(members) = self.filled(class, Map::new().into())?
        {
            values_mut(&mut properties).extend(members);
        }
        Ok(properties)
    }
}
