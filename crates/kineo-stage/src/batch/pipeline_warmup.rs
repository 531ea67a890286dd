//! Predicts the BatchKeys that later frames may need, so the renderer can compile their shaders
//! before the game is under way.

use std::mem::discriminant;

use kineo_assets::{Library, MeshAsset};
use kineo_core::scene::draw::{self, Rare};
use kineo_core::{Color, Material, Mesh, Node};

use crate::batch::batch_key::{BatchKey, Images, state};
use crate::interpolate::SceneRef;

/// The frames that are drawn before the first rehearsal, so that it delays neither the start nor a
/// single screenshot.
const FRAMES_FIRST: u32 = 2;

/// Tells which frames rehearse: the first that may after each Load or Unload.
#[derive(Default)]
pub struct PipelineWarmup {
    frames: u32,
    /// The Library's revision at the last rehearsal.
    revision: u64,
}

impl PipelineWarmup {
    /// Counts a frame.
    pub fn is_due(&mut self, library: &Library) -> bool {
        if self.frames < FRAMES_FIRST {
            self.frames += 1;
            return false;
        }
        std::mem::replace(&mut self.revision, library.revision()) != library.revision()
    }
}

/// Those of all that a Scene holds, in view or not, and of the loaded meshes. Then those that games
/// mostly add later: what moves fades, and a built-in mesh glows. One stands for all that differ only in
/// their vertices.
pub fn batch_keys(SceneRef { tree, flat }: SceneRef, library: &Library) -> Vec<BatchKey> {
    let shared = || flat.uses.iter().flat_map(|used| &used.static_batch.writer.batch_keys.list);
    if flat.draw_count() == 0 && shared().next().is_none() {
        return Vec::new();
    }
    let (mut batch_keys, mut met) = (Vec::new(), foldhash::HashSet::default());
    let mut keep = |key: &BatchKey| {
        if met.insert((key.binding(), key.state, key.text.is_some())) {
            batch_keys.push(key.clone());
        }
    };
    shared().for_each(&mut keep);
    let mut add = |asset: &MeshAsset, rare: &Rare, alphas: &[f32]| {
        for (part, alpha) in asset.parts.iter().flat_map(|it| alphas.iter().map(move |a| (it, a))) {
            let mirrored = part.matrix.matrix3.determinant() < 0.0;
            let tint = Color::WHITE.with_alpha(*alpha);
            let state = state(part, 0, Some(rare), tint, mirrored, library);
            let (primitive, images) = (part.primitive.clone(), Images::of(&rare.material));
            keep(&BatchKey { primitive, images, state, text: None });
        }
    };
    let plain = Rare::default();
    let glowing = Rare { material: Material::default().with_unlit(true), ..Rare::default() };
    library.meshes().for_each(|asset| add(asset, &plain, &[1.0]));

    let draws = flat.draws.iter().map(|it| flat.draw(tree, it.slot));
    let templates = flat.instances.iter().filter_map(|it| {
        match flat.node(tree, flat.lists[it.list as usize].slot) {
            Node::Instances(instances) => Some(instances.template()),
            _ => None,
        }
    });
    let looks = draws.chain(templates).map(|it| (it.mesh, draw::rare(it).unwrap_or(&plain)));
    let mut last = None;
    for (mesh, rare) in looks.chain([(Mesh::CUBE, &plain), (Mesh::CUBE, &glowing)]) {
        let look = (mesh, rare.material, rare.billboard, rare.form.as_ref().map(discriminant));
        if last.replace(look) != Some(look) {
            library.mesh(mesh).inspect(|asset| add(asset, rare, &[1.0, 0.5]));
        }
    }
    batch_keys
}

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use kineo_core::{Asset, Draw, ImageData, Launch, Scene, Shared, Warnings};

    use super::*;
    use crate::Stage;

    #[test]
    fn what_is_out_of_view_is_rehearsed_once_after_a_load() {
        let (mut library, warnings) = (Library::default(), &mut Warnings::default());
        let material = Material::default().with_double_sided(true);
        let behind = Draw::new(1, Mesh::CONE).with_pos(Vec3::Z * 999.0).with_material(material);
        let mut stage =
            Stage::new(&Launch::default(), Scene::default().with(Shared::new([behind])));
        let mut rehearsed = Vec::new();
        for number in 0..8 {
            if [0, 5].contains(&number) {
                let image = Asset::image("dot", ImageData::new(1, 1, vec![[0; 4]]));
                library.load(&number.to_string(), &[image], warnings);
            }
            let frame = stage.frame(1.0, (8, 8), &library, warnings);
            assert_eq!(frame.counts.visible, 0);
            let is_double_sided = |key: &u32| frame.batch_keys[*key as usize].state.double_sided;
            rehearsed
                .extend(frame.rehearsal.iter().flatten().any(is_double_sided).then_some(number));
        }
        assert_eq!(rehearsed, [2, 5]);
    }
}
