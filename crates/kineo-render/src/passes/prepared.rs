//! What drawing each of the stage's BatchKeys takes. It is found once, and kept for as long as the keys
//! keep their numbers.

use std::borrow::Cow;
use std::num::NonZeroU32;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use kineo_assets::{Library, ShaderFile};
use kineo_stage::{Batch, BatchKey, Binding, Drawn, Frame, State};

use crate::passes::blending::{BlendTraits, Hull, Layer};
use crate::passes::context::FrameContext;
use crate::pipelines::Pipelines;
use crate::pipelines::key::{Key, Lighting, MeshPass};
use crate::pipelines::screen_inputs::ScreenInput;
use crate::resources::geometry::{Geometry, Slab};
use crate::resources::material::{AlphaUsage, Overrides};
use crate::resources::shader_textures;
use crate::resources::text_cards::TextCards;

/// A pipeline, and what it reads of the screen.
pub type MeshPipeline = (wgpu::RenderPipeline, ScreenInput);

/// All that is bound to draw some keys, which differ only in their indices.
pub struct Look {
    /// For each pass and Layer that has drawn it, its pipeline's number, from 1.
    pipelines: [[Option<NonZeroU32>; Layer::COUNT]; MeshPass::COUNT],
    pub slab: Slab,
    pub surface: wgpu::BindGroup,
    /// Whether a shader moves its vertices.
    displaces: bool,
    /// Whether they may be outside its primitive's box.
    pub strays: bool,
    pub is_outlined: bool,
}

pub struct PreparedMesh {
    /// Its place among the Looks.
    pub look: u32,
    whole: Range<u32>,
    levels: Arc<[Range<u32>]>,
    hull: Arc<OnceLock<Hull>>,
}

impl PreparedMesh {
    /// Its indices at a level of detail.
    #[inline]
    pub fn indices(&self, level: u32) -> Range<u32> {
        if level == 0 { self.whole.clone() } else { self.levels[level as usize].clone() }
    }
}

#[derive(Default)]
pub struct PreparedMeshes {
    /// The generation of the keys.
    generation: u32,
    /// By the key's number.
    meshes: Vec<Option<PreparedMesh>>,
    /// Those of texts come last.
    looks: Vec<Look>,
    look_numbers: HashMap<(Binding, State, Slab), u32>,
    /// The keys that are texts. They and their Looks last for one frame, so that their cards can be freed.
    texts: Vec<u32>,
    text_cards: TextCards,
    /// What the pipelines are for.
    lighting: Lighting,
    pipelines: Vec<MeshPipeline>,
    numbers: HashMap<Key, NonZeroU32>,
}

fn shader_of<'a>(key: &BatchKey, library: &'a Library) -> Option<&'a Arc<ShaderFile>> {
    key.state.shader.and_then(|shader| library.shader(shader))
}

impl PreparedMeshes {
    /// Finds the geometry and the surface of each key that a frame is the first to use.
    pub fn follow(
        &mut self,
        context: &mut FrameContext,
        frame: &Frame,
        library: &Library,
        lighting: Lighting,
    ) {
        if (self.generation, self.lighting) != (frame.key_generation, lighting) {
            (self.generation, self.lighting) = (frame.key_generation, lighting);
            self.meshes.clear();
            self.look_numbers.clear();
            self.forget_pipelines();
            self.texts.clear();
        }
        self.texts.drain(..).for_each(|key| self.meshes[key as usize] = None);
        self.looks.truncate(self.look_numbers.len());
        self.meshes.resize_with(frame.batch_keys.len(), || None);
        let new =
            frame.used_keys.iter().copied().filter(|key| self.meshes[*key as usize].is_none());
        let text_of = |key: &u32| frame.batch_keys[*key as usize].text.as_ref();
        let (texts, others): (Vec<u32>, Vec<u32>) = new.partition(|key| text_of(key).is_some());
        if self.text_cards.prepare(texts.iter().filter_map(text_of), library, context.warnings) {
            context.cache.sweep();
        }
        for &key in others.iter().chain(&texts) {
            self.meshes[key as usize] = self.prepare(context, &self.key(frame, key), library);
        }
        self.texts = texts;
    }

    /// Has each pipeline asked for again when it is next needed.
    pub fn forget_pipelines(&mut self) {
        self.looks.iter_mut().for_each(|look| look.pipelines = Default::default());
        self.pipelines.clear();
        self.numbers.clear();
    }

    fn prepare(
        &mut self,
        context: &mut FrameContext,
        key: &BatchKey,
        library: &Library,
    ) -> Option<PreparedMesh> {
        let Geometry { slab, levels, hull, .. } =
            context.cache.geometries.get(context.gpu, &key.primitive, context.warnings)?;
        let name = (key.binding(), key.state, slab);
        let look = self.look_numbers.get(&name).copied().unwrap_or_else(|| {
            let number = self.looks.len() as u32;
            self.looks.push(look_of(context, key, name.2.clone(), library));
            self.look_numbers.extend(key.text.is_none().then_some((name, number)));
            number
        });
        Some(PreparedMesh { look, whole: levels[0].clone(), levels, hull })
    }

    /// A key of this frame, with its card if it is a text.
    fn key<'a>(&self, frame: &'a Frame, number: u32) -> Cow<'a, BatchKey> {
        let key = &frame.batch_keys[number as usize];
        let card = key.text.as_ref().map(|(hash, _)| self.text_cards.get(*hash).clone());
        card.map_or(Cow::Borrowed(key), |primitive| {
            Cow::Owned(BatchKey { primitive, ..key.clone() })
        })
    }

    /// `None` for one that cannot be drawn.
    #[inline]
    pub fn get(&self, key: u32) -> Option<&PreparedMesh> {
        self.meshes[key as usize].as_ref()
    }

    #[inline]
    pub fn look(&self, mesh: &PreparedMesh) -> &Look {
        &self.looks[mesh.look as usize]
    }

    /// Whether any key so far has had an outline.
    pub fn has_outlines(&self) -> bool {
        self.looks.iter().any(|look| look.is_outlined)
    }

    pub fn blend_traits(&self, frame: &Frame, batch: &Batch) -> Option<BlendTraits> {
        let (mesh, key) = (self.get(batch.batch_key)?, self.key(frame, batch.batch_key));
        let hull = mesh.hull.get_or_init(|| Hull::of(&key.primitive));
        Some(BlendTraits::of(&key, *hull, self.look(mesh).displaces))
    }

    /// The pipeline that draws a Look in one way, if it has been needed.
    #[inline]
    pub fn pipeline(&self, look: &Look, pass: MeshPass, layer: Layer) -> Option<&MeshPipeline> {
        Some(&self.pipelines[look.pipelines[pass as usize][layer as usize]?.get() as usize - 1])
    }

    /// Makes sure that a key has its pipeline for one way of drawing it.
    #[inline]
    pub fn need(&mut self, key: u32, pass: MeshPass, layer: Layer, maker: &mut PipelineMaker) {
        if self
            .get(key)
            .is_some_and(|it| self.look(it).pipelines[pass as usize][layer as usize].is_none())
        {
            self.find_pipeline(key, pass, layer, maker);
        }
    }

    #[cold]
    fn find_pipeline(
        &mut self,
        number: u32,
        pass: MeshPass,
        layer: Layer,
        maker: &mut PipelineMaker,
    ) {
        let batch_key = self.key(maker.frame, number);
        let shader = shader_of(&batch_key, maker.library);
        let key = Key::of(&batch_key, shader, pass, layer, self.lighting);
        let pipeline = *self.numbers.entry(key).or_insert_with(|| {
            self.pipelines.push((maker.pipelines.get(maker.context, key, shader), key.screen));
            NonZeroU32::MIN.saturating_add(self.pipelines.len() as u32 - 1)
        });
        if let Some(mesh) = &self.meshes[number as usize] {
            self.looks[mesh.look as usize].pipelines[pass as usize][layer as usize] =
                Some(pipeline);
        }
    }
}

/// What making a pipeline takes.
pub struct PipelineMaker<'a, 'b> {
    pub context: &'a mut FrameContext<'b>,
    pub pipelines: &'a mut Pipelines,
    pub frame: &'a Frame,
    pub library: &'a Library,
}

fn look_of(context: &mut FrameContext, key: &BatchKey, slab: Slab, library: &Library) -> Look {
    let FrameContext { gpu, cache, warnings, .. } = context;
    let (BatchKey { images, state, .. }, shader) = (key, shader_of(key, library));
    let image = |image| library.image(image).unwrap_or(library.fallback_image());
    let overrides = Overrides {
        base: images.base.map(image),
        smooth: images.smooth,
        lightmap: images.lightmap.map(|(it, strength)| (image(it), strength)),
        alpha_usage: AlphaUsage::of(state.alpha, shader),
        shader: shader.zip(images.of_shader).map(|(shader, images)| {
            (shader.material_inputs, shader_textures::loaded(images, library))
        }),
    };
    let displaces = shader.is_some_and(|shader| shader.displaces);
    Look {
        pipelines: Default::default(),
        slab,
        surface: cache.surface(gpu, key.surface(), overrides, warnings),
        displaces,
        strays: displaces || state.billboard.is_some() || state.form != Drawn::Mesh,
        is_outlined: state.outline != 0,
    }
}
