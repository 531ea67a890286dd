//! The pipelines that draw meshes: one for each shader, pass and set of switches, made on first use.

pub(crate) mod shader_modules;

use std::cell::OnceCell;
use std::sync::Arc;

use kineo_assets::{ShaderFile, Topology, Vertex, VertexDetail};
use kineo_core::{Pass, Warnings};
use kineo_stage::{Alpha, BatchKey, State};
use wgpu::{VertexStepMode, vertex_attr_array};

use crate::gpu::Gpu;
use crate::gpu::descriptors::{HDR, depth_state};
use crate::passes::blending::{Layer, SOLID_ALPHA};
use crate::pipelines::shader_modules::Programs;
use crate::resources::cache::{Reading, Store};

/// The engine's side of every mesh shader. The contract and a game's two functions complete it.
const ENGINE: [&str; 10] = [
    include_str!("../shaders/lens.wgsl"),
    include_str!("../shaders/view.wgsl"),
    include_str!("../shaders/rows.wgsl"),
    include_str!("../shaders/instance.wgsl"),
    include_str!("../shaders/cutout.wgsl"),
    include_str!("../shaders/surface.wgsl"),
    include_str!("../shaders/shadow.wgsl"),
    include_str!("../shaders/lighting.wgsl"),
    include_str!("../shaders/color.wgsl"),
    include_str!("../shaders/depth.wgsl"),
];

/// Which of a surface's maps a pipeline reads. Sampling is most of a software renderer's work,
/// so the common cases get shaders of their own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Maps {
    /// None, and no vertex colours.
    Plain,
    /// None, but it has vertex colours or a shader.
    VertexColors,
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

/// What a pipeline is for.
#[derive(Clone, Copy)]
pub struct Use {
    pub pass: Pass,
    /// `Whole`, but for blended parts in the colour pass.
    pub layer: Layer,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    pass: Pass,
    layer: Layer,
    state: State,
    reading: Reading,
    topology: Topology,
    maps: Maps,
    morphed: bool,
    /// Whether a light may see it at another level of detail than the camera does.
    levelled: bool,
    lighting: Lighting,
}

impl Key {
    fn of(
        batch_key: &BatchKey,
        reading: Reading,
        Use { pass, layer }: Use,
        mut lighting: Lighting,
    ) -> Key {
        let (primitive, mut state) =
            (&batch_key.primitive, State { faded: false, ..batch_key.state });
        let [color_map, other_maps @ ..] = &primitive.surface.maps;
        let color = match color_map.is_some() || batch_key.texture.is_some() {
            true => Maps::BaseColor,
            false if primitive.colored || state.shader.is_some() => Maps::VertexColors,
            false => Maps::Plain,
        };
        let mut maps = if other_maps.iter().any(Option::is_some) { Maps::All } else { color };
        if pass != Pass::Color {
            // Both sides of a triangle cast, and only alpha matters.
            state = State { unlit: false, double_sided: true, mirrored: false, ..state };
            let is_solid = state.alpha == Alpha::Ignored && state.shader.is_none();
            maps = if is_solid { Maps::Plain } else { color };
            lighting = Lighting { samples: 1, ..Lighting::default() };
        } else if matches!(layer, Layer::SolidDepth | Layer::EarlierDepth) {
            state.unlit = true;
            lighting = Lighting { samples: lighting.samples, ..Lighting::default() };
        }
        Key {
            pass,
            layer,
            state,
            reading,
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
    /// The layouts of the colour pass's bind groups.
    color_groups: [wgpu::BindGroupLayout; 3],
    /// Without MSAA, and with it.
    restorers: [OnceCell<Restorer>; 2],
    programs: Programs<Key>,
}

/// What [`Layer::EarlierDepth`] has in place of a surface's fragment shader.
struct Restorer {
    module: wgpu::ShaderModule,
    /// That of a fourth bind group, which holds the copy of the depth.
    group: wgpu::BindGroupLayout,
    layout: wgpu::PipelineLayout,
}

impl Restorer {
    fn new(gpu: &Gpu, groups: &[wgpu::BindGroupLayout; 3], multisampled: bool) -> Restorer {
        let depths = match multisampled {
            true => "alias Depths = texture_depth_multisampled_2d;",
            false => "alias Depths = texture_depth_2d;",
        };
        let copy = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Depth,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled,
        };
        let group = gpu.layout("earlier depth", &[(wgpu::ShaderStages::FRAGMENT, copy)]);
        let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some("restore"),
            bind_group_layouts: &[&groups[0], &groups[1], &groups[2], &group].map(Some),
            immediate_size: 0,
        });
        let module = gpu.shader("restore", &[depths, include_str!("../shaders/restore.wgsl")]);
        Restorer { module, group, layout }
    }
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
            color_groups: [color, &store.surface_layout, &store.deform_layout].map(Clone::clone),
            restorers: Default::default(),
            programs: Programs::new(&ENGINE),
        }
    }

    /// Frees those of shaders that have been unloaded.
    pub fn sweep(&mut self) {
        self.programs.sweep();
    }

    /// The bind group from which [`Layer::EarlierDepth`] reads a copy of the depth.
    pub fn bind_depth(&self, gpu: &Gpu, copy: &wgpu::TextureView) -> wgpu::BindGroup {
        let multisampled = copy.texture().sample_count() > 1;
        let restorer = self.restorers[usize::from(multisampled)]
            .get_or_init(|| Restorer::new(gpu, &self.color_groups, multisampled));
        gpu.bind(&restorer.group, [wgpu::BindingResource::TextureView(copy)])
    }

    /// `shader` is what the BatchKey's shader has been loaded as, if it has.
    pub fn get(
        &mut self,
        gpu: &Gpu,
        batch_key: &BatchKey,
        shader: Option<&Arc<ShaderFile>>,
        used: Use,
        lighting: Lighting,
        warnings: &mut Warnings,
    ) -> wgpu::RenderPipeline {
        let key = Key::of(batch_key, Reading::of(batch_key.state.alpha, shader), used, lighting);
        let multisampled = lighting.samples > 1;
        let restorer = (used.layer == Layer::EarlierDepth).then(|| {
            self.restorers[usize::from(multisampled)]
                .get_or_init(|| Restorer::new(gpu, &self.color_groups, multisampled))
        });
        let layout = if used.pass == Pass::Color { &self.color_layout } else { &self.depth_layout };
        let make = |module: &wgpu::ShaderModule| build(gpu, module, layout, restorer, key);
        self.programs.get(gpu, batch_key.state.shader.map(|_| shader), key, make, warnings)
    }
}

fn build(
    gpu: &Gpu,
    module: &wgpu::ShaderModule,
    layout: &wgpu::PipelineLayout,
    restorer: Option<&Restorer>,
    key: Key,
) -> wgpu::RenderPipeline {
    let Key { pass, layer, state, reading, topology, maps, morphed, levelled, lighting } = key;
    let blends = state.alpha == Alpha::Blends;
    let switches = [
        ("VERTEX_COLORS", maps != Maps::Plain),
        ("BASE_MAP", matches!(maps, Maps::BaseColor | Maps::All)),
        ("ALL_MAPS", maps == Maps::All),
        ("CUTS", state.alpha == Alpha::Cuts),
        ("BLENDS", blends),
        ("PREMULTIPLIED", reading.alpha != Alpha::Ignored),
        ("SPREADS", reading.alpha == Alpha::Cuts),
        ("SHADES_ALPHA", reading.shaded),
        ("ONLY_SOLID", blends && matches!(layer, Layer::SolidDepth | Layer::Solid)),
        ("ONLY_TRANSLUCENT", matches!(layer, Layer::Backs | Layer::Fronts)),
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
    let numbers = [("SAMPLE_COUNT", lighting.samples.into()), ("SOLID_ALPHA", SOLID_ALPHA.into())];
    let constants = [&switches[..], &numbers].concat();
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
    let solid_shadow = pass == Pass::Depth
        && maps == Maps::Plain
        && state.alpha == Alpha::Ignored
        && !state.blended;
    let (vertex, buffers) = match maps {
        Maps::Plain if solid_shadow => ("depth_vertex", &buffers[..2]),
        Maps::Plain => ("plain_vertex", &buffers[..2]),
        _ => ("detailed_vertex", &buffers[..]),
    };
    let blend = state.blended.then_some(wgpu::BlendState::ALPHA_BLENDING);
    let write_mask = match layer {
        Layer::SolidDepth | Layer::EarlierDepth => wgpu::ColorWrites::empty(),
        _ => wgpu::ColorWrites::ALL,
    };
    let color = [Some(wgpu::ColorTargetState { format: HDR, blend, write_mask })];
    let (fragment, targets) = match pass {
        Pass::Color if state.alpha == Alpha::Cuts => ("cut_fragment", &color[..]),
        Pass::Color => ("color_fragment", &color[..]),
        _ => ("depth_fragment", &[][..]),
    };
    let depth = match layer {
        Layer::Whole => depth_state(!state.blended || pass != Pass::Color),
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
    let fragment_state = match restorer {
        Some(Restorer { module, .. }) => wgpu::FragmentState {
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
        layout: Some(restorer.map_or(layout, |restorer| &restorer.layout)),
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
    use crate::pipelines::shader_modules::kept_apart;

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
