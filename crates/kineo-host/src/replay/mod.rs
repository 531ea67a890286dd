//! A run's past.
//!
//! The `timeline` records its Inputs on a `tape`, in one file `format`, and keeps a `history` of
//! snapshots to rewind to. `playback` gives a run the Inputs of such a file, and checks it.

pub mod format;
mod history;
mod playback;
mod tape;
mod timeline;

pub use self::format::{Header, Replay};
pub use self::playback::Playback;
pub use self::tape::Tape;
pub use self::timeline::Timeline;
