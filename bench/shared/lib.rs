//! What both engines' sides of the benchmark compile. Bevy's is outside the workspace, and takes
//! these files by their paths.

#![allow(missing_docs)]

pub mod placement;
pub mod timing;
