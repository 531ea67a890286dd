//! How long each phase takes: as a `tracing` span, and in samples for `--stats` and the inspector.
//! Those also get the time of each pass on the GPU.

use std::collections::VecDeque;
use std::fmt::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use kineo_core::memory::sort::CompactSort;
use kineo_platform::clock;
use kineo_render::PassTimes;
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

/// The times of one phase, or of one pass.
pub struct Summary {
    pub phase: &'static str,
    pub count: usize,
    /// The median, the 99th percentile and the longest, in milliseconds.
    pub times: [f32; 3],
}

impl Summary {
    /// Of the latest `count` samples, if there are any.
    fn of(phase: &'static str, samples: &VecDeque<f32>, count: usize) -> Option<Summary> {
        let mut sorted: Vec<f32> = samples.iter().rev().take(count).copied().collect();
        sorted.compact_sort_by(f32::total_cmp);
        let last = sorted.len().checked_sub(1)?;
        let times = [50, 99, 100].map(|percent| sorted[last * percent / 100]);
        Some(Summary { phase, count: sorted.len(), times })
    }
}

fn add_sample(samples: &mut VecDeque<f32>, ms: f32, most: usize) {
    samples.push_back(ms);
    if samples.len() > most {
        samples.pop_front();
    }
}

fn write_table(text: &mut String, heading: &str, rows: impl Iterator<Item = Summary>) {
    let _ = writeln!(
        text,
        "{heading:<18}{:>9}{:>10}{:>10}{:>10}",
        "times", "p50 ms", "p99 ms", "most ms"
    );
    for Summary { phase, count, times: [median, p99, most] } in rows {
        let _ = writeln!(text, "{phase:<18}{count:>9}{median:>10.3}{p99:>10.3}{most:>10.3}");
    }
}

/// Milliseconds for the latest times that each phase ran. None are kept unless that is asked for.
#[derive(Default)]
pub struct Timings {
    samples: [VecDeque<f32>; NAMES.len()],
    /// For each name of a pass on the GPU, in a frame's order.
    passes: Vec<(&'static str, VecDeque<f32>)>,
    from_gpu: Option<(Sender<PassTimes>, Receiver<PassTimes>)>,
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
        add_sample(&mut self.samples[phase as usize], time.as_secs_f32() * 1000.0, self.most);
    }

    /// Where the renderer is to send the times of its passes, if times are kept.
    pub fn pass_listener(&mut self) -> Option<Sender<PassTimes>> {
        (self.most > 0).then(|| self.from_gpu.get_or_insert_with(channel).0.clone())
    }

    /// Takes in those that have arrived.
    pub fn take_pass_times(&mut self) {
        for frame in self.from_gpu.iter().flat_map(|(_, receiver)| receiver.try_iter()) {
            let mut place = 0;
            for (name, ms) in frame {
                place = self.passes.iter().position(|it| it.0 == name).unwrap_or_else(|| {
                    self.passes.insert(place, (name, VecDeque::new()));
                    place
                });
                add_sample(&mut self.passes[place].1, ms, self.most);
                place += 1;
            }
        }
    }

    /// Of the latest `count` times of each phase that has run.
    pub fn summaries(&self, count: usize) -> impl Iterator<Item = Summary> {
        NAMES.iter().zip(&self.samples).filter_map(move |(name, it)| Summary::of(name, it, count))
    }

    /// The same for each pass, in the frames that had it. There are none if the GPU has no timestamps.
    pub fn pass_summaries(&self, count: usize) -> impl Iterator<Item = Summary> {
        self.passes.iter().filter_map(move |(name, it)| Summary::of(name, it, count))
    }

    /// The tables that `--stats` prints.
    pub fn report(&self, last_frame: Option<Stats>) -> String {
        let mut text = String::new();
        write_table(&mut text, "phase", self.summaries(usize::MAX));
        if !self.passes.is_empty() {
            text.push('\n');
            write_table(&mut text, "pass on the GPU", self.pass_summaries(usize::MAX));
        } else if last_frame.is_some() {
            text.push_str("\nThe GPU gave no times for its passes.\n");
        }
        if let Some(stats) = last_frame {
            let _ = writeln!(text, "\nThe last frame\n{stats}");
        }
        text
    }
}
