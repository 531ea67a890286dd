//! The views of lights that cast shadows: the Sun's cascades, and the faces of Points and Spots.

use std::f32::consts::FRAC_PI_3;

use glam::{Quat, Vec2, Vec3};
use kineo_core::math::bounds::corners;
use kineo_core::scene::light::outer_angle;
use kineo_core::{Bounds, Camera, Light, LightKind, Pass, Pose};

use crate::cull::volume::Volume;
use crate::views::lens::{Lens, reach_from};

/// The Sun's maps for each camera.
pub const CASCADES: usize = 4;

/// The last part of each cascade, over which it fades into the next.
pub const CASCADE_OVERLAP: f32 = 0.1;

/// How many cascades' lengths can hold what an orthographic camera sees: the last fades out, and
/// as much is left before the first.
const USABLE: f32 = CASCADES as f32 - 2.0 * CASCADE_OVERLAP;

/// In perspective, the most that any cascade but the last multiplies the depth by.
const WIDEST_RATIO: f32 = 8.0;

/// The depth past which the size of the world alone does not stretch the first cascade.
const LONGEST_FIRST: f32 = 16.0;

/// The texels around a map that its filter and its offset may reach into.
const BORDER: f32 = 5.0;

/// One of the Sun's maps.
pub struct Cascade {
    pub lens: Lens,
    /// All that can cast into the camera's slice, which is much less than the map covers.
    pub volume: Volume,
    /// The camera's depths at which it starts to fade into the next, and ends.
    pub depths: (f32, f32),
}

fn facing(dir: Vec3) -> Quat {
    Quat::from_rotation_arc(Vec3::NEG_Z, dir.normalize_or(Vec3::NEG_Z))
}

/// How far the Sun's shadow goes from a perspective camera: as far as the Scene `asked`, or past
/// all the `content`.
///
/// This and the splits are rounded coarsely, and do not depend on where the camera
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

/// The depths at which a camera's cascades start, and that at which the last ends.
type Splits = [f32; CASCADES + 1];

/// For a camera whose shadows end at `distance`.
pub fn perspective_splits(camera: &Lens, content: Bounds, distance: f32) -> Splits {
    let (eye, end) = (camera.pose.pos, distance.max(camera.near + 1e-3));
    let nearest = eye.distance(eye.max(content.min).min(content.max))
        / (1.0 + camera.half.length_squared()).sqrt();
    let eighth = end.abs().max(1e-3) / 8.0;
    let rounded = match nearest < eighth {
        true => libm::exp2f(libm::log2f(nearest).floor()),
        false => (nearest / eighth).floor() * eighth,
    };
    let start = rounded.min(end - eighth).max(camera.near);
    // Even ratios give each cascade the same texels to a pixel; but the first would then be spent
    // on the few inches beyond the near plane.
    let even = start * libm::powf(end / start, 1.0 / CASCADES as f32).min(WIDEST_RATIO);
    let least = (end / 512.0).min(LONGEST_FIRST);
    let first = (60.0 * camera.near).min(eighth).max(least).max(even);
    // In a vast world the last cascade takes the horizon, and the others stay sharp.
    let ratio = libm::powf(end / first, 1.0 / (CASCADES - 1) as f32).min(WIDEST_RATIO);
    [start, first, first * ratio, first * ratio * ratio, end]
}

/// Whether these depths are more than an orthographic camera's cascades cover at their sharpest.
pub fn is_deep(camera: &Lens, (near, far): (f32, f32)) -> bool {
    far - near > camera.half.length() * USABLE
}

/// For a camera that sees nothing outside `depths`, and whose target is at the depth `focus`.
///
/// Each length is the view's own size times a power of two. Cascades of one length have the same
/// texels, so they can slide with what is seen, and nothing shimmers.
pub fn orthographic_splits(
    camera: &Lens,
    depths: (f32, f32),
    focus: f32,
    asked: Option<f32>,
) -> Splits {
    let (unit, distance) = (camera.half.length(), asked.unwrap_or(f32::MAX));
    let rounded = |length: f32| unit * libm::exp2f(libm::log2f((length / unit).max(1.0)).ceil());
    let (near, far) = (depths.0, depths.1.min(distance));
    let (step, inner) = (rounded((far - near) / USABLE), 2.0 * unit);
    if step > 2.0 * inner && (near..=far).contains(&focus) && focus + inner < distance {
        // A terrain's box is far deeper than the ground in view, which is most likely at the
        // target.
        let (from, to) = (focus - inner, focus + inner);
        let end = (to + rounded((far - to) / (1.0 - CASCADE_OVERLAP))).min(distance);
        return [from - rounded(from - near), from, focus, to, end];
    }
    let step = step.min((distance - camera.near).max(1e-3) / CASCADES as f32);
    let end = (near + step * (CASCADES as f32 - CASCADE_OVERLAP)).min(distance);
    std::array::from_fn(|at| end - step * (CASCADES - at) as f32)
}

/// The Sun's maps of `side` texels for one camera.
pub fn cascades(
    camera: &Lens,
    dir: Vec3,
    content: Bounds,
    splits: Splits,
    side: u32,
) -> [Cascade; CASCADES] {
    let rot = facing(dir);
    // Depths as large as a world's are too coarse to subtract, so a length that is the view's size
    // times a power of two is taken as exactly that.
    let length = |at: usize| {
        let (length, unit) = (splits[at + 1] - splits[at], camera.half.length());
        let exact = unit * libm::exp2f(libm::log2f(length / unit).round());
        if camera.orthographic && (exact / length - 1.0).abs() < 0.01 { exact } else { length }
    };
    // The overlap at a split is a share of the shorter of the cascades that meet there.
    let overlap = |split: usize| match split {
        0 if !camera.orthographic => 0.0,
        _ => length(split.saturating_sub(1)).min(length(split.min(CASCADES - 1))) * CASCADE_OVERLAP,
    };
    let in_light = |points: [Vec3; 8]| {
        Bounds::around(points.map(|point| rot.conjugate() * point)).unwrap_or_default()
    };
    let highest = in_light(corners(content)).max.z.min(1e15);
    std::array::from_fn(|at| {
        let (from, to) = (splits[at] - overlap(at), splits[at + 1]);
        // The sphere around the slice keeps its size as the camera turns, and moves by whole
        // texels, so each texel always covers the same piece of the world.
        let spread = camera.half.length_squared();
        let (ahead, rim) = if camera.orthographic {
            ((length(at) + overlap(at)) * 0.5, spread)
        } else {
            (to - ((from + to) * 0.5 * (1.0 + spread)).min(to), spread * to * to)
        };
        let middle = to - ahead;
        let radius = (ahead * ahead + rim).sqrt() / (1.0 - 2.0 * (BORDER + 1.0) / side as f32);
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
            depths: (to - overlap(at + 1), to),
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
