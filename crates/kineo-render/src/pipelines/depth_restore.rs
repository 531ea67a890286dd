//! What `Layer::EarlierDepth` has in place of a surface's fragment shader.

use crate::gpu::Gpu;

pub struct DepthRestore {
    pub module: wgpu::ShaderModule,
    /// That of a fourth bind group, which holds the copy of the depth.
    pub layout: wgpu::BindGroupLayout,
}

impl DepthRestore {
    pub fn new(gpu: &Gpu, multisampled: bool) -> DepthRestore {
        let depths = match multisampled {
            true => "alias Depths = texture_depth_multisampled_2d;",
            false => "alias Depths = texture_depth_2d;",
        };
        let copy = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Depth,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled,
        };
        let files = [depths, include_str!("../shaders/mesh/depth_restore.wgsl")];
        DepthRestore {
            module: gpu.shader("depth restore", &files),
            layout: gpu.layout("depth copy", &[(wgpu::ShaderStages::FRAGMENT, copy)]),
        }
    }
}
