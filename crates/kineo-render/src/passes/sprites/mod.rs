//! Draws a camera's DrawList2d over its tone-mapped output: Sprites, tiles, shapes and texts.
//!
//! Light sprites are first summed into a texture for each set of light layers that they reach.

mod pipelines;
mod text;

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use foldhash::HashMap;
use glam::{Vec2, vec2};
use kineo_assets::{Encoding, Library};
use kineo_core::{Blend, Image};
use kineo_stage::sprites::{Batch2d, DrawList2d, Extra, LIGHT_GRID, Quad2d, Style};
use kineo_stage::{Frame, Target};
use kineo_ui::Lettering;
use wgpu::{BindingResource, BufferUsages, LoadOp, TextureView};

use self::pipelines::{Pipelines, inputs_of};
use crate::gpu::Gpu;
use crate::gpu::descriptors::{HDR, copy_of, texture};
use crate::passes::context::FrameContext;
use crate::passes::ui::GlyphAtlas;
use crate::post::tone_map::curve_index;
use crate::resources::buffers::GrowableBuffer;
use crate::resources::shader_textures::{ShaderTextures, loaded};
use crate::resources::textures::TextureVariant;

/// How many different sums of light sprites one camera can have. Each is as large as its output.
const MOST_GLOW_MAPS: usize = 8;

/// The part of a pixel by which sharp quads are moved in pixel-art mode. A texel's edge that lay
/// on a pixel's centre would fall now to one side and now to the other. The stage rounds halves
/// up, so this goes down: an image of odd size then fills a view of that size.
const NUDGE: f32 = -1.0 / 32.0;

/// The `View` of `sprites/sprite.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct GpuView {
    clip: [f32; 16],
    grid: [[f32; 2]; 2],
    eye: [f32; 2],
    corner: [f32; 2],
    nudge: [f32; 2],
    pixel_size: f32,
    time: f32,
    exposure: f32,
    cells: u32,
    unused: [u32; 2],
}

/// The `Style` of `sprites/sprite.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct GpuStyle {
    ambient: [f32; 3],
    mask: u32,
    size: [u32; 2],
    map_kinds: [u32; 2],
    glows: u32,
    shadow: u32,
    unused: [u32; 2],
}

/// The part that a draw has in the light sprites.
#[derive(Clone, Copy)]
enum GlowRole<'a> {
    /// It takes the light of this sum of them, if any.
    LitBy(Option<&'a TextureView>),
    /// It is one of them, with this `shadow`.
    Source(u32),
}

/// What one camera's drawing is made from.
#[derive(Clone, Copy)]
pub struct SpriteCamera<'a> {
    pub frame: &'a Frame,
    pub library: &'a Library,
    /// The camera's place in the Frame.
    pub index: usize,
    pub target: &'a Target,
    pub output: &'a TextureView,
}

impl SpriteCamera<'_> {
    fn draw_list(&self) -> &DrawList2d {
        &self.frame.cameras[self.index].draw_list
    }

    /// The view of the output to blend in, and its format.
    fn blend_target(&self, gpu: &Gpu) -> (TextureView, wgpu::TextureFormat) {
        let (texture, framing) = (self.output.texture(), self.frame.cameras[self.index].framing);
        let srgb = texture.format().add_srgb_suffix();
        // What shows a transparent image takes it to be premultiplied in linear light.
        let is_opaque = self.target.image.is_none() || self.frame.look.background_alpha() >= 1.0;
        match framing
            .filter(|(it, _)| it.srgb_blending && is_opaque)
            .and_then(|_| gpu.undecoded(srgb))
        {
            Some(format) => {
                let view =
                    wgpu::TextureViewDescriptor { format: Some(format), ..Default::default() };
                (texture.create_view(&view), format)
            }
            None => (self.output.clone(), srgb),
        }
    }
}

/// Whether a Style's shader reads what its camera has drawn before it.
pub fn reads_drawn(style: &Style, library: &Library) -> bool {
    inputs_of(style, library).color
}

/// A pipeline, with a Style's bindings.
type BoundStyle = (wgpu::RenderPipeline, wgpu::BindGroup);

/// What each camera keeps. Buffers are all written before any is read, so none can be shared.
struct CameraBuffers {
    quads: GrowableBuffer,
    glow_maps: Vec<TextureView>,
    /// A copy of what it has drawn so far, for a game's shader.
    drawn: Option<TextureView>,
}

impl CameraBuffers {
    fn drawn(&mut self, gpu: &Gpu, camera: SpriteCamera) -> TextureView {
        let wanted = copy_of("drawn", camera.output.texture(), camera.target.size());
        let fits = |it: &wgpu::Texture| (it.size(), it.format()) == (wanted.size, wanted.format);
        self.drawn.take_if(|it| !fits(it.texture()));
        self.drawn.get_or_insert_with(|| gpu.view(&wanted)).clone()
    }
}

/// The 2D pass.
pub struct SpritePass {
    pipelines: Pipelines,
    cameras: Vec<CameraBuffers>,
    lettering: Lettering,
    glyph_atlas: GlyphAtlas,
    /// The glyphs of all cameras, and then one camera's light sprites.
    more_quads: Vec<Quad2d>,
    /// For each camera's labels in turn, and once more: where in `more_quads` its glyphs start.
    label_starts: Vec<u32>,
}

impl SpritePass {
    pub fn new(gpu: &Gpu) -> SpritePass {
        SpritePass {
            pipelines: Pipelines::new(gpu),
            cameras: Vec::new(),
            lettering: Lettering::default(),
            glyph_atlas: GlyphAtlas::default(),
            more_quads: Vec::new(),
            label_starts: Vec::new(),
        }
    }

    /// Sets the texts of all cameras at once, as they share one atlas.
    pub fn prepare(&mut self, context: &mut FrameContext, frame: &Frame, library: &Library) {
        self.pipelines.sweep();
        self.cameras.resize_with(frame.cameras.len(), || CameraBuffers {
            quads: GrowableBuffer::new(context.gpu, "sprites", BufferUsages::VERTEX),
            glow_maps: Vec::new(),
            drawn: None,
        });
        self.more_quads.clear();
        let labels = frame.cameras.iter().flat_map(|view| &view.draw_list.labels);
        self.label_starts = text::lay_out(
            &mut self.lettering,
            labels,
            library,
            &mut self.more_quads,
            context.warnings,
        );
    }

    pub fn draw(&mut self, context: &mut FrameContext, camera: SpriteCamera) {
        let draw_list = camera.draw_list();
        if draw_list.batches.is_empty() {
            return;
        }
        let (glyph_starts, glows_start) = self.send_quads(context, camera);
        let view = self.bind_view(context, camera);
        let glow_maps = self.draw_glows(context, camera, &view, glows_start);

        let (output, format) = camera.blend_target(context.gpu);
        let mut styles: HashMap<Style, Option<BoundStyle>> = HashMap::default();
        for batch in &draw_list.batches {
            styles.entry(batch.style).or_insert_with(|| {
                let glow_map = batch.style.lit.and_then(|mask| glow_maps.get(&mask));
                self.bind_style(context, camera, &batch.style, GlowRole::LitBy(glow_map), format)
            });
        }
        // Neighbours that read the picture share one copy, and so do not see each other.
        let reads = |batch: &Batch2d| reads_drawn(&batch.style, camera.library);
        for batches in draw_list.batches.chunk_by(|before, next| reads(before) || !reads(next)) {
            let buffers = &mut self.cameras[camera.index];
            if reads(&batches[0]) {
                context.copy(
                    camera.output,
                    camera.target.pixels,
                    &buffers.drawn(context.gpu, camera),
                );
            }
            let draws = batches.iter().filter_map(|batch| {
                let Range { start, end } = batch.range;
                let quads = match batch.style.text {
                    true => glyph_starts[start as usize]..glyph_starts[end as usize],
                    false => start..end,
                };
                Some((styles[&batch.style].as_ref()?, quads))
            });
            let mut pass = context.begin_color_pass("sprites", &output, LoadOp::Load);
            let [left, top, width, height] = camera.target.pixels;
            pass.set_viewport(left as f32, top as f32, width as f32, height as f32, 0.0, 1.0);
            pass.set_scissor_rect(left, top, width, height);
            let calls = record(pass, &buffers.quads, &view, draws);
            context.counts.draw_calls += calls;
        }
    }

    /// Sends the quads, then the glyphs, then the light sprites. Returns where each label's glyphs
    /// start, with the end of the last, and where the light sprites do.
    fn send_quads(&mut self, context: &mut FrameContext, camera: SpriteCamera) -> (Vec<u32>, u32) {
        let (draw_list, earlier) = (camera.draw_list(), &camera.frame.cameras[..camera.index]);
        let first: usize = earlier.iter().map(|view| view.draw_list.labels.len()).sum();
        let starts = &self.label_starts[first..=first + draw_list.labels.len()];
        let glyphs = &self.more_quads[starts[0] as usize..starts[starts.len() - 1] as usize];
        let glows = draw_list.lights.glows.iter().map(|glow| std::slice::from_ref(&glow.quad));
        let glows_start = draw_list.quads + glyphs.len() as u32;
        let size = (glows_start as usize + glows.len()) * size_of::<Quad2d>();
        let buffer = &mut self.cameras[camera.index].quads;
        buffer.reserve(context.gpu, size as u64);
        let slices = draw_list.slices().chain([glyphs]).chain(glows);
        buffer.stream(context, 0, slices.map(bytemuck::cast_slice));
        (starts.iter().map(|start| draw_list.quads + start - starts[0]).collect(), glows_start)
    }

    fn bind_view(&self, context: &mut FrameContext, camera: SpriteCamera) -> wgpu::BindGroup {
        let (gpu, draw_list) = (context.gpu, camera.draw_list());
        let (lights, [left, top, width, height]) =
            (&draw_list.lights, camera.target.pixels.map(|it| it as f32));
        let nudge = if draw_list.snapped { 2.0 * NUDGE / vec2(width, height) } else { Vec2::ZERO };
        let uniform = context.uniform(GpuView {
            clip: draw_list.clip.to_cols_array(),
            grid: [lights.rect.min, LIGHT_GRID as f32 / (lights.rect.max - lights.rect.min)]
                .map(Into::into),
            eye: draw_list.eye.into(),
            corner: [left, top],
            nudge: nudge.into(),
            pixel_size: draw_list.pixel,
            time: camera.frame.time,
            exposure: camera.frame.look.exposure,
            cells: if lights.lamps.is_empty() { 0 } else { LIGHT_GRID },
            unused: [0; 2],
        });
        let most = gpu.limits.max_storage_buffer_binding_size.min(gpu.limits.max_buffer_size / 2)
            as usize
            / size_of::<Extra>();
        if draw_list.extras.len() > most {
            context.warnings.warn("gpu-limit", most as u64, || {
                format!("this GPU takes {most} Sprites with an overlay, outline or material at most; the rest look wrong")
            });
        }
        let tables = [
            context.scratch.push(gpu, &draw_list.extras[..draw_list.extras.len().min(most)]),
            context.scratch.push(gpu, &lights.lamps),
            context.scratch.push(gpu, &lights.table),
        ];
        // A binding cannot be empty, so another table stands in for edges that no shader will read.
        let edges =
            (!draw_list.edges.is_empty()).then(|| context.scratch.push(gpu, &draw_list.edges));
        let slices = [&uniform].into_iter().chain(&tables).chain(edges.as_ref().or(tables.first()));
        let resources = slices.map(|slice| slice.binding());
        gpu.bind(&self.pipelines.view_layout, resources)
    }

    /// Returns the sum of the light sprites that reach each set of light layers in view, if any do.
    fn draw_glows(
        &mut self,
        context: &mut FrameContext,
        camera: SpriteCamera,
        view: &wgpu::BindGroup,
        start: u32,
    ) -> HashMap<u32, TextureView> {
        let (draw_list, size) = (camera.draw_list(), camera.target.size());
        let glows = &draw_list.lights.glows;
        let mut masks: Vec<u32> =
            draw_list.batches.iter().filter_map(|batch| batch.style.lit).collect();
        masks.sort_unstable();
        masks.dedup();
        let (mut by_mask, mut sums) = (HashMap::default(), Vec::<Vec<u32>>::new());
        self.cameras[camera.index]
            .glow_maps
            .retain(|map| (map.texture().width(), map.texture().height()) == size);
        for mask in masks {
            let reaching: Vec<u32> =
                (0..glows.len() as u32).filter(|at| glows[*at as usize].mask & mask != 0).collect();
            let at = sums.iter().position(|sum| *sum == reaching).unwrap_or(sums.len());
            if reaching.is_empty() {
                continue;
            } else if at == MOST_GLOW_MAPS {
                context.warnings.warn("light-sprite-masks", 0, || {
                    format!(
                        "the light_layers in view pick more than {MOST_GLOW_MAPS} different sets of \
                         light sprites, and the highest get none; use fewer light_layers"
                    )
                });
                continue;
            }
            let maps = &mut self.cameras[camera.index].glow_maps;
            if at == maps.len() {
                maps.push(context.gpu.view(&texture("glows", size, HDR)));
            }
            let map = maps[at].clone();
            if at == sums.len() {
                let runs = reaching.chunk_by(|a, b| {
                    let look = |at: &u32| (glows[*at as usize].image, glows[*at as usize].shadow);
                    a + 1 == *b && look(a) == look(b)
                });
                let draws = runs.filter_map(|run| {
                    let glow = &glows[run[0] as usize];
                    let style = Style { blend: Blend::Add, ..Style::plain(glow.image) };
                    let first = start + run[0];
                    Some((
                        self.bind_style(
                            context,
                            camera,
                            &style,
                            GlowRole::Source(glow.shadow),
                            HDR,
                        )?,
                        first..first + run.len() as u32,
                    ))
                });
                let draws: Vec<_> = draws.collect();
                let pass =
                    context.begin_color_pass("glows", &map, LoadOp::Clear(wgpu::Color::BLACK));
                let draws = draws.iter().map(|(bound, quads)| (bound, quads.clone()));
                let calls = record(pass, &self.cameras[camera.index].quads, view, draws);
                context.counts.draw_calls += calls;
                sums.push(reaching);
            }
            by_mask.insert(mask, map);
        }
        by_mask
    }

    /// `None` if it reads the very image that is being drawn.
    fn bind_style(
        &mut self,
        context: &mut FrameContext,
        camera: SpriteCamera,
        style: &Style,
        role: GlowRole,
        format: wgpu::TextureFormat,
    ) -> Option<BoundStyle> {
        let (glow_map, shadow) = match role {
            GlowRole::LitBy(glow_map) => (glow_map, 0),
            GlowRole::Source(shadow) => (None, shadow),
        };
        let (gpu, library, white) = (context.gpu, camera.library, context.cache.white.clone());
        let shown = library.image(style.image).unwrap_or(library.fallback_image());
        let (image, size) = if style.text {
            let atlas = self.lettering.atlas();
            (self.glyph_atlas.view(context, atlas), [atlas.side.max(1); 2])
        } else {
            (
                context.cache.texture(gpu, shown, TextureVariant::Original, context.warnings),
                shown.size.into(),
            )
        };
        let mut map = |image: Option<Image>| match image.and_then(|image| library.image(image)) {
            Some(map) => {
                let view =
                    context.cache.texture(gpu, map, TextureVariant::Original, context.warnings);
                (view, 1 + u32::from(map.encoding == Encoding::Srgb))
            }
            None => (white.clone(), 0),
        };
        let (normals, light_map) = (map(style.normal_map), map(style.light_map));
        let views = [&image, &normals.0, &light_map.0, glow_map.unwrap_or(&white)];
        let inputs = inputs_of(style, library);
        let of_shader = style.shader.map_or_else(ShaderTextures::default, |(_, images)| {
            let images = loaded(images, library);
            ShaderTextures::new(gpu, context.cache, inputs.bindings, images, context.warnings)
        });
        if views.contains(&camera.output) || of_shader.contains(camera.output) {
            return None;
        }
        let mask = style.lit.unwrap_or(0);
        let uniform = context.uniform(GpuStyle {
            ambient: camera.draw_list().lights.ambient(mask).into(),
            mask,
            size,
            map_kinds: [normals.1, light_map.1],
            glows: glow_map.is_some().into(),
            shadow,
            unused: [0; 2],
        });
        let drawn = inputs
            .color
            .then(|| (self.cameras[camera.index].drawn(gpu, camera), context.cache.clamped(gpu)));
        let drawn = drawn.iter().flat_map(|(view, sampler)| {
            [BindingResource::TextureView(view), BindingResource::Sampler(sampler)]
        });
        let own = [uniform.binding()].into_iter().chain(views.map(BindingResource::TextureView));
        let entries = (0..).zip(own.chain(drawn)).chain(of_shader.entries());
        let bindings = gpu.bind_at(self.pipelines.style_layout(gpu, inputs), entries);
        let curve = curve_index(camera.frame.look.tone_map);
        let shadows = shadow != 0 || style.lit.is_some() && camera.draw_list().lights.shadowed;
        Some((self.pipelines.get(context, library, style, format, curve, shadows), bindings))
    }
}

/// Returns how many draws it made.
fn record<'a>(
    mut pass: wgpu::RenderPass,
    quads: &GrowableBuffer,
    view: &wgpu::BindGroup,
    draws: impl Iterator<Item = (&'a BoundStyle, Range<u32>)>,
) -> usize {
    let held = (quads.buffer.size() / size_of::<Quad2d>() as u64) as u32;
    pass.set_bind_group(0, view, &[]);
    pass.set_vertex_buffer(0, quads.buffer.slice(..));
    let mut calls = 0;
    for ((pipeline, bindings), Range { start, end }) in draws {
        pass.set_pipeline(pipeline);
        pass.set_bind_group(1, bindings, &[]);
        pass.draw(0..4, start.min(held)..end.min(held));
        calls += 1;
    }
    calls
}
