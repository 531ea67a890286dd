//! Packs a Draw as an earlier one was packed, where only their records differ.
//!
//! That holds for most Draws of one mesh, and for most copies of one template.

use std::ops::Range;

use foldhash::HashMap;
use glam::{Affine3A, Vec3};
use kineo_core::scene::draw::{self, Rare};
use kineo_core::{Bounds, Mesh};

use crate::batch::instance_layout::push_record;
use crate::batch::instance_writer::{
    InstanceWriter, LodParams, MeshLookup, NO_DETAIL, PackedPart, PartKind, margin,
};
use crate::interpolate::InterpolatedDraw;

/// All that a pattern depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct PatternKey {
    mesh: Mesh,
    layers: u32,
    /// Its template's number, if it has rare fields; and whether it is faded, mirrored and casts.
    look: u32,
}

/// One part of a pattern.
pub(super) struct PatternPart {
    pub kind: u32,
    /// Where it is in its mesh, if not at the origin.
    pub local: Option<Affine3A>,
    pub extras: Option<u32>,
    pub bounds: Bounds,
    /// Whether its primitive's levels of detail are used.
    pub generated: bool,
    pub displacement: f32,
}

/// The patterns of one frame.
#[derive(Default)]
pub(super) struct Patterns {
    parts: Vec<PatternPart>,
    by_key: HashMap<PatternKey, Range<usize>>,
    /// Neighbours mostly share one. If it is a lone part that has nothing but its kind, that is given.
    last: Option<(PatternKey, Range<usize>, Option<u32>)>,
    is_noting: bool,
}

impl Patterns {
    pub fn clear(&mut self) {
        self.parts.clear();
        self.by_key.clear();
        self.last = None;
    }

    /// Adds a part to the pattern that is being made, if one is.
    #[inline]
    pub fn note(&mut self, part: PatternPart) {
        if self.is_noting {
            self.parts.push(part);
        }
    }
}

/// Whether copies of a Draw with these fields can differ in nothing but their records and their boxes.
fn is_rigid(rare: &Rare) -> bool {
    rare.levels.is_empty()
        && rare.form.is_none()
        && rare.billboard.is_none()
        && rare.outline.is_none()
        && rare.animation == Default::default()
}

impl InstanceWriter {
    /// Appends the parts of a Draw.
    #[inline(always)]
    pub fn pack(&mut self, shown: &InterpolatedDraw, number: u32, meshes: &mut MeshLookup) {
        match draw::rare(shown.draw) {
            None => self.pack_alike(shown, 0, number, meshes),
            Some(_) => self.pack_anew(shown, number, meshes),
        }
    }

    /// The same for a copy. Those of one `template` must have the same rare fields, but for their Animations.
    #[inline(always)]
    pub fn pack_copy(
        &mut self,
        shown: &InterpolatedDraw,
        template: usize,
        number: u32,
        meshes: &mut MeshLookup,
    ) {
        match draw::rare(shown.draw).map(is_rigid) {
            Some(false) => self.pack_anew(shown, number, meshes),
            rigid => {
                self.pack_alike(shown, rigid.map_or(0, |_| template as u32 + 1), number, meshes)
            }
        }
    }

    #[inline(always)]
    fn pack_alike(
        &mut self,
        shown: &InterpolatedDraw,
        template: u32,
        number: u32,
        meshes: &mut MeshLookup,
    ) {
        let (draw, volume) = (shown.draw, shown.scale.element_product());
        if draw.tint.a <= 0.0 || !volume.is_normal() {
            return self.pack_anew(shown, number, meshes);
        }
        let switches = [draw.tint.a < 1.0, volume < 0.0, draw.shadow()];
        let look = switches.into_iter().fold(template, |look, on| look << 1 | u32::from(on));
        let key = PatternKey { mesh: draw.mesh, layers: draw.camera_layers(), look };
        match self.patterns.last {
            Some((last, _, Some(kind))) if last == key => {
                let record = push_record(&mut self.rows, &shown.matrix(), draw.tint, None, None);
                self.parts.push(PackedPart { kind, record, draw: number, detail: NO_DETAIL });
            }
            _ => self.pack_by_key(shown, key, number, meshes),
        }
    }

    #[inline(never)]
    fn pack_by_key(
        &mut self,
        shown: &InterpolatedDraw,
        key: PatternKey,
        number: u32,
        meshes: &mut MeshLookup,
    ) {
        let patterns = &mut self.patterns;
        if patterns.last.as_ref().is_none_or(|last| last.0 != key) {
            let Some(parts) = patterns.by_key.get(&key).cloned() else {
                return self.make_pattern(shown, key, number, meshes);
            };
            let lone = match patterns.parts[parts.clone()] {
                [PatternPart { kind, local: None, extras: None, generated: false, .. }] => {
                    Some(kind)
                }
                _ => None,
            };
            patterns.last = Some((key, parts, lone));
        }
        let parts = patterns.last.as_ref().map_or(0..0, |last| last.1.clone());
        if parts.is_empty() {
            return self.pack_anew(shown, number, meshes);
        }
        let whole = shown.matrix();
        for at in parts {
            let PatternPart { mut kind, local, extras, bounds, generated, displacement } =
                self.patterns.parts[at];
            let matrix = local.map_or(whole, |local| whole * local);
            let record = push_record(&mut self.rows, &matrix, shown.draw.tint, extras, None);
            let detail = self.pack_detail(generated.then(|| LodParams::around(&matrix, bounds)));
            if displacement > 0.0 {
                let half: Vec3 = bounds.size() * 0.5 + margin(displacement, &matrix);
                kind = self.add_kind(PartKind { half, ..self.kinds[kind as usize] });
            }
            self.parts.push(PackedPart { kind, record, draw: number, detail });
        }
    }

    /// The pattern is empty if the mesh has to be packed anew each time.
    #[cold]
    fn make_pattern(
        &mut self,
        shown: &InterpolatedDraw,
        key: PatternKey,
        number: u32,
        meshes: &mut MeshLookup,
    ) {
        let start = self.patterns.parts.len();
        self.patterns.is_noting = true;
        self.pack_anew(shown, number, meshes);
        self.patterns.is_noting = false;
        self.patterns.by_key.insert(key, start..self.patterns.parts.len());
    }
}

#[cfg(test)]
mod tests {
    use glam::vec3;
    use kineo_assets::Library;
    use kineo_core::{Billboard, Color, Draw, Material, Pose, Rng};

    use super::*;

    /// All that the GPU and culling learn of each part.
    fn contents(writer: &InstanceWriter) -> Vec<impl PartialEq + use<>> {
        let content = |part: &PackedPart| {
            let mut record: [_; 4] = writer.rows[part.record as usize..][..4].try_into().unwrap();
            let extras = std::mem::take(&mut record[3][2]);
            let extras =
                (extras > 0).then(|| writer.rows[(part.record - extras) as usize..][..3].to_vec());
            (
                record,
                extras,
                *writer.kind(part),
                part.draw,
                writer.details.get(part.detail as usize).copied(),
            )
        };
        writer.parts.iter().map(content).collect()
    }

    #[test]
    fn a_draw_is_packed_from_a_pattern_as_it_is_anew() {
        let (library, mut rng) = (Library::default(), Rng::new(4));
        let (mut quick, mut slow) = (InstanceWriter::default(), InstanceWriter::default());
        let (meshes, mut mesh) = (&mut MeshLookup::new(&library), Mesh::CUBE);
        let templates = [
            Draw::default(),
            Draw::default().with_material(Material::default().with_metallic(0.3)),
            Draw::default().with_material(Material::default().with_displacement(0.5)),
            Draw::default().with_billboard(Billboard::Flat),
            Draw::default().with_level(9.0, Mesh::CONE),
        ];
        for number in 0..4000 {
            if rng.chance(0.1) {
                mesh = *rng.pick(&[Mesh::CUBE, Mesh::SPHERE, Mesh::named("missing")]).unwrap();
            }
            let alpha = *rng.pick(&[1.0, 1.0, 1.0, 0.5, 0.0]).unwrap();
            let template = if rng.chance(0.6) { 0 } else { rng.below(5) };
            let mut draw = (templates[template].clone())
                .with_pos(Vec3::X * number as f32)
                .with_scale(vec3(rng.range(-0.5..3.0), 1.0, rng.below(9) as f32))
                .with_tint(Color::gray(rng.next_f32()).with_alpha(alpha))
                .with_camera_layers(rng.below(2) as u32)
                .with_shadow(rng.chance(0.8));
            draw.mesh = mesh;
            let shown = InterpolatedDraw::unpaired(&draw, Pose::IDENTITY);
            quick.pack_copy(&shown, template, number, meshes);
            slow.pack_anew(&shown, number, meshes);
        }
        assert!(contents(&quick) == contents(&slow) && quick.details.len() > 300);
        assert!(quick.kinds.len() < slow.kinds.len() * 3 / 4);
    }
}
