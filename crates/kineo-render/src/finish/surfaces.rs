//! Gathers the prepasses of all the window's cameras in one texture, for effects to read.

use bytemuck::{Pod, Zeroable};
use kineo_core::Pass;
use kineo_stage::Frame;
use wgpu::{BindingResource, LoadOp, TextureFormat, TextureView};

use crate::finish::WindowCamera;
use crate::gpu::descriptors::{SimpleDraw, texture};
use crate::passes::context::FrameContext;
use crate::post::{Output, OutputPipelines};
use crate::resources::view_uniforms::GpuLens;

/// No normal, and the `NOTHING` of `view/unproject.wgsl`.
const BACKGROUND: wgpu::Color = wgpu::Color { a: 1e9, ..wgpu::Color::BLACK };

/// The `Settings` of `finish/surfaces.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Settings(GpuLens, [f32; 4]);

/// Whether any effect reads them, so that each of the window's cameras needs its prepass.
pub fn are_read(frame: &Frame) -> bool {
    frame.look.effects.iter().any(|(_, shader)| shader.effect_inputs.depth)
}

#[derive(Default)]
pub struct SurfacesPass {
    pipelines: OutputPipelines,
    pub texture: Option<TextureView>,
}

impl SurfacesPass {
    pub fn draw(
        &mut self,
        context: &mut FrameContext,
        cameras: &[WindowCamera],
        size: (u32, u32),
    ) -> TextureView {
        let gpu = context.gpu;
        let create = || gpu.view(&texture("surfaces", size, TextureFormat::Rgba32Float));
        let (all, mut load) = (self.texture.get_or_insert_with(create), LoadOp::Clear(BACKGROUND));
        let files = [
            include_str!("../shaders/view/lens.wgsl"),
            include_str!("../shaders/view/unproject.wgsl"),
            include_str!("../shaders/finish/surfaces.wgsl"),
        ];
        for WindowCamera { view, targets, pixels } in cameras {
            let see_through = [f32::from(view.background_alpha < 1.0); 4];
            let uniform =
                context.uniform(Settings(GpuLens::of(&view.lens, Pass::Color), see_through));
            let prepass = targets.prepass(gpu);
            let [depths, normals] =
                [&prepass.depth, &prepass.normals].map(BindingResource::TextureView);
            let output = Output::new(all, *pixels, std::mem::replace(&mut load, LoadOp::Load));
            let pipeline = self.pipelines.get(gpu, &output, "surfaces", &files);
            let draw = SimpleDraw::fullscreen(gpu, pipeline, [uniform.binding(), depths, normals]);
            output.draw(context, "surfaces", &draw);
        }
        all.clone()
    }
}
