//! A wooden crate of side 1. It is a plain cube: its planks, brace and rivets are all in its maps.

use glam::{FloatExt, Vec2, Vec3, vec2, vec3};
use kineo_core::Color;

use crate::gltf::{Gltf, Maps, Material};
use crate::noise::{fractal, ramp, white};
use crate::raster::Raster;
use crate::shape::Shape;

const SIZE: (u32, u32) = (256, 256);

/// One place on a side of the crate.
struct Texel {
    color: Color,
    height: f32,
    open_to_the_sky: f32,
    metal: f32,
}

/// A board whose grain runs along `place.x`, at a point `inside` its nearest edge.
fn board(place: Vec2, number: f32, inside: f32, level: f32) -> Texel {
    let grain = fractal(vec3(place.x * 2.5, place.y * 45.0, number * 7.0), 2);
    // A few flat shades read better than a smooth blend, and make a far smaller file.
    let grain = (grain * 5.0).round() / 5.0;
    let shade = 0.6 * grain + 0.2 * white(Vec3::splat(number)) + level * 10.0;
    let edge = ramp(0.0, 0.014, inside);
    Texel {
        color: Color::hex(0x8a5226).lerp(Color::hex(0xe0a860), shade) * (0.45 + 0.55 * edge),
        height: level + 0.008 * edge + 0.002 * grain,
        open_to_the_sky: 1.0,
        metal: 0.0,
    }
}

fn texel(uv: Vec2) -> Texel {
    const FRAME: f32 = 0.13;
    let to_edge = uv.min(1.0 - uv);
    let in_frame = FRAME - to_edge.min_element();
    let slant = vec2(uv.x - uv.y, uv.x + uv.y - 1.0) * std::f32::consts::FRAC_1_SQRT_2;
    let in_brace = 0.065 - slant.y.abs();
    let in_iron = (0.2 - to_edge.max_element()).min(0.1 - to_edge.min_element());

    let wood = if in_frame > 0.0 {
        let along = if to_edge.x < to_edge.y { vec2(uv.y, uv.x) } else { uv };
        board(along, 9.0, in_frame.min(to_edge.min_element() + 0.005), 0.02)
    } else if in_brace > 0.0 {
        board(slant, 8.0, in_brace.min(0.004 - in_frame), 0.014)
    } else {
        let across = (uv.y - FRAME) / (1.0 - 2.0 * FRAME) * 5.0;
        let inside = (0.5 - (across.fract() - 0.5).abs()) * 0.148;
        let open = 0.45 + 0.55 * ramp(0.0, 0.06, -in_frame.max(in_brace));
        let plank = board(uv, across.floor(), inside, 0.0);
        Texel { color: plank.color * open.sqrt(), open_to_the_sky: open, ..plank }
    };
    let rivets = [vec2(0.05, 0.05), vec2(0.15, 0.05), vec2(0.05, 0.15)];
    let rivet = rivets.map(|it| ramp(0.024, 0.004, it.distance(to_edge))).into_iter().sum::<f32>();
    let iron = ramp(-0.003, 0.003, in_iron);
    Texel {
        color: wood.color.lerp(Color::hex(0x8d97a3) * (1.0 + 0.5 * rivet), iron),
        height: wood.height.lerp(0.036 + 0.012 * rivet, ramp(-0.004, 0.008, in_iron)),
        metal: iron,
        ..wood
    }
}

pub fn glb() -> Vec<u8> {
    let finish = |it: Texel| Color::rgb(it.open_to_the_sky, 0.75 - 0.4 * it.metal, it.metal);
    let maps = Maps {
        color: Raster::paint(SIZE, |uv| texel(uv).color).color_png(),
        normal: Raster::normals(SIZE, |uv| texel(uv).height).data_png(),
        finish: Raster::paint(SIZE, |uv| finish(texel(uv))).data_png(),
    };
    let cube = Shape::block(Vec3::ONE, 0.0).moved(Vec3::Y * 0.5);
    Gltf::lone("Crate", &[(cube, Material { maps: Some(maps), ..Material::new(1.0, 1.0) })])
}
