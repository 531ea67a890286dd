//! The host's answers to a Scene.

use std::fmt;
use std::sync::Arc;

use glam::Vec3;

use super::character::Body;
use super::hit::{flat_contact, flat_hit};
use super::obstacle::{MeshGeometry, Obstacle};
use super::query::{Kind, Question, question};
use super::shape::Form;
use super::survey::{Part, Survey};
use super::{Character, Character2d, Contact, Contact2d, Hit, Hit2d, Query, Query2d};
use crate::animation::rig::Rigs;
use crate::memory::sort::CompactSort;
use crate::scene2d::sprite::lettering::Ruler;
use crate::{Bounds, Id, Scene};

/// A Scene's Colliders, as something that answers questions.
pub trait Space: Send + Sync {
    /// What a ray, a cast or an overlap finds, by id.
    fn hits(&self, question: &Question) -> Vec<Hit>;
    /// What the owners of some questions touch: once for each pair, sorted.
    fn contacts(&self, questions: &[&Question]) -> Vec<Contact>;
    /// Moves a Character.
    fn slide(&self, slider: Slider<'_>, dt: f32);
    /// Visits the parts of some Colliders, in an order that depends only on the Scene.
    fn survey(&self, survey: Survey, visit: &mut dyn FnMut(Part<'_>));
    /// Visits the Colliders, other than rigid bodies', whose boxes `is_near` picks, in the Scene's
    /// order and with their motion over `dt` seconds. It must pick any box around one that it picks.
    fn obstacles(
        &self,
        dt: f32,
        is_near: &dyn Fn(Bounds) -> bool,
        visit: &mut dyn FnMut(Obstacle<'_>),
    );
    /// The mesh of a form that has one, if it is loaded.
    fn mesh(&self, form: &Form) -> Option<Arc<dyn MeshGeometry>>;
    /// The meshes that are loaded beside it.
    fn rigs(&self) -> &dyn Rigs;
    /// Gives a warning from within `step`, once for each code and message.
    fn warn(&self, code: &'static str, message: String);
    /// The answers to another Scene, which has the same assets.
    fn answer(&self, scene: Arc<Scene>) -> QueryResults;
}

/// A Character of either kind, as it is lent to a [`Space`].
#[allow(missing_docs)]
pub struct Slider<'a> {
    pub id: Id,
    pub form: &'a Form,
    /// Whether it is 2D.
    pub flat: bool,
    pub pos: &'a mut Vec3,
    pub velocity: &'a mut Vec3,
    pub body: &'a mut Body,
}

/// The last Scene's Colliders, for `step` to ask at once and as often as it likes. They are
/// indexed when they are first asked. The default has none.
#[derive(Clone, Default)]
pub struct Colliders(Option<Arc<dyn Space>>);

/// The Colliders of a Space.
pub fn colliders(space: Arc<dyn Space>) -> Colliders {
    Colliders(Some(space))
}

/// The Space of some Colliders, unless they are the default.
pub fn space(colliders: &Colliders) -> Option<&dyn Space> {
    colliders.0.as_deref()
}

impl Colliders {
    /// What a ray or a cast hits first, or the first of what an overlap finds.
    pub fn hit(&self, query: &Query) -> Option<Hit> {
        self.hits(query).first().copied()
    }

    /// All that an overlap finds, by id; for a ray or a cast, its hit if it has one.
    pub fn hits(&self, query: &Query) -> Vec<Hit> {
        self.0.as_ref().map_or(Vec::new(), |space| space.hits(question(query)))
    }

    /// The answer to a [`Query::contacts`], sorted.
    pub fn contacts(&self, query: &Query) -> Vec<Contact> {
        self.contacts_of(&[question(query)])
    }

    fn contacts_of(&self, questions: &[&Question]) -> Vec<Contact> {
        self.0.as_ref().map_or(Vec::new(), |space| space.contacts(questions))
    }

    /// [`Colliders::hit`] in 2D.
    pub fn hit_2d(&self, query: &Query2d) -> Option<Hit2d> {
        self.hit(&query.0).map(flat_hit)
    }

    /// [`Colliders::hits`] in 2D.
    pub fn hits_2d(&self, query: &Query2d) -> Vec<Hit2d> {
        self.hits(&query.0).into_iter().map(flat_hit).collect()
    }

    /// [`Colliders::contacts`] in 2D.
    pub fn contacts_2d(&self, query: &Query2d) -> Vec<Contact2d> {
        self.contacts(&query.0).into_iter().map(flat_contact).collect()
    }

    /// Moves a Character by its velocity for `dt` seconds: along walls, up slopes and steps, and
    /// with the platform that it stands on. It sets `pos`, takes from `velocity` what was blocked,
    /// and notes the ground, wall and ceiling. Call it once a step.
    pub fn move_and_slide(&self, character: &mut Character, dt: f32) {
        let Character { id, shape, pos, velocity, body } = character;
        self.slide(Slider { id: *id, form: &shape.0, flat: false, pos, velocity, body }, dt);
    }

    /// [`Colliders::move_and_slide`] in 2D.
    pub fn move_and_slide_2d(&self, character: &mut Character2d, dt: f32) {
        let Character2d { id, shape, body, .. } = character;
        let (pos, velocity) = (&mut character.pos.extend(0.0), &mut character.velocity.extend(0.0));
        self.slide(Slider { id: *id, form: &shape.0, flat: true, pos, velocity, body }, dt);
        (character.pos, character.velocity) = (pos.truncate(), velocity.truncate());
    }

    fn slide(&self, slider: Slider<'_>, dt: f32) {
        match &self.0 {
            Some(space) => space.slide(slider, dt),
            None => {
                *slider.pos += *slider.velocity * dt;
                slider.body.outcome = Default::default();
            }
        }
    }
}

impl fmt::Debug for Colliders {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Colliders").finish_non_exhaustive()
    }
}

/// Two are equal if one is a clone of the other.
impl PartialEq for Colliders {
    fn eq(&self, other: &Self) -> bool {
        let address = |colliders: &Colliders| colliders.0.as_ref().map(|it| Arc::as_ptr(it).addr());
        address(self) == address(other)
    }
}

/// The answers to the last Scene's Queries, and its Colliders. The default has neither.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct QueryResults {
    colliders: Colliders,
    solid: Answers<Vec3>,
    flat: Answers<glam::Vec2>,
    pub(crate) ruler: Ruler,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Answers<V> {
    hits: Vec<Hit<V>>,
    /// The places in `hits`, by owner and slot.
    by_owner: Vec<usize>,
    contacts: Vec<Contact<V>>,
}

impl<V: Copy> Answers<V> {
    fn new(hits: Vec<Hit<V>>, contacts: Vec<Contact<V>>) -> Self {
        let mut by_owner: Vec<usize> = (0..hits.len()).collect();
        by_owner.compact_sort_by_key(|&at| (hits[at].owner, hits[at].slot));
        Answers { hits, by_owner, contacts }
    }

    fn of(&self, owner: Id, slot: u32) -> impl Iterator<Item = Hit<V>> {
        let key = |at: usize| (self.hits[at].owner, self.hits[at].slot);
        let first = self.by_owner.partition_point(|&at| key(at) < (owner, slot));
        let hits = self.by_owner[first..].iter().map(|&at| self.hits[at]);
        hits.take_while(move |hit| (hit.owner, hit.slot) == (owner, slot))
    }
}

/// Asks `colliders` each of `queries`.
pub fn answer(colliders: Colliders, queries: &[Query]) -> QueryResults {
    let ask = |flat: bool| {
        let queries = queries.iter().filter(|query| question(query).flat == flat);
        let touching = queries.clone().map(question).filter(|it| it.kind == Kind::Contacts);
        let hits: Vec<Hit> = queries.flat_map(|query| colliders.hits(query)).collect();
        (hits, colliders.contacts_of(&touching.collect::<Vec<_>>()))
    };
    let ((hits, contacts), (hits_2d, contacts_2d)) = (ask(false), ask(true));
    let flat = Answers::new(
        hits_2d.into_iter().map(flat_hit).collect(),
        contacts_2d.into_iter().map(flat_contact).collect(),
    );
    QueryResults { colliders, solid: Answers::new(hits, contacts), flat, ruler: Ruler::default() }
}

impl QueryResults {
    /// The Scene's Colliders, to ask more of, and to move Characters through.
    pub fn colliders(&self) -> &Colliders {
        &self.colliders
    }

    /// What the ray or the cast with this owner and slot hit, or the first that the overlap found.
    pub fn hit(&self, owner: impl Into<Id>, slot: u32) -> Option<Hit> {
        self.hits(owner, slot).next()
    }

    /// All that the Queries with this owner and slot found.
    pub fn hits(&self, owner: impl Into<Id>, slot: u32) -> impl Iterator<Item = Hit> {
        self.solid.of(owner.into(), slot)
    }

    /// All that the rays, casts and overlaps found: in the order of the Queries, then by id.
    pub fn all_hits(&self) -> &[Hit] {
        &self.solid.hits
    }

    /// All that the contact Queries found: once for each pair, sorted by `a` and then `b`.
    pub fn contacts(&self) -> &[Contact] {
        &self.solid.contacts
    }

    /// [`QueryResults::hit`] for 2D Queries.
    pub fn hit_2d(&self, owner: impl Into<Id>, slot: u32) -> Option<Hit2d> {
        self.hits_2d(owner, slot).next()
    }

    /// [`QueryResults::hits`] for 2D Queries.
    pub fn hits_2d(&self, owner: impl Into<Id>, slot: u32) -> impl Iterator<Item = Hit2d> {
        self.flat.of(owner.into(), slot)
    }

    /// [`QueryResults::all_hits`] for 2D Queries.
    pub fn all_hits_2d(&self) -> &[Hit2d] {
        &self.flat.hits
    }

    /// [`QueryResults::contacts`] for 2D Queries.
    pub fn contacts_2d(&self) -> &[Contact2d] {
        &self.flat.contacts
    }
}
