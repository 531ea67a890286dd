//! The bytes of a save's file.
//!
//! `MAGIC`, the format's version, the game's version, the encoded value, and a CRC-32 of all that.
//! Numbers are little-endian and of four bytes. Every later format must keep the first two and the
//! last, so that its files can be told from damaged ones.

use kineo_core::SaveErrorKind::{self, Damaged, Unsupported};
use kineo_core::game::save::Encoded;

const MAGIC: &[u8] = b"kineosav";
/// Format 1 differs only in its values, and the decoder reads both.
const FORMAT: u32 = 2;

pub fn pack(saved: &Encoded) -> Vec<u8> {
    let (format, version) = (FORMAT.to_le_bytes(), saved.version.to_le_bytes());
    let mut file = [MAGIC, &format, &version, &saved.bytes, &[0; 4]].concat();
    let end = file.len() - 4;
    let sum = crc32fast::hash(&file[..end]);
    file[end..].copy_from_slice(&sum.to_le_bytes());
    file
}

pub fn unpack(file: &[u8]) -> Result<Encoded, (SaveErrorKind, String)> {
    let damaged = |cause: &str| (Damaged, format!("it is damaged: {cause}"));
    let cut_short = || damaged("it is cut short");
    let (body, sum) = file.split_last_chunk().ok_or_else(cut_short)?;
    let (magic, rest) = body.split_at_checked(MAGIC.len()).ok_or_else(cut_short)?;
    if magic != MAGIC {
        return Err(damaged("it does not start as a save does"));
    }
    if crc32fast::hash(body) != u32::from_le_bytes(*sum) {
        return Err(damaged("it is cut short or garbled, as its checksum is wrong"));
    }
    let (format, rest) = rest.split_first_chunk().ok_or_else(cut_short)?;
    let format = u32::from_le_bytes(*format);
    if !(1..=FORMAT).contains(&format) {
        let cause = format!("it is in format {format}, and this release reads {FORMAT}");
        return Err((Unsupported, cause + "; update the game"));
    }
    let (version, bytes) = rest.split_first_chunk().ok_or_else(cut_short)?;
    Ok(Encoded { version: u32::from_le_bytes(*version), bytes: bytes.into() })
}
