//! Poses, boxes, colours and 2D transforms, on top of glam.

pub mod bounds;
pub mod color;
pub mod finite;
pub mod pose;
pub mod transform2d;
