//! Effects on a camera's finished light.

pub(crate) mod post_process;
