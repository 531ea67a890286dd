//! What keeps a large Scene cheap to build and to walk.
//!
//! `vec_pool` reuses an old Scene's lists, `rare_fields` keeps seldom-set fields out of a Node, and
//! `prefetch` loads memory into the cache before it is read. `sort` keeps the code small.

pub mod prefetch;
pub(crate) mod rare_fields;
pub mod sort;
pub mod vec_pool;
