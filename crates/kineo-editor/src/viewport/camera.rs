//! The viewport's camera, and how points of the world and of the window map to each other.

use std::f32::consts::FRAC_PI_2;

use egui::{Key, PointerButton, Pos2, Rect, Response, pos2};
use glam::{EulerRot, Quat, Vec2, Vec3, Vec4, vec2, vec3};
use kineo_core::{Bounds, Camera, Camera2d, Ray};

const RADIANS_A_POINT: f32 = 0.005;
const FOV_Y: f32 = 0.85;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub target: Vec3,
    yaw: f32,
    pitch: f32,
    /// From its target; or if it is flat, the height of what it shows.
    pub distance: f32,
    pub is_flat: bool,
}

impl Default for View {
    fn default() -> View {
        View { target: Vec3::ZERO, yaw: 0.5, pitch: -0.5, distance: 12.0, is_flat: false }
    }
}

impl View {
    pub fn rot(&self) -> Quat {
        if self.is_flat {
            Quat::IDENTITY
        } else {
            Quat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0)
        }
    }

    pub fn eye(&self) -> Vec3 {
        self.target + self.rot() * Vec3::Z * self.distance
    }

    pub fn look_from(&mut self, way: Vec3) {
        let way = way.normalize_or(Vec3::Z);
        (self.yaw, self.pitch, self.is_flat) =
            (libm::atan2f(way.x, way.z), -libm::asinf(way.y.clamp(-1.0, 1.0)), false);
    }

    pub fn frame(&mut self, bounds: Bounds, room: Rect) {
        let size = bounds.size();
        let wanted = match self.is_flat {
            true => size.y.max(size.x / room.aspect_ratio().max(0.1)) * 1.2,
            false => size.length() * 0.55 / libm::sinf(FOV_Y / 2.0),
        };
        self.target = bounds.center();
        self.distance = if wanted > 1e-3 {
            wanted
        } else if self.is_flat {
            360.0
        } else {
            8.0
        };
    }

    pub fn lens(&self, rect: Rect) -> Lens {
        let camera = if self.is_flat {
            let zoom = rect.height().max(1.0) / self.distance;
            Camera2d::new(self.target.truncate()).with_zoom(zoom).with_smooth(zoom < 1.0).into()
        } else {
            let camera = Camera::look_at(self.eye(), self.target).with_up(self.rot() * Vec3::Y);
            camera.with_fov_y(FOV_Y).with_near(self.distance * 0.01)
        };
        Lens { camera, rect, view: *self }
    }

    /// Follows the mouse, and the keys while the right button is down.
    pub fn steer(&mut self, response: &Response) {
        let (lens, context) = (self.lens(response.rect), &response.ctx);
        let (modifiers, dt, delta) =
            context.input(|it| (it.modifiers, it.stable_dt.min(0.1), it.pointer.delta()));
        let is_down = |button| {
            response.is_pointer_button_down_on()
                && context.input(|it| it.pointer.button_down(button))
        };
        let orbits =
            is_down(PointerButton::Middle) || is_down(PointerButton::Primary) && modifiers.alt;
        let flies = is_down(PointerButton::Secondary);
        if (orbits || flies) && (self.is_flat || modifiers.shift && orbits) {
            self.target +=
                self.rot() * vec3(-delta.x, delta.y, 0.0) * lens.units_a_point(self.target);
        } else if orbits || flies {
            let eye = self.eye();
            self.yaw -= delta.x * RADIANS_A_POINT;
            self.pitch = (self.pitch - delta.y * RADIANS_A_POINT).clamp(-FRAC_PI_2, FRAC_PI_2);
            if flies {
                let axis = |less, more| {
                    context.input(|it| f32::from(it.key_down(more)) - f32::from(it.key_down(less)))
                };
                let push = self.rot() * vec3(axis(Key::A, Key::D), 0.0, axis(Key::W, Key::S))
                    + Vec3::Y * axis(Key::Q, Key::E);
                self.target += eye - self.eye()
                    + push * self.distance * dt * if modifiers.shift { 3.0 } else { 0.8 };
                context.request_repaint();
            }
        }
        if let Some(pointer) = response.hover_pos() {
            let zoom =
                context.input(|it| libm::expf(-it.smooth_scroll_delta.y * 0.004) / it.zoom_delta());
            let distance = (self.distance * zoom).clamp(0.01, 1e6);
            // What is under the pointer stays there.
            let anchor =
                lens.on_plane(pointer, self.target, self.rot() * Vec3::Z).unwrap_or(self.target);
            if distance != self.distance {
                (self.target, self.distance) =
                    (anchor + (self.target - anchor) * distance / self.distance, distance);
            }
        }
    }
}

/// A View in a part of the window.
#[derive(Clone, Copy)]
pub struct Lens {
    pub camera: Camera,
    pub rect: Rect,
    pub view: View,
}

impl Lens {
    fn size(&self) -> Vec2 {
        vec2(self.rect.width(), self.rect.height()).max(Vec2::ONE)
    }

    pub fn ray(&self, at: Pos2) -> Ray {
        self.camera.ray(vec2(at.x - self.rect.min.x, at.y - self.rect.min.y), self.size())
    }

    pub fn project(&self, point: Vec3) -> Option<Pos2> {
        let at = self
            .camera
            .to_screen(point, self.size())
            .filter(|at| at.is_finite() && self.depth(point) > self.camera.near() / 2.0)?;
        Some(pos2(at.x, at.y) + self.rect.min.to_vec2())
    }

    fn depth(&self, point: Vec3) -> f32 {
        (self.camera.eye() - point).dot(self.view.rot() * Vec3::Z)
    }

    /// The part of a line that is in front of the camera.
    pub fn project_line(&self, from: Vec3, to: Vec3) -> Option<[Pos2; 2]> {
        let [a, b] = [from, to].map(|point| self.depth(point) - self.camera.near());
        let cut = from.lerp(to, a / (a - b));
        let ends = (a > 0.0 || b > 0.0)
            .then_some([if a > 0.0 { from } else { cut }, if b > 0.0 { to } else { cut }])?;
        Some([self.project(ends[0])?, self.project(ends[1])?])
    }

    /// The world's units to one of the window's points, at a place.
    pub fn units_a_point(&self, at: Vec3) -> f32 {
        (if self.view.is_flat {
            self.view.distance
        } else {
            self.depth(at) * 2.0 * libm::tanf(FOV_Y / 2.0)
        }) / self.size().y
    }

    pub fn on_plane(&self, at: Pos2, origin: Vec3, normal: Vec3) -> Option<Vec3> {
        let ray = self.ray(at);
        let along = (origin - ray.origin).dot(normal) / ray.dir.dot(normal);
        (along > 0.0 && ray.dir.dot(normal).abs() > 0.01).then(|| ray.at(along))
    }

    /// The planes around what shows in a part of the window. They face inwards.
    pub fn planes(&self, rect: Rect) -> [Vec4; 4] {
        let rays = [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom()]
            .map(|at| self.ray(at));
        let edges = [Vec3::X, Vec3::NEG_Y, Vec3::NEG_X, Vec3::Y].map(|way| self.view.rot() * way);
        std::array::from_fn(|at| {
            let normal = rays[at].dir.cross(edges[at]);
            normal.extend(-normal.dot(rays[at].origin))
        })
    }
}
