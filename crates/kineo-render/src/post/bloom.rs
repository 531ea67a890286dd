//! Bloom: blurs what is bright, for the tone map to add.

use kineo_stage::{CameraView, Frame};
use wgpu::{BindingResource, LoadOp, RenderPipeline, TextureView};

use crate::gpu::Gpu;
use crate::gpu::descriptors::{HDR, SimpleDraw, SimplePipeline, texture};
use crate::passes::context::FrameContext;
use crate::post::{Effect, Needs, PostCamera, PostTextures};

/// The pipelines that prefilter, downsample and upsample.
#[derive(Default)]
pub struct Bloom(Option<[RenderPipeline; 3]>);

impl Effect for Bloom {
    fn needs(&self, frame: &Frame, view: &CameraView) -> Option<Needs> {
        // A bright clear colour glows too, but a 2D camera shows its own exactly.
        let color = view.framing.is_none() && !view.camera.is_overlay();
        frame.look.bloom.map(|_| Needs { color, ..Needs::default() })
    }

    fn apply(
        &mut self,
        context: &mut FrameContext,
        camera: &PostCamera,
        input: PostTextures,
    ) -> PostTextures {
        let (gpu, settings, targets) = (context.gpu, &camera.frame.look, camera.targets);
        let bloom = settings.bloom.filter(|bloom| bloom.strength() > 0.0);
        let (Some(bloom), Some(color)) = (bloom, &input.color) else { return input };
        let [prefilter, downsample, upsample] = &*self.0.get_or_insert_with(|| pipelines(gpu));
        let chain = targets.effect_textures("bloom", || mip_chain(gpu, targets.size));
        let uniform = context.uniform([settings.exposure, bloom.threshold().max(0.0), 0.0, 0.0]);
        let sampler = context.cache.clamped(gpu);
        let mut blur = |pipeline: &RenderPipeline, from: &TextureView, to: &TextureView, load| {
            let resources =
                [BindingResource::Sampler(&sampler), BindingResource::TextureView(from)];
            let uniform = (pipeline == prefilter).then(|| uniform.binding());
            SimpleDraw::fullscreen(gpu, pipeline, resources.into_iter().chain(uniform))
                .draw(&mut context.begin_color_pass("bloom", to, load));
        };
        let clear = LoadOp::Clear(wgpu::Color::BLACK);
        blur(prefilter, color, &chain[0], clear);
        chain.windows(2).for_each(|pair| blur(downsample, &pair[0], &pair[1], clear));
        chain.windows(2).rev().for_each(|pair| blur(upsample, &pair[1], &pair[0], LoadOp::Load));
        let strength = bloom.strength() / chain.len() as f32;
        PostTextures { bloom: Some((chain[0].clone(), strength)), ..input }
    }
}

fn pipelines(gpu: &Gpu) -> [RenderPipeline; 3] {
    let files = [
        include_str!("../shaders/view/fullscreen.wgsl"),
        include_str!("../shaders/post/bloom.wgsl"),
    ];
    let module = gpu.shader("bloom", &files);
    let add = wgpu::BlendComponent {
        dst_factor: wgpu::BlendFactor::One,
        ..wgpu::BlendComponent::REPLACE
    };
    let add = Some(wgpu::BlendState { color: add, alpha: add });
    [("prefilter", None), ("downsample", None), ("upsample", add)].map(|(entry, blend)| {
        SimplePipeline { blend, ..SimplePipeline::new(&module, entry, HDR) }.build(gpu)
    })
}

/// Textures of half this size, a quarter, and so on.
fn mip_chain(gpu: &Gpu, (width, height): (u32, u32)) -> Vec<TextureView> {
    // The smallest is 8 to 16 texels tall, so the glow is as wide at every resolution.
    let levels = height.ilog2().saturating_sub(3).max(1);
    let size = |level: u32| ((width >> level).max(1), (height >> level).max(1));
    (1..=levels).map(|level| gpu.view(&texture("bloom", size(level), HDR))).collect()
}
