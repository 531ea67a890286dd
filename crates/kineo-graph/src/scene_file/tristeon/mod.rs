//! Reads the scenes and actors of the Tristeon engine.
//!
//! The scene and each layer become Arrays, and each actor an entity with a Transform2d. Its units,
//! axes and angles are ours. What has no counterpart is kept, as any unknown type or field is.

mod actor;
mod sheets;

use glam::Vec2;
use kineo_core::asset::limit::{BYTES_LIMIT, MAX_BYTES};
use serde::de::DeserializeOwned;

use super::Kept;
use super::read::{Loader, instance_id, type_id};
use crate::scene_file::json;
use crate::scene_file::json::{Fault, Json, Key, from_json};
use crate::{ContainerKind, Entity};

type Result<T> = std::result::Result<T, Fault>;

/// The fields of our entities that Tristeon's do not all have.
const ENTITY_FIELDS: [&str; 9] = [
    "behaviours",
    "children",
    "container",
    "extras",
    "label",
    "layer",
    "moving",
    "parts",
    "version",
];

/// The files of a Tristeon project. Paths are from its folder, with `/`.
pub trait Project {
    /// The asset's name for a path.
    fn name(&self, path: &str) -> String;
    /// The contents of a text file.
    fn text(&self, path: &str) -> Option<String>;
    /// The width and height of an image.
    fn image_size(&self, path: &str) -> Option<(u32, u32)>;
    /// The path of the file whose `.meta` has this GUID.
    fn path_of(&self, guid: u32) -> Option<String>;
}

/// The GUID in the text of a `.meta` file.
pub fn guid(meta: &str) -> Option<u32> {
    from_json(json::parse(meta).ok()?.get("GUID")?).ok()
}

/// Ours have a `version`, and may have kept a `typeID` of theirs.
pub(crate) fn is_tristeon(root: &Json) -> bool {
    root.get("version").is_none() && type_id(root).is_ok_and(|name| name.starts_with("Tristeon::"))
}

pub(super) fn load<'t>(
    loader: &mut Loader<'t>,
    root: &'t Json<'t>,
    project: Option<&dyn Project>,
) -> Result<()> {
    let mut converter = Converter { loader, project, layer: 0, spent: 0 };
    match type_id(root)? {
        "Tristeon::Scene" => converter.scene(root),
        "Tristeon::ActorLayer" | "Tristeon::TileLayer" => converter.layer(root, 0),
        _ => converter.actor(root, 0),
    }
}

/// An object, and which of its fields have found a counterpart.
struct Fields<'t> {
    object: &'t Json<'t>,
    used: Vec<&'static str>,
}

impl<'t> Fields<'t> {
    fn new(object: &'t Json<'t>) -> Result<Self> {
        object.fields().map(|_| Fields { object, used: vec!["instanceID", "typeID"] })
    }

    fn take(&mut self, key: &'static str) -> Option<&'t Json<'t>> {
        self.used.push(key);
        self.object.get(key).filter(|json| json.value != json::Value::Null)
    }

    fn or<T: DeserializeOwned>(&mut self, key: &'static str, default: T) -> Result<T> {
        self.take(key).map_or(Ok(default), from_json)
    }

    fn list(&mut self, key: &'static str) -> Result<&'t [Json<'t>]> {
        self.take(key).map_or(Ok(&[]), Json::items)
    }

    /// Keeps a field after all.
    fn give_back(&mut self, key: &str) {
        self.used.retain(|used| *used != key);
    }
}

/// A path as Tristeon writes it, made plain. Empty ones and its built-in assets give none.
fn plain_path(path: &str) -> Option<String> {
    let path = path.replace('\\', "/");
    let path = match path.split_once("://") {
        Some((scheme, rest)) => scheme.eq_ignore_ascii_case("assets").then_some(rest)?,
        None => &path,
    };
    (!path.is_empty()).then(|| path.to_owned())
}

struct Converter<'a, 't> {
    loader: &'a mut Loader<'t>,
    project: Option<&'a dyn Project>,
    /// The index of the layer in hand, which is its Sprites' layer.
    layer: i32,
    /// The bytes that the project's other files have unpacked to, at each use.
    spent: u64,
}

impl<'t> Converter<'_, 't> {
    fn scene(&mut self, object: &'t Json<'t>) -> Result<()> {
        let mut fields = Fields::new(object)?;
        let layers = fields.list("layers")?;
        self.push(Entity::default().with_container(ContainerKind::Array), fields, 0)?;
        layers.iter().try_for_each(|layer| self.layer(layer, 1))
    }

    fn layer(&mut self, object: &'t Json<'t>, depth: usize) -> Result<()> {
        let (mut fields, mut entity) = (Fields::new(object)?, Entity::default());
        let actors = fields.list("actors")?;
        match type_id(object)? {
            "Tristeon::ActorLayer" => entity = entity.with_container(ContainerKind::Array),
            "Tristeon::TileLayer" => entity = self.with_tiles(entity, &mut fields)?,
            _ => self.keep_type(&mut entity, object)?,
        }
        self.push(entity, fields, depth)?;
        actors.iter().try_for_each(|actor| self.actor(actor, depth + 1))?;
        self.layer = self.layer.saturating_add(1);
        Ok(())
    }

    /// Gives an entity its name, its id and the fields that are left, and adds it.
    fn push(&mut self, entity: Entity, mut fields: Fields<'t>, depth: usize) -> Result<()> {
        let mut entity = entity.with_name(&fields.or("name", String::new())?);
        entity.id = instance_id(fields.object)?;
        let mut result = Ok(());
        entity.edit_rare(|rare| result = self.keep_rest(&fields, true, &mut rare.kept));
        result.and_then(|()| self.spend(0, fields.object.at))?;
        self.loader.push(entity, depth, fields.object.at)
    }

    /// Counts memory against the limit, before it is taken.
    fn spend(&mut self, bytes: usize, at: u32) -> Result<()> {
        self.spent += bytes as u64;
        if self.spent > MAX_BYTES {
            let cause =
                format!("with its clips and tilesets it unpacks to more than {BYTES_LIMIT}");
            return Err(Fault::past_limit(at, cause));
        }
        Ok(())
    }

    fn keep_rest(&mut self, fields: &Fields, is_entity: bool, kept: &mut Kept) -> Result<()> {
        let owner = format!("kineo's {}", type_id(fields.object)?.trim_start_matches("Tristeon::"));
        for (key, json) in
            fields.object.fields()?.iter().filter(|it| !fields.used.contains(&&*it.0))
        {
            // Under its own key it would be read back as ours.
            let is_ours = is_entity && ENTITY_FIELDS.contains(&&**key);
            let mut key = key.to_string();
            while is_ours && fields.object.get(&key).is_some() {
                key.insert_str(0, "tristeon_");
            }
            self.loader.keep(&owner, vec![Key::Field(key)], json, kept);
        }
        Ok(())
    }

    fn keep_type(&mut self, entity: &mut Entity, object: &Json) -> Result<()> {
        let name = type_id(object)?;
        self.loader.warn_of_type(name, object.at);
        entity.edit_rare(|rare| rare.kept.add_field("typeID", &Json::text(name)));
        Ok(())
    }

    fn name(&self, path: &str) -> String {
        self.project.map_or_else(|| path.into(), |project| project.name(path))
    }

    /// The path in a field that is a string, or an object with a `guid` or a `path`. One that
    /// leads nowhere is kept.
    fn path(&mut self, fields: &mut Fields, key: &'static str) -> Result<Option<String>> {
        let Some(json) = fields.take(key) else { return Ok(None) };
        let written = json.get("path").unwrap_or(json).str().unwrap_or_default();
        let guid = json.get("guid").map_or(Ok(0), from_json)?;
        let found = self.project.filter(|_| guid != 0).and_then(|project| project.path_of(guid));
        let path = found.or_else(|| plain_path(written));
        if path.is_none() && (guid != 0 || !written.is_empty()) {
            fields.give_back(key);
        }
        Ok(path)
    }

    /// The path of an image, under today's key or an obsolete one.
    fn image(
        &mut self,
        fields: &mut Fields,
        [key, old]: [&'static str; 2],
    ) -> Result<Option<String>> {
        let (path, obsolete) = (self.path(fields, key)?, self.path(fields, old)?);
        Ok(path.or(obsolete))
    }

    /// Reads another file of the project. If that fails it warns at `at`, and gives nothing.
    fn other_file<T>(
        &mut self,
        path: &str,
        at: u32,
        read: impl FnOnce(&mut Self, &mut Fields) -> Result<T>,
    ) -> Option<T> {
        let outcome = match self.project.map(|project| project.text(path)) {
            None => {
                Err(format!("{path} is not at hand; load the scene as an asset of its project"))
            }
            Some(None) => Err(format!("{path} cannot be read")),
            Some(Some(text)) => match json::parse(&text) {
                Ok(root) => (self.spend(text.len(), root.at).and_then(|()| Fields::new(&root)))
                    .and_then(|mut fields| read(self, &mut fields))
                    .map_err(|fault| fault.or_at(root.at).in_text(&text, Some(&root))),
                Err(fault) => Err(fault.in_text(&text, None)),
            }
            .map_err(|error| error.with_file(path).to_string()),
        };
        let cause = kineo_core::scene::id::hash_name(path);
        outcome.map_err(|what| self.loader.warn("tristeon-file", cause, at, || what)).ok()
    }

    /// The size of a tile in the world, which is one of the project's settings.
    fn tile_size(&mut self, at: u32) -> Vec2 {
        let read = |_: &mut Self, settings: &mut Fields| {
            let side = |key| settings.object.get("graphics").and_then(|it| it.get(key));
            let side = |key| side(key).map_or(Ok(64.0), from_json);
            Ok(Vec2::new(side("tileWidth")?, side("tileHeight")?))
        };
        self.other_file("settings.tristeon", at, read).unwrap_or(Vec2::splat(64.0))
    }
}
