//! How long each phase takes, and how much a frame does.

use std::fmt::Write;
use std::time::Instant;

/// How much one frame did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    pub(crate) stage: kineo_stage::Counts,
    pub(crate) render: kineo_render::Counts,
}

impl Stats {
    /// The Draws in the Scene.
    pub fn draws(&self) -> usize {
        self.stage.draws
    }

    /// The parts of meshes that were in view.
    pub fn visible(&self) -> usize {
        self.stage.visible
    }

    /// The instanced draws sent to the GPU, for meshes and UI.
    pub fn draw_calls(&self) -> usize {
        self.render.draw_calls
    }

    /// The bytes sent to the GPU.
    pub fn uploaded_bytes(&self) -> u64 {
        self.render.uploaded
    }
}

#[derive(Clone, Copy)]
pub enum Phase {
    Step,
    Commands,
    View,
    Stage,
    Ui,
    Render,
}

const PHASES: [&str; 6] = ["step", "commands", "view", "stage", "ui", "render"];

/// Milliseconds for each time that each phase ran. Nothing is kept unless `--stats` asks.
#[derive(Default)]
pub struct Timings(Option<[Vec<f32>; PHASES.len()]>);

impl Timings {
    pub fn start(&mut self) {
        self.0 = Some(Default::default());
    }

    pub fn time<T>(&mut self, phase: Phase, work: impl FnOnce() -> T) -> T {
        let Some(samples) = &mut self.0 else { return work() };
        let start = Instant::now();
        let result = work();
        samples[phase as usize].push(start.elapsed().as_secs_f32() * 1000.0);
        result
    }

    /// The table that `--stats` prints.
    pub fn report(&mut self, last_frame: Option<Stats>) -> String {
        let mut text = format!(
            "{:<9}{:>9}{:>10}{:>10}{:>10}\n",
            "phase", "times", "p50 ms", "p99 ms", "most ms"
        );
        for (name, samples) in PHASES
            .iter()
            .zip(self.0.iter_mut().flatten())
            .filter(|(_, samples)| !samples.is_empty())
        {
            samples.sort_by(f32::total_cmp);
            let [median, p99, most] =
                [50, 99, 100].map(|percent| samples[(samples.len() - 1) * percent / 100]);
            let _ = writeln!(
                text,
                "{name:<9}{:>9}{median:>10.3}{p99:>10.3}{most:>10.3}",
                samples.len()
            );
        }
        if let Some(stats) = last_frame {
            let (draws, visible, calls, bytes) =
                (stats.draws(), stats.visible(), stats.draw_calls(), stats.uploaded_bytes());
            let _ = writeln!(
                text,
                "last frame: {draws} Draws, {visible} parts in view, {calls} draw calls, {bytes} bytes uploaded"
            );
        }
        text
    }
}
