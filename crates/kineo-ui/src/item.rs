//! Elements made ready for layout: lengths in physical pixels and within bounds, inherited
//! settings filled in, text shaped and images looked up.

use std::sync::Arc;

use glam::{Vec2, Vec4, vec2};
use kineo_assets::{Library, Texture};
use kineo_core::ui::{Content, TextStyle};
use kineo_core::{Align, Anchor, Color, Image, Warnings};

use crate::fonts::Format;
use crate::text::{TextId, Texts};
use crate::tree::Entry;

/// The longest length, in physical pixels. Up to here an `f32` resolves a sixteenth of a pixel,
/// and no sum of such lengths overflows.
const MAX_LENGTH: f32 = 1_000_000.0;

/// The largest value of each channel. Colours stop at the largest half float, so that a product
/// of many tints stays finite.
const BRIGHTEST: Vec4 = Vec4::new(65_504.0, 65_504.0, 65_504.0, 1.0);

const DEFAULT_FONT_SIZE: f32 = 20.0;

/// What an item shows besides its box and its children.
pub enum Look {
    Panel,
    Text {
        id: TextId,
        color: Vec4,
    },
    /// `size` is a logical pixel for each texel.
    Image {
        texture: Arc<Texture>,
        size: Vec2,
    },
    /// The outer `texels` of the texture are drawn `edge` pixels wide.
    NineSlice {
        texture: Arc<Texture>,
        size: Vec2,
        texels: f32,
        edge: f32,
    },
}

/// One element, at the same index as its [`Entry`]. The settings are those of `Ui`.
pub struct Item {
    pub parent: Option<usize>,
    pub look: Look,
    pub is_row: bool,
    /// `None` if its parent lays it out among its siblings.
    pub anchor: Option<Anchor>,
    pub fill: bool,
    pub width: Option<f32>,
    pub height: Option<f32>,
    pub max_width: Option<f32>,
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
    /// What its children inherit.
    text: TextStyle,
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
        for entry in entries {
            let item = self.item(entry, entry.parent.map(|parent| &items[parent]));
            items.push(item);
        }
    }

    fn item(&mut self, entry: &Entry, parent: Option<&Item>) -> Item {
        let style = &entry.style;
        let tint = tinted(style.tint, parent.map_or(Vec4::ONE, |parent| parent.tint));
        let text = parent.map_or(entry.text, |parent| inherit(entry.text, parent.text));
        let look = match &entry.content {
            Content::Row | Content::Column => Look::Panel,
            Content::Text(string) => self.text(string, text, tint),
            Content::Image(image) => self.image(*image, style.nine_slice),
        };

        let (border, border_color) = style.border.unwrap_or((0.0, Color::TRANSPARENT));
        // A hairline would otherwise round to nothing.
        let border = if border > 0.0 { self.length(border).round().max(1.0) } else { 0.0 };
        let mut padding = vec2(self.length(style.padding.0), self.length(style.padding.1));
        if let Look::NineSlice { edge, .. } = look {
            padding = padding.max(Vec2::splat(edge));
        }
        let margin = Vec2::from(style.margin) * self.scale;
        let pinned = style.fill || parent.is_none();
        Item {
            parent: entry.parent,
            look,
            is_row: matches!(entry.content, Content::Row),
            anchor: style.anchor.or(pinned.then(Anchor::default)),
            fill: style.fill,
            width: style.width.map(|width| self.length(width)),
            height: style.height.map(|height| self.length(height)),
            max_width: style.max_width.map(|width| self.length(width)),
            grow: style.grow.clamp(0.0, MAX_LENGTH),
            margin: margin.clamp(Vec2::splat(-MAX_LENGTH), Vec2::splat(MAX_LENGTH)),
            inset: padding + border,
            gap: self.length(style.gap),
            align: style.align,
            justify: style.justify,
            tint,
            background: style.background.map_or(Vec4::ZERO, |color| tinted(color, tint)),
            border,
            border_color: tinted(border_color, tint),
            radius: self.length(style.corner_radius),
            text,
        }
    }

    fn length(&self, logical: f32) -> f32 {
        (logical * self.scale).clamp(0.0, MAX_LENGTH)
    }

    fn text(&mut self, string: &str, style: TextStyle, tint: Vec4) -> Look {
        let size = self.length(style.size.unwrap_or(DEFAULT_FONT_SIZE));
        // Nothing smaller can be seen, and to the rasteriser a size of 0 means the font's units.
        if size < 0.5 {
            return Look::Panel;
        }
        let format = Format { font: style.font, size, align: style.align.unwrap_or_default() };
        Look::Text {
            id: self.texts.shape(string, format, self.library, self.warnings),
            color: tinted(style.color.unwrap_or(Color::WHITE), tint),
        }
    }

    fn image(&mut self, image: Image, nine_slice: Option<f32>) -> Look {
        let library = self.library;
        let texture = Arc::clone(library.image(image).unwrap_or_else(|| {
            warn_unknown(library, "unknown-image", "image", image.into(), self.warnings);
            library.fallback_image()
        }));
        let texels = vec2(texture.size.0 as f32, texture.size.1 as f32);
        let size = texels * self.scale;
        match nine_slice {
            None => Look::Image { texture, size },
            Some(edge) => {
                let texels = edge.clamp(0.0, texels.min_element() / 2.0);
                Look::NineSlice { texture, size, texels, edge: self.length(texels).round() }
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
    }
}

fn tinted(color: Color, tint: Vec4) -> Vec4 {
    (Vec4::from(color.to_array()).clamp(Vec4::ZERO, BRIGHTEST) * tint).min(BRIGHTEST)
}

/// Warns of an asset that no Pack holds, unless its Load already warned that it failed.
#[cold]
pub fn warn_unknown(
    library: &Library,
    code: &'static str,
    kind: &str,
    id: u64,
    warnings: &mut Warnings,
) {
    if library.failed(id) {
        return;
    }
    warnings.warn(code, id, || {
        let name =
            library.name(id).map_or_else(|| format!("#{id:016x}"), |name| format!("{name:?}"));
        format!(
            "The UI uses the {kind} {name}, but no loaded Pack has such an asset, so the built-in \
             {kind} stands in. Check the name, and list it in a `Command::load`."
        )
    });
}
