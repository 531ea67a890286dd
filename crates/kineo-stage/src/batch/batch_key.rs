//! What must be equal for two parts to share an instanced draw.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use foldhash::HashMap;
use kineo_assets::{Library, Part, Primitive, Surface, Topology};
use kineo_core::scene::draw::Rare;
use kineo_core::scene::forms::Form;
use kineo_core::scene2d::sprite::Text;
use kineo_core::serial::digest::digest;
use kineo_core::{AlphaMode, Billboard, Color, DepthTest, Image, Material, Shader};

/// What a surface's own alpha does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Alpha {
    /// Nothing.
    Ignored,
    /// It cuts holes.
    Cuts,
    /// It is the surface's opacity.
    Blends,
}

impl Alpha {
    /// What it does in this mode.
    #[inline]
    pub fn of(mode: AlphaMode) -> Alpha {
        match mode {
            AlphaMode::Mask(_) => Alpha::Cuts,
            AlphaMode::Blend | AlphaMode::Add => Alpha::Blends,
            _ => Alpha::Ignored,
        }
    }
}

/// What a part's geometry is taken for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Drawn {
    /// Itself.
    Mesh,
    /// The box in which a decal is painted.
    Decal,
    /// One segment of a band, whose ends follow its record.
    Ribbon,
}

/// The switches of a [`BatchKey`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct State {
    /// What the surface's own alpha does.
    pub alpha: Alpha,
    /// Whether it is sorted, and mixed with what is behind it.
    pub blended: bool,
    /// Whether its tint's alpha is below 1.
    pub faded: bool,
    /// Whether it ignores the lights.
    pub unlit: bool,
    /// Whether its back is drawn.
    pub double_sided: bool,
    /// Whether its transform turns its triangles inside out.
    pub mirrored: bool,
    /// Whether its records have joints.
    pub skinned: bool,
    /// The game's own WGSL for it.
    pub shader: Option<Shader>,
    /// Whether that reads the colour or the depth of what is opaque.
    pub reads_scene: bool,
    /// Whether light passes through its surface, which then reads the scene too.
    pub transmits: bool,
    /// Which of its primitive's variants it shows, or 0.
    pub variant: u16,
    /// Whether its extras have a tiling and a region.
    pub tiled: bool,
    /// Whether they also have a base colour and the transforms of its maps, from a clip.
    pub keyed: bool,
    /// What its geometry is taken for.
    pub form: Drawn,
    /// How it faces the camera, if it does.
    pub billboard: Option<Billboard>,
    /// The width of its outline in logical pixels, rounded up; 0 without one, and negative through walls.
    pub outline: i8,
    /// Whether its light is added to what is behind it.
    pub additive: bool,
    /// Where it is drawn, by what is in front of it.
    pub depth_test: DepthTest,
    /// Whether it hides what is behind it, where it is solid.
    pub depth_write: bool,
    /// Whether it has a depth bias.
    pub biased: bool,
    /// Its place in the order of blended parts; 0 if it is not one.
    pub layer: i32,
}

impl State {
    /// Whether it may cast a shadow.
    #[inline]
    pub(crate) fn casts(&self) -> bool {
        !self.additive && !self.reads_scene && self.form == Drawn::Mesh && self.billboard.is_none()
    }

    /// Whether it needs a copy of the colours of what is opaque, and of their distances.
    pub fn needs_scene(&self) -> bool {
        self.reads_scene || self.transmits
    }
}

/// The State of a part, in one of its variants. `rare` are its Draw's rare fields.
#[inline]
pub fn state(
    part: &Part,
    variant: u16,
    rare: Option<&Rare>,
    tint: Color,
    mirrored: bool,
    library: &Library,
) -> State {
    let (surface, material) = (part.primitive.surface_in(variant), rare.map(|rare| &rare.material));
    let (shader, form) =
        (material.and_then(Material::shader), rare.and_then(|it| it.form.as_ref()));
    let is_text = matches!(form, Some(Form::Text(_)));
    let is_graphic = is_text || matches!(form, Some(Form::Polyline(..)));
    let own_mode = if is_text { AlphaMode::Blend } else { surface.alpha_mode };
    let mode = material.and_then(Material::alpha_mode).unwrap_or(own_mode);
    let form = match form {
        Some(Form::Decal) => Drawn::Decal,
        Some(Form::Polyline(..)) => Drawn::Ribbon,
        _ => Drawn::Mesh,
    };
    let alpha = match mode {
        AlphaMode::Mask(cutoff) if cutoff <= 0.0 && shader.is_none() => Alpha::Ignored,
        mode => Alpha::of(mode),
    };
    let (additive, reads_scene) = (mode == AlphaMode::Add, reads_scene(shader, library));
    let depth_test = material.map_or(DepthTest::Visible, Material::depth_test);
    let depth_write = material.is_none_or(Material::depth_write)
        && depth_test == DepthTest::Visible
        && !additive
        && form != Drawn::Decal;
    let unlit = material.and_then(Material::unlit).unwrap_or(surface.unlit || is_graphic);
    let (transmits, keyed) = (surface.transmits() && !unlit, surface.values.is_some());
    let blended =
        alpha == Alpha::Blends || tint.a < 1.0 || reads_scene || transmits || !depth_write;
    State {
        alpha,
        blended,
        faded: tint.a < 1.0,
        unlit,
        double_sided: material
            .and_then(Material::double_sided)
            .unwrap_or(surface.double_sided || is_graphic),
        mirrored,
        skinned: part.skin.is_some(),
        shader,
        reads_scene,
        transmits,
        variant,
        tiled: keyed || material.is_some_and(|it| it.region().is_some() || it.tiling().is_some()),
        keyed,
        additive,
        depth_test,
        depth_write,
        biased: material.is_some_and(|material| material.depth_bias() != 0.0),
        form,
        billboard: rare.and_then(|rare| rare.billboard).filter(|_| form == Drawn::Mesh),
        outline: rare
            .and_then(|rare| rare.outline)
            .filter(|_| form != Drawn::Decal)
            .map_or(0, |it| it.width().ceil() as i8 * if it.through_walls() { -1 } else { 1 }),
        layer: rare.filter(|_| blended).map_or(0, |rare| rare.layer),
    }
}

/// Whether a Material's shader, as it is loaded now, reads the scene.
#[inline]
pub fn reads_scene(shader: Option<Shader>, library: &Library) -> bool {
    let loaded = shader.and_then(|shader| library.shader(shader));
    loaded.is_some_and(|shader| shader.material_inputs.reads_scene())
}

/// The images that a Draw's Material brings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Images {
    /// Stands in for the surface's base colour map.
    pub base: Option<Image>,
    /// Those of its shader, if it has one.
    pub of_shader: Option<[Image; 4]>,
    /// Whether the base colour map is smooth, if not as the surface has it.
    pub smooth: Option<bool>,
    /// A lightmap, and the bits of its strength.
    pub lightmap: Option<(Image, u32)>,
}

impl Images {
    #[inline]
    pub(crate) fn of(material: &Material) -> Images {
        let of_shader = material.shader().map(|_| material.shader_textures());
        let lightmap =
            material.lightmap().map(|(image, strength)| (image, strength.max(0.0).to_bits()));
        Images { base: material.texture(), of_shader, smooth: material.smooth(), lightmap }
    }
}

/// The geometry, surface and switches of one instanced draw.
#[derive(Clone, Debug)]
pub struct BatchKey {
    /// The geometry and its surface.
    pub primitive: Arc<Primitive>,
    /// What its Material adds to that surface.
    pub images: Images,
    /// The switches.
    pub state: State,
    /// What it shows in place of its primitive, with a hash of that.
    pub text: Option<(u64, Arc<Text>)>,
}

impl BatchKey {
    /// `primitive` stands in for the one that the renderer makes of the text.
    pub(crate) fn of_text(
        primitive: &Arc<Primitive>,
        text: &Text,
        images: Images,
        state: State,
    ) -> BatchKey {
        let hash = digest(text).map_or(0, |it| it.hash);
        BatchKey {
            primitive: primitive.clone(),
            images,
            state,
            text: Some((hash, Arc::new(text.clone()))),
        }
    }

    /// The primitive's surface, in the variant that is shown.
    pub fn surface(&self) -> &Arc<Surface> {
        self.primitive.surface_in(self.state.variant)
    }

    /// What it is drawn with, besides its State and its vertices.
    pub fn binding(&self) -> Binding {
        let Primitive { topology, colored, levels, influences, targets, .. } = &*self.primitive;
        let deforms = !influences.is_empty() || !targets.is_empty();
        Binding {
            surface: Arc::as_ptr(self.surface()).addr(),
            images: self.images,
            shape: (*topology, *colored, levels.is_empty()),
            deformed: deforms.then(|| Arc::as_ptr(&self.primitive).addr()),
        }
    }

    /// The same without its images, if it has some that make no difference to its shadow.
    pub(crate) fn as_caster(&self) -> Option<BatchKey> {
        let State { alpha, shader, transmits, .. } = self.state;
        let is_solid = alpha == Alpha::Ignored && shader.is_none() && !transmits;
        (is_solid && self.images != Images::default())
            .then(|| BatchKey { images: Images::default(), ..self.clone() })
    }

    pub(crate) fn triangles(&self, level: u32) -> usize {
        let Primitive { topology, indices, levels, .. } = &*self.primitive;
        let indices =
            level.checked_sub(1).map_or(indices, |coarser| &levels[coarser as usize].indices);
        if *topology == Topology::Triangles { indices.len() / 3 } else { 0 }
    }
}

/// Keys that have one State and one Binding differ only in their vertices, so a GPU can draw them all
/// with one command. It holds addresses, and so means something only while its key lives.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Binding {
    surface: usize,
    images: Images,
    /// The topology, and whether there are colours and levels of detail.
    shape: (Topology, bool, bool),
    /// The primitive, if it has joints or morph targets.
    deformed: Option<usize>,
}

/// It starts with the address of the primitive, or with the hash of the text.
type Key = (u64, Images, State);

/// Numbers BatchKeys in the order in which they are first met.
#[derive(Default)]
pub struct BatchKeys {
    pub list: Vec<BatchKey>,
    /// For each, what the [`KeyTable`](super::key_table::KeyTable) has noted of it as it is seen, and as
    /// it casts.
    pub(super) notes: Vec<[AtomicU64; 2]>,
    numbers: HashMap<Key, u32>,
    /// What each primitive was last drawn with. Its address is much quicker to hash than a whole key.
    last: HashMap<u64, (Key, u32)>,
}

impl BatchKeys {
    pub fn clear(&mut self) {
        self.list.clear();
        self.notes.clear();
        self.numbers.clear();
        self.last.clear();
    }

    #[inline]
    pub fn number(&mut self, primitive: &Arc<Primitive>, images: Images, state: State) -> u32 {
        let key = (Arc::as_ptr(primitive).addr() as u64, images, state);
        match self.last.get(&key.0) {
            Some((last, number)) if *last == key => *number,
            _ => {
                let number = *self.numbers.entry(key).or_insert_with(|| {
                    self.list.push(BatchKey {
                        primitive: primitive.clone(),
                        images,
                        state,
                        text: None,
                    });
                    self.notes.push(Default::default());
                    self.list.len() as u32 - 1
                });
                self.last.insert(key.0, (key, number));
                number
            }
        }
    }

    /// The number of a BatchKey that was met elsewhere, or that has a text.
    pub fn adopt(&mut self, batch_key: &BatchKey) -> u32 {
        let BatchKey { primitive, images, state, text } = batch_key;
        let Some((hash, _)) = text else { return self.number(primitive, *images, *state) };
        *self.numbers.entry((*hash, *images, *state)).or_insert_with(|| {
            self.list.push(batch_key.clone());
            self.notes.push(Default::default());
            self.list.len() as u32 - 1
        })
    }
}
