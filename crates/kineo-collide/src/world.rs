//! One Scene's Colliders.

use std::sync::{Arc, OnceLock};

use glam::{DVec3, IVec2};
use kineo_core::collision::Space;
use kineo_core::collision::query::Question;
use kineo_core::collision::results::Slider;
use kineo_core::{Contact, Hit, Id, Scene};

use crate::gap::Gap;
use crate::index::{Found, Index, Use};
use crate::pieces::{Piece, Placed};
use crate::place::Course;
use crate::probe::Probe;
use crate::store::Store;
use crate::{queries, slide};

pub struct World {
    scene: Arc<Scene>,
    pub store: Arc<Store>,
    index: OnceLock<Index>,
}

impl World {
    pub fn new(scene: Arc<Scene>, store: Arc<Store>) -> World {
        World { scene, store, index: OnceLock::new() }
    }

    pub fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::new(&self.scene.nodes, &self.store, 0))
    }

    fn whole(&self, dt: f64) -> Use<'_> {
        Use {
            nodes: &self.scene.nodes,
            store: &self.store,
            scope: Id::NONE,
            course: Course::over(dt),
        }
    }

    /// Visits at least the Colliders that the probe will touch in `dt` seconds.
    pub fn near<'a>(&'a self, probe: Probe, dt: f64, visit: &mut dyn FnMut(Found<'a>)) {
        self.index().visit(self.whole(dt), probe, visit);
    }

    /// Visits the Colliders with this id, in any scope.
    pub fn find<'a>(&'a self, id: Id, visit: &mut dyn FnMut(Found<'a>)) {
        self.index().find(self.whole(0.0), id, visit);
    }

    /// A Collider's form, at the end of its course.
    pub fn placed<'a>(&'a self, found: &Found<'a>) -> Placed<'a> {
        let (form, flat) = (found.solid.form, found.solid.flat);
        Placed { form, place: found.course.then, flat, store: &self.store }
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
        slide::slide(self, slider, dt);
    }
}

/// What a piece belongs to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Name {
    pub id: Id,
    pub scope: Id,
    pub cell: Option<IVec2>,
}

impl Name {
    pub fn of(found: &Found, piece: &Piece) -> Name {
        Name { id: found.solid.id, scope: found.scope, cell: piece.cell }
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
pub struct Top(DVec3);

impl Top {
    pub fn of(found: &Found, piece: &Piece) -> Option<Top> {
        (found.solid.one_way || piece.one_way).then(|| Top(found.course.then.rot * DVec3::Y))
    }

    /// Whether a touch with this normal is on that side. It takes in slopes of up to 53°.
    pub fn faces(&self, normal: DVec3) -> bool {
        self.0.dot(normal) > 0.6
    }
}
