//! Finds a WAV file's chunks, whatever its writer got wrong about their sizes.

use std::ops::Range;

use crate::formats::sound::layout::bytes_at;
use crate::formats::sound::tags;

/// The chunks that are read, and one that is often written without its padding.
const KNOWN: [&[u8; 4]; 6] = [b"fmt ", b"data", b"fact", b"smpl", b"ds64", b"LIST"];

/// Bytes that hold numbers. RIFX, which is rare, has their high bytes first.
#[derive(Clone, Copy)]
pub struct Fields<'a> {
    pub bytes: &'a [u8],
    pub is_big_endian: bool,
}

impl Fields<'_> {
    pub fn u16(self, at: usize) -> Option<u16> {
        let read = if self.is_big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
        bytes_at(self.bytes, at).map(read)
    }

    pub fn u32(self, at: usize) -> Option<u32> {
        let read = if self.is_big_endian { u32::from_be_bytes } else { u32::from_le_bytes };
        bytes_at(self.bytes, at).map(read)
    }

    fn is_known(self, at: usize) -> bool {
        bytes_at(self.bytes, at).is_some_and(|id| KNOWN.contains(&&id))
    }

    /// Whether a whole chunk, of any kind, seems to start here.
    fn has_chunk(self, at: usize) -> bool {
        let is_text = |id: [u8; 4]| id.iter().all(|it| it.is_ascii_graphic() || *it == b' ');
        bytes_at(self.bytes, at).is_some_and(is_text)
            && self.u32(at + 4).is_some_and(|size| size as usize <= self.bytes.len() - at - 8)
    }
}

#[derive(Default)]
pub struct Chunks<'a> {
    pub format: Option<Fields<'a>>,
    pub fact: Option<Fields<'a>>,
    pub sampler: Option<Fields<'a>>,
    pub data: Option<Range<usize>>,
    /// How many bytes of samples are declared and are not there.
    pub missing: u64,
}

impl<'a> Chunks<'a> {
    /// Of the WAV that begins at `start`. The size that it gives for the whole is often wrong, so
    /// the walk goes on to the file's end.
    pub fn of(bytes: &'a [u8], start: usize) -> Chunks<'a> {
        let file = Fields { bytes, is_big_endian: bytes[start..].starts_with(b"RIFX") };
        let (mut chunks, mut next, mut long_size) = (Chunks::default(), Some(start + 12), None);
        while let Some(at) = next
            && let (Some(id), Some(size)) = (bytes_at::<4>(bytes, at), file.u32(at + 4))
        {
            let body = at + 8;
            let mut end = body.saturating_add(size as usize).min(bytes.len());
            let fields = Fields { bytes: &bytes[body..end], ..file };
            match &id {
                b"fmt " => chunks.format = chunks.format.or(Some(fields)),
                b"fact" => chunks.fact = Some(fields),
                b"smpl" => chunks.sampler = Some(fields),
                b"ds64" => long_size = bytes_at(fields.bytes, 8).map(u64::from_le_bytes),
                b"data" if chunks.data.is_none() => {
                    let size = long_size.filter(|_| size == u32::MAX).unwrap_or(size.into());
                    (end, chunks.missing) = end_of_data(file, start, body, size);
                    chunks.data = Some(body..end);
                }
                _ => {}
            }
            // An odd chunk is followed by a byte of padding, which some leave out. Some pad others.
            let places = if size % 2 == 1 { [end + 1, end] } else { [end, end + 1] };
            let known = places.into_iter().find(|at| file.is_known(*at));
            next = known.or_else(|| places.into_iter().find(|at| file.has_chunk(*at)));
            if next.is_none() && chunks.data.is_none() {
                next = (body..bytes.len()).find(|at| file.is_known(*at));
            }
        }
        chunks
    }
}

/// Where the samples that begin at `body` end, and how many of the `size` bytes are missing.
fn end_of_data(file: Fields, start: usize, body: usize, size: u64) -> (usize, u64) {
    let length = file.bytes.len();
    let excess = size.saturating_sub((length - body) as u64);
    // A writer that cannot go back to the header leaves 0 there, or about the most that fits.
    let is_unknown = match size {
        0 => !file.has_chunk(body),
        0x7fff_0000..=0x8000_ffff | 0xffff_0000.. => excess > 0,
        _ if excess == 0 => false,
        // Some count the headers too. A file that is as long as it says is whole.
        _ => {
            excess <= (body - start) as u64
                || file.u32(start + 4).is_some_and(|all| all as usize == length - start - 8)
        }
    };
    match is_unknown {
        true => (tags::end_of_sound(file.bytes, body), 0),
        false => (body + (size - excess) as usize, excess),
    }
}
