//! A frame's 2D Nodes as tests read them.

use foldhash::HashMap;
use kineo_core::scene2d::sprite::{rare, with_points};
use kineo_core::{Collider2d, Id, Light2d, Node, Pose, Sprite};

use super::interpolate::{InterpolatedSprite, Parent, placed};
use super::lights::placed_light;
use super::shadows::Casters;
use super::sprite_batcher::Trace;
use super::view::Pose2d;
use crate::extract::flat_scene::FlatScene;
use crate::interpolate::ScenePairRef;

/// Adds the Sprites of a Scene, or of a Shared under `parent`. Returns every item's id.
pub fn add_sprites(
    sprites: &mut HashMap<Id, Sprite>,
    pair: ScenePairRef,
    poses: &[Pose],
    alpha: f32,
    parent: Pose,
) -> Vec<Id> {
    let flat = pair.current.flat;
    let ids =
        flat.plane.items.iter().zip(&flat.plane.ids).enumerate().map(|(item, (slot, &id))| {
            let Node::Sprite(sprite) = flat.node(pair.current.tree, *slot) else { return Id::NONE };
            if id == Id::NONE {
                // It may be a repeat, which pairs by none.
                return sprite.id;
            }
            sprites.entry(id).or_insert_with(|| {
                let parent = Parent::at(Pose2d::of(parent.compose(poses[slot.list as usize])));
                let shown = InterpolatedSprite::between(&pair, item, sprite, parent, alpha);
                let mut sprite = sprite.clone().with_scale_rotation(shown.scale_rotation);
                (sprite.id, sprite.transform) = (id, placed(shown.transform, shown.parent.place));
                if let Some(path) = rare(shown.sprite).and_then(|rare| rare.path.as_ref()) {
                    sprite = with_points(sprite, shown.path(path).points().collect());
                }
                shown.size.into_iter().fold(sprite, Sprite::with_size)
            });
            id
        });
    ids.collect()
}

/// The ids of the Sprites that a camera saw, given those of the items and of each use's members.
pub fn seen(traces: &[Trace], flat: &FlatScene, items: &[Id], uses: &[Vec<Id>]) -> Vec<Id> {
    let id_of = |&Trace { item, member, .. }: &Trace| match flat.plane.use_of(item as usize) {
        Some(used) => uses[used][member as usize],
        None => items[item as usize],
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
