//! The GPU's copies of textures, in the variants that their uses need.

use std::sync::Arc;

use kineo_assets::{Blocks, Derived, Encoding, Texture};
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
            TextureVariant::Premultiplied if texture.encoding == Encoding::Linear => true,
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

/// The blocks that a texture's file can give this GPU, and their format there.
fn block_format(gpu: &Gpu, texture: &Texture) -> Option<(Blocks, TextureFormat)> {
    let (width, height) = texture.size;
    let format_of = |blocks: &Blocks| {
        let astc =
            TextureFormat::Astc { block: wgpu::AstcBlock::B4x4, channel: wgpu::AstcChannel::Unorm };
        let format = match blocks {
            Blocks::Bc1 => TextureFormat::Bc1RgbaUnorm,
            Blocks::Bc2 => TextureFormat::Bc2RgbaUnorm,
            Blocks::Bc3 => TextureFormat::Bc3RgbaUnorm,
            Blocks::Bc6h => TextureFormat::Bc6hRgbUfloat,
            Blocks::Bc7 => TextureFormat::Bc7RgbaUnorm,
            Blocks::Astc => astc,
            Blocks::Etc2 => TextureFormat::Etc2Rgba8Unorm,
        };
        let format =
            if texture.encoding == Encoding::Srgb { format.add_srgb_suffix() } else { format };
        gpu.device.features().contains(format.required_features()).then_some((*blocks, format))
    };
    let fits =
        width.max(height) <= gpu.limits.max_texture_dimension_2d && (width | height) % 4 == 0;
    texture.container.as_ref().filter(|_| fits)?.offered().iter().find_map(format_of)
}

/// Whether the GPU holds a texture in the blocks of its file.
pub fn stays_compressed(gpu: &Gpu, texture: &Texture) -> bool {
    block_format(gpu, texture).is_some()
}

/// The format, and each layer's levels, if all of them can stay compressed alike.
fn compressed(gpu: &Gpu, layers: &[&Texture]) -> Option<(TextureFormat, Vec<Vec<Vec<u8>>>)> {
    let (blocks, format) = block_format(gpu, layers[0])?;
    let levels = layers.iter().map(|layer| layer.container.as_ref()?.levels_as(blocks));
    let levels: Vec<_> = levels.collect::<Option<_>>()?;
    levels.iter().all(|it| it.len() == levels[0].len()).then_some((format, levels))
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
    descriptor.usage = TextureUsages::TEXTURE_BINDING;
    let blocks = compressed(gpu, layers);
    let levels: Vec<&Vec<u8>> = match &blocks {
        Some((format, layers)) => {
            descriptor.format = *format;
            layers.iter().flatten().collect()
        }
        None => layers.iter().flat_map(|layer| &layer.levels[skipped..]).collect(),
    };
    descriptor.mip_level_count = (levels.len() / layers.len()) as u32;
    let bytes = Vec::from_iter(levels.into_iter().map(Vec::as_slice)).concat();
    *uploaded += bytes.len() as u64;
    gpu.device.create_texture_with_data(
        &gpu.queue,
        &descriptor,
        TextureDataOrder::LayerMajor,
        &bytes,
    )
}
