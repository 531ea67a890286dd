//! The system's monotonic clock.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// The time since a fixed moment in this process. It never runs backwards.
pub fn now() -> Duration {
    static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
    ORIGIN.elapsed()
}
