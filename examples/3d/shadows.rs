//! Shadows from the Sun, a Spot and a Point. A cut-out material cuts its shadow too.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

const SWITCHES: [(Key, &str); 4] = [
    (Key::Digit1, "sun"),
    (Key::Digit2, "spot"),
    (Key::Digit3, "point"),
    (Key::Digit4, "point in hemispheres"),
];

#[derive(Clone, Serialize, Deserialize)]
struct Shadows {
    time: f32,
    on: [bool; 4],
}

/// Five by five round holes.
fn lattice() -> ImageData {
    let texel = |at: u32| {
        let from_hole = vec2((at % 32) as f32, (at / 160 % 32) as f32) - 15.5;
        [255, 255, 255, ((from_hole.length() - 11.5) * 128.0) as u8]
    };
    ImageData::new(160, 160, (0..160 * 160).map(texel).collect())
}

impl Game for Shadows {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("shadows")
    }

    fn init(_: &Config) -> (Self, Vec<Command>) {
        let load = Command::load("yard", [Asset::image("lattice", lattice())]);
        (Shadows { time: 0.0, on: [true, true, true, false] }, vec![load])
    }

    fn step(&mut self, input: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        self.time += dt;
        for (on, (key, _)) in self.on.iter_mut().zip(SWITCHES) {
            *on ^= input.pressed(key);
        }
        if input.pressed(Key::Escape) { vec![Command::Quit] } else { vec![] }
    }

    fn view(&self) -> Scene {
        let [sun, spot, point, paraboloid] = self.on;
        let shape = |mesh, pos| Draw::new(Id::NONE, mesh).with_pos(pos);
        let turned = |angle: f32| Quat::from_rotation_y(angle);

        let cut_out = Material::default()
            .with_texture(Image::named("lattice"))
            .with_alpha_mode(AlphaMode::Mask(0.5))
            .with_double_sided(true);
        let screen = shape(Mesh::QUAD, vec3(-0.8, 1.3, -2.6))
            .with_scale(Vec3::splat(2.6))
            .with_tint(Color::hex(0xe0a060))
            .with_material(cut_out);

        let cube = Group::new(1).with_pos(vec3(-3.2, 1.1, 1.0)).with_rot(turned(self.time));
        let beam = Light::spot(vec3(-5.0, 5.0, 2.0), vec3(2.0, -4.5, -1.0), Color::WHITE, 12.0)
            .with_color(Color::rgb(30.0, 60.0, 110.0))
            .with_cone(0.3, 0.38);

        let hearth = vec3(3.0, 0.0, 0.8);
        let posts = (0..7).map(|at| {
            shape(Mesh::CAPSULE, hearth + turned(at as f32 * 0.9) * vec3(1.3, 0.5, 0.0))
                .with_scale(vec3(0.6, 1.0, 0.6))
        });
        let (flame, fire) = (vec3(0.4, 1.2, 0.0), Color::rgb(20.0, 9.0, 2.5));
        // A bulb that cast a shadow would shut its own Light in.
        let bulb = shape(Mesh::SPHERE, flame)
            .with_scale(Vec3::splat(0.2))
            .with_material(Material::default().with_emissive(fire))
            .with_shadow(false);
        let lamp = Group::new(2)
            .with_pos(hearth)
            .with_rot(turned(self.time))
            .with(Light::point(flame, fire, 7.0).with_shadow(true).with_paraboloid(paraboloid))
            .with(bulb);

        let switches = (1..).zip(SWITCHES).zip(self.on).map(|((digit, (_, name)), on)| {
            let color = Color::gray(if on { 1.0 } else { 0.3 });
            Ui::text(format!("{digit}: {name}")).with_text_color(color)
        });
        let help = Ui::row().with_gap(20.0).with_all(switches).with(Ui::text("Esc: quit"));
        let floor = shape(Mesh::PLANE, Vec3::ZERO).with_scale(Vec3::splat(60.0));
        Scene::new(Camera::look_at(vec3(0.0, 5.5, 7.0), Vec3::ZERO).with_fov_y(0.9))
            .with_quality(Quality::default().with_shadow_distance(25.0))
            .with(Light::ambient(Color::rgb(0.06, 0.07, 0.1)))
            .with_all(sun.then(|| Light::sun(vec3(0.25, -0.7, 0.8), Color::gray(1.1))))
            .with_all(spot.then(|| beam.with_shadow(true)))
            .with_all(point.then_some(lamp))
            .with(floor.with_tint(Color::gray(0.5)).with_shadow(false))
            .with(screen)
            .with(cube.with(Draw::default().with_rot(Quat::from_rotation_x(0.6))))
            .with_all(posts)
            .with_ui(help.with_margin(16.0, 12.0))
    }
}

fn main() -> std::process::ExitCode {
    kineo::run::<Shadows>()
}
