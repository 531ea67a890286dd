//! Turns a UI that is laid out into quads.
//!
//! The `painter` runs layout and the glyph cache, `draw` makes the quads, and the `canvas` holds
//! them for the renderer. The appearance of each widget is in `theme`.

pub(crate) mod canvas;
mod draw;
pub(crate) mod painter;
mod theme;
