//! A level of the LDtk project, in play.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Art, Horde, Quest};

/// The layer of the Colliders that block the hero and cast shadows.
pub const SOLID: u32 = 1;

/// The room that the hero is in.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Room {
    /// Its level.
    pub map: TiledMap,
    /// Where rats can go.
    pub paths: NavGrid,
    /// Its rats.
    pub horde: Horde,
    pub(crate) flames: SpriteAnimator,
    pub(crate) elder: SpriteAnimator,
    walls: TileMap,
}

impl Room {
    pub(crate) fn new(map: &TiledMap, art: &Art, quest: &Quest) -> Room {
        let solid = |names: &[&str]| {
            map.int_grid("Walls").and_then(|it| it.solid(names.iter().copied())).unwrap_or_default()
        };
        let [flames, elder] = ["torch", "elder"].map(|tag| {
            let mut animator = SpriteAnimator::new(&art.props);
            animator.play(tag);
            animator
        });
        let is_free = quest.cleared.contains(map.name());
        let horde = if is_free { Horde::default() } else { Horde::new(map, art) };
        let paths = NavGrid::from_tiles(&solid(&["wall", "taken"]));
        Room { map: map.clone(), paths, horde, flames, elder, walls: solid(&["wall"]) }
    }

    pub(crate) fn flicker(&mut self, dt: f32) {
        self.flames.advance(dt);
        self.elder.advance(dt);
    }

    /// The nearest chest, gate or elder that the hero can use from a place.
    pub fn usable(&self, from: Vec2, quest: &Quest) -> Option<&MapObject> {
        let distance =
            |it: &&MapObject| from.clamp(it.bounds().min, it.bounds().max).distance(from);
        let usable = self.map.objects().filter(|it| it.tags().any(|tag| tag == "usable"));
        let near = usable.filter(|it| !quest.opened.contains(&it.id()) && distance(it) < 12.0);
        near.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    pub(crate) fn colliders(&self, quest: &Quest) -> impl Iterator<Item = Collider2d> {
        let things = self.map.objects().filter_map(|it| {
            let (shape, pos) = match it.class() {
                "Gate" if !quest.opened.contains(&it.id()) => {
                    (Shape2d::rectangle(it.size()), it.center())
                }
                "Pillar" | "Chest" | "Elder" => (Shape2d::circle(6.0), it.pos() + Vec2::Y * 6.0),
                "Torch" => (Shape2d::circle(3.0), it.pos() + Vec2::Y * 6.0),
                _ => return None,
            };
            Some(Collider2d::new(Id::new("thing", it.id()), shape).with_pos(pos))
        });
        let walls = Collider2d::new("walls", Shape2d::tiles(&self.walls));
        things.chain([walls]).chain(self.horde.colliders())
    }
}
