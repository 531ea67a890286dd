//! The entities whose Nodes must come in the order of the tree, in short runs.

use std::sync::Arc;

use kineo_core::scene::MAX_DEPTH;
use kineo_core::{Node, Shared};

use super::take_draws;
use crate::Graph;
use crate::storage::Pages;
use crate::view::NodeBuilder;

/// The most entities in a run. A change to one makes the Nodes of all of them again.
const LONGEST: usize = 256;

/// Fewer Nodes than this cost the host less inline than in a Shared.
const WORTH_SHARING: usize = 8;

/// The ranks from the root down to a node. Sorted by them, nodes come depth first.
type RankPath = Arc<[u64]>;

#[derive(Clone)]
pub enum Role {
    /// Its own Nodes are kept.
    Static,
    /// Its own Nodes are made at each call.
    Changing,
    /// Those of its whole subtree are. If it has one Node of its own, which does not change, that
    /// is kept as the behaviour gave it, and only placed anew.
    Moving(Option<Node>),
}

#[derive(Clone)]
struct Member {
    path: RankPath,
    slot: u32,
    role: Role,
}

#[derive(Clone)]
enum Segment {
    Kept(Vec<Node>),
    Changing(u32),
    Moving(u32, Option<Node>),
}

struct Run {
    /// Sorted, and never empty.
    members: Vec<Member>,
    segments: Vec<Segment>,
}

#[derive(Clone, Default)]
pub struct Runs {
    runs: Vec<Arc<Run>>,
    /// For each slot, the path that it is filed under.
    paths: Pages<Option<RankPath>, 64>,
}

impl Graph {
    pub(crate) fn path(&self, slot: u32) -> Vec<u64> {
        let chain = [slot].into_iter().chain(self.ancestors(slot));
        let mut path: Vec<_> = chain.map(|slot| self.record(slot).rank).collect();
        path.reverse();
        path
    }
}

impl Runs {
    pub fn holds(&self, slot: u32) -> bool {
        self.paths.get(slot as usize).is_some_and(Option::is_some)
    }

    pub fn segments(&self) -> usize {
        self.runs.iter().map(|run| run.segments.len()).sum()
    }

    pub fn add_nodes(&self, builder: &mut NodeBuilder, nodes: &mut Vec<Node>) {
        for segment in self.runs.iter().flat_map(|run| &run.segments) {
            match segment {
                Segment::Kept(kept) => nodes.extend_from_slice(kept),
                Segment::Changing(slot) => builder.add_own(*slot, nodes),
                Segment::Moving(slot, own) => builder.add_subtree(*slot, own.as_ref(), nodes),
            }
        }
    }

    /// Gives these slots, which are sorted, their new roles, or none.
    pub fn update(
        &mut self,
        graph: &Graph,
        builder: &mut NodeBuilder,
        roles: Vec<(u32, Option<Role>)>,
    ) {
        if roles.is_empty() {
            return;
        }
        let mut changed = vec![false; self.runs.len().max(1)];
        let mut joining = vec![Vec::new(); changed.len()];
        let run_of = |path: &RankPath| {
            self.runs.partition_point(|run| run.members[0].path <= *path).saturating_sub(1)
        };
        for (slot, role) in &roles {
            let slot = *slot;
            let member =
                role.clone().map(|role| Member { path: graph.path(slot).into(), slot, role });
            self.paths.grow(slot as usize + 1);
            let path = member.as_ref().map(|member| member.path.clone());
            if let Some(old) = std::mem::replace(&mut self.paths[slot as usize], path) {
                changed[run_of(&old)] = true;
            }
            if let Some(member) = member {
                let run = run_of(&member.path);
                changed[run] = true;
                joining[run].push(member);
            }
        }

        let stays = |it: &&Member| roles.binary_search_by_key(&it.slot, |role| role.0).is_err();
        let (mut old, mut open) = (std::mem::take(&mut self.runs).into_iter(), Vec::new());
        for (changed, joining) in changed.into_iter().zip(joining) {
            let run = old.next();
            let members = run.as_ref().map_or(&[][..], |run| &run.members);
            // What is left of a run absorbs the next, so that runs do not dwindle.
            if changed || (!open.is_empty() && open.len() + members.len() <= LONGEST / 2) {
                open.extend(members.iter().filter(stays).cloned().chain(joining));
            } else {
                self.close(&mut open, builder);
                self.runs.extend(run);
            }
        }
        self.close(&mut open, builder);
    }

    /// Makes runs of the members.
    fn close(&mut self, members: &mut Vec<Member>, builder: &mut NodeBuilder) {
        members.sort_by(|a, b| a.path.cmp(&b.path));
        let length = members.len().div_ceil(members.len().div_ceil(LONGEST).max(1)).max(1);
        for members in std::mem::take(members).chunks(length) {
            let together =
                |a: &Member, b: &Member| matches!((&a.role, &b.role), (Role::Static, Role::Static));
            let segments = members.chunk_by(together).map(|members| match &members[0].role {
                Role::Moving(own) => Segment::Moving(members[0].slot, own.clone()),
                Role::Changing => Segment::Changing(members[0].slot),
                Role::Static => Segment::Kept(kept_nodes(members, builder)),
            });
            self.runs
                .push(Arc::new(Run { segments: segments.collect(), members: members.to_vec() }));
        }
    }
}

fn kept_nodes(members: &[Member], builder: &mut NodeBuilder) -> Vec<Node> {
    let mut nodes = Vec::new();
    for member in members {
        let start = nodes.len();
        builder.add_own(member.slot, &mut nodes);
        take_draws(&mut nodes, start).for_each(drop);
    }
    // A behaviour's own Shared would be indexed again with any that it was put in.
    let shareable = nodes.iter().map(weight).sum::<usize>() >= WORTH_SHARING
        && !nodes.iter().any(|node| holds_shared(node, 0));
    if shareable { vec![Shared::new(nodes).into()] } else { nodes }
}

/// How many Nodes one stands for.
fn weight(node: &Node) -> usize {
    match node {
        Node::Instances(it) => it.iter().len(),
        Node::Instances2d(it) => it.iter().len(),
        _ => 1,
    }
}

/// `depth` counts the Groups around it. The host looks no deeper than the limit either.
fn holds_shared(node: &Node, depth: usize) -> bool {
    match node {
        Node::Group(group) if depth < MAX_DEPTH => {
            group.children.iter().any(|child| holds_shared(child, depth + 1))
        }
        _ => matches!(node, Node::Shared(_)),
    }
}
