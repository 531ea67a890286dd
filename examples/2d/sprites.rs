//! Sprites: a sheet, a clip, sorting by y, and a pixel-art camera that follows smoothly.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

/// Four cells of 8 × 8 texels: two of a duck's walk, a tree and a flower.
const ART: [&str; 8] = [
    "....ww.............gG...........",
    "....wkoo....ww....ggGG..........",
    "....ww......wkoo.dggggG.........",
    "w.wwww......ww...ddgggg....w....",
    "wwwwww..wwwwww..ddgggggG..wow...",
    ".wwww...wwwwww..dddddggg...w....",
    ".o..o....wwww......bb......g....",
    ".oo.oo....oo.......bb......g....",
];
const SHEET: SpriteSheet = SpriteSheet::new(Image::named("sheet"), 8, 8, 4);
const WALK: SpriteClip = SpriteClip::new(0..2, 8.0);
const FEET: Vec2 = vec2(0.5, 0.0);

fn sheet() -> ImageData {
    let texel = |letter| match letter {
        'w' => [250, 245, 230, 255],
        'k' => [30, 25, 40, 255],
        'o' => [250, 160, 40, 255],
        'G' => [90, 170, 80, 255],
        'g' => [50, 125, 70, 255],
        'd' => [30, 85, 65, 255],
        'b' => [105, 70, 50, 255],
        _ => [0; 4],
    };
    ImageData::new(32, 8, ART.iter().flat_map(|row| row.chars()).map(texel).collect())
}

#[derive(Clone, Serialize, Deserialize)]
struct Walk {
    duck: Vec2,
    faces_left: bool,
    walked: f32,
    center: Vec2,
    meadow: Shared,
}

impl Walk {
    fn camera(&self) -> Camera2d {
        Camera2d::new(self.center).with_view_size(vec2(160.0, 90.0)).with_pixel_art(true)
    }
}

impl Game for Walk {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("sprites")
    }

    fn init(_: &Config) -> (Self, Vec<Command>) {
        let mut rng = Rng::new(4);
        let meadow = Shared::new((0..6000).map(|at| {
            let pos = vec2(rng.range(-500.0..500.0), rng.range(-500.0..500.0)).round();
            let plant = SHEET.sprite(Id::NONE, 2 + at % 2).with_pos(pos).with_origin(FEET);
            let tint = Color::rgb(rng.range(0.5..1.0), rng.range(0.7..1.0), rng.range(0.4..1.0));
            plant.with_tint(tint).with_y_sort(true)
        }));
        let (duck, center) = (Vec2::ZERO, Vec2::ZERO);
        let load = Command::load("art", [Asset::image("sheet", sheet())]);
        (Walk { duck, faces_left: false, walked: 0.0, center, meadow }, vec![load])
    }

    fn step(&mut self, input: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        let mut way = vec2(input.axis(Key::Left, Key::Right), input.axis(Key::Down, Key::Up));
        if input.held(MouseButton::Left) {
            way = self.camera().to_world(input.pointer(), input) - self.duck;
        }
        self.duck += way.clamp_length_max(1.0) * 40.0 * dt;
        self.faces_left = if way.x == 0.0 { self.faces_left } else { way.x < 0.0 };
        self.walked = if way == Vec2::ZERO { 0.0 } else { self.walked + dt };
        self.center = self.center.lerp(self.duck, 3.0 * dt);
        if input.pressed(Key::Escape) { vec![Command::Quit] } else { vec![] }
    }

    fn view(&self) -> Scene {
        let duck = SHEET
            .sprite(1, WALK.cell(self.walked))
            .with_pos(self.duck)
            .with_origin(FEET)
            .with_flip(self.faces_left, false)
            .with_y_sort(true);
        let help = Ui::text("Arrows or mouse: walk   Esc: quit");
        Scene::new(self.camera())
            .with_clear_color(Color::hex(0x86b85c))
            .with(self.meadow.clone())
            .with(duck)
            .with_ui(help.with_margin(16.0, 12.0).with_anchor(Anchor::BottomLeft))
    }
}

fn main() -> std::process::ExitCode {
    kineo::run::<Walk>()
}
