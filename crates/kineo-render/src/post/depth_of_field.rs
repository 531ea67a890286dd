//! Depth of field: blurs linear light by its distance.

use bytemuck::{Pod, Zeroable};
use kineo_stage::{CameraView, Frame};
use wgpu::BindingResource;

use crate::gpu::descriptors::SimpleDraw;
use crate::passes::context::FrameContext;
use crate::post::{Effect, Needs, OutputPipelines, PostCamera, PostTextures};

const MOST_BLUR: f32 = 0.05;

/// The `Settings` of `post/depth_of_field.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Settings {
    focus: f32,
    range: f32,
    blur: f32,
    samples: u32,
}

#[derive(Default)]
pub struct DepthOfField(OutputPipelines);

impl Effect for DepthOfField {
    fn needs(&self, frame: &Frame, view: &CameraView) -> Option<Needs> {
        // The focus is that of the player's eye, so a map and what the player holds stay sharp.
        let is_eye = view.camera.image().is_none() && !view.camera.is_overlay();
        let runs = frame.look.depth_of_field.is_some() && is_eye && view.framing.is_none();
        runs.then_some(Needs { color: true, distances: true, prepass: false })
    }

    fn apply(
        &mut self,
        context: &mut FrameContext,
        camera: &PostCamera,
        input: PostTextures,
    ) -> PostTextures {
        let (gpu, targets) = (context.gpu, camera.targets);
        let (Some(settings), Some(color)) = (camera.frame.look.depth_of_field, &input.color) else {
            return input;
        };
        let blur = settings.blur().min(MOST_BLUR) * targets.size.1 as f32;
        let uniform = context.uniform(Settings {
            focus: settings.focus().max(0.0),
            range: settings.range().max(0.0),
            blur,
            samples: (3.0 * blur * blur).clamp(24.0, 128.0) as u32,
        });
        let files = [include_str!("../shaders/post/depth_of_field.wgsl")];
        let output = camera.output(gpu, &input);
        let pipeline = self.0.get(gpu, &output, "depth_of_field", &files);
        let [depths, colors] = [targets.distances(gpu), color].map(BindingResource::TextureView);
        let draw = SimpleDraw::fullscreen(gpu, pipeline, [uniform.binding(), depths, colors]);
        PostTextures { color: Some(output.draw(context, "depth of field", &draw)), ..input }
    }
}
