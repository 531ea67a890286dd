//! The layout of the GPU's instance buffer.
//!
//! Everything is in one array of [`Row`]s, and refers to other rows by their distance, so a
//! block of rows can be put anywhere in the GPU's buffer. `instance.wgsl` reads this layout:
//!
//! | Rows | Content |
//! |---|---|
//! | record | 3 rows of its matrix; then the tint as four half floats, the rows back to its extras (0 for none) and the rows back to its joints; then its morph weights, four a row, or the six rows of a ribbon's segment |
//! | extras | the overlay; the emissive colour and 1 if it is set; metallic, roughness and alpha cutoff, each −1 if unset, and the depth bias; then the shader's four params, if it has a shader or any later row; its tiling and its region, if it is tiled; its base colour and two rows for each map's transform, if it is keyed |
//! | before the extras | if it has an outline or is a billboard: its pivot and the outline's width, which is negative through walls; and the outline's colour |
//! | joints | 3 rows of each joint's matrix |

use glam::{Affine3A, Vec2, Vec2Swizzles, Vec3, Vec4};
use kineo_assets::SurfaceValues;
use kineo_core::scene::draw::Rare;
use kineo_core::{AlphaMode, Color, Material, Region};

/// Sixteen bytes of the GPU's instance buffer.
pub type Row = [u32; 4];

/// Appends a record, and returns where it starts.
#[inline(always)]
pub fn push_record(
    all: &mut Vec<Row>,
    matrix: &Affine3A,
    tint: Color,
    extras: Option<u32>,
    joints: Option<u32>,
) -> u32 {
    let record = all.len() as u32;
    let back = |to: Option<u32>| to.map_or(0, |to| record - to);
    let [x, y, z] = matrix_rows(matrix);
    let [red_green, blue_alpha] = halves(tint);
    let header = [red_green, blue_alpha, back(extras), back(joints)];
    all.extend_from_slice(&[x, y, z, header]);
    record
}

/// Appends a Draw's extras, if it needs any, and returns where they start.
#[inline(never)]
pub fn push_extras(all: &mut Vec<Row>, rare: &Rare, pivot: Vec3) -> Option<u32> {
    let has_any = rare.overlay.a > 0.0 || rare.material != Material::default() || has_prefix(rare);
    has_any.then(|| push_changes(all, rare, pivot, None, rare.material.shader().is_some()))
}

fn has_prefix(rare: &Rare) -> bool {
    rare.billboard.is_some() || rare.outline.is_some()
}

/// Appends the extras of one part that is tiled, and may be keyed. `map_size` is that of its base
/// colour map.
#[inline(never)]
pub fn push_tiled_extras(
    all: &mut Vec<Row>,
    rare: &Rare,
    pivot: Vec3,
    map_size: Vec2,
    keyed: Option<SurfaceValues>,
) -> u32 {
    let (first, material) = (push_changes(all, rare, pivot, keyed, true), &rare.material);
    let (scale, offset) = material.tiling().unwrap_or((Vec2::ONE, Vec2::ZERO));
    let region = material.region().map_or([0; 4], Region::to_array).map(|it| it as f32);
    let mut push = |row: Vec4| all.push(row.to_array().map(f32::to_bits));
    push((scale, offset).into());
    push(Vec4::from(region) / map_size.xyxy());
    if let Some(values) = keyed {
        push(values.base_color());
        for transform in (0..5).map(|map| values.uv_transform(map)) {
            push(transform.matrix2.to_cols_array().into());
            push(transform.translation.xyxy());
        }
    }
    first
}

/// What the Material sets wins over what a clip does.
#[inline]
fn push_changes(
    all: &mut Vec<Row>,
    rare: &Rare,
    pivot: Vec3,
    keyed: Option<SurfaceValues>,
    with_params: bool,
) -> u32 {
    let Rare { overlay, material, outline, .. } = rare;
    if has_prefix(rare) {
        let width =
            outline.map_or(0.0, |it| if it.through_walls() { -it.width() } else { it.width() });
        let color = outline.map_or(Color::TRANSPARENT, |it| it.color());
        all.extend(
            [pivot.extend(width).into(), color.to_array()]
                .map(|row: [f32; 4]| row.map(f32::to_bits)),
        );
    }
    let [metallic, roughness, cutoff] = keyed.map_or([None; 3], |it| it.fractions().map(Some));
    let or_unset = |value: Option<f32>| value.map_or(-1.0, |value| value.clamp(0.0, 1.0));
    let cutoff = match material.alpha_mode() {
        Some(AlphaMode::Mask(cutoff)) => Some(cutoff),
        _ => cutoff,
    };
    let emissive = material.emissive().or(keyed.map(SurfaceValues::emissive));
    let rows = [
        overlay.with_alpha(overlay.a.clamp(0.0, 1.0)).to_array(),
        emissive.map_or([0.0; 4], |color| color.with_alpha(1.0).to_array()),
        [
            or_unset(material.metallic().or(metallic)),
            or_unset(material.roughness().or(roughness)),
            cutoff.map_or(-1.0, |cutoff| cutoff.max(0.0)),
            material.depth_bias(),
        ],
    ];
    let first = all.len() as u32;
    all.extend(rows.map(|row| row.map(f32::to_bits)));
    if with_params {
        all.extend(material.params().map(|param| param.to_array().map(f32::to_bits)));
    }
    first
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

/// A finite colour as half floats, from 0 to the largest half, or for alpha to 1.
#[inline(always)]
fn halves(color: Color) -> [u32; 2] {
    // A half's exponent is biased by 112 less, and it has 13 bits fewer. Below 2⁻¹⁴, where halves
    // are subnormal, there is no colour to be seen.
    let half = |value: f32, most: f32| {
        let bits = if value < most { value } else { most }.to_bits();
        if value < 1.0 / 16384.0 { 0 } else { bits.wrapping_sub((112 << 23) - 0x1000) >> 13 }
    };
    let (values, most) = (color.to_array(), [65504.0, 65504.0, 65504.0, 1.0]);
    let [r, g, b, a] = std::array::from_fn(|at| half(values[at], most[at]));
    [r | g << 16, b | a << 16]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tints_become_ieee_half_floats() {
        assert_eq!(halves(Color::rgba(1.0, 0.5, -1.0, 0.0)), [0x3800_3c00, 0]);
        assert_eq!(halves(Color::rgba(1.0 / 3.0, 1e9, 0.0, 7.0)), [0x7bff_3555, 0x3c00_0000]);
    }
}
