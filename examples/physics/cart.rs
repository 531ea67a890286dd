//! Physics in 2D: a cart with sprung wheels, a hill, a bridge of hinged planks and a tower to knock down.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

const HULL: Vec2 = vec2(90.0, 22.0);
const PLANK: Vec2 = vec2(40.0, 8.0);
const BRICK: Vec2 = vec2(24.0, 24.0);
/// The ground from left to right, with a gap for the bridge.
const GROUND: [[(f32, f32); 2]; 6] = [
    [(-600.0, 300.0), (-400.0, 0.0)],
    [(-400.0, 0.0), (100.0, 0.0)],
    [(100.0, 0.0), (300.0, 50.0)],
    [(300.0, 50.0), (400.0, 50.0)],
    [(720.0, 50.0), (1400.0, 50.0)],
    [(1400.0, 50.0), (1600.0, 350.0)],
];

#[derive(Clone, Serialize, Deserialize)]
struct Cart {
    physics: Physics2d,
    ground: Shared,
}

fn ground() -> Shared {
    Shared::new(GROUND.iter().flat_map(|ends| {
        let [from, to] = ends.map(Vec2::from);
        let below = (to - from).normalize().perp() * -20.0;
        let shape = Shape2d::polygon([from, to, to + below * 2.0, from + below * 2.0]);
        let turf =
            Sprite::line(Id::NONE, from + below, to + below, 40.0).with_tint(Color::hex(0x58a040));
        [Node::from(Collider2d::new(Id::NONE, shape)), turf.into()]
    }))
}

fn bodies() -> Physics2d {
    let mut physics = Physics2d::default();
    let wheel = |x: f32| Wheel2d::new(vec2(x, -16.0), 14.0).with_drive(4000.0);
    let cart = RigidBody2d::new("cart", Shape2d::rectangle(HULL)).with_pos(vec2(0.0, 60.0));
    physics.insert(
        cart.with_mass(20.0).with_damping(0.6).with_wheel(wheel(-34.0)).with_wheel(wheel(34.0)),
    );
    for at in 0..=8 {
        let (id, end) = (Id::new("plank", at), vec2(400.0 + PLANK.x * at as f32, 46.0));
        let before = at.checked_sub(1).map_or(Id::NONE, |at| Id::new("plank", at));
        if at < 8 {
            let plank = RigidBody2d::new(id, Shape2d::rectangle(PLANK)).with_mass(3.0);
            physics.insert(plank.with_pos(end + Vec2::X * PLANK.x / 2.0));
        }
        physics.insert_joint(Joint2d::hinge(id, if at < 8 { id } else { Id::NONE }, before, end));
    }
    for at in 0..16 {
        let pos = vec2(1000.0 + (at % 2) as f32 * 26.0, 62.0 + (at / 2) as f32 * BRICK.y);
        physics.insert(
            RigidBody2d::new(Id::new("brick", at), Shape2d::rectangle(BRICK)).with_pos(pos),
        );
    }
    physics
}

impl Game for Cart {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("cart")
    }

    fn init(_: &Config) -> (Self, Vec<Command>) {
        (Cart { physics: bodies(), ground: ground() }, vec![])
    }

    fn step(&mut self, input: &Input, results: &QueryResults, dt: f32) -> Vec<Command> {
        match self
            .physics
            .body_mut("cart")
            .filter(|cart| cart.pos().y > -500.0 && !input.pressed(Key::R))
        {
            Some(cart) => cart.drive(input.axis(Key::Left, Key::Right), input.value(Key::Space)),
            None => self.physics = bodies(),
        }
        self.physics.step(results.colliders(), dt);
        if input.pressed(Key::Escape) { vec![Command::Quit] } else { vec![] }
    }

    fn view(&self) -> Scene {
        let bodies = self.physics.bodies().map(|body| {
            let (size, color) = match ["plank", "brick"].map(|family| body.id().index_in(family)) {
                [Some(_), _] => (PLANK, 0xa87038),
                [_, Some(at)] => (BRICK, [0xd8b070, 0xc08848, 0xb07040][at as usize % 3]),
                _ => (HULL, 0xe04848),
            };
            let wheels = body.wheels().zip(0_u32..).map(|(wheel, at)| {
                let tyre = Sprite::circle(Id::NONE, wheel.radius()).with_tint(Color::gray(0.03));
                let place = Group::new(Id::new("wheel", at)).with_pos_2d(wheel.pos());
                place
                    .with_rotation_2d(wheel.rotation())
                    .with(tyre)
                    .with(Sprite::rectangle(Id::NONE, vec2(20.0, 4.0)))
            });
            let place =
                Group::new(body.id()).with_pos_2d(body.pos()).with_rotation_2d(body.rotation());
            place
                .with(Sprite::rectangle(Id::NONE, size).with_tint(Color::hex(color)))
                .with_all(wheels)
        });
        let center =
            self.physics.body("cart").map_or(Vec2::ZERO, RigidBody2d::pos) + Vec2::X * 90.0;
        let help = "Left, Right: drive   Space: brake   R: start again";
        Scene::new(Camera2d::new(center).with_view_size(vec2(960.0, 540.0)))
            .with_clear_color(Color::hex(0x78a8d8))
            .with(self.ground.clone())
            .with_all(bodies)
            .with_ui(Ui::text(help).with_margin(16.0, 12.0).with_anchor(Anchor::BottomLeft))
    }
}

fn main() -> std::process::ExitCode {
    kineo::run::<Cart>()
}
