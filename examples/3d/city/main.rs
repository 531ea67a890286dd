//! A city of over a million Draws at dusk. It is one Shared, so a frame costs what is seen; only
//! the traffic and the lamps' Lights near a camera are made at each step.
//!
//! For a smaller one, give the blocks along a side: `scripts/run city -- 12`.

mod building;
mod driver;
mod lamps;
mod plan;
mod props;
mod streets;
mod switches;
#[cfg(test)]
mod tests;
mod traffic;

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::driver::Driver;
use crate::plan::Plan;
use crate::switches::Switches;
use crate::traffic::Traffic;

#[derive(Clone, Serialize, Deserialize)]
struct City {
    plan: Plan,
    scenery: Shared,
    traffic: Traffic,
    driver: Driver,
    switches: Switches,
    /// What was wrong with the game's argument.
    complaint: Option<String>,
}

impl Game for City {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("city").with_step_hz(60).with_shadow_map_size(1024)
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        let blocks = config.args().first().map_or(Ok(plan::FULL), |text| plan::parse_size(text));
        let plan = Plan::new(config.seed(), *blocks.as_ref().unwrap_or(&plan::FULL));
        let city = City {
            plan,
            scenery: Shared::new(streets::scenery(plan)),
            traffic: Traffic::new(plan),
            driver: Driver::default(),
            switches: Switches::default(),
            complaint: blocks.err(),
        };
        (city, vec![Command::load("city", [building::shader(), props::crown_mesh()])])
    }

    fn step(&mut self, input: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        self.switches.step(input);
        self.driver.step(input, self.plan, dt);
        self.traffic.step(dt);
        if input.pressed(Key::Escape) { vec![Command::Quit] } else { vec![] }
    }

    fn view(&self) -> Scene {
        let street = self.driver.camera();
        let mut watched = vec![street.eye()];
        let scene = if self.switches.split {
            let (above, half) = (self.traffic.camera(), vec2(0.5, 1.0));
            watched.push(above.target());
            Scene::new(street.with_viewport(Vec2::ZERO, half))
                .with_extra_camera(above.with_viewport(vec2(0.5, 0.0), half))
        } else {
            Scene::new(street)
        };
        let quality =
            Quality::default().with_shadow_distance(150.0).with_occlusion(self.switches.occlusion);
        let fancy = self.switches.fancy;
        dusk(scene)
            .with(self.scenery.clone())
            .with_all(lamps::lights(self.plan, &watched))
            .with_all(self.traffic.cars(&watched))
            .with_quality(quality)
            .with_bloom(fancy.then(|| Bloom::default().with_strength(0.45)))
            .with_window(WindowSettings::default().with_msaa(if fancy { 4 } else { 1 }))
            .with_debug(self.switches.debug.iter().copied())
            .with_ui(self.switches.help())
            .with_ui(self.complaint.as_ref().map(|text| {
                Ui::text(text).with_padding(12.0, 8.0).with_background(Color::hex(0x801818))
            }))
    }
}

fn dusk(scene: Scene) -> Scene {
    let haze = Color::rgb(0.78, 0.36, 0.26);
    scene
        .with_sky(Sky::gradient(Color::rgb(0.02, 0.05, 0.22), haze, haze))
        .with_fog(Fog::exponential(haze, 0.0009))
        .with(Light::ambient(Color::rgb(0.13, 0.14, 0.26)))
        .with(Light::sun(vec3(0.62, -0.3, 0.72), Color::rgb(3.4, 1.45, 0.55)))
}

fn main() -> std::process::ExitCode {
    kineo::run::<City>()
}
