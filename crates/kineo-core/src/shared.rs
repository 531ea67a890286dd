//! The Node that stands for a subtree which does not change.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::group::dismantle;
use crate::{Id, Node};

/// Nodes that never change, kept in the Model. It looks and sounds as they would inline, and
/// cloning it costs as much as cloning a pointer.
///
/// While each Scene holds a clone of the same Shared under the same parent, its Draws cost
/// nothing until they are seen: they stay indexed, and on the GPU. To change them, make a new
/// one; for that step it is paired Node by Node. It counts as one level of nesting.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shared {
    nodes: Arc<Vec<Node>>,
    scope: Id,
}

impl Shared {
    /// Gathers the Nodes. Call it in `init`, `loaded` or `step`; one made in `view` is new at
    /// every step, and gains nothing.
    pub fn new(nodes: impl IntoIterator<Item = impl Into<Node>>) -> Shared {
        let mut nodes: Vec<Node> = nodes.into_iter().map(Into::into).collect();
        nodes.shrink_to_fit();
        Shared { nodes: Arc::new(nodes), scope: Id::NONE }
    }

    /// Keeps the ids inside this use apart from those in other uses of the same Nodes: each
    /// becomes `id.in_scope(scope)`. Default: [`Id::NONE`], which leaves them as they are.
    pub fn with_scope(mut self, scope: impl Into<Id>) -> Self {
        self.scope = scope.into();
        self
    }

    /// Its Nodes.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The scope of this use.
    pub fn scope(&self) -> Id {
        self.scope
    }
}

/// The allocation that all clones of a Shared have in common.
pub fn allocation(shared: &Shared) -> &Arc<Vec<Node>> {
    &shared.nodes
}

/// The scope of a Shared's Nodes, where it stands in the scope `outer`.
#[inline]
pub fn scope_within(shared: &Shared, outer: Id) -> Id {
    if shared.scope == Id::NONE { outer } else { shared.scope.in_scope(outer) }
}

/// Its Nodes, to be freed, if no other clone holds them.
pub(crate) fn last_hold(shared: &mut Shared) -> Option<Vec<Node>> {
    if Arc::strong_count(&shared.nodes) > 1 {
        return None;
    }
    Arc::into_inner(std::mem::take(&mut shared.nodes))
}

impl Default for Shared {
    fn default() -> Self {
        Shared::new(None::<Node>)
    }
}

impl PartialEq for Shared {
    fn eq(&self, other: &Self) -> bool {
        self.scope == other.scope
            && (Arc::ptr_eq(&self.nodes, &other.nodes) || self.nodes == other.nodes)
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        if !self.nodes.is_empty() {
            last_hold(self).into_iter().for_each(dismantle);
        }
    }
}
