//! The entities of a file as a tree of text, and the three changes that every edit is made of.

use std::sync::Arc;

use kineo_graph::editing::json::Json;

use super::source::{Source, children_of};
use crate::text::layout::{Item, has_break, span};
use crate::text::style::Style;
use crate::text::values::items;

/// An entity of a Tree. It stays valid when the entity is taken out, which can be undone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub u32);

pub const ROOT: NodeId = NodeId(0);

impl NodeId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Where an entity is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    pub parent: NodeId,
    /// The sibling before it.
    pub after: Option<NodeId>,
}

struct Node {
    source: Source,
    place: Option<Place>,
    next: Option<NodeId>,
    first: Option<NodeId>,
    last: Option<NodeId>,
}

pub struct Tree {
    nodes: Vec<Node>,
    pub style: Style,
    /// The entities whose text has changed, and those that have come or gone, since these were taken.
    pub edited: Vec<NodeId>,
    pub moved: Vec<NodeId>,
    /// Whether it has taken the place of another Tree since then.
    pub is_new: bool,
}

pub enum Change {
    Source(NodeId, Source),
    /// With `None` it is taken out.
    Place(NodeId, Option<Place>),
    Whole(Box<Tree>),
}

impl Tree {
    /// `root` is the text's. The ids are in the order of the text.
    pub fn new(text: &Arc<str>, root: &Json) -> Tree {
        let (nodes, edited, moved) = Default::default();
        let mut tree = Tree { nodes, style: Style::of(text, root), edited, moved, is_new: true };
        tree.add(text, root, &Item { start: 0, body: span(root), comma: None, end: text.len() });
        tree
    }

    /// Adds an entity of any text, with its children, in no place. Those have the ids after its own.
    pub fn add(&mut self, text: &Arc<str>, object: &Json, item: &Item) -> NodeId {
        let (id, (source, places)) =
            (NodeId(self.nodes.len() as u32), Source::cut(text, object, item));
        self.nodes.push(Node { source, place: None, next: None, first: None, last: None });
        for (child, item) in items(children_of(object)).iter().zip(&places) {
            let child = self.add(text, child, item);
            self.link(child, self.end_of(id));
        }
        id
    }

    /// One more than the highest id.
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn source(&self, id: NodeId) -> &Source {
        &self.nodes[id.index()].source
    }

    pub fn place(&self, id: NodeId) -> Option<Place> {
        self.nodes[id.index()].place
    }

    pub fn next(&self, id: NodeId) -> Option<NodeId> {
        self.nodes[id.index()].next
    }

    /// The place after an entity's last child.
    pub fn end_of(&self, parent: NodeId) -> Place {
        Place { parent, after: self.nodes[parent.index()].last }
    }

    pub fn children(&self, id: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        std::iter::successors(self.nodes[id.index()].first, |id| self.next(*id))
    }

    /// The entity itself first.
    pub fn ancestors(&self, id: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        std::iter::successors(Some(id), |id| Some(self.place(*id)?.parent))
    }

    pub fn is_in_scene(&self, id: NodeId) -> bool {
        id.index() < self.len() && self.ancestors(id).last() == Some(ROOT)
    }

    /// An entity and all below it in the order of the text, each with its depth under it.
    pub fn walk(&self, top: NodeId) -> impl Iterator<Item = (NodeId, usize)> + '_ {
        std::iter::successors(Some((top, 0)), move |&(id, depth)| {
            match self.nodes[id.index()].first {
                Some(first) => Some((first, depth + 1)),
                None => (self.ancestors(id).zip((1..=depth).rev()))
                    .find_map(|(id, depth)| Some((self.next(id)?, depth))),
            }
        })
    }

    /// That of the line that an entity starts on.
    pub fn indent(&self, id: NodeId) -> String {
        let known = self
            .ancestors(id)
            .enumerate()
            .find_map(|(up, id)| Some((up, self.source(id).indent()?)));
        let (levels, indent) = known.unwrap_or((self.ancestors(id).count() - 1, ""));
        indent.to_owned() + &self.style.unit.repeat(2 * levels)
    }

    /// Gives the change that undoes it.
    pub fn apply(&mut self, change: Change) -> Change {
        match change {
            Change::Source(id, source) => {
                self.edited.push(id);
                Change::Source(id, std::mem::replace(&mut self.nodes[id.index()].source, source))
            }
            Change::Place(id, place) => {
                self.moved.push(id);
                let old = self.unlink(id);
                place.into_iter().for_each(|place| self.link(id, place));
                Change::Place(id, old)
            }
            Change::Whole(mut other) => {
                std::mem::swap(self, &mut other);
                self.is_new = true;
                Change::Whole(other)
            }
        }
    }

    /// Makes two entities neighbours, where `None` is an end of the list.
    fn join(&mut self, parent: NodeId, before: Option<NodeId>, next: Option<NodeId>) {
        match before {
            Some(before) => self.nodes[before.index()].next = next,
            None => self.nodes[parent.index()].first = next,
        }
        match next {
            Some(next) => self.nodes[next.index()].place = Some(Place { parent, after: before }),
            None => self.nodes[parent.index()].last = before,
        }
    }

    fn link(&mut self, id: NodeId, Place { parent, after }: Place) {
        let next = after.map_or(self.nodes[parent.index()].first, |after| self.next(after));
        self.join(parent, after, Some(id));
        self.join(parent, Some(id), next);
    }

    fn unlink(&mut self, id: NodeId) -> Option<Place> {
        let node = &mut self.nodes[id.index()];
        let (place, next) = (node.place.take()?, node.next.take());
        self.join(place.parent, place.after, next);
        Some(place)
    }

    /// The whole file.
    pub fn text(&self) -> String {
        let mut text = String::new();
        self.print(ROOT, false, &mut text);
        text
    }

    /// Appends an entity with its children, and with the comments around it.
    pub fn print(&self, id: NodeId, has_comma: bool, out: &mut String) {
        let source = self.source(id);
        let [lead, head, close, tail, gap, trail] = source.pieces();
        out.extend([lead, head]);
        for child in self.children(id) {
            let next = self.next(child);
            self.print(child, next.is_some() || source.has_last_comma, out);
            // What follows a moved comment may have shared a line with something else.
            let follows = next.map_or(close, |next| self.source(next).pieces()[0]);
            if self.source(child).pieces()[5].contains("//")
                && !has_break(&follows[..follows.len().min(1)])
            {
                out.push('\n');
            }
        }
        out.extend([close, tail, gap, if has_comma { "," } else { "" }, trail]);
    }
}
