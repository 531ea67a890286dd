//! Turns two Scenes into a Frame for the kineo game engine.
