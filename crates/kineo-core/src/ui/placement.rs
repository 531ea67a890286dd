//! The settings that place and size an element, beyond those of its plain box.

use glam::{Vec2, Vec3};

use crate::{Anchor, Id, Insets, Ui};

impl Ui {
    /// Sets its width and its height.
    pub fn with_size(self, size: Vec2) -> Self {
        self.with_width(size.x).with_height(size.y)
    }

    /// The width below which it does not shrink. Default: 0.
    pub fn with_min_width(self, min_width: f32) -> Self {
        self.with_rare(|rare| rare.min_size.x = min_width)
    }

    /// The height below which it does not shrink. Default: 0.
    pub fn with_min_height(self, min_height: f32) -> Self {
        self.with_rare(|rare| rare.min_size.y = min_height)
    }

    /// Its width, as a percentage of the room inside its parent, or of the window's.
    pub fn with_width_percent(self, percent: f32) -> Self {
        self.styled(|style| style.width = None)
            .with_rare(|rare| rare.width_share = Some(percent / 100.0))
    }

    /// Its height, as a percentage of the room inside its parent, or of the window's.
    pub fn with_height_percent(self, percent: f32) -> Self {
        self.styled(|style| style.height = None)
            .with_rare(|rare| rare.height_share = Some(percent / 100.0))
    }

    /// Room outside it, for each side.
    pub fn with_margin_sides(self, margin: Insets) -> Self {
        self.with_rare(|rare| rare.margin = Some(margin))
    }

    /// Room inside its border, for each side.
    pub fn with_padding_sides(self, padding: Insets) -> Self {
        self.with_rare(|rare| rare.padding = Some(padding))
    }

    /// Puts it this far right and down from its anchor, which is the top left by default. It then
    /// takes no room from its siblings.
    pub fn with_pos(self, pos: Vec2) -> Self {
        self.with_rare(|rare| rare.pos = pos).out_of_line(Anchor::TopLeft)
    }

    /// As [`Ui::with_pos`], in percentages of its parent's size or the window's. The two add up.
    pub fn with_pos_percent(self, percent: Vec2) -> Self {
        self.with_rare(|rare| rare.pos_share = percent / 100.0).out_of_line(Anchor::TopLeft)
    }

    /// Moves it right and down from where it is laid out, and leaves its siblings alone: to lift a
    /// card, or to slide a menu in. Default: 0.
    pub fn with_offset(self, offset: Vec2) -> Self {
        self.with_rare(|rare| rare.offset = offset)
    }

    /// Draws it, with its children, over its siblings of a lower layer. Its place in the layout and in
    /// the order of the focus stay as they are. Default: 0.
    pub fn with_layer(self, layer: i32) -> Self {
        self.with_rare(|rare| rare.layer = layer)
    }

    /// Has a row's children go on in a new line when it is full. Default: false.
    pub fn with_wrap(self, wrap: bool) -> Self {
        self.with_rare(|rare| rare.wrap = wrap)
    }

    /// Cuts off whatever of its children reaches past its border. Default: false.
    pub fn with_clip(self, clip: bool) -> Self {
        self.with_rare(|rare| rare.clip = clip)
    }

    /// Lays an item of `Scene::ui` out in a camera's picture, in place of the window: 0 is
    /// `Scene::camera`, and the extra cameras follow. Under a 2D camera with a view size, its lengths
    /// are that camera's units, and its images are as sharp as the camera's.
    pub fn with_camera(self, camera: usize) -> Self {
        self.with_rare(|rare| rare.camera = Some(camera))
    }

    /// Keeps it at a point of the world, and hides it while that is behind the camera. Its anchor
    /// is the part of it that is at the point: the bottom, by default. The point is interpolated from
    /// that of the last Scene's pin with the same `id`, as a Node is.
    pub fn with_pin(self, id: impl Into<Id>, point: Vec3) -> Self {
        self.with_rare(|rare| rare.pin = Some((id.into(), point))).out_of_line(Anchor::Bottom)
    }

    /// [`Ui::with_pin`] in 2D.
    pub fn with_pin_2d(self, id: impl Into<Id>, point: Vec2) -> Self {
        self.with_pin(id, point.extend(0.0))
    }

    fn out_of_line(self, anchor: Anchor) -> Self {
        self.styled(|style| _ = style.anchor.get_or_insert(anchor))
    }
}
