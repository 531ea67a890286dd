//! The game's icon: for its window, its program file and its page.

use image::codecs::png::PngDecoder;
use image::imageops::{self, FilterType};
use image::{DynamicImage, ImageDecoder, Limits, Rgba, Rgba32FImage, RgbaImage};
use kineo_core::AssetErrorKind;

use crate::source::Source;

/// The icon's name among the assets.
pub const NAME: &str = "icon.png";

/// An image of any size and shape.
pub struct Icon(RgbaImage);

impl Icon {
    /// The icon among these assets, if they have one.
    pub fn of(assets: &Source) -> Result<Option<Icon>, String> {
        let fault = |cause: String| format!("{NAME}: the game's icon cannot be read: {cause}");
        let bytes = match assets.read(NAME) {
            Err(missing) if missing.kind == AssetErrorKind::NotFound => return Ok(None),
            read => read.map_err(|unread| fault(unread.cause))?,
        };
        // `image::load_from_memory` would link the decoders of all formats.
        let decoder = PngDecoder::with_limits(std::io::Cursor::new(bytes), Limits::default());
        let image = decoder.and_then(|it| {
            Limits::default().reserve(it.total_bytes())?;
            DynamicImage::from_decoder(it)
        });
        Ok(Some(Icon(image.map_err(|error| fault(error.to_string()))?.into_rgba8())))
    }

    /// Scaled to fit a square, in the middle of it. Pixel art stays sharp as it grows.
    pub fn square(&self, side: u32) -> RgbaImage {
        let longest = self.0.width().max(self.0.height());
        let [width, height] = [self.0.width(), self.0.height()]
            .map(|length| (u64::from(length) * u64::from(side)).div_ceil(longest.into()) as u32);
        // With alpha multiplied in, the colour of transparent pixels leaves no rim.
        let weighted = Rgba32FImage::from_fn(self.0.width(), self.0.height(), |x, y| {
            let [r, g, b, a] = self.0[(x, y)].0.map(|channel| f32::from(channel) / 255.0);
            Rgba([r * a, g * a, b * a, a])
        });
        let filter = if longest < side { FilterType::Nearest } else { FilterType::Triangle };
        let mut square = RgbaImage::new(side, side);
        for (x, y, &Rgba([r, g, b, a])) in
            imageops::resize(&weighted, width, height, filter).enumerate_pixels()
        {
            let pixel = [r / a, g / a, b / a, a].map(|channel| (channel * 255.0).round() as u8);
            square[(x + (side - width) / 2, y + (side - height) / 2)] = Rgba(pixel);
        }
        square
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_icon_keeps_its_shape_and_gets_no_rim_from_transparent_pixels() {
        let (red, clear_green) = (Rgba([200, 0, 0, 255]), Rgba([0, 255, 0, 0]));
        let icon = Icon(RgbaImage::from_fn(8, 4, |x, _| if x < 3 { red } else { clear_green }));
        let large = icon.square(16);
        assert_eq!([large[(5, 4)], large[(5, 11)]], [red; 2]);
        assert_eq!([large[(6, 4)], large[(5, 3)], large[(5, 12)]].map(|it| it[3]), [0; 3]);
        let Rgba([r, g, _, a]) = icon.square(4)[(1, 1)];
        assert!((r, g) == (200, 0) && (100..156).contains(&a), "{r} {g} {a}");
    }

    #[test]
    fn a_game_needs_no_icon_and_a_broken_one_is_named() {
        let folder = tempfile::tempdir().unwrap();
        let icon = || Icon::of(&Source::open(folder.path()).unwrap()).map(|it| it.is_some());
        assert_eq!(icon(), Ok(false));
        std::fs::write(folder.path().join(NAME), "GIF89a").unwrap();
        assert!(icon().unwrap_err().starts_with("icon.png: "));
    }
}
