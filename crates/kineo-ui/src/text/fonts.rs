//! The loaded fonts and the built-in one, and shaping with fallback through them.

use std::borrow::Cow;
use std::sync::Arc;

use kineo_assets::{FontFile, Library};
use kineo_core::{Align, Font, Warnings};
use parley::fontique::{Blob, Collection, CollectionOptions, FontInfoOverride, SourceCache};
use parley::{
    Alignment, AlignmentOptions, FontContext, FontFamily, FontFamilyName, Layout, LayoutContext,
    LineHeight, OverflowWrap, StyleProperty,
};
use skrifa::raw::tables::name::{Name, NameRecord};
use skrifa::raw::{FontData, FontRead};

/// The family that DejaVu Sans is registered as. A loaded font's family is its id in hexadecimal,
/// since two files may give themselves the same name.
const BUILT_IN: &str = "built-in";

/// The distance between lines, in font sizes. It is not the font's own, so that a layout keeps its
/// heights when the font is swapped.
pub const LINE_HEIGHT: f32 = 1.2;

/// All that a text's shape depends on, besides its characters and the room that it has.
#[derive(Clone, Copy, PartialEq)]
pub struct TextFormat {
    pub font: Option<Font>,
    /// In physical pixels.
    pub size: f32,
    pub align: Align,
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
    pub fn new(library: &Library, warnings: &mut Warnings) -> Fonts {
        let options = CollectionOptions { shared: false, system_fonts: false };
        let mut collection = Collection::new(options);
        register(&mut collection, Blob::new(Arc::new(dejavu::sans::regular())), BUILT_IN);

        let mut files: Vec<_> = library.fonts().map(|(id, file)| (id, Arc::clone(file))).collect();
        files.sort_by(|(_, a), (_, b)| a.name.cmp(&b.name));
        let mut families = Vec::new();
        for (font, file) in &files {
            let family = format!("{:016x}", u64::from(*font));
            let blob = Blob::new(Arc::new(Arc::clone(&file.bytes)));
            if is_usable(&file.bytes) && register(&mut collection, blob, &family) {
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

    /// The name of the asset that a face is in.
    pub fn name_of(&self, face: &parley::FontData) -> &str {
        let file = self.files.iter().find(|(_, file)| std::ptr::eq(&*file.bytes, face.data.data()));
        file.map_or(BUILT_IN, |(_, file)| &file.name)
    }

    /// Shapes `text`, in the built-in font if the chosen one is not usable.
    pub fn shape(&mut self, text: &str, format: TextFormat) -> Layout<()> {
        let TextFormat { font, size, align } = format;
        let chosen = self.families.iter().find(|(id, _)| Some(*id) == font);
        let first = chosen.map_or(BUILT_IN, |(_, family)| family);
        let rest = self.families.iter().map(|(_, family)| family.as_str()).chain([BUILT_IN]);
        let order = [first].into_iter().chain(rest.filter(|family| *family != first));
        let order = order.map(|family| FontFamilyName::Named(Cow::Borrowed(family))).collect();

        let text = printable(text);
        let mut builder = self.scratch.ranged_builder(&mut self.fonts, &text, 1.0, true);
        builder.push_default(StyleProperty::FontFamily(FontFamily::List(order)));
        builder.push_default(StyleProperty::FontSize(size));
        let line_height = LineHeight::Absolute((size * LINE_HEIGHT).round());
        builder.push_default(StyleProperty::LineHeight(line_height));
        builder.push_default(StyleProperty::OverflowWrap(OverflowWrap::BreakWord));
        let mut layout = builder.build(&text);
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

/// Makes a tab four spaces, and drops the other control characters that do not end a line. Fonts
/// have no glyphs for them, so each would show as a box.
fn printable(text: &str) -> Cow<'_, str> {
    let is_unprintable = |c: char| c.is_control() && !matches!(c, '\n' | '\r');
    if text.contains(is_unprintable) {
        text.replace('\t', "    ").replace(is_unprintable, "").into()
    } else {
        text.into()
    }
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
