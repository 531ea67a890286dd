//! The kineo game engine's loop, window and headless runs.
