//! How much a frame does.

use std::fmt;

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
        self.stage.extracted
    }

    /// The instanced draws sent to the GPU, for meshes, 2D and UI.
    pub fn draw_calls(&self) -> usize {
        self.render.draw_calls
    }

    /// The commands that those took. Where the GPU can, draws of one look share a command.
    pub fn draw_commands(&self) -> usize {
        self.render.draw_calls.saturating_sub(self.render.merged_draws)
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
        writeln!(f, "draw commands: {}", self.draw_commands())?;
        writeln!(f, "bytes uploaded: {}", self.uploaded_bytes())?;
        write!(f, "of them Shared: {}", self.shared_bytes())
    }
}
