//! Finds what each view can see.
//!
//! `jobs` cuts the work into three kinds, each of which fills a `visible_set`: a `chunk` of moving
//! Draws, an `octree_search` through the `static_batch` of each Shared, and the `custom_nodes`.

pub(crate) mod chunk;
pub(crate) mod custom_nodes;
pub(crate) mod jobs;
pub(crate) mod octree;
pub(crate) mod octree_search;
pub(crate) mod spheres;
pub(crate) mod static_batch;
pub(crate) mod view_test;
pub(crate) mod visible_set;
pub(crate) mod volume;
