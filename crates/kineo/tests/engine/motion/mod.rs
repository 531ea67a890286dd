//! Easing, tweens, timers, and cameras that follow and shake.

mod follow;
mod shake;
mod timers;
mod tweens;

use kineo::prelude::*;

const DT: f32 = 1.0 / 120.0;

/// Step rates whose `dt` is rounded up, rounded down and exact.
const RATES: [u32; 8] = [1, 30, 50, 60, 100, 144, 165, 1000];

#[track_caller]
fn assert_near(found: Vec2, expected: Vec2, within: f32) {
    assert!(found.abs_diff_eq(expected, within), "{found} is not {expected}");
}

/// The value as a save in JSON would give it back.
fn stored<T: serde::Serialize + serde::de::DeserializeOwned>(value: &T) -> T {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}
