//! Leaves out the instances that are hidden, without changing the picture.
//!
//! 1. `early` tests each instance against the depth pyramid of the last frame, through the last
//!    frame's camera. What it would have shown is drawn; the rest is only deferred.
//! 2. A new pyramid is made of the depth that this leaves.
//! 3. `late` tests what was deferred against that, and what is not hidden is drawn too.
//!
//! So an instance is left out only behind something that this very frame has drawn.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use kineo_core::Pass;
use kineo_stage::{Batch, CameraView, Frame};
use wgpu::util::DrawIndexedIndirectArgs;
use wgpu::{BindingResource, BufferUsages, TextureUsages, TextureView, TextureViewDimension};

use crate::gpu::Gpu;
use crate::gpu::descriptors::{level, texture};
use crate::passes::context::FrameContext;
use crate::passes::meshes::{IndirectDraws, Meshes};
use crate::resources::buffers::{GrowableBuffer, ScratchSlice};
use crate::resources::view_uniforms::GpuLens;

const ARGUMENTS: u64 = size_of::<DrawIndexedIndirectArgs>() as u64;
const ENTRY: u64 = size_of::<[u32; 2]>() as u64;

/// The pipelines that all cameras share.
pub struct Pipelines {
    /// Make a pyramid's first level from depth with one sample and with several, and its others.
    downsample: [wgpu::ComputePipeline; 3],
    cull: wgpu::ComputePipeline,
}

impl Pipelines {
    pub fn new(gpu: &Gpu) -> Pipelines {
        let inputs = [
            ("texture_depth_2d", "textureLoad(input, at, 0)", "1u"),
            (
                "texture_depth_multisampled_2d",
                "textureLoad(input, at, sample)",
                "textureNumSamples(input)",
            ),
            ("texture_2d<f32>", "textureLoad(input, at, 0).x", "1u"),
        ];
        let downsample = inputs.map(|(input, read, samples)| {
            let source = format!(
                "alias Input = {input};
                 fn depth_at(at: vec2u, sample: i32) -> f32 {{ return {read}; }}
                 fn samples() -> u32 {{ return {samples}; }}\n"
            );
            gpu.compute(
                &gpu.shader(
                    "pyramid",
                    &[&source, include_str!("../shaders/occlusion/depth_pyramid.wgsl")],
                ),
                "downsample",
            )
        });
        let files = [
            include_str!("../shaders/view/lens.wgsl"),
            include_str!("../shaders/mesh/instance_buffer.wgsl"),
            include_str!("../shaders/occlusion/cull.wgsl"),
        ];
        Pipelines { downsample, cull: gpu.compute(&gpu.shader("occlusion", &files), "cull") }
    }
}

/// The `CullParams` of `occlusion/cull.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct CullParams {
    lens: GpuLens,
    size: [f32; 2],
    first: u32,
    count: u32,
    late: u32,
    padding: [u32; 3],
}

/// The `Batch` of `occlusion/cull.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct GpuBatch {
    center: Vec3,
    start: u32,
    half: Vec3,
    tested: u32,
}

/// The arguments of one frame's draws, on their way back to be counted.
struct Readback {
    buffer: wgpu::Buffer,
    instances: u32,
    arrived: Arc<AtomicBool>,
}

/// One camera's pyramid and lists.
pub struct OcclusionCuller {
    size: (u32, u32),
    pyramid: TextureView,
    levels: Vec<TextureView>,
    /// What the pyramid was drawn through. A new one is all far away, and hides nothing.
    lens: GpuLens,
    params: CullParams,
    batches: Option<(ScratchSlice, u64)>,
    visible: GrowableBuffer,
    deferred: GrowableBuffer,
    arguments: GrowableBuffer,
    readback: Option<Readback>,
    hidden: usize,
}

impl OcclusionCuller {
    pub fn new(gpu: &Gpu, size: (u32, u32)) -> OcclusionCuller {
        // With sides that are powers of two, each texel is exactly four of the level below.
        let [width, height] = [size.0, size.1].map(|side| side.div_ceil(2).next_power_of_two());
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            mip_level_count: width.max(height).ilog2() + 1,
            usage: TextureUsages::TEXTURE_BINDING | TextureUsages::STORAGE_BINDING,
            ..texture("pyramid", (width, height), wgpu::TextureFormat::R32Float)
        });
        OcclusionCuller {
            size,
            pyramid: texture.create_view(&Default::default()),
            levels: (0..texture.mip_level_count())
                .map(|at| level(&texture, at, TextureViewDimension::D2))
                .collect(),
            lens: Zeroable::zeroed(),
            params: Zeroable::zeroed(),
            batches: None,
            visible: GrowableBuffer::new(
                gpu,
                "visible",
                BufferUsages::STORAGE | BufferUsages::VERTEX,
            ),
            deferred: GrowableBuffer::new(gpu, "deferred", BufferUsages::STORAGE),
            arguments: GrowableBuffer::new(
                gpu,
                "arguments",
                BufferUsages::STORAGE | BufferUsages::INDIRECT,
            ),
            readback: None,
            hidden: 0,
        }
    }

    pub fn size(&self) -> (u32, u32) {
        self.size
    }

    /// Chooses what to draw first. Returns false if there is nothing to choose from, or more than
    /// the GPU can bind; all is then drawn as it would be without occlusion.
    pub fn early(
        &mut self,
        context: &mut FrameContext,
        pipelines: &Pipelines,
        frame: &Frame,
        view: &CameraView,
        meshes: &Meshes,
    ) -> bool {
        let (gpu, batches) = (context.gpu, &view.batches.opaque[..]);
        let (first, end) = batches
            .first()
            .zip(batches.last())
            .map_or((0, 0), |(first, last)| (first.entries.start, last.entries.end));
        let count = u64::from(end - first);
        self.visible.reserve(gpu, 2 * count * ENTRY);
        self.deferred.reserve(gpu, count * size_of::<u32>() as u64);
        if count == 0
            || 2 * count * ENTRY > self.visible.buffer.size()
            || count > 256 * 65_535
            || !meshes.instances.holds(end)
        {
            self.hidden = 0;
            return false;
        }
        let describe = |batch: &Batch| {
            let batch_key = &frame.batch_keys[batch.batch_key as usize];
            // Only the stage knows the bounds of what is skinned, morphed or moved by a shader.
            let rigid = !batch_key.state.skinned
                && batch_key.primitive.targets.is_empty()
                && !meshes.displaces(batch);
            let bounds = batch_key.primitive.bounds;
            GpuBatch {
                center: bounds.center(),
                start: batch.entries.start - first,
                half: bounds.size() * 0.5,
                tested: rigid.into(),
            }
        };
        let described: Vec<_> = batches.iter().map(describe).collect();
        self.batches = Some((context.scratch.push(gpu, &described), batches.len() as u64));
        let none_yet = |batch| {
            let indices = meshes.indices(batch);
            DrawIndexedIndirectArgs {
                index_count: indices.len() as u32,
                first_index: indices.start,
                ..Default::default()
            }
        };
        let arguments: Vec<_> = batches.iter().chain(batches).map(none_yet).collect();
        context.counts.uploaded += self.arguments.fill(gpu, &arguments);

        let last_lens = std::mem::replace(&mut self.lens, GpuLens::of(&view.lens, Pass::Color));
        self.params = CullParams {
            lens: last_lens,
            size: [self.size.0 as f32, self.size.1 as f32],
            first,
            count: end - first,
            late: 0,
            padding: [0; 3],
        };
        self.cull(context, pipelines, meshes);
        true
    }

    /// Makes the pyramid of what has been drawn, and chooses what else to draw.
    pub fn late(
        &mut self,
        context: &mut FrameContext,
        pipelines: &Pipelines,
        depth: &TextureView,
        meshes: &Meshes,
    ) {
        let mut pass = context.begin_compute_pass("occlusion");
        let inputs = [depth].into_iter().chain(&self.levels);
        for (at, (input, output)) in inputs.zip(&self.levels).enumerate() {
            let pipeline = &pipelines.downsample
                [if at == 0 { usize::from(depth.texture().sample_count() > 1) } else { 2 }];
            let bindings = context.gpu.bind(
                &pipeline.get_bind_group_layout(0),
                [input, output].map(BindingResource::TextureView),
            );
            let groups = |side: u32| (side >> at).max(1).div_ceil(8);
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &bindings, &[]);
            pass.dispatch_workgroups(
                groups(output.texture().width()),
                groups(output.texture().height()),
                1,
            );
        }
        drop(pass);
        self.params = CullParams { lens: self.lens, late: 1, ..self.params };
        self.cull(context, pipelines, meshes);

        if let (None, Some((_, batches))) = (&self.readback, &self.batches) {
            let (size, usage) =
                (2 * batches * ARGUMENTS, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
            let buffer = context.gpu.device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("readback"),
                size,
                usage,
                mapped_at_creation: false,
            });
            context.encoder.copy_buffer_to_buffer(&self.arguments.buffer, 0, &buffer, 0, size);
            let arrived = Arc::new(AtomicBool::new(false));
            let flag = arrived.clone();
            context.encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |_| {
                flag.store(true, Ordering::Release)
            });
            self.readback = Some(Readback { buffer, instances: self.params.count, arrived });
        }
    }

    fn cull(&self, context: &mut FrameContext, pipelines: &Pipelines, meshes: &Meshes) {
        let Some((batches, _)) = &self.batches else { return };
        let params = context.uniform(self.params);
        let buffers = [&meshes.instances.entries, &self.visible, &self.deferred, &self.arguments]
            .map(|list| list.buffer.as_entire_binding());
        let resources = [
            params.binding(),
            meshes.instances.rows.buffer.as_entire_binding(),
            batches.binding(),
            BindingResource::TextureView(&self.pyramid),
        ];
        let bindings = context
            .gpu
            .bind(&pipelines.cull.get_bind_group_layout(0), resources.into_iter().chain(buffers));
        let mut pass = context.begin_compute_pass("occlusion");
        pass.set_pipeline(&pipelines.cull);
        pass.set_bind_group(0, &bindings, &[]);
        pass.dispatch_workgroups(self.params.count.div_ceil(256), 1, 1);
    }

    /// What the last of `early` and `late` chose.
    pub fn draws(&self) -> IndirectDraws<'_> {
        let (late, batches) =
            (u64::from(self.params.late), self.batches.as_ref().map_or(0, |(_, count)| *count));
        let entries = self.visible.buffer.slice(late * u64::from(self.params.count) * ENTRY..);
        IndirectDraws { entries, arguments: (&self.arguments.buffer, late * batches * ARGUMENTS) }
    }

    /// The instances left out of the latest frame that the GPU has finished.
    pub fn hidden(&mut self) -> usize {
        if let Some(Readback { buffer, instances, .. }) =
            self.readback.take_if(|readback| readback.arrived.load(Ordering::Acquire))
            && let Ok(bytes) = buffer.get_mapped_range(..)
        {
            let drawn = bytemuck::cast_slice::<u8, DrawIndexedIndirectArgs>(&bytes)
                .iter()
                .map(|draw| draw.instance_count);
            self.hidden = instances.saturating_sub(drawn.sum()) as usize;
        }
        self.hidden
    }
}
