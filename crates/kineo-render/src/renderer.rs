//! Runs the passes of one frame, in order.

use std::mem;

use kineo_assets::Library;
use kineo_core::Warnings;
use kineo_stage::Frame;
use kineo_ui::Canvas;

use crate::buffers::Scratch;
use crate::color::{ColorPass, Targets};
use crate::finish::Finish;
use crate::gpu::{Gpu, GpuError};
use crate::meshes::Meshes;
use crate::overlay::Overlay;
use crate::passes::{DEPTH, HDR, Recording};
use crate::sky::Sky;
use crate::store::Store;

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
    /// The instanced draws of meshes and of UI.
    pub draw_calls: usize,
    /// The bytes sent, assets included.
    pub uploaded: u64,
}

/// The passes, and the caches that they keep on one device.
pub struct Renderer {
    pub(crate) gpu: Gpu,
    scratch: Scratch,
    store: Store,
    meshes: Meshes,
    sky: Sky,
    color: ColorPass,
    finish: Finish,
    overlay: Overlay,
    targets: Option<Targets>,
}

impl Renderer {
    pub(crate) fn new(gpu: Gpu) -> Renderer {
        let (store, color) = (Store::new(&gpu), ColorPass::new(&gpu));
        Renderer {
            scratch: Scratch::default(),
            meshes: Meshes::new(&gpu, &store, &color.view_layout),
            sky: Sky::new(&gpu),
            finish: Finish::new(&gpu),
            overlay: Overlay::new(&gpu),
            targets: None,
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
        self.store.follow(gpu, library, warnings);
        let mut recording = Recording {
            gpu,
            encoder: gpu.device.create_command_encoder(&Default::default()),
            scratch: &mut self.scratch,
            store: &mut self.store,
            warnings,
            counts: Counts::default(),
        };
        self.meshes.prepare(&mut recording, frame, library, samples);
        self.sky.prepare(&mut recording, &frame.look);

        let size = (target.texture().width(), target.texture().height());
        self.targets.take_if(|targets| (targets.size, targets.samples) != (size, samples));
        let targets = self.targets.get_or_insert_with(|| Targets::new(gpu, size, samples));
        for view in &frame.cameras {
            self.color.draw(&mut recording, frame, view, targets, &self.meshes, &mut self.sky);
            self.finish.draw(&mut recording, &frame.look, targets, target);
        }
        self.overlay.draw(&mut recording, canvas, target);

        let Recording { encoder, mut counts, .. } = recording;
        counts.uploaded += self.scratch.flush(gpu) + mem::take(&mut self.store.uploaded);
        gpu.queue.submit([encoder.finish()]);
        gpu.check().map(|()| counts)
    }
}
