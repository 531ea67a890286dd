//! Draws a Frame with wgpu, to a window or off screen.
//!
//! It decides nothing about what is seen; the stage has done that. All that it keeps is a cache
//! of what the Frame and the Library hold, so a new `Renderer` recovers from a lost device.
//!
//! | Module | What it holds |
//! |---|---|
//! | `gpu` | The device, a window's surface, the off-screen target, and shorthands for descriptors. |
//! | `resources` | Copies of assets, material bindings, per-frame buffers and each camera's targets. |
//! | `pipelines` | The pipelines of meshes, and the joining of the engine's WGSL to a game's. |
//! | `passes` | One file or folder for each pass. |
//! | `post` | The ordered list of post effects, with one file for each. |
//! | `finish` | What runs over the window once all cameras have drawn. |
//! | `renderer` | Runs the passes of a frame, in the order below. |
//! | `shaders/` | The WGSL, by subject. |
//!
//! The first two passes run once, the last two once over the window, and the rest for each camera:
//!
//! | Pass | Reads | Writes |
//! |---|---|---|
//! | `sky` capture, when the sky changes | the sky's images | the cubes that light from it |
//! | `shadows`, for Points and Spots | instances | their shadow maps |
//! | `prepass`, if an effect needs it | instances | depth and normals |
//! | `shadows`, for the Sun | instances | its cascades |
//! | `ambient_occlusion`, if it is on | the prepass | the share of ambient light in each pixel |
//! | `outlines`, if any is in view | instances | the marks that the colour pass draws lines around |
//! | `occlusion`, if it is on | instances, a depth pyramid | the lists of those not hidden |
//! | `color`, ending with `opaque_copy` if anything reads the scene, `blending`, `particles` and `lines` | instances, lights, those cubes and maps | linear HDR colour, with MSAA |
//! | `clear`, for a transparent image | | the camera's part of that image |
//! | `post`: `depth_of_field`, `bloom`, `tone_map`, then `fxaa` | the HDR colour, and the prepass if they ask | the camera's output: part of the window or of an image |
//! | `sprites` | quads, 2D lights | the sums of light sprites, then that output |
//! | `finish`, if the Scene has any of it | what the cameras drew, and their prepasses if an effect asks | the window |
//! | `ui` | the Canvas | the window |
//!
//! A camera that sees nothing in 3D skips the Sun's shadow, `occlusion` and `color`.
//!
//! Pipelines are made on first use. So that this is not in the middle of play, a frame after a Load
//! warms them up: it also draws, to no pixel, what later frames may need.

mod finish;
mod gpu;
mod passes;
mod pipelines;
mod post;
mod renderer;
mod resources;

pub use gpu::GpuError;
pub use gpu::offscreen::Offscreen;
pub use gpu::screen::{Finished, Screen};
pub use gpu::surface::Window;
pub use passes::timer::PassTimes;
pub use renderer::{Counts, Picture};
