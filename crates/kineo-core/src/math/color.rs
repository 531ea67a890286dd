//! Linear colours, and the sRGB curve.

use std::ops::Mul;

use serde::{Deserialize, Serialize};

/// A colour in linear light, with straight alpha. A light's colour may exceed 1.
///
/// Colour pickers and web pages give sRGB values: pass those to [`Color::hex`] or
/// [`Color::srgb`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Color {
    /// Red.
    pub r: f32,
    /// Green.
    pub g: f32,
    /// Blue.
    pub b: f32,
    /// Opacity, from 0 to 1.
    pub a: f32,
}

impl Color {
    /// Opaque white, the default.
    pub const WHITE: Color = Color::gray(1.0);
    /// Opaque black.
    pub const BLACK: Color = Color::gray(0.0);
    /// No colour at all.
    pub const TRANSPARENT: Color = Color::rgba(0.0, 0.0, 0.0, 0.0);

    /// An opaque colour from linear values.
    pub const fn rgb(r: f32, g: f32, b: f32) -> Color {
        Color { r, g, b, a: 1.0 }
    }

    /// A colour from linear values and an opacity.
    pub const fn rgba(r: f32, g: f32, b: f32, a: f32) -> Color {
        Color { r, g, b, a }
    }

    /// An opaque gray of this linear value.
    pub const fn gray(value: f32) -> Color {
        Color::rgb(value, value, value)
    }

    /// An opaque colour from sRGB values between 0 and 1.
    pub fn srgb(r: f32, g: f32, b: f32) -> Color {
        Color::rgb(srgb_to_linear(r), srgb_to_linear(g), srgb_to_linear(b))
    }

    /// An opaque colour from sRGB bytes, as on the web: `0xff8800` is orange.
    pub const fn hex(rrggbb: u32) -> Color {
        let [_, r, g, b] = rrggbb.to_be_bytes();
        Color::rgb(LINEAR[r as usize], LINEAR[g as usize], LINEAR[b as usize])
    }

    /// The same colour with this opacity.
    pub const fn with_alpha(self, a: f32) -> Color {
        Color { a, ..self }
    }

    /// The colour a fraction `t` of the way to `other`.
    pub fn lerp(self, other: Color, t: f32) -> Color {
        let mix = |from: f32, to: f32| from + (to - from) * t;
        Color::rgba(
            mix(self.r, other.r),
            mix(self.g, other.g),
            mix(self.b, other.b),
            mix(self.a, other.a),
        )
    }

    /// Red, green, blue and alpha.
    pub const fn to_array(self) -> [f32; 4] {
        [self.r, self.g, self.b, self.a]
    }

    /// Whether no channel is NaN or infinite.
    pub fn is_finite(self) -> bool {
        self.to_array().iter().all(|channel| channel.is_finite())
    }
}

impl Default for Color {
    fn default() -> Self {
        Color::WHITE
    }
}

/// Scales the brightness, and leaves alpha alone.
impl Mul<f32> for Color {
    type Output = Color;

    fn mul(self, factor: f32) -> Color {
        Color::rgba(self.r * factor, self.g * factor, self.b * factor, self.a)
    }
}

/// [`srgb_to_linear`] of each byte. libm cannot be called in a constant, so the power is a series.
const LINEAR: [f32; 256] = {
    let (mut table, mut byte) = ([0.0; 256], 0);
    while byte < 256 {
        let value = byte as f32 / 255.0;
        table[byte] =
            if value <= 0.04045 { value / 12.92 } else { power((value + 0.055) / 1.055, 2.4) };
        byte += 1;
    }
    table
};

/// For a base from 0.09 to 1: the binomial series of (1 + x)ᵖ.
const fn power(base: f32, exponent: f32) -> f32 {
    let (mut sum, mut term, mut n) = (0.0, 1.0, 0.0);
    while n < 300.0 {
        sum += term;
        term *= (exponent as f64 - n) / (n + 1.0) * (base as f64 - 1.0);
        n += 1.0;
    }
    sum as f32
}

/// Decodes one sRGB channel, from 0 to 1.
pub fn srgb_to_linear(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { libm::powf((value + 0.055) / 1.055, 2.4) }
}

/// Encodes one linear channel, from 0 to 1.
pub fn linear_to_srgb(value: f32) -> f32 {
    if value <= 0.003_130_8 { value * 12.92 } else { 1.055 * libm::powf(value, 1.0 / 2.4) - 0.055 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_byte_of_a_constant_colour_is_on_the_srgb_curve() {
        for byte in 0..256 {
            let (made, exact) = (Color::hex(byte).b, srgb_to_linear(byte as f32 / 255.0));
            assert!(made.to_bits().abs_diff(exact.to_bits()) <= 1, "{byte}: {made} {exact}");
        }
        assert_eq!(const { Color::hex(0xffffff) }, Color::WHITE);
    }

    #[test]
    fn hex_colours_are_decoded_from_srgb() {
        let color = Color::hex(0xff8000);
        assert!((color.r - 1.0).abs() < 1e-6);
        assert!((color.g - 0.21586).abs() < 1e-5);
        assert_eq!((color.b, color.a), (0.0, 1.0));
        assert!((linear_to_srgb(color.g) * 255.0 - 128.0).abs() < 1e-3);
    }
}
