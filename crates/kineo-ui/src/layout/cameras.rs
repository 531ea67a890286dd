//! What a UI takes from the cameras: the pictures to be laid out in, and the places of pins.

use foldhash::HashMap;
use glam::{Vec2, Vec3};
use kineo_core::scene::camera;
use kineo_core::scene2d::camera::Framing;
use kineo_core::ui::element;
use kineo_core::{Camera, Id, Scene, Ui};

use crate::layout::rect::Rect;

pub fn of_scene(scene: &Scene) -> impl Iterator<Item = Camera> {
    [scene.camera].into_iter().chain(scene.extra_cameras.iter().copied())
}

/// What an item of `Scene::ui` is laid out in.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Area {
    pub rect: Rect,
    /// The physical pixels to one of its lengths.
    pub scale: f32,
    pub smooth: bool,
}

#[derive(Clone, Default, PartialEq)]
pub struct Areas {
    pub window: Area,
    pictures: Vec<Area>,
}

impl Areas {
    pub fn new(size: Vec2, scale: f32, cameras: &[Camera]) -> Areas {
        let window = Area { rect: Rect::new(Vec2::ZERO, size), scale, smooth: true };
        let picture = |camera: &Camera| {
            let room = camera::viewport_pixels(camera, size).unwrap_or_default();
            let Some(framing) = camera::framing(camera).filter(|_| room.1 != Vec2::ZERO) else {
                return Area { rect: Rect::new(room.0, room.1), ..window };
            };
            // A zoom is for the world alone.
            let fit = Framing { zoom: 1.0, ..framing }.fit(room, scale);
            let smooth = framing.smooth.unwrap_or(!framing.pixel_art);
            Area { rect: Rect::new(fit.corner, fit.size), scale: fit.scale, smooth }
        };
        Areas { window, pictures: cameras.iter().map(picture).collect() }
    }

    /// A camera that the Scene lacks stands for the window.
    pub fn of(&self, camera: Option<u16>) -> Area {
        camera.and_then(|at| self.pictures.get(usize::from(at)).copied()).unwrap_or(self.window)
    }
}

/// The cameras and the pins at the moment that is shown.
#[derive(Default, PartialEq)]
pub struct Moment {
    cameras: Vec<Camera>,
    /// The points of the last Scene's pins, and how far it is from those to the present ones.
    before: HashMap<Id, Vec3>,
    alpha: f32,
}

impl Moment {
    /// The moment of a Scene's own step.
    pub fn at_step(scene: &Scene) -> Moment {
        Moment { cameras: of_scene(scene).collect(), ..Moment::default() }
    }

    /// `cameras` are interpolated already.
    pub fn between(previous: &[Ui], cameras: Vec<Camera>, alpha: f32) -> Moment {
        let (mut before, mut pending) = (HashMap::default(), vec![previous]);
        while let Some(siblings) = pending.pop() {
            for element in siblings.iter().map(element) {
                let pin = element.rare.as_ref().and_then(|rare| rare.pin);
                before.extend(pin.filter(|(id, point)| *id != Id::NONE && point.is_finite()));
                pending.extend(Some(&element.children[..]).filter(|it| !it.is_empty()));
            }
        }
        Moment { cameras, before, alpha }
    }

    /// The physical pixel of a pin, unless it is behind the camera.
    pub fn pixel(
        &self,
        (id, point): (Id, Vec3),
        camera: Option<u16>,
        window: Area,
    ) -> Option<Vec2> {
        let (camera, size) =
            (self.cameras.get(usize::from(camera.unwrap_or(0)))?, window.rect.size());
        let before = self.before.get(&id).filter(|_| !camera.cut());
        let point = before.map_or(point, |before| before.lerp(point, self.alpha));
        let pixel = camera::fitted(camera, size, window.scale).0.to_screen(point, size);
        pixel.filter(|pixel| pixel.is_finite())
    }
}
