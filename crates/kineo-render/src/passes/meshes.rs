//! Records the instanced draws of a view's Batches.

use std::ops::Range;

use kineo_assets::Library;
use kineo_core::Pass;
use kineo_stage::{Batch, BatchKey, Frame};

use crate::gpu::Gpu;
use crate::gpu::descriptors::Recording;
use crate::passes::blending::{Hull, Layer, Plan, Step, Traits};
use crate::pipelines::{Lighting, Pipelines, Use};
use crate::resources::cache::{Geometry, Reading};
use crate::resources::instances::Instances;

/// What drawing one of a frame's BatchKeys takes.
struct Ready {
    /// For each pass and Layer that draws it in this frame.
    pipelines: [[Option<wgpu::RenderPipeline>; Layer::COUNT]; 3],
    geometry: Geometry,
    surface: wgpu::BindGroup,
    /// Whether a shader moves its vertices.
    displaces: bool,
}

impl Ready {
    fn bind(&self, recorder: &mut wgpu::RenderPass) {
        recorder.set_bind_group(1, &self.surface, &[]);
        recorder.set_bind_group(2, &self.geometry.deform, &[]);
        recorder.set_vertex_buffer(1, self.geometry.vertices.slice(..));
        recorder.set_vertex_buffer(2, self.geometry.details.slice(..));
        recorder.set_index_buffer(self.geometry.indices.slice(..), wgpu::IndexFormat::Uint32);
    }
}

/// Instances that the GPU has chosen from a view's opaque Batches.
#[derive(Clone, Copy)]
pub struct Chosen<'a> {
    /// Each Batch's entries start as far into this as they do into the view's.
    pub entries: wgpu::BufferSlice<'a>,
    /// The arguments of an indirect draw for each Batch, and where the first are.
    pub arguments: (&'a wgpu::Buffer, u64),
}

/// Draws Batches.
pub struct Meshes {
    pub instances: Instances,
    pub pipelines: Pipelines,
    lighting: Lighting,
    /// For each of this frame's BatchKeys.
    ready: Vec<Option<Ready>>,
    /// For each of this frame's cameras.
    pub plans: Vec<Plan>,
}

impl Meshes {
    pub fn new(gpu: &Gpu, pipelines: Pipelines) -> Meshes {
        Meshes {
            instances: Instances::new(gpu),
            pipelines,
            lighting: Lighting::default(),
            ready: Vec::new(),
            plans: Vec::new(),
        }
    }

    /// Sends the frame's instances, and finds what each of its BatchKeys is drawn with.
    pub fn prepare(
        &mut self,
        recording: &mut Recording,
        frame: &Frame,
        library: &Library,
        samples: u32,
    ) {
        self.instances.send(recording, frame);
        let Recording { gpu, store, warnings, .. } = recording;
        // What has once been needed stays, so a light that comes and goes recompiles nothing.
        self.lighting.samples = samples;
        self.lighting.sky |= frame.look.sky.light() > 0.0;
        self.lighting.sun_shadow |= frame.sun.is_some();
        self.lighting.local_lights |= frame.local_lights;
        self.lighting.local_shadows |= frame.local_shadows;

        let shader_of =
            |batch_key: &BatchKey| batch_key.state.shader.and_then(|shader| library.shader(shader));
        self.ready.clear();
        for batch_key in &frame.batch_keys {
            let base = batch_key
                .texture
                .map(|image| library.image(image).unwrap_or(library.fallback_image()));
            let reading = Reading::of(batch_key.state.alpha, shader_of(batch_key));
            self.ready.push(store.geometry(gpu, &batch_key.primitive, warnings).map(|geometry| {
                Ready {
                    pipelines: Default::default(),
                    geometry,
                    surface: store.surface(
                        gpu,
                        &batch_key.primitive.surface,
                        base,
                        reading,
                        warnings,
                    ),
                    displaces: shader_of(batch_key).is_some_and(|shader| shader.displaces),
                }
            }));
        }

        let traits = |batch: &Batch| {
            let (batch_key, ready) = (
                &frame.batch_keys[batch.batch_key as usize],
                &self.ready[batch.batch_key as usize],
            );
            let Ready { geometry, displaces, .. } = ready.as_ref()?;
            let hull = geometry.hull.get_or_init(|| Hull::of(&batch_key.primitive));
            Some(Traits::of(batch_key, *hull, *displaces))
        };
        self.plans.resize_with(frame.cameras.len(), Plan::default);
        for (plan, view) in self.plans.iter_mut().zip(&frame.cameras) {
            plan.make(&view.batches.blended, traits);
        }
        let expected = frame.rehearsal.clone().unwrap_or_default();
        let expected = expected.map(|at| Batch {
            batch_key: at as u32,
            level: 0,
            entries: 0..1,
            joined: None,
        });
        let (blended, opaque): (Vec<_>, Vec<_>) =
            expected.partition(|batch| frame.batch_keys[batch.batch_key as usize].state.blended);
        let mut rehearsed = Plan::default();
        rehearsed.make(&blended, traits);

        let mut need = |batch: &Batch, pass: Pass, layer: Layer| {
            let batch_key = &frame.batch_keys[batch.batch_key as usize];
            let Some(ready) = &mut self.ready[batch.batch_key as usize] else { return };
            ready.pipelines[pass as usize][layer as usize].get_or_insert_with(|| {
                let used = Use { pass, layer };
                self.pipelines.get(
                    gpu,
                    batch_key,
                    shader_of(batch_key),
                    used,
                    self.lighting,
                    warnings,
                )
            });
        };
        for batch in frame.cameras.iter().flat_map(|view| &view.batches.opaque).chain(&opaque) {
            need(batch, Pass::Color, Layer::Whole);
        }
        for plan in self.plans.iter().chain([&rehearsed]) {
            plan.first
                .iter()
                .chain(&plan.sorted)
                .for_each(|it| need(&it.batch, Pass::Color, it.layer));
        }
        for shadow in &frame.shadows {
            for batch in shadow.batches.opaque.iter().chain(&opaque).chain(&blended) {
                need(batch, shadow.pass, Layer::Whole);
            }
        }
    }

    /// The indices that a Batch draws.
    pub fn indices(&self, batch: &Batch) -> Range<u32> {
        self.ready[batch.batch_key as usize]
            .as_ref()
            .map_or(0..0, |ready| ready.geometry.levels[batch.level as usize].clone())
    }

    /// Whether a shader moves a Batch's vertices.
    pub fn displaces(&self, batch: &Batch) -> bool {
        self.ready[batch.batch_key as usize].as_ref().is_some_and(|ready| ready.displaces)
    }

    /// Draws a triangle of each of these BatchKeys, for whichever instance comes first.
    pub fn rehearse(&self, recorder: &mut wgpu::RenderPass, pass: Pass, batch_keys: Range<usize>) {
        recorder.set_vertex_buffer(0, self.instances.entries.buffer.slice(..));
        for ready in self.ready[batch_keys].iter().flatten() {
            // The last Layer needs a copy of the depth, which few games ever make.
            let layers = &ready.pipelines[pass as usize][..Layer::EarlierDepth as usize];
            for pipeline in layers.iter().flatten() {
                recorder.set_pipeline(pipeline);
                ready.bind(recorder);
                recorder.draw_indexed(0..ready.geometry.levels[0].end.min(3), 0, 0..1);
            }
        }
    }

    /// Records one instanced draw for each Batch, and counts them.
    pub fn draw(
        &self,
        recorder: &mut wgpu::RenderPass,
        pass: Pass,
        batches: &[Batch],
        chosen: Option<Chosen>,
    ) -> usize {
        self.record(recorder, pass, batches.iter().map(|batch| (batch, Layer::Whole)), chosen)
    }

    /// Records the draws of part of a Plan, and counts them.
    pub fn draw_steps(&self, recorder: &mut wgpu::RenderPass, steps: &[Step]) -> usize {
        self.record(recorder, Pass::Color, steps.iter().map(|it| (&it.batch, it.layer)), None)
    }

    fn record<'a>(
        &self,
        recorder: &mut wgpu::RenderPass,
        pass: Pass,
        draws: impl Iterator<Item = (&'a Batch, Layer)>,
        chosen: Option<Chosen>,
    ) -> usize {
        let mut draws = draws.peekable();
        let Some(start) = draws.peek().map(|(batch, _)| batch.entries.start) else { return 0 };
        let (mut bound_pipeline, mut bound_kind, mut calls) = (None, None, 0);
        recorder.set_vertex_buffer(0, self.instances.entries.buffer.slice(..));
        for (index, (batch, layer)) in
            (0..).zip(draws).filter(|(_, (batch, _))| self.instances.holds(batch.entries.end))
        {
            let Some(ready) = &self.ready[batch.batch_key as usize] else { continue };
            let Some(pipeline) = &ready.pipelines[pass as usize][layer as usize] else { continue };
            if bound_pipeline.replace(pipeline) != Some(pipeline) {
                recorder.set_pipeline(pipeline);
            }
            if bound_kind.replace(batch.batch_key) != Some(batch.batch_key) {
                ready.bind(recorder);
            }
            if let Some(Chosen { entries, arguments: (arguments, first) }) = chosen {
                // Not every GPU can start an indirect draw at a later instance.
                let offset = u64::from(batch.entries.start - start) * size_of::<[u32; 2]>() as u64;
                recorder.set_vertex_buffer(0, entries.slice(offset..));
                recorder.draw_indexed_indirect(
                    arguments,
                    first + index * size_of::<wgpu::util::DrawIndexedIndirectArgs>() as u64,
                );
            } else {
                recorder.draw_indexed(self.indices(batch), 0, batch.entries.clone());
            }
            calls += 1;
        }
        calls
    }
}
