//! Where a 2D Scene is seen from.

use glam::{Vec2, Vec3, vec2};
use serde::{Deserialize, Serialize};

use crate::math::transform2d::right_at;
use crate::scene::camera;
use crate::{Camera, Image, Input};

/// How far in front of the plane a 2D camera stands, so that meshes on either side of it show.
const DISTANCE: f32 = 1000.0;

/// A view of the plane. Its centre, rotation and zoom are interpolated between steps.
///
/// It converts into a [`Camera`], which looks along −z and so shows meshes too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Camera2d {
    center: Vec2,
    rotation: f32,
    framing: Framing,
    /// Holds the settings that all cameras have.
    base: Camera,
}

/// How a 2D camera's picture is fitted to its pixels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[allow(missing_docs, reason = "each is described by the method of Camera2d that sets it")]
pub struct Framing {
    pub zoom: f32,
    pub view_size: Option<Vec2>,
    pub pixel_art: bool,
    pub smooth: Option<bool>,
    pub srgb_blending: bool,
}

impl Default for Framing {
    fn default() -> Self {
        Framing { zoom: 1.0, view_size: None, pixel_art: false, smooth: None, srgb_blending: false }
    }
}

/// Where a 2D camera's picture lies, in physical pixels from the top left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fit {
    /// Its top left corner.
    pub corner: Vec2,
    /// Its width and height.
    pub size: Vec2,
    /// The pixels to one world unit.
    pub scale: f32,
}

impl Framing {
    /// Whether the zoom and the view size can be used.
    pub fn is_sound(&self) -> bool {
        let usable = |value: f32| (1e-9..=1e9).contains(&value);
        usable(self.zoom) && self.view_size.is_none_or(|size| usable(size.x) && usable(size.y))
    }

    /// Itself, or else with the default zoom and view size.
    pub fn or_default(self) -> Framing {
        if self.is_sound() { self } else { Framing { zoom: 1.0, view_size: None, ..self } }
    }

    /// Fits the picture into the pixels of a viewport.
    pub fn fit(&self, (corner, room): (Vec2, Vec2), display_scale: f32) -> Fit {
        let Framing { zoom, view_size, pixel_art, .. } = self.or_default();
        // Below one pixel to a texel there is no whole number to take.
        let whole = |scale: f32, round: fn(f32) -> f32| {
            if pixel_art && scale >= 1.0 { round(scale) } else { scale }
        };
        let base =
            view_size.map_or(display_scale, |view| whole((room / view).min_element(), f32::floor));
        let size = view_size.map_or(room, |view| (view * base).round().min(room).max(Vec2::ONE));
        let corner = corner + ((room - size) * 0.5).floor();
        Fit { corner, size, scale: whole(base * zoom, f32::round) }
    }
}

impl Camera2d {
    /// A camera with `center` in the middle of its picture, and one world unit to a logical pixel.
    pub fn new(center: Vec2) -> Camera2d {
        Camera2d { center, ..Camera2d::default() }
    }

    /// Sets the point in the middle of its picture.
    pub fn with_center(self, center: Vec2) -> Self {
        Camera2d { center, ..self }
    }

    /// Turns the camera, in degrees, clockwise; the world seems to turn the other way. Default: 0.
    pub fn with_rotation(self, rotation: f32) -> Self {
        Camera2d { rotation, ..self }
    }

    /// Shows everything so many times as large. Default: 1.
    pub fn with_zoom(self, zoom: f32) -> Self {
        Camera2d { framing: Framing { zoom, ..self.framing }, ..self }
    }

    /// Shows this much of the world at a zoom of 1, whatever the window's size: as large as fits,
    /// between black bars. Default: a larger window shows more.
    pub fn with_view_size(self, size: Vec2) -> Self {
        Camera2d { framing: Framing { view_size: Some(size), ..self.framing }, ..self }
    }

    /// Gives each world unit a whole number of pixels, shows texels as sharp squares, and moves
    /// Sprites by whole pixels in such a way that none wobbles. Default: false.
    pub fn with_pixel_art(self, pixel_art: bool) -> Self {
        Camera2d { framing: Framing { pixel_art, ..self.framing }, ..self }
    }

    /// Whether texels run into one another, or show as sharp squares. Default: smooth, unless it
    /// is in pixel-art mode.
    pub fn with_smooth(self, smooth: bool) -> Self {
        Camera2d { framing: Framing { smooth: Some(smooth), ..self.framing }, ..self }
    }

    /// Mixes what is translucent in sRGB, as Tiled and most paint programs do, so that soft edges
    /// and shadows look as they did there. Default: false, which mixes in linear light.
    pub fn with_srgb_blending(self, srgb_blending: bool) -> Self {
        Camera2d { framing: Framing { srgb_blending, ..self.framing }, ..self }
    }

    /// See [`Camera::with_mask`].
    pub fn with_mask(self, mask: u32) -> Self {
        Camera2d { base: self.base.with_mask(mask), ..self }
    }

    /// See [`Camera::with_cut`].
    pub fn with_cut(self, cut: bool) -> Self {
        Camera2d { base: self.base.with_cut(cut), ..self }
    }

    /// See [`Camera::with_viewport`].
    pub fn with_viewport(self, corner: Vec2, size: Vec2) -> Self {
        Camera2d { base: self.base.with_viewport(corner, size), ..self }
    }

    /// See [`Camera::with_image`].
    pub fn with_image(self, image: Image) -> Self {
        Camera2d { base: self.base.with_image(image), ..self }
    }

    /// The point in the middle of its picture.
    pub fn center(&self) -> Vec2 {
        self.center
    }

    /// How it is turned, in degrees clockwise.
    pub fn rotation(&self) -> f32 {
        self.rotation
    }

    /// Its zoom.
    pub fn zoom(&self) -> f32 {
        self.framing.zoom
    }

    /// How much of the world it shows at a zoom of 1, if that is fixed.
    pub fn view_size(&self) -> Option<Vec2> {
        self.framing.view_size
    }

    /// Whether it is in pixel-art mode.
    pub fn pixel_art(&self) -> bool {
        self.framing.pixel_art
    }

    fn fit(&self, input: &Input) -> Fit {
        let window = (input.window_size() * input.display_scale()).round();
        let room = camera::viewport_pixels(&self.base, window).unwrap_or((Vec2::ZERO, Vec2::ONE));
        self.framing.fit(room, input.display_scale())
    }

    /// The point of the world at a logical pixel: `camera.to_world(input.pointer(), input)`.
    /// `input` tells it about the window.
    pub fn to_world(&self, pixel: Vec2, input: &Input) -> Vec2 {
        let Fit { corner, size, scale } = self.fit(input);
        let across = (pixel * input.display_scale() - corner - size * 0.5) / scale;
        self.center + right_at(self.rotation).rotate(vec2(across.x, -across.y))
    }

    /// The logical pixel at which a point shows, which may be outside the window.
    pub fn to_screen(&self, point: Vec2, input: &Input) -> Vec2 {
        let Fit { corner, size, scale } = self.fit(input);
        let across = right_at(-self.rotation).rotate(point - self.center) * scale;
        (corner + size * 0.5 + vec2(across.x, -across.y)) / input.display_scale()
    }

    /// The width and height of what it shows in this window, in world units. Use it to keep the
    /// camera inside a level.
    pub fn visible_size(&self, input: &Input) -> Vec2 {
        let fit = self.fit(input);
        fit.size / fit.scale
    }
}

impl From<Camera2d> for Camera {
    fn from(flat: Camera2d) -> Camera {
        let target = flat.center.extend(0.0);
        let placed = camera::moved(&flat.base, target + Vec3::Z * DISTANCE, target)
            .with_up(right_at(flat.rotation).perp().extend(0.0));
        // The true height depends on the window. This one serves what knows of none, as sound.
        let Framing { zoom, view_size, .. } = flat.framing.or_default();
        let height = view_size.unwrap_or(Input::default().window_size()).y / zoom;
        camera::framed(&placed.with_orthographic(height), flat.framing)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn window(width: f32, height: f32) -> Input {
        Input::default().with_window_size(vec2(width, height))
    }

    #[test]
    fn the_pointer_maps_to_the_world_and_back() {
        let (camera, input) =
            (Camera2d::new(vec2(10.0, 20.0)).with_zoom(2.0), window(200.0, 100.0));
        assert_eq!(camera.to_world(vec2(200.0, 0.0), &input), vec2(60.0, 45.0));
        // Turned clockwise, the top of the picture is towards +x.
        let turned = camera.with_rotation(90.0);
        assert_eq!(turned.to_world(vec2(100.0, 0.0), &input), vec2(35.0, 20.0));
        assert_eq!(turned.to_screen(vec2(35.0, 20.0), &input), vec2(100.0, 0.0));
        let ray = Camera::from(turned).ray(vec2(100.0, 0.0), input.window_size());
        assert!(ray.origin.truncate().abs_diff_eq(vec2(35.0, 20.0), 1e-4), "{ray:?}");
    }

    #[test]
    fn a_view_size_is_letterboxed_and_pixel_art_scales_by_whole_pixels() {
        let camera = Camera2d::default().with_view_size(vec2(100.0, 50.0));
        let (input, top_left) = (window(250.0, 225.0), vec2(-50.0, 25.0));
        assert_eq!(camera.to_screen(top_left, &input), vec2(0.0, 50.0));
        assert_eq!(camera.with_zoom(2.0).visible_size(&input), vec2(50.0, 25.0));
        let sharp = camera.with_pixel_art(true);
        assert_eq!(sharp.to_screen(top_left, &input), vec2(25.0, 62.0));
        // 500 physical pixels take five to a texel, and leave no bar at the sides.
        assert_eq!(sharp.to_screen(top_left, &input.with_display_scale(2.0)), vec2(0.0, 50.0));
    }
}
