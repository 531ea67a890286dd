//! Writes a Draw as the records that the GPU reads, one for each part of its mesh.

use foldhash::HashMap;
use glam::{Affine3A, Vec3, vec2};
use kineo_assets::{Library, MeshAsset, Part, Posed, Surface, SurfaceValues};
use kineo_core::math::bounds::{corners, placed_box};
use kineo_core::math::pose::unit;
use kineo_core::memory::prefetch::fetch;
use kineo_core::scene::draw;
use kineo_core::scene::forms::{Form, text_of, text_reach};
use kineo_core::{Bounds, Color, Mesh, Pose};

use crate::batch::batch_key::{BatchKey, BatchKeys, Images, state};
use crate::batch::instance_layout::{Row, push_extras, push_record, push_tiled_extras};
use crate::batch::key_table::FREELY_KEPT;
use crate::batch::patterns::{PatternPart, Patterns};
use crate::batch::ribbons::Knot;
use crate::batch::skinning::Skinning;
use crate::cull::view_test::Viewer;
use crate::cull::volume::Volume;
use crate::interpolate::InterpolatedDraw;

/// One part of one Draw, packed.
#[derive(Clone, Copy, PartialEq)]
pub struct PackedPart {
    /// Its place among the InstanceWriter's kinds.
    pub kind: u32,
    /// Where its record starts.
    pub record: u32,
    /// Its Draw's number, as the caller counts them.
    pub draw: u32,
    /// Its place among the InstanceWriter's details, if what is drawn depends on the distance.
    pub(super) detail: u32,
}

/// What many parts may have in common.
#[derive(Clone, Copy, PartialEq)]
pub struct PartKind {
    pub batch_key: u32,
    /// The centre and half the size of its box, in the space that its matrix maps from.
    pub center: Vec3,
    pub half: Vec3,
    pub layers: u32,
    pub blended: bool,
    pub casts: bool,
    /// Whether it is one of several parts of a faded Draw, which are sorted and drawn as a whole.
    pub joined: bool,
}

pub(super) const NO_DETAIL: u32 = u32::MAX;

/// What a part's level of detail is chosen by.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct LodParams {
    /// The sphere that the distance is measured to, and the scale that it is divided by.
    center: Vec3,
    radius: f32,
    max_scale: f32,
    /// For a level that the game gave, the distances at which it is shown. Otherwise the
    /// primitive's own levels are chosen from.
    shown: Option<(f32, f32)>,
}

impl LodParams {
    pub(super) fn around(matrix: &Affine3A, bounds: Bounds) -> LodParams {
        let max_scale = axis_lengths(matrix).max_element();
        LodParams {
            center: matrix.transform_point3(bounds.center()),
            radius: bounds.size().length() * 0.5 * max_scale,
            max_scale,
            shown: None,
        }
    }
}

/// The centre and half the size, in a part's own space, of a box that holds it however it is turned
/// about `pivot`.
fn swept_box(matrix: &Affine3A, bounds: Bounds, pivot: Vec3) -> (Vec3, Vec3) {
    let arms = corners(bounds).map(|corner| matrix.transform_point3(corner).distance(pivot));
    let (radius, inverse) = (arms.into_iter().fold(0.0, f32::max), matrix.inverse());
    let center =
        Some(inverse.transform_point3(pivot)).filter(|it| it.is_finite()).unwrap_or_default();
    (center, radius / axis_lengths(matrix).max(Vec3::splat(1e-6)))
}

/// How far a shader that moves a vertex by `displacement` in the world moves it along a part's own axes.
#[inline]
pub(super) fn margin(displacement: f32, matrix: &Affine3A) -> Vec3 {
    match displacement > 0.0 {
        true => displacement / axis_lengths(matrix).max(Vec3::splat(1e-6)),
        false => Vec3::ZERO,
    }
}

pub(super) fn axis_lengths(Affine3A { matrix3, .. }: &Affine3A) -> Vec3 {
    Vec3::new(matrix3.x_axis.length(), matrix3.y_axis.length(), matrix3.z_axis.length())
}

/// Packs Draws into instance records.
#[derive(Default)]
pub struct InstanceWriter {
    pub rows: Vec<Row>,
    pub parts: Vec<PackedPart>,
    pub(super) kinds: Vec<PartKind>,
    /// They outlast a frame.
    pub batch_keys: BatchKeys,
    /// The Library's revision that they are from.
    revision: u64,
    /// The centre of each Draw whose parts are joined, by its number.
    pub centers: HashMap<u32, Vec3>,
    pub(super) details: Vec<LodParams>,
    pub(super) patterns: Patterns,
    posed: Posed,
    /// Whether each node shows, for the Draw in hand, if its mesh hides any.
    shown: Vec<bool>,
    skinning: Skinning,
}

/// Finds meshes, and remembers the last: neighbours mostly share one.
pub struct MeshLookup<'a> {
    pub(super) library: &'a Library,
    last: Option<(Mesh, Option<&'a MeshAsset>)>,
}

impl<'a> MeshLookup<'a> {
    pub fn new(library: &'a Library) -> Self {
        MeshLookup { library, last: None }
    }

    #[inline]
    pub(super) fn get(&mut self, mesh: Mesh) -> Option<&'a MeshAsset> {
        match self.last {
            Some((last, asset)) if last == mesh => asset,
            _ => self.last.insert((mesh, self.library.mesh(mesh).map(|asset| &**asset))).1,
        }
    }
}

impl InstanceWriter {
    /// Empties it for a new frame.
    pub fn clear(&mut self, library: &Library) {
        if std::mem::replace(&mut self.revision, library.revision()) != library.revision()
            || self.batch_keys.list.len() > self.parts.len() * 4 + FREELY_KEPT
        {
            self.batch_keys.clear();
        }
        self.rows.clear();
        self.parts.clear();
        self.kinds.clear();
        self.centers.clear();
        self.details.clear();
        self.patterns.clear();
    }

    #[inline(always)]
    pub fn kind(&self, part: &PackedPart) -> &PartKind {
        &self.kinds[part.kind as usize]
    }

    /// A part's BatchKey, if it is solid, casts, is on the first layer and has one level of detail.
    pub fn plain_key(&self, part: &PackedPart) -> Option<u32> {
        let PartKind { batch_key, layers, blended, casts, .. } = *self.kind(part);
        (!blended && casts && layers & 1 != 0 && part.detail == NO_DETAIL).then_some(batch_key)
    }

    /// Whether a part's box meets a volume in this one's space.
    #[inline]
    pub fn meets(&self, part: &PackedPart, volume: &Volume) -> bool {
        let PartKind { center, half, .. } = *self.kind(part);
        volume.meets_box(&self.matrix(part.record), center, half)
    }

    /// The matrix of a record.
    #[inline]
    pub fn matrix(&self, record: u32) -> Affine3A {
        let rows = &self.rows[record as usize..][..3];
        let column =
            |at: usize| Vec3::from([0, 1, 2].map(|row| f32::from_bits(rows[row][at]))).into();
        Affine3A::from_cols(column(0), column(1), column(2), column(3))
    }

    /// Prefetches a part and its matrix.
    #[inline]
    pub fn fetch(&self, part: u32, record: u32) {
        fetch(&self.parts[part as usize]);
        fetch(&self.rows[record as usize..][..3]);
    }

    /// The box along the axes around a part.
    pub fn bounds(&self, part: &PackedPart) -> Bounds {
        let PartKind { center, half, .. } = *self.kind(part);
        placed_box(&self.matrix(part.record), Bounds { min: center - half, max: center + half })
    }

    /// The level of detail at which a part is drawn, if it is at all.
    #[inline]
    pub fn level(&self, part: &PackedPart, viewer: &Viewer) -> Option<u32> {
        let Some(detail) = self.details.get(part.detail as usize) else { return Some(0) };
        let distance = viewer.distance(detail.center, detail.radius) / detail.max_scale;
        if let Some((from, to)) = detail.shown {
            return (from <= distance && distance < to).then_some(0);
        }
        let levels = &self.batch_keys.list[self.kind(part).batch_key as usize].primitive.levels;
        Some(levels.iter().take_while(|level| level.error < distance * viewer.tolerance).count()
            as u32)
    }

    /// Appends the parts of a Draw, and of each level that the game gave it, without a pattern.
    #[inline(never)]
    pub(super) fn pack_anew(
        &mut self,
        shown: &InterpolatedDraw,
        number: u32,
        meshes: &mut MeshLookup,
    ) {
        let levels = draw::levels(shown.draw);
        if levels.is_empty() {
            return self.pack_mesh(shown, shown.draw.mesh, None, number, meshes);
        }
        let bounds = meshes.get(shown.draw.mesh).unwrap_or(meshes.library.fallback_mesh()).bounds;
        let whole = LodParams::around(&shown.matrix(), bounds);
        let starts =
            [(f32::NEG_INFINITY, Some(shown.draw.mesh))].into_iter().chain(levels.iter().copied());
        for ((from, mesh), to) in
            starts.zip(levels.iter().map(|(distance, _)| *distance).chain([f32::INFINITY]))
        {
            mesh.inspect(|mesh| {
                self.pack_mesh(
                    shown,
                    *mesh,
                    Some(LodParams { shown: Some((from, to)), ..whole }),
                    number,
                    meshes,
                )
            });
        }
    }

    fn pack_mesh(
        &mut self,
        shown: &InterpolatedDraw,
        mesh: Mesh,
        given: Option<LodParams>,
        number: u32,
        meshes: &mut MeshLookup,
    ) {
        let loaded = meshes.get(mesh);
        let (asset, tint, rare) = match loaded {
            Some(asset) => (asset, shown.draw.tint, draw::rare(shown.draw)),
            None => (&**meshes.library.fallback_mesh(), Color::WHITE, None),
        };
        if tint.a <= 0.0 {
            return;
        }
        let (pivot, is_billboard) = (shown.pose.pos, rare.is_some_and(|it| it.billboard.is_some()));
        let matrix = match is_billboard {
            true => {
                draw::matrix(Pose::new(pivot, unit(shown.draw.rot)), shown.scale, shown.scale_rot)
            }
            false => shown.matrix(),
        };
        if let Some(Form::Polyline(points, width)) = rare.and_then(|rare| rare.form.as_ref()) {
            return self.pack_ribbon(
                shown.draw,
                &shown.matrix(),
                Knot::along(points, *width),
                number,
                meshes,
            );
        }
        let extras = rare.and_then(|rare| push_extras(&mut self.rows, rare, pivot));
        let text = rare.and(text_of(shown.draw));
        let material = rare.map(|rare| &rare.material);
        let displacement = material.map_or(0.0, |material| material.displacement().abs());
        let animated = rare.is_some_and(|rare| rare.animation != Default::default());
        let posed = animated || !asset.skins.is_empty() || !asset.weights.is_empty();
        let skinned_bounds = if posed { self.pose(shown, asset) } else { None };

        let joined = tint.a < 1.0 && asset.parts.len() > 1;
        if joined {
            let bounds = skinned_bounds.unwrap_or(asset.bounds);
            self.centers.insert(number, matrix.transform_point3(bounds.center()));
        }

        let hidden = rare.map_or(&[][..], |rare| &rare.hidden);
        if asset.has_hidden {
            asset.find_shown(
                if posed { &self.posed.weights } else { &asset.weights },
                &mut self.shown,
            );
        }
        for part in &asset.parts {
            if (asset.has_hidden && !self.shown[part.node as usize])
                || (!hidden.is_empty() && asset.hides(part.node, hidden))
            {
                continue;
            }
            let (local, bounds) = match (part.skin, skinned_bounds) {
                (Some(_), Some(bounds)) => (&Affine3A::IDENTITY, bounds),
                _ if posed => (&part.matrix_in(&self.posed), part.morphed_bounds(&self.posed)),
                _ => (&part.matrix, part.primitive.bounds),
            };
            let bounds = text
                .map(text_reach)
                .map_or(bounds, |half| Bounds { min: -half.extend(0.0), max: half.extend(0.0) });
            let in_place = *local == Affine3A::IDENTITY;
            let matrix = if in_place { matrix } else { matrix * *local };
            let joints = part.skin.map(|skin| self.skinning.pack(skin, &mut self.rows));
            let mirrored = (matrix.matrix3.determinant() < 0.0) != self.skinning.is_mirrored(part);
            let variant =
                rare.and_then(|it| it.variant).map_or(0, |it| part.primitive.variant_named(it));
            let state = state(part, variant, rare, tint, mirrored, meshes.library);
            let extras = match state.tiled {
                true => Some(self.pack_tiled(
                    part.primitive.surface_in(variant),
                    rare,
                    pivot,
                    meshes.library,
                )),
                false => extras,
            };

            let record = push_record(&mut self.rows, &matrix, tint, extras, joints);
            if !part.primitive.targets.is_empty() {
                self.pack_weights(part);
            }
            // A level's error says nothing of vertices that a shader moves.
            let generated = !part.primitive.levels.is_empty() && displacement == 0.0;
            let detail = given.or_else(|| generated.then(|| LodParams::around(&matrix, bounds)));
            let detail = self.pack_detail(detail);
            let (center, half) = match state.billboard {
                Some(_) => swept_box(&matrix, bounds, pivot),
                None => (bounds.center(), bounds.size() * 0.5),
            };
            let (primitive, images) =
                (&part.primitive, material.map(Images::of).unwrap_or_default());
            let kind = PartKind {
                batch_key: match text {
                    Some(text) => {
                        self.batch_keys.adopt(&BatchKey::of_text(primitive, text, images, state))
                    }
                    None => self.batch_keys.number(primitive, images, state),
                },
                center,
                half: half + margin(displacement, &matrix),
                layers: shown.draw.camera_layers(),
                blended: state.blended,
                casts: shown.draw.shadow() && state.casts(),
                joined,
            };
            let kind = self.add_kind(kind);
            self.parts.push(PackedPart { kind, record, draw: number, detail });
            if loaded.is_some() && !posed && !joined {
                let local = (!in_place).then_some(*local);
                self.patterns.note(PatternPart {
                    kind,
                    local,
                    extras,
                    bounds,
                    generated,
                    displacement,
                });
            }
        }
    }

    #[inline]
    pub(super) fn add_kind(&mut self, kind: PartKind) -> u32 {
        self.kinds.push(kind);
        self.kinds.len() as u32 - 1
    }

    #[inline(never)]
    pub(super) fn pack_tiled(
        &mut self,
        surface: &Surface,
        rare: Option<&draw::Rare>,
        pivot: Vec3,
        library: &Library,
    ) -> u32 {
        let given = rare.and_then(|rare| library.image(rare.material.texture()?));
        let map = given.or(surface.maps[0].as_ref().map(|map| &map.texture));
        let (width, height) = map.map_or((1, 1), |map| map.size);
        let keyed = surface.values.map(|first| SurfaceValues::at(&self.posed.weights, first));
        push_tiled_extras(
            &mut self.rows,
            rare.unwrap_or(&Default::default()),
            pivot,
            vec2(width as f32, height as f32),
            keyed,
        )
    }

    #[inline(always)]
    pub(super) fn pack_detail(&mut self, detail: Option<LodParams>) -> u32 {
        detail.map_or(NO_DETAIL, |detail| {
            self.details.push(detail);
            self.details.len() as u32 - 1
        })
    }

    /// Poses the mesh. Returns the box around all its skinned parts, which are tested as one.
    #[inline(never)]
    fn pose(&mut self, shown: &InterpolatedDraw, asset: &MeshAsset) -> Option<Bounds> {
        self.posed.evaluate(asset, &shown.animation());
        self.skinning.pose(asset, &self.posed)
    }

    #[inline(never)]
    fn pack_weights(&mut self, part: &Part) {
        let weights = part.weights_in(&self.posed);
        let row =
            |four: &[f32]| [0, 1, 2, 3].map(|at| four.get(at).map_or(0, |weight| weight.to_bits()));
        self.rows.extend(weights.chunks(4).map(row));
    }
}
