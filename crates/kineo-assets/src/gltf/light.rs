//! Turns glTF's punctual lights into Lights, which shine along their nodes' −z.
//!
//! glTF's lux and candela are the units of our own formulas, so intensities carry over as they
//! are, as in the format's reference viewer.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use glam::Vec3;
use kineo_core::{Color, Light};

use super::schema::{self, Document, LightKind};

/// A light without a range ends where it has fallen to this, which on white is about 1/800 of
/// full brightness.
const FAINTEST: f32 = 1.0 / 256.0;

const LUMENS_PER_WATT: f32 = 683.0;

pub(super) fn read(document: &Document) -> Vec<Light> {
    let lights = &document.extensions.punctual.lights;
    let exposure = if in_blender_lumens(document) { 1.0 / LUMENS_PER_WATT } else { 1.0 };
    lights.iter().map(|light| convert(light, exposure)).collect()
}

/// By default Blender multiplies its watts by 683, which would burn everything to white. The file
/// does not say whether it did; but without that, no light that looks right in Blender is as
/// strong as this.
fn in_blender_lumens(document: &Document) -> bool {
    let generator = document.asset.as_ref().and_then(|about| about.generator.as_deref());
    let blinding = |light: &schema::Light| {
        let most = if light.kind == LightKind::Directional { 50.0 } else { 500.0 };
        light.intensity.is_some_and(|intensity| intensity > most)
    };
    generator.is_some_and(|generator| generator.contains("Blender"))
        && document.extensions.punctual.lights.iter().any(blinding)
}

fn convert(light: &schema::Light, exposure: f32) -> Light {
    let intensity = light.intensity.unwrap_or(1.0) * exposure;
    let rgb = (light.color.map_or(Vec3::ONE, Vec3::from) * intensity).clamp(Vec3::ZERO, Vec3::MAX);
    let color = Color::rgb(rgb.x, rgb.y, rgb.z);
    let unbounded = (rgb.max_element().sqrt() / FAINTEST.sqrt()).max(1.0);
    let range = light.range.filter(|&range| range > 0.0).unwrap_or(unbounded);
    match light.kind {
        LightKind::Directional => Light::directional(Vec3::NEG_Z, color),
        LightKind::Point => Light::point(Vec3::ZERO, color, range),
        LightKind::Spot => {
            let outer = light.spot.outer_cone_angle.unwrap_or(FRAC_PI_4).clamp(0.0, FRAC_PI_2);
            let inner = light.spot.inner_cone_angle.unwrap_or(0.0).clamp(0.0, outer);
            Light::spot(Vec3::ZERO, Vec3::NEG_Z, color, range).with_cone(inner, outer)
        }
    }
}
