//! The colour pass: one camera's Batches, sky, particles and lines, into a linear HDR target.

use std::cell::OnceCell;

use kineo_assets::Library;
use kineo_stage::{Batch, Billboards, CameraView, Frame};
use wgpu::{BindingResource, LoadOp, ShaderStages, StoreOp};

use crate::gpu::Gpu;
use crate::gpu::descriptors::{binding, start_warm_up};
use crate::passes::ambient_occlusion::AmbientOcclusionPass;
use crate::passes::blending::BlendDraw;
use crate::passes::context::FrameContext;
use crate::passes::lines::Lines;
use crate::passes::meshes::Meshes;
use crate::passes::occlusion;
use crate::passes::occlusion::OcclusionCuller;
use crate::passes::opaque_copy::OpaqueCopy;
use crate::passes::outlines::Outlines;
use crate::passes::particles::{Particles, Prepared};
use crate::passes::shadows::ShadowPass;
use crate::passes::sky::Sky;
use crate::pipelines::key::MeshPass;
use crate::pipelines::screen_inputs::{ScreenGroups, ScreenInput};
use crate::resources::buffers::ScratchSlice;
use crate::resources::probes::GpuProbes;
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
    /// For an overlay, the linear light of the camera under it.
    pub world: Option<&'a wgpu::TextureView>,
    /// Whether a post effect reads [`CameraTargets::distances`].
    pub keeps_distances: bool,
}

/// Draws what a camera sees.
pub struct ColorPass {
    pub view_layout: wgpu::BindGroupLayout,
    lights: Vec<GpuLight>,
    lines: Lines,
    particles: Particles,
    outlines: Outlines,
    probes: GpuProbes,
    occlusion: OnceCell<occlusion::Pipelines>,
    ambient_occlusion: AmbientOcclusionPass,
    opaque_copy: OpaqueCopy,
}

impl ColorPass {
    pub fn new(gpu: &Gpu) -> ColorPass {
        use binding::{COMPARISON, CUBE, DEPTH_ARRAY, SAMPLER, STORAGE, UNIFORM};
        let shared = [UNIFORM, STORAGE].map(|kind| (ShaderStages::VERTEX_FRAGMENT, kind));
        let lit = [
            STORAGE,
            STORAGE,
            STORAGE,
            CUBE,
            CUBE,
            DEPTH_ARRAY,
            DEPTH_ARRAY,
            SAMPLER,
            COMPARISON,
            STORAGE,
            binding::CUBE_ARRAY,
        ];
        let bindings: Vec<_> =
            shared.into_iter().chain(lit.map(|kind| (ShaderStages::FRAGMENT, kind))).collect();
        let view_layout = gpu.layout("view", &bindings);
        ColorPass {
            lights: Vec::new(),
            lines: Lines::default(),
            particles: Particles::new(&view_layout),
            view_layout,
            outlines: Outlines::default(),
            probes: GpuProbes::new(gpu, None, &mut 0),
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
        self.probes.follow(gpu, frame.look.baked_light.as_ref(), &mut context.counts.uploaded);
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
            .chain([&sampler, &shadows.sampler].map(BindingResource::Sampler))
            .chain([
                self.probes.buffer.as_entire_binding(),
                BindingResource::TextureView(&self.probes.reflections),
            ]);
        gpu.bind(&self.view_layout, resources)
    }

    pub fn draw(
        &mut self,
        context: &mut FrameContext,
        frame: &Frame,
        view: &CameraView,
        targets: &CameraTargets,
        attachments: &ColorTargets,
        mut inputs: Inputs,
    ) {
        let sky = inputs.sky.lighting(&frame.look);
        let uniform = context.uniform(GpuView::of_camera(frame, view, targets.size, sky));
        let (gpu, meshes) = (context.gpu, inputs.meshes);
        let state_of = |batch: &Batch| frame.batch_keys[batch.batch_key as usize].state;
        let (plan, blended) = (&meshes.plans[inputs.camera], &view.batches.blended);
        let needs_colors = blended.iter().any(|it| state_of(it).needs_scene());
        let needs_distances = needs_colors || !plan.decals.is_empty() || view.particles.soft;
        let bindings = self.bind(context, frame, view, &uniform, &inputs);
        let mut drawing = Drawing {
            frame,
            view,
            targets,
            attachments,
            meshes,
            bindings,
            screen: ScreenGroups::default(),
        };
        let outlines = self.outlines.prepare(context, frame, view, targets, meshes);
        let lines = self.lines.prepare(context, view, targets.samples);

        // A pass ends only where something has to read what it has drawn.
        let last = if inputs.keeps_distances { End::Resolve } else { End::Last };
        let after_hiding = if plan.restores() { End::Pause } else { last };
        let has_decals = !plan.decals.is_empty();
        let after_opaque = match (needs_colors && !has_decals, needs_distances) {
            (true, _) => End::Resolve,
            (false, true) => End::Pause,
            (false, false) => after_hiding,
        };
        let mut pass = self.draw_opaque(context, &mut drawing, &mut inputs, after_opaque);
        let mut distances = context.cache.white.clone();
        if needs_distances {
            drop(pass);
            distances = self.opaque_copy.distances(context, &view.lens, targets, attachments);
            if has_decals {
                drawing.provide(gpu, ScreenInput::Opaque, &[&context.cache.white, &distances]);
                let mut decals = drawing.begin(
                    context,
                    None,
                    if needs_colors { End::Resolve } else { End::Pause },
                );
                context.counts.draw_calls +=
                    meshes.draw_blended(&mut decals, &plan.decals, &drawing.screen);
            }
            if needs_colors {
                let colors = self.opaque_copy.colors(context, targets, attachments, inputs.world);
                if blended.iter().any(|it| state_of(it).transmits) {
                    self.opaque_copy.blur(context, &colors);
                }
                drawing.provide(gpu, ScreenInput::Opaque, &[&colors, &distances]);
            }
            pass = drawing.begin(context, None, after_hiding);
        }
        context.counts.draw_calls += meshes.draw_blended(&mut pass, &plan.first, &drawing.screen);
        if plan.restores() {
            drop(pass);
            let (copy, (width, height)) = (targets.depth_copy(gpu), targets.size);
            context.copy(&attachments.depth, [0, 0, width, height], copy);
            drawing.provide(gpu, ScreenInput::EarlierDepth, &[copy]);
            pass = drawing.begin(context, None, last);
        }

        let mut prepare = |billboards: &Billboards| {
            self.particles.prepare(context, billboards, inputs.library, meshes.lighting, &distances)
        };
        let warm_up = frame.rehearsal.as_ref().and_then(|_| prepare(&Billboards::one()));
        let particles = prepare(&view.particles);
        context.counts.draw_calls +=
            drawing.draw_sorted(&mut pass, &plan.sorted, particles.as_ref());
        lines.inspect(|lines| lines.draw(&mut pass));
        outlines.iter().for_each(|outlines| outlines.draw(&mut pass));
        if let Some(batch_keys) = &frame.rehearsal {
            start_warm_up(&mut pass);
            pass.set_bind_group(0, &drawing.bindings, &[]);
            meshes.warm_up(&mut pass, MeshPass::Color, batch_keys, &drawing.screen);
            warm_up.inspect(|particles| _ = particles.draw(&mut pass, 0..1));
        }
        drop(pass);
        if inputs.keeps_distances {
            self.opaque_copy.distances(context, &view.lens, targets, attachments);
        }
    }

    /// Draws the opaque Batches and the sky, and returns the pass still open.
    fn draw_opaque(
        &mut self,
        context: &mut FrameContext,
        drawing: &mut Drawing,
        inputs: &mut Inputs,
        end: End,
    ) -> wgpu::RenderPass<'static> {
        let (gpu, &mut Drawing { frame, view, targets, meshes, .. }) = (context.gpu, &mut *drawing);
        let background = match view.camera.is_overlay() {
            true => None,
            false => inputs.sky.background(context, &frame.look, &view.lens, targets),
        };
        if let Some(settings) = frame.look.ambient_occlusion.filter(|_| view.has_opaque_parts()) {
            let shares = self.ambient_occlusion.draw(context, settings, &view.lens, targets);
            drawing.provide(gpu, ScreenInput::Occlusion, &[&shares]);
        }
        // A 2D camera gets its clear colour after the tone map.
        let clear = linear_clear_color(&frame.look, view) * f32::from(view.framing.is_none());
        let [r, g, b, a] = clear.to_array().map(f64::from);
        let (mut clear, mut indirect) = (Some(wgpu::Color { r, g, b, a }), None);
        let (opaque, screen) = (&view.batches.opaque, &drawing.screen);
        if let Some(culler) = inputs.culler.take() {
            let pipelines = self.occlusion.get_or_init(|| occlusion::Pipelines::new(gpu));
            if culler.early(context, pipelines, frame, view, meshes) {
                let mut pass = drawing.begin(context, clear.take(), End::Pause);
                context.counts.draw_calls +=
                    meshes.draw(&mut pass, MeshPass::Color, opaque, Some(culler.draws()), screen);
                drop(pass);
                culler.late(context, pipelines, &drawing.attachments.depth, meshes);
                indirect = Some(culler.draws());
            }
        }
        let mut pass = drawing.begin(context, clear, end);
        context.counts.draw_calls +=
            meshes.draw(&mut pass, MeshPass::Color, opaque, indirect, screen);
        if let Some(background) = background {
            background.draw(&mut pass);
            pass.set_bind_group(0, &drawing.bindings, &[]);
        }
        pass
    }
}

/// What the passes of one camera's colour share.
struct Drawing<'a> {
    frame: &'a Frame,
    view: &'a CameraView,
    targets: &'a CameraTargets,
    attachments: &'a ColorTargets,
    meshes: &'a Meshes,
    bindings: wgpu::BindGroup,
    screen: ScreenGroups,
}

impl Drawing<'_> {
    fn begin(
        &self,
        context: &mut FrameContext,
        clear: Option<wgpu::Color>,
        end: End,
    ) -> wgpu::RenderPass<'static> {
        begin(self.attachments, context, &self.bindings, clear, end)
    }

    fn provide(&mut self, gpu: &Gpu, input: ScreenInput, views: &[&wgpu::TextureView]) {
        self.meshes.pipelines.screen_layouts.bind(
            gpu,
            &mut self.screen,
            input,
            self.targets.samples,
            views,
        );
    }

    /// Draws meshes and particles from back to front, and returns the draw calls.
    fn draw_sorted(
        &self,
        pass: &mut wgpu::RenderPass,
        sorted: &[BlendDraw],
        particles: Option<&Prepared>,
    ) -> usize {
        let (mut drawn, mut calls) = (0, 0);
        let runs = sorted.chunk_by(|a, b| a.batch.particles == b.batch.particles);
        for (run, behind) in
            runs.map(|run| (run, run[0].batch.particles)).chain([(&[][..], u32::MAX)])
        {
            calls += particles.map_or(0, |it| it.draw(pass, drawn..behind));
            calls += self.meshes.draw_blended(pass, run, &self.screen);
            drawn = behind.max(drawn);
        }
        calls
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
    let mut pass = context.begin_render_pass(
        "color",
        &[Some(wgpu::RenderPassColorAttachment {
            view: targets.multisampled.as_ref().unwrap_or(&targets.resolved),
            depth_slice: None,
            resolve_target: resolves.then_some(&targets.resolved),
            ops: wgpu::Operations {
                load: clear.map_or(LoadOp::Load, LoadOp::Clear),
                store: store(resolves && last),
            },
        })],
        Some(wgpu::RenderPassDepthStencilAttachment {
            view: &targets.depth,
            depth_ops: Some(wgpu::Operations {
                load: clear.map_or(LoadOp::Load, |_| LoadOp::Clear(0.0)),
                store: store(last),
            }),
            stencil_ops: None,
        }),
    );
    pass.set_bind_group(0, bindings, &[]);
    pass
}
