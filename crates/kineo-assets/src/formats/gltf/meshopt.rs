//! Unpacks a buffer view that meshoptimizer compressed.

use bytemuck::{cast_slice, cast_slice_mut};

use super::file::File;
use super::schema::{Meshopt, MeshoptFilter, MeshoptMode};
use crate::fault::{Fault, Result};

pub(super) fn unpack(file: &File, packed: &Meshopt, bytes: &[u8]) -> Result<Vec<u8>> {
    let (count, stride) = (packed.count.0, packed.byte_stride.0);
    // At best two bits stand for one byte of each of 256 vertices, or a byte for a triangle.
    if count.saturating_mul(stride) > bytes.len().saturating_mul(1024) {
        let length = bytes.len();
        let cause = format!("count: {length} bytes cannot hold {count} elements of {stride} bytes");
        return Err(Fault::malformed(cause));
    }
    file.spend(count, stride)?;
    let indices = match packed.mode {
        MeshoptMode::Attributes => return attributes(packed, bytes),
        _ if stride != 2 && stride != 4 => return Err(bad_stride(stride, "indices")),
        MeshoptMode::Triangles if !count.is_multiple_of(3) => {
            return Err(Fault::malformed(format!(
                "count: {count} indices are not whole triangles"
            )));
        }
        MeshoptMode::Triangles => meshopt::decode_index_buffer::<u32>(bytes, count),
        MeshoptMode::Indices => meshopt::decode_index_sequence::<u32>(bytes, count),
    };
    let indices = indices.map_err(garbled)?;
    Ok(indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect())
}

fn attributes(packed: &Meshopt, bytes: &[u8]) -> Result<Vec<u8>> {
    let (count, stride) = (packed.count.0, packed.byte_stride.0);
    // The library takes the stride from a type, and glTF allows each multiple of 4 up to 256.
    macro_rules! by_stride {
        ($($words:literal)*) => {
            match stride {
                $(_ if stride == 4 * $words => vertices::<$words>(bytes, count),)*
                _ => Err(bad_stride(stride, "attributes")),
            }
        };
    }
    let mut words = by_stride!(
        1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33
        34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64
    )?;
    let data = words.as_mut_slice();
    match (packed.filter.unwrap_or(MeshoptFilter::None), stride) {
        (MeshoptFilter::None, _) => {}
        (MeshoptFilter::Octahedral, 4) => meshopt::decode_filter_oct::<i8>(cast_slice_mut(data)),
        (MeshoptFilter::Octahedral, 8) => meshopt::decode_filter_oct::<i16>(cast_slice_mut(data)),
        (MeshoptFilter::Quaternion, 8) => meshopt::decode_filter_quat(cast_slice_mut(data)),
        (MeshoptFilter::Exponential, _) => meshopt::decode_filter_exp::<1>(cast_slice_mut(data)),
        (MeshoptFilter::Color, 4) => meshopt::decode_filter_color::<u8>(cast_slice_mut(data)),
        (MeshoptFilter::Color, 8) => meshopt::decode_filter_color::<u16>(cast_slice_mut(data)),
        _ => return Err(bad_stride(stride, "its filter")),
    }
    Ok(cast_slice(&words).to_vec())
}

/// Arrays of over 32 items have no default of their own.
#[derive(Clone)]
#[repr(transparent)]
struct Element<const WORDS: usize>([u32; WORDS]);

impl<const WORDS: usize> Default for Element<WORDS> {
    fn default() -> Self {
        Element([0; WORDS])
    }
}

fn vertices<const WORDS: usize>(bytes: &[u8], count: usize) -> Result<Vec<u32>> {
    let elements =
        meshopt::decode_vertex_buffer::<Element<WORDS>>(bytes, count).map_err(garbled)?;
    Ok(Vec::from_iter(elements.into_iter().map(|element| element.0)).into_flattened())
}

fn bad_stride(stride: usize, user: &str) -> Fault {
    Fault::malformed(format!("byteStride: {stride} is not allowed for {user}"))
}

fn garbled(_: meshopt::Error) -> Fault {
    Fault::malformed("the compressed data is cut short or garbled")
}
