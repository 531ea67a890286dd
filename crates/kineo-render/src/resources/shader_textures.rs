//! The images and samplers that a game's shader reads, as bindings of group 1.

use std::sync::Arc;

use kineo_assets::{Filter, Library, Sampler, ShaderInputs, Texture};
use kineo_core::{Image, Warnings};
use wgpu::{BindingResource, BindingType, ShaderStages, TextureView};

use crate::gpu::Gpu;
use crate::gpu::descriptors::binding;
use crate::resources::cache::AssetCache;
use crate::resources::textures::TextureVariant;

/// The bits of [`ShaderInputs::bindings`] below this are images, and the rest samplers.
const FIRST_SAMPLER: u32 = 8;

/// Those that are loaded, and the placeholder for each that is not.
pub fn loaded(images: [Image; 4], library: &Library) -> [&Arc<Texture>; 4] {
    images.map(|image| library.image(image).unwrap_or(library.fallback_image()))
}

fn bits(bindings: u16) -> impl Iterator<Item = u32> {
    (0..u16::BITS).filter(move |bit| bindings >> bit & 1 == 1)
}

/// The layout's entries for these [`ShaderInputs::bindings`].
pub fn layout_entries(bindings: u16) -> impl Iterator<Item = (u32, (ShaderStages, BindingType))> {
    bits(bindings).map(|bit| {
        let kind = if bit < FIRST_SAMPLER { binding::TEXTURE } else { binding::SAMPLER };
        (ShaderInputs::FIRST_BINDING + bit, (ShaderStages::VERTEX_FRAGMENT, kind))
    })
}

/// What those entries hold, each with its bit.
#[derive(Default)]
pub struct ShaderTextures {
    views: Vec<(u32, TextureView)>,
    samplers: Vec<(u32, wgpu::Sampler)>,
}

impl ShaderTextures {
    pub fn new(
        gpu: &Gpu,
        cache: &mut AssetCache,
        bindings: u16,
        textures: [&Arc<Texture>; 4],
        warnings: &mut Warnings,
    ) -> ShaderTextures {
        let mut bound = ShaderTextures::default();
        for bit in bits(bindings) {
            let Some(sampler) = bit.checked_sub(FIRST_SAMPLER) else {
                let variant = if bit < 4 { TextureVariant::Original } else { TextureVariant::Data };
                let view = cache.texture(gpu, textures[bit as usize % 4], variant, warnings);
                bound.views.push((bit, view));
                continue;
            };
            let (magnify, minify) = (Filter::Nearest, Filter::Nearest);
            let nearest = Sampler { magnify, minify, no_mipmaps: true, ..Sampler::default() };
            let sampler = match sampler {
                0 => cache.sampler(gpu, Sampler::default()),
                1 => cache.clamped(gpu),
                _ => cache.sampler(gpu, nearest),
            };
            bound.samplers.push((bit, sampler));
        }
        bound
    }

    pub fn contains(&self, view: &TextureView) -> bool {
        self.views.iter().any(|(_, it)| it == view)
    }

    pub fn entries(&self) -> impl Iterator<Item = (u32, BindingResource<'_>)> {
        let views = self.views.iter().map(|(bit, it)| (bit, BindingResource::TextureView(it)));
        let samplers = self.samplers.iter().map(|(bit, it)| (bit, BindingResource::Sampler(it)));
        views.chain(samplers).map(|(bit, it)| (ShaderInputs::FIRST_BINDING + bit, it))
    }
}
