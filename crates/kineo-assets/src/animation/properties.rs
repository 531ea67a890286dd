//! What clips change besides nodes' transforms: materials, lights, and whether nodes show.
//!
//! Each is a few numbers at the start of a model's `weights`, so it is mixed as morph weights are.

use glam::{Affine2, Vec2, Vec3, Vec4};
use kineo_core::scene::light::{is_finite, placed};
use kineo_core::{Color, Light, Pose};

use crate::Transform;
use crate::mesh::MeshAsset;

/// Whether a node shows, if its parent does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Visibility {
    /// Always.
    #[default]
    Shown,
    /// Never.
    Hidden,
    /// While the number at this place is above a half.
    Keyed(u32),
}

/// Where a light's colour and then its intensity are, and what to multiply those by.
#[derive(Clone, Copy, Debug)]
pub struct LightValues(pub(crate) u32, pub(crate) f32);

/// The numbers of a surface that a clip changes.
#[derive(Clone, Copy)]
pub struct SurfaceValues<'a>(&'a [f32]);

impl<'a> SurfaceValues<'a> {
    pub(crate) const BASE_COLOR: usize = 0;
    pub(crate) const EMISSIVE: usize = 4;
    pub(crate) const EMISSIVE_STRENGTH: usize = 7;
    pub(crate) const METALLIC: usize = 8;
    pub(crate) const ROUGHNESS: usize = 9;
    pub(crate) const CUTOFF: usize = 10;
    /// Each of the five maps has its offset, its rotation and its scale.
    pub(crate) const MAPS: usize = 11;
    pub(crate) const COUNT: usize = Self::MAPS + 5 * 5;

    /// Those that start at `first`.
    pub fn at(weights: &'a [f32], first: u32) -> SurfaceValues<'a> {
        SurfaceValues(&weights[first as usize..][..Self::COUNT])
    }

    /// Its base colour.
    pub fn base_color(self) -> Vec4 {
        Vec4::from_slice(&self.0[Self::BASE_COLOR..]).clamp(Vec4::ZERO, Vec4::ONE)
    }

    /// Its emissive colour, with its strength multiplied in.
    pub fn emissive(self) -> Color {
        color(&self.0[Self::EMISSIVE..], self.0[Self::EMISSIVE_STRENGTH])
    }

    /// How metallic and how rough it is, and its alpha cutoff.
    pub fn fractions(self) -> [f32; 3] {
        [Self::METALLIC, Self::ROUGHNESS, Self::CUTOFF].map(|at| self.0[at])
    }

    /// The transform of the coordinates of one of [`Surface::maps`](crate::Surface::maps).
    pub fn uv_transform(self, map: usize) -> Affine2 {
        let numbers = &self.0[Self::MAPS + 5 * map..];
        uv_transform(Vec2::from_slice(numbers), numbers[2], Vec2::from_slice(&numbers[3..]))
    }
}

/// The rotation is counter-clockwise on the image, where v runs down.
pub(crate) fn uv_transform(offset: Vec2, rotation: f32, scale: Vec2) -> Affine2 {
    Affine2::from_scale_angle_translation(scale, -rotation, offset)
}

fn color(channels: &[f32], strength: f32) -> Color {
    let rgb = (Vec3::from_slice(channels) * strength).max(Vec3::ZERO).min(Vec3::MAX);
    Color::rgb(rgb.x, rgb.y, rgb.z)
}

impl MeshAsset {
    /// Whether each node shows, by `weights`: the model's own, or a pose's.
    pub fn find_shown(&self, weights: &[f32], shown: &mut Vec<bool>) {
        shown.clear();
        for node in &self.nodes {
            let own = match node.visibility {
                Visibility::Keyed(at) => weights[at as usize] > 0.5,
                visibility => visibility == Visibility::Shown,
            };
            shown.push(own && node.parent.is_none_or(|parent| shown[parent as usize]));
        }
    }

    /// Its lights that show in a pose, each with its node, where `matrix` places the model.
    pub fn lights_in(&self, posed: &crate::Posed, matrix: &glam::Affine3A) -> Vec<(u32, Light)> {
        let mut shown = Vec::new();
        self.find_shown(&posed.weights, &mut shown);
        let lit = (0..).zip(&self.nodes).filter(|(at, _)| shown[*at as usize]);
        let lights = lit.filter_map(|(at, node)| {
            let mut light = node.light?;
            if let Some(LightValues(first, factor)) = node.light_values {
                let numbers = &posed.weights[first as usize..];
                light = light.with_color(color(numbers, numbers[3] * factor));
            }
            let Transform { pos, rot, .. } =
                Transform::of_matrix(&(*matrix * posed.nodes[at as usize]));
            Some((at, placed(&light, Pose::new(pos, rot))))
        });
        lights.filter(|(_, light)| is_finite(light)).collect()
    }
}
