//! Sprites, tile maps, the 2D camera and 2D lights.

mod camera;
mod fonts;
mod frames;
mod lights;
mod paths;
mod shadows;
mod shapes;
mod slices;
mod sprites;
mod terrains;
mod tiles;

use kineo::prelude::*;
use kineo::testing::Picture;

const RED: Color = Color::rgb(1.0, 0.0, 0.0);
const GREEN: Color = Color::rgb(0.0, 1.0, 0.0);
const BLUE: Color = Color::rgb(0.0, 0.0, 1.0);
const BLACK: [u8; 4] = [0, 0, 0, 255];

/// One unit to a pixel, with the origin in the middle.
fn plane() -> Scene {
    Scene::new(Camera2d::default()).with_tone_map(ToneMap::None)
}

fn block(id: impl Into<Id>, width: f32, height: f32) -> Sprite {
    Sprite::rectangle(id, vec2(width, height))
}

/// The pixel of a [`plane`] that holds a point.
fn pixel_at(picture: &Picture, x: f32, y: f32) -> [u8; 4] {
    let (width, height) = picture.size();
    picture.pixel((width as f32 / 2.0 + x) as u32, (height as f32 / 2.0 - y) as u32)
}

/// The linear red of the pixel that holds a point.
fn red_at(picture: &Picture, x: f32, y: f32) -> f32 {
    Color::hex(pixel_at(picture, x, y)[0].into()).b
}

/// The middle of each pixel of a [`plane`].
fn centers(picture: &Picture) -> impl Iterator<Item = Vec2> + use<> {
    let (width, height) = picture.size();
    let half = vec2(width as f32, height as f32) / 2.0;
    (0..width * height).map(move |at| vec2((at % width) as f32, (at / width) as f32) + 0.5 - half)
}

/// The left, top, width and height of the pixels that pass a test.
fn extent(picture: &Picture, test: impl Fn([u8; 4]) -> bool) -> [u32; 4] {
    let width = picture.size().0;
    let found = (0..).zip(picture.pixels()).filter(|(_, pixel)| test(**pixel));
    let (xs, ys): (Vec<u32>, Vec<u32>) = found.map(|(at, _)| (at % width, at / width)).unzip();
    let span = |all: Vec<u32>| (*all.iter().min().unwrap(), all.iter().max().unwrap() + 1);
    let ((left, right), (top, bottom)) = (span(xs), span(ys));
    [left, top, right - left, bottom - top]
}

fn image(name: &str, width: u32, height: u32, texel: impl Fn(u32, u32) -> [u8; 4]) -> Asset {
    let texels = (0..width * height).map(|at| texel(at % width, at / width)).collect();
    Asset::image(name, ImageData::new(width, height, texels))
}

fn codes(warnings: &[kineo::Warning]) -> Vec<&str> {
    warnings.iter().map(kineo::Warning::code).collect()
}
