//! Where a Scene is seen from.

use glam::{Mat3, Quat, Vec2, Vec3, vec2};
use serde::{Deserialize, Serialize};

use crate::scene2d::camera::{Fit, Framing};
use crate::{Bounds, Image, Pose};

/// A half-line, such as the one under the pointer.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// Which way it goes, with length 1.
    pub dir: Vec3,
}

impl Ray {
    /// The point `distance` along it.
    pub fn at(self, distance: f32) -> Vec3 {
        self.origin + self.dir * distance
    }
}

/// A point of view. Its eye, target and up are interpolated between steps; the rest is not.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Camera {
    eye: Vec3,
    target: Vec3,
    up: Vec3,
    fov_y: f32,
    orthographic: Option<f32>,
    near: f32,
    far: Option<f32>,
    mask: u32,
    cut: bool,
    viewport: (Vec2, Vec2),
    image: Option<Image>,
    /// Set if it was made from a `Camera2d`.
    #[serde(skip_serializing_if = "Option::is_none")]
    framing: Option<Framing>,
    #[serde(skip_serializing_if = "crate::serial::is_default")]
    overlay: bool,
}

/// Looks at the origin from 5 along +z.
impl Default for Camera {
    fn default() -> Self {
        Camera::look_at(Vec3::Z * 5.0, Vec3::ZERO)
    }
}

impl Camera {
    /// A perspective camera at `eye` that looks at `target`.
    pub fn look_at(eye: Vec3, target: Vec3) -> Camera {
        Camera {
            eye,
            target,
            up: Vec3::Y,
            fov_y: 60_f32.to_radians(),
            orthographic: None,
            near: 0.1,
            far: None,
            mask: u32::MAX,
            cut: false,
            viewport: (Vec2::ZERO, Vec2::ONE),
            image: None,
            framing: None,
            overlay: false,
        }
    }

    /// A camera that looks at `target` from `target + offset`.
    pub fn follow(target: Vec3, offset: Vec3) -> Camera {
        Camera::look_at(target + offset, target)
    }

    /// The direction that is up in the picture. Default: +y. To look straight down, set another.
    pub fn with_up(self, up: Vec3) -> Self {
        Camera { up, ..self }
    }

    /// The angle from the bottom of the picture to its top, in radians. Default: 60°.
    pub fn with_fov_y(self, fov_y: f32) -> Self {
        Camera { fov_y, ..self }
    }

    /// Drops perspective: the picture is `height` world units tall at every distance.
    pub fn with_orthographic(self, height: f32) -> Self {
        Camera { orthographic: Some(height), ..self }
    }

    /// Nothing nearer than this is drawn. Default: 0.1.
    pub fn with_near(self, near: f32) -> Self {
        Camera { near, ..self }
    }

    /// Nothing further than this is drawn. Default: no limit.
    pub fn with_far(self, far: f32) -> Self {
        Camera { far: Some(far), ..self }
    }

    /// It sees what has one of these bits in its `camera_layers`. Default: all.
    pub fn with_mask(self, mask: u32) -> Self {
        Camera { mask, ..self }
    }

    /// Makes it draw these `camera_layers` over what earlier cameras have drawn, with no
    /// background: a gun that never pokes into a wall. They are its mask, and cameras that are not
    /// overlays leave them out.
    pub fn with_overlay(self, layers: u32) -> Self {
        Camera { mask: layers, overlay: true, ..self }
    }

    /// Marks it as having jumped in this step, so that the new view shows at once.
    pub fn with_cut(self, cut: bool) -> Self {
        Camera { cut, ..self }
    }

    /// The part of the window, or of its image, that it draws to: the top left corner and the size,
    /// as fractions. Default: all of it.
    pub fn with_viewport(self, corner: Vec2, size: Vec2) -> Self {
        Camera { viewport: (corner, size), ..self }
    }

    /// Draws to an image made by `Asset::target` instead of to the window. Such cameras draw
    /// before the others, so the image is up to date wherever those show it.
    pub fn with_image(self, image: Image) -> Self {
        Camera { image: Some(image), ..self }
    }

    /// The top left corner and the size of what it draws to, as fractions.
    pub fn viewport(&self) -> (Vec2, Vec2) {
        self.viewport
    }

    /// The image that it draws to, if not the window.
    pub fn image(&self) -> Option<Image> {
        self.image
    }

    /// A box around the camera itself, out to its near plane.
    pub fn bounds(&self) -> Bounds {
        Bounds { min: self.eye - self.near.abs(), max: self.eye + self.near.abs() }
    }

    /// Where it is.
    pub fn eye(&self) -> Vec3 {
        self.eye
    }

    /// The point in the middle of its picture.
    pub fn target(&self) -> Vec3 {
        self.target
    }

    /// The direction that is up in its picture.
    pub fn up(&self) -> Vec3 {
        self.up
    }

    /// Its vertical field of view, in radians.
    pub fn fov_y(&self) -> f32 {
        self.fov_y
    }

    /// The height of its picture in world units, if it is orthographic.
    pub fn orthographic(&self) -> Option<f32> {
        self.orthographic
    }

    /// The distance of its near plane.
    pub fn near(&self) -> f32 {
        self.near
    }

    /// The distance of its far plane, if it has one.
    pub fn far(&self) -> Option<f32> {
        self.far
    }

    /// The layers that it sees.
    pub fn mask(&self) -> u32 {
        self.mask
    }

    /// Whether it draws over earlier cameras, with no background.
    pub fn is_overlay(&self) -> bool {
        self.overlay
    }

    /// Whether it jumped in this step.
    pub fn cut(&self) -> bool {
        self.cut
    }

    /// Whether a pixel is in its viewport: which half of a split screen the pointer is on.
    pub fn contains(&self, pointer: Vec2, window_size: Vec2) -> bool {
        let (corner, size) = self.viewport;
        let at = pointer / window_size;
        at.cmpge(corner).all() && at.cmplt(corner + size).all()
    }

    /// The ray through a pixel: `camera.ray(input.pointer(), input.window_size())`.
    pub fn ray(&self, pointer: Vec2, window_size: Vec2) -> Ray {
        fitted(self, window_size, 1.0).0.fitted_ray(pointer, window_size)
    }

    fn fitted_ray(&self, pointer: Vec2, window_size: Vec2) -> Ray {
        let pose = orientation(self).0;
        let (corner, size) = (self.viewport.0 * window_size, self.viewport.1 * window_size);
        let unit = ((pointer - corner) / size * 2.0 - 1.0) * vec2(1.0, -1.0);
        let across = unit * half_extent(self, size.x / size.y);
        match self.orthographic {
            Some(_) => Ray { origin: self.eye + pose.rot * across.extend(0.0), dir: -pose.front() },
            None => Ray { origin: self.eye, dir: pose.rot * across.extend(-1.0).normalize() },
        }
    }

    /// The pixel at which a point shows, which may be outside the window; `None` for a point
    /// behind the camera.
    #[inline]
    pub fn to_screen(&self, point: Vec3, window_size: Vec2) -> Option<Vec2> {
        fitted(self, window_size, 1.0).0.fitted_pixel(point, window_size)
    }

    #[inline]
    fn fitted_pixel(&self, point: Vec3, window_size: Vec2) -> Option<Vec2> {
        let local = orientation(self).0.rot.conjugate() * (point - self.eye);
        let (corner, size) = (self.viewport.0 * window_size, self.viewport.1 * window_size);
        let depth = if self.orthographic.is_some() { 1.0 } else { -local.z };
        let unit = local.truncate() / (half_extent(self, size.x / size.y) * depth);
        (local.z < 0.0).then(|| corner + (unit * vec2(1.0, -1.0) + 1.0) * 0.5 * size)
    }
}

/// Half the width and height of the picture in world units: at a distance of 1, or at every
/// distance if the camera is orthographic.
#[inline]
pub fn half_extent(camera: &Camera, aspect: f32) -> Vec2 {
    let half =
        camera.orthographic.map_or_else(|| libm::tanf(camera.fov_y * 0.5), |tall| tall * 0.5);
    vec2(half * aspect, half)
}

/// The camera's Pose, in which it looks along −z; and whether its `up` could be used. One that is
/// zero or along the view gives way to +y, or to −z where the view is along y.
#[inline]
pub fn orientation(camera: &Camera) -> (Pose, bool) {
    let back = (camera.eye - camera.target).normalize_or(Vec3::Z);
    let right_of = |up: Vec3| {
        let right = up.normalize_or_zero().cross(back);
        (right.length_squared() > 1e-10).then(|| right.normalize())
    };
    let asked = right_of(camera.up);
    let right =
        asked.or_else(|| right_of(Vec3::Y)).or_else(|| right_of(Vec3::NEG_Z)).unwrap_or(Vec3::X);
    let rot = Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back));
    (Pose::new(camera.eye, rot.normalize()), asked.is_some())
}

/// The camera with another eye and target.
pub fn moved(camera: &Camera, eye: Vec3, target: Vec3) -> Camera {
    Camera { eye, target, ..*camera }
}

/// The camera as it is in the space that `parent` stands in.
pub fn placed(camera: &Camera, parent: Pose) -> Camera {
    let [eye, target] = [camera.eye, camera.target].map(|point| parent.pos + parent.rot * point);
    Camera { eye, target, up: parent.rot * camera.up, ..*camera }
}

/// How its picture is fitted to its pixels, if it is a 2D camera.
pub fn framing(camera: &Camera) -> Option<Framing> {
    camera.framing
}

/// The camera as a 2D one.
pub fn framed(camera: &Camera, framing: Framing) -> Camera {
    Camera { framing: Some(framing), ..*camera }
}

/// The top left corner and the size of its viewport in a picture of `whole` pixels, unless that
/// is empty.
pub fn viewport_pixels(camera: &Camera, whole: Vec2) -> Option<(Vec2, Vec2)> {
    let (corner, size) = camera.viewport;
    // Edges are rounded, not sizes, so neighbours meet without a gap.
    let [from, to] =
        [corner, corner + size].map(|at| (at * whole).round().max(Vec2::ZERO).min(whole));
    ((corner + size).is_finite() && to.cmpgt(from).all()).then_some((from, to - from))
}

/// A 2D camera as the orthographic one that it is in a picture of `whole` pixels, with its bars
/// outside the viewport. Any other comes back as it is.
#[inline]
pub fn fitted(camera: &Camera, whole: Vec2, display_scale: f32) -> (Camera, Option<Fit>) {
    let Some((framing, room)) = camera.framing.zip(viewport_pixels(camera, whole)) else {
        return (*camera, None);
    };
    let fit = framing.fit(room, display_scale);
    let camera = camera.with_viewport(fit.corner / whole, fit.size / whole);
    (Camera { framing: None, ..camera.with_orthographic(fit.size.y / fit.scale) }, Some(fit))
}

/// The camera with the default field of view and planes.
pub fn with_default_lens(camera: &Camera) -> Camera {
    let Camera { fov_y, orthographic, near, far, .. } = Camera::default();
    Camera { fov_y, orthographic, near, far, ..*camera }
}

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::*;

    const WINDOW: Vec2 = vec2(200.0, 100.0);

    #[test]
    fn follow_holds_the_eye_at_an_offset() {
        let camera = Camera::follow(vec3(1.0, 2.0, 3.0), vec3(0.0, 5.0, 5.0));
        assert_eq!((camera.eye(), camera.target()), (vec3(1.0, 7.0, 8.0), vec3(1.0, 2.0, 3.0)));
        assert_eq!((camera.fov_y(), camera.far()), (60_f32.to_radians(), None));
    }

    #[test]
    fn the_top_right_pixel_looks_half_the_field_of_view_up() {
        let ray = Camera::default().with_fov_y(90_f32.to_radians()).ray(vec2(200.0, 0.0), WINDOW);
        assert_eq!(ray.origin, Vec3::Z * 5.0);
        assert!(ray.dir.abs_diff_eq(vec3(2.0, 1.0, -1.0).normalize(), 1e-6));
    }

    #[test]
    fn a_pixel_is_in_one_half_of_a_split_screen() {
        let halves =
            [0.0, 0.5].map(|x| Camera::default().with_viewport(vec2(x, 0.0), vec2(0.5, 1.0)));
        let within = |x| halves.map(|half| half.contains(vec2(x, 50.0), WINDOW));
        assert_eq!([99.0, 100.0, 200.0].map(within), [[true, false], [false, true], [false; 2]]);
    }

    #[test]
    fn orthographic_rays_are_parallel() {
        let ray = Camera::default().with_orthographic(10.0).ray(vec2(0.0, 100.0), WINDOW);
        assert!(ray.origin.abs_diff_eq(vec3(-10.0, -5.0, 5.0), 1e-5));
        assert!(ray.dir.abs_diff_eq(Vec3::NEG_Z, 1e-6));
    }

    #[test]
    fn a_point_on_a_pixels_ray_shows_at_that_pixel() {
        let camera = Camera::look_at(vec3(3.0, 4.0, -2.0), vec3(0.0, 1.0, 1.0));
        for camera in [
            camera,
            camera.with_orthographic(7.0),
            camera.with_viewport(vec2(0.1, 0.5), vec2(0.3, 0.5)),
        ] {
            let ray = camera.ray(vec2(30.0, 80.0), WINDOW);
            let pixel = camera.to_screen(ray.at(6.0), WINDOW).unwrap();
            assert!(pixel.abs_diff_eq(vec2(30.0, 80.0), 1e-3), "{pixel}");
            assert_eq!(camera.to_screen(ray.at(-1.0), WINDOW), None);
        }
    }
}
