//! How a text is drawn, besides its font, size and colour.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::Color;

/// The settings that UI texts and text Sprites have in common. Lengths are in their units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TextEffects {
    /// A width and a colour.
    pub outline: Option<(f32, Color)>,
    /// An offset, with +y down, and a colour.
    pub shadow: Option<(Vec2, Color)>,
    /// In font sizes.
    pub line_height: Option<f32>,
}

impl TextEffects {
    /// With what it leaves open taken from `outer`.
    pub fn within(self, outer: TextEffects) -> TextEffects {
        TextEffects {
            outline: self.outline.or(outer.outline),
            shadow: self.shadow.or(outer.shadow),
            line_height: self.line_height.or(outer.line_height),
        }
    }

    /// The method that was given a NaN or an infinity, if any was.
    pub fn not_finite(&self) -> Option<&'static str> {
        let TextEffects { outline, shadow, line_height } = *self;
        let settings = [
            ("with_text_outline", outline.is_none_or(|it| it.0.is_finite() && it.1.is_finite())),
            ("with_text_shadow", shadow.is_none_or(|it| it.0.is_finite() && it.1.is_finite())),
            ("with_line_height", line_height.is_none_or(f32::is_finite)),
        ];
        settings.into_iter().find(|(_, is_finite)| !is_finite).map(|(name, _)| name)
    }
}
