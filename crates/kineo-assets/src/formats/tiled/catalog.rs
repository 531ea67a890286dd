//! All the tilesets of a map as one, and what a tile id in the file means.

use glam::Vec2;
use kineo_core::memory::sort::CompactSort;
use kineo_core::scene2d::tilemap::tile::MOST_TILES;
use kineo_core::scene2d::tilemap::tileset::{picture, with_at};
use kineo_core::{AssetErrorKind, Tile, Tileset};

use super::element::Element;
use super::files::{Files, excerpt_of_path};
use super::tileset::{self, Set};
use crate::fault::{Fault, Result};
use crate::source::path;

/// An id's top bits say how the tile is mirrored and turned.
pub(super) const FLAGS: u32 = 0xf000_0000;

/// A tile's index in the joined Tileset is its id in the map, less 1.
pub(super) struct Catalog {
    pub tileset: Tileset,
    /// By rising first id.
    entries: Vec<Listed>,
    cell_size: Vec2,
}

struct Listed {
    first_gid: u32,
    /// Its file, unless it is inside the map.
    path: Option<String>,
    place: String,
    /// A fault is told when a layer needs the tileset, so that the message can name that layer.
    set: Result<Set>,
}

impl Catalog {
    pub fn read(files: &mut Files, map: &Element, file: &str, cell_size: Vec2) -> Result<Catalog> {
        let mut listed = Vec::new();
        for element in map.all("tileset") {
            let first_gid = element.size("firstgid").map_err(|it| it.at(element.place("tileset")));
            listed.push((first_gid?, element));
        }
        listed.compact_sort_by_key(|&(first_gid, _)| first_gid);
        let mut catalog = Catalog { tileset: Tileset::default(), entries: Vec::new(), cell_size };
        for (first_gid, element) in listed {
            catalog.add(files, first_gid, element, file)?;
        }
        Ok(catalog)
    }

    fn add(
        &mut self,
        files: &mut Files,
        first_gid: u32,
        element: &Element,
        file: &str,
    ) -> Result<()> {
        let cell_size = Some(self.cell_size);
        let path = element.get("source").map(|source| path::beside(file, source));
        let place = match element.get("source") {
            Some(source) => format!("tileset {}", excerpt_of_path(source)),
            None => element.place("tileset"),
        };
        let set = match &path {
            None => tileset::read(files, element, (file, &place), cell_size),
            Some(path) => path.clone().and_then(|path| {
                let element = files.open(&path, "tileset")?;
                tileset::read(files, &element, (&path, &place), cell_size)
            }),
        };
        files.spend(0).map_err(|fault| fault.at(&place))?;
        let tiles = set.as_ref().map(|set| set.tileset.clone()).unwrap_or_default();
        if first_gid.saturating_add(tiles.len()) > MOST_TILES {
            let cause = format!("its tile ids go past the limit of {MOST_TILES}");
            return Err(Fault::new(AssetErrorKind::TooLarge, cause).at(place));
        }
        self.tileset = with_at(std::mem::take(&mut self.tileset), first_gid - 1, &tiles);
        self.entries.push(Listed { first_gid, path: path.and_then(Result::ok), place, set });
        Ok(())
    }

    /// The first id, in this map, of the tileset that a template in `file` refers to. One that the
    /// map does not list is added after the others.
    pub fn adopt(&mut self, files: &mut Files, element: &Element, file: &str) -> Result<u32> {
        let path = element.get("source").and_then(|source| path::beside(file, source).ok());
        if let Some(entry) = self.entries.iter().find(|it| path.is_some() && it.path == path) {
            return Ok(entry.first_gid);
        }
        let last = self.entries.last().map_or(0, |entry| entry.first_gid);
        let first_gid = self.tileset.len().max(last) + 1;
        self.add(files, first_gid, element, file).map(|()| first_gid)
    }

    /// The tileset that an id without flags belongs to, if it has that tile. `layer` shows it.
    pub fn find(&self, files: &mut Files, gid: u32, layer: &str) -> Result<&Set> {
        let earlier = &self.entries[..self.entries.partition_point(|it| it.first_gid <= gid)];
        let Some(Listed { first_gid, place, set, .. }) = earlier.last() else {
            return Err(Fault::malformed(format!("the tile id {gid} is in no tileset")));
        };
        let set = set.as_ref().map_err(|fault| fault.clone().at(place))?;
        let Some(picture) = picture(&set.tileset, gid - first_gid) else {
            let (local, count) = (gid - first_gid, set.tileset.len());
            let has =
                if local < count { "it has a gap there".into() } else { format!("it has {count}") };
            return Err(Fault::malformed(format!(
                "the tile id {gid} is out of range: it would be tile {local} of {place}, and {has}"
            )));
        };
        files.shown(picture.image, layer);
        Ok(set)
    }

    /// The faults of tilesets that no layer needed.
    pub fn faults(self) -> impl Iterator<Item = (String, Fault)> {
        self.entries.into_iter().filter_map(|entry| Some((entry.place, entry.set.err()?)))
    }
}

/// The tile that an id, which is not 0, stands for with its flags.
pub(super) fn tile(gid: u32, hexagonal: bool) -> Tile {
    let [x, y, diagonal, third] = [31, 30, 29, 28].map(|bit| gid >> bit & 1 == 1);
    let tile = Tile::new((gid & !FLAGS) - 1);
    if hexagonal {
        let sixths = u8::from(diagonal) + 2 * u8::from(third);
        tile.with_flip(x, y).with_rotation(f32::from(sixths) * 60.0)
    } else if diagonal {
        // Tiled swaps x and y first. That is a mirroring top to bottom, then a quarter turn; and
        // mirrorings after the turn are those along the other axes before it.
        tile.with_flip(y, !x).with_rotation(90.0)
    } else {
        tile.with_flip(x, y)
    }
}
