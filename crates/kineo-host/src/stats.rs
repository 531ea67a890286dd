//! How long each phase takes, and how much a frame does.

use std::fmt::{self, Write};
use std::time::Instant;

use kineo_core::{Align, Anchor, Color, Ui};

/// How much one frame did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    pub(crate) stage: kineo_stage::Counts,
    pub(crate) render: kineo_render::Counts,
}

impl Stats {
    pub(crate) fn panel(&self) -> Ui {
        Ui::text(self.to_string())
            .with_anchor(Anchor::TopRight)
            .with_padding(8.0, 6.0)
            .with_font_size(13.0)
            .with_text_align(Align::End)
            .with_background(Color::BLACK.with_alpha(0.8))
    }

    /// The Draws in the Scene.
    pub fn draws(&self) -> usize {
        self.stage.draws
    }

    /// The parts of meshes that were in view.
    pub fn visible(&self) -> usize {
        self.stage.visible
    }

    /// Those of them that occlusion left out.
    pub fn occluded(&self) -> usize {
        self.render.occluded
    }

    /// The Sprites, tiles and 2D particles that were in view.
    pub fn sprites(&self) -> usize {
        self.stage.sprites
    }

    /// The parts drawn into shadows, counted once for each cascade, Point and Spot.
    pub fn casters(&self) -> usize {
        self.stage.casters
    }

    /// The Nodes that were looked at to take the Scene in. An unchanged Shared counts as one.
    pub fn nodes_taken_in(&self) -> usize {
        self.stage.taken_in
    }

    /// The instanced draws sent to the GPU, for meshes, 2D and UI.
    pub fn draw_calls(&self) -> usize {
        self.render.draw_calls
    }

    /// The bytes sent to the GPU.
    pub fn uploaded_bytes(&self) -> u64 {
        self.render.uploaded
    }

    /// Those of them that were the contents of a Shared, which are sent once.
    pub fn shared_bytes(&self) -> u64 {
        self.render.shared_uploaded
    }
}

/// A line for each count.
impl fmt::Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Draws: {}", self.draws())?;
        writeln!(f, "Nodes taken in: {}", self.nodes_taken_in())?;
        writeln!(f, "parts in view: {}", self.visible())?;
        writeln!(f, "occluded: {}", self.occluded())?;
        writeln!(f, "Sprites and tiles in view: {}", self.sprites())?;
        writeln!(f, "shadow casters: {}", self.casters())?;
        writeln!(f, "draw calls: {}", self.draw_calls())?;
        writeln!(f, "bytes uploaded: {}", self.uploaded_bytes())?;
        write!(f, "of them Shared: {}", self.shared_bytes())
    }
}

#[derive(Clone, Copy)]
pub enum Phase {
    Step,
    Commands,
    View,
    Queries,
    Stage,
    Ui,
    Render,
}

const PHASES: [&str; 7] = ["step", "commands", "view", "queries", "stage", "ui", "render"];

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
            let _ = writeln!(text, "\nThe last frame\n{stats}");
        }
        text
    }
}
