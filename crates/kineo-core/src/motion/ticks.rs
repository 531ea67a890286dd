//! Seconds as whole picoseconds, which add up without error for 200 days.
//!
//! An `f32` holds neither 1/120 nor 0.1, and twelve of the one need not reach the other. So each is
//! first taken for the number that it stands for. Steps are then rounded up and durations down,
//! which makes what is due on a step happen on that step.

const SECOND: f64 = 1e12;

/// The ticks of a step. NaN and negative times have none.
pub fn of_step(dt: f32) -> u64 {
    libm::ceil(meant(dt)) as u64
}

/// The ticks of a duration. NaN and negative times have none, and infinity has the most.
pub fn of_duration(seconds: f32) -> u64 {
    meant(seconds) as u64
}

pub fn seconds(ticks: u64) -> f64 {
    ticks as f64 / SECOND
}

/// `part` as a share of `whole`, from 0 to 1. Of no time at all, all has passed.
pub fn share(part: u64, whole: u64) -> f32 {
    if part >= whole { 1.0 } else { (part as f64 / whole as f64) as f32 }
}

/// The ticks of the whole number of milliseconds, or else the period of the whole number of hertz,
/// that rounds to `seconds`. If neither does, those of `seconds` itself.
fn meant(seconds: f32) -> f64 {
    let given = f64::from(seconds);
    let fractions = [(libm::round(given * 1e3), 1e3), (1.0, libm::round(1.0 / given))];
    let fraction = fractions.into_iter().find(|(above, below)| (above / below) as f32 == seconds);
    let (above, below) = fraction.unwrap_or((given, 1.0));
    above * SECOND / below
}
