//! Path finding and crowds. Everything here is a plain value for a game's Model, with no threads and
//! no state outside it.
//!
//! A `grid` and a `mesh` each find a `path`. A `crowd` walks on either. All work is done as seen from
//! above, in the `plane`: a 3D point's x and z, or a 2D point's x and y.

mod crowd;
mod error;
mod grid;
mod mesh;
mod path;
mod plane;

pub use crowd::agent::{Agent, Agent2d, AgentStatus};
pub use crowd::{Crowd, Crowd2d};
pub use error::NavError;
pub use grid::NavGrid;
pub use grid::flow_field::FlowField;
pub use mesh::link::{NavLink, NavLink2d};
pub use mesh::settings::NavSettings;
pub use mesh::{NavMesh, NavMesh2d};
pub use path::{NavPath, NavPath2d};

/// Lets a type be kept in a `Hashed`.
macro_rules! large {
    ($kind:ty) => {
        impl kineo_core::serial::digest::Large for $kind {
            fn fresh_digest(&self) -> Result<kineo_core::serial::digest::Digest, String> {
                kineo_core::serial::digest::digest(self)
            }
        }
    };
}

pub(crate) use large;
