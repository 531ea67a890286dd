//! Unpacks a buffer view that meshoptimizer compressed.

use meshoptimizer_rs::{Limits, Workspace, codec};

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
    // The file has its own limit, which has just been checked.
    let workspace = &mut Workspace::new(Limits { max_bytes: usize::MAX, max_work: u64::MAX });
    let decode = match packed.mode {
        MeshoptMode::Attributes => return attributes(packed, bytes, workspace),
        _ if stride != 2 && stride != 4 => return Err(bad_stride(stride, "indices")),
        MeshoptMode::Triangles if !count.is_multiple_of(3) => {
            return Err(Fault::malformed(format!(
                "count: {count} indices are not whole triangles"
            )));
        }
        MeshoptMode::Triangles => codec::decode_index_buffer,
        MeshoptMode::Indices => codec::decode_index_sequence,
    };
    decode(count, stride, bytes, workspace).map_err(garbled)
}

fn attributes(packed: &Meshopt, bytes: &[u8], workspace: &mut Workspace) -> Result<Vec<u8>> {
    let (count, stride) = (packed.count.0, packed.byte_stride.0);
    if !(4..=256).contains(&stride) || !stride.is_multiple_of(4) {
        return Err(bad_stride(stride, "attributes"));
    }
    let mut data = codec::decode_vertex_buffer(count, stride, bytes, workspace).map_err(garbled)?;
    let filter = match (packed.filter.unwrap_or(MeshoptFilter::None), stride) {
        (MeshoptFilter::None, _) => return Ok(data),
        (MeshoptFilter::Octahedral, 4 | 8) => codec::decode_filter_oct,
        (MeshoptFilter::Quaternion, 8) => codec::decode_filter_quat,
        (MeshoptFilter::Exponential, _) => codec::decode_filter_exp,
        (MeshoptFilter::Color, 4 | 8) => codec::decode_filter_color,
        _ => return Err(bad_stride(stride, "its filter")),
    };
    filter(&mut data, count, stride, workspace).map_err(garbled)?;
    Ok(data)
}

fn bad_stride(stride: usize, user: &str) -> Fault {
    Fault::malformed(format!("byteStride: {stride} is not allowed for {user}"))
}

fn garbled(_: meshoptimizer_rs::Error) -> Fault {
    Fault::malformed("the compressed data is cut short or garbled")
}
