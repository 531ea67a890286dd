//! Draws small pictures of assets, on a thread with a GPU device and a Library of its own.

use std::sync::mpsc::{Receiver, Sender, channel};

use egui::{ColorImage, Context, TextureHandle, TextureOptions};
use foldhash::HashMap;
use glam::{Vec2, Vec3, vec3};
use kineo_assets::{Format, Library, Source};
use kineo_core::asset::split_node;
use kineo_core::{
    Asset, Bounds, Camera, Camera2d, Color, Draw, Image, Launch, Manifest, Mesh, Node, Scene,
    Sprite, Warnings,
};
use kineo_graph::editing::Types;
use kineo_host::tooling::catch;
use kineo_render::{Offscreen, Picture};
use kineo_stage::Stage;

use crate::level::shapes::{self, Shape};
use crate::viewport::lit;

const SIDE: u32 = 96;
const BACKGROUND: Color = Color::gray(0.035);

type Drawn = (String, Option<Vec<[u8; 4]>>);

pub struct Thumbnails {
    known: HashMap<String, Option<TextureHandle>>,
    /// With `None` for a name, all files may have changed.
    asked: Sender<(Option<String>, Types)>,
    drawn: Receiver<Drawn>,
    types: Types,
    is_busy: bool,
}

impl Thumbnails {
    pub fn new(source: Source, types: Types, context: Context) -> Thumbnails {
        let ((asked, requests), (answers, drawn)) =
            (channel::<(Option<String>, Types)>(), channel());
        std::thread::spawn(move || {
            let mut studio =
                Studio { library: Library::new(source.clone()), gpu: None, has_pack: false };
            for (name, types) in requests {
                let Some(name) = name else {
                    (studio.library, studio.has_pack) = (Library::new(source.clone()), false);
                    continue;
                };
                let pixels = catch(|| Ok(studio.draw(&name, types))).unwrap_or_default();
                _ = answers.send((name, pixels));
                context.request_repaint();
            }
        });
        Thumbnails { known: HashMap::default(), asked, drawn, types, is_busy: false }
    }

    /// Has those that may look different drawn again.
    pub fn forget(&mut self, types: Types, is_stale: impl Fn(&str) -> bool) {
        self.types = types;
        self.known
            .retain(|name, _| !is_stale(split_node(name).0) && Format::of(name) != Format::Scene);
        _ = self.asked.send((None, types));
    }

    /// Takes in what has been drawn.
    pub fn receive(&mut self, context: &Context) {
        for (name, pixels) in self.drawn.try_iter() {
            let image = pixels.map(|it| {
                ColorImage::from_rgba_unmultiplied([SIDE as usize; 2], it.as_flattened())
            });
            self.known.insert(
                name.clone(),
                image.map(|image| context.load_texture(name, image, TextureOptions::LINEAR)),
            );
            self.is_busy = false;
        }
    }

    /// Asks for it if it has not been drawn. One is drawn at a time, so that those which are scrolled
    /// past are never begun.
    pub fn picture(&mut self, name: &str) -> Option<&TextureHandle> {
        if !self.is_busy && !self.known.contains_key(name) {
            self.is_busy = self.asked.send((Some(name.into()), self.types)).is_ok();
        }
        self.known.get(name)?.as_ref()
    }
}

struct Studio {
    library: Library,
    gpu: Option<Offscreen>,
    /// Which of two Packs is loaded. The last stays until the next is, as it may be the same file.
    has_pack: bool,
}

impl Studio {
    fn draw(&mut self, name: &str, types: Types) -> Option<Vec<[u8; 4]>> {
        let warnings = &mut Warnings::default();
        self.has_pack = !self.has_pack;
        let [new, old] = if self.has_pack { ["a", "b"] } else { ["b", "a"] };
        let manifest = self.library.load(new, &[Asset::from(name)], warnings).unwrap_or_default();
        self.library.unload(old, warnings);
        self.scene(name, &manifest, types).and_then(|scene| self.picture(scene))
    }

    fn scene(&self, name: &str, manifest: &Manifest, types: Types) -> Option<Scene> {
        let nodes: Vec<Node> = if self.library.mesh(Mesh::named(name)).is_some() {
            vec![Draw::new(1, Mesh::named(name)).into()]
        } else if manifest.image(name).is_some() {
            vec![Sprite::new(1, Image::named(name)).into()]
        } else {
            (types.prefab)(manifest, name, &[]).ok()?.graph.nodes()
        };
        let (mut bounds, mut is_flat) = (None::<Bounds>, true);
        shapes::visit(&nodes, &self.library, &mut |shape| {
            is_flat &= !matches!(shape, Shape::Mesh(..));
            bounds = Some(bounds.map_or(shape.bounds(), |all| all.union(shape.bounds())));
        });
        let (center, size) = bounds.map(|it| (it.center(), it.size().max(Vec3::splat(1e-4))))?;
        let scene = match is_flat {
            true => {
                let zoom = (Vec2::splat(SIDE as f32) / size.truncate()).min_element();
                Scene::new(Camera2d::new(center.truncate()).with_zoom(zoom).with_smooth(zoom < 1.0))
            }
            false => {
                let eye = vec3(0.5, 0.45, 0.8).normalize() * size.length() * 1.55;
                lit(Scene::new(
                    Camera::follow(center, eye).with_fov_y(0.6).with_near(size.length() * 0.05),
                ))
            }
        };
        Some(scene.with_clear_color(BACKGROUND).with_all(nodes))
    }

    fn picture(&mut self, scene: Scene) -> Option<Vec<[u8; 4]>> {
        self.gpu = self.gpu.take().or_else(|| Offscreen::new().ok());
        let (gpu, library, warnings) =
            (self.gpu.as_mut()?, &self.library, &mut Warnings::default());
        let mut stage = Stage::new(&Launch::default().with_shadow_map_size(256), scene);
        let frame = stage.frame(1.0, (SIDE, SIDE), library, warnings);
        gpu.draw(
            Picture { frame, canvas: &Default::default(), library, msaa: 4, pass_times: None },
            (SIDE, SIDE),
            warnings,
        )
        .ok()?;
        gpu.read().ok()
    }
}
