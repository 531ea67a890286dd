//! The GPU's copies of textures, in the variants that their uses need.

use std::sync::Arc;

use kineo_assets::{Derived, Encoding, Texture};
use kineo_core::Warnings;
use wgpu::util::{DeviceExt, TextureDataOrder};
use wgpu::{TextureFormat, TextureUsages, TextureView};

use crate::gpu::Gpu;
use crate::gpu::descriptors::texture;

/// What a copy of a texture holds. Without transparency one copy serves for all but `Data`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TextureVariant {
    /// Its own levels, for what filters them itself.
    Original,
    /// [`Texture::unweighted`].
    Unweighted,
    /// [`Texture::premultiplied`]. A camera draws its image so.
    Premultiplied,
    /// [`Texture::alpha_spread`].
    AlphaSpread,
    /// [`Texture::as_data`].
    Data,
}

struct Copies {
    has_transparency: bool,
    /// For each TextureVariant.
    views: [Option<TextureView>; 5],
    /// Whether any has been asked for, and not only preloaded.
    used: bool,
}

/// The copies of all textures. Each is made on first use, and lives as long as its original.
#[derive(Default)]
pub struct Textures(Derived<Texture, Copies>);

impl Textures {
    fn copies(&mut self, texture: &Arc<Texture>) -> &mut Copies {
        self.0.get(texture, || Copies {
            has_transparency: texture.has_transparency(),
            views: Default::default(),
            used: false,
        })
    }

    pub fn sweep(&mut self) {
        self.0.sweep();
    }

    /// Whether the texture at this address is still held.
    pub fn has_address(&self, address: usize) -> bool {
        self.0.has_address(address)
    }

    pub fn has_transparency(&mut self, texture: &Arc<Texture>) -> bool {
        self.copies(texture).has_transparency
    }

    /// Uploads an image as Sprites read it. That copy is dropped if its first use needs another.
    pub fn preload(
        &mut self,
        texture: &Arc<Texture>,
        upload: impl FnOnce(&Texture) -> TextureView,
    ) {
        let copies = self.copies(texture);
        if !copies.used {
            copies.views[TextureVariant::Original as usize].get_or_insert_with(|| upload(texture));
        }
    }

    pub fn get(
        &mut self,
        texture: &Arc<Texture>,
        variant: TextureVariant,
        upload: impl FnOnce(&Texture) -> TextureView,
    ) -> TextureView {
        let copies = self.copies(texture);
        let differs = match variant {
            TextureVariant::Data => {
                texture.encoding == Encoding::Srgb && !texture.levels.is_empty()
            }
            _ => copies.has_transparency,
        };
        let variant = if differs { variant } else { TextureVariant::Original };
        if !std::mem::replace(&mut copies.used, true) && variant != TextureVariant::Original {
            copies.views[TextureVariant::Original as usize] = None;
        }
        let make = || match variant {
            TextureVariant::Original => upload(texture),
            TextureVariant::Unweighted => upload(&texture.unweighted()),
            TextureVariant::Premultiplied => upload(&texture.premultiplied()),
            TextureVariant::AlphaSpread => upload(&texture.alpha_spread()),
            TextureVariant::Data => upload(&texture.as_data()),
        };
        copies.views[variant as usize].get_or_insert_with(make).clone()
    }
}

/// A view of the whole of one texture, uploaded.
pub fn upload_view(
    gpu: &Gpu,
    texture: &Texture,
    uploaded: &mut u64,
    warnings: &mut Warnings,
) -> TextureView {
    upload(gpu, &[texture], uploaded, warnings).create_view(&Default::default())
}

/// Makes a texture with a layer for each of `layers`, which are of one size and encoding. Levels
/// that are too large for the GPU are left out.
pub fn upload(
    gpu: &Gpu,
    layers: &[&Texture],
    uploaded: &mut u64,
    warnings: &mut Warnings,
) -> wgpu::Texture {
    let Texture { name, size: (width, height), encoding, levels, .. } = layers[0];
    let most = gpu.limits.max_texture_dimension_2d;
    let skipped = (0..).find(|level| width.max(height) >> level <= most).unwrap_or(0);
    if skipped > 0 {
        warnings.warn("image-scaled", kineo_core::scene::id::hash_name(name), || {
            format!("{name} is {width}×{height} and is scaled down: this GPU takes a side of {most} at most")
        });
    }
    let format = match encoding {
        Encoding::Srgb => TextureFormat::Rgba8UnormSrgb,
        Encoding::Linear => TextureFormat::Rgba8Unorm,
        Encoding::Half => TextureFormat::Rgba16Float,
    };
    let mut descriptor =
        texture(name, ((width >> skipped).max(1), (height >> skipped).max(1)), format);
    if levels.is_empty() {
        // A camera will draw it.
        let undecoded = gpu.undecoded(format);
        let view_formats = undecoded.as_slice();
        descriptor.usage |= TextureUsages::COPY_SRC;
        return gpu.device.create_texture(&wgpu::TextureDescriptor { view_formats, ..descriptor });
    }
    descriptor.size.depth_or_array_layers = layers.len() as u32;
    descriptor.mip_level_count = (levels.len() - skipped) as u32;
    descriptor.usage = TextureUsages::TEXTURE_BINDING;
    let levels: Vec<&[u8]> =
        layers.iter().flat_map(|layer| &layer.levels[skipped..]).map(Vec::as_slice).collect();
    let bytes = levels.concat();
    *uploaded += bytes.len() as u64;
    gpu.device.create_texture_with_data(
        &gpu.queue,
        &descriptor,
        TextureDataOrder::LayerMajor,
        &bytes,
    )
}
