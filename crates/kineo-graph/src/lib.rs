//! The Graph: a retained tree of entities that is still a plain value, and its scene files as text.
//!
//! It does no I/O and starts no thread. Games use it through the `kineo` crate.
//!
//! - `tree`: the [`Graph`], its entities and containers, and the operations that change them.
//! - `transform`: the parts that an entity's transform is made of.
//! - `behaviour`: the [`Behaviour`] trait, and the step that runs it. `builtin` has the engine's
//!   own behaviours, and `factory` makes registered types from stored data.
//! - `view`: turns entities into a Scene's Nodes, and caches those of static entities.
//! - `storage`: the copy-on-write collections that a Graph is made of, and its snapshots.
//! - `scene_file`: reads and writes scene files, and imports glTF's nodes and Tristeon's scenes.
//! - `editing`: what the editor needs besides.

mod behaviour;
pub mod builtin;
#[doc(hidden)]
pub mod editing;
mod error;
#[doc(hidden)]
pub mod factory;
mod scene_file;
mod storage;
mod transform;
mod tree;
mod view;

pub use behaviour::Behaviour;
pub use behaviour::step::Step;
pub use error::{GraphError, GraphErrorKind};
pub use scene_file::{UNKNOWN_BUILT_IN, read as read_scene, tristeon};
pub use transform::Transform;
pub use transform::part::Part;
pub use tree::change::{Event, EventKind, Hook};
pub use tree::container::{Container, ContainerKind, CustomContainer};
pub use tree::entity::Entity;
pub use tree::graph::Graph;
pub use tree::handle::{Handle, InstanceId};
pub use view::View;
