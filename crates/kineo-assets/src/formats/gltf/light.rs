//! Turns glTF's punctual lights into Lights, which shine along their nodes' −z.
//!
//! glTF's lux and candela are the units of our own formulas, so intensities carry over as they
//! are, as in the format's reference viewer. Only Blender's are converted, to look as they did there.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use glam::Vec3;
use kineo_core::scene::light::with_gltf_falloff;
use kineo_core::{Color, Light};

use super::schema::{self, Document, LightKind};

/// A light without a range ends where it has fallen to this, which on white is about 1/800 of
/// full brightness.
const FAINTEST: f32 = 1.0 / 256.0;

const LUMENS_PER_WATT: f64 = 683.0;

/// The first version of Blender's exporter that converts its watts.
const CONVERTS_SINCE: (u32, u32) = (3, 4);

/// Each light, with what its written intensity has been multiplied by.
pub(super) fn read(document: &Document) -> Vec<(Light, f32)> {
    let generator = document.asset.as_ref().and_then(|about| about.generator.as_deref());
    let lights = document.extensions.punctual.lights.iter();
    let read = |light: &schema::Light| {
        let (written, generator) = (light.intensity.unwrap_or(1.0), generator.unwrap_or_default());
        // A light that a clip turns on has no digits to tell its units by.
        let probe = if written > 0.0 { written } else { LUMENS_PER_WATT };
        let factor = intensity(light.kind, probe, generator) / probe;
        (convert(light, intensity(light.kind, written, generator)), factor as f32)
    };
    lights.map(read).collect()
}

fn intensity(kind: LightKind, written: f64, generator: &str) -> f64 {
    if !generator.contains("Blender") {
        return written;
    }
    // Blender gives a lamp's power over the whole sphere, and a sun's for a square metre.
    let sphere = if kind == LightKind::Directional { 1.0 } else { 4.0 * std::f64::consts::PI };
    if version(generator).is_some_and(|version| version < CONVERTS_SINCE) {
        written / sphere
    } else if is_unitless(written * sphere) {
        written
    } else {
        written / LUMENS_PER_WATT
    }
}

/// The major and minor version in a name such as "Khronos glTF Blender I/O v4.2.57".
fn version(generator: &str) -> Option<(u32, u32)> {
    let mut numbers = generator.rsplit_once(" v")?.1.split('.').map(str::parse);
    Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
}

/// Whether a light's power was exported in the Unitless mode, which leaves out the default mode's
/// factor of 683. The file does not name the mode, but its digits show it: Blender holds watts in
/// single precision and exports in double, so undoing the right steps gives an exact `f32`.
fn is_unitless(power: f64) -> bool {
    let is_near = |a: f64, b: f64, share: f64| (a - b).abs() <= a.abs() * share;
    let is_single = |value: f64| is_near(value, f64::from(value as f32), 1e-13);
    // A tool that saves in single precision loses those digits, but a round wattage still shows.
    let is_round =
        |value: f64| format!("{value:.2e}").parse().is_ok_and(|it| is_near(value, it, 2e-7));
    let watts = power / LUMENS_PER_WATT;
    is_single(power) && !is_single(watts) && !is_round(watts)
}

fn convert(light: &schema::Light, intensity: f64) -> Light {
    let intensity = (intensity as f32).clamp(0.0, f32::MAX);
    let rgb = (light.color.map_or(Vec3::ONE, Vec3::from) * intensity).clamp(Vec3::ZERO, Vec3::MAX);
    let color = Color::rgb(rgb.x, rgb.y, rgb.z);
    let unbounded = (rgb.max_element().sqrt() / FAINTEST.sqrt()).max(1.0);
    let range = light.range.filter(|&range| range > 0.0).unwrap_or(unbounded);
    match light.kind {
        LightKind::Directional => Light::directional(Vec3::NEG_Z, color),
        LightKind::Point => with_gltf_falloff(Light::point(Vec3::ZERO, color, range), true),
        LightKind::Spot => {
            let outer = light.spot.outer_cone_angle.unwrap_or(FRAC_PI_4).clamp(0.0, FRAC_PI_2);
            let inner = light.spot.inner_cone_angle.unwrap_or(0.0).clamp(0.0, outer);
            let spot = Light::spot(Vec3::ZERO, Vec3::NEG_Z, color, range);
            with_gltf_falloff(spot.with_cone(inner, outer), true)
        }
    }
}
