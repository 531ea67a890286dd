//! Lays frames out in rows, in one image.

use kineo_core::asset::limit::MAX_BYTES;
use kineo_core::{AssetErrorKind, Region};

use crate::fault::{Fault, Result};
use crate::formats::image_file::{LONGEST_SIDE, check_size};
use crate::texture::mipmap::with_mipmaps;
use crate::texture::{Encoding, Texture};

/// sRGB, with straight alpha.
pub(super) type Pixel = [u8; 4];

pub(super) struct Atlas {
    pub size: (u32, u32),
    /// Each frame's left, top, width and height.
    places: Vec<[u32; 4]>,
}

impl Atlas {
    /// For frames of these sizes. The layout depends on nothing else, so each layer of a file gets
    /// the same one, and can be another's normal map.
    pub fn new(sizes: Vec<(u32, u32)>) -> Result<Atlas> {
        sizes.iter().try_for_each(|&size| check_size(size))?;
        let area: u64 = sizes.iter().map(|&(width, height)| u64::from(width * height)).sum();
        let widest = sizes.iter().map(|size| size.0).max().unwrap_or(1);
        let room = (area.isqrt() + u64::from(widest)).min(LONGEST_SIDE.into()) as u32;
        let (mut x, mut y, mut size, mut places) = (0, 0, (0, 0), Vec::new());
        for &(width, height) in &sizes {
            if x + width > room {
                (x, y) = (0, size.1);
            }
            places.push([x, y, width, height]);
            x += width;
            size = (x.max(size.0), (y + height).max(size.1));
            if size.1 > LONGEST_SIDE {
                let cause = format!(
                    "its {} frames do not fit in one image, whose limit is {LONGEST_SIDE} pixels a \
                     side; split the file, or make its canvas smaller",
                    sizes.len()
                );
                return Err(Fault::new(AssetErrorKind::TooLarge, cause));
            }
        }
        let atlas = Atlas { size, places };
        if atlas.bytes() > MAX_BYTES {
            Err(Fault::past_limit("its frames unpack to"))
        } else {
            Ok(atlas)
        }
    }

    pub fn bytes(&self) -> u64 {
        u64::from(self.size.0 * self.size.1) * 4
    }

    pub fn regions(&self) -> impl Iterator<Item = Region> {
        self.places.iter().map(|&[x, y, width, height]| Region::new(x, y, width, height))
    }

    /// The image, once `paint` has filled each frame's transparent pixels, in rows from the top.
    pub fn texture(
        &self,
        name: &str,
        encoding: Encoding,
        mut paint: impl FnMut(usize, &mut [Pixel]) -> Result<()>,
    ) -> Result<Texture> {
        let mut texels = vec![[0; 4]; self.bytes() as usize / 4];
        for (frame, place) in self.places.iter().enumerate() {
            let [x, y, width, height] = place.map(|it| it as usize);
            let mut canvas = vec![[0; 4]; width * height];
            paint(frame, &mut canvas)?;
            for (row, pixels) in (y..).zip(canvas.chunks(width)) {
                texels[row * self.size.0 as usize + x..][..width].copy_from_slice(pixels);
            }
        }
        Ok(with_mipmaps(name, self.size, encoding, texels.into_flattened()))
    }
}
