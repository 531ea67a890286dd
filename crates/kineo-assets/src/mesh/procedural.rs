//! Checks the meshes and images that a game makes from its own data.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use glam::Vec3;
use kineo_core::{Color, ImageData, MeshData};

use crate::fault::{Fault, Result};
use crate::formats::image_file::check_size;
use crate::mesh::assemble::lone;
use crate::mesh::geometry::{Geometry, compact, unweld, vertex_color};
use crate::mesh::{MeshAsset, Surface, Topology, Vertex, VertexDetail};
use crate::texture::mipmap::with_mipmaps;
use crate::texture::{Encoding, Texture};

pub(crate) fn mesh(data: &MeshData) -> Result<MeshAsset> {
    let count = data.positions().len();
    check_list("positions", data.positions(), count, |pos| pos.is_finite())?;
    check_list("normals", data.normals(), count, |normal| normal.is_finite())?;
    check_list("uvs", data.uvs(), count, |uv| uv.is_finite())?;
    check_list("colors", data.colors(), count, |color| color.is_finite())?;
    let mut indices = data.indices().to_vec();
    if !indices.len().is_multiple_of(3) {
        let cause = format!("indices: there are {}, but each triangle takes 3", indices.len());
        return Err(Fault::malformed(cause));
    }
    if let Some((at, index)) = indices.iter().enumerate().find(|it| *it.1 as usize >= count) {
        let cause = format!("indices[{at}]: {index} is out of range for {count} positions");
        return Err(Fault::malformed(cause));
    }
    // An empty chunk of a generated world is no fault.
    if indices.is_empty() {
        return Ok(MeshAsset::default());
    }

    let flat = data.normals().is_empty();
    let used = if flat { unweld(&mut indices) } else { compact(&mut indices) };
    let mut geometry = Geometry { indices, ..Geometry::default() };
    for at in used.into_iter().map(|at| at as usize) {
        let normal = data.normals().get(at).copied().unwrap_or(Vec3::ZERO);
        let uv = data.uvs().get(at).copied().unwrap_or_default();
        let color = vertex_color(data.colors().get(at).unwrap_or(&Color::WHITE).to_array());
        geometry.vertices.push(Vertex { pos: data.positions()[at], normal });
        geometry.details.push(VertexDetail { uvs: [uv.into(); 2], color, ..VertexDetail::PLAIN });
    }
    if flat {
        geometry.shade_flat();
    } else {
        geometry.mend_normals(Topology::Triangles);
    }
    let primitive = geometry.finish(Topology::Triangles, shared_surface());
    if !primitive.radius.is_finite() {
        return Err(Fault::malformed("positions: they are too far from the origin to measure"));
    }
    Ok(lone(primitive))
}

/// One surface for all such meshes, so that the GPU binds it once for each texture, and not for each
/// mesh too. It is freed with the last of them.
fn shared_surface() -> Arc<Surface> {
    static LAST: Mutex<Weak<Surface>> = Mutex::new(Weak::new());
    let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
    let surface = last.upgrade().unwrap_or_default();
    *last = Arc::downgrade(&surface);
    surface
}

fn check_list<T>(name: &str, list: &[T], count: usize, finite: fn(&T) -> bool) -> Result<()> {
    if !list.is_empty() && list.len() != count {
        let cause = format!("{name}: there are {} for {count} positions", list.len());
        return Err(Fault::malformed(cause));
    }
    match list.iter().position(|item| !finite(item)) {
        Some(at) => Err(Fault::malformed(format!("{name}[{at}]: it is NaN or infinite"))),
        None => Ok(()),
    }
}

pub(crate) fn image(name: &str, data: &ImageData) -> Result<Texture> {
    let ((width, height), count) = (data.size(), data.pixels().len());
    check_size(data.size())?;
    if count != width as usize * height as usize {
        let cause = format!("pixels: there are {count} for an image of {width} × {height}");
        return Err(Fault::malformed(cause));
    }
    Ok(with_mipmaps(name, data.size(), Encoding::Srgb, data.pixels().as_flattened().to_vec()))
}

pub(crate) fn target(name: &str, size: (u32, u32)) -> Result<Texture> {
    check_size(size)?;
    let (levels, clipped) = (Vec::new(), Vec::new());
    Ok(Texture {
        name: name.into(),
        size,
        encoding: Encoding::Srgb,
        levels,
        clipped,
        container: None,
    })
}
