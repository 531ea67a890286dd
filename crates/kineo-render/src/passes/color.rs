//! The colour pass: one camera's Batches, sky, particles and lines, into a linear HDR target.

use std::cell::OnceCell;

use kineo_assets::Library;
use kineo_stage::{Batch, Billboards, CameraView, Frame};
use wgpu::{BindingResource, LoadOp, ShaderStages, StoreOp};

use crate::gpu::Gpu;
use crate::gpu::descriptors::{binding, start_warm_up};
use crate::passes::ambient_occlusion::AmbientOcclusionPass;
use crate::passes::context::FrameContext;
use crate::passes::lines::Lines;
use crate::passes::meshes::Meshes;
use crate::passes::occlusion;
use crate::passes::occlusion::OcclusionCuller;
use crate::passes::opaque_copy::OpaqueCopy;
use crate::passes::particles::Particles;
use crate::passes::shadows::ShadowPass;
use crate::passes::sky::Sky;
use crate::pipelines::key::MeshPass;
use crate::pipelines::screen_inputs::{ScreenGroups, ScreenInput};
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
    ambient_occlusion: AmbientOcclusionPass,
    opaque_copy: OpaqueCopy,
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
            ambient_occlusion: AmbientOcclusionPass::default(),
            opaque_copy: OpaqueCopy::default(),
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
        let background = match view.camera.is_overlay() {
            true => None,
            false => sky.background(context, &frame.look, &view.lens, targets),
        };
        let lines = self.lines.prepare(context, view, targets.samples);
        let [r, g, b, a] = linear_clear_color(&frame.look, view).to_array().map(f64::from);
        // A 2D camera gets its clear colour after the tone map.
        let clear = if view.framing.is_some() {
            wgpu::Color::TRANSPARENT
        } else {
            wgpu::Color { r, g, b, a }
        };
        let (gpu, screen) = (context.gpu, &mut ScreenGroups::default());
        let provide = |screen: &mut ScreenGroups, input, views: &[&wgpu::TextureView]| {
            meshes.pipelines.screen_layouts.bind(gpu, screen, input, targets.samples, views)
        };
        if let Some(settings) = frame.look.ambient_occlusion.filter(|_| view.has_opaque_parts()) {
            let shares = self.ambient_occlusion.draw(context, settings, &view.lens, targets);
            provide(screen, ScreenInput::Occlusion, &[&shares]);
        }

        let (mut clear, mut indirect, opaque) = (Some(clear), None, &view.batches.opaque);
        if let Some(culler) = culler {
            let pipelines = self.occlusion.get_or_init(|| occlusion::Pipelines::new(gpu));
            if culler.early(context, pipelines, frame, view, meshes) {
                let mut pass = begin(attachments, context, &bindings, clear.take(), End::Pause);
                context.counts.draw_calls +=
                    meshes.draw(&mut pass, MeshPass::Color, opaque, Some(culler.draws()), screen);
                drop(pass);
                culler.late(context, pipelines, &attachments.depth, meshes);
                indirect = Some(culler.draws());
            }
        }
        let (plan, restores) = (&meshes.plans[camera], meshes.plans[camera].restores());
        let state_of = |batch: &Batch| frame.batch_keys[batch.batch_key as usize].state;
        let reads_scene = view.batches.blended.iter().any(|it| state_of(it).needs_scene());
        let after_hiding = if restores { End::Pause } else { End::Last };
        let end = if reads_scene { End::Resolve } else { after_hiding };
        let mut pass = begin(attachments, context, &bindings, clear, end);
        context.counts.draw_calls +=
            meshes.draw(&mut pass, MeshPass::Color, opaque, indirect, screen);
        if let Some(background) = background {
            background.draw(&mut pass);
            pass.set_bind_group(0, &bindings, &[]);
        }
        if reads_scene {
            drop(pass);
            let copies = self.opaque_copy.draw(context, &view.lens, targets, attachments);
            if view.batches.blended.iter().any(|it| state_of(it).transmits) {
                self.opaque_copy.blur(context, &copies[0]);
            }
            provide(screen, ScreenInput::Opaque, &copies.each_ref());
            pass = begin(attachments, context, &bindings, None, after_hiding);
        }
        context.counts.draw_calls += meshes.draw_blended(&mut pass, &plan.first, screen);
        if restores {
            drop(pass);
            let (copy, (width, height)) = (targets.depth_copy(gpu), targets.size);
            context.copy(&attachments.depth, [0, 0, width, height], copy);
            provide(screen, ScreenInput::EarlierDepth, &[copy]);
            pass = begin(attachments, context, &bindings, None, End::Last);
        }
        context.counts.draw_calls += meshes.draw_blended(&mut pass, &plan.sorted, screen);
        context.counts.draw_calls += particles.map_or(0, |particles| particles.draw(&mut pass));
        lines.inspect(|lines| lines.draw(&mut pass));
        if let Some(batch_keys) = frame.rehearsal.clone() {
            start_warm_up(&mut pass);
            pass.set_bind_group(0, &bindings, &[]);
            meshes.warm_up(&mut pass, MeshPass::Color, batch_keys, screen);
            warm_up.inspect(|particles| _ = particles.draw(&mut pass));
        }
    }
}

/// What becomes of the targets when a pass ends.
#[derive(Clone, Copy, PartialEq)]
enum End {
    /// They are kept for the next.
    Pause,
    /// They are kept, and the colour is resolved too.
    Resolve,
    /// Only the resolved colour is kept.
    Last,
}

/// Starts a pass that clears the targets to a colour or goes on with them.
fn begin(
    targets: &ColorTargets,
    context: &mut FrameContext,
    bindings: &wgpu::BindGroup,
    clear: Option<wgpu::Color>,
    end: End,
) -> wgpu::RenderPass<'static> {
    let (last, resolves) = (end == End::Last, end != End::Pause && targets.multisampled.is_some());
    let store = |discard| if discard { StoreOp::Discard } else { StoreOp::Store };
    let mut pass = context.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("color"),
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: targets.multisampled.as_ref().unwrap_or(&targets.resolved),
            depth_slice: None,
            resolve_target: resolves.then_some(&targets.resolved),
            ops: wgpu::Operations {
                load: clear.map_or(LoadOp::Load, LoadOp::Clear),
                store: store(resolves && last),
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
    });
    pass.set_bind_group(0, bindings, &[]);
    pass.forget_lifetime()
}
