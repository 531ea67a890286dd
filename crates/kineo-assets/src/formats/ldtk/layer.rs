//! Reads one layer of a level: its tiles, its IntGrid and its entities.

use std::collections::BTreeMap;

use glam::{Vec2, ivec2, vec2};
use kineo_core::scene2d::tiled::{LayerFacts, LdtkLayer, Paint, int_grid, int_grid_value};
use kineo_core::{Bounds2d, Color, IntGrid, Properties, Tile, TileMap, Tileset};

use super::field::Lattice;
use super::schema::{Layer, LayerDefinition};
use super::stack::Stack;
use super::{Reader, UP, top_left, undefined};
use crate::fault::{Fault, Result};
use crate::formats::map_files::{CHUNK_BYTES, excerpt};

/// A layer with only these `tiles`, from the bottom up.
pub(super) fn facts(name: String, class: String, layer: i32, tiles: Vec<TileMap>) -> LayerFacts {
    let mut tiles = tiles.into_iter();
    LayerFacts {
        path: name.clone(),
        name,
        class,
        visible: true,
        layer,
        top_down: true,
        is_image: true,
        tiles: tiles.next(),
        objects: Vec::new(),
        properties: Properties::default(),
        ldtk: Some(Box::new(LdtkLayer { stacked: tiles.collect(), int_grid: None })),
    }
}

impl Reader<'_> {
    pub(super) fn layer(
        &mut self,
        layer: Layer,
        index: i32,
        level: Bounds2d,
        place: &str,
    ) -> Result<LayerFacts> {
        let uid = layer.layer_def_uid;
        let own = *self.layers.get(&uid).ok_or_else(|| undefined("layer", uid))?;
        let factor = vec2(own.parallax_factor_x.0, own.parallax_factor_y.0);
        // The editor shrinks a distant layer towards the level's corner, or else keeps it centred.
        let (scale, origin) = match own.parallax_scaling {
            true => ((1.0 - factor.x).max(0.01), top_left(level)),
            false => (1.0, level.center()),
        };
        let tint = Color::WHITE.with_alpha(layer.opacity.0.clamp(0.0, 1.0));
        let paint = Paint { tint, layer: index, parallax: 1.0 - factor, origin };
        let offset = vec2(layer.offset_x.0, layer.offset_y.0) * UP;
        let lattice = Lattice { corner: top_left(level) + offset, cell: layer.grid_size.0 as f32 };
        let blank = paint.apply(TileMap::new(Tileset::default(), Vec2::splat(lattice.cell)));

        let shown = blank.clone().with_pos(top_left(level) + offset * scale).with_scale(scale);
        let tiles = self.tiles(&layer, own, shown, place)?;
        let grid = (layer.kind == "IntGrid")
            .then(|| self.int_grid(&layer, own, blank.with_pos(lattice.corner)));
        let mut facts = facts(layer.identifier, layer.kind, index, tiles);
        facts.ldtk.get_or_insert_default().int_grid = grid.transpose()?;
        facts.visible = layer.visible.unwrap_or(true);
        for entity in layer.entity_instances {
            let (name, pos) = (excerpt(&entity.identifier), entity.px.get());
            let place = |it: Fault| it.at(format!("entity {name} at ({}, {})", pos.x, pos.y));
            facts.objects.push(self.entity(entity, lattice, paint).map_err(place)?);
        }
        Ok(facts)
    }

    fn tiles(
        &mut self,
        layer: &Layer,
        own: &LayerDefinition,
        blank: TileMap,
        place: &str,
    ) -> Result<Vec<TileMap>> {
        let Some(uid) = layer.override_tileset_uid.or(layer.tileset) else { return Ok(Vec::new()) };
        let Some(set) = self.tilesets.get(&mut self.files, uid)? else { return Ok(Vec::new()) };
        self.files.shown(set.image, place);
        // A picture stands on its cell's lower left corner, and LDtk lines their pivots up.
        let pivot = vec2(own.tile_pivot_x.0, own.tile_pivot_y.0);
        let pivot = if layer.kind == "Tiles" { pivot } else { Vec2::ZERO };
        let spare = layer.grid_size.0 as f32 - set.side as f32;
        let mut blank = blank.with_tileset(set.tiles.clone());
        if spare != 0.0 {
            self.files.spend(set.bytes)?;
            let offset = vec2(pivot.x, 1.0 - pivot.y) * spare;
            blank = blank.with_tileset(set.tiles.clone().with_offset(offset));
        }
        let count = set.tiles.len();
        let mut stack = Stack::new(blank, layer.grid_size.0, set.side);
        let placed = || layer.auto_layer_tiles.iter().chain(&layer.grid_tiles);
        for placed in placed().filter(|it| it.id < count) {
            let tile = Tile::new(placed.id).with_flip(placed.flips & 1 != 0, placed.flips & 2 != 0);
            let alpha = placed.alpha.map_or(1.0, |alpha| alpha.0.clamp(0.0, 1.0));
            stack.push(&mut self.files, placed.px.get(), tile, alpha)?;
        }
        // LDtk keeps the tiles that a smaller image has lost.
        self.files.flaws.mended.extend(placed().find(|it| it.id >= count).map(|stray| {
            let (id, pos) = (stray.id, stray.px.get());
            format!(
                "{place}: the tile at ({}, {}) has the id {id}, and its tileset has {count} tiles, \
                 so it is left out; erase it in LDtk",
                pos.x, pos.y
            )
        }));
        Ok(stack.finish())
    }

    fn int_grid(
        &mut self,
        layer: &Layer,
        own: &LayerDefinition,
        blank: TileMap,
    ) -> Result<IntGrid> {
        let (columns, rows, values) = (layer.columns, layer.rows, &layer.int_grid_csv);
        if u64::from(columns) * u64::from(rows) != values.len() as u64 {
            return Err(Fault::malformed(format!(
                "intGridCsv: it has {} values, and the layer has {columns} × {rows} cells",
                values.len()
            )));
        }
        self.files.spend(u64::from(columns.div_ceil(32) * rows.div_ceil(32)) * CHUNK_BYTES)?;
        if !self.values.contains_key(&own.uid) {
            // Each value gets a copy of its group's name.
            let names = own.int_grid_values_groups.iter().filter_map(|it| it.identifier.as_ref());
            let longest = names.map(String::len).max().unwrap_or(0);
            self.files.spend(own.int_grid_values.len() as u64 * longest as u64)?;
        }
        let tileset = self.values.entry(own.uid).or_insert_with(|| described(own)).clone();
        // LDtk shows nothing for a value that has been deleted.
        let known =
            |value: u32| if tileset.properties(value).names().next().is_some() { value } else { 0 };
        let cell = |at: u32| ivec2((at % columns) as i32, !((at / columns) as i32));
        let cells = values.iter().zip(0..).map(|(&value, at)| (cell(at), known(value)));
        Ok(int_grid(blank.with_tiles(cells).with_tileset(tileset)))
    }
}

/// A Tileset without pictures, with the properties of each of an IntGrid's values, and of 0.
fn described(own: &LayerDefinition) -> Tileset {
    let groups = own.int_grid_values_groups.iter().map(|it| (it.uid, it.identifier.as_deref()));
    let groups = BTreeMap::from_iter(groups);
    let empty =
        Tileset::default().with_properties(0, int_grid_value(None, None, Color::TRANSPARENT));
    own.int_grid_values.iter().fold(empty, |tileset, it| {
        let group = it.group_uid.and_then(|uid| *groups.get(&uid)?);
        tileset
            .with_properties(it.value, int_grid_value(it.identifier.as_deref(), group, it.color.0))
    })
}
