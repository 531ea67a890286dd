//! The pipelines that draw meshes: one for each shader, pass and set of switches, made on first use.

use std::sync::Arc;

use kineo_assets::{ShaderFile, Topology, Vertex, VertexDetail};
use kineo_core::{Pass, Warnings};
use kineo_stage::{Alpha, Kind, State};
use wgpu::{VertexStepMode, vertex_attr_array};

use crate::gpu::Gpu;
use crate::passes::{HDR, depth_state};
use crate::program::Programs;
use crate::store::Store;

/// The engine's side of every mesh shader. The contract and a game's two functions complete it.
const ENGINE: [&str; 9] = [
    include_str!("shaders/lens.wgsl"),
    include_str!("shaders/view.wgsl"),
    include_str!("shaders/rows.wgsl"),
    include_str!("shaders/instance.wgsl"),
    include_str!("shaders/surface.wgsl"),
    include_str!("shaders/shadow.wgsl"),
    include_str!("shaders/lighting.wgsl"),
    include_str!("shaders/color.wgsl"),
    include_str!("shaders/depth.wgsl"),
];

/// Which of a surface's maps a pipeline reads. Sampling is most of a software renderer's work,
/// so the common cases get shaders of their own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Maps {
    /// None, and no vertex colours.
    Plain,
    BaseColor,
    All,
}

/// What the colour pass has to be able to do. A software renderer pays even for the branches
/// that it does not take, so each is left out until a Scene first needs it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Lighting {
    pub samples: u32,
    pub sky: bool,
    pub sun_shadow: bool,
    pub local_lights: bool,
    pub local_shadows: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    pass: Pass,
    state: State,
    topology: Topology,
    maps: Maps,
    morphed: bool,
    /// Whether a light may see it at another level of detail than the camera does.
    levelled: bool,
    lighting: Lighting,
}

impl Key {
    fn of(kind: &Kind, pass: Pass, lighting: Lighting) -> Key {
        let (primitive, mut state) = (&kind.primitive, kind.state);
        let plain = !primitive.colored && kind.texture.is_none() && state.shader.is_none();
        let mut maps = match &primitive.surface.maps {
            [None, None, None, None, None] if plain => Maps::Plain,
            [_, None, None, None, None] => Maps::BaseColor,
            _ => Maps::All,
        };
        if pass != Pass::Color {
            // Both sides of a triangle cast, and only alpha matters.
            state = State { unlit: false, double_sided: true, mirrored: false, ..state };
            maps = if state.alpha == Alpha::Ignored && state.shader.is_none() {
                Maps::Plain
            } else {
                Maps::BaseColor
            };
        }
        let lighting = if pass == Pass::Color {
            lighting
        } else {
            Lighting { samples: 1, ..Lighting::default() }
        };
        Key {
            pass,
            state,
            topology: primitive.topology,
            maps,
            morphed: !primitive.targets.is_empty(),
            levelled: lighting.local_shadows && !primitive.levels.is_empty(),
            lighting,
        }
    }
}

/// All the pipelines that draw meshes.
pub struct Pipelines {
    color_layout: wgpu::PipelineLayout,
    depth_layout: wgpu::PipelineLayout,
    programs: Programs<Key>,
}

impl Pipelines {
    /// The layouts are those of the two passes' first bind groups.
    pub fn new(
        gpu: &Gpu,
        store: &Store,
        color: &wgpu::BindGroupLayout,
        depth: &wgpu::BindGroupLayout,
    ) -> Pipelines {
        let layout = |view| {
            let bind_group_layouts =
                &[Some(view), Some(&store.surface_layout), Some(&store.deform_layout)];
            gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: Some("mesh"),
                bind_group_layouts,
                immediate_size: 0,
            })
        };
        Pipelines {
            color_layout: layout(color),
            depth_layout: layout(depth),
            programs: Programs::new(&ENGINE),
        }
    }

    /// Frees those of shaders that have been unloaded.
    pub fn sweep(&mut self) {
        self.programs.sweep();
    }

    /// `shader` is what the Kind's shader has been loaded as, if it has.
    pub fn get(
        &mut self,
        gpu: &Gpu,
        kind: &Kind,
        shader: Option<&Arc<ShaderFile>>,
        pass: Pass,
        lighting: Lighting,
        warnings: &mut Warnings,
    ) -> wgpu::RenderPipeline {
        let key = Key::of(kind, pass, lighting);
        let layout = if pass == Pass::Color { &self.color_layout } else { &self.depth_layout };
        let make = |module: &wgpu::ShaderModule| build(gpu, module, layout, key);
        self.programs.get(gpu, kind.state.shader.map(|_| shader), key, make, warnings)
    }
}

fn build(
    gpu: &Gpu,
    module: &wgpu::ShaderModule,
    layout: &wgpu::PipelineLayout,
    key: Key,
) -> wgpu::RenderPipeline {
    let Key { pass, state, topology, maps, morphed, levelled, lighting } = key;
    let constants = [
        ("BASE_MAP", maps != Maps::Plain),
        ("ALL_MAPS", maps == Maps::All),
        ("CUTS", state.alpha == Alpha::Cuts),
        ("BLENDS", state.alpha == Alpha::Blends),
        ("UNLIT", state.unlit),
        ("SKINNED", state.skinned),
        ("MORPHED", morphed),
        ("LEVELLED", levelled),
        ("PARABOLOID", pass == Pass::DepthParaboloid),
        ("SKY_LIGHT", lighting.sky),
        ("SUN_SHADOW", lighting.sun_shadow),
        ("LOCAL_LIGHTS", lighting.local_lights),
        ("LOCAL_SHADOWS", lighting.local_shadows),
    ]
    .map(|(name, on)| (name, f64::from(u8::from(on))));
    let options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
    let buffer = |stride: usize, step_mode, attributes| {
        Some(wgpu::VertexBufferLayout { array_stride: stride as u64, step_mode, attributes })
    };
    let buffers = [
        buffer(
            size_of::<[u32; 2]>(),
            VertexStepMode::Instance,
            &const { vertex_attr_array![0 => Uint32x2] },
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
    let solid_shadow = pass == Pass::Depth && maps == Maps::Plain && !state.blended;
    let (vertex, buffers) = match maps {
        Maps::Plain if solid_shadow => ("depth_vertex", &buffers[..2]),
        Maps::Plain => ("plain_vertex", &buffers[..2]),
        _ => ("detailed_vertex", &buffers[..]),
    };
    let blend = state.blended.then_some(wgpu::BlendState::ALPHA_BLENDING);
    let color =
        [Some(wgpu::ColorTargetState { format: HDR, blend, write_mask: wgpu::ColorWrites::ALL })];
    let (fragment, targets) = if pass == Pass::Color {
        ("color_fragment", &color[..])
    } else {
        ("depth_fragment", &[][..])
    };
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(fragment),
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(vertex),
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
        depth_stencil: Some(depth_state(!state.blended || pass != Pass::Color)),
        multisample: wgpu::MultisampleState { count: lighting.samples, ..Default::default() },
        fragment: (!solid_shadow).then_some(wgpu::FragmentState {
            module,
            entry_point: Some(fragment),
            compilation_options: options,
            targets,
        }),
        multiview_mask: None,
        cache: None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::program::kept_apart;

    #[test]
    fn a_games_names_are_kept_apart_from_the_engines_but_the_contracts_are_not() {
        assert_eq!(
            kept_apart(&ENGINE, "const PI = 3; fn row(view: f32) { rowing(PI); }"),
            "const game_PI = 3; fn game_row(game_view: f32) { rowing(game_PI); }"
        );
        let promised = [ShaderFile::CONTRACT, &ShaderFile::plain()].concat();
        assert_eq!(kept_apart(&ENGINE, &promised), promised);
    }
}
