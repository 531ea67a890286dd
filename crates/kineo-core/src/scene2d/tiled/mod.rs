//! A map from the Tiled editor, as data in our axes.

mod layer;
mod object;

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

pub use self::layer::{LayerFacts, MapLayer, Paint};
pub use self::object::{Label, MapObject, ObjectFacts, ObjectShape, Stamp};
use crate::serial::digest::{Hashed, large};
use crate::{Color, Node, Properties, Tileset};

/// A map from the Tiled editor: its layers, objects and properties. Cloning it costs as much as
/// cloning a pointer.
///
/// One unit is one texel and +y is up: what Tiled shows at (x, y) is at (x, −y), and its column
/// and row (c, r) are the cell (c, −1 − r).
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

    /// All its tilesets as one. A tile's index is one less than its id in the map's file.
    pub fn tileset(&self) -> &Tileset {
        &self.facts().tileset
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
