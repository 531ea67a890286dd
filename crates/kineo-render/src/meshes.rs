//! Draws a view's Batches: the instance buffer, and a pipeline for each set of switches.

use foldhash::HashMap;
use kineo_assets::{Library, Topology, Vertex, VertexDetail};
use kineo_stage::{Alpha, Batch, Frame, Kind, Row, State};
use wgpu::{BufferUsages, VertexStepMode, vertex_attr_array};

use crate::buffers::Growing;
use crate::gpu::Gpu;
use crate::passes::{HDR, Recording, depth_state};
use crate::store::{Geometry, Store};

/// Which of a surface's maps a pipeline reads. Sampling is most of a software renderer's work,
/// so the common cases get shaders of their own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Maps {
    /// None, and no vertex colours.
    Plain,
    BaseColor,
    All,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    state: State,
    topology: Topology,
    maps: Maps,
    morphed: bool,
    samples: u32,
}

impl Key {
    fn of(kind: &Kind, samples: u32) -> Key {
        let primitive = &kind.primitive;
        let maps = match &primitive.surface.maps {
            [None, None, None, None, None] if !primitive.colored && kind.texture.is_none() => {
                Maps::Plain
            }
            [_, None, None, None, None] => Maps::BaseColor,
            _ => Maps::All,
        };
        Key {
            state: kind.state,
            topology: primitive.topology,
            maps,
            morphed: !primitive.targets.is_empty(),
            samples,
        }
    }
}

/// What drawing one of a frame's Kinds takes.
struct Ready {
    pipeline: wgpu::RenderPipeline,
    geometry: Geometry,
    surface: wgpu::BindGroup,
    indices: u32,
}

/// Draws Batches.
pub struct Meshes {
    /// The records of all instances.
    pub rows: Growing,
    entries: Growing,
    module: wgpu::ShaderModule,
    layout: wgpu::PipelineLayout,
    pipelines: HashMap<Key, wgpu::RenderPipeline>,
    /// For each of this frame's Kinds.
    ready: Vec<Option<Ready>>,
}

impl Meshes {
    pub fn new(gpu: &Gpu, store: &Store, view_layout: &wgpu::BindGroupLayout) -> Meshes {
        let files = [
            include_str!("shaders/view.wgsl"),
            include_str!("shaders/instance.wgsl"),
            include_str!("shaders/surface.wgsl"),
            include_str!("shaders/lighting.wgsl"),
            include_str!("shaders/color.wgsl"),
        ];
        Meshes {
            rows: Growing::new(gpu, "rows", BufferUsages::STORAGE),
            entries: Growing::new(gpu, "entries", BufferUsages::VERTEX),
            module: gpu.shader("color", &files),
            layout: gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: Some("color"),
                bind_group_layouts: &[
                    Some(view_layout),
                    Some(&store.surface_layout),
                    Some(&store.deform_layout),
                ],
                immediate_size: 0,
            }),
            pipelines: HashMap::default(),
            ready: Vec::new(),
        }
    }

    /// Sends the frame's instances, and finds what each of its Kinds is drawn with.
    pub fn prepare(
        &mut self,
        recording: &mut Recording,
        frame: &Frame,
        library: &Library,
        samples: u32,
    ) {
        let Recording { gpu, store, warnings, counts, .. } = recording;
        let size = frame.rows.iter().map(|block| (block.len() * size_of::<Row>()) as u64).sum();
        self.rows.reserve(gpu, size);
        if size > self.rows.buffer.size() {
            warnings.warn("gpu-limit", 0, || {
                let (needed, most) = (size >> 20, self.rows.buffer.size() >> 20);
                format!("the instances take {needed} MiB and this GPU binds {most} MiB at most, so some are not drawn")
            });
        }
        counts.uploaded +=
            self.rows.write(gpu, 0, frame.rows.iter().map(|block| bytemuck::cast_slice(block)));
        counts.uploaded += self.entries.fill(gpu, &frame.entries);

        self.ready.clear();
        for kind in &frame.kinds {
            let key = Key::of(kind, samples);
            let pipeline = self
                .pipelines
                .entry(key)
                .or_insert_with(|| pipeline(gpu, &self.module, &self.layout, key));
            let base =
                kind.texture.map(|image| library.image(image).unwrap_or(library.fallback_image()));
            self.ready.push(store.geometry(gpu, &kind.primitive, warnings).map(|geometry| Ready {
                pipeline: pipeline.clone(),
                geometry,
                surface: store.surface(gpu, &kind.primitive.surface, base, warnings),
                indices: kind.primitive.indices.len() as u32,
            }));
        }
    }

    /// Records one instanced draw for each Batch, and counts them.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, batches: &[Batch]) -> usize {
        let mut bound = None;
        let mut calls = 0;
        pass.set_vertex_buffer(0, self.entries.buffer.slice(..));
        for batch in batches {
            let Some(ready) = &self.ready[batch.kind as usize] else { continue };
            if bound.replace(&ready.pipeline) != Some(&ready.pipeline) {
                pass.set_pipeline(&ready.pipeline);
            }
            pass.set_bind_group(1, &ready.surface, &[]);
            pass.set_bind_group(2, &ready.geometry.deform, &[]);
            pass.set_vertex_buffer(1, ready.geometry.vertices.slice(..));
            pass.set_vertex_buffer(2, ready.geometry.details.slice(..));
            pass.set_index_buffer(ready.geometry.indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..ready.indices, 0, batch.entries.clone());
            calls += 1;
        }
        calls
    }
}

fn pipeline(
    gpu: &Gpu,
    module: &wgpu::ShaderModule,
    layout: &wgpu::PipelineLayout,
    key: Key,
) -> wgpu::RenderPipeline {
    let Key { state, topology, maps, morphed, samples } = key;
    let constants = [
        ("BASE_MAP", maps != Maps::Plain),
        ("ALL_MAPS", maps == Maps::All),
        ("CUTS", state.alpha == Alpha::Cuts),
        ("BLENDS", state.alpha == Alpha::Blends),
        ("UNLIT", state.unlit),
        ("SKINNED", state.skinned),
        ("MORPHED", morphed),
    ]
    .map(|(name, on)| (name, f64::from(u8::from(on))));
    let options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
    let buffer = |stride: usize, step_mode, attributes| {
        Some(wgpu::VertexBufferLayout { array_stride: stride as u64, step_mode, attributes })
    };
    let buffers = [
        buffer(
            size_of::<u32>(),
            VertexStepMode::Instance,
            &const { vertex_attr_array![0 => Uint32] },
        ),
        buffer(
            size_of::<Vertex>(),
            VertexStepMode::Vertex,
            &const { vertex_attr_array![1 => Float32x3, 2 => Float32x3] },
        ),
        buffer(
            size_of::<VertexDetail>(),
            VertexStepMode::Vertex,
            &const { vertex_attr_array![3 => Float32x4, 4 => Float32x4, 5 => Unorm16x4] },
        ),
    ];
    let (entry, buffers) = if maps == Maps::Plain {
        ("plain_vertex", &buffers[..2])
    } else {
        ("detailed_vertex", &buffers[..])
    };
    let blend = state.blended.then_some(wgpu::BlendState::ALPHA_BLENDING);
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("color"),
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(entry),
            compilation_options: options.clone(),
            buffers,
        },
        primitive: wgpu::PrimitiveState {
            topology: match topology {
                Topology::Points => wgpu::PrimitiveTopology::PointList,
                Topology::Lines => wgpu::PrimitiveTopology::LineList,
                Topology::Triangles => wgpu::PrimitiveTopology::TriangleList,
            },
            front_face: if state.mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
            cull_mode: (!state.double_sided).then_some(wgpu::Face::Back),
            ..Default::default()
        },
        depth_stencil: Some(depth_state(!state.blended)),
        multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some("fragment"),
            compilation_options: options,
            targets: &[Some(wgpu::ColorTargetState {
                format: HDR,
                blend,
                write_mask: wgpu::ColorWrites::ALL,
            })],
        }),
        multiview_mask: None,
        cache: None,
    })
}
