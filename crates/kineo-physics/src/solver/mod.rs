//! rapier's copy of a world. This folder is compiled for 3D and for 2D, and takes what differs from
//! the module above it.
//!
//! A step makes the copy's `bodies`, `joints` and `obstacles` agree with ours, adds the forces of
//! `vehicles` and `characters`, has rapier move it with our `hooks`, and reads back the result and the
//! `contacts`. `tunnelling` guards fast bodies, and `sleep` slow ones. A `snapshot` stores it all without
//! its `shapes`.

mod bodies;
mod characters;
mod contacts;
mod hooks;
mod joints;
mod obstacles;
mod shapes;
mod sleep;
mod snapshot;
mod tunnelling;
mod vehicles;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::IVec2;
use kineo_core::Id;
use serde::{Deserialize, Serialize};

use self::contacts::{Changes, Touching};
use self::hooks::Hooks;
use self::shapes::Shapes;
pub(super) use self::shapes::round_shape;
use super::rapier::prelude as r;
use super::{FLAT, angular, our_angular, our_rotation, our_vector, rotation, vector};
use crate::contact::BodyContact;
use crate::obstacles::Listing;
use crate::state::{Settings, State};
use crate::world::{Edit, Solve};

fn pose(ours: kineo_core::Pose) -> r::Pose {
    r::Pose::from_parts(vector(ours.pos), rotation(ours.rot))
}

fn our_pose(pose: &r::Pose) -> kineo_core::Pose {
    kineo_core::Pose::new(our_vector(pose.translation), our_rotation(pose.rotation))
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Sets {
    islands: r::IslandManager,
    broad_phase: r::BroadPhaseBvh,
    narrow_phase: r::NarrowPhase,
    bodies: r::RigidBodySet,
    colliders: r::ColliderSet,
    joints: r::ImpulseJointSet,
    multibodies: r::MultibodyJointSet,
    soft_bodies: r::SoftBodySet,
}

/// rapier's scratch memory. It caches joints by a counter that two clones could both reach, so each
/// clone starts with none.
#[derive(Default)]
struct Scratch(Box<(r::PhysicsPipeline, r::CCDSolver)>);

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Scratch::default()
    }
}

impl Sets {
    fn step(
        &mut self,
        scratch: &mut Scratch,
        settings: &Settings,
        dt: f32,
        hooks: &dyn r::PhysicsHooks,
        events: &dyn r::EventHandler,
    ) {
        let mut parameters = r::IntegrationParameters {
            dt,
            length_unit: settings.units_per_meter,
            num_solver_iterations: settings.substeps as usize,
            normalized_max_linear_velocity: 1e4,
            ..Default::default()
        };
        // rapier's contacts are springs that suit 240 substeps a second. More allow stiffer ones.
        let stiffer = (settings.substeps as f32 / dt / 240.0).clamp(1.0, 4.0);
        parameters.contact_softness.natural_frequency *= stiffer;
        parameters.static_contact_softness.natural_frequency *= stiffer;
        let (pipeline, ccd) = &mut *scratch.0;
        pipeline.step(
            vector(settings.gravity),
            &parameters,
            &mut self.islands,
            &mut self.broad_phase,
            &mut self.narrow_phase,
            &mut self.bodies,
            &mut self.colliders,
            &mut self.joints,
            &mut self.multibodies,
            &mut self.soft_bodies,
            ccd,
            hooks,
            events,
        );
    }

    /// With its colliders and joints.
    fn remove(&mut self, body: r::RigidBodyHandle) {
        let Sets { islands, bodies, colliders, joints, multibodies, soft_bodies, .. } = self;
        bodies.remove(body, islands, colliders, joints, multibodies, soft_bodies, true);
    }
}

/// What one of rapier's colliders stands for.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Tag {
    id: Id,
    scope: Id,
    geometry: u64,
    is_body: bool,
    is_character: bool,
    one_way: bool,
    /// Those of its first parts, if it is a block of a tile map.
    cells: Option<Arc<[IVec2]>>,
}

/// By the collider's place in its set.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Tags(Vec<Tag>);

impl Tags {
    fn of(&self, collider: r::ColliderHandle) -> &Tag {
        &self.0[collider.into_raw_parts().0 as usize]
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Solver {
    sets: Sets,
    settings: Option<Settings>,
    tags: Tags,
    bodies: BTreeMap<Id, bodies::Link>,
    joints: BTreeMap<Id, joints::Link>,
    /// What joints to the world hold on to.
    anchor: Option<r::RigidBodyHandle>,
    obstacles: Vec<obstacles::Link>,
    vehicles: BTreeSet<Id>,
    touching: Touching,
    watch: sleep::Watch,
    /// Those that were awake after the last step, or have been changed since.
    awake: Vec<r::RigidBodyHandle>,
    /// Those that have forces on them.
    forced: Vec<r::RigidBodyHandle>,
    #[serde(skip)]
    shapes: Shapes,
    #[serde(skip)]
    scratch: Scratch,
    /// What it was read from, until it has its shapes again.
    #[serde(skip)]
    snapshot: Option<Arc<[u8]>>,
}

impl Solver {
    fn attach(&mut self, collider: r::ColliderBuilder, body: r::RigidBodyHandle, tag: Tag) {
        let collider = collider
            .density(0.0)
            .friction_combine_rule(r::CoefficientCombineRule::Min)
            .restitution_combine_rule(r::CoefficientCombineRule::Max);
        let handle = self.sets.colliders.insert_with_parent(collider, body, &mut self.sets.bodies);
        let at = handle.into_raw_parts().0 as usize;
        if self.tags.0.len() <= at {
            self.tags.0.resize(at + 1, Tag::default());
        }
        self.tags.0[at] = tag;
    }

    fn add_force(&mut self, body: r::RigidBodyHandle, force: glam::Vec3, torque: glam::Vec3) {
        self.sets.bodies[body].add_force(vector(force), false);
        self.sets.bodies[body].add_torque(angular(torque), false);
        self.forced.push(body);
    }

    fn clear_forces(&mut self) {
        for body in std::mem::take(&mut self.forced) {
            if let Some(body) = self.sets.bodies.get_mut(body) {
                body.reset_forces(false);
                body.reset_torques(false);
            }
        }
    }
}

fn groups(layers: u32, mask: u32) -> r::InteractionGroups {
    let [layers, mask] = [layers, mask].map(r::Group::from_bits_retain);
    r::InteractionGroups::new(layers, mask, r::InteractionTestMode::And)
}

impl Solve for Solver {
    const FLAT: bool = FLAT;

    fn is_idle(&self, listing: &Listing) -> bool {
        let placed = listing.obstacles.iter().map(|it| &it.placed);
        self.awake.is_empty()
            && listing.presses.is_empty()
            && self.obstacles.iter().map(|it| &it.placed).eq(placed)
    }

    fn step(
        &mut self,
        state: &mut State,
        edits: &[Edit],
        listing: &Listing,
        dt: f32,
    ) -> Option<Vec<Id>> {
        self.restore_shapes(edits, listing);
        let was_idle = self.is_idle(listing);
        self.clear_forces();
        let drowsy = std::mem::take(&mut self.watch.drowsy);
        let mut is_changed = self.sync_bodies(state, edits);
        if std::mem::take(&mut state.is_edited) || is_changed {
            is_changed |= self.sync_joints(state);
        }
        if was_idle && !is_changed {
            return None;
        }
        let settings = state.settings;
        self.sync_obstacles(listing, &settings, dt);
        if !drowsy.is_empty() {
            self.settle_drowsy(state, drowsy);
        }
        self.watch_heaps(state, dt);
        let changes = Changes::default();
        self.press(listing, &settings, dt);
        self.drive(state, dt);
        let fast = self.watch_fast_bodies(&settings, dt);
        let loads = self.before_joints(state);
        let hooks = Hooks { tags: &self.tags, settings: &settings, dt };
        self.sets.step(&mut self.scratch, &settings, dt, &hooks, &changes);
        let spoiled = self.read_bodies(state);
        self.put_back(state, &fast);
        self.read_joints(state, &loads, dt);
        self.read_contacts(state, changes);
        Some(spoiled)
    }

    fn contacts(&self, of: Option<Id>) -> Vec<BodyContact> {
        self.list_contacts(of)
    }

    fn save(&self) -> Option<Arc<[u8]>> {
        self.to_snapshot()
    }

    fn load(bytes: Arc<[u8]>) -> Option<Solver> {
        Solver::from_snapshot(bytes)
    }

    fn bytes(&self) -> u64 {
        let pairs = self.sets.narrow_phase.contact_pairs().size_hint().0;
        (self.sets.colliders.len() * 1024 + pairs * 768) as u64
    }
}
