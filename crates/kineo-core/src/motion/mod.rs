//! Values for a Model that change with time.
//!
//! A `tween` moves a value that is `tweenable` along an `ease`, and `timer` has Timers and
//! Cooldowns. `follow` is a 2D camera that follows a target, and `shake` shakes any camera. They
//! count time in `ticks`, so that none drifts.

pub mod ease;
pub mod follow;
pub mod shake;
mod ticks;
pub mod timer;
pub mod tween;
pub mod tweenable;
