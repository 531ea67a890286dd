//! Finds where the camera must stand to show all of a model.

use glam::{Vec2, Vec3, vec2};
use kineo_assets::{MeshAsset, Posed};
use kineo_core::Bounds;

use super::exhibit::Playback;
use super::orbit::{Orbit, rotation, slope};

/// How far from the picture's middle towards its edges the model may reach.
const FILL: f32 = 0.9;

/// How many moments of a playing clip the camera makes room for.
const MOMENTS: u32 = 16;

/// The camera squares lengths a thousand times the model's, which must still fit an `f32`.
const FURTHEST: f32 = 1e15;

/// Looks at the middle of the model from `angles`, from as near as shows every vertex: in the
/// first pose, or all through the first clip if that plays.
pub fn frame(
    mesh: &MeshAsset,
    start: Playback,
    angles: Vec2,
    size: (u32, u32),
) -> Result<Orbit, String> {
    let poses = poses(mesh, start);
    let bounds = poses.iter().map(|posed| mesh.tight_bounds(posed)).reduce(Bounds::union);
    let points = poses.iter().flat_map(|posed| mesh.posed_points(posed));
    around_points(bounds.unwrap_or_default(), points, angles, size)
}

/// Looks at the middle of `bounds` from `angles`, from as near as shows all the points in it.
pub fn around_points(
    bounds: Bounds,
    points: impl Iterator<Item = Vec3>,
    angles: Vec2,
    (width, height): (u32, u32),
) -> Result<Orbit, String> {
    let mut coordinates = [bounds.min, bounds.max].into_iter().flat_map(|it| it.to_array());
    if !coordinates.all(|coordinate| coordinate.abs() <= FURTHEST) {
        return Err(format!("it reaches further than {FURTHEST:e}, too far to frame"));
    }

    let (target, to_camera) = (bounds.center(), rotation(angles).conjugate());
    let slopes = vec2(width as f32 / height as f32, 1.0) * slope() * FILL;
    let distances = points.map(|point| {
        let seen = to_camera * (point - target);
        seen.z + (seen.truncate().abs() / slopes).max_element()
    });
    // The eye must clear a rod that is seen end on, and must not round to its target even if the
    // model is a single point.
    let least = (bounds.size().length() * 0.55).max(target.length() * 1e-5).max(1e-6);
    Ok(Orbit::new(target, angles, distances.fold(least, f32::max)))
}

fn poses(mesh: &MeshAsset, start: Playback) -> Vec<Posed> {
    let Some(clip) = start.clip.filter(|_| !start.paused) else { return vec![start.pose(mesh)] };
    let time = |moment: u32| mesh.clips[clip].duration * (moment as f32 / MOMENTS as f32);
    (0..=MOMENTS).map(|moment| Playback { time: time(moment), ..start }.pose(mesh)).collect()
}
