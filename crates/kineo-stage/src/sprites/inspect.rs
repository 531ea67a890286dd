//! A frame's 2D Nodes as tests read them.

use foldhash::HashMap;
use kineo_core::scene2d::sprite::{rare, with_points};
use kineo_core::{Collider2d, Id, Light2d, Node, Pose, Sprite};

use super::interpolate::{InstanceSprites, InterpolatedSprite, Parent, placed};
use super::lights::placed_light;
use super::shadows::Casters;
use super::sprite_batcher::Trace;
use super::view::Pose2d;
use crate::extract::flat_scene::FlatScene;
use crate::interpolate::ScenePairRef;

/// The ids of all that paints in a Scene or in a Shared, in order.
#[derive(Default)]
pub struct SpriteIds {
    /// One for each item, or for each sound copy in it.
    all: Vec<Id>,
    /// By item and copy.
    places: HashMap<(u32, u32), usize>,
}

/// Adds the Sprites of a Scene, or of a Shared under `parent`.
pub fn add_sprites(
    sprites: &mut HashMap<Id, Sprite>,
    pair: ScenePairRef,
    poses: &[Pose],
    alpha: f32,
    parent: Pose,
) -> SpriteIds {
    let (flat, mut ids) = (pair.current.flat, SpriteIds::default());
    let parent_of = |list: u32| Parent::at(Pose2d::of(parent.compose(poses[list as usize])));
    let mut list = |item: usize, copy: usize, id: Id| {
        ids.places.insert((item as u32, copy as u32), ids.all.len());
        ids.all.push(id);
    };
    let mut add = |id: Id, shown: InterpolatedSprite| {
        if id != Id::NONE {
            sprites.entry(id).or_insert_with(|| in_world(id, &shown));
        }
    };
    for (item, (slot, &id)) in flat.plane.items.iter().zip(&flat.plane.ids).enumerate() {
        if let Node::Sprite(sprite) = flat.node(pair.current.tree, *slot) {
            add(id, InterpolatedSprite::between(&pair, item, sprite, parent_of(slot.list), alpha));
            // It may be a repeat, which pairs by none.
            list(item, 0, if id == Id::NONE { sprite.id } else { id });
        } else if let Some(mut copies) = pair.copies_of(item).map(InstanceSprites::new) {
            let parent = parent_of(copies.pair.flat.list);
            for at in 0..copies.pair.flat.count {
                let id = copies.pair.id(at);
                let Some(shown) = copies.get(at, parent, alpha) else { continue };
                add(id, shown);
                list(item, at, id);
            }
        } else {
            list(item, 0, Id::NONE);
        }
    }
    ids
}

fn in_world(id: Id, shown: &InterpolatedSprite) -> Sprite {
    let mut sprite = shown.sprite.clone().with_scale_rotation(shown.scale_rotation);
    (sprite.id, sprite.transform) = (id, placed(shown.transform, shown.parent.place));
    if let Some(path) = rare(shown.sprite).and_then(|rare| rare.path.as_ref()) {
        sprite = with_points(sprite, shown.path(path).points().collect());
    }
    shown.size.into_iter().fold(sprite, Sprite::with_size)
}

/// The ids of the Sprites that a camera saw, given those of the Scene and of each use.
pub fn seen(traces: &[Trace], flat: &FlatScene, own: &SpriteIds, uses: &[SpriteIds]) -> Vec<Id> {
    let id_of = |&Trace { item, member, .. }: &Trace| match flat.plane.use_of(item as usize) {
        Some(used) => uses[used].all[member as usize],
        None => own.all[own.places[&(item, member)]],
    };
    traces.iter().map(id_of).collect()
}

/// The lights that are used, in world space.
pub fn lights(flat: &FlatScene, poses: &[Pose]) -> Vec<Light2d> {
    let lights = flat.plane.lights.iter();
    lights.map(|(list, light)| placed_light(light, Pose2d::of(poses[*list as usize]))).collect()
}

/// The Colliders of a Scene, or of a Shared under `parent`, that may cast shadows, in world space.
pub fn casters(pair: ScenePairRef, poses: &[Pose], alpha: f32, parent: Pose) -> Vec<Collider2d> {
    let mut casters = Casters::default();
    casters.gather(pair);
    let parent_of = |list: u32| Parent::at(Pose2d::of(parent.compose(poses[list as usize])));
    let shown = casters.movements(pair, alpha, parent_of).map(|(collider, _, moved)| {
        let world = placed(moved.transform, moved.parent.place);
        collider.clone().with_pos(world.pos).with_rotation(world.rotation)
    });
    shown.collect()
}
