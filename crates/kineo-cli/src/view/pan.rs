//! A 2D camera that the mouse moves and zooms.

use glam::{Vec2, vec2};
use kineo_core::{Camera2d, Input, Key, MouseButton};
use serde::{Deserialize, Serialize};

const ZOOM_PER_NOTCH: f32 = 1.25;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Pan {
    center: Vec2,
    pub zoom: f32,
    /// The pointer in the window, and in the world.
    pub pointer: Option<(Vec2, Vec2)>,
}

impl Default for Pan {
    fn default() -> Self {
        Pan { center: Vec2::ZERO, zoom: 1.0, pointer: None }
    }
}

impl Pan {
    /// Shows all from `min` to `max`, as large as fits.
    pub fn framing(min: Vec2, max: Vec2, window: Vec2) -> Pan {
        let zoom = (window / (max - min)).min_element().clamp(1e-6, 1e3);
        Pan { center: min * 0.5 + max * 0.5, zoom, pointer: None }
    }

    pub fn camera(&self) -> Camera2d {
        Camera2d::new(self.center).with_zoom(self.zoom).with_smooth(self.zoom < 1.0)
    }

    /// The place under the pointer stays under it, through a drag and through a zoom.
    pub fn steer(&mut self, input: &Input, dt: f32) {
        let (pixel, place) = (input.pointer(), |it: &Self, at| it.camera().to_world(at, input));
        let drags = [MouseButton::Left, MouseButton::Right, MouseButton::Middle]
            .into_iter()
            .any(|it| (input.held(it) || input.released(it)) && !input.pressed(it));
        let held = place(self, self.pointer.filter(|_| drags).map_or(pixel, |(last, _)| last));
        self.zoom = (self.zoom * libm::powf(ZOOM_PER_NOTCH, input.wheel().y)).clamp(1e-6, 1e3);
        self.center += held - place(self, pixel);
        let way = vec2(input.axis(Key::Left, Key::Right), input.axis(Key::Down, Key::Up));
        self.center += way * 600.0 * dt / self.zoom;
        self.pointer = Some((pixel, place(self, pixel)));
    }
}
