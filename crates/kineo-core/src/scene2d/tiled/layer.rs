//! One layer of a map.

use glam::Vec2;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{IntGrid, MapObject, ObjectFacts};
use crate::memory::sort::CompactSort;
use crate::{Color, Node, Properties, TileMap, Tileset};

/// A tile, object or image layer of a [`TiledMap`](crate::TiledMap). The offset, opacity, tint,
/// parallax, visibility and properties of the groups that it is in are folded into it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MapLayer(
    #[serde(serialize_with = "store", deserialize_with = "restore")] LayerFacts<MapObject>,
);

/// A stored layer says its draw order once, and not for each of its objects.
fn store<S: Serializer>(facts: &LayerFacts<MapObject>, to: S) -> Result<S::Ok, S::Error> {
    if facts.top_down { facts.serialize(to) } else { ordered(facts.clone(), true).serialize(to) }
}

fn restore<'de, D: Deserializer<'de>>(from: D) -> Result<LayerFacts<MapObject>, D::Error> {
    let facts = LayerFacts::<MapObject>::deserialize(from)?;
    let top_down = facts.top_down;
    Ok(ordered(facts, top_down))
}

fn ordered(mut facts: LayerFacts<MapObject>, top_down: bool) -> LayerFacts<MapObject> {
    facts.objects.iter_mut().for_each(|object| object.set_in_order(!top_down));
    facts
}

/// The fields of a [`MapLayer`], most of them described at their accessors there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct LayerFacts<Object = ObjectFacts> {
    pub name: String,
    pub path: String,
    pub class: String,
    pub visible: bool,
    pub layer: i32,
    /// Whether objects are drawn from the top of the map down, rather than in their order.
    pub top_down: bool,
    /// Whether `tiles` has a Tileset of its own, rather than the map's.
    pub is_image: bool,
    pub tiles: Option<TileMap>,
    pub objects: Vec<Object>,
    pub properties: Properties,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ldtk: Option<Box<LdtkLayer>>,
}

/// What only a layer from LDtk has.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct LdtkLayer {
    /// The tiles over those of `tiles`, from the bottom up.
    pub stacked: Vec<TileMap>,
    pub int_grid: Option<IntGrid>,
}

/// How all that is in a layer is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Paint {
    pub tint: Color,
    pub layer: i32,
    pub parallax: Vec2,
    /// The origin of the parallax.
    pub origin: Vec2,
}

impl Paint {
    /// The map, drawn in this way.
    pub fn apply(&self, map: TileMap) -> TileMap {
        map.with_tint(self.tint)
            .with_layer(self.layer)
            .with_parallax(self.parallax)
            .with_parallax_origin(self.origin)
    }
}

impl MapLayer {
    pub(super) fn new(facts: LayerFacts, tileset: &Tileset) -> MapLayer {
        let LayerFacts { name, path, class, visible, layer, top_down, is_image, .. } = facts;
        let tiles =
            facts.tiles.map(|it| if is_image { it } else { it.with_tileset(tileset.clone()) });
        let objects = facts.objects.into_iter().map(|it| MapObject::new(it, tileset)).collect();
        let (properties, ldtk) = (facts.properties, facts.ldtk);
        let facts = LayerFacts {
            name,
            path,
            class,
            visible,
            layer,
            top_down,
            is_image,
            tiles,
            objects,
            properties,
            ldtk,
        };
        MapLayer(ordered(facts, top_down))
    }

    /// Its picture, even if it is hidden: its tiles or image, or its visible tile and text objects
    /// in Tiled's drawing order. Other objects show nothing. If that order is Top Down, they are
    /// sorted among the Sprites that have `y_sort`. LDtk's entities are left to the game.
    pub fn nodes(&self) -> impl Iterator<Item = Node> {
        let scenery = if self.0.ldtk.is_some() { &[] } else { self.objects() };
        let mut objects: Vec<_> = scenery.iter().filter(|it| it.visible()).collect();
        if self.0.top_down {
            objects.compact_sort_by(|a, b| b.pos().y.total_cmp(&a.pos().y));
        }
        let tiles = self.tile_maps().cloned().map(Node::from);
        tiles.chain(objects.into_iter().filter_map(MapObject::node))
    }

    /// Its tiles, or its image as one tile; `None` for an object layer. Clone it to edit it.
    pub fn tiles(&self) -> Option<&TileMap> {
        self.0.tiles.as_ref()
    }

    /// Its [tiles](MapLayer::tiles), and then those that LDtk stacks on them, moves off the grid or
    /// fades, from the bottom up.
    pub fn tile_maps(&self) -> impl Iterator<Item = &TileMap> {
        self.tiles().into_iter().chain(self.0.ldtk.iter().flat_map(|it| &it.stacked))
    }

    /// Its values, if it is an LDtk IntGrid layer.
    pub fn int_grid(&self) -> Option<&IntGrid> {
        self.0.ldtk.as_ref()?.int_grid.as_ref()
    }

    /// Its objects, in the file's order.
    pub fn objects(&self) -> &[MapObject] {
        &self.0.objects
    }

    /// Its name, which may be empty.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Its name after those of the groups that it is in, such as `"cave/back/rocks"`.
    pub fn path(&self) -> &str {
        &self.0.path
    }

    /// Its class, which may be empty.
    pub fn class(&self) -> &str {
        &self.0.class
    }

    /// Whether it and all its groups are shown in the editor.
    pub fn visible(&self) -> bool {
        self.0.visible
    }

    /// The layer that its Nodes are painted in, which is its place in the map from 0. Give it to
    /// a Sprite to paint that between the same layers.
    pub fn layer(&self) -> i32 {
        self.0.layer
    }

    /// Its custom properties, over those of its groups.
    pub fn properties(&self) -> &Properties {
        &self.0.properties
    }
}
