//! Reads Tiled's maps, tilesets and worlds, in XML or JSON, with the files that they refer to.
//!
//! Both syntaxes become one tree of [`Element`]s, and everything else reads that. Tiled's +y is
//! down, so a point (x, y) of its picture of the map is (x, −y) here.

mod catalog;
mod data;
mod element;
mod files;
mod grid;
mod json;
mod layer;
mod object;
mod outline;
mod project;
mod properties;
mod tileset;
mod world;
mod xml;

use std::collections::BTreeMap;

use glam::{IVec2, Vec2, vec2};
use kineo_core::asset::manifest::Entry;
use kineo_core::scene2d::tiled::{LayerFacts, MapFacts, Paint, tiled_map};
use kineo_core::{Color, TiledMap};

use self::catalog::Catalog;
use self::element::Element;
use self::files::Files;
use self::grid::MapGrid;
pub(crate) use self::json::is_map;
use self::layer::Inherited;
use self::object::Draft;
use self::project::Classes;
pub(crate) use self::project::{Projects, check_project, is_project};
pub(crate) use self::world::load as world;
use crate::fault::{Fault, Result};
use crate::library::decode::{Decoded, Decoder};

/// The side of the blocks of cells in which Tiled lets an infinite map grow.
const BLOCK: i32 = 16;

struct MapReader<'a, 'b> {
    files: &'a mut Files<'b>,
    /// The map's path in the Source.
    file: &'a str,
    grid: MapGrid,
    catalog: Catalog,
    templates: BTreeMap<String, Draft>,
    layers: Vec<LayerFacts>,
    /// The least and greatest cell that any layer fills.
    filled: Option<(IVec2, IVec2)>,
    /// The least and greatest offset of any layer.
    margins: (Vec2, Vec2),
}

/// Loads the map that `bytes`, of the file at `file`, hold.
pub(crate) fn map(decoder: &Decoder, file: &str, bytes: &[u8]) -> Result<Decoded> {
    let map = element::parse(bytes, "map")?;
    let mut files = Files::new(decoder, file);
    let map = read_map(&mut files, &map, file, None)?;
    Ok(files.finish(Entry::TiledMap(map)))
}

/// A map of a world has a `pos` there.
fn read_map(files: &mut Files, map: &Element, file: &str, pos: Option<Vec2>) -> Result<TiledMap> {
    let place = |it: Fault| it.at(map.place("map"));
    let grid = MapGrid::read(map).map_err(place)?;
    let (mut facts, mut outermost) = header(map, file, &files.classes).map_err(place)?;
    // Adding a zero would turn a −0 into 0, and so change the hash of a lone map.
    let moved = |point: Vec2| pos.map_or(point, |pos| point + pos);
    (outermost.offset, outermost.paint.origin) = (moved(Vec2::ZERO), moved(outermost.paint.origin));
    layer::spend_on_cells(files, map)?;
    let catalog = Catalog::read(files, map, file, grid.tile_size)?;
    let (templates, layers, filled) = Default::default();
    let margins = (outermost.offset, outermost.offset);
    let mut reader = MapReader { files, file, grid, catalog, templates, layers, filled, margins };
    reader.layers(map, &outermost)?;

    let MapReader { files, grid, catalog, layers, filled, margins, .. } = reader;
    let (min, max) = grid.bounds(filled, BLOCK);
    facts.canvas = (min + margins.0.floor(), max + margins.1.ceil());
    let (min, max) = grid.bounds(filled, 1);
    facts.bounds = (moved(min), moved(max));
    facts.tileset = catalog.tileset.clone();
    facts.name = pos.map_or(String::new(), |_| file.into());
    files.flaws.lost.extend(catalog.faults());
    Ok(tiled_map(facts, layers))
}

fn header(map: &Element, file: &str, classes: &Classes) -> Result<(MapFacts, Inherited)> {
    let class = map.get("class").unwrap_or_default();
    let facts = MapFacts {
        class: class.into(),
        properties: properties::read(map, (file, classes), classes.defaults(class, "map")?)?,
        background: map.color("backgroundcolor")?,
        ..MapFacts::default()
    };
    let origin = map.pair("parallaxoriginx", "parallaxoriginy", Vec2::ZERO)? * vec2(1.0, -1.0);
    let paint = Paint { tint: Color::WHITE, layer: 0, parallax: Vec2::ONE, origin };
    let (offset, properties, groups) = Default::default();
    Ok((facts, Inherited { offset, paint, visible: true, properties, groups, depth: 0 }))
}

/// Loads the tileset at `file` by itself.
pub(crate) fn tileset(decoder: &Decoder, file: &str) -> Result<Decoded> {
    let mut files = Files::new(decoder, file);
    let element = files.open(file, "tileset")?;
    let place = element.place("tileset");
    let set =
        tileset::read(&mut files, &element, (file, &place), None).map_err(|it| it.at(&place))?;
    Ok(files.finish(Entry::Tileset(set.tileset)))
}
