//! What a game says about sound.

pub mod bus;
pub mod sound;
