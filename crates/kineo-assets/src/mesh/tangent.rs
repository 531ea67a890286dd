//! MikkTSpace tangents, which are the ones that normal maps are baked against.

use bevy_mikktspace::TangentSpace;
use foldhash::HashMap;
use glam::{Vec2, Vec3};

use crate::mesh::VertexDetail;
use crate::mesh::geometry::Geometry;

/// The generator recurses round a point, and its time is quadratic in the triangles that meet
/// there. Tens of thousands, as on a finely divided disc, would overflow the stack.
const MOST_AROUND_A_POINT: u8 = 128;

/// The triangles as the generator sees them, and the tangent of each of their corners.
struct Corners<'a> {
    geometry: &'a Geometry,
    /// Where the indices of each triangle start.
    faces: &'a [usize],
    uv_set: usize,
    tangents: Vec<[f32; 4]>,
}

impl Corners<'_> {
    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.geometry.indices[self.faces[face] + corner] as usize
    }
}

impl bevy_mikktspace::Geometry for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.faces.len()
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
        let (faces, awkward) = self.sort_faces();
        let tangents = vec![[0.0; 4]; 3 * faces.len()];
        let mut corners = Corners { geometry: self, faces: &faces, uv_set, tangents };
        // The error type has no values, and a corner that is passed over is repaired below.
        bevy_mikktspace::generate_tangents(&mut corners).ok();
        let tangents = corners.tangents;

        let sets = self.influences.len() / self.vertices.len();
        let mut copies = HashMap::default();
        for (corner, tangent) in faces.iter().flat_map(|&face| face..face + 3).zip(tangents) {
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
        awkward.into_iter().flatten().for_each(|face| self.fill_in_tangents(face, uv_set));
    }

    fn corners(&self, face: usize) -> [usize; 3] {
        [0, 1, 2].map(|corner| self.indices[face + corner] as usize)
    }

    /// The triangles that the generator can take, and those that it is slow on: first the crowded
    /// ones, then those with two corners in one place, which have no tangent of their own.
    fn sort_faces(&self) -> (Vec<usize>, [Vec<usize>; 2]) {
        let mut numbers = HashMap::default();
        let points = Vec::from_iter(self.vertices.iter().enumerate().map(|(at, vertex)| {
            // Adding zero turns −0 into 0.
            *numbers.entry((vertex.pos + 0.0).to_array().map(f32::to_bits)).or_insert(at)
        }));
        let mut around = vec![0; points.len()];
        let (mut taken, mut crowded, mut collapsed) = (Vec::new(), Vec::new(), Vec::new());
        for face in (0..self.indices.len()).step_by(3) {
            let [a, b, c] = self.corners(face).map(|vertex| points[vertex]);
            if a == b || b == c || c == a {
                collapsed.push(face);
            } else if [a, b, c].iter().any(|&point| around[point] == MOST_AROUND_A_POINT) {
                crowded.push(face);
            } else {
                [a, b, c].iter().for_each(|&point| around[point] += 1);
                taken.push(face);
            }
        }
        (taken, [crowded, collapsed])
    }

    /// Gives a triangle's own tangent to those of its vertices that have none.
    fn fill_in_tangents(&mut self, face: usize, uv_set: usize) {
        let corners = self.corners(face);
        let [a, b, c] = corners.map(|at| self.vertices[at].pos);
        let [from, one, other] = corners.map(|at| Vec2::from(self.details[at].uvs[uv_set]));
        // Solves b − a = one.x T + one.y B and c − a = other.x T + other.y B for T's direction.
        let (one, other) = (one - from, other - from);
        let sign = one.perp_dot(other).signum();
        let along = ((b - a) * other.y - (c - a) * one.y) * sign;
        for at in corners {
            let normal = self.vertices[at].normal;
            if self.details[at].tangent[3] == 0.0 {
                let tangent = along.reject_from_normalized(normal).extend(-sign);
                self.details[at].tangent = usable(tangent.into(), normal);
            }
        }
    }
}
