//! Reads Wavefront OBJ into a [`MeshAsset`], with a node for each object, and its materials with `mtl`.

mod mtl;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3};
use kineo_core::Color;

use self::mtl::Materials;
use super::map_files::excerpt;
use super::model::faces::{Corner, Faces};
use super::model::import::Import;
use crate::fault::{Fault, Flaws, Result};
use crate::library::decode::Decoder;
use crate::mesh::assemble::finish;
use crate::mesh::geometry::vertex_color;
use crate::mesh::{MeshAsset, MeshNode, Part, Surface, Topology, VertexDetail};

const TOPOLOGIES: [Topology; 3] = [Topology::Triangles, Topology::Lines, Topology::Points];

#[derive(Default)]
struct Reader {
    points: Vec<(Vec3, [u16; 4])>,
    uvs: Vec<Vec2>,
    normals: Vec<Vec3>,
    materials: Materials,
    /// The place of each object among the nodes.
    objects: BTreeMap<String, u32>,
    /// A file that names its objects uses groups for something else.
    has_objects: bool,
    object: String,
    material: Option<Arc<str>>,
    smoothing: u32,
    /// By node, material and place in `TOPOLOGIES`.
    parts: BTreeMap<(u32, Option<Arc<str>>, usize), Faces>,
}

/// Visits the keyword and the rest of each line of an OBJ or MTL file. Exporters write comments in
/// their system's encoding, so a byte that is not UTF-8 is no fault.
fn statements(bytes: &[u8], mut visit: impl FnMut(&str, &str) -> Result<()>) -> Result<()> {
    let text = crate::formats::text::decode_lossy(bytes);
    let mut statement = String::new();
    for (number, line) in
        (1..).zip(text.trim_end_matches('\0').lines().flat_map(|it| it.split('\r')).chain([""]))
    {
        let at_line = |fault: Fault| fault.at(format!("line {number}"));
        if line.contains('\0') {
            return Err(at_line(Fault::malformed(
                "it has a zero byte, so it is not text; save it as UTF-8",
            )));
        } else if super::json::is_conflict_marker(line) {
            return Err(at_line(Fault::malformed("a merge conflict is not resolved")));
        } else if line.trim_start().starts_with('#') {
            continue;
        } else if let Some(start) = line.trim_end().strip_suffix('\\') {
            statement.extend([start, " "]);
            continue;
        }
        statement.push_str(line);
        let whole = statement.trim();
        let (keyword, rest) = whole.split_once(char::is_whitespace).unwrap_or((whole, ""));
        visit(keyword, rest.trim_start()).map_err(at_line)?;
        statement.clear();
    }
    Ok(())
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split_whitespace().take_while(|word| !word.starts_with('#'))
}

/// Up to `N` numbers, of which there must be `least`, and how many there are.
fn numbers<const N: usize>(text: &str, least: usize) -> Result<([f32; N], usize)> {
    let (mut numbers, mut count) = ([0.0; N], 0);
    for (number, word) in numbers.iter_mut().zip(words(text)) {
        let fault = |_| Fault::malformed(format!("expected a number, found {}", excerpt(word)));
        (*number, count) = (word.parse().map_err(fault)?, count + 1);
    }
    if count < least {
        return Err(Fault::malformed(format!("expected {least} numbers, found {count}")));
    }
    Ok((numbers, count))
}

/// Counts from 1, or back from the last so far.
fn item<T: Copy>(list: &[T], what: &str, index: &str) -> Result<(u32, T)> {
    let number = index
        .parse::<isize>()
        .map_err(|_| Fault::malformed(format!("expected an index, found {}", excerpt(index))))?;
    let at = if number < 0 {
        list.len().checked_add_signed(number)
    } else {
        (number as usize).checked_sub(1)
    };
    let found = at.and_then(|at| Some((at as u32, *list.get(at)?)));
    found.ok_or_else(|| {
        Fault::malformed(format!("there is no {what} {number} among the {} so far", list.len()))
    })
}

pub(super) fn load(decoder: &Decoder, path: &str, bytes: &[u8]) -> Result<(MeshAsset, Flaws)> {
    let (mut import, mut reader) = (Import::new(decoder, path), Reader::default());
    statements(bytes, |keyword, rest| reader.read(&mut import, keyword, rest))?;
    let Reader { objects, parts, mut materials, .. } = reader;
    if parts.is_empty() {
        return Err(Fault::malformed("it has no faces, lines or points; only those are read"));
    }
    let mut mesh =
        MeshAsset { nodes: vec![MeshNode::default(); objects.len()], ..MeshAsset::default() };
    objects.into_iter().for_each(|(name, at)| mesh.nodes[at as usize].name = name);
    for ((node, material, kind), faces) in parts {
        let (topology, mut surface) =
            (TOPOLOGIES[kind], materials.surface(&mut import, material.as_deref())?);
        if topology != Topology::Triangles {
            surface = Arc::new(Surface { unlit: true, ..Surface::clone(&surface) });
        }
        let primitive = Arc::new(faces.shade(topology, &surface).finish(topology, surface));
        mesh.parts.push(Part {
            primitive,
            node,
            instance: None,
            matrix: Affine3A::IDENTITY,
            skin: None,
            first_weight: 0,
        });
    }
    Ok((finish(mesh, |node, _| excerpt(&node.name))?, import.into_flaws()))
}

impl Reader {
    fn read(&mut self, import: &mut Import, keyword: &str, rest: &str) -> Result<()> {
        match keyword {
            "v" => {
                let ([x, y, z, r, g, b], count) = numbers(rest, 3)?;
                let pos = Vec3::new(x, y, z);
                if !pos.length_squared().is_finite() {
                    return Err(Fault::malformed("the vertex is NaN, or too far away to measure"));
                }
                // Scanners write bytes, and modellers fractions. Both are sRGB.
                let scale = if r.max(g).max(b) > 1.5 { 255.0 } else { 1.0 };
                let color =
                    || vertex_color(Color::srgb(r / scale, g / scale, b / scale).to_array());
                self.points
                    .push((pos, if count == 6 { color() } else { VertexDetail::PLAIN.color }));
            }
            "vt" => self.uvs.push(numbers(rest, 1)?.0.into()),
            // C libraries have many ways to write the normal of a face without an area.
            "vn" => self.normals.push(numbers(rest, 3).map_or(Vec3::ZERO, |it| it.0.into())),
            "f" | "l" | "p" => self.element(import, keyword, rest)?,
            "o" => (self.object, self.has_objects) = (rest.into(), true),
            "g" if !self.has_objects => self.object = rest.into(),
            "s" => self.smoothing = rest.parse().unwrap_or((rest == "on").into()),
            "usemtl" => self.material = Some(rest.into()),
            "mtllib" => self.materials.read_library(import, rest),
            "curv" | "surf" => {
                import.mend("curves and surfaces", "they are left out; export them as polygons")
            }
            _ => {}
        }
        Ok(())
    }

    fn corner(&self, word: &str) -> Result<Corner> {
        let mut indices = word.split('/');
        let (point, (pos, color)) = item(&self.points, "vertex", indices.next().unwrap_or(word))?;
        let mut next = || indices.next().filter(|index| !index.is_empty());
        let uv = next().map(|index| item(&self.uvs, "texture coordinate", index)).transpose()?;
        let normal = next().map(|index| item(&self.normals, "normal", index)).transpose()?;
        Ok(Corner {
            point,
            pos,
            normal: normal.map(|it| it.1),
            uvs: [uv.map_or(Vec2::ZERO, |it| it.1); 2],
            color,
        })
    }

    fn element(&mut self, import: &mut Import, keyword: &str, rest: &str) -> Result<()> {
        let corners = words(rest).map(|word| self.corner(word)).collect::<Result<Vec<_>>>()?;
        let kind = "flp".find(keyword).unwrap_or(0);
        if corners.len() < 3 - kind {
            return Err(Fault::malformed(format!(
                "expected {} vertices or more, found {}",
                3 - kind,
                corners.len()
            )));
        }
        let count = self.objects.len() as u32;
        let node = match self.objects.get(&self.object) {
            Some(&node) => node,
            None => *self.objects.entry(self.object.clone()).or_insert(count),
        };
        let faces = self.parts.entry((node, self.material.clone(), kind)).or_default();
        match TOPOLOGIES[kind] {
            Topology::Triangles => faces.add(import, &corners, self.smoothing)?,
            Topology::Lines => corners.windows(2).flatten().for_each(|end| faces.add_loose(end)),
            Topology::Points => corners.iter().for_each(|point| faces.add_loose(point)),
        }
        Ok(())
    }
}
