//! Tags in a string, such as `<gold>key</gold>`, which give a Text its runs.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{RunStyle, Text};
use crate::{Aseprite, Color, Font};

/// Unicode keeps these characters for a program's own use. What stands between the first two is not
/// markup: it is plain words, or else the third and the number of an argument.
pub(super) const QUOTE: char = '\u{fdd0}';
pub(super) const UNQUOTE: char = '\u{fdd1}';
pub(super) const ARGUMENT: char = '\u{fdd2}';

/// In bytes. A `<` without a `>` this near is not a tag.
const LONGEST_TAG: usize = 64;

/// The tags that a game's own strings may have.
///
/// `<name>` starts a style, and `</name>` or `</>` ends it. `<#ff8800>` is a colour in sRGB, and
/// `<<` is a `<`. Any other `<` shows as it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Markup {
    styles: Arc<BTreeMap<String, RunStyle>>,
    icons: Arc<BTreeMap<String, Text>>,
}

impl Markup {
    /// Has a tag set the colour.
    pub fn with_color(self, tag: &str, color: Color) -> Self {
        self.with_style(tag, |style| style.color = Some(color))
    }

    /// Has a tag set the font, such as `b` for a bold one.
    pub fn with_font(self, tag: &str, font: Font) -> Self {
        self.with_style(tag, |style| style.font = Some(font))
    }

    /// Has a tag multiply the font size.
    pub fn with_scale(self, tag: &str, scale: f32) -> Self {
        self.with_style(tag, |style| style.scale = Some(scale))
    }

    /// Has a tag, which needs no end, stand for a [`Text::icon`] or for any other Text.
    pub fn with_icon(mut self, tag: &str, icon: impl Into<Text>) -> Self {
        Arc::make_mut(&mut self.icons).insert(tag.into(), icon.into());
        self
    }

    /// Has the name of each slice in an Aseprite file's first frame stand for that slice, as an icon.
    pub fn with_slices(self, art: &Aseprite) -> Self {
        art.slices(0).fold(self, |markup, slice| {
            markup.with_icon(&slice.name, Text::icon(slice.image).with_region(slice.region))
        })
    }

    fn with_style(mut self, tag: &str, change: impl FnOnce(&mut RunStyle)) -> Self {
        change(Arc::make_mut(&mut self.styles).entry(tag.into()).or_default());
        self
    }

    /// Reads a string of the game's own. Give what a player wrote to [`Markup::format`] instead.
    pub fn parse(&self, markup: &str) -> Text {
        self.read(markup, &[])
    }

    /// Reads `markup`, and puts the next of `arguments` in place of each `{}`. An argument is never
    /// read as markup.
    pub fn format(
        &self,
        markup: &str,
        arguments: impl IntoIterator<Item = impl Into<Text>>,
    ) -> Text {
        let arguments: Vec<Text> = arguments.into_iter().map(Into::into).collect();
        let mut pieces = markup.splitn(arguments.len() + 1, "{}");
        let first = pieces.next().unwrap_or_default().to_owned();
        let numbered = pieces.enumerate().fold(first, |all, (number, piece)| {
            all + &format!("{QUOTE}{ARGUMENT}{number}{UNQUOTE}{piece}")
        });
        self.read(&numbered, &arguments)
    }

    pub(super) fn read(&self, mut rest: &str, arguments: &[Text]) -> Text {
        let (mut text, mut open) = (Text::default(), Vec::<(&str, RunStyle)>::new());
        loop {
            let style = open.last().map_or(RunStyle::default(), |(_, style)| *style);
            let (words, special) = rest.split_at(rest.find(['<', QUOTE]).unwrap_or(rest.len()));
            text.push(words, style);
            if let Some(quoted) = special.strip_prefix(QUOTE) {
                let (quoted, after) = quoted.split_once(UNQUOTE).unwrap_or((quoted, ""));
                let number = quoted.strip_prefix(ARGUMENT).and_then(|it| it.parse::<usize>().ok());
                match number.and_then(|number| arguments.get(number)) {
                    Some(argument) => text.append(argument, style),
                    None => text.push(quoted, style),
                }
                rest = after;
                continue;
            }
            let Some(inside) = special.strip_prefix('<') else { return text };
            let near = &inside[..inside.floor_char_boundary(LONGEST_TAG)];
            let tag = near.split_once('>').map(|(tag, _)| tag);
            rest = match tag.filter(|tag| self.apply(tag, style, &mut open, &mut text)) {
                Some(tag) => &inside[tag.len() + 1..],
                None => {
                    text.push("<", style);
                    inside.strip_prefix('<').unwrap_or(inside)
                }
            };
        }
    }

    /// Acts on a tag, and tells whether it is one.
    fn apply<'a>(
        &self,
        tag: &'a str,
        outer: RunStyle,
        open: &mut Vec<(&'a str, RunStyle)>,
        text: &mut Text,
    ) -> bool {
        if let Some(name) = tag.strip_prefix('/') {
            return open.pop_if(|(last, _)| name.is_empty() || *last == name).is_some();
        }
        if let Some(icon) = self.icons.get(tag.trim_end_matches(['/', ' '])) {
            text.append(icon, outer);
            return true;
        }
        let style = self.styles.get(tag).copied().or_else(|| hex_color(tag));
        open.extend(style.map(|style| (tag, style.within(outer))));
        style.is_some()
    }
}

fn hex_color(tag: &str) -> Option<RunStyle> {
    let is_color = |it: &&str| it.len() == 6 && it.bytes().all(|digit| digit.is_ascii_hexdigit());
    let value = u32::from_str_radix(tag.strip_prefix('#').filter(is_color)?, 16).ok()?;
    Some(RunStyle { color: Some(Color::hex(value)), ..RunStyle::default() })
}
