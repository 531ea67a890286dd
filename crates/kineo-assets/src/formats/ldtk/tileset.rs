//! A project's tilesets. Each is loaded when a level first uses it.

use std::collections::BTreeMap;

use kineo_core::scene2d::tilemap::tile::MOST_TILES;
use kineo_core::{AssetErrorKind, Image, Properties, Region, SpriteSheet, Tileset};

use super::schema::{TileRectangle, TilesetDefinition};
use super::undefined;
use crate::fault::{Fault, Result};
use crate::formats::map_files::{ImageSource, MapFiles, excerpt};

pub(super) struct Tilesets<'a> {
    file: &'a str,
    defined: BTreeMap<i64, &'a TilesetDefinition>,
    loaded: BTreeMap<i64, Set>,
}

#[derive(Clone)]
pub(super) struct Set {
    pub image: Image,
    /// Numbered as in LDtk.
    pub tiles: Tileset,
    /// The side of a tile, in texels.
    pub side: u32,
    /// About how much memory a copy of `tiles` takes.
    pub bytes: u64,
}

impl<'a> Tilesets<'a> {
    pub fn new(defined: &'a [TilesetDefinition], file: &'a str) -> Tilesets<'a> {
        let defined = defined.iter().map(|it| (it.uid, it)).collect();
        Tilesets { file, defined, loaded: BTreeMap::new() }
    }

    /// `None` for one that has no file, such as the editor's own icons.
    pub fn get(&mut self, files: &mut MapFiles, uid: i64) -> Result<Option<Set>> {
        let own = *self.defined.get(&uid).ok_or_else(|| undefined("tileset", uid))?;
        let Some(source) = own.rel_path.as_deref() else { return Ok(None) };
        if !self.loaded.contains_key(&uid) {
            let place = format!("tileset {}", excerpt(&own.identifier));
            let (image, _) =
                files.load_image((self.file, ImageSource::Path(source)), None, &place)?;
            let tags = own.enum_tags.iter().map(|it| (it.tile_ids.len(), it.enum_value_id.len()));
            let notes = tags.chain(own.custom_data.iter().map(|it| (1, it.data.len())));
            let bytes = notes.map(|(count, length)| count as u64 * (length as u64 + 1024)).sum();
            let tiles = files.spend(bytes).and_then(|()| tiles(own, image));
            let tiles = tiles.map_err(|fault| fault.at(place))?;
            self.loaded.insert(uid, Set { image, tiles, side: own.tile_grid_size.0, bytes });
        }
        Ok(self.loaded.get(&uid).cloned())
    }

    pub fn picture(
        &mut self,
        files: &mut MapFiles,
        TileRectangle { tileset_uid, x, y, w, h }: TileRectangle,
    ) -> Result<Option<(Image, Region)>> {
        let region = Region::new(x.into(), y.into(), w.into(), h.into());
        Ok(self.get(files, tileset_uid)?.filter(|_| w > 0 && h > 0).map(|set| (set.image, region)))
    }
}

/// Tile ids follow the size that the project declares, even if the image has grown since.
fn tiles(own: &TilesetDefinition, image: Image) -> Result<Tileset> {
    let (side, spacing, padding) = (own.tile_grid_size.0, own.spacing.into(), own.padding.into());
    let count =
        |pixels: u16| u32::from(pixels).saturating_sub(2 * padding).div_ceil(side + spacing);
    let (columns, rows) = (count(own.px_wid), count(own.px_hei));
    if columns * rows >= MOST_TILES {
        let cause = format!("it has more than the limit of {MOST_TILES} tiles");
        return Err(Fault::new(AssetErrorKind::TooLarge, cause));
    }
    let cells = SpriteSheet::new(image, side, side, columns)
        .with_margin(padding, padding)
        .with_spacing(spacing, spacing);

    let mut notes: BTreeMap<u32, (Vec<&str>, Option<&str>)> = BTreeMap::new();
    for tag in &own.enum_tags {
        tag.tile_ids.iter().for_each(|&id| notes.entry(id).or_default().0.push(&tag.enum_value_id));
    }
    for tile in &own.custom_data {
        notes.entry(tile.tile_id).or_default().1 = Some(&tile.data);
    }
    Ok(notes.into_iter().fold(Tileset::sheet(cells, rows), |tileset, (id, (tags, data))| {
        tileset.with_properties(id, Properties::default().with("tags", tags).with("data", data))
    }))
}

/// A Tileset whose one tile is a part of an image.
pub(super) fn lone(image: Image, region: Region) -> Tileset {
    let [x, y, width, height] = region.to_array();
    Tileset::sheet(SpriteSheet::new(image, width, height, 1).with_margin(x, y), 1)
}
