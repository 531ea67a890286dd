//! Our own description of the bodies and joints, which does not depend on rapier.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use foldhash::HashMap;
use glam::Vec3;
use kineo_core::collision::collider::{BodyPart, of_body};
use kineo_core::serial::digest::{Digest, Large, digest};
use kineo_core::{Id, Node, Pose, Shared};
use serde::{Deserialize, Serialize};

use crate::body::data::Body;
use crate::contact::BodyContact;
use crate::joint::data::JointData;

/// The bodies whose Colliders are one Shared while all of them sleep.
const BATCH: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub gravity: Vec3,
    pub units_per_meter: f32,
    pub substeps: u32,
}

/// What happened in the last step.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Events {
    pub began: Vec<BodyContact>,
    pub ended: Vec<BodyContact>,
    pub broken: Vec<JointData>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct State {
    pub settings: Settings,
    bodies: Vec<Body>,
    pub joints: BTreeMap<Id, JointData>,
    pub events: Events,
    #[serde(skip)]
    index: HashMap<Id, usize>,
    /// For each batch, its Shared if it is all asleep.
    #[serde(skip)]
    batches: Vec<OnceLock<Option<Shared>>>,
    /// The bodies that the solver's copy may differ from. No result depends on how many more it lists.
    #[serde(skip)]
    pub edited: BTreeSet<Id>,
    /// Whether it may differ in anything else.
    #[serde(skip)]
    pub is_edited: bool,
}

impl PartialEq for State {
    fn eq(&self, other: &Self) -> bool {
        (self.settings, &self.bodies, &self.joints, &self.events)
            == (other.settings, &other.bodies, &other.joints, &other.events)
    }
}

impl Large for State {
    fn fresh_digest(&self) -> Result<Digest, String> {
        digest(self)
    }
}

impl State {
    pub fn new(settings: Settings) -> State {
        State {
            settings,
            bodies: Vec::new(),
            joints: BTreeMap::new(),
            events: Events::default(),
            index: HashMap::default(),
            batches: Vec::new(),
            edited: BTreeSet::new(),
            is_edited: true,
        }
    }

    /// Works out what serde skips.
    pub fn restore(&mut self) {
        std::mem::take(&mut self.bodies).into_iter().for_each(|body| self.insert(body));
        self.is_edited = true;
    }

    pub fn bodies(&self) -> &[Body] {
        &self.bodies
    }

    pub fn body(&self, id: Id) -> Option<&Body> {
        self.index.get(&id).map(|at| &self.bodies[*at])
    }

    /// A body's Pose, or the world's for `Id::NONE`.
    pub fn pose_of(&self, id: Id) -> Option<Pose> {
        if id == Id::NONE { Some(Pose::IDENTITY) } else { self.body(id).map(|body| body.pose) }
    }

    /// For a change that the solver knows of.
    #[inline]
    pub fn update(&mut self, id: Id) -> Option<&mut Body> {
        let at = *self.index.get(&id)?;
        self.batches[at / BATCH].take();
        Some(&mut self.bodies[at])
    }

    /// For a change that the solver must be told of.
    pub fn edit(&mut self, id: Id) -> Option<&mut Body> {
        self.edited.insert(id);
        self.update(id)
    }

    pub fn edit_all(&mut self) -> &mut [Body] {
        self.edited.extend(self.bodies.iter().map(|body| body.id));
        self.batches.fill(OnceLock::new());
        &mut self.bodies
    }

    /// Files anew each body that a game has overwritten with one of another id.
    pub fn refile(&mut self) {
        let is_misfiled = |id: &Id| self.body(*id).is_some_and(|body| body.id != *id);
        if self.edited.iter().any(is_misfiled) {
            self.index.clear();
            self.restore();
        }
        if self.is_edited && self.joints.iter().any(|(id, joint)| joint.id != *id) {
            let joints = std::mem::take(&mut self.joints).into_values();
            self.joints = joints.map(|joint| (joint.id, joint)).collect();
        }
    }

    /// A force lasts for one step, even one in which nothing moves.
    pub fn drop_forces(&mut self) {
        for at in self.edited.iter().filter_map(|id| self.index.get(id)) {
            self.bodies[*at].pushes.retain(|push| !push.is_force);
        }
    }

    pub fn insert(&mut self, body: Body) {
        match self.edit(body.id) {
            Some(old) => *old = body,
            None => {
                self.index.insert(body.id, self.bodies.len());
                self.bodies.push(body);
                self.resize_batches();
            }
        }
    }

    /// Leaves its joints.
    pub fn remove(&mut self, id: Id) -> Option<Body> {
        let concerned = [*self.index.get(&id)?, self.bodies.len() - 1];
        if concerned.iter().any(|at| self.index.get(&self.bodies[*at].id) != Some(at)) {
            self.refile();
        }
        self.edit(id)?;
        let at = self.index.remove(&id)?;
        let body = self.bodies.swap_remove(at);
        if let Some(moved) = self.bodies.get(at) {
            self.index.insert(moved.id, at);
        }
        self.resize_batches();
        Some(body)
    }

    fn resize_batches(&mut self) {
        self.batches.resize(self.bodies.len().div_ceil(BATCH), OnceLock::new());
        self.batches.last_mut().map(OnceLock::take);
    }

    /// Removes the joints of the bodies that `is_gone` picks.
    pub fn unjoin(&mut self, is_gone: impl Fn(Id) -> bool) {
        self.joints.retain(|_, joint| !joint.bodies.into_iter().any(&is_gone));
        self.is_edited = true;
    }

    /// The bodies' Colliders.
    pub fn nodes(&self, flat: bool) -> Vec<Node> {
        let mut nodes = Vec::new();
        for (bodies, batch) in self.bodies.chunks(BATCH).zip(&self.batches) {
            let still = || {
                let mut nodes = Vec::new();
                bodies.iter().all(|body| body.asleep).then_some(())?;
                bodies.iter().for_each(|body| add_colliders(body, flat, &mut nodes));
                Some(Shared::new(nodes))
            };
            match batch.get_or_init(still) {
                Some(shared) => nodes.push(shared.clone().into()),
                None => bodies.iter().for_each(|body| add_colliders(body, flat, &mut nodes)),
            }
        }
        nodes
    }
}

fn add_colliders(body: &Body, flat: bool, nodes: &mut Vec<Node>) {
    let (id, spin, layers, sensor) =
        (body.id, body.spin, body.settings.layers, body.settings.sensor);
    for (form, local) in body.forms() {
        let pose = if local == Pose::IDENTITY { body.pose } else { body.pose.compose(local) };
        let (form, velocity) = (form.clone(), body.velocity_at(pose.pos));
        nodes.push(of_body(BodyPart { id, form, pose, velocity, spin, layers, sensor, flat }));
    }
}
