//! The GPU's copy of a Scene's baked light.

use std::sync::{Arc, Weak};

use bytemuck::Zeroable;
use kineo_assets::LightProbes;
use kineo_assets::formats::baked_light::{Probe, Reflection};
use wgpu::util::{DeviceExt, TextureDataOrder};
use wgpu::{BufferUsages, TextureUsages, TextureView};

use crate::gpu::Gpu;
use crate::gpu::descriptors::{HDR, texture};
use crate::resources::cache::buffer_with;

/// The bindings of `lighting/probes.wgsl`. Without baked light they hold nothing that is read.
pub struct GpuProbes {
    original: Option<Weak<LightProbes>>,
    pub buffer: wgpu::Buffer,
    pub reflections: TextureView,
}

impl GpuProbes {
    pub fn new(gpu: &Gpu, light: Option<&Arc<LightProbes>>, uploaded: &mut u64) -> GpuProbes {
        let boxes = light.map_or(&[][..], |light| &light.reflections);
        let mut corners = [[[0.0_f32; 4]; 3]; Reflection::MOST];
        for (rows, Reflection { min, max, eye }) in corners.iter_mut().zip(boxes) {
            *rows = [min, max, eye].map(|point| point.extend(0.0).into());
        }
        let spare = [Probe::zeroed()];
        let bytes = [
            bytemuck::bytes_of(&light.map_or(Zeroable::zeroed(), |light| light.grid)),
            &(boxes.len() as u32).to_le_bytes(),
            bytemuck::bytes_of(&corners),
            bytemuck::cast_slice(light.map_or(&spare[..], |light| &light.probes)),
        ]
        .concat();

        let (side, levels, texels) = match light.filter(|_| !boxes.is_empty()) {
            Some(light) => (Reflection::SIDE, Reflection::LEVELS, &light.texels[..]),
            None => (1, 1, &[[0; 4]; 6][..]),
        };
        let mut descriptor = texture("reflections", (side, side), HDR);
        (descriptor.mip_level_count, descriptor.usage) = (levels, TextureUsages::TEXTURE_BINDING);
        descriptor.size.depth_or_array_layers = (12 * boxes.len() as u32).max(6);
        let order = TextureDataOrder::LayerMajor;
        let cubes = gpu.device.create_texture_with_data(
            &gpu.queue,
            &descriptor,
            order,
            bytemuck::cast_slice(texels),
        );
        *uploaded += (bytes.len() + size_of_val(texels)) as u64;
        GpuProbes {
            original: light.map(Arc::downgrade),
            buffer: buffer_with(gpu, "probes", &bytes, BufferUsages::STORAGE),
            reflections: cubes.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::CubeArray),
                ..Default::default()
            }),
        }
    }

    /// Becomes a copy of `light`, unless it is one.
    pub fn follow(&mut self, gpu: &Gpu, light: Option<&Arc<LightProbes>>, uploaded: &mut u64) {
        if self.original.as_ref().map(Weak::as_ptr) != light.map(Arc::as_ptr) {
            *self = GpuProbes::new(gpu, light, uploaded);
        }
    }
}
