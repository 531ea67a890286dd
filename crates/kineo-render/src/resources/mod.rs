//! What is kept on the GPU: copies of assets, render targets, and the buffers of each frame.

pub(crate) mod buffers;
pub(crate) mod cache;
pub(crate) mod geometry;
pub(crate) mod instances;
pub(crate) mod material;
pub(crate) mod probes;
pub(crate) mod shader_textures;
pub(crate) mod targets;
pub(crate) mod text_cards;
pub(crate) mod textures;
pub(crate) mod view_uniforms;
