//! The Depth and DepthParaboloid passes: each shadow's casters, into the layers of two textures.

use kineo_stage::{CASCADES, CameraView, Frame, ShadowView};
use wgpu::{ShaderStages, TextureView, TextureViewDimension};

use crate::gpu::Gpu;
use crate::gpu::descriptors::{DEPTH, Recording, binding, start_rehearsal, texture};
use crate::passes::meshes::Meshes;
use crate::resources::view_uniforms::{GpuLens, GpuView};

/// A texture of square maps.
pub struct Maps {
    pub all: TextureView,
    layers: Vec<TextureView>,
}

impl Maps {
    fn new(gpu: &Gpu, side: u32, layers: u32) -> Maps {
        let mut descriptor = texture("shadows", (side, side), DEPTH);
        descriptor.size.depth_or_array_layers = layers;
        let texture = gpu.device.create_texture(&descriptor);
        let view = |dimension, base_array_layer, array_layer_count| {
            texture.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(dimension),
                base_array_layer,
                array_layer_count,
                ..Default::default()
            })
        };
        let layers = (0..layers).map(|layer| view(TextureViewDimension::D2, layer, Some(1)));
        Maps { all: view(TextureViewDimension::D2Array, 0, None), layers: layers.collect() }
    }

    fn make_room(&mut self, gpu: &Gpu, side: u32, layers: usize) {
        if layers > 0 && (self.all.texture().width() != side || self.layers.len() < layers) {
            *self = Maps::new(
                gpu,
                side,
                (layers.next_power_of_two() as u32).min(gpu.limits.max_texture_array_layers),
            );
        }
    }
}

/// Draws shadow maps.
pub struct DepthPass {
    pub view_layout: wgpu::BindGroupLayout,
    /// The cascades of the camera that is being drawn.
    pub sun: Maps,
    /// The faces of all Points and Spots, which every camera shares.
    pub local: Maps,
    /// The Lenses of those cascades, and then of those faces.
    pub lenses: Vec<GpuLens>,
    pub sampler: wgpu::Sampler,
}

impl DepthPass {
    pub fn new(gpu: &Gpu) -> DepthPass {
        let both = ShaderStages::VERTEX_FRAGMENT;
        DepthPass {
            view_layout: gpu.layout("face", &[(both, binding::UNIFORM), (both, binding::STORAGE)]),
            sun: Maps::new(gpu, 1, 1),
            local: Maps::new(gpu, 1, 1),
            lenses: Vec::new(),
            sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                compare: Some(wgpu::CompareFunction::GreaterEqual),
                ..Default::default()
            }),
        }
    }

    /// Draws the shadows of all Points and Spots.
    pub fn draw_local(&mut self, recording: &mut Recording, frame: &Frame, meshes: &Meshes) {
        let shadows = &frame.shadows[frame.cameras.last().map_or(0, |view| view.cascades.end)..];
        self.lenses.clear();
        self.lenses.resize(CASCADES, bytemuck::Zeroable::zeroed());
        self.lenses.extend(lenses(shadows));
        self.local.make_room(
            recording.gpu,
            frame.look.local_map_size(),
            self.lenses.len() - CASCADES,
        );
        self.draw(recording, frame, shadows, &self.local, meshes);
    }

    /// Draws the Sun's shadow for one camera.
    pub fn draw_sun(
        &mut self,
        recording: &mut Recording,
        frame: &Frame,
        view: &CameraView,
        meshes: &Meshes,
    ) {
        let cascades = &frame.shadows[view.cascades.clone()];
        self.lenses.iter_mut().zip(lenses(cascades)).for_each(|(place, lens)| *place = lens);
        self.sun.make_room(recording.gpu, frame.look.shadow_map_size, cascades.len());
        self.draw(recording, frame, cascades, &self.sun, meshes);
    }

    fn draw(
        &self,
        recording: &mut Recording,
        frame: &Frame,
        shadows: &[ShadowView],
        maps: &Maps,
        meshes: &Meshes,
    ) {
        let faces =
            shadows.iter().flat_map(|shadow| shadow.faces.iter().map(move |face| (shadow, face)));
        for ((shadow, face), view) in faces.zip(&maps.layers) {
            let uniform = recording.uniform(GpuView::of_face(
                frame,
                face,
                shadow.pass,
                view.texture().width(),
            ));
            let bindings = recording.gpu.bind(
                &self.view_layout,
                [uniform.binding(), meshes.instances.rows.buffer.as_entire_binding()],
            );
            let depth_ops = Some(wgpu::Operations {
                load: wgpu::LoadOp::Clear(0.0),
                store: wgpu::StoreOp::Store,
            });
            let mut pass = recording.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                label: Some("depth"),
                depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                    view,
                    depth_ops,
                    stencil_ops: None,
                }),
                ..Default::default()
            });
            pass.set_bind_group(0, &bindings, &[]);
            recording.counts.draw_calls +=
                meshes.draw(&mut pass, shadow.pass, &shadow.batches.opaque, None);
            if let Some(batch_keys) = frame.rehearsal.clone() {
                start_rehearsal(&mut pass);
                meshes.rehearse(&mut pass, shadow.pass, batch_keys);
            }
        }
    }
}

fn lenses(shadows: &[ShadowView]) -> impl Iterator<Item = GpuLens> {
    shadows.iter().flat_map(|shadow| shadow.faces.iter().map(|face| GpuLens::of(face, shadow.pass)))
}
