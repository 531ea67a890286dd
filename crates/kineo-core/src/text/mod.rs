//! [`Text`]: words with runs of colour, font and size, and icons among them.
//!
//! `markup` makes one from tags, and `translations` from Fluent's messages, which `fluent` formats.
//! `effects` has what is drawn around its letters.

pub mod effects;
pub mod fluent;
pub mod markup;
pub mod translations;

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use unicode_segmentation::UnicodeSegmentation;

use crate::{Color, Font, Image, Region};

/// What stands for an icon among the words: Unicode's object replacement character.
pub const ICON: &str = "\u{fffc}";

/// Words whose parts differ in colour, font or size, with icons among them. It wraps as one.
///
/// Whatever shows a string also shows a Text. A string converts to one as it is, and is never read
/// as markup.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Text {
    words: String,
    /// They cover the words in order. A plain text has none.
    runs: Vec<Run>,
}

/// Some bytes of a [`Text`] that look alike.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    length: usize,
    style: RunStyle,
}

impl Run {
    pub(crate) fn style(&self) -> RunStyle {
        self.style
    }
}

/// How a run differs from the element or the Sprite that shows it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[allow(missing_docs, reason = "each is described by the method of Text that sets it")]
pub struct RunStyle {
    pub color: Option<Color>,
    pub font: Option<Font>,
    pub scale: Option<f32>,
    pub icon: Option<Icon>,
}

/// An image among the words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Icon {
    pub image: Image,
    pub region: Option<Region>,
}

impl RunStyle {
    /// With what it leaves open taken from `outer`.
    fn within(self, outer: RunStyle) -> RunStyle {
        RunStyle {
            color: self.color.or(outer.color),
            font: self.font.or(outer.font),
            scale: self.scale.or(outer.scale),
            icon: self.icon,
        }
    }
}

/// A borrowed [`Text`].
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub struct Styled<'a> {
    pub words: &'a str,
    pub runs: &'a [Run],
}

impl<'a> Styled<'a> {
    /// Words without runs.
    pub fn plain(words: &'a str) -> Styled<'a> {
        Styled { words, runs: &[] }
    }

    /// The bytes and the style of each run, which cover the words. The lengths are not trusted, as
    /// they may come from a save.
    pub fn spans(self) -> impl Iterator<Item = (Range<usize>, RunStyle)> + 'a {
        let rest = Run { length: usize::MAX, style: RunStyle::default() };
        let spans = self.runs.iter().copied().chain([rest]).scan(0_usize, move |end, run| {
            let start = *end;
            *end = self.words.floor_char_boundary(start.saturating_add(run.length));
            let icon = run.style.icon.filter(|_| &self.words[start..*end] == ICON);
            Some((start..*end, RunStyle { icon, ..run.style }))
        });
        spans.filter(|(bytes, _)| !bytes.is_empty())
    }

    /// How many bytes its first letters have.
    pub fn bytes_of(self, letters: usize) -> usize {
        self.words.grapheme_indices(true).nth(letters).map_or(self.words.len(), |(at, _)| at)
    }

    /// Whether no run has a NaN or an infinity.
    pub fn is_finite(self) -> bool {
        self.runs.iter().all(|Run { style, .. }| {
            style.color.is_none_or(Color::is_finite) && style.scale.is_none_or(f32::is_finite)
        })
    }
}

/// A Text, borrowed.
pub fn styled(text: &Text) -> Styled<'_> {
    Styled { words: &text.words, runs: &text.runs }
}

/// A Text's words and runs.
pub(crate) fn into_parts(text: Text) -> (String, Vec<Run>) {
    (text.words, text.runs)
}

impl Text {
    /// Plain words.
    pub fn new(words: impl Into<String>) -> Text {
        Text { words: words.into(), runs: Vec::new() }
    }

    /// An image as one letter, as high as the font's size. It keeps its own colours.
    pub fn icon(image: Image) -> Text {
        let style = RunStyle { icon: Some(Icon { image, region: None }), ..RunStyle::default() };
        Text { words: ICON.into(), runs: vec![Run { length: ICON.len(), style }] }
    }

    /// Has its icons show only these texels. Default: all.
    pub fn with_region(mut self, region: Region) -> Self {
        for icon in self.runs.iter_mut().filter_map(|run| run.style.icon.as_mut()) {
            icon.region.get_or_insert(region);
        }
        self
    }

    /// Adds more at its end, which keeps its own style.
    pub fn with(mut self, more: impl Into<Text>) -> Self {
        self.append(&more.into(), RunStyle::default());
        self
    }

    /// The colour of those of its words that have none yet. The alpha of the element's text colour,
    /// or of the Sprite's tint, still fades them.
    pub fn with_color(self, color: Color) -> Self {
        self.within(RunStyle { color: Some(color), ..RunStyle::default() })
    }

    /// The font of those of its words that have none yet.
    pub fn with_font(self, font: Font) -> Self {
        self.within(RunStyle { font: Some(font), ..RunStyle::default() })
    }

    /// Multiplies the font size of those of its words and icons that have no scale yet.
    pub fn with_scale(self, scale: f32) -> Self {
        self.within(RunStyle { scale: Some(scale), ..RunStyle::default() })
    }

    /// Its words, with U+FFFC for each icon.
    pub fn as_str(&self) -> &str {
        &self.words
    }

    /// How many letters `with_reveal` takes to show it whole. A letter with its accents, an emoji, an
    /// icon and a space each count as one.
    pub fn letters(&self) -> usize {
        self.words.graphemes(true).count()
    }

    fn within(self, style: RunStyle) -> Text {
        let mut text = Text::default();
        text.append(&self, style);
        text
    }

    fn append(&mut self, more: &Text, outer: RunStyle) {
        for (bytes, style) in styled(more).spans() {
            self.push(&more.words[bytes], style.within(outer));
        }
    }

    fn push(&mut self, words: &str, style: RunStyle) {
        let (plain, before) = (RunStyle::default(), self.words.len());
        self.words.push_str(words);
        if words.is_empty() || self.runs.is_empty() && style == plain {
            return;
        }
        if self.runs.is_empty() && before > 0 {
            self.runs.push(Run { length: before, style: plain });
        }
        match self.runs.last_mut().filter(|last| last.style == style && style.icon.is_none()) {
            Some(last) => last.length = last.length.saturating_add(words.len()),
            None => self.runs.push(Run { length: words.len(), style }),
        }
    }
}

impl<Words: Into<String>> From<Words> for Text {
    fn from(words: Words) -> Text {
        Text::new(words)
    }
}

impl From<&Text> for Text {
    fn from(text: &Text) -> Text {
        text.clone()
    }
}

/// Its words alone.
impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.words)
    }
}

/// A [`Text`], a translated message, or anything that lends a string.
pub trait ToText {
    /// It as a Text.
    fn to_text(self) -> Text;
}

impl<Words: AsRef<str>> ToText for Words {
    fn to_text(self) -> Text {
        Text::new(self.as_ref())
    }
}

impl ToText for Text {
    fn to_text(self) -> Text {
        self
    }
}

impl ToText for &Text {
    fn to_text(self) -> Text {
        self.clone()
    }
}
