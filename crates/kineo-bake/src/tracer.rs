//! Casts rays at a level, and lights what they hit.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, vec2};
use kineo_core::scene::light::{gltf_falloff, outer_angle};
use kineo_core::{Light, LightKind};
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use parry3d::query::Ray;

use crate::level::{Level, Triangle, rgb};

/// How far past its edges a triangle is hit, as a share of it, so that no ray slips between two.
const OVERLAP: f32 = 1e-5;

pub struct Tracer<'a> {
    level: &'a Level,
    tree: Bvh,
}

/// What a ray has hit.
pub struct Hit {
    pub point: Vec3,
    /// On the side that the ray came from.
    pub normal: Vec3,
    /// From the point back to where the ray began.
    pub to_start: Vec3,
    pub albedo: Vec3,
    pub emitted: Vec3,
}

impl<'a> Tracer<'a> {
    pub fn new(level: &'a Level) -> Tracer<'a> {
        let boxes = level.triangles.iter().map(|Triangle { corners: [a, b, c], .. }| {
            let margin = slack(*a);
            Aabb::new(a.min(*b).min(*c) - margin, a.max(*b).max(*c) + margin)
        });
        Tracer { level, tree: Bvh::from_iter(BvhBuildStrategy::Binned, boxes.enumerate()) }
    }

    /// Whether anything may be within this distance of a point.
    pub fn is_near(&self, point: Vec3, reach: f32) -> bool {
        self.tree.intersect_aabb(&Aabb::new(point - reach, point + reach)).next().is_some()
    }

    fn cast(&self, from: Vec3, way: Vec3, most: f32) -> Option<(&Triangle, f32)> {
        let test = |at: u32, best: f32| {
            let (distance, _) = intersection(&self.level.triangles[at as usize], from, way)?;
            (distance < best).then_some(distance)
        };
        let (at, distance) = self.tree.cast_ray(&Ray::new(from, way), most, test)?;
        Some((&self.level.triangles[at as usize], distance))
    }

    /// How far a ray gets, if it is stopped before `most`. `way` has length 1.
    pub fn distance(&self, from: Vec3, way: Vec3, most: f32) -> Option<f32> {
        self.cast(from, way, most).map(|(_, distance)| distance)
    }

    /// `None` where it reaches the sky.
    pub fn hit(&self, from: Vec3, way: Vec3) -> Option<Hit> {
        let (triangle, distance) = self.cast(from, way, f32::MAX)?;
        let (_, weights) = intersection(triangle, from, way)?;
        let ((albedo, emitted), normal) =
            (self.level.colors_at(triangle, weights), triangle.normal());
        let normal = if normal.dot(way) > 0.0 { -normal } else { normal };
        Some(Hit {
            point: from + way * distance,
            to_start: way * -distance,
            normal,
            albedo,
            emitted,
        })
    }

    /// What a matte surface shows by its own light and straight from the lamps, all of which cast shadows.
    pub fn lamplight(&self, hit: &Hit) -> Vec3 {
        let point = hit.point + hit.normal * 10.0 * slack(hit.point);
        let arrived = self.level.lights.iter().map(|light| {
            let (way, distance, strength) = reach(light, point);
            let strength = strength * way.dot(hit.normal);
            let is_lit = strength > 0.0 && self.distance(point, way, distance).is_none();
            if is_lit { rgb(light.color()) * strength } else { Vec3::ZERO }
        });
        hit.emitted + hit.albedo / PI * arrived.sum::<Vec3>()
    }
}

/// More than a position's rounding error.
fn slack(point: Vec3) -> f32 {
    1e-5 * point.abs().max_element().max(10.0)
}

/// The way to a light, how far a shadow is looked for, and what its colour is multiplied by, as in
/// the renderer's `lighting/pbr.wgsl`.
fn reach(light: &Light, point: Vec3) -> (Vec3, f32, f32) {
    let shines = light.dir().normalize_or_zero();
    if light.kind() == LightKind::Directional {
        return (-shines, f32::MAX, 1.0);
    }
    let (way, distance) = (light.pos() - point).normalize_and_length();
    let squared = (distance * distance).max(1e-4);
    let spent = (squared / (light.range() * light.range()).max(1e-12)).min(1.0);
    let mut strength =
        (1.0 - spent) * (1.0 + if gltf_falloff(light) { spent } else { -spent }) / squared;
    if light.kind() == LightKind::Spot {
        let outer = outer_angle(light);
        let [inner, outer] = [light.cone().0.clamp(0.0, outer), outer].map(libm::cosf);
        let cone = ((-shines.dot(way) - outer) / (inner - outer).max(1e-4)).clamp(0.0, 1.0);
        strength *= cone * cone;
    }
    // A lamp is often inside the mesh of its bulb.
    (way, (distance - 0.02 * light.range()).max(0.0), strength)
}

/// Möller and Trumbore's test: the distance, and the weights of the second and third corners.
fn intersection(
    Triangle { corners: [a, b, c], .. }: &Triangle,
    from: Vec3,
    way: Vec3,
) -> Option<(f32, Vec2)> {
    let (one, other, arm) = (b - a, c - a, from - a);
    let (across, lifted) = (way.cross(other), arm.cross(one));
    let scale = 1.0 / one.dot(across);
    let (weights, distance) =
        (vec2(arm.dot(across), way.dot(lifted)) * scale, other.dot(lifted) * scale);
    let is_inside = weights.min_element() >= -OVERLAP && weights.element_sum() <= 1.0 + OVERLAP;
    (is_inside && distance >= 0.0 && distance.is_finite()).then_some((distance, weights))
}
