//! Runs the passes of one frame, in order.

use std::mem;
use std::sync::Arc;

use kineo_assets::Library;
use kineo_core::Warnings;
use kineo_stage::{Backdrop, Frame, Target};
use kineo_ui::Canvas;

use crate::gpu::descriptors::{DEPTH, HDR, Recording};
use crate::gpu::{Gpu, GpuError};
use crate::passes::color::{ColorPass, Inputs, Targets};
use crate::passes::meshes::Meshes;
use crate::passes::occlusion::Occluder;
use crate::passes::shadows::DepthPass;
use crate::passes::sky::Sky;
use crate::passes::sprites::{PlanePass, Sheet};
use crate::passes::ui::Overlay;
use crate::pipelines::Pipelines;
use crate::post::post_process::{Light, PostProcess};
use crate::resources::buffers::Scratch;
use crate::resources::cache::Store;
use crate::resources::textures::Form;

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
}

/// What one frame asked of the GPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// The instanced draws of meshes, 2D and UI.
    pub draw_calls: usize,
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
    store: Store,
    meshes: Meshes,
    sky: Sky,
    color: ColorPass,
    finish: PostProcess,
    plane: PlanePass,
    overlay: Overlay,
    depth: DepthPass,
    /// For each size that a camera has.
    targets: Vec<Targets>,
    /// For each camera.
    occluders: Vec<Option<Occluder>>,
}

impl Renderer {
    pub(crate) fn new(gpu: Gpu) -> Renderer {
        let (store, color, depth) = (Store::new(&gpu), ColorPass::new(&gpu), DepthPass::new(&gpu));
        Renderer {
            scratch: Scratch::default(),
            meshes: Meshes::new(
                &gpu,
                Pipelines::new(&gpu, &store, &color.view_layout, &depth.view_layout),
            ),
            sky: Sky::new(&gpu),
            finish: PostProcess::new(&gpu),
            plane: PlanePass::new(&gpu),
            overlay: Overlay::new(&gpu),
            targets: Vec::new(),
            occluders: Vec::new(),
            depth,
            store,
            color,
            gpu,
        }
    }

    /// Draws to `target`, an sRGB view, and submits the work.
    pub(crate) fn draw(
        &mut self,
        picture: Picture,
        target: &wgpu::TextureView,
        warnings: &mut Warnings,
    ) -> Result<Counts, GpuError> {
        let Picture { frame, canvas, library, msaa } = picture;
        let gpu = &self.gpu;
        let samples = gpu.samples(msaa, &[HDR, DEPTH]);
        if samples != msaa {
            warnings.warn("msaa-unsupported", msaa.into(), || {
                format!("this GPU has no {msaa}× MSAA, so {samples}× is used")
            });
        }

        self.meshes.pipelines.sweep();
        let mut recording = Recording {
            gpu,
            encoder: gpu.device.create_command_encoder(&Default::default()),
            scratch: &mut self.scratch,
            store: &mut self.store,
            warnings,
            counts: Counts::default(),
        };
        self.meshes.prepare(&mut recording, frame, library, samples);
        // Only now are the last frame's Shareds let go, and with them the meshes that they held.
        recording.store.follow(gpu, library, recording.warnings);
        self.sky.prepare(&mut recording, &frame.look);
        self.plane.prepare(&mut recording, frame, library);

        self.depth.draw_local(&mut recording, frame, &self.meshes);

        let mut cameras: Vec<_> = frame
            .cameras
            .iter()
            .enumerate()
            .filter_map(|(index, view)| Some((index, view, view.target.as_ref()?)))
            .collect();
        cameras.retain(|(_, _, to)| fits(gpu, to, recording.warnings));
        cameras.sort_by_key(|(_, _, to)| to.image.is_none());
        let block = frame.look.quality.pixel_size();
        let drawn = |to: &Target| (to.size().0.div_ceil(block), to.size().1.div_ceil(block));
        self.targets.retain(|targets| {
            targets.samples == samples && cameras.iter().any(|(_, _, to)| drawn(to) == targets.size)
        });
        self.occluders.resize_with(
            if frame.look.quality.occlusion() { frame.cameras.len() } else { 0 },
            || None,
        );
        let mut clear = Some(wgpu::LoadOp::Clear(wgpu::Color::BLACK));
        for (turn, &(index, view, to)) in cameras.iter().enumerate() {
            let glows = view.framing.is_none() && frame.look.bloom.is_some();
            let is_3d = view.sees_3d() || glows || !matches!(frame.look.backdrop, Backdrop::None);
            let at = is_3d.then(|| {
                let size = drawn(to);
                let at =
                    self.targets.iter().position(|targets| targets.size == size).unwrap_or_else(
                        || {
                            self.targets.push(Targets::new(gpu, size, samples));
                            self.targets.len() - 1
                        },
                    );
                let occluder = self.occluders.get_mut(index).map(|occluder| {
                    occluder.take_if(|occluder| occluder.size() != size);
                    occluder.get_or_insert_with(|| Occluder::new(gpu, size))
                });
                self.depth.draw_sun(&mut recording, frame, view, &self.meshes);
                let inputs = Inputs {
                    camera: index,
                    meshes: &self.meshes,
                    library,
                    shadows: &self.depth,
                    sky: &mut self.sky,
                    occluder,
                };
                self.color.draw(&mut recording, frame, view, &self.targets[at], inputs);
                at
            });
            if at.is_none()
                && let Some(occluder) = self.occluders.get_mut(index)
            {
                *occluder = None;
            }
            let (picture, load) = match &to.image {
                Some(image) => {
                    (&recording.store.texture(gpu, image, Form::Given, recording.warnings), None)
                }
                None => (target, clear.take()),
            };
            // The last frame's picture must not show through this one's.
            if to.image.is_some() && frame.look.background_alpha() < 1.0 {
                let image = |to: &Target| to.image.as_ref().map(Arc::as_ptr);
                let sharing = || cameras.iter().zip(0..).filter(|(it, _)| image(it.2) == image(to));
                if sharing().all(|(_, other)| other >= turn) {
                    sharing().for_each(|(it, _)| self.finish.erase(&mut recording, picture, it.2));
                }
            }
            self.finish.draw(
                &mut recording,
                &frame.look,
                Light {
                    targets: at.map(|at| &self.targets[at]),
                    exact_clear: view.framing.is_some(),
                },
                picture,
                to,
                load.unwrap_or(wgpu::LoadOp::Load),
            );
            self.plane
                .draw(&mut recording, Sheet { frame, library, camera: index, target: to, picture });
        }
        if let Some(clear) = clear {
            recording.flat_pass("clear", target, clear);
        }
        self.overlay.draw(&mut recording, canvas, target);
        if frame.rehearsal.is_some() {
            self.overlay.rehearse(&mut recording, target);
        }

        let Recording { encoder, mut counts, .. } = recording;
        counts.uploaded += self.scratch.flush(gpu) + mem::take(&mut self.store.uploaded);
        gpu.queue.submit([encoder.finish()]);
        gpu.check().map(|()| Counts { occluded: self.occluded(), ..counts })
    }

    pub(crate) fn occluded(&mut self) -> usize {
        self.occluders.iter_mut().flatten().map(Occluder::hidden).sum()
    }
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
