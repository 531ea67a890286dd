//! Copies the colours and the distances of what is opaque, for decals, soft particles and the
//! surfaces that read the scene.

use foldhash::HashMap;
use kineo_core::Pass;
use kineo_stage::Lens;
use wgpu::{BindingResource, LoadOp, TextureView};

use crate::gpu::descriptors::{SimpleDraw, SimplePipeline, copy_of, level};
use crate::passes::context::FrameContext;
use crate::pipelines::screen_inputs::depths_alias;
use crate::post::{Output, OutputPipelines};
use crate::resources::targets::{CameraTargets, ColorTargets, DISTANCES};
use crate::resources::view_uniforms::GpuLens;

#[derive(Default)]
pub struct OpaqueCopy {
    /// By their samples.
    distances: HashMap<u32, wgpu::RenderPipeline>,
    halve: OutputPipelines,
    underlay: OutputPipelines,
}

impl OpaqueCopy {
    /// The distances of what is in `drawn`.
    pub fn distances(
        &mut self,
        context: &mut FrameContext,
        lens: &Lens,
        targets: &CameraTargets,
        drawn: &ColorTargets,
    ) -> TextureView {
        let gpu = context.gpu;
        let pipeline = self.distances.entry(targets.samples).or_insert_with(|| {
            let files = [
                depths_alias(targets.samples),
                include_str!("../shaders/view/fullscreen.wgsl"),
                include_str!("../shaders/view/lens.wgsl"),
                include_str!("../shaders/view/unproject.wgsl"),
                include_str!("../shaders/view/distances.wgsl"),
            ];
            SimplePipeline::new(&gpu.shader("distances", &files), "distances", DISTANCES).build(gpu)
        });
        let (label, copy) = ("distances", targets.distances(gpu));
        let uniform = context.uniform(GpuLens::of(lens, Pass::Color));
        let resources = [uniform.binding(), BindingResource::TextureView(&drawn.depth)];
        let clear = LoadOp::Clear(wgpu::Color::BLACK);
        SimpleDraw::fullscreen(gpu, pipeline, resources)
            .draw(&mut context.begin_color_pass(label, copy, clear));
        copy.clone()
    }

    /// A copy of its colour, which has been resolved, over `world`.
    pub fn colors(
        &mut self,
        context: &mut FrameContext,
        targets: &CameraTargets,
        drawn: &ColorTargets,
        world: Option<&TextureView>,
    ) -> TextureView {
        let (width, height) = targets.size;
        let copy = &targets.effect_textures("opaque colors", || {
            let mut colors = copy_of("opaque colors", drawn.resolved.texture(), targets.size);
            colors.mip_level_count = width.min(height).ilog2() + 1;
            colors.usage |= wgpu::TextureUsages::RENDER_ATTACHMENT;
            vec![context.gpu.view(&colors)]
        })[0];
        context.copy(&drawn.resolved, [0, 0, width, height], copy);
        if let Some(world) = world {
            let under = wgpu::BlendComponent {
                src_factor: wgpu::BlendFactor::OneMinusDstAlpha,
                dst_factor: wgpu::BlendFactor::One,
                operation: wgpu::BlendOperation::Add,
            };
            let top = level(copy.texture(), 0, wgpu::TextureViewDimension::D2);
            let mut output = Output::new(&top, [0, 0, width, height], LoadOp::Load);
            output.blend = Some(wgpu::BlendState { color: under, alpha: under });
            let (gpu, files) = (context.gpu, [include_str!("../shaders/view/underlay.wgsl")]);
            let pipeline = self.underlay.get(gpu, &output, "underlay", &files);
            let draw = SimpleDraw::fullscreen(gpu, pipeline, [BindingResource::TextureView(world)]);
            output.draw(context, "underlay", &draw);
        }
        copy.clone()
    }

    /// Fills the smaller levels of the copy of the colours, which rough glass reads.
    pub fn blur(&mut self, context: &mut FrameContext, colors: &TextureView) {
        let (gpu, texture) = (context.gpu, colors.texture());
        let sampler = context.cache.clamped(gpu);
        for at in 1..texture.mip_level_count() {
            let [from, to] =
                [at - 1, at].map(|at| level(texture, at, wgpu::TextureViewDimension::D2));
            let pixels = [0, 0, texture.width() >> at, texture.height() >> at];
            let output = Output::new(&to, pixels, LoadOp::Clear(wgpu::Color::BLACK));
            let pipeline = self.halve.get(
                gpu,
                &output,
                "halve",
                &[include_str!("../shaders/view/halve.wgsl")],
            );
            let resources =
                [BindingResource::Sampler(&sampler), BindingResource::TextureView(&from)];
            output.draw(context, "halve", &SimpleDraw::fullscreen(gpu, pipeline, resources));
        }
    }
}
