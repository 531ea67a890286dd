//! A world of bodies, as a game uses it. `step` has what both kinds share, `stored` its place in a
//! save, `graph` its ties to entities, and `lines` its debug view.

pub mod graph;
mod lines;
mod step;
mod stored;

use std::convert::identity;

use glam::{Vec2, Vec3};
use kineo_core::{Colliders, Id, Line, Node};
use kineo_graph::Graph;
use kineo_graph::builtin::{RigidBody2dBehaviour, RigidBodyBehaviour};
use serde::{Deserialize, Serialize};

use self::step::World;
pub use self::step::{Edit, Solve};
use crate::body::data::Body;
use crate::contact::{BodyContact, flat};
use crate::plane::lift;
use crate::state::{Settings, State};
use crate::{Joint, Joint2d, RigidBody, RigidBody2d, plane, space};

impl<S: Solve> World<S> {
    /// With their joints.
    fn remove(&mut self, ids: &[Id]) -> Option<Body> {
        ids.iter().find(|id| self.state.body(**id).is_some())?;
        let (state, gone) = (self.state_mut(), foldhash::HashSet::from_iter(ids.iter().copied()));
        state.unjoin(|id| id != Id::NONE && gone.contains(&id));
        ids.iter().fold(None, |_, id| state.remove(*id))
    }
}

macro_rules! physics {
    (
        $(#[$doc:meta])*
        $physics:ident, $solver:ty, $body:ident, $joint:ident, $behaviour:ident, $units:literal,
        $vector:ty: $lift:path, $lower:path, $flatten:path
    ) => {
        $(#[$doc])*
        ///
        /// Keep it in the Model. A clone is cheap, and a clone or a restored save goes on bit for bit
        /// as the original does.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $physics(World<$solver>);

        impl Default for $physics {
            fn default() -> Self {
                let settings = Settings { gravity: Vec3::Y * -9.81 * $units, units_per_meter: $units, substeps: 4 };
                $physics(World::new(State::new(settings), Default::default()))
            }
        }

        impl $physics {
            /// In units a second, each second. Use zero for a game that is seen from above. Default:
            #[doc = concat!("9.81 × ", $units, ", downwards.")]
            pub fn with_gravity(mut self, gravity: $vector) -> Self {
                self.set_gravity(gravity);
                self
            }

            /// The size of an everyday thing, such as a crate. It scales how far bodies may sink into each
            #[doc = concat!("other and how still they must be to sleep, and not gravity. Default: ", $units, ".")]
            pub fn with_units_per_meter(mut self, units: f32) -> Self {
                self.0.settings_mut().units_per_meter = units;
                self
            }

            /// The parts that each step is solved in, from 1 to 256. More keep long chains and heavy loads
            /// stiffer, and cost more. Default: 4.
            pub fn with_substeps(mut self, substeps: u32) -> Self {
                self.0.settings_mut().substeps = substeps;
                self
            }

            /// See [`with_gravity`](Self::with_gravity).
            pub fn gravity(&self) -> $vector {
                $lower(self.0.state.settings.gravity)
            }

            /// Changes gravity, which wakes every body.
            pub fn set_gravity(&mut self, gravity: $vector) {
                if gravity != self.gravity() {
                    self.0.settings_mut().gravity = $lift(gravity);
                }
            }

            /// Adds a body, in the place of any with its id.
            pub fn insert(&mut self, body: $body) {
                self.0.state_mut().insert(body.0);
            }

            /// Takes a body out, and removes its joints.
            pub fn remove(&mut self, id: impl Into<Id>) -> Option<$body> {
                self.0.remove(&[id.into()]).map($body)
            }

            /// Keeps only the bodies that `keep` picks, as for dropping those that have fallen off.
            pub fn retain(&mut self, mut keep: impl FnMut(&$body) -> bool) {
                let gone = Vec::from_iter(self.bodies().filter(|body| !keep(body)).map($body::id));
                self.0.remove(&gone);
            }

            /// The body with this id.
            pub fn body(&self, id: impl Into<Id>) -> Option<&$body> {
                self.0.state.body(id.into()).map($body::of)
            }

            /// The body with this id, to push or change.
            pub fn body_mut(&mut self, id: impl Into<Id>) -> Option<&mut $body> {
                let id = self.body(id)?.id();
                self.0.state_mut().edit(id).map($body::of_mut)
            }

            /// All the bodies, oldest first until one is removed; the last then takes its place.
            pub fn bodies(&self) -> impl ExactSizeIterator<Item = &$body> {
                self.0.state.bodies().iter().map($body::of)
            }

            /// All the bodies, to push or change. The next step looks at each, but wakes only those that
            /// were changed.
            pub fn bodies_mut(&mut self) -> impl ExactSizeIterator<Item = &mut $body> {
                self.0.state_mut().edit_all().iter_mut().map($body::of_mut)
            }

            /// Adds a joint, in the place of any with its id. Its bodies must be there by the next step.
            pub fn insert_joint(&mut self, joint: $joint) {
                self.0.joints_mut().insert(joint.id(), joint.0);
            }

            /// Takes a joint out.
            pub fn remove_joint(&mut self, id: impl Into<Id>) -> Option<$joint> {
                let id = self.joint(id)?.id();
                self.0.joints_mut().remove(&id).map($joint)
            }

            /// The joint with this id, unless it has broken.
            pub fn joint(&self, id: impl Into<Id>) -> Option<&$joint> {
                self.0.state.joints.get(&id.into()).map($joint::of)
            }

            /// The joint with this id, to work its motor.
            pub fn joint_mut(&mut self, id: impl Into<Id>) -> Option<&mut $joint> {
                let id = self.joint(id)?.id();
                self.0.joints_mut().get_mut(&id).map($joint::of_mut)
            }

            /// All the joints, by id.
            pub fn joints(&self) -> impl ExactSizeIterator<Item = &$joint> {
                self.0.state.joints.values().map($joint::of)
            }

            /// Moves the bodies for `dt` seconds. Call it once a step, with `results.colliders()`: all of
            /// those that are not a body's are in the bodies' way.
            pub fn step(&mut self, colliders: &Colliders, dt: f32) {
                self.0.step(colliders, dt);
            }

            #[doc = concat!("[`step`](Self::step), with a body for each `", stringify!($behaviour), "` in the")]
            /// Graph's scene, under its entity's id. Each moves its entity, and is moved, changed or
            /// removed with it. Use one Graph with a Physics.
            pub fn step_graph(&mut self, graph: &mut Graph, colliders: &Colliders, dt: f32) {
                self.0.step_graph::<$behaviour>(graph, colliders, dt);
            }

            /// The bodies' Colliders. Put them in the Scene, for Queries and Characters to meet. They are
            /// not drawn.
            pub fn nodes(&self) -> Vec<Node> {
                self.0.state.nodes(<$solver>::FLAT)
            }

            /// Its joints, contacts and wheels, for `Scene::with_lines`. `DebugView::Colliders` shows the
            /// bodies.
            pub fn lines(&self) -> Vec<Line> {
                lines::lines(&self.0.state, &self.0.solver.0.contacts(None))
            }

            /// The contacts that began in the last step, sorted by `a` and then `b`.
            pub fn began(&self) -> Vec<BodyContact<$vector>> {
                self.0.state.events.began.iter().copied().map($flatten).collect()
            }

            /// The contacts that ended in the last step, also because one of the two was removed.
            pub fn ended(&self) -> Vec<BodyContact<$vector>> {
                self.0.state.events.ended.iter().copied().map($flatten).collect()
            }

            /// All that touched in the last step, sorted by `a` and then `b`.
            pub fn contacts(&self) -> Vec<BodyContact<$vector>> {
                self.0.solver.0.contacts(None).into_iter().map($flatten).collect()
            }

            /// The [contacts](Self::contacts) of one body or Collider. For a body, no others are looked at.
            pub fn contacts_of(&self, id: impl Into<Id>) -> Vec<BodyContact<$vector>> {
                self.0.solver.0.contacts(Some(id.into())).into_iter().map($flatten).collect()
            }

            /// The joints that broke in the last step, by id.
            pub fn broken(&self) -> Vec<$joint> {
                self.0.state.events.broken.iter().cloned().map($joint).collect()
            }
        }
    };
}

physics! {
    /// Rigid bodies and their joints, in metres unless you say otherwise.
    Physics, space::solver::Solver, RigidBody, Joint, RigidBodyBehaviour, 1.0,
    Vec3: identity, identity, identity
}

physics! {
    /// Rigid bodies and their joints in 2D, in pixels unless you say otherwise.
    Physics2d, plane::solver::Solver, RigidBody2d, Joint2d, RigidBody2dBehaviour, 100.0,
    Vec2: lift, Vec3::truncate, flat
}
