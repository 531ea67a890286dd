//! Records the instanced draws of a view's Batches.

use std::ops::Range;

use kineo_assets::Library;
use kineo_stage::{Batch, Batches, CameraView, Frame};
use wgpu::util::DrawIndexedIndirectArgs;

use crate::gpu::Gpu;
use crate::passes::blending::{BlendDraw, BlendPlan, Layer};
use crate::passes::context::FrameContext;
use crate::passes::prepared::{Look, PipelineMaker, PreparedMeshes};
use crate::pipelines::Pipelines;
use crate::pipelines::key::{Lighting, MeshPass};
use crate::pipelines::screen_inputs::ScreenGroups;
use crate::resources::buffers::GrowableBuffer;
use crate::resources::instances::Instances;
use crate::resources::view_uniforms::GpuView;

/// This many draws of one Look are worth one indirect command.
const MERGED_FROM: usize = 4;

const ARGUMENTS: u64 = size_of::<DrawIndexedIndirectArgs>() as u64;

/// Binds what a Look does not have in common with the `last` one.
fn bind(encoder: &mut wgpu::RenderPass, Look { surface, slab, .. }: &Look, last: Option<&Look>) {
    if last.is_none_or(|last| last.surface != *surface) {
        encoder.set_bind_group(1, surface, &[]);
    }
    if last.is_none_or(|last| last.slab.deform != slab.deform) {
        encoder.set_bind_group(2, &slab.deform, &[]);
    }
    if last.is_none_or(|last| last.slab.vertices != slab.vertices) {
        encoder.set_vertex_buffer(1, slab.vertices.slice(..));
        encoder.set_vertex_buffer(2, slab.details.slice(..));
        encoder.set_index_buffer(slab.indices.slice(..), wgpu::IndexFormat::Uint32);
    }
}

/// Opaque Batches of one Look that are drawn by one command.
struct MergedDraws {
    /// Where the entries of the first start, which tells it from all other Batches of the frame.
    start: u32,
    count: usize,
    /// The place of its arguments.
    first: usize,
}

/// Instances that the GPU has chosen from a view's opaque Batches.
#[derive(Clone, Copy)]
pub struct IndirectDraws<'a> {
    /// Each Batch's entries start as far into this as they do into the view's.
    pub entries: wgpu::BufferSlice<'a>,
    /// The arguments of an indirect draw for each Batch, and where the first are.
    pub arguments: (&'a wgpu::Buffer, u64),
}

/// Draws Batches.
pub struct Meshes {
    pub instances: Instances,
    pub pipelines: Pipelines,
    pub lighting: Lighting,
    prepared: PreparedMeshes,
    /// In order. There are none on a GPU whose indirect draws must start at the first instance.
    merged: Vec<MergedDraws>,
    arguments: (Vec<DrawIndexedIndirectArgs>, GrowableBuffer),
    /// For each of this frame's cameras.
    pub plans: Vec<BlendPlan>,
}

impl Meshes {
    pub fn new(gpu: &Gpu, pipelines: Pipelines) -> Meshes {
        Meshes {
            instances: Instances::new(gpu),
            pipelines,
            lighting: Lighting::default(),
            prepared: PreparedMeshes::default(),
            merged: Vec::new(),
            arguments: (
                Vec::new(),
                GrowableBuffer::new(gpu, "draws", wgpu::BufferUsages::INDIRECT),
            ),
            plans: Vec::new(),
        }
    }

    /// Sends the frame's instances, and finds what each of its BatchKeys is drawn with.
    pub fn prepare(
        &mut self,
        context: &mut FrameContext,
        frame: &Frame,
        library: &Library,
        samples: u32,
        has_prepass: impl Fn(&CameraView) -> bool,
    ) {
        self.instances.send(context, frame);
        // Only now are the last frame's Shareds let go, and with them the meshes that they held.
        context.cache.sync(context.gpu, library, context.warnings);
        self.lighting.samples = samples;
        self.lighting.probes = frame.look.baked_light.is_some();
        self.lighting.occluded = frame.look.ambient_occlusion.is_some();
        // What has once been needed stays, so a light that comes and goes recompiles nothing.
        self.lighting.sky |= frame.look.sky.light() > 0.0;
        self.lighting.sun_shadow |= frame.sun.is_some();
        self.lighting.local_lights |= frame.local_lights;
        self.lighting.local_shadows |= frame.local_shadows;

        if self.pipelines.take_stood_in() {
            self.prepared.forget_pipelines();
        }
        self.prepared.follow(context, frame, library, self.lighting);

        self.merge_draws(context, frame);

        let traits = |batch: &Batch| self.prepared.blend_traits(frame, batch);
        self.plans.resize_with(frame.cameras.len(), BlendPlan::default);
        for (plan, view) in self.plans.iter_mut().zip(&frame.cameras) {
            plan.make(&view.batches.blended, traits);
        }
        let expected = frame.rehearsal.iter().flatten().map(|&batch_key| Batch {
            batch_key,
            level: 0,
            entries: 0..1,
            joined: None,
            particles: 0,
        });
        let (blended, opaque): (Vec<_>, Vec<_>) =
            expected.partition(|batch| frame.batch_keys[batch.batch_key as usize].state.blended);
        let mut warm_up = BlendPlan::default();
        warm_up.make(&blended, traits);

        let maker = &mut PipelineMaker { context, pipelines: &mut self.pipelines, frame, library };
        let mut need = |batch: &Batch, pass: MeshPass, layer: Layer| {
            self.prepared.need(batch.batch_key, pass, layer, maker)
        };
        for batch in frame.cameras.iter().flat_map(|view| &view.batches.opaque).chain(&opaque) {
            need(batch, MeshPass::Color, Layer::Whole);
        }
        for plan in self.plans.iter().chain([&warm_up]) {
            [&plan.decals, &plan.first, &plan.sorted]
                .into_iter()
                .flatten()
                .for_each(|it| need(&it.batch, MeshPass::Color, it.layer));
        }
        for view in frame.cameras.iter().filter(|view| has_prepass(view)) {
            for batch in view.batches.opaque.iter().chain(&opaque) {
                need(batch, MeshPass::Prepass, Layer::Whole);
            }
        }
        for shadow in &frame.shadows {
            for batch in shadow.batches.opaque.iter().chain(&opaque).chain(&blended) {
                need(batch, MeshPass::of_shadow(shadow), Layer::Whole);
            }
        }
        let outlined = if self.prepared.has_outlines() { &frame.cameras[..] } else { &[] };
        for Batches { opaque, blended } in outlined.iter().map(|view| &view.batches) {
            for &Batch { batch_key, .. } in opaque.iter().chain(blended) {
                if self.prepared.get(batch_key).is_some_and(|it| self.prepared.look(it).is_outlined)
                {
                    self.prepared.need(batch_key, MeshPass::Outline, Layer::Whole, maker);
                }
            }
        }
    }

    /// Finds the runs of opaque Batches that one command can draw, and sends their arguments.
    fn merge_draws(&mut self, context: &mut FrameContext, frame: &Frame) {
        let Meshes { prepared, merged, arguments: (arguments, buffer), instances, .. } = self;
        merged.clear();
        arguments.clear();
        if !context.gpu.device.features().contains(wgpu::Features::INDIRECT_FIRST_INSTANCE) {
            return;
        }
        let cameras = frame.cameras.iter().map(|view| &view.batches);
        let views = cameras.chain(frame.shadows.iter().map(|view| &view.batches));
        let mesh_of = |batch: &Batch| {
            prepared.get(batch.batch_key).filter(|_| instances.holds(batch.entries.end))
        };
        let look_of = |batch: &Batch| mesh_of(batch).map(|mesh| mesh.look);
        let runs = views.flat_map(|view| {
            view.opaque.chunk_by(|a, b| look_of(a).is_some() && look_of(a) == look_of(b))
        });
        for run in runs.filter(|run| run.len() >= MERGED_FROM) {
            merged.push(MergedDraws {
                start: run[0].entries.start,
                count: run.len(),
                first: arguments.len(),
            });
            arguments.extend(run.iter().filter_map(|batch| {
                let indices = mesh_of(batch)?.indices(batch.level);
                Some(DrawIndexedIndirectArgs {
                    index_count: indices.len() as u32,
                    instance_count: batch.entries.len() as u32,
                    first_index: indices.start,
                    base_vertex: 0,
                    first_instance: batch.entries.start,
                })
            }));
        }
        context.counts.merged_draws = arguments.len() - merged.len();
        buffer.reserve(context.gpu, arguments.len() as u64 * ARGUMENTS);
        buffer.stream(context, 0, [bytemuck::cast_slice(arguments)].into_iter());
    }

    /// The first bind group of a pass without lights.
    pub fn bind_unlit_view(&self, context: &mut FrameContext, view: GpuView) -> wgpu::BindGroup {
        let uniform = context.uniform(view);
        let resources = [uniform.binding(), self.instances.rows.buffer.as_entire_binding()];
        context.gpu.bind(&self.pipelines.unlit_view_layout, resources)
    }

    /// The indices that a Batch draws.
    pub fn indices(&self, batch: &Batch) -> Range<u32> {
        self.prepared.get(batch.batch_key).map_or(0..0, |mesh| mesh.indices(batch.level))
    }

    /// Whether a Batch's vertices may be outside its primitive's box.
    pub fn displaces(&self, batch: &Batch) -> bool {
        self.prepared.get(batch.batch_key).is_some_and(|it| self.prepared.look(it).strays)
    }

    /// Draws a triangle of each of these BatchKeys, for whichever instance comes first.
    pub fn warm_up(
        &self,
        encoder: &mut wgpu::RenderPass,
        pass: MeshPass,
        batch_keys: &[u32],
        screen: &ScreenGroups,
    ) {
        encoder.set_vertex_buffer(0, self.instances.entries.buffer.slice(..));
        for prepared in batch_keys.iter().filter_map(|key| self.prepared.get(*key)) {
            let (look, whole) = (self.prepared.look(prepared), prepared.indices(0));
            let pipelines = Layer::ALL.map(|layer| self.prepared.pipeline(look, pass, layer));
            for (pipeline, input) in pipelines.into_iter().flatten() {
                if !screen.set(encoder, *input) {
                    continue;
                }
                encoder.set_pipeline(pipeline);
                bind(encoder, look, None);
                encoder.draw_indexed(whole.start..whole.end.min(whole.start + 3), 0, 0..1);
            }
        }
    }

    /// Records one instanced draw for each Batch, and counts them.
    pub fn draw(
        &self,
        encoder: &mut wgpu::RenderPass,
        pass: MeshPass,
        batches: &[Batch],
        indirect: Option<IndirectDraws>,
        screen: &ScreenGroups,
    ) -> usize {
        self.record(
            encoder,
            pass,
            batches.iter().map(|batch| (batch, Layer::Whole)),
            indirect,
            screen,
        )
    }

    /// Records the draws of part of a BlendPlan, and counts them.
    pub fn draw_blended(
        &self,
        encoder: &mut wgpu::RenderPass,
        draws: &[BlendDraw],
        screen: &ScreenGroups,
    ) -> usize {
        self.record(
            encoder,
            MeshPass::Color,
            draws.iter().map(|it| (&it.batch, it.layer)),
            None,
            screen,
        )
    }

    fn record<'a>(
        &self,
        encoder: &mut wgpu::RenderPass,
        pass: MeshPass,
        draws: impl Iterator<Item = (&'a Batch, Layer)>,
        indirect: Option<IndirectDraws>,
        screen: &ScreenGroups,
    ) -> usize {
        let mut draws = draws.peekable();
        let Some(start) = draws.peek().map(|(batch, _)| batch.entries.start) else { return 0 };
        let (mut bound_pipeline, mut bound_look, mut calls) = (None, None, 0);
        let mut merged =
            self.merged[self.merged.partition_point(|it| it.start < start)..].iter().peekable();
        encoder.set_vertex_buffer(0, self.instances.entries.buffer.slice(..));
        let mut draws = (0..).zip(draws);
        while let Some((index, (batch, layer))) = draws.next() {
            let run = merged.next_if(|it| it.start == batch.entries.start && indirect.is_none());
            let mesh = self
                .prepared
                .get(batch.batch_key)
                .filter(|_| self.instances.holds(batch.entries.end));
            let Some((mesh, look)) = mesh.map(|mesh| (mesh, self.prepared.look(mesh))) else {
                continue;
            };
            let Some((pipeline, input)) = self.prepared.pipeline(look, pass, layer) else {
                continue;
            };
            if bound_pipeline.replace(pipeline) != Some(pipeline) {
                encoder.set_pipeline(pipeline);
                screen.set(encoder, *input);
            }
            bind(encoder, look, bound_look.replace(look));
            if let Some(IndirectDraws { entries, arguments: (arguments, first) }) = indirect {
                // Not every GPU can start an indirect draw at a later instance.
                let offset = u64::from(batch.entries.start - start) * size_of::<[u32; 2]>() as u64;
                encoder.set_vertex_buffer(0, entries.slice(offset..));
                encoder.draw_indexed_indirect(arguments, first + index * ARGUMENTS);
            } else if let Some(&MergedDraws { count, first, .. }) = run {
                encoder.multi_draw_indexed_indirect(
                    &self.arguments.1.buffer,
                    first as u64 * ARGUMENTS,
                    count as u32,
                );
                draws.nth(count - 2);
                calls += count - 1;
            } else {
                encoder.draw_indexed(mesh.indices(batch.level), 0, batch.entries.clone());
            }
            calls += 1;
        }
        calls
    }
}
