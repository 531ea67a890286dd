//! Reads Tiled's maps and tilesets, in XML or JSON, with the files that they refer to.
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
mod properties;
mod tileset;
mod xml;

use std::collections::BTreeMap;

use glam::{IVec2, Vec2, vec2};
use kineo_core::asset::manifest::Entry;
use kineo_core::scene2d::tiled::{LayerFacts, MapFacts, Paint, tiled_map};
use kineo_core::{Color, Properties};

use self::catalog::Catalog;
use self::element::Element;
use self::files::Files;
pub(crate) use self::files::Images;
use self::grid::MapGrid;
pub(crate) use self::json::is_map;
use self::layer::Inherited;
use self::object::Draft;
use crate::fault::Result;
use crate::library::decode::{Content, Decoded, Decoder};

/// The side of the blocks of cells in which Tiled lets an infinite map grow.
const BLOCK: i32 = 16;

struct MapReader<'a> {
    files: Files<'a>,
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
    let (mut files, place) =
        (Files::new(decoder), |it: crate::fault::Fault| it.at(map.place("map")));
    let grid = MapGrid::read(&map).map_err(place)?;
    let (mut facts, outermost) = header(&map, file).map_err(place)?;
    layer::spend_on_cells(&mut files, &map)?;
    let catalog = Catalog::read(&mut files, &map, file, grid.tile_size)?;
    let (templates, layers, filled, margins) = Default::default();
    let mut reader = MapReader { files, file, grid, catalog, templates, layers, filled, margins };
    reader.layers(&map, &outermost)?;

    let MapReader { mut files, grid, catalog, layers, filled, margins, .. } = reader;
    let (min, max) = grid.bounds(filled, BLOCK);
    facts.canvas = (min + margins.0.floor(), max + margins.1.ceil());
    facts.bounds = grid.bounds(filled, 1);
    facts.tileset = catalog.tileset.clone();
    files.flaws.lost.extend(catalog.faults());
    Ok(decoded(files, Entry::TiledMap(tiled_map(facts, layers))))
}

fn header(map: &Element, file: &str) -> Result<(MapFacts, Inherited)> {
    let facts = MapFacts {
        class: map.get("class").unwrap_or_default().into(),
        properties: properties::read(map, file, Properties::default())?,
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
    let mut files = Files::new(decoder);
    let element = files.open(file, "tileset")?;
    let place = element.place("tileset");
    let set =
        tileset::read(&mut files, &element, (file, &place), None).map_err(|it| it.at(&place))?;
    Ok(decoded(files, Entry::Tileset(set.tileset)))
}

fn decoded(files: Files, entry: Entry) -> Decoded {
    let (images, flaws) = files.finish();
    Decoded { content: Content::Tiles(images), entry, flaws }
}
