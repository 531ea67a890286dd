//! Reads one tileset: a sheet or a collection of images.

use std::collections::BTreeMap;

use glam::{Vec2, vec2};
use kineo_core::scene2d::properties::values_mut;
use kineo_core::scene2d::tiled::ObjectShape;
use kineo_core::scene2d::tilemap::tile::MOST_TILES;
use kineo_core::scene2d::tilemap::tileset::{fitted, picture, with_at, with_fitted_frames};
use kineo_core::{AssetErrorKind, Properties, SpriteSheet, TileShape, Tileset};

use super::element::{Element, missing};
use super::files::{Files, excerpt_of_path};
use super::outline::{Figure, Projection};
use super::properties;
use crate::fault::{Fault, Result};
use crate::source::path;

/// A tileset, numbered as in its own file.
pub(super) struct Set {
    pub tileset: Tileset,
    /// The point of a tile object that stands at its position, from (0, 0) at its bottom left to
    /// (1, 1). `None` leaves it to the map.
    pub alignment: Option<Vec2>,
    /// How far pictures are moved, in texels.
    pub offset: Vec2,
    /// Whether pictures keep their proportions when they are stretched.
    pub keeps_aspect: bool,
}

const ALIGNMENTS: [(&str, Option<Vec2>); 10] = [
    ("unspecified", None),
    ("topleft", Some(vec2(0.0, 1.0))),
    ("top", Some(vec2(0.5, 1.0))),
    ("topright", Some(vec2(1.0, 1.0))),
    ("left", Some(vec2(0.0, 0.5))),
    ("center", Some(vec2(0.5, 0.5))),
    ("right", Some(vec2(1.0, 0.5))),
    ("bottomleft", Some(vec2(0.0, 0.0))),
    ("bottom", Some(vec2(0.5, 0.0))),
    ("bottomright", Some(vec2(1.0, 0.0))),
];

struct Reader<'a, 'b> {
    files: &'a mut Files<'b>,
    element: &'a Element,
    file: &'a str,
    /// How messages name the tileset.
    place: &'a str,
    offset: Vec2,
    /// The cell that every picture is stretched to, if any.
    room: Option<Vec2>,
    keeps_aspect: bool,
    /// The grid that collision shapes are drawn on, if it is slanted.
    slanted: Option<&'a Element>,
}

/// Reads `element`, of the file at `file`, for a map with cells of `cell_size`.
pub(super) fn read(
    files: &mut Files,
    element: &Element,
    (file, place): (&str, &str),
    cell_size: Option<Vec2>,
) -> Result<Set> {
    let offset = element.child("tileoffset").map(|it| it.pair("x", "y", Vec2::ZERO)).transpose()?;
    let offset = offset.unwrap_or_default() * vec2(1.0, -1.0);
    let fills = element.choice("tilerendersize", &[("tile", false), ("grid", true)])?;
    let modes = [("stretch", false), ("preserve-aspect-fit", true)];
    let keeps_aspect = element.choice("fillmode", &modes)?.unwrap_or(false);
    let room = cell_size.filter(|_| fills == Some(true));
    let slanted = element.child("grid").filter(|it| it.get("orientation") == Some("isometric"));
    let mut reader = Reader { files, element, file, place, offset, room, keeps_aspect, slanted };

    let mut tiles = BTreeMap::new();
    for tile in element.all("tile") {
        let id = tile.count("id").and_then(|id| id.ok_or_else(|| missing("id")));
        tiles.insert(id.map_err(|fault| fault.at(tile.place("tile")))?, tile);
    }
    let sheet = element.child("image").filter(|image| image.get("source") != Some(""));
    let mut tileset = sheet.map(|image| reader.sheet(image)).transpose()?.unwrap_or_default();
    for (&id, tile) in tiles.iter().filter(|_| sheet.is_none()) {
        if let Some(image) = tile.child("image") {
            let lone = reader.lone(tile, image).map_err(|fault| fault.at(tile.place("tile")))?;
            tileset = with_at(tileset, id, &lone);
        }
    }
    if tileset.len() >= MOST_TILES {
        let cause = format!("it has more than the limit of {MOST_TILES} tiles");
        return Err(Fault::new(AssetErrorKind::TooLarge, cause));
    }
    for (id, tile) in tiles {
        tileset = reader.details(tileset, id, tile).map_err(|it| it.at(tile.place("tile")))?;
    }
    let alignment = element.choice("objectalignment", &ALIGNMENTS)?.flatten();
    Ok(Set { tileset, alignment, offset, keeps_aspect })
}

impl Reader<'_, '_> {
    /// Like Tiled, it counts the tiles from the image's real size.
    fn sheet(&mut self, image: &Element) -> Result<Tileset> {
        let element = self.element;
        let tile = (element.size("tilewidth")?, element.size("tileheight")?);
        let (margin, spacing) = (element.count("margin")?, element.count("spacing")?);
        let (margin, spacing) = (margin.unwrap_or(0), spacing.unwrap_or(0));
        let (id, size) = self.files.image(image, self.file, self.place)?;
        let fitting = |side: u32, tile: u32| {
            side.saturating_add(spacing).saturating_sub(margin) / tile.saturating_add(spacing)
        };
        let (columns, rows) = (fitting(size.0, tile.0), fitting(size.1, tile.1));
        if let Some(declared) = element.count("columns")?.filter(|&it| it != columns && size.0 > 0)
        {
            self.files.flaws.mended.push(format!(
                "{}: it declares {declared} columns, and its image has {columns}, so tiles may be \
                 mixed up; open the map in Tiled and save it",
                self.place
            ));
        }
        let cells = SpriteSheet::new(id, tile.0, tile.1, columns)
            .with_margin(margin, margin)
            .with_spacing(spacing, spacing);
        self.finish(Tileset::sheet(cells, rows), tile, element)
    }

    /// A tile with an image, or a part of one, to itself.
    fn lone(&mut self, tile: &Element, image: &Element) -> Result<Tileset> {
        let (id, size) = self.files.image(image, self.file, self.place)?;
        let corner = (tile.count("x")?.unwrap_or(0), tile.count("y")?.unwrap_or(0));
        let size =
            (tile.count("width")?.unwrap_or(size.0), tile.count("height")?.unwrap_or(size.1));
        let size = (size.0.max(1), size.1.max(1));
        let cell = SpriteSheet::new(id, size.0, size.1, 1).with_margin(corner.0, corner.1);
        self.finish(Tileset::sheet(cell, 1), size, tile)
    }

    /// Sizes and places the pictures of `owner`, and gives them its normal map.
    fn finish(&mut self, tileset: Tileset, texels: (u32, u32), owner: &Element) -> Result<Tileset> {
        let texels = vec2(texels.0 as f32, texels.1 as f32);
        let room = self.room.unwrap_or(texels);
        let size = fitted(texels, room, self.keeps_aspect);
        let offset = self.offset * size / texels + (room - size) * 0.5;
        let tileset = tileset.with_size(size).with_offset(offset);
        let properties =
            self.properties(owner, if owner.tag == "tile" { "tile" } else { "tileset" })?;
        Ok(match properties.get::<String>("normal_map").filter(|path| !path.is_empty()) {
            Some(path) => tileset.with_normal_map(self.files.named_image(&path, self.place)?),
            None => tileset,
        })
    }

    /// The properties of a `kind` of element, over the defaults of its class.
    fn properties(&self, element: &Element, kind: &str) -> Result<Properties> {
        // In JSON, a tileset's `type` is the kind of its file.
        let class = if kind == "tileset" { element.get("class") } else { element.class() };
        let defaults = self.files.classes.defaults(class.unwrap_or_default(), kind)?;
        properties::read(element, (self.file, &self.files.classes), defaults)
    }

    fn details(&mut self, mut tileset: Tileset, id: u32, tile: &Element) -> Result<Tileset> {
        // Tiled keeps the details of tiles that a smaller image has lost.
        let Some(own) = picture(&tileset, id) else { return Ok(tileset) };
        let mut properties = self.properties(tile, "tile")?;
        if let Some(class) = tile.class() {
            values_mut(&mut properties).entry("class".into()).or_insert(class.into());
        }
        let one_way = is_on(&properties, "one_way");
        let mut shapes = Vec::new();
        for object in tile.all("objectgroup").flat_map(|group| group.all("object")) {
            let shape = self.shape(object, own.region[3] as f32, one_way);
            shapes.extend(shape.map_err(|fault| fault.at(object.place("object")))?);
        }
        if shapes.is_empty() && (one_way || is_on(&properties, "solid")) {
            shapes.push(TileShape::CELL.with_one_way(one_way));
        }
        let mut frames = Vec::new();
        for frame in tile.all("animation").flat_map(|animation| animation.all("frame")) {
            let shown = frame.count("tileid")?.ok_or_else(|| missing("tileid"))?;
            // Tiled keeps the frames of a tile that has been deleted.
            if picture(&tileset, shown).is_none() {
                self.files.flaws.mended.push(format!(
                    "{}: {}: its animation shows tile {shown}, which the tileset lacks, so that \
                     frame is left out; delete it in the Tile Animation Editor",
                    self.place,
                    tile.place("tile")
                ));
                continue;
            }
            frames.push((shown, frame.count("duration")?.unwrap_or(0) as f32 / 1000.0));
        }
        tileset = shapes.into_iter().fold(tileset, |tileset, shape| tileset.with_shape(id, shape));
        if !frames.is_empty() {
            tileset = tileset.with_animation(id, frames);
            if self.room.is_none() {
                tileset = with_fitted_frames(tileset, id, self.keeps_aspect);
            }
        }
        let has_any = properties.names().next().is_some();
        Ok(if has_any { tileset.with_properties(id, properties) } else { tileset })
    }

    /// A shape from Tiled's collision editor, on a tile that is `height` texels tall.
    fn shape(&mut self, object: &Element, height: f32, one_way: bool) -> Result<Option<TileShape>> {
        let (projection, top) = match self.slanted {
            Some(grid) => {
                let cell = vec2(grid.size("width")? as f32, grid.size("height")? as f32);
                (Projection::Isometric { cell, rows: 1 }, cell.y)
            }
            None => (Projection::Plain, height),
        };
        let (mut figure, mut properties) = (Figure::default(), Properties::default());
        let mut class = object.class().map(String::from);
        if let Some(source) = object.get("template") {
            let place = |fault: Fault| fault.at(format!("template {}", excerpt_of_path(source)));
            let path = path::beside(self.file, source).map_err(place)?;
            let template = self.files.open(&path, "template").map_err(place)?;
            let base = template.child("object").ok_or_else(|| place(missing("object")))?;
            figure = figure.overridden_by(base).map_err(place)?;
            properties =
                properties::read(base, (&path, &self.files.classes), properties).map_err(place)?;
            class = class.or(base.class().map(Into::into));
        }
        let figure = figure.overridden_by(object)?;
        let points = figure.outline(projection).into_iter().map(|point| point + vec2(0.0, top));
        let shape = match figure.shape {
            ObjectShape::Point | ObjectShape::Text => return Ok(None),
            ObjectShape::Line => TileShape::line(points),
            _ => TileShape::polygon(points),
        };
        let properties = properties::read(object, (self.file, &self.files.classes), properties)?;
        let defaults = self.files.classes.defaults(&class.unwrap_or_default(), "object")?;
        let own = switch(&properties, "one_way").or(switch(&defaults, "one_way"));
        Ok(Some(shape.with_one_way(own.unwrap_or(one_way))))
    }
}

/// A new property in Tiled is a string, so the word counts too.
fn switch(properties: &Properties, name: &str) -> Option<bool> {
    let word = || properties.get::<String>(name).map(|it| it.eq_ignore_ascii_case("true"));
    properties.get(name).or_else(word)
}

fn is_on(properties: &Properties, name: &str) -> bool {
    switch(properties, name) == Some(true)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_switch_is_on_as_a_bool_or_as_the_word() {
        let properties =
            super::Properties::default().with("a", true).with("b", "True").with("c", "no");
        assert_eq!(
            ["a", "b", "c", "d"].map(|it| super::is_on(&properties, it)),
            [true, true, false, false]
        );
    }
}
