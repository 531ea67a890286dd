//! The benchmark's games. They are ordinary ones, on the public API.
//!
//! A game's first argument is its number of objects, and its second is its scene's name.

mod crowd;
mod drift;
mod flock;
mod graph;
mod hierarchy;
mod menus;
mod mixed;
mod varied;

use kineo::prelude::*;

pub use self::crowd::Crowd;
pub use self::drift::{Drift, steps_to_a_frame};
pub use self::flock::Flock;
pub use self::graph::Retained;
pub use self::hierarchy::Hierarchy;
pub use self::menus::{Buttons, List};
pub use self::mixed::Mixed;
pub use self::varied::Varied;
use crate::placement::{LIGHT_DIR, LIGHT_INTENSITY, SHADOW_DISTANCE, SIZE, STEP_HZ, YAW_RATE};

fn count(config: &Config) -> usize {
    config.args().first().and_then(|count| count.parse().ok()).unwrap_or(0)
}

fn scene_name(config: &Config) -> &str {
    config.args().get(1).map_or("", String::as_str)
}

fn plain_launch() -> Launch {
    Launch::default().with_size(SIZE.0, SIZE.1).with_msaa(1).with_step_hz(STEP_HZ)
}

/// The camera at the centre of the cubes.
fn turning_camera(steps: u32) -> Camera {
    let yaw = steps as f32 / STEP_HZ as f32 * YAW_RATE;
    Camera::look_at(Vec3::ZERO, Quat::from_rotation_y(yaw) * Vec3::NEG_Z)
}

/// Levels of detail are off, as Bevy makes none. Occlusion is off by default.
fn lit_scene(camera: Camera, shadow: bool) -> Scene {
    let light = Light::directional(LIGHT_DIR.into(), Color::gray(LIGHT_INTENSITY));
    let quality = Quality::default().with_detail_tolerance(0.0);
    Scene::new(camera)
        .with_quality(quality.with_shadow_distance(SHADOW_DISTANCE))
        .with(light.with_shadow(shadow))
}
