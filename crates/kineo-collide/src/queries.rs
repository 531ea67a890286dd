//! Rays, casts, overlaps and contacts.

use std::cell::Cell;

use glam::{DVec3, Vec3};
use kineo_core::collision::query::{Kind, Question};
use kineo_core::collision::shape::Form;
use kineo_core::memory::sort::CompactSort;
use kineo_core::{Contact, Hit, Id};

use crate::broad_phase::Candidate;
use crate::broad_phase::probe::Probe;
use crate::narrow_phase::{Gap, cast, gap};
use crate::shapes::convex::Convex;
use crate::shapes::pieces::{Placed, measure, placed_box};
use crate::shapes::placement::Place;
use crate::validation::{FURTHEST, Fault, check_pose};
use crate::world::{ColliderKey, OneWaySide, World};

/// What a ray, a cast or an overlap finds, by id.
pub fn hits(world: &World, question: &Question) -> Vec<Hit> {
    let found = match &question.kind {
        Kind::Contacts => Ok(Vec::new()),
        Kind::Overlap(form) => place(world, question, form).map(|it| overlap(world, question, it)),
        Kind::Cast { form, dir, distance } => {
            first_hit(world, question, form.as_ref(), *dir, *distance).map(Vec::from_iter)
        }
    };
    found.unwrap_or_else(|fault| {
        let place = || format!(" in slot {}", question.slot);
        world.cache.faults.note(fault, "Query", question.owner, place);
        Vec::new()
    })
}

fn meets(question: &Question, found: &Candidate) -> bool {
    let id = found.solid.id;
    found.solid.flat == question.flat
        && found.solid.layers & question.mask != 0
        && (id == Id::NONE || (id, found.scope) != (question.owner, question.scope))
        && (question.without.is_empty() || !question.without.contains(&id.in_scope(found.scope)))
}

/// A form, with a probe around it.
type Boxed<'a> = (Placed<'a>, Probe<'static>);

fn boxed(placed: Placed) -> Result<Boxed, Fault> {
    let bounds = measure(placed.form, placed.cache)?;
    Ok((placed, Probe::still(placed_box(&placed.place, bounds))))
}

fn place<'a>(world: &'a World, question: &Question, form: &'a Form) -> Result<Boxed<'a>, Fault> {
    check_pose(question.pose, None)?;
    boxed(Placed {
        form,
        place: Place::of(question.pose),
        flat: question.flat,
        cache: &world.cache,
    })
}

fn hit(question: &Question, name: ColliderKey, gap: &Gap) -> Hit {
    let mut hit = name.hit(question.owner, gap);
    (hit.slot, hit.inside) = (question.slot, gap.overlaps());
    hit.depth = if hit.inside { -gap.width as f32 } else { 0.0 };
    hit
}

fn first_hit(
    world: &World,
    question: &Question,
    form: Option<&Form>,
    dir: Vec3,
    distance: f32,
) -> Result<Option<Hit>, Fault> {
    check_pose(question.pose, None)?;
    if !dir.is_finite() || distance.is_nan() {
        return Err(Fault::NotFinite(if dir.is_finite() { "distance" } else { "dir" }));
    }
    let dir = dir.as_dvec3().try_normalize().ok_or(Fault::NoDirection)?;
    let mut movers = Vec::new();
    match form {
        Some(form) => {
            let (placed, all) = place(world, question, form)?;
            placed.visit(all, &mut |piece| movers.push(piece.convex));
        }
        None => movers.push(Convex::point(question.pose.pos.as_dvec3(), question.flat)),
    }
    if distance < 0.0 {
        return Ok(None);
    }
    let length = Cell::new(f64::from(distance.min(FURTHEST * 4.0)));
    let mut best = None;
    for mover in &movers {
        let probe = Probe::still(mover.bounds()).swept(dir, &length);
        world.near(probe, 0.0, &mut |found| {
            if !meets(question, &found) || (found.solid.sensor && !question.sensors) {
                return;
            }
            world.placed(&found).visit(probe, &mut |piece| {
                let way = (dir, length.get());
                let Some((gone, gap)) = cast(mover, DVec3::ZERO, way, 0.0, &piece.convex) else {
                    return;
                };
                if OneWaySide::of(&found, &piece)
                    .is_some_and(|top| gap.overlaps() || !top.faces(gap.normal))
                {
                    return;
                }
                let mut hit = hit(question, ColliderKey::of(&found, &piece), &gap);
                hit.distance = gone as f32;
                if form.is_none() && hit.inside {
                    hit.point = question.pose.pos;
                }
                // Where two pieces join, one is met on its face and the other at its edge, which
                // always faces the ray more squarely.
                let rank =
                    (hit.distance, hit.id, hit.scope, -hit.depth, -dir.dot(gap.normal) as f32);
                if best.is_none_or(|(best, _)| rank < best) {
                    best = Some((rank, hit));
                    // A little further, for those that tie.
                    length.set(length.get().min(gone * (1.0 + 1e-6)));
                }
            });
        });
    }
    Ok(best.map(|(_, hit)| hit))
}

/// Visits what a form overlaps: the deepest overlap with each Collider, or with each of its cells.
fn overlaps(
    world: &World,
    question: &Question,
    (own, probe): Boxed,
    mut visit: impl FnMut(ColliderKey, Gap),
) {
    world.near(probe, 0.0, &mut |found| {
        if !meets(question, &found) {
            return;
        }
        let mut deepest: Option<(ColliderKey, Gap)> = None;
        world.placed(&found).visit(probe, &mut |piece| {
            own.visit(Probe::still(piece.convex.bounds()), &mut |mine| {
                let gap = gap(&mine.convex, DVec3::ZERO, &piece.convex);
                let name = ColliderKey {
                    cell: piece.cell.or(mine.cell),
                    ..ColliderKey::of(&found, &piece)
                };
                if !gap.overlaps() {
                    return;
                }
                if let Some((done, gap)) = deepest.take_if(|(last, _)| *last != name) {
                    visit(done, gap);
                }
                if deepest.is_none_or(|(_, deepest)| gap.width < deepest.width) {
                    deepest = Some((name, gap));
                }
            });
        });
        deepest.into_iter().for_each(|(name, gap)| visit(name, gap));
    });
}

fn overlap(world: &World, question: &Question, own: Boxed) -> Vec<Hit> {
    let mut hits = Vec::new();
    overlaps(world, question, own, |name, gap| hits.push(hit(question, name, &gap)));
    let key = |hit: &Hit| (hit.id, hit.scope, hit.cell.map(|cell| (cell.y, cell.x)));
    hits.compact_sort_by(|a, b| key(a).cmp(&key(b)).then(b.depth.total_cmp(&a.depth)));
    hits.dedup_by(|a, b| key(a) == key(b) && a.id != Id::NONE);
    hits
}

/// What the owners of some questions touch: the deepest overlap of each pair, sorted.
pub fn contacts(world: &World, questions: &[&Question]) -> Vec<Contact> {
    let mut contacts = Vec::new();
    for question in questions.iter().filter(|question| question.owner != Id::NONE) {
        let mine = (question.owner, question.scope);
        world.find(mine, &mut |own| {
            let is_asked = own.solid.flat == question.flat;
            let (true, Ok(own)) = (is_asked, boxed(world.placed(&own))) else { return };
            overlaps(world, question, own, |name, gap| {
                let theirs = (name.id, name.scope);
                let (a, b, normal) = if mine < theirs {
                    (mine, theirs, -gap.normal)
                } else {
                    (theirs, mine, gap.normal)
                };
                let mut contact = Contact::default();
                ((contact.a, contact.scope_a), (contact.b, contact.scope_b)) = (a, b);
                contact.point = (gap.point + gap.normal * (gap.width * 0.5)).as_vec3();
                (contact.normal, contact.depth) = (normal.as_vec3(), -gap.width as f32);
                contact.cell = name.cell;
                contacts.push(contact);
            });
        });
    }
    let key = |it: &Contact| (it.a, it.b, it.scope_a, it.scope_b);
    contacts.compact_sort_by(|a, b| key(a).cmp(&key(b)).then(b.depth.total_cmp(&a.depth)));
    // Scenery has no ids to tell the floor from the wall by, so only repeats of it are dropped.
    contacts.dedup_by(|a, b| key(a) == key(b) && (a.b != Id::NONE || a == b));
    contacts
}
