//! Draws a camera's DrawList2d over its finished picture: Sprites, tiles, shapes and texts.
//!
//! Light sprites are first summed into a texture for each render mask that they reach.

mod lettering;
mod pipelines;

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use foldhash::HashMap;
use glam::{Vec2, vec2};
use kineo_assets::{Encoding, Library};
use kineo_core::{Blend, Image};
use kineo_stage::sprites::{DrawList2d, Extra, LIGHT_GRID, Quad2d, Style};
use kineo_stage::{Frame, Target};
use kineo_ui::Lettering;
use wgpu::{BindingResource, BufferUsages, LoadOp, TextureView};

use self::pipelines::Pipelines;
use crate::gpu::Gpu;
use crate::gpu::descriptors::{HDR, Recording, texture};
use crate::passes::ui::GlyphSheet;
use crate::post::post_process::curve_of;
use crate::resources::buffers::Growing;
use crate::resources::textures::Form;

/// How many different sums of light sprites one camera can have. Each is as large as its picture.
const MOST_GLOW_MAPS: usize = 8;

/// The part of a pixel by which sharp quads are moved in pixel-art mode. A texel's edge that lay
/// on a pixel's centre would fall now to one side and now to the other. The stage rounds halves
/// up, so this goes down: a picture of odd size then fills a view of that size.
const NUDGE: f32 = -1.0 / 32.0;

/// The `View` of `sprite.wgsl`.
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

/// The `Style` of `sprite.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct GpuStyle {
    ambient: [f32; 3],
    mask: u32,
    size: [u32; 2],
    map_kinds: [u32; 2],
    glows: [u32; 4],
}

/// What one camera's drawing is made from.
#[derive(Clone, Copy)]
pub struct Sheet<'a> {
    pub frame: &'a Frame,
    pub library: &'a Library,
    /// The camera's place in the Frame.
    pub camera: usize,
    pub target: &'a Target,
    pub picture: &'a TextureView,
}

impl Sheet<'_> {
    fn draw_list(&self) -> &DrawList2d {
        &self.frame.cameras[self.camera].draw_list
    }

    /// The view of the picture to blend in, and its format.
    fn canvas(&self, gpu: &Gpu) -> (TextureView, wgpu::TextureFormat) {
        let (texture, framing) = (self.picture.texture(), self.frame.cameras[self.camera].framing);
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
            None => (self.picture.clone(), srgb),
        }
    }
}

/// A pipeline, with a Style's bindings.
type Ready = (wgpu::RenderPipeline, wgpu::BindGroup);

/// What each camera keeps. Buffers are all written before any is read, so none can be shared.
struct Own {
    quads: Growing,
    glow_maps: Vec<TextureView>,
}

/// The 2D pass.
pub struct PlanePass {
    pipelines: Pipelines,
    cameras: Vec<Own>,
    lettering: Lettering,
    glyph_sheet: GlyphSheet,
    /// The glyphs of all cameras, and then one camera's light sprites.
    more_quads: Vec<Quad2d>,
    /// For each camera's labels in turn, and once more: where in `more_quads` its glyphs start.
    label_starts: Vec<u32>,
}

impl PlanePass {
    pub fn new(gpu: &Gpu) -> PlanePass {
        PlanePass {
            pipelines: Pipelines::new(gpu),
            cameras: Vec::new(),
            lettering: Lettering::default(),
            glyph_sheet: GlyphSheet::default(),
            more_quads: Vec::new(),
            label_starts: Vec::new(),
        }
    }

    /// Sets the texts of all cameras at once, as they share one atlas.
    pub fn prepare(&mut self, recording: &mut Recording, frame: &Frame, library: &Library) {
        self.pipelines.sweep();
        self.cameras.resize_with(frame.cameras.len(), || Own {
            quads: Growing::new(recording.gpu, "plane", BufferUsages::VERTEX),
            glow_maps: Vec::new(),
        });
        self.more_quads.clear();
        let labels = frame.cameras.iter().flat_map(|view| &view.draw_list.labels);
        self.label_starts = lettering::set(
            &mut self.lettering,
            labels,
            library,
            &mut self.more_quads,
            recording.warnings,
        );
    }

    pub fn draw(&mut self, recording: &mut Recording, sheet: Sheet) {
        let draw_list = sheet.draw_list();
        if draw_list.batches.is_empty() {
            return;
        }
        let (glyph_starts, glows_start) = self.send_quads(recording, sheet);
        let view = self.bind_view(recording, sheet);
        let glow_maps = self.draw_glows(recording, sheet, &view, glows_start);

        let (picture, format) = sheet.canvas(recording.gpu);
        let mut styles: HashMap<Style, Option<Ready>> = HashMap::default();
        for batch in &draw_list.batches {
            styles.entry(batch.style).or_insert_with(|| {
                let glow_map = batch.style.lit.and_then(|mask| glow_maps.get(&mask));
                self.ready(recording, sheet, &batch.style, glow_map, format)
            });
        }
        let draws = draw_list.batches.iter().filter_map(|batch| {
            let Range { start, end } = batch.range;
            let quads = match batch.style.text {
                true => glyph_starts[start as usize]..glyph_starts[end as usize],
                false => start..end,
            };
            Some((styles[&batch.style].as_ref()?, quads))
        });
        let mut pass = recording.flat_pass("plane", &picture, LoadOp::Load);
        let [left, top, width, height] = sheet.target.pixels;
        pass.set_viewport(left as f32, top as f32, width as f32, height as f32, 0.0, 1.0);
        pass.set_scissor_rect(left, top, width, height);
        let calls = record(pass, &self.cameras[sheet.camera].quads, &view, draws);
        recording.counts.draw_calls += calls;
    }

    /// Sends the quads, then the glyphs, then the light sprites. Returns where each label's glyphs
    /// start, with the end of the last, and where the light sprites do.
    fn send_quads(&mut self, recording: &mut Recording, sheet: Sheet) -> (Vec<u32>, u32) {
        let (draw_list, earlier) = (sheet.draw_list(), &sheet.frame.cameras[..sheet.camera]);
        let first: usize = earlier.iter().map(|view| view.draw_list.labels.len()).sum();
        let starts = &self.label_starts[first..=first + draw_list.labels.len()];
        let glyphs = &self.more_quads[starts[0] as usize..starts[starts.len() - 1] as usize];
        let glows = draw_list.lights.glows.iter().map(|glow| std::slice::from_ref(&glow.quad));
        let glows_start = draw_list.quads + glyphs.len() as u32;
        let size = (glows_start as usize + glows.len()) * size_of::<Quad2d>();
        let buffer = &mut self.cameras[sheet.camera].quads;
        buffer.reserve(recording.gpu, size as u64);
        let slices = draw_list.slices().chain([glyphs]).chain(glows);
        buffer.stream(recording, 0, slices.map(bytemuck::cast_slice));
        (starts.iter().map(|start| draw_list.quads + start - starts[0]).collect(), glows_start)
    }

    fn bind_view(&self, recording: &mut Recording, sheet: Sheet) -> wgpu::BindGroup {
        let (gpu, draw_list) = (recording.gpu, sheet.draw_list());
        let (lights, [left, top, width, height]) =
            (&draw_list.lights, sheet.target.pixels.map(|it| it as f32));
        let nudge = if draw_list.snapped { 2.0 * NUDGE / vec2(width, height) } else { Vec2::ZERO };
        let uniform = recording.uniform(GpuView {
            clip: draw_list.clip.to_cols_array(),
            grid: [lights.rect.min, LIGHT_GRID as f32 / (lights.rect.max - lights.rect.min)]
                .map(Into::into),
            eye: draw_list.eye.into(),
            corner: [left, top],
            nudge: nudge.into(),
            pixel_size: draw_list.pixel,
            time: sheet.frame.time,
            exposure: sheet.frame.look.exposure,
            cells: if lights.lamps.is_empty() { 0 } else { LIGHT_GRID },
            unused: [0; 2],
        });
        let most = gpu.limits.max_storage_buffer_binding_size.min(gpu.limits.max_buffer_size / 2)
            as usize
            / size_of::<Extra>();
        if draw_list.extras.len() > most {
            recording.warnings.warn("gpu-limit", most as u64, || {
                format!("this GPU takes {most} Sprites with an overlay, outline or material at most; the rest look wrong")
            });
        }
        let tables = [
            recording.scratch.push(gpu, &draw_list.extras[..draw_list.extras.len().min(most)]),
            recording.scratch.push(gpu, &lights.lamps),
            recording.scratch.push(gpu, &lights.table),
        ];
        let resources = [&uniform].into_iter().chain(&tables).map(|slice| slice.binding());
        gpu.bind(&self.pipelines.view_layout, resources)
    }

    /// Returns the sum of the light sprites that reach each render mask in view, if any do.
    fn draw_glows(
        &mut self,
        recording: &mut Recording,
        sheet: Sheet,
        view: &wgpu::BindGroup,
        start: u32,
    ) -> HashMap<u32, TextureView> {
        let (draw_list, size) = (sheet.draw_list(), sheet.target.size());
        let glows = &draw_list.lights.glows;
        let mut masks: Vec<u32> =
            draw_list.batches.iter().filter_map(|batch| batch.style.lit).collect();
        masks.sort_unstable();
        masks.dedup();
        let (mut by_mask, mut sums) = (HashMap::default(), Vec::<Vec<u32>>::new());
        self.cameras[sheet.camera]
            .glow_maps
            .retain(|map| (map.texture().width(), map.texture().height()) == size);
        for mask in masks {
            let reaching: Vec<u32> =
                (0..glows.len() as u32).filter(|at| glows[*at as usize].mask & mask != 0).collect();
            let at = sums.iter().position(|sum| *sum == reaching).unwrap_or(sums.len());
            if reaching.is_empty() {
                continue;
            } else if at == MOST_GLOW_MAPS {
                recording.warnings.warn("light-sprite-masks", 0, || {
                    format!(
                        "the render masks in view pick more than {MOST_GLOW_MAPS} different sets of light \
                         sprites, and the highest masks get none; use fewer masks"
                    )
                });
                continue;
            }
            let maps = &mut self.cameras[sheet.camera].glow_maps;
            if at == maps.len() {
                maps.push(recording.gpu.view(&texture("glows", size, HDR)));
            }
            let map = maps[at].clone();
            if at == sums.len() {
                let runs = reaching.chunk_by(|a, b| {
                    a + 1 == *b && glows[*a as usize].image == glows[*b as usize].image
                });
                let draws = runs.filter_map(|run| {
                    let style =
                        Style { blend: Blend::Add, ..Style::plain(glows[run[0] as usize].image) };
                    let first = start + run[0];
                    Some((
                        self.ready(recording, sheet, &style, None, HDR)?,
                        first..first + run.len() as u32,
                    ))
                });
                let draws: Vec<_> = draws.collect();
                let pass = recording.flat_pass("glows", &map, LoadOp::Clear(wgpu::Color::BLACK));
                let draws = draws.iter().map(|(ready, quads)| (ready, quads.clone()));
                let calls = record(pass, &self.cameras[sheet.camera].quads, view, draws);
                recording.counts.draw_calls += calls;
                sums.push(reaching);
            }
            by_mask.insert(mask, map);
        }
        by_mask
    }

    /// `None` if it reads the very image that is being drawn.
    fn ready(
        &mut self,
        recording: &mut Recording,
        sheet: Sheet,
        style: &Style,
        glow_map: Option<&TextureView>,
        format: wgpu::TextureFormat,
    ) -> Option<Ready> {
        let (gpu, library, white) = (recording.gpu, sheet.library, recording.store.white.clone());
        let shown = library.image(style.image).unwrap_or(library.fallback_image());
        let (image, size) = if style.text {
            let atlas = self.lettering.atlas();
            (self.glyph_sheet.view(recording, atlas), [atlas.side.max(1); 2])
        } else {
            (
                recording.store.texture(gpu, shown, Form::Given, recording.warnings),
                shown.size.into(),
            )
        };
        let mut map = |image: Option<Image>| match image.and_then(|image| library.image(image)) {
            Some(map) => {
                let view = recording.store.texture(gpu, map, Form::Given, recording.warnings);
                (view, 1 + u32::from(map.encoding == Encoding::Srgb))
            }
            None => (white.clone(), 0),
        };
        let (normals, light_map) = (map(style.normal_map), map(style.light_map));
        let views = [&image, &normals.0, &light_map.0, glow_map.unwrap_or(&white)];
        if views.contains(&sheet.picture) {
            return None;
        }
        let mask = style.lit.unwrap_or(0);
        let uniform = recording.uniform(GpuStyle {
            ambient: sheet.draw_list().lights.ambient(mask).into(),
            mask,
            size,
            map_kinds: [normals.1, light_map.1],
            glows: [glow_map.is_some().into(), 0, 0, 0],
        });
        let resources =
            [uniform.binding()].into_iter().chain(views.map(BindingResource::TextureView));
        let bindings = gpu.bind(&self.pipelines.style_layout, resources);
        let curve = curve_of(sheet.frame.look.tone_map);
        Some((self.pipelines.get(recording, library, style, format, curve), bindings))
    }
}

/// Returns how many draws it made.
fn record<'a>(
    mut pass: wgpu::RenderPass,
    quads: &Growing,
    view: &wgpu::BindGroup,
    draws: impl Iterator<Item = (&'a Ready, Range<u32>)>,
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
