//! Records the instanced draws of a view's Batches.

use std::borrow::Cow;
use std::ops::Range;

use kineo_assets::Library;
use kineo_stage::{Batch, BatchKey, CameraView, Drawn, Frame, State};

use crate::gpu::Gpu;
use crate::passes::blending::{BlendDraw, BlendPlan, BlendTraits, Hull, Layer};
use crate::passes::context::FrameContext;
use crate::pipelines::Pipelines;
use crate::pipelines::key::{Key, Lighting, MeshPass};
use crate::pipelines::screen_inputs::{ScreenGroups, ScreenInput};
use crate::resources::cache::Geometry;
use crate::resources::instances::Instances;
use crate::resources::material::{AlphaUsage, Overrides};
use crate::resources::shader_textures;
use crate::resources::text_cards::TextCards;
use crate::resources::view_uniforms::GpuView;

/// What drawing one of a frame's BatchKeys takes.
struct PreparedMesh {
    /// For each pass and Layer that draws it in this frame.
    pipelines: [[Option<(wgpu::RenderPipeline, ScreenInput)>; Layer::COUNT]; MeshPass::COUNT],
    geometry: Geometry,
    surface: wgpu::BindGroup,
    /// Whether a shader moves its vertices.
    displaces: bool,
    state: State,
}

impl PreparedMesh {
    fn bind(&self, encoder: &mut wgpu::RenderPass) {
        encoder.set_bind_group(1, &self.surface, &[]);
        encoder.set_bind_group(2, &self.geometry.deform, &[]);
        encoder.set_vertex_buffer(1, self.geometry.vertices.slice(..));
        encoder.set_vertex_buffer(2, self.geometry.details.slice(..));
        encoder.set_index_buffer(self.geometry.indices.slice(..), wgpu::IndexFormat::Uint32);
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
    text_cards: TextCards,
    /// For each of this frame's BatchKeys.
    prepared: Vec<Option<PreparedMesh>>,
    /// For each of this frame's cameras.
    pub plans: Vec<BlendPlan>,
}

impl Meshes {
    pub fn new(gpu: &Gpu, pipelines: Pipelines) -> Meshes {
        Meshes {
            instances: Instances::new(gpu),
            pipelines,
            lighting: Lighting::default(),
            text_cards: TextCards::default(),
            prepared: Vec::new(),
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
        let FrameContext { gpu, cache, warnings, .. } = context;
        self.lighting.samples = samples;
        self.lighting.probes = frame.look.baked_light.is_some();
        self.lighting.occluded = frame.look.ambient_occlusion.is_some();
        // What has once been needed stays, so a light that comes and goes recompiles nothing.
        self.lighting.sky |= frame.look.sky.light() > 0.0;
        self.lighting.sun_shadow |= frame.sun.is_some();
        self.lighting.local_lights |= frame.local_lights;
        self.lighting.local_shadows |= frame.local_shadows;

        let shader_of =
            |batch_key: &BatchKey| batch_key.state.shader.and_then(|shader| library.shader(shader));
        if self.text_cards.prepare(frame, library, warnings) {
            cache.sweep();
        }
        let mut batch_keys = Cow::Borrowed(&frame.batch_keys[..]);
        for (at, batch_key) in frame.batch_keys.iter().enumerate() {
            if let Some((hash, _)) = &batch_key.text {
                batch_keys.to_mut()[at].primitive = self.text_cards.get(*hash).clone();
            }
        }
        self.prepared.clear();
        for batch_key in batch_keys.iter() {
            let (images, shader) = (batch_key.images, shader_of(batch_key));
            let overrides = Overrides {
                base: images.base.map(|it| library.image(it).unwrap_or(library.fallback_image())),
                smooth: images.smooth,
                lightmap: images.lightmap.map(|(it, strength)| {
                    (library.image(it).unwrap_or(library.fallback_image()), strength)
                }),
                alpha_usage: AlphaUsage::of(batch_key.state.alpha, shader),
                shader: shader.zip(images.of_shader).map(|(shader, images)| {
                    (shader.material_inputs, shader_textures::loaded(images, library))
                }),
            };
            self.prepared.push(cache.geometry(gpu, &batch_key.primitive, warnings).map(
                |geometry| PreparedMesh {
                    pipelines: Default::default(),
                    geometry,
                    surface: cache.surface(gpu, batch_key.surface(), overrides, warnings),
                    displaces: shader.is_some_and(|shader| shader.displaces),
                    state: batch_key.state,
                },
            ));
        }

        let traits = |batch: &Batch| {
            let (batch_key, prepared) =
                (&batch_keys[batch.batch_key as usize], &self.prepared[batch.batch_key as usize]);
            let PreparedMesh { geometry, displaces, .. } = prepared.as_ref()?;
            let hull = geometry.hull.get_or_init(|| Hull::of(&batch_key.primitive));
            Some(BlendTraits::of(batch_key, *hull, *displaces))
        };
        self.plans.resize_with(frame.cameras.len(), BlendPlan::default);
        for (plan, view) in self.plans.iter_mut().zip(&frame.cameras) {
            plan.make(&view.batches.blended, traits);
        }
        let expected = frame.rehearsal.clone().unwrap_or_default();
        let expected = expected.map(|at| Batch {
            batch_key: at as u32,
            level: 0,
            entries: 0..1,
            joined: None,
            particles: 0,
        });
        let (blended, opaque): (Vec<_>, Vec<_>) =
            expected.partition(|batch| batch_keys[batch.batch_key as usize].state.blended);
        let mut warm_up = BlendPlan::default();
        warm_up.make(&blended, traits);

        let mut need = |batch: &Batch, pass: MeshPass, layer: Layer| {
            let batch_key = &batch_keys[batch.batch_key as usize];
            let Some(prepared) = &mut self.prepared[batch.batch_key as usize] else { return };
            prepared.pipelines[pass as usize][layer as usize].get_or_insert_with(|| {
                let shader = shader_of(batch_key);
                let key = Key::of(batch_key, shader, pass, layer, self.lighting);
                (self.pipelines.get(context, key, shader), key.screen)
            });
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
        for batch in frame
            .cameras
            .iter()
            .flat_map(|view| view.batches.opaque.iter().chain(&view.batches.blended))
        {
            if batch_keys[batch.batch_key as usize].state.outline != 0 {
                need(batch, MeshPass::Outline, Layer::Whole);
            }
        }
        for shadow in &frame.shadows {
            for batch in shadow.batches.opaque.iter().chain(&opaque).chain(&blended) {
                need(batch, MeshPass::of_shadow(shadow), Layer::Whole);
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
        self.prepared[batch.batch_key as usize]
            .as_ref()
            .map_or(0..0, |prepared| prepared.geometry.levels[batch.level as usize].clone())
    }

    /// Whether a Batch's vertices may be outside its primitive's box.
    pub fn displaces(&self, batch: &Batch) -> bool {
        self.prepared[batch.batch_key as usize].as_ref().is_some_and(|it| {
            it.displaces || it.state.billboard.is_some() || it.state.form != Drawn::Mesh
        })
    }

    /// Draws a triangle of each of these BatchKeys, for whichever instance comes first.
    pub fn warm_up(
        &self,
        encoder: &mut wgpu::RenderPass,
        pass: MeshPass,
        batch_keys: Range<usize>,
        screen: &ScreenGroups,
    ) {
        encoder.set_vertex_buffer(0, self.instances.entries.buffer.slice(..));
        for prepared in self.prepared[batch_keys].iter().flatten() {
            for (pipeline, input) in prepared.pipelines[pass as usize].iter().flatten() {
                if !screen.set(encoder, *input) {
                    continue;
                }
                encoder.set_pipeline(pipeline);
                prepared.bind(encoder);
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
        let (mut bound_pipeline, mut bound_key, mut calls) = (None, None, 0);
        encoder.set_vertex_buffer(0, self.instances.entries.buffer.slice(..));
        for (index, (batch, layer)) in
            (0..).zip(draws).filter(|(_, (batch, _))| self.instances.holds(batch.entries.end))
        {
            let Some(prepared) = &self.prepared[batch.batch_key as usize] else { continue };
            let Some((pipeline, input)) = &prepared.pipelines[pass as usize][layer as usize] else {
                continue;
            };
            if bound_pipeline.replace(pipeline) != Some(pipeline) {
                encoder.set_pipeline(pipeline);
                screen.set(encoder, *input);
            }
            if bound_key.replace(batch.batch_key) != Some(batch.batch_key) {
                prepared.bind(encoder);
            }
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
