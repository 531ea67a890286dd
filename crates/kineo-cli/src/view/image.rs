//! The viewer of images, as a game. A cube map is shown as a sky.

use glam::{Vec2, Vec3, vec2};
use kineo_core::{
    Camera, Color, Command, Config, Game, Id, Image, Input, Key, Launch, MouseButton, QueryResults,
    Scene, Sky, Sprite, ToneMap,
};
use serde::{Deserialize, Serialize};

use super::orbit::rotation;
use super::pan::Pan;
use super::start::{from_config, window};
use super::viewer::caption;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ImageViewer {
    name: String,
    texels: (u32, u32),
    /// For a cube map, the angles that the camera is turned by.
    angles: Option<Vec2>,
    size: (u32, u32),
    captioned: bool,
    pan: Pan,
}

impl ImageViewer {
    pub fn new(
        name: &str,
        texels: (u32, u32),
        angles: Option<Vec2>,
        size: (u32, u32),
        captioned: bool,
    ) -> Self {
        let mut viewer =
            ImageViewer { name: name.into(), texels, angles, size, captioned, pan: Pan::default() };
        viewer.frame(vec2(size.0 as f32, size.1 as f32));
        viewer
    }

    fn frame(&mut self, window: Vec2) {
        let half = vec2(self.texels.0 as f32, self.texels.1 as f32) * 0.5;
        self.pan = Pan::framing(-half, half, window);
    }
}

impl Game for ImageViewer {
    fn launch(config: &Config) -> Launch {
        let ImageViewer { name, size, .. } = from_config(config);
        window(&name, size).with_msaa(1)
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        let viewer: Self = from_config(config);
        let load = Command::load("image", [&viewer.name]);
        (viewer, vec![load])
    }

    fn step(&mut self, input: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        if input.pressed(Key::F) {
            self.frame(input.window_size());
        }
        match &mut self.angles {
            Some(angles) if input.held(MouseButton::Left) => {
                *angles += input.mouse_motion() * vec2(0.004, -0.004)
            }
            Some(_) => {}
            None => self.pan.steer(input, dt),
        }
        if input.pressed(Key::Escape) { vec![Command::Quit] } else { vec![] }
    }

    fn view(&self) -> Scene {
        let (image, (width, height)) = (Image::named(&self.name), self.texels);
        let (scene, keys) = match self.angles.map(rotation) {
            Some(turn) => {
                let camera =
                    Camera::look_at(Vec3::ZERO, turn * Vec3::NEG_Z).with_up(turn * Vec3::Y);
                let scene = Scene::new(camera.with_fov_y(std::f32::consts::FRAC_PI_2));
                (
                    scene.with_sky(Sky::image(image)).with_tone_map(ToneMap::None),
                    "Drag: look around",
                )
            }
            None => {
                let scene = Scene::new(self.pan.camera()).with_clear_color(Color::hex(0x404040));
                (scene.with(Sprite::new(Id::NONE, image)), "Drag: move   Wheel: zoom   F: frame")
            }
        };
        let title = format!("{}: {width} × {height}", self.name);
        scene.with_ui(self.captioned.then(|| caption([title], keys.into())))
    }
}
