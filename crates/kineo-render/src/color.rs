//! The colour pass: one camera's Batches and sky, lit, into a linear HDR target.

use std::cell::OnceCell;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3, Vec4, vec4};
use kineo_core::look::{Falloff, falloff};
use kineo_core::{Color, Light, LightKind};
use kineo_stage::{CameraView, Frame};
use wgpu::{BindingResource, LoadOp, ShaderStages, StoreOp, TextureUsages, TextureView};

use crate::gpu::Gpu;
use crate::meshes::Meshes;
use crate::passes::{DEPTH, HDR, Recording, binding, texture};
use crate::sky::Sky;

/// The textures that a camera draws to.
pub struct Targets {
    pub size: (u32, u32),
    pub samples: u32,
    /// The lit picture, with one sample a pixel.
    pub color: TextureView,
    /// Made when a Scene first has bloom.
    pub bloom: OnceCell<Vec<TextureView>>,
    multisampled: Option<TextureView>,
    depth: TextureView,
}

impl Targets {
    pub fn new(gpu: &Gpu, size: (u32, u32), samples: u32) -> Targets {
        let attachment = |label, format| {
            let usage = TextureUsages::RENDER_ATTACHMENT;
            gpu.view(&wgpu::TextureDescriptor {
                sample_count: samples,
                usage,
                ..texture(label, size, format)
            })
        };
        Targets {
            size,
            samples,
            color: gpu.view(&texture("color", size, HDR)),
            bloom: OnceCell::new(),
            multisampled: (samples > 1).then(|| attachment("samples", HDR)),
            depth: attachment("depth", DEPTH),
        }
    }
}

/// The `View` of `view.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct ViewUniform {
    clip_from_offset: Mat4,
    eye: Vec4,
    back: Vec4,
    ambient: Vec4,
    fog_color: Vec4,
    fog: Vec4,
    sky: Vec4,
    tiles: Vec4,
    slices: Vec4,
    grid: [u32; 3],
    directionals: u32,
}

/// The `Light` of `view.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct GpuLight {
    pos: Vec3,
    inverse_range_squared: f32,
    color: Vec3,
    cone_scale: f32,
    dir: Vec3,
    cone_offset: f32,
}

pub fn rgb(color: Color) -> Vec3 {
    Vec3::new(color.r, color.g, color.b).max(Vec3::ZERO)
}

impl GpuLight {
    fn of(light: &Light) -> GpuLight {
        let (inner, outer) = light.cone();
        let outer = outer.clamp(0.0, std::f32::consts::FRAC_PI_2);
        let (inner, outer) = (libm::cosf(inner.clamp(0.0, outer)), libm::cosf(outer));
        let scale = 1.0 / (inner - outer).max(1e-4);
        let (cone_scale, cone_offset) =
            if light.kind() == LightKind::Spot { (scale, -outer * scale) } else { (0.0, 1.0) };
        GpuLight {
            pos: light.pos(),
            inverse_range_squared: 1.0 / (light.range() * light.range()).max(1e-12),
            color: rgb(light.color()),
            cone_scale,
            dir: light.dir().normalize_or_zero(),
            cone_offset,
        }
    }
}

fn view_uniform(frame: &Frame, view: &CameraView, size: (u32, u32), sky: Vec4) -> ViewUniform {
    let (fog, clusters, pose) = (frame.look.fog, &view.clusters, view.lens.pose);
    ViewUniform {
        clip_from_offset: view.lens.clip_from_offset(),
        eye: pose.pos.extend(0.0),
        back: pose.front().extend(f32::from(view.lens.orthographic)),
        ambient: rgb(frame.ambient).extend(0.0),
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
            0.0,
        ),
        slices: vec4(clusters.start, clusters.rate, clusters.slices_per_doubling, 0.0),
        grid: clusters.grid,
        directionals: frame.directionals.len() as u32,
    }
}

/// Draws what a camera sees.
pub struct ColorPass {
    pub view_layout: wgpu::BindGroupLayout,
    lights: Vec<GpuLight>,
}

impl ColorPass {
    pub fn new(gpu: &Gpu) -> ColorPass {
        let (both, fragment) = (ShaderStages::VERTEX_FRAGMENT, ShaderStages::FRAGMENT);
        let bindings = [
            (both, binding::UNIFORM),
            (both, binding::STORAGE),
            (fragment, binding::STORAGE),
            (fragment, binding::STORAGE),
            (fragment, binding::CUBE),
            (fragment, binding::CUBE),
            (fragment, binding::SAMPLER),
        ];
        ColorPass { view_layout: gpu.layout("view", &bindings), lights: Vec::new() }
    }

    pub fn draw(
        &mut self,
        recording: &mut Recording,
        frame: &Frame,
        view: &CameraView,
        targets: &Targets,
        meshes: &Meshes,
        sky: &mut Sky,
    ) {
        let gpu = recording.gpu;
        let all_lights =
            frame.directionals.iter().chain(&view.point_lights).chain(&view.spot_lights);
        self.lights.clear();
        self.lights.extend(all_lights.map(GpuLight::of));
        let uniform =
            recording.uniform(view_uniform(frame, view, targets.size, sky.lighting(&frame.look)));
        let lights = recording.scratch.push(gpu, &self.lights);
        let clusters = recording.scratch.push(gpu, &view.clusters.table);
        let sampler = recording.store.clamped(gpu);
        let (diffuse, specular) = sky.cubes();
        let resources = [
            uniform.binding(),
            meshes.rows.buffer.as_entire_binding(),
            lights.binding(),
            clusters.binding(),
            BindingResource::TextureView(diffuse),
            BindingResource::TextureView(specular),
            BindingResource::Sampler(&sampler),
        ];
        let bindings = gpu.bind(&self.view_layout, resources);
        let background = sky.background(recording, &frame.look, &view.lens, targets);

        let [r, g, b] = rgb(frame.look.clear_color).min(Vec3::splat(6e4)).to_array().map(f64::from);
        let store = if targets.multisampled.is_some() { StoreOp::Discard } else { StoreOp::Store };
        let mut pass = recording.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("color"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: targets.multisampled.as_ref().unwrap_or(&targets.color),
                depth_slice: None,
                resolve_target: targets.multisampled.as_ref().map(|_| &targets.color),
                ops: wgpu::Operations {
                    load: LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 }),
                    store,
                },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &targets.depth,
                depth_ops: Some(wgpu::Operations {
                    load: LoadOp::Clear(0.0),
                    store: StoreOp::Discard,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_bind_group(0, &bindings, &[]);
        recording.counts.draw_calls += meshes.draw(&mut pass, &view.batches.opaque);
        if let Some((pipeline, sky_bindings)) = background {
            pass.set_pipeline(&pipeline);
            pass.set_bind_group(0, &sky_bindings, &[]);
            pass.draw(0..3, 0..1);
            pass.set_bind_group(0, &bindings, &[]);
        }
        recording.counts.draw_calls += meshes.draw(&mut pass, &view.batches.blended);
    }
}
