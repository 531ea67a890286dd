//! A finished picture in memory.

use std::fmt;
use std::path::Path;

use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};

use crate::error::Error;
use crate::platform::output;

/// What the window would show, as sRGB pixels.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    pub(crate) size: (u32, u32),
    pub(crate) pixels: Vec<[u8; 4]>,
}

impl Picture {
    /// Width and height in pixels.
    pub fn size(&self) -> (u32, u32) {
        self.size
    }

    /// Red, green, blue and alpha at `x` from the left and `y` from the top.
    ///
    /// # Panics
    /// If the pixel is outside the picture.
    #[track_caller]
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        let (width, height) = self.size;
        assert!(
            x < width && y < height,
            "pixel ({x}, {y}) is outside a picture of {width}×{height}"
        );
        self.pixels[y as usize * width as usize + x as usize]
    }

    /// All pixels, in rows from the top.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }

    /// Writes it as a PNG file. It replaces no file of another kind.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let (path, mut png) = (path.as_ref(), Vec::new());
        PngEncoder::new(&mut png)
            .write_image(
                self.pixels.as_flattened(),
                self.size.0,
                self.size.1,
                ExtendedColorType::Rgba8,
            )
            .map_err(|error| output::fault(path, error))?;
        output::write(path, output::Kind::Picture, &png)
    }
}

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Picture({}×{})", self.size.0, self.size.1)
    }
}
