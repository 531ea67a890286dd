//! What every pass is made from: short ways to say wgpu's descriptors.

use wgpu::{BindingResource, TextureFormat, TextureUsages, TextureView};

use crate::gpu::Gpu;

/// The format of linear light.
pub const HDR: TextureFormat = TextureFormat::Rgba16Float;

/// The format of depth, which is 1 at the near plane and 0 at the far one.
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;

/// A pipeline with one target. Unless it is given them it has no vertex buffer, and its layout
/// comes from its shader.
pub struct SimplePipeline<'a> {
    pub module: &'a wgpu::ShaderModule,
    pub layout: Option<&'a wgpu::PipelineLayout>,
    /// The vertex entry point, and then the fragment one.
    pub vertex: &'a str,
    pub entry: &'a str,
    pub format: TextureFormat,
    pub blend: Option<wgpu::BlendState>,
    pub constants: &'a [(&'a str, f64)],
    pub buffer: Option<wgpu::VertexBufferLayout<'a>>,
    /// The samples of a target that has depth, which is tested and not written.
    pub depth_samples: Option<u32>,
    pub topology: wgpu::PrimitiveTopology,
}

impl<'a> SimplePipeline<'a> {
    pub fn new(module: &'a wgpu::ShaderModule, entry: &'a str, format: TextureFormat) -> Self {
        let topology = wgpu::PrimitiveTopology::TriangleStrip;
        SimplePipeline {
            module,
            layout: None,
            vertex: "vertex",
            entry,
            format,
            blend: None,
            constants: &[],
            buffer: None,
            depth_samples: None,
            topology,
        }
    }

    pub fn build(self, gpu: &Gpu) -> wgpu::RenderPipeline {
        let options =
            wgpu::PipelineCompilationOptions { constants: self.constants, ..Default::default() };
        let target = wgpu::ColorTargetState {
            format: self.format,
            blend: self.blend,
            write_mask: wgpu::ColorWrites::ALL,
        };
        let buffers: Vec<_> = self.buffer.into_iter().map(Some).collect();
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(self.entry),
            layout: self.layout,
            vertex: wgpu::VertexState {
                module: self.module,
                entry_point: Some(self.vertex),
                compilation_options: options.clone(),
                buffers: &buffers,
            },
            primitive: wgpu::PrimitiveState { topology: self.topology, ..Default::default() },
            depth_stencil: self.depth_samples.map(|_| depth_state(false)),
            multisample: wgpu::MultisampleState {
                count: self.depth_samples.unwrap_or(1),
                ..Default::default()
            },
            fragment: Some(wgpu::FragmentState {
                module: self.module,
                entry_point: Some(self.entry),
                compilation_options: options,
                targets: &[Some(target)],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

/// One draw without vertex buffers, ready to be recorded.
pub struct SimpleDraw {
    pub pipeline: wgpu::RenderPipeline,
    pub bindings: wgpu::BindGroup,
    pub vertices: u32,
}

impl SimpleDraw {
    /// The triangle of `view/fullscreen.wgsl`, with bindings that are numbered from 0.
    pub fn fullscreen<'a>(
        gpu: &Gpu,
        pipeline: &wgpu::RenderPipeline,
        resources: impl IntoIterator<Item = BindingResource<'a>>,
    ) -> SimpleDraw {
        let bindings = gpu.bind(&pipeline.get_bind_group_layout(0), resources);
        SimpleDraw { pipeline: pipeline.clone(), bindings, vertices: 3 }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.draw(0..self.vertices, 0..1);
    }
}

/// Keeps the rest of a pass from touching any pixel. Making a pipeline is not enough to warm it
/// up: some drivers compile only at the first draw.
pub fn start_warm_up(pass: &mut wgpu::RenderPass) {
    pass.set_scissor_rect(0, 0, 0, 0);
}

/// The nearer wins, and the later of two at one depth.
pub fn depth_state(write: bool) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format: DEPTH,
        depth_write_enabled: Some(write),
        depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
        stencil: Default::default(),
        bias: Default::default(),
    }
}

/// A texture with one level and one sample, to be changed with `..`.
pub fn texture(
    label: &str,
    (width, height): (u32, u32),
    format: TextureFormat,
) -> wgpu::TextureDescriptor<'_> {
    wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    }
}

/// A texture that part of `original` can be copied to, and then read from.
pub fn copy_of<'a>(
    label: &'a str,
    original: &wgpu::Texture,
    size: (u32, u32),
) -> wgpu::TextureDescriptor<'a> {
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
    wgpu::TextureDescriptor { usage, ..texture(label, size, original.format()) }
}

/// One level of a texture.
pub fn level(
    texture: &wgpu::Texture,
    level: u32,
    dimension: wgpu::TextureViewDimension,
) -> TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(dimension),
        base_mip_level: level,
        mip_level_count: Some(1),
        ..Default::default()
    })
}

impl Gpu {
    /// A shader made of these files, in order.
    pub fn shader(&self, label: &str, files: &[&str]) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(files.concat().into());
        self.device
            .create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source })
    }

    /// A new texture, whole.
    pub fn view(&self, descriptor: &wgpu::TextureDescriptor) -> TextureView {
        self.device.create_texture(descriptor).create_view(&Default::default())
    }

    /// A compute pipeline whose layout comes from its shader.
    pub fn compute(&self, module: &wgpu::ShaderModule, entry: &str) -> wgpu::ComputePipeline {
        self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(entry),
            layout: None,
            module,
            entry_point: Some(entry),
            compilation_options: Default::default(),
            cache: None,
        })
    }

    /// A layout whose bindings are numbered from 0.
    pub fn layout(
        &self,
        label: &str,
        bindings: &[(wgpu::ShaderStages, wgpu::BindingType)],
    ) -> wgpu::BindGroupLayout {
        self.layout_at(label, (0..).zip(bindings.iter().copied()))
    }

    /// A layout whose bindings have these numbers.
    pub fn layout_at(
        &self,
        label: &str,
        bindings: impl Iterator<Item = (u32, (wgpu::ShaderStages, wgpu::BindingType))>,
    ) -> wgpu::BindGroupLayout {
        let entry = |(binding, (visibility, ty))| wgpu::BindGroupLayoutEntry {
            binding,
            visibility,
            ty,
            count: None,
        };
        let entries: Vec<_> = bindings.map(entry).collect();
        self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some(label),
            entries: &entries,
        })
    }

    /// A bind group whose bindings are numbered from 0.
    pub fn bind<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        self.bind_at(layout, (0..).zip(resources))
    }

    /// A bind group whose bindings have these numbers.
    pub fn bind_at<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = (u32, BindingResource<'a>)>,
    ) -> wgpu::BindGroup {
        let entries: Vec<_> = resources
            .into_iter()
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &entries,
        })
    }
}

/// The kinds of binding.
pub mod binding {
    use wgpu::{BindingType, BufferBindingType, TextureSampleType, TextureViewDimension};

    const fn buffer(ty: BufferBindingType) -> BindingType {
        BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
    }

    const fn texture(view_dimension: TextureViewDimension) -> BindingType {
        let sample_type = TextureSampleType::Float { filterable: true };
        BindingType::Texture { sample_type, view_dimension, multisampled: false }
    }

    pub const UNIFORM: BindingType = buffer(BufferBindingType::Uniform);
    pub const STORAGE: BindingType = buffer(BufferBindingType::Storage { read_only: true });
    pub const TEXTURE: BindingType = texture(TextureViewDimension::D2);
    /// One of 32-bit floats.
    pub const UNFILTERED: BindingType = BindingType::Texture {
        sample_type: TextureSampleType::Float { filterable: false },
        view_dimension: TextureViewDimension::D2,
        multisampled: false,
    };
    pub const CUBE: BindingType = texture(TextureViewDimension::Cube);
    pub const CUBE_ARRAY: BindingType = texture(TextureViewDimension::CubeArray);
    pub const SAMPLER: BindingType = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
    pub const COMPARISON: BindingType = BindingType::Sampler(wgpu::SamplerBindingType::Comparison);
    pub const DEPTH_ARRAY: BindingType = BindingType::Texture {
        sample_type: TextureSampleType::Depth,
        view_dimension: TextureViewDimension::D2Array,
        multisampled: false,
    };
}
