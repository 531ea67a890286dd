//! A game with a Custom node, whose value is in the Model and whose state is the host's.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

kineo::reloadable!(Model);
kineo::register_custom!(Beacon);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Beacon {
    size: f32,
}

#[derive(Default)]
struct Glow {
    frames: u8,
}

impl Custom for Beacon {
    const NAME: &'static str = "test.Beacon";

    fn visible_update(&self, update: &mut Update) {
        update.state::<Glow>().frames = 1;
    }

    fn render(&self, rendering: &mut Rendering) {
        let cube = Draw::new(Id::NONE, Mesh::CUBE).with_scale(Vec3::splat(self.size));
        let unlit = Material::default().with_unlit(true);
        rendering.draw(cube.with_material(unlit).with_tint(Color::hex(0xff0000)));
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Model {
    beacon: Shared,
    taps: u32,
}

impl Game for Model {
    fn init(_: &Config) -> (Self, Vec<Command>) {
        let beacon = Shared::new([CustomNode::new(1, Beacon { size: 2.0 })]);
        (Model { beacon, taps: 0 }, vec![])
    }

    fn step(&mut self, input: &Input, _: &QueryResults, _: f32) -> Vec<Command> {
        if input.pressed(Key::P) {
            self.taps += 1;
            println!("{} {:?}", self.taps, self.beacon.nodes()[0].cast::<Beacon>().unwrap());
        }
        vec![]
    }

    fn view(&self) -> Scene {
        Scene::default().with_tone_map(ToneMap::None).with(self.beacon.clone())
    }
}
