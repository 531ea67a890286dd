//! Materials whose maps repeat.

use glam::{Vec2, vec2};
use kineo_core::Color;

use crate::gltf::{Maps, Material};
use crate::noise::{ramp, repeating, white};
use crate::raster::Raster;

/// `texel` gives the brightness, the height and the roughness.
fn mapped(side: u32, texel: impl Fn(Vec2) -> [f32; 3]) -> Material {
    // A few flat shades make a far smaller file.
    let stepped = |value: f32| (value * 40.0).round() / 40.0;
    let finish = |uv| Color::rgb(1.0, stepped(texel(uv)[2]), 0.0);
    let maps = Maps {
        color: Raster::paint((side, side), |uv| Color::gray(stepped(texel(uv)[0]).min(1.0)))
            .color_png(),
        normal: Raster::normals((side, side), |uv| texel(uv)[1]).data_png(),
        finish: Raster::paint((side / 2, side / 2), finish).data_png(),
    };
    Material { maps: Some(maps), ..Material::new(0.0, 1.0) }
}

/// The panel that a place is in, and how far it is from that one's edges.
fn panel(uv: Vec2, panels: Vec2) -> (f32, Vec2) {
    let place = uv.rem_euclid(Vec2::ONE) * panels;
    (white(place.floor().extend(3.0)), (0.5 - (place.fract() - 0.5).abs()) / panels)
}

/// Cast panels with their tie holes, and streaks of dust.
pub fn concrete() -> Material {
    mapped(512, |uv| {
        let (shade, inside) = panel(uv, vec2(2.0, 4.0));
        let whole = ramp(0.0, 0.005, inside.min_element())
            * ramp(0.004, 0.009, inside.distance(vec2(0.07, 0.06)));
        let stains =
            repeating(uv, vec2(24.0, 3.0), 2) * 0.14 + repeating(uv, Vec2::splat(6.0), 5) * 0.26;
        [(0.68 + 0.1 * shade + stains) * (0.55 + 0.45 * whole), 0.003 * whole, 0.85]
    })
}

/// Polished, and worn in places.
pub fn tiles() -> Material {
    mapped(256, |uv| {
        let (shade, inside) = panel(uv, Vec2::splat(2.0));
        let (whole, wear) =
            (ramp(0.0, 0.008, inside.min_element()), repeating(uv, Vec2::splat(4.0), 4));
        [
            (0.7 + 0.15 * shade + 0.15 * wear) * (0.3 + 0.7 * whole),
            0.002 * whole,
            0.9 - whole * (0.8 - 0.3 * wear),
        ]
    })
}

/// Rippled by the wind.
pub fn sand() -> Material {
    mapped(256, |uv| {
        let phase = uv.x * 9.0 + uv.y * 4.0 + repeating(uv, Vec2::splat(4.0), 2) * 2.2;
        let ripple =
            libm::sinf(phase * std::f32::consts::TAU) * repeating(uv + 0.3, Vec2::splat(3.0), 1);
        let grains = repeating(uv, Vec2::splat(64.0), 2);
        [0.8 + 0.2 * grains, 0.0026 * ripple + 0.0014 * grains, 0.95]
    })
}
