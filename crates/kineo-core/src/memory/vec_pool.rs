//! Lends the emptied lists and the boxes of an old Scene to the `view` that makes the next.
//!
//! With many Groups or Materials, allocating and freeing costs as much as filling in. The memory is
//! at hand only while that `view` runs, on its thread, and only a list's capacity could tell it from
//! new memory.

use std::cell::RefCell;
use std::mem;

use crate::Node;
use crate::scene::{draw, instances};
use crate::scene2d::{instances as instances_2d, sprite};

/// A Group's list that is longer than this costs little to allocate, for what it holds.
const LONGEST_KEPT: usize = 256;

/// Groups that are nested deeper than this are freed whole.
const DEEPEST_KEPT: usize = 8;

/// Memory for a Scene. Of each kind, the last is used first.
#[derive(Default)]
#[allow(clippy::vec_box, reason = "the boxes are what is kept")]
pub struct VecPool {
    root: Vec<Node>,
    children: Vec<Vec<Node>>,
    pub(crate) draw_boxes: Vec<Box<draw::Rare>>,
    pub(crate) sprite_boxes: Vec<Box<sprite::Rare>>,
    pub(crate) columns: Vec<instances::Columns>,
    pub(crate) columns_2d: Vec<instances_2d::Columns>,
}

impl VecPool {
    /// Takes a Scene's own list, which had `length` Nodes, with the memory of those that it still has.
    pub fn keep_root(&mut self, mut nodes: Vec<Node>, length: usize) {
        self.salvage(&mut nodes, 0);
        self.root = if nodes.capacity() <= length * 2 + 64 { nodes } else { Vec::new() };
    }

    /// The same for the list of a Group.
    #[inline]
    pub fn keep_children(&mut self, nodes: Vec<Node>, length: usize) {
        self.keep_nested(nodes, length, 0);
    }

    #[inline]
    fn keep_nested(&mut self, mut nodes: Vec<Node>, length: usize, depth: usize) {
        if !nodes.is_empty() {
            self.salvage(&mut nodes, depth);
        }
        if (1..=LONGEST_KEPT.min(length * 2 + 4)).contains(&nodes.capacity()) {
            self.children.push(nodes);
        }
    }

    /// Empties a list from its end, so that the next `view` gets each piece where this one had it.
    fn salvage(&mut self, nodes: &mut Vec<Node>, depth: usize) {
        while let Some(node) = nodes.last_mut() {
            match node {
                Node::Draw(it) => self.draw_boxes.extend(draw::take_rare(it)),
                Node::Sprite(it) => self.sprite_boxes.extend(sprite::take_rare(it)),
                Node::Instances(it) => self.columns.extend(instances::take_emptied(it)),
                Node::Instances2d(it) => self.columns_2d.extend(instances_2d::take_emptied(it)),
                Node::Group(it) if it.children.capacity() > 0 && depth < DEEPEST_KEPT => {
                    let length = it.children.len();
                    self.keep_nested(mem::take(&mut it.children), length, depth + 1);
                }
                _ => {}
            }
            nodes.truncate(nodes.len() - 1);
        }
    }
}

thread_local! {
    static LENT: RefCell<VecPool> = RefCell::default();
}

/// Calls `view`, whose Nodes take their memory from `pool`, and frees what is left over.
pub fn lend<T>(pool: &mut VecPool, view: impl FnOnce() -> T) -> T {
    LENT.set(mem::take(pool));
    let made = view();
    *pool = VecPool { root: Vec::new(), ..LENT.take() };
    pool.children.clear();
    pool.draw_boxes.clear();
    pool.sprite_boxes.clear();
    pool.columns.clear();
    pool.columns_2d.clear();
    made
}

/// Takes something from the pool that is lent.
#[inline]
pub(crate) fn spare<T>(take: impl FnOnce(&mut VecPool) -> Option<T>) -> Option<T> {
    LENT.try_with(|lent| take(&mut lent.borrow_mut())).ok().flatten()
}

pub(crate) fn root() -> Vec<Node> {
    spare(|pool| Some(mem::take(&mut pool.root))).unwrap_or_default()
}

pub(crate) fn children() -> Vec<Node> {
    spare(|pool| pool.children.pop()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Color, Draw, Group, Scene};

    #[test]
    fn lists_are_lent_to_one_view_only() {
        let children = vec![Vec::with_capacity(50), Vec::with_capacity(70)];
        let mut pool = VecPool { root: Vec::with_capacity(90), children, ..VecPool::default() };
        let view = || (Scene::default(), Group::new(1).with(Draw::default()));
        let (lent, own) = (lend(&mut pool, view), view());
        assert_eq!((lent.0.nodes.capacity(), lent.1.children.capacity()), (90, 70));
        assert!(own.0.nodes.capacity() == 0 && own.1.children.capacity() < 50);
        assert!(lent == own && pool.children.is_empty());
    }

    #[test]
    fn a_box_that_is_lent_keeps_nothing_of_its_last_draw() {
        let mut pool = VecPool::default();
        pool.keep_root(vec![Draw::default().with_overlay(Color::WHITE).into()], 1);
        assert_eq!(pool.draw_boxes.len(), 1);
        let view = || Draw::default().with_layer(3);
        assert_eq!(lend(&mut pool, view), view());
    }
}
