//! Pixel art: texels in a few colours, each with the slope that its normal map shows.

use glam::{IVec2, Vec2, ivec2, vec2, vec3};
use kineo_core::Color;

use crate::noise::white;
use crate::raster::Raster;

/// The colour of outlines.
pub const INK: u32 = 0x17101f;

#[derive(Clone, Copy)]
pub struct Texel {
    pub color: u32,
    /// How fast its height rises to the right and downwards.
    pub slope: Vec2,
}

/// Texels in rows from the top; `None` is clear.
#[derive(Clone)]
pub struct Pixels {
    size: IVec2,
    texels: Vec<Option<Texel>>,
}

/// The colour of a ramp nearest to `level`, which counts its colours from 0.
pub fn shade(ramp: &[u32], level: f32) -> u32 {
    ramp[(level.round().max(0.0) as usize).min(ramp.len() - 1)]
}

/// From −0.5 to 0.5, in Bayer's pattern.
pub fn dither(at: IVec2) -> f32 {
    let pair = |x: i32, y: i32| ((x ^ y) & 1) * 2 + (y & 1);
    ((pair(at.x, at.y) * 4 + pair(at.x >> 1, at.y >> 1)) as f32 + 0.5) / 16.0 - 0.5
}

/// From 0 to 1, for a place and a purpose.
pub fn chance(at: IVec2, seed: u32) -> f32 {
    white(at.as_vec2().extend(seed as f32))
}

/// Row by row.
pub fn places(size: IVec2) -> impl Iterator<Item = IVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| ivec2(x, y)))
}

impl Pixels {
    pub fn clear(size: IVec2) -> Pixels {
        Pixels::relief(size, |_| None)
    }

    pub fn relief(size: IVec2, paint: impl Fn(IVec2) -> Option<Texel>) -> Pixels {
        Pixels { size, texels: places(size).map(paint).collect() }
    }

    pub fn flat(size: IVec2, paint: impl Fn(IVec2) -> Option<u32>) -> Pixels {
        Pixels::relief(size, |at| paint(at).map(|color| Texel { color, slope: Vec2::ZERO }))
    }

    /// A drawing in letters, with its rows parted by spaces. Letters not in `inks` are clear.
    pub fn drawn(rows: &str, inks: &[(char, u32)]) -> Pixels {
        let rows: Vec<&[u8]> = rows.split_whitespace().map(str::as_bytes).collect();
        let width = rows.iter().map(|row| row.len()).max().unwrap_or(0);
        Pixels::flat(ivec2(width as i32, rows.len() as i32), |at| {
            let letter = char::from(*rows[at.y as usize].get(at.x as usize)?);
            inks.iter().find(|ink| ink.0 == letter).map(|ink| ink.1)
        })
    }

    /// Equal cells, row by row.
    pub fn sheet(columns: i32, cells: &[Pixels]) -> Pixels {
        let side = cells[0].size;
        let rows = (cells.len() as i32 + columns - 1) / columns;
        Pixels::relief(side * ivec2(columns, rows), |at| {
            let cell = at / side;
            cells.get((cell.y * columns + cell.x) as usize)?.get(at % side)
        })
    }

    pub fn size(&self) -> IVec2 {
        self.size
    }

    pub fn get(&self, at: IVec2) -> Option<Texel> {
        let inside = at.cmpge(IVec2::ZERO).all() && at.cmplt(self.size).all();
        inside.then(|| self.texels[(at.y * self.size.x + at.x) as usize])?
    }

    /// With `other` painted over it, whose top left is at (`x`, `y`).
    pub fn with(&self, other: &Pixels, x: i32, y: i32) -> Pixels {
        Pixels::relief(self.size, |at| other.get(at - ivec2(x, y)).or(self.get(at)))
    }

    /// With `other` standing in the middle of its bottom edge, `lift` texels up.
    pub fn with_standing(&self, other: &Pixels, lift: i32) -> Pixels {
        let corner = self.size - other.size;
        self.with(other, corner.x / 2, corner.y - lift)
    }

    pub fn mirrored(&self) -> Pixels {
        Pixels::relief(self.size, |at| self.get(ivec2(self.size.x - 1 - at.x, at.y)))
    }

    pub fn outlined(&self) -> Pixels {
        let ink = Texel { color: INK, slope: Vec2::ZERO };
        let sides = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
        let touches = |at: IVec2| sides.iter().any(|&side| self.get(at + side).is_some());
        Pixels::relief(self.size, |at| self.get(at).or(touches(at).then_some(ink)))
    }

    /// Slopes down towards its edges, like a cushion.
    pub fn rounded(&self) -> Pixels {
        Pixels::relief(self.size, |at| {
            let near = places(IVec2::splat(5)).map(|step| step - 2);
            let inwards: IVec2 = near.filter(|&step| self.get(at + step).is_some()).sum();
            Some(Texel { slope: inwards.as_vec2() / 18.0, ..self.get(at)? })
        })
    }

    fn raster(&self, color: impl Fn(Option<Texel>) -> Color) -> Raster {
        let size = (self.size.x as u32, self.size.y as u32);
        Raster::paint(size, |uv| color(self.get((uv * self.size.as_vec2()).as_ivec2())))
    }

    pub fn color_png(&self) -> Vec<u8> {
        self.raster(|texel| texel.map_or(Color::TRANSPARENT, |it| Color::hex(it.color))).color_png()
    }

    pub fn normals_png(&self) -> Vec<u8> {
        let color = |texel: Option<Texel>| {
            // A few slopes suit a few colours, and pack better.
            let slope = (texel.map_or(Vec2::ZERO, |it| it.slope) * 4.0).round() / 4.0;
            let [r, g, b] = (vec3(-slope.x, slope.y, 1.0).normalize() * 0.5 + 0.5).to_array();
            Color::rgb(r, g, b)
        };
        self.raster(color).data_png()
    }
}

/// The middle of a texel.
pub fn middle(at: IVec2) -> Vec2 {
    at.as_vec2() + vec2(0.5, 0.5)
}
