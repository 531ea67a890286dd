//! Packs a band that faces the camera, as one instance of a quad for each of its segments.

use glam::{Affine3A, Vec3};
use kineo_core::scene::draw::rare;
use kineo_core::{Color, Draw, Material, Mesh};

use crate::batch::batch_key::{Drawn, Images, State, state};
use crate::batch::instance_layout::{push_extras, push_record};
use crate::batch::instance_writer::{
    InstanceWriter, MeshLookup, NO_DETAIL, PackedPart, PartKind, axis_lengths,
};

/// One point of a band.
#[derive(Clone, Copy)]
pub struct Knot {
    pub pos: Vec3,
    pub width: f32,
    pub color: Color,
    /// Its texture coordinate along the band.
    pub along: f32,
}

impl Knot {
    /// Those of a white band of one width, along which a texture runs once.
    pub fn along(points: &[Vec3], width: f32) -> Vec<Knot> {
        let length: f32 = points.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        let mut gone = 0.0;
        let knot = |(at, &pos): (usize, &Vec3)| {
            gone += points[at.saturating_sub(1)].distance(pos);
            Knot { pos, width, color: Color::WHITE, along: gone / length.max(1e-9) }
        };
        points.iter().enumerate().map(knot).collect()
    }
}

impl InstanceWriter {
    /// `draw` gives the band its look, and `matrix` places its knots.
    pub fn pack_ribbon(
        &mut self,
        draw: &Draw,
        matrix: &Affine3A,
        mut knots: Vec<Knot>,
        number: u32,
        meshes: &mut MeshLookup,
    ) {
        let Some(quad) = meshes.get(Mesh::QUAD).and_then(|mesh| mesh.parts.first()) else { return };
        let (rare, material) = (rare(draw), draw.material());
        let state = State {
            form: Drawn::Ribbon,
            billboard: None,
            double_sided: true,
            unlit: Material::unlit(&material).unwrap_or(true),
            ..state(quad, 0, rare, draw.tint, false, meshes.library)
        };
        let batch_key = self.batch_keys.number(&quad.primitive, Images::of(&material), state);
        let extras = match state.tiled {
            true => {
                Some(self.pack_tiled(&quad.primitive.surface, rare, Vec3::ZERO, meshes.library))
            }
            false => rare.and_then(|rare| push_extras(&mut self.rows, rare, Vec3::ZERO)),
        };
        let scales = axis_lengths(matrix).max(Vec3::splat(1e-6));
        // A segment of no length has no direction.
        knots.dedup_by(|next, last| next.pos.abs_diff_eq(last.pos, next.width.abs() * 1e-3));
        // A loop is mitred where its ends meet.
        let (first, last) = match &knots[..] {
            [a, b, .., y, z] if a.pos.abs_diff_eq(z.pos, a.width.abs() * 1e-3) => {
                (Some(y), Some(b))
            }
            _ => (None, None),
        };
        for (at, pair) in knots.windows(2).enumerate() {
            let (from, to) = (pair[0], pair[1]);
            let before = knots[..at].last().or(first).unwrap_or(&from).pos;
            let after = knots.get(at + 2).or(last).unwrap_or(&to).pos;
            let widths = [from, to].map(|it| it.width.max(0.0) * scales.max_element());
            let record = push_record(&mut self.rows, matrix, draw.tint, extras, None);
            let rows = [
                before.extend(from.along).into(),
                from.pos.extend(widths[0]).into(),
                to.pos.extend(widths[1]).into(),
                after.extend(to.along).into(),
                from.color.to_array(),
                to.color.to_array(),
            ];
            self.rows.extend(rows.map(|row: [f32; 4]| row.map(f32::to_bits)));
            let kind = self.add_kind(PartKind {
                batch_key,
                center: from.pos.midpoint(to.pos),
                half: (to.pos - from.pos).abs() * 0.5 + widths[0].max(widths[1]) / scales,
                layers: draw.camera_layers(),
                blended: state.blended,
                casts: false,
                joined: false,
            });
            self.parts.push(PackedPart { kind, record, draw: number, detail: NO_DETAIL });
        }
    }
}
