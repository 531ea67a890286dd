//! Turns a camera's linear light into the picture: exposure, bloom and the tone map.

use foldhash::HashMap;
use glam::{Vec3, Vec4, vec4};
use kineo_core::{Bloom, ToneMap};
use kineo_stage::{PostSettings, Target};
use wgpu::{BindingResource, LoadOp, TextureFormat, TextureView};

use crate::gpu::Gpu;
use crate::gpu::descriptors::{HDR, Recording, Simple, texture};
use crate::passes::color::Targets;
use crate::resources::view_uniforms::rgb;

/// The pipelines of the last pass, and the textures of the bloom.
pub struct PostProcess {
    module: wgpu::ShaderModule,
    tone_maps: HashMap<Key, (wgpu::RenderPipeline, wgpu::BindGroupLayout)>,
    /// Makes part of a camera's image transparent.
    eraser: Option<wgpu::RenderPipeline>,
    /// Pick out what is bright, shrink, and spread.
    blurs: Option<[wgpu::RenderPipeline; 3]>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    format: TextureFormat,
    curve: u8,
    bloom: bool,
    transparent: bool,
}

/// Ever smaller copies of the bright parts of a picture of `size`.
fn bloom_chain(gpu: &Gpu, (width, height): (u32, u32)) -> Vec<TextureView> {
    // The smallest is 8 to 16 texels tall, so the glow is as wide at every resolution.
    let levels = height.ilog2().saturating_sub(3).max(1);
    (1..=levels)
        .map(|level| {
            gpu.view(&texture("bloom", ((width >> level).max(1), (height >> level).max(1)), HDR))
        })
        .collect()
}

/// The number that `curves.wgsl` knows a tone map by.
pub fn curve_of(tone_map: ToneMap) -> u8 {
    match tone_map {
        ToneMap::None => 0,
        ToneMap::Aces => 2,
        ToneMap::Agx => 3,
        _ => 1,
    }
}

/// The clear colour as light, multiplied by its alpha.
pub fn clear_light(look: &PostSettings) -> Vec4 {
    rgb(look.clear_color).min(Vec3::splat(6e4)).extend(1.0) * look.background_alpha()
}

/// What a camera's picture is made from.
#[derive(Clone, Copy)]
pub struct Light<'a> {
    /// `None` if it has seen only the clear colour.
    pub targets: Option<&'a Targets>,
    /// Whether the clear colour was left out of them, to be shown without the tone map.
    pub exact_clear: bool,
}

impl PostProcess {
    pub fn new(gpu: &Gpu) -> PostProcess {
        let module = gpu.shader(
            "finish",
            &[
                include_str!("../shaders/screen.wgsl"),
                include_str!("../shaders/curves.wgsl"),
                include_str!("../shaders/tone_map.wgsl"),
            ],
        );
        PostProcess { module, tone_maps: HashMap::default(), eraser: None, blurs: None }
    }

    /// Makes the pixels of a camera's image that `target` names transparent.
    pub fn erase(&mut self, recording: &mut Recording, picture: &TextureView, target: &Target) {
        let pipeline = self.eraser.get_or_insert_with(|| {
            Simple::new(&self.module, "erase", picture.texture().format()).build(recording.gpu)
        });
        let mut pass = recording.flat_pass("erase", picture, LoadOp::Load);
        let [left, top, width, height] = target.pixels;
        pass.set_scissor_rect(left, top, width, height);
        pass.set_pipeline(pipeline);
        pass.draw(0..3, 0..1);
    }

    /// Draws over the pixels of `picture` that `target` names.
    pub fn draw(
        &mut self,
        recording: &mut Recording,
        look: &PostSettings,
        Light { targets, exact_clear }: Light,
        picture: &TextureView,
        target: &Target,
        load: LoadOp<wgpu::Color>,
    ) {
        let gpu = recording.gpu;
        let glow = look
            .bloom
            .filter(|bloom| bloom.strength() > 0.0)
            .zip(targets)
            .map(|(bloom, targets)| self.bloom(recording, bloom, look.exposure, targets));
        let alpha = look.background_alpha();
        let key = Key {
            format: picture.texture().format().add_srgb_suffix(),
            curve: curve_of(look.tone_map),
            bloom: glow.is_some(),
            transparent: alpha < 1.0,
        };
        let (pipeline, layout) = self.tone_maps.entry(key).or_insert_with(|| {
            let constants = &[
                ("CURVE", key.curve),
                ("BLOOM", key.bloom.into()),
                ("TRANSPARENT", key.transparent.into()),
            ]
            .map(|(name, value)| (name, f64::from(value)));
            let blend = key.transparent.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
            let pipeline =
                Simple { constants, blend, ..Simple::new(&self.module, "tone_map", key.format) }
                    .build(gpu);
            let layout = pipeline.get_bind_group_layout(0);
            (pipeline, layout)
        });
        let (glow, strength) = glow.unwrap_or_else(|| (recording.store.white.clone(), 0.0));
        let (through, behind) = match exact_clear {
            true => (Vec4::ZERO, rgb(look.clear_color).min(Vec3::ONE).extend(1.0) * alpha),
            false => (clear_light(look), Vec4::ZERO),
        };
        let (light, gain) = match targets {
            Some(targets) => (targets.color.clone(), Vec4::ONE),
            None => (recording.store.white.clone(), through),
        };
        let settings = [
            gain * Vec3::splat(look.exposure).extend(1.0),
            behind,
            vec4(strength, target.image.is_some().into(), 0.0, 0.0),
        ];
        let (uniform, sampler) = (recording.uniform(settings), recording.store.clamped(gpu));
        let views = [&light, &glow].map(BindingResource::TextureView);
        let bindings = gpu.bind(
            layout,
            [uniform.binding(), BindingResource::Sampler(&sampler)].into_iter().chain(views),
        );
        let mut pass = recording.flat_pass("tone map", picture, load);
        let [left, top, width, height] = target.pixels.map(|pixels| pixels as f32);
        pass.set_viewport(left, top, width, height, 0.0, 1.0);
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass.draw(0..3, 0..1);
    }

    /// Returns the sum of the chain's levels, and what to multiply it by.
    fn bloom(
        &mut self,
        recording: &mut Recording,
        bloom: Bloom,
        exposure: f32,
        targets: &Targets,
    ) -> (TextureView, f32) {
        let gpu = recording.gpu;
        let [pick, shrink, spread] = self.blurs.get_or_insert_with(|| {
            let module = gpu.shader(
                "bloom",
                &[include_str!("../shaders/screen.wgsl"), include_str!("../shaders/bloom.wgsl")],
            );
            let add = wgpu::BlendComponent {
                dst_factor: wgpu::BlendFactor::One,
                ..wgpu::BlendComponent::REPLACE
            };
            [
                ("pick", None),
                ("shrink", None),
                ("spread", Some(wgpu::BlendState { color: add, alpha: add })),
            ]
            .map(|(entry, blend)| Simple { blend, ..Simple::new(&module, entry, HDR) }.build(gpu))
        });
        let chain = targets.bloom.get_or_init(|| bloom_chain(gpu, targets.size));
        let (uniform, sampler) = (
            recording.uniform([exposure, bloom.threshold().max(0.0), 0.0, 0.0]),
            recording.store.clamped(gpu),
        );
        let mut blur = |pipeline: &wgpu::RenderPipeline,
                        from: &TextureView,
                        to: &TextureView,
                        load| {
            let resources =
                [BindingResource::Sampler(&sampler), BindingResource::TextureView(from)];
            let settings = (pipeline == pick).then(|| uniform.binding());
            let bindings =
                gpu.bind(&pipeline.get_bind_group_layout(0), resources.into_iter().chain(settings));
            let mut pass = recording.flat_pass("bloom", to, load);
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &bindings, &[]);
            pass.draw(0..3, 0..1);
        };
        let clear = LoadOp::Clear(wgpu::Color::BLACK);
        blur(pick, &targets.color, &chain[0], clear);
        chain.windows(2).for_each(|pair| blur(shrink, &pair[0], &pair[1], clear));
        chain.windows(2).rev().for_each(|pair| blur(spread, &pair[1], &pair[0], LoadOp::Load));
        (chain[0].clone(), bloom.strength() / chain.len() as f32)
    }
}
