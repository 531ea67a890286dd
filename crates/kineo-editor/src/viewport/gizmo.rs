//! The handles that move, turn and scale the selection: how they look, and which is under the pointer.

use std::f32::consts::TAU;

use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2};
use glam::{Quat, Vec3};

use super::Settings;
use super::camera::Lens;
use crate::level::Level;

/// In points: the length of an arm, and how near the pointer must be.
pub const ARM: f32 = 84.0;
const REACH: f32 = 9.0;

pub const AXIS_COLORS: [Color32; 3] = [
    Color32::from_rgb(240, 80, 85),
    Color32::from_rgb(130, 215, 60),
    Color32::from_rgb(70, 145, 250),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Move,
    Turn,
    Scale,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grip {
    Axis(usize),
    /// Across this axis.
    Plane(usize),
    Middle,
}

#[derive(Clone, Copy)]
pub struct Gizmo {
    pub tool: Tool,
    pub pivot: Vec3,
    pub axes: [Vec3; 3],
}

fn distance_to_segment(point: Pos2, from: Pos2, to: Pos2) -> f32 {
    let along = (point - from).dot(to - from) / (to - from).length_sq().max(1e-6);
    point.distance(from.lerp(to, along.clamp(0.0, 1.0)))
}

impl Gizmo {
    /// It stands amid the selection, and is turned as the last of that is.
    pub fn of(level: &Level, settings: &Settings) -> Option<Gizmo> {
        let last = level.world_matrix(*level.selection.last()?);
        let sum: Vec3 =
            level.selection.iter().map(|it| level.world_matrix(*it).w_axis.truncate()).sum();
        let is_own = settings.is_local || settings.tool == Tool::Scale;
        let rot =
            Some(last.to_scale_rotation_translation().1).filter(|rot| is_own && rot.is_finite());
        let axes = Vec3::AXES.map(|axis| rot.map_or(Quat::IDENTITY, Quat::normalize) * axis);
        Some(Gizmo { tool: settings.tool, pivot: sum / level.selection.len() as f32, axes })
            .filter(|it| it.pivot.is_finite())
    }

    /// Each grip as a line in the window. Those that come first are taken first.
    fn outlines(&self, lens: &Lens) -> Vec<(Grip, Vec<Pos2>)> {
        let (arm, is_flat) = (ARM * lens.units_a_point(self.pivot), lens.view.is_flat);
        let toward =
            if is_flat { Vec3::Z } else { (lens.camera.eye() - self.pivot).normalize_or_zero() };
        let mut all =
            Vec::from_iter((self.tool != Tool::Turn).then_some((Grip::Middle, vec![Vec3::ZERO])));
        for at in 0..3 {
            let ([axis, u, v], facing) =
                ([0, 1, 2].map(|step| self.axes[(at + step) % 3]), self.axes[at].dot(toward).abs());
            let ring = (0..=48)
                .map(|step| libm::sincosf(step as f32 / 48.0 * TAU))
                .map(|(sin, cos)| u * cos + v * sin);
            match self.tool {
                Tool::Turn if is_flat && at < 2 => {}
                Tool::Turn => all.push((Grip::Axis(at), ring.collect())),
                _ if facing < 0.98 => all.push((Grip::Axis(at), vec![axis * 0.2, axis])),
                _ => {}
            }
            if self.tool == Tool::Move && !is_flat && facing > 0.2 {
                let corners = [(0.3, 0.3), (0.48, 0.3), (0.48, 0.48), (0.3, 0.48), (0.3, 0.3)];
                all.push((Grip::Plane(at), corners.map(|(a, b)| u * a + v * b).into()));
            }
        }
        let project = |points: Vec<Vec3>| {
            points.into_iter().map(|it| lens.project(self.pivot + it * arm)).collect::<Option<_>>()
        };
        all.into_iter().filter_map(|(grip, points)| Some((grip, project(points)?))).collect()
    }

    pub fn under(&self, pointer: Pos2, lens: &Lens) -> Option<Grip> {
        let distances = self.outlines(lens).into_iter().map(|(grip, points)| match points[..] {
            [middle] => (grip, middle.distance(pointer) - 3.0),
            _ => (
                grip,
                points
                    .windows(2)
                    .map(|it| distance_to_segment(pointer, it[0], it[1]))
                    .fold(f32::MAX, f32::min),
            ),
        });
        // Anywhere among the rings means the nearest.
        let is_among_rings = self.tool == Tool::Turn
            && lens.project(self.pivot).is_some_and(|it| it.distance(pointer) < ARM);
        distances
            .filter(|it| it.1 < REACH || is_among_rings && !lens.view.is_flat)
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|it| it.0)
    }

    pub fn paint(&self, painter: &Painter, lens: &Lens, lit: Option<Grip>) {
        for (grip, mut points) in self.outlines(lens) {
            let color = match grip {
                _ if lit == Some(grip) => Color32::from_rgb(255, 225, 80),
                Grip::Axis(at) | Grip::Plane(at) => AXIS_COLORS[at],
                Grip::Middle => Color32::WHITE,
            };
            let stroke = Stroke::new(2.5, color);
            // So that it shows on its own colour.
            painter.line(points.clone(), Stroke::new(4.5, Color32::from_black_alpha(110)));
            match (grip, self.tool, &points[..]) {
                (Grip::Middle, _, &[middle]) => {
                    _ = painter.circle_stroke(middle, 6.0, Stroke::new(2.0, color))
                }
                (Grip::Plane(_), ..) => {
                    points.pop();
                    painter.add(Shape::convex_polygon(
                        points,
                        color.gamma_multiply(0.4),
                        Stroke::new(1.0, color),
                    ));
                }
                (_, Tool::Move, &[from, to]) => {
                    let way = (to - from).normalized();
                    painter.line_segment([from, to - way * 8.0], stroke);
                    let tip = vec![
                        to + way * 4.0,
                        to - way * 10.0 - way.rot90() * 5.5,
                        to - way * 10.0 + way.rot90() * 5.5,
                    ];
                    painter.add(Shape::convex_polygon(tip, color, Stroke::NONE));
                }
                (_, Tool::Scale, &[from, to]) => {
                    painter.line_segment([from, to], stroke);
                    painter.rect_filled(Rect::from_center_size(to, Vec2::splat(10.0)), 1.0, color);
                }
                _ => _ = painter.line(points, stroke),
            }
        }
    }
}
