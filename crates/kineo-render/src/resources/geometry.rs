//! The GPU's copies of primitives.
//!
//! The small, rigid ones that are loaded together share their buffers, as one slab. Drawing one after
//! another then binds nothing, and one command can draw many.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet};
use kineo_assets::{Derived, Primitive, VertexDetail};
use kineo_core::Warnings;
use wgpu::{BufferUsages, ShaderStages};

use crate::gpu::Gpu;
use crate::gpu::descriptors::binding;
use crate::passes::blending::Hull;
use crate::resources::cache::buffer_with;

/// The most bytes in a slab of several primitives.
const SLAB: usize = 16 << 20;

/// The buffers of some primitives, end to end.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Slab {
    pub vertices: wgpu::Buffer,
    pub details: wgpu::Buffer,
    /// They count from the start of the slab's vertices.
    pub indices: wgpu::Buffer,
    /// The joint weights and morph targets of a primitive that is alone, as `mesh/vertex.wgsl` reads them.
    pub deform: wgpu::BindGroup,
    size: usize,
}

/// One primitive's part of a slab.
#[derive(Clone)]
pub struct Geometry {
    pub slab: Slab,
    /// The range of the slab's indices for the whole, and for each level of detail.
    pub levels: Arc<[Range<u32>]>,
    /// Worked out when it is first blended.
    pub hull: Arc<OnceLock<Hull>>,
    size: usize,
}

pub struct Geometries {
    pub deform_layout: wgpu::BindGroupLayout,
    /// The bytes sent since this was last taken.
    pub uploaded: u64,
    rigid: wgpu::BindGroup,
    /// `None` for one that is too large.
    by_primitive: Derived<Primitive, Option<Geometry>>,
}

fn index_lists(primitive: &Primitive) -> impl Iterator<Item = &Vec<u32>> {
    [&primitive.indices].into_iter().chain(primitive.levels.iter().map(|level| &level.indices))
}

/// The bytes that it takes in a slab.
fn size_in_slab(primitive: &Primitive) -> usize {
    let indices = index_lists(primitive).map(|list| size_of_val(&list[..]));
    size_of_val(&primitive.vertices[..])
        + size_of_val(&primitive.details[..])
        + indices.sum::<usize>()
}

impl Geometries {
    pub fn new(gpu: &Gpu) -> Geometries {
        let deform_layout = gpu.layout("deform", &[(ShaderStages::VERTEX, binding::STORAGE)]);
        let rigid = buffer_with(gpu, "rigid", &[0; 32], BufferUsages::STORAGE);
        let rigid = gpu.bind(&deform_layout, [rigid.as_entire_binding()]);
        Geometries { deform_layout, uploaded: 0, rigid, by_primitive: Derived::default() }
    }

    /// Frees those whose primitives are gone. What is left of a slab that is now mostly unused is
    /// freed too, and sent again when it is next needed.
    pub fn sweep(&mut self) {
        self.by_primitive.sweep();
        #[allow(clippy::mutable_key_type, reason = "a buffer is hashed by its identity")]
        let mut used = HashMap::<Slab, usize>::default();
        for geometry in self.by_primitive.values().flatten() {
            *used.entry(geometry.slab.clone()).or_default() += geometry.size;
        }
        self.by_primitive
            .retain(|it| it.as_ref().is_none_or(|it| used[&it.slab] * 2 >= it.slab.size));
    }

    /// Sends those that the GPU does not have yet.
    pub fn load<'a>(
        &mut self,
        gpu: &Gpu,
        primitives: impl Iterator<Item = &'a Arc<Primitive>>,
        warnings: &mut Warnings,
    ) {
        let (mut met, mut together, mut size) = (HashSet::default(), Vec::new(), 0);
        for primitive in primitives {
            if self.by_primitive.find(primitive).is_some() || !met.insert(Arc::as_ptr(primitive)) {
                continue;
            }
            let own = size_in_slab(primitive);
            // A shader finds a vertex's weights and targets by its index.
            if own > SLAB / 4 || !primitive.influences.is_empty() || !primitive.targets.is_empty() {
                self.send(gpu, &[primitive], warnings);
                continue;
            }
            if size + own > SLAB {
                self.send(gpu, &std::mem::take(&mut together), warnings);
                size = 0;
            }
            together.push(primitive);
            size += own;
        }
        self.send(gpu, &together, warnings);
    }

    /// `None`, with a warning, if it is more than the GPU can hold in one buffer.
    pub fn get(
        &mut self,
        gpu: &Gpu,
        primitive: &Arc<Primitive>,
        warnings: &mut Warnings,
    ) -> Option<Geometry> {
        if self.by_primitive.find(primitive).is_none() {
            self.send(gpu, &[primitive], warnings);
        }
        self.by_primitive.find(primitive)?.clone()
    }

    /// Makes one slab of them.
    fn send(&mut self, gpu: &Gpu, primitives: &[&Arc<Primitive>], warnings: &mut Warnings) {
        let Some(first) = primitives.first() else { return };
        let (mut vertices, mut details) = (Vec::new(), Vec::<VertexDetail>::new());
        let (mut indices, mut all_levels) = (Vec::<u32>::new(), Vec::new());
        for primitive in primitives {
            let base = vertices.len() as u32;
            vertices.extend_from_slice(&primitive.vertices);
            details.extend_from_slice(&primitive.details);
            let levels = index_lists(primitive).map(|list| {
                indices.extend(list.iter().map(|index| base + index));
                (indices.len() - list.len()) as u32..indices.len() as u32
            });
            all_levels.push(Arc::from_iter(levels));
        }
        let deform = deform_words(first);
        let parts: [&[u8]; 4] = [
            bytemuck::cast_slice(&vertices),
            bytemuck::cast_slice(&details),
            bytemuck::cast_slice(&indices),
            bytemuck::cast_slice(&deform),
        ];
        let sizes = parts.map(|part| part.len() as u64);
        if sizes.iter().any(|size| *size > gpu.limits.max_buffer_size)
            || sizes[3] > gpu.limits.max_storage_buffer_binding_size
        {
            let count = vertices.len();
            warnings.warn("gpu-limit", count as u64, || {
                format!("a mesh part of {count} vertices is too large for this GPU and is not drawn; split it")
            });
            return primitives.iter().for_each(|it| _ = self.by_primitive.get(it, || None));
        }
        self.uploaded += sizes.iter().sum::<u64>();
        let deformed = || {
            let buffer = buffer_with(gpu, "deform", parts[3], BufferUsages::STORAGE);
            gpu.bind(&self.deform_layout, [buffer.as_entire_binding()])
        };
        let slab = Slab {
            vertices: buffer_with(gpu, "vertices", parts[0], BufferUsages::VERTEX),
            details: buffer_with(gpu, "details", parts[1], BufferUsages::VERTEX),
            indices: buffer_with(gpu, "indices", parts[2], BufferUsages::INDEX),
            deform: if deform.is_empty() { self.rigid.clone() } else { deformed() },
            size: primitives.iter().map(|it| size_in_slab(it)).sum(),
        };
        for (primitive, levels) in primitives.iter().zip(all_levels) {
            let (slab, size) = (slab.clone(), size_in_slab(primitive));
            self.by_primitive
                .get(primitive, || Some(Geometry { slab, levels, hull: Arc::default(), size }));
        }
    }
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
