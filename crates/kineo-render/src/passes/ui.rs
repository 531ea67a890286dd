//! Draws the UI's quads over all that the cameras have drawn.

use foldhash::HashMap;
use kineo_ui::{Atlas, AtlasState, Canvas, Quad, Run};
use wgpu::{BindingResource, BufferUsages, TextureFormat, TextureUsages, TextureView};

use crate::gpu::Gpu;
use crate::gpu::descriptors::{SimplePipeline, start_warm_up, texture};
use crate::passes::context::FrameContext;
use crate::resources::buffers::GrowableBuffer;
use crate::resources::textures::TextureVariant;

const ATLAS: TextureFormat = TextureFormat::Rgba8UnormSrgb;

/// The GPU's copy of a Canvas.
pub struct UiPass {
    pipelines: HashMap<TextureFormat, wgpu::RenderPipeline>,
    quads: GrowableBuffer,
    revision: Option<u64>,
    glyphs: GlyphAtlas,
}

/// The GPU's copy of an Atlas, and the state that it was taken at.
#[derive(Default)]
pub struct GlyphAtlas(Option<(TextureView, AtlasState)>);

impl UiPass {
    pub fn new(gpu: &Gpu) -> UiPass {
        let quads = GrowableBuffer::new(gpu, "quads", BufferUsages::VERTEX);
        UiPass {
            pipelines: HashMap::default(),
            quads,
            revision: None,
            glyphs: GlyphAtlas::default(),
        }
    }

    pub fn draw(&mut self, context: &mut FrameContext, canvas: &Canvas, output: &TextureView) {
        if canvas.quads.is_empty() {
            return;
        }
        let gpu = context.gpu;
        if self.revision.replace(canvas.revision) != Some(canvas.revision) {
            context.counts.uploaded += self.quads.fill(gpu, &canvas.quads);
        }
        let atlas = self.glyphs.view(context, &canvas.atlas);
        context.counts.draw_calls += canvas.runs.len();
        self.record(context, &canvas.runs, &atlas, output, |_| {});
    }

    /// Draws whichever quad comes first, to no pixel.
    pub fn warm_up(&mut self, context: &mut FrameContext, output: &TextureView) {
        let atlas = context.gpu.view(&texture("glyphs", (1, 1), ATLAS));
        self.record(context, &[Run { quads: 0..1, image: None }], &atlas, output, start_warm_up);
    }

    fn record(
        &mut self,
        context: &mut FrameContext,
        runs: &[Run],
        atlas: &TextureView,
        output: &TextureView,
        start: fn(&mut wgpu::RenderPass),
    ) {
        let gpu = context.gpu;
        let format = output.texture().format().add_srgb_suffix();
        let pipeline = self.pipelines.entry(format).or_insert_with(|| {
            let module = gpu.shader("ui", &[include_str!("../shaders/unlit/ui.wgsl")]);
            let attributes = &wgpu::vertex_attr_array![
                0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32x4, 6 => Float32x4,
                4 => Float32x2, 5 => Uint32
            ];
            let step_mode = wgpu::VertexStepMode::Instance;
            let buffer = Some(wgpu::VertexBufferLayout {
                array_stride: size_of::<Quad>() as u64,
                step_mode,
                attributes,
            });
            let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
            SimplePipeline { buffer, blend, ..SimplePipeline::new(&module, "fragment", format) }
                .build(gpu)
        });

        let (layout, sampler) = (pipeline.get_bind_group_layout(0), context.cache.clamped(gpu));
        let size = [output.texture().width() as f32, output.texture().height() as f32];
        let runs = runs.iter().map(|run| {
            let (image, (width, height)) = match &run.image {
                Some(image) => (
                    context.cache.texture(
                        gpu,
                        image,
                        TextureVariant::Premultiplied,
                        context.warnings,
                    ),
                    image.size,
                ),
                None => (context.cache.white.clone(), (1, 1)),
            };
            let uniform = context.uniform([size[0], size[1], width as f32, height as f32]);
            let views = [atlas, &image].map(BindingResource::TextureView);
            (
                gpu.bind(
                    &layout,
                    [uniform.binding(), BindingResource::Sampler(&sampler)]
                        .into_iter()
                        .chain(views),
                ),
                run.quads.clone(),
            )
        });
        let runs: Vec<_> = runs.collect();
        let mut pass = context.begin_color_pass("ui", output, wgpu::LoadOp::Load);
        start(&mut pass);
        pass.set_pipeline(pipeline);
        pass.set_vertex_buffer(0, self.quads.buffer.slice(..));
        let held = (self.quads.buffer.size() / size_of::<Quad>() as u64) as u32;
        for (bindings, quads) in runs {
            pass.set_bind_group(0, &bindings, &[]);
            pass.draw(0..4, quads.start.min(held)..quads.end.min(held));
        }
    }
}

impl GlyphAtlas {
    pub fn view(&mut self, context: &mut FrameContext, atlas: &Atlas) -> TextureView {
        let (gpu, side) = (context.gpu, atlas.side);
        if side == 0 {
            return context.cache.white.clone();
        }
        let (view, rows) = match self.0.take() {
            Some((view, state)) if view.texture().width() == side => {
                (view, atlas.rows_since(&state))
            }
            _ => {
                let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
                let descriptor = texture("glyphs", (side, side), ATLAS);
                (gpu.view(&wgpu::TextureDescriptor { usage, ..descriptor }), 0..side)
            }
        };
        if !rows.is_empty() {
            let pixels = &atlas.pixels[(rows.start * side) as usize..(rows.end * side) as usize];
            let origin = wgpu::Origin3d { y: rows.start, ..wgpu::Origin3d::ZERO };
            gpu.queue.write_texture(
                wgpu::TexelCopyTextureInfo { origin, ..view.texture().as_image_copy() },
                pixels.as_flattened(),
                wgpu::TexelCopyBufferLayout { bytes_per_row: Some(side * 4), ..Default::default() },
                wgpu::Extent3d { height: rows.end - rows.start, ..view.texture().size() },
            );
            context.counts.uploaded += size_of_val(pixels) as u64;
        }
        self.0.insert((view, atlas.state())).0.clone()
    }
}
