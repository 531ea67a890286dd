//! Lays out the kineo game engine's UI as quads.
