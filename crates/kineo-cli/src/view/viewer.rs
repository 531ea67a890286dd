//! The viewer, as a game.

use glam::vec3;
use kineo_core::animation::looped;
use kineo_core::{
    Anchor, Color, Command, Config, Game, Input, Key, Launch, Light, QueryResults, Scene, Sky, Ui,
};
use serde::{Deserialize, Serialize};

use super::exhibit::{Exhibit, Playback};
use super::orbit::Orbit;
use super::start::{from_config, window};
use crate::report::counted;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Viewer {
    exhibit: Exhibit,
    playback: Playback,
    orbit: Orbit,
    /// Where the camera started.
    framed: Orbit,
    size: (u32, u32),
    /// Whether the viewer's lights are on, beside the model's own.
    studio: bool,
    captioned: bool,
}

impl Viewer {
    pub fn new(
        exhibit: Exhibit,
        playback: Playback,
        orbit: Orbit,
        size: (u32, u32),
        captioned: bool,
    ) -> Viewer {
        Viewer { exhibit, playback, orbit, framed: orbit, size, studio: true, captioned }
    }

    /// The rest pose comes before the first clip, and after the last.
    fn step_clips(&mut self, input: &Input, dt: f32) {
        let (clips, playback) = (&self.exhibit.clips, &mut self.playback);
        if input.pressed(Key::Right) {
            let next = playback.clip.map_or(0, |clip| clip + 1);
            (playback.clip, playback.time) = ((next < clips.len()).then_some(next), 0.0);
        }
        if input.pressed(Key::Left) {
            let previous = playback.clip.unwrap_or(clips.len()).checked_sub(1);
            (playback.clip, playback.time) = (previous, 0.0);
        }
        playback.paused ^= input.pressed(Key::Space);
        if let Some(clip) = playback.clip.filter(|_| !playback.paused) {
            let (_, start, end) = clips[clip];
            playback.time = looped(playback.time.max(start) + dt, start, end);
        }
    }

    fn caption(&self) -> Ui {
        let Exhibit { name, triangles, clips, has_lights, .. } = &self.exhibit;
        let Playback { clip, time, paused } = self.playback;
        let pose = match clip {
            None => format!("At rest; {}", counted(clips.len() as u64, "clip")),
            Some(index) => {
                let ((name, _, duration), paused) =
                    (&clips[index], if paused { ", paused" } else { "" });
                format!("Clip {index} {name:?}: {time:.2} of {duration:.2} s{paused}")
            }
        };
        let keys = [
            Some("Drag: turn   Right drag: move   Wheel: zoom   F: frame"),
            (!clips.is_empty()).then_some("←/→: clip   Space: pause"),
            has_lights.then_some("L: its own lights alone"),
        ];
        let keys: Vec<&str> = keys.into_iter().flatten().collect();
        let title = format!("{name}: {}", counted(*triangles, "triangle"));
        caption([title].into_iter().chain((!clips.is_empty()).then_some(pose)), keys.join("\n"))
    }
}

/// The panel in the window's corner: some lines on what is shown, and what the keys do.
pub fn caption(lines: impl IntoIterator<Item = String>, keys: String) -> Ui {
    Ui::column()
        .with_anchor(Anchor::BottomLeft)
        .with_margin(10.0, 10.0)
        .with_padding(10.0, 6.0)
        .with_gap(2.0)
        .with_corner_radius(6.0)
        .with_background(Color::BLACK.with_alpha(0.6))
        .with_font_size(14.0)
        .with_all(lines.into_iter().map(Ui::text))
        .with(Ui::text(keys).with_font_size(12.0).with_text_color(Color::gray(0.6)))
}

/// An empty studio. It is gray, so that every hue in the picture is the model's. Its lamp stays
/// over the camera's left shoulder, so that the side in view is always lit.
pub fn in_studio(orbit: &Orbit, lit: bool) -> Scene {
    let sky = Sky::gradient(Color::gray(1.0), Color::gray(0.7), Color::gray(0.3))
        .with_brightness(0.25)
        .with_light(if lit { 0.8 } else { 0.0 });
    let lamp = Light::directional(orbit.rot() * vec3(0.5, -0.6, -0.6), Color::gray(2.0));
    Scene::new(orbit.camera()).with_sky(sky).with_all(lit.then_some(lamp))
}

impl Game for Viewer {
    fn launch(config: &Config) -> Launch {
        let Viewer { exhibit, size, .. } = from_config(config);
        window(&exhibit.name, size)
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        let viewer: Self = from_config(config);
        let load = Command::load("model", [&viewer.exhibit.name]);
        (viewer, vec![load])
    }

    fn step(&mut self, input: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        if input.pressed(Key::F) {
            self.orbit = self.framed;
        }
        self.orbit.step(input);
        self.step_clips(input, dt);
        self.studio ^= input.pressed(Key::L) && self.exhibit.has_lights;
        if input.pressed(Key::Escape) { vec![Command::Quit] } else { vec![] }
    }

    fn view(&self) -> Scene {
        let mut scene = in_studio(&self.orbit, self.studio).with(self.exhibit.draw(self.playback));
        scene.ui.extend(self.captioned.then(|| self.caption()));
        scene
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn viewer() -> Viewer {
        let clips = vec![("Walk".into(), 0.0, 1.0), ("Pose".into(), 0.0, 0.0)];
        let exhibit = Exhibit { clips, ..Exhibit::default() };
        Viewer::new(exhibit, Playback::default(), Orbit::default(), (960, 540), true)
    }

    fn after(viewer: &mut Viewer, key: Key, dt: f32) -> String {
        viewer.step(&Input::default().with_pressed(key), &QueryResults::default(), dt);
        viewer.view().ui[0].texts()[1].into()
    }

    #[test]
    fn the_arrows_go_round_the_clips_and_the_rest_pose() {
        let mut viewer = viewer();
        let (walk, pose) = ("Clip 0 \"Walk\": 0.25 of 1.00 s", "Clip 1 \"Pose\": 0.00 of 0.00 s");
        let rest = "At rest; 2 clips";
        assert_eq!([Key::Right; 3].map(|key| after(&mut viewer, key, 0.25)), [walk, pose, rest]);
        assert_eq!([Key::Left; 3].map(|key| after(&mut viewer, key, 0.25)), [pose, walk, rest]);
    }

    #[test]
    fn a_clip_loops_until_space_pauses_it() {
        let mut viewer = viewer();
        assert_eq!(after(&mut viewer, Key::Right, 1.5), "Clip 0 \"Walk\": 0.50 of 1.00 s");
        assert_eq!(after(&mut viewer, Key::Space, 0.25), "Clip 0 \"Walk\": 0.50 of 1.00 s, paused");
    }

    #[test]
    fn a_clip_loops_from_its_first_key() {
        let mut viewer = viewer();
        viewer.exhibit.clips[0].1 = 0.5;
        assert_eq!(after(&mut viewer, Key::Right, 0.25), "Clip 0 \"Walk\": 0.75 of 1.00 s");
        assert_eq!(after(&mut viewer, Key::F, 0.35), "Clip 0 \"Walk\": 0.60 of 1.00 s");
    }
}
