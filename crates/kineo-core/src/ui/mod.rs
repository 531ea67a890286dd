//! The [`Ui`]: panels, text and images that are drawn over the world.
//!
//! `widget` has the elements that the player can operate, and `event` what they report to a step. A
//! new widget is declared in those two files; its behaviour and its appearance go in `kineo-ui`.
//! `rare` holds the settings that few elements have: those of `placement`, of `interaction` and of a
//! `theme`.

pub mod event;
mod interaction;
mod placement;
pub mod rare;
pub mod theme;
mod touch_controls;
pub mod widget;

use std::{fmt, mem};

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::memory::rare_fields;
use crate::serial::nesting;
use crate::serial::nesting::Shown;
use crate::text::{Styled, styled};
use crate::ui::rare::Rare;
use crate::ui::widget::{Kind, Part, Widget};
use crate::{Color, Font, Image, Region, Text};

/// A place in the window, or in a parent panel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each name says where it is")]
pub enum Anchor {
    #[default]
    TopLeft,
    Top,
    TopRight,
    Left,
    Center,
    Right,
    BottomLeft,
    Bottom,
    BottomRight,
}

/// Where things go along one axis of the room that they have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Align {
    /// To the left or the top. Lines of right-to-left text start at the right.
    #[default]
    Start,
    /// To the middle.
    Center,
    /// To the right or the bottom. Lines of right-to-left text end at the left.
    End,
    /// Over all of it: across a panel its children stretch, along it they spread out, and lines
    /// of text are justified.
    Fill,
}

/// A panel, a text, an image or a widget, laid out by flexbox. All lengths are logical pixels.
///
/// Each is a box that is as large as its contents unless told otherwise, and any of them can
/// have padding, a background and a border. Text settings on a panel pass down to the texts in it.
/// A negative length counts as 0, unless it is a margin.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Ui(Element);

/// What a [`Ui`] holds.
#[derive(Debug, Serialize, Deserialize)]
pub struct Element {
    /// What it is.
    pub content: Content,
    /// Its box.
    pub style: Style,
    /// Its text settings, and its descendants'.
    pub text: TextStyle,
    /// What the player can do with it.
    pub widget: Option<Box<Widget>>,
    /// Whether it or any descendant is a widget, so that a UI without them is never searched.
    pub has_widgets: bool,
    /// What is laid out inside it.
    #[serde(with = "nesting")]
    pub children: Vec<Ui>,
    /// The rest of its settings.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rare: Option<Box<Rare>>,
}

/// What a [`Ui`] is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Content {
    /// See [`Ui::row`].
    Row,
    /// See [`Ui::column`].
    Column,
    /// See [`Ui::text`].
    Text(String),
    /// See [`Ui::image`].
    Image(Image),
    /// A piece of a widget.
    Part(Part),
    /// A [`Ui::text`] that has runs.
    Rich(Box<Text>),
    /// See [`Ui::grid`].
    Grid(usize),
}

impl Content {
    /// What it says, if it is a text or a text field's control.
    pub fn text(&self) -> Option<Styled<'_>> {
        match self {
            Content::Text(words) | Content::Part(Part::Field(words) | Part::Lines(words, _)) => {
                Some(Styled::plain(words))
            }
            Content::Rich(text) => Some(styled(text)),
            _ => None,
        }
    }
}

/// The box of a [`Ui`]. Each field is described at its `with_…` method there.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[allow(missing_docs)]
pub struct Style {
    pub anchor: Option<Anchor>,
    pub fill: bool,
    pub width: Option<f32>,
    pub height: Option<f32>,
    pub max_width: Option<f32>,
    pub max_height: Option<f32>,
    pub grow: f32,
    /// Left and right, then top and bottom.
    pub margin: (f32, f32),
    /// Left and right, then top and bottom.
    pub padding: (f32, f32),
    pub gap: f32,
    pub align: Align,
    pub justify: Align,
    pub background: Option<Color>,
    pub border: Option<(f32, Color)>,
    pub corner_radius: f32,
    pub tint: Color,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub region: Option<Region>,
    pub nine_slice: Option<f32>,
    pub scale: Option<f32>,
    pub smooth: Option<bool>,
    pub first_focus: bool,
    pub disabled: bool,
    pub inert: bool,
    pub pointer_only: bool,
}

/// The text settings of a [`Ui`], and its widgets' colours; `None` takes the parent's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[allow(missing_docs)]
pub struct TextStyle {
    pub font: Option<Font>,
    pub size: Option<f32>,
    pub color: Option<Color>,
    pub align: Option<Align>,
    pub accent: Option<Color>,
    pub widget: Option<Color>,
}

impl TextStyle {
    /// With what it leaves open taken from `outer`.
    pub fn within(self, outer: TextStyle) -> TextStyle {
        TextStyle {
            font: self.font.or(outer.font),
            size: self.size.or(outer.size),
            color: self.color.or(outer.color),
            align: self.align.or(outer.align),
            accent: self.accent.or(outer.accent),
            widget: self.widget.or(outer.widget),
        }
    }
}

/// What a Ui holds.
pub fn element(ui: &Ui) -> &Element {
    &ui.0
}

impl Ui {
    pub(crate) fn new(content: Content) -> Ui {
        Ui(Element {
            content,
            style: Style::default(),
            text: TextStyle::default(),
            widget: None,
            has_widgets: false,
            children: Vec::new(),
            rare: None,
        })
    }

    pub(crate) fn marked(mut self, widget: Widget) -> Self {
        (self.0.widget, self.0.has_widgets) = (Some(Box::new(widget)), true);
        self
    }

    pub(crate) fn kind_mut(&mut self) -> Option<&mut Kind> {
        self.0.widget.as_mut().map(|widget| &mut widget.kind)
    }

    pub(crate) fn passing_down(mut self, change: impl FnOnce(&mut TextStyle)) -> Self {
        change(&mut self.0.text);
        self
    }

    pub(crate) fn styled(mut self, change: impl FnOnce(&mut Style)) -> Self {
        change(&mut self.0.style);
        self
    }

    pub(crate) fn with_rare(mut self, change: impl FnOnce(&mut Rare)) -> Self {
        rare_fields::edit(&mut self.0.rare, change);
        self
    }

    /// Has a setting give way to a later call that sets the same thing in another form.
    fn without(self, change: impl FnOnce(&mut Rare)) -> Self {
        if self.0.rare.is_some() { self.with_rare(change) } else { self }
    }

    /// A panel whose children run from left to right.
    pub fn row() -> Ui {
        Ui::new(Content::Row)
    }

    /// A panel whose children run from top to bottom.
    pub fn column() -> Ui {
        Ui::new(Content::Column)
    }

    /// A panel whose children fill rows of this many columns. A column is as wide as its widest
    /// cell, and a row as high as its highest; they share the room left over equally. The children
    /// stretch to their cells, unless `with_align` says otherwise.
    pub fn grid(columns: usize) -> Ui {
        Ui::new(Content::Grid(columns)).with_align(Align::Fill)
    }

    /// A string or a [`Text`], which wraps where it runs out of room and at each `\n`. Its children
    /// run from top to bottom, over it.
    pub fn text(text: impl Into<Text>) -> Ui {
        let text = text.into();
        Ui::new(match styled(&text).runs {
            [] => Content::Text(crate::text::into_parts(text).0),
            _ => Content::Rich(Box::new(text)),
        })
    }

    /// An image, a logical pixel for each texel. Given one side, it keeps its shape. Its children
    /// run from top to bottom, over it.
    pub fn image(image: Image) -> Ui {
        Ui::new(Content::Image(image))
    }

    /// Adds a child.
    pub fn with(self, child: Ui) -> Self {
        self.with_all([child])
    }

    /// Adds children. An `Option` adds one or none.
    pub fn with_all(mut self, children: impl IntoIterator<Item = Ui>) -> Self {
        let (known, children) = (self.0.children.len(), children.into_iter());
        if known == 0 {
            // An element is large, and most that have children have one or two.
            self.0.children.reserve_exact(children.size_hint().0);
        }
        self.0.children.extend(children);
        self.0.has_widgets |= self.0.children[known..].iter().any(|child| child.0.has_widgets);
        self
    }

    /// Pins it to a place in the window, or inside its parent's border, where it then takes no
    /// room from its siblings. An item of `Scene::ui` is at the top left by default.
    pub fn with_anchor(self, anchor: Anchor) -> Self {
        self.styled(|style| style.anchor = Some(anchor))
    }

    /// Makes it cover the window, or its parent inside the border, less its margin. A side that
    /// has a length keeps it, and is placed by the anchor. Default: false.
    pub fn with_fill(self, fill: bool) -> Self {
        self.styled(|style| style.fill = fill)
    }

    /// Its width, with padding and border. Default: that of its contents.
    pub fn with_width(self, width: f32) -> Self {
        self.styled(|style| style.width = Some(width))
    }

    /// Its height, with padding and border. Default: that of its contents.
    pub fn with_height(self, height: f32) -> Self {
        self.styled(|style| style.height = Some(height))
    }

    /// The width past which it does not grow, and its text wraps.
    pub fn with_max_width(self, max_width: f32) -> Self {
        self.styled(|style| style.max_width = Some(max_width))
    }

    /// The height past which it does not grow. A [`Ui::scroll`] scrolls from there on; the
    /// children of other panels overflow.
    pub fn with_max_height(self, max_height: f32) -> Self {
        self.styled(|style| style.max_height = Some(max_height))
    }

    /// Its share of the room left over along its parent. Default: 0.
    pub fn with_grow(self, grow: f32) -> Self {
        self.styled(|style| style.grow = grow)
    }

    /// Room outside it: `x` to the left and right, `y` above and below. Default: 0.
    pub fn with_margin(self, x: f32, y: f32) -> Self {
        self.styled(|style| style.margin = (x, y)).without(|rare| rare.margin = None)
    }

    /// Room inside its border: `x` to the left and right, `y` above and below. Default: 0.
    pub fn with_padding(self, x: f32, y: f32) -> Self {
        self.styled(|style| style.padding = (x, y)).without(|rare| rare.padding = None)
    }

    /// Room between its children. Default: 0.
    pub fn with_gap(self, gap: f32) -> Self {
        self.styled(|style| style.gap = gap)
    }

    /// Where its children go across the way that they run. Default: `Start`.
    pub fn with_align(self, align: Align) -> Self {
        self.styled(|style| style.align = align)
    }

    /// Where its children go along the way that they run. Default: `Start`.
    pub fn with_justify(self, justify: Align) -> Self {
        self.styled(|style| style.justify = justify)
    }

    /// The colour of its box. Default: none.
    pub fn with_background(self, color: Color) -> Self {
        self.styled(|style| style.background = Some(color))
    }

    /// A line just inside its edge. Default: none.
    pub fn with_border(self, width: f32, color: Color) -> Self {
        self.styled(|style| style.border = Some((width, color)))
    }

    /// Rounds its corners. Default: 0.
    pub fn with_corner_radius(self, radius: f32) -> Self {
        self.styled(|style| style.corner_radius = radius)
    }

    /// Multiplies its colours and those of all inside it; a low alpha fades them. Default: white.
    pub fn with_tint(self, tint: Color) -> Self {
        self.styled(|style| style.tint = tint)
    }

    /// Has an image show only these texels, such as a cell of a sprite sheet. It does not pass
    /// down from a panel. Default: all.
    pub fn with_region(self, region: Region) -> Self {
        self.styled(|style| style.region = Some(region))
    }

    /// Makes an image a frame for its children: the outer `edge` texels keep their size, and only
    /// the middle stretches. It is as large as its children, with at least `edge` for padding.
    pub fn with_nine_slice(self, edge: f32) -> Self {
        self.styled(|style| style.nine_slice = Some(edge))
    }

    /// Multiplies every length in it and in all inside it, fonts and images too: for a UI that grows
    /// with the window. Default: 1.
    pub fn with_scale(self, scale: f32) -> Self {
        self.styled(|style| style.scale = Some(scale))
    }

    /// Whether the texels of the images in it run into one another, or show as sharp squares, as
    /// pixel art wants. Default: true.
    pub fn with_smooth(self, smooth: bool) -> Self {
        self.styled(|style| style.smooth = Some(smooth))
    }

    /// A font from a Pack. Characters that it lacks come from the other loaded fonts in order
    /// of name, or else from the built-in one, which is the default.
    pub fn with_font(self, font: Font) -> Self {
        self.passing_down(|text| text.font = Some(font))
    }

    /// The size of text. Default: 20.
    pub fn with_font_size(self, size: f32) -> Self {
        self.passing_down(|text| text.size = Some(size))
    }

    /// The colour of text. Default: white.
    pub fn with_text_color(self, color: Color) -> Self {
        self.passing_down(|text| text.color = Some(color))
    }

    /// Where the lines of a text go in its box. Default: `Start`.
    pub fn with_text_align(self, align: Align) -> Self {
        self.passing_down(|text| text.align = Some(align))
    }

    /// The distance between lines of text, in font sizes. Default: 1.2.
    pub fn with_line_height(self, line_height: f32) -> Self {
        self.with_rare(|rare| rare.effects.line_height = Some(line_height))
    }

    /// A band of this width around each letter, which takes no room in the layout. Default: none.
    pub fn with_text_outline(self, width: f32, color: Color) -> Self {
        self.with_rare(|rare| rare.effects.outline = Some((width, color)))
    }

    /// A copy of each letter under it, moved by `offset`; +y is down. Default: none.
    pub fn with_text_shadow(self, offset: Vec2, color: Color) -> Self {
        self.with_rare(|rare| rare.effects.shadow = Some((offset, color)))
    }

    /// Shows only the first letters of a text, each where it will be in the whole; see
    /// [`Text::letters`]. It does not pass down from a panel. Default: all.
    pub fn with_reveal(self, letters: usize) -> Self {
        self.with_rare(|rare| rare.reveal = Some(letters))
    }

    /// Every text in it, in order, for tests.
    pub fn texts(&self) -> Vec<&str> {
        let (mut texts, mut pending) = (Vec::new(), vec![self]);
        while let Some(Ui(element)) = pending.pop() {
            texts.extend(element.content.text().map(|text| text.words));
            pending.extend(element.children.iter().rev());
        }
        texts
    }
}

/// An empty column.
impl Default for Ui {
    fn default() -> Self {
        Ui::column()
    }
}

/// Frees nested panels in a loop, for the reason that `Group` does.
impl fmt::Debug for Ui {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Ui").field(&Shown(&self.0)).finish()
    }
}

fn childless(element: &Element) -> Element {
    Element {
        content: element.content.clone(),
        style: element.style.clone(),
        text: element.text,
        widget: element.widget.clone(),
        has_widgets: element.has_widgets,
        children: Vec::new(),
        rare: element.rare.clone(),
    }
}

// These three go in loops, as a UI may nest deeper than the stack.
impl Clone for Element {
    fn clone(&self) -> Element {
        let (mut whole, mut pending) = (childless(self), Vec::new());
        let mut next = Some((self, &mut whole));
        while let Some((element, copy)) = next {
            copy.children = element.children.iter().map(|child| Ui(childless(&child.0))).collect();
            let pairs = element.children.iter().zip(&mut copy.children);
            pending.extend(pairs.map(|(child, copy)| (&child.0, &mut copy.0)));
            next = pending.pop();
        }
        whole
    }
}

impl PartialEq for Element {
    fn eq(&self, other: &Element) -> bool {
        let (mut next, mut pending) = (Some((self, other)), Vec::new());
        while let Some((a, b)) = next {
            let Element { content, style, text, widget, has_widgets, children, rare } = a;
            if (content, style, text, widget, rare)
                != (&b.content, &b.style, &b.text, &b.widget, &b.rare)
                || (has_widgets, children.len()) != (&b.has_widgets, b.children.len())
            {
                return false;
            }
            pending.extend(children.iter().zip(&b.children).map(|(a, b)| (&a.0, &b.0)));
            next = pending.pop();
        }
        true
    }
}

impl Drop for Element {
    fn drop(&mut self) {
        let (mut list, mut pending) = (mem::take(&mut self.children), Vec::new());
        loop {
            let nested = list.iter_mut().map(|child| &mut child.0.children);
            let is_deep = |list: &&mut Vec<Ui>| list.iter().any(|it| !it.0.children.is_empty());
            pending.extend(nested.filter(is_deep).map(mem::take));
            let Some(next) = pending.pop() else { return };
            list = next;
        }
    }
}
