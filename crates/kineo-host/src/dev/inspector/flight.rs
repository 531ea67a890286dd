//! The debug camera: it flies in 3D, and pans and zooms where the view is flat.

use egui::Key;
use glam::{Quat, Vec2, Vec3, vec2};
use kineo_core::scene::camera::{framed, framing, half_extent, moved, orientation};
use kineo_core::scene2d::camera::Framing;
use kineo_core::{Camera, Color, Line};

const RADIANS_A_PIXEL: f32 = 0.004;

/// The cosine of the nearest that it looks to straight up or down.
const STEEPEST: f32 = 0.995;

pub fn steer(camera: &mut Camera, ui: &egui::Ui, is_steering: bool) {
    let is_over_panel = ui.ctx().is_pointer_over_egui();
    let height = ui.ctx().content_rect().height().max(1.0);
    let (drag, push, wheel) = ui.input(|input| {
        let axis = |less, more| f32::from(input.key_down(more)) - f32::from(input.key_down(less));
        let push = Vec3::new(axis(Key::A, Key::D), axis(Key::Q, Key::E), axis(Key::W, Key::S));
        let pace = input.stable_dt.min(0.25) * if input.modifiers.shift { 4.0 } else { 1.0 };
        let drag = vec2(input.pointer.delta().x, input.pointer.delta().y);
        let wheel = if is_over_panel { 0.0 } else { input.smooth_scroll_delta.y };
        if is_steering { (drag, push * pace, wheel) } else { (Vec2::ZERO, Vec3::ZERO, wheel) }
    });
    if (drag, push, wheel) != (Vec2::ZERO, Vec3::ZERO, 0.0) {
        let zoom = (1.0 + wheel / 400.0).clamp(0.5, 2.0);
        *camera = match camera.orthographic() {
            Some(_) => {
                panned(camera, vec2(push.x, -push.z) - drag * vec2(1.0, -1.0) / height, zoom)
            }
            None => flown(camera, drag, push, zoom),
        };
    }
}

/// `by` is in heights of the view.
fn panned(camera: &Camera, by: Vec2, zoom: f32) -> Camera {
    let height = camera.orthographic().unwrap_or(1.0);
    let shift = orientation(camera).0.rot * (by * height).extend(0.0);
    let camera = moved(camera, camera.eye() + shift, camera.target() + shift);
    let zoomed = camera.with_orthographic(height / zoom);
    framing(&camera).map_or(zoomed, |it| {
        framed(&zoomed, Framing { zoom: it.zoom * zoom, pixel_art: false, ..it })
    })
}

/// It moves by `push` times its distance from its target, so that it suits a world of any size.
fn flown(camera: &Camera, drag: Vec2, push: Vec3, zoom: f32) -> Camera {
    let rot = orientation(camera).0.rot;
    let reach = camera.eye().distance(camera.target()).max(1.0);
    let yaw = Quat::from_rotation_y(-drag.x * RADIANS_A_PIXEL);
    let pitched = rot * Quat::from_rotation_x(-drag.y * RADIANS_A_PIXEL) * Vec3::NEG_Z;
    let (level, is_too_steep) = (rot * Vec3::NEG_Z, pitched.y.abs() > STEEPEST);
    let ahead = yaw * if is_too_steep && pitched.y.abs() > level.y.abs() { level } else { pitched };
    let eye =
        camera.eye() + (rot * push.with_y(0.0) + Vec3::Y * push.y + ahead * (zoom - 1.0)) * reach;
    let up = if is_too_steep { yaw * camera.up() } else { Vec3::Y };
    moved(camera, eye, eye + ahead * reach).with_up(up)
}

/// A pyramid from the game's own camera to what it looks at.
pub fn marker(camera: &Camera) -> impl Iterator<Item = Line> + use<> {
    let (pose, distance) = (orientation(camera).0, camera.eye().distance(camera.target()));
    let is_flat = camera.orthographic().is_some();
    let half = half_extent(camera, 16.0 / 9.0) * if is_flat { 1.0 } else { distance };
    let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
        .map(|(x, y)| pose.pos + pose.rot * (half * vec2(x, y)).extend(-distance));
    let rim = (0..4).map(move |at| (corners[at], corners[(at + 1) % 4]));
    let edges = corners.into_iter().filter(move |_| !is_flat).map(move |corner| (pose.pos, corner));
    rim.chain(edges).map(|(from, to)| Line::new(from, to, Color::WHITE))
}

#[cfg(test)]
mod tests {
    use glam::vec3;
    use kineo_core::Camera2d;

    use super::*;

    #[test]
    fn the_debug_camera_flies_where_it_looks_and_never_tips_over() {
        let start = Camera::look_at(Vec3::Z * 10.0, Vec3::ZERO);
        let quarter = std::f32::consts::FRAC_PI_2 / RADIANS_A_PIXEL;
        let turned = flown(&start, Vec2::X * quarter, Vec3::ZERO, 1.0);
        let ahead = flown(&turned, Vec2::ZERO, Vec3::NEG_Z * 0.5, 1.0);
        assert!(ahead.eye().abs_diff_eq(vec3(5.0, 0.0, 10.0), 1e-4), "{ahead:?}");
        let up = (0..500).fold(start, |it, _| flown(&it, Vec2::NEG_Y * 9.0, Vec3::ZERO, 1.0));
        let way = (up.target() - up.eye()).normalize();
        assert!(way.y > 0.99 && way.z < 0.0, "{way}");
    }

    #[test]
    fn a_flat_debug_camera_pans_by_heights_of_its_view_and_zooms() {
        let start = Camera::from(Camera2d::default());
        let after = panned(&start, vec2(0.5, -1.0), 2.0);
        let height = start.orthographic().unwrap();
        assert!((after.eye() - start.eye()).abs_diff_eq(vec3(0.5, -1.0, 0.0) * height, 1e-3));
        assert_eq!(framing(&after).unwrap().zoom, 2.0 * framing(&start).unwrap().zoom);
    }
}
