//! Makes coarser levels of detail, which share a primitive's vertices.

use meshopt::{SimplifyOptions, VertexDataAdapter};

use crate::mesh::{Level, Primitive, Topology, Vertex};

/// Fewer triangles than this cost less than another draw call would.
const FEWEST_TRIANGLES: usize = 96;

/// Each level has about a third of the triangles of the one before. Skinned and morphed
/// primitives get none: the error of a level is known only for the shape at rest.
pub(crate) fn generate(primitive: &Primitive) -> Vec<Level> {
    let rigid = primitive.influences.is_empty() && primitive.targets.is_empty();
    let size = primitive.bounds.size().max_element();
    let positions =
        VertexDataAdapter::new(bytemuck::cast_slice(&primitive.vertices), size_of::<Vertex>(), 0);
    let worthwhile = primitive.topology == Topology::Triangles
        && primitive.indices.len() >= 3 * FEWEST_TRIANGLES;
    let (true, Ok(positions)) = (rigid && worthwhile && size.is_normal(), positions) else {
        return Vec::new();
    };

    // A change of shading counts as error too, or flat parts would lose their paint.
    let attributes =
        primitive.vertices.iter().zip(&primitive.details).flat_map(|(vertex, detail)| {
            let [r, g, b, _] = detail.color.map(|channel| f32::from(channel) / 65535.0);
            [
                vertex.normal.x,
                vertex.normal.y,
                vertex.normal.z,
                detail.uvs[0][0],
                detail.uvs[0][1],
                r,
                g,
                b,
            ]
        });
    let attributes: Vec<f32> = attributes.collect();
    let weights = [0.5, 0.5, 0.5, 1.0, 1.0, 1.0, 1.0, 1.0];
    let free = vec![false; primitive.vertices.len()];

    let mut levels: Vec<Level> = Vec::new();
    while levels.len() < Primitive::MOST_LEVELS - 1 {
        let (finer, finer_error) =
            levels.last().map_or((&primitive.indices, 0.0), |level| (&level.indices, level.error));
        let mut error = 0.0;
        // A locked border leaves no crack between parts that meet there.
        let indices = meshopt::simplify_with_attributes_and_locks(
            finer,
            &positions,
            &attributes,
            &weights,
            size_of_val(&weights),
            &free,
            finer.len() / 9 * 3,
            0.25,
            SimplifyOptions::LockBorder,
            Some(&mut error),
        );
        if indices.len() < 3 * 8 || indices.len() > finer.len() * 3 / 4 || !error.is_finite() {
            break;
        }
        levels.push(Level { indices, error: finer_error + error * size });
    }
    levels
}

#[cfg(test)]
mod tests {
    use kineo_core::Mesh;

    use crate::Library;

    #[test]
    fn a_spheres_levels_grow_coarser_and_stay_within_their_errors() {
        let library = Library::default();
        let sphere = &library.mesh(Mesh::SPHERE).unwrap().parts[0].primitive;
        assert!(sphere.levels.len() >= 2);
        let mut finer = sphere.indices.len();
        for level in &sphere.levels {
            assert!(level.indices.len() < std::mem::replace(&mut finer, level.indices.len()));
            for corners in level.indices.chunks(3) {
                let middle =
                    corners.iter().map(|at| sphere.vertices[*at as usize].pos).sum::<glam::Vec3>()
                        / 3.0;
                assert!(
                    0.5 - middle.length() < 2.0 * level.error,
                    "{} is past {}",
                    0.5 - middle.length(),
                    level.error
                );
            }
        }
        assert!(library.mesh(Mesh::CUBE).unwrap().parts[0].primitive.levels.is_empty());
    }
}
