//! The pipelines that draw quads: one for each shader and set of switches, made on first use.

use kineo_assets::Library;
use kineo_core::Blend;
use kineo_stage::sprites::{Quad2d, Style};
use wgpu::{BlendFactor, ShaderStages, TextureFormat};

use crate::gpu::Gpu;
use crate::gpu::descriptors::{SimplePipeline, binding};
use crate::passes::context::FrameContext;
use crate::pipelines::shader_modules::{PipelineKey, Programs};

const ENGINE: [&str; 7] = [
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
}

impl PipelineKey for Key {}

/// All the pipelines that draw quads.
pub struct Pipelines {
    pub view_layout: wgpu::BindGroupLayout,
    pub style_layout: wgpu::BindGroupLayout,
    layout: wgpu::PipelineLayout,
    programs: Programs<Key>,
}

impl Pipelines {
    pub fn new(gpu: &Gpu) -> Pipelines {
        use binding::{STORAGE, TEXTURE, UNIFORM};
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
        let map = (fragment, TEXTURE);
        let style_layout = gpu.layout("style", &[(both, UNIFORM), map, map, map, map]);
        let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some("quad"),
            bind_group_layouts: &[Some(&view_layout), Some(&style_layout)],
            immediate_size: 0,
        });
        Pipelines { view_layout, style_layout, layout, programs: Programs::new(&ENGINE) }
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
        let key =
            Key { format, blend, smooth, lit, maps, cuts, patches, sliced, shadows, premultiplied };
        let shader = style.shader.map(|shader| library.shader(shader));
        let make = |module: &wgpu::ShaderModule| build(gpu, module, &self.layout, key);
        self.programs.get(gpu, shader, key, make, context.warnings)
    }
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
    layout: &wgpu::PipelineLayout,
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
    SimplePipeline {
        layout: Some(layout),
        vertex: "quad_vertex",
        blend: Some(blend_state(key.blend)),
        constants: &constants,
        buffer: Some(wgpu::VertexBufferLayout { array_stride, step_mode, attributes }),
        ..SimplePipeline::new(module, "quad_fragment", key.format)
    }
    .build(gpu)
}
