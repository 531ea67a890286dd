//! Draws egui's output over the finished picture.

use egui::{ClippedPrimitive, Context, FullOutput, TexturesDelta};
use egui_wgpu::{Renderer, RendererOptions, ScreenDescriptor};
use kineo_render::Finished;

/// What egui has made for a frame, and its renderer.
#[derive(Default)]
pub struct Painter {
    /// With the device and the format that it was made for.
    renderer: Option<(Renderer, wgpu::Device, wgpu::TextureFormat)>,
    is_lost: bool,
    /// Kept until a frame is really drawn, which none is while the window is hidden.
    textures: TexturesDelta,
    shapes: Vec<ClippedPrimitive>,
    scale: f32,
}

impl Painter {
    /// Takes a pass's output, for the next frame.
    pub fn take(&mut self, context: &Context, output: FullOutput) {
        self.scale = output.pixels_per_point;
        self.shapes = context.tessellate(output.shapes, self.scale);
        self.textures.append(output.textures_delta);
    }

    /// Whether the GPU has gone with its textures, which only a new Context would send again.
    pub fn take_loss(&mut self) -> bool {
        std::mem::take(&mut self.is_lost)
    }

    /// Lets go of a GPU that has been lost.
    pub fn drop_gpu(&mut self) {
        self.is_lost |= self.renderer.take().is_some();
    }

    /// Draws the last output.
    pub fn draw(&mut self, &Finished { device, queue, view, format }: &Finished) {
        let (renderer, its_device, its_format) = self.renderer.get_or_insert_with(|| {
            (Renderer::new(device, format, RendererOptions::default()), device.clone(), format)
        });
        self.is_lost = its_device != device || *its_format != format;
        if self.is_lost || self.shapes.is_empty() {
            return;
        }
        for (id, deltas) in self.textures.set.drain() {
            deltas.iter().for_each(|delta| renderer.update_texture(device, queue, id, delta));
        }
        let size_in_pixels = [view.texture().width(), view.texture().height()];
        let screen = ScreenDescriptor { size_in_pixels, pixels_per_point: self.scale };
        let mut encoder = device.create_command_encoder(&Default::default());
        let uploads = renderer.update_buffers(device, queue, &mut encoder, &self.shapes, &screen);
        let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
        let color =
            wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("inspector"),
            color_attachments: &[Some(color)],
            ..Default::default()
        });
        renderer.render(&mut pass.forget_lifetime(), &self.shapes, &screen);
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
        self.textures.free.drain().for_each(|id| renderer.free_texture(&id));
    }
}

impl Drop for Painter {
    /// egui asserts that no change of a texture is dropped unseen.
    fn drop(&mut self) {
        self.textures.clear();
    }
}
