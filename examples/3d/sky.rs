//! The whole picture: a sky that lights the Scene, fog, bloom and the tone map.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

const TONE_MAPS: [ToneMap; 4] = [ToneMap::Neutral, ToneMap::Aces, ToneMap::Agx, ToneMap::None];

#[derive(Clone, Serialize, Deserialize)]
struct Avenue {
    heading: f32,
    dusk: bool,
    fog: bool,
    bloom: bool,
    tone_map: usize,
}

impl Game for Avenue {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("sky")
    }

    fn init(_: &Config) -> (Self, Vec<Command>) {
        let avenue = Avenue { heading: 0.2, dusk: true, fog: true, bloom: true, tone_map: 0 };
        (avenue, vec![Command::load("sky", ["sky.hdr"])])
    }

    fn step(&mut self, input: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        self.heading += input.axis(Key::Right, Key::Left) * dt;
        self.dusk ^= input.pressed(Key::S);
        self.fog ^= input.pressed(Key::F);
        self.bloom ^= input.pressed(Key::B);
        self.tone_map = (self.tone_map + usize::from(input.pressed(Key::T))) % TONE_MAPS.len();
        if input.pressed(Key::Escape) { vec![Command::Quit] } else { vec![] }
    }

    fn view(&self) -> Scene {
        // Fog leaves the sky alone, so it takes the colour of the horizon.
        let (sky, horizon) = if self.dusk {
            let horizon = Color::hex(0xe08a6a);
            (Sky::gradient(Color::hex(0x28306a), horizon, horizon), horizon)
        } else {
            (Sky::image(Image::named("sky.hdr")), Color::hex(0x74979c))
        };
        let glow = Material::default().with_emissive(Color::hex(0xffb060) * 12.0);
        let lamps = (0..40).flat_map(|at| {
            let foot = vec3(if at % 2 == 0 { -3.0 } else { 3.0 }, 0.0, (at / 2) as f32 * -5.0);
            let post = Draw::new(Id::NONE, Mesh::CYLINDER).with_pos(foot + Vec3::Y * 1.5);
            let globe = Draw::new(Id::NONE, Mesh::SPHERE).with_pos(foot + Vec3::Y * 3.2);
            [
                post.with_scale(vec3(0.2, 3.0, 0.2)),
                globe.with_scale(Vec3::splat(0.5)).with_material(glow),
            ]
        });
        let chrome = Material::default().with_metallic(1.0).with_roughness(0.05);
        let ball = Draw::new(1, Mesh::SPHERE).with_pos(Vec3::Y).with_scale(Vec3::splat(2.0));
        let ground = Draw::new(2, Mesh::PLANE).with_scale(Vec3::splat(2000.0));

        let tone_map = TONE_MAPS[self.tone_map];
        let help = format!(
            "←/→: turn   S: sky   F: fog   B: bloom   T: tone map ({tone_map:?})   Esc: quit"
        );
        let eye = Quat::from_rotation_y(self.heading) * vec3(0.0, -0.3, 6.0);
        let mut scene = Scene::new(Camera::follow(Vec3::Y * 1.8, eye))
            .with_sky(sky.with_light(1.0))
            .with_tone_map(tone_map)
            .with(ground.with_tint(Color::hex(0xa0b0a8)))
            .with(ball.with_material(chrome))
            .with_all(lamps)
            .with_ui(Ui::text(help).with_margin(16.0, 12.0).with_anchor(Anchor::BottomLeft));
        scene.fog = self.fog.then(|| Fog::exponential(horizon, 0.03));
        scene.bloom = self.bloom.then(Bloom::default);
        scene
    }
}

fn main() -> std::process::ExitCode {
    kineo::run::<Avenue>()
}
