//! Finds the parts of a KTX2 file. The `ktx2` crate's own Reader panics on some data format descriptors.

use ktx2::{Header, KeyValueDataIterator, LevelIndex, TransferFunction};

use super::garbled;
use crate::fault::Result;

pub(super) struct Index<'a> {
    pub header: Header,
    /// Each with the length that it claims to have unpacked.
    pub levels: Vec<(&'a [u8], u64)>,
    pub is_srgb: bool,
    pub is_premultiplied: bool,
    values: &'a [u8],
}

impl<'a> Index<'a> {
    pub fn of(bytes: &'a [u8]) -> Result<Index<'a>> {
        let missing = |name: &str| garbled(format_args!("{name} is past its end"));
        let part = |start: u64, length: u64, name| {
            let range = usize::try_from(start).ok().zip(usize::try_from(length).ok());
            range
                .and_then(|(start, length)| bytes.get(start..)?.get(..length))
                .ok_or_else(|| missing(name))
        };
        let (header, rest) = bytes.split_first_chunk().ok_or_else(|| missing("the header"))?;
        let header = Header::from_bytes(header).map_err(garbled)?;
        let listed = rest.as_chunks().0.get(..header.level_count.max(1) as usize);
        let levels = listed.ok_or_else(|| missing("the list of levels"))?.iter().map(|entry| {
            let level = LevelIndex::from_bytes(entry);
            Ok((
                part(level.byte_offset, level.byte_length, "a level")?,
                level.uncompressed_byte_length,
            ))
        });
        let places = header.index;
        // The transfer function and the flags end the first 16 bytes of the descriptor.
        let descriptor = part(places.dfd_byte_offset.into(), 16, "the format")?;
        Ok(Index {
            header,
            levels: levels.collect::<Result<_>>()?,
            is_srgb: descriptor[14] == TransferFunction::SRGB.value(),
            is_premultiplied: descriptor[15] & 1 == 1,
            values: part(
                places.kvd_byte_offset.into(),
                places.kvd_byte_length.into(),
                "the metadata",
            )?,
        })
    }

    pub fn value(&self, key: &str) -> Option<&'a [u8]> {
        KeyValueDataIterator::new(self.values).find(|(name, _)| *name == key).map(|(_, it)| it)
    }
}
