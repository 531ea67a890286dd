//! Walks an Ogg file's pages, to check them and to find the streams that it chains.
//!
//! symphonia passes over a bad page in silence, and stops where a second stream begins.

use std::iter;

use symphonia::core::checksum::Crc32;
use symphonia::core::io::Monitor;

use super::foreign;
use super::layout::{Layout, Part, bytes_at};
use crate::fault::{Fault, Result};

const MAGIC: &[u8] = b"OggS\0";

/// What the first packets of the streams that symphonia reads begin with.
pub const CODECS: [&[u8]; 2] = [b"\x01vorbis", b"\x7fFLAC"];

/// What that of an Opus stream begins with.
pub const OPUS: &[u8] = b"OpusHead";

/// The bytes of a page before its table of segments.
const HEADER: usize = 27;

pub struct Page<'a> {
    bytes: &'a [u8],
    pub body: &'a [u8],
}

impl<'a> Page<'a> {
    /// The page that `rest` starts with, if all of it is there.
    fn of(rest: &'a [u8]) -> Option<Page<'a>> {
        let body = HEADER + usize::from(*rest.get(HEADER - 1)?);
        let size: usize = rest.get(HEADER..body)?.iter().map(|size| usize::from(*size)).sum();
        let bytes = rest.get(..body + size)?;
        Some(Page { bytes, body: &bytes[body..] })
    }

    fn is_first(&self) -> bool {
        self.bytes[5] & 2 != 0
    }

    /// Whether it begins with the rest of a packet.
    pub fn is_continued(&self) -> bool {
        self.bytes[5] & 1 != 0
    }

    pub fn is_last(&self) -> bool {
        self.bytes[5] & 4 != 0
    }

    /// The count of samples at the end of its last packet. Pages of headers have 0, and those that
    /// end no packet have −1.
    pub fn time(&self) -> i64 {
        bytes_at(self.bytes, 6).map_or(0, i64::from_le_bytes)
    }

    /// The number of its stream.
    pub fn serial(&self) -> &'a [u8] {
        &self.bytes[14..18]
    }

    /// The pieces of its packets. Any but one of 255 bytes ends a packet.
    pub fn segments(&self) -> impl Iterator<Item = &'a [u8]> {
        let (sizes, mut body) =
            (&self.bytes[HEADER..self.bytes.len() - self.body.len()], self.body);
        sizes.iter().map_while(move |size| body.split_off(..usize::from(*size)))
    }

    fn is_intact(&self) -> bool {
        let mut sum = Crc32::new(0);
        for bytes in [&self.bytes[..22], &[0; 4], &self.bytes[26..]] {
            sum.process_buf_bytes(bytes);
        }
        sum.crc().to_le_bytes() == self.bytes[22..26]
    }
}

/// The pages of a Part, which have been checked.
pub fn pages(mut part: &[u8]) -> impl Iterator<Item = Page<'_>> + Send {
    iter::from_fn(move || {
        part = &part[find_page(part)?..];
        Page::of(part).inspect(|page| part = &part[page.bytes.len()..])
    })
}

fn find_page(bytes: &[u8]) -> Option<usize> {
    bytes.windows(MAGIC.len()).position(|it| it == MAGIC)
}

/// Streams that begin together, such as a film's picture and sound.
struct Link {
    start: usize,
    end: usize,
    /// What it is, unless one of its streams can be read.
    foreign: Option<&'static str>,
    /// Whether the first stream that can be read is Opus.
    is_opus: bool,
    has_sound: bool,
}

pub fn layout(file: &[u8], mut at: usize) -> Result<Layout> {
    let (mut links, mut last) = (Vec::<Link>::new(), None::<Page>);
    let is_cut = loop {
        let is_between = last.as_ref().is_none_or(Page::is_last);
        let Some(junk) = find_page(&file[at..]) else {
            break at < file.len() && !is_between;
        };
        let start = at + junk;
        let Some(page) = Page::of(&file[start..]) else { break true };
        if !page.is_intact() || junk > 0 && !page.is_first() {
            return Err(Fault::malformed(format!("it is garbled in the page at byte {at}")));
        }
        at = start + page.bytes.len();
        if page.is_first() && !last.as_ref().is_some_and(Page::is_first) {
            let foreign = Some(foreign::in_ogg(page.body));
            links.push(Link { start, end: at, foreign, is_opus: false, has_sound: false });
        }
        let link = links.last_mut().ok_or_else(|| Fault::malformed("it lacks its first page"))?;
        let is_opus = page.body.starts_with(OPUS);
        let is_read = is_opus || CODECS.iter().any(|it| page.body.starts_with(it));
        if page.is_first() && is_read && link.foreign.take().is_some() {
            link.is_opus = is_opus;
        }
        (link.end, link.has_sound) = (at, link.has_sound || page.time() > 0);
        last = Some(page);
    };
    if let Some(format) = links.iter().find_map(|link| link.foreign) {
        return Err(foreign::refusal(format));
    }
    let part = |it: &Link| match it.is_opus {
        true => Part::Opus(it.start..it.end),
        false => Part::Ogg(it.start..it.end),
    };
    let parts = links.iter().filter(|it| it.has_sound).map(part);
    Ok(Layout { parts: parts.collect(), is_cut, ..Layout::default() })
}
