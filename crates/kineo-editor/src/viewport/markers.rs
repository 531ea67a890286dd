//! What the viewport shows besides the scene: icons, the reach of lights and cameras, the grid,
//! and boxes around the selection.

use std::f32::consts::TAU;

use egui::{Align2, Color32, FontId, Painter, Pos2, Stroke};
use glam::{Affine3A, Vec2, Vec3, vec2, vec3};
use kineo_assets::Library;
use kineo_core::math::bounds::corners;
use kineo_core::math::transform2d::right_at;
use kineo_core::{Bounds, Color, LightKind, LightKind2d, Line, Pose};
use kineo_graph::builtin::{Camera2dBehaviour, CameraBehaviour, Light2dBehaviour, LightBehaviour};
use kineo_graph::editing::behaviour_names;
use kineo_graph::editing::mirror::Viewer;
use kineo_graph::{Entity, Handle};

use super::camera::Lens;
use super::gizmo::AXIS_COLORS;
use crate::level::{Level, picking};

/// More would hide the scene. They also keep a frame's cost from growing with it.
const MOST_ICONS: usize = 300;
const MOST_BOXES: usize = 300;
const MOST_MEASURED: usize = 2000;

pub const ICON_RADIUS: f32 = 10.0;
const SELECTED: Color32 = Color32::from_rgb(255, 160, 40);

type Segment = [Vec3; 2];

/// The entities in view that have an icon, each with its place.
pub fn icons(level: &Level, lens: &Lens) -> Vec<(Handle, Pos2)> {
    let (graph, index, planes) = (&level.mirror.graph, &level.mirror.index, lens.planes(lens.rect));
    let marked = index.marked_within(&planes, graph).take(MOST_ICONS);
    let marked = marked.filter(|node| {
        graph
            .entity(*node)
            .is_some_and(|it| picking::has_marker(it, graph, *node, index.shows(*node)))
    });
    marked.filter_map(|node| Some((node, lens.project(graph.world_pose(node)?.pos)?))).collect()
}

pub fn paint_icons(painter: &Painter, icons: &[(Handle, Pos2)], level: &Level, lens: &Lens) {
    for (node, at) in icons {
        let Some(entity) = level.mirror.graph.entity(*node) else { continue };
        let known = [
            ("kineo.Light", "☀"),
            ("kineo.Camera", "▣"),
            ("kineo.Speaker", "♪"),
            ("kineo.Emitter", "✦"),
        ];
        let sign =
            known.iter().find(|it| behaviour_names(entity).any(|name| name.starts_with(it.0)));
        painter.circle_filled(*at, ICON_RADIUS, Color32::from_black_alpha(150));
        painter.text(
            *at,
            Align2::CENTER_CENTER,
            sign.map_or("◇", |it| it.1),
            FontId::proportional(14.0),
            Color32::from_gray(235),
        );
        let pose = level.mirror.graph.world_pose(*node).unwrap_or_default();
        paint_segments(
            painter,
            lens,
            &facing(entity, lens.units_a_point(pose.pos) * 36.0),
            pose,
            Color32::from_white_alpha(150),
        );
    }
}

fn paint_segments(
    painter: &Painter,
    lens: &Lens,
    segments: &[Segment],
    pose: Pose,
    color: Color32,
) {
    for ends in segments.iter().map(|ends| ends.map(|it| pose.pos + pose.rot * it)) {
        lens.project_line(ends[0], ends[1]).into_iter().for_each(|ends| {
            _ = painter
                .line_segment(ends, Stroke::new(if color == SELECTED { 2.0 } else { 1.25 }, color))
        });
    }
}

fn ring(center: Vec3, normal: Vec3, radius: f32) -> impl Iterator<Item = Segment> {
    let (u, v) = normal.normalize_or(Vec3::Z).any_orthonormal_pair();
    let point = move |step: u8| libm::sincosf(f32::from(step) / 48.0 * TAU);
    (0..48).map(move |step| {
        [step, step + 1].map(point).map(|(sin, cos)| center + (u * cos + v * sin) * radius)
    })
}

fn rectangle(half: Vec2, z: f32) -> impl Iterator<Item = Segment> {
    let corner = move |at: usize| {
        (half * [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0)][at % 4])
            .extend(z)
    };
    (0..4).map(move |at| [corner(at), corner(at + 1)])
}

/// Which way a camera or a light faces, in lines of about this size.
fn facing(entity: &Entity, size: f32) -> Vec<Segment> {
    let mut all = Vec::new();
    if let Some(camera) = entity.behaviour::<CameraBehaviour>() {
        let half = camera
            .orthographic
            .map_or(libm::tanf(camera.fov_y / 2.0).min(4.0) * size, |height| height / 2.0);
        for [from, to] in rectangle(vec2(16.0 / 9.0, 1.0) * half, -size) {
            all.extend([
                [from, to],
                [if camera.orthographic.is_some() { from.with_z(0.0) } else { Vec3::ZERO }, from],
            ]);
        }
    }
    if let Some(camera) = entity.behaviour::<Camera2dBehaviour>() {
        all.extend(rectangle(
            camera.view_size.unwrap_or(vec2(1280.0, 720.0)) / camera.zoom / 2.0,
            0.0,
        ));
    }
    let light = entity
        .behaviour::<LightBehaviour>()
        .filter(|it| matches!(it.kind, LightKind::Directional | LightKind::Spot));
    all.extend(
        light.map(|light| [0.3, 1.5].map(|share| light.dir.normalize_or_zero() * size * share)),
    );
    all
}

/// How far a light reaches.
fn reach(entity: &Entity) -> Vec<Segment> {
    let mut all = Vec::new();
    match entity.behaviour::<LightBehaviour>().map(|it| (it.kind, it)) {
        Some((LightKind::Point, it)) => {
            all.extend(Vec3::AXES.into_iter().flat_map(|axis| ring(Vec3::ZERO, axis, it.range)))
        }
        Some((LightKind::Spot, it)) => {
            let ((sin, cos), way) = (libm::sincosf(it.cone.1), it.dir.normalize_or(Vec3::NEG_Z));
            all.extend(ring(way * it.range * cos, way, it.range * sin));
            all.extend([0, 12, 24, 36].map(|at| [Vec3::ZERO, all[at][0]]));
        }
        _ => {}
    }
    match entity.behaviour::<Light2dBehaviour>().map(|it| (it.kind, it)) {
        Some((LightKind2d::Point, it)) => all.extend(ring(Vec3::ZERO, Vec3::Z, it.range)),
        Some((LightKind2d::Spot, it)) => {
            let rim = |step: i8| {
                (right_at(it.cone.1 * f32::from(step) / 8.0).rotate(it.dir.normalize_or(Vec2::X))
                    * it.range)
                    .extend(0.0)
            };
            all.extend(
                (-8..8)
                    .map(|step| [rim(step), rim(step + 1)])
                    .chain([-8, 8].map(|step| [Vec3::ZERO, rim(step)])),
            );
        }
        Some((LightKind2d::Sprite, it)) => all.extend(rectangle(it.size / 2.0, 0.0)),
        _ => {}
    }
    all
}

/// A box around what an entity and those below it show, in its own axes; with what takes that to
/// the world. It looks at no more entities than `budget` allows.
pub fn own_box(
    level: &Level,
    top: Handle,
    library: &Library,
    budget: &mut usize,
) -> Option<(Bounds, Pose)> {
    let (graph, pose) = (&level.mirror.graph, level.mirror.graph.world_pose(top)?);
    let (mut viewer, mut nodes, mut all) = (Viewer::new(graph), Vec::new(), None::<Bounds>);
    let into = Affine3A::from_rotation_translation(pose.rot, pose.pos).inverse();
    for node in [top].into_iter().chain(graph.descendants(top)) {
        *budget = budget.checked_sub(1)?;
        picking::visit(&mut viewer, node, &mut nodes, library, &mut |shape| {
            let (own, matrix) = shape.own_box();
            let own = kineo_core::math::bounds::placed_box(&(into * matrix), own);
            all = Some(all.map_or(own, |all| all.union(own)));
        });
    }
    Some((all?, pose))
}

pub fn paint_selection(painter: &Painter, level: &Level, lens: &Lens, library: &Library) {
    let (graph, mut budget) = (&level.mirror.graph, MOST_MEASURED);
    let nodes =
        level.selection.iter().rev().take(MOST_BOXES).filter_map(|it| level.mirror.handle(*it));
    for (node, entity, pose) in
        nodes.filter_map(|node| Some((node, graph.entity(node)?, graph.world_pose(node)?)))
    {
        paint_segments(painter, lens, &reach(entity), pose, SELECTED.gamma_multiply(0.7));
        match own_box(level, node, library, &mut budget).map(|(bounds, _)| corners(bounds)) {
            Some(corners) => {
                let edges = (0..8)
                    .flat_map(|at| [1, 2, 4].map(|bit| (at, bit)))
                    .filter(|(at, bit)| at & bit == 0);
                paint_segments(
                    painter,
                    lens,
                    &Vec::from_iter(edges.map(|(at, bit)| [corners[at], corners[at | bit]])),
                    pose,
                    SELECTED,
                );
            }
            None => lens.project(pose.pos).into_iter().for_each(|at| {
                _ = painter.circle_stroke(at, ICON_RADIUS + 1.0, Stroke::new(1.5, SELECTED))
            }),
        }
    }
}

/// The ground's grid, which the scene hides.
pub fn ground(lens: &Lens) -> impl Iterator<Item = Line> + use<> {
    let step =
        libm::exp10f((libm::log10f(lens.view.distance + lens.view.target.y.abs()) - 0.7).floor());
    let (middle, eye) = ((lens.view.target / step).round(), lens.view.eye());
    let lines = [0, 2]
        .into_iter()
        .flat_map(move |axis| (-40..=40).map(move |count| (axis, middle[2 - axis] + count as f32)));
    lines.map(move |(axis, across)| {
        let [from, to] = [-40.0, 40.0].map(|end| middle[axis] + end);
        // Each point is drawn a little further along its ray, so that a floor at its height hides it.
        let point = |along: f32| {
            eye.lerp(
                if axis == 0 { vec3(along, 0.0, across) } else { vec3(across, 0.0, along) } * step,
                1.03,
            )
        };
        let color = match (across == 0.0, axis) {
            (true, 0) => Color::rgb(0.5, 0.06, 0.06),
            (true, _) => Color::rgb(0.05, 0.2, 0.6),
            _ => Color::gray(if across % 10.0 == 0.0 { 0.16 } else { 0.085 }),
        };
        Line::new(point(from), point(to), color)
    })
}

/// The plane's grid, at a multiple of the step that it snaps to.
pub fn paint_flat_grid(painter: &Painter, lens: &Lens, step: f32) {
    let least = 24.0 * lens.units_a_point(Vec3::ZERO);
    let step = step * libm::exp2f(libm::log2f(least / step).ceil().max(0.0));
    let [min, max] =
        [lens.rect.left_bottom(), lens.rect.right_top()].map(|at| lens.ray(at).origin.with_z(0.0));
    for axis in 0..2 {
        for count in
            ((min[axis] / step).ceil() as i64..=(max[axis] / step).floor() as i64).take(500)
        {
            let mut ends = [min, max];
            ends.iter_mut().for_each(|end| end[axis] = count as f32 * step);
            let color = if count == 0 {
                AXIS_COLORS[1 - axis].gamma_multiply(0.5)
            } else {
                Color32::from_white_alpha(10)
            };
            paint_segments(painter, lens, &[ends], Pose::default(), color);
        }
    }
}
