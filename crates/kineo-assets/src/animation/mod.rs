//! Clips, and the poses that they give a mesh.

pub mod clip;
pub(crate) mod pose;
