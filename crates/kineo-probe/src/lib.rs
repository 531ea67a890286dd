//! A virtual desktop on which tests play a game in its real window. It needs Xvfb and xdotool.
//!
//! Nothing here counts on how fast the machine is: tests wait for what they expect to see.

#[cfg(target_os = "linux")]
mod desktop;
#[cfg(target_os = "linux")]
mod inline;
#[cfg(target_os = "linux")]
mod replay;
mod server;

pub use crate::server::{Process, Server};
#[cfg(target_os = "linux")]
pub use crate::{desktop::*, inline::check_inline_jobs, replay::check_replay};
