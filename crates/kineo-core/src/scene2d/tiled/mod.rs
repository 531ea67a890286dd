//! A map from Tiled or a level from LDtk, as data in our axes.

mod int_grid;
mod layer;
mod object;
mod world;

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

pub use self::int_grid::{IntGrid, int_grid, int_grid_value};
pub use self::layer::{LayerFacts, LdtkLayer, MapLayer, Paint};
pub use self::object::{Label, MapObject, ObjectFacts, ObjectShape, Stamp};
pub use self::world::{MapWorld, ground_floor, map_world};
use crate::serial::digest::{Hashed, large};
use crate::{Color, Node, Properties, Tileset};

/// A map from Tiled or a level from LDtk: its layers, objects and properties. Cloning it costs as
/// much as cloning a pointer.
///
/// One unit is one texel and +y is up: what Tiled shows at (x, y) is at (x, −y), and its column
/// and row (c, r) are the cell (c, −1 − r). A map of a [`MapWorld`] is moved to its place there.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TiledMap(Arc<Hashed<(MapFacts, Vec<MapLayer>)>>);

large!((MapFacts, Vec<MapLayer>));

/// The fields of a [`TiledMap`], each described at its accessor there.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct MapFacts {
    pub class: String,
    pub properties: Properties,
    pub background: Option<Color>,
    pub bounds: (Vec2, Vec2),
    pub canvas: (Vec2, Vec2),
    pub tileset: Tileset,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    #[serde(default, skip_serializing_if = "is_ground")]
    pub depth: i32,
}

fn is_ground(depth: &i32) -> bool {
    *depth == 0
}

/// Wraps the facts of a map, and gives its layers and objects its Tileset.
pub fn tiled_map(facts: MapFacts, layers: Vec<LayerFacts>) -> TiledMap {
    let layers = layers.into_iter().map(|layer| MapLayer::new(layer, &facts.tileset)).collect();
    TiledMap(Arc::new((facts, layers).into()))
}

/// The corners of the picture that Tiled makes of a map: its bounds, and room for the offsets of
/// its layers.
pub fn canvas(map: &TiledMap) -> (Vec2, Vec2) {
    map.facts().canvas
}

impl TiledMap {
    fn facts(&self) -> &MapFacts {
        &self.0.0
    }

    /// The picture of all its visible layers, for a Scene.
    pub fn nodes(&self) -> impl Iterator<Item = Node> {
        self.layers().iter().filter(|layer| layer.visible()).flat_map(MapLayer::nodes)
    }

    /// Its tile, object and image layers, from the back to the front. Groups are not listed, but
    /// the layers in them are.
    pub fn layers(&self) -> &[MapLayer] {
        &self.0.1
    }

    /// The first layer with this [name](MapLayer::name) or [path](MapLayer::path).
    pub fn layer(&self, name: &str) -> Option<&MapLayer> {
        self.layers().iter().find(|layer| layer.name() == name || layer.path() == name)
    }

    /// The values of the LDtk IntGrid layer of this name.
    pub fn int_grid(&self, layer: &str) -> Option<&IntGrid> {
        self.layer(layer)?.int_grid()
    }

    /// The objects of all its layers, hidden ones too.
    pub fn objects(&self) -> impl Iterator<Item = &MapObject> {
        self.layers().iter().flat_map(MapLayer::objects)
    }

    /// The first object of this name.
    pub fn object(&self, name: &str) -> Option<&MapObject> {
        self.objects().find(|object| object.name() == name)
    }

    /// The box around its grid; for an infinite map, around the cells that
    /// hold a tile.
    pub fn bounds(&self) -> crate::Bounds2d {
        self.facts().bounds.into()
    }

    /// Its background colour, if it has one.
    pub fn background(&self) -> Option<Color> {
        self.facts().background
    }

    /// All its tilesets as one. A tile's index is one less than its id in the map's file. In
    /// an LDtk level each layer has its own, and this one holds only the tiles of entities.
    pub fn tileset(&self) -> &Tileset {
        &self.facts().tileset
    }

    /// Its name in a [`MapWorld`]: an LDtk level's identifier, or a Tiled map's asset name. A map
    /// that was loaded by itself has an empty name.
    pub fn name(&self) -> &str {
        &self.facts().name
    }

    /// The floor of an LDtk world that it is on: 0 by default, and more for those above.
    pub fn depth(&self) -> i32 {
        self.facts().depth
    }

    /// Its class, which may be empty.
    pub fn class(&self) -> &str {
        &self.facts().class
    }

    /// Its custom properties.
    pub fn properties(&self) -> &Properties {
        &self.facts().properties
    }
}
