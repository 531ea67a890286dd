//! The views of lights that cast shadows: the Sun's cascades, and the faces of Points and Spots.

use std::f32::consts::FRAC_PI_3;

use glam::{Quat, Vec2, Vec3};
use kineo_core::bounds::corners;
use kineo_core::light::outer_angle;
use kineo_core::{Bounds, Camera, Light, LightKind, Pass, Pose};

use crate::lens::{Lens, reach_from};
use crate::volume::Volume;

/// The Sun's maps for each camera.
pub const CASCADES: usize = 4;

/// The last part of each cascade, over which it fades into the next.
pub const CASCADE_OVERLAP: f32 = 0.1;

/// The texels around a map that its filter and its offset may reach into.
const BORDER: f32 = 5.0;

/// One of the Sun's maps.
pub struct Cascade {
    pub lens: Lens,
    /// All that can cast into the camera's slice, which is much less than the map covers.
    pub volume: Volume,
    /// The camera's depths at which it starts and ends.
    pub depths: (f32, f32),
}

fn facing(dir: Vec3) -> Quat {
    Quat::from_rotation_arc(Vec3::NEG_Z, dir.normalize_or(Vec3::NEG_Z))
}

/// How far the Sun's shadow goes from a camera: as far as the Scene `asked`, or past all the
/// `content`.
///
/// This and the splits are rounded coarsely, and in perspective do not depend on where the camera
/// looks: a map whose scale changed from frame to frame would shimmer.
pub fn distance(camera: &Camera, asked: Option<f32>, content: Bounds) -> f32 {
    // The last cascade fades out, which must not show unless the Scene asks for it.
    let reach = libm::exp2f(
        libm::log2f((reach_from(camera.eye(), Some(content)) / (1.0 - CASCADE_OVERLAP)).max(1e-3))
            .ceil(),
    );

    let far = camera.far().map_or(f32::MAX, |far| far / (1.0 - CASCADE_OVERLAP));
    asked.unwrap_or(reach).min(far).min(1e15)
}

/// The depths at which a camera's cascades start and end.
fn splits(camera: &Lens, content: Bounds, distance: f32) -> [f32; CASCADES + 1] {
    let (eye, end) = (camera.pose.pos, distance.max(camera.near + 1e-3));
    let nearest = match camera.orthographic {
        true => corners(content)
            .map(|corner| camera.pose.front().dot(eye - corner))
            .into_iter()
            .fold(f32::MAX, f32::min),
        false => {
            eye.distance(eye.max(content.min).min(content.max))
                / (1.0 + camera.half.length_squared()).sqrt()
        }
    };
    let eighth = end.abs().max(1e-3) / 8.0;
    let start = ((nearest / eighth).floor() * eighth).min(end - eighth).max(camera.near);
    if camera.orthographic {
        return std::array::from_fn(|at| start + (end - start) * at as f32 / CASCADES as f32);
    }
    // Even ratios give each cascade the same texels to a pixel; but the first would then be spent
    // on the few inches beyond the near plane.
    let even = start * libm::powf(end / start, 1.0 / CASCADES as f32);
    let first = (60.0 * camera.near).min(eighth).max(end / 512.0).max(even);
    std::array::from_fn(|at| {
        if at == 0 {
            start
        } else {
            first * libm::powf(end / first, (at - 1) as f32 / (CASCADES - 1) as f32)
        }
    })
}

/// The Sun's maps of `side` texels for one camera, out to `distance`.
pub fn cascades(
    camera: &Lens,
    dir: Vec3,
    content: Bounds,
    distance: f32,
    side: u32,
) -> [Cascade; CASCADES] {
    let (splits, rot) = (splits(camera, content, distance), facing(dir));
    let in_light = |points: [Vec3; 8]| {
        Bounds::around(points.map(|point| rot.conjugate() * point)).unwrap_or_default()
    };
    let highest = in_light(corners(content)).max.z.min(1e15);
    std::array::from_fn(|at| {
        let overlap = if at == 0 { 0.0 } else { (splits[at] - splits[at - 1]) * CASCADE_OVERLAP };
        let (from, to) = (splits[at] - overlap, splits[at + 1]);
        // The sphere around the slice keeps its size as the camera turns, and moves by whole
        // texels, so each texel always covers the same piece of the world.
        let spread = camera.half.length_squared();
        let middle = if camera.orthographic {
            (from + to) * 0.5
        } else {
            ((from + to) * 0.5 * (1.0 + spread)).min(to)
        };
        let rim = if camera.orthographic { spread } else { spread * to * to };
        let radius = ((to - middle) * (to - middle) + rim).sqrt()
            / (1.0 - 2.0 * (BORDER + 1.0) / side as f32);
        let texel = 2.0 * radius / side as f32;
        let center = rot.conjugate() * (camera.pose.pos - camera.pose.front() * middle);
        let center = (center / texel).round() * texel;
        let near = -(highest - center.z).max(radius) - texel;
        let lens = Lens {
            pose: Pose::new(rot * center, rot),
            half: Vec2::splat(radius),
            orthographic: true,
            near,
            far: radius,
        };

        let slice = in_light(camera.corners(from, to));
        let pose = Pose::new(rot * slice.center().with_z(center.z), rot);
        let (half, far) = (
            slice.size().truncate() * 0.5 + BORDER * texel,
            center.z - slice.min.z + BORDER * texel,
        );
        Cascade {
            lens,
            volume: Lens { pose, half, far, ..lens }.volume(),
            depths: (splits[at], to),
        }
    })
}

/// The pass that draws a Point's or Spot's shadow.
pub fn pass_of(light: &Light) -> Pass {
    if light.kind() == LightKind::Point && light.paraboloid() {
        Pass::DepthParaboloid
    } else {
        Pass::Depth
    }
}

/// Fills `faces` with the maps of `side` texels that a Point or Spot needs, and returns the
/// volume of all that can cast into them.
pub fn faces(light: &Light, side: u32, faces: &mut Vec<Lens>) -> Volume {
    let border = 1.0 / (1.0 - 2.0 * BORDER / side as f32);
    let face = |dir: Vec3, slope: f32| Lens {
        pose: Pose::new(light.pos(), facing(dir)),
        half: Vec2::splat(slope * border),
        orthographic: false,
        near: (light.range() / 1024.0).min(0.05),
        far: light.range(),
    };
    faces.clear();
    // One map of a wider cone would be mostly its rim.
    if light.kind() == LightKind::Spot && outer_angle(light) <= FRAC_PI_3 {
        faces.push(face(light.dir(), libm::tanf(outer_angle(light)).max(1e-3)));
        return faces[0].volume();
    }
    match pass_of(light) {
        Pass::DepthParaboloid => faces.extend([Vec3::Y, Vec3::NEG_Y].map(|dir| face(dir, 1.0))),
        _ => faces.extend(
            [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z]
                .map(|dir| face(dir, 1.0)),
        ),
    }
    let (pose, range) = (Pose::new(light.pos(), Quat::IDENTITY), light.range());
    Lens { pose, half: Vec2::splat(range), orthographic: true, near: -range, far: range }.volume()
}
