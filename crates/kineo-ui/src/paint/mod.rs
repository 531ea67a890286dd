//! Turns a UI that is laid out into quads.

pub(crate) mod canvas;
pub(crate) mod draw;
pub(crate) mod painter;
pub(crate) mod theme;
