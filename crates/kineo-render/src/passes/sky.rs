//! The sky: drawn behind everything, and captured into two cubes that light surfaces.

use std::cell::OnceCell;
use std::f32::consts::PI;
use std::sync::{Arc, Weak};

use bytemuck::{Pod, Zeroable};
use foldhash::HashMap;
use glam::{Mat4, Quat, Vec4, vec4};
use kineo_assets::{Sampler, Texture, Wrap};
use kineo_core::Color;
use kineo_stage::{Backdrop, Lens, PostSettings};
use wgpu::{BindingResource, TextureUsages, TextureView, TextureViewDimension};

use crate::gpu::Gpu;
use crate::gpu::descriptors::{HDR, SimpleDraw, SimplePipeline, level, texture};
use crate::passes::context::FrameContext;
use crate::resources::targets::CameraTargets;
use crate::resources::textures::{TextureVariant, upload, upload_view};
use crate::resources::view_uniforms::rgb;

/// The specular cube's levels, for roughness from 0 to 1 in even steps.
const ROUGHNESS_LEVELS: u32 = 6;

/// The side of the diffuse cube, and of the level that it is summed from.
const DIFFUSE_SIDE: u32 = 16;

/// The `Sky` of `sky/sky.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct SkyUniform {
    ray_from_clip: Mat4,
    colors: [Vec4; 3],
    kind: u32,
    brightness: f32,
    level: f32,
    padding: f32,
}

/// What a sky is made of, on the GPU.
struct Source {
    /// 0 for a gradient, 1 for a panorama, 2 for six faces.
    kind: u32,
    colors: [Color; 3],
    images: Vec<Weak<Texture>>,
    panorama: TextureView,
    faces: TextureView,
    texels_per_radian: f32,
    /// What its texels have been divided by, so that its sun fits a half float.
    excess: f32,
    /// The diffuse and specular cubes, once the sky has had to light something.
    cubes: Option<(TextureView, TextureView)>,
}

/// The current sky.
pub struct Sky {
    source: Option<Source>,
    /// Stands in for a cube that is not needed.
    black: TextureView,
    backgrounds: HashMap<u32, wgpu::RenderPipeline>,
    /// Capture, halve, blur for diffuse and blur for specular.
    filters: OnceCell<[wgpu::ComputePipeline; 4]>,
}

fn cube(gpu: &Gpu, side: u32, levels: u32) -> wgpu::Texture {
    let mut descriptor = texture("sky", (side, side), HDR);
    descriptor.size.depth_or_array_layers = 6;
    descriptor.mip_level_count = levels;
    descriptor.usage = TextureUsages::TEXTURE_BINDING | TextureUsages::STORAGE_BINDING;
    gpu.device.create_texture(&descriptor)
}

fn as_cube(texture: &wgpu::Texture) -> TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(TextureViewDimension::Cube),
        ..Default::default()
    })
}

impl Source {
    /// Its bindings in `sky/sky.wgsl`, for a target whose pixels are `pixel_angle` radians wide.
    fn bind(
        &self,
        context: &mut FrameContext,
        layout: &wgpu::BindGroupLayout,
        ray_from_clip: Mat4,
        brightness: f32,
        pixel_angle: f32,
    ) -> wgpu::BindGroup {
        let uniform = context.uniform(SkyUniform {
            ray_from_clip,
            colors: self.colors.map(|color| rgb(color).extend(0.0)),
            kind: self.kind,
            brightness,
            level: libm::log2f((pixel_angle * self.texels_per_radian).max(1.0)),
            padding: 0.0,
        });
        let sampler = context.cache.sampler(
            context.gpu,
            Sampler { wrap: [Wrap::Repeat, Wrap::Clamp], ..Sampler::default() },
        );
        let views = [&self.panorama, &self.faces].map(BindingResource::TextureView);
        context.gpu.bind(
            layout,
            [uniform.binding(), BindingResource::Sampler(&sampler)].into_iter().chain(views),
        )
    }
}

impl Sky {
    pub fn new(gpu: &Gpu) -> Sky {
        Sky {
            source: None,
            black: as_cube(&cube(gpu, 1, 1)),
            backgrounds: HashMap::default(),
            filters: OnceCell::new(),
        }
    }

    /// Follows the frame's sky, and captures it if it is new and lights the Scene.
    pub fn prepare(&mut self, context: &mut FrameContext, settings: &PostSettings) {
        let (kind, colors, images) = match &settings.backdrop {
            Backdrop::None => return self.source = None,
            Backdrop::Gradient(colors) => (0, *colors, &[][..]),
            Backdrop::Panorama(image) => (1, [Color::BLACK; 3], std::slice::from_ref(image)),
            Backdrop::Cube(faces) => (2, [Color::BLACK; 3], &faces[..]),
        };
        let same = |source: &Source| {
            source.colors == colors
                && source.images.iter().map(Weak::as_ptr).eq(images.iter().map(Arc::as_ptr))
        };
        let mut source = self.source.take().filter(same).unwrap_or_else(|| {
            let FrameContext { gpu, cache, warnings, .. } = context;
            let excess = images.iter().map(|image| image.excess()).fold(1.0, f32::max);
            let remade = images.iter().map(|image| match excess > 1.0 {
                true => Some(image.dimmed(excess)),
                false => (kind == 2 && image.has_transparency()).then(|| image.unweighted()),
            });
            let remade: Vec<_> = remade.collect();
            let layers: Vec<&Texture> =
                remade.iter().zip(images).map(|(new, old)| new.as_ref().unwrap_or(old)).collect();
            Source {
                kind,
                colors,
                images: images.iter().map(Arc::downgrade).collect(),
                excess,
                panorama: if kind == 1 && excess > 1.0 {
                    upload_view(gpu, layers[0], &mut cache.uploaded, warnings)
                } else if kind == 1 {
                    cache.texture(gpu, &images[0], TextureVariant::Unweighted, warnings)
                } else {
                    cache.white.clone()
                },
                faces: if kind == 2 {
                    as_cube(&upload(gpu, &layers, &mut cache.uploaded, warnings))
                } else {
                    self.black.clone()
                },
                texels_per_radian: images.first().map_or(0.0, |image| image.size.0 as f32)
                    / if kind == 1 { 2.0 * PI } else { 2.0 },
                cubes: None,
            }
        });
        if settings.sky.light() > 0.0 && source.cubes.is_none() {
            source.cubes = Some(self.capture(context, &source));
        }
        self.source = Some(source);
    }

    /// The `sky` of `view/view.wgsl`.
    pub fn lighting(&self, settings: &PostSettings) -> Vec4 {
        let (sine, cosine) = libm::sincosf(settings.sky.yaw());
        let light =
            self.source.as_ref().map_or(0.0, |it| settings.sky.light().max(0.0) * it.excess);
        vec4(light, sine, cosine, (ROUGHNESS_LEVELS - 1) as f32)
    }

    /// The diffuse and the specular cube.
    pub fn cubes(&self) -> (&TextureView, &TextureView) {
        let cubes = self.source.as_ref().and_then(|source| source.cubes.as_ref());
        cubes.map_or((&self.black, &self.black), |(diffuse, specular)| (diffuse, specular))
    }

    /// What draws the sky behind what a camera sees, if there is one.
    pub fn background(
        &mut self,
        context: &mut FrameContext,
        settings: &PostSettings,
        lens: &Lens,
        targets: &CameraTargets,
    ) -> Option<SimpleDraw> {
        let (source, gpu) = (self.source.as_ref()?, context.gpu);
        let pipeline = self.backgrounds.entry(targets.samples).or_insert_with(|| {
            let files = [
                include_str!("../shaders/view/fullscreen.wgsl"),
                include_str!("../shaders/sky/sky.wgsl"),
                include_str!("../shaders/sky/background.wgsl"),
            ];
            let module = gpu.shader("background", &files);
            SimplePipeline {
                depth_samples: Some(targets.samples),
                ..SimplePipeline::new(&module, "background", HDR)
            }
            .build(gpu)
        });
        // Parallel rays would all meet one point of the sky, so those get a 60° view of it.
        let half = if lens.orthographic { lens.half / lens.half.y * 0.577 } else { lens.half };
        let turn = Mat4::from_quat(Quat::from_rotation_y(-settings.sky.yaw()) * lens.pose.rot);
        let ray_from_clip = turn * Mat4::from_scale(half.extend(-1.0));
        let pixel_angle = 2.0 * half.y / targets.size.1 as f32;
        let layout = pipeline.get_bind_group_layout(0);
        let bindings = source.bind(
            context,
            &layout,
            ray_from_clip,
            settings.sky.brightness().max(0.0) * source.excess,
            pixel_angle,
        );
        Some(SimpleDraw { pipeline: pipeline.clone(), bindings, vertices: 3 })
    }

    fn capture(&self, context: &mut FrameContext, source: &Source) -> (TextureView, TextureView) {
        let gpu = context.gpu;
        let [capture, halve, blur_diffuse, blur_specular] = self.filters.get_or_init(|| {
            let cube = include_str!("../shaders/sky/cube_output.wgsl");
            let capture = gpu.shader(
                "capture",
                &[
                    cube,
                    include_str!("../shaders/sky/sky.wgsl"),
                    include_str!("../shaders/sky/capture.wgsl"),
                ],
            );
            let blur = gpu.shader("blur", &[cube, include_str!("../shaders/sky/prefilter.wgsl")]);
            [(&capture, "capture"), (&blur, "halve"), (&blur, "diffuse"), (&blur, "specular")]
                .map(|(module, entry)| gpu.compute(module, entry))
        });
        // A gradient has no detail, and may change at every step.
        let side: u32 = if source.kind == 0 { 64 } else { 256 };
        let levels = side.ilog2() + 1;
        let (sharp, diffuse, specular) = (
            cube(gpu, side, levels),
            cube(gpu, DIFFUSE_SIDE, 1),
            cube(gpu, side, ROUGHNESS_LEVELS),
        );

        let mut steps = Vec::new();
        let inputs = source.bind(
            context,
            &capture.get_bind_group_layout(0),
            Mat4::IDENTITY,
            1.0,
            2.0 / side as f32,
        );
        steps.push((capture, inputs, &sharp, 0));
        let sampler = context.cache.clamped(gpu);
        let mut reading = |pipeline: &wgpu::ComputePipeline, from: &TextureView, value: f32| {
            let uniform = context.uniform([value, 0.0, 0.0, 0.0]);
            let resources = [
                uniform.binding(),
                BindingResource::Sampler(&sampler),
                BindingResource::TextureView(from),
            ];
            gpu.bind(&pipeline.get_bind_group_layout(0), resources)
        };
        for at in 1..levels {
            steps.push((
                halve,
                reading(halve, &level(&sharp, at - 1, TextureViewDimension::Cube), 0.0),
                &sharp,
                at,
            ));
        }
        let all = as_cube(&sharp);
        steps.push((
            blur_diffuse,
            reading(blur_diffuse, &all, (side / DIFFUSE_SIDE).ilog2() as f32),
            &diffuse,
            0,
        ));
        for at in 0..ROUGHNESS_LEVELS {
            steps.push((
                blur_specular,
                reading(blur_specular, &all, at as f32 / (ROUGHNESS_LEVELS - 1) as f32),
                &specular,
                at,
            ));
        }

        let mut pass = context.begin_compute_pass("sky light");
        for (pipeline, inputs, target, at) in steps {
            let output = level(target, at, TextureViewDimension::D2Array);
            let groups = (target.width() >> at).div_ceil(8);
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &inputs, &[]);
            pass.set_bind_group(
                1,
                &gpu.bind(
                    &pipeline.get_bind_group_layout(1),
                    [BindingResource::TextureView(&output)],
                ),
                &[],
            );
            pass.dispatch_workgroups(groups, groups, 6);
        }
        (as_cube(&diffuse), as_cube(&specular))
    }
}
