//! The Debug pass: a camera's lines, tested against its depth.

use foldhash::HashMap;
use kineo_core::Pass;
use kineo_stage::CameraView;

use crate::gpu::descriptors::{HDR, SimpleDraw, SimplePipeline};
use crate::passes::context::FrameContext;
use crate::resources::view_uniforms::{GpuLens, rgb};

/// The pipelines, by their samples.
#[derive(Default)]
pub struct Lines(HashMap<u32, wgpu::RenderPipeline>);

impl Lines {
    pub fn prepare(
        &mut self,
        context: &mut FrameContext,
        view: &CameraView,
        samples: u32,
    ) -> Option<SimpleDraw> {
        if view.lines.is_empty() || view.framing.is_some() {
            return None;
        }
        let gpu = context.gpu;
        let pipeline = self.0.entry(samples).or_insert_with(|| {
            let module = gpu.shader(
                "lines",
                &[
                    include_str!("../shaders/view/lens.wgsl"),
                    include_str!("../shaders/unlit/lines.wgsl"),
                ],
            );
            let (blend, topology) =
                (Some(wgpu::BlendState::ALPHA_BLENDING), wgpu::PrimitiveTopology::LineList);
            SimplePipeline {
                blend,
                topology,
                depth_samples: Some(samples),
                ..SimplePipeline::new(&module, "fragment", HDR)
            }
            .build(gpu)
        });
        let ends = view.lines.iter().flat_map(|line| {
            line.ends().map(|end| [end.extend(1.0), rgb(line.color()).extend(line.color().a)])
        });
        let ends: Vec<_> = ends.collect();
        let (lens, list) = (
            context.uniform(GpuLens::of(&view.lens, Pass::Debug)),
            context.scratch.push(gpu, &ends),
        );
        let bindings =
            gpu.bind(&pipeline.get_bind_group_layout(0), [lens.binding(), list.binding()]);
        Some(SimpleDraw { pipeline: pipeline.clone(), bindings, vertices: ends.len() as u32 })
    }
}
