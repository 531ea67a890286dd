//! What both kinds of Physics are, and the order of a step.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use kineo_core::collision::Space;
use kineo_core::collision::results::space;
use kineo_core::collision::shape::Form;
use kineo_core::serial::digest::Hashed;
use kineo_core::{Colliders, Id, Mesh, Pose};

use super::stored::Kept;
use crate::contact::BodyContact;
use crate::geometry::Geometry;
use crate::is_in_range;
use crate::joint::data::JointData;
use crate::obstacles::{Lister, Listing};
use crate::state::{Events, Settings, State};

/// A body that may have changed. Without parts it is gone, or cannot be simulated.
pub struct Edit {
    pub id: Id,
    pub parts: Option<Vec<(Geometry, Pose)>>,
}

/// rapier's copy of a world.
pub trait Solve: Clone + Default {
    const FLAT: bool;

    /// Whether a step would change nothing, if no body or joint has been edited.
    fn is_idle(&self, listing: &Listing) -> bool;
    /// Unless nothing had to move, it gives the bodies whose numbers overflowed.
    fn step(
        &mut self,
        state: &mut State,
        edits: &[Edit],
        listing: &Listing,
        dt: f32,
    ) -> Option<Vec<Id>>;
    /// All, or those of one body or Collider, sorted.
    fn contacts(&self, of: Option<Id>) -> Vec<BodyContact>;
    fn save(&self) -> Option<Arc<[u8]>>;
    fn load(bytes: Arc<[u8]>) -> Option<Self>;
    /// About how much memory it has.
    fn bytes(&self) -> u64;
}

#[derive(Clone)]
pub struct World<S> {
    pub state: Arc<Hashed<State>>,
    pub solver: Arc<Hashed<Kept<S>>>,
    // No result depends on the rest.
    lister: Lister,
    has_moved: bool,
    /// The meshes that bodies have, each with its hash if it is loaded.
    meshes: BTreeMap<u64, (Mesh, Option<u64>)>,
}

fn hash_of_mesh(mesh: Mesh, space: Option<&dyn Space>) -> Option<u64> {
    Some(space?.mesh(&Form::MeshHull { mesh, scale: glam::Vec3::ONE })?.hash())
}

impl<S: Solve> World<S> {
    pub fn new(state: State, solver: S) -> World<S> {
        let (state, solver) = (Arc::new(state.into()), Arc::new(Kept(solver).into()));
        World { state, solver, lister: Lister::default(), has_moved: true, meshes: BTreeMap::new() }
    }

    pub fn state_mut(&mut self) -> &mut State {
        Arc::<Hashed<State>>::make_mut(&mut self.state)
    }

    pub fn settings_mut(&mut self) -> &mut Settings {
        let state = self.state_mut();
        state.edit_all();
        state.is_edited = true;
        &mut state.settings
    }

    pub fn joints_mut(&mut self) -> &mut BTreeMap<Id, JointData> {
        let state = self.state_mut();
        state.is_edited = true;
        &mut state.joints
    }

    pub fn step(&mut self, colliders: &Colliders, dt: f32) {
        let space = space(colliders);
        let warn =
            |code, message| space.into_iter().for_each(|it| it.warn(code, String::clone(&message)));
        if self.state.events != Events::default() {
            self.state_mut().events = Events::default();
        }
        let Settings { gravity, units_per_meter, substeps } = self.state.settings;
        let are_sound = is_in_range(gravity)
            && (1e-6..=1e6).contains(&units_per_meter)
            && (1..=256).contains(&substeps);
        if !(are_sound && dt.is_finite()) {
            let message = "a Physics stands still: its dt and gravity must be finite, its units per \
                meter from 1e-6 to 1e6, and its substeps from 1 to 256";
            warn("invalid-physics", message.into());
        }
        if !(are_sound && dt.is_finite() && dt > 0.0) {
            return self.state_mut().drop_forces();
        }
        if self.meshes.values().any(|(mesh, hash)| hash_of_mesh(*mesh, space) != *hash) {
            self.meshes.clear();
            self.state_mut().edit_all();
        }
        let is_edited = self.state.is_edited || !self.state.edited.is_empty();
        let edits = if is_edited { self.check(space, &warn) } else { Vec::new() };
        if std::mem::take(&mut self.has_moved) || is_edited {
            self.lister.follow(&self.state, dt);
        }
        let listing = space
            .map_or_else(Listing::default, |it| self.lister.list(&self.state, it, S::FLAT, dt));
        if !is_edited && self.solver.0.is_idle(&listing) {
            return;
        }
        let state = &mut **Arc::make_mut(&mut self.state);
        let Some(spoiled) = Arc::make_mut(&mut self.solver).0.step(state, &edits, &listing, dt)
        else {
            return;
        };
        self.has_moved = true;
        for id in spoiled {
            state.edited.insert(id);
            warn(
                "invalid-body",
                format!(
                    "the body {id:?} is stopped: its motion became infinite; look for a huge force"
                ),
            );
        }
    }

    /// Looks up the edited bodies' geometry, and leaves out or drops what cannot be simulated.
    fn check(
        &mut self,
        space: Option<&dyn Space>,
        warn: &dyn Fn(&'static str, String),
    ) -> Vec<Edit> {
        let state = &mut **Arc::make_mut(&mut self.state);
        state.refile();
        let edits = std::mem::take(&mut state.edited).into_iter().filter_map(|id| {
            let body = state.update(id)?;
            for (form, _) in body.forms() {
                if let Form::Mesh { mesh, .. } | Form::MeshHull { mesh, .. } = *form {
                    self.meshes.entry(mesh.into()).or_insert_with(|| (mesh, hash_of_mesh(mesh, space)));
                }
            }
            let checked = body.check(space).map_err(|cause| {
                warn("invalid-body", format!("the body {id:?} is left out of the physics: {cause}"));
            });
            let (parts, reach) = checked.ok().unzip();
            let (mass, count) = (body.settings.mass, body.pushes.len());
            body.pushes.retain(|push| reach.is_some() && push.is_sound(mass));
            if reach.is_some() && body.pushes.len() < count {
                warn("invalid-body", format!("a force or an impulse on the body {id:?} is ignored: it is NaN, infinite or too great"));
            }
            body.reach = reach;
            Some(Edit { id, parts })
        });
        let edits = edits.collect();
        if state.is_edited || state.joints.values().any(|joint| !joint.is_attached) {
            check_joints(state, warn);
        }
        edits
    }
}

fn check_joints(state: &mut State, warn: &dyn Fn(&'static str, String)) {
    let mut joints = std::mem::take(&mut state.joints);
    joints.retain(|id, joint| {
        let poses = joint.bodies.map(|body| state.pose_of(body).ok_or(body));
        let cause = match (joint.check(), poses) {
            (Err(cause), _) => cause.to_owned(),
            (_, [Err(body), _] | [_, Err(body)]) => {
                format!("there is no body {body:?}; to join a body to the level, use Id::NONE")
            }
            (_, [Ok(own), Ok(other)]) => {
                let is_placed = |pose: Pose| is_in_range(pose.pos) && pose.rot.is_finite();
                if !joint.is_attached && is_placed(own) && is_placed(other) {
                    joint.attach([own, other]);
                }
                return true;
            }
        };
        let pose = poses[0].ok().filter(|_| joint.is_attached).unwrap_or(Pose::IDENTITY);
        let anchor = pose.compose(joint.frames[0]).pos;
        warn("invalid-joint", format!("the joint {id:?} at {anchor:.2} is removed: {cause}"));
        false
    });
    state.joints = joints;
}

impl<S> PartialEq for World<S> {
    fn eq(&self, other: &Self) -> bool {
        self.state == other.state
    }
}

impl<S> fmt::Debug for World<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("World");
        fields.field("gravity", &self.state.settings.gravity).field("bodies", &self.state.bodies());
        fields.field("joints", &self.state.joints.values()).finish_non_exhaustive()
    }
}
