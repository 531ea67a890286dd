//! What the passes of one frame share.

use kineo_core::Warnings;
use wgpu::TextureView;

use crate::gpu::Gpu;
use crate::passes::timer::PassTimer;
use crate::renderer::Counts;
use crate::resources::buffers::{Scratch, ScratchSlice};
use crate::resources::cache::AssetCache;

/// One frame's command encoder, and what recording into it takes.
pub struct FrameContext<'a> {
    pub gpu: &'a Gpu,
    pub encoder: wgpu::CommandEncoder,
    pub scratch: &'a mut Scratch,
    pub cache: &'a mut AssetCache,
    pub warnings: &'a mut Warnings,
    pub counts: Counts,
    /// If the passes are timed.
    pub timer: Option<&'a mut PassTimer>,
}

impl FrameContext<'_> {
    /// Sends a value that lasts for this frame.
    pub fn uniform<T: bytemuck::Pod>(&mut self, value: T) -> ScratchSlice {
        self.scratch.push(self.gpu, &[value])
    }

    /// Copies part of a texture, by its left, top, width and height, to the top left of another.
    pub fn copy(&mut self, from: &TextureView, [x, y, width, height]: [u32; 4], to: &TextureView) {
        let origin = wgpu::Origin3d { x, y, z: 0 };
        self.encoder.copy_texture_to_texture(
            wgpu::TexelCopyTextureInfo { origin, ..from.texture().as_image_copy() },
            to.texture().as_image_copy(),
            wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        );
    }

    /// Starts a pass that draws to one texture, without depth.
    pub fn begin_color_pass(
        &mut self,
        label: &'static str,
        target: &TextureView,
        load: wgpu::LoadOp<wgpu::Color>,
    ) -> wgpu::RenderPass<'_> {
        let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
        let color = wgpu::RenderPassColorAttachment {
            view: target,
            depth_slice: None,
            resolve_target: None,
            ops,
        };
        self.begin_render_pass(label, &[Some(color)], None)
    }

    /// Starts a pass. Its `label` is also its name among the GPU's times.
    pub fn begin_render_pass(
        &mut self,
        label: &'static str,
        color_attachments: &[Option<wgpu::RenderPassColorAttachment>],
        depth_stencil_attachment: Option<wgpu::RenderPassDepthStencilAttachment>,
    ) -> wgpu::RenderPass<'static> {
        let timestamps = self.timer.as_mut().and_then(|timer| timer.next(label));
        let pass = self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments,
            depth_stencil_attachment,
            timestamp_writes: timestamps.map(|(query_set, first)| {
                wgpu::RenderPassTimestampWrites {
                    query_set,
                    beginning_of_pass_write_index: Some(first),
                    end_of_pass_write_index: Some(first + 1),
                }
            }),
            ..Default::default()
        });
        pass.forget_lifetime()
    }

    /// The same for one that computes.
    pub fn begin_compute_pass(&mut self, label: &'static str) -> wgpu::ComputePass<'static> {
        let timestamps = self.timer.as_mut().and_then(|timer| timer.next(label));
        let pass = self.encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: Some(label),
            timestamp_writes: timestamps.map(|(query_set, first)| {
                wgpu::ComputePassTimestampWrites {
                    query_set,
                    beginning_of_pass_write_index: Some(first),
                    end_of_pass_write_index: Some(first + 1),
                }
            }),
        });
        pass.forget_lifetime()
    }
}
