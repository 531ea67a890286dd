//! Draws a Frame with wgpu, to a window or off screen.
//!
//! It decides nothing about what is seen; the stage has done that. All that it keeps is a cache
//! of what the Frame and the Library hold, so a lost device is mended by making a new
//! `Renderer`. Each camera takes these passes:
//!
//! | Pass | Reads | Writes |
//! |---|---|---|
//! | `sky` capture, when the sky changes | the sky's images | the cubes that light from it |
//! | `color` | instances, lights, those cubes | linear HDR colour and depth, with MSAA |
//! | `finish` | the HDR colour | the bloom chain, then the tone-mapped picture |
//!
//! Last, `overlay` draws the UI over the picture.

mod buffers;
mod color;
mod finish;
mod gpu;
mod meshes;
mod offscreen;
mod overlay;
mod passes;
mod renderer;
mod sky;
mod store;
mod window;

pub use gpu::GpuError;
pub use offscreen::Offscreen;
pub use renderer::{Counts, Picture};
pub use window::Screen;
