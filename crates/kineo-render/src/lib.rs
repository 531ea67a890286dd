//! Draws a Frame with wgpu, to a window or off screen.
//!
//! It decides nothing about what is seen; the stage has done that. All that it keeps is a cache
//! of what the Frame and the Library hold, so a lost device is mended by making a new
//! `Renderer`. The first two passes run once, the rest for each camera:
//!
//! | Pass | Reads | Writes |
//! |---|---|---|
//! | `sky` capture, when the sky changes | the sky's images | the cubes that light from it |
//! | `depth`, for Points and Spots | instances | their shadow maps |
//! | `depth`, for the Sun | instances | its cascades |
//! | `occlusion`, if it is on | instances, a depth pyramid | the lists of those not hidden |
//! | `color`, ending with `blending`, `particles` and `lines` | instances, lights, those cubes and maps | linear HDR colour and depth, with MSAA |
//! | `finish` | the HDR colour | the bloom chain, then the tone-mapped picture |
//! | `plane` | quads, 2D lights | the sums of light sprites, then that picture |
//!
//! A camera that sees nothing in 3D starts at `finish`. Last, `overlay` draws the UI over the picture.
//!
//! Pipelines are made on first use. So that this is not in the middle of play, a frame after a Load
//! rehearses: it also draws, to no pixel, what later ones may need.

mod gpu;
mod passes;
mod pipelines;
mod post;
mod renderer;
mod resources;

pub use gpu::GpuError;
pub use gpu::offscreen::Offscreen;
pub use gpu::screen::{Finished, Screen};
pub use renderer::{Counts, Picture};
