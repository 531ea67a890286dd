//! The colour pass: one camera's Batches, sky, particles and lines, into a linear HDR target.

use std::cell::OnceCell;

use kineo_assets::Library;
use kineo_stage::{Billboards, CameraView, Frame};
use wgpu::{BindingResource, LoadOp, ShaderStages, StoreOp};

use crate::gpu::Gpu;
use crate::gpu::descriptors::{binding, start_warm_up};
use crate::passes::context::FrameContext;
use crate::passes::lines::Lines;
use crate::passes::meshes::Meshes;
use crate::passes::occlusion;
use crate::passes::occlusion::OcclusionCuller;
use crate::passes::particles::Particles;
use crate::passes::shadows::ShadowPass;
use crate::passes::sky::Sky;
use crate::pipelines::key::MeshPass;
use crate::resources::buffers::ScratchSlice;
use crate::resources::targets::{CameraTargets, ColorTargets};
use crate::resources::view_uniforms::{GpuLight, GpuView, linear_clear_color};

/// What the colour pass reads, besides the Frame.
pub struct Inputs<'a> {
    /// The camera's place in the Frame.
    pub camera: usize,
    pub meshes: &'a Meshes,
    pub library: &'a Library,
    pub shadows: &'a ShadowPass,
    pub sky: &'a mut Sky,
    /// The camera's own, if the Scene has occlusion on.
    pub culler: Option<&'a mut OcclusionCuller>,
}

/// Draws what a camera sees.
pub struct ColorPass {
    pub view_layout: wgpu::BindGroupLayout,
    lights: Vec<GpuLight>,
    lines: Lines,
    particles: Particles,
    occlusion: OnceCell<occlusion::Pipelines>,
}

impl ColorPass {
    pub fn new(gpu: &Gpu) -> ColorPass {
        use binding::{COMPARISON, CUBE, DEPTH_ARRAY, SAMPLER, STORAGE, UNIFORM};
        let shared = [UNIFORM, STORAGE].map(|kind| (ShaderStages::VERTEX_FRAGMENT, kind));
        let lit =
            [STORAGE, STORAGE, STORAGE, CUBE, CUBE, DEPTH_ARRAY, DEPTH_ARRAY, SAMPLER, COMPARISON];
        let bindings: Vec<_> =
            shared.into_iter().chain(lit.map(|kind| (ShaderStages::FRAGMENT, kind))).collect();
        ColorPass {
            view_layout: gpu.layout("view", &bindings),
            lights: Vec::new(),
            lines: Lines::default(),
            particles: Particles::default(),
            occlusion: OnceCell::new(),
        }
    }

    /// The first bind group, as `view/view.wgsl` has it.
    fn bind(
        &mut self,
        context: &mut FrameContext,
        frame: &Frame,
        view: &CameraView,
        uniform: &ScratchSlice,
        inputs: &Inputs,
    ) -> wgpu::BindGroup {
        let (gpu, Inputs { meshes, shadows, sky, .. }) = (context.gpu, inputs);
        self.lights.clear();
        self.lights.extend(frame.directionals.iter().map(|light| GpuLight::of(light, None)));
        self.lights.extend(
            view.point_lights
                .iter()
                .chain(&view.spot_lights)
                .map(|(light, shadow)| GpuLight::of(light, *shadow)),
        );
        let scratch = &mut context.scratch;
        let tables = [
            scratch.push(gpu, &self.lights),
            scratch.push(gpu, &view.clusters.table),
            scratch.push(gpu, &shadows.lenses),
        ];
        let ((diffuse, specular), sampler) = (sky.cubes(), context.cache.clamped(gpu));
        let resources = [uniform.binding(), meshes.instances.rows.buffer.as_entire_binding()]
            .into_iter()
            .chain(tables.iter().map(|table| table.binding()))
            .chain(
                [diffuse, specular, &shadows.sun.all, &shadows.local.all]
                    .map(BindingResource::TextureView),
            )
            .chain([&sampler, &shadows.sampler].map(BindingResource::Sampler));
        gpu.bind(&self.view_layout, resources)
    }

    pub fn draw(
        &mut self,
        context: &mut FrameContext,
        frame: &Frame,
        view: &CameraView,
        targets: &CameraTargets,
        attachments: &ColorTargets,
        inputs: Inputs,
    ) {
        let uniform = context.uniform(GpuView::of_camera(
            frame,
            view,
            targets.size,
            inputs.sky.lighting(&frame.look),
        ));
        let bindings = self.bind(context, frame, view, &uniform, &inputs);
        let Inputs { camera, meshes, library, sky, culler, .. } = inputs;
        let mut prepare = |billboards: &Billboards| {
            self.particles.prepare(context, billboards, &uniform, library, targets.samples)
        };
        let warm_up = frame.rehearsal.as_ref().and_then(|_| prepare(&Billboards::one()));
        let particles = prepare(&view.particles);
        let background = sky.background(context, &frame.look, &view.lens, targets);
        let lines = self.lines.prepare(context, view, targets.samples);
        let [r, g, b, a] = linear_clear_color(&frame.look).to_array().map(f64::from);
        // A 2D camera gets its clear colour after the tone map.
        let clear = if view.framing.is_some() {
            wgpu::Color::TRANSPARENT
        } else {
            wgpu::Color { r, g, b, a }
        };
        let (mut clear, mut indirect) = (Some(clear), None);

        if let Some(culler) = culler {
            let pipelines = self.occlusion.get_or_init(|| occlusion::Pipelines::new(context.gpu));
            if culler.early(context, pipelines, frame, view, meshes) {
                let mut pass = begin(attachments, &mut context.encoder, clear.take(), false);
                pass.set_bind_group(0, &bindings, &[]);
                context.counts.draw_calls += meshes.draw(
                    &mut pass,
                    MeshPass::Color,
                    &view.batches.opaque,
                    Some(culler.draws()),
                );
                drop(pass);
                culler.late(context, pipelines, &attachments.depth, meshes);
                indirect = Some(culler.draws());
            }
        }
        let (plan, restores) = (&meshes.plans[camera], meshes.plans[camera].restores());
        let mut pass = begin(attachments, &mut context.encoder, clear, !restores);
        pass.set_bind_group(0, &bindings, &[]);
        context.counts.draw_calls +=
            meshes.draw(&mut pass, MeshPass::Color, &view.batches.opaque, indirect);
        if let Some(background) = background {
            background.draw(&mut pass);
            pass.set_bind_group(0, &bindings, &[]);
        }
        context.counts.draw_calls += meshes.draw_blended(&mut pass, &plan.first);
        if restores {
            drop(pass);
            let copy = targets.depth_copy(context.gpu);
            let (from, to) = (attachments.depth.texture(), copy.texture());
            context.encoder.copy_texture_to_texture(
                from.as_image_copy(),
                to.as_image_copy(),
                from.size(),
            );
            pass = begin(attachments, &mut context.encoder, None, true);
            pass.set_bind_group(0, &bindings, &[]);
            pass.set_bind_group(3, &meshes.pipelines.bind_depth(context.gpu, copy), &[]);
        }
        context.counts.draw_calls += meshes.draw_blended(&mut pass, &plan.sorted);
        context.counts.draw_calls += particles.map_or(0, |particles| particles.draw(&mut pass));
        lines.inspect(|lines| lines.draw(&mut pass));
        if let Some(batch_keys) = frame.rehearsal.clone() {
            start_warm_up(&mut pass);
            pass.set_bind_group(0, &bindings, &[]);
            meshes.warm_up(&mut pass, MeshPass::Color, batch_keys);
            warm_up.inspect(|particles| _ = particles.draw(&mut pass));
        }
    }
}

/// Starts a pass that clears the targets to a colour or goes on with them, and may be their last.
fn begin<'a>(
    targets: &ColorTargets,
    encoder: &'a mut wgpu::CommandEncoder,
    clear: Option<wgpu::Color>,
    last: bool,
) -> wgpu::RenderPass<'a> {
    let resolves = last && targets.multisampled.is_some();
    let store = |discard| if discard { StoreOp::Discard } else { StoreOp::Store };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("color"),
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: targets.multisampled.as_ref().unwrap_or(&targets.resolved),
            depth_slice: None,
            resolve_target: resolves.then_some(&targets.resolved),
            ops: wgpu::Operations {
                load: clear.map_or(LoadOp::Load, LoadOp::Clear),
                store: store(resolves),
            },
        })],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: &targets.depth,
            depth_ops: Some(wgpu::Operations {
                load: clear.map_or(LoadOp::Load, |_| LoadOp::Clear(0.0)),
                store: store(last),
            }),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}
