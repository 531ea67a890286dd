//! What a camera sees of the plane, and how things are set on its pixels.

use glam::{DVec2, Mat4, Vec2, Vec3, Vec4, vec2, vec4};
use kineo_core::Pose;
use kineo_core::math::transform2d::right_of;
use kineo_core::scene2d::camera::{Fit, Framing};

use crate::frame::CameraView;
use crate::views::lens::Lens;

/// A 3D camera without a far plane sees the plane up to this many times its distance from it.
/// Towards the horizon there would be no end of tiles.
const HORIZON: f32 = 64.0;

/// Things often stand exactly half a pixel from the camera, where the least error would round them
/// now up and now down. Rounding a little off the half keeps them steady.
const ROUND_UP: f64 = 0.53;

/// A position and a turn in the plane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose2d {
    pub pos: Vec2,
    /// Where its own +x points.
    pub right: Vec2,
}

impl Pose2d {
    pub const ORIGIN: Pose2d = Pose2d { pos: Vec2::ZERO, right: Vec2::X };

    /// A Pose as the plane sees it.
    #[inline]
    pub fn of(pose: Pose) -> Pose2d {
        Pose2d { pos: pose.pos.truncate(), right: right_of(pose.rot) }
    }

    #[inline]
    pub fn point(self, local: Vec2) -> Vec2 {
        self.pos + self.right.rotate(local)
    }

    /// As [`Pose2d::point`]. Most parents are not turned, and then it only adds.
    #[inline(always)]
    pub fn points(self, [a, b, c, d]: [Vec2; 4]) -> [Vec2; 4] {
        match self.right == Vec2::X {
            true => [self.pos + a, self.pos + b, self.pos + c, self.pos + d],
            false => [self.point(a), self.point(b), self.point(c), self.point(d)],
        }
    }

    #[inline]
    pub fn local(self, point: Vec2) -> Vec2 {
        vec2(self.right.x, -self.right.y).rotate(point - self.pos)
    }

    pub fn compose(self, local: Pose2d) -> Pose2d {
        Pose2d { pos: self.point(local.pos), right: self.right.rotate(local.right) }
    }
}

/// A rectangle along the axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    /// The corner with the least x and y.
    pub min: Vec2,
    /// The corner with the greatest.
    pub max: Vec2,
}

impl Rect {
    #[inline]
    pub(super) fn around([a, b, c, d]: [Vec2; 4]) -> Rect {
        Rect { min: a.min(b).min(c.min(d)), max: a.max(b).max(c.max(d)) }
    }

    /// The rectangle around some points, if there are any.
    pub(super) fn of(points: impl Iterator<Item = Vec2>) -> Option<Rect> {
        let rects = points.map(|point| Rect { min: point, max: point });
        rects.reduce(|a, b| Rect { min: a.min.min(b.min), max: a.max.max(b.max) })
    }

    /// What it has in common with another. Its size is negative if that is nothing.
    pub(super) fn within(self, other: Rect) -> Rect {
        Rect { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// In the order of a quad's.
    #[inline]
    pub fn corners(self) -> [Vec2; 4] {
        let Rect { min, max } = self;
        [min, vec2(max.x, min.y), vec2(min.x, max.y), max]
    }

    #[inline]
    pub(super) fn grown(self, by: f32) -> Rect {
        Rect { min: self.min - by, max: self.max + by }
    }

    #[inline]
    pub(super) fn touches(self, other: Rect) -> bool {
        (self.min.cmple(other.max) & self.max.cmpge(other.min)).all()
    }

    /// The rectangle around it, in the space of `place`.
    pub(super) fn local_to(self, place: Pose2d) -> Rect {
        Rect::around(self.corners().map(|corner| place.local(corner)))
    }
}

/// One camera's view of the plane.
pub struct View2d {
    /// The point that offsets are taken from.
    pub eye: Vec2,
    /// The offsets that it may see.
    pub rect: Rect,
    pub clip: Mat4,
    /// The side of a pixel in world units, where clip space has a w of 1.
    pub pixel: f32,
    pub layers: u32,
    pub smooth: bool,
    /// In pixel-art mode: the pixels to a unit, and those from a pixel's corner to the eye.
    grid: Option<(f64, DVec2)>,
}

impl View2d {
    /// `None` if it sees nothing of the plane.
    pub fn of(view: &CameraView, layers: u32) -> Option<View2d> {
        let height = view.target.as_ref().filter(|_| layers != 0)?.size().1 as f32;
        let eye = view.camera.target().truncate();
        match view.framing {
            Some((framing, fit)) => {
                let up = view.camera.up().truncate().normalize_or(Vec2::Y);
                Some(View2d::flat(eye, -up.perp(), framing, fit, layers))
            }
            None => View2d::through(&view.lens, eye, height, layers),
        }
    }

    fn flat(eye: Vec2, right: Vec2, framing: Framing, fit: Fit, layers: u32) -> View2d {
        let (half, pixel) = (fit.size * 0.5 / fit.scale, 1.0 / fit.scale);
        let (x, y) = (right / half.x, right.perp() / half.y);
        let corners = Rect { min: -half, max: half }.corners().map(|corner| right.rotate(corner));
        let grid = (fit.scale.into(), right.rotate(fit.size * 0.5).as_dvec2());
        View2d {
            eye,
            // Soft edges and snapping each reach up to a pixel further.
            rect: Rect::around(corners).grown(2.0 * pixel),
            clip: Mat4::from_cols(
                vec4(x.x, y.x, 0.0, 0.0),
                vec4(x.y, y.y, 0.0, 0.0),
                Vec4::ZERO,
                Vec4::W,
            ),
            pixel,
            layers,
            smooth: framing.smooth.unwrap_or(!framing.pixel_art),
            grid: framing.pixel_art.then_some(grid),
        }
    }

    /// The plane z = 0 as a 3D camera sees it.
    fn through(lens: &Lens, eye: Vec2, height: f32, layers: u32) -> Option<View2d> {
        let horizon = HORIZON * (lens.pose.pos.z.abs() + lens.half.max_element() + lens.near.abs());
        // An orthographic Lens has a far plane that was fitted to the meshes alone.
        let far = if lens.orthographic { horizon } else { lens.far.min(horizon) };
        let corners = lens.corners(lens.near, far).map(|corner| corner - eye.extend(0.0));
        let edges = (0..8).flat_map(|at| [1, 2, 4].map(|bit| (corners[at], corners[at | bit])));
        let crossings = edges
            .filter(|(from, to)| (from.z > 0.0) != (to.z > 0.0))
            .map(|(from, to)| from.lerp(to, from.z / (from.z - to.z)).truncate());
        let (min, max) =
            crossings.map(|at| (at, at)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        let mut clip =
            lens.clip_from_offset() * Mat4::from_translation(eye.extend(0.0) - lens.pose.pos);
        if lens.orthographic {
            clip = Mat4::from_scale(Vec3::ONE.with_z(0.0)) * clip;
        }
        let (rect, pixel) = (Rect { min, max }, 2.0 * lens.half.y / height);
        let view_2d = View2d { eye, rect, clip, pixel, layers, smooth: true, grid: None };
        (min + max).is_finite().then_some(view_2d)
    }

    /// The same view, for what has been tested against its layers already.
    pub fn seeing_all(&self) -> View2d {
        View2d { layers: u32::MAX, ..*self }
    }

    pub fn is_snapped(&self) -> bool {
        self.grid.is_some()
    }

    /// In pixel-art mode, the corner of a pixel that is nearest to an offset. Halves go down, as
    /// the edges of Sprites do.
    pub fn on_grid(&self, offset: Vec2) -> Vec2 {
        let Some((scale, phase)) = self.grid else { return offset };
        (((offset.as_dvec2() * scale + phase - ROUND_UP).ceil() - phase) / scale).as_vec2()
    }

    /// The pixels that one unit takes up at an offset.
    pub fn density(&self, offset: Vec2) -> f32 {
        1.0 / (self.pixel * (self.clip * offset.extend(0.0).extend(1.0)).w)
    }

    /// The side of a pixel in world units, at an offset.
    pub fn pixel_at(&self, offset: Vec2) -> f32 {
        self.density(offset).recip().max(self.pixel * 1e-3)
    }

    /// Turns a place in the world into one among offsets, for something that moves with `anchor`.
    ///
    /// In pixel-art mode it is shifted, by under a pixel, so that the anchor's offset is a whole
    /// number of pixels. All that has one anchor then moves as one: the still world, whose anchor
    /// is the origin, and a hero that the camera follows, who is their own.
    #[inline]
    pub fn offset(&self, place: Pose2d, anchor: Vec2) -> Pose2d {
        let Some((scale, phase)) = self.grid else {
            return Pose2d { pos: place.pos - self.eye, ..place };
        };
        let anchor = anchor.as_dvec2();
        let pixels = ((anchor - self.eye.as_dvec2()) * scale + phase + ROUND_UP).floor() - phase;
        Pose2d { pos: (pixels / scale + (place.pos.as_dvec2() - anchor)).as_vec2(), ..place }
    }
}

#[cfg(test)]
mod tests {
    use kineo_assets::Library;
    use kineo_core::{Camera2d, Input, Launch, Scene, Warnings};

    use super::*;
    use crate::Stage;

    #[test]
    fn the_picture_and_the_pointer_agree_at_any_display_scale() {
        let free = Camera2d::new(vec2(7.0, -3.0)).with_zoom(1.5).with_rotation(20.0);
        let boxed = free.with_view_size(vec2(100.0, 70.0)).with_pixel_art(true);
        for (camera, scale) in [(free, 2.0), (boxed, 1.25), (boxed, 2.0)] {
            let mut stage = Stage::new(&Launch::default(), Scene::new(camera));
            stage.set_display_scale(scale);
            let frame = stage.frame(1.0, (800, 500), &Library::default(), &mut Warnings::default());
            let (view, draw_list) = (&frame.cameras[0], &frame.cameras[0].draw_list);
            let [left, top, ..] = view.target.as_ref().unwrap().pixels.map(|it| it as f32);
            let input = Input::default().with_window_size(vec2(800.0, 500.0) / scale);
            let corner = camera.to_world(vec2(left, top) / scale, &input.with_display_scale(scale));
            let clip = draw_list.clip * (corner - draw_list.eye).extend(0.0).extend(1.0);
            assert!(clip.abs_diff_eq(vec4(-1.0, 1.0, 0.0, 1.0), 1e-4), "{clip}");
        }
    }
}
