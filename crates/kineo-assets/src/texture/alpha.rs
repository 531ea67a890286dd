//! The forms of a texture that filter correctly for each meaning of its alpha.

use glam::Vec4;

use crate::texture::mipmap::{
    chain, half_texel, halve, read_half, srgb_reader, srgb_writer, with_mipmaps,
};
use crate::texture::{Encoding, Texture};

impl Texture {
    /// Whether it holds colours, and any alpha below 1. Only such a texture needs the other forms.
    pub fn has_transparency(&self) -> bool {
        let any_clear = |texels: &Vec<u8>| texels.as_chunks::<4>().0.iter().any(|it| it[3] < 255);
        self.encoding == Encoding::Srgb && self.levels.first().is_some_and(any_clear)
    }

    /// For a use that ignores alpha: in its mipmaps every colour counts alike.
    pub fn unweighted(&self) -> Texture {
        self.with_levels(chain(self.size, self.levels[0].clone(), |texels, width, height| {
            halve(texels, width, height, srgb_reader(), srgb_writer())
        }))
    }

    /// With its colours multiplied by their alpha, so that a sampler mixes in nothing of those that
    /// are not seen.
    pub fn premultiplied(&self) -> Texture {
        let (read, write) = (srgb_reader(), srgb_writer());
        let multiply = |texel: &[u8; 4]| {
            if self.encoding == Encoding::Linear {
                let scaled =
                    texel.map(|it| ((u32::from(it) * u32::from(texel[3]) + 127) / 255) as u8);
                return [scaled[0], scaled[1], scaled[2], texel[3]];
            }
            let color = read(*texel);
            write(color.with_w(1.0) * color.w)
        };
        let level = |texels: &Vec<u8>| Vec::from_iter(texels.as_chunks().0.iter().map(multiply));
        self.with_levels(self.levels.iter().map(|it| level(it).into_flattened()).collect())
    }

    /// For a cut-out, what its mipmaps forget: how the alphas that each texel stands for are spread.
    /// A shader can tell from this what share of them passes any cutoff.
    ///
    /// It starts at the size of the second level. Its channels are the mean of alpha, the mean of
    /// alpha × (1 − alpha), and the least and greatest alpha in the texel and its neighbours.
    pub fn alpha_spread(&self) -> Texture {
        let moments = |texel: [u8; 4]| {
            let alpha = f32::from(texel[3]) / 255.0;
            Vec4::new(alpha, alpha * (1.0 - alpha), 0.0, 0.0)
        };
        let (width, height) = (self.size.0 as usize, self.size.1 as usize);
        let first = halve(&self.levels[0], width, height, moments, |sum| half_texel(sum.into()));
        let size = ((self.size.0 / 2).max(1), (self.size.1 / 2).max(1));
        let mut spread = with_mipmaps(&self.name, size, Encoding::Half, first);

        let alphas = self.levels[0].as_chunks::<4>().0.iter().map(|texel| [texel[3]; 2]);
        let mut ranges = Ranges { width, height, cells: alphas.collect() };
        for level in &mut spread.levels {
            ranges = ranges.halved();
            for (at, texel) in level.as_chunks_mut::<8>().0.iter_mut().enumerate() {
                let [least, most] = ranges.around(at).map(|alpha| f32::from(alpha) / 255.0);
                *texel = half_texel(read_half(*texel).with_z(least).with_w(most).into());
            }
        }
        spread
    }

    fn with_levels(&self, levels: Vec<Vec<u8>>) -> Texture {
        Texture { name: self.name.clone(), levels, clipped: Vec::new(), container: None, ..*self }
    }
}

/// The least and the greatest alpha that each texel of a level stands for.
struct Ranges {
    width: usize,
    height: usize,
    cells: Vec<[u8; 2]>,
}

impl Ranges {
    fn halved(&self) -> Ranges {
        let (width, height) = ((self.width / 2).max(1), (self.height / 2).max(1));
        // Along an odd side a texel covers part of a third.
        let covered =
            |at: usize, side: usize| [0, 1, 1 + side % 2].map(|it| (2 * at + it).min(side - 1));
        let cell =
            |at| self.over(covered(at % width, self.width), covered(at / width, self.height));
        Ranges { width, height, cells: (0..width * height).map(cell).collect() }
    }

    /// That of a texel and all that a sampler may mix with it, also where the texture repeats.
    fn around(&self, at: usize) -> [u8; 2] {
        let near = |at: usize, side: usize| [(at + side - 1) % side, at, (at + 1) % side];
        self.over(near(at % self.width, self.width), near(at / self.width, self.height))
    }

    fn over(&self, columns: [usize; 3], rows: [usize; 3]) -> [u8; 2] {
        let mut range = [u8::MAX, 0];
        for row in rows {
            for column in columns {
                let [least, most] = self.cells[row * self.width + column];
                range = [range[0].min(least), range[1].max(most)];
            }
        }
        range
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texture(size: (u32, u32), texels: &[[u8; 4]]) -> Texture {
        with_mipmaps("", size, Encoding::Srgb, texels.as_flattened().into())
    }

    #[test]
    fn a_clear_texel_counts_fully_when_unweighted_and_not_at_all_when_premultiplied() {
        let both = texture((2, 1), &[[255, 0, 0, 255], [0, 255, 0, 0]]);
        assert!(both.has_transparency() && !texture((1, 1), &[[0, 0, 0, 255]]).has_transparency());
        assert_eq!(both.unweighted().levels[1], [188, 188, 0, 128]);
        assert_eq!(
            both.premultiplied().levels,
            [vec![255, 0, 0, 255, 0, 0, 0, 0], vec![188, 0, 0, 128]]
        );
    }

    #[test]
    fn the_spread_of_alpha_loses_no_texel_at_any_size() {
        for (width, height) in [(1, 2), (2, 1), (3, 3), (7, 1), (5, 12), (16, 16)] {
            let count = (width * height) as usize;
            let mut texels = vec![[0, 0, 0, 51]; count];
            texels[count - 1][3] = 255;
            let smallest = texture((width, height), &texels).alpha_spread().levels.pop().unwrap();
            let share = 1.0 / count as f32;
            let expected = Vec4::new(0.2 + 0.8 * share, 0.16 * (1.0 - share), 0.2, 1.0);
            let found = read_half(smallest.try_into().unwrap());
            assert!(found.abs_diff_eq(expected, 1e-3), "{width} × {height}: {found}");
        }
    }
}
