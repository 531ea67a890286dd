//! Writes a Draw as the records that the GPU reads, one for each part of its mesh.
//!
//! Everything is in one array of [`Row`]s, and refers to other rows by their distance, so a
//! block of rows can be put anywhere in the GPU's buffer. `instance.wgsl` reads this layout:
//!
//! | Rows | Content |
//! |---|---|
//! | record | 3 rows of its matrix; then the tint as four half floats, the rows back to its extras (0 for none) and the rows back to its joints; then its morph weights, four a row |
//! | extras | the overlay; the emissive colour and 1 if it is set; metallic, roughness and alpha cutoff, each −1 if unset; then the shader's four params, if it has a shader |
//! | joints | 3 rows of each joint's matrix |

use std::hint::black_box;

use glam::{Affine3A, Vec3};
use kineo_assets::{Library, MeshAsset, Part, Posed};
use kineo_core::bounds::placed_box;
use kineo_core::draw::Rare;
use kineo_core::{AlphaMode, Bounds, Color, Material, Mesh, draw};

use crate::kind::{Alpha, Kinds, State};
use crate::view::Viewer;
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
    /// Its place among the Packer's details, if what is drawn depends on the distance.
    detail: u32,
    pub blended: bool,
    pub casts: bool,
}

const NO_DETAIL: u32 = u32::MAX;

/// All that a view needs of a part that is solid, casts, is on the first layer and has one level
/// of detail. Most are, and a search of a large Shared is as slow as the memory that it reads.
#[derive(Clone, Copy)]
pub struct Plain {
    pub record: u32,
    pub kind: u32,
}

impl Plain {
    /// The `kind` of any other part.
    pub const NOT: u32 = u32::MAX;

    pub fn of(part: &Packed) -> Plain {
        let plain = !part.blended && part.casts && part.layers & 1 != 0 && part.detail == NO_DETAIL;
        Plain { record: part.record, kind: if plain { part.kind } else { Plain::NOT } }
    }
}

/// What a part's level of detail is chosen by.
#[derive(Clone, Copy)]
struct Detail {
    /// The sphere that the distance is measured to, and the scale that it is divided by.
    center: Vec3,
    radius: f32,
    stretch: f32,
    /// For a level that the game gave, the distances at which it is shown. Otherwise the
    /// primitive's own levels are chosen from.
    shown: Option<(f32, f32)>,
}

impl Detail {
    fn around(matrix: &Affine3A, bounds: Bounds) -> Detail {
        let stretch = axis_lengths(matrix).max_element();
        Detail {
            center: matrix.transform_point3(bounds.center()),
            radius: bounds.size().length() * 0.5 * stretch,
            stretch,
            shown: None,
        }
    }
}

fn axis_lengths(Affine3A { matrix3, .. }: &Affine3A) -> Vec3 {
    Vec3::new(matrix3.x_axis.length(), matrix3.y_axis.length(), matrix3.z_axis.length())
}

/// Packed Draws.
#[derive(Default)]
pub struct Packer {
    pub rows: Vec<Row>,
    pub parts: Vec<Packed>,
    pub kinds: Kinds,
    details: Vec<Detail>,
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
        self.details.clear();
    }

    /// The matrix of a record.
    #[inline]
    pub fn matrix(&self, record: u32) -> Affine3A {
        let rows = &self.rows[record as usize..][..3];
        let column =
            |at: usize| Vec3::from([0, 1, 2].map(|row| f32::from_bits(rows[row][at]))).into();
        Affine3A::from_cols(column(0), column(1), column(2), column(3))
    }

    /// Brings these parts and their matrices into the cache, waiting for many at once.
    pub fn fetch(&self, parts: impl Iterator<Item = u32> + Clone) {
        let parts = parts.map(|part| &self.parts[part as usize]);
        black_box(parts.clone().fold(0, |sum, part| sum ^ part.record ^ part.half.x.to_bits()));
        let rows = parts.map(|part| &self.rows[part.record as usize..][..3]);
        black_box(rows.fold(0, |sum, rows| sum ^ rows[0][0] ^ rows[2][3]));
    }

    /// The box along the axes around a part.
    pub fn bounds(&self, part: &Packed) -> Bounds {
        placed_box(
            &self.matrix(part.record),
            Bounds { min: part.center - part.half, max: part.center + part.half },
        )
    }

    /// The level of detail at which a part is drawn, if it is at all.
    #[inline]
    pub fn level(&self, part: &Packed, viewer: &Viewer) -> Option<u32> {
        let Some(detail) = self.details.get(part.detail as usize) else { return Some(0) };
        let distance = viewer.distance(detail.center, detail.radius) / detail.stretch;
        if let Some((from, to)) = detail.shown {
            return (from <= distance && distance < to).then_some(0);
        }
        let levels = &self.kinds.list[part.kind as usize].primitive.levels;
        Some(levels.iter().take_while(|level| level.error < distance * viewer.tolerance).count()
            as u32)
    }

    /// Appends the parts of a Draw, and of each level that the game gave it.
    #[inline]
    pub fn pack(&mut self, shown: &Shown, number: u32, meshes: &mut Meshes) {
        let levels = shown.draw.levels();
        if levels.is_empty() {
            return self.pack_mesh(shown, shown.draw.mesh, None, number, meshes);
        }
        let bounds = meshes.get(shown.draw.mesh).unwrap_or(meshes.library.fallback_mesh()).bounds;
        let whole = Detail::around(&shown.matrix(), bounds);
        let starts =
            [(f32::NEG_INFINITY, Some(shown.draw.mesh))].into_iter().chain(levels.iter().copied());
        for ((from, mesh), to) in
            starts.zip(levels.iter().map(|(distance, _)| *distance).chain([f32::INFINITY]))
        {
            mesh.inspect(|mesh| {
                self.pack_mesh(
                    shown,
                    *mesh,
                    Some(Detail { shown: Some((from, to)), ..whole }),
                    number,
                    meshes,
                )
            });
        }
    }

    #[inline(always)]
    fn pack_mesh(
        &mut self,
        shown: &Shown,
        mesh: Mesh,
        given: Option<Detail>,
        number: u32,
        meshes: &mut Meshes,
    ) {
        let (asset, tint, rare) = match meshes.get(mesh) {
            Some(asset) => (asset, shown.draw.tint, draw::rare(shown.draw)),
            None => (&**meshes.library.fallback_mesh(), Color::WHITE, None),
        };
        if tint.a <= 0.0 {
            return;
        }
        let matrix = shown.matrix();
        let extras = rare.and_then(|rare| self.pack_extras(rare));
        let material = rare.map(|rare| &rare.material);
        let displacement = material.map_or(0.0, |material| material.displacement().abs());
        let animated = !asset.clips.is_empty()
            && rare.is_some_and(|rare| rare.animation != Default::default());
        let posed = animated || !asset.skins.is_empty() || !asset.weights.is_empty();
        let skinned_bounds = if posed { self.pose(shown, asset) } else { None };

        let hidden = rare.map_or(&[][..], |rare| &rare.hidden);
        for part in
            asset.parts.iter().filter(|part| hidden.is_empty() || !asset.hides(part, hidden))
        {
            let (local, bounds) = match (part.skin, skinned_bounds) {
                (Some(_), Some(bounds)) => (&Affine3A::IDENTITY, bounds),
                _ if posed => (&part.matrix_in(&self.posed), part.morphed_bounds(&self.posed)),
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
            // A level's error says nothing of vertices that a shader moves.
            let generated = !part.primitive.levels.is_empty() && displacement == 0.0;
            let detail = given
                .or_else(|| generated.then(|| Detail::around(&matrix, bounds)))
                .map_or(NO_DETAIL, |detail| {
                    self.details.push(detail);
                    self.details.len() as u32 - 1
                });
            let margin = if displacement > 0.0 {
                displacement / axis_lengths(&matrix).max(Vec3::splat(1e-6))
            } else {
                Vec3::ZERO
            };
            self.parts.push(Packed {
                record,
                kind: self.kinds.number(
                    &part.primitive,
                    material.and_then(Material::texture),
                    state,
                ),
                center: bounds.center(),
                half: bounds.size() * 0.5 + margin,
                draw: number,
                layers: shown.draw.layers(),
                detail,
                blended: state.blended,
                casts: shown.draw.shadow(),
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
        let weights = part.weights_in(&self.posed);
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
        if material.shader().is_some() {
            self.rows.extend(material.params().map(|param| param.to_array().map(f32::to_bits)));
        }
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
        shader: material.and_then(Material::shader),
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
