//! Outlines: marks the pixels of what has one, and spreads those marks outwards.

use bytemuck::{Pod, Zeroable};
use foldhash::HashMap;
use kineo_core::Pass;
use kineo_stage::{Batch, CameraView, Frame};
use wgpu::{BindingResource, LoadOp, Operations, RenderPipeline, StoreOp, TextureFormat};

use crate::gpu::Gpu;
use crate::gpu::descriptors::{DEPTH, HDR, SimpleDraw, SimplePipeline, texture};
use crate::passes::context::FrameContext;
use crate::passes::meshes::Meshes;
use crate::pipelines::key::MeshPass;
use crate::resources::targets::CameraTargets;
use crate::resources::view_uniforms::{GpuLens, GpuView};

/// The format of the marks.
pub const SEEDS: TextureFormat = TextureFormat::Rgba32Uint;

/// The `Settings` of `post/outline.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Settings(GpuLens, [f32; 4]);

/// The pipelines that spread the marks and that draw the lines, by the samples of the second.
#[derive(Default)]
pub struct Outlines(HashMap<u32, [RenderPipeline; 2]>);

impl Outlines {
    /// Records all but the draws that end the camera's colour pass, and returns those. Outlines that
    /// show through walls are marked apart, since an outlined wall would hide their marks.
    pub fn prepare(
        &mut self,
        context: &mut FrameContext,
        frame: &Frame,
        view: &CameraView,
        targets: &CameraTargets,
        meshes: &Meshes,
    ) -> Vec<SimpleDraw> {
        let kinds = [("outlines", 1), ("outlines through walls", -1)].into_iter();
        kinds
            .filter_map(|kind| self.prepare_kind(kind, context, frame, view, targets, meshes))
            .collect()
    }

    fn prepare_kind(
        &mut self,
        (label, sign): (&'static str, i8),
        context: &mut FrameContext,
        frame: &Frame,
        view: &CameraView,
        targets: &CameraTargets,
        meshes: &Meshes,
    ) -> Option<SimpleDraw> {
        let width_of =
            |batch: &Batch| frame.batch_keys[batch.batch_key as usize].state.outline * sign;
        let all = view.batches.opaque.iter().chain(&view.batches.blended);
        let outlined: Vec<_> = all.filter(|batch| width_of(batch) > 0).cloned().collect();
        let (gpu, widest) = (context.gpu, outlined.iter().map(width_of).max()?);
        let textures = targets.effect_textures(label, || {
            Vec::from([SEEDS, SEEDS, DEPTH].map(|it| gpu.view(&texture(label, targets.size, it))))
        });
        let bindings =
            meshes.bind_unlit_view(context, GpuView::through(frame, &view.lens, Pass::Color));
        let clear = LoadOp::Clear(wgpu::Color::TRANSPARENT);
        let mut pass = context.begin_render_pass(
            "outline marks",
            &[Some(wgpu::RenderPassColorAttachment {
                view: &textures[0],
                depth_slice: None,
                resolve_target: None,
                ops: Operations { load: clear, store: StoreOp::Store },
            })],
            Some(wgpu::RenderPassDepthStencilAttachment {
                view: &textures[2],
                depth_ops: Some(Operations { load: LoadOp::Clear(0.0), store: StoreOp::Discard }),
                stencil_ops: None,
            }),
        );
        pass.set_bind_group(0, &bindings, &[]);
        context.counts.draw_calls +=
            meshes.draw(&mut pass, MeshPass::Outline, &outlined, None, &Default::default());
        drop(pass);

        let display_scale = if view.camera.image().is_some() { 1.0 } else { frame.display_scale };
        let scale = display_scale.clamp(0.25, 4.0) / frame.look.quality.pixel_size() as f32;
        let numbers = [scale, (f32::from(widest) * scale).ceil(), 0.0, 0.0];
        let uniform = context.uniform(Settings(GpuLens::of(&view.lens, Pass::Color), numbers));
        let pipelines =
            self.0.entry(targets.samples).or_insert_with(|| pipelines(gpu, targets.samples));
        let [spread, outline] = [0, 1].map(|at| {
            let resources = [uniform.binding(), BindingResource::TextureView(&textures[at])];
            SimpleDraw::fullscreen(gpu, &pipelines[at], resources)
        });
        spread.draw(&mut context.begin_color_pass("outline spread", &textures[1], clear));
        Some(outline)
    }
}

fn pipelines(gpu: &Gpu, samples: u32) -> [RenderPipeline; 2] {
    let files = [
        include_str!("../shaders/view/fullscreen.wgsl"),
        include_str!("../shaders/view/lens.wgsl"),
        include_str!("../shaders/view/unproject.wgsl"),
        include_str!("../shaders/post/outline.wgsl"),
    ];
    let module = gpu.shader("outline", &files);
    let outline = SimplePipeline {
        blend: Some(wgpu::BlendState::ALPHA_BLENDING),
        depth_samples: Some(samples),
        ..SimplePipeline::new(&module, "outline", HDR)
    };
    [SimplePipeline::new(&module, "spread", SEEDS).build(gpu), outline.build(gpu)]
}
