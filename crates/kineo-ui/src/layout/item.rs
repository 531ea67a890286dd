//! An element made ready for layout: lengths in physical pixels and within bounds, inherited
//! settings filled in, text shaped and images looked up. `resolve` makes them.

use std::sync::Arc;

use glam::{Vec2, Vec4};
use kineo_core::text::effects::TextEffects;
use kineo_core::ui::TextStyle;
use kineo_core::ui::theme::look;
use kineo_core::{Align, Anchor, Color, Skin, Theme, ThemePart};

use crate::layout::patch::Patch;
use crate::layout::rect::Sides;
use crate::text::TextId;
use crate::text::fonts::usable_line_height;

/// The longest length, in physical pixels. Up to here an `f32` resolves a sixteenth of a pixel,
/// and no sum of such lengths overflows.
pub const MAX_LENGTH: f32 = 1_000_000.0;

/// The largest value of each channel. Colours stop at the largest half float, so that a product
/// of many tints stays finite.
const BRIGHTEST: Vec4 = Vec4::new(65_504.0, 65_504.0, 65_504.0, 1.0);

/// What an item shows besides its box and its children.
pub enum Visual {
    Panel,
    Text {
        id: TextId,
        color: Vec4,
    },
    Image(Box<Patch>),
    NineSlice(Box<Patch>),
    /// The controls of widgets. A switch has its own size, and a text area its number of lines. The
    /// others are one line of text high.
    Switch(Vec2),
    Track,
    Picker,
    Field {
        id: TextId,
        lines: Option<usize>,
    },
    Bar(f32),
}

impl Visual {
    pub fn text(&self) -> Option<TextId> {
        match *self {
            Visual::Text { id, .. } | Visual::Field { id, .. } => Some(id),
            _ => None,
        }
    }
}

/// How an item's children are laid out.
#[derive(Clone, Copy, PartialEq)]
pub enum Flow {
    Column,
    Row,
    /// A row that goes on in new lines.
    Wrap,
    /// With at least one column.
    Grid(usize),
}

/// What is placed by something other than its parent's box.
#[derive(Clone, Copy, PartialEq)]
pub enum Float {
    Tooltip,
    /// A drop-down's.
    Options,
    Pin,
}

/// All of an item that its parent's layout depends on, besides the size of its contents.
#[derive(Clone, Copy, PartialEq)]
pub struct Frame {
    /// `None` if its parent lays it out among its siblings.
    pub anchor: Option<Anchor>,
    pub fill: bool,
    pub width: Option<f32>,
    pub height: Option<f32>,
    /// Of its parent's inside. A share of a height that is known beforehand is in `height`.
    pub width_share: Option<f32>,
    pub height_share: Option<f32>,
    pub min_size: Vec2,
    pub max_width: Option<f32>,
    pub max_height: Option<f32>,
    pub grow: f32,
    pub margin: Sides,
    /// The border and the padding together.
    pub inset: Sides,
    /// Whether it can give up height, because a scroll area in it can.
    pub can_shrink: bool,
}

impl Frame {
    pub fn bound_width(&self, width: f32) -> f32 {
        let least = self.min_size.x.max(self.inset.sum().x);
        width.min(self.max_width.unwrap_or(f32::MAX)).max(least)
    }

    pub fn bound_height(&self, height: f32) -> f32 {
        let least = self.min_size.y.max(self.inset.sum().y);
        height.min(self.max_height.unwrap_or(f32::MAX)).max(least)
    }
}

/// The rare settings that pass down.
#[derive(Clone, Default)]
pub struct Inherited {
    pub effects: TextEffects,
    pub theme: Option<Theme>,
}

/// One element, at the same index as its `Entry`. The settings are those of `Ui`.
pub struct Item {
    pub parent: Option<usize>,
    pub visual: Visual,
    pub flow: Flow,
    pub frame: Frame,
    pub float: Option<Float>,
    /// The camera whose picture its root is laid out in.
    pub camera: Option<u16>,
    /// Its place from its anchor, as a length and as a share of the room.
    pub pos: (Vec2, Vec2),
    /// In whole pixels.
    pub offset: Vec2,
    pub gap: f32,
    pub align: Align,
    pub justify: Align,
    /// Its own tint times its ancestors'. The other colours have it multiplied in.
    pub tint: Vec4,
    pub background: Vec4,
    /// The part of the theme that its box is, unless it has a background or a skin of its own.
    pub theme_part: Option<ThemePart>,
    pub border: f32,
    pub border_color: Vec4,
    pub radius: f32,
    /// Its font size, and the colours of its text and its accent, which widgets are drawn with.
    pub em: f32,
    pub text_color: Vec4,
    pub accent: Vec4,
    pub scrolls: bool,
    pub clips: bool,
    /// Whether it is a touch control, or in one.
    pub is_for_touch: bool,
    /// The room kept for a scroll bar, right of its children.
    pub gutter: f32,
    /// For a list: how many rows it has, the first that is made, and the distance between them.
    pub rows: Option<Box<Rows>>,
    pub smooth: bool,
    /// The physical pixels to one of its logical ones.
    pub scale: f32,
    pub disabled: bool,
    /// Its height, if that does not depend on its contents or its siblings.
    pub known_height: Option<f32>,
    /// What its children inherit.
    pub text: TextStyle,
    pub inherited: Option<Arc<Inherited>>,
}

/// The rows of a list. Its length is past what an `f32` resolves.
#[derive(Clone, Copy)]
pub struct Rows {
    pub count: usize,
    pub first: usize,
    pub pitch: f64,
}

impl Item {
    /// The height of a line of its text.
    pub fn line(&self) -> f32 {
        (self.em * usable_line_height(self.effects().line_height)).round().max(1.0)
    }

    pub fn effects(&self) -> TextEffects {
        self.inherited.as_ref().map_or(TextEffects::default(), |it| it.effects)
    }

    /// The height of all the rows of a list.
    pub fn length_of_rows(&self) -> Option<f64> {
        self.rows.as_ref().map(|it| (it.count as f64 * it.pitch - f64::from(self.gap)).max(0.0))
    }

    /// What its theme draws a part with.
    pub fn skin(&self, part: ThemePart) -> Option<&Skin> {
        self.inherited.as_ref()?.skin(part)
    }
}

impl Inherited {
    pub fn skin(&self, part: ThemePart) -> Option<&Skin> {
        let skins = &look(self.theme.as_ref()?).skins;
        skins
            .get(&part)
            .or_else(|| skins.get(&ThemePart::Panel).filter(|_| part == ThemePart::Popup))
    }
}

pub fn tinted(color: Color, tint: Vec4) -> Vec4 {
    (Vec4::from(color.to_array()).clamp(Vec4::ZERO, BRIGHTEST) * tint).min(BRIGHTEST)
}
