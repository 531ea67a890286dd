//! One Scene's Colliders.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use glam::{DVec3, IVec2};
use kineo_core::animation::rig::Rigs;
use kineo_core::collision::Space;
use kineo_core::collision::obstacle::{MeshGeometry, Obstacle};
use kineo_core::collision::query::Question;
use kineo_core::collision::results::{Slider, answer, colliders};
use kineo_core::collision::shape::Form;
use kineo_core::collision::survey::{Part, Survey};
use kineo_core::{Bounds, Contact, Hit, Id, QueryResults, Scene};

use crate::broad_phase::cache::Cache;
use crate::broad_phase::inlined::Inlined;
use crate::broad_phase::probe::Probe;
use crate::broad_phase::{Candidate, Index, Use};
use crate::narrow_phase::Gap;
use crate::shapes::pieces::{Piece, Placed, triangles};
use crate::shapes::placement::Trajectory;
use crate::{character, obstacles, queries, survey};

/// A question that searches no more Shareds than this would gain nothing if they were inlined.
const FEW_SHAREDS: usize = 4;

pub struct World {
    scene: Arc<Scene>,
    pub cache: Arc<Cache>,
    index: OnceLock<Index>,
    inlined: OnceLock<Inlined>,
    /// The Shareds past the first few that questions have searched: by place, and by id. No answer
    /// depends on these.
    searched_by_place: AtomicUsize,
    searched_by_id: AtomicUsize,
}

impl World {
    pub fn new(scene: Arc<Scene>, cache: Arc<Cache>) -> World {
        World {
            scene,
            cache,
            index: OnceLock::new(),
            inlined: OnceLock::new(),
            searched_by_place: 0.into(),
            searched_by_id: 0.into(),
        }
    }

    pub fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::new(&self.scene.nodes, &self.cache, 0))
    }

    fn whole(&self, dt: f64) -> Use<'_> {
        Use {
            nodes: &self.scene.nodes,
            cache: &self.cache,
            scope: Id::NONE,
            course: Trajectory::over(dt),
        }
    }

    /// Visits at least the Colliders that the probe will touch in `dt` seconds.
    pub fn near<'a>(&'a self, probe: Probe, dt: f64, visit: &mut dyn FnMut(Candidate<'a>)) {
        let (index, whole) = (self.index(), self.whole(dt));
        // Putting a Collider in a tree costs about as much as searching a Shared.
        match self.inlined(&self.searched_by_place, index.count) {
            Some(inlined) => inlined.visit(index, whole, probe, visit),
            None => self.count(&self.searched_by_place, index.visit(whole, probe, visit)),
        }
    }

    /// Visits the Colliders with this id and scope.
    pub fn find<'a>(&'a self, (id, scope): (Id, Id), visit: &mut dyn FnMut(Candidate<'a>)) {
        let (index, whole) = (self.index(), self.whole(0.0));
        if let Some(inlined) = self.inlined(&self.searched_by_id, index.count / 4) {
            return inlined.find(index, whole, (id, scope), visit);
        }
        let searched = index.find(whole, id, &mut |found| {
            if found.scope == scope {
                visit(found);
            }
        });
        self.count(&self.searched_by_id, searched);
    }

    /// All Colliders in one list, once more than `price` Shareds have been searched without it.
    fn inlined(&self, searched: &AtomicUsize, price: usize) -> Option<&Inlined> {
        let make = || Inlined::new(self.index(), self.whole(0.0));
        (searched.load(Ordering::Relaxed) > price).then(|| self.inlined.get_or_init(make))
    }

    fn count(&self, total: &AtomicUsize, searched: usize) {
        if searched > FEW_SHAREDS {
            total.fetch_add(searched - FEW_SHAREDS, Ordering::Relaxed);
            self.cache.searched.fetch_add(searched, Ordering::Relaxed);
        }
    }

    /// A Collider's form, at the end of its course.
    pub fn placed<'a>(&'a self, found: &Candidate<'a>) -> Placed<'a> {
        let (form, flat) = (found.solid.form, found.solid.flat);
        Placed { form, place: found.course.then, flat, cache: &self.cache }
    }
}

impl Space for World {
    fn hits(&self, question: &Question) -> Vec<Hit> {
        queries::hits(self, question)
    }

    fn contacts(&self, questions: &[&Question]) -> Vec<Contact> {
        queries::contacts(self, questions)
    }

    fn slide(&self, slider: Slider<'_>, dt: f32) {
        character::slide(self, slider, dt);
    }

    fn survey(&self, asked: Survey, visit: &mut dyn FnMut(Part<'_>)) {
        survey::survey(self, asked, visit);
    }

    fn obstacles(
        &self,
        dt: f32,
        is_near: &dyn Fn(Bounds) -> bool,
        visit: &mut dyn FnMut(Obstacle<'_>),
    ) {
        obstacles::visit(self.index(), self.whole(dt.into()), is_near, visit);
    }

    fn mesh(&self, form: &Form) -> Option<Arc<dyn MeshGeometry>> {
        Some(triangles(form, &self.cache)?)
    }

    fn rigs(&self) -> &dyn Rigs {
        &self.cache.meshes
    }

    fn warn(&self, code: &'static str, message: String) {
        self.cache.faults.relay(code, message);
    }

    fn answer(&self, scene: Arc<Scene>) -> QueryResults {
        answer(colliders(Arc::new(World::new(scene.clone(), self.cache.clone()))), &scene.queries)
    }
}

/// What a piece belongs to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ColliderKey {
    pub id: Id,
    pub scope: Id,
    pub cell: Option<IVec2>,
    /// Whether it is a rigid body's.
    pub body: bool,
}

impl ColliderKey {
    pub fn of(found: &Candidate, piece: &Piece) -> ColliderKey {
        let Candidate { solid, scope, .. } = *found;
        ColliderKey { id: solid.id, scope, cell: piece.cell, body: solid.body }
    }

    /// A Hit on it, with only what every kind of Hit has.
    pub fn hit(&self, owner: Id, gap: &Gap) -> Hit {
        let mut hit = Hit::default();
        (hit.owner, hit.id, hit.scope, hit.cell) = (owner, self.id, self.scope, self.cell);
        (hit.point, hit.normal) = (gap.point.as_vec3(), gap.normal.as_vec3());
        hit
    }
}

/// The side from which alone a one-way piece blocks.
#[derive(Clone, Copy, Debug)]
pub struct OneWaySide(DVec3);

impl OneWaySide {
    pub fn of(found: &Candidate, piece: &Piece) -> Option<OneWaySide> {
        (found.solid.one_way || piece.one_way).then(|| OneWaySide(found.course.then.rot * DVec3::Y))
    }

    /// Whether a touch with this normal is on that side. It takes in slopes of up to 53°.
    pub fn faces(&self, normal: DVec3) -> bool {
        self.0.dot(normal) > 0.6
    }
}
