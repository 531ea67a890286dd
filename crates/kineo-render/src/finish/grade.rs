//! The lookup table and the vignette, in one pass. With neither, it copies its input.

use glam::{Vec4, vec4};
use wgpu::BindingResource;

use crate::finish::PanePass;
use crate::gpu::descriptors::SimpleDraw;
use crate::passes::context::FrameContext;
use crate::post::OutputPipelines;
use crate::resources::textures::TextureVariant;
use crate::resources::view_uniforms::rgb;

#[derive(Default)]
pub struct GradePass(OutputPipelines);

impl GradePass {
    pub(super) fn draw(&mut self, context: &mut FrameContext, pass: PanePass) {
        let (gpu, look) = (context.gpu, &pass.frame.look);
        let (mut params, mut lut) = ([Vec4::ZERO; 4], context.cache.white.clone());
        if let Some(grading) = &look.grading {
            params[0] = vec4(grading.side as f32, grading.strength, 0.0, 0.0);
            lut = context.cache.texture(
                gpu,
                &grading.lut,
                TextureVariant::Original,
                context.warnings,
            );
        }
        if let Some(vignette) = look.vignette {
            params[1] = rgb(vignette.color()).extend(vignette.strength().min(1.0));
            params[2].x = vignette.start().clamp(0.0, 0.999);
        }
        let files = [
            include_str!("../shaders/view/lens.wgsl"),
            include_str!("../shaders/finish/pane.wgsl"),
            include_str!("../shaders/finish/grade.wgsl"),
        ];
        let (uniform, sampler) = (pass.uniform(context, params), context.cache.clamped(gpu));
        let [colors, lut] = [pass.input, &lut].map(BindingResource::TextureView);
        let resources = [uniform.binding(), BindingResource::Sampler(&sampler), colors, lut];
        let pipeline = self.0.get(gpu, &pass.output, "grade", &files);
        pass.output.draw(context, "grade", &SimpleDraw::fullscreen(gpu, pipeline, resources));
    }
}
