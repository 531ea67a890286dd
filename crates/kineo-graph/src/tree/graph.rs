//! The Graph's storage, and the questions that it answers.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::{fmt, iter};

use glam::Mat4;
use kineo_core::asset::BUILT_IN;
use kineo_core::scene::id::hash_name;
use kineo_core::{Command, Id, Pose, Rng, Warning, Warnings};

use crate::behaviour::{Call, key};
use crate::error::Result;
use crate::storage::{BitSet, HashIndex, HotColdList, Pages};
use crate::transform::part;
use crate::transform::placement::Placement;
use crate::tree::children::{Children, Iter};
use crate::tree::handle::ID_LIMIT;
use crate::view::motion::Motion;
use crate::view::static_cache::StaticCache;
use crate::{Behaviour, Entity, Event, GraphError, GraphErrorKind, Handle, InstanceId, builtin};

pub const ROOT: u32 = 0;
pub const NO_SLOT: u32 = u32::MAX;

/// A slot, and the node that is in it.
#[derive(Clone)]
pub struct Record {
    pub generation: u32,
    pub alive: bool,
    pub in_scene: bool,
    /// The container's slot, or [`NO_SLOT`].
    pub container: u32,
    /// Its index in its layer of a container of any order.
    pub place: u32,
    /// Sorts it among its siblings, for drawing.
    pub rank: u64,
    pub children: Option<Arc<Children>>,
    pub entity: Entity,
}

impl Default for Record {
    fn default() -> Self {
        Record {
            generation: 0,
            alive: false,
            in_scene: false,
            container: NO_SLOT,
            place: 0,
            rank: 0,
            children: None,
            entity: Entity::default(),
        }
    }
}

impl Record {
    pub fn children(&self) -> Iter {
        Iter::new(self.children.clone())
    }

    pub fn child_count(&self) -> usize {
        self.children.as_ref().map_or(0, |children| children.len())
    }
}

/// What is known of one type of behaviour.
#[derive(Clone, Default)]
pub struct TypeIndex {
    /// The entities in the scene that have one.
    pub holders: BitSet,
    /// The [`Call`]s that have been found to end in the trait's default. They are not made again.
    pub lacks: u8,
}

/// A tree of entities that a game keeps in its Model, changes in `step`, and shows with
/// [`Graph::nodes`].
///
/// It is a value: a clone takes microseconds and is never affected by the original, and serde
/// keeps all of it, Handles included. Its root is the scene; a node that is not under the root is
/// detached, and is neither stepped, shown nor found by name.
#[derive(Clone)]
pub struct Graph {
    /// Those that have moved of late are hot.
    pub(crate) records: HotColdList<Record>,
    pub(crate) free: Pages<u32, 256>,
    /// From the ids of all entities and behaviours.
    pub(crate) ids: HashIndex,
    /// From the names in the scene.
    pub(crate) names: HashIndex,
    pub(crate) types: BTreeMap<u64, TypeIndex>,
    pub(crate) rng: Rng,
    /// Turns instance ids into Scene ids, and back.
    pub(crate) scope: u64,
    pub(crate) motion: Motion,
    pub(crate) events: Pages<Event, 64>,
    /// What hooks have asked for since the last step.
    pub(crate) commands: Vec<Command>,
    pub(crate) warnings: Arc<Vec<Warning>>,
    pub(crate) cache: StaticCache,
}

/// `Graph::new(0)`.
impl Default for Graph {
    fn default() -> Self {
        Graph::new(0)
    }
}

impl Graph {
    /// An empty scene. `seed` gives its `instanceID`s and its scope.
    pub fn new(seed: u64) -> Graph {
        Graph::from_root(seed, Entity::default())
    }

    /// An empty scene whose root is this entity, with its kind of container and its behaviours.
    pub fn from_root(seed: u64, root: Entity) -> Graph {
        let mut graph = Graph::blank(seed);
        graph.create(root);
        graph.join_scene(ROOT);
        graph
    }

    /// Without even a root.
    pub(crate) fn blank(seed: u64) -> Graph {
        let graph = Graph {
            records: HotColdList::default(),
            free: Pages::default(),
            ids: HashIndex::default(),
            names: HashIndex::default(),
            types: BTreeMap::new(),
            rng: Rng::new(seed),
            scope: 0,
            motion: Motion::default(),
            events: Pages::default(),
            commands: Vec::new(),
            warnings: Arc::default(),
            cache: StaticCache::default(),
        };
        graph.with_scope(seed)
    }

    /// Keeps its Scene ids apart from those of another Graph with the same seed or file.
    pub fn with_scope(self, scope: impl Into<Id>) -> Self {
        // With the top bit set and the next clear, no id is a plain number or `Id::NONE`.
        let scope = Rng::new(!u64::from(scope.into())).next_u64() >> 2 | 1 << 63;
        Graph { scope, cache: StaticCache::default(), ..self }
    }

    /// The scene: the container at the top.
    pub fn root(&self) -> Handle {
        self.handle(ROOT)
    }

    /// A node's entity, unless it has been finalized.
    #[inline]
    pub fn entity(&self, node: Handle) -> Option<&Entity> {
        self.live(node).map(|record| &record.entity)
    }

    /// The entity in the scene that has this name.
    pub fn node(&self, name: &str) -> Option<Handle> {
        let named = |slot| self.record(slot).entity.name() == Some(name);
        self.names.find(hash_name(name), named).map(|slot| self.handle(slot))
    }

    /// The entity that has this `instanceID`, or whose behaviour has. It may be detached.
    pub fn resolve(&self, id: InstanceId) -> Option<Handle> {
        let has = |slot| self.record(slot).entity.ids().any(|own| own == id);
        self.ids.find(id.0, has).map(|slot| self.handle(slot))
    }

    /// The id that a node has in the Scene: that of its Group, and of its first Collider.
    pub fn id(&self, node: Handle) -> Option<Id> {
        self.entity(node).map(|entity| self.scene_id(entity.id))
    }

    #[inline]
    pub(crate) fn scene_id(&self, id: InstanceId) -> Id {
        Id::from(id.0 ^ self.scope)
    }

    /// The entity that an id in the Scene, such as that of a hit, came from.
    pub fn entity_of(&self, id: Id) -> Option<Handle> {
        let number = u64::from(id) ^ self.scope;
        (number < ID_LIMIT).then(|| self.resolve(InstanceId(number)))?
    }

    /// The container that a node is in.
    pub fn container(&self, node: Handle) -> Option<Handle> {
        self.live(node)?;
        self.ancestors(node.slot).next().map(|slot| self.handle(slot))
    }

    /// The root, if the node is in the scene.
    pub fn scene(&self, node: Handle) -> Option<Handle> {
        self.live(node)?.in_scene.then(|| self.root())
    }

    /// Whether `node` is inside `container`, at any depth.
    pub fn contains(&self, container: Handle, node: Handle) -> bool {
        self.live(container).and(self.live(node)).is_some()
            && self.ancestors(node.slot).any(|slot| slot == container.slot)
    }

    /// A node's first behaviour of the type `T`.
    pub fn behaviour<T: Behaviour>(&self, node: Handle) -> Option<&T> {
        self.entity(node)?.behaviour()
    }

    /// Each behaviour of the type `T` in the scene, with its entity, in any order. Other entities
    /// are not looked at.
    pub fn all<T: Behaviour>(&self) -> impl Iterator<Item = (Handle, &T)> {
        let holders = self.types.get(&key::<T>()).into_iter().flat_map(|it| it.holders.iter());
        holders.flat_map(|slot| {
            let node = self.handle(slot);
            self.record(slot).entity.behaviours().map(move |(_, behaviour)| (node, behaviour))
        })
    }

    /// From a node's own space to the world's, or to that of the top of its detached subtree.
    pub fn world_matrix(&self, node: Handle) -> Option<Mat4> {
        let own = self.entity(node)?.matrix();
        let outer = self.ancestors(node.slot).map(|slot| self.record(slot).entity.matrix());
        Some(outer.fold(own, |inner, outer| outer * inner))
    }

    /// A node's world position and rotation, without scale or shear.
    pub fn world_pose(&self, node: Handle) -> Option<Pose> {
        self.live(node).map(|_| self.placement(node.slot).pose())
    }

    /// The names of the assets that its behaviours need, sorted.
    pub fn assets(&self) -> Vec<String> {
        let behaviours = self.records.iter().flat_map(|record| record.entity.behaviours.iter());
        let names = behaviours.flat_map(crate::scene_file::overrides::assets);
        let wanted = names.filter(|name| !name.is_empty() && !BUILT_IN.contains(&name.as_str()));
        wanted.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }

    /// What was odd in the file that it was loaded from, and what in it cannot be shown as it is.
    pub fn warnings(&self) -> Vec<Warning> {
        let mut present = Warnings::default();
        builtin::warn(self, &mut present);
        [&self.warnings[..], present.all()].concat()
    }

    /// Adds to its warnings, unless it has this very one.
    pub(crate) fn warn(&mut self, code: &'static str, message: String) {
        if !self.warnings.iter().any(|it| it.code() == code && it.message() == message) {
            let mut new = Warnings::default();
            new.warn(code, 0, || message);
            Arc::make_mut(&mut self.warnings).extend_from_slice(new.all());
        }
    }

    #[inline]
    pub(crate) fn record(&self, slot: u32) -> &Record {
        &self.records[slot as usize]
    }

    #[inline]
    pub(crate) fn record_mut(&mut self, slot: u32) -> &mut Record {
        &mut self.records[slot as usize]
    }

    #[inline]
    pub(crate) fn handle(&self, slot: u32) -> Handle {
        Handle { slot, generation: self.record(slot).generation }
    }

    #[inline]
    pub(crate) fn live(&self, node: Handle) -> Option<&Record> {
        self.records
            .get(node.slot as usize)
            .filter(|it| it.alive && it.generation == node.generation)
    }

    #[inline]
    pub(crate) fn checked(&self, node: Handle) -> Result<&Record> {
        self.live(node).ok_or_else(|| {
            let message =
                format!("{node:?} leads to no node: it was finalized, or is another Graph's");
            GraphError::new(GraphErrorKind::Finalized, message)
        })
    }

    /// The containers above a slot, the nearest first.
    pub(crate) fn ancestors(&self, slot: u32) -> impl Iterator<Item = u32> {
        let above = |slot: &u32| Some(self.record(*slot).container).filter(|it| *it != NO_SLOT);
        iter::successors(above(&slot), above)
    }

    /// A slot and all below it, parents first, each with its depth under that slot.
    pub(crate) fn walk(&self, top: u32) -> impl Iterator<Item = (u32, usize)> {
        let (mut next, mut open) = (Some(top), Vec::<Iter>::new());
        iter::from_fn(move || {
            while next.is_none() {
                next = open.last_mut()?.next().map(|child| child.slot);
                if next.is_none() {
                    open.pop();
                }
            }
            let (slot, depth) = (next.take()?, open.len());
            if self.record(slot).child_count() > 0 {
                open.push(self.record(slot).children());
            }
            Some((slot, depth))
        })
    }

    /// The world transform of a slot; for [`NO_SLOT`], none.
    pub(crate) fn placement(&self, slot: u32) -> Placement {
        if slot == NO_SLOT {
            return Placement::IDENTITY;
        }
        let record = self.record(slot);
        self.placement(record.container).compose(&part::placement(&record.entity.parts))
    }

    /// Whether behaviours of a type may do something in a call.
    pub(crate) fn may_have(&self, key: u64, call: Call) -> bool {
        self.types.get(&key).is_none_or(|index| index.lacks & call as u8 == 0)
    }

    pub(crate) fn note_lack(&mut self, key: u64, call: Call) {
        self.types.entry(key).or_default().lacks |= call as u8;
    }
}

/// The tree, a node a line.
impl fmt::Debug for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Graph {{")?;
        for (top, record) in (0..).zip(self.records.iter()) {
            if record.alive && record.container == NO_SLOT {
                for (slot, depth) in self.walk(top) {
                    let (node, entity) = (self.handle(slot), &self.record(slot).entity);
                    writeln!(f, "{:1$}{node:?}: {entity:?}", "", 2 * depth + 2)?;
                }
            }
        }
        write!(f, "}}")
    }
}
