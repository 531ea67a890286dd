//! The colours that the models share, as sRGB. Shadows lean to violet and lights to gold.

use kineo_core::Color;

use crate::noise::white;
use crate::shape::Shape;

pub const WOOD: u32 = 0xb07a4a;
pub const DARK_WOOD: u32 = 0x7d5138;
pub const PLASTER: u32 = 0xfbeed6;
pub const CORAL: u32 = 0xe85a4f;
pub const TEAL: u32 = 0x2f9ea6;
pub const GOLD: u32 = 0xffc53d;
pub const INK: u32 = 0x2b2140;
/// The air at the horizon. The game's fog has the same colour.
pub const HAZE: u32 = 0xdfe6fa;

/// A darker and a lighter shade.
pub type Shades = [u32; 2];

pub const STONE: Shades = [0x9c9ab5, 0xc4bfce];
pub const SANDSTONE: Shades = [0xe2b684, 0xf8dfae];

/// What grows on an island. The course passes through all four.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Season {
    Summer,
    Spring,
    Autumn,
    Highland,
}

impl Season {
    pub fn grass(self) -> Shades {
        match self {
            Season::Summer => [0x55a548, 0x93c94f],
            Season::Spring => [0x5fb463, 0xa2d46c],
            Season::Autumn => [0x8fba45, 0xd9d060],
            Season::Highland => [0x3f9a68, 0x7dc276],
        }
    }

    pub fn leaves(self) -> Shades {
        match self {
            Season::Summer => [0x2a7f55, 0x8ccb4e],
            Season::Spring => [0xd9639b, 0xffc9dc],
            Season::Autumn => [0xd2502f, 0xffb93e],
            Season::Highland => [0x1d6560, 0x4aa878],
        }
    }

    pub fn petals(self) -> [u32; 2] {
        match self {
            Season::Summer => [0xffffff, 0xff7f6e],
            Season::Spring => [0xffffff, 0xff9cc6],
            Season::Autumn => [0xfff3c4, 0xf0673a],
            Season::Highland => [0xffffff, 0x9a8cff],
        }
    }
}

pub fn mix([dark, light]: Shades, share: f32) -> Color {
    Color::hex(dark).lerp(Color::hex(light), share)
}

/// Gives each facet its own shade.
pub fn mottled(shape: Shape, shades: Shades) -> Shape {
    shape.painted_by(|at| mix(shades, white(at)))
}
