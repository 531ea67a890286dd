//! What a game says about sound. `kineo-audio` plays it.
//!
//! `sound` has one-shot Plays and lasting Speakers, and `bus` the groups that share a volume.

pub mod bus;
pub mod sound;
