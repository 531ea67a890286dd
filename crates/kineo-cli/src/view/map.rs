//! The viewer of maps and worlds, as a game.

use glam::{Vec2, vec2};
use kineo_core::scene2d::tiled::{canvas, ground_floor};
use kineo_core::{
    Color, Command, Config, Game, Id, Input, IntGrid, Key, Launch, Manifest, MapLayer, MapWorld,
    Node, ObjectShape, QueryResults, Scene, Sprite, TiledMap, Ui,
};
use serde::{Deserialize, Serialize};

use super::pan::Pan;
use super::start::{from_config, window};
use super::viewer::caption;

/// The longest side that every GPU draws.
const LONGEST_SIDE: f32 = 8192.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct MapViewer {
    name: String,
    /// The one level or world of the file that is shown.
    level: Option<String>,
    maps: Vec<TiledMap>,
    /// What stands in for the tiles of IntGrids that have none.
    grids: Vec<Node>,
    size: (u32, u32),
    /// For a screenshot, the time that its one step lets pass.
    still: Option<f32>,
    pan: Pan,
    parallax: bool,
    outlines: bool,
}

/// The maps to show of the file `name`: none if it is no map or world. Of a world, they are those
/// of one floor.
pub fn chosen(
    manifest: &Manifest,
    name: &str,
    level: Option<&str>,
) -> Result<Vec<TiledMap>, String> {
    let worlds = manifest.map_worlds(name);
    let all = || worlds.iter().flat_map(MapWorld::maps);
    let is_level = |map: &&TiledMap| level == Some(map.name());
    if let Some(map) = manifest.tiled_map(name).or_else(|| all().find(is_level)) {
        return Ok(vec![map.clone()]);
    }
    let world = worlds.iter().find(|world| level.is_none_or(|level| level == world.name()));
    let maps = Vec::from_iter(world.into_iter().flat_map(ground_floor).cloned());
    if maps.is_empty() && !worlds.is_empty() {
        let names = Vec::from_iter(all().map(|map| format!("{:?}", map.name())));
        return Err(match level.filter(|_| !names.is_empty()) {
            Some(level) => {
                format!("{name}: there is no level {level:?}; it has {}", names.join(", "))
            }
            None => format!("{name}: it has no maps"),
        });
    }
    Ok(maps)
}

fn canvas_of(maps: &[TiledMap]) -> (Vec2, Vec2) {
    maps.iter().map(canvas).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
}

/// The size of a picture of all the maps, one texel a pixel if a GPU can draw that.
pub fn whole_size(maps: &[TiledMap]) -> (u32, u32) {
    let (min, max) = canvas_of(maps);
    fitted((max - min).ceil().as_uvec2().into())
}

/// This size, or one of its shape that every GPU draws.
pub fn fitted((width, height): (u32, u32)) -> (u32, u32) {
    let size = vec2(width as f32, height as f32);
    let fitted = (size * (LONGEST_SIDE / size.max_element()).min(1.0)).round().max(Vec2::ONE);
    (fitted.x as u32, fitted.y as u32)
}

impl MapViewer {
    pub fn new(name: &str, size: (u32, u32), still: Option<f32>) -> MapViewer {
        MapViewer { name: name.into(), size, still, ..MapViewer::default() }
    }

    pub fn with_level(self, level: Option<String>) -> MapViewer {
        MapViewer { level, ..self }
    }

    /// The colour behind each of several maps.
    fn backgrounds(&self) -> impl Iterator<Item = Sprite> {
        self.maps.iter().filter(|_| self.maps.len() > 1).filter_map(|map| {
            let sprite = Sprite::rectangle(Id::NONE, map.bounds().size()).with_layer(i32::MIN);
            Some(
                sprite.with_pos(map.bounds().center()).with_tint(map.background()?.with_alpha(1.0)),
            )
        })
    }

    fn frame(&mut self, window: Vec2) {
        let (min, max) = canvas_of(&self.maps);
        self.pan = Pan::framing(min, max, window);
    }

    /// The edges of all objects, and a dot at the position of each.
    fn outlines(&self) -> impl Iterator<Item = Sprite> {
        let pixel = 1.0 / self.pan.zoom;
        let sprites = self.maps.iter().flat_map(TiledMap::objects).flat_map(move |object| {
            let points = object.outline();
            let open = usize::from(object.shape() == ObjectShape::Line);
            let ends = points.iter().zip(points.iter().cycle().skip(1));
            let edges = ends.take(points.len().saturating_sub(open));
            let dot = Sprite::circle(Id::NONE, 3.0 * pixel).with_pos(object.pos());
            edges
                .map(move |(&from, &to)| Sprite::line(Id::NONE, from, to, 1.5 * pixel))
                .chain([dot])
        });
        sprites.map(|sprite| sprite.with_layer(i32::MAX).with_tint(Color::hex(0x40ff80)))
    }

    fn caption(&self) -> Ui {
        let at = self.pan.pointer.unwrap_or_default().1;
        let parallax = if self.parallax { "on" } else { "off" };
        let title =
            format!("{}: ({:.0}, {:.0}) at {:.0}%", self.name, at.x, at.y, self.pan.zoom * 100.0);
        let keys =
            format!("Drag: move   Wheel: zoom   F: frame\nO: objects   P: parallax is {parallax}");
        caption([title], keys)
    }
}

impl Game for MapViewer {
    fn launch(config: &Config) -> Launch {
        let MapViewer { name, size, .. } = from_config(config);
        window(&name, size).with_msaa(1)
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        let viewer: Self = from_config(config);
        let load = Command::load("map", [&viewer.name]);
        (viewer, vec![load])
    }

    fn loaded(&mut self, _: &str, manifest: &Manifest) {
        self.maps = chosen(manifest, &self.name, self.level.as_deref()).unwrap_or_default();
        let layers = self.maps.iter().flat_map(TiledMap::layers);
        let bare = layers.filter(|layer| layer.visible() && layer.tiles().is_none());
        self.grids = bare.filter_map(MapLayer::int_grid).flat_map(IntGrid::nodes).collect();
        self.frame(vec2(self.size.0 as f32, self.size.1 as f32));
    }

    fn step(&mut self, input: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        if input.pressed(Key::F) {
            self.frame(input.window_size());
        }
        if self.still.is_none() {
            self.pan.steer(input, dt);
        }
        self.parallax ^= input.pressed(Key::P);
        self.outlines ^= input.pressed(Key::O);
        if input.pressed(Key::Escape) { vec![Command::Quit] } else { vec![] }
    }

    fn view(&self) -> Scene {
        let background = if let [map] = &self.maps[..] { map.background() } else { None };
        let nodes = self.maps.iter().flat_map(TiledMap::nodes).map(|node| match node {
            Node::TileMap(map) if !self.parallax => map.with_parallax(Vec2::ONE).into(),
            node => node,
        });
        let steps_a_second = Launch::default().step_hz() as f32;
        Scene::new(self.pan.camera().with_srgb_blending(true))
            .with_clear_color(background.unwrap_or(Color::hex(0x404040)).with_alpha(1.0))
            .with_time_scale(self.still.map_or(1.0, |seconds| seconds.max(0.0) * steps_a_second))
            .with_all(self.backgrounds())
            .with_all(nodes)
            .with_all(self.grids.iter().cloned())
            .with_all(self.outlines.then(|| self.outlines()).into_iter().flatten())
            .with_ui(self.still.is_none().then(|| self.caption()))
    }
}

#[cfg(test)]
mod tests {
    use kineo_core::MouseButton;

    use super::*;

    #[test]
    fn the_place_under_the_pointer_stays_under_it() {
        let mut viewer = MapViewer::new("map.tmx", (960, 540), None);
        let mut place_after = |input: Input| {
            viewer.step(&input, &QueryResults::default(), 0.01);
            (viewer.pan.pointer.unwrap().1, viewer.pan.zoom)
        };
        let at = |x, y| Input::default().with_pointer(vec2(x, y));
        assert_eq!(place_after(at(580.0, 220.0)), (vec2(100.0, 50.0), 1.0));
        let dragged = at(100.0, 400.0).with_held(MouseButton::Left).with_wheel(Vec2::Y);
        let (place, zoom) = place_after(dragged);
        assert!(place.abs_diff_eq(vec2(100.0, 50.0), 1e-3) && zoom == 1.25, "{place}");
    }
}
