//! Writes a Draw as the records that the GPU reads, one for each part of its mesh.
//!
//! Everything is in one array of [`Row`]s, and refers to other rows by their distance, so a
//! block of rows can be put anywhere in the GPU's buffer. `instance.wgsl` reads this layout:
//!
//! | Rows | Content |
//! |---|---|
//! | record | 3 rows of its matrix; then the tint as four half floats, the rows back to its extras (0 for none) and the rows back to its joints; then its morph weights, four a row |
//! | extras | the overlay; the emissive colour and 1 if it is set; metallic, roughness and alpha cutoff, each −1 if unset |
//! | joints | 3 rows of each joint's matrix |

use glam::{Affine3A, Vec3};
use kineo_assets::{Library, MeshAsset, Part, Posed};
use kineo_core::draw::Rare;
use kineo_core::{AlphaMode, Bounds, Color, Material, Mesh, draw};

use crate::kind::{Alpha, Kinds, State};
use crate::world::Shown;

/// Sixteen bytes of the GPU's instance buffer.
pub type Row = [u32; 4];

/// One part of one Draw, packed.
#[derive(Clone, Copy)]
pub struct Packed {
    /// Where its record starts.
    pub record: u32,
    pub kind: u32,
    /// The centre and half the size of its box, in the space that its matrix maps from.
    pub center: Vec3,
    pub half: Vec3,
    /// Its Draw's number, as the caller counts them.
    pub draw: u32,
    pub layers: u32,
    pub blended: bool,
}

/// Packed Draws.
#[derive(Default)]
pub struct Packer {
    pub rows: Vec<Row>,
    pub parts: Vec<Packed>,
    pub kinds: Kinds,
    posed: Posed,
    /// Where each skin's joints start, for the Draw in hand.
    skins: Vec<Option<u32>>,
}

/// Finds meshes, and remembers the last: neighbours mostly share one.
pub struct Meshes<'a> {
    library: &'a Library,
    last: Option<(Mesh, Option<&'a MeshAsset>)>,
}

impl<'a> Meshes<'a> {
    pub fn new(library: &'a Library) -> Self {
        Meshes { library, last: None }
    }

    #[inline]
    fn get(&mut self, mesh: Mesh) -> Option<&'a MeshAsset> {
        match self.last {
            Some((last, asset)) if last == mesh => asset,
            _ => self.last.insert((mesh, self.library.mesh(mesh).map(|asset| &**asset))).1,
        }
    }
}

impl Packer {
    pub fn clear(&mut self) {
        self.rows.clear();
        self.parts.clear();
        self.kinds.clear();
    }

    /// The matrix of a record.
    #[inline]
    pub fn matrix(&self, record: u32) -> Affine3A {
        let rows = &self.rows[record as usize..][..3];
        let column =
            |at: usize| Vec3::from([0, 1, 2].map(|row| f32::from_bits(rows[row][at]))).into();
        Affine3A::from_cols(column(0), column(1), column(2), column(3))
    }

    /// Appends the parts of a Draw.
    #[inline]
    pub fn pack(&mut self, shown: &Shown, number: u32, meshes: &mut Meshes) {
        let (asset, tint, rare) = match meshes.get(shown.draw.mesh) {
            Some(asset) => (asset, shown.draw.tint, draw::rare(shown.draw)),
            None => (&**meshes.library.fallback_mesh(), Color::WHITE, None),
        };
        if tint.a <= 0.0 {
            return;
        }
        let matrix = shown.matrix();
        let extras = rare.and_then(|rare| self.pack_extras(rare));
        let material = rare.map(|rare| &rare.material);
        let animated = !asset.clips.is_empty()
            && rare.is_some_and(|rare| rare.animation != Default::default());
        let posed = animated || !asset.skins.is_empty() || !asset.weights.is_empty();
        let skinned_bounds = if posed { self.pose(shown, asset) } else { None };

        for part in &asset.parts {
            let (local, bounds) = match (part.skin, skinned_bounds) {
                (Some(_), Some(bounds)) => (&Affine3A::IDENTITY, bounds),
                _ if posed => (&part.matrix_in(&self.posed), self.morphed_bounds(part)),
                _ => (&part.matrix, part.primitive.bounds),
            };
            let matrix = if *local == Affine3A::IDENTITY { matrix } else { matrix * *local };
            let joints = part.skin.map(|skin| self.pack_joints(asset, skin));
            let mirrored =
                (matrix.matrix3.determinant() < 0.0) != self.skin_is_mirrored(asset, part);
            let state = state(part, material, tint, mirrored);

            let record = self.rows.len() as u32;
            let back = |to: Option<u32>| to.map_or(0, |to| record - to);
            let [x, y, z] = matrix_rows(&matrix);
            let header = [
                halves(tint.r, tint.g),
                halves(tint.b, tint.a.min(1.0)),
                back(extras),
                back(joints),
            ];
            self.rows.extend_from_slice(&[x, y, z, header]);
            if !part.primitive.targets.is_empty() {
                self.pack_weights(part);
            }
            self.parts.push(Packed {
                record,
                kind: self.kinds.number(
                    &part.primitive,
                    material.and_then(Material::texture),
                    state,
                ),
                center: bounds.center(),
                half: bounds.size() * 0.5,
                draw: number,
                layers: shown.draw.layers(),
                blended: state.blended,
            });
        }
    }

    /// Poses the mesh. Returns the box around all its skinned parts, which are tested as one.
    #[inline(never)]
    fn pose(&mut self, shown: &Shown, asset: &MeshAsset) -> Option<Bounds> {
        self.posed.evaluate(asset, &shown.animation());
        self.skins.clear();
        self.skins.resize(asset.skins.len(), None);
        let skinned = asset.parts.iter().filter(|part| part.skin.is_some());
        skinned.map(|part| part.bounds_in(asset, &self.posed)).reduce(Bounds::union)
    }

    fn weights(&self, part: &Part) -> &[f32] {
        &self.posed.weights[part.first_weight as usize..][..part.primitive.targets.len()]
    }

    fn morphed_bounds(&self, part: &Part) -> Bounds {
        let targets = part.primitive.targets.iter().zip(self.weights(part));
        targets.fold(part.primitive.bounds, |bounds, (target, weight)| {
            let (a, b) = (target.bounds.min * *weight, target.bounds.max * *weight);
            Bounds { min: bounds.min + a.min(b), max: bounds.max + a.max(b) }
        })
    }

    /// A skinned part is mirrored with its joints, of which one speaks for all.
    #[inline]
    fn skin_is_mirrored(&self, asset: &MeshAsset, part: &Part) -> bool {
        part.skin.zip(part.primitive.joint_bounds.first()).is_some_and(|(skin, (joint, _))| {
            let (node, inverse_bind) = asset.skins[skin as usize].joints[*joint as usize];
            self.posed.nodes[node as usize].matrix3.determinant()
                * inverse_bind.matrix3.determinant()
                < 0.0
        })
    }

    #[inline(never)]
    fn pack_weights(&mut self, part: &Part) {
        let weights =
            &self.posed.weights[part.first_weight as usize..][..part.primitive.targets.len()];
        let row =
            |four: &[f32]| [0, 1, 2, 3].map(|at| four.get(at).map_or(0, |weight| weight.to_bits()));
        self.rows.extend(weights.chunks(4).map(row));
    }

    #[inline(never)]
    fn pack_joints(&mut self, asset: &MeshAsset, skin: u32) -> u32 {
        *self.skins[skin as usize].get_or_insert_with(|| {
            let first = self.rows.len() as u32;
            for (node, inverse_bind) in &asset.skins[skin as usize].joints {
                self.rows.extend_from_slice(&matrix_rows(
                    &(self.posed.nodes[*node as usize] * *inverse_bind),
                ));
            }
            first
        })
    }

    #[inline(never)]
    fn pack_extras(&mut self, Rare { overlay, material, .. }: &Rare) -> Option<u32> {
        if overlay.a <= 0.0 && *material == Material::default() {
            return None;
        }
        let or_unset = |value: Option<f32>| value.map_or(-1.0, |value| value.clamp(0.0, 1.0));
        let cutoff = match material.alpha_mode() {
            Some(AlphaMode::Mask(cutoff)) => cutoff.max(0.0),
            _ => -1.0,
        };
        let rows = [
            overlay.with_alpha(overlay.a.clamp(0.0, 1.0)).to_array(),
            material.emissive().map_or([0.0; 4], |color| color.with_alpha(1.0).to_array()),
            [or_unset(material.metallic()), or_unset(material.roughness()), cutoff, 0.0],
        ];
        let first = self.rows.len() as u32;
        self.rows.extend(rows.map(|row| row.map(f32::to_bits)));
        Some(first)
    }
}

#[inline]
fn state(part: &Part, material: Option<&Material>, tint: Color, mirrored: bool) -> State {
    let surface = &part.primitive.surface;
    let alpha = match material.and_then(Material::alpha_mode).unwrap_or(surface.alpha_mode) {
        AlphaMode::Mask(_) => Alpha::Cuts,
        AlphaMode::Blend => Alpha::Blends,
        _ => Alpha::Ignored,
    };
    State {
        alpha,
        blended: alpha == Alpha::Blends || tint.a < 1.0,
        unlit: material.and_then(Material::unlit).unwrap_or(surface.unlit),
        double_sided: material.and_then(Material::double_sided).unwrap_or(surface.double_sided),
        mirrored,
        skinned: part.skin.is_some(),
    }
}

#[inline]
pub fn matrix_rows(matrix: &Affine3A) -> [Row; 3] {
    let Affine3A { matrix3: m, translation: t } = matrix;
    [
        [m.x_axis.x, m.y_axis.x, m.z_axis.x, t.x].map(f32::to_bits),
        [m.x_axis.y, m.y_axis.y, m.z_axis.y, t.y].map(f32::to_bits),
        [m.x_axis.z, m.y_axis.z, m.z_axis.z, t.z].map(f32::to_bits),
    ]
}

/// Two finite numbers as half floats, clamped to the range from 0 to the largest half.
#[inline]
fn halves(low: f32, high: f32) -> u32 {
    // A half's exponent is biased by 112 less, and it has 13 bits fewer. Below 2⁻¹⁴, where halves
    // are subnormal, there is no colour to be seen.
    let half = |value: f32| match value < 1.0 / 16384.0 {
        true => 0,
        false => (value.min(65504.0).to_bits() - (112 << 23) + 0x1000) >> 13,
    };
    half(low) | half(high) << 16
}

#[cfg(test)]
mod tests {
    #[test]
    fn tints_become_ieee_half_floats() {
        assert_eq!(super::halves(1.0, 0.5), 0x3800_3c00);
        assert_eq!(super::halves(1.0 / 3.0, 1e9), 0x7bff_3555);
        assert_eq!(super::halves(-1.0, 0.0), 0);
    }
}
