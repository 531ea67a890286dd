//! The joints of the Draw in hand: their matrices, and the box around all that they place.

use glam::Affine3A;
use kineo_assets::{MeshAsset, Part, Posed};
use kineo_core::Bounds;

use crate::batch::instance_layout::{Row, matrix_rows};

#[derive(Default)]
pub(super) struct Skinning {
    /// For each skin, once a part has needed them: its joints' matrices, and the row where they start.
    skins: Vec<(Vec<Affine3A>, Option<u32>)>,
}

impl Skinning {
    /// Takes a new pose. Returns the box around the skinned parts, which are tested as one.
    pub fn pose(&mut self, asset: &MeshAsset, posed: &Posed) -> Option<Bounds> {
        self.skins.resize_with(self.skins.len().max(asset.skins.len()), Default::default);
        for (joints, first) in &mut self.skins[..asset.skins.len()] {
            joints.clear();
            *first = None;
        }
        let boxes = asset.parts.iter().filter_map(|part| {
            let (skin, joints) = part.skin.map(|it| (it, &mut self.skins[it as usize].0))?;
            if joints.is_empty() {
                joints.extend(asset.skins[skin as usize].matrices(posed));
            }
            Some(part.skinned_bounds(joints, posed))
        });
        boxes.reduce(Bounds::union)
    }

    /// A skinned part is mirrored with its joints, of which one speaks for all.
    #[inline]
    pub fn is_mirrored(&self, part: &Part) -> bool {
        part.skin.zip(part.primitive.joint_bounds.first()).is_some_and(|(skin, (joint, _))| {
            self.skins[skin as usize].0[*joint as usize].matrix3.determinant() < 0.0
        })
    }

    /// Appends a skin's joints, unless that has been done, and returns where they start.
    #[inline(never)]
    pub fn pack(&mut self, skin: u32, rows: &mut Vec<Row>) -> u32 {
        let (joints, first) = &mut self.skins[skin as usize];
        *first.get_or_insert_with(|| {
            let start = rows.len() as u32;
            rows.extend(joints.iter().flat_map(matrix_rows));
            start
        })
    }
}
