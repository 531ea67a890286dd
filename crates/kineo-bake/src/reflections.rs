//! Bakes reflection probes: what is seen from the middle of each box, blurred for each roughness.

use glam::{Vec3, Vec4, vec2, vec3};
use half::f16;
use kineo_assets::formats::baked_light::Reflection;
use kineo_core::Bounds;
use kineo_platform::jobs;

use crate::grid::LitGrid;
use crate::tracer::Tracer;

/// A texel of each of a probe's two cube maps.
type Texel = [Vec4; 2];

/// Refuses boxes that a level asks for, if they cannot be baked.
pub fn check(boxes: &[Bounds]) -> Result<(), String> {
    if boxes.len() > Reflection::MOST || boxes.iter().any(|it| !it.size().is_finite()) {
        return Err(format!(
            "the level may have {} reflection probes at most, each of a finite size",
            Reflection::MOST
        ));
    }
    Ok(())
}

/// The probes, the smallest first, and their texels.
pub fn bake(
    tracer: &Tracer,
    lit: &LitGrid,
    mut boxes: Vec<Bounds>,
) -> (Vec<Reflection>, Vec<[u16; 4]>) {
    boxes.sort_by(|a, b| a.size().element_product().total_cmp(&b.size().element_product()));
    let probes: Vec<_> = boxes
        .iter()
        .map(|it| Reflection { min: it.min, max: it.max, eye: clear_eye(tracer, it) })
        .collect();
    let mut texels = Vec::new();
    for probe in &probes {
        let levels = levels(tracer, lit, probe.eye);
        for (cube, face) in (0..2).flat_map(|cube| (0..6).map(move |face| (cube, face))) {
            let faces =
                levels.iter().flat_map(|level| &level[face * level.len() / 6..][..level.len() / 6]);
            // The last bits are noise, and would not pack.
            let half = |value: f32| (f16::from_f32(value.clamp(0.0, 6e4)).to_bits() + 8) & 0x7ff0;
            texels.extend(faces.map(|texel| texel[cube].to_array().map(half)));
        }
    }
    (probes, texels)
}

/// The middle of a box, or a point near that if a pillar or a lamp is there.
fn clear_eye(tracer: &Tracer, room: &Bounds) -> Vec3 {
    let clearance = |point: &Vec3| {
        let ways = Vec3::AXES.into_iter().flat_map(|it| [it, -it]);
        let most = room.size().min_element() * 0.2;
        ways.map(|way| tracer.distance(*point, way, most).unwrap_or(most)).fold(most, f32::min)
    };
    let shifts = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z, Vec3::ZERO];
    let points = shifts.map(|shift| room.center() + shift * room.size() * 0.2);
    points.into_iter().max_by(|a, b| clearance(a).total_cmp(&clearance(b))).unwrap_or_default()
}

/// The way to the middle of each texel of a cube map, in a GPU's order, at a distance of 1 from its face.
fn texel_ways(side: u32) -> Vec<Vec3> {
    let way = |at: u32| {
        let place =
            (vec2((at % side) as f32, (at / side % side) as f32) + 0.5) / side as f32 * 2.0 - 1.0;
        let (s, t) = (place.x, place.y);
        let faces = [
            [1.0, -t, -s],
            [-1.0, -t, s],
            [s, 1.0, t],
            [s, -1.0, -t],
            [s, -t, 1.0],
            [-s, -t, -1.0],
        ];
        Vec3::from(faces[(at / (side * side)) as usize])
    };
    (0..6 * side * side).map(way).collect()
}

fn halved(texels: &[Texel], side: usize) -> Vec<Texel> {
    let texel = |at: usize| {
        let first = at / (side / 2) * 2 * side + at % (side / 2) * 2;
        [0, 1].map(|cube| {
            [0, 1, side, side + 1].map(|it| texels[first + it][cube]).iter().sum::<Vec4>() / 4.0
        })
    };
    (0..texels.len() / 4).map(texel).collect()
}

fn levels(tracer: &Tracer, lit: &LitGrid, eye: Vec3) -> Vec<Vec<Texel>> {
    let fine = jobs::map(&texel_ways(2 * Reflection::SIDE), |way| {
        tracer.hit(eye, way.normalize()).map_or([Vec4::W, Vec4::ZERO], |hit| {
            let [sky, lamps] = lit.reflected(tracer, &hit);
            [(lamps + tracer.lamplight(&hit)).min(vec3(6e4, 6e4, 6e4)).extend(0.0), sky.extend(0.0)]
        })
    });
    let mut levels = vec![halved(&fine, 2 * Reflection::SIDE as usize)];
    let mut sharp = levels[0].clone();
    for level in 1..Reflection::LEVELS {
        let side = Reflection::SIDE >> level;
        sharp = halved(&sharp, 2 * side as usize);
        levels.push(blurred(&sharp, side, level as f32 / (Reflection::LEVELS - 1) as f32));
    }
    levels
}

/// By GGX, for an eye along the normal.
fn blurred(texels: &[Texel], side: u32, roughness: f32) -> Vec<Texel> {
    // Each with the solid angle that its texel takes.
    let ways: Vec<_> = texel_ways(side)
        .iter()
        .map(|it| (it.normalize(), 1.0 / (it.length() * it.length_squared())))
        .collect();
    let alpha2 = roughness * roughness * roughness * roughness;
    jobs::map(&ways, |(normal, _)| {
        let (mut sums, mut total) = ([Vec4::ZERO; 2], 0.0);
        for ((way, area), texel) in
            ways.iter().zip(texels).filter(|((way, _), _)| way.dot(*normal) > 0.0)
        {
            let cosine = way.dot(*normal);
            let spread = (1.0 + cosine) * 0.5 * (alpha2 - 1.0) + 1.0;
            let weight = cosine * area / (spread * spread);
            (sums, total) =
                ([sums[0] + texel[0] * weight, sums[1] + texel[1] * weight], total + weight);
        }
        sums.map(|sum| sum / total)
    })
}
