//! What `kineo dev` tells the game that it has started: a line of JSON each, on its stdin.
//!
//! The command and the game may be of different releases, so these can only be added to.

use std::path::PathBuf;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

/// The variable that tells a game that `kineo dev` has started it.
pub const DEV_VARIABLE: &str = "KINEO_DEV";

/// The variable that has a game's program open the editor instead. It is a file's path, or `.`.
pub const EDIT_VARIABLE: &str = "KINEO_EDIT";

/// The variable that tells the editor where the `kineo` command is.
pub const COMMAND_VARIABLE: &str = "KINEO_COMMAND";

/// The variable that names a folder whose files take the place of the assets of the same names.
pub const STAND_IN_VARIABLE: &str = "KINEO_STAND_INS";

/// One thing that has become of the game's source.
#[derive(Debug, Serialize, Deserialize)]
pub enum DevMessage {
    /// It has changed, and is being built.
    Building,
    /// The build found nothing new.
    Unchanged,
    /// It cannot be reloaded, for this reason.
    Failed(String),
    /// It is ready.
    Built {
        /// A copy under a name of its own, which the game deletes.
        library: PathBuf,
        /// When the change was seen.
        saved: SystemTime,
    },
}
