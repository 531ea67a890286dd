//! Reads an LDtk project, with its levels' files and its images, into the values of Tiled's maps.
//!
//! `schema` is the JSON. `layer` reads a level's layers, with `stack` for their tiles, `tileset`
//! for the pictures and `entity` and `field` for the entities. `background` is a level's image.
//! LDtk's +y is down, so a point (x, y) of its world is (x, −y) here.

mod background;
mod entity;
mod field;
mod layer;
mod schema;
mod stack;
mod tileset;

use std::collections::BTreeMap;

use glam::{Vec2, vec2};
use kineo_core::asset::manifest::Entry;
use kineo_core::scene2d::tiled::{MapFacts, map_world, tiled_map};
use kineo_core::{Bounds2d, MapWorld, TiledMap, Tileset};

use self::field::{Ids, Lattice};
use self::schema::{EntityDefinition, LayerDefinition, Layout, Level, Project, World};
use self::tileset::Tilesets;
use crate::fault::{Fault, Result};
use crate::formats::json;
use crate::formats::map_files::{MapFiles, excerpt, excerpt_of_path};
use crate::library::decode::{Decoded, Decoder, contents};
use crate::source::path;

/// Turns LDtk's directions into ours.
const UP: Vec2 = vec2(1.0, -1.0);

struct Reader<'a> {
    files: MapFiles<'a>,
    /// The project's path in the Source. All its paths start from there, also those in levels' files.
    file: &'a str,
    layers: BTreeMap<i64, &'a LayerDefinition>,
    entities: BTreeMap<i64, &'a EntityDefinition>,
    tilesets: Tilesets<'a>,
    /// The Tileset of each IntGrid's values, by its layer's definition.
    values: BTreeMap<i64, Tileset>,
    ids: Ids,
    /// The tiles of the entities of the level that is being read.
    stamps: Tileset,
}

pub(crate) fn load(decoder: &Decoder, file: &str) -> Result<Decoded> {
    let mut files = MapFiles::new(decoder);
    let bytes = files.read(file)?;
    let Project { json_version, defs, world_layout, levels, mut worlds } =
        json::read(&bytes, "LDtk")?;
    if json_version.starts_with("0.") {
        return Err(Fault::unsupported(format!(
            "it is from LDtk {}; open it in version 1.0 or later, and save it",
            excerpt(&json_version)
        )));
    }
    if worlds.is_empty() {
        worlds.push(World { identifier: String::new(), world_layout, levels });
    }
    let mut reader = Reader {
        files,
        file,
        layers: defs.layers.iter().map(|it| (it.uid, it)).collect(),
        entities: defs.entities.iter().map(|it| (it.uid, it)).collect(),
        tilesets: Tilesets::new(&defs.tilesets, file),
        values: BTreeMap::new(),
        ids: Ids::default(),
        stamps: Tileset::default(),
    };
    let worlds = Vec::from_iter(worlds.into_iter().map(|world| reader.world(world)));
    let worlds = worlds.into_iter().collect::<Result<_>>()?;
    Ok(reader.files.finish(Entry::Worlds(worlds, contents(bytes))))
}

impl Reader<'_> {
    fn world(&mut self, world: World) -> Result<MapWorld> {
        let mut end = Vec2::ZERO;
        let levels = world.levels.into_iter().map(|level| {
            let size = vec2(level.px_wid.0 as f32, level.px_hei.0 as f32);
            // The levels of a linear layout have no positions, and are put end to end.
            let corner = match world.world_layout {
                Some(Layout::LinearHorizontal) => end * Vec2::X,
                Some(Layout::LinearVertical) => end * Vec2::Y,
                _ => vec2(level.world_x.0, level.world_y.0),
            };
            end += size;
            let bounds = Bounds2d {
                min: vec2(corner.x, 0.0 - corner.y - size.y),
                max: vec2(corner.x + size.x, 0.0 - corner.y),
            };
            let place = format!("level {}", excerpt(&level.identifier));
            self.level(level, bounds, &place).map_err(|fault| fault.at(&place))
        });
        // Each is tried before any fault counts, so that a browser asks for all their files at once.
        let levels = Vec::from_iter(levels).into_iter().collect::<Result<_>>()?;
        Ok(map_world(world.identifier, levels))
    }

    fn level(&mut self, listed: Level, bounds: Bounds2d, place: &str) -> Result<TiledMap> {
        let (name, depth) = (listed.identifier.clone(), listed.world_depth);
        let mut level = match &listed.external_rel_path {
            Some(source) if listed.layer_instances.is_none() => {
                let bytes = path::beside(self.file, source).and_then(|path| self.files.read(&path));
                let level = bytes.and_then(|bytes| json::read(&bytes, "LDtk"));
                level.map_err(|fault| fault.at(excerpt_of_path(source)))?
            }
            _ => listed,
        };
        let listed = level.layer_instances.take();
        let listed = listed.ok_or_else(|| Fault::malformed("it has no \"layerInstances\""))?;
        let cell = listed.first().map_or(1, |layer| layer.grid_size.0) as f32;
        let mut layers = Vec::from_iter(self.background(&level, bounds, place)?);
        for (layer, index) in listed.into_iter().rev().zip(0..) {
            let own = format!("layer {}", excerpt(&layer.identifier));
            let read = self.layer(layer, index, bounds, &format!("{place}: {own}"));
            layers.push(read.map_err(|fault| fault.at(own))?);
        }
        let lattice = Lattice { corner: top_left(bounds), cell };
        let facts = MapFacts {
            properties: self.fields(level.field_instances, lattice)?,
            background: level.background.map(|color| color.0),
            bounds: (bounds.min, bounds.max),
            canvas: (bounds.min, bounds.max),
            tileset: std::mem::take(&mut self.stamps),
            class: String::new(),
            name,
            depth,
        };
        Ok(tiled_map(facts, layers))
    }
}

fn top_left(bounds: Bounds2d) -> Vec2 {
    vec2(bounds.min.x, bounds.max.y)
}

fn undefined(kind: &str, uid: i64) -> Fault {
    Fault::malformed(format!("the project defines no {kind} with the uid {uid}"))
}
