//! What a game says about sound. `kineo-audio` plays it.
//!
//! `sound` has one-shot Plays and lasting Speakers, `bus` the groups that share a volume and
//! effects, and `reverb` the settings of one such effect.

pub mod bus;
pub mod reverb;
pub mod sound;
