//! What tells one mesh pipeline from another.

use std::sync::Arc;

use kineo_assets::{ShaderFile, Topology};
use kineo_core::{DepthTest, Pass};
use kineo_stage::{Alpha, BatchKey, Drawn, ShadowView, State};

use crate::passes::blending::Layer;
use crate::pipelines::screen_inputs::ScreenInput;
use crate::pipelines::shader_modules::PipelineKey;
use crate::resources::material::{AlphaUsage, MaterialFeatures};

/// Which of a surface's maps a pipeline reads. Sampling is most of a software renderer's work,
/// so the common cases get shaders of their own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Maps {
    /// None, and no vertex colours.
    Plain,
    /// None of the five, but it has vertex colours, a lightmap, a shader, Layers or another form.
    VertexColors,
    BaseColor,
    All,
}

/// What the colour pass has to be able to do. A software renderer pays even for the branches
/// that it does not take, so each is left out until a Scene first needs it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Lighting {
    pub samples: u32,
    pub sky: bool,
    /// Whether there is baked light in this frame.
    pub probes: bool,
    pub sun_shadow: bool,
    pub local_lights: bool,
    pub local_shadows: bool,
    /// Whether there is ambient occlusion in this frame.
    pub occluded: bool,
}

impl Lighting {
    /// The overrides of `lighting/pbr.wgsl`.
    pub fn switches(self) -> [(&'static str, f64); 5] {
        let switches = [
            ("SKY_LIGHT", self.sky),
            ("PROBES", self.probes),
            ("SUN_SHADOW", self.sun_shadow),
            ("LOCAL_LIGHTS", self.local_lights),
            ("LOCAL_SHADOWS", self.local_shadows),
        ];
        switches.map(|(name, on)| (name, f64::from(u8::from(on))))
    }
}

/// The passes that draw meshes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum MeshPass {
    Color,
    Prepass,
    /// Marks the pixels of what has an outline.
    Outline,
    Shadow,
    ParaboloidShadow,
}

impl MeshPass {
    pub const COUNT: usize = MeshPass::ParaboloidShadow as usize + 1;

    pub fn of_shadow(shadow: &ShadowView) -> MeshPass {
        match shadow.pass {
            Pass::DepthParaboloid => MeshPass::ParaboloidShadow,
            _ => MeshPass::Shadow,
        }
    }
}

/// All that a pipeline depends on, but for the game's WGSL.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key {
    pub pass: MeshPass,
    /// `Whole`, but for blended parts in the colour pass.
    pub layer: Layer,
    pub state: State,
    pub alpha_usage: AlphaUsage,
    /// The same in every pass, so that one bind group serves them all.
    pub features: MaterialFeatures,
    pub topology: Topology,
    pub maps: Maps,
    pub morphed: bool,
    /// Whether a light may see it at another level of detail than the camera does.
    pub levelled: bool,
    pub lighting: Lighting,
    pub screen: ScreenInput,
}

impl Key {
    pub fn of(
        batch_key: &BatchKey,
        shader: Option<&Arc<ShaderFile>>,
        pass: MeshPass,
        layer: Layer,
        mut lighting: Lighting,
    ) -> Key {
        let (primitive, mut state) = (
            &batch_key.primitive,
            State { faded: false, layer: 0, variant: 0, outline: 0, ..batch_key.state },
        );
        let surface = batch_key.surface();
        let [color_map, other_maps @ ..] = &surface.maps;
        let has_texture = batch_key.images.base.is_some();
        let has_lightmap = batch_key.images.lightmap.is_some() || surface.lightmap.is_some();
        let color = match color_map.is_some() || has_texture {
            true => Maps::BaseColor,
            false
                if primitive.colored
                    || has_lightmap
                    || state.shader.is_some()
                    || surface.layers.is_some()
                    || state.form != Drawn::Mesh =>
            {
                Maps::VertexColors
            }
            false => Maps::Plain,
        };
        let mut maps = if other_maps.iter().any(Option::is_some) { Maps::All } else { color };
        if matches!(pass, MeshPass::Prepass | MeshPass::Outline) {
            state = State { unlit: false, depth_test: DepthTest::Visible, ..state };
            lighting = Lighting { samples: 1, ..Lighting::default() };
        } else if pass != MeshPass::Color {
            // Both sides of a triangle cast, and only alpha matters.
            state = State { unlit: false, double_sided: true, mirrored: false, ..state };
            state =
                State { depth_test: DepthTest::Visible, depth_write: true, biased: false, ..state };
            let is_solid = state.alpha == Alpha::Ignored && state.shader.is_none();
            if !state.transmits {
                maps = if is_solid { Maps::Plain } else { color };
            }
            lighting = Lighting { samples: 1, ..Lighting::default() };
        } else if matches!(layer, Layer::SolidDepth | Layer::EarlierDepth) {
            state.unlit = true;
            lighting = Lighting { samples: lighting.samples, ..Lighting::default() };
        }
        let alpha_usage = AlphaUsage::of(state.alpha, shader);
        let screen = match layer {
            _ if pass != MeshPass::Color => ScreenInput::None,
            Layer::EarlierDepth => ScreenInput::EarlierDepth,
            _ if state.needs_scene() || state.form == Drawn::Decal => ScreenInput::Opaque,
            _ if lighting.occluded && !state.blended && !state.unlit => ScreenInput::Occlusion,
            _ => ScreenInput::None,
        };
        let inputs = shader.map(|shader| shader.material_inputs).unwrap_or_default();
        Key {
            pass,
            layer,
            state,
            alpha_usage,
            features: MaterialFeatures::of(
                surface,
                [has_texture, has_lightmap],
                alpha_usage,
                inputs,
            ),
            topology: primitive.topology,
            maps,
            morphed: !primitive.targets.is_empty(),
            levelled: lighting.local_shadows && !primitive.levels.is_empty(),
            lighting: Lighting { occluded: false, ..lighting },
            screen,
        }
    }
}

impl PipelineKey for Key {
    fn defines(&self) -> Vec<&'static str> {
        self.features.defines().into_iter().chain(self.screen.define()).collect()
    }
}
