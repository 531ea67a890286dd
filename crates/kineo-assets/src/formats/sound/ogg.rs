//! Walks an Ogg file's pages, to check them and to find the streams that it chains.
//!
//! symphonia passes over a bad page in silence, and stops where a second stream begins.

use symphonia::core::checksum::Crc32;
use symphonia::core::io::Monitor;

use super::foreign;
use super::layout::{Layout, Part, bytes_at};
use crate::fault::{Fault, Result};

const MAGIC: &[u8] = b"OggS\0";

/// The bytes of a page before its table of segments.
const HEADER: usize = 27;

struct Page<'a> {
    bytes: &'a [u8],
    body: &'a [u8],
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

    fn is_last(&self) -> bool {
        self.bytes[5] & 4 != 0
    }

    /// Pages of headers have the time 0, and those that end no packet have −1.
    fn has_sound(&self) -> bool {
        bytes_at(self.bytes, 6).is_some_and(|time| i64::from_le_bytes(time) > 0)
    }

    fn is_intact(&self) -> bool {
        let mut sum = Crc32::new(0);
        for bytes in [&self.bytes[..22], &[0; 4], &self.bytes[26..]] {
            sum.process_buf_bytes(bytes);
        }
        sum.crc().to_le_bytes() == self.bytes[22..26]
    }
}

/// Streams that begin together, such as a film's picture and sound.
struct Link {
    start: usize,
    end: usize,
    /// What it is, unless one of its streams can be read.
    foreign: Option<&'static str>,
    has_sound: bool,
}

pub fn layout(file: &[u8], mut at: usize) -> Result<Layout> {
    let (mut links, mut last) = (Vec::<Link>::new(), None::<Page>);
    let is_cut = loop {
        let is_between = last.as_ref().is_none_or(Page::is_last);
        let Some(junk) = file[at..].windows(MAGIC.len()).position(|it| it == MAGIC) else {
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
            links.push(Link { start, end: at, foreign, has_sound: false });
        }
        let link = links.last_mut().ok_or_else(|| Fault::malformed("it lacks its first page"))?;
        let is_read = [&b"\x01vorbis"[..], b"\x7fFLAC"].iter().any(|it| page.body.starts_with(it));
        link.foreign = link.foreign.filter(|_| !(page.is_first() && is_read));
        (link.end, link.has_sound) = (at, link.has_sound || page.has_sound());
        last = Some(page);
    };
    if let Some(format) = links.iter().find_map(|link| link.foreign) {
        return Err(foreign::refusal(format));
    }
    let parts = links.iter().filter(|it| it.has_sound).map(|it| Part::Ogg(it.start..it.end));
    Ok(Layout { parts: parts.collect(), is_cut, ..Layout::default() })
}
