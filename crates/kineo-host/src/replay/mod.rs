//! Records a run on a `tape`, in one file `format`; and `playback` checks a run against such a file.

pub mod format;
mod playback;
pub(crate) mod recording;
mod tape;

pub use self::format::{HASHING, Header, Replay};
pub use self::playback::Playback;
pub use self::tape::{Tape, warn_unhashable};
