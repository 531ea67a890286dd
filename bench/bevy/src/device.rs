//! What Bevy draws with: the real device, or wgpu's `noop` backend.

use std::sync::Arc;

use bevy::render::renderer::{
    RenderAdapter, RenderAdapterInfo, RenderInstance, RenderQueue, WgpuWrapper,
};
use bevy::render::settings::{RenderCreation, WgpuSettings};
use bevy::tasks::block_on;
use wgpu::{Backends, Features, InstanceFlags, Limits};

use crate::timing::Result;

/// As in kineo, wgpu's optional checks are off.
const FLAGS: InstanceFlags = InstanceFlags::empty();

pub fn real() -> RenderCreation {
    WgpuSettings { backends: Some(Backends::PRIMARY), instance_flags: FLAGS, ..Default::default() }
        .into()
}

/// Bevy cannot open this backend itself. The device claims what a desktop GPU has, so that Bevy
/// takes its fastest paths: culling on the GPU, multi-draw and bindless materials.
pub fn noop() -> Result<RenderCreation> {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    (descriptor.backends, descriptor.flags) = (Backends::NOOP, FLAGS);
    descriptor.backend_options.noop.enable = true;
    let instance = wgpu::Instance::new(descriptor);
    let adapter = block_on(instance.request_adapter(&Default::default()))?;

    // With the first, wgpu would ask the backend what each format can do, and be told nothing.
    let left_out = Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES
        | Features::MAPPABLE_PRIMARY_BUFFERS
        | Features::all_experimental_mask();
    let (most, many) = (adapter.limits(), 1 << 16);
    let (device, queue) = block_on(adapter.request_device(&wgpu::DeviceDescriptor {
        required_features: adapter.features() - left_out,
        required_limits: Limits {
            max_buffer_size: most.max_buffer_size,
            max_storage_buffer_binding_size: most.max_storage_buffer_binding_size & !3,
            max_bind_groups: 8,
            max_immediate_size: 256,
            max_sampled_textures_per_shader_stage: many,
            max_samplers_per_shader_stage: many,
            max_storage_buffers_per_shader_stage: many,
            max_storage_textures_per_shader_stage: many,
            max_uniform_buffers_per_shader_stage: many,
            max_binding_array_elements_per_shader_stage: many,
            max_binding_array_sampler_elements_per_shader_stage: many,
            ..Limits::default()
        },
        ..Default::default()
    }))?;
    Ok(RenderCreation::manual(
        device.into(),
        RenderQueue(Arc::new(WgpuWrapper::new(queue))),
        RenderAdapterInfo(WgpuWrapper::new(adapter.get_info())),
        RenderAdapter(Arc::new(WgpuWrapper::new(adapter))),
        RenderInstance(Arc::new(WgpuWrapper::new(instance))),
    ))
}
