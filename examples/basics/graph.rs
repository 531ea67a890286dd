//! A Graph: planets and moons as entities. Space hands a moon to the next planet, and S adds one.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

/// Turns its entity about its container.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Orbit {
    rate: f32,
}

impl Behaviour for Orbit {
    const NAME: &'static str = "orrery.Orbit";

    fn step(&mut self, step: &mut Step) {
        let turn = self.rate * step.dt();
        if let [.., Part::AxisRotated { angle, .. }] = step.parts_mut() {
            *angle += turn;
        }
    }
}

register_behaviour!(Orbit);

/// It is scaled, set off from its container, and turned. Its children inherit all three.
fn body(name: &str, size: f32, distance: f32, color: u32) -> Entity {
    Entity::named(name)
        .with_part(Part::Scaled(Vec3::splat(size)))
        .with_part(Part::Pivoted(Vec3::X * distance))
        .with_part(Part::AxisRotated { axis: Vec3::Y, angle: distance * 2.0 })
        .with(MeshBehaviour::new("kineo:sphere").with_tint(Color::hex(color)))
        .with(Orbit { rate: 2.0 / distance })
}

#[derive(Clone, Serialize, Deserialize)]
struct Orrery {
    graph: Graph,
    planets: Vec<Handle>,
}

impl Orrery {
    fn new(seed: u64) -> Result<Orrery, GraphError> {
        let glow = kineo::MaterialSettings::default().with_emissive(Color::rgb(4.0, 2.4, 0.6));
        let sun = Entity::named("sun")
            .with(MeshBehaviour::new("kineo:sphere").with_material(glow))
            .with(LightBehaviour::default().with_color(Color::gray(60.0)).with_range(30.0));
        let mut graph = Graph::from_root(seed, sun);
        let planets = [body("red", 0.7, 2.5, 0xe85a4f), body("blue", 1.0, 5.0, 0x4f8fe8)];
        let planets = planets.map(|planet| graph.spawn(planet, graph.root()));
        let mut orrery = Orrery { planets: planets.into_iter().collect::<Result<_, _>>()?, graph };
        orrery.add_moon().map(|_| orrery)
    }

    /// The copies are named `moon`, `moon#2` and so on.
    fn add_moon(&mut self) -> Result<Handle, GraphError> {
        let distance = 1.0 + 0.15 * self.graph.children(self.planets[1]).len() as f32;
        let prefab = Graph::from_root(0, body("moon", 0.25, distance, 0xdddddd));
        self.graph.instantiate(&prefab, self.planets[1])
    }
}

impl Game for Orrery {
    fn init(config: &Config) -> (Self, Vec<Command>) {
        (Orrery::new(config.seed()).expect("no name is used twice"), vec![])
    }

    fn step(&mut self, input: &Input, results: &QueryResults, dt: f32) -> Vec<Command> {
        if let Some(moon) = self.graph.node("moon").filter(|_| input.pressed(Key::Space)) {
            let other = usize::from(self.graph.contains(self.planets[0], moon));
            self.graph.transfer(moon, self.planets[other]).expect("no planet refuses a moon");
        }
        if input.pressed(Key::S) {
            self.add_moon().expect("no planet refuses a moon");
        }
        let mut commands = self.graph.step(input, results, dt);
        commands.extend(input.pressed(Key::Escape).then_some(Command::Quit));
        commands
    }

    fn view(&self) -> Scene {
        let floor = Draw::new(Id::NONE, Mesh::PLANE)
            .with_pos(Vec3::Y * -2.0)
            .with_scale(Vec3::splat(200.0));
        Scene::new(Camera::look_at(vec3(0.0, 6.0, 10.0), Vec3::ZERO))
            .with(floor.with_tint(Color::hex(0x6058b0)))
            .with(Light::ambient(Color::gray(0.3)))
            .with_all(self.graph.nodes())
            .with_ui(
                Ui::text("Space: pass the first moon on   S: add a moon").with_margin(12.0, 12.0),
            )
    }
}

fn main() -> std::process::ExitCode {
    kineo::run::<Orrery>()
}
