//! Plays and mixes the sounds of the kineo game engine.
//!
//! [`Audio`] is told each Scene's Plays and Speakers.
//!
//! - On the game's thread, `validation` leaves out what cannot sound, `panning` works out each
//!   sound's left and right gain, and `voice_pool` pairs the Speakers and allocates the voices.
//!   `speaker_scan` tells whether a Scene that no frame shows would start or stop a Speaker.
//! - In kira's mixer, each `voice` reads samples from a `source` and has a `fade`. Those on buses
//!   with `effects` go through them, and the `limiter` keeps the sum of all within full scale.
//!   Every change takes a `ramp`. `backend` sets the mixer up.
//! - The mixer is driven by the `device`, or off-line by [`Audio::mix`]. `wav` writes such a mix as
//!   a file.
//!
//! A new effect on one sound goes in `voice`, and one on a bus in `effects`. Sound files are read
//! in `kineo-assets`.
//!
//! kira's own sounds are not used: they stream against the clock, so no two mixes would be alike.

#[cfg_attr(not(feature = "sound"), path = "absent.rs")]
mod audio;
#[cfg(feature = "sound")]
mod backend;
#[cfg(feature = "sound")]
mod device;
#[cfg(feature = "sound")]
mod effects;
#[cfg(feature = "sound")]
mod fade;
#[cfg(feature = "sound")]
mod limiter;
#[cfg(feature = "sound")]
mod panning;
#[cfg(feature = "sound")]
mod ramp;
#[cfg(feature = "sound")]
mod source;
#[cfg(feature = "sound")]
mod speaker_scan;
#[cfg(feature = "sound")]
mod validation;
#[cfg(feature = "sound")]
mod voice;
#[cfg(feature = "sound")]
mod voice_pool;
mod wav;

pub use audio::Audio;
#[cfg(feature = "sound")]
pub use voice_pool::VOICES;
pub use wav::wav;

/// Samples a second of an off-line mix.
pub const MIX_RATE: u32 = 48_000;
