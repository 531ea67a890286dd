//! A Character among Colliders: a ramp, stairs, a lift, a turntable and a plank to jump through. A
//! contact Query collects the coins, and a cast keeps the camera out of the walls.

use kineo::math::sin;
use kineo::prelude::*;
use serde::{Deserialize, Serialize};

const HERO: Id = Id::new("hero", 0);
const START: Vec3 = vec3(0.0, 1.0, 3.0);
const TABLE_SPIN: f32 = 0.8;

#[derive(Clone, Serialize, Deserialize)]
struct Walker {
    yard: Shared,
    hero: Character,
    coins: Vec<(Id, Vec3)>,
    eye: Vec3,
    time: f32,
    outlines: bool,
}

/// A box that is seen and collides.
fn block(pos: Vec3, size: Vec3, color: u32) -> Group {
    Group::new(Id::NONE)
        .with_pos(pos)
        .with(Draw::new(Id::NONE, Mesh::CUBE).with_scale(size).with_tint(Color::hex(color)))
        .with(Collider::new(Id::NONE, Shape::cuboid(size)))
}

fn yard() -> Shared {
    let stairs = (1..=8).map(|count| {
        let height = count as f32 * 0.25;
        block(vec3(1.0, height / 2.0, 0.7 - count as f32 * 0.4), vec3(2.0, height, 0.4), 0xe8d8b0)
    });
    let plank = vec3(2.4, 0.12, 1.6);
    let plank = Group::new(Id::NONE)
        .with_pos(vec3(-5.5, 1.9, 1.5))
        .with(Draw::new(Id::NONE, Mesh::CUBE).with_scale(plank).with_tint(Color::hex(0xa06838)))
        .with(Collider::new(Id::NONE, Shape::cuboid(plank)).with_one_way(true));
    Shared::new(
        stairs.chain([
            block(vec3(0.0, -0.5, 0.0), vec3(18.0, 1.0, 14.0), 0x68a058),
            block(vec3(-0.5, 1.0, -4.2), vec3(7.0, 2.0, 3.0), 0xc8b890),
            block(vec3(-2.0, 0.79, -0.8), vec3(2.0, 0.3, 4.4), 0xd08850)
                .with_rot(Quat::from_rotation_x(0.5)),
            plank,
        ]),
    )
}

fn lift_at(time: f32) -> Vec3 {
    vec3(4.2, 1.9 + 1.8 * sin(time), -4.2)
}

impl Game for Walker {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("walker")
    }

    fn init(_: &Config) -> (Self, Vec<Command>) {
        let places = [
            vec3(-2.0, 2.8, -4.2),
            vec3(4.2, 5.0, -4.2),
            vec3(-5.5, 2.8, 1.5),
            vec3(6.6, 1.0, 2.0),
        ];
        let coins = (0..).zip(places).map(|(index, pos)| (Id::new("coin", index), pos)).collect();
        let hero = Character::new(HERO, Shape::capsule(0.4, 1.6)).with_pos(START);
        (
            Walker {
                yard: yard(),
                hero,
                coins,
                eye: START + vec3(0.0, 5.0, 9.0),
                time: 0.0,
                outlines: false,
            },
            vec![],
        )
    }

    fn step(&mut self, input: &Input, results: &QueryResults, dt: f32) -> Vec<Command> {
        let (hero, colliders) = (&mut self.hero, results.colliders());
        let way = vec3(input.axis(Key::Left, Key::Right), 0.0, input.axis(Key::Up, Key::Down));
        let run = hero.velocity.with_y(0.0).move_towards(way.normalize_or_zero() * 5.0, 40.0 * dt);
        hero.velocity = run.with_y(hero.velocity.y - 24.0 * dt);
        if input.pressed(Key::Space) && hero.on_ground() {
            hero.velocity = run.with_y(10.5) + hero.platform_velocity();
        }
        if input.pressed(Key::S) {
            hero.drop_through();
        }
        colliders.move_and_slide(hero, dt);
        if hero.pos.y < -20.0 || hero.crushed() {
            (hero.pos, hero.velocity) = (START, Vec3::ZERO);
        }

        let (head, back) = (hero.pos + Vec3::Y * 0.5, vec3(0.0, 4.5, 9.0));
        let boom = Query::cast(Shape::sphere(0.25), head, back, back.length()).with_owner(HERO);
        let length = colliders.hit(&boom).map_or(back.length(), |hit| hit.distance);
        self.eye = self.eye.lerp(head + back.normalize() * length, 10.0 * dt);

        let is_taken = |coin| results.contacts().iter().any(|it| it.other(HERO) == Some(coin));
        self.coins.retain(|(coin, _)| !is_taken(*coin));
        self.time += dt;
        self.outlines ^= input.pressed(Key::C);
        if input.pressed(Key::Escape) { vec![Command::Quit] } else { vec![] }
    }

    fn view(&self) -> Scene {
        // Its velocity is that of the coming step, of which there are 120 a second.
        let rise = (lift_at(self.time + 1.0 / 120.0) - lift_at(self.time)) * 120.0;
        let lift = Group::new(1).with_pos(lift_at(self.time)).with_velocity(rise);
        let table = Group::new(2)
            .with_pos(vec3(5.2, 0.15, 2.0))
            .with_rot(Quat::from_rotation_y(self.time * TABLE_SPIN))
            .with_spin(Vec3::Y * TABLE_SPIN);
        let coins = self.coins.iter().map(|&(id, pos)| {
            let gold = Draw::new(id, Mesh::SPHERE).with_tint(Color::hex(0xffc820));
            Group::new(id)
                .with_pos(pos)
                .with(gold.with_scale(Vec3::splat(0.5)))
                .with(Collider::new(id, Shape::sphere(0.35)).with_sensor(true))
        });
        let hero = Draw::new(HERO, Mesh::CAPSULE).with_tint(Color::hex(0xe04848));
        let sky = Sky::gradient(Color::hex(0x4888e0), Color::hex(0xc8e0f8), Color::hex(0x90a8c0));
        let help = format!(
            "Coins left: {}\nArrows: run   Space: jump   S: drop through   C: outlines",
            self.coins.len()
        );
        Scene::new(Camera::look_at(self.eye, self.hero.pos + Vec3::Y * 0.5))
            .with_sky(sky.with_light(0.7))
            .with(Light::sun(vec3(-1.5, -3.0, -1.0), Color::gray(2.5)))
            .with(self.yard.clone())
            .with(lift.with(block(Vec3::ZERO, vec3(2.2, 0.2, 2.2), 0x4878d0)))
            .with(table.with(block(Vec3::ZERO, vec3(4.0, 0.3, 2.4), 0x9060c0)))
            .with_all(coins)
            .with(hero.with_pos(self.hero.pos).with_scale(Vec3::splat(1.6)))
            .with(self.hero.collider())
            .with_query(Query::contacts(HERO))
            .with_debug(self.outlines.then_some(DebugView::Colliders))
            .with_ui(Ui::text(help).with_margin(16.0, 12.0).with_anchor(Anchor::BottomLeft))
    }
}

fn main() -> std::process::ExitCode {
    kineo::run::<Walker>()
}
