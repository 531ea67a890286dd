//! The prepass: the depth and normals of a camera's opaque and cut-out parts, for post effects.

use kineo_core::Pass;
use kineo_stage::{CameraView, Frame};
use wgpu::{LoadOp, Operations, StoreOp};

use crate::gpu::descriptors::start_warm_up;
use crate::passes::context::FrameContext;
use crate::passes::meshes::Meshes;
use crate::pipelines::key::MeshPass;
use crate::resources::targets::CameraTargets;
use crate::resources::view_uniforms::GpuView;

pub fn draw(
    context: &mut FrameContext,
    frame: &Frame,
    view: &CameraView,
    targets: &CameraTargets,
    meshes: &Meshes,
) {
    let bindings =
        meshes.bind_unlit_view(context, GpuView::through(frame, &view.lens, Pass::Color));
    let (targets, store) = (targets.prepass(context.gpu), StoreOp::Store);
    let mut pass = context.begin_render_pass(
        "prepass",
        &[Some(wgpu::RenderPassColorAttachment {
            view: &targets.normals,
            depth_slice: None,
            resolve_target: None,
            ops: Operations { load: LoadOp::Clear(wgpu::Color::TRANSPARENT), store },
        })],
        Some(wgpu::RenderPassDepthStencilAttachment {
            view: &targets.depth,
            depth_ops: Some(Operations { load: LoadOp::Clear(0.0), store }),
            stencil_ops: None,
        }),
    );
    pass.set_bind_group(0, &bindings, &[]);
    context.counts.draw_calls +=
        meshes.draw(&mut pass, MeshPass::Prepass, &view.batches.opaque, None, &Default::default());
    if let Some(batch_keys) = &frame.rehearsal {
        start_warm_up(&mut pass);
        meshes.warm_up(&mut pass, MeshPass::Prepass, batch_keys, &Default::default());
    }
}
