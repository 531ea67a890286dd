//! The parts of LDtk's JSON that are read. <https://ldtk.io/json> describes it.

use glam::{Vec2, vec2};
use kineo_core::Color;
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Project {
    pub json_version: String,
    pub defs: Definitions,
    pub world_layout: Option<Layout>,
    #[serde(default)]
    pub levels: Vec<Level>,
    #[serde(default)]
    pub worlds: Vec<World>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct World {
    pub identifier: String,
    pub world_layout: Option<Layout>,
    pub levels: Vec<Level>,
}

#[derive(Clone, Copy, Deserialize)]
pub(super) enum Layout {
    Free,
    GridVania,
    LinearHorizontal,
    LinearVertical,
}

#[derive(Deserialize)]
pub(super) struct Definitions {
    pub layers: Vec<LayerDefinition>,
    pub entities: Vec<EntityDefinition>,
    pub tilesets: Vec<TilesetDefinition>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct LayerDefinition {
    pub uid: i64,
    pub parallax_factor_x: Number,
    pub parallax_factor_y: Number,
    pub parallax_scaling: bool,
    pub tile_pivot_x: Number,
    pub tile_pivot_y: Number,
    pub int_grid_values: Vec<IntGridValue>,
    pub int_grid_values_groups: Vec<IntGridGroup>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct IntGridValue {
    pub value: u32,
    pub identifier: Option<String>,
    pub color: Hex,
    pub group_uid: Option<i64>,
}

#[derive(Deserialize)]
pub(super) struct IntGridGroup {
    pub uid: i64,
    pub identifier: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct EntityDefinition {
    pub uid: i64,
    pub render_mode: String,
    pub tile_render_mode: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct TilesetDefinition {
    pub uid: i64,
    pub identifier: String,
    /// The editor's own icons have none.
    pub rel_path: Option<String>,
    pub px_wid: u16,
    pub px_hei: u16,
    pub tile_grid_size: Side,
    #[serde(default)]
    pub spacing: u16,
    #[serde(default)]
    pub padding: u16,
    #[serde(default)]
    pub enum_tags: Vec<EnumTag>,
    #[serde(default)]
    pub custom_data: Vec<TileData>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct EnumTag {
    pub enum_value_id: String,
    pub tile_ids: Vec<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct TileData {
    pub tile_id: u32,
    pub data: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Level {
    pub identifier: String,
    pub world_x: Number,
    pub world_y: Number,
    #[serde(default)]
    pub world_depth: i32,
    pub px_wid: Side,
    pub px_hei: Side,
    #[serde(rename = "__bgColor")]
    pub background: Option<Hex>,
    pub bg_rel_path: Option<String>,
    pub bg_pos: Option<String>,
    #[serde(default)]
    pub bg_pivot_x: Number,
    #[serde(default)]
    pub bg_pivot_y: Number,
    #[serde(rename = "__bgPos")]
    pub background_place: Option<BackgroundPlace>,
    pub external_rel_path: Option<String>,
    #[serde(default)]
    pub field_instances: Vec<Field>,
    /// From the front to the back.
    pub layer_instances: Option<Vec<Layer>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct BackgroundPlace {
    pub top_left_px: Pair,
    pub scale: Pair,
    pub crop_rect: [Number; 4],
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Layer {
    #[serde(rename = "__identifier")]
    pub identifier: String,
    #[serde(rename = "__type")]
    pub kind: String,
    #[serde(rename = "__cWid")]
    pub columns: u32,
    #[serde(rename = "__cHei")]
    pub rows: u32,
    #[serde(rename = "__gridSize")]
    pub grid_size: Side,
    #[serde(rename = "__opacity")]
    pub opacity: Number,
    #[serde(rename = "__pxTotalOffsetX")]
    pub offset_x: Number,
    #[serde(rename = "__pxTotalOffsetY")]
    pub offset_y: Number,
    #[serde(rename = "__tilesetDefUid")]
    pub tileset: Option<i64>,
    pub override_tileset_uid: Option<i64>,
    pub layer_def_uid: i64,
    pub visible: Option<bool>,
    #[serde(default)]
    pub int_grid_csv: Vec<u32>,
    /// From the back to the front, as `grid_tiles` are.
    #[serde(default)]
    pub auto_layer_tiles: Vec<PlacedTile>,
    #[serde(default)]
    pub grid_tiles: Vec<PlacedTile>,
    #[serde(default)]
    pub entity_instances: Vec<Entity>,
}

#[derive(Deserialize)]
pub(super) struct PlacedTile {
    pub px: Pair,
    #[serde(rename = "t")]
    pub id: u32,
    #[serde(default, rename = "f")]
    pub flips: u8,
    #[serde(rename = "a")]
    pub alpha: Option<Number>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Entity {
    #[serde(rename = "__identifier")]
    pub identifier: String,
    #[serde(rename = "__pivot")]
    pub pivot: Pair,
    #[serde(default, rename = "__tags")]
    pub tags: Vec<String>,
    #[serde(rename = "__tile")]
    pub tile: Option<TileRectangle>,
    #[serde(default)]
    pub iid: String,
    pub def_uid: i64,
    pub px: Pair,
    pub width: Number,
    pub height: Number,
    #[serde(default)]
    pub field_instances: Vec<Field>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct TileRectangle {
    pub tileset_uid: i64,
    pub x: u16,
    pub y: u16,
    pub w: u16,
    pub h: u16,
}

#[derive(Deserialize)]
pub(super) struct Field {
    #[serde(rename = "__identifier")]
    pub identifier: String,
    #[serde(rename = "__type")]
    pub kind: String,
    #[serde(default, rename = "__value")]
    pub value: Value,
}

/// A number that cannot overflow once it is added and multiplied.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "f32")]
pub(super) struct Number(pub f32);

impl TryFrom<f32> for Number {
    type Error = String;

    fn try_from(number: f32) -> Result<Number, String> {
        let fits = number.abs() <= 1e9;
        fits.then_some(Number(number)).ok_or_else(|| format!("{number:e} is past the limit of 1e9"))
    }
}

/// A length of at least one pixel.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f32")]
pub(super) struct Side(pub u32);

impl TryFrom<f32> for Side {
    type Error = String;

    fn try_from(number: f32) -> Result<Side, String> {
        let fits = (1.0..=1e9).contains(&number) && number.fract() == 0.0;
        let wrong = || format!("expected a whole number from 1 to 1e9, found {number}");
        fits.then_some(Side(number as u32)).ok_or_else(wrong)
    }
}

#[derive(Clone, Copy, Deserialize)]
pub(super) struct Pair(pub Number, pub Number);

impl Pair {
    pub fn get(self) -> Vec2 {
        vec2(self.0.0, self.1.0)
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Hex(pub Color);

impl TryFrom<String> for Hex {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Hex, &'static str> {
        let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6);
        let rgb = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        rgb.map(|rgb| Hex(Color::hex(rgb))).ok_or("expected a colour such as #ff8800")
    }
}
