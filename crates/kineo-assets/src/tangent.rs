//! MikkTSpace tangents, which are the ones that normal maps are baked against.

use bevy_mikktspace::TangentSpace;
use glam::Vec3;

use crate::geometry::Geometry;
use crate::model::VertexDetail;

/// The triangles as the generator sees them, and the tangent of each of their corners.
struct Corners<'a> {
    geometry: &'a Geometry,
    uv_set: usize,
    tangents: Vec<[f32; 4]>,
}

impl Corners<'_> {
    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.geometry.indices[3 * face + corner] as usize
    }
}

impl bevy_mikktspace::Geometry for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.geometry.indices.len() / 3
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.geometry.vertices[self.vertex(face, corner)].pos.into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.geometry.vertices[self.vertex(face, corner)].normal.into()
    }

    /// glTF's v runs down the image, but a normal map's green points up it.
    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        let [u, v] = self.geometry.details[self.vertex(face, corner)].uvs[self.uv_set];
        [u, 1.0 - v]
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        if let Some(space) = space {
            self.tangents[3 * face + corner] = space.tangent_encoded();
        }
    }
}

/// `tangent` at unit length and with a sign of ±1; or, if it has no direction across `normal`,
/// any one that has.
pub(crate) fn usable([x, y, z, sign]: [f32; 4], normal: Vec3) -> [f32; 4] {
    let tangent = Vec3::new(x, y, z).try_normalize().filter(|it| it.dot(normal).abs() < 0.9999);
    let tangent = tangent.unwrap_or_else(|| normal.any_orthonormal_vector());
    tangent.extend(if sign < 0.0 { -1.0 } else { 1.0 }).into()
}

impl Geometry {
    /// Gives triangles tangents along a set of coordinates. A vertex whose triangles disagree,
    /// as on the seam of a mirrored map, is split.
    pub fn generate_tangents(&mut self, uv_set: usize) {
        let tangents = vec![[0.0; 4]; self.indices.len()];
        let mut corners = Corners { geometry: self, uv_set, tangents };
        // The error type has no values, and a corner that is passed over is mended below.
        bevy_mikktspace::generate_tangents(&mut corners).ok();
        let tangents = corners.tangents;

        let sets = self.influences.len() / self.vertices.len();
        let mut copies = foldhash::HashMap::default();
        for (corner, tangent) in tangents.into_iter().enumerate() {
            let at = self.indices[corner] as usize;
            let tangent = usable(tangent, self.vertices[at].normal);
            let detail = &mut self.details[at];
            if detail.tangent[3] == 0.0 || detail.tangent == tangent {
                detail.tangent = tangent;
                continue;
            }
            let copy = copies.entry((at, tangent.map(f32::to_bits))).or_insert_with(|| {
                self.vertices.push(self.vertices[at]);
                self.details.push(VertexDetail { tangent, ..self.details[at] });
                self.influences.extend_from_within(at * sets..(at + 1) * sets);
                self.targets.iter_mut().for_each(|deltas| deltas.push(deltas[at]));
                self.vertices.len() as u32 - 1
            });
            self.indices[corner] = *copy;
        }
    }
}
