//! Each Shape as convex pieces, placed in the world.

pub(crate) mod convex;
pub(crate) mod pieces;
pub(crate) mod placement;
