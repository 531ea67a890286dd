//! Any serde value as bytes, for whatever must come back exactly as it was.
//!
//! It is MessagePack with named fields. Unlike JSON it keeps NaN, the infinities and maps with any
//! key; like JSON it describes itself, so a type may gain, lose and reorder fields.
//!
//! | Value | Written as |
//! |---|---|
//! | `None`, `()`, a unit struct | nil |
//! | `Some(value)` | the value, unless that is nil or the next row |
//! | n `Some`s around nil, such as `Some(None)` | extension 1, holding n in one byte |
//! | `i128`, `u128` | 16 bytes of binary, big-endian |
//! | a unit variant | its name |
//! | any other variant | a map from its name to its contents |
//!
//! Version 1 of saves and replays had no extension 1, and wrote a unit struct as an empty array.

mod compare;
mod decoder;
mod depth;
mod encoder;
#[cfg(test)]
mod tests;

use erased_serde::Deserializer;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde::de::value::Error;
use serde_path_to_error::Track;

pub use self::compare::{check_alike, difference};
use self::decoder::Decoder;
use self::encoder::Encoder;

/// The type of the extension that counts the `Some`s around a nil.
const SOMES: u8 = 1;

/// What could not be read, and where.
pub type Fault = serde_path_to_error::Error<erased_serde::Error>;

/// Fails if the value's own `Serialize` does, or it nests too deeply to be read again.
pub fn encode<T: Serialize + ?Sized>(value: &T) -> Result<Vec<u8>, String> {
    let mut encoder = Encoder::default();
    value.serialize(&mut encoder).map_err(|error| error.to_string())?;
    Ok(encoder.into_bytes())
}

/// A fault names the field, as in `players[2].name: …`.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    let mut value = None;
    read(bytes, &mut |from| erased_serde::deserialize(from).map(|read| value = Some(read)))
        .map_err(|fault| fault.to_string())?;
    Ok(value.expect("a read that succeeds has taken a value"))
}

/// Fails unless `bytes` read as a `T` that is encoded alike again.
///
/// No format can promise that by itself. A type's `Deserialize` may need a field that its
/// `Serialize` skips, and serde cannot read a `u128` under `flatten`, `tag` or `untagged`.
pub fn check_round_trip<T: Serialize + DeserializeOwned>(bytes: &[u8]) -> Result<(), String> {
    let value: T = decode(bytes).map_err(|cause| format!("it could not be read back: {cause}"))?;
    check_alike(bytes, &encode(&value)?)
}

/// Calls `take` on the bytes, and once more to place a fault, since keeping track of the path is
/// slow. It is erased because each type that the decoder is compiled for adds tens of kilobytes
/// to a game.
pub fn read(
    bytes: &[u8],
    take: &mut dyn FnMut(&mut dyn Deserializer) -> erased_serde::Result<()>,
) -> Result<(), Fault> {
    take(&mut <dyn Deserializer>::erase(&mut Decoder::new(bytes))).or_else(|_| {
        let (mut decoder, mut track) = (Decoder::new(bytes), Track::new());
        let tracked = serde_path_to_error::Deserializer::new(&mut decoder, &mut track);
        let taken = take(&mut <dyn Deserializer>::erase(tracked));
        taken.map_err(|error| Fault::new(track.path(), error))
    })
}

fn error(cause: impl std::fmt::Display) -> Error {
    serde::de::Error::custom(cause)
}
