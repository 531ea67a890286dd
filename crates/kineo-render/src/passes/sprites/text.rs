//! Turns 2D texts into quads of glyphs.

use glam::{Vec2, vec2};
use kineo_assets::Library;
use kineo_core::{Color, Warnings};
use kineo_stage::sprites::{Label, Quad2d};
use kineo_ui::{Lettering, Passage};

/// The font sizes at which glyphs are drawn into the atlas, in pixels. Others are scaled.
const SMALLEST: f32 = 6.0;
const LARGEST: f32 = 256.0;

/// How far past that a sharp text goes, when its own font size is so large.
const LARGEST_SHARP: f32 = 1024.0;

/// The font size to draw a text's glyphs at, in pixels. Whole sizes are exact. The rest come in
/// steps, or a smooth zoom would draw every glyph anew at each frame.
fn glyph_size(label: &Label) -> f32 {
    let wanted = label.text.font_size * label.density;
    if label.sharp && wanted <= LARGEST {
        return wanted.round().max(1.0);
    } else if label.sharp {
        // At a multiple of its own size, a pixel font's squares are whole texels.
        let own = label.text.font_size;
        return (own * (LARGEST / own).floor().max(1.0)).min(wanted.round()).min(LARGEST_SHARP);
    }
    let wanted = if wanted > SMALLEST { wanted.min(LARGEST) } else { SMALLEST };
    if (wanted - wanted.round()).abs() < 1e-3 {
        return wanted.round();
    }
    let step = ((wanted as u32).next_power_of_two() / 8).max(1) as f32;
    (wanted / step).ceil() * step
}

/// Appends the glyphs of `labels` to `quads`. Returns where each label's start, and the end.
pub fn lay_out<'a>(
    lettering: &mut Lettering,
    labels: impl Iterator<Item = &'a Label> + Clone,
    library: &Library,
    quads: &mut Vec<Quad2d>,
    warnings: &mut Warnings,
) -> Vec<u32> {
    let passages =
        labels.clone().map(|label| Passage { text: &label.text, size: glyph_size(label) });
    lettering.set(passages, library, warnings);
    let mut starts = vec![0];
    for (index, label) in labels.enumerate() {
        let (size, unit) = (lettering.size(index), label.text.font_size / glyph_size(label));
        // A whole number of pixels keeps an upright text as sharp as the UI's.
        let origin = (vec2(label.origin.x, 1.0 - label.origin.y) * size).round();
        let place = |own: Vec2| label.pos + label.axes[0] * own.x - label.axes[1] * own.y;
        quads.extend(lettering.letters(index).map(|letter| {
            let [_, _, width, height] = letter.texels.map(|texels| texels as f32);
            let mut corner = (letter.corner - origin) * unit;
            if label.sharp {
                corner = (corner * label.density).round() / label.density;
            }
            let corners = [(0.0, height), (width, height), (0.0, 0.0), (width, 0.0)]
                .map(|(x, y)| place(corner + vec2(x, y) * unit));
            let tint = letter.color.unwrap_or(Color::WHITE);
            let own =
                Quad2d::new(corners, letter.texels, tint.with_alpha(tint.a * label.quad.color[3]));
            let color = if letter.color.is_some() { own.color } else { label.quad.color };
            // Unless it is sharp, its edge is blank or nearly so, and must not snap to whole pixels.
            let edge = if label.sharp { Quad2d::HARD } else { Quad2d::BOX };
            Quad2d { color, extra: label.quad.extra, edge, ..own }
        }));
        starts.push(quads.len() as u32);
    }
    starts
}
