//! Runs the passes of one frame, in order.

use std::mem;
use std::sync::Arc;
use std::sync::mpsc::Sender;

use kineo_assets::Library;
use kineo_core::Warnings;
use kineo_core::memory::sort::CompactSort;
use kineo_stage::{Backdrop, CameraView, Frame, Target};
use kineo_ui::Canvas;
use wgpu::{LoadOp, TextureView};

use crate::finish::{self, Finish, WindowCamera};
use crate::gpu::descriptors::{DEPTH, HDR};
use crate::gpu::{Gpu, GpuError};
use crate::passes::clear::ClearPass;
use crate::passes::color::{ColorPass, Inputs};
use crate::passes::context::FrameContext;
use crate::passes::meshes::Meshes;
use crate::passes::occlusion::OcclusionCuller;
use crate::passes::prepass;
use crate::passes::shadows::ShadowPass;
use crate::passes::sky::Sky;
use crate::passes::sprites::{SpriteCamera, SpritePass};
use crate::passes::timer::{PassTimer, PassTimes};
use crate::passes::ui::UiPass;
use crate::pipelines::Pipelines;
use crate::post::{Effects, Output};
use crate::resources::buffers::Scratch;
use crate::resources::cache::AssetCache;
use crate::resources::targets::CameraTargets;
use crate::resources::textures::TextureVariant;

/// All that one picture is made from.
#[derive(Clone, Copy)]
pub struct Picture<'a> {
    /// The world.
    pub frame: &'a Frame,
    /// The UI.
    pub canvas: &'a Canvas,
    /// The assets that they refer to.
    pub library: &'a Library,
    /// The samples a pixel that are asked for.
    pub msaa: u32,
    /// Who is told how long each pass took, a little later, if the GPU can tell.
    pub pass_times: Option<&'a Sender<PassTimes>>,
}

/// What one frame asked of the GPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// The instanced draws of meshes, 2D and UI.
    pub draw_calls: usize,
    /// How many of those were made by the same command as an earlier one.
    pub merged_draws: usize,
    /// The bytes sent, assets included.
    pub uploaded: u64,
    /// Those of them that were the records of a Shared.
    pub shared_uploaded: u64,
    /// The parts in view that occlusion left out, in the latest frame that the GPU has finished.
    pub occluded: usize,
}

/// The passes, and the caches that they keep on one device.
pub struct Renderer {
    pub(crate) gpu: Gpu,
    scratch: Scratch,
    cache: AssetCache,
    /// Made when it is first needed.
    timer: Option<PassTimer>,
    pub(crate) passes: Passes,
}

pub(crate) struct Passes {
    meshes: Meshes,
    sky: Sky,
    shadows: ShadowPass,
    color: ColorPass,
    clear: ClearPass,
    pub effects: Effects,
    sprites: SpritePass,
    finish: Finish,
    ui: UiPass,
    /// For each of the Frame's cameras, if it is drawn.
    pub targets: Vec<Option<CameraTargets>>,
    /// The light that this frame's cameras have seen so far, by their images and pixels, for overlays.
    worlds: Vec<(Place, TextureView)>,
    /// For each of them, if occlusion is on and it sees anything in 3D.
    cullers: Vec<Option<OcclusionCuller>>,
}

/// A camera that has pixels to draw to.
#[derive(Clone, Copy)]
struct Camera<'a> {
    /// Its place in the Frame.
    index: usize,
    view: &'a CameraView,
    target: &'a Target,
}

impl Renderer {
    pub(crate) fn new(gpu: Gpu) -> Renderer {
        let color = ColorPass::new(&gpu);
        let passes = Passes {
            meshes: Meshes::new(&gpu, Pipelines::new(&gpu, &color.view_layout)),
            sky: Sky::new(&gpu),
            shadows: ShadowPass::new(&gpu),
            color,
            clear: ClearPass::default(),
            effects: Effects::new(&gpu),
            sprites: SpritePass::new(&gpu),
            finish: Finish::default(),
            ui: UiPass::new(&gpu),
            targets: Vec::new(),
            worlds: Vec::new(),
            cullers: Vec::new(),
        };
        Renderer {
            scratch: Scratch::default(),
            cache: AssetCache::new(&gpu),
            timer: None,
            passes,
            gpu,
        }
    }

    /// Draws to `window`, an sRGB view, and submits the work.
    pub(crate) fn draw(
        &mut self,
        picture: Picture,
        window: &TextureView,
        warnings: &mut Warnings,
    ) -> Result<Counts, GpuError> {
        let (gpu, msaa) = (&self.gpu, picture.msaa);
        let samples = gpu.samples(msaa, &[HDR, DEPTH]);
        if samples != msaa {
            warnings.warn("msaa-unsupported", msaa.into(), || {
                format!("this GPU has no {msaa}× MSAA, so {samples}× is used")
            });
        }
        self.timer =
            picture.pass_times.and_then(|_| self.timer.take().or_else(|| PassTimer::new(gpu)));
        let mut context = FrameContext {
            gpu,
            encoder: gpu.device.create_command_encoder(&Default::default()),
            scratch: &mut self.scratch,
            cache: &mut self.cache,
            warnings,
            counts: Counts::default(),
            timer: self.timer.as_mut(),
        };
        self.passes.draw(&mut context, picture, samples, window);

        let FrameContext { mut encoder, mut counts, timer, .. } = context;
        if let Some((timer, listener)) = timer.zip(picture.pass_times) {
            timer.finish(gpu, &mut encoder, listener);
        }
        counts.uploaded += self.scratch.flush(gpu) + mem::take(&mut self.cache.uploaded);
        counts.uploaded += mem::take(&mut self.cache.geometries.uploaded);
        gpu.queue.submit([encoder.finish()]);
        gpu.check().map(|()| Counts { occluded: self.occluded(), ..counts })
    }

    pub(crate) fn occluded(&mut self) -> usize {
        self.passes.cullers.iter_mut().flatten().map(OcclusionCuller::hidden).sum()
    }
}

impl Passes {
    fn draw(
        &mut self,
        context: &mut FrameContext,
        picture: Picture,
        samples: u32,
        window: &TextureView,
    ) {
        let (gpu, Picture { frame, canvas, library, .. }) = (context.gpu, picture);
        if cfg!(feature = "3d") {
            self.meshes.pipelines.sweep();
            let has_prepass = |view: &CameraView| has_prepass(&self.effects, frame, view);
            self.meshes.prepare(context, frame, library, samples, has_prepass);
            self.sky.prepare(context, &frame.look);
            self.shadows.draw_local(context, frame, &self.meshes);
        }
        self.sprites.prepare(context, frame, library);

        let cameras = draw_order(gpu, frame, context.warnings);
        self.fit_targets(frame, &cameras, samples);
        let unfinished = self.finish.begin(gpu, frame, library, window);
        let mut clear_window = Some(LoadOp::Clear(wgpu::Color::BLACK));
        for (turn, &camera) in cameras.iter().enumerate() {
            let Camera { index, view, target } = camera;
            let color = self.draw_3d(context, picture, camera);
            let (output, load) = match &target.image {
                Some(image) => (
                    &context.cache.texture(gpu, image, TextureVariant::Original, context.warnings),
                    None,
                ),
                None => (unfinished.as_ref().unwrap_or(window), clear_window.take()),
            };
            // The last frame's image must not show through this one's.
            if target.image.is_some() && frame.look.background_alpha() < 1.0 {
                let image = |camera: &Camera| camera.target.image.as_ref().map(Arc::as_ptr);
                let shares = |other: &&Camera| image(other) == image(&camera);
                if !cameras[..turn].iter().any(|other| shares(&other)) {
                    for other in cameras.iter().filter(shares) {
                        self.clear.draw(context, output, other.target);
                    }
                }
            }
            if let Some(targets) = &self.targets[index] {
                let output = Output::of_camera(view, target, output, load.unwrap_or(LoadOp::Load));
                self.effects.run(context, frame, view, targets, color, &output);
            }
            self.sprites.draw(context, SpriteCamera { frame, library, index, target, output });
        }
        if unfinished.is_some() {
            let on_window = cameras.iter().filter(|camera| camera.target.image.is_none());
            let on_window = on_window.filter_map(|&Camera { index, view, target }| {
                Some(WindowCamera {
                    view,
                    targets: self.targets[index].as_ref()?,
                    pixels: target.pixels,
                })
            });
            self.finish.draw(context, frame, library, &on_window.collect::<Vec<_>>(), window);
        } else if let Some(clear) = clear_window {
            context.begin_color_pass("clear", window, clear);
        }
        self.ui.draw(context, canvas, window);
        if frame.rehearsal.is_some() {
            self.ui.warm_up(context, window);
        }
    }

    /// Gives each of `cameras` targets of its size, and frees all others.
    fn fit_targets(&mut self, frame: &Frame, cameras: &[Camera], samples: u32) {
        let quality = &frame.look.quality;
        self.worlds.clear();
        self.targets.resize_with(frame.cameras.len(), || None);
        for (index, targets) in self.targets.iter_mut().enumerate() {
            let camera = cameras.iter().find(|camera| camera.index == index);
            *targets = camera.map(|camera| {
                let ((width, height), block) = (camera.target.size(), quality.pixel_size());
                let size = (width.div_ceil(block), height.div_ceil(block));
                let kept = targets.take().filter(|it| (it.size, it.samples) == (size, samples));
                kept.unwrap_or_else(|| CameraTargets::new(size, samples))
            });
        }
        self.cullers
            .resize_with(if quality.occlusion() { frame.cameras.len() } else { 0 }, || None);
    }

    /// Runs the 3D passes that a camera needs. Returns its HDR colour, if the colour pass ran.
    fn draw_3d(
        &mut self,
        context: &mut FrameContext,
        Picture { frame, library, .. }: Picture,
        Camera { index, view, target }: Camera,
    ) -> Option<TextureView> {
        let (gpu, meshes, targets) = (context.gpu, &self.meshes, self.targets[index].as_ref()?);
        let (needs, culler) = (self.effects.needs(frame, view), self.cullers.get_mut(index));
        let has_sky = !matches!(frame.look.backdrop, Backdrop::None) && !view.camera.is_overlay();
        if cfg!(not(feature = "3d")) {
            if view.sees_3d() || has_sky {
                context.warnings.warn("3d-off", 0, || {
                    "the game is built without 3D, so that is not drawn; turn on kineo's feature `3d`"
                        .into()
                });
            }
            return None;
        }
        if has_prepass(&self.effects, frame, view) {
            prepass::draw(context, frame, view, targets, meshes);
        }
        if !view.sees_3d() && !needs.color && !has_sky {
            if let Some(culler) = culler {
                *culler = None;
            }
            return None;
        }
        let culler = culler.map(|culler| {
            culler.take_if(|culler| culler.size() != targets.size);
            culler.get_or_insert_with(|| OcclusionCuller::new(gpu, targets.size))
        });
        self.shadows.draw_sun(context, frame, view, meshes);
        let attachments = targets.color(gpu, self.targets.iter().flatten());
        let (shadows, sky) = (&self.shadows, &mut self.sky);
        let place = (view.camera.image(), target.pixels);
        let world = self.worlds.iter().rfind(|it| it.0 == place && view.camera.is_overlay());
        let (world, keeps_distances) = (world.map(|it| &it.1), needs.distances);
        let inputs =
            Inputs { camera: index, meshes, library, shadows, sky, culler, world, keeps_distances };
        self.color.draw(context, frame, view, targets, attachments, inputs);
        if !view.camera.is_overlay() {
            self.worlds.push((place, attachments.resolved.clone()));
        }
        Some(attachments.resolved.clone())
    }
}

/// The image that a camera draws to, and its pixels there.
type Place = (Option<kineo_core::Image>, [u32; 4]);

fn has_prepass(effects: &Effects, frame: &Frame, view: &CameraView) -> bool {
    effects.needs(frame, view).prepass
        || (frame.look.ambient_occlusion.is_some() && view.has_opaque_parts())
        || (view.camera.image().is_none() && finish::reads_surfaces(frame))
}

/// The cameras that can be drawn. Those with images come first, so that the others can show them.
fn draw_order<'a>(gpu: &Gpu, frame: &'a Frame, warnings: &mut Warnings) -> Vec<Camera<'a>> {
    let all = frame.cameras.iter().enumerate();
    let mut cameras: Vec<_> = all
        .filter_map(|(index, view)| Some(Camera { index, view, target: view.target.as_ref()? }))
        .filter(|camera| fits(gpu, camera.target, warnings))
        .collect();
    cameras.compact_sort_by_key(|camera| camera.target.image.is_none());
    cameras
}

/// Whether the GPU can hold the image that a camera draws to; warns if not.
fn fits(gpu: &Gpu, target: &Target, warnings: &mut Warnings) -> bool {
    let most = gpu.limits.max_texture_dimension_2d;
    let Some(image) = target.image.as_ref().filter(|image| image.size.0.max(image.size.1) > most)
    else {
        return true;
    };
    warnings.warn("gpu-limit", kineo_core::scene::id::hash_name(&image.name), || {
        format!("no camera can draw to {}: this GPU takes a side of {most} at most", image.name)
    });
    false
}
