//! The textures that one camera draws to. Each is allocated when a pass first asks for it.

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use foldhash::HashMap;
use wgpu::{TextureFormat, TextureUsages, TextureView};

use crate::gpu::Gpu;
use crate::gpu::descriptors::{DEPTH, HDR, texture};

/// The format of [`PrepassTargets::normals`].
pub const NORMALS: TextureFormat = TextureFormat::Rgb10a2Unorm;

/// The format of [`CameraTargets::distances`].
pub const DISTANCES: TextureFormat = TextureFormat::R32Float;

/// One camera's textures. They last until its size or its samples change.
pub struct CameraTargets {
    pub size: (u32, u32),
    pub samples: u32,
    color: OnceCell<ColorTargets>,
    depth_copy: OnceCell<TextureView>,
    distances: OnceCell<TextureView>,
    prepass: OnceCell<PrepassTargets>,
    effects: RefCell<HashMap<&'static str, Arc<[TextureView]>>>,
}

/// What the colour pass draws to.
pub struct ColorTargets {
    /// Linear light, with one sample a pixel.
    pub resolved: TextureView,
    /// With MSAA, what is resolved into that.
    pub multisampled: Option<TextureView>,
    /// Discarded when the pass ends, which spares a tiled GPU from writing it out.
    pub depth: TextureView,
}

/// What the prepass draws to. Both have one sample a pixel, whatever the MSAA.
pub struct PrepassTargets {
    /// As the camera's Lens projects it: 1 at the near plane, and 0 where nothing is.
    pub depth: TextureView,
    /// The shading normal in world space, as `normal / 2 + 0.5`. Alpha is 0 where nothing is.
    pub normals: TextureView,
}

impl CameraTargets {
    pub fn new(size: (u32, u32), samples: u32) -> CameraTargets {
        CameraTargets {
            size,
            samples,
            color: OnceCell::new(),
            depth_copy: OnceCell::new(),
            distances: OnceCell::new(),
            prepass: OnceCell::new(),
            effects: RefCell::default(),
        }
    }

    /// The multisampled colour is the largest texture and holds nothing once it is resolved, so it
    /// is shared with any of `cameras` that has one like it.
    pub fn color<'a>(
        &self,
        gpu: &Gpu,
        cameras: impl Iterator<Item = &'a CameraTargets>,
    ) -> &ColorTargets {
        self.color.get_or_init(|| {
            let create = |label, format, usage| {
                let plain = texture(label, self.size, format);
                gpu.view(&wgpu::TextureDescriptor { sample_count: self.samples, usage, ..plain })
            };
            let drawn = TextureUsages::RENDER_ATTACHMENT;
            let read = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC;
            let shared = cameras
                .filter(|other| (other.size, other.samples) == (self.size, self.samples))
                .find_map(|other| other.color.get()?.multisampled.clone());
            ColorTargets {
                resolved: gpu.view(&wgpu::TextureDescriptor {
                    usage: drawn | read,
                    ..texture("color", self.size, HDR)
                }),
                depth: create("depth", DEPTH, drawn | read),
                multisampled: shared
                    .or_else(|| (self.samples > 1).then(|| create("samples", HDR, drawn))),
            }
        })
    }

    /// Where the colour pass copies its depth, for faded Draws to restore.
    pub fn depth_copy(&self, gpu: &Gpu) -> &TextureView {
        self.depth_copy.get_or_init(|| {
            let plain = texture("depth copy", self.size, DEPTH);
            let usage = plain.usage | TextureUsages::COPY_DST;
            gpu.view(&wgpu::TextureDescriptor { usage, sample_count: self.samples, ..plain })
        })
    }

    /// Where the colour pass writes its depth as distances, with one sample a pixel.
    pub fn distances(&self, gpu: &Gpu) -> &TextureView {
        self.distances.get_or_init(|| gpu.view(&texture("distances", self.size, DISTANCES)))
    }

    pub fn prepass(&self, gpu: &Gpu) -> &PrepassTargets {
        self.prepass.get_or_init(|| PrepassTargets {
            depth: gpu.view(&texture("prepass depth", self.size, DEPTH)),
            normals: gpu.view(&texture("prepass normals", self.size, NORMALS)),
        })
    }

    /// The textures that a pass or a post effect keeps for this camera under `name`.
    pub fn effect_textures(
        &self,
        name: &'static str,
        create: impl FnOnce() -> Vec<TextureView>,
    ) -> Arc<[TextureView]> {
        self.effects.borrow_mut().entry(name).or_insert_with(|| create().into()).clone()
    }
}
