//! Run, jump and collect coins. Change anything here while `kineo dev` is running.

use kineo::math::sin;
use kineo::prelude::*;
use serde::{Deserialize, Serialize};

kineo::reloadable!(Model);

const SPEED: f32 = 110.0;
const JUMP: f32 = 260.0;
const GRAVITY: f32 = 700.0;
/// How much of the world shows, in texels.
const VIEW: Vec2 = vec2(320.0, 180.0);
/// The middle and the size of each platform.
const PLATFORMS: [(Vec2, Vec2); 4] = [
    (vec2(0.0, -80.0), vec2(340.0, 32.0)),
    (vec2(-90.0, -32.0), vec2(70.0, 8.0)),
    (vec2(0.0, 2.0), vec2(70.0, 8.0)),
    (vec2(90.0, -32.0), vec2(70.0, 8.0)),
];

/// All that the game remembers. It lives on when the code is reloaded.
#[derive(Clone, Serialize, Deserialize)]
pub struct Model {
    hero: Character2d,
    faces_left: bool,
    coin: Vec2,
    score: u32,
    time: f32,
    rng: Rng,
}

impl Game for Model {
    // Players' saves are kept under this name, so never change it.
    const SAVE_FOLDER: Option<&str> = Some("{{saves}}");

    fn launch(_: &Config) -> Launch {
        Launch::default().with_title(env!("CARGO_PKG_NAME"))
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        let body = Shape2d::rectangle(vec2(10.0, 12.0));
        let model = Model {
            hero: Character2d::new(Id::new("hero", 0), body).with_pos(vec2(0.0, -56.0)),
            faces_left: false,
            coin: vec2(50.0, -54.0),
            score: 0,
            time: 0.0,
            rng: Rng::new(config.seed()),
        };
        (model, vec![Command::load("art", config.assets())])
    }

    fn step(&mut self, input: &Input, results: &QueryResults, dt: f32) -> Vec<Command> {
        self.time += dt;
        let way = (input.axis(Key::Left, Key::Right) + input.left_stick().x).clamp(-1.0, 1.0);
        let hero = &mut self.hero;
        hero.velocity = vec2(way * SPEED, hero.velocity.y - GRAVITY * dt);
        if input.pressed(Key::Space) && hero.on_ground() {
            hero.velocity.y = JUMP;
        }
        results.colliders().move_and_slide_2d(hero, dt);
        hero.pos.x = hero.pos.x.clamp(6.0 - VIEW.x / 2.0, VIEW.x / 2.0 - 6.0);
        if way != 0.0 {
            self.faces_left = way < 0.0;
        }

        if hero.pos.distance(self.coin) < 10.0 {
            self.score += 1;
            let (middle, size) = PLATFORMS[self.rng.below(PLATFORMS.len())];
            self.coin = middle + vec2(self.rng.range(-0.4..0.4) * size.x, size.y / 2.0 + 10.0);
        }
        if input.pressed(Key::Escape) { vec![Command::Quit] } else { vec![] }
    }

    fn view(&self) -> Scene {
        let hill = |(x, radius): (f32, f32)| {
            Sprite::circle(Id::NONE, radius)
                .with_pos(vec2(x, -90.0))
                .with_tint(Color::hex(0x88bcd8))
        };
        let platform = |(middle, size): (Vec2, Vec2)| {
            let look = Sprite::rectangle(Id::NONE, size).with_corner_radius(3.0);
            Group::new(Id::NONE)
                .with_pos_2d(middle)
                .with(look.with_tint(Color::hex(0x58a058)))
                .with(Collider2d::new(Id::NONE, Shape2d::rectangle(size)).with_one_way(true))
        };
        // Each coin has an id of its own, or the new one would glide over from the old one's place.
        let coin = Sprite::circle(Id::new("coin", self.score), 4.0)
            .with_pos(self.coin + Vec2::Y * sin(self.time * 5.0))
            .with_tint(Color::hex(0xffc838));
        let hero = Sprite::new(Id::new("hero", 0), Image::named("hero.png"))
            .with_pos(self.hero.pos)
            .with_flip(self.faces_left, false);
        let score = Ui::text(format!("Coins: {}", self.score)).with_font_size(28.0);
        let jump = Ui::touch_button("Jump", Key::Space);
        Scene::new(Camera2d::default().with_view_size(VIEW).with_smooth(false))
            .with_clear_color(Color::hex(0x68a8e0))
            .with_all([(-110.0, 70.0), (10.0, 55.0), (130.0, 90.0)].map(hill))
            .with_all(PLATFORMS.map(platform))
            .with_all([coin, hero])
            .with_ui(score.with_anchor(Anchor::Top).with_margin(0.0, 16.0))
            // These two show only on a touch screen.
            .with_ui(Ui::left_touch_stick().with_anchor(Anchor::BottomLeft).with_margin(32.0, 32.0))
            .with_ui(jump.with_anchor(Anchor::BottomRight).with_margin(48.0, 48.0))
    }
}

#[cfg(test)]
mod tests {
    use kineo::testing::Harness;

    use super::*;

    #[test]
    fn running_into_the_coin_scores() {
        let mut run = Harness::<Model>::new(Config::default());
        run.play("hold Right for 0.5s").unwrap();
        assert_eq!(run.model().score, 1);
        assert_eq!(run.warnings(), []);
    }
}
