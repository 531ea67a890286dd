//! A camera's 3D particles, mixed into its colour pass after all else.

use std::ops::Range;

use foldhash::HashMap;
use kineo_assets::Library;
use kineo_stage::Billboards;
use wgpu::BindingResource;

use crate::gpu::descriptors::{HDR, SimplePipeline};
use crate::passes::context::FrameContext;
use crate::resources::buffers::ScratchSlice;
use crate::resources::textures::TextureVariant;

/// The pipelines, by their samples.
#[derive(Default)]
pub struct Particles(HashMap<u32, wgpu::RenderPipeline>);

/// One camera's particles, ready to be recorded.
pub struct Prepared {
    pipeline: wgpu::RenderPipeline,
    runs: Vec<(wgpu::BindGroup, Range<u32>)>,
}

impl Particles {
    /// `uniform` is the camera's `View`.
    pub fn prepare(
        &mut self,
        context: &mut FrameContext,
        billboards: &Billboards,
        uniform: &ScratchSlice,
        library: &Library,
        samples: u32,
    ) -> Option<Prepared> {
        if billboards.runs.is_empty() {
            return None;
        }
        let gpu = context.gpu;
        let pipeline = self.0.entry(samples).or_insert_with(|| {
            let files = [
                include_str!("../shaders/view/lens.wgsl"),
                include_str!("../shaders/view/view.wgsl"),
                include_str!("../shaders/unlit/particles.wgsl"),
            ];
            let module = gpu.shader("particles", &files);
            SimplePipeline {
                blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                depth_samples: Some(samples),
                ..SimplePipeline::new(&module, "fragment", HDR)
            }
            .build(gpu)
        });
        let records = context.scratch.push(gpu, &billboards.records);
        let (layout, sampler) = (pipeline.get_bind_group_layout(0), context.cache.clamped(gpu));
        let mut groups = HashMap::default();
        let runs = billboards.runs.iter().map(|(image, range)| {
            let group = groups.entry(*image).or_insert_with(|| {
                let texture = match image.and_then(|image| library.image(image)) {
                    Some(image) => context.cache.texture(
                        gpu,
                        image,
                        TextureVariant::Premultiplied,
                        context.warnings,
                    ),
                    None => context.cache.white.clone(),
                };
                let entries = [
                    (0, uniform.binding()),
                    (9, BindingResource::Sampler(&sampler)),
                    (11, records.binding()),
                    (12, BindingResource::TextureView(&texture)),
                ];
                gpu.bind_at(&layout, entries)
            });
            (group.clone(), range.clone())
        });
        Some(Prepared { runs: runs.collect(), pipeline: pipeline.clone() })
    }
}

impl Prepared {
    /// Returns the draw calls.
    pub fn draw(&self, pass: &mut wgpu::RenderPass) -> usize {
        pass.set_pipeline(&self.pipeline);
        for (group, instances) in &self.runs {
            pass.set_bind_group(0, group, &[]);
            pass.draw(0..4, instances.clone());
        }
        self.runs.len()
    }
}
