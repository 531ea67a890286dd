//! Which 3D lights reach each part of a view, and the views that cast their shadows.
//!
//! `clusters` assigns Points and Spots to the cells of a view. `shadow_views` makes the Sun's
//! cascades and the faces of Points and Spots, and `depth_range` measures the depths that an
//! orthographic camera's cascades must cover. 2D lights are in `sprites`.

pub(crate) mod clusters;
pub(crate) mod depth_range;
pub(crate) mod shadow_views;
