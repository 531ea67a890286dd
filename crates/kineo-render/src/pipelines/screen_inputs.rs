//! A mesh's last bind group: what earlier passes have made of the camera's picture.

use foldhash::HashMap;
use wgpu::{BindingResource, ShaderStages, TextureView};

use crate::gpu::Gpu;
use crate::gpu::descriptors::binding;

/// What a pipeline reads there. None reads two of these, which keeps it within 16 textures.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum ScreenInput {
    None,
    /// The ambient occlusion.
    Occlusion,
    /// The colours and the distances of what is opaque.
    Opaque,
    /// A copy of the depth, for `Layer::EarlierDepth`.
    EarlierDepth,
}

impl ScreenInput {
    /// The name that `#ifdef` knows it by.
    pub fn define(self) -> Option<&'static str> {
        match self {
            ScreenInput::Occlusion => Some("OCCLUDED"),
            ScreenInput::Opaque => Some("READS_SCENE"),
            ScreenInput::None | ScreenInput::EarlierDepth => None,
        }
    }
}

/// Declares `Depths`, the type of a depth texture with this many samples.
pub fn depths_alias(samples: u32) -> &'static str {
    match samples {
        1 => "alias Depths = texture_depth_2d;",
        _ => "alias Depths = texture_depth_multisampled_2d;",
    }
}

/// The layout of each input, by whether there is MSAA. Each is made on first use.
#[derive(Default)]
pub struct ScreenLayouts(HashMap<(ScreenInput, bool), wgpu::BindGroupLayout>);

impl ScreenLayouts {
    pub fn get(
        &mut self,
        gpu: &Gpu,
        input: ScreenInput,
        samples: u32,
    ) -> Option<&wgpu::BindGroupLayout> {
        let multisampled = samples > 1;
        let kinds: &[_] = match input {
            ScreenInput::None => return None,
            ScreenInput::Occlusion => &[binding::TEXTURE],
            ScreenInput::Opaque => &[binding::TEXTURE, binding::UNFILTERED],
            ScreenInput::EarlierDepth => &[wgpu::BindingType::Texture {
                sample_type: wgpu::TextureSampleType::Depth,
                view_dimension: wgpu::TextureViewDimension::D2,
                multisampled,
            }],
        };
        let entries = kinds.iter().map(|kind| (ShaderStages::FRAGMENT, *kind));
        let create = || gpu.layout_at("screen", (0..).zip(entries));
        Some(self.0.entry((input, multisampled)).or_insert_with(create))
    }

    /// Gives `groups` an input, which a pipeline with this many samples has been made for.
    pub fn bind(
        &self,
        gpu: &Gpu,
        groups: &mut ScreenGroups,
        input: ScreenInput,
        samples: u32,
        views: &[&TextureView],
    ) {
        let views = views.iter().map(|view| BindingResource::TextureView(view));
        groups.0[input as usize] = self.0.get(&(input, samples > 1)).map(|it| gpu.bind(it, views));
    }
}

/// The inputs that one camera has so far.
#[derive(Default)]
pub struct ScreenGroups([Option<wgpu::BindGroup>; 4]);

impl ScreenGroups {
    /// Binds one of them, and returns whether a pipeline that needs it can now draw.
    pub fn set(&self, pass: &mut wgpu::RenderPass, input: ScreenInput) -> bool {
        let group = self.0[input as usize].as_ref();
        group.inspect(|group| pass.set_bind_group(3, *group, &[]));
        group.is_some() || input == ScreenInput::None
    }
}
