//! Records the instanced draws of a view's Batches.

use std::ops::Range;

use kineo_assets::Library;
use kineo_stage::{Batch, Batches, CameraView, Frame};

use crate::gpu::Gpu;
use crate::passes::blending::{BlendDraw, BlendPlan, Layer};
use crate::passes::context::FrameContext;
use crate::passes::prepared::{PipelineMaker, PreparedMesh, PreparedMeshes};
use crate::pipelines::Pipelines;
use crate::pipelines::key::{Lighting, MeshPass};
use crate::pipelines::screen_inputs::ScreenGroups;
use crate::resources::instances::Instances;
use crate::resources::view_uniforms::GpuView;

/// Binds what a mesh does not have in common with the `last` one.
fn bind(encoder: &mut wgpu::RenderPass, mesh: &PreparedMesh, last: Option<&PreparedMesh>) {
    let geometry = &mesh.geometry;
    if last.is_none_or(|last| last.surface != mesh.surface) {
        encoder.set_bind_group(1, &mesh.surface, &[]);
    }
    if last.is_none_or(|last| last.geometry.deform != geometry.deform) {
        encoder.set_bind_group(2, &geometry.deform, &[]);
    }
    if last.is_none_or(|last| last.geometry.vertices != geometry.vertices) {
        encoder.set_vertex_buffer(1, geometry.vertices.slice(..));
        encoder.set_vertex_buffer(2, geometry.details.slice(..));
        encoder.set_index_buffer(geometry.indices.slice(..), wgpu::IndexFormat::Uint32);
    }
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
        self.lighting.samples = samples;
        self.lighting.probes = frame.look.baked_light.is_some();
        self.lighting.occluded = frame.look.ambient_occlusion.is_some();
        // What has once been needed stays, so a light that comes and goes recompiles nothing.
        self.lighting.sky |= frame.look.sky.light() > 0.0;
        self.lighting.sun_shadow |= frame.sun.is_some();
        self.lighting.local_lights |= frame.local_lights;
        self.lighting.local_shadows |= frame.local_shadows;

        self.prepared.follow(context, frame, library, self.lighting);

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
        for Batches { opaque, blended } in frame.cameras.iter().map(|view| &view.batches) {
            for &Batch { batch_key, .. } in opaque.iter().chain(blended) {
                if self.prepared.get(batch_key).is_some_and(|it| it.is_outlined) {
                    self.prepared.need(batch_key, MeshPass::Outline, Layer::Whole, maker);
                }
            }
        }
    }

    /// The first bind group of a pass without lights.
    pub fn bind_unlit_view(&self, context: &mut FrameContext, view: GpuView) -> wgpu::BindGroup {
        let uniform = context.uniform(view);
        let resources = [uniform.binding(), self.instances.rows.buffer.as_entire_binding()];
        context.gpu.bind(&self.pipelines.unlit_view_layout, resources)
    }

    /// The indices that a Batch draws.
    pub fn indices(&self, batch: &Batch) -> Range<u32> {
        self.prepared
            .get(batch.batch_key)
            .map_or(0..0, |prepared| prepared.geometry.levels[batch.level as usize].clone())
    }

    /// Whether a Batch's vertices may be outside its primitive's box.
    pub fn displaces(&self, batch: &Batch) -> bool {
        self.prepared.get(batch.batch_key).is_some_and(|it| it.strays)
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
            let pipelines = Layer::ALL.map(|layer| self.prepared.pipeline(prepared, pass, layer));
            for (pipeline, input) in pipelines.into_iter().flatten() {
                if !screen.set(encoder, *input) {
                    continue;
                }
                encoder.set_pipeline(pipeline);
                bind(encoder, prepared, None);
                encoder.draw_indexed(0..prepared.geometry.levels[0].end.min(3), 0, 0..1);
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
        let (mut bound_pipeline, mut bound_mesh, mut calls) = (None, None, 0);
        encoder.set_vertex_buffer(0, self.instances.entries.buffer.slice(..));
        for (index, (batch, layer)) in
            (0..).zip(draws).filter(|(_, (batch, _))| self.instances.holds(batch.entries.end))
        {
            let Some(prepared) = self.prepared.get(batch.batch_key) else { continue };
            let Some((pipeline, input)) = self.prepared.pipeline(prepared, pass, layer) else {
                continue;
            };
            if bound_pipeline.replace(pipeline) != Some(pipeline) {
                encoder.set_pipeline(pipeline);
                screen.set(encoder, *input);
            }
            bind(encoder, prepared, bound_mesh.replace(prepared));
            if let Some(IndirectDraws { entries, arguments: (arguments, first) }) = indirect {
                // Not every GPU can start an indirect draw at a later instance.
                let offset = u64::from(batch.entries.start - start) * size_of::<[u32; 2]>() as u64;
                encoder.set_vertex_buffer(0, entries.slice(offset..));
                encoder.draw_indexed_indirect(
                    arguments,
                    first + index * size_of::<wgpu::util::DrawIndexedIndirectArgs>() as u64,
                );
            } else {
                encoder.draw_indexed(self.indices(batch), 0, batch.entries.clone());
            }
            calls += 1;
        }
        calls
    }
}
