//! Sprites that need no image: rectangles, circles, lines and texts.

use std::sync::Arc;

use glam::{Vec2, vec2};
use serde::{Deserialize, Serialize};

use super::lettering::Rich;
use super::{SHAPE_AT, Sprite, rare};
use crate::{Align, Font, Id, Image, ToText, Transform2d};

/// What a Sprite was made as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is described by its constructor")]
pub enum Shape {
    Image,
    Rectangle,
    Ellipse,
    Line,
}

/// What a Sprite was made as. A text is an [`Shape::Image`] that has a [`Text`].
#[inline]
pub fn shape(sprite: &Sprite) -> Shape {
    [Shape::Image, Shape::Rectangle, Shape::Ellipse, Shape::Line][sprite.choice(SHAPE_AT)]
}

/// The words of a [`Sprite::text`], and how they are set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each is described by the method of Sprite that sets it")]
pub struct Text {
    pub words: Arc<str>,
    pub font: Option<Font>,
    pub font_size: f32,
    pub align: Align,
    pub wrap: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rich: Option<Arc<Rich>>,
}

impl Sprite {
    #[inline]
    fn shaped(id: Id, shape: Shape, size: Vec2) -> Sprite {
        Sprite::new(id, Image::WHITE).with_size(size).with_choice(SHAPE_AT, shape as u16)
    }

    /// A rectangle in the colour of its tint. A shape's size is interpolated between steps.
    #[inline]
    pub fn rectangle(id: impl Into<Id>, size: Vec2) -> Sprite {
        Sprite::shaped(id.into(), Shape::Rectangle, size)
    }

    /// A disc in the colour of its tint. Another size or scale makes it an ellipse.
    #[inline]
    pub fn circle(id: impl Into<Id>, radius: f32) -> Sprite {
        Sprite::shaped(id.into(), Shape::Ellipse, Vec2::splat(2.0 * radius))
    }

    /// A line in the colour of its tint, with square ends. Its position is `from`.
    pub fn line(id: impl Into<Id>, from: Vec2, to: Vec2, width: f32) -> Sprite {
        Sprite::shaped(id.into(), Shape::Line, vec2(from.distance(to), width))
            .with_origin(vec2(0.0, 0.5))
            .with_transform(Transform2d::at(from).looking_at(to))
    }

    /// A string or a [`Text`](crate::Text) in the colour of its tint, sharp at any zoom. Its size is
    /// that of its lines.
    pub fn text(id: impl Into<Id>, text: impl ToText) -> Sprite {
        let (words, runs) = crate::text::into_parts(text.to_text());
        let rich = (!runs.is_empty()).then(|| Arc::new(Rich { runs, ..Rich::default() }));
        let (words, align) = (words.into(), Align::Start);
        let text = Text { words, font: None, font_size: 16.0, align, wrap: None, rich };
        Sprite::new(id, Image::WHITE).with_rare(|rare| rare.text = Some(text))
    }

    /// Rounds the corners of a rectangle, a line or an image. Default: 0.
    pub fn with_corner_radius(self, radius: f32) -> Self {
        self.with_rare(|rare| rare.corner_radius = radius)
    }

    /// Leaves only a band of this width, inside its edge: a frame or a ring. Default: 0, which
    /// fills it.
    pub fn with_outline(self, width: f32) -> Self {
        self.with_rare(|rare| rare.outline = width)
    }

    /// A text's font. Default: the built-in one.
    pub fn with_font(self, font: Font) -> Self {
        self.with_setting(|text| text.font = Some(font))
    }

    /// A text's font size, in world units. Default: 16.
    pub fn with_font_size(self, size: f32) -> Self {
        self.with_setting(|text| text.font_size = size)
    }

    /// How a text's lines stand to one another. Default: [`Align::Start`].
    pub fn with_text_align(self, align: Align) -> Self {
        self.with_setting(|text| text.align = align)
    }

    /// Breaks a text's lines so that none is longer than `width`. Default: only at each `\n`.
    pub fn with_wrap(self, width: f32) -> Self {
        self.with_setting(|text| text.wrap = Some(width))
    }

    pub(super) fn with_setting(self, change: impl FnOnce(&mut Text)) -> Self {
        self.with_rare(|rare| rare.text.as_mut().map_or((), change))
    }

    /// What it says, if it is a text.
    pub fn words(&self) -> Option<&str> {
        Some(&rare(self)?.text.as_ref()?.words)
    }
}
