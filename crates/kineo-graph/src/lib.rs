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
mod change;
mod children;
mod container;
mod edit;
mod entity;
mod error;
#[doc(hidden)]
pub mod factory;
mod file;
mod graph;
mod handle;
mod json;
mod load;
mod model;
mod motion;
mod part;
mod place;
mod placement;
mod prefab;
mod references;
mod sequence;
mod slots;
mod snapshot;
mod step;
mod still;
mod store;
mod transform;
mod tree;
mod view;

pub use behaviour::Behaviour;
pub use change::{Event, EventKind, Hook};
pub use container::{Container, ContainerKind, CustomContainer};
pub use entity::Entity;
pub use error::{GraphError, GraphErrorKind};
pub use file::{UNKNOWN_BUILT_IN, read as read_scene, tristeon};
pub use graph::Graph;
pub use handle::{Handle, InstanceId};
pub use part::Part;
pub use step::Step;
pub use transform::Transform;
pub use view::View;
