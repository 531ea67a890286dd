//! Fits an HDR image into half floats, without losing the light of a sun that is too bright for them.

use glam::Vec3;
use half::f16;

use crate::texture::mipmap::{half_texel, read_half, with_mipmaps};
use crate::texture::{Encoding, Texture};

/// What the brightest texel is dimmed to at most, which leaves a filter room to round.
const BRIGHTEST: f32 = 32_768.0;

/// What a typical texel is dimmed to at least. Half floats lose precision below 2⁻¹⁴.
const DIMMEST: f32 = 1.0 / 4096.0;

pub(crate) fn texture(name: &str, size: (u32, u32), pixels: &[[f32; 3]]) -> Texture {
    let texels: Vec<_> = pixels.iter().map(|&[r, g, b]| half_texel([r, g, b, 1.0])).collect();
    let is_clipped = |pixel: &[f32; 3]| Vec3::from(*pixel).max_element() > f16::MAX.to_f32();
    let clipped =
        (0..).zip(pixels.iter().copied()).filter(|(_, pixel)| is_clipped(pixel)).collect();
    Texture { clipped, ..with_mipmaps(name, size, Encoding::Half, texels.into_flattened()) }
}

impl Texture {
    /// What it must be divided by for its clipped texels to fit: 1 if it has none.
    pub fn excess(&self) -> f32 {
        let peaks = self.clipped.iter().map(|(_, color)| Vec3::from(*color).max_element());
        let Some(peak) = peaks.reduce(f32::max) else { return 1.0 };
        // One absurd texel must not turn all the rest black.
        let texels = self.levels[0].as_chunks().0.iter().map(|it| read_half(*it).truncate());
        let lit = texels.map(Vec3::max_element).filter(|light| *light > 0.0);
        let (count, exponents) = lit.fold((0, 0), |(count, sum): (u64, u64), light| {
            (count + 1, sum + u64::from(light.to_bits() >> 23))
        });
        let typical = f32::from_bits(((exponents / count.max(1)) as u32) << 23);
        (peak / BRIGHTEST).min(typical / DIMMEST).max(1.0)
    }

    /// One of [`Encoding::Half`], with its true colours divided by `divisor`.
    pub fn dimmed(&self, divisor: f32) -> Texture {
        let dim = |color: Vec3| half_texel((color / divisor).extend(1.0).into());
        let texels = self.levels[0].as_chunks().0.iter();
        let mut texels: Vec<_> = texels.map(|texel| dim(read_half(*texel).truncate())).collect();
        for &(at, color) in &self.clipped {
            texels[at as usize] = dim(color.into());
        }
        with_mipmaps(&self.name, self.size, Encoding::Half, texels.into_flattened())
    }
}
