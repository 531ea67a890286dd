//! Images, painted by a function of the place.

use glam::{Vec2, Vec3, vec2, vec3};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};
use kineo_core::Color;
use kineo_core::math::color::linear_to_srgb;

/// Linear values, in rows from the top.
pub struct Raster {
    size: (u32, u32),
    pixels: Vec<Color>,
}

impl Raster {
    /// `paint` is given each pixel's middle, from (0, 0) at the top left to (1, 1).
    pub fn paint((width, height): (u32, u32), paint: impl Fn(Vec2) -> Color) -> Raster {
        let size = vec2(width as f32, height as f32);
        let middles = (0..width * height).map(|at| vec2((at % width) as f32, (at / width) as f32));
        let colors = middles.map(|pixel| paint((pixel + 0.5) / size));
        Raster { size: (width, height), pixels: colors.collect() }
    }

    /// Paints over the box between two corners, which wraps round the sides. `paint` is also given
    /// the colour that was there.
    pub fn repaint(&mut self, min: Vec2, max: Vec2, paint: impl Fn(Vec2, Color) -> Color) {
        let (width, height) = (self.size.0 as i32, self.size.1 as i32);
        let size = vec2(width as f32, height as f32);
        let (min, max) = ((min * size).floor(), (max * size).ceil());
        for y in (min.y as i32).max(0)..(max.y as i32).min(height) {
            for x in min.x as i32..max.x as i32 {
                let pixel = &mut self.pixels[(y * width + x.rem_euclid(width)) as usize];
                *pixel = paint((vec2(x as f32, y as f32) + 0.5) / size, *pixel);
            }
        }
    }

    /// A normal map of the relief that `height` gives, in the unit of the image's side.
    pub fn normals(size: (u32, u32), height: impl Fn(Vec2) -> f32) -> Raster {
        let pixel = 1.0 / size.0 as f32;
        Raster::paint(size, |uv| {
            let slope = |by: Vec2| (height(uv + by / 2.0) - height(uv - by / 2.0)) / pixel;
            // Green points up the image, against v.
            let normal = vec3(-slope(Vec2::X * pixel), slope(Vec2::Y * pixel), 1.0).normalize();
            let [r, g, b] = (normal * 0.5 + 0.5).to_array();
            Color::rgb(r, g, b)
        })
    }

    /// A PNG of colours, in sRGB. It has alpha if any pixel does.
    pub fn color_png(&self) -> Vec<u8> {
        self.png(linear_to_srgb)
    }

    /// A PNG of numbers, such as normals or roughness.
    pub fn data_png(&self) -> Vec<u8> {
        self.png(|value| value)
    }

    fn png(&self, encode: fn(f32) -> f32) -> Vec<u8> {
        let opaque = self.pixels.iter().all(|it| it.a == 1.0);
        let kind = if opaque { ExtendedColorType::Rgb8 } else { ExtendedColorType::Rgba8 };
        let mut bytes = Vec::new();
        for Color { r, g, b, a } in &self.pixels {
            let pixel =
                [encode(*r), encode(*g), encode(*b), *a].map(|it| (it * 255.0).round() as u8);
            bytes.extend(&pixel[..kind.channel_count().into()]);
        }
        let mut png = Vec::new();
        PngEncoder::new_with_quality(&mut png, CompressionType::Best, FilterType::Adaptive)
            .write_image(&bytes, self.size.0, self.size.1, kind)
            .expect("there is a byte for each channel");
        png
    }

    /// A Radiance file, for a width from 8 to 32,767. The `image` crate's encoder takes logarithms
    /// from the system, whose last bit varies.
    pub fn hdr(&self) -> Vec<u8> {
        let (width, height) = self.size;
        let header = format!("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {height} +X {width}\n");
        let mut file = header.into_bytes();
        for row in self.pixels.chunks(width as usize) {
            file.extend([2, 2].into_iter().chain((width as u16).to_be_bytes()));
            for channel in 0..4 {
                let bytes: Vec<u8> = row.iter().map(|&pixel| rgbe(rgb(pixel))[channel]).collect();
                push_runs(&mut file, &bytes);
            }
        }
        file
    }
}

fn rgb(color: Color) -> Vec3 {
    vec3(color.r, color.g, color.b)
}

/// Three mantissas, and the exponent that they share.
fn rgbe(color: Vec3) -> [u8; 4] {
    let exponent = libm::frexpf(color.max_element()).1;
    let [r, g, b] = color.to_array().map(|it| libm::ldexpf(it, 8 - exponent) as u8);
    [r, g, b, (exponent + 128) as u8]
}

/// A count above 128 repeats one byte; any other is followed by that many.
fn push_runs(file: &mut Vec<u8>, mut bytes: &[u8]) {
    while let Some(&first) = bytes.first() {
        let ahead = &bytes[..bytes.len().min(127)];
        let run = ahead.iter().take_while(|&&byte| byte == first).count();
        let next_run = ahead.windows(3).position(|it| it[0] == it[1] && it[1] == it[2]);
        let taken = if run >= 3 { run } else { next_run.unwrap_or(ahead.len()) };
        if run >= 3 {
            file.extend([128 + run as u8, first]);
        } else {
            file.push(taken as u8);
            file.extend(&ahead[..taken]);
        }
        bytes = &bytes[taken..];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_decoder_reads_our_hdr_back() {
        let steps = |uv: Vec2| Color::rgb(40.0 * uv.x, 20.0, if uv.x < 0.7 { 10.0 } else { 30.0 });
        let raster = Raster::paint((300, 2), steps);
        let read = image::load_from_memory(&raster.hdr()).unwrap().into_rgb32f();
        assert_eq!(read.dimensions(), (300, 2));
        for (read, painted) in read.pixels().zip(&raster.pixels) {
            assert!(
                Vec3::from(read.0).abs_diff_eq(rgb(*painted), 0.25),
                "{read:?} for {painted:?}"
            );
        }
    }

    #[test]
    fn a_slope_that_rises_to_the_right_and_down_faces_left_and_up() {
        let normal = rgb(Raster::normals((4, 4), |uv| uv.x + uv.y).pixels[5]) * 2.0 - 1.0;
        assert!(normal.abs_diff_eq(vec3(-1.0, 1.0, 1.0).normalize(), 1e-5));
    }
}
