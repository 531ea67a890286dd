//! The Scene: light, air and sound here, and the rest in the modules below.

mod creatures;
mod hud;
mod menus;
mod things;

use kineo::Pass;
use kineo::math::sin;
use kineo::prelude::*;

use crate::assets::{MENU_BUS, MUSIC_BUS, WORLD_BUS, sound};
use crate::{Detail, Islands, STEP_HZ, Screen, World};

/// The way that sunlight travels, from the sun in `sky.png`.
const SUNLIGHT: Vec3 = vec3(-0.55, -0.7, -0.45);
/// The colour of its horizon.
const HAZE: u32 = 0xdfe6fa;

pub fn scene(game: &Islands) -> Scene {
    let Islands { world, level, options, .. } = game;
    let camera = if game.is_on_title() { title_camera(world) } else { world.camera.camera() };
    let window = WindowSettings::default().with_fullscreen(options.fullscreen);
    let scene = lit(camera.with_cut(world.has_just_started()), game.detail())
        .with(level.scenery.clone())
        .with(level.water.clone())
        .with_all((game.detail() > Detail::Low).then(|| level.frills.clone()))
        .with_all(world.colliders(level, 1.0 / STEP_HZ as f32))
        .with_all(things::nodes(world, level))
        .with_all(creatures::nodes(world, game.is_on_title()))
        .with_all(game.feedback.emitters())
        .with(Speaker::new("music", sound("music")).with_bus(MUSIC_BUS).with_gain(0.5))
        .with_buses(buses(game))
        .with_time_scale(if game.is_paused() { 0.0 } else { 1.0 })
        .with_window(window.with_msaa(game.detail().msaa()))
        .with_cursor(if game.screen == Screen::Playing { Cursor::Locked } else { Cursor::Free });
    hud::panels(game).chain(menus::panels(game)).fold(scene, Scene::with_ui)
}

/// Leaves room for the menu to the left of the fox, and drifts.
fn title_camera(world: &World) -> Camera {
    let from_fox = |right: f32, ahead: f32, up: f32| {
        world.hero.feet() + world.camera.to_world(vec2(right, ahead)) + Vec3::Y * up
    };
    let eye = from_fox(-1.6 + 0.2 * sin(world.time * 0.3), -4.4, 1.35);
    Camera::look_at(eye, from_fox(-1.9, 6.0, 1.5)).with_fov_y(0.85)
}

/// An empty Scene, with the light and the air of this quality.
fn lit(camera: Camera, detail: Detail) -> Scene {
    let (sky, sunlight) = (Sky::image(Image::named("sky.png")), Color::hex(0xffedd0) * 3.3);
    let (quality, haze) = (Quality::default(), Color::hex(HAZE));
    if detail == Detail::Low {
        let quality =
            quality.with_pass(Pass::Depth, false).with_pixel_size(2).with_detail_tolerance(6.0);
        return Scene::new(camera.with_far(95.0))
            .with_quality(quality)
            .with_sky(sky)
            .with_fog(Fog::linear(haze, 28.0, 100.0))
            .with(Light::ambient(Color::rgb(0.46, 0.49, 0.62)))
            .with(Light::directional(SUNLIGHT, sunlight));
    }
    let high = detail == Detail::High;
    let (size, distance, tolerance) = if high { (2048, 80.0, 0.5) } else { (1024, 45.0, 1.5) };
    let quality = quality.with_shadow_map_size(size).with_shadow_distance(distance);
    Scene::new(camera)
        .with_quality(quality.with_detail_tolerance(tolerance))
        .with_sky(sky.with_light(0.65))
        .with_fog(Fog::exponential(haze, 0.0022))
        .with_bloom(high.then(Bloom::default))
        .with(Light::ambient(Color::rgb(0.23, 0.2, 0.25)))
        .with(Light::sun(SUNLIGHT, sunlight))
}

/// The music makes way for the fanfare, and is quieter in the pause menu.
fn buses(game: &Islands) -> Buses {
    let Islands { world, options, .. } = game;
    let ducked = match world.won_at {
        Some(then) => ((world.time - then - 2.5) / 2.0).clamp(0.0, 1.0),
        None if game.screen == Screen::Paused => 0.5,
        None => 1.0,
    };
    // The ear hears the square of a slider's value as even steps.
    Buses::default()
        .with_volume(MUSIC_BUS, options.music * options.music * ducked)
        .with_volume(WORLD_BUS, options.effects * options.effects)
        .with_volume(MENU_BUS, options.effects * options.effects)
        .with_paused(WORLD_BUS, game.is_paused())
}
