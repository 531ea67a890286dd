//! Makes coarser levels of detail, which share a primitive's vertices.

use meshoptimizer_rs::{
    Attributes, Positions, SimplifiedMesh, SimplifyOptions, SimplifySettings, Workspace,
    simplify_with_attributes,
};

use crate::formats::readers::Reader;
use crate::mesh::{Level, Primitive, Topology};

/// Fewer triangles than this cost less than another draw call would.
const FEWEST_TRIANGLES: usize = 96;

/// Each level has about a third of the triangles of the one before. Skinned and morphed
/// primitives get none: the error of a level is known only for the shape at rest.
pub(crate) fn generate(primitive: &Primitive) -> Vec<Level> {
    let rigid = primitive.influences.is_empty() && primitive.targets.is_empty();
    let size = primitive.bounds.size().max_element();
    let worthwhile = primitive.topology == Topology::Triangles
        && primitive.indices.len() >= 3 * FEWEST_TRIANGLES;
    if Reader::Simplifier.is_missing() || !(rigid && worthwhile && size.is_normal()) {
        return Vec::new();
    }
    let positions = Vec::from_iter(primitive.vertices.iter().map(|vertex| vertex.pos.to_array()));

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
    let (count, width) = (positions.len(), weights.len());
    let Ok(attributes) = Attributes::from_interleaved(&attributes, count, width, width, 0) else {
        return Vec::new();
    };
    let (positions, mut workspace) = (Positions::from_packed(&positions), Workspace::default());

    let mut levels: Vec<Level> = Vec::new();
    while levels.len() < Primitive::MOST_LEVELS - 1 {
        let (finer, finer_error) =
            levels.last().map_or((&primitive.indices, 0.0), |level| (&level.indices, level.error));
        let settings = SimplifySettings {
            target_index_count: finer.len() / 9 * 3,
            target_error: 0.25,
            // A locked border leaves no crack between parts that meet there.
            options: SimplifyOptions::LOCK_BORDER,
        };
        let Ok(SimplifiedMesh { indices, error }) = simplify_with_attributes(
            finer,
            positions,
            attributes,
            &weights,
            None,
            settings,
            &mut workspace,
        ) else {
            break;
        };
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
