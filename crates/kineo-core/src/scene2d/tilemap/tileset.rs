//! The pictures that a TileMap is made of, and what is known of each.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Mat2, Vec2, vec2};
use serde::{Deserialize, Serialize};

use super::shape::pieces;
use super::tile::MOST_TILES;
use super::{Terrain, Tile, TileShape};
use crate::math::transform2d::degrees_of;
use crate::scene2d::properties;
use crate::serial::digest::{Hashed, large};
use crate::{Id, Image, Properties, Region, Sprite, SpriteSheet};

/// Numbered tiles: their pictures, animations, collision shapes and properties. Cloning it costs
/// as much as cloning a pointer.
///
/// A picture stands on the lower left corner of its cell, and may be larger than the cell.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Tileset(Arc<Hashed<Contents>>);

large!(Contents);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Contents {
    /// By their first index.
    sheets: Vec<Sheet>,
    animations: BTreeMap<u32, Vec<(u32, f32)>>,
    shapes: BTreeMap<u32, Vec<TileShape>>,
    properties: BTreeMap<u32, Properties>,
    /// How far a picture, and a shape, may be from its cell's corner, however it is turned.
    picture_reach: f32,
    shape_reach: f32,
    /// The animated tiles whose frames are stretched to the tile's own size, each with whether
    /// they keep their proportions.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    fitted: BTreeMap<u32, bool>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    sort_offsets: BTreeMap<u32, f32>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    terrains: BTreeMap<String, Terrain>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Sheet {
    first: u32,
    count: u32,
    cells: SpriteSheet,
    normal_map: Option<Image>,
    drawn_size: Vec2,
    offset: Vec2,
    right: Vec2,
}

/// The picture of one tile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TilePicture {
    /// The image that holds it.
    pub image: Image,
    /// An image of normals with the same layout.
    pub normal_map: Option<Image>,
    /// Its left, top, width and height in the image, in texels from the top left.
    pub region: [u32; 4],
    /// The size that it is drawn at.
    pub size: Vec2,
    /// How far its lower left corner is from its cell's.
    pub offset: Vec2,
    /// Where its +x points: it is turned about its middle.
    pub right: Vec2,
}

impl TilePicture {
    pub(super) fn texels(&self) -> Vec2 {
        vec2(self.region[2] as f32, self.region[3] as f32)
    }

    fn texel_region(&self) -> Region {
        let [left, top, width, height] = self.region;
        Region::new(left, top, width, height)
    }

    /// Where its own x and y point.
    #[inline]
    pub(super) fn axes(&self, tile: Tile) -> Mat2 {
        Mat2::from_cols(self.right, self.right.perp()) * tile.matrix()
    }

    /// It, stretched over `base`. As in Tiled, the offset is stretched with it.
    fn over(self, base: &TilePicture, keeps_aspect: bool) -> TilePicture {
        let size = fitted(self.size, base.size, keeps_aspect);
        let offset = self.offset * size / self.size + (base.size - size) * 0.5;
        if offset.is_finite() { TilePicture { size, offset, ..self } } else { self }
    }

    /// Its middle, from its cell's corner.
    #[inline]
    pub(super) fn center(&self, tile: Tile) -> Vec2 {
        self.offset + tile.footprint(self.size) * 0.5
    }
}

/// The size of a picture of `texels` that is stretched to fill `room`.
pub fn fitted(texels: Vec2, room: Vec2, keeps_aspect: bool) -> Vec2 {
    if keeps_aspect { texels * (room / texels).min_element() } else { room }
}

impl Tileset {
    /// The cells of the first `rows` rows of a sheet. They are numbered from 0, row by row from the
    /// top left.
    pub fn sheet(cells: SpriteSheet, rows: u32) -> Tileset {
        let sheet = Sheet {
            first: 0,
            count: cells.columns.saturating_mul(rows).min(MOST_TILES),
            cells,
            normal_map: None,
            drawn_size: vec2(cells.cell.0 as f32, cells.cell.1 as f32),
            offset: Vec2::ZERO,
            right: Vec2::X,
        };
        Tileset(Arc::new(Contents { sheets: vec![sheet], ..Contents::default() }.into()))
            .edit(|_| ())
    }

    /// One tile: a whole image of `size` texels. Join several with [`Tileset::with`].
    pub fn image(image: Image, size: (u32, u32)) -> Tileset {
        Tileset::sheet(SpriteSheet::new(image, size.0, size.1, 1), 1)
    }

    /// Adds the tiles of another Tileset, numbered on from the last of these. Its Terrains come
    /// too, and replace any of the same names.
    pub fn with(self, other: Tileset) -> Self {
        let first = self.len();
        with_at(self, first, &other)
    }

    /// Moves the pictures, and their shapes, from their cells, in texels. Default: not at all.
    ///
    /// Like the next two methods it acts on all the sheets and images added so far.
    pub fn with_offset(self, offset: Vec2) -> Self {
        self.edit(|sheet| sheet.offset = offset)
    }

    /// Stretches the pictures, and their shapes, to this size. Default: their size in texels.
    pub fn with_size(self, size: Vec2) -> Self {
        self.edit(|sheet| sheet.drawn_size = size)
    }

    /// Gives the pictures an image of normals, laid out as they are, for 2D lights.
    pub fn with_normal_map(self, normal_map: Image) -> Self {
        self.edit(|sheet| sheet.normal_map = Some(normal_map))
    }

    /// Makes these tiles block their whole cells.
    pub fn with_solid(self, indices: impl IntoIterator<Item = u32>) -> Self {
        indices.into_iter().fold(self, |tileset, index| tileset.with_shape(index, TileShape::CELL))
    }

    /// Adds a collision shape to a tile, which may have several.
    pub fn with_shape(mut self, index: u32, shape: TileShape) -> Self {
        let reach = self.reach_of(index, &shape);
        let contents = Arc::make_mut(&mut self.0);
        contents.shape_reach = contents.shape_reach.max(reach);
        contents.shapes.entry(index).or_default().push(shape);
        self
    }

    /// Makes a tile show the pictures of `frames` in turn, for ever: each is a tile's index and
    /// how many seconds it lasts. The host keeps the time, at the Scene's `time_scale`. The tile
    /// keeps its own shapes and properties.
    pub fn with_animation(
        mut self,
        index: u32,
        frames: impl IntoIterator<Item = (u32, f32)>,
    ) -> Self {
        Arc::make_mut(&mut self.0).animations.insert(index, frames.into_iter().collect());
        self
    }

    /// Sets a tile's properties.
    pub fn with_properties(mut self, index: u32, properties: Properties) -> Self {
        Arc::make_mut(&mut self.0).properties.insert(index, properties);
        self
    }

    /// Sorts these tiles as if they stood `offset` texels higher, in a map that is
    /// [sorted by y](crate::TileMap::with_y_sort). A treetop in the cell above its trunk takes minus
    /// a cell's height. One that is not finite is ignored. Default: 0.
    pub fn with_sort_offset(mut self, indices: impl IntoIterator<Item = u32>, offset: f32) -> Self {
        let offsets = indices.into_iter().filter(|_| offset.is_finite()).map(|at| (at, offset));
        Arc::make_mut(&mut self.0).sort_offsets.extend(offsets);
        self
    }

    /// Adds a Terrain for [`TileMap::set_terrain`](crate::TileMap::set_terrain), in place of any
    /// that has this name.
    pub fn with_terrain(mut self, name: &str, terrain: Terrain) -> Self {
        Arc::make_mut(&mut self.0).terrains.insert(name.into(), terrain);
        self
    }

    /// Its Terrains, in the order of their names.
    pub fn terrains(&self) -> impl Iterator<Item = (&str, &Terrain)> {
        self.0.terrains.iter().map(|(name, terrain)| (name.as_str(), terrain))
    }

    /// The image and the region of it that a tile shows, `time` seconds into its animation if it has
    /// one; `None` if it has no picture.
    pub fn picture(&self, index: u32, time: f32) -> Option<(Image, Region)> {
        picture_at(self, index, time.into()).map(|it| (it.image, it.texel_region()))
    }

    /// A Sprite of a tile's [picture](Tileset::picture), with its size, normal map, flip and
    /// rotation. Like a cell, it shows nothing for a tile that has no picture.
    pub fn sprite(&self, id: impl Into<Id>, tile: impl Into<Tile>, time: f32) -> Sprite {
        let tile = tile.into();
        let Some(picture) = picture_at(self, tile.index(), time.into()) else {
            return Sprite::rectangle(id, Vec2::ZERO);
        };
        let sprite = Sprite::new(id, picture.image)
            .with_region(picture.texel_region())
            .with_size(picture.size)
            .with_flip(tile.flip().0, tile.flip().1)
            .with_rotation(tile.rotation() + degrees_of(picture.right));
        picture.normal_map.into_iter().fold(sprite, Sprite::with_normal_map)
    }

    /// One more than the index of its last tile.
    pub fn len(&self) -> u32 {
        self.0.sheets.last().map_or(0, |sheet| sheet.first.saturating_add(sheet.count))
    }

    /// Whether it has no tiles.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A tile's properties.
    pub fn properties(&self, index: u32) -> &Properties {
        self.0.properties.get(&index).unwrap_or(&properties::NONE)
    }

    /// A tile's collision shapes.
    pub fn shapes(&self, index: u32) -> &[TileShape] {
        self.0.shapes.get(&index).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn indices_with_properties(&self) -> impl Iterator<Item = u32> {
        self.0.properties.keys().copied()
    }

    /// Whether a tile that has no picture is meant all the same, as an invisible wall is.
    pub(super) fn describes(&self, index: u32) -> bool {
        let Contents { animations, shapes, properties, .. } = &**self.0;
        animations.contains_key(&index)
            || shapes.contains_key(&index)
            || properties.contains_key(&index)
    }

    pub(super) fn sort_offset(&self, index: u32) -> f32 {
        self.0.sort_offsets.get(&index).copied().unwrap_or(0.0)
    }

    pub(super) fn picture_reach(&self) -> f32 {
        self.0.picture_reach
    }

    /// `None` if no tile has a shape.
    pub(super) fn shape_reach(&self) -> Option<f32> {
        (!self.0.shapes.is_empty()).then_some(self.0.shape_reach)
    }

    fn edit(mut self, change: impl FnMut(&mut Sheet)) -> Self {
        Arc::make_mut(&mut self.0).sheets.iter_mut().for_each(change);
        let pictures = self.0.sheets.iter().map(|it| it.offset.length() + it.drawn_size.length());
        let pictures = pictures.chain(self.0.fitted.keys().map(|&at| self.reach_of_frames(at)));
        let shapes = self
            .0
            .shapes
            .iter()
            .flat_map(|(&index, shapes)| shapes.iter().map(move |shape| (index, shape)));
        let shapes = shapes.map(|(index, shape)| self.reach_of(index, shape));
        let reach = (pictures.fold(0.0, f32::max), shapes.fold(0.0, f32::max));
        let contents = Arc::make_mut(&mut self.0);
        (contents.picture_reach, contents.shape_reach) = reach;
        self
    }

    fn reach_of_frames(&self, index: u32) -> f32 {
        let shown = frames(self, index).iter().filter_map(|it| frame_picture(self, index, it.0));
        shown.map(|it| it.offset.length() + it.size.length()).fold(0.0, f32::max)
    }

    fn reach_of(&self, index: u32, shape: &TileShape) -> f32 {
        let Some(pieces) = pieces(shape) else { return 0.0 };
        let (size, stretch, offset) = match picture(self, index) {
            Some(it) => (it.size, it.size / it.texels(), it.offset),
            None => (Vec2::ZERO, Vec2::ONE, Vec2::ZERO),
        };
        let radii = pieces.iter().flatten().map(|point| (*point * stretch).distance(size * 0.5));
        offset.length() + size.length() * 0.5 + radii.fold(0.0, f32::max)
    }
}

/// Puts the tiles of `other` in place of all those from the index `first` on.
pub fn with_at(mut tileset: Tileset, first: u32, other: &Tileset) -> Tileset {
    let (contents, other) = (&mut **Arc::make_mut(&mut tileset.0), &other.0);
    contents.sheets.truncate(contents.sheets.partition_point(|sheet| sheet.first < first));
    if let Some(last) = contents.sheets.last_mut() {
        last.count = last.count.min(first.saturating_sub(last.first));
    }
    contents.animations.split_off(&first);
    contents.shapes.split_off(&first);
    contents.properties.split_off(&first);
    contents.fitted.split_off(&first);
    contents.sort_offsets.split_off(&first);
    let on = |index: u32| index.saturating_add(first);
    let sheets = other.sheets.iter().map(|sheet| Sheet { first: on(sheet.first), ..*sheet });
    contents.sheets.extend(sheets);
    for (&index, frames) in &other.animations {
        let frames = frames.iter().map(|&(frame, seconds)| (on(frame), seconds));
        contents.animations.insert(on(index), frames.collect());
    }
    contents.shapes.extend(other.shapes.iter().map(|(&at, it)| (on(at), it.clone())));
    contents.properties.extend(other.properties.iter().map(|(&at, it)| (on(at), it.clone())));
    contents.fitted.extend(other.fitted.iter().map(|(&at, &it)| (on(at), it)));
    contents.sort_offsets.extend(other.sort_offsets.iter().map(|(&at, &it)| (on(at), it)));
    let terrains = other.terrains.iter().map(|(name, it)| (name.clone(), it.renumbered(first)));
    contents.terrains.extend(terrains);
    contents.picture_reach = contents.picture_reach.max(other.picture_reach);
    contents.shape_reach = contents.shape_reach.max(other.shape_reach);
    tileset
}

/// A tile's own picture, if the Tileset has that tile.
pub fn picture(tileset: &Tileset, index: u32) -> Option<TilePicture> {
    let sheets = &tileset.0.sheets;
    let sheet = sheets[..sheets.partition_point(|sheet| sheet.first <= index)].last()?;
    let within = index.checked_sub(sheet.first).filter(|&within| within < sheet.count)?;
    let region @ [_, _, width, height] = sheet.cells.region(within).to_array();
    (width > 0 && height > 0).then_some(TilePicture {
        image: sheet.cells.image(),
        normal_map: sheet.normal_map,
        region,
        size: sheet.drawn_size,
        offset: sheet.offset,
        right: sheet.right,
    })
}

/// The picture that a tile shows `time` seconds into the run.
pub fn picture_at(tileset: &Tileset, index: u32, time: f64) -> Option<TilePicture> {
    let Some(frames) = tileset.0.animations.get(&index) else { return picture(tileset, index) };
    let length = |frame: &(u32, f32)| f64::from(frame.1.max(0.0));
    let mut left = time.rem_euclid(frames.iter().map(length).sum());
    let shown = frames.iter().find(|frame| {
        left -= length(frame);
        left < 0.0
    });
    frame_picture(tileset, index, shown.or(frames.first()).map_or(index, |frame| frame.0))
}

/// The picture of the tile `frame`, as the animation of the tile `index` shows it.
fn frame_picture(tileset: &Tileset, index: u32, frame: u32) -> Option<TilePicture> {
    let shown = picture(tileset, frame)?;
    let Some(&keeps_aspect) = tileset.0.fitted.get(&index) else { return Some(shown) };
    Some(picture(tileset, index).map_or(shown, |base| shown.over(&base, keeps_aspect)))
}

/// Stretches the frames of a tile's animation to the tile's own size, as Tiled does.
pub fn with_fitted_frames(mut tileset: Tileset, index: u32, keeps_aspect: bool) -> Tileset {
    let size = |index| picture(&tileset, index).map(|it| it.size);
    if frames(&tileset, index).iter().any(|frame| size(frame.0) != size(index)) {
        Arc::make_mut(&mut tileset.0).fitted.insert(index, keeps_aspect);
        let reach = tileset.reach_of_frames(index).max(tileset.0.picture_reach);
        Arc::make_mut(&mut tileset.0).picture_reach = reach;
    }
    tileset
}

/// The image of each sheet, each followed by its normal map if it has one.
pub fn images(tileset: &Tileset) -> impl Iterator<Item = Image> {
    let sheets = tileset.0.sheets.iter().filter(|sheet| sheet.count > 0);
    sheets.flat_map(|sheet| [Some(sheet.cells.image()), sheet.normal_map]).flatten()
}

/// The frames of a tile's animation; none if it stands still.
pub fn frames(tileset: &Tileset, index: u32) -> &[(u32, f32)] {
    tileset.0.animations.get(&index).map_or(&[], Vec::as_slice)
}

/// A Tileset whose tile 0 is the tile `index` with its animation and shapes, stretched to `size`
/// and turned about its middle so that its +x points along `right`.
pub fn lone_tile(tileset: &Tileset, index: u32, size: Vec2, right: Vec2) -> Tileset {
    let alone = |index| {
        let TilePicture { image, normal_map, region, .. } = picture(tileset, index)?;
        let [left, top, width, height] = region;
        let cells = SpriteSheet::new(image, width, height, 1).with_margin(left, top);
        Some(Tileset::sheet(cells, 1).edit(|sheet| {
            *sheet = Sheet { normal_map, drawn_size: size, right, ..*sheet };
        }))
    };
    let (Some(mut lone), Some(own)) = (alone(index), picture(tileset, index)) else {
        return Tileset::default();
    };
    for shape in tileset.shapes(index) {
        let whole = || {
            TileShape::rectangle(Vec2::ZERO, own.texels())
                .with_one_way(shape.one_way())
                .with_shadow(shape.shadow())
        };
        lone = lone.with_shape(0, if pieces(shape).is_some() { shape.clone() } else { whole() });
    }
    let mut shown = Vec::new();
    for &(frame, seconds) in frames(tileset, index) {
        if let Some(picture) = alone(frame) {
            shown.push((lone.len(), seconds));
            lone = lone.with(picture);
        }
    }
    let lone = lone.with_properties(0, tileset.properties(index).clone());
    if shown.is_empty() { lone } else { lone.with_animation(0, shown) }
}
