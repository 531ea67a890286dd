//! The play tester: it plays a game by itself, and hands back a short script for each bug.
//!
//! - The `search` hands out Jobs (`job`) to threads, each of which has a `player`.
//! - An `outing` plays random `moves` from a known state, and samples the states that it passes: by
//!   their `outline`, and by their `whereabouts`. The `archive` keeps those that are new.
//! - What goes wrong is checked by a `trial` of its `line`s, and `reduction` has them `shrink`.
//! - The `report` is what a test gets, and `command` is `--explore`.
//!
//! Jobs are taken in as they were handed out, a fixed number behind. So the outcome follows from the
//! seed, however many threads there are and however they are scheduled.

mod archive;
pub mod command;
mod job;
mod line;
mod moves;
mod outing;
mod outline;
pub mod player;
mod reduction;
pub mod report;
pub mod search;
mod shrink;
mod trial;
mod whereabouts;

/// How the scripts that it writes start.
pub const MARK: &str = "# kineo:";
