//! Checks that a file's nodes form trees, and orders those that the default scene needs.

use std::collections::BTreeSet;

use super::schema::{Document, Whole};
use crate::fault::{Fault, Result};

/// Each list but `order` has an entry for every node of the file.
pub(super) struct Hierarchy {
    /// The nodes that are kept, depth first: the scene's, and any others that its skins need.
    pub order: Vec<usize>,
    /// Where the node is in `order`.
    pub places: Vec<Option<u32>>,
    pub parents: Vec<Option<usize>>,
    /// Whether the node is in the scene.
    pub shown: Vec<bool>,
}

impl Hierarchy {
    pub fn of(document: &Document) -> Result<Hierarchy> {
        let count = document.nodes.len();
        let parents = parents(document)?;
        let mut roots = vec![None; count];
        for root in (0..count).filter(|&node| parents[node].is_none()) {
            walk(document, root, |node| roots[node] = Some(root));
        }
        if let Some(node) = roots.iter().position(Option::is_none) {
            return Err(cycle(&parents, node));
        }

        let mut hierarchy = Hierarchy {
            order: Vec::new(),
            places: vec![None; count],
            shown: vec![false; count],
            parents,
        };
        let listed = listed(document, &hierarchy.parents)?;
        listed.iter().for_each(|&node| hierarchy.shown[node] = true);
        listed
            .iter()
            .filter_map(|&node| roots[node])
            .for_each(|root| hierarchy.keep(document, root));

        let mut skins = BTreeSet::new();
        for &at in hierarchy.order.iter().filter(|&&at| hierarchy.shown[at]) {
            if let (Some(skin), Some(_)) = (document.nodes[at].skin, document.nodes[at].mesh) {
                skin.in_list(&document.skins, "skins", format_args!("nodes[{at}].skin"))?;
                skins.insert(skin.0);
            }
        }
        for skin in skins {
            for (at, joint) in document.skins[skin].joints.iter().enumerate() {
                let root =
                    joint.in_list(&roots, "nodes", format_args!("skins[{skin}].joints[{at}]"))?;
                root.iter().for_each(|&root| hierarchy.keep(document, root));
            }
        }
        Ok(hierarchy)
    }

    fn keep(&mut self, document: &Document, root: usize) {
        if self.places[root].is_some() {
            return;
        }
        walk(document, root, |node| {
            self.shown[node] |= self.parents[node].is_some_and(|parent| self.shown[parent]);
            self.places[node] = Some(self.order.len() as u32);
            self.order.push(node);
        });
    }
}

fn parents(document: &Document) -> Result<Vec<Option<usize>>> {
    let mut parents = vec![None; document.nodes.len()];
    for (parent, node) in document.nodes.iter().enumerate() {
        for (at, child) in node.children.iter().enumerate() {
            let place = format_args!("nodes[{parent}].children[{at}]");
            if let Some(other) = child.in_list(&parents, "nodes", place)? {
                return Err(Fault::malformed(format!(
                    "{place}: node {child} is already a child of node {other}; \
                     nodes must form a tree, with no cycle or second parent"
                )));
            }
            parents[child.0] = Some(parent);
        }
    }
    Ok(parents)
}

/// The nodes that the default scene lists, or else the first scene; without scenes, every root.
fn listed(document: &Document, parents: &[Option<usize>]) -> Result<Vec<usize>> {
    if document.scenes.is_empty() && document.scene.is_none() {
        return Ok((0..parents.len()).filter(|&node| parents[node].is_none()).collect());
    }
    let index = document.scene.unwrap_or(Whole(0));
    let nodes = index.in_list(&document.scenes, "scenes", "scene")?.nodes.iter().enumerate();
    let checked = nodes.map(|(at, node)| {
        node.in_list(parents, "nodes", format_args!("scenes[{index}].nodes[{at}]")).map(|_| node.0)
    });
    checked.collect()
}

/// Depth first and without recursion, since a file may nest its nodes to any depth.
fn walk(document: &Document, root: usize, mut visit: impl FnMut(usize)) {
    let mut waiting = vec![root];
    while let Some(node) = waiting.pop() {
        visit(node);
        waiting.extend(document.nodes[node].children.iter().rev().map(|child| child.0));
    }
}

/// The fault of a node that has no root above it.
fn cycle(parents: &[Option<usize>], below: usize) -> Fault {
    // After as many steps up as there are nodes, the climb is going round the cycle itself.
    let node = parents.iter().fold(below, |node, _| parents[node].unwrap_or(node));
    Fault::malformed(format!("nodes[{node}].children: the node is its own descendant, a cycle"))
}
