//! Makes the smaller levels of a texture, averaging in linear light.

use std::sync::LazyLock;

use glam::Vec4;
use half::f16;
use kineo_core::math::color::{linear_to_srgb, srgb_to_linear};

use crate::texture::{Encoding, Texture};

/// The darkest two sRGB bytes are five of these steps apart.
const LINEAR_STEPS: usize = 1 << 14;

static FROM_SRGB: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|byte| srgb_to_linear(byte as f32 / 255.0)));

static TO_SRGB: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let linear = (0..=LINEAR_STEPS).map(|step| step as f32 / LINEAR_STEPS as f32);
    linear.map(|value| byte(linear_to_srgb(value))).collect()
});

#[inline]
fn byte(value: f32) -> u8 {
    (value * 255.0 + 0.5) as u8
}

/// A texture whose first level is `texels`.
pub(crate) fn with_mipmaps(
    name: &str,
    size: (u32, u32),
    encoding: Encoding,
    texels: Vec<u8>,
) -> Texture {
    let halve = match encoding {
        Encoding::Srgb => halve_colors,
        Encoding::Linear => halve_data,
        Encoding::Half => halve_halves,
    };
    let levels = chain(size, texels, halve);
    Texture { name: name.into(), size, encoding, levels, clipped: Vec::new(), container: None }
}

impl Texture {
    /// One of [`Encoding::Srgb`], with its bytes taken as numbers instead of colours.
    pub fn as_data(&self) -> Texture {
        with_mipmaps(&self.name, self.size, Encoding::Linear, self.levels[0].clone())
    }
}

/// `texels` and all the smaller levels, each made by `halve` from the last, its width and its height.
pub(crate) fn chain(
    size: (u32, u32),
    texels: Vec<u8>,
    halve: fn(&[u8], usize, usize) -> Vec<u8>,
) -> Vec<Vec<u8>> {
    let mut levels = vec![texels];
    let (mut width, mut height) = (size.0 as usize, size.1 as usize);
    while width > 1 || height > 1 {
        levels.push(halve(&levels[levels.len() - 1], width, height));
        (width, height) = ((width / 2).max(1), (height / 2).max(1));
    }
    levels
}

/// Reads a texel of [`Encoding::Srgb`] as linear light and alpha.
pub(crate) fn srgb_reader() -> impl Fn([u8; 4]) -> Vec4 {
    let table = &*FROM_SRGB;
    |[r, g, b, a]| {
        let alpha = f32::from(a) * (1.0 / 255.0);
        Vec4::new(table[r as usize], table[g as usize], table[b as usize], alpha)
    }
}

/// The reverse of [`srgb_reader`].
pub(crate) fn srgb_writer() -> impl Fn(Vec4) -> [u8; 4] {
    let table = TO_SRGB.as_slice();
    |color| {
        let steps = color * LINEAR_STEPS as f32 + 0.5;
        let encode = |steps: f32| table[(steps as u32 as usize).min(LINEAR_STEPS)];
        [encode(steps.x), encode(steps.y), encode(steps.z), byte(color.w)]
    }
}

/// Weighs colours by their alpha, so that those of unseen texels do not bleed into the rest.
fn halve_colors(texels: &[u8], width: usize, height: usize) -> Vec<u8> {
    // Added to each alpha, so that a wholly transparent patch keeps its plain average.
    const TRACE: f32 = 1e-6;
    let (decode, encode) = (srgb_reader(), srgb_writer());
    let read = |texel| {
        let color = decode(texel);
        color.with_w(1.0) * (color.w + TRACE)
    };
    let write = |sum: Vec4| encode((sum * (1.0 / sum.w)).with_w(sum.w));
    halve(texels, width, height, read, write)
}

fn halve_data(texels: &[u8], width: usize, height: usize) -> Vec<u8> {
    let read = |[r, g, b, a]: [u8; 4]| Vec4::new(r.into(), g.into(), b.into(), a.into());
    let write = |sum: Vec4| {
        let rounded = sum + 0.5;
        [rounded.x as u8, rounded.y as u8, rounded.z as u8, rounded.w as u8]
    };
    halve(texels, width, height, read, write)
}

fn halve_halves(texels: &[u8], width: usize, height: usize) -> Vec<u8> {
    halve(texels, width, height, read_half, |sum| half_texel(sum.into()))
}

/// The reverse of [`half_texel`].
#[inline]
pub(crate) fn read_half(texel: [u8; 8]) -> Vec4 {
    let channel = |at: usize| f16::from_ne_bytes([texel[at], texel[at + 1]]).to_f32();
    Vec4::new(channel(0), channel(2), channel(4), channel(6))
}

/// A texel of [`Encoding::Half`]. What is too bright for it becomes the brightest that it holds.
#[inline]
pub(crate) fn half_texel(channels: [f32; 4]) -> [u8; 8] {
    bytemuck::cast(channels.map(|it| f16::from_f32(it.clamp(0.0, f16::MAX.to_f32())).to_ne_bytes()))
}

/// A box filter: each new texel is the average of the area that it covers.
pub(crate) fn halve<const BYTES: usize, const WRITTEN: usize>(
    texels: &[u8],
    width: usize,
    height: usize,
    read: impl Fn([u8; BYTES]) -> Vec4,
    write: impl Fn(Vec4) -> [u8; WRITTEN],
) -> Vec<u8> {
    let texels = texels.as_chunks::<BYTES>().0;
    let (columns, rows) = (shares(width), shares(height));
    let mut smaller = Vec::with_capacity(columns.len() * rows.len());
    // Two spare sums, which have no share, stand past the right edge.
    let mut sums = vec![Vec4::ZERO; width + 2];
    for (y, row_shares) in rows.iter().enumerate() {
        sums.fill(Vec4::ZERO);
        for (row, &share) in texels[2 * y * width..].chunks(width).zip(row_shares) {
            if share > 0.0 {
                for x in 0..width {
                    sums[x] += read(row[x]) * share;
                }
            }
        }
        for (x, &[left, middle, right]) in columns.iter().enumerate() {
            smaller.push(write(
                sums[2 * x] * left + sums[2 * x + 1] * middle + sums[2 * x + 2] * right,
            ));
        }
    }
    smaller.into_flattened()
}

/// For each texel i of the halved side, the shares of the old texels 2i, 2i + 1 and 2i + 2.
fn shares(side: usize) -> Vec<[f32; 3]> {
    let half = side / 2;
    match side {
        1 => vec![[1.0, 0.0, 0.0]],
        _ if side.is_multiple_of(2) => vec![[0.5, 0.5, 0.0]; half],
        _ => (0..half)
            .map(|at| [half - at, half, at + 1].map(|it| it as f32 / side as f32))
            .collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn smallest(size: (u32, u32), encoding: Encoding, texels: &[[u8; 4]]) -> Vec<u8> {
        with_mipmaps("", size, encoding, texels.as_flattened().into()).levels.pop().unwrap()
    }

    #[test]
    fn colours_are_averaged_in_linear_light_and_data_as_it_is() {
        let black_and_white = [[0, 0, 0, 255], [255; 4]];
        assert_eq!(smallest((2, 1), Encoding::Srgb, &black_and_white), [188, 188, 188, 255]);
        assert_eq!(smallest((1, 2), Encoding::Linear, &black_and_white), [128, 128, 128, 255]);
    }

    #[test]
    fn the_colour_of_a_transparent_texel_does_not_bleed() {
        let texels = [[255, 0, 0, 255], [0, 255, 0, 0]];
        assert_eq!(smallest((2, 1), Encoding::Srgb, &texels), [255, 0, 0, 128]);
    }

    #[test]
    fn a_flat_colour_is_the_same_at_every_level() {
        for value in 0..=255 {
            let texel = [value; 4];
            assert_eq!(smallest((7, 4), Encoding::Srgb, &[texel; 28]), texel);
        }
    }

    #[test]
    fn odd_sides_round_down_and_lose_no_texel() {
        let mut texels = [[0; 4]; 15];
        texels[14] = [150; 4];
        let texture = with_mipmaps("", (5, 3), Encoding::Linear, texels.as_flattened().into());
        assert_eq!(texture.levels[1..], [vec![0, 0, 0, 0, 20, 20, 20, 20], vec![10; 4]]);
    }
}
