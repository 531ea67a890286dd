//! Cameras, in space and in the plane.

use glam::{Vec2, Vec3};
use kineo_core::math::transform2d::{degrees_of, right_of};
use kineo_core::{Camera, Camera2d, Image};

use super::{named, with};
use crate::{Behaviour, Graph};

settings! {
    /// A Camera at its entity, which looks along the entity's −z with its +y up.
    CameraBehaviour {
        /// The angle from the bottom of the picture to its top, in radians. Default: 60°.
        fov_y: f32 = 60_f32.to_radians(), with_fov_y(f32);
        /// The picture's height in world units, if it has no perspective. Default: it has.
        orthographic: Option<f32> = None, with_orthographic(f32);
        /// Nothing nearer is drawn. Default: 0.1.
        near: f32 = 0.1, with_near(f32);
        /// Nothing further is drawn. Default: no limit.
        far: Option<f32> = None, with_far(f32);
        /// The layers that it sees, a bit each. Default: all.
        mask: u32 = u32::MAX, with_mask(u32);
        /// The top left corner of what it draws to, as fractions. Default: (0, 0).
        viewport_corner: Vec2 = Vec2::ZERO, with_viewport_corner(Vec2);
        /// The size of what it draws to, as fractions. Default: (1, 1).
        viewport_size: Vec2 = Vec2::ONE, with_viewport_size(Vec2);
        /// The name of the `Asset::target` that it draws to. Default: `""`, the window.
        image: String = String::new(), with_image(&str);
    }
}

impl Behaviour for CameraBehaviour {
    const NAME: &'static str = "kineo.Camera";
}

settings! {
    /// A Camera2d that has its entity in the middle of its picture, and turns with it.
    Camera2dBehaviour {
        /// Shows everything so many times as large. Default: 1.
        zoom: f32 = 1.0, with_zoom(f32);
        /// How much of the world it shows at a zoom of 1. Default: a unit to a logical pixel.
        view_size: Option<Vec2> = None, with_view_size(Vec2);
        /// Whether each unit gets a whole number of pixels. Default: false.
        pixel_art: bool = false, with_pixel_art(bool);
        /// Whether it stays upright when its entity turns. Default: false.
        upright: bool = false, with_upright(bool);
        /// The layers that it sees, a bit each. Default: all.
        mask: u32 = u32::MAX, with_mask(u32);
        /// The top left corner of what it draws to, as fractions. Default: (0, 0).
        viewport_corner: Vec2 = Vec2::ZERO, with_viewport_corner(Vec2);
        /// The size of what it draws to, as fractions. Default: (1, 1).
        viewport_size: Vec2 = Vec2::ONE, with_viewport_size(Vec2);
        /// The name of the `Asset::target` that it draws to. Default: `""`, the window.
        image: String = String::new(), with_image(&str);
    }
}

impl Behaviour for Camera2dBehaviour {
    const NAME: &'static str = "kineo.Camera2d";
}

impl Graph {
    /// The cameras in the scene, 2D ones too, in the order of the tree.
    pub fn cameras(&self) -> Vec<Camera> {
        let in_space = self.all().map(|(node, it): (_, &CameraBehaviour)| {
            let pose = self.placement(node.slot).pose();
            let camera = Camera::look_at(pose.pos, pose.pos - pose.front())
                .with_up(pose.rot * Vec3::Y)
                .with_fov_y(it.fov_y)
                .with_near(it.near);
            let camera = with(camera, it.orthographic, Camera::with_orthographic);
            let camera = with(camera, it.far, Camera::with_far);
            (node, camera, (it.mask, it.viewport_corner, it.viewport_size, &it.image))
        });
        let flat = self.all().map(|(node, it): (_, &Camera2dBehaviour)| {
            let pose = self.placement(node.slot).pose();
            let camera = Camera2d::new(pose.pos.truncate())
                .with_rotation(if it.upright { 0.0 } else { degrees_of(right_of(pose.rot)) })
                .with_zoom(it.zoom)
                .with_pixel_art(it.pixel_art);
            let camera = with(camera, it.view_size, Camera2d::with_view_size).into();
            (node, camera, (it.mask, it.viewport_corner, it.viewport_size, &it.image))
        });
        let mut all: Vec<_> = in_space.chain(flat).collect();
        all.sort_by_cached_key(|(node, ..)| self.path(node.slot));
        let cameras = all.into_iter().map(|(_, camera, (mask, corner, size, image))| {
            let camera = camera.with_mask(mask).with_viewport(corner, size);
            with(camera, named(image, Image::named), Camera::with_image)
        });
        cameras.collect()
    }
}
