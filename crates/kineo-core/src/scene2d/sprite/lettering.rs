//! The runs and the effects of a text Sprite, and how `step` measures one.

use std::fmt;
use std::sync::Arc;

use glam::{Vec2, vec2};
use serde::{Deserialize, Serialize};

use super::shape::Text;
use super::{Sprite, rare};
use crate::text::effects::TextEffects;
use crate::text::{Run, Styled};
use crate::{Color, QueryResults};

/// What a plain text Sprite lacks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[allow(missing_docs, reason = "each is described by the method of Sprite that sets it")]
pub struct Rich {
    pub runs: Vec<Run>,
    pub effects: TextEffects,
    pub reveal: Option<usize>,
}

impl Text {
    /// Its words and runs.
    pub fn styled(&self) -> Styled<'_> {
        Styled { words: &self.words, runs: self.rich.as_ref().map_or(&[], |rich| &rich.runs) }
    }

    /// Its outline, shadow and line height.
    pub fn effects(&self) -> TextEffects {
        self.rich.as_ref().map_or(TextEffects::default(), |rich| rich.effects)
    }

    /// Whether its runs and effects have no NaN or infinity.
    pub fn has_finite_style(&self) -> bool {
        self.styled().is_finite() && self.effects().not_finite().is_none()
    }

    /// No less than the longer side of all that it draws, which is found without a font.
    pub fn longest_side(&self) -> f32 {
        let TextEffects { outline, shadow, line_height } = self.effects();
        let letters = self.styled().spans().map(|(bytes, style)| {
            // An icon may be several times as wide as it is high.
            let count = if style.icon.is_some() { 16 } else { bytes.len() };
            count as f32 * style.scale.unwrap_or(1.0).abs()
        });
        let length = letters.sum::<f32>() * line_height.unwrap_or(0.0).max(1.5) * self.font_size;
        let around = outline.map_or(0.0, |it| it.0.abs()) + shadow.map_or(0.0, |it| it.0.length());
        length + self.wrap.unwrap_or(0.0) + around
    }
}

impl Sprite {
    fn with_rich(self, change: impl FnOnce(&mut Rich)) -> Self {
        self.with_setting(|text| change(Arc::make_mut(text.rich.get_or_insert_default())))
    }

    /// The distance between a text's lines, in font sizes. Default: 1.2.
    pub fn with_line_height(self, line_height: f32) -> Self {
        self.with_rich(|rich| rich.effects.line_height = Some(line_height))
    }

    /// A band around each of a text's letters, `width` world units wide. Default: none.
    pub fn with_text_outline(self, width: f32, color: Color) -> Self {
        self.with_rich(|rich| rich.effects.outline = Some((width, color)))
    }

    /// A copy of a text's letters under them, moved by `offset` world units; +y is up. Default: none.
    pub fn with_text_shadow(self, offset: Vec2, color: Color) -> Self {
        self.with_rich(|rich| rich.effects.shadow = Some((offset * vec2(1.0, -1.0), color)))
    }

    /// Shows only the first letters of a text, each where it will be in the whole; see
    /// [`Text::letters`](crate::Text::letters). Default: all.
    pub fn with_reveal(self, letters: usize) -> Self {
        self.with_rich(|rich| rich.reveal = Some(letters))
    }
}

/// The loaded fonts, as something that measures texts.
pub trait Measure: Send + Sync {
    /// The width and height of a text's lines.
    fn size(&self, text: &Text) -> Vec2;
}

/// What a [`QueryResults`] measures with. It is no answer to a Query, so all are equal.
#[derive(Clone, Default)]
pub struct Ruler(pub Option<Arc<dyn Measure>>);

impl PartialEq for Ruler {
    fn eq(&self, _: &Ruler) -> bool {
        true
    }
}

impl fmt::Debug for Ruler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ruler").finish_non_exhaustive()
    }
}

/// Lets some results measure texts.
pub fn with_ruler(mut results: QueryResults, ruler: Arc<dyn Measure>) -> QueryResults {
    results.ruler = Ruler(Some(ruler));
    results
}

impl QueryResults {
    /// The width and height of a [`Sprite::text`] in the loaded fonts, in its own units and before
    /// its scale. It depends on no window, so it is the same on every machine. A UI text of the same
    /// settings is as large, to within a pixel a line.
    ///
    /// It is zero for any other Sprite, and from results that no host has made, such as the default
    /// and a Match's.
    pub fn text_size(&self, sprite: &Sprite) -> Vec2 {
        let text = rare(sprite).and_then(|rare| rare.text.as_ref());
        self.ruler.0.as_ref().zip(text).map_or(Vec2::ZERO, |(ruler, text)| ruler.size(text))
    }
}
