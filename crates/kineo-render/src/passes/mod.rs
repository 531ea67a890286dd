//! The passes that draw a Frame. The crate's root lists them in order.

pub(crate) mod ambient_occlusion;
pub(crate) mod blending;
pub(crate) mod clear;
pub(crate) mod color;
pub(crate) mod context;
pub(crate) mod lines;
pub(crate) mod meshes;
pub(crate) mod occlusion;
pub(crate) mod opaque_copy;
pub(crate) mod outlines;
pub(crate) mod particles;
pub(crate) mod prepared;
pub(crate) mod prepass;
pub(crate) mod shadows;
pub(crate) mod sky;
pub(crate) mod sprites;
pub(crate) mod timer;
pub(crate) mod ui;
