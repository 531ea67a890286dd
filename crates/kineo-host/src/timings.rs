//! How long each phase takes: as a `tracing` span, and in samples for `--stats` and the inspector.

use std::collections::VecDeque;
use std::fmt::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use kineo_core::memory::sort::CompactSort;
use kineo_platform::clock;
use tracing::span::EnteredSpan;

use crate::present::stats::Stats;

macro_rules! phases {
    ($($phase:ident $name:literal)*) => {
        #[derive(Clone, Copy)]
        pub enum Phase {
            $($phase,)*
        }

        const NAMES: &[&str] = &[$($name),*];

        impl Phase {
            /// It lasts until it is dropped, and costs one load while nothing subscribes.
            pub fn span(self) -> EnteredSpan {
                match self {
                    $(Phase::$phase => tracing::info_span!(target: "kineo", $name).entered(),)*
                }
            }
        }
    };
}

phases! {
    Step "step"
    Commands "commands"
    View "view"
    Queries "queries"
    Record "record"
    Stage "stage"
    Ui "ui"
    Render "render"
    Frame "frame"
}

/// Lets another thread see which phase is running, and whether that has changed.
#[derive(Clone, Default)]
pub struct Pulse(Arc<AtomicU64>);

impl Pulse {
    /// Notes that a phase has begun, or with `None` that other work has.
    pub fn beat(&self, phase: Option<Phase>) {
        let count = (self.0.load(Ordering::Relaxed) >> 8) + 1;
        self.0.store(count << 8 | phase.map_or(0, |phase| phase as u64 + 1), Ordering::Relaxed);
    }

    /// How many beats there have been, and the name of the phase.
    #[cfg(not(target_family = "wasm"))]
    pub fn read(&self) -> (u64, Option<&'static str>) {
        let bits = self.0.load(Ordering::Relaxed);
        (bits >> 8, (bits as u8).checked_sub(1).map(|phase| NAMES[usize::from(phase)]))
    }
}

/// The times of one phase.
pub struct Summary {
    pub phase: &'static str,
    pub count: usize,
    /// The median, the 99th percentile and the longest, in milliseconds.
    pub times: [f32; 3],
}

/// Milliseconds for the latest times that each phase ran. None are kept unless that is asked for.
#[derive(Default)]
pub struct Timings {
    samples: [VecDeque<f32>; NAMES.len()],
    most: usize,
    pub pulse: Option<Pulse>,
}

impl Timings {
    /// Keeps at least this many of each phase's times from here on.
    pub fn keep(&mut self, count: usize) {
        self.most = self.most.max(count);
    }

    pub fn time<T>(&mut self, phase: Phase, work: impl FnOnce() -> T) -> T {
        let _span = phase.span();
        let start = (self.most > 0).then(clock::now);
        self.pulse.iter().for_each(|pulse| pulse.beat(Some(phase)));
        let result = work();
        self.pulse.iter().for_each(|pulse| pulse.beat(None));
        start.into_iter().for_each(|start| self.add(phase, clock::now() - start));
        result
    }

    pub fn add(&mut self, phase: Phase, time: Duration) {
        let samples = &mut self.samples[phase as usize];
        samples.push_back(time.as_secs_f32() * 1000.0);
        if samples.len() > self.most {
            samples.pop_front();
        }
    }

    /// Of the latest `count` times of each phase that has run.
    pub fn summaries(&self, count: usize) -> impl Iterator<Item = Summary> {
        NAMES.iter().zip(&self.samples).filter_map(move |(&phase, samples)| {
            let mut sorted: Vec<f32> = samples.iter().rev().take(count).copied().collect();
            sorted.compact_sort_by(f32::total_cmp);
            let last = sorted.len().checked_sub(1)?;
            let times = [50, 99, 100].map(|percent| sorted[last * percent / 100]);
            Some(Summary { phase, count: sorted.len(), times })
        })
    }

    /// The table that `--stats` prints.
    pub fn report(&self, last_frame: Option<Stats>) -> String {
        let mut text = format!(
            "{:<9}{:>9}{:>10}{:>10}{:>10}\n",
            "phase", "times", "p50 ms", "p99 ms", "most ms"
        );
        for Summary { phase, count, times: [median, p99, most] } in self.summaries(usize::MAX) {
            let _ = writeln!(text, "{phase:<9}{count:>9}{median:>10.3}{p99:>10.3}{most:>10.3}");
        }
        if let Some(stats) = last_frame {
            let _ = writeln!(text, "\nThe last frame\n{stats}");
        }
        text
    }
}
