//! Plays and mixes the sounds of the kineo game engine.
//!
//! [`Audio`] is told each Scene's Plays and Speakers. On the game's thread, `faults` leaves out
//! what cannot sound, `levels` works out how the rest is heard, and `desk` pairs the Speakers and
//! shares out the voices. Each `voice` is a sound of kira's mixer that reads from a `source`, and
//! the `limiter` keeps their sum within full scale. The mixer is driven by the `device`, with the
//! buffer that `underruns` asks for, or off-line by [`Audio::mix`]. The `roster` tells which of the
//! Scenes that no frame shows need to be heard.
//!
//! kira's own sounds are not used: they stream against the clock, so no two mixes would be alike.

mod audio;
mod backend;
mod device;
mod limiter;
mod panning;
mod source;
mod speaker_scan;
mod underruns;
mod validation;
mod voice;
mod voice_pool;
mod wav;

pub use audio::{Audio, MIX_RATE};
pub use voice_pool::VOICES;
pub use wav::wav;
