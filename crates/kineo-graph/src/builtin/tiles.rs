//! Shows a grid of tiles, which a scene file holds as rows of text.

use std::fmt::Write;

use glam::{IVec2, Vec2};
use kineo_core::serial::is_default;
use kineo_core::{Collider2d, Color, Image, Shape2d, SpriteSheet, Tile, TileMap, Tileset};
use serde::{Deserialize, Serialize};

use super::{named, with};
use crate::{Behaviour, View};

settings! {
    /// One image of a [`TileMapBehaviour`], cut into tiles that are numbered row by row from its
    /// top left, on from the last of the sheet before.
    TileSheet {
        /// The asset's name. Default: `"kineo:white"`.
        image: String = "kineo:white".into(), with_image(&str);
        /// The image of its normals, or `""`.
        normal_map: String = String::new(), with_normal_map(&str);
        /// The width and height of a tile, in texels. It is stretched to its cell. Default: 16.
        tile_size: (u32, u32) = (16, 16), with_tile_size((u32, u32));
        /// The tiles in a row. Default: 1.
        columns: u32 = 1, with_columns(u32);
        /// The rows. Default: 1.
        rows: u32 = 1, with_rows(u32);
        /// Where the first tile starts, in texels from the top left. Default: (0, 0).
        margin: (u32, u32) = (0, 0), with_margin((u32, u32));
        /// The texels between columns, and between rows. Default: (0, 0).
        spacing: (u32, u32) = (0, 0), with_spacing((u32, u32));
        /// Which of its tiles block their cells, counted from its own first. Default: none.
        solid: Vec<u32> = Vec::new(), with_solid(Vec<u32>);
        /// Tiles, counted from its own first, that are sorted by y as if they stood so many units
        /// higher. Default: none.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        sort_offsets: Vec<(u32, f32)> = Vec::new(), with_sort_offsets(Vec<(u32, f32)>);
    }
}

/// Shows a TileMap, and blocks its solid tiles with a Collider2d that has its entity's id.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Written", into = "Written")]
pub struct TileMapBehaviour {
    sheets: Vec<TileSheet>,
    map: TileMap,
}

impl TileMapBehaviour {
    /// An empty map of these sheets' tiles, with cells of `cell_size` units.
    pub fn new(sheets: impl IntoIterator<Item = TileSheet>, cell_size: Vec2) -> TileMapBehaviour {
        let sheets: Vec<_> = sheets.into_iter().collect();
        let tileset = sheets.iter().fold(Tileset::default(), |all, sheet| {
            let TileSheet { tile_size: (width, height), margin, spacing, .. } = *sheet;
            let cells = SpriteSheet::new(Image::named(&sheet.image), width, height, sheet.columns)
                .with_margin(margin.0, margin.1)
                .with_spacing(spacing.0, spacing.1);
            let own = Tileset::sheet(cells, sheet.rows)
                .with_size(cell_size)
                .with_solid(sheet.solid.iter().copied());
            let offsets = sheet.sort_offsets.iter();
            let own = offsets.fold(own, |own, &(index, by)| own.with_sort_offset([index], by));
            all.with(with(own, named(&sheet.normal_map, Image::named), Tileset::with_normal_map))
        });
        TileMapBehaviour { sheets, map: TileMap::new(tileset, cell_size) }
    }

    /// Sets cells.
    pub fn with_tiles(self, tiles: impl IntoIterator<Item = (IVec2, impl Into<Tile>)>) -> Self {
        TileMapBehaviour { map: self.map.with_tiles(tiles), ..self }
    }

    /// Where the lower left corner of the cell (0, 0) is in its entity. Default: the origin.
    pub fn with_pos(self, pos: Vec2) -> Self {
        TileMapBehaviour { map: self.map.with_pos(pos), ..self }
    }

    /// Multiplies its colours. Default: white.
    pub fn with_tint(self, tint: Color) -> Self {
        TileMapBehaviour { map: self.map.with_tint(tint), ..self }
    }

    /// Its layer among the Sprites. Default: 0.
    pub fn with_layer(self, layer: i32) -> Self {
        TileMapBehaviour { map: self.map.with_layer(layer), ..self }
    }

    /// How fast it scrolls past the camera. Default: 1.
    pub fn with_parallax(self, parallax: Vec2) -> Self {
        TileMapBehaviour { map: self.map.with_parallax(parallax), ..self }
    }

    /// Whether its tiles are sorted by y among the Sprites of its layer. Default: false.
    pub fn with_y_sort(self, y_sort: bool) -> Self {
        TileMapBehaviour { map: self.map.with_y_sort(y_sort), ..self }
    }

    /// Sorts all its tiles as if they stood this many units higher. Default: 0.
    pub fn with_sort_offset(self, offset: f32) -> Self {
        TileMapBehaviour { map: self.map.with_sort_offset(offset), ..self }
    }

    /// Puts a tile in a cell.
    pub fn set(&mut self, cell: IVec2, tile: impl Into<Tile>) {
        self.map.set(cell, tile);
    }

    /// Empties a cell, and gives the tile that it held.
    pub fn remove(&mut self, cell: IVec2) -> Option<Tile> {
        self.map.remove(cell)
    }

    /// Its map, in its entity's space.
    pub fn map(&self) -> &TileMap {
        &self.map
    }
}

/// No sheets, and cells of 16 units.
impl Default for TileMapBehaviour {
    fn default() -> Self {
        TileMapBehaviour::new([], Vec2::splat(16.0))
    }
}

impl Behaviour for TileMapBehaviour {
    const NAME: &'static str = "kineo.TileMap";

    fn view(&self, view: &mut View) {
        view.add(self.map.clone());
        if self.sheets.iter().any(|sheet| !sheet.solid.is_empty()) {
            view.add(Collider2d::new(view.entity_id(), Shape2d::tiles(&self.map)));
        }
    }

    fn assets(&self) -> Vec<String> {
        self.sheets.iter().flat_map(|it| [it.image.clone(), it.normal_map.clone()]).collect()
    }
}

#[derive(Serialize, Deserialize)]
#[serde(default)]
struct Written {
    sheets: Vec<TileSheet>,
    cell_size: Vec2,
    pos: Vec2,
    tint: Color,
    layer: i32,
    parallax: Vec2,
    #[serde(skip_serializing_if = "is_default")]
    y_sort: bool,
    #[serde(skip_serializing_if = "is_default")]
    sort_offset: f32,
    tiles: Vec<Row>,
}

impl Default for Written {
    fn default() -> Self {
        TileMapBehaviour::default().into()
    }
}

impl From<TileMapBehaviour> for Written {
    fn from(TileMapBehaviour { sheets, map }: TileMapBehaviour) -> Written {
        let mut tiles: Vec<_> = map.tiles().collect();
        tiles.sort_unstable_by_key(|(cell, _)| (std::cmp::Reverse(cell.y), cell.x));
        let near =
            |a: &(IVec2, Tile), b: &(IVec2, Tile)| a.0.y == b.0.y && a.0.x.abs_diff(b.0.x) <= 16;
        Written {
            sheets,
            cell_size: map.cell_size(),
            pos: map.pos,
            tint: map.tint,
            layer: map.layer(),
            parallax: map.parallax(),
            y_sort: map.y_sort(),
            sort_offset: map.sort_offset(),
            tiles: tiles.chunk_by(near).map(|row| Row(row.to_vec())).collect(),
        }
    }
}

impl From<Written> for TileMapBehaviour {
    fn from(it: Written) -> Self {
        TileMapBehaviour::new(it.sheets, it.cell_size)
            .with_tiles(it.tiles.into_iter().flat_map(|row| row.0))
            .with_pos(it.pos)
            .with_tint(it.tint)
            .with_layer(it.layer)
            .with_parallax(it.parallax)
            .with_y_sort(it.y_sort)
            .with_sort_offset(it.sort_offset)
    }
}

/// Tiles from left to right, written as `"4,-1: 7 7 . 2h 3vr90"`: the first cell, then for each
/// cell a dot or an index, which `h` and `v` mirror and `r` turns.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
struct Row(Vec<(IVec2, Tile)>);

impl From<Row> for String {
    fn from(Row(tiles): Row) -> String {
        let first = tiles.first().map_or(IVec2::ZERO, |(cell, _)| *cell);
        let (mut text, mut last) = (format!("{},{}:", first.x, first.y), first.x);
        for (cell, tile) in tiles {
            text += &" .".repeat(cell.x.abs_diff(last).saturating_sub(1) as usize);
            let (h, v) = tile.flip();
            _ = write!(text, " {}{}{}", tile.index(), &"h"[..h.into()], &"v"[..v.into()]);
            if tile.rotation() != 0.0 {
                _ = write!(text, "r{}", tile.rotation());
            }
            last = cell.x;
        }
        text
    }
}

impl TryFrom<String> for Row {
    type Error = String;

    fn try_from(text: String) -> Result<Row, String> {
        let start = text.split_once(':').and_then(|(start, words)| {
            let (x, y) = start.split_once(',')?;
            Some((x.trim().parse::<i32>().ok()?, y.trim().parse().ok()?, words))
        });
        let (x, y, words) = start.ok_or("expected a row of tiles, such as \"0,3: 1 1 . 2\"")?;
        let words = (0..).zip(words.split_whitespace()).filter(|(_, word)| *word != ".");
        let tiles = words.map(|(step, word)| {
            let tile =
                tile(word).ok_or(format!("expected a tile's index or a dot, found {word:?}"))?;
            Ok((IVec2::new(x.checked_add(step).ok_or("the row is past the map's edge")?, y), tile))
        });
        tiles.collect::<Result<_, String>>().map(Row)
    }
}

fn tile(word: &str) -> Option<Tile> {
    let (word, degrees) = word.split_once('r').unwrap_or((word, "0"));
    let index = word.trim_end_matches(['h', 'v']);
    let tile = Tile::new(index.parse().ok()?).with_flip(word.contains('h'), word.contains('v'));
    Some(tile.with_rotation(degrees.parse::<u16>().ok()?.into()))
}
