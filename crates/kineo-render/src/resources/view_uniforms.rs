//! What the shaders are told of a view and its lights: the structs of `view/view.wgsl`.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3, Vec4, vec4};
use kineo_core::scene::light::{gltf_falloff, outer_angle};
use kineo_core::scene::post_settings::{Falloff, falloff};
use kineo_core::{Color, Light, LightKind, Pass};
use kineo_stage::{CASCADES, CameraView, Frame, Lens, LightShadow, PostSettings};

pub fn rgb(color: Color) -> Vec3 {
    Vec3::new(color.r, color.g, color.b).max(Vec3::ZERO)
}

/// The clear colour as light, multiplied by its alpha.
pub fn linear_clear_color(settings: &PostSettings, view: &CameraView) -> Vec4 {
    rgb(settings.clear_color).min(Vec3::splat(6e4)).extend(1.0) * view.background_alpha
}

/// A Lens as a shader projects through it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct GpuLens {
    clip_from_offset: Mat4,
    eye: Vec3,
    /// For a hemisphere, 1 / its reach.
    inverse_far: f32,
    back: Vec3,
    orthographic: f32,
    /// Half its height, as in [`Lens::half`].
    half: f32,
    padding: [f32; 3],
}

impl GpuLens {
    pub fn of(lens: &Lens, pass: Pass) -> GpuLens {
        let turn = || Mat4::from_quat(lens.pose.rot.conjugate());
        GpuLens {
            clip_from_offset: if pass == Pass::DepthParaboloid {
                turn()
            } else {
                lens.clip_from_offset()
            },
            eye: lens.pose.pos,
            inverse_far: 1.0 / lens.far,
            back: lens.pose.front(),
            orthographic: f32::from(lens.orthographic),
            half: lens.half.y,
            padding: [0.0; 3],
        }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct GpuView {
    lens: GpuLens,
    ambient: Vec3,
    time: f32,
    fog_color: Vec4,
    fog: Vec4,
    sky: Vec4,
    tiles: Vec4,
    slices: Vec3,
    sun: u32,
    grid: [u32; 3],
    directionals: u32,
    cascade_fades: [f32; CASCADES],
    cascade_ends: [f32; CASCADES],
    /// Two numbers, and padding.
    dither_origin: [u32; 4],
}

impl GpuView {
    /// For one map of a shadow, `side` texels wide.
    pub fn of_face(frame: &Frame, lens: &Lens, pass: Pass, side: u32) -> GpuView {
        // A cascade moves by whole texels, and its dither must stay where it is in the world.
        let center = lens.pose.rot.conjugate() * lens.pose.pos / (2.0 * lens.half.x / side as f32);
        let moved = |texels: f32| if lens.orthographic { texels.round() as i32 as u32 } else { 0 };
        let dither_origin = [moved(center.x), moved(-center.y), 0, 0];
        GpuView { dither_origin, ..GpuView::through(frame, lens, pass) }
    }

    /// For a pass without lights.
    pub fn through(frame: &Frame, lens: &Lens, pass: Pass) -> GpuView {
        GpuView { lens: GpuLens::of(lens, pass), time: frame.time, ..Zeroable::zeroed() }
    }

    pub fn of_camera(frame: &Frame, view: &CameraView, size: (u32, u32), sky: Vec4) -> GpuView {
        let (fog, clusters, cascades) =
            (frame.look.fog, &view.clusters, &frame.shadows[view.cascades.clone()]);
        let depths: [(f32, f32); CASCADES] =
            std::array::from_fn(|at| cascades.get(at).map_or((0.0, 0.0), |cascade| cascade.depths));
        GpuView {
            ambient: rgb(frame.ambient),
            fog_color: fog
                .map_or(Vec4::ZERO, |fog| rgb(fog.color()).extend(fog.color().a.clamp(0.0, 1.0))),
            fog: match fog.as_ref().map(falloff) {
                Some(Falloff::Linear(start, end)) => {
                    vec4(start, 1.0 / (end - start).max(1e-6), 0.0, 0.0)
                }
                Some(Falloff::Exponential(density)) => vec4(0.0, 0.0, density.max(0.0), 0.0),
                None => Vec4::ZERO,
            },
            sky,
            tiles: vec4(
                clusters.grid[0] as f32 / size.0 as f32,
                clusters.grid[1] as f32 / size.1 as f32,
                size.1 as f32,
                frame.look.quality.detail_tolerance().max(0.0),
            ),
            slices: Vec3::new(clusters.start, clusters.rate, clusters.slices_per_doubling),
            sun: frame.sun.filter(|_| !cascades.is_empty()).map_or(u32::MAX, |sun| sun as u32),
            grid: clusters.grid,
            directionals: frame.directionals.len() as u32,
            cascade_fades: depths.map(|(fade, _)| fade),
            cascade_ends: depths.map(|(_, end)| end),
            ..GpuView::through(frame, &view.lens, Pass::Color)
        }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct GpuLight {
    pos: Vec3,
    inverse_range_squared: f32,
    color: Vec3,
    cone_scale: f32,
    dir: Vec3,
    cone_offset: f32,
    layer: u32,
    faces: u32,
    shadow_strength: f32,
    gltf_falloff: f32,
}

impl GpuLight {
    pub fn of(light: &Light, shadow: Option<LightShadow>) -> GpuLight {
        let outer = outer_angle(light);
        let (inner, outer) = (libm::cosf(light.cone().0.clamp(0.0, outer)), libm::cosf(outer));
        let scale = 1.0 / (inner - outer).max(1e-4);
        let (cone_scale, cone_offset) =
            if light.kind() == LightKind::Spot { (scale, -outer * scale) } else { (0.0, 1.0) };
        let LightShadow { layer, faces, strength } = shadow.unwrap_or_default();
        GpuLight {
            pos: light.pos(),
            inverse_range_squared: 1.0 / (light.range() * light.range()).max(1e-12),
            color: rgb(light.color()),
            cone_scale,
            dir: light.dir().normalize_or_zero(),
            cone_offset,
            layer,
            faces,
            shadow_strength: strength,
            gltf_falloff: f32::from(gltf_falloff(light)),
        }
    }
}
