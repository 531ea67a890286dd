//! Colliders as triangles and clouds of points.

use std::f64::consts::{PI, TAU};

use glam::{DVec3, dvec3};
use kineo_core::collision::shape::Form;
use kineo_core::collision::survey::{Part, Survey};

use crate::broad_phase::probe::Probe;
use crate::shapes::convex::{Convex, Core};
use crate::world::World;

const SIDES: u32 = 24;

pub fn survey(world: &World, survey: Survey, visit: &mut dyn FnMut(Part<'_>)) {
    let probe = Probe::still((survey.bounds.min.as_dvec3(), survey.bounds.max.as_dvec3()));
    let mut give = |convex: Convex| {
        let points = points(&convex).into_iter().map(|it| (convex.origin + it).as_vec3());
        match (&convex.core, &points.collect::<Vec<_>>()[..]) {
            (Core::Triangle, &[a, b, c]) => visit(Part::Triangle([a, b, c])),
            (_, points) => visit(Part::Convex(points)),
        }
    };
    world.near(probe, 0.0, &mut |found| {
        let (solid, placed) = (found.solid, world.placed(&found));
        let is_asked_for = solid.flat == survey.flat && solid.layers & survey.mask != 0;
        match solid.form {
            _ if !is_asked_for || solid.sensor || solid.character => {}
            _ if solid.body && !survey.bodies => {}
            Form::Mesh { .. } if survey.hulls => placed.hull().into_iter().for_each(&mut give),
            _ => placed.visit(probe, &mut |piece| give(piece.convex)),
        }
    });
}

/// Points whose hull holds a piece, measured from its origin.
fn points(convex: &Convex) -> Vec<DVec3> {
    let [x, y, z] = [0, 1, 2].map(|axis| convex.axes.col(axis));
    // Its sides, and not its corners, are at a distance of 1.
    let circle = || {
        let reach = 1.0 / libm::cos(PI / f64::from(SIDES));
        let turns =
            (0..SIDES).map(|at| libm::sincos((f64::from(at) + 0.5) * TAU / f64::from(SIDES)));
        turns.map(move |(sine, cosine)| (sine * reach, cosine * reach))
    };
    let at_both_ends = |point: DVec3| [point + y, point - y];
    match &convex.core {
        Core::Triangle => vec![DVec3::ZERO, x, y],
        Core::Hull(points) => points.iter().map(|it| convex.axes * it.as_dvec3()).collect(),
        Core::Cylinder => circle().flat_map(|(u, v)| at_both_ends(x * u + z * v)).collect(),
        Core::Cube if convex.radius == 0.0 => {
            [x + z, x - z, z - x, -x - z].into_iter().flat_map(at_both_ends).collect()
        }
        Core::Cube if convex.flat => {
            circle().flat_map(|(u, v)| at_both_ends(dvec3(u, v, 0.0) * convex.radius)).collect()
        }
        Core::Cube => {
            let rings = (-3..=3).map(|ring| libm::sincos(f64::from(ring) * PI / 7.0));
            let ball =
                rings.flat_map(|(up, out)| circle().map(move |(u, v)| dvec3(u * out, up, v * out)));
            let ball = ball.chain([DVec3::Y, DVec3::NEG_Y]);
            ball.map(|dir| convex.support(dir) + dir * convex.radius).collect()
        }
    }
}
