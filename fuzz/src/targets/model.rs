//! The promises of a model that has loaded.

use kineo_assets::{MeshAsset, Posed};
use kineo_core::animation::{Fade, mixed};
use kineo_core::{Animation, Rng};

/// What the stage and the renderer rely on without checking.
pub fn assert_sound(mesh: &MeshAsset, rng: &mut Rng) {
    assert!(mesh.bounds.size().is_finite() && mesh.reach.is_finite());
    for (at, node) in (0..).zip(&mesh.nodes) {
        assert!(node.parent < Some(at) && node.matrix.is_finite() && node.rest.rot.is_normalized());
        assert!(node.light.is_none_or(|light| kineo_core::scene::light::is_finite(&light)));
    }
    for part in &mesh.parts {
        let primitive = &part.primitive;
        let count = primitive.vertices.len();
        assert!(
            !primitive.indices.is_empty()
                && primitive.indices.iter().all(|&at| (at as usize) < count)
        );
        assert!(
            primitive.vertices.iter().all(|it| it.pos.is_finite() && it.normal.is_normalized())
        );
        assert!(
            primitive.details.iter().all(|it| it
                .uvs
                .as_flattened()
                .iter()
                .chain(&it.tangent)
                .all(|it| it.is_finite()))
        );
        assert!(
            primitive.details.len() == count
                && primitive.targets.iter().all(|it| it.deltas.len() == count)
        );
        assert!(
            primitive
                .targets
                .iter()
                .flat_map(|it| it.deltas.as_flattened())
                .all(|it| it.is_finite())
        );
        assert_eq!(part.skin.is_some(), !primitive.influences.is_empty());
        if let Some(skin) = part.skin {
            let joints = mesh.skins[skin as usize].joints.len() as u32;
            for vertex in primitive.influences.chunks(primitive.influences.len() / count) {
                assert!(vertex.iter().flat_map(|it| it.joints).all(|joint| joint < joints));
                assert!((vertex.iter().flat_map(|it| it.weights).sum::<f32>() - 1.0).abs() < 1e-5);
            }
        }
    }
    let mut posed = Posed::default();
    posed.evaluate(mesh, &random_mix(rng, mesh));
    mesh.tight_bounds(&posed);
}

/// Three of its clips, each at some time and with some weight.
pub fn random_mix(rng: &mut Rng, mesh: &MeshAsset) -> Animation {
    let mut layer = || {
        let clip = rng.pick(&mesh.clips);
        let time = clip.map_or(0.0, |clip| clip.duration) * rng.next_f32();
        Fade { clip: clip.map(|clip| clip.id), time, weight: rng.range(-0.5..1.5) }
    };
    let first = layer();
    mixed(first.clip, first.time, vec![layer(), layer()])
}
