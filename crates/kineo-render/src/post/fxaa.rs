//! FXAA: smooths the edges of the tone-mapped picture, before any Sprite is drawn over it.

use kineo_stage::{CameraView, Frame};
use wgpu::BindingResource;

use crate::gpu::descriptors::SimpleDraw;
use crate::passes::context::FrameContext;
use crate::post::{Effect, Needs, OutputPipelines, PostCamera, PostTextures};

#[derive(Default)]
pub struct Fxaa(OutputPipelines);

impl Effect for Fxaa {
    fn needs(&self, frame: &Frame, view: &CameraView) -> Option<Needs> {
        (frame.look.quality.fxaa() && view.sees_3d()).then(Needs::default)
    }

    fn apply(
        &mut self,
        context: &mut FrameContext,
        camera: &PostCamera,
        input: PostTextures,
    ) -> PostTextures {
        let (gpu, Some(color)) = (context.gpu, &input.color) else { return input };
        let (output, sampler) = (camera.output(gpu, &input), context.cache.clamped(gpu));
        let pipeline =
            self.0.get(gpu, &output, "fxaa", &[include_str!("../shaders/post/fxaa.wgsl")]);
        let resources = [BindingResource::Sampler(&sampler), BindingResource::TextureView(color)];
        let draw = SimpleDraw::fullscreen(gpu, pipeline, resources);
        PostTextures { color: Some(output.draw(context, "fxaa", &draw)), ..input }
    }
}
