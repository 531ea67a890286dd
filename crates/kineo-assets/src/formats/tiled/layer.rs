//! Reads a map's layers, with each group's settings folded into the layers inside it.

use glam::{IVec2, Vec2, ivec2, vec2};
use kineo_core::scene::MAX_DEPTH;
use kineo_core::scene2d::tiled::{LayerFacts, Paint};
use kineo_core::{AssetErrorKind, Color, Grid, Properties, TileMap};

use super::catalog::{FLAGS, tile};
use super::element::{Element, excerpt, missing};
use super::files::Files;
use super::grid::flipped;
use super::project::Classes;
use super::{MapReader, data, properties};
use crate::fault::{Fault, Result};
use crate::formats::map_files::CHUNK_BYTES;
use kineo_core::scene2d::properties::values_mut;

/// What a layer takes from the groups that it is in.
#[derive(Clone)]
pub(super) struct Inherited {
    pub offset: Vec2,
    pub paint: Paint,
    pub visible: bool,
    pub properties: Properties,
    /// The names of those groups, each followed by `/`.
    pub groups: String,
    pub depth: usize,
}

impl Inherited {
    fn and(&self, layer: &Element, file: &str, classes: &Classes) -> Result<Inherited> {
        let mut inherited = self.properties.clone();
        let mut defaults = classes.defaults(layer.get("class").unwrap_or_default(), "layer")?;
        values_mut(&mut inherited).append(values_mut(&mut defaults));
        let own = layer.color("tintcolor")?.unwrap_or(Color::WHITE);
        let opacity = layer.number("opacity")?.unwrap_or(1.0).clamp(0.0, 1.0);
        let Color { r, g, b, a } = self.paint.tint;
        let tint = Color::rgba(r * own.r, g * own.g, b * own.b, a * own.a * opacity);
        let parallax = self.paint.parallax * layer.pair("parallaxx", "parallaxy", Vec2::ONE)?;
        // Before Tiled 0.15 an image layer had a position instead of an offset.
        let is_image = layer.tag == "imagelayer";
        let old = if is_image { layer.pair("x", "y", Vec2::ZERO)? } else { Vec2::ZERO };
        Ok(Inherited {
            offset: self.offset + layer.pair("offsetx", "offsety", old)? * vec2(1.0, -1.0),
            paint: Paint { tint, parallax: parallax.clamp_length_max(1e9), ..self.paint },
            visible: self.visible && layer.flag("visible")?.unwrap_or(true),
            properties: properties::read(layer, (file, classes), inherited)?,
            groups: self.groups.clone(),
            depth: self.depth + 1,
        })
    }
}

/// Counts the cells of all layers in `parent` against the limit, before any is unpacked. A fault
/// in their sizes is left for when they are read.
pub(super) fn spend_on_cells(files: &mut Files, parent: &Element) -> Result<()> {
    let mut waiting = vec![parent];
    while let Some(group) = waiting.pop() {
        waiting.extend(group.all("group"));
        for layer in group.all("layer") {
            let chunks = Vec::from_iter(layer.all("data").flat_map(|data| data.all("chunk")));
            let has_cells =
                layer.all("data").any(|it| !it.text.trim().is_empty() || !it.children.is_empty());
            let whole = (chunks.is_empty() && has_cells).then_some(layer);
            for block in chunks.into_iter().chain(whole) {
                let side =
                    |name| u64::from(block.count(name).ok().flatten().unwrap_or(0).div_ceil(32));
                let bytes = (side("width") * side("height")).saturating_mul(CHUNK_BYTES);
                files.spend(bytes).map_err(|fault| fault.at(layer.place("layer")))?;
            }
        }
    }
    Ok(())
}

impl MapReader<'_, '_> {
    /// Reads the layers in `parent`, which is the map or a group.
    pub(super) fn layers(&mut self, parent: &Element, outer: &Inherited) -> Result<()> {
        let is_layer =
            |it: &&Element| ["layer", "objectgroup", "imagelayer", "group"].contains(&&*it.tag);
        for element in parent.children.iter().filter(is_layer) {
            let place = element.place("layer");
            let mut own = self.inherit(element, outer).map_err(|fault| fault.at(&place))?;
            if let Some(mode) = element.get("mode").filter(|mode| *mode != "normal") {
                self.files.flaws.mended.push(format!(
                    "{place}: its blend mode {} is drawn as normal; set it to Normal in Tiled, and \
                     use a tint colour, or Sprites with a Blend",
                    excerpt(mode)
                ));
            }
            if element.tag == "group" {
                own.groups += element.name();
                own.groups += "/";
                self.layers(element, &own)?;
            } else {
                self.layer(element, own, &place).map_err(|fault| fault.at(&place))?;
            }
        }
        Ok(())
    }

    fn inherit(&mut self, element: &Element, outer: &Inherited) -> Result<Inherited> {
        if outer.depth > MAX_DEPTH {
            let cause = format!("groups are nested past the limit of {MAX_DEPTH} levels");
            return Err(Fault::new(AssetErrorKind::TooLarge, cause));
        }
        self.files.spend(outer.groups.len() as u64 + properties::bytes(&outer.properties))?;
        let mut own = outer.and(element, self.file, &self.files.classes)?;
        own.paint.layer = self.layers.len() as i32;
        Ok(own)
    }

    fn layer(&mut self, element: &Element, own: Inherited, place: &str) -> Result<()> {
        self.margins = (self.margins.0.min(own.offset), self.margins.1.max(own.offset));
        let (tiles, objects) = match element.tag.as_str() {
            "layer" => (Some(self.tile_layer(element, place)?), Vec::new()),
            "imagelayer" => (self.image_layer(element, &own)?, Vec::new()),
            _ => (None, self.objects(element, &own, place)?),
        };
        let placed = |map: TileMap| {
            let pos = map.pos + own.offset;
            own.paint.apply(map.with_pos(pos))
        };
        let orders = [("topdown", true), ("index", false)];
        self.layers.push(LayerFacts {
            name: element.name().into(),
            path: own.groups.clone() + element.name(),
            class: element.get("class").unwrap_or_default().into(),
            visible: own.visible,
            layer: own.paint.layer,
            top_down: element.choice("draworder", &orders)?.unwrap_or(true),
            is_image: element.tag == "imagelayer",
            tiles: tiles.map(placed),
            objects,
            properties: own.properties,
            ldtk: None,
        });
        Ok(())
    }

    fn image_layer(&mut self, element: &Element, own: &Inherited) -> Result<Option<TileMap>> {
        let is_set = |image: &&Element| image.get("source") != Some("");
        let Some(image) = element.child("image").filter(is_set) else { return Ok(None) };
        let place = element.place("layer");
        let (image, size) = self.files.image(image, self.file, &place)?;
        let mut map = TileMap::image(image, (size.0.max(1), size.1.max(1)));
        if let Some(path) = own.properties.get::<String>("normal_map").filter(|it| !it.is_empty()) {
            let tileset =
                map.tileset().clone().with_normal_map(self.files.named_image(&path, &place)?);
            map = map.with_tileset(tileset);
        }
        let (x, y) = (element.flag("repeatx")?, element.flag("repeaty")?);
        let map = map.with_repeat(x == Some(true), y == Some(true));
        Ok(Some(map.with_pos(vec2(0.0, -(size.1 as f32)))))
    }

    fn tile_layer(&mut self, element: &Element, place: &str) -> Result<TileMap> {
        let data = element.child("data").ok_or_else(|| missing("data"))?;
        let mut map = self.grid.blank.clone();
        if self.grid.size.is_some() && data.child("chunk").is_none() {
            map = self.block(map, (data, data), element, place)?;
        }
        for chunk in data.all("chunk") {
            let filled = self.block(map, (data, chunk), chunk, place);
            map = filled.map_err(|fault| fault.at(chunk.place("chunk")))?;
        }
        let has_loose_cells = !data.text.trim().is_empty() || data.child("tile").is_some();
        if self.grid.size.is_none() && data.child("chunk").is_none() && has_loose_cells {
            map = self.block(map, (data, data), element, place)?;
        }
        let extents = self.filled.into_iter().chain(map.extent());
        self.filled = extents.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        Ok(map)
    }

    /// Adds the cells of a whole layer or of one chunk. `frame` says where they are.
    fn block(
        &mut self,
        map: TileMap,
        (data, block): (&Element, &Element),
        frame: &Element,
        layer: &str,
    ) -> Result<TileMap> {
        let side = |name| frame.count(name)?.ok_or_else(|| missing(name));
        let (width, height) = (side("width")?, side("height")?);
        let first = ivec2(frame.integer("x")?.unwrap_or(0), frame.integer("y")?.unwrap_or(0));
        let gids = data::gids(data, block, width, height)?;
        let cell =
            |at: u32| first.saturating_add(IVec2::new((at % width) as i32, (at / width) as i32));
        let filled = || gids.iter().zip(0_u32..).filter(|&(gid, _)| gid & !FLAGS != 0);
        let mut checked = 0;
        for (gid, at) in filled().map(|(gid, at)| (gid & !FLAGS, at)) {
            if std::mem::replace(&mut checked, gid) != gid {
                let place = |it: Fault| it.at(format!("column {}, row {}", cell(at).x, cell(at).y));
                self.catalog.find(self.files, gid, layer).map_err(place)?;
            }
        }
        let hexagonal = matches!(map.grid(), Grid::Hexagonal { .. });
        Ok(map.with_tiles(filled().map(|(&gid, at)| (flipped(cell(at)), tile(gid, hexagonal)))))
    }
}
