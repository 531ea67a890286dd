//! Billboards, a text, a line, decals and an outline. A beam follows the pointer, and a click leaves a mark.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

const SHAPES: SpriteSheet = SpriteSheet::new(Image::named("shapes"), 64, 64, 2);
const CRATE: Id = Id::new("crate", 0);

#[derive(Clone, Serialize, Deserialize)]
struct Yard {
    turn: f32,
    /// What the pointer is on.
    aim: Option<Hit>,
    marks: Vec<Pose>,
}

/// A white fir, and a white ring.
fn shapes() -> ImageData {
    let texel = |at: u32| {
        let place = vec2((at % 64) as f32, (at / 128) as f32) / 32.0 - 1.0;
        let is_inside = match at % 128 < 64 {
            true => place.x.abs() < (place.y + 1.0) * 0.2 + (place.y + 1.0) % 0.5 * 0.5,
            false => (0.6..0.95).contains(&place.length()),
        };
        [255, 255, 255, 255 * u8::from(is_inside)]
    };
    ImageData::new(128, 64, (0..128 * 64).map(texel).collect())
}

impl Yard {
    fn camera(&self) -> Camera {
        Camera::look_at(Quat::from_rotation_y(self.turn) * vec3(0.0, 3.0, 6.5), Vec3::Y * 0.7)
    }
}

impl Game for Yard {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("marks")
    }

    fn init(_: &Config) -> (Self, Vec<Command>) {
        let first = Pose::new(vec3(0.5, 1.2, 0.7), Quat::from_rotation_x(-0.8));
        let load = Command::load("yard", [Asset::image("shapes", shapes())]);
        (Yard { turn: 0.4, aim: None, marks: vec![first] }, vec![load])
    }

    fn step(&mut self, input: &Input, results: &QueryResults, dt: f32) -> Vec<Command> {
        self.turn += input.axis(Key::Left, Key::Right) * dt;
        let ray = self.camera().ray(input.pointer(), input.window_size());
        self.aim = results.colliders().hit(&Query::ray(ray.origin, ray.dir, 100.0));
        if let Some(aim) = self.aim.filter(|_| input.pressed(MouseButton::Left)) {
            self.marks.push(Pose::new(aim.point, Quat::from_rotation_arc(Vec3::Z, aim.normal)));
        }
        if input.pressed(Key::Escape) { vec![Command::Quit] } else { vec![] }
    }

    fn view(&self) -> Scene {
        let (ground, size) = (vec3(16.0, 0.1, 16.0), Vec3::splat(1.4));
        let is_chosen = self.aim.is_some_and(|aim| aim.id == CRATE);
        let outline = Outline::new(if is_chosen { Color::hex(0xffe040) } else { Color::WHITE });
        let block = Draw::new(CRATE, Mesh::CUBE).with_scale(size).with_tint(Color::hex(0xb07840));
        let label = Draw::text(1, format!("Marks: {}", self.marks.len()))
            .with_text_outline(0.08, Color::BLACK)
            .with_pos(Vec3::Y * 1.3)
            .with_scale(Vec3::splat(0.45))
            .with_billboard(Billboard::Flat);
        let firs = (0..12).map(|at| {
            let pos = Quat::from_rotation_y(at as f32 * 0.524) * vec3(0.0, 1.5, 7.5);
            let fir = SHAPES.draw(Id::NONE, 0).with_pos(pos).with_scale(Vec3::splat(3.0));
            fir.with_tint(Color::hex(0x307040)).with_billboard(Billboard::Upright)
        });
        let ring = Material::default().with_region(SHAPES.region(1));
        let marks = self.marks.iter().map(|pose| {
            let mark = Draw::decal(Id::NONE, SHAPES.image()).with_material(ring);
            mark.with_pose(*pose).with_tint(Color::hex(0x2050ff))
        });
        let end = self.aim.map_or(Vec3::Y, |aim| aim.point);
        let beam = Draw::polyline(2, [vec3(-3.0, 0.0, 1.0), vec3(-3.0, 2.5, 1.0), end], 0.04);
        Scene::new(self.camera())
            .with_clear_color(Color::hex(0x90b8e0))
            .with(Light::ambient(Color::gray(0.4)))
            .with(Light::sun(vec3(-1.0, -2.0, -1.5), Color::gray(2.0)))
            .with(Draw::new(3, Mesh::CUBE).with_scale(ground).with_tint(Color::hex(0x90a870)))
            .with(Collider::new(1, Shape::cuboid(ground)))
            .with(
                Group::new(1)
                    .with_pos(Vec3::Y * 0.7)
                    .with_all([block.with_outline(outline.with_width(3.0)), label])
                    .with(Collider::new(CRATE, Shape::cuboid(size))),
            )
            .with_all(firs.chain(marks))
            .with(beam.with_tint(Color::rgb(1.0, 0.05, 0.05)))
            .with_ui(Ui::text("Click: mark   Left/Right: turn   Esc: quit").with_margin(16.0, 12.0))
    }
}

fn main() -> std::process::ExitCode {
    kineo::run::<Yard>()
}
