//! The Graph: a retained tree of entities that is still a plain value, and its scene files as text.
//!
//! It does no I/O and starts no thread. Games use it through the `kineo` crate.
//!
//! - `graph` holds the nodes in the copy-on-write collections of `store`; `slots` and `children`
//!   keep its indexes and lists.
//! - `tree`, `sequence` and `prefab` change the tree, each through one `change`, which runs the
//!   hooks and can be undone. `edit` changes one entity, and `step` runs the behaviours.
//!   `references` makes the references in a copy follow it.
//! - `motion` knows which nodes move. `view` and `place` turn entities into Nodes, and `still`
//!   keeps those of the others from call to call.
//! - `file` reads and writes scene files by way of `json`, `load` brings in their prefabs, `model`
//!   makes entities of a glTF's nodes, and `snapshot` is the whole Graph through serde.

mod behaviour;
pub mod builtin;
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
