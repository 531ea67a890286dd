//! The 2D lights that reach into one camera's view, and where they reach.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2, Vec3, vec2, vec3};
use kineo_assets::Library;
use kineo_core::math::transform2d::{degrees_of, right_at};
use kineo_core::{Image, Light2d, LightKind2d};

use super::interpolate::Parent;
use super::quad::Quad2d;
use super::sprite_batcher::image_size;
use super::view::{Pose2d, Rect, View2d};

/// The view is cut into this many cells each way, and a pixel pays for the lights of its cell.
pub const LIGHT_GRID: u32 = 16;

/// A Point or Spot, as the shader reads it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct PlacedLight {
    color: [f32; 3],
    mask: u32,
    /// Its offset, and its height.
    pos: [f32; 3],
    range: f32,
    dir: [f32; 2],
    /// The wedge lets through clamp(cos θ × the first + the second, 0, 1).
    cone: [f32; 2],
    /// How much brighter it gets with each unit inside its range.
    fade: f32,
    /// One more than the place of its shadows among the DrawList2d's edges, or 0.
    shadow: u32,
    unused: [f32; 2],
}

/// A light sprite.
pub struct Glow {
    /// Its image, which may not be loaded.
    pub image: Image,
    /// The light layers that it reaches.
    pub mask: u32,
    /// Its place and colour.
    pub quad: Quad2d,
    /// One more than the place of its shadows among the DrawList2d's edges, or 0.
    pub shadow: u32,
}

/// A light in view that has shadows.
#[derive(Clone, Copy)]
pub(super) struct ShadowSource {
    pub pos: Vec2,
    pub radius: f32,
    pub range: f32,
    pub mask: u32,
    /// What it lights of the view.
    pub lit: Rect,
    is_glow: bool,
    /// Its place among the glows or the lamps.
    index: usize,
}

/// The 2D lights of one camera.
#[derive(Default)]
pub struct Lights2d {
    ambients: Vec<(u32, Vec3)>,
    /// The Points and Spots.
    pub lamps: Vec<PlacedLight>,
    /// The offsets that the grid covers.
    pub rect: Rect,
    /// For each cell, row by row, and once more at the end: where in this same table its list of
    /// lights starts.
    pub table: Vec<u32>,
    /// The light sprites.
    pub glows: Vec<Glow>,
    /// Whether any of the Scene's lights has shadows, in view or not.
    pub shadowed: bool,
    pub(super) sources: Vec<ShadowSource>,
}

/// The light as it stands under a parent.
pub fn placed_light(light: &Light2d, parent: Pose2d) -> Light2d {
    let rotation = light.rotation() + degrees_of(parent.right);
    light.with_pos(parent.point(light.pos())).with_rotation(rotation)
}

fn power(light: &Light2d) -> Vec3 {
    vec3(light.color().r, light.color().g, light.color().b) * light.intensity()
}

impl PlacedLight {
    fn of(light: &Light2d, parent: Pose2d) -> PlacedLight {
        let cosine = |degrees: f32| right_at(degrees.clamp(0.0, 180.0)).x;
        let (inner, outer) = (cosine(light.cone().0), cosine(light.cone().1));
        let sharpness = 1.0 / (inner - outer).max(1e-4);
        let all_round = light.kind() == LightKind2d::Point || inner == -1.0 && outer == -1.0;
        PlacedLight {
            color: power(light).into(),
            mask: light.mask(),
            pos: parent.point(light.pos()).extend(light.height()).into(),
            range: light.range(),
            dir: parent.right.rotate(light.dir()).into(),
            cone: if all_round { [0.0, 1.0] } else { [sharpness, -outer * sharpness] },
            fade: 1.0 / (light.range() - light.inner_range()).max(light.range() * 1e-4),
            shadow: 0,
            unused: [0.0; 2],
        }
    }

    fn reach(&self) -> Rect {
        let pos = vec2(self.pos[0], self.pos[1]);
        Rect { min: pos, max: pos }.grown(self.range)
    }
}

impl Lights2d {
    /// The sum of the Ambients that reach these light layers.
    pub fn ambient(&self, mask: u32) -> Vec3 {
        self.ambients.iter().filter(|(bits, _)| bits & mask != 0).map(|(_, color)| *color).sum()
    }

    /// Tells the light of one of the sources where its shadows are.
    pub(super) fn set_shadow(&mut self, source: usize, shadow: u32) {
        match self.sources[source] {
            ShadowSource { is_glow: true, index, .. } => self.glows[index].shadow = shadow,
            ShadowSource { index, .. } => self.lamps[index].shadow = shadow,
        }
    }

    /// Whether a light, which is about to be added, reaches into view.
    fn admit(&mut self, light: &Light2d, parent: Pose2d, reach: Rect) -> bool {
        let (is_seen, is_glow) = (reach.touches(self.rect), light.image().is_some());
        self.shadowed |= light.shadow();
        if is_seen && light.shadow() {
            let size = (reach.max - reach.min).max_element();
            self.sources.push(ShadowSource {
                pos: parent.point(light.pos()),
                radius: light.radius().min(size).max(0.0),
                range: if is_glow { size } else { light.range() },
                mask: light.shadow_mask(),
                lit: reach.within(self.rect),
                is_glow,
                index: if is_glow { self.glows.len() } else { self.lamps.len() },
            });
        }
        is_seen
    }

    pub(super) fn gather(
        &mut self,
        lights: &[(u32, Light2d)],
        parents: &[Parent],
        view_2d: &View2d,
        library: &Library,
    ) {
        self.ambients.clear();
        self.lamps.clear();
        self.glows.clear();
        self.sources.clear();
        (self.rect, self.shadowed) = (view_2d.rect, false);
        for (list, light) in lights {
            let Parent { place, anchor } = parents[*list as usize];
            let (parent, mask) = (view_2d.offset(place, anchor), light.mask());
            if light.kind() == LightKind2d::Ambient {
                self.ambients.push((mask, power(light)));
            } else if let Some(image) = light.image() {
                let sign = |flipped| if flipped { -0.5 } else { 0.5 };
                let half = light.size() * vec2(sign(light.flip().0), sign(light.flip().1));
                let own = Pose2d { pos: light.pos(), right: light.dir() };
                let corners =
                    Rect { min: -half, max: half }.corners().map(|at| parent.point(own.point(at)));
                let size = image_size(library, image).0.as_uvec2();
                let color = light.color().with_alpha(1.0) * light.intensity();
                let quad = Quad2d::new(corners, [0, 0, size.x, size.y], color);
                if self.admit(light, parent, Rect::around(corners)) {
                    self.glows.push(Glow { image, mask, quad, shadow: 0 });
                }
            } else {
                let placed = PlacedLight::of(light, parent);
                if self.admit(light, parent, placed.reach()) {
                    self.lamps.push(placed);
                }
            }
        }
        self.fill_table();
    }

    fn fill_table(&mut self) {
        self.table.clear();
        if self.lamps.is_empty() {
            return;
        }
        let (Rect { min, max }, last) = (self.rect, UVec2::splat(LIGHT_GRID - 1));
        let cell_at =
            |at: Vec2| ((at - min) / (max - min) * LIGHT_GRID as f32).as_uvec2().min(last);
        let cells_of = |placed: &PlacedLight| {
            let (from, to) = (cell_at(placed.reach().min), cell_at(placed.reach().max));
            (from.y..=to.y)
                .flat_map(move |y| (from.x..=to.x).map(move |x| (y * LIGHT_GRID + x) as usize))
        };
        let heads = (LIGHT_GRID * LIGHT_GRID + 1) as usize;
        self.table.resize(heads, 0);
        self.lamps.iter().flat_map(cells_of).for_each(|cell| self.table[cell] += 1);
        // Each head is first the end of its list, and moves to the start as the list is filled.
        let mut end = heads as u32;
        for head in &mut self.table {
            end += *head;
            *head = end;
        }
        self.table.resize(end as usize, 0);
        for (index, placed) in self.lamps.iter().enumerate().rev() {
            for cell in cells_of(placed) {
                self.table[cell] -= 1;
                let at = self.table[cell] as usize;
                self.table[at] = index as u32;
            }
        }
    }
}
