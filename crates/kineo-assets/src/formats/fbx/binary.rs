//! Reads the records of the binary form.

use std::io::Read;

use flate2::bufread::ZlibDecoder;

use super::record::{Record, Value, check_depth};
use crate::fault::{Fault, Result};
use crate::formats::model::import::Import;

pub const MAGIC: &[u8] = b"Kaydara FBX Binary";

/// Where the version is, and the first that has 64 bits for a record's sizes.
const VERSION_AT: usize = 23;
const FIRST_WIDE: u32 = 7500;

/// Deflate packs no more than this many bytes into one.
const BEST_RATIO: usize = 1032;

struct Reader<'a, 'b> {
    import: &'a mut Import<'b>,
    bytes: &'a [u8],
    at: usize,
    is_wide: bool,
}

pub fn read(import: &mut Import, bytes: &[u8]) -> Result<Record> {
    let mut reader = Reader { import, bytes, at: VERSION_AT, is_wide: false };
    let mut read = || {
        let version = u32::from_le_bytes(reader.fixed()?);
        super::check_version(version.into())?;
        reader.is_wide = version >= FIRST_WIDE;
        reader.records(bytes.len(), 0)
    };
    let children =
        read().map_err(|fault| fault.at(format!("byte {}", reader.at.min(bytes.len()))))?;
    Ok(Record { children, ..Record::default() })
}

fn cut_short() -> Fault {
    Fault::malformed("the file is cut short")
}

impl<'a> Reader<'a, '_> {
    fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        let taken =
            self.bytes.get(self.at..).and_then(|rest| rest.get(..count)).ok_or_else(cut_short)?;
        self.at += count;
        Ok(taken)
    }

    fn fixed<const N: usize>(&mut self) -> Result<[u8; N]> {
        self.take(N)?.try_into().map_err(|_| cut_short())
    }

    fn length(&mut self) -> Result<usize> {
        Ok(u32::from_le_bytes(self.fixed()?) as usize)
    }

    fn size(&mut self) -> Result<usize> {
        if self.is_wide {
            Ok(u64::from_le_bytes(self.fixed()?).try_into().unwrap_or(usize::MAX))
        } else {
            self.length()
        }
    }

    /// Those up to `end`, or to a record of zeros.
    fn records(&mut self, end: usize, depth: usize) -> Result<Vec<Record>> {
        check_depth(depth)?;
        let mut records = Vec::new();
        while self.at < end {
            let (own_end, count, _, [letters]) =
                (self.size()?, self.size()?, self.size()?, self.fixed()?);
            if own_end == 0 {
                break;
            } else if own_end > self.bytes.len() {
                return Err(cut_short());
            }
            let name = String::from_utf8_lossy(self.take(letters.into())?).into_owned();
            let values = (0..count).map(|_| self.value()).collect::<Result<_>>()?;
            let children = self.records(own_end, depth + 1)?;
            if !(self.at..=end).contains(&own_end) {
                return Err(Fault::malformed("a record does not end where it says"));
            }
            self.at = own_end;
            records.push(Record { name, values, children });
        }
        Ok(records)
    }

    fn value(&mut self) -> Result<Value> {
        Ok(match self.fixed()? {
            [b'C' | b'B' | b'Z'] => Value::Whole(u8::from_le_bytes(self.fixed()?).into()),
            [b'Y'] => Value::Whole(i16::from_le_bytes(self.fixed()?).into()),
            [b'I'] => Value::Whole(i32::from_le_bytes(self.fixed()?).into()),
            [b'L'] => Value::Whole(i64::from_le_bytes(self.fixed()?)),
            [b'F'] => Value::Real(f32::from_le_bytes(self.fixed()?).into()),
            [b'D'] => Value::Real(f64::from_le_bytes(self.fixed()?)),
            [kind @ (b'S' | b'R')] => {
                let bytes = self.length().and_then(|length| self.take(length))?;
                if kind == b'R' {
                    Value::Bytes(bytes.into())
                } else {
                    Value::Text(String::from_utf8_lossy(bytes).into())
                }
            }
            [b'b' | b'c'] => Value::Wholes(self.array(|[it]| it.into())?),
            [b'i'] => Value::Wholes(self.array(|it| i32::from_le_bytes(it).into())?),
            [b'l'] => Value::Wholes(self.array(i64::from_le_bytes)?),
            [b'f'] => Value::Reals(self.array(|it| f32::from_le_bytes(it).into())?),
            [b'd'] => Value::Reals(self.array(f64::from_le_bytes)?),
            [kind] => return Err(Fault::malformed(format!("0x{kind:02X} is not a kind of value"))),
        })
    }

    fn array<T, const N: usize>(&mut self, read: fn([u8; N]) -> T) -> Result<Vec<T>> {
        let (count, is_packed, stored) = (self.length()?, self.length()? != 0, self.length()?);
        let (stored, size) = (self.take(stored)?, count.saturating_mul(N));
        if size > stored.len().saturating_mul(if is_packed { BEST_RATIO } else { 1 }) {
            return Err(Fault::malformed(format!(
                "{} bytes cannot hold an array of {count}",
                stored.len()
            )));
        }
        self.import.spend(count, size_of::<T>())?;
        let mut unpacked = vec![0; if is_packed { size } else { 0 }];
        let damaged =
            |error| Fault::malformed(format!("an array's compressed data is damaged ({error})"));
        ZlibDecoder::new(stored).read_exact(&mut unpacked).map_err(damaged)?;
        let bytes = if is_packed { &unpacked } else { &stored[..size] };
        Ok(bytes.as_chunks().0.iter().copied().map(read).collect())
    }
}
