//! Colliders as lines, for the Debug pass.

use std::f64::consts::TAU;

use glam::DVec3;
use kineo_core::{Camera, Color, Line};

use crate::broad_phase::probe::Probe;
use crate::shapes::convex::{Convex, Core};
use crate::world::{OneWaySide, World};

const SOLID: Color = Color::rgb(0.0, 1.0, 1.0);
const ONE_WAY: Color = Color::rgb(1.0, 0.8, 0.0);
const SENSOR: Color = Color::rgb(1.0, 0.1, 1.0);

/// More lines than this are a solid colour, and only slow.
const MOST_LINES: usize = 1 << 18;

/// The outlines of the Colliders around what a camera looks at.
pub fn outlines(world: &World, camera: &Camera) -> Vec<Line> {
    let (eye, target) = (camera.eye(), camera.target());
    let reach = camera.orthographic().map_or((eye.distance(target) * 3.0).max(50.0), |it| it * 2.0);
    let probe = Probe::still((target.as_dvec3(), target.as_dvec3())).grown(reach.into());
    let mut lines = Vec::new();
    world.near(probe, 0.0, &mut |found| {
        world.placed(&found).visit(probe, &mut |piece| {
            let color = match OneWaySide::of(&found, &piece) {
                _ if found.solid.sensor => SENSOR,
                Some(_) => ONE_WAY,
                None => SOLID,
            };
            if lines.len() >= MOST_LINES {
                return;
            }
            for ring in rings(&piece.convex) {
                let points = ring.iter().map(|point| (piece.convex.origin + point).as_vec3());
                let ends = points.clone().zip(points.cycle().skip(1));
                let ends = ends.filter(|(from, to)| from != to);
                lines.extend(ends.map(|(from, to)| Line::new(from, to, color)));
            }
        });
    });
    lines
}

/// Closed lines around a piece, measured from its origin.
fn rings(convex: &Convex) -> Vec<Vec<DVec3>> {
    let [x, y, z] = [0, 1, 2].map(|axis| convex.axes.col(axis));
    let square =
        |mid: DVec3, u: DVec3, v: DVec3| vec![mid + u + v, mid + u - v, mid - u - v, mid - u + v];
    // Its outline as it is seen square to two directions.
    let rim = |u: DVec3, v: DVec3| -> Vec<DVec3> {
        let dirs = (0..32).map(|step| libm::sincos((f64::from(step) + 0.5) * TAU / 32.0));
        let dirs = dirs.map(|(sine, cosine)| u * sine + v * cosine);
        dirs.map(|dir| convex.support(dir) + dir * convex.radius).collect()
    };
    let up = y.try_normalize().unwrap_or(DVec3::Y);
    let (right, front) = up.any_orthonormal_pair();
    match &convex.core {
        Core::Triangle => vec![vec![DVec3::ZERO, x, y]],
        Core::Cube if convex.radius == 0.0 && convex.flat => vec![square(DVec3::ZERO, x, y)],
        Core::Cube if convex.radius == 0.0 => {
            vec![square(x, y, z), square(-x, y, z), square(y, x, z), square(-y, x, z)]
        }
        Core::Hull(points) if convex.flat => {
            vec![points.iter().map(|point| convex.axes * point.as_dvec3()).collect()]
        }
        Core::Cube if convex.flat => vec![rim(DVec3::X, DVec3::Y)],
        Core::Hull(_) => vec![rim(right, up), rim(front, up), rim(right, front)],
        Core::Cube | Core::Cylinder => {
            let waist = rim(right, front).into_iter().map(|it| it.reject_from_normalized(up));
            let [top, bottom] = [y, -y].map(|end| waist.clone().map(|it| it + end).collect());
            vec![rim(right, up), rim(front, up), top, bottom]
        }
    }
}
