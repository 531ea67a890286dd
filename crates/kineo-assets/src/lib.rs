//! Turns asset files into plain data for the kineo game engine.
