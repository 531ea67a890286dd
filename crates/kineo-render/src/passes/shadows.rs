//! The shadow passes: each shadow's casters, into the layers of two textures.

use kineo_stage::{CASCADES, CameraView, Frame, ShadowView};
use wgpu::{TextureView, TextureViewDimension};

use crate::gpu::Gpu;
use crate::gpu::descriptors::{DEPTH, start_warm_up, texture};
use crate::passes::context::FrameContext;
use crate::passes::meshes::Meshes;
use crate::pipelines::key::MeshPass;
use crate::resources::view_uniforms::{GpuLens, GpuView};

/// A texture of square maps.
pub struct ShadowMaps {
    pub all: TextureView,
    layers: Vec<TextureView>,
}

impl ShadowMaps {
    fn new(gpu: &Gpu, side: u32, layers: u32) -> ShadowMaps {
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
        ShadowMaps { all: view(TextureViewDimension::D2Array, 0, None), layers: layers.collect() }
    }

    fn reserve(&mut self, gpu: &Gpu, side: u32, layers: usize) {
        if layers > 0 && (self.all.texture().width() != side || self.layers.len() < layers) {
            *self = ShadowMaps::new(
                gpu,
                side,
                (layers.next_power_of_two() as u32).min(gpu.limits.max_texture_array_layers),
            );
        }
    }
}

/// Draws shadow maps.
pub struct ShadowPass {
    /// The cascades of the camera that is being drawn.
    pub sun: ShadowMaps,
    /// The faces of all Points and Spots, which every camera shares.
    pub local: ShadowMaps,
    /// The Lenses of those cascades, and then of those faces.
    pub lenses: Vec<GpuLens>,
    pub sampler: wgpu::Sampler,
}

impl ShadowPass {
    pub fn new(gpu: &Gpu) -> ShadowPass {
        ShadowPass {
            sun: ShadowMaps::new(gpu, 1, 1),
            local: ShadowMaps::new(gpu, 1, 1),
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
    pub fn draw_local(&mut self, context: &mut FrameContext, frame: &Frame, meshes: &Meshes) {
        let shadows = &frame.shadows[frame.cameras.last().map_or(0, |view| view.cascades.end)..];
        self.lenses.clear();
        self.lenses.resize(CASCADES, bytemuck::Zeroable::zeroed());
        self.lenses.extend(lenses(shadows));
        self.local.reserve(context.gpu, frame.look.local_map_size(), self.lenses.len() - CASCADES);
        self.draw(context, frame, shadows, &self.local, meshes);
    }

    /// Draws the Sun's shadow for one camera.
    pub fn draw_sun(
        &mut self,
        context: &mut FrameContext,
        frame: &Frame,
        view: &CameraView,
        meshes: &Meshes,
    ) {
        let cascades = &frame.shadows[view.cascades.clone()];
        self.lenses.iter_mut().zip(lenses(cascades)).for_each(|(place, lens)| *place = lens);
        self.sun.reserve(context.gpu, frame.look.shadow_map_size, cascades.len());
        self.draw(context, frame, cascades, &self.sun, meshes);
    }

    fn draw(
        &self,
        context: &mut FrameContext,
        frame: &Frame,
        shadows: &[ShadowView],
        maps: &ShadowMaps,
        meshes: &Meshes,
    ) {
        let faces =
            shadows.iter().flat_map(|shadow| shadow.faces.iter().map(move |face| (shadow, face)));
        for ((shadow, face), view) in faces.zip(&maps.layers) {
            let uniform = GpuView::of_face(frame, face, shadow.pass, view.texture().width());
            let bindings = meshes.bind_unlit_view(context, uniform);
            let mesh_pass = MeshPass::of_shadow(shadow);
            let depth_ops = Some(wgpu::Operations {
                load: wgpu::LoadOp::Clear(0.0),
                store: wgpu::StoreOp::Store,
            });
            let mut pass = context.begin_render_pass(
                "shadow",
                &[],
                Some(wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None }),
            );
            pass.set_bind_group(0, &bindings, &[]);
            context.counts.draw_calls += meshes.draw(
                &mut pass,
                mesh_pass,
                &shadow.batches.opaque,
                None,
                &Default::default(),
            );
            if let Some(batch_keys) = &frame.rehearsal {
                start_warm_up(&mut pass);
                meshes.warm_up(&mut pass, mesh_pass, batch_keys, &Default::default());
            }
        }
    }
}

fn lenses(shadows: &[ShadowView]) -> impl Iterator<Item = GpuLens> {
    shadows.iter().flat_map(|shadow| shadow.faces.iter().map(|face| GpuLens::of(face, shadow.pass)))
}
