//! A camera that the mouse turns round a point, moves and zooms.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec2, Vec3, vec2, vec3};
use kineo_core::{Camera, Input, MouseButton};
use serde::{Deserialize, Serialize};

const FOV_Y: f32 = 35_f32.to_radians();

const RADIANS_PER_PIXEL: f32 = 0.008;

/// What one notch of the wheel multiplies the distance by.
const ZOOM_PER_NOTCH: f32 = 0.85;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Orbit {
    target: Vec3,
    /// Radians to the right of +z, and above the horizon.
    angles: Vec2,
    /// The distance at which the model was framed.
    framed: f32,
    /// The present distance, as a factor of that.
    zoom: f32,
    pointer: Option<Vec2>,
}

/// Half the height of the picture at a distance of 1.
pub fn slope() -> f32 {
    libm::tanf(FOV_Y / 2.0)
}

/// From the axes of a camera at `angles`, in which it looks along −z, to the world's.
pub fn rotation(angles: Vec2) -> Quat {
    Quat::from_rotation_y(angles.x) * Quat::from_rotation_x(-angles.y)
}

impl Orbit {
    pub fn new(target: Vec3, angles: Vec2, distance: f32) -> Orbit {
        Orbit { target, angles, framed: distance, zoom: 1.0, pointer: None }
    }

    /// The left button turns it, the others move it, and the wheel zooms.
    pub fn step(&mut self, input: &Input) {
        let moved =
            input.pointer() - self.pointer.replace(input.pointer()).unwrap_or(input.pointer());
        let drags = |it: MouseButton| (input.held(it) || input.released(it)) && !input.pressed(it);
        if drags(MouseButton::Right) || drags(MouseButton::Middle) {
            let per_pixel = 2.0 * slope() * self.distance() / input.window_size().y;
            self.target += self.rot() * vec3(-moved.x, moved.y, 0.0) * per_pixel;
        } else if drags(MouseButton::Left) {
            self.angles += vec2(-moved.x, moved.y) * RADIANS_PER_PIXEL;
            self.angles.y = self.angles.y.clamp(-FRAC_PI_2, FRAC_PI_2);
        }
        self.zoom = (self.zoom * libm::powf(ZOOM_PER_NOTCH, input.wheel().y)).clamp(1e-3, 1e2);
    }

    pub fn rot(&self) -> Quat {
        rotation(self.angles)
    }

    fn distance(&self) -> f32 {
        self.framed * self.zoom
    }

    pub fn camera(&self) -> Camera {
        Camera::follow(self.target, self.rot() * Vec3::Z * self.distance())
            .with_up(self.rot() * Vec3::Y)
            .with_fov_y(FOV_Y)
            .with_near((self.distance() / 100.0).max(1e-8))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WINDOW: Vec2 = vec2(960.0, 540.0);

    fn from_the_front() -> Orbit {
        Orbit::new(Vec3::ZERO, Vec2::ZERO, 4.0)
    }

    fn dragged(button: MouseButton, by: Vec2) -> Camera {
        let mut orbit = from_the_front();
        orbit.step(&Input::default().with_pointer(vec2(300.0, 200.0)).with_pressed(button));
        orbit.step(&Input::default().with_pointer(vec2(300.0, 200.0) + by).with_held(button));
        orbit.camera()
    }

    #[test]
    fn the_near_side_of_the_model_follows_a_drag() {
        let near_side = dragged(MouseButton::Left, vec2(50.0, 50.0)).to_screen(Vec3::Z, WINDOW);
        assert!(near_side.unwrap().cmpgt(WINDOW / 2.0 + 20.0).all(), "{near_side:?}");
    }

    #[test]
    fn a_pan_keeps_the_target_under_the_pointer() {
        let shown = dragged(MouseButton::Right, vec2(70.0, -30.0)).to_screen(Vec3::ZERO, WINDOW);
        assert!(shown.unwrap().abs_diff_eq(vec2(550.0, 240.0), 0.01), "{shown:?}");
    }

    #[test]
    fn the_wheel_comes_nearer_but_never_reaches_the_target() {
        let mut orbit = from_the_front();
        let before = orbit.camera().eye().z;
        orbit.step(&Input::default().with_wheel(Vec2::Y));
        assert!(orbit.camera().eye().z < before);
        orbit.step(&Input::default().with_wheel(Vec2::Y * 1e6));
        assert!(orbit.camera().eye().z > orbit.camera().near());
    }
}
