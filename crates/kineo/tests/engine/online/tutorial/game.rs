//! Run, jump and collect coins. Change anything here while `kineo dev` is running.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

kineo::reloadable!(Model);

const SPEED: f32 = 6.0;
const JUMP: f32 = 9.0;
const GRAVITY: f32 = 24.0;
/// How far from the middle the hero and the coins can be.
const REACH: f32 = 5.5;

/// All that the game remembers. It lives on when the code is reloaded.
#[derive(Clone, Serialize, Deserialize)]
pub struct Model(Online<Race>);

#[derive(Clone, Serialize, Deserialize)]
struct Race(Vec<Runner>);

#[derive(Clone, Serialize, Deserialize)]
struct Runner {
    hero: Vec3,
    motion: Motion,
    coin: Vec3,
    score: u32,
    time: f32,
    rng: Rng,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Motion {
    Standing,
    Jumping { rise: f32 },
}

impl Game for Model {
    // Players' saves are kept under this name, so never change it.
    const SAVE_FOLDER: Option<&str> = Some("{{saves}}");

    fn launch(_: &Config) -> Launch {
        Launch::default().with_title(env!("CARGO_PKG_NAME"))
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        let runner = Runner {
            hero: Vec3::ZERO,
            motion: Motion::Standing,
            coin: vec3(3.0, 0.0, 0.0),
            score: 0,
            time: 0.0,
            rng: Rng::new(config.seed()),
        };
        let model = Model(Online::new(Race(vec![runner; 8])));
        (model, vec![Command::load("art", config.assets()), Command::join("coins")])
    }

    fn step(&mut self, input: &Input, results: &QueryResults, dt: f32) -> Vec<Command> {
        let keys = vec2(input.axis(Key::Left, Key::Right), input.axis(Key::Down, Key::Up));
        let way = (keys + input.left_stick()).clamp_length_max(1.0);
        let commands = self.0.step([(way, input.held(Key::Space))], input, results, dt);
        if input.pressed(Key::Escape) { vec![Command::Quit] } else { commands }
    }

    fn view(&self) -> Scene {
        let (Race(runners), me) = (self.0.state(), self.0.local_player(0).unwrap_or(0));
        let rivals = self.0.players().iter().map(|it| it.index()).filter(|it| *it != me);
        let ball = |i: usize| Draw::new(i, Mesh::SPHERE).with_pos(runners[i].hero + Vec3::Y * 0.5);
        runners[me].view().with_all(rivals.map(ball))
    }
}

impl Match for Race {
    type Controls = (Vec2, bool);

    fn step(&mut self, players: &Players<(Vec2, bool)>, _: &QueryResults, dt: f32) -> Vec<Command> {
        players.iter().for_each(|player| self.0[player.index()].step(player.controls(), dt));
        vec![]
    }
}

impl Runner {
    fn step(&mut self, (way, jumps): (Vec2, bool), dt: f32) {
        self.time += dt;
        self.hero += vec3(way.x, 0.0, -way.y) * SPEED * dt;
        self.motion = match self.motion {
            Motion::Standing if jumps => Motion::Jumping { rise: JUMP },
            Motion::Jumping { rise } if rise > 0.0 || self.hero.y > 0.0 => {
                self.hero.y += rise * dt;
                Motion::Jumping { rise: rise - GRAVITY * dt }
            }
            _ => Motion::Standing,
        };
        self.hero = self.hero.clamp(vec3(-REACH, 0.0, -REACH), Vec3::splat(REACH));

        if self.hero.distance(self.coin) < 0.9 {
            self.score += 1;
            let height = if self.rng.chance(0.3) { 1.6 } else { 0.0 };
            self.coin = vec3(self.rng.range(-REACH..REACH), height, self.rng.range(-REACH..REACH));
        }
    }

    fn view(&self) -> Scene {
        let sky = Sky::gradient(Color::hex(0x4888e0), Color::hex(0xc8e0f8), Color::hex(0x88b0d8));
        let floor = Draw::new(Id::NONE, Mesh::PLANE)
            .with_scale(Vec3::splat(12.0))
            .with_material(Material::default().with_texture(Image::named("floor.png")));
        let hero = Draw::new(Id::new("hero", 0), Mesh::SPHERE)
            .with_pos(self.hero + Vec3::Y * 0.5)
            .with_tint(Color::hex(0xe85c48));
        // Each coin has an id of its own, or the new one would glide over from the old one's place.
        let coin = Draw::new(Id::new("coin", self.score), Mesh::CYLINDER)
            .with_pos(self.coin + Vec3::Y * 0.6)
            .with_rot(Quat::from_rotation_y(self.time * 3.0) * Quat::from_rotation_x(1.57))
            .with_scale(vec3(0.8, 0.12, 0.8))
            .with_tint(Color::hex(0xffc838));
        let score = Ui::text(format!("Coins: {}", self.score)).with_font_size(28.0);
        let jump = Ui::touch_button("Jump", Key::Space);
        Scene::new(Camera::look_at(vec3(0.0, 7.5, 10.5), Vec3::Z))
            .with_sky(sky.with_light(0.6))
            .with(Light::sun(vec3(-1.0, -3.0, -1.0), Color::gray(2.6)))
            .with_all([floor, hero, coin])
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
        assert_eq!(run.model().0.state().0[0].score, 1);
    }
}

#[test]
fn both_see_the_second_player_score() {
    let mut net = kineo::testing::Network::<Model>::new(2, Config::default()).with_lag(0.1);
    net.play(["wait 5s", "wait 4s\nhold Right for 0.5s"]).unwrap();
    for peer in 0..2 {
        let Race(runners) = net.peer(peer).model().0.state();
        assert_eq!([runners[0].score, runners[1].score], [0, 1]);
    }
}
