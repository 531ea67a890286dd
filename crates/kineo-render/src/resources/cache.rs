//! The GPU's copies of geometry, textures and surfaces. Each lives as long as its original.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use kineo_assets::{
    Derived, Encoding, Filter, Library, Map, Primitive, Sampler, ShaderFile, Surface, Texture, Wrap,
};
use kineo_core::{AlphaMode, Warnings};
use kineo_stage::Alpha;
use wgpu::{BindingResource, BufferUsages, ShaderStages, TextureView};

use crate::gpu::Gpu;
use crate::gpu::descriptors::binding;
use crate::passes::blending::Hull;
use crate::resources::textures::{Form, Textures, upload_view};

/// How a surface's base colour map is read.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Reading {
    /// What its alpha does, by the material or by the game's shader.
    pub alpha: Alpha,
    /// Whether that shader reads or sets it.
    pub shaded: bool,
}

impl Reading {
    pub fn of(alpha: Alpha, shader: Option<&Arc<ShaderFile>>) -> Reading {
        let shader = shader.filter(|shader| shader.uses_alpha);
        let alpha = match shader {
            Some(shader) if alpha == Alpha::Ignored && shader.discards => Alpha::Cuts,
            Some(_) if alpha == Alpha::Ignored => Alpha::Blends,
            _ => alpha,
        };
        Reading { alpha, shaded: shader.is_some() }
    }
}

/// A primitive's buffers.
#[derive(Clone)]
pub struct Geometry {
    pub vertices: wgpu::Buffer,
    pub details: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    /// The range of `indices` for the whole, and for each level of detail.
    pub levels: Arc<[Range<u32>]>,
    /// Its joints' pulls and its morph targets, laid out as `instance.wgsl` says.
    pub deform: wgpu::BindGroup,
    /// Worked out when it is first blended.
    pub hull: Arc<OnceLock<Hull>>,
}

/// All the GPU's copies of assets.
pub struct Store {
    pub surface_layout: wgpu::BindGroupLayout,
    pub deform_layout: wgpu::BindGroupLayout,
    /// One white texel, for maps that are absent.
    pub white: TextureView,
    /// The bytes sent since this was last taken.
    pub uploaded: u64,
    rigid: wgpu::BindGroup,
    geometries: Derived<Primitive, Option<Geometry>>,
    textures: Textures,
    /// By the address of the texture that stands in for the base colour map, or 0; and
    /// by how that map is read.
    surfaces: Derived<Surface, HashMap<(usize, Reading), wgpu::BindGroup>>,
    samplers: HashMap<Sampler, wgpu::Sampler>,
    revision: Option<u64>,
}

/// wgpu's own `create_buffer_init` panics on a device that is lost or out of memory, which is
/// reported by itself. No buffer is empty, as none that is could be bound.
fn filled(gpu: &Gpu, label: &str, contents: &[u8], usage: BufferUsages) -> wgpu::Buffer {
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

impl Store {
    pub fn new(gpu: &Gpu) -> Store {
        let mut bindings = vec![(ShaderStages::FRAGMENT, binding::UNIFORM)];
        bindings.extend(
            [[binding::TEXTURE, binding::SAMPLER]; 5]
                .as_flattened()
                .iter()
                .map(|ty| (ShaderStages::FRAGMENT, *ty)),
        );
        bindings.extend([(ShaderStages::FRAGMENT, binding::TEXTURE); 2]);
        let deform_layout = gpu.layout("deform", &[(ShaderStages::VERTEX, binding::STORAGE)]);
        let rigid = filled(gpu, "rigid", &[0; 32], BufferUsages::STORAGE);
        let white = Texture {
            name: "white".into(),
            size: (1, 1),
            encoding: Encoding::Linear,
            levels: vec![vec![255; 4]],
            clipped: Vec::new(),
        };
        Store {
            surface_layout: gpu.layout("surface", &bindings),
            white: upload_view(gpu, &white, &mut 0, &mut Warnings::default()),
            uploaded: 0,
            rigid: gpu.bind(&deform_layout, [rigid.as_entire_binding()]),
            deform_layout,
            geometries: Derived::default(),
            textures: Textures::default(),
            surfaces: Derived::default(),
            samplers: HashMap::default(),
            revision: None,
        }
    }

    /// After a Load or an Unload, frees what is gone and uploads what is new. The frame that
    /// first shows an asset then has nothing to wait for.
    pub fn follow(&mut self, gpu: &Gpu, library: &Library, warnings: &mut Warnings) {
        if self.revision.replace(library.revision()) == Some(library.revision()) {
            return;
        }
        self.geometries.sweep();
        self.textures.sweep();
        self.surfaces.sweep();
        for variants in self.surfaces.values_mut() {
            variants.retain(|(address, _), _| *address == 0 || self.textures.has_address(*address));
        }
        for part in library.meshes().flat_map(|mesh| &mesh.parts) {
            self.geometry(gpu, &part.primitive, warnings);
            let surface = &part.primitive.surface;
            let reading = Reading::of(Alpha::of(surface.alpha_mode), None);
            self.surface(gpu, surface, None, reading, warnings);
        }
        for image in library.images() {
            self.textures.expect(image, |it| upload_view(gpu, it, &mut self.uploaded, warnings));
        }
    }

    /// `None`, with a warning, if it is more than the GPU can hold in one buffer.
    pub fn geometry(
        &mut self,
        gpu: &Gpu,
        primitive: &Arc<Primitive>,
        warnings: &mut Warnings,
    ) -> Option<Geometry> {
        let made = self.geometries.get(primitive, || {
            let deform = deform_words(primitive);
            let lists = [&primitive.indices].into_iter().chain(primitive.levels.iter().map(|level| &level.indices));
            let mut indices: Vec<u32> = Vec::new();
            let levels = lists.map(|list| {
                indices.extend(list);
                (indices.len() - list.len()) as u32..indices.len() as u32
            });
            let levels = levels.collect();
            let parts: [&[u8]; 4] = [
                bytemuck::cast_slice(&primitive.vertices),
                bytemuck::cast_slice(&primitive.details),
                bytemuck::cast_slice(&indices),
                bytemuck::cast_slice(&deform),
            ];
            let sizes = parts.map(|part| part.len() as u64);
            if sizes.iter().any(|size| *size > gpu.limits.max_buffer_size) || sizes[3] > gpu.limits.max_storage_buffer_binding_size {
                warnings.warn("gpu-limit", primitive.vertices.len() as u64, || {
                    format!("a mesh part of {} vertices is too large for this GPU and is not drawn; split it", primitive.vertices.len())
                });
                return None;
            }
            self.uploaded += sizes.iter().sum::<u64>();
            let deformed = || gpu.bind(&self.deform_layout, [filled(gpu, "deform", parts[3], BufferUsages::STORAGE).as_entire_binding()]);
            Some(Geometry {
                vertices: filled(gpu, "vertices", parts[0], BufferUsages::VERTEX),
                details: filled(gpu, "details", parts[1], BufferUsages::VERTEX),
                indices: filled(gpu, "indices", parts[2], BufferUsages::INDEX),
                levels,
                hull: Arc::default(),
                deform: if deform.is_empty() { self.rigid.clone() } else { deformed() },
            })
        });
        made.clone()
    }

    pub fn texture(
        &mut self,
        gpu: &Gpu,
        texture: &Arc<Texture>,
        form: Form,
        warnings: &mut Warnings,
    ) -> TextureView {
        self.textures.get(texture, form, |it| upload_view(gpu, it, &mut self.uploaded, warnings))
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

    /// The bindings of a surface, perhaps with another base colour map.
    pub fn surface(
        &mut self,
        gpu: &Gpu,
        surface: &Arc<Surface>,
        base: Option<&Arc<Texture>>,
        reading: Reading,
        warnings: &mut Warnings,
    ) -> wgpu::BindGroup {
        let variant = (base.map_or(0, |base| Arc::as_ptr(base).addr()), reading);
        if let Some(bindings) = self.surfaces.get(surface, HashMap::default).get(&variant) {
            return bindings.clone();
        }
        let mut maps = surface.maps.clone();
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
        let uniform = filled(
            gpu,
            "surface",
            bytemuck::cast_slice(&surface_rows(surface, &maps)),
            BufferUsages::UNIFORM,
        );
        let color = maps[0].as_ref();
        let samplers = maps
            .each_ref()
            .map(|map| self.sampler(gpu, map.as_ref().map(|it| it.sampler).unwrap_or_default()));
        let spread = color.filter(|map| {
            reading.alpha == Alpha::Cuts
                && !map.sampler.no_mipmaps
                && self.textures.has_transparency(&map.texture)
        });
        let mut view = |map: Option<&Map>, form| match map {
            Some(map) => self.texture(gpu, &map.texture, form, warnings),
            None => self.white.clone(),
        };
        let views: [_; 5] = std::array::from_fn(|slot| {
            let weighs = slot == 0 && reading.alpha != Alpha::Ignored;
            view(maps[slot].as_ref(), if weighs { Form::Premultiplied } else { Form::Unweighted })
        });
        let more = [
            view(spread, Form::AlphaSpread),
            view(color.filter(|_| reading.shaded), Form::Unweighted),
        ];
        let pairs = views.iter().zip(&samplers).flat_map(|(view, sampler)| {
            [BindingResource::TextureView(view), BindingResource::Sampler(sampler)]
        });
        let resources = [uniform.as_entire_binding()].into_iter().chain(pairs);
        let bindings = gpu.bind(
            &self.surface_layout,
            resources.chain(more.iter().map(BindingResource::TextureView)),
        );
        self.surfaces.get(surface, HashMap::default).insert(variant, bindings.clone());
        bindings
    }
}

/// The `Material` of `surface.wgsl`.
fn surface_rows(surface: &Surface, maps: &[Option<Map>; 5]) -> Vec<[f32; 4]> {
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

fn deform_words(primitive: &Primitive) -> Vec<u32> {
    if primitive.influences.is_empty() && primitive.targets.is_empty() {
        return Vec::new();
    }
    let vertices = primitive.vertices.len();
    let counts = [vertices, primitive.influences.len() / vertices, primitive.targets.len(), 0];
    let mut words = counts.map(|count| count as u32).to_vec();
    words.extend_from_slice(bytemuck::cast_slice(&primitive.influences));
    for target in &primitive.targets {
        words.extend_from_slice(bytemuck::cast_slice(&target.deltas));
    }
    words
}
