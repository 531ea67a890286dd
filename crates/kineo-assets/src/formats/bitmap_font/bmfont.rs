//! Reads BMFont's `.fnt` files: as text, as XML, or in binary version 3.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::vec2;
use kineo_core::Region;
use quick_xml::events::Event;
use quick_xml::events::attributes::Attributes;
use quick_xml::{Reader, XmlVersion};

use super::{Bitmap, Description};
use crate::fault::{Fault, Result};
use crate::formats::font::FontFile;
use crate::formats::text;
use crate::library::decode::Decoder;
use crate::source::path;
use crate::texture::{Encoding, Texture};

/// The binary form has one byte for a page's number.
const MOST_PAGES: usize = 256;

/// What all three forms hold.
enum Record {
    Size(i32),
    Common {
        line_height: i32,
        base: i32,
        is_packed: bool,
    },
    Page(i32, String),
    /// Id, x, y, width, height, xoffset, yoffset, xadvance and page.
    Char([i32; 9]),
    Kerning([i32; 3]),
}

#[derive(Default)]
struct Records {
    font: Description,
    pages: BTreeMap<i32, String>,
}

pub(crate) fn load(decoder: &Decoder, name: &str, file: &str) -> Result<FontFile> {
    let (bytes, mut records) = (decoder.source.read(file)?, Records::default());
    if bytes.starts_with(b"BMF") {
        records.read_binary(&bytes)?;
    } else {
        let text = text::decode(&bytes).map_err(Fault::malformed)?;
        match text.trim_start().starts_with('<') {
            true => records.read_xml(&text)?,
            false => records.read_text(&text)?,
        }
    }
    let Records { mut font, pages } = records;
    for (id, page) in &pages {
        let texture = path::beside(file, page).and_then(|it| decoder.texture(&it, Encoding::Srgb));
        let texture = texture.map_err(|fault| fault.at(format!("page {id}, {page}")))?;
        font.pages.push(with_alpha(texture));
    }
    for (letter, (bitmap, _)) in &mut font.glyphs {
        let page = pages.keys().position(|id| *id as usize == bitmap.page);
        let fits = |page: &usize| crate::region_fits(bitmap.region, font.pages[*page].size);
        let is_blank = bitmap.region.size().min_element() == 0.0;
        let outside = || {
            Fault::malformed(format!("the letter {letter:?} is not inside page {}", bitmap.page))
        };
        bitmap.page = page.filter(fits).or(is_blank.then_some(0)).ok_or_else(outside)?;
    }
    // Some exporters write no size, or 0.
    font.size = if font.size == 0 { font.ascent + font.descent } else { font.size };
    font.into_font(name)
}

/// BMFont's 8-bit pages are white on black, with no alpha.
fn with_alpha(page: Arc<Texture>) -> Arc<Texture> {
    let texels = page.levels[0].as_chunks::<4>().0;
    if !texels.iter().all(|&[r, g, b, a]| a == 255 && r == g && g == b) {
        return page;
    }
    let levels = vec![texels.iter().flat_map(|texel| [255, 255, 255, texel[0]]).collect()];
    Arc::new(Texture {
        name: page.name.clone(),
        levels,
        clipped: Vec::new(),
        container: None,
        ..*page
    })
}

impl Records {
    fn add(&mut self, record: Record) -> Result<()> {
        let letter = |id: i32| char::from_u32(id as u32);
        match record {
            // A negative size says that it is the height of the letters, not of their cells.
            Record::Size(size) => self.font.size = size.abs(),
            Record::Common { is_packed: true, .. } => {
                let cause =
                    "its letters are packed into the colour channels; export it without that";
                return Err(Fault::unsupported(cause));
            }
            Record::Common { line_height, base, .. } => {
                (self.font.ascent, self.font.descent) = (base, line_height - base);
            }
            Record::Page(..) if self.pages.len() == MOST_PAGES => {
                return Err(Fault::past_limit("it has more than 256 pages"));
            }
            Record::Page(id, file) => _ = self.pages.insert(id, file),
            Record::Char([id, x, y, width, height, left, top, advance, page]) => {
                let region = Region::new(x as u32, y as u32, width as u32, height as u32);
                let offset = vec2(left as f32, (top - self.font.ascent) as f32);
                let glyph = (Bitmap { page: page as usize, region, offset }, advance);
                self.font.glyphs.extend(letter(id).map(|letter| (letter, glyph)));
            }
            Record::Kerning([first, second, amount]) => {
                self.font
                    .kerning
                    .extend(letter(first).zip(letter(second)).map(|pair| (pair, amount)));
            }
        }
        Ok(())
    }

    /// The text form has the attributes of the XML form, mostly without quotes.
    fn add_tag(&mut self, tag: &str, get: impl Fn(&str) -> Option<String>) -> Result<()> {
        let number = |name: &str| {
            let Some(value) = get(name) else { return Ok(0) };
            let number = value.parse::<f32>().ok().filter(|it| it.abs() < 2e6);
            let fault =
                || Fault::malformed(format!("{name} is {value:.40?}, and must be a number"));
            number.map(|it| it.round() as i32).ok_or_else(fault)
        };
        let numbers = |names: &[&str], into: &mut [i32]| {
            names.iter().zip(into).try_for_each(|(name, into)| number(name).map(|it| *into = it))
        };
        let (mut nine, mut three) = ([0; 9], [0; 3]);
        self.add(match tag {
            "info" => Record::Size(number("size")?),
            "common" => {
                numbers(&["lineHeight", "base", "packed"], &mut three)?;
                Record::Common { line_height: three[0], base: three[1], is_packed: three[2] != 0 }
            }
            "page" => Record::Page(number("id")?, get("file").unwrap_or_default()),
            "char" => {
                let names =
                    ["id", "x", "y", "width", "height", "xoffset", "yoffset", "xadvance", "page"];
                numbers(&names, &mut nine).map(|()| Record::Char(nine))?
            }
            "kerning" => numbers(&["first", "second", "amount"], &mut three)
                .map(|()| Record::Kerning(three))?,
            _ => return Ok(()),
        })
    }

    fn read_text(&mut self, text: &str) -> Result<()> {
        for (number, line) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
            let at_line = |fault: Fault| fault.at(format!("line {number}"));
            if crate::formats::json::is_conflict_marker(line) {
                return Err(at_line(Fault::malformed("a merge conflict is not resolved")));
            }
            let Some((tag, rest)) = line.trim_start().split_once([' ', '\t']) else { continue };
            let get = |name: &str| {
                let mut all = Attributes::html(rest, 0);
                let found =
                    all.with_checks(false).flatten().find(|it| it.key.0 == name.as_bytes())?;
                Some(String::from_utf8_lossy(&found.value).into())
            };
            self.add_tag(tag, get).map_err(at_line)?;
        }
        Ok(())
    }

    fn read_xml(&mut self, text: &str) -> Result<()> {
        let mut reader = Reader::from_str(text);
        loop {
            let at = reader.buffer_position() as usize;
            let placed =
                |fault: Fault| fault.at(text::place_after(&text[..text.floor_char_boundary(at)]));
            match reader
                .read_event()
                .map_err(|error| placed(Fault::malformed(error.to_string())))?
            {
                Event::Start(tag) | Event::Empty(tag) => {
                    let get = |name: &str| {
                        let found = tag.try_get_attribute(name).ok()??;
                        Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.into())
                    };
                    self.add_tag(&String::from_utf8_lossy(tag.name().0), get).map_err(placed)?;
                }
                Event::Eof => return Ok(()),
                _ => {}
            }
        }
    }

    fn read_binary(&mut self, bytes: &[u8]) -> Result<()> {
        let Some(mut rest) = bytes.strip_prefix(b"BMF\x03") else {
            return Err(Fault::unsupported("byte 3: only version 3 of the binary form is read"));
        };
        while !rest.is_empty() {
            let at = bytes.len() - rest.len();
            let cut = || Fault::malformed(format!("byte {at}: the block is cut short"));
            let (&[kind, a, b, c, d], after) = rest.split_first_chunk().ok_or_else(cut)?;
            let length = u32::from_le_bytes([a, b, c, d]) as usize;
            let (block, after) = after.split_at_checked(length).ok_or_else(cut)?;
            let short = |it: &[u8], at: usize| i32::from(i16::from_le_bytes([it[at], it[at + 1]]));
            let long = |it: &[u8], at: usize| short(it, at) & 0xffff | short(it, at + 2) << 16;
            match kind {
                1 if length >= 2 => self.add(Record::Size(short(block, 0)))?,
                2 if length >= 11 => {
                    let (line_height, base) = (short(block, 0), short(block, 2));
                    // The format's description counts this bit from one end, and its writers from either.
                    self.add(Record::Common {
                        line_height,
                        base,
                        is_packed: block[10] & 0x81 != 0,
                    })?;
                }
                3 => (0..)
                    .zip(block.split(|byte| *byte == 0))
                    .filter(|it| !it.1.is_empty())
                    .try_for_each(|(id, file)| {
                        self.add(Record::Page(id, String::from_utf8_lossy(file).into()))
                    })?,
                4 => block.chunks_exact(20).try_for_each(|it| {
                    self.add(Record::Char(std::array::from_fn(|field| match field {
                        0 => long(it, 0),
                        8 => it[18].into(),
                        _ => short(it, 2 + 2 * field),
                    })))
                })?,
                5 => block.chunks_exact(10).try_for_each(|it| {
                    self.add(Record::Kerning([long(it, 0), long(it, 4), short(it, 8)]))
                })?,
                _ => {
                    return Err(Fault::malformed(format!(
                        "byte {at}: it is not a block of a font"
                    )));
                }
            }
            rest = after;
        }
        Ok(())
    }
}
