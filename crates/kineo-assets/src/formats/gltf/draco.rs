//! Unpacks a primitive that Draco compressed.

use draco_core::{DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};
use kineo_core::asset::limit::MAX_BYTES;

use super::accessor::Accessor;
use super::file::File;
use super::schema::{self, Shape, Whole};
use crate::fault::{Fault, Result};

/// More than any vertex takes, with all its attributes and the copies that seams make of it.
const MOST_VERTEX_BYTES: u64 = 1024;

pub(super) struct Unpacked<'a> {
    mesh: Mesh,
    ids: &'a schema::Attributes,
    place: String,
}

impl<'a> Unpacked<'a> {
    /// Draco packs some meshes to almost nothing, so the length of the data bounds nothing. What
    /// it declares is held to the counts of the primitive's accessors instead.
    pub fn new(
        file: &File,
        primitive: &schema::Primitive,
        draco: &'a schema::Draco,
        place: &str,
    ) -> Result<Unpacked<'a>> {
        let declared = |index: Option<&Whole>| {
            index.and_then(|index| file.document.accessors.get(index.0)).map(|it| it.count.0)
        };
        let points = declared(primitive.attributes.get("POSITION")).unwrap_or(0);
        let corners = declared(primitive.indices.as_ref()).unwrap_or(points);
        file.spend(points, 4 * size_of::<f32>() * draco.attributes.len())?;
        file.spend(corners, size_of::<u32>())?;
        let limits = DecodeLimits::default().with_max_faces(corners as u64).with_max_decoded_bytes(
            (points as u64).saturating_mul(MOST_VERTEX_BYTES).min(MAX_BYTES),
        );

        let place = format!("{place}.extensions.KHR_draco_mesh_compression");
        let bytes = file.view(draco.buffer_view, format_args!("{place}.bufferView"))?;
        let mut mesh = Mesh::new();
        let mut buffer = DecoderBuffer::new(bytes).with_limits(limits);
        MeshDecoder::new().decode(&mut buffer, &mut mesh).map_err(|error| {
            Fault::malformed(format!("{place}: the compressed data cannot be read: {error}"))
        })?;
        Ok(Unpacked { mesh, ids: &draco.attributes, place })
    }

    /// Three for each triangle.
    pub fn indices(&self) -> Vec<u32> {
        self.mesh.faces().iter().flatten().map(|point| point.0).collect()
    }

    /// The attribute `name`, which the accessor `index` describes, if it was compressed.
    pub fn attribute(
        &self,
        file: &File,
        name: &str,
        index: Whole,
        shapes: &[Shape],
    ) -> Result<Option<Accessor<'static>>> {
        let Some(id) = self.ids.get(name) else { return Ok(None) };
        let place = format_args!("{}.attributes.{name}", self.place);
        let attribute =
            u32::try_from(id.0).ok().and_then(|id| self.mesh.attribute_by_unique_id(id));
        let attribute = attribute.ok_or_else(|| {
            Fault::malformed(format!("{place}: the compressed data has no attribute {id}"))
        })?;
        let accessor = Accessor::describe(file, index, place, shapes)?;
        let (count, width) = (self.mesh.num_points(), accessor.width);
        file.spend(count, width * size_of::<f32>())?;
        let integers = !matches!(attribute.data_type(), DataType::Float32 | DataType::Float64);
        Ok(Some(accessor.holding(attribute.read_f32s(count, width), integers)))
    }
}
