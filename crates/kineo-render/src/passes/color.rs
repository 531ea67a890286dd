//! The colour pass: one camera's Batches, sky, particles and lines, into a linear HDR target.

use std::cell::OnceCell;

use kineo_assets::Library;
use kineo_core::Pass;
use kineo_stage::{Billboards, CameraView, Frame};
use wgpu::{BindingResource, LoadOp, ShaderStages, StoreOp, TextureUsages, TextureView};

use crate::gpu::Gpu;
use crate::gpu::descriptors::{DEPTH, HDR, Recording, binding, start_rehearsal, texture};
use crate::passes::lines::Lines;
use crate::passes::meshes::Meshes;
use crate::passes::occlusion;
use crate::passes::occlusion::Occluder;
use crate::passes::particles::Particles;
use crate::passes::shadows::DepthPass;
use crate::passes::sky::Sky;
use crate::post::post_process::clear_light;
use crate::resources::buffers::Slice;
use crate::resources::view_uniforms::{GpuLight, GpuView};

/// The textures that a camera draws to. Cameras of one size take turns with them.
pub struct Targets {
    pub size: (u32, u32),
    pub samples: u32,
    /// The lit picture, with one sample a pixel.
    pub color: TextureView,
    pub depth: TextureView,
    /// Made when a Scene first has bloom.
    pub bloom: OnceCell<Vec<TextureView>>,
    multisampled: Option<TextureView>,
    /// Made when a faded Draw first has to put the depth back.
    depth_copy: OnceCell<TextureView>,
}

impl Targets {
    pub fn new(gpu: &Gpu, size: (u32, u32), samples: u32) -> Targets {
        let with_samples = |label, format| wgpu::TextureDescriptor {
            sample_count: samples,
            ..texture(label, size, format)
        };
        let usage = TextureUsages::RENDER_ATTACHMENT;
        Targets {
            size,
            samples,
            color: gpu.view(&texture("color", size, HDR)),
            depth: gpu.view(&wgpu::TextureDescriptor {
                usage: usage | TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC,
                ..with_samples("depth", DEPTH)
            }),
            depth_copy: OnceCell::new(),
            bloom: OnceCell::new(),
            multisampled: (samples > 1).then(|| {
                gpu.view(&wgpu::TextureDescriptor { usage, ..with_samples("samples", HDR) })
            }),
        }
    }

    /// Copies the depth as it is by now.
    fn copy_depth(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) -> &TextureView {
        let copy = self.depth_copy.get_or_init(|| {
            let plain = texture("earlier depth", self.size, DEPTH);
            let usage = plain.usage | TextureUsages::COPY_DST;
            gpu.view(&wgpu::TextureDescriptor { usage, sample_count: self.samples, ..plain })
        });
        let (from, to) = (self.depth.texture(), copy.texture());
        encoder.copy_texture_to_texture(from.as_image_copy(), to.as_image_copy(), from.size());
        copy
    }

    /// Starts a pass that clears them to a colour or goes on with them, and may be their last.
    fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        clear: Option<wgpu::Color>,
        last: bool,
    ) -> wgpu::RenderPass<'a> {
        let resolves = last && self.multisampled.is_some();
        let store = |discard| if discard { StoreOp::Discard } else { StoreOp::Store };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("color"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: self.multisampled.as_ref().unwrap_or(&self.color),
                depth_slice: None,
                resolve_target: resolves.then_some(&self.color),
                ops: wgpu::Operations {
                    load: clear.map_or(LoadOp::Load, LoadOp::Clear),
                    store: store(resolves),
                },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(wgpu::Operations {
                    load: clear.map_or(LoadOp::Load, |_| LoadOp::Clear(0.0)),
                    store: store(last),
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }
}

/// What the colour pass reads, besides the Frame.
pub struct Inputs<'a> {
    /// The camera's place in the Frame.
    pub camera: usize,
    pub meshes: &'a Meshes,
    pub library: &'a Library,
    pub shadows: &'a DepthPass,
    pub sky: &'a mut Sky,
    /// The camera's own, if the Scene has occlusion on.
    pub occluder: Option<&'a mut Occluder>,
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
        let shared = [UNIFORM, STORAGE].map(|batch_key| (ShaderStages::VERTEX_FRAGMENT, batch_key));
        let lit =
            [STORAGE, STORAGE, STORAGE, CUBE, CUBE, DEPTH_ARRAY, DEPTH_ARRAY, SAMPLER, COMPARISON];
        let bindings: Vec<_> = shared
            .into_iter()
            .chain(lit.map(|batch_key| (ShaderStages::FRAGMENT, batch_key)))
            .collect();
        ColorPass {
            view_layout: gpu.layout("view", &bindings),
            lights: Vec::new(),
            lines: Lines::default(),
            particles: Particles::default(),
            occlusion: OnceCell::new(),
        }
    }

    /// The first bind group, as `view.wgsl` has it.
    fn bind(
        &mut self,
        recording: &mut Recording,
        frame: &Frame,
        view: &CameraView,
        uniform: &Slice,
        inputs: &Inputs,
    ) -> wgpu::BindGroup {
        let (gpu, Inputs { meshes, shadows, sky, .. }) = (recording.gpu, inputs);
        self.lights.clear();
        self.lights.extend(frame.directionals.iter().map(|light| GpuLight::of(light, None)));
        self.lights.extend(
            view.point_lights
                .iter()
                .chain(&view.spot_lights)
                .map(|(light, shadow)| GpuLight::of(light, *shadow)),
        );
        let scratch = &mut recording.scratch;
        let tables = [
            scratch.push(gpu, &self.lights),
            scratch.push(gpu, &view.clusters.table),
            scratch.push(gpu, &shadows.lenses),
        ];
        let ((diffuse, specular), sampler) = (sky.cubes(), recording.store.clamped(gpu));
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
        recording: &mut Recording,
        frame: &Frame,
        view: &CameraView,
        targets: &Targets,
        inputs: Inputs,
    ) {
        let uniform = recording.uniform(GpuView::of_camera(
            frame,
            view,
            targets.size,
            inputs.sky.lighting(&frame.look),
        ));
        let bindings = self.bind(recording, frame, view, &uniform, &inputs);
        let Inputs { camera, meshes, library, sky, occluder, .. } = inputs;
        let mut prepare = |billboards: &Billboards| {
            self.particles.prepare(recording, billboards, &uniform, library, targets.samples)
        };
        let rehearsed = frame.rehearsal.as_ref().and_then(|_| prepare(&Billboards::one()));
        let particles = prepare(&view.particles);
        let background = sky.background(recording, &frame.look, &view.lens, targets);
        let lines = self.lines.prepare(recording, view, targets.samples);
        let [r, g, b, a] = clear_light(&frame.look).to_array().map(f64::from);
        // A 2D camera gets its clear colour after the tone map.
        let clear = if view.framing.is_some() {
            wgpu::Color::TRANSPARENT
        } else {
            wgpu::Color { r, g, b, a }
        };
        let (mut clear, mut chosen) = (Some(clear), None);

        if let Some(occluder) = occluder {
            let pipelines = self.occlusion.get_or_init(|| occlusion::Pipelines::new(recording.gpu));
            if occluder.early(recording, pipelines, frame, view, meshes) {
                let mut pass = targets.begin(&mut recording.encoder, clear.take(), false);
                pass.set_bind_group(0, &bindings, &[]);
                recording.counts.draw_calls += meshes.draw(
                    &mut pass,
                    Pass::Color,
                    &view.batches.opaque,
                    Some(occluder.chosen()),
                );
                drop(pass);
                occluder.late(recording, pipelines, targets, meshes);
                chosen = Some(occluder.chosen());
            }
        }
        let (plan, restores) = (&meshes.plans[camera], meshes.plans[camera].restores());
        let mut pass = targets.begin(&mut recording.encoder, clear, !restores);
        pass.set_bind_group(0, &bindings, &[]);
        recording.counts.draw_calls +=
            meshes.draw(&mut pass, Pass::Color, &view.batches.opaque, chosen);
        if let Some(background) = background {
            background.draw(&mut pass);
            pass.set_bind_group(0, &bindings, &[]);
        }
        recording.counts.draw_calls += meshes.draw_steps(&mut pass, &plan.first);
        if restores {
            drop(pass);
            let copy = targets.copy_depth(recording.gpu, &mut recording.encoder);
            pass = targets.begin(&mut recording.encoder, None, true);
            pass.set_bind_group(0, &bindings, &[]);
            pass.set_bind_group(3, &meshes.pipelines.bind_depth(recording.gpu, copy), &[]);
        }
        recording.counts.draw_calls += meshes.draw_steps(&mut pass, &plan.sorted);
        recording.counts.draw_calls += particles.map_or(0, |particles| particles.draw(&mut pass));
        lines.inspect(|lines| lines.draw(&mut pass));
        if let Some(batch_keys) = frame.rehearsal.clone() {
            start_rehearsal(&mut pass);
            pass.set_bind_group(0, &bindings, &[]);
            meshes.rehearse(&mut pass, Pass::Color, batch_keys);
            rehearsed.inspect(|particles| _ = particles.draw(&mut pass));
        }
    }
}
