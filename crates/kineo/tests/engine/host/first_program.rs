//! The programs that fix the shape of the API.

use kineo::prelude::*;
use kineo::testing::{Frame, render};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)] // all that Game asks of a Model
struct Spinner {
    angle: f32,
}

impl Game for Spinner {
    // `launch` and `loaded(&mut self, pack: &str, manifest: &Manifest)` have defaults.
    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("spinner")
    }

    fn init(_: &Config) -> (Self, Vec<Command>) {
        (Self { angle: 0.0 }, vec![Command::load("level", ["fox.glb"])])
    }

    fn step(&mut self, input: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        if input.held(Key::Space) {
            self.angle += dt;
        }
        if input.pressed(Key::Escape) { vec![Command::Quit] } else { vec![] }
    }

    fn view(&self) -> Scene {
        let moon = Draw::new(2, Mesh::SPHERE)
            .with_pos(vec3(2.0, 0.0, 0.0))
            .with_tint(Color::rgb(1.0, 0.2, 0.1));
        Scene::new(Camera::look_at(vec3(0.0, 2.0, 6.0), Vec3::ZERO))
            .with(Light::ambient(Color::gray(0.2)))
            .with(Light::sun(vec3(-1.0, -2.0, -1.0), Color::gray(3.0)))
            .with(Draw::new(1, Mesh::named("fox.glb")).with_scale(Vec3::splat(0.01)))
            .with(Group::new(1).with_rot(Quat::from_rotation_y(self.angle)).with(moon))
    }
}

#[allow(dead_code)]
fn main() -> std::process::ExitCode {
    kineo::run::<Spinner>()
}

#[test]
fn space_turns_the_moon() {
    let mut run = kineo::testing::Harness::<Spinner>::new(Config::default().with_seed(7));
    run.step(Input::default().with_held(Key::Space));
    assert_eq!(run.model().angle, 1.0 / 120.0);
    assert!(matches!(run.scene().nodes[..], [Node::Light(_), Node::Light(_), Node::Draw(_), ..]));
    assert!(run.frame(0.5).draw(2).unwrap().pos.z < 0.0); // world space, between the two steps
}

#[test]
fn scenes_are_testable_without_a_game() {
    let rocks = Shared::new(
        (0..100).map(|i| Draw::new(Id::NONE, Mesh::CUBE).with_pos(vec3(i as f32, 0.0, 50.0))),
    );
    let at = |x: f32| {
        Scene::new(Camera::look_at(vec3(0.0, 0.0, 5.0), Vec3::ZERO))
            .with(Light::directional(Vec3::NEG_Z, Color::WHITE))
            .with(Light::point(vec3(0.0, 2.0, 2.0), Color::WHITE, 10.0))
            .with(rocks.clone())
            .with_all([Draw::new(1, Mesh::CUBE).with_pos(Vec3::X * x)])
    };
    let frame = Frame::between(&at(0.0), &at(1.0), 0.25); // no GPU
    assert_eq!(frame.draw(1).unwrap().pos.x, 0.25); // also rot, scale, tint, mesh
    assert_eq!(frame.views()[0].opaque().len(), 1); // also blended, point_lights, spot_lights
    assert!(frame.warnings().is_empty());

    let picture = render(&at(0.0), 64, 64).unwrap(); // a Harness has screenshot(width, height)
    assert!(picture.pixel(32, 32)[0] > 100); // sRGB, [u8; 4]
}

#[test]
fn a_graph_is_a_value() -> Result<(), Box<dyn std::error::Error>> {
    let mut graph = Graph::new(7);
    let fleet = graph.create(Entity::named("fleet").with_container(ContainerKind::Array));
    let ship = graph.create(
        Entity::named("ship")
            .with_part(Part::Scaled(Vec3::splat(2.0)))
            .with_part(Part::Located(Vec3::X)),
    );
    graph.enter(ship, fleet)?;
    graph.enter(fleet, graph.root())?;
    graph.rename(ship, "flagship")?;
    assert_eq!(graph.node("flagship"), Some(ship));
    assert_eq!(graph.children(fleet).count(), 1);
    assert_eq!(graph.world_matrix(ship).unwrap().transform_point3(Vec3::X), vec3(3.0, 0.0, 0.0));

    let text = graph.to_json()?;
    assert_eq!(Graph::from_json(&text)?.to_json()?, text);
    graph.leave(ship, fleet)?;
    assert!(Transform2d::default().with_rotation(90.0).right().abs_diff_eq(vec2(0.0, -1.0), 1e-6));
    Ok(())
}
