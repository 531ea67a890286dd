//! Gathers the faces of one material into a primitive's vertices.

use foldhash::HashMap;
use glam::{Vec2, Vec3};

use super::import::Import;
use super::polygon::{MOST_CORNERS, across, triangulate};
use crate::fault::{Fault, Result};
use crate::mesh::geometry::Geometry;
use crate::mesh::{Surface, Topology, Vertex, VertexDetail};

/// One corner of a face.
#[derive(Clone, Copy)]
pub struct Corner {
    /// The place of its position in the file's list.
    pub point: u32,
    pub pos: Vec3,
    pub normal: Option<Vec3>,
    /// With v running up, as in these formats.
    pub uvs: [Vec2; 2],
    pub color: [u16; 4],
}

#[derive(Default)]
pub struct Faces {
    pub geometry: Geometry,
    /// The `point` of each vertex.
    pub points: Vec<u32>,
    known: HashMap<(u32, [u32; 7], [u16; 4], u32), u32>,
    /// The vertices without normals of their own, by point and smoothing group.
    smoothed: HashMap<(u32, u32), (Vec3, Vec<u32>)>,
    outline: Vec<Vec3>,
}

impl Faces {
    /// Corners without normals get the mean of the faces around them in their `group`, or that of
    /// their own face in group 0.
    pub fn add(&mut self, import: &mut Import, corners: &[Corner], group: u32) -> Result<()> {
        import.spend(corners.len(), 3 * size_of::<u32>())?;
        let mut outline = std::mem::take(&mut self.outline);
        outline.clear();
        outline.extend(corners.iter().map(|corner| corner.pos));
        let (area, before) = (across(&outline), self.points.len());
        let vertex = |corner: &Corner| match (corner.normal, group) {
            (Some(normal), _) => self.vertex(corner, normal, 0),
            (None, 0) => self.vertex(corner, area.normalize_or_zero(), 0),
            (None, _) => {
                let (count, vertex) =
                    (self.points.len() as u32, self.vertex(corner, Vec3::ZERO, group));
                let (sum, vertices) = self.smoothed.entry((corner.point, group)).or_default();
                *sum += area;
                vertices.extend((vertex == count).then_some(vertex));
                vertex
            }
        };
        let vertices = Vec::from_iter(corners.iter().map(vertex));
        let fits = triangulate(&outline, |corners| {
            self.geometry.indices.extend(corners.map(|it| vertices[it]))
        });
        self.outline = outline;
        if !fits {
            let cause = format!(
                "a concave face has more than {MOST_CORNERS} corners; export it as triangles"
            );
            return Err(Fault::unsupported(cause));
        }
        import.spend(self.points.len() - before, size_of::<Vertex>() + size_of::<VertexDetail>())
    }

    /// Adds the end of a line, or a point.
    pub fn add_loose(&mut self, corner: &Corner) {
        let vertex = self.vertex(corner, Vec3::Y, 0);
        self.geometry.indices.push(vertex);
    }

    fn vertex(&mut self, corner: &Corner, normal: Vec3, group: u32) -> u32 {
        let uvs @ [[a, b], [c, d]] =
            corner.uvs.map(|uv| if uv.is_finite() { [uv.x, 1.0 - uv.y] } else { [0.0; 2] });
        let bits = [normal.x, normal.y, normal.z, a, b, c, d].map(f32::to_bits);
        *self.known.entry((corner.point, bits, corner.color, group)).or_insert_with(|| {
            self.points.push(corner.point);
            self.geometry.vertices.push(Vertex { pos: corner.pos, normal });
            self.geometry.details.push(VertexDetail {
                uvs,
                color: corner.color,
                ..VertexDetail::PLAIN
            });
            self.points.len() as u32 - 1
        })
    }

    /// Its vertices, with the normals and the tangents that a surface needs.
    pub fn shade(self, topology: Topology, surface: &Surface) -> Geometry {
        let mut geometry = self.geometry;
        for (sum, vertices) in self.smoothed.into_values() {
            vertices.into_iter().for_each(|at| geometry.vertices[at as usize].normal = sum);
        }
        geometry.mend_normals(topology);
        if let (Some(map), Topology::Triangles) = (&surface.maps[2], topology) {
            geometry.generate_tangents(map.uv_set as usize);
        }
        geometry
    }
}
