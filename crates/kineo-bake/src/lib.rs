//! Works out the light in a level by tracing rays on the CPU, as light probes and reflection probes.
//!
//! The sky is baked as plain white, apart from the lamps, so a game can change it afterwards.
//!
//! - `level` gathers the triangles and lights of the Nodes that do not move, and `tracer` casts rays at them.
//! - `grid` bakes the light probes, a bounce at a time, and `links` finds which of them may be mixed.
//! - `rooms` finds the boxes that get reflection probes, and `reflections` bakes those.

mod grid;
mod level;
mod links;
mod reflections;
mod rooms;
mod tracer;

use kineo_assets::{Library, LightProbes};
use kineo_core::Node;

use crate::grid::LitGrid;
use crate::level::Level;
use crate::tracer::Tracer;

/// Bakes the Lights among `nodes`, and the Draws that have no id or are in a Shared. `spacing` is
/// the distance between light probes; without one it is 1, unless the level is too large or small for that.
pub fn bake(
    nodes: &[Node],
    library: &Library,
    spacing: Option<f32>,
) -> Result<LightProbes, String> {
    let level = Level::of(nodes, library)?;
    let grid = grid::fit(level.covered, spacing)?;
    reflections::check(&level.boxes)?;
    let tracer = Tracer::new(&level);
    let lit = LitGrid::bake(&tracer, grid);
    let boxes =
        if level.boxes.is_empty() { rooms::find(&tracer, &lit) } else { level.boxes.clone() };
    let (reflections, texels) = reflections::bake(&tracer, &lit, boxes);
    Ok(LightProbes { grid, probes: lit.into_probes(), reflections, texels })
}

/// What was baked, in words.
pub fn summary(light: &LightProbes) -> String {
    let (counts, spacing, rooms) = (light.grid.counts, light.grid.spacing, light.reflections.len());
    let spacing = (spacing * 1e3).round() / 1e3;
    let plural = if rooms == 1 { "" } else { "s" };
    format!(
        "{} × {} × {} light probes, {spacing} apart, and {rooms} reflection probe{plural}",
        counts.x, counts.y, counts.z
    )
}

/// Reads the value of a flag for the spacing.
pub fn parse_spacing(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|it: &f32| it.is_normal() && *it > 0.0)
        .ok_or("it must be a number above 0")
}
