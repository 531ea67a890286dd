//! Finds what each view can see.
//!
//! `jobs` cuts the work into three kinds, each of which fills a `visible_set` for every view:
//!
//! - a `chunk` of the Scene's moving Draws, or of one of its Instances;
//! - an `octree_search` through the `octree` in the `static_batch` of each Shared;
//! - the `custom_nodes`.
//!
//! `view_test` holds what a view tests a part against; a new rule of visibility goes there.
//! `volume` is the frustum with its scalar tests, and `spheres` tests many bounding spheres at once
//! with SIMD.

pub(crate) mod chunk;
pub(crate) mod custom_nodes;
pub(crate) mod jobs;
pub(crate) mod octree;
mod octree_search;
mod spheres;
pub(crate) mod static_batch;
pub(crate) mod view_test;
pub(crate) mod visible_set;
pub(crate) mod volume;
