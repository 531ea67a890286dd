//! Which lights reach each part of a view, and the views that cast their shadows.

pub(crate) mod clusters;
pub(crate) mod depth_range;
pub(crate) mod shadow_views;
