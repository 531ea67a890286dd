//! Tristeon's tile layers and animation clips, both of which cut an image into cells.

use std::collections::BTreeMap;

use glam::IVec2;
use kineo_core::{Image, SpriteSheet};
use serde::Deserialize;

use super::{Converter, Fields, Result, plain_path};
use crate::Entity;
use crate::builtin::{FlipbookBehaviour, SpriteBehaviour, TileMapBehaviour, TileSheet};
use crate::scene_file::json::{Fault, NOWHERE, from_json};

/// About what a clip's frame takes while the scene is written as ours.
const FRAME_BYTES: usize = 512;

/// The texels around and between an image's cells.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Spacing {
    #[serde(alias = "spacingLeft")]
    left: u16,
    #[serde(alias = "spacingRight")]
    right: u16,
    #[serde(alias = "spacingTop")]
    top: u16,
    #[serde(alias = "spacingBottom")]
    bottom: u16,
    #[serde(rename = "horizontalFrame", alias = "horizontalSpacing")]
    across: u16,
    #[serde(rename = "verticalFrame", alias = "verticalSpacing")]
    down: u16,
}

/// An image cut into cells.
struct SheetGrid {
    columns: u32,
    rows: u32,
    cell: (u32, u32),
    margin: (u32, u32),
    gap: (u32, u32),
}

/// A tileset's id, its number of tiles, and its sheet.
type Tileset = (u32, u32, TileSheet);

impl Converter<'_, '_> {
    fn cut(
        &self,
        image: Option<&str>,
        [columns, rows]: [u16; 2],
        spacing: &Spacing,
    ) -> Result<SheetGrid> {
        let image = image.ok_or_else(|| Fault::new(NOWHERE, "its image is not in the project"))?;
        let size = self.project.and_then(|project| project.image_size(image));
        let size =
            size.ok_or_else(|| Fault::new(NOWHERE, format!("its image {image} cannot be read")))?;
        // A cell's side, and the texels that all the cells and gaps take up.
        let divide = |whole: u32, margins: [u16; 2], count: u16, gap: u16| {
            let (count, gap) = (u32::from(count), u32::from(gap));
            let gaps = count.checked_sub(1)? * gap;
            let room = whole.checked_sub(margins.map(u32::from).iter().sum())?.checked_sub(gaps)?;
            (room >= count).then(|| (room / count, room / count * count + gaps))
        };
        let across = divide(size.0, [spacing.left, spacing.right], columns, spacing.across);
        let down = divide(size.1, [spacing.top, spacing.bottom], rows, spacing.down);
        let no_room =
            || Fault::new(NOWHERE, format!("{image} has no room for {columns} × {rows} cells"));
        let ((width, _), (height, tall)) = across.zip(down).ok_or_else(no_room)?;
        // It measures from the bottom, so what rounding leaves over is at the top.
        let margin = (spacing.left.into(), size.1 - u32::from(spacing.bottom) - tall);
        let gap = (spacing.across.into(), spacing.down.into());
        Ok(SheetGrid {
            columns: columns.into(),
            rows: rows.into(),
            cell: (width, height),
            margin,
            gap,
        })
    }

    /// Adds the sprite of an AnimationSprite, and what runs it through its clip.
    pub(super) fn with_clip(
        &mut self,
        entity: Entity,
        sprite: SpriteBehaviour,
        fields: &mut Fields,
    ) -> Result<Entity> {
        let Some(path) = self.path(fields, "clipPath")? else { return Ok(entity.with(sprite)) };
        let animated = self.other_file(&path, fields.object.at, |this, clip| {
            let (sprite, image) = this.with_images(sprite.clone(), clip)?;
            let counts = [clip.or("cols", 1)?, clip.or("rows", 1)?];
            let cut =
                this.cut(image.as_deref(), counts, &clip.or("spacing", Spacing::default())?)?;
            let sheet = SpriteSheet::new(Image::WHITE, cut.cell.0, cut.cell.1, cut.columns)
                .with_margin(cut.margin.0, cut.margin.1)
                .with_spacing(cut.gap.0, cut.gap.1);
            let (first, last): (u16, u16) = (clip.or("startIndex", 0)?, clip.or("endIndex", 0)?);
            this.spend(usize::from(last.saturating_sub(first)) * FRAME_BYTES, NOWHERE)?;
            let frames = (first..=last.max(first)).map(|cell| sheet.region(cell.into()));
            let flipbook = FlipbookBehaviour::default()
                .with_frames(frames.collect())
                .with_rate(10.0 * clip.or("playbackRate", 1.0)?)
                .with_looping(clip.or("loops", true)?);
            Ok((sprite.with_region(sheet.region(first.into())), flipbook))
        });
        Ok(match animated {
            Some((sprite, flipbook)) => entity.with(sprite).with(flipbook),
            None => {
                fields.give_back("clipPath");
                entity.with(sprite)
            }
        })
    }

    fn tileset(&mut self, fields: &mut Fields) -> Result<Tileset> {
        let (image, normal) = (self.path(fields, "albedoPath")?, self.path(fields, "normalPath")?);
        let counts = [fields.or("width", 1)?, fields.or("height", 1)?];
        let cut = self.cut(image.as_deref(), counts, &from_json(fields.object)?)?;
        let mut solid = Vec::new();
        for (index, info) in (0..).zip(fields.list("tileInfo")?) {
            solid.extend(Fields::new(info)?.or("hasCollider", false)?.then_some(index));
        }
        let name = |path: Option<String>| path.map(|path| self.name(&path)).unwrap_or_default();
        let sheet = TileSheet::default()
            .with_image(&name(image))
            .with_normal_map(&name(normal))
            .with_tile_size(cut.cell)
            .with_columns(cut.columns)
            .with_rows(cut.rows)
            .with_margin(cut.margin)
            .with_spacing(cut.gap)
            .with_solid(solid);
        Ok((fields.or("id", 0)?, cut.columns * cut.rows, sheet))
    }

    /// Adds the map of a TileLayer. If any of its tiles has no tileset, its fields are kept too.
    pub(super) fn with_tiles(&mut self, entity: Entity, fields: &mut Fields) -> Result<Entity> {
        let mut tilesets = Vec::new();
        for json in fields.list("tilesets")? {
            let Some(path) = plain_path(json.str()?) else { continue };
            tilesets.extend(self.other_file(&path, json.at, Self::tileset));
        }
        let (columns, _): (u16, u16) = (fields.or("columns", 1)?, fields.or("rows", 1)?);
        let mut numbers = Vec::new();
        if let Some(data) = fields.take("tileData") {
            for word in data.str()?.split(',').map(str::trim).filter(|word| !word.is_empty()) {
                // An id is written signed here, and unsigned in its tileset.
                let number =
                    word.parse::<i64>().map_err(|_| data.not("numbers with commas between"));
                numbers.push(number? as u32);
            }
        }
        // Each tileset's first tile in the map, and its number of them, by its id.
        let (mut spans, mut next) = (BTreeMap::new(), 0_u32);
        for &(id, count, _) in &tilesets {
            spans.entry(id).or_insert((next, count));
            next = next.saturating_add(count);
        }
        let (mut tiles, mut whole, columns) = (Vec::new(), true, i32::from(columns.max(1)));
        for (at, &[index, id]) in
            (0..).zip(numbers.as_chunks().0).filter(|(_, it)| it[0] != u32::MAX)
        {
            match spans.get(&id).filter(|(_, count)| index < *count) {
                Some((first, _)) => {
                    tiles.push((
                        IVec2::new(at % columns, at / columns),
                        first.saturating_add(index),
                    ));
                }
                None => whole = false,
            }
        }
        if !whole {
            ["tilesets", "columns", "rows", "tileData"]
                .iter()
                .for_each(|key| fields.give_back(key));
        }
        if tilesets.is_empty() {
            return Ok(entity);
        }
        // A cell is centred on its coordinates.
        let size = self.tile_size(fields.object.at);
        let map = TileMapBehaviour::new(tilesets.into_iter().map(|set| set.2), size);
        Ok(entity.with(map.with_tiles(tiles).with_pos(size * -0.5).with_layer(self.layer)))
    }
}
