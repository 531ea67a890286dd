//! Each screen effect, on a key of its own. `assets/scan.wgsl` is the game's own.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

const SWITCHES: [(Key, &str); 6] = [
    (Key::Digit1, "1: ambient occlusion"),
    (Key::Digit2, "2: depth of field"),
    (Key::Digit3, "3: FXAA"),
    (Key::Digit4, "4: colour grading"),
    (Key::Digit5, "5: vignette"),
    (Key::Digit6, "6: scan"),
];

#[derive(Clone, Serialize, Deserialize)]
struct Yard {
    on: [bool; 6],
    focus: f32,
}

/// A lookup table with cool shadows and warm highlights. An artist would export a `.cube` file.
fn evening() -> ImageData {
    let texel = |at: u32| {
        let color = vec3((at % 16) as f32, (at / 256) as f32, (at / 16 % 16) as f32) / 15.0;
        let warmth = color.element_sum() / 1.5 - 1.0;
        (color + vec3(0.12, 0.02, -0.14) * warmth)
            .extend(1.0)
            .to_array()
            .map(|it| (it * 255.0) as u8)
    };
    ImageData::new(256, 16, (0..256 * 16).map(texel).collect())
}

impl Game for Yard {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("effects").with_msaa(1)
    }

    fn init(_: &Config) -> (Self, Vec<Command>) {
        let assets = [Asset::image("evening", evening()), "scan.wgsl".into()];
        let yard = Yard { on: [true, true, true, true, true, false], focus: 7.0 };
        (yard, vec![Command::load("effects", assets)])
    }

    fn step(&mut self, input: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        for (on, (key, _)) in self.on.iter_mut().zip(SWITCHES) {
            *on ^= input.pressed(key);
        }
        self.focus = (self.focus + input.axis(Key::Down, Key::Up) * 6.0 * dt).clamp(2.0, 25.0);
        if input.pressed(Key::Escape) { vec![Command::Quit] } else { vec![] }
    }

    fn view(&self) -> Scene {
        let things = (0..63).map(|at| {
            let size = 0.7 + (at * 5 % 8) as f32 * 0.12;
            Draw::new(Id::NONE, [Mesh::CUBE, Mesh::SPHERE, Mesh::CYLINDER][at % 3])
                .with_pos(vec3(
                    (at % 7) as f32 * 1.7 - 5.1,
                    size / 2.0,
                    3.4 - (at / 7) as f32 * 2.2,
                ))
                .with_rot(Quat::from_rotation_y(at as f32))
                .with_scale(Vec3::splat(size))
                .with_tint(Color::hex([0xe8e2d6, 0xd9694a, 0x5b93b8, 0xe8e2d6][at % 4]))
        });
        let floor = Draw::new(Id::NONE, Mesh::PLANE).with_scale(Vec3::splat(200.0));
        let sky = Sky::gradient(Color::hex(0xb4cdf0), Color::hex(0xf0f0f0), Color::hex(0xa09890));
        let scan =
            ScreenEffect::new(Shader::named("scan.wgsl")).with_params([vec4(0.1, 0.9, 1.2, 0.0)]);
        let label = |(on, (_, name)): (bool, (Key, &str))| {
            Ui::text(name).with_text_color(if on { Color::WHITE } else { Color::gray(0.3) })
        };
        let help = Ui::column().with_all(self.on.into_iter().zip(SWITCHES).map(label));
        let help = help.with(Ui::text("Up/Down: focus")).with_padding(10.0, 8.0);

        let [occlusion, blur, fxaa, grading, vignette, scanning] = self.on;
        Scene::new(Camera::look_at(vec3(1.5, 2.8, 7.5), vec3(0.0, 0.2, 0.0)).with_fov_y(0.75))
            .with_ambient_occlusion(occlusion.then(AmbientOcclusion::default))
            .with_depth_of_field(blur.then(|| DepthOfField::new(self.focus).with_range(1.0)))
            .with_quality(Quality::default().with_fxaa(fxaa))
            .with_color_grading(grading.then(|| ColorGrading::new(Image::named("evening"))))
            .with_vignette(vignette.then(Vignette::default))
            .with_effect(scanning.then_some(scan))
            .with_sky(sky.with_light(0.9))
            .with(Light::sun(vec3(1.0, -1.0, -0.4), Color::gray(0.7)))
            .with(floor.with_tint(Color::gray(0.6)))
            .with_all(things)
            .with_ui(help.with_background(Color::BLACK.with_alpha(0.7)))
    }
}

fn main() -> std::process::ExitCode {
    kineo::run::<Yard>()
}
