//! A Scene's Colliders in one list, as if those of its Shareds stood inline.
//!
//! Any Shared may hold an id, and Shareds whose Colliders are scattered all have much the same box,
//! so one question can have to search them all. This list costs by the number of Colliders, and is
//! made only for a Scene whose questions have already spent as much on searching Shareds.

use std::sync::{Arc, OnceLock};

use kineo_core::{Bounds, Id};
use parry3d::partitioning::Bvh;

use crate::broad_phase::cache::tree;
use crate::broad_phase::probe::{Probe, rounded_out};
use crate::broad_phase::{Candidate, Index, Item, Use};
use crate::shapes::pieces::placed_box;
use crate::shapes::placement::Place;

/// An item of the Index of one use of a Shared, or of the Scene's own.
#[derive(Clone, Copy)]
struct Entry {
    within: Option<u32>,
    item: u32,
}

/// One use of a Shared.
struct Instance {
    entry: Entry,
    index: Arc<Index>,
    scope: Id,
    place: Place,
}

#[derive(Default)]
pub struct Inlined {
    instances: Vec<Instance>,
    /// Depth first.
    colliders: Vec<(Id, Entry)>,
    tree: OnceLock<Bvh>,
    /// The id, the scope and the place in `colliders` of those that have an id.
    by_id: OnceLock<Vec<(Id, Id, u32)>>,
}

impl Inlined {
    /// Every method takes this same Index of the Scene as `top`.
    pub fn new(top: &Index, whole: Use) -> Inlined {
        let mut inlined = Inlined::default();
        inlined.colliders.reserve(top.count);
        inlined.add(top, whole, None);
        inlined
    }

    fn add(&mut self, index: &Index, used: Use, within: Option<u32>) {
        for ((id, is_shared), item) in index.items().zip(0..) {
            let entry = Entry { within, item };
            if !is_shared {
                self.colliders.push((id, entry));
            } else if let Some(Item::Shared(shared, inner)) = index.open(item, &used) {
                let (index, number) = (used.cache.index(shared, 1), self.instances.len() as u32);
                let (scope, place) = (inner.scope, inner.course.now);
                self.instances.push(Instance { entry, index: index.clone(), scope, place });
                self.add(&index, inner, Some(number));
            }
        }
    }

    fn instance(&self, entry: Entry) -> Option<&Instance> {
        entry.within.map(|number| &self.instances[number as usize])
    }

    fn open<'a>(&self, top: &Index, whole: &Use<'a>, entry: Entry) -> Option<Item<'a>> {
        let Some(instance) = self.instance(entry) else { return top.open(entry.item, whole) };
        match self.open(top, whole, instance.entry)? {
            Item::Shared(_, used) => instance.index.open(entry.item, &used),
            Item::Collider(_) => None,
        }
    }

    fn found<'a>(&self, top: &Index, whole: &Use<'a>, at: u32) -> Option<Candidate<'a>> {
        match self.open(top, whole, self.colliders[at as usize].1)? {
            Item::Collider(found) => Some(found),
            Item::Shared(..) => None,
        }
    }

    fn bounds(&self, top: &Index, entry: Entry) -> Bounds {
        let Some(instance) = self.instance(entry) else { return top.bounds_of(entry.item) };
        let (min, max) = placed_box(&instance.place, instance.index.bounds_of(entry.item));
        rounded_out(min, max)
    }

    /// As [`Index::visit`].
    pub fn visit<'a>(
        &self,
        top: &Index,
        whole: Use<'a>,
        probe: Probe,
        visit: &mut dyn FnMut(Candidate<'a>),
    ) {
        let probe = probe.local_to(&Place::ORIGIN).grown(top.speed * whole.course.dt);
        let tree =
            self.tree.get_or_init(|| tree(self.colliders.iter().map(|it| self.bounds(top, it.1))));
        let mut near = Vec::from_iter(tree.leaves(|node| probe.touches(node.mins(), node.maxs())));
        near.sort_unstable();
        // A hit may have shortened the probe since.
        let near = near.into_iter().filter(|at| {
            let Bounds { min, max } = self.bounds(top, self.colliders[*at as usize].1);
            probe.touches(min, max)
        });
        near.filter_map(|at| self.found(top, &whole, at)).for_each(visit);
    }

    /// Visits, in the tree's order, the Colliders with this id and scope.
    pub fn find<'a>(
        &self,
        top: &Index,
        whole: Use<'a>,
        name: (Id, Id),
        visit: &mut dyn FnMut(Candidate<'a>),
    ) {
        let by_id = self.by_id.get_or_init(|| {
            let scope = |entry| self.instance(entry).map_or(Id::NONE, |it| it.scope);
            let all =
                self.colliders.iter().zip(0..).map(|(&(id, entry), at)| (id, scope(entry), at));
            let mut named = Vec::from_iter(all.filter(|it| it.0 != Id::NONE));
            named.sort_unstable();
            named
        });
        let from = &by_id[by_id.partition_point(|it| (it.0, it.1) < name)..];
        let named = from.iter().take_while(|it| (it.0, it.1) == name);
        named.filter_map(|it| self.found(top, &whole, it.2)).for_each(visit);
    }
}
