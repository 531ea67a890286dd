//! Poses, bounding boxes, colours and 2D transforms, on top of glam.
//!
//! A Model may depend on all of it, so what goes here must give the same bits on every platform.
//! `finite` names the field that holds a NaN, for warnings.

pub mod bounds;
pub mod color;
pub mod finite;
pub mod insets;
pub mod pose;
pub mod transform2d;
