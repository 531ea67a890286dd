//! One object of a Tiled map, or one entity of an LDtk level.

use glam::{IVec2, Vec2, vec2};
use serde::{Deserialize, Serialize};

use super::Paint;
use crate::math::transform2d::right_at;
use crate::scene2d::tilemap::sorted_at;
use crate::scene2d::tilemap::tileset::{frames, lone_tile, picture};
use crate::{Align, Color, Id, Node, Properties, Region, Sprite, Tile, TileMap, Tileset};

/// Something placed in an object layer of a [`TiledMap`](crate::TiledMap): a spawn point, an area,
/// a path, a prop. What it takes from its template and its tile is folded into it, and its places
/// include its layer's offset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MapObject(ObjectFacts);

/// The kind of a [`MapObject`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ObjectShape {
    /// A rectangle; on an isometric map it lies along the grid.
    #[default]
    Rectangle,
    /// An ellipse.
    Ellipse,
    /// A rectangle with two round ends.
    Capsule,
    /// A point.
    Point,
    /// A closed polygon.
    Polygon,
    /// An open line through some points.
    Line,
    /// A text in a box.
    Text,
    /// A tile, freely placed, stretched and turned.
    Tile,
}

/// The fields of a [`MapObject`], most of them described at their accessors there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct ObjectFacts {
    pub id: u32,
    pub name: String,
    pub class: String,
    pub visible: bool,
    pub shape: ObjectShape,
    pub pos: Vec2,
    pub size: Vec2,
    pub rotation: f32,
    pub outline: Vec<Vec2>,
    pub properties: Properties,
    pub stamp: Option<Stamp>,
    pub label: Option<Label>,
    pub paint: Paint,
    /// Whether it has a picture that is drawn in the layer's order, not by its y. The layer fills
    /// it in.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub in_order: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
}

/// The picture of a tile object.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Stamp {
    pub tile: Tile,
    /// That tile alone, as tile 0, sized and turned. The map fills it in.
    pub tileset: Tileset,
    pub center: Vec2,
    pub size: Vec2,
}

/// The text of a text object.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Label {
    pub words: String,
    pub font_size: f32,
    pub color: Color,
    pub wraps: bool,
    pub across: Align,
    pub down: Align,
}

impl MapObject {
    pub(super) fn new(mut facts: ObjectFacts, tileset: &Tileset) -> MapObject {
        if let Some(stamp) = &mut facts.stamp {
            let right = right_at(facts.rotation);
            stamp.tileset = lone_tile(tileset, stamp.tile.index(), stamp.size, right);
        }
        MapObject(facts)
    }

    pub(super) fn set_in_order(&mut self, in_order: bool) {
        self.0.in_order = in_order && (self.0.stamp.is_some() || self.0.label.is_some());
    }

    /// The picture of a tile or text object, as scenery. If its layer's draw order is Top Down, it
    /// is sorted among the Sprites that have `y_sort`.
    pub fn node(&self) -> Option<Node> {
        let is_still = |stamp: &Stamp| frames(&stamp.tileset, 0).is_empty();
        let y_sort = !self.0.in_order;
        match &self.0.stamp {
            Some(stamp) if !is_still(stamp) || self.0.paint.parallax != Vec2::ONE => {
                let map = self.tile_map()?;
                Some(if y_sort { sorted_at(map, self.0.pos) } else { map }.into())
            }
            _ => Some(self.sprite(Id::NONE)?.with_y_sort(y_sort).into()),
        }
    }

    /// A tile or text object as a Sprite, for one that the game moves. A tile's origin is at the
    /// object's [`pos`](MapObject::pos), and a text's where it is aligned to. It has no parallax
    /// and no `y_sort`, and its tile is not animated.
    pub fn sprite(&self, id: impl Into<Id>) -> Option<Sprite> {
        let sprite = match (&self.0.stamp, &self.0.label) {
            (Some(stamp), _) => self.stamped(id.into(), stamp)?,
            (None, Some(label)) => self.written(id.into(), label),
            (None, None) => return None,
        };
        Some(sprite.with_rotation(self.0.rotation).with_layer(self.0.paint.layer))
    }

    fn stamped(&self, id: Id, stamp: &Stamp) -> Option<Sprite> {
        let picture = picture(&stamp.tileset, 0)?;
        let ([left, top, width, height], (x, y)) = (picture.region, stamp.tile.flip());
        // A Sprite is mirrored about its origin, and Tiled's picture within its box.
        let mirror = vec2(if x { -1.0 } else { 1.0 }, if y { -1.0 } else { 1.0 });
        let from_center = right_at(-self.0.rotation).rotate(self.0.pos - stamp.center);
        let sprite = Sprite::new(id, picture.image)
            .with_region(Region::new(left, top, width, height))
            .with_size(stamp.size)
            .with_origin(0.5 + from_center / stamp.size * mirror)
            .with_flip(x, y)
            .with_pos(self.0.pos)
            .with_tint(self.0.paint.tint);
        Some(picture.normal_map.into_iter().fold(sprite, Sprite::with_normal_map))
    }

    fn written(&self, id: Id, label: &Label) -> Sprite {
        let share = |align| match align {
            Align::Center => 0.5,
            Align::End => 1.0,
            _ => 0.0,
        };
        let (across, down) = (share(label.across), share(label.down));
        let anchor = right_at(self.0.rotation).rotate(vec2(across, -down) * self.0.size);
        let sprite = Sprite::text(id, &label.words)
            .with_font_size(label.font_size)
            .with_text_align(label.across)
            .with_origin(vec2(across, 1.0 - down))
            .with_pos(self.0.pos + anchor)
            .with_tint(label.color.with_alpha(label.color.a * self.0.paint.tint.a));
        if label.wraps { sprite.with_wrap(self.0.size.x) } else { sprite }
    }

    /// A tile object as a map of one cell, with its tile's animation and collision shapes
    /// stretched, mirrored and turned as Tiled shows them. Make a Collider of it for a solid prop.
    pub fn tile_map(&self) -> Option<TileMap> {
        let Stamp { tile, tileset, center, size } = self.0.stamp.as_ref()?;
        let (x, y) = tile.flip();
        let map = TileMap::new(tileset.clone(), *size)
            .with_tiles([(IVec2::ZERO, Tile::new(0).with_flip(x, y))]);
        Some(self.0.paint.apply(map.with_pos(center - size * 0.5)))
    }

    /// Its number in the map, by which object properties refer to it. An LDtk entity's is unique in
    /// its project, and comes from its IID, so it stays the same when the project is edited.
    pub fn id(&self) -> u32 {
        self.0.id
    }

    /// Its name, which may be empty.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Its class, or else its tile's; it may be empty.
    pub fn class(&self) -> &str {
        &self.0.class
    }

    /// The tags of an LDtk entity.
    pub fn tags(&self) -> impl Iterator<Item = &str> {
        self.0.tags.iter().map(String::as_str)
    }

    /// Whether it is shown in Tiled, if its layer is.
    pub fn visible(&self) -> bool {
        self.0.visible
    }

    /// Its kind.
    pub fn shape(&self) -> ObjectShape {
        self.0.shape
    }

    /// The point that it is turned about: the top left of a rectangle, an ellipse or a text, and
    /// the point of a tile that its tileset aligns, by default the bottom left. For an LDtk entity
    /// it is the pivot.
    pub fn pos(&self) -> Vec2 {
        self.0.pos
    }

    /// Its width and height before it is turned, as Tiled gives them.
    pub fn size(&self) -> Vec2 {
        self.0.size
    }

    /// How far it is turned, in degrees, clockwise.
    pub fn rotation(&self) -> f32 {
        self.0.rotation
    }

    /// Its edge in the map: the points of a polygon or a line in their order, the four corners of
    /// a rectangle, a text or a tile, points around an ellipse or a capsule, or its one point.
    pub fn outline(&self) -> &[Vec2] {
        &self.0.outline
    }

    /// The box around its outline.
    pub fn bounds(&self) -> crate::Bounds2d {
        let points = || self.0.outline.iter().copied();
        points()
            .reduce(Vec2::min)
            .zip(points().reduce(Vec2::max))
            .unwrap_or((self.0.pos, self.0.pos))
            .into()
    }

    /// The middle of its bounds.
    pub fn center(&self) -> Vec2 {
        self.bounds().center()
    }

    /// The tile of a tile object, in the map's Tileset.
    pub fn tile(&self) -> Option<Tile> {
        self.0.stamp.as_ref().map(|stamp| stamp.tile)
    }

    /// The words of a text object.
    pub fn text(&self) -> Option<&str> {
        self.0.label.as_ref().map(|label| label.words.as_str())
    }

    /// Its custom properties, over those of its template and its tile.
    pub fn properties(&self) -> &Properties {
        &self.0.properties
    }
}
