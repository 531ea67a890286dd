//! A camera's 3D particles, which are drawn among its blended Batches.

use std::ops::Range;

use foldhash::HashMap;
use kineo_assets::{Library, ShaderFile};
use kineo_stage::Billboards;
use wgpu::{BindingResource, ShaderStages, TextureView};

use crate::gpu::Gpu;
use crate::gpu::descriptors::{HDR, SimplePipeline, binding};
use crate::passes::context::FrameContext;
use crate::pipelines::key::Lighting;
use crate::pipelines::shader_modules::preprocess;
use crate::resources::textures::TextureVariant;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    lighting: Lighting,
    lit: bool,
    soft: bool,
}

pub struct Particles {
    view_layout: wgpu::BindGroupLayout,
    pipelines: HashMap<Key, wgpu::RenderPipeline>,
}

/// One camera's particles, ready to be recorded.
pub struct Prepared {
    pipeline: wgpu::RenderPipeline,
    runs: Vec<(wgpu::BindGroup, Range<u32>)>,
}

impl Particles {
    /// `view_layout` is that of the colour pass's first bind group.
    pub fn new(view_layout: &wgpu::BindGroupLayout) -> Particles {
        Particles { view_layout: view_layout.clone(), pipelines: HashMap::default() }
    }

    /// `distances` are those of what is opaque, which only soft particles need.
    pub fn prepare(
        &mut self,
        context: &mut FrameContext,
        billboards: &Billboards,
        library: &Library,
        lighting: Lighting,
        distances: &TextureView,
    ) -> Option<Prepared> {
        if billboards.runs.is_empty() {
            return None;
        }
        let (gpu, Billboards { lit, soft, .. }) = (context.gpu, billboards);
        let unlit = Lighting { samples: lighting.samples, ..Lighting::default() };
        let lighting = if *lit { Lighting { occluded: false, ..lighting } } else { unlit };
        let key = Key { lighting, lit: *lit, soft: *soft };
        let pipeline =
            self.pipelines.entry(key).or_insert_with(|| build(gpu, &self.view_layout, key));
        let (records, layout) =
            (context.scratch.push(gpu, &billboards.records), pipeline.get_bind_group_layout(1));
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
                let [texture, distances] = [&texture, distances].map(BindingResource::TextureView);
                gpu.bind(&layout, [records.binding(), texture, distances])
            });
            (group.clone(), range.clone())
        });
        Some(Prepared { runs: runs.collect(), pipeline: pipeline.clone() })
    }
}

fn build(gpu: &Gpu, view_layout: &wgpu::BindGroupLayout, key: Key) -> wgpu::RenderPipeline {
    let files = [
        ShaderFile::CONTRACT,
        include_str!("../shaders/view/lens.wgsl"),
        include_str!("../shaders/view/view.wgsl"),
        include_str!("../shaders/lighting/shadows.wgsl"),
        include_str!("../shaders/lighting/probes.wgsl"),
        include_str!("../shaders/lighting/pbr.wgsl"),
        include_str!("../shaders/lighting/particles.wgsl"),
    ];
    let module = gpu.shader("particles", &[&preprocess(&files.concat(), &["PARTICLES"])]);
    let own = [
        (ShaderStages::VERTEX, binding::STORAGE),
        (ShaderStages::FRAGMENT, binding::TEXTURE),
        (ShaderStages::FRAGMENT, binding::UNFILTERED),
    ];
    let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: Some("particles"),
        bind_group_layouts: &[Some(view_layout), Some(&gpu.layout("particles", &own))],
        immediate_size: 0,
    });
    let own = [("LIT", key.lit), ("SOFT", key.soft), ("LEVELLED", false)];
    let own = own.map(|(name, on)| (name, f64::from(u8::from(on))));
    SimplePipeline {
        layout: Some(&layout),
        constants: &[&own[..], &key.lighting.switches()].concat(),
        blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        depth_samples: Some(key.lighting.samples),
        ..SimplePipeline::new(&module, "fragment", HDR)
    }
    .build(gpu)
}

impl Prepared {
    /// Draws those at these places in the order, and returns the draw calls.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, places: Range<u32>) -> usize {
        let first = self.runs.partition_point(|(_, run)| run.end <= places.start);
        let runs = self.runs[first..].iter();
        let runs =
            runs.map(|(group, run)| (group, run.start.max(places.start)..run.end.min(places.end)));
        let mut calls = 0;
        for (group, instances) in runs.take_while(|(_, instances)| !instances.is_empty()) {
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(1, group, &[]);
            pass.draw(0..4, instances);
            calls += 1;
        }
        calls
    }
}
