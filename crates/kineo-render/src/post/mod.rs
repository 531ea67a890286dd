//! Post effects: an ordered list that takes a camera's linear light to its output.
//!
//! Each effect is a function from textures to textures, in a file of its own. It draws to whatever
//! [`PostCamera::output`] gives it, so it need not know its place in the list.

mod bloom;
mod depth_of_field;
mod fxaa;
#[cfg(test)]
mod tests;
pub(crate) mod tone_map;

use foldhash::HashMap;
use kineo_stage::{CameraView, Frame, Target};
use wgpu::{LoadOp, TextureFormat, TextureView};

use crate::gpu::Gpu;
use crate::gpu::descriptors::{HDR, SimpleDraw, SimplePipeline, texture};
use crate::passes::context::FrameContext;
use crate::resources::targets::CameraTargets;

/// One step of the list. All cameras share it, so it keeps its textures in their targets.
pub trait Effect: wgpu::WasmNotSend {
    /// What must be drawn before it runs for this camera, or `None` if it does not run.
    fn needs(&self, frame: &Frame, view: &CameraView) -> Option<Needs>;

    /// Records its passes, and returns `input` with what it has changed or added.
    fn apply(
        &mut self,
        context: &mut FrameContext,
        camera: &PostCamera,
        input: PostTextures,
    ) -> PostTextures;
}

/// The optional work that an effect asks for.
#[derive(Clone, Copy, Default)]
pub struct Needs {
    /// The colour pass, even if the camera sees nothing in 3D.
    pub color: bool,
    /// Depth and normals, in [`CameraTargets::prepass`].
    pub prepass: bool,
    /// Those of all that hides, solid parts of blended meshes too, in [`CameraTargets::distances`].
    pub distances: bool,
}

/// What one effect hands to the next.
pub struct PostTextures {
    /// Linear colour, multiplied by its alpha; HDR until the tone map has run. `None` stands for
    /// the clear colour, where there was no colour pass.
    pub color: Option<TextureView>,
    /// Exposed light for the tone map to add, and what to multiply it by. Adding it there saves a
    /// full-screen pass.
    pub bloom: Option<(TextureView, f32)>,
}

/// The camera that an effect runs for.
#[derive(Clone, Copy)]
pub struct PostCamera<'a> {
    pub frame: &'a Frame,
    pub view: &'a CameraView,
    pub targets: &'a CameraTargets,
    /// The camera's own output, for the last effect only.
    last_output: Option<&'a Output>,
}

impl PostCamera<'_> {
    /// Where to draw the colour that replaces `input`'s.
    pub fn output(&self, gpu: &Gpu, input: &PostTextures) -> Output {
        if let Some(output) = self.last_output {
            return output.clone();
        }
        let size = self.targets.size;
        let named = |name| {
            self.targets.effect_textures(name, || vec![gpu.view(&texture(name, size, HDR))])[0]
                .clone()
        };
        let ping = named("post ping");
        let view = if input.color.as_ref() == Some(&ping) { named("post pong") } else { ping };
        Output::new(&view, [0, 0, size.0, size.1], LoadOp::Clear(wgpu::Color::TRANSPARENT))
    }
}

/// The pixels that an effect draws to. Its input may have another size, so it reads by `uv`.
#[derive(Clone)]
pub struct Output {
    view: TextureView,
    /// The format and the blending that the effect's pipeline must have.
    pub format: TextureFormat,
    pub blend: Option<wgpu::BlendState>,
    viewport: [u32; 4],
    load: LoadOp<wgpu::Color>,
}

impl Output {
    /// The part of the window or of an image that a camera draws to.
    pub fn of_camera(
        camera: &CameraView,
        target: &Target,
        view: &TextureView,
        load: LoadOp<wgpu::Color>,
    ) -> Output {
        let is_transparent = camera.background_alpha < 1.0;
        let blend = is_transparent.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        Output { blend, ..Output::new(view, target.pixels, load) }
    }

    /// Part of a texture, by its left, top, width and height, to be replaced.
    pub fn new(view: &TextureView, viewport: [u32; 4], load: LoadOp<wgpu::Color>) -> Output {
        Output {
            view: view.clone(),
            format: view.texture().format().add_srgb_suffix(),
            blend: None,
            viewport,
            load,
        }
    }

    /// Starts a pass that draws to it.
    pub fn begin<'a>(
        &self,
        context: &'a mut FrameContext,
        label: &'static str,
    ) -> wgpu::RenderPass<'a> {
        let mut pass = context.begin_color_pass(label, &self.view, self.load);
        let [left, top, width, height] = self.viewport.map(|pixels| pixels as f32);
        pass.set_viewport(left, top, width, height, 0.0, 1.0);
        pass
    }

    /// Records a full-screen pass, and returns the texture that it writes.
    pub fn draw(
        self,
        context: &mut FrameContext,
        label: &'static str,
        draw: &SimpleDraw,
    ) -> TextureView {
        draw.draw(&mut self.begin(context, label));
        self.view
    }
}

/// The pipelines of one full-screen shader, for each Output that it has drawn to.
#[derive(Default)]
pub struct OutputPipelines(
    HashMap<(TextureFormat, Option<wgpu::BlendState>), wgpu::RenderPipeline>,
);

impl OutputPipelines {
    /// `files` follow `view/fullscreen.wgsl`, and have the fragment shader `entry`.
    pub fn get(
        &mut self,
        gpu: &Gpu,
        output: &Output,
        entry: &str,
        files: &[&str],
    ) -> &wgpu::RenderPipeline {
        self.0.entry((output.format, output.blend)).or_insert_with(|| {
            let files = [&[include_str!("../shaders/view/fullscreen.wgsl")], files].concat();
            let module = gpu.shader(entry, &files);
            let plain = SimplePipeline::new(&module, entry, output.format);
            SimplePipeline { blend: output.blend, ..plain }.build(gpu)
        })
    }
}

/// The effects, in the order in which they run.
pub struct Effects(Vec<Box<dyn Effect>>);

impl Effects {
    /// The last that runs must draw to its output. The tone map always runs, and always does.
    pub fn new(gpu: &Gpu) -> Effects {
        // The others work on what is drawn in 3D.
        if cfg!(not(feature = "3d")) {
            return Effects(vec![Box::new(tone_map::ToneMap::new(gpu))]);
        }
        Effects(vec![
            Box::new(depth_of_field::DepthOfField::default()),
            Box::new(bloom::Bloom::default()),
            Box::new(tone_map::ToneMap::new(gpu)),
            Box::new(fxaa::Fxaa::default()),
        ])
    }

    /// All that the effects of one camera need.
    pub fn needs(&self, frame: &Frame, view: &CameraView) -> Needs {
        let each = self.0.iter().filter_map(|effect| effect.needs(frame, view));
        each.fold(Needs::default(), |all, one| Needs {
            color: all.color || one.color,
            prepass: all.prepass || one.prepass,
            distances: all.distances || one.distances,
        })
    }

    /// Takes `color`, which is the colour pass's if there was one, through the list to `output`.
    pub fn run(
        &mut self,
        context: &mut FrameContext,
        frame: &Frame,
        view: &CameraView,
        targets: &CameraTargets,
        color: Option<TextureView>,
        output: &Output,
    ) {
        let mut active = self.0.iter_mut().filter(|it| it.needs(frame, view).is_some()).peekable();
        let mut textures = PostTextures { color, bloom: None };
        while let Some(effect) = active.next() {
            let last_output = active.peek().is_none().then_some(output);
            let camera = PostCamera { frame, view, targets, last_output };
            textures = effect.apply(context, &camera, textures);
        }
    }
}
