//! The viewer of Aseprite's files and sheets, as a game, and their screenshots.

use std::io::Cursor;
use std::path::Path;

use glam::{Vec2, vec2};
use image::imageops::{self, FilterType};
use image::{ImageBuffer, ImageFormat, Rgba, RgbaImage};
use kineo_assets::Library;
use kineo_core::{
    Aseprite, Clip, Color, Command, Config, Game, Id, Input, Key, Launch, Manifest, QueryResults,
    Scene, Sprite, SpriteAnimation, SpriteAnimator, Ui,
};
use kineo_host::platform::output::{self, Kind};
use serde::{Deserialize, Serialize};

use super::pan::Pan;
use super::start::{from_config, window};
use super::viewer::caption;
use crate::subject::PoseFlags;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SpriteViewer {
    name: String,
    art: Aseprite,
    size: (u32, u32),
    animator: SpriteAnimator,
    /// The tag's index, or `None` for all frames.
    tag: Option<usize>,
    paused: bool,
    slices: bool,
    pan: Pan,
}

impl SpriteViewer {
    pub fn new(
        name: &str,
        art: &Aseprite,
        pose: &PoseFlags,
        size: (u32, u32),
    ) -> Result<SpriteViewer, String> {
        let tag = pose.tag(art.tags()).map_err(|cause| format!("{name}: {cause}"))?;
        let (name, paused, art) = (name.into(), pose.time.is_some(), art.clone());
        let animator = SpriteAnimator::new(&art);
        let mut viewer = SpriteViewer { name, art, size, animator, tag, paused, ..Self::default() };
        if paused {
            viewer.animator.play_once(viewer.animation());
            viewer.animator.advance(pose.time.unwrap_or(0.0));
        } else {
            viewer.animator.play(viewer.animation());
        }
        Ok(viewer)
    }

    /// Writes the frame's own pixels, with their alpha, or those enlarged or shrunk to fit `size`.
    pub fn screenshot(
        &self,
        library: &Library,
        size: Option<(u32, u32)>,
        path: &Path,
    ) -> Result<(), String> {
        let atlas = library.image(self.art.image()).and_then(|it| {
            ImageBuffer::<Rgba<u8>, _>::from_raw(it.size.0, it.size.1, &it.levels[0][..])
        });
        let atlas = atlas.ok_or_else(|| format!("{}: it has no image", self.name))?;
        let [left, top, width, height] = self.art.region(self.animator.frame()).to_array();
        let mut picture = RgbaImage::from_fn(width, height, |x, y| atlas[(left + x, top + y)]);
        if let Some(size) = size {
            let (own, room) =
                (vec2(width as f32, height as f32), vec2(size.0 as f32, size.1 as f32));
            let fitted = (own * (room / own).min_element()).round().max(Vec2::ONE);
            let scaled =
                imageops::resize(&picture, fitted.x as u32, fitted.y as u32, FilterType::Nearest);
            let corner = (room - fitted) * 0.5;
            picture = RgbaImage::new(size.0, size.1);
            imageops::replace(&mut picture, &scaled, corner.x as i64, corner.y as i64);
        }
        let mut png = Cursor::new(Vec::new());
        picture.write_to(&mut png, ImageFormat::Png).map_err(|error| error.to_string())?;
        output::check_unread(path, &library.source().files_read())
            .and_then(|()| output::write(path, Kind::Picture, png.get_ref()))
            .map_err(|error| error.to_string())
    }

    fn animation(&self) -> SpriteAnimation {
        self.tag.map_or(SpriteAnimation::All, |index| Clip::index(index as u32).into())
    }

    fn frame(&mut self, window: Vec2) {
        let (size, origin) = (self.art.region(0).size(), self.art.sprite(Id::NONE, 0).origin());
        self.pan = Pan::framing((-0.1 - origin) * size, (1.1 - origin) * size, window);
    }

    /// The edges of the frame's slices, and a dot at its origin.
    fn slices(&self) -> impl Iterator<Item = Sprite> {
        let pixel = 1.0 / self.pan.zoom;
        let edges = self.art.slices(self.animator.frame()).map(move |slice| {
            let edge = Sprite::rectangle(Id::NONE, slice.bounds.size()).with_outline(1.5 * pixel);
            edge.with_pos(slice.bounds.center())
        });
        let all = edges.chain([Sprite::circle(Id::NONE, 3.0 * pixel)]);
        all.map(|sprite| sprite.with_tint(Color::hex(0x40ff80)))
    }

    fn caption(&self) -> Ui {
        let tag = self.tag.and_then(|index| self.art.tags().get(index));
        let (tag, frame) = (tag.map_or("all frames", |tag| &tag.name), self.animator.frame() + 1);
        let title = format!("{}: {tag}, frame {frame} of {}", self.name, self.art.frame_count());
        let keys = "Drag: move   Wheel: zoom   F: frame\nT: next tag   Space: pause   O: slices";
        caption([title], keys.into())
    }
}

impl Game for SpriteViewer {
    fn launch(config: &Config) -> Launch {
        let SpriteViewer { name, size, .. } = from_config(config);
        window(&name, size).with_msaa(1)
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        let viewer: Self = from_config(config);
        let load = Command::load("sprite", [&viewer.name]);
        (viewer, vec![load])
    }

    fn loaded(&mut self, _: &str, _: &Manifest) {
        self.frame(vec2(self.size.0 as f32, self.size.1 as f32));
    }

    fn step(&mut self, input: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        if input.pressed(Key::F) {
            self.frame(input.window_size());
        }
        if input.pressed(Key::T) {
            let next = self.tag.map_or(0, |index| index + 1);
            self.tag = (next < self.art.tags().len()).then_some(next);
            self.animator.play(self.animation());
        }
        self.pan.steer(input, dt);
        self.paused ^= input.pressed(Key::Space);
        self.slices ^= input.pressed(Key::O);
        if !self.paused {
            if self.animator.finished() {
                self.animator = SpriteAnimator::new(&self.art);
                self.animator.play(self.animation());
            }
            self.animator.advance(dt);
        }
        if input.pressed(Key::Escape) { vec![Command::Quit] } else { vec![] }
    }

    fn view(&self) -> Scene {
        Scene::new(self.pan.camera().with_srgb_blending(true))
            .with_clear_color(Color::hex(0x404040))
            .with(self.animator.sprite(Id::NONE))
            .with_all(self.slices.then(|| self.slices()).into_iter().flatten())
            .with_ui(self.caption())
    }
}
