//! 3D pictures and the UI over them, checked by their pixels.

pub(crate) mod blending;
pub(crate) mod cameras;
pub(crate) mod culling;
pub(crate) mod filtering;
pub(crate) mod instances;
pub(crate) mod lighting;
pub(crate) mod look;
pub(crate) mod materials;
pub(crate) mod overlay;
pub(crate) mod particles;
pub(crate) mod shaders;
pub(crate) mod shadows;
pub(crate) mod shared;
pub(crate) mod skinning;
pub(crate) mod sky;
pub(crate) mod stills;
pub(crate) mod stored;
