//! What the play tester needs of the widgets: `targets` to click, and a `snapshot` to go back to.

pub mod snapshot;
pub mod targets;
