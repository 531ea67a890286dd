//! A material's bind group: the features that it has, and the bindings that follow from them.
//!
//! WebGPU promises a shader only 16 textures, so a material binds only those of its features. A new
//! feature takes a bit, its rows in [`BINDINGS`], and an `#ifdef` around its uses in
//! `mesh/surface.wgsl`.

use std::sync::Arc;

use foldhash::HashMap;
use kineo_assets::{Map, ShaderFile, Surface};
use kineo_core::AlphaMode;
use kineo_stage::Alpha;
use wgpu::{BindingResource, ShaderStages, TextureView};

use crate::gpu::Gpu;
use crate::gpu::descriptors::binding;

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

/// A mask of the features that need bindings.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct MaterialFeatures(u8);

const ALWAYS: MaterialFeatures = MaterialFeatures(0);
/// The base colour map.
const BASE_MAP: MaterialFeatures = MaterialFeatures(1);
/// The other four maps. One shader serves any mix of the five, with white for those absent.
const PBR_MAPS: MaterialFeatures = MaterialFeatures(1 << 1);
/// The spread of the base colour map's alpha, for a cut-out.
const SPREAD_MAP: MaterialFeatures = MaterialFeatures(1 << 2);
/// The base colour map without regard to alpha, for a game's shader.
const UNWEIGHTED_MAP: MaterialFeatures = MaterialFeatures(1 << 3);

/// The names that `#ifdef` knows the features by.
const DEFINES: [(MaterialFeatures, &str); 4] = [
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
const BINDINGS: [(u32, MaterialFeatures, Slot); 13] = [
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
];

impl MaterialFeatures {
    /// `has_texture` is whether a Draw's Material gives the surface a base colour map.
    pub fn of(surface: &Surface, has_texture: bool, alpha_usage: AlphaUsage) -> MaterialFeatures {
        let [base_map, other_maps @ ..] = &surface.maps;
        let pbr = other_maps.iter().any(Option::is_some);
        let base = pbr || has_texture || base_map.is_some();
        let features = [
            (BASE_MAP, base),
            (PBR_MAPS, pbr),
            (SPREAD_MAP, base && alpha_usage.alpha == Alpha::Cuts),
            (UNWEIGHTED_MAP, base && alpha_usage.shaded),
        ];
        MaterialFeatures(features.iter().filter(|(_, on)| *on).map(|(bit, _)| bit.0).sum())
    }

    fn has(self, feature: MaterialFeatures) -> bool {
        self.0 & feature.0 == feature.0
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

/// All that a material may bind.
pub struct MaterialResources {
    pub uniform: wgpu::Buffer,
    /// In the order of [`Surface::maps`], as are the samplers.
    pub maps: [TextureView; 5],
    pub samplers: [wgpu::Sampler; 5],
    pub alpha_spread: TextureView,
    pub unweighted: TextureView,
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
        let create = || gpu.layout_at("material", features.bindings().map(entry));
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
        gpu.bind_at(self.get(gpu, features), entries)
    }
}

/// The `Material` of `mesh/surface.wgsl`.
pub fn material_uniform(surface: &Surface, maps: &[Option<Map>; 5]) -> Vec<[f32; 4]> {
    let cutoff = if let AlphaMode::Mask(cutoff) = surface.alpha_mode { cutoff } else { 0.5 };
    let mut rows = vec![
        surface.base_color.to_array(),
        surface.emissive.with_alpha(cutoff).to_array(),
        [surface.metallic, surface.roughness, surface.normal_scale, surface.occlusion_strength],
    ];
    for map in maps {
        let (transform, set) =
            map.as_ref().map_or((glam::Affine2::IDENTITY, 0), |map| (map.uv_transform, map.uv_set));
        rows.push(transform.matrix2.to_cols_array());
        rows.push([
            transform.translation.x,
            transform.translation.y,
            set as f32,
            f32::from(map.is_some()),
        ]);
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_material_binds_only_what_its_features_need() {
        let numbers = |has_texture, alpha, shaded| -> Vec<u32> {
            let usage = AlphaUsage { alpha, shaded };
            let features = MaterialFeatures::of(&Surface::default(), has_texture, usage);
            features.bindings().map(|(number, _)| number).collect()
        };
        assert_eq!(numbers(false, Alpha::Ignored, false), [0]);
        assert_eq!(numbers(false, Alpha::Cuts, true), [0]);
        assert_eq!(numbers(true, Alpha::Blends, false), [0, 1, 2]);
        assert_eq!(numbers(true, Alpha::Cuts, false), [0, 1, 2, 11]);
        assert_eq!(numbers(true, Alpha::Cuts, true), [0, 1, 2, 11, 12]);
    }
}
