//! The village's flat ground, with its paths, grass and flowers.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use kineo_core::Rng;

use crate::islands::palette::{SANDSTONE, Season, mix};
use crate::islands::plants::{flagstone, flowers, tuft};
use crate::noise::{fractal, ramp};
use crate::shape::{Shape, around};

/// Where the paths from the green end, as x and z.
const PATHS: [Vec2; 6] = [
    vec2(-9.0, -3.5),
    vec2(-2.6, -6.5),
    vec2(2.6, -9.5),
    vec2(-11.5, 4.5),
    vec2(11.0, 3.6),
    vec2(1.0, 30.0),
];

/// How far a place is outside the trodden earth.
fn off_path(place: Vec2) -> f32 {
    let to_path =
        |end: Vec2| place.distance(end * (place.dot(end) / end.length_squared()).clamp(0.0, 1.0));
    PATHS.map(|end| to_path(end) - 0.75).into_iter().fold(place.length() - 3.4, f32::min)
}

pub fn ground() -> Shape {
    // The rings are closest where the paths need sharp edges.
    let radii = (0..=44).map(|ring| ring as f32 * 0.4).chain([19.0, 21.0, 24.0, 30.0, 45.0, 90.0]);
    let outline: Vec<_> = radii.rev().map(|radius| (radius, 0.0)).collect();
    let lawn = Shape::lathe(&outline, 120).shaded(|at| {
        let grass = mix(Season::Summer.grass(), ramp(0.2, 0.85, fractal(at * 0.16, 3)));
        let edge = off_path(at.xz()) + (fractal(at * 0.9, 2) - 0.5) * 0.9;
        (mix(SANDSTONE, fractal(at * 0.6, 2)) * 0.8).lerp(grass, ramp(-0.25, 0.35, edge))
    });

    let mut rng = Rng::new(5);
    let mut strewn = |shape: Shape, count: u32, on_path: bool| -> Shape {
        let places = std::iter::repeat_with(|| {
            (
                around(rng.next_f32()) * 19.0 * rng.next_f32().sqrt(),
                rng.range(0.0..6.3),
                rng.range(0.8..1.3),
            )
        });
        let fits = |off: f32| if on_path { off < -0.4 } else { off > 0.3 };
        let copies = places.filter(|(at, ..)| fits(off_path(at.xz()))).take(count as usize);
        let copy = |(at, turn, size): (Vec3, f32, f32)| {
            shape.clone().turned(Quat::from_rotation_y(turn)).scaled(Vec3::splat(size)).moved(at)
        };
        copies.map(copy).sum()
    };
    lawn.with_corners(|corner| corner.normal = Vec3::Y)
        + strewn(tuft(Season::Summer), 200, false)
        + strewn(flowers(Season::Summer, 0xffffff), 14, false)
        + strewn(flowers(Season::Summer, 0xffd95a), 10, false)
        + strewn(flagstone().scaled(vec3(0.7, 0.6, 0.7)), 26, true)
}
