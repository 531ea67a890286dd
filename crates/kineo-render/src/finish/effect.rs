//! Runs a game's own effects.

use std::task::Poll;

use kineo_assets::Library;
use kineo_core::ScreenEffect;
use kineo_stage::Frame;
use wgpu::{BindingResource, ShaderStages, TextureFormat, TextureView};

use crate::finish::PanePass;
use crate::gpu::Gpu;
use crate::gpu::descriptors::{HDR, SimpleDraw, SimplePipeline, binding};
use crate::passes::context::FrameContext;
use crate::pipelines::shader_modules::{Engine, PipelineKey, Programs};
use crate::resources::shader_textures::{ShaderTextures, layout_entries, loaded};

const ENGINE: Engine = Engine {
    files: &[
        include_str!("../shaders/view/fullscreen.wgsl"),
        include_str!("../shaders/view/lens.wgsl"),
        include_str!("../shaders/view/unproject.wgsl"),
        include_str!("../shaders/finish/pane.wgsl"),
        include_str!("../shaders/finish/effect.wgsl"),
    ],
    scene: include_str!("../shaders/finish/scene.wgsl"),
};

impl PipelineKey for TextureFormat {}

pub struct EffectPass(Programs<TextureFormat>);

impl Default for EffectPass {
    fn default() -> Self {
        EffectPass(Programs::new(ENGINE))
    }
}

/// An effect that the GPU has accepted.
pub struct ReadyEffect {
    effect: ScreenEffect,
    bindings: u16,
    /// The pipeline for when another pass follows, and the one for the window.
    pipelines: [wgpu::RenderPipeline; 2],
}

impl EffectPass {
    /// Frees those of shaders that have been unloaded.
    pub fn sweep(&mut self) {
        self.0.sweep();
    }

    /// The frame's effects that can run. `window` is the window's format.
    pub fn ready(
        &mut self,
        context: &mut FrameContext,
        frame: &Frame,
        window: TextureFormat,
    ) -> Vec<ReadyEffect> {
        let gpu = context.gpu;
        let ready = frame.look.effects.iter().filter_map(|(effect, shader)| {
            let bindings = shader.effect_inputs.bindings;
            let pipelines = [HDR, window].map(|format| {
                let build = |module: &wgpu::ShaderModule| build(gpu, module, bindings, format);
                self.0.custom(gpu, shader, format, build, context.warnings)
            });
            let [Poll::Ready(Some(between)), Poll::Ready(Some(last))] = pipelines else {
                return None;
            };
            Some(ReadyEffect { effect: *effect, bindings, pipelines: [between, last] })
        });
        ready.collect()
    }
}

impl ReadyEffect {
    pub(super) fn draw(
        &self,
        context: &mut FrameContext,
        library: &Library,
        pass: PanePass,
        surfaces: &TextureView,
    ) {
        let (gpu, images) = (context.gpu, loaded(self.effect.shader_textures(), library));
        let pipeline = &self.pipelines[usize::from(pass.output.format != HDR)];
        let textures =
            ShaderTextures::new(gpu, context.cache, self.bindings, images, context.warnings);
        let textures = gpu.bind_at(&pipeline.get_bind_group_layout(1), textures.entries());
        let (uniform, sampler) =
            (pass.uniform(context, self.effect.params()), context.cache.clamped(gpu));
        let [colors, surfaces] = [pass.input, surfaces].map(BindingResource::TextureView);
        let resources = [uniform.binding(), BindingResource::Sampler(&sampler), colors, surfaces];
        let mut encoder = pass.output.begin(context, "effect");
        encoder.set_bind_group(1, &textures, &[]);
        SimpleDraw::fullscreen(gpu, pipeline, resources).draw(&mut encoder);
    }
}

fn build(
    gpu: &Gpu,
    module: &wgpu::ShaderModule,
    bindings: u16,
    format: TextureFormat,
) -> wgpu::RenderPipeline {
    use binding::{SAMPLER, TEXTURE, UNFILTERED, UNIFORM};
    let pane = [UNIFORM, SAMPLER, TEXTURE, UNFILTERED].map(|kind| (ShaderStages::FRAGMENT, kind));
    let groups = [gpu.layout("pane", &pane), gpu.layout_at("effect", layout_entries(bindings))];
    let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: Some("effect"),
        bind_group_layouts: &groups.each_ref().map(Some),
        immediate_size: 0,
    });
    let plain = SimplePipeline::new(module, "effect_fragment", format);
    SimplePipeline { layout: Some(&layout), ..plain }.build(gpu)
}
