//! Finds the Colliders that cast shadows, and where each stands in a frame.
//!
//! Extraction passes over Colliders. They are only looked for once a Scene has a light with shadows.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use glam::Vec2;
use kineo_assets::Library;
use kineo_core::collision::shape::{Form, form_2d};
use kineo_core::memory::sort::CompactSort;
use kineo_core::scene::shared::{allocation, scope_within};
use kineo_core::{Collider2d, Id, Node, Shared, Transform2d, Warnings};

use crate::cull::chunk::FrameContext;
use crate::extract::flat_scene::Slot;
use crate::extract::shared_contents::SharedContents;
use crate::interpolate::{ScenePairRef, SceneRef};
use crate::sprites::interpolate::{Movement, Parent};
use crate::sprites::static_batch::RectIndex;
use crate::sprites::view::{Pose2d, Rect, View2d};

/// A Collider as one camera sees it.
#[derive(Clone, Copy)]
pub struct Caster<'a> {
    pub id: Id,
    pub form: &'a Form,
    pub layers: u32,
    pub place: Pose2d,
    /// How far it has yet to go in this step.
    pub lead: Vec2,
    pub bounds: Rect,
}

impl<'a> Caster<'a> {
    fn new(collider: &'a Collider2d, place: Pose2d, lead: Vec2) -> Caster<'a> {
        let form = form_2d(&collider.shape);
        let reach = match form {
            Form::Rectangle(size) => size.length() * 0.5,
            Form::Sphere(radius) => *radius,
            Form::Capsule { radius, height } => radius.max(height * 0.5),
            Form::Polygon(pieces) => {
                pieces.iter().flat_map(|it| it.iter()).map(|it| it.length()).fold(0.0, f32::max)
            }
            // A map finds for itself which of its tiles are near.
            _ => f32::MAX,
        };
        let bounds = Rect { min: place.pos, max: place.pos }.grown(reach);
        Caster { id: collider.id, form, layers: collider.layers(), place, lead, bounds }
    }
}

fn transform(collider: &Collider2d) -> Transform2d {
    Transform2d::at(collider.pos).with_rotation(collider.rotation)
}

fn pose(transform: Transform2d) -> Pose2d {
    Pose2d { pos: transform.pos, right: transform.right() }
}

fn casts(collider: &Collider2d) -> bool {
    !collider.sensor() && collider.pos.is_finite() && collider.rotation.is_finite()
}

/// Visits each Node outside the Shareds that are left whole, with its place and its scope.
fn visit_nodes<'a>(
    SceneRef { tree, flat }: SceneRef<'a>,
    mut visit: impl FnMut(&'a Node, Slot, Id),
) {
    let mut scopes = Vec::with_capacity(flat.lists.len());
    for (list, entry) in (0..).zip(&flat.lists) {
        let mut scope = scopes.get(entry.slot.list as usize).copied().unwrap_or(Id::NONE);
        let mut nodes = flat.nodes(tree, list);
        if let Some(Node::Shared(shared)) = (list > 0).then(|| flat.node(tree, entry.slot)) {
            scope = scope_within(shared, scope);
            // A whole Shared has a list for each of its Emitters.
            let key = (Arc::as_ptr(allocation(shared)).addr(), scope, entry.owner);
            if flat.shared_uses.get(&key) == Some(&true) {
                nodes = &[];
            }
        }
        scopes.push(scope);
        (0..).zip(nodes).for_each(|(child, node)| visit(node, Slot { list, child }, scope));
    }
}

/// One of the current Scene's casters.
#[derive(Clone, Copy)]
struct Entry {
    slot: Slot,
    id: Id,
    /// Its list and its transform in the previous Scene.
    before: Option<(u32, Transform2d)>,
}

/// The casters of the current Scene, but for those in whole Shareds.
#[derive(Default)]
pub struct Casters {
    entries: Vec<Entry>,
    earlier: Vec<(Id, u32, Transform2d)>,
    /// For each id, where it starts in `earlier`, and how many casters have it now.
    ids: HashMap<Id, (usize, usize)>,
    /// The ids of the Sprites that jumped.
    cut: HashSet<Id>,
}

impl Casters {
    /// Colliders may share an id. They then pair in order, if there are as many as before.
    pub fn gather(&mut self, pair: ScenePairRef) {
        let Casters { entries, earlier, ids, cut } = self;
        entries.clear();
        earlier.clear();
        ids.clear();
        cut.clear();
        visit_nodes(pair.current, |node, slot, scope| match node {
            Node::Collider2d(it) if casts(it) => {
                entries.push(Entry { slot, id: it.id.in_scope(scope), before: None });
            }
            Node::Sprite(sprite) if sprite.cut() => _ = cut.insert(sprite.id.in_scope(scope)),
            _ => {}
        });
        visit_nodes(pair.previous, |node, slot, scope| match node {
            Node::Collider2d(it) if casts(it) && it.id != Id::NONE => {
                earlier.push((it.id.in_scope(scope), slot.list, transform(it)));
            }
            _ => {}
        });
        earlier.compact_sort_by_key(|(id, ..)| u64::from(*id));
        entries.iter().for_each(|entry| ids.entry(entry.id).or_insert((usize::MAX, 0)).1 += 1);
        let mut start = 0;
        for run in earlier.chunk_by(|a, b| a.0 == b.0) {
            let id = run[0].0;
            if let Some(found) =
                ids.get_mut(&id).filter(|it| it.1 == run.len() && !cut.contains(&id))
            {
                found.0 = start;
            }
            start += run.len();
        }
        for entry in entries {
            let Some((next, _)) = ids.get_mut(&entry.id) else { continue };
            entry.before = earlier.get(*next).map(|&(_, list, transform)| (list, transform));
            *next = next.saturating_add(1);
        }
    }

    /// Each with its list, and where it is a fraction `alpha` through the step.
    pub fn movements<'a>(
        &self,
        pair: ScenePairRef<'a>,
        alpha: f32,
        parent_of: impl Fn(u32) -> Parent,
    ) -> impl Iterator<Item = (&'a Collider2d, u32, Movement)> {
        self.entries.iter().filter_map(move |&Entry { slot, before, .. }| {
            let SceneRef { tree, flat } = pair.current;
            let Node::Collider2d(collider) = flat.node(tree, slot) else { return None };
            let (parent, transform) = (parent_of(slot.list), transform(collider));
            let moved = match before {
                Some(from) => Movement::between(&pair, from, (slot.list, transform), parent, alpha),
                None => Movement { parent, transform, step: Vec2::ZERO },
            };
            Some((collider, slot.list, moved))
        })
    }

    pub fn place<'a>(
        &self,
        &FrameContext { pair, alpha, .. }: &FrameContext<'a>,
        parents: &[Parent],
        view_2d: &View2d,
    ) -> Vec<Caster<'a>> {
        let movements = self.movements(pair, alpha, |list| parents[list as usize]);
        let casters = movements.map(|(collider, list, moved)| {
            let place = moved.parent.place.compose(pose(moved.transform));
            let goal = Pose2d::of(pair.current.flat.exact_pose(list)).point(collider.pos);
            let offset = view_2d.offset(place, moved.parent.anchor_of(place.pos, moved.step));
            Caster::new(collider, offset, goal - place.pos)
        });
        casters.collect()
    }
}

/// The casters of one Shared, in its own space.
pub struct StaticCasters {
    members: Vec<(Collider2d, Pose2d)>,
    index: RectIndex,
}

impl StaticCasters {
    pub fn new(shared: &Shared, library: &Library) -> StaticCasters {
        // Its faults were reported when it was first extracted.
        let contents = SharedContents::of(shared, Id::NONE, library, &mut Warnings::default());
        let mut members = Vec::new();
        visit_nodes(contents.pair().current, |node, slot, _| match node {
            Node::Collider2d(it) if casts(it) => {
                let parent = Pose2d::of(contents.poses[slot.list as usize]);
                members.push((it.clone(), parent.compose(pose(transform(it)))));
            }
            _ => {}
        });
        let bounds = members.iter().map(|(collider, place)| {
            let is_map = matches!(form_2d(&collider.shape), Form::Tiles(_));
            (!is_map).then(|| Caster::new(collider, *place, Vec2::ZERO).bounds)
        });
        StaticCasters { index: RectIndex::new(bounds), members }
    }

    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    /// Those that may touch `rect`, where the Shared stands at `parent`.
    pub fn near<'a>(
        &'a self,
        parent: Pose2d,
        rect: Rect,
        found: &'a mut Vec<u32>,
    ) -> impl Iterator<Item = Caster<'a>> {
        self.index.find(rect.local_to(parent), found);
        found.iter().map(move |member| {
            let (collider, place) = &self.members[*member as usize];
            Caster::new(collider, parent.compose(*place), Vec2::ZERO)
        })
    }
}
