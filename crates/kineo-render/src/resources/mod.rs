//! What is kept on the GPU: caches of meshes and textures, and the buffers of each frame.

pub(crate) mod buffers;
pub(crate) mod cache;
pub(crate) mod instances;
pub(crate) mod textures;
pub(crate) mod view_uniforms;
