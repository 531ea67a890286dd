//! Frees a Scene's Nodes without reading most of them, and keeps their lists for the next Scene.
//!
//! Dropping a Node has to look whether it holds a box, and by then it is out of the cache.
//! Extraction has already looked, and has noted each list's longest run of those that hold none.

use std::mem;

use kineo_core::Node;
use kineo_core::collision::collider::solid;
use kineo_core::collision::shape::Form;
use kineo_core::memory::vec_pool::VecPool;
use kineo_core::scene::draw;
use kineo_core::scene2d::sprite;

use crate::extract::flat_scene::FlatScene;

/// Whether a Node is known to hold no memory of its own.
#[inline(always)]
pub fn needs_no_drop(node: &Node) -> bool {
    use Form::{Capsule, Cuboid, Cylinder, Rectangle, Sphere};
    match node {
        Node::Draw(draw) => draw::rare(draw).is_none(),
        Node::Sprite(sprite) => sprite::rare(sprite).is_none(),
        Node::Collider(_) | Node::Collider2d(_) => solid(node).is_some_and(|solid| {
            let simple = matches!(
                solid.form,
                Cuboid(_) | Rectangle(_) | Sphere(_) | Capsule { .. } | Cylinder { .. }
            );
            simple && solid.motion.is_none()
        }),
        _ => false,
    }
}

/// Frees the tree that `flat` was made from.
pub fn release(mut tree: Vec<Node>, flat: &FlatScene, pool: &mut VecPool) {
    for (index, list) in flat.lists.iter().enumerate().skip(1).rev() {
        if let Some(mut nodes) = children(&mut tree, flat, index as u32).map(mem::take) {
            let length = forget(&mut nodes, list.no_drop);
            pool.keep_children(nodes, length);
        }
    }
    let length = forget(&mut tree, flat.lists[0].no_drop);
    pool.keep_root(tree, length);
}

/// A list's Nodes, unless it is no Group's or is inside a Shared.
fn children<'a>(tree: &'a mut Vec<Node>, flat: &FlatScene, list: u32) -> Option<&'a mut Vec<Node>> {
    if list == 0 {
        return Some(tree);
    }
    let slot = flat.lists[list as usize].slot;
    match children(tree, flat, slot.list)?.get_mut(slot.child as usize)? {
        Node::Group(group) => Some(&mut group.children),
        _ => None,
    }
}

/// Takes a run out of a list, and neither reads nor drops it. Returns how long the list was.
#[allow(unsafe_code, reason = "each safe way to shorten a Vec reads what it removes")]
fn forget(nodes: &mut Vec<Node>, (start, end): (u32, u32)) -> usize {
    let length = nodes.len();
    let (end, start) = (length.min(end as usize), length.min(start as usize));
    // What follows the run takes its place, unless the run is too short to be worth that.
    if length - end > end - start {
        return length;
    }
    (end..length).for_each(|at| nodes.swap(start + at - end, at));
    // SAFETY: It only gets shorter, which at worst leaks.
    unsafe { nodes.set_len(length - (end - start)) };
    length
}

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use kineo_assets::Library;
    use kineo_core::memory::vec_pool::lend;
    use kineo_core::{
        Collider, Color, Draw, Group, Id, Launch, Rng, Scene, Shape, Shared, Sprite, Warnings,
    };

    use super::*;
    use crate::Stage;

    fn random_nodes(rng: &mut Rng, depth: u32) -> Vec<Node> {
        let nodes = (0..rng.below(12)).map(|_| match rng.below(if depth < 3 { 13 } else { 10 }) {
            0..3 => Draw::default().into(),
            3 => Sprite::default().into(),
            4 => Sprite::text(Id::NONE, "boxed").into(),
            5 => Draw::default().with_overlay(Color::WHITE).into(),
            6 => Group::new(Id::NONE).with_pos(Vec3::NAN).with(Draw::default()).into(),
            7 => Collider::new(1, Shape::sphere(1.0)).into(),
            8 => Collider::new(1, Shape::sphere(1.0)).with_velocity(Vec3::X).into(),
            9 => Collider::new(1, Shape::hull(Vec3::AXES)).into(),
            10 => Shared::new(random_nodes(rng, depth + 1)).into(),
            _ => Group::new(Id::NONE).with_all(random_nodes(rng, depth + 1)).into(),
        });
        nodes.collect()
    }

    #[test]
    fn nothing_is_leaked() {
        let library = Library::default();
        let counted = allocation_counter::measure(|| {
            let (mut rng, mut warnings) = (Rng::new(5), Warnings::default());
            let mut stage = Stage::new(&Launch::default(), Scene::default());
            let mut pool = VecPool::default();
            for _ in 0..200 {
                stage.recycle(&mut pool);
                stage.advance(lend(&mut pool, || {
                    Scene::default().with_all(random_nodes(&mut rng, 0))
                }));
                if rng.chance(0.7) {
                    stage.check(&library, &mut warnings);
                }
            }
        });
        // The hasher's seed is made once, and kept.
        assert!(counted.count_total > 3000 && counted.count_current <= 1, "{counted:?}");
    }
}
