//! The tone map: exposes linear light, adds the bloom, and fits the sum to the display.

use foldhash::HashMap;
use glam::{Vec3, Vec4, vec4};
use kineo_stage::{CameraView, Frame};
use wgpu::BindingResource;

use crate::gpu::Gpu;
use crate::gpu::descriptors::{SimpleDraw, SimplePipeline};
use crate::passes::context::FrameContext;
use crate::post::{Effect, Needs, PostCamera, PostTextures};
use crate::resources::view_uniforms::{linear_clear_color, rgb};

pub struct ToneMap {
    module: wgpu::ShaderModule,
    pipelines: HashMap<Key, wgpu::RenderPipeline>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    format: wgpu::TextureFormat,
    blend: Option<wgpu::BlendState>,
    curve: u8,
    bloom: bool,
    transparent: bool,
}

/// The number that `post/tone_curves.wgsl` knows a tone map by.
pub fn curve_index(tone_map: kineo_core::ToneMap) -> u8 {
    match tone_map {
        kineo_core::ToneMap::None => 0,
        kineo_core::ToneMap::Aces => 2,
        kineo_core::ToneMap::Agx => 3,
        _ => 1,
    }
}

impl ToneMap {
    pub fn new(gpu: &Gpu) -> ToneMap {
        let files = [
            include_str!("../shaders/view/fullscreen.wgsl"),
            include_str!("../shaders/post/tone_curves.wgsl"),
            include_str!("../shaders/post/tone_map.wgsl"),
        ];
        ToneMap { module: gpu.shader("tone map", &files), pipelines: HashMap::default() }
    }

    fn pipeline(&mut self, gpu: &Gpu, key: Key) -> &wgpu::RenderPipeline {
        self.pipelines.entry(key).or_insert_with(|| {
            let constants = &[
                ("CURVE", key.curve),
                ("BLOOM", key.bloom.into()),
                ("TRANSPARENT", key.transparent.into()),
            ]
            .map(|(name, value)| (name, f64::from(value)));
            let plain = SimplePipeline::new(&self.module, "tone_map", key.format);
            SimplePipeline { constants, blend: key.blend, ..plain }.build(gpu)
        })
    }
}

impl Effect for ToneMap {
    fn needs(&self, _: &Frame, _: &CameraView) -> Option<Needs> {
        Some(Needs::default())
    }

    fn apply(
        &mut self,
        context: &mut FrameContext,
        camera: &PostCamera,
        input: PostTextures,
    ) -> PostTextures {
        let (gpu, settings, view) = (context.gpu, &camera.frame.look, camera.view);
        let (output, alpha) = (camera.output(gpu, &input), view.background_alpha);
        let key = Key {
            format: output.format,
            blend: output.blend,
            curve: curve_index(settings.tone_map),
            bloom: input.bloom.is_some(),
            transparent: alpha < 1.0,
        };
        // The colour pass leaves out a 2D camera's clear colour, which is shown as it is.
        let (mapped_clear, exact_clear) = match view.framing {
            Some(_) => (Vec4::ZERO, rgb(settings.clear_color).min(Vec3::ONE).extend(1.0) * alpha),
            None => (linear_clear_color(settings, view), Vec4::ZERO),
        };
        let white = || context.cache.white.clone();
        let (bloom, strength) = input.bloom.unwrap_or_else(|| (white(), 0.0));
        let (color, gain) =
            input.color.map_or_else(|| (white(), mapped_clear), |color| (color, Vec4::ONE));
        let to_image = view.target.as_ref().is_some_and(|target| target.image.is_some())
            && settings.background_alpha() < 1.0;
        let uniform = context.uniform([
            gain * Vec3::splat(settings.exposure).extend(1.0),
            exact_clear,
            vec4(strength, to_image.into(), 0.0, 0.0),
        ]);
        let sampler = context.cache.clamped(gpu);
        let resources = [
            uniform.binding(),
            BindingResource::Sampler(&sampler),
            BindingResource::TextureView(&color),
            BindingResource::TextureView(&bloom),
        ];
        let draw = SimpleDraw::fullscreen(gpu, self.pipeline(gpu, key), resources);
        PostTextures { color: Some(output.draw(context, "tone map", &draw)), bloom: None }
    }
}
