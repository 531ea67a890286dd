//! What keeps a large Scene cheap to build and to walk.

pub mod prefetch;
pub(crate) mod rare_fields;
pub mod vec_pool;
