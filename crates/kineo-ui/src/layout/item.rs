//! Elements made ready for layout: lengths in physical pixels and within bounds, inherited
//! settings filled in, text shaped and images looked up.

use std::sync::Arc;

use glam::{Vec2, Vec4, vec2};
use kineo_assets::{Library, Texture};
use kineo_core::ui::widget::{Kind, Part};
use kineo_core::ui::{Content, TextStyle};
use kineo_core::{Align, Anchor, Color, Image, Region, Warnings};

use crate::layout::rect::Rect;
use crate::layout::tree::Entry;
use crate::text::fonts::{LINE_HEIGHT, TextFormat};
use crate::text::{TextId, Texts};

/// The longest length, in physical pixels. Up to here an `f32` resolves a sixteenth of a pixel,
/// and no sum of such lengths overflows.
const MAX_LENGTH: f32 = 1_000_000.0;

/// An image of no size would have no shape to keep.
const LEAST_SCALE: f32 = 1e-6;

/// The largest value of each channel. Colours stop at the largest half float, so that a product
/// of many tints stays finite.
const BRIGHTEST: Vec4 = Vec4::new(65_504.0, 65_504.0, 65_504.0, 1.0);

const DEFAULT_FONT_SIZE: f32 = 20.0;

/// Sky blue and dark slate: `0x5cb8ff` and `0x2b3247` in sRGB.
const DEFAULT_ACCENT: Color = Color::rgb(0.107, 0.479, 1.0);
const DEFAULT_WIDGET_COLOR: Color = Color::rgb(0.024, 0.032, 0.063);

/// The opacity of what is disabled.
const DIMMED: f32 = 0.3;

/// What an item shows besides its box and its children.
pub enum Visual {
    Panel,
    Text {
        id: TextId,
        color: Vec4,
    },
    /// `size` is a logical pixel for each texel of the `region`.
    Image {
        texture: Arc<Texture>,
        region: Rect,
        size: Vec2,
    },
    /// The outer `texels` of the `region` are drawn `edge` pixels wide.
    NineSlice {
        texture: Arc<Texture>,
        region: Rect,
        size: Vec2,
        texels: f32,
        edge: f32,
    },
    /// The controls of widgets. Each is one line of text high.
    Switch,
    Track,
    Picker,
    Field(TextId),
}

/// One element, at the same index as its [`Entry`]. The settings are those of `Ui`.
pub struct Item {
    pub parent: Option<usize>,
    pub visual: Visual,
    pub is_row: bool,
    /// `None` if its parent lays it out among its siblings.
    pub anchor: Option<Anchor>,
    pub fill: bool,
    pub width: Option<f32>,
    pub height: Option<f32>,
    pub max_width: Option<f32>,
    pub max_height: Option<f32>,
    pub grow: f32,
    pub margin: Vec2,
    /// The border and the padding together.
    pub inset: Vec2,
    pub gap: f32,
    pub align: Align,
    pub justify: Align,
    /// Its own tint times its ancestors'. The other colours have it multiplied in.
    pub tint: Vec4,
    pub background: Vec4,
    pub border: f32,
    pub border_color: Vec4,
    pub radius: f32,
    /// Its font size, and the colours of its text and its accent, which widgets are drawn with.
    pub em: f32,
    pub text_color: Vec4,
    pub accent: Vec4,
    pub scrolls: bool,
    /// Whether it is a touch control, or in one.
    pub is_for_touch: bool,
    /// Whether it can give up height, because a scroll area in it can.
    pub can_shrink: bool,
    /// The room kept for a scroll bar, right of its children.
    pub gutter: f32,
    pub smooth: bool,
    /// The physical pixels to one of its logical ones.
    scale: f32,
    disabled: bool,
    /// What its children inherit.
    text: TextStyle,
}

impl Item {
    /// The height of a line of its text.
    pub fn line(&self) -> f32 {
        (self.em * LINE_HEIGHT).round()
    }
}

/// What is needed to make items.
pub struct Resolver<'a> {
    pub scale: f32,
    pub library: &'a Library,
    pub texts: &'a mut Texts,
    pub warnings: &'a mut Warnings,
}

impl Resolver<'_> {
    /// Replaces `items` with one for each entry.
    pub fn resolve(&mut self, entries: &[Entry], items: &mut Vec<Item>) {
        items.clear();
        let display = self.scale;
        for entry in entries {
            let parent = entry.parent.map(|parent| &items[parent]);
            let outer = parent.map_or(display, |parent| parent.scale);
            self.scale = (outer * entry.style.scale.unwrap_or(1.0)).clamp(LEAST_SCALE, MAX_LENGTH);
            let item = self.item(entry, parent);
            items.push(item);
        }
        for index in (0..items.len()).rev() {
            let Item { can_shrink, anchor, parent, .. } = items[index];
            if let Some(parent) = parent.filter(|_| can_shrink && anchor.is_none()) {
                items[parent].can_shrink = items[parent].height.is_none();
            }
        }
    }

    fn item(&mut self, entry: &Entry, parent: Option<&Item>) -> Item {
        let style = &entry.style;
        let mut tint = tinted(style.tint, parent.map_or(Vec4::ONE, |parent| parent.tint));
        let is_in_disabled = parent.is_some_and(|parent| parent.disabled);
        if style.disabled && !is_in_disabled {
            tint.w *= DIMMED;
        }
        let text = parent.map_or(entry.text, |parent| inherit(entry.text, parent.text));
        let visual = match &entry.content {
            Content::Row | Content::Column => Visual::Panel,
            Content::Text(string) => self.text(string, text, tint),
            Content::Image(image) => self.image(*image, style.region, style.nine_slice),
            Content::Part(part) => self.part(part, text, tint),
        };
        let scrolls = entry.widget.as_ref().is_some_and(|widget| widget.kind == Kind::Scroll);
        let is_filled = entry.widget.is_some() && !scrolls;
        let fill = is_filled.then(|| text.widget.unwrap_or(DEFAULT_WIDGET_COLOR));

        let (border, border_color) = style.border.unwrap_or((0.0, Color::TRANSPARENT));
        // A hairline would otherwise round to nothing.
        let border = if border > 0.0 { self.length(border).round().max(1.0) } else { 0.0 };
        let mut padding = vec2(self.length(style.padding.0), self.length(style.padding.1));
        if let Visual::NineSlice { edge, .. } = visual {
            padding = padding.max(Vec2::splat(edge));
        }
        let margin = Vec2::from(style.margin) * self.scale;
        let pinned = style.fill || parent.is_none();
        Item {
            parent: entry.parent,
            visual,
            is_row: matches!(entry.content, Content::Row | Content::Part(Part::Picker)),
            anchor: style.anchor.or(pinned.then(Anchor::default)),
            fill: style.fill,
            width: style.width.map(|width| self.length(width)),
            height: style.height.map(|height| self.length(height)),
            max_width: style.max_width.map(|width| self.length(width)),
            max_height: style.max_height.map(|height| self.length(height)),
            grow: style.grow.clamp(0.0, MAX_LENGTH),
            margin: margin.clamp(Vec2::splat(-MAX_LENGTH), Vec2::splat(MAX_LENGTH)),
            inset: padding + border,
            gap: self.length(style.gap),
            align: style.align,
            justify: style.justify,
            tint,
            background: style.background.or(fill).map_or(Vec4::ZERO, |color| tinted(color, tint)),
            border,
            border_color: tinted(border_color, tint),
            radius: self.length(style.corner_radius),
            em: self.length(text.size.unwrap_or(DEFAULT_FONT_SIZE)),
            text_color: tinted(text.color.unwrap_or(Color::WHITE), tint),
            accent: tinted(text.accent.unwrap_or(DEFAULT_ACCENT), tint),
            scrolls,
            is_for_touch: parent.is_some_and(|parent| parent.is_for_touch)
                || entry.widget.as_ref().is_some_and(|widget| widget.kind.is_touch_control()),
            can_shrink: scrolls && style.height.is_none(),
            gutter: 0.0,
            smooth: style.smooth.or(parent.map(|parent| parent.smooth)).unwrap_or(true),
            scale: self.scale,
            disabled: style.disabled || is_in_disabled,
            text,
        }
    }

    fn part(&mut self, part: &Part, style: TextStyle, tint: Vec4) -> Visual {
        let style = TextStyle { align: None, ..style };
        let accented = TextStyle { color: style.accent.or(Some(DEFAULT_ACCENT)), ..style };
        match part {
            Part::Switch => Visual::Switch,
            Part::Track => Visual::Track,
            Part::Picker => Visual::Picker,
            Part::Previous => self.text("◄", accented, tint),
            Part::Next => self.text("►", accented, tint),
            Part::Field(string) => match self.text(string, style, tint) {
                Visual::Text { id, .. } => Visual::Field(id),
                unseen => unseen,
            },
        }
    }

    fn length(&self, logical: f32) -> f32 {
        (logical * self.scale).clamp(0.0, MAX_LENGTH)
    }

    fn text(&mut self, string: &str, style: TextStyle, tint: Vec4) -> Visual {
        let size = self.length(style.size.unwrap_or(DEFAULT_FONT_SIZE));
        // Nothing smaller can be seen, and to the rasteriser a size of 0 means the font's units.
        if size < 0.5 {
            return Visual::Panel;
        }
        let format = TextFormat { font: style.font, size, align: style.align.unwrap_or_default() };
        Visual::Text {
            id: self.texts.shape(string, format, self.library, self.warnings),
            color: tinted(style.color.unwrap_or(Color::WHITE), tint),
        }
    }

    fn image(&self, image: Image, region: Option<Region>, nine_slice: Option<f32>) -> Visual {
        let loaded = self.library.image(image);
        let texture = Arc::clone(loaded.unwrap_or_else(|| self.library.fallback_image()));
        let whole = vec2(texture.size.0 as f32, texture.size.1 as f32);
        // The placeholder is shown whole, at the region's size.
        let texels = region.map_or(whole, |region| region.size().max(Vec2::ONE));
        let region = match region.filter(|_| loaded.is_some()) {
            None => Rect::new(Vec2::ZERO, whole),
            Some(region) => {
                let [left, top, ..] = region.to_array();
                Rect::new(vec2(left as f32, top as f32), texels)
            }
        };
        let size = texels * self.scale;
        match nine_slice {
            None => Visual::Image { texture, region, size },
            Some(edge) => {
                let texels = edge.clamp(0.0, texels.min_element() / 2.0);
                Visual::NineSlice {
                    texture,
                    region,
                    size,
                    texels,
                    edge: self.length(texels).round(),
                }
            }
        }
    }
}

fn inherit(own: TextStyle, parent: TextStyle) -> TextStyle {
    TextStyle {
        font: own.font.or(parent.font),
        size: own.size.or(parent.size),
        color: own.color.or(parent.color),
        align: own.align.or(parent.align),
        accent: own.accent.or(parent.accent),
        widget: own.widget.or(parent.widget),
    }
}

fn tinted(color: Color, tint: Vec4) -> Vec4 {
    (Vec4::from(color.to_array()).clamp(Vec4::ZERO, BRIGHTEST) * tint).min(BRIGHTEST)
}
