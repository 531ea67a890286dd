//! Works out from the prepass how much ambient light reaches each pixel, for the colour pass.

use bytemuck::{Pod, Zeroable};
use kineo_core::{AmbientOcclusion, Pass};
use kineo_stage::Lens;
use wgpu::{BindingResource, LoadOp, RenderPipeline, TextureFormat, TextureView};

use crate::gpu::descriptors::{SimpleDraw, SimplePipeline, texture};
use crate::passes::context::FrameContext;
use crate::resources::targets::CameraTargets;
use crate::resources::view_uniforms::GpuLens;

const SHARES: TextureFormat = TextureFormat::R8Unorm;

/// The `Settings` of `post/ambient_occlusion.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Settings(GpuLens, [f32; 4]);

/// The pipelines that measure and blur.
#[derive(Default)]
pub struct AmbientOcclusionPass(Option<[RenderPipeline; 2]>);

impl AmbientOcclusionPass {
    pub fn draw(
        &mut self,
        context: &mut FrameContext,
        settings: AmbientOcclusion,
        lens: &Lens,
        targets: &CameraTargets,
    ) -> TextureView {
        let gpu = context.gpu;
        let [measure, blur] = &*self.0.get_or_insert_with(|| {
            let files = [
                include_str!("../shaders/view/fullscreen.wgsl"),
                include_str!("../shaders/view/lens.wgsl"),
                include_str!("../shaders/view/unproject.wgsl"),
                include_str!("../shaders/post/ambient_occlusion.wgsl"),
            ];
            let module = gpu.shader("ambient occlusion", &files);
            ["measure", "blur"].map(|entry| SimplePipeline::new(&module, entry, SHARES).build(gpu))
        });
        let label = "ambient occlusion";
        let shares = targets.effect_textures(label, || {
            Vec::from([(); 2].map(|()| gpu.view(&texture(label, targets.size, SHARES))))
        });
        let numbers = [settings.radius(), settings.strength(), 0.0, 0.0];
        let uniform = context.uniform(Settings(GpuLens::of(lens, Pass::Color), numbers));
        let prepass = targets.prepass(gpu);
        let passes = [(measure, None, &shares[0]), (blur, Some(&shares[0]), &shares[1])];
        for (pipeline, noisy, output) in passes {
            let views = [&prepass.depth, &prepass.normals].into_iter().chain(noisy);
            let resources =
                [uniform.binding()].into_iter().chain(views.map(BindingResource::TextureView));
            let clear = LoadOp::Clear(wgpu::Color::WHITE);
            SimpleDraw::fullscreen(gpu, pipeline, resources)
                .draw(&mut context.begin_color_pass(label, output, clear));
        }
        shares[1].clone()
    }
}
