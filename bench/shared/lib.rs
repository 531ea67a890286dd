//! What every side of the benchmark compiles. Bevy's and the other peers' are outside the workspace,
//! and take these files by their paths.

#![allow(missing_docs)]

pub mod placement;
pub mod routes;
pub mod timing;
pub mod varied;
pub mod worlds;
