//! Finishes the window's picture once every camera has drawn: colour grading, the vignette, and
//! then a game's own effects.
//!
//! While there is any of that, cameras draw to a texture in place of the window. The passes run
//! once for each pane, which is a camera's viewport that lies within no other's. So each half of a
//! split screen has its own vignette, and a camera over another does not get a second one.

mod effect;
mod grade;
mod surfaces;

use bytemuck::{Pod, Zeroable};
use glam::Vec4;
use kineo_assets::Library;
use kineo_core::Pass;
use kineo_stage::{CameraView, Frame};
use wgpu::{LoadOp, TextureFormat, TextureUsages, TextureView};

use self::effect::EffectPass;
use self::grade::GradePass;
use self::surfaces::SurfacesPass;
pub use self::surfaces::are_read as reads_surfaces;
use crate::gpu::Gpu;
use crate::gpu::descriptors::{HDR, texture};
use crate::passes::context::FrameContext;
use crate::passes::sprites::reads_drawn;
use crate::post::Output;
use crate::resources::buffers::ScratchSlice;
use crate::resources::targets::CameraTargets;
use crate::resources::view_uniforms::GpuLens;

/// A camera that draws to the window.
#[derive(Clone, Copy)]
pub struct WindowCamera<'a> {
    pub view: &'a CameraView,
    pub targets: &'a CameraTargets,
    /// Left, top, width and height.
    pub pixels: [u32; 4],
}

impl WindowCamera<'_> {
    fn contains(&self, other: &WindowCamera) -> bool {
        let (own, other) = (self.pixels, other.pixels);
        (0..2).all(|at| own[at] <= other[at] && other[at] + other[at + 2] <= own[at] + own[at + 2])
    }
}

/// The `Pane` of `finish/pane.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct GpuPane {
    lens: GpuLens,
    pixels: [f32; 4],
    time: [f32; 4],
    params: [Vec4; 4],
}

/// One pass over one pane.
struct PanePass<'a> {
    frame: &'a Frame,
    camera: WindowCamera<'a>,
    input: &'a TextureView,
    output: Output,
}

impl PanePass<'_> {
    fn uniform(&self, context: &mut FrameContext, params: [Vec4; 4]) -> ScratchSlice {
        context.uniform(GpuPane {
            lens: GpuLens::of(&self.camera.view.lens, Pass::Color),
            pixels: self.camera.pixels.map(|it| it as f32),
            time: [self.frame.time; 4],
            params,
        })
    }
}

/// The passes, and the textures of the window's size that they keep while they are in use.
#[derive(Default)]
pub struct Finish {
    /// What the cameras draw to, and the two that the passes take turns with.
    textures: Vec<TextureView>,
    grade: GradePass,
    effect: EffectPass,
    surfaces: SurfacesPass,
}

impl Finish {
    /// What the cameras are to draw to in place of `window`, if there is anything to finish.
    pub fn begin(
        &mut self,
        gpu: &Gpu,
        frame: &Frame,
        library: &Library,
        window: &TextureView,
    ) -> Option<TextureView> {
        self.effect.sweep();
        // Not every window can be read.
        let is_read = |view: &CameraView| {
            let mut styles = view.draw_list.batches.iter().map(|batch| &batch.style);
            view.camera.image().is_none() && styles.any(|style| reads_drawn(style, library))
        };
        if !is_graded(frame) && frame.look.effects.is_empty() && !frame.cameras.iter().any(is_read)
        {
            (self.textures, self.surfaces.texture) = (Vec::new(), None);
            return None;
        }
        let format = window.texture().format().add_srgb_suffix();
        let fits = |it: &TextureView| {
            (dimensions(it), it.texture().format()) == (dimensions(window), format)
        };
        if !self.textures.first().is_some_and(fits) {
            (self.textures, self.surfaces.texture) = (vec![stand_in(gpu, window, format)], None);
        }
        self.textures.first().cloned()
    }

    /// Takes what the cameras have drawn to the window.
    pub fn draw(
        &mut self,
        context: &mut FrameContext,
        frame: &Frame,
        library: &Library,
        cameras: &[WindowCamera],
        window: &TextureView,
    ) {
        let (gpu, format) = (context.gpu, window.texture().format().add_srgb_suffix());
        let effects = self.effect.ready(context, frame, format);
        let graded = is_graded(frame) || effects.is_empty();
        let passes = usize::from(graded) + effects.len();
        while self.textures.len() < passes.min(3) {
            self.textures.push(gpu.view(&texture("finish", dimensions(window), HDR)));
        }
        let surfaces = match reads_surfaces(frame) {
            true => self.surfaces.draw(context, cameras, dimensions(window)),
            false => context.cache.white.clone(),
        };
        let mut load = LoadOp::Clear(wgpu::Color::BLACK);
        for camera in panes(cameras) {
            let mut input = &self.textures[0];
            let steps = graded.then_some(None).into_iter().chain(effects.iter().map(Some));
            for (at, step) in steps.enumerate() {
                let (output, load) = match at + 1 == passes {
                    true => (window, std::mem::replace(&mut load, LoadOp::Load)),
                    false => (&self.textures[1 + at % 2], LoadOp::Clear(wgpu::Color::BLACK)),
                };
                let pass = PanePass {
                    frame,
                    camera,
                    input,
                    output: Output::new(output, camera.pixels, load),
                };
                match step {
                    None => self.grade.draw(context, pass),
                    Some(effect) => effect.draw(context, library, pass, &surfaces),
                }
                input = output;
            }
        }
        if load != LoadOp::Load {
            context.begin_color_pass("clear", window, load);
        }
    }
}

fn is_graded(frame: &Frame) -> bool {
    frame.look.grading.is_some() || frame.look.vignette.is_some()
}

fn dimensions(view: &TextureView) -> (u32, u32) {
    (view.texture().width(), view.texture().height())
}

fn stand_in(gpu: &Gpu, window: &TextureView, format: TextureFormat) -> TextureView {
    let (plain, undecoded) =
        (texture("unfinished", dimensions(window), format), gpu.undecoded(format));
    let (usage, view_formats) = (plain.usage | TextureUsages::COPY_SRC, undecoded.as_slice());
    gpu.view(&wgpu::TextureDescriptor { usage, view_formats, ..plain })
}

/// The first camera of each pane.
fn panes<'a>(cameras: &[WindowCamera<'a>]) -> impl Iterator<Item = WindowCamera<'a>> {
    let is_first = |(at, camera): &(usize, &WindowCamera)| {
        let mut others = cameras.iter().enumerate();
        !others
            .any(|(place, it)| it.contains(camera) && (place < *at || it.pixels != camera.pixels))
    };
    cameras.iter().enumerate().filter(is_first).map(|(_, camera)| *camera)
}
