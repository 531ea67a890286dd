//! Draws the kineo game engine's Frames with wgpu.
