//! Makes one camera's part of an image transparent. A pass's own clear would take all of the image.

use kineo_stage::Target;
use wgpu::{LoadOp, TextureView};

use crate::gpu::descriptors::SimplePipeline;
use crate::passes::context::FrameContext;

#[derive(Default)]
pub struct ClearPass(Option<wgpu::RenderPipeline>);

impl ClearPass {
    pub fn draw(&mut self, context: &mut FrameContext, image: &TextureView, target: &Target) {
        let pipeline = self.0.get_or_insert_with(|| {
            let files = [
                include_str!("../shaders/view/fullscreen.wgsl"),
                include_str!("../shaders/unlit/clear.wgsl"),
            ];
            let module = context.gpu.shader("clear", &files);
            SimplePipeline::new(&module, "clear", image.texture().format()).build(context.gpu)
        });
        let mut pass = context.begin_color_pass("clear", image, LoadOp::Load);
        let [left, top, width, height] = target.pixels;
        pass.set_scissor_rect(left, top, width, height);
        pass.set_pipeline(pipeline);
        pass.draw(0..3, 0..1);
    }
}
