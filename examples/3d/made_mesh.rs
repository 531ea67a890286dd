//! A mesh and an image that the game makes from its own numbers, and loads as it would files.

use kineo::math::sin;
use kineo::prelude::*;
use serde::{Deserialize, Serialize};

/// Vertices along each side of the land, and pixels along each side of its map.
const GRID: u32 = 48;
const MAP: u32 = 256;

#[derive(Clone, Serialize, Deserialize)]
struct Land {
    rng: Rng,
    angle: f32,
}

impl Land {
    /// A Load of new hills.
    fn make(&mut self) -> Command {
        let waves = [5.0, 8.0, 13.0, 21.0, 34.0].map(|pitch: f32| {
            (Vec2::from_angle(self.rng.range(0.0..6.0)) * pitch, self.rng.range(0.0..6.0))
        });
        let height = |uv: Vec2| {
            let hills = waves.iter().map(|(way, phase)| sin(way.dot(uv) + phase) / way.length());
            (1.0 + 2.0 * hills.sum::<f32>() - 7.5 * uv.distance_squared(Vec2::splat(0.5))).max(0.0)
        };
        let grid = |side: u32| {
            (0..side * side)
                .map(move |at| vec2((at % side) as f32, (at / side) as f32) / (side - 1) as f32)
        };

        let positions = grid(GRID).map(|uv| vec3(uv.x * 8.0 - 4.0, height(uv), uv.y * 8.0 - 4.0));
        let cells = (0..GRID * (GRID - 1)).filter(|at| at % GRID != GRID - 1);
        let indices =
            cells.flat_map(|at| [at, at + GRID, at + 1, at + 1, at + GRID, at + GRID + 1]);
        // It is given no normals, so each triangle is shaded flat.
        let mesh =
            MeshData::new(positions.collect(), indices.collect()).with_uvs(grid(GRID).collect());

        let pixels = grid(MAP).map(|uv| match height(uv) {
            ..0.02 => [50, 130, 200, 255],
            ..0.2 => [230, 210, 150, 255],
            ..0.8 => [100, 170, 80, 255],
            ..1.25 => [130, 120, 115, 255],
            _ => [245, 245, 250, 255],
        });
        let map = ImageData::new(MAP, MAP, pixels.collect());
        Command::load("land", [Asset::mesh("hills", mesh), Asset::image("map", map)])
    }
}

impl Game for Land {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("made_mesh")
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        let mut land = Land { rng: Rng::new(config.seed()), angle: 0.5 };
        let load = land.make();
        (land, vec![load])
    }

    fn step(&mut self, input: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        self.angle += 0.2 * dt;
        if input.pressed(Key::Space) {
            // The old Pack goes first, to free the names.
            return vec![Command::unload("land"), self.make()];
        }
        if input.pressed(Key::Escape) { vec![Command::Quit] } else { vec![] }
    }

    fn view(&self) -> Scene {
        let hills = Draw::new(1, Mesh::named("hills"))
            .with_rot(Quat::from_rotation_y(self.angle))
            .with_material(Material::default().with_texture(Image::named("map")));
        let map = Ui::image(Image::named("map")).with_width(120.0).with_anchor(Anchor::TopRight);
        Scene::new(Camera::look_at(vec3(0.0, 4.5, 7.5), Vec3::NEG_Y * 0.3))
            .with_clear_color(Color::hex(0x4878a8))
            .with(Light::ambient(Color::rgb(0.2, 0.23, 0.3)))
            .with(Light::sun(vec3(3.0, -2.0, -1.0), Color::gray(3.0)))
            .with(hills)
            .with_ui(map.with_margin(16.0, 16.0))
            .with_ui(Ui::text("Space: make another   Esc: quit").with_margin(16.0, 12.0))
    }
}

fn main() -> std::process::ExitCode {
    kineo::run::<Land>()
}
