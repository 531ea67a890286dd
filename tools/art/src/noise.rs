//! Randomness that depends only on a place, and easing.

use glam::{FloatExt, Vec2, Vec3};
use kineo_core::Rng;

/// A number from 0 to 1 that is unrelated to that of any other point.
pub fn white(point: Vec3) -> f32 {
    // Adding zero turns −0 into 0.
    let mix = |seed: u64, it: f32| Rng::new(seed ^ u64::from((it + 0.0).to_bits())).next_u64();
    Rng::new(point.to_array().into_iter().fold(0, mix)).next_f32()
}

/// From 0 to 1, in hills about 1 wide.
pub fn smooth(point: Vec3) -> f32 {
    let cell = point.floor();
    let t = (point - cell).map(|it| ramp(0.0, 1.0, it));
    let along_x = |at: Vec3| white(at).lerp(white(at + Vec3::X), t.x);
    let along_y = |at: Vec3| along_x(at).lerp(along_x(at + Vec3::Y), t.y);
    along_y(cell).lerp(along_y(cell + Vec3::Z), t.z)
}

/// From 0 to 1: `layers` of [`smooth`], each twice as fine and half as strong as the last.
pub fn fractal(point: Vec3, layers: u32) -> f32 {
    let scales = || (0..layers).map(|layer| (1 << layer) as f32);
    let sum: f32 = scales().map(|scale| smooth((point + 17.0) * scale) / scale).sum();
    sum / scales().map(f32::recip).sum::<f32>()
}

/// [`fractal`] over an image that repeats, with this many of the widest hills along each side.
pub fn repeating(uv: Vec2, hills: Vec2, layers: u32) -> f32 {
    let layer = |scale: f32| {
        let (count, place) = (hills * scale, uv * hills * scale);
        let t = (place - place.floor()).map(|it| ramp(0.0, 1.0, it));
        let node = |by: Vec2| white((place.floor() + by).rem_euclid(count).extend(scale));
        let row = |by: Vec2| node(by).lerp(node(by + Vec2::X), t.x);
        row(Vec2::ZERO).lerp(row(Vec2::Y), t.y) / scale
    };
    let scales = || (0..layers).map(|layer| (1 << layer) as f32);
    scales().map(layer).sum::<f32>() / scales().map(f32::recip).sum::<f32>()
}

/// Eases from 0 to 1 as `value` goes from `from` to `to`, which may be the lower.
pub fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// Eases through `keys`, each a time and a value, and holds the first and the last.
pub fn curve(keys: &[(f32, f32)], time: f32) -> f32 {
    keys.windows(2).fold(keys[0].1, |value, it| value.lerp(it[1].1, ramp(it[0].0, it[1].0, time)))
}
