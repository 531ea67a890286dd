//! The window that the Scene asks for, and the drawing of each frame.

use std::borrow::Cow;

use kineo_core::game::launch::{check_msaa, check_size};
use kineo_core::{DebugView, Warnings};
use kineo_render::{GpuError, Offscreen};
use kineo_ui::Shot;

use super::{Presentation, Presenter};
use crate::diagnostics::Diagnostics;
use crate::error::Error;
use crate::present::picture::Picture;
use crate::present::stats::Stats;
use crate::timings::Phase;

/// The window as the Scene, or else the Launch, asks for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    pub size: (u32, u32),
    pub fullscreen: bool,
    pub vsync: bool,
    pub msaa: u32,
}

impl Presentation<'_> {
    /// `size` stands in for the Launch's, as `--size` does.
    pub fn settings(&mut self, size: Option<(u32, u32)>) -> Settings {
        let asked = self.simulation.scene().window;
        let mut allowed = |cause, checked: Result<(), String>| {
            let warn = |fault| {
                self.diagnostics.warnings.warn("window-settings", cause, || {
                    format!("Scene.window: {fault}, so it is ignored")
                })
            };
            checked.map_err(warn).is_ok()
        };
        Settings {
            size: asked
                .size()
                .filter(|size| allowed(0, check_size(*size)))
                .or(size)
                .unwrap_or(self.presenter.launch.size()),
            msaa: asked
                .msaa()
                .filter(|msaa| allowed(1, check_msaa(*msaa)))
                .unwrap_or(self.presenter.launch.msaa()),
            fullscreen: asked.fullscreen().unwrap_or(self.presenter.launch.fullscreen()),
            vsync: asked.vsync().unwrap_or(self.presenter.launch.vsync()),
        }
    }

    /// Makes the Frame and the UI for `size` pixels at a display scale, and has `draw` draw them.
    pub fn show(
        &mut self,
        alpha: f32,
        size: (u32, u32),
        scale: f32,
        draw: impl FnOnce(
            kineo_render::Picture,
            &mut Warnings,
        ) -> Result<Option<kineo_render::Counts>, GpuError>,
    ) -> Result<Option<Stats>, Error> {
        let msaa = self.settings(None).msaa;
        let Presenter { stage, painter, last_frame, .. } = &mut *self.presenter;
        let Diagnostics { warnings, timings, .. } = &mut *self.diagnostics;
        let (scene, library) = (self.simulation.scene(), &self.simulation.library);
        let mut ui = Cow::Borrowed(&scene.ui[..]);
        if let Some(stats) = last_frame.filter(|_| scene.debug.contains(&DebugView::Counts)) {
            ui.to_mut().push(stats.panel());
        }
        stage.set_display_scale(scale);
        let previous = stage.previous_scene().clone();
        let frame = timings.time(Phase::Stage, || stage.frame(alpha, size, library, warnings));
        let cameras = || frame.cameras.iter().map(|view| view.camera).collect();
        let shot = Shot {
            ui: &ui,
            previous: &previous.ui,
            alpha: frame.alpha,
            cameras: Some(&cameras),
            ..Shot::of(scene, size, scale)
        };
        let canvas =
            timings.time(Phase::Ui, || painter.paint(self.widgets, shot, library, warnings));
        let listener = timings.pass_listener();
        let pass_times = listener.as_ref();
        let picture = kineo_render::Picture { frame, canvas, library, msaa, pass_times };
        let drawn = timings.time(Phase::Render, || draw(picture, warnings)).map_err(Error::gpu)?;
        timings.take_pass_times();
        let stats = drawn.map(|render| Stats { stage: frame.counts, render });
        *last_frame = stats.or(*last_frame);
        Ok(stats)
    }

    /// Draws a frame off screen, and waits for it.
    pub fn draw(&mut self, alpha: f32, size: (u32, u32)) -> Result<Stats, Error> {
        let mut offscreen =
            self.presenter.offscreen.take().map_or_else(Offscreen::new, Ok).map_err(Error::gpu)?;
        let drawn = self.show(alpha, size, self.widgets.scale(), |picture, warnings| {
            offscreen.draw(picture, size, warnings).map(Some)
        });
        self.presenter.offscreen = Some(offscreen);
        drawn.map(Option::unwrap_or_default)
    }

    /// The picture of a frame.
    pub fn screenshot(&mut self, alpha: f32, size: (u32, u32)) -> Result<Picture, Error> {
        if self.simulation.scene().debug.contains(&DebugView::Counts) {
            // The counts that a frame shows are those of the one before.
            self.draw(alpha, size)?;
        }
        self.draw(alpha, size)?;
        let pixels = self
            .presenter
            .offscreen
            .as_ref()
            .map_or(Ok(Vec::new()), Offscreen::read)
            .map_err(Error::gpu)?;
        Ok(Picture { size, pixels })
    }
}

#[cfg(test)]
mod tests {
    use kineo_core::game::program::Entry;
    use kineo_core::{Command, Config, Game, Input, Launch, QueryResults, Scene, WindowSettings};

    use super::*;
    use crate::host::{Host, Pace};

    /// Asks for another window at every other step.
    #[derive(Clone, serde::Serialize, serde::Deserialize)]
    struct Options(bool);

    impl Game for Options {
        fn launch(_: &Config) -> Launch {
            Launch::default().with_size(300, 200)
        }

        fn init(_: &Config) -> (Self, Vec<Command>) {
            (Options(false), vec![])
        }

        fn step(&mut self, _: &Input, _: &QueryResults, _: f32) -> Vec<Command> {
            self.0 = !self.0;
            vec![]
        }

        fn view(&self) -> Scene {
            let plain = WindowSettings::default();
            let other =
                plain.with_size(640, 480).with_fullscreen(true).with_vsync(false).with_msaa(1);
            Scene::default().with_window(if self.0 { other } else { plain })
        }
    }

    #[test]
    fn the_window_is_as_the_scene_asks_and_otherwise_as_the_launch_did() {
        let (entry, config) = (Entry::of::<Options>(), Config::default());
        let mut host = Host::start(entry, &config, Default::default(), Pace::Exact).unwrap();
        let launched = Settings { size: (300, 200), fullscreen: false, vsync: true, msaa: 4 };
        let asked = Settings { size: (640, 480), fullscreen: true, vsync: false, msaa: 1 };
        for expected in [launched, asked, launched] {
            assert_eq!(host.present().settings(None), expected);
            host.step(Input::default());
        }
    }
}
