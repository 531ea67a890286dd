//! Reads the vertices and indices of one primitive.

use glam::Vec3;
use kineo_core::asset::limit::MAX_BYTES;

use super::accessor::Accessor;
use super::draco::Unpacked;
use super::file::File;
use super::material::Mapping;
use super::schema::{self, Shape, Whole};
use super::skin;
use crate::fault::{Fault, Result};
use crate::mesh::geometry::{Geometry, compact, unweld, vertex_color};
use crate::mesh::tangent::usable;
use crate::mesh::{Topology, Vertex, VertexDetail};

/// A primitive that lacks only its surface.
pub(super) struct Unshaded {
    pub geometry: Geometry,
    pub topology: Topology,
    /// Whether it is points or lines with no normals.
    pub unlit: bool,
}

/// The attributes of one primitive, wherever they are kept.
pub(super) struct Attributes<'a> {
    pub file: &'a File<'a>,
    pub place: &'a str,
    primitive: &'a schema::Primitive,
    draco: Option<Unpacked<'a>>,
    /// How many elements each must have, once the positions have said.
    count: Option<usize>,
}

impl<'a> Attributes<'a> {
    pub fn get(&self, name: &str, shapes: &[Shape]) -> Result<Option<Accessor<'a>>> {
        let Some(&index) = self.primitive.attributes.get(name) else { return Ok(None) };
        let packed =
            self.draco.as_ref().map(|draco| draco.attribute(self.file, name, index, shapes));
        match packed.transpose()?.flatten() {
            Some(accessor) => self.counted(accessor),
            None => self.open(index, &format!("attributes.{name}"), shapes),
        }
        .map(Some)
    }

    fn open(&self, index: Whole, field: &str, shapes: &[Shape]) -> Result<Accessor<'a>> {
        let place = format_args!("{}.{field}", self.place);
        self.counted(Accessor::open(self.file, index, place, shapes)?)
    }

    fn counted(&self, accessor: Accessor<'a>) -> Result<Accessor<'a>> {
        if let Some(count) = self.count {
            accessor.check_count(count, format_args!("{} has {count} positions", self.place))?;
        }
        Ok(accessor)
    }
}

fn vertex_bytes(primitive: &schema::Primitive) -> usize {
    size_of::<Vertex>()
        + size_of::<VertexDetail>()
        + primitive.targets.len() * size_of::<[Vec3; 3]>()
}

/// The bytes that a primitive unpacks to at least, by the counts that it declares. Where those are
/// not backed by data it is 0, and reading it tells why.
pub(super) fn least_bytes(file: &File, primitive: &schema::Primitive) -> u64 {
    let listing = primitive.indices.or(primitive.attributes.get("POSITION").copied());
    let accessor = listing.and_then(|index| file.document.accessors.get(index.0));
    let corners = accessor.and_then(|it| {
        let view = file.document.buffer_views.get(it.buffer_view?.0)?;
        Some(it.count.0 as u64).filter(|count| *count <= MAX_BYTES.min(view.byte_length.0 as u64))
    });
    let is_flat =
        !primitive.attributes.contains_key("NORMAL") && primitive.mode.is_none_or(|it| it.0 == 4);
    let own_vertex =
        if is_flat || primitive.indices.is_none() { vertex_bytes(primitive) } else { 0 };
    corners.unwrap_or(0).saturating_mul((size_of::<u32>() + own_vertex) as u64)
}

/// `None` if it draws nothing. Its joints and weights are read only if it is to be `skinned`.
pub(super) fn read<'a>(
    file: &'a File<'a>,
    primitive: &'a schema::Primitive,
    place: &'a str,
    skinned: bool,
) -> Result<Option<Unshaded>> {
    let draco = primitive.extensions.draco.as_ref();
    let draco = draco.map(|draco| Unpacked::new(file, primitive, draco, place)).transpose()?;
    let mut attributes = Attributes { file, place, primitive, draco, count: None };
    let Some(positions) = attributes.get("POSITION", &[Shape::Vec3])? else {
        file.mend(place, "it has no POSITION, and is left out");
        return Ok(None);
    };
    let count = positions.trusted_count(file)?;
    attributes.count = Some(count);
    let (topology, mut indices) = indices(&attributes, count)?;
    if indices.is_empty() {
        return Ok(None);
    }

    let normals = attributes.get("NORMAL", &[Shape::Vec3])?;
    let flat = normals.is_none() && topology == Topology::Triangles;
    let used = if flat { unweld(&mut indices) } else { compact(&mut indices) };
    file.spend(used.len(), vertex_bytes(primitive))?;
    if !positions.is_dense() {
        file.spend_unbacked(used.len(), vertex_bytes(primitive), 0)?;
    }

    let mut geometry =
        Geometry { indices, vertices: Vec::with_capacity(used.len()), ..Geometry::default() };
    for at in used.iter().map(|&at| at as usize) {
        let pos = Vec3::from(positions.finite(at)?);
        if !pos.length_squared().is_finite() {
            return Err(
                positions.fault("", format_args!("element {at} is too far away to measure"))
            );
        }
        let normal = normals.as_ref().map_or(Vec3::ZERO, |normals| normals.floats(at).into());
        geometry.vertices.push(Vertex { pos, normal });
    }
    let mapping = Mapping::of(file, primitive, place)?;
    geometry.details = details(&attributes, &mapping, &used)?;
    geometry.targets = targets(&attributes, &used)?;
    if skinned {
        geometry.influences = skin::influences(&attributes, &used)?;
    }
    if flat {
        geometry.shade_flat();
    } else {
        geometry.mend_normals(topology);
    }

    if let Some(uv_set) = mapping.normal_set {
        // Tangents that came without normals are to be ignored.
        let given =
            if normals.is_some() { attributes.get("TANGENT", &[Shape::Vec4])? } else { None };
        if given.is_none() && topology == Topology::Triangles {
            // The targets' changes were meant for other tangents.
            geometry.targets.iter_mut().flatten().for_each(|delta| delta[2] = Vec3::ZERO);
            geometry.generate_tangents(uv_set);
        } else {
            for ((detail, vertex), &at) in
                geometry.details.iter_mut().zip(&geometry.vertices).zip(&used)
            {
                let tangent = given.as_ref().map_or([0.0; 4], |given| given.floats(at as usize));
                detail.tangent = usable(tangent, vertex.normal);
            }
        }
    }
    Ok(Some(Unshaded { geometry, topology, unlit: normals.is_none() && !flat }))
}

/// The primitive's points, lines or triangles as a plain list.
fn indices(attributes: &Attributes, count: usize) -> Result<(Topology, Vec<u32>)> {
    let Attributes { file, place, primitive, .. } = *attributes;
    let mut mode = primitive.mode.map_or(4, |mode| mode.0);
    let mut list = match (&attributes.draco, primitive.indices) {
        (Some(draco), _) => {
            mode = 4;
            draco.indices()
        }
        (None, Some(index)) => {
            let place = format_args!("{place}.indices");
            Accessor::open(file, index, place, &[Shape::Scalar])?.indices(file)?
        }
        (None, None) => {
            file.spend(count, size_of::<u32>())?;
            (0..count as u32).collect()
        }
    };
    if let Some((at, index)) = list.iter().enumerate().find(|&(_, &index)| index as usize >= count)
    {
        return Err(Fault::malformed(format!(
            "{place}.indices: element {at} is {index}, which is out of range for {count} vertices"
        )));
    }
    if !matches!(mode, 0 | 1 | 4) {
        file.spend(list.len(), 3 * size_of::<u32>())?;
    }

    let mut whole = |size: usize, name: &str| {
        if !list.len().is_multiple_of(size) {
            file.mend(place, format_args!("its last {name} is not complete, and is left out"));
        }
        list.truncate(list.len() / size * size);
        std::mem::take(&mut list)
    };
    Ok(match mode {
        0 => (Topology::Points, list),
        1 => (Topology::Lines, whole(2, "line")),
        2 | 3 => {
            let looped = list.first().copied().filter(|_| mode == 2 && list.len() > 1);
            list.extend(looped);
            (Topology::Lines, list.windows(2).flatten().copied().collect())
        }
        4 => (Topology::Triangles, whole(3, "triangle")),
        5 => {
            // Every other triangle of a strip is listed clockwise.
            let turn = |(at, it): (usize, &[u32])| [it[0], it[1 + at % 2], it[2 - at % 2]];
            (Topology::Triangles, list.windows(3).enumerate().flat_map(turn).collect())
        }
        6 => {
            (Topology::Triangles, list.windows(3).flat_map(|it| [it[1], it[2], list[0]]).collect())
        }
        _ => return Err(Fault::malformed(format!("{place}.mode: {mode} is not from 0 to 6"))),
    })
}

fn details(attributes: &Attributes, mapping: &Mapping, used: &[u32]) -> Result<Vec<VertexDetail>> {
    let mut details = vec![VertexDetail::PLAIN; used.len()];
    for (slot, set) in mapping.sets.into_iter().enumerate() {
        let name = format!("TEXCOORD_{set}");
        let Some(uvs) = attributes.get(&name, &[Shape::Vec2])? else { continue };
        let mut mended = false;
        for (detail, &at) in details.iter_mut().zip(used) {
            match uvs.floats(at as usize) {
                [u, v] if u.is_finite() && v.is_finite() => detail.uvs[slot] = [u, v],
                _ => mended = true,
            }
        }
        if mended {
            let what = format_args!("some of its {name} are NaN or infinite, and are taken as 0");
            attributes.file.mend(attributes.place, what);
        }
    }
    if let Some(colors) = attributes.get("COLOR_0", &[Shape::Vec3, Shape::Vec4])? {
        let colors = colors.normalized();
        for (detail, &at) in details.iter_mut().zip(used) {
            let [r, g, b, a] = colors.floats(at as usize);
            detail.color = vertex_color([r, g, b, if colors.width == 4 { a } else { 1.0 }]);
        }
    }
    Ok(details)
}

fn targets(attributes: &Attributes, used: &[u32]) -> Result<Vec<Vec<[Vec3; 3]>>> {
    let read = |(number, target): (usize, &schema::Attributes)| {
        if target.keys().any(|name| name.starts_with("TEXCOORD_") || name.starts_with("COLOR_")) {
            let what = "kineo does not morph UVs or colours, so they stay as they are; to change \
                        them, give the Draw another material or tint";
            attributes.file.mend(format_args!("{}.targets", attributes.place), what);
        }
        let mut deltas = vec![[Vec3::ZERO; 3]; used.len()];
        for (slot, name) in ["POSITION", "NORMAL", "TANGENT"].into_iter().enumerate() {
            let Some(&index) = target.get(name) else { continue };
            let field = format!("targets[{number}].{name}");
            let accessor = attributes.open(index, &field, &[Shape::Vec3, Shape::Vec4])?;
            for (delta, &at) in deltas.iter_mut().zip(used) {
                match accessor.finite(at as usize) {
                    Ok(change) => delta[slot] = change.into(),
                    Err(fault) if name == "POSITION" => return Err(fault),
                    // Exporters write such normals for triangles of no area, which nobody sees.
                    Err(_) => {}
                }
            }
        }
        Ok(deltas)
    };
    attributes.primitive.targets.iter().enumerate().map(read).collect()
}
