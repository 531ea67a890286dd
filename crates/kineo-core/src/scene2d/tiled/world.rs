//! Maps that are laid out side by side.

use std::sync::Arc;

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use crate::serial::digest::{Hashed, large};
use crate::{Bounds2d, MapObject, Node, TiledMap};

/// The levels of an LDtk world, or the maps of a Tiled `.world` file. Each is already at its place,
/// so all their positions are in one space. Cloning it costs as much as cloning a pointer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct MapWorld(Arc<Hashed<World>>);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct World {
    name: String,
    maps: Vec<TiledMap>,
}

large!(World);

/// A world of maps that are already placed.
pub fn map_world(name: String, maps: Vec<TiledMap>) -> MapWorld {
    MapWorld(Arc::new(World { name, maps }.into()))
}

/// The maps whose depth is nearest to 0. Those of other floors may overlap them.
pub fn ground_floor(world: &MapWorld) -> impl Iterator<Item = &TiledMap> {
    let depth = world.maps().iter().map(TiledMap::depth).min_by_key(|depth| depth.unsigned_abs());
    world.maps().iter().filter(move |map| Some(map.depth()) == depth)
}

impl MapWorld {
    /// The picture of its maps, for a Scene. Of several floors, it is the one whose
    /// [depth](TiledMap::depth) is nearest to 0.
    pub fn nodes(&self) -> impl Iterator<Item = Node> {
        ground_floor(self).flat_map(TiledMap::nodes)
    }

    /// Its maps, in the file's order.
    pub fn maps(&self) -> &[TiledMap] {
        &self.0.maps
    }

    /// The first map with this [name](TiledMap::name).
    pub fn map(&self, name: &str) -> Option<&TiledMap> {
        self.maps().iter().find(|map| map.name() == name)
    }

    /// The map whose bounds hold a point. Of several, it is the first of those whose
    /// [depth](TiledMap::depth) is nearest to 0.
    pub fn map_at(&self, point: Vec2) -> Option<&TiledMap> {
        let around = self.maps().iter().filter(|map| map.bounds().contains(point));
        around.min_by_key(|map| map.depth().unsigned_abs())
    }

    /// The other maps that touch or overlap one at its depth, and those that overlap it one depth
    /// above or below. Each comes with the side that it is on: (1, 0) for the right, (0, 1) for the
    /// top, (1, 1) for the corner between those, and (0, 0) for an overlap.
    pub fn neighbors(&self, map: &TiledMap) -> impl Iterator<Item = (IVec2, &TiledMap)> + use<'_> {
        let (map, own) = (map.clone(), map.bounds());
        self.maps().iter().filter_map(move |other| {
            let Bounds2d { min, max } = other.bounds();
            let side = IVec2::from(min.cmpge(own.max)) - IVec2::from(max.cmple(own.min));
            let touches = min.cmple(own.max).all() && max.cmpge(own.min).all();
            let is_near = other.depth().abs_diff(map.depth()) <= u32::from(side == IVec2::ZERO);
            (touches && is_near && other.name() != map.name()).then_some((side, other))
        })
    }

    /// The object with this [id](MapObject::id), and the map that it is in: the target of a
    /// reference in LDtk. Tiled numbers each map's objects anew, so there it is the first such.
    pub fn object_by_id(&self, id: u32) -> Option<(&TiledMap, &MapObject)> {
        self.maps().iter().find_map(|map| Some((map, map.objects().find(|it| it.id() == id)?)))
    }

    /// The box around all its maps.
    pub fn bounds(&self) -> Bounds2d {
        let each = self.maps().iter().map(TiledMap::bounds);
        each.reduce(|a, b| (a.min.min(b.min), a.max.max(b.max)).into()).unwrap_or_default()
    }

    /// Its name in an LDtk project that has several worlds; otherwise it is empty.
    pub fn name(&self) -> &str {
        &self.0.name
    }
}
