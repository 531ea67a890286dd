//! The loaded fonts and the built-in one, and shaping with fallback through them.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use glam::Vec2;
use kineo_assets::{FontFile, Library};
use kineo_core::memory::sort::CompactSort;
use kineo_core::{Align, Font, Warnings};
use parley::fontique::{Blob, Collection, CollectionOptions, FontInfoOverride, SourceCache};
use parley::{
    Alignment, AlignmentOptions, FontContext, FontFamily, FontFamilyName, InlineBox, InlineBoxKind,
    Layout, LayoutContext, LineHeight, OverflowWrap, StyleProperty, VerticalAlign,
};
use skrifa::raw::tables::name::{Name, NameRecord};
use skrifa::raw::{FontData, FontRead};

/// The family that DejaVu Sans is registered as. A loaded font's family is its id in hexadecimal,
/// since two files may give themselves the same name.
pub const BUILT_IN: &str = "built-in";

/// The usual distance between lines, in font sizes. It is not the font's own, so that a layout keeps its
/// heights when the font is swapped.
pub const LINE_HEIGHT: f32 = 1.2;

/// The distance between lines that is used for one that is asked for.
pub fn usable_line_height(asked: Option<f32>) -> f32 {
    asked.map_or(LINE_HEIGHT, |asked| asked.clamp(0.0, 100.0))
}

/// All that a text's shape depends on, besides its characters and the room that it has.
#[derive(Clone, Copy, PartialEq)]
pub struct TextFormat {
    pub font: Option<Font>,
    /// In physical pixels.
    pub size: f32,
    pub align: Align,
    /// In font sizes.
    pub line_height: f32,
}

/// Some bytes of a text that are shaped unlike the rest.
#[derive(Clone)]
pub struct Span {
    pub bytes: Range<usize>,
    pub font: Option<Font>,
    /// In physical pixels.
    pub size: f32,
    /// The width and height of the icon that it is.
    pub icon: Option<Vec2>,
}

/// A shaper for one set of fonts.
pub struct Fonts {
    /// All that the Library held, usable or not.
    files: Vec<(Font, Arc<FontFile>)>,
    /// The usable ones, each with its family, in the order of fallback.
    families: Vec<(Font, String)>,
    fonts: FontContext,
    scratch: LayoutContext<()>,
}

impl Fonts {
    pub fn new(mut files: Vec<(Font, Arc<FontFile>)>, warnings: &mut Warnings) -> Fonts {
        let options = CollectionOptions { shared: false, system_fonts: false };
        let mut collection = Collection::new(options);
        register(&mut collection, Blob::new(Arc::new(dejavu::sans::regular())), BUILT_IN);

        files.compact_sort_by(|(_, a), (_, b)| a.name.cmp(&b.name));
        let mut families = Vec::new();
        for (font, file) in &files {
            let family = format!("{:016x}", u64::from(*font));
            let blob = Blob::new(Arc::new(Arc::clone(&file.bytes)));
            let is_whole = file.bitmaps.is_some() || is_usable(&file.bytes);
            if is_whole && register(&mut collection, blob, &family) {
                families.push((*font, family));
            } else {
                warnings.warn("bad-font", (*font).into(), || {
                    format!(
                        "The font {:?} cannot be read, so the built-in font stands in. Replace it \
                         with an undamaged .ttf or .otf file.",
                        file.name
                    )
                });
            }
        }
        let fonts = FontContext { collection, source_cache: SourceCache::default() };
        Fonts { files, families, fonts, scratch: LayoutContext::new() }
    }

    /// Whether these are still the Library's fonts.
    pub fn are_those_of(&self, library: &Library) -> bool {
        library.fonts().count() == self.files.len()
            && self.files.iter().all(|(font, file)| {
                library.font(*font).is_some_and(|loaded| Arc::ptr_eq(loaded, file))
            })
    }

    /// The asset that a face is in, unless it is the built-in one.
    pub fn file_of(&self, face: &parley::FontData) -> Option<&Arc<FontFile>> {
        let mut files = self.files.iter().map(|(_, file)| file);
        files.find(|file| std::ptr::eq(&*file.bytes, face.data.data()))
    }

    /// Shapes `text`, in the built-in font if the chosen one is not usable. An icon's box has the
    /// index of its span for an id.
    pub fn shape(&mut self, text: &str, spans: &[Span], format: TextFormat) -> Layout<()> {
        let TextFormat { font, size, align, line_height } = format;
        let lines = |size: f32| {
            StyleProperty::LineHeight(LineHeight::Absolute((size * line_height).round().max(1.0)))
        };
        let mut builder = self.scratch.ranged_builder(&mut self.fonts, text, 1.0, true);
        builder.push_default(fallback_order(&self.families, font));
        builder.push_default(StyleProperty::FontSize(size));
        builder.push_default(lines(size));
        builder.push_default(StyleProperty::OverflowWrap(OverflowWrap::BreakWord));
        for (id, span) in (0..).zip(spans) {
            if let Some(icon) = span.icon {
                builder.push_inline_box(InlineBox {
                    id,
                    kind: InlineBoxKind::InFlow,
                    index: span.bytes.start,
                    width: icon.x,
                    // One that fits the line must not move it, whatever the font's ascent.
                    height: if icon.y > size * line_height { icon.y } else { 0.0 },
                    baseline: None,
                    vertical_align: VerticalAlign::MIDDLE,
                });
                continue;
            }
            builder.push(fallback_order(&self.families, span.font.or(font)), span.bytes.clone());
            builder.push(StyleProperty::FontSize(span.size), span.bytes.clone());
            builder.push(lines(span.size), span.bytes.clone());
        }
        let mut layout = builder.build(text);
        let alignment = match align {
            Align::Center => Alignment::Center,
            Align::End => Alignment::End,
            Align::Fill => Alignment::Justify,
            _ => Alignment::Start,
        };
        layout.set_alignment(alignment, AlignmentOptions::default());
        layout
    }
}

fn fallback_order(families: &[(Font, String)], font: Option<Font>) -> StyleProperty<'_, ()> {
    let chosen = families.iter().find(|(id, _)| Some(*id) == font);
    let first = chosen.map_or(BUILT_IN, |(_, family)| family);
    let rest = families.iter().map(|(_, family)| family.as_str()).chain([BUILT_IN]);
    let order = [first].into_iter().chain(rest.filter(|family| *family != first));
    let order = order.map(|family| FontFamilyName::Named(Cow::Borrowed(family))).collect();
    StyleProperty::FontFamily(FontFamily::List(order))
}

fn register(collection: &mut Collection, blob: Blob<u8>, family: &str) -> bool {
    let info = FontInfoOverride { family_name: Some(family), ..FontInfoOverride::default() };
    !collection.register_fonts(blob, Some(info)).is_empty()
}

fn has_whole_names(table: &[u8]) -> bool {
    Name::read(FontData::new(table)).is_ok_and(|names| {
        let (records, start) = (names.name_record(), u32::from(names.storage_offset()));
        let end = |it: &NameRecord| start + it.string_offset().to_u32() + u32::from(it.length());
        records.len() == usize::from(names.count())
            && records.iter().all(|record| end(record) as usize <= table.len())
    })
}

/// Whether each face in the file has, in full, the tables that text needs. The shaper would take
/// a file that was cut short, and show nothing for the glyphs that are gone.
fn is_usable(bytes: &[u8]) -> bool {
    let is_whole = |face: swash::FontRef| {
        let table = |tag: &[u8; 4]| face.table(swash::tag_from_bytes(tag));
        // Every length in the font is divided by this, and the format gives its range.
        let units_per_em = table(b"head").and_then(|head| head.get(18..20)?.try_into().ok());
        units_per_em.is_some_and(|units| (16..=16_384).contains(&u16::from_be_bytes(units)))
            && [b"cmap", b"hhea", b"hmtx", b"maxp"].into_iter().all(|tag| table(tag).is_some())
            && [b"glyf", b"CFF ", b"CFF2", b"CBDT", b"EBDT", b"sbix"]
                .into_iter()
                .any(|tag| table(tag).is_some())
            // swash reads the name of a font with this table, and panics if that is out of bounds.
            && table(b"sbix").and(table(b"name")).is_none_or(has_whole_names)
    };
    swash::FontDataRef::new(bytes).is_some_and(|file| {
        !file.is_empty() && (0..file.len()).all(|index| file.get(index).is_some_and(is_whole))
    })
}
