//! The pipelines that draw quads: one for each shader and set of switches, made on first use.

use foldhash::HashMap;
use kineo_assets::{Library, ShaderInputs};
use kineo_core::Blend;
use kineo_stage::sprites::{Quad2d, Style};
use wgpu::{BlendFactor, ShaderStages, TextureFormat};

use crate::gpu::Gpu;
use crate::gpu::descriptors::{SimplePipeline, binding};
use crate::passes::context::FrameContext;
use crate::pipelines::shader_modules::{Engine, PipelineKey, Programs};
use crate::resources::shader_textures::layout_entries;

const FILES: [&str; 7] = [
    include_str!("../../shaders/post/tone_curves.wgsl"),
    include_str!("../../shaders/sprites/texels.wgsl"),
    include_str!("../../shaders/sprites/slices.wgsl"),
    include_str!("../../shaders/sprites/patches.wgsl"),
    include_str!("../../shaders/sprites/shadows.wgsl"),
    include_str!("../../shaders/sprites/lights.wgsl"),
    include_str!("../../shaders/sprites/sprite.wgsl"),
];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    format: TextureFormat,
    blend: Blend,
    smooth: bool,
    /// The tone map's number, if it is lit.
    lit: Option<u8>,
    maps: bool,
    cuts: bool,
    patches: bool,
    sliced: bool,
    shadows: bool,
    /// Whether it shows a camera's image.
    premultiplied: bool,
    inputs: ShaderInputs,
}

impl PipelineKey for Key {}

/// All the pipelines that draw quads.
pub struct Pipelines {
    pub view_layout: wgpu::BindGroupLayout,
    style_layouts: HashMap<ShaderInputs, wgpu::BindGroupLayout>,
    programs: Programs<Key>,
}

impl Pipelines {
    pub fn new(gpu: &Gpu) -> Pipelines {
        use binding::{STORAGE, UNIFORM};
        let (both, fragment) = (ShaderStages::VERTEX_FRAGMENT, ShaderStages::FRAGMENT);
        let view_layout = gpu.layout(
            "sprite view",
            &[
                (both, UNIFORM),
                (both, STORAGE),
                (fragment, STORAGE),
                (fragment, STORAGE),
                (both, STORAGE),
            ],
        );
        let engine =
            Engine { files: &FILES, scene: include_str!("../../shaders/sprites/scene.wgsl") };
        Pipelines {
            view_layout,
            style_layouts: HashMap::default(),
            programs: Programs::new(engine),
        }
    }

    /// That of the second bind group, for a shader that reads these.
    pub fn style_layout(&mut self, gpu: &Gpu, inputs: ShaderInputs) -> &wgpu::BindGroupLayout {
        use binding::{SAMPLER, TEXTURE, UNIFORM};
        self.style_layouts.entry(inputs).or_insert_with(|| {
            let drawn = [TEXTURE, SAMPLER].into_iter().filter(|_| inputs.color);
            let maps = [TEXTURE; 4].into_iter().chain(drawn).map(|it| (ShaderStages::FRAGMENT, it));
            let own = [(ShaderStages::VERTEX_FRAGMENT, UNIFORM)].into_iter().chain(maps);
            gpu.layout_at("style", (0..).zip(own).chain(layout_entries(inputs.bindings)))
        })
    }

    /// Frees those of shaders that have been unloaded.
    pub fn sweep(&mut self) {
        self.programs.sweep();
    }

    /// `curve` is the number of the Scene's tone map, and `shadows` whether any may fall on it.
    pub fn get(
        &mut self,
        context: &mut FrameContext,
        library: &Library,
        style: &Style,
        format: TextureFormat,
        curve: u8,
        shadows: bool,
    ) -> wgpu::RenderPipeline {
        let (gpu, maps) = (context.gpu, style.normal_map.or(style.light_map).is_some());
        let (blend, smooth, lit) = (style.blend, style.smooth, style.lit.map(|_| curve));
        let premultiplied =
            !style.text && library.image(style.image).is_some_and(|image| image.levels.is_empty());
        let Style { cuts, patches, sliced, .. } = *style;
        let inputs = inputs_of(style, library);
        let key = Key {
            format,
            blend,
            smooth,
            lit,
            maps,
            cuts,
            patches,
            sliced,
            shadows,
            premultiplied,
            inputs,
        };
        let shader = style.shader.map(|(shader, _)| library.shader(shader));
        let style_layout = self.style_layout(gpu, inputs).clone();
        let groups = [Some(&self.view_layout), Some(&style_layout)];
        let make = |module: &wgpu::ShaderModule| build(gpu, module, &groups, key);
        self.programs.get(gpu, shader, key, make, context.warnings)
    }
}

/// What a Style's shader reads.
pub fn inputs_of(style: &Style, library: &Library) -> ShaderInputs {
    let shader = style.shader.and_then(|(shader, _)| library.shader(shader));
    shader.map(|shader| shader.material_inputs).unwrap_or_default()
}

/// The shader gives colours that are multiplied by their alpha.
fn blend_state(blend: Blend) -> wgpu::BlendState {
    let (src_factor, dst_factor) = match blend {
        Blend::Add => (BlendFactor::One, BlendFactor::One),
        Blend::Multiply => (BlendFactor::Dst, BlendFactor::OneMinusSrcAlpha),
        Blend::Screen => (BlendFactor::One, BlendFactor::OneMinusSrc),
        _ => (BlendFactor::One, BlendFactor::OneMinusSrcAlpha),
    };
    let color =
        wgpu::BlendComponent { src_factor, dst_factor, operation: wgpu::BlendOperation::Add };
    // Where a camera's image is transparent there is nothing to multiply, so it stays so.
    let alpha = if blend == Blend::Multiply { color } else { wgpu::BlendComponent::OVER };
    wgpu::BlendState { color, alpha }
}

fn build(
    gpu: &Gpu,
    module: &wgpu::ShaderModule,
    groups: &[Option<&wgpu::BindGroupLayout>],
    key: Key,
) -> wgpu::RenderPipeline {
    let constants = [
        ("SMOOTH", u8::from(key.smooth)),
        ("LIT", key.lit.is_some().into()),
        ("MAPS", key.maps.into()),
        ("ENCODES", (key.format.add_srgb_suffix() != key.format).into()),
        ("CUTS", key.cuts.into()),
        ("PATCHES", key.patches.into()),
        ("SLICED", key.sliced.into()),
        ("SHADOWS", key.shadows.into()),
        ("PREMULTIPLIED", key.premultiplied.into()),
        ("ADDS_LIGHT", matches!(key.blend, Blend::Add | Blend::Screen).into()),
        ("CURVE", key.lit.unwrap_or(0)),
    ]
    .map(|(name, value)| (name, f64::from(value)));

    let attributes = &wgpu::vertex_attr_array![
        0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Uint16x4, 4 => Uint32x2
    ];
    let (array_stride, step_mode) = (size_of::<Quad2d>() as u64, wgpu::VertexStepMode::Instance);
    let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: Some("quad"),
        bind_group_layouts: groups,
        immediate_size: 0,
    });
    SimplePipeline {
        layout: Some(&layout),
        vertex: "quad_vertex",
        blend: Some(blend_state(key.blend)),
        constants: &constants,
        buffer: Some(wgpu::VertexBufferLayout { array_stride, step_mode, attributes }),
        ..SimplePipeline::new(module, "quad_fragment", key.format)
    }
    .build(gpu)
}
