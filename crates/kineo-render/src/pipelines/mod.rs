//! The pipelines that draw meshes: one for each shader, pass and set of switches, made on first use.

pub(crate) mod key;
pub(crate) mod screen_inputs;
pub(crate) mod shader_modules;

use std::sync::Arc;

use kineo_assets::{ShaderFile, Topology, Vertex, VertexDetail};
use kineo_core::{Billboard, DepthTest};
use kineo_stage::{Alpha, Drawn};
use wgpu::{BlendComponent, BlendFactor, ShaderStages, VertexStepMode, vertex_attr_array};

use crate::gpu::Gpu;
use crate::gpu::descriptors::{HDR, binding, depth_state};
use crate::passes::blending::{Layer, SOLID_ALPHA};
use crate::passes::context::FrameContext;
use crate::passes::outlines::SEEDS;
use crate::pipelines::key::{Key, Maps, MeshPass};
use crate::pipelines::screen_inputs::{ScreenLayouts, depths_alias};
use crate::pipelines::shader_modules::{Engine, Programs};
use crate::resources::targets::NORMALS;

/// The engine's side of every mesh shader. The contract and a game's two functions complete it.
const FILES: [&str; 17] = [
    include_str!("../shaders/view/lens.wgsl"),
    include_str!("../shaders/view/unproject.wgsl"),
    include_str!("../shaders/view/view.wgsl"),
    include_str!("../shaders/mesh/instance_buffer.wgsl"),
    include_str!("../shaders/mesh/vertex.wgsl"),
    include_str!("../shaders/mesh/cutout.wgsl"),
    include_str!("../shaders/mesh/surface.wgsl"),
    include_str!("../shaders/mesh/layers.wgsl"),
    include_str!("../shaders/lighting/shadows.wgsl"),
    include_str!("../shaders/lighting/layered.wgsl"),
    include_str!("../shaders/lighting/probes.wgsl"),
    include_str!("../shaders/lighting/pbr.wgsl"),
    include_str!("../shaders/mesh/color.wgsl"),
    include_str!("../shaders/mesh/decal.wgsl"),
    include_str!("../shaders/mesh/outline.wgsl"),
    include_str!("../shaders/mesh/prepass.wgsl"),
    include_str!("../shaders/mesh/shadow_caster.wgsl"),
];

/// Adds light, and hides nothing.
const ADDING: wgpu::BlendState = wgpu::BlendState {
    color: BlendComponent {
        src_factor: BlendFactor::SrcAlpha,
        dst_factor: BlendFactor::One,
        operation: wgpu::BlendOperation::Add,
    },
    alpha: BlendComponent {
        src_factor: BlendFactor::Zero,
        dst_factor: BlendFactor::One,
        operation: wgpu::BlendOperation::Add,
    },
};

/// All the pipelines that draw meshes.
pub struct Pipelines {
    /// The layout of the colour pass's first bind group.
    lit_view_layout: wgpu::BindGroupLayout,
    /// That of the other passes, which have only the view and the instances.
    pub unlit_view_layout: wgpu::BindGroupLayout,
    pub screen_layouts: ScreenLayouts,
    programs: Programs<Key>,
}

impl Pipelines {
    pub fn new(gpu: &Gpu, lit_view_layout: &wgpu::BindGroupLayout) -> Pipelines {
        let unlit =
            [binding::UNIFORM, binding::STORAGE].map(|it| (ShaderStages::VERTEX_FRAGMENT, it));
        Pipelines {
            lit_view_layout: lit_view_layout.clone(),
            unlit_view_layout: gpu.layout("unlit view", &unlit),
            screen_layouts: ScreenLayouts::default(),
            programs: Programs::new(Engine {
                files: &FILES,
                scene: include_str!("../shaders/mesh/scene.wgsl"),
            }),
        }
    }

    /// Frees those of shaders that have been unloaded.
    pub fn sweep(&mut self) {
        self.programs.sweep();
    }

    /// Whether any that it has given since the last call only stood in, and so must not be kept.
    pub fn take_stood_in(&mut self) -> bool {
        std::mem::take(&mut self.programs.has_stood_in)
    }

    /// `shader` is what the key's shader has been loaded as, if it has.
    pub fn get(
        &mut self,
        FrameContext { gpu, cache, warnings, .. }: &mut FrameContext,
        key: Key,
        shader: Option<&Arc<ShaderFile>>,
    ) -> wgpu::RenderPipeline {
        let create = |module: &wgpu::ShaderModule| {
            let screen = self.screen_layouts.get(gpu, key.screen, key.lighting.samples);
            let view = match key.pass {
                MeshPass::Color => &self.lit_view_layout,
                _ => &self.unlit_view_layout,
            };
            let groups = [
                view,
                cache.material_layouts.get(gpu, key.features),
                &cache.geometries.deform_layout,
            ];
            let groups: Vec<_> = groups.into_iter().chain(screen).map(Some).collect();
            let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: Some("mesh"),
                bind_group_layouts: &groups,
                immediate_size: 0,
            });
            build(gpu, module, &layout, key)
        };
        self.programs.get(gpu, key.state.shader.map(|_| shader), key, create, warnings)
    }
}

fn build(
    gpu: &Gpu,
    module: &wgpu::ShaderModule,
    layout: &wgpu::PipelineLayout,
    key: Key,
) -> wgpu::RenderPipeline {
    let Key {
        pass, layer, state, alpha_usage, topology, maps, morphed, levelled, lighting, ..
    } = key;
    let blends = state.alpha == Alpha::Blends;
    let switches = [
        ("VERTEX_COLORS", maps != Maps::Plain),
        ("BASE_MAP", matches!(maps, Maps::BaseColor | Maps::All)),
        ("ALL_MAPS", maps == Maps::All),
        ("CUTS", state.alpha == Alpha::Cuts),
        ("BLENDS", blends),
        ("PREMULTIPLIED", alpha_usage.alpha != Alpha::Ignored),
        ("SPREADS", alpha_usage.alpha == Alpha::Cuts),
        ("SHADES_ALPHA", alpha_usage.shaded),
        (
            "ONLY_SOLID",
            (blends || state.transmits) && matches!(layer, Layer::SolidDepth | Layer::Solid),
        ),
        ("ONLY_TRANSLUCENT", matches!(layer, Layer::Backs | Layer::Fronts)),
        ("UNLIT", state.unlit),
        ("ADDITIVE", state.additive),
        ("BIASED", state.biased),
        ("DECAL", state.form == Drawn::Decal),
        ("RIBBON", state.form == Drawn::Ribbon),
        ("BILLBOARD", state.billboard.is_some()),
        ("UPRIGHT", state.billboard == Some(Billboard::Upright)),
        ("TILED", state.tiled),
        ("KEYED", state.keyed),
        ("SKINNED", state.skinned),
        ("MORPHED", morphed),
        ("LEVELLED", levelled),
        ("PARABOLOID", pass == MeshPass::ParaboloidShadow),
    ]
    .map(|(name, on)| (name, f64::from(u8::from(on))));
    let numbers = [("SAMPLE_COUNT", lighting.samples.into()), ("SOLID_ALPHA", SOLID_ALPHA.into())];
    let constants: Vec<_> = switches
        .into_iter()
        .chain(numbers)
        .chain(lighting.switches())
        .chain(key.features.switches())
        .collect();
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
    let solid_shadow = pass == MeshPass::Shadow
        && maps == Maps::Plain
        && state.alpha == Alpha::Ignored
        && !state.blended;
    let (vertex, buffers) = match maps {
        Maps::Plain if solid_shadow => ("shadow_vertex", &buffers[..2]),
        Maps::Plain => ("plain_vertex", &buffers[..2]),
        _ => ("detailed_vertex", &buffers[..]),
    };
    let blend = state.blended.then_some(if state.additive {
        ADDING
    } else {
        wgpu::BlendState::ALPHA_BLENDING
    });
    let write_mask = match layer {
        Layer::SolidDepth | Layer::EarlierDepth => wgpu::ColorWrites::empty(),
        _ => wgpu::ColorWrites::ALL,
    };
    let color = [Some(wgpu::ColorTargetState { format: HDR, blend, write_mask })];
    let (normals, seeds) = ([Some(NORMALS.into())], [Some(SEEDS.into())]);
    let (fragment, targets) = match pass {
        MeshPass::Color => ("color_fragment", &color[..]),
        MeshPass::Outline => ("outline_fragment", &seeds[..]),
        MeshPass::Prepass => ("prepass_fragment", &normals[..]),
        MeshPass::Shadow | MeshPass::ParaboloidShadow => ("shadow_fragment", &[][..]),
    };
    let mut depth = match layer {
        Layer::Whole => depth_state(!state.blended || pass != MeshPass::Color),
        Layer::Backs | Layer::Fronts => depth_state(false),
        Layer::Solid => depth_state(true),
        Layer::SolidDepth => wgpu::DepthStencilState {
            bias: wgpu::DepthBiasState { constant: -8, slope_scale: -1.0 / 32.0, clamp: 0.0 },
            ..depth_state(true)
        },
        Layer::EarlierDepth => wgpu::DepthStencilState {
            depth_compare: Some(wgpu::CompareFunction::Always),
            ..depth_state(true)
        },
    };
    match state.depth_test {
        // The back of its box is drawn, which shows from inside it too.
        _ if state.form == Drawn::Decal => {
            depth.depth_compare = Some(wgpu::CompareFunction::LessEqual)
        }
        DepthTest::Hidden => depth.depth_compare = Some(wgpu::CompareFunction::Less),
        DepthTest::Always => depth.depth_compare = Some(wgpu::CompareFunction::Always),
        _ => {}
    }
    let restore = (layer == Layer::EarlierDepth).then(|| {
        let files =
            [depths_alias(lighting.samples), include_str!("../shaders/mesh/depth_restore.wgsl")];
        gpu.shader("depth restore", &files)
    });
    let fragment_state = match &restore {
        Some(module) => wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets,
        },
        None => wgpu::FragmentState {
            module,
            entry_point: Some(fragment),
            compilation_options: options.clone(),
            targets,
        },
    };
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(fragment),
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(vertex),
            compilation_options: options,
            buffers,
        },
        primitive: wgpu::PrimitiveState {
            topology: match topology {
                Topology::Points => wgpu::PrimitiveTopology::PointList,
                Topology::Lines => wgpu::PrimitiveTopology::LineList,
                Topology::Triangles => wgpu::PrimitiveTopology::TriangleList,
            },
            front_face: if state.mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
            cull_mode: match layer {
                _ if state.form == Drawn::Decal => Some(wgpu::Face::Front),
                Layer::Backs => Some(wgpu::Face::Front),
                Layer::Fronts => Some(wgpu::Face::Back),
                _ => (!state.double_sided).then_some(wgpu::Face::Back),
            },
            ..Default::default()
        },
        depth_stencil: Some(depth),
        multisample: wgpu::MultisampleState { count: lighting.samples, ..Default::default() },
        fragment: (!solid_shadow).then_some(fragment_state),
        multiview_mask: None,
        cache: None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pipelines::shader_modules::rename_clashes;

    #[test]
    fn a_games_names_are_kept_apart_from_the_engines_but_the_contracts_are_not() {
        assert_eq!(
            rename_clashes(&FILES, "const PI = 3; fn row(view: f32) { rowing(PI); }"),
            "const game_PI = 3; fn game_row(game_view: f32) { rowing(game_PI); }"
        );
        let promised =
            [ShaderFile::CONTRACT, ShaderFile::CONTRACT_2, &ShaderFile::plain()].concat();
        assert_eq!(rename_clashes(&FILES, &promised), promised);
    }
}
