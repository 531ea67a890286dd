//! A material's bind group: the features that it has, and the bindings that follow from them.
//!
//! WebGPU promises a shader only 16 textures, so a material binds only those of its features. A new
//! feature takes a bit, its rows in [`BINDINGS`], and an `#ifdef` around its uses in
//! `mesh/surface.wgsl`.

use std::sync::Arc;

use foldhash::HashMap;
use kineo_assets::{Map, ShaderFile, ShaderInputs, Surface, Texture};
use kineo_core::AlphaMode;
use kineo_stage::Alpha;
use wgpu::{BindingResource, ShaderStages, TextureView};

use crate::gpu::Gpu;
use crate::gpu::descriptors::binding;
use crate::resources::shader_textures::{ShaderTextures, layout_entries};

/// How a surface's base colour map is read.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct AlphaUsage {
    /// What its alpha does, by the material or by the game's shader.
    pub alpha: Alpha,
    /// Whether that shader reads or sets it.
    pub shaded: bool,
}

impl AlphaUsage {
    pub fn of(alpha: Alpha, shader: Option<&Arc<ShaderFile>>) -> AlphaUsage {
        let shader = shader.filter(|shader| shader.uses_alpha);
        let alpha = match shader {
            Some(shader) if alpha == Alpha::Ignored && shader.discards => Alpha::Cuts,
            Some(_) if alpha == Alpha::Ignored => Alpha::Blends,
            _ => alpha,
        };
        AlphaUsage { alpha, shaded: shader.is_some() }
    }
}

/// All that a material's bindings follow from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct MaterialFeatures {
    mask: Feature,
    /// Those of the game's shader; see [`ShaderInputs::bindings`].
    pub shader_bindings: u16,
}

/// A feature's bit in that mask.
type Feature = u16;

const ALWAYS: Feature = 0;
/// The base colour map.
const BASE_MAP: Feature = 1;
/// The other four maps. One shader serves any mix of the five, with white for those absent.
const PBR_MAPS: Feature = 1 << 1;
/// The spread of the base colour map's alpha, for a cut-out.
const SPREAD_MAP: Feature = 1 << 2;
/// The base colour map without regard to alpha, for a game's shader.
const UNWEIGHTED_MAP: Feature = 1 << 3;

/// The values of glTF's material extensions.
const LAYERS: Feature = 1 << 4;
/// The first of their maps. The other three have the next bits.
const LAYER_MAP: Feature = 1 << 5;
/// The first of those that only some Layers have, which have a bit each in this order.
const CLEARCOAT: Feature = 1 << 9;
const LAYER_SWITCHES: [&str; 5] =
    ["CLEARCOAT", "SHEEN", "ANISOTROPY", "IRIDESCENCE", "TRANSMISSION"];

/// A lightmap.
const LIGHTMAP: Feature = 1 << 14;

/// How many textures are left for a material, beside the view's five and the screen's two.
const MOST_TEXTURES: u32 = 9;

/// The names that `#ifdef` knows the features by.
const DEFINES: [(Feature, &str); 10] = [
    (LIGHTMAP, "HAS_LIGHTMAP"),
    (LAYERS, "HAS_LAYERS"),
    (LAYER_MAP, "HAS_LAYER_MAP_0"),
    (LAYER_MAP << 1, "HAS_LAYER_MAP_1"),
    (LAYER_MAP << 2, "HAS_LAYER_MAP_2"),
    (LAYER_MAP << 3, "HAS_LAYER_MAP_3"),
    (BASE_MAP, "HAS_BASE_MAP"),
    (PBR_MAPS, "HAS_PBR_MAPS"),
    (SPREAD_MAP, "HAS_SPREAD_MAP"),
    (UNWEIGHTED_MAP, "HAS_UNWEIGHTED_MAP"),
];

/// Names one of the [`MaterialResources`].
#[derive(Clone, Copy)]
enum Slot {
    Uniform,
    Map(usize),
    Sampler(usize),
    AlphaSpread,
    Unweighted,
}

/// Group 1 of `mesh/surface.wgsl`: each binding's number, the feature that needs it, and its content.
const BINDINGS: [(u32, Feature, Slot); 23] = [
    (0, ALWAYS, Slot::Uniform),
    (1, BASE_MAP, Slot::Map(0)),
    (2, BASE_MAP, Slot::Sampler(0)),
    (3, PBR_MAPS, Slot::Map(1)),
    (4, PBR_MAPS, Slot::Sampler(1)),
    (5, PBR_MAPS, Slot::Map(2)),
    (6, PBR_MAPS, Slot::Sampler(2)),
    (7, PBR_MAPS, Slot::Map(3)),
    (8, PBR_MAPS, Slot::Sampler(3)),
    (9, PBR_MAPS, Slot::Map(4)),
    (10, PBR_MAPS, Slot::Sampler(4)),
    (11, SPREAD_MAP, Slot::AlphaSpread),
    (12, UNWEIGHTED_MAP, Slot::Unweighted),
    (13, LIGHTMAP, Slot::Map(9)),
    (14, LIGHTMAP, Slot::Sampler(9)),
    (32, LAYER_MAP, Slot::Map(5)),
    (33, LAYER_MAP, Slot::Sampler(5)),
    (34, LAYER_MAP << 1, Slot::Map(6)),
    (35, LAYER_MAP << 1, Slot::Sampler(6)),
    (36, LAYER_MAP << 2, Slot::Map(7)),
    (37, LAYER_MAP << 2, Slot::Sampler(7)),
    (38, LAYER_MAP << 3, Slot::Map(8)),
    (39, LAYER_MAP << 3, Slot::Sampler(8)),
];

impl MaterialFeatures {
    /// `has_texture` is whether a Draw's Material gives the surface a base colour map. What does not fit
    /// in [`MOST_TEXTURES`] is left out, the refinements of alpha first.
    pub fn of(
        surface: &Surface,
        [has_texture, has_lightmap]: [bool; 2],
        alpha_usage: AlphaUsage,
        inputs: ShaderInputs,
    ) -> MaterialFeatures {
        let [base_map, other_maps @ ..] = &surface.maps;
        let pbr = other_maps.iter().any(Option::is_some);
        let base = pbr || has_texture || base_map.is_some();
        let mut mask = BASE_MAP * u16::from(base) + PBR_MAPS * u16::from(pbr);
        let room = MOST_TEXTURES
            - u32::from(base)
            - 4 * u32::from(pbr)
            - (inputs.bindings & 0xff).count_ones();
        let layer_maps = 0..surface.layers.as_ref().map_or(0, |layers| layers.maps.len());
        let refinements =
            [(UNWEIGHTED_MAP, alpha_usage.shaded), (SPREAD_MAP, alpha_usage.alpha == Alpha::Cuts)];
        let refinements = refinements.into_iter().filter(|it| base && it.1).map(|it| it.0);
        let wanted = has_lightmap
            .then_some(LIGHTMAP)
            .into_iter()
            .chain(layer_maps.map(|at| LAYER_MAP << at));
        mask |= wanted.chain(refinements).take(room as usize).sum::<Feature>();
        if let Some(layers) = &surface.layers {
            let sheen = layers.sheen_color.max_element();
            let factors = [
                layers.clearcoat,
                sheen,
                layers.anisotropy,
                layers.iridescence,
                layers.transmission,
            ];
            mask |= LAYERS
                | (0..5).filter(|at| factors[*at] > 0.0).map(|at| CLEARCOAT << at).sum::<Feature>();
        }
        MaterialFeatures { mask, shader_bindings: inputs.bindings }
    }

    /// Whether it binds the map at this place in [`MaterialResources::maps`].
    pub fn binds(self, map: usize) -> bool {
        self.bindings().any(|(_, slot)| matches!(slot, Slot::Map(at) if at == map))
    }

    /// The overrides of `mesh/layers.wgsl`, if it has that.
    pub fn switches(self) -> impl Iterator<Item = (&'static str, f64)> {
        let switches = (0..).zip(LAYER_SWITCHES).filter(move |_| self.has(LAYERS));
        switches.map(move |(at, name)| (name, f64::from(u8::from(self.has(CLEARCOAT << at)))))
    }

    fn has(self, feature: Feature) -> bool {
        self.mask & feature == feature
    }

    /// What its shaders are compiled with.
    pub fn defines(self) -> Vec<&'static str> {
        DEFINES.iter().filter(|(feature, _)| self.has(*feature)).map(|(_, name)| *name).collect()
    }

    fn bindings(self) -> impl Iterator<Item = (u32, Slot)> {
        let needed = BINDINGS.into_iter().filter(move |(_, feature, _)| self.has(*feature));
        needed.map(|(number, _, slot)| (number, slot))
    }
}

/// What a Draw's Material changes of a surface's bindings.
#[derive(Clone, Copy)]
pub struct Overrides<'a> {
    /// Stands in for the base colour map.
    pub base: Option<&'a Arc<Texture>>,
    /// Whether that map is smooth, if not as the surface has it.
    pub smooth: Option<bool>,
    /// With the bits of its strength.
    pub lightmap: Option<(&'a Arc<Texture>, u32)>,
    pub alpha_usage: AlphaUsage,
    /// What the game's shader reads, and the images that it is given.
    pub shader: Option<(ShaderInputs, [&'a Arc<Texture>; 4])>,
}

impl Overrides<'_> {
    pub fn inputs(&self) -> ShaderInputs {
        self.shader.map(|(inputs, _)| inputs).unwrap_or_default()
    }

    /// The address of each texture that is bound, or 0.
    pub fn addresses(&self) -> [usize; 6] {
        let of_shader = |at: usize| {
            let read = self.shader.filter(|(inputs, _)| inputs.bindings >> at & 0x11 != 0);
            read.map(|(_, textures)| textures[at])
        };
        let textures = [
            self.base,
            self.lightmap.map(|it| it.0),
            of_shader(0),
            of_shader(1),
            of_shader(2),
            of_shader(3),
        ];
        textures.map(|texture| texture.map_or(0, |it| Arc::as_ptr(it).addr()))
    }
}

/// All that a material may bind.
pub struct MaterialResources {
    pub uniform: wgpu::Buffer,
    /// [`Surface::maps`], [`Layers::maps`] and the lightmap, as are the samplers.
    pub maps: [TextureView; 10],
    pub samplers: [wgpu::Sampler; 10],
    pub alpha_spread: TextureView,
    pub unweighted: TextureView,
    pub of_shader: ShaderTextures,
}

/// A layout for each mask, made on first use.
#[derive(Default)]
pub struct MaterialLayouts(HashMap<MaterialFeatures, wgpu::BindGroupLayout>);

impl MaterialLayouts {
    pub fn get(&mut self, gpu: &Gpu, features: MaterialFeatures) -> &wgpu::BindGroupLayout {
        let entry = |(number, slot): (u32, Slot)| {
            let kind = match slot {
                Slot::Uniform => binding::UNIFORM,
                Slot::Sampler(_) => binding::SAMPLER,
                Slot::Map(_) | Slot::AlphaSpread | Slot::Unweighted => binding::TEXTURE,
            };
            (number, (ShaderStages::FRAGMENT, kind))
        };
        let entries =
            features.bindings().map(entry).chain(layout_entries(features.shader_bindings));
        let create = || gpu.layout_at("material", entries);
        self.0.entry(features).or_insert_with(create)
    }

    pub fn bind(
        &mut self,
        gpu: &Gpu,
        features: MaterialFeatures,
        resources: &MaterialResources,
    ) -> wgpu::BindGroup {
        let resource = |slot| match slot {
            Slot::Uniform => resources.uniform.as_entire_binding(),
            Slot::Map(at) => BindingResource::TextureView(&resources.maps[at]),
            Slot::Sampler(at) => BindingResource::Sampler(&resources.samplers[at]),
            Slot::AlphaSpread => BindingResource::TextureView(&resources.alpha_spread),
            Slot::Unweighted => BindingResource::TextureView(&resources.unweighted),
        };
        let entries = features.bindings().map(|(number, slot)| (number, resource(slot)));
        gpu.bind_at(self.get(gpu, features), entries.chain(resources.of_shader.entries()))
    }
}

/// The `Material` of `mesh/surface.wgsl`. `maps` are those that are bound, and `is_straight` says
/// that the first is not premultiplied.
pub fn material_uniform(
    surface: &Surface,
    maps: &[Option<Map>; 10],
    is_straight: bool,
    lightmap_strength: f32,
) -> Vec<[f32; 4]> {
    let cutoff = if let AlphaMode::Mask(cutoff) = surface.alpha_mode { cutoff } else { 0.5 };
    let mut rows = vec![
        surface.base_color.to_array(),
        surface.emissive.with_alpha(cutoff).to_array(),
        [surface.metallic, surface.roughness, surface.normal_scale, surface.occlusion_strength],
    ];
    rows.extend(maps[..5].iter().flat_map(map_rows));
    rows[4][3] += f32::from(is_straight);
    rows.extend(map_rows(&maps[9]));
    rows[14][3] = lightmap_strength;
    if let Some(layers) = &surface.layers {
        let (sine, cosine) = libm::sincosf(layers.anisotropy_rotation);
        let [thinnest, thickest] = layers.iridescence_thickness;
        rows.extend([
            layers.specular_color.extend(layers.specular).into(),
            [
                layers.clearcoat,
                layers.clearcoat_roughness,
                layers.clearcoat_normal_scale,
                layers.ior,
            ],
            layers.sheen_color.extend(layers.sheen_roughness).into(),
            [layers.iridescence, layers.iridescence_ior, thinnest, thickest],
            [layers.anisotropy, cosine, sine, layers.transmission],
            layers.absorption.extend(layers.thickness).into(),
        ]);
        rows.extend(maps[5..9].iter().flat_map(map_rows));
        let map_of = |role: usize| {
            let at = layers.roles.get(role).copied().flatten();
            at.filter(|at| maps[5 + usize::from(*at)].is_some()).map_or(4.0, f32::from)
        };
        rows.extend((0..4).map(|row| [0, 1, 2, 3].map(|at| map_of(4 * row + at))));
    }
    rows
}

fn map_rows(map: &Option<Map>) -> [[f32; 4]; 2] {
    let (transform, set) =
        map.as_ref().map_or((glam::Affine2::IDENTITY, 0), |map| (map.uv_transform, map.uv_set));
    let [x, y] = transform.translation.into();
    [transform.matrix2.to_cols_array(), [x, y, set as f32, f32::from(map.is_some())]]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_material_binds_only_what_its_features_need() {
        let numbers = |has_texture, alpha, shaded| -> Vec<u32> {
            let usage = AlphaUsage { alpha, shaded };
            let features = MaterialFeatures::of(
                &Surface::default(),
                [has_texture, false],
                usage,
                ShaderInputs::default(),
            );
            features.bindings().map(|(number, _)| number).collect()
        };
        assert_eq!(numbers(false, Alpha::Ignored, false), [0]);
        assert_eq!(numbers(false, Alpha::Cuts, true), [0]);
        assert_eq!(numbers(true, Alpha::Blends, false), [0, 1, 2]);
        assert_eq!(numbers(true, Alpha::Cuts, false), [0, 1, 2, 11]);
        assert_eq!(numbers(true, Alpha::Cuts, true), [0, 1, 2, 11, 12]);
    }
}
