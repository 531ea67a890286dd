//! What can be wrong with a Collider, a Query or a Character, and the words for it.

use std::collections::BTreeSet;
use std::sync::Mutex;

use glam::Vec3;
use kineo_assets::Library;
use kineo_core::collision::motion::Motion;
use kineo_core::scene::id::hash_name;
use kineo_core::{Id, Mesh, Pose, Warnings};

use crate::broad_phase::cache::locked;

/// No size or coordinate may be greater.
pub const FURTHEST: f32 = 1e9;

/// More than the Warnings would tell.
const MOST_KEPT: usize = 1000;

/// Why something takes no part in collisions.
#[derive(Clone, Copy, Debug)]
pub enum Fault {
    /// In this field.
    NotFinite(&'static str),
    /// With what to give it instead.
    EmptyShape(&'static str),
    UnknownMesh(Mesh),
    NoDirection,
    /// A Character's `max_slope` is past a right angle.
    Slope,
    TooLarge,
}

#[inline]
pub fn is_in_range(vector: Vec3) -> bool {
    vector.abs().element_sum() <= FURTHEST
}

#[inline]
pub fn check(field: &'static str, vector: Vec3) -> Result<(), Fault> {
    if is_in_range(vector) { Ok(()) } else { Err(Fault::NotFinite(field)) }
}

#[inline]
pub fn check_pose(pose: Pose, motion: Option<&Motion>) -> Result<(), Fault> {
    check("pos", pose.pos)?;
    if !pose.rot.is_finite() {
        return Err(Fault::NotFinite("rotation"));
    }
    motion.map_or(Ok(()), |it| check("velocity", it.velocity).and(check("spin", it.spin)))
}

/// Faults are found while `step` asks, when the Warnings are not at hand, so they wait here.
#[derive(Default)]
pub struct Faults(Mutex<Kept>);

#[derive(Default)]
struct Kept {
    seen: BTreeSet<(&'static str, u64)>,
    waiting: Vec<(&'static str, u64, Fault, String)>,
    relayed: Vec<(&'static str, u64, String)>,
}

impl Faults {
    /// Notes a fault in a `kind` of thing. `place` says where it is, after its kind.
    #[cold]
    pub fn note(&self, fault: Fault, kind: &str, id: Id, place: impl FnOnce() -> String) {
        let of_thing = u64::from(id) ^ hash_name(kind);
        let (code, cause) = match fault {
            Fault::NotFinite(_) => ("not-finite", of_thing),
            Fault::EmptyShape(_) => ("empty-shape", of_thing),
            Fault::UnknownMesh(mesh) => ("unknown-mesh", u64::from(mesh)),
            Fault::NoDirection => ("query-without-direction", of_thing),
            Fault::Slope => ("slope-out-of-range", of_thing),
            Fault::TooLarge => ("too-many-colliders", 0),
        };
        let mut kept = locked(&self.0);
        if kept.seen.len() < MOST_KEPT && kept.seen.insert((code, cause)) {
            let id = if id == Id::NONE { String::new() } else { format!(", {id:?},") };
            kept.waiting.push((code, cause, fault, format!("the {kind}{}{id}", place())));
        }
    }

    /// Notes a warning that another crate has worded.
    pub fn relay(&self, code: &'static str, message: String) {
        let (cause, mut kept) = (hash_name(&message), locked(&self.0));
        if kept.seen.len() < MOST_KEPT && kept.seen.insert((code, cause)) {
            kept.relayed.push((code, cause, message));
        }
    }

    pub fn tell(&self, library: &Library, warnings: &mut Warnings) {
        for (code, cause, message) in std::mem::take(&mut locked(&self.0).relayed) {
            warnings.warn(code, cause, || message);
        }
        for (code, cause, fault, thing) in std::mem::take(&mut locked(&self.0).waiting) {
            let reason = match fault {
                Fault::NotFinite(field) => format!(
                    "its {field} is NaN, infinite or past {FURTHEST:e}; look for a division by \
                     zero, or a zero vector that was normalised"
                ),
                Fault::EmptyShape(fix) => format!("its Shape is empty; give it {fix}"),
                Fault::UnknownMesh(mesh) => {
                    library.warn_unknown(code, mesh.into(), &|| thing.clone(), warnings);
                    continue;
                }
                Fault::NoDirection => "its dir is zero; give it the way to go".into(),
                Fault::Slope => {
                    "its max_slope is past a right angle; in 3D, give it in radians".into()
                }
                Fault::TooLarge => {
                    "it is past the limit on a Scene's Nodes, or on their nesting".into()
                }
            };
            warnings.warn(code, cause, || format!("{thing} is left out of collisions: {reason}"));
        }
    }
}
