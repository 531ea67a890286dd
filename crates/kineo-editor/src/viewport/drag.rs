//! Turns a drag of a gizmo into new transforms.

use std::f32::consts::{PI, TAU};

use egui::Pos2;
use glam::{Mat4, Quat, Vec3};

use super::Settings;
use super::camera::Lens;
use super::gizmo::{ARM, Gizmo, Grip, Tool};
use crate::level::transform::{Parts, tidy};
use crate::level::{Level, Target};
use crate::project::Project;

/// The step that a scale snaps to.
const SCALE_STEP: f32 = 0.1;

pub struct Drag {
    /// As it was at the start.
    gizmo: Gizmo,
    pub grip: Grip,
    start: Pos2,
    last: Pos2,
    /// How far the pointer has gone round the pivot, clockwise.
    angle: f32,
    /// Each entity as it was, with its container's matrix.
    entities: Vec<(Target, Parts, Mat4)>,
    /// How much it has done.
    pub words: String,
}

pub fn snapped(value: f32, step: Option<f32>) -> f32 {
    step.filter(|step| *step > 0.0).map_or(value, |step| (value / step).round() * step)
}

impl Drag {
    pub fn start(gizmo: Gizmo, grip: Grip, start: Pos2, level: &mut Level) -> Drag {
        level.commit();
        let entities = level
            .tops()
            .into_iter()
            .map(|it| (it, level.parts(it), level.outer_matrix(it)))
            .collect();
        Drag { gizmo, grip, start, last: start, angle: 0.0, entities, words: String::new() }
    }

    fn shift(&self, pointer: Pos2, lens: &Lens, step: Option<f32>) -> Option<Vec3> {
        let Gizmo { pivot, axes, .. } = self.gizmo;
        let toward = -lens.ray(self.start).dir;
        let (normal, free) = match self.grip {
            Grip::Axis(at) => (toward.reject_from(axes[at]).try_normalize()?, vec![axes[at]]),
            Grip::Plane(at) => (axes[at], vec![axes[(at + 1) % 3], axes[(at + 2) % 3]]),
            // Over the ground, unless that is seen from its edge.
            Grip::Middle if toward.y.abs() > 0.15 && !lens.view.is_flat => {
                (Vec3::Y, vec![Vec3::X, Vec3::Z])
            }
            Grip::Middle if toward.x.abs() > toward.z.abs() => (Vec3::X, vec![Vec3::Y, Vec3::Z]),
            Grip::Middle => (Vec3::Z, vec![Vec3::X, Vec3::Y]),
        };
        let moved =
            lens.on_plane(pointer, pivot, normal)? - lens.on_plane(self.start, pivot, normal)?;
        // Along the world's axes it snaps to the grid, and along others by whole steps.
        let along = |axis: Vec3| {
            let from = if axis.abs().max_element() == 1.0 { pivot.dot(axis) } else { 0.0 };
            // No pointer is more exact than a tenth of a point.
            let fine = libm::exp10f(libm::log10f(lens.units_a_point(pivot)).floor());
            axis * (snapped(from + moved.dot(axis), step.or(Some(fine))) - from)
        };
        Some(free.into_iter().map(along).sum())
    }

    fn turn(&mut self, pointer: Pos2, lens: &Lens, step: Option<f32>) -> Option<(Quat, f32)> {
        let (Grip::Axis(at), middle) = (self.grip, lens.project(self.gizmo.pivot)?) else {
            return None;
        };
        let [before, now] =
            [self.last, pointer].map(|it| libm::atan2f(it.y - middle.y, it.x - middle.x));
        self.angle += (now - before + PI).rem_euclid(TAU) - PI;
        let (axis, degrees) =
            (self.gizmo.axes[at], snapped(self.angle.to_degrees(), step.or(Some(0.1))));
        let (sin, cos) =
            libm::sincosf(degrees.to_radians() * axis.dot(lens.ray(middle).dir).signum() / 2.0);
        Some((Quat::from_vec4((axis * sin).extend(cos)), degrees))
    }

    fn stretch(&self, pointer: Pos2, lens: &Lens, step: Option<f32>) -> Option<Vec3> {
        let (moved, pivot) = (pointer - self.start, self.gizmo.pivot);
        let factor = |factor: f32| snapped(factor, step.or(Some(0.01))).max(step.unwrap_or(0.01));
        let Grip::Axis(at) = self.grip else {
            return Some(Vec3::splat(factor(libm::exp2f((moved.x - moved.y) / ARM))));
        };
        let arm = lens.project(pivot + self.gizmo.axes[at] * ARM * lens.units_a_point(pivot))?
            - lens.project(pivot)?;
        let mut factors = Vec3::ONE;
        factors[at] = factor(1.0 + moved.dot(arm) / arm.length_sq().max(1.0));
        Some(factors)
    }

    pub fn follow(
        &mut self,
        pointer: Pos2,
        lens: &Lens,
        settings: &Settings,
        snaps: bool,
        level: &mut Level,
        project: &mut Project,
    ) -> Result<(), String> {
        let (pivot, step) = (self.gizmo.pivot, |step: f32| snaps.then_some(step));
        let (mut shift, mut turn, mut stretch) = (Vec3::ZERO, Quat::IDENTITY, Vec3::ONE);
        let list = |vector: Vec3| {
            Vec::from_iter(
                vector.to_array()[..3 - usize::from(lens.view.is_flat)]
                    .iter()
                    .map(|it| tidy(*it).to_string()),
            )
            .join(", ")
        };
        let words = match self.gizmo.tool {
            Tool::Move => self
                .shift(pointer, lens, step(settings.step(lens.view.is_flat)))
                .map(|it| (shift = it, list(it)).1),
            Tool::Turn => self
                .turn(pointer, lens, step(settings.degrees))
                .map(|it| (turn = it.0, format!("{}°", tidy(it.1))).1),
            Tool::Scale => self
                .stretch(pointer, lens, step(SCALE_STEP))
                .map(|it| (stretch = it, format!("× {}", list(it))).1),
        };
        self.last = pointer;
        let Some(words) = words.filter(|words| *words != self.words) else { return Ok(()) };
        self.words = words;
        let axes = glam::Mat3::from_cols_array_2d(&self.gizmo.axes.map(Vec3::into));
        let set = self.entities.iter().try_for_each(|(target, old, outer)| {
            let ([of_pos, of_rot], mut parts) =
                (old.frames().map(|frame| *outer * frame), old.clone());
            let arm = if self.entities.len() > 1 {
                of_pos.transform_point3(old.pos()) - pivot
            } else {
                Vec3::ZERO
            };
            let moved = shift + turn * (axes * (stretch * (axes.transpose() * arm))) - arm;
            let frame = of_rot.to_scale_rotation_translation().1.normalize();
            parts.set_pos(old.pos() + of_pos.inverse().transform_vector3(moved));
            parts.set_rot(frame.inverse() * turn * frame * old.rot());
            parts.set_scale(old.scale() * stretch);
            level.set_parts(*target, &parts, project)
        });
        level.sync(project);
        set
    }
}
