//! Turns a camera's linear light into the picture: exposure, bloom and the tone map.

use foldhash::HashMap;
use glam::Vec3;
use kineo_core::{Bloom, ToneMap};
use kineo_stage::Look;
use wgpu::{BindingResource, LoadOp, TextureFormat, TextureView};

use crate::color::Targets;
use crate::gpu::Gpu;
use crate::passes::{HDR, Recording, Simple, texture};
use crate::view::rgb;

/// The pipelines of the last pass, and the textures of the bloom.
pub struct Finish {
    module: wgpu::ShaderModule,
    /// By the picture's format, the tone map's number and whether there is bloom.
    tone_maps: HashMap<(TextureFormat, u8, bool), (wgpu::RenderPipeline, wgpu::BindGroupLayout)>,
    /// Pick out what is bright, shrink, and spread.
    blurs: Option<[wgpu::RenderPipeline; 3]>,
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

/// What a camera's picture is made from.
#[derive(Clone, Copy)]
pub struct Light<'a> {
    /// `None` if it has seen only the clear colour.
    pub targets: Option<&'a Targets>,
    /// Whether the clear colour was left out of them, to be shown without the tone map.
    pub exact_clear: bool,
}

impl Finish {
    pub fn new(gpu: &Gpu) -> Finish {
        let module = gpu.shader(
            "finish",
            &[
                include_str!("shaders/screen.wgsl"),
                include_str!("shaders/curves.wgsl"),
                include_str!("shaders/tone_map.wgsl"),
            ],
        );
        Finish { module, tone_maps: HashMap::default(), blurs: None }
    }

    /// Writes to `pixels` of `picture`: left, top, width and height.
    pub fn draw(
        &mut self,
        recording: &mut Recording,
        look: &Look,
        Light { targets, exact_clear }: Light,
        picture: &TextureView,
        pixels: [u32; 4],
        load: LoadOp<wgpu::Color>,
    ) {
        let gpu = recording.gpu;
        let glow = look
            .bloom
            .filter(|bloom| bloom.strength() > 0.0)
            .zip(targets)
            .map(|(bloom, targets)| self.bloom(recording, bloom, look.exposure, targets));
        let curve = curve_of(look.tone_map);
        let format = picture.texture().format().add_srgb_suffix();
        let (pipeline, layout) =
            self.tone_maps.entry((format, curve, glow.is_some())).or_insert_with(|| {
                let constants =
                    &[("CURVE", f64::from(curve)), ("BLOOM", f64::from(u8::from(glow.is_some())))];
                let pipeline =
                    Simple { constants, ..Simple::new(&self.module, "tone_map", format) }
                        .build(gpu);
                let layout = pipeline.get_bind_group_layout(0);
                (pipeline, layout)
            });
        let (glow, strength) = glow.unwrap_or_else(|| (recording.store.white.clone(), 0.0));
        let clear = rgb(look.clear_color).min(Vec3::splat(6e4));
        let (through, behind) = if exact_clear { (Vec3::ZERO, clear) } else { (clear, Vec3::ZERO) };
        let (light, gain) = match targets {
            Some(targets) => (targets.color.clone(), Vec3::ONE),
            None => (recording.store.white.clone(), through),
        };
        let settings =
            [(gain * look.exposure).extend(strength), behind.extend(targets.is_some().into())];
        let (uniform, sampler) = (recording.uniform(settings), recording.store.clamped(gpu));
        let views = [&light, &glow].map(BindingResource::TextureView);
        let bindings = gpu.bind(
            layout,
            [uniform.binding(), BindingResource::Sampler(&sampler)].into_iter().chain(views),
        );
        let mut pass = recording.flat_pass("tone map", picture, load);
        let [left, top, width, height] = pixels.map(|pixels| pixels as f32);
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
                &[include_str!("shaders/screen.wgsl"), include_str!("shaders/bloom.wgsl")],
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
