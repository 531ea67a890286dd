//! Lends the emptied lists of an old Scene to the `view` that makes the next.
//!
//! With many Groups, allocating and freeing their lists costs as much as filling them. The lists
//! are at hand only while that `view` runs, on its thread, and only their capacity could tell them
//! from new ones.

use std::cell::RefCell;

use crate::Node;

/// Empty lists.
#[derive(Default)]
pub struct VecPool {
    /// For a Scene's own Nodes.
    pub root: Vec<Node>,
    /// For the children of Groups. The last is used first.
    pub children: Vec<Vec<Node>>,
}

thread_local! {
    static LENT: RefCell<VecPool> =
        const { RefCell::new(VecPool { root: Vec::new(), children: Vec::new() }) };
}

/// Calls `view`, whose Scene and Groups take their lists from `pool`, and frees those left over.
pub fn lend<T>(pool: &mut VecPool, view: impl FnOnce() -> T) -> T {
    LENT.set(std::mem::take(pool));
    let made = view();
    pool.children = LENT.take().children;
    pool.children.clear();
    made
}

pub(crate) fn root() -> Vec<Node> {
    LENT.try_with(|lent| std::mem::take(&mut lent.borrow_mut().root)).unwrap_or_default()
}

pub(crate) fn children() -> Vec<Node> {
    LENT.try_with(|lent| lent.borrow_mut().children.pop()).ok().flatten().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Draw, Group, Scene};

    #[test]
    fn lists_are_lent_to_one_view_only() {
        let children = vec![Vec::with_capacity(50), Vec::with_capacity(70)];
        let mut pool = VecPool { root: Vec::with_capacity(90), children };
        let view = || (Scene::default(), Group::new(1).with(Draw::default()));
        let (lent, own) = (lend(&mut pool, view), view());
        assert_eq!((lent.0.nodes.capacity(), lent.1.children.capacity()), (90, 70));
        assert!(own.0.nodes.capacity() == 0 && own.1.children.capacity() < 50);
        assert!(lent == own && pool.children.is_empty());
    }
}
