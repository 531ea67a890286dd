//! How a sound is heard: its gain in each ear, from its place and its bus.

use glam::{Quat, Vec3};
use kineo_core::scene::camera::orientation;
use kineo_core::{Bus, Buses, Play, Scene};

use crate::effects::{Effects, Route};
use crate::fade::FadeTimes;

/// Keeps a sum of voices finite.
const MOST_GAIN: f32 = 1000.0;

/// How far a sound at the side is panned. At 1 the other ear would hear nothing, as no ear does.
const WIDEST_PAN: f32 = 0.75;

/// The default range and the `near` of a perspective camera, in world units.
const IN_SPACE: (f32, f32) = (50.0, 1.0);

/// Those of an orthographic one, in heights of its picture, so they suit any unit and zoom.
const IN_PICTURE: (f32, f32) = (2.0, 1.0);

/// How a sound is heard before its bus acts on it.
#[derive(Clone, Copy, Debug)]
pub struct Spatialized {
    gains: [f32; 2],
    placed: bool,
    pitch: f32,
    bus: Bus,
    fades: FadeTimes,
    pub in_range: bool,
}

/// What a voice is told.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VoiceParams {
    /// The left and the right gain.
    pub gains: [f32; 2],
    /// Whether the sound's two channels are averaged first, as they come from one point.
    pub mono: bool,
    pub pitch: f32,
    pub paused: bool,
    pub looping: bool,
    pub fades: FadeTimes,
    pub route: Route,
}

/// A Scene's first camera and its buses.
pub struct Listener<'a> {
    eye: Vec3,
    /// Turns the world's axes into the camera's.
    to_view: Quat,
    /// An orthographic picture is the same from any distance along the view, and so is its sound.
    hears_depth: bool,
    default_range: f32,
    /// Nearer than this a sound moves to the middle, so that it does not flip as it passes by.
    near: f32,
    pub buses: &'a Buses,
}

impl Listener<'_> {
    pub fn of(scene: &Scene) -> Listener<'_> {
        let (pose, _) = orientation(&scene.camera);
        let height = scene.camera.orthographic().filter(|it| it.is_finite() && *it > 0.0);
        let (default_range, near) =
            height.map_or(IN_SPACE, |height| (IN_PICTURE.0 * height, IN_PICTURE.1 * height));
        Listener {
            eye: pose.pos,
            to_view: pose.rot.conjugate(),
            hears_depth: height.is_none(),
            default_range,
            near,
            buses: &scene.buses,
        }
    }

    /// `play` must be finite.
    pub fn spatialize(&self, play: &Play) -> Spatialized {
        let range = play.range().unwrap_or(self.default_range);
        let gains = play.pos().map_or(Some([1.0; 2]), |pos| self.gains(pos, range));
        Spatialized {
            gains: gains.unwrap_or_default().map(|ear| ear * play.gain().clamp(0.0, MOST_GAIN)),
            placed: play.pos().is_some(),
            pitch: play.pitch().clamp(1.0 / 16.0, 16.0),
            bus: play.bus(),
            fades: FadeTimes { rise: play.fade_in().into(), fall: play.fade_out().into() },
            in_range: gains.is_some(),
        }
    }

    /// `None` out of range, and for a camera that is not finite.
    fn gains(&self, pos: Vec3, range: f32) -> Option<[f32; 2]> {
        let offset = self.to_view * (pos - self.eye);
        let distance = if self.hears_depth { offset.length() } else { offset.truncate().length() };
        let nearness = 1.0 - distance / range;
        let pan = WIDEST_PAN * offset.x / distance.max(self.near);
        // The squares of the two roots add up to 2 at any pan, so turning keeps the power.
        (distance < range && pan.is_finite())
            .then(|| [1.0 - pan, 1.0 + pan].map(|share| share.sqrt() * nearness * nearness))
    }

    pub fn params(
        &self,
        spatialized: &Spatialized,
        looping: bool,
        effects: &Effects,
    ) -> VoiceParams {
        let (bus, route) = (spatialized.bus, effects.route(spatialized.bus));
        // A strip applies its bus's volume itself.
        let has_own = bus != Bus::MAIN && !matches!(route, Route::Own(_));
        let own = if has_own { volume(self.buses, bus) } else { 1.0 };
        let main = if route == Route::Direct { volume(self.buses, Bus::MAIN) } else { 1.0 };
        VoiceParams {
            gains: spatialized.gains.map(|ear| ear * own * main),
            mono: spatialized.placed,
            pitch: spatialized.pitch,
            paused: is_paused(self.buses, bus),
            looping,
            fades: spatialized.fades,
            route,
        }
    }
}

/// The gain of `bus` itself.
pub fn volume(buses: &Buses, bus: Bus) -> f32 {
    match buses.volume(bus) {
        volume if volume.is_finite() => volume.clamp(0.0, MOST_GAIN),
        _ => 0.0,
    }
}

pub fn is_paused(buses: &Buses, bus: Bus) -> bool {
    buses.paused(bus) || buses.paused(Bus::MAIN)
}
