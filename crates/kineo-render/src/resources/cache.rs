//! The GPU's copies of geometry, textures and surfaces. Each lives as long as its original.

use std::sync::Arc;

use foldhash::HashMap;
use kineo_assets::{
    Derived, Encoding, Filter, Library, Map, Sampler, ShaderInputs, Surface, Texture, Wrap,
};
use kineo_core::Warnings;
use kineo_core::scene::id::hash_name;
use kineo_stage::Alpha;
use wgpu::{BufferUsages, TextureView};

use crate::gpu::Gpu;
use crate::resources::geometry::Geometries;
use crate::resources::material::{
    AlphaUsage, MaterialFeatures, MaterialLayouts, MaterialResources, Overrides, material_uniform,
};
use crate::resources::shader_textures::ShaderTextures;
use crate::resources::textures::{TextureVariant, Textures, stays_compressed, upload_view};

/// [`Overrides`], with the addresses of their textures.
type OverridesKey = ([usize; 6], Option<bool>, Option<u32>, AlphaUsage, ShaderInputs);

/// All the GPU's copies of assets.
pub struct AssetCache {
    pub material_layouts: MaterialLayouts,
    pub geometries: Geometries,
    /// One white texel, for maps that are absent.
    pub white: TextureView,
    /// The bytes sent since this was last taken.
    pub uploaded: u64,
    textures: Textures,
    surfaces: Derived<Surface, HashMap<OverridesKey, wgpu::BindGroup>>,
    samplers: HashMap<Sampler, wgpu::Sampler>,
    revision: Option<u64>,
}

/// wgpu's own `create_buffer_init` panics on a device that is lost or out of memory, which is
/// reported by itself. No buffer is empty, as none that is could be bound.
pub fn buffer_with(gpu: &Gpu, label: &str, contents: &[u8], usage: BufferUsages) -> wgpu::Buffer {
    let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(label),
        size: (contents.len().max(1) as u64).next_multiple_of(wgpu::COPY_BUFFER_ALIGNMENT),
        usage,
        mapped_at_creation: true,
    });
    if let Ok(mut mapped) = buffer.get_mapped_range_mut(..) {
        mapped.slice(..contents.len()).copy_from_slice(contents);
    }
    buffer.unmap();
    buffer
}

impl AssetCache {
    pub fn new(gpu: &Gpu) -> AssetCache {
        let white = Texture {
            name: "white".into(),
            size: (1, 1),
            encoding: Encoding::Linear,
            levels: vec![vec![255; 4]],
            clipped: Vec::new(),
            container: None,
        };
        AssetCache {
            material_layouts: MaterialLayouts::default(),
            white: upload_view(gpu, &white, &mut 0, &mut Warnings::default()),
            uploaded: 0,
            geometries: Geometries::new(gpu),
            textures: Textures::default(),
            surfaces: Derived::default(),
            samplers: HashMap::default(),
            revision: None,
        }
    }

    /// After a Load or an Unload, frees what is gone and uploads what is new. The frame that
    /// first shows an asset then has nothing to wait for.
    pub fn sync(&mut self, gpu: &Gpu, library: &Library, warnings: &mut Warnings) {
        if self.revision.replace(library.revision()) == Some(library.revision()) {
            return;
        }
        self.sweep();
        let parts = || library.meshes().flat_map(|mesh| &mesh.parts);
        self.geometries.load(gpu, parts().map(|part| &part.primitive), warnings);
        for part in parts() {
            let surface = &part.primitive.surface;
            let alpha_usage = AlphaUsage::of(Alpha::of(surface.alpha_mode), None);
            self.surface(
                gpu,
                surface,
                Overrides { base: None, smooth: None, lightmap: None, alpha_usage, shader: None },
                warnings,
            );
        }
        for image in library.images() {
            self.textures.preload(image, |it| upload_view(gpu, it, &mut self.uploaded, warnings));
        }
    }

    /// Frees the copies of what is gone.
    pub fn sweep(&mut self) {
        self.geometries.sweep();
        self.textures.sweep();
        self.surfaces.sweep();
        for variants in self.surfaces.values_mut() {
            let is_held = |address: &usize| *address == 0 || self.textures.has_address(*address);
            variants.retain(|(addresses, ..), _| addresses.iter().all(is_held));
        }
    }

    pub fn texture(
        &mut self,
        gpu: &Gpu,
        texture: &Arc<Texture>,
        variant: TextureVariant,
        warnings: &mut Warnings,
    ) -> TextureView {
        let as_it_is = variant == TextureVariant::Unweighted && stays_compressed(gpu, texture);
        let variant = if as_it_is { TextureVariant::Original } else { variant };
        self.textures.get(texture, variant, |it| upload_view(gpu, it, &mut self.uploaded, warnings))
    }

    pub fn sampler(&mut self, gpu: &Gpu, sampler: Sampler) -> wgpu::Sampler {
        let wrap = |wrap| match wrap {
            Wrap::Repeat => wgpu::AddressMode::Repeat,
            Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
            Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
        };
        let filter = |filter| {
            if filter == Filter::Linear {
                wgpu::FilterMode::Linear
            } else {
                wgpu::FilterMode::Nearest
            }
        };
        let make = || {
            let smooth = Sampler { wrap: sampler.wrap, ..Sampler::default() } == sampler;
            // Software renderers filter anisotropically at many times the cost, and coarsely.
            let hardware = !gpu.is_software();
            gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: wrap(sampler.wrap[0]),
                address_mode_v: wrap(sampler.wrap[1]),
                mag_filter: filter(sampler.magnify),
                min_filter: filter(sampler.minify),
                mipmap_filter: match sampler.mipmap {
                    Filter::Linear if !sampler.no_mipmaps => wgpu::MipmapFilterMode::Linear,
                    _ => wgpu::MipmapFilterMode::Nearest,
                },
                // Above 0, so that the minifying filter is still chosen where it applies.
                lod_max_clamp: if sampler.no_mipmaps { 0.25 } else { 32.0 },
                anisotropy_clamp: if smooth && hardware { 8 } else { 1 },
                ..Default::default()
            })
        };
        self.samplers.entry(sampler).or_insert_with(make).clone()
    }

    /// A smooth sampler that does not repeat.
    pub fn clamped(&mut self, gpu: &Gpu) -> wgpu::Sampler {
        self.sampler(gpu, Sampler { wrap: [Wrap::Clamp; 2], ..Sampler::default() })
    }

    /// The bindings of a surface, as one Draw has it.
    pub fn surface(
        &mut self,
        gpu: &Gpu,
        surface: &Arc<Surface>,
        overrides: Overrides,
        warnings: &mut Warnings,
    ) -> wgpu::BindGroup {
        let Overrides { base, smooth, lightmap, alpha_usage, shader } = overrides;
        let key = (
            overrides.addresses(),
            smooth,
            lightmap.map(|it| it.1),
            alpha_usage,
            overrides.inputs(),
        );
        if let Some(bindings) = self.surfaces.get(surface, HashMap::default).get(&key) {
            return bindings.clone();
        }
        let given = lightmap.map(|(texture, strength)| {
            let sampler = Sampler { wrap: [Wrap::Clamp; 2], ..Sampler::default() };
            let map = Map {
                texture: texture.clone(),
                sampler,
                uv_set: 1,
                uv_transform: glam::Affine2::IDENTITY,
            };
            (map, f32::from_bits(strength))
        });
        let (lightmap, strength) = given.or_else(|| surface.lightmap.clone()).unzip();
        let features = MaterialFeatures::of(
            surface,
            [base.is_some(), lightmap.is_some()],
            alpha_usage,
            overrides.inputs(),
        );
        let layer_maps = surface.layers.iter().flat_map(|layers| &layers.maps).cloned();
        let mut all = surface.maps.iter().cloned().chain(layer_maps.map(Some));
        let mut maps: [_; 10] = std::array::from_fn(|_| all.next().flatten());
        maps[9] = lightmap;
        let left_out = maps.iter_mut().enumerate().filter(|(at, _)| !features.binds(*at));
        for Map { texture, .. } in left_out.filter_map(|(_, map)| map.take()) {
            warnings.warn("gpu-limit", hash_name(&texture.name), || {
                format!(
                    "{} is left out: a material and its shader can have nine textures together",
                    texture.name
                )
            });
        }
        if let Some(texture) = base.cloned() {
            maps[0] = Some(match maps[0].take() {
                Some(map) => Map { texture, ..map },
                None => Map {
                    texture,
                    sampler: Sampler::default(),
                    uv_set: 0,
                    uv_transform: glam::Affine2::IDENTITY,
                },
            });
        }
        if let Some((map, smooth)) = maps[0].as_mut().zip(smooth) {
            map.sampler.magnify = if smooth { Filter::Linear } else { Filter::Nearest };
        }
        // Blocks cannot be multiplied by their alpha.
        let is_straight = maps[0].as_ref().is_some_and(|map| stays_compressed(gpu, &map.texture));
        let uniform = buffer_with(
            gpu,
            "surface",
            bytemuck::cast_slice(&material_uniform(
                surface,
                &maps,
                is_straight,
                strength.unwrap_or(0.0),
            )),
            BufferUsages::UNIFORM,
        );
        let color = maps[0].as_ref();
        let samplers = maps
            .each_ref()
            .map(|map| self.sampler(gpu, map.as_ref().map(|it| it.sampler).unwrap_or_default()));
        let spread = color.filter(|map| {
            alpha_usage.alpha == Alpha::Cuts
                && !map.sampler.no_mipmaps
                && self.textures.has_transparency(&map.texture)
        });
        let mut view = |map: Option<&Map>, variant| match map {
            Some(map) => self.texture(gpu, &map.texture, variant, warnings),
            None => self.white.clone(),
        };
        let views: [_; 10] = std::array::from_fn(|slot| {
            let weighs = slot == 0 && !is_straight && alpha_usage.alpha != Alpha::Ignored;
            view(
                maps[slot].as_ref(),
                if weighs { TextureVariant::Premultiplied } else { TextureVariant::Unweighted },
            )
        });
        let resources = MaterialResources {
            alpha_spread: view(spread, TextureVariant::AlphaSpread),
            unweighted: view(color.filter(|_| alpha_usage.shaded), TextureVariant::Unweighted),
            uniform,
            maps: views,
            samplers,
            of_shader: shader.map_or_else(ShaderTextures::default, |(inputs, textures)| {
                ShaderTextures::new(gpu, self, inputs.bindings, textures, warnings)
            }),
        };
        let bindings = self.material_layouts.bind(gpu, features, &resources);
        self.surfaces.get(surface, HashMap::default).insert(key, bindings.clone());
        bindings
    }
}
