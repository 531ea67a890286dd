//! What keeps a large Scene cheap to build and to walk.
//!
//! `vec_pool` reuses an old Scene's lists, `rare_fields` keeps seldom-set fields out of a Node, and
//! `column` keeps them out of an instance. `prefetch` loads memory into the cache before it is used.
//! `sort` keeps the code small.

pub mod column;
pub mod prefetch;
pub(crate) mod rare_fields;
pub mod sort;
pub mod vec_pool;
