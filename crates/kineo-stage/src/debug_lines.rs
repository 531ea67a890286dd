//! The lines of the Debug pass.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec3};
use kineo_core::math::bounds::corners;
use kineo_core::scene::custom::abilities;
use kineo_core::scene::light;
use kineo_core::{Bounds, Color, DebugView, Light, LightKind, Line, Pass, Scene};

use crate::cull::chunk::FrameContext;
use crate::cull::custom_nodes::CustomNodes;
use crate::cull::view_test::ViewTest;
use crate::cull::visible_set::CullOutput;
use crate::cull::volume::pose_matrix;
use crate::frame::Frame;
use crate::views::lens::Lens;

const GREEN: Color = Color::rgb(0.1, 1.0, 0.1);
const BLUE: Color = Color::rgb(0.1, 0.4, 1.0);
const YELLOW: Color = Color::rgb(1.0, 1.0, 0.1);
const ORANGE: Color = Color::rgb(1.0, 0.3, 0.0);

/// More lines than this are a solid colour, and only slow.
const MOST_LINES: usize = 1 << 20;

struct LineWriter(Vec<Line>);

impl LineWriter {
    fn line(&mut self, from: Vec3, to: Vec3, color: Color) {
        if self.0.len() < MOST_LINES && from.is_finite() && to.is_finite() && color.is_finite() {
            self.0.push(Line::new(from, to, color));
        }
    }

    /// The twelve edges between corners whose indices differ in one bit.
    fn edges(&mut self, corners: [Vec3; 8], color: Color) {
        for (corner, bit) in (0..8)
            .flat_map(|corner| [1, 2, 4].map(|bit| (corner, bit)))
            .filter(|(corner, bit)| corner & bit == 0)
        {
            self.line(corners[corner], corners[corner | bit], color);
        }
    }

    fn cuboid(&mut self, matrix: Affine3A, bounds: Bounds, color: Color) {
        self.edges(corners(bounds).map(|corner| matrix.transform_point3(corner)), color);
    }

    fn frustum(&mut self, lens: &Lens, color: Color) {
        self.edges(
            lens.corners(
                lens.near,
                lens.far.min(lens.near * 1000.0).max(if lens.orthographic {
                    lens.far
                } else {
                    0.0
                }),
            ),
            color,
        );
    }

    /// Returns four points of the circle.
    fn circle(&mut self, center: Vec3, axis: Vec3, radius: f32) -> [Vec3; 4] {
        let point = |step: u32| {
            center
                + Quat::from_axis_angle(axis, step as f32 * TAU / 32.0)
                    * axis.any_orthonormal_vector()
                    * radius
        };
        (0..32).for_each(|step| self.line(point(step), point(step + 1), YELLOW));
        [0, 8, 16, 24].map(point)
    }

    fn light(&mut self, light: &Light) {
        if light.kind() == LightKind::Point {
            return Vec3::AXES
                .into_iter()
                .for_each(|axis| _ = self.circle(light.pos(), axis, light.range()));
        }
        let ((sine, cosine), dir) =
            (libm::sincosf(light::outer_angle(light)), light.dir().normalize());
        let rim =
            self.circle(light.pos() + dir * light.range() * cosine, dir, light.range() * sine);
        rim.into_iter().for_each(|point| self.line(light.pos(), point, YELLOW));
    }
}

/// Gives each camera its lines. The jobs must still hold their rows.
pub fn draw<'a>(
    frame: &mut Frame,
    scene: &Scene,
    more: &[Line],
    context: &FrameContext,
    tests: &[ViewTest],
    jobs: impl Iterator<Item = &'a CullOutput> + Clone,
    customs: &CustomNodes,
) {
    let (shows, flat) = (|view| scene.debug.contains(&view), context.pair.current.flat);
    for (index, test) in tests.iter().enumerate().take(frame.cameras.len()) {
        let mut out = LineWriter(std::mem::take(&mut frame.cameras[index].lines));
        out.0.clear();
        if !frame.look.quality.pass(Pass::Debug) {
            continue;
        }
        scene
            .lines
            .iter()
            .chain(more)
            .for_each(|line| out.line(line.ends()[0], line.ends()[1], line.color()));
        let seen_customs = flat
            .customs
            .iter()
            .zip(&customs.placed)
            .filter(|(_, placed)| customs.views_of(placed).contains(&index));
        if shows(DebugView::Custom) {
            for (custom, placed) in seen_customs.clone() {
                for line in abilities(&custom.node).debug_lines() {
                    let [from, to] = line.ends().map(|end| placed.pose.pos + placed.pose.rot * end);
                    out.line(from, to, line.color());
                }
            }
        }
        if shows(DebugView::Lights) {
            let view = &frame.cameras[index];
            view.point_lights
                .iter()
                .chain(&view.spot_lights)
                .for_each(|(light, _)| out.light(light));
        }
        if shows(DebugView::Frusta) {
            let others = frame.cameras.iter().enumerate().filter(|(other, _)| *other != index);
            others.for_each(|(_, other)| out.frustum(&other.lens, Color::WHITE));
            let flat_maps = frame.shadows.iter().filter(|shadow| shadow.pass == Pass::Depth);
            flat_maps.flat_map(|shadow| &shadow.faces).for_each(|face| out.frustum(face, ORANGE));
        }
        if shows(DebugView::Cells) {
            for used in flat.uses.iter().filter(|used| !used.static_batch.octree.cells.is_empty()) {
                let pose = context.poses[used.list as usize];
                let volume = test.volume.local_to(pose);
                used.static_batch.octree.cells_in(0, &volume, &mut |cell, _| {
                    out.cuboid(pose_matrix(pose), cell.bounds, BLUE)
                });
            }
        }
        if shows(DebugView::Bounds) {
            for (_, placed) in seen_customs {
                placed
                    .bounds
                    .inspect(|bounds| out.cuboid(pose_matrix(placed.pose), *bounds, GREEN));
            }
            for (matrix, center, half) in
                jobs.clone().flat_map(|output| output.boxes(index, context))
            {
                // A little larger, or a cube's lines would be lost in its own faces.
                let bounds = Bounds { min: center - half * 1.01, max: center + half * 1.01 };
                out.cuboid(matrix, bounds, GREEN);
            }
        }
        frame.cameras[index].lines = out.0;
    }
}
