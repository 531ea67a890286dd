//! Lays out all that never moves: the ground, and each block with its half of the roads.

use kineo::prelude::*;

use crate::plan::{Block, HALF_ROAD, KERB, PAVEMENT, PITCH, Plan, middle, sides};
use crate::props::{slab, tree, within};
use crate::{building, lamps};

pub fn scenery(plan: Plan) -> impl Iterator<Item = Draw> {
    // It reaches into the thick of the fog, so that its edge never shows.
    let ground = Draw::new(Id::NONE, Mesh::PLANE)
        .with_scale(vec3(12_000.0, 1.0, 12_000.0))
        .with_tint(Color::rgb(0.075, 0.075, 0.085))
        .with_material(Material::default().with_roughness(0.6))
        .with_shadow(false);
    plan.blocks().flat_map(move |at| block(plan, at)).chain([ground])
}

fn block(plan: Plan, block: Block) -> Vec<Draw> {
    let (rng, frames) = (&mut plan.rng("block", block), sides(middle(block)));
    let pavement = vec3(KERB, PAVEMENT, KERB) * 2.0;
    let mut draws =
        vec![slab(frames[0], Vec3::ZERO, pavement, Color::gray(0.26)).with_shadow(false)];
    for frame in frames {
        markings(frame, &mut draws);
        kerbside(frame, rng, &mut draws);
    }
    // The other two centre lines are the neighbours'.
    for frame in &frames[..2] {
        draws.extend((-4..=4).map(|dash| {
            paint(
                *frame,
                vec2(dash as f32 * 6.5, PITCH / 2.0),
                vec2(3.0, 0.2),
                Color::hex(0xe8c050),
            )
        }));
    }
    if plan.is_park(block) {
        park(frames, rng, &mut draws);
    } else {
        building::ring(plan, block, rng, &mut draws);
    }
    draws.extend(lamps::posts(plan, block));
    draws
}

fn paint(frame: Pose, at: Vec2, size: Vec2, color: Color) -> Draw {
    let mut mark = slab(frame, vec3(at.x, 0.02, at.y), vec3(size.x, 1.0, size.y), color);
    mark.mesh = Mesh::PLANE;
    within(170.0, mark.with_shadow(false))
}

/// Half of each of two zebra crossings, and the line along the kerb.
fn markings(frame: Pose, draws: &mut Vec<Draw>) {
    let white = Color::gray(0.65);
    for end in [-1.0, 1.0] {
        draws.extend((0..5).map(|stripe| {
            let at = vec2(end * (KERB - 2.5), KERB + (stripe as f32 + 0.5) * HALF_ROAD / 5.0);
            paint(frame, at, vec2(3.2, 0.6), white)
        }));
    }
    draws.push(paint(frame, vec2(0.0, KERB + 0.6), vec2(2.0 * KERB - 12.0, 0.12), white));
}

fn kerbside(frame: Pose, rng: &mut Rng, draws: &mut Vec<Draw>) {
    for along in [-25.0, -8.5, 8.5, 25.0] {
        draws.extend(tree(frame, vec3(along, PAVEMENT, KERB - 1.3), rng.range(4.2..5.8), rng));
    }
    for along in [-22.0, -20.0, -14.0, -12.0, -4.0, 4.0, 12.0, 14.0, 20.0, 22.0] {
        let (at, size) = (vec3(along, 0.55, KERB - 0.4), vec3(0.16, 0.9, 0.16));
        draws.push(within(70.0, slab(frame, at, size, Color::gray(0.05))));
    }
    let bench = [
        (vec3(0.0, 0.6, 0.0), vec3(2.0, 0.08, 0.55)),
        (vec3(0.0, 0.95, -0.3), vec3(1.96, 0.4, 0.06)),
        (vec3(-0.8, 0.35, 0.0), vec3(0.1, 0.46, 0.45)),
        (vec3(0.8, 0.35, 0.0), vec3(0.1, 0.46, 0.45)),
    ];
    draws.extend(bench.map(|(at, size)| {
        within(70.0, slab(frame, at + Vec3::Z * (KERB - 1.6), size, Color::hex(0x946038)))
    }));
}

/// Four lawns between crossing paths.
fn park(frames: [Pose; 4], rng: &mut Rng, draws: &mut Vec<Draw>) {
    for frame in frames {
        let (at, size) = (vec3(16.0, PAVEMENT, 16.0), vec3(28.0, 0.2, 28.0));
        draws.push(slab(frame, at, size, Color::hex(0x4a7434)).with_shadow(false));
        for plot in 0..9 {
            let corner = vec3((plot % 3) as f32, 0.0, (plot / 3) as f32) * 9.0;
            let foot = corner + vec3(rng.range(5.0..9.0), PAVEMENT, rng.range(5.0..9.0));
            draws.extend(tree(frame, foot, rng.range(5.0..9.5), rng));
        }
    }
}
