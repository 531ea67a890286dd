//! The Node that stands for a subtree which does not change.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::scene::group::{dismantle, equal};
use crate::serial::digest::{Hashed, large};
use crate::serial::nesting;
use crate::serial::nesting::Shown;
use crate::{Id, Node};

/// The allocation of a Shared.
pub type SharedNodes = Hashed<Vec<Node>>;

large!(Vec<Node>);

/// Nodes that never change, kept in the Model. It looks and sounds as they would inline, and
/// cloning it costs as much as cloning a pointer.
///
/// While each Scene holds a clone of the same Shared under the same parent, its Draws cost
/// nothing until they are seen: they stay indexed, and on the GPU. To change them, make a new
/// one; for that step it is paired Node by Node. It counts as one level of nesting.
#[derive(Clone, Serialize, Deserialize)]
pub struct Shared {
    #[serde(with = "nesting")]
    nodes: Arc<SharedNodes>,
    scope: Id,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    hidden: Option<Arc<Hidden>>,
}

/// A bit for each place in a Shared's list, and how many are set.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<u64>", into = "Vec<u64>")]
struct Hidden {
    words: Vec<u64>,
    count: usize,
}

impl From<Vec<u64>> for Hidden {
    fn from(words: Vec<u64>) -> Hidden {
        Hidden { count: words.iter().map(|it| it.count_ones() as usize).sum(), words }
    }
}

impl From<Hidden> for Vec<u64> {
    fn from(hidden: Hidden) -> Vec<u64> {
        hidden.words
    }
}

impl Shared {
    /// Gathers the Nodes. Call it in `init`, `loaded` or `step`; one made in `view` is new at
    /// every step, and gains nothing.
    pub fn new(nodes: impl IntoIterator<Item = impl Into<Node>>) -> Shared {
        let mut nodes: Vec<Node> = nodes.into_iter().map(Into::into).collect();
        nodes.shrink_to_fit();
        Shared { nodes: Arc::new(nodes.into()), scope: Id::NONE, hidden: None }
    }

    /// Keeps the ids inside this use apart from those in other uses of the same Nodes: each
    /// becomes `id.in_scope(scope)`. Default: [`Id::NONE`], which leaves them as they are.
    pub fn with_scope(mut self, scope: impl Into<Id>) -> Self {
        self.scope = scope.into();
        self
    }

    /// Leaves out the Draws at these places in its list, as when a tree in a forest is felled.
    /// It stays the same Shared, so nothing is indexed again. Other kinds of Node stay in.
    pub fn with_hidden(mut self, places: impl IntoIterator<Item = usize>) -> Self {
        hide(&mut self, places);
        self
    }

    /// Whether the Node at this place in its list is left out.
    #[inline]
    pub fn is_hidden(&self, place: usize) -> bool {
        hidden_words(self).get(place / 64).is_some_and(|word| word >> (place % 64) & 1 == 1)
    }

    /// Its Nodes, with those that are hidden.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The scope of this use.
    pub fn scope(&self) -> Id {
        self.scope
    }
}

/// The allocation that all clones of a Shared have in common.
pub fn allocation(shared: &Shared) -> &Arc<SharedNodes> {
    &shared.nodes
}

/// [`Shared::with_hidden`], in place.
pub fn hide(shared: &mut Shared, places: impl IntoIterator<Item = usize>) {
    let words = shared.nodes.len().div_ceil(64);
    for place in places {
        if let Some(Node::Draw(_)) = shared.nodes.get(place) {
            let hidden = Arc::make_mut(shared.hidden.get_or_insert_default());
            hidden.words.resize(words, 0);
            let (word, bit) = (&mut hidden.words[place / 64], 1 << (place % 64));
            hidden.count += usize::from(*word & bit == 0);
            *word |= bit;
        }
    }
}

/// A bit for each place in its list, which is set if that is left out; empty if none is.
#[inline]
pub fn hidden_words(shared: &Shared) -> &[u64] {
    shared.hidden.as_deref().map_or(&[], |hidden| &hidden.words)
}

/// How many of its Draws are left out.
#[inline]
pub fn hidden_count(shared: &Shared) -> usize {
    shared.hidden.as_deref().map_or(0, |hidden| hidden.count)
}

/// Whether any of its Draws is left out.
#[inline]
pub fn hides(shared: &Shared) -> bool {
    shared.hidden.is_some()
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
    Arc::into_inner(std::mem::take(&mut shared.nodes)).map(|mut nodes| std::mem::take(&mut *nodes))
}

impl Default for Shared {
    fn default() -> Self {
        Shared::new(None::<Node>)
    }
}

/// The lists that must be equal for two Shareds to be; `None` if they differ anyway.
pub(crate) fn lists_to_compare<'a>(
    a: &'a Shared,
    b: &'a Shared,
) -> Option<(&'a [Node], &'a [Node])> {
    let lists =
        if Arc::ptr_eq(&a.nodes, &b.nodes) { (&[][..], &[][..]) } else { (a.nodes(), b.nodes()) };
    ((a.scope, &a.hidden) == (b.scope, &b.hidden)).then_some(lists)
}

impl PartialEq for Shared {
    fn eq(&self, other: &Self) -> bool {
        lists_to_compare(self, other).is_some_and(equal)
    }
}

impl fmt::Debug for Shared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Shared { nodes, scope, hidden } = self;
        (f.debug_struct("Shared").field("nodes", &Shown(nodes)))
            .field("scope", scope)
            .field("hidden", hidden)
            .finish()
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        if !self.nodes.is_empty() {
            last_hold(self).into_iter().for_each(dismantle);
        }
    }
}
