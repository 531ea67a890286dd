//! Shows a mesh.

use glam::{Vec2, Vec4};
use kineo_core::serial::is_default;
use kineo_core::{
    AlphaMode, Animation, Billboard, Color, DepthTest, Draw, Image, Material, Mesh, Outline,
    Region, Shader,
};

use super::{named, with};
use crate::{Behaviour, View};

settings! {
    /// Shows a mesh, as a Draw.
    MeshBehaviour {
        /// The asset's name, or that of a built-in mesh. Default: `"kineo:cube"`.
        mesh: String = "kineo:cube".into(), with_mesh(&str);
        /// Multiplies the mesh's colour. Default: white.
        tint: Color = Color::WHITE, with_tint(Color);
        /// The layers of the cameras that see it; 0 hides it. Default: 1.
        camera_layers: u32 = 1, with_camera_layers(u32);
        /// Whether it casts shadows. Default: true.
        shadow: bool = true, with_shadow(bool);
        /// The mesh's nodes that are left out, with their children. Default: none.
        hidden: Vec<String> = Vec::new(), with_hidden(Vec<String>);
        /// The clip that poses it. Default: `""`, the rest pose.
        clip: String = String::new(), with_clip(&str);
        /// Seconds into the clip. The game advances it. Default: 0.
        time: f32 = 0.0, with_time(f32);
        /// Its changes to the mesh's surfaces. Default: none.
        material: Option<Box<MaterialSettings>> = None, with_material(MaterialSettings);
        /// The Draw's rarer settings. Default: none.
        #[serde(skip_serializing_if = "is_default")]
        draw: Option<Box<DrawSettings>> = None, with_draw(DrawSettings);
    }
}

settings! {
    /// The rarer settings of a [`MeshBehaviour`]. Each is as the Draw's builder of its name says.
    DrawSettings {
        /// An image to paint on what is in a box of side 1, in place of the mesh; or `""`.
        decal: String = String::new(), with_decal(&str);
        /// How it turns to each camera. Default: it does not.
        billboard: Option<Billboard> = None, with_billboard(Billboard);
        /// A line around it. Default: none.
        outline: Option<Outline> = None, with_outline(Outline);
        /// What is painted over its lit colour. Default: nothing.
        overlay: Color = Color::TRANSPARENT, with_overlay(Color);
        /// Its place in the order of transparent surfaces. Default: 0.
        layer: i32 = 0, with_layer(i32);
        /// The variant of the mesh's materials, or `""`.
        variant: String = String::new(), with_variant(&str);
        /// Whether the lights in the mesh's file shine. Default: false.
        lights: bool = false, with_lights(bool);
        /// Levels of detail: each a distance, and the mesh from there on or `""`. Default: none.
        levels: Vec<(f32, String)> = Vec::new(), with_levels(Vec<(f32, String)>);
    }
}

impl DrawSettings {
    fn apply(&self, draw: Draw) -> Draw {
        let it = draw.with_outline(self.outline).with_overlay(self.overlay).with_layer(self.layer);
        let it = with(it.with_lights(self.lights), self.billboard, Draw::with_billboard);
        let it = with(it, Some(&*self.variant).filter(|it| !it.is_empty()), Draw::with_variant);
        self.levels
            .iter()
            .fold(it, |it, (distance, mesh)| it.with_level(*distance, named(mesh, Mesh::named)))
    }

    fn assets(&self) -> impl Iterator<Item = String> {
        self.levels.iter().map(|it| it.1.clone()).chain([self.decal.clone()])
    }
}

impl From<DrawSettings> for Option<Box<DrawSettings>> {
    fn from(settings: DrawSettings) -> Self {
        Some(Box::new(settings))
    }
}

impl MeshBehaviour {
    /// Shows the mesh of this name.
    pub fn new(mesh: &str) -> MeshBehaviour {
        MeshBehaviour::default().with_mesh(mesh)
    }
}

impl Behaviour for MeshBehaviour {
    const NAME: &'static str = "kineo.Mesh";

    fn view(&self, view: &mut View) {
        let decal = self.draw.as_ref().and_then(|it| named(&it.decal, Image::named));
        let mut draw = decal
            .map_or_else(
                || Draw::new(view.id(), Mesh::named(&self.mesh)),
                |it| Draw::decal(view.id(), it),
            )
            .with_tint(self.tint)
            .with_camera_layers(self.camera_layers)
            .with_shadow(self.shadow);
        if !self.hidden.is_empty() {
            draw = draw.with_hidden(&self.hidden);
        }
        if !self.clip.is_empty() {
            draw = draw.with_animation(Animation::new(&*self.clip, self.time));
        }
        let draw = with(draw, self.draw.as_ref(), |draw, rare| rare.apply(draw));
        view.add(with(draw, self.material.as_ref().map(|it| it.material()), Draw::with_material));
    }

    fn assets(&self) -> Vec<String> {
        let rare = self.draw.iter().flat_map(|it| it.assets());
        self.material
            .iter()
            .flat_map(|it| it.assets())
            .chain(rare)
            .chain([self.mesh.clone()])
            .collect()
    }
}

settings! {
    /// A [`Material`] whose assets are held by name. What is unset stays as the mesh has it.
    MaterialSettings {
        /// 0 for paint, stone or skin, 1 for bare metal.
        metallic: Option<f32> = None, with_metallic(f32);
        /// 0 for a mirror, 1 for matte.
        roughness: Option<f32> = None, with_roughness(f32);
        /// The light that the surface gives off.
        emissive: Option<Color> = None, with_emissive(Color);
        /// The image that colours it, or `""`.
        texture: String = String::new(), with_texture(&str);
        /// What its alpha does.
        alpha_mode: Option<AlphaMode> = None, with_alpha_mode(AlphaMode);
        /// Whether it ignores the lights.
        unlit: Option<bool> = None, with_unlit(bool);
        /// Whether its back is drawn.
        double_sided: Option<bool> = None, with_double_sided(bool);
        /// Its WGSL shader, or `""`.
        shader: String = String::new(), with_shader(&str);
        /// Up to four vectors for the shader.
        params: Vec<Vec4> = Vec::new(), with_params(Vec<Vec4>);
        /// The furthest that the shader moves a vertex. Default: 0.
        displacement: f32 = 0.0, with_displacement(f32);
        /// The part of its texture that shows.
        #[serde(skip_serializing_if = "is_default")]
        region: Option<Region> = None, with_region(Region);
        /// Multiplies the texture coordinates.
        #[serde(skip_serializing_if = "is_default")]
        tiling: Option<Vec2> = None, with_tiling(Vec2);
        /// Is added to them. Default: zero.
        #[serde(skip_serializing_if = "is_default")]
        offset: Vec2 = Vec2::ZERO, with_offset(Vec2);
        /// Whether its texture's texels run into one another.
        #[serde(skip_serializing_if = "is_default")]
        smooth: Option<bool> = None, with_smooth(bool);
        /// The image of light that was baked elsewhere, or `""`.
        #[serde(skip_serializing_if = "is_default")]
        lightmap: String = String::new(), with_lightmap(&str);
        /// Multiplies that light.
        #[serde(skip_serializing_if = "is_default")]
        lightmap_strength: Option<f32> = None, with_lightmap_strength(f32);
        /// Up to four images for the shader.
        #[serde(skip_serializing_if = "is_default")]
        shader_textures: Vec<String> = Vec::new(), with_shader_textures(Vec<String>);
        /// Where it is drawn. Default: where nothing hides it.
        #[serde(skip_serializing_if = "is_default")]
        depth_test: DepthTest = DepthTest::Visible, with_depth_test(DepthTest);
        /// Whether it hides what is drawn behind it later.
        #[serde(skip_serializing_if = "is_default")]
        depth_write: Option<bool> = None, with_depth_write(bool);
        /// How much nearer to the camera it counts as. Default: 0.
        #[serde(skip_serializing_if = "is_default")]
        depth_bias: f32 = 0.0, with_depth_bias(f32);
    }
}

impl MaterialSettings {
    pub(super) fn material(&self) -> Material {
        let params = [0, 1, 2, 3].map(|at| self.params.get(at).copied().unwrap_or_default());
        let it = Material::default().with_params(params).with_displacement(self.displacement);
        let it = with(it, self.metallic, Material::with_metallic);
        let it = with(it, self.roughness, Material::with_roughness);
        let it = with(it, self.emissive, Material::with_emissive);
        let it = with(it, named(&self.texture, Image::named), Material::with_texture);
        let it = with(it, self.alpha_mode, Material::with_alpha_mode);
        let it = with(it, self.unlit, Material::with_unlit);
        let it = with(it, self.double_sided, Material::with_double_sided);
        let it = with(
            it.with_depth_test(self.depth_test).with_depth_bias(self.depth_bias),
            self.depth_write,
            Material::with_depth_write,
        );
        let it = with(
            it.with_tiling(self.tiling.unwrap_or(Vec2::ONE), self.offset),
            self.region,
            Material::with_region,
        );
        let it = with(it, self.smooth, Material::with_smooth);
        let it = with(it, named(&self.lightmap, Image::named), |it, map| {
            it.with_lightmap(map, self.lightmap_strength.unwrap_or(1.0))
        });
        let image = |at: usize| self.shader_textures.get(at).and_then(|it| named(it, Image::named));
        let it = it.with_shader_textures([0, 1, 2, 3].map(|at| image(at).unwrap_or(Image::WHITE)));
        with(it, named(&self.shader, Shader::named), Material::with_shader)
    }

    pub(super) fn assets(&self) -> impl Iterator<Item = String> {
        [&self.texture, &self.shader, &self.lightmap]
            .into_iter()
            .chain(&self.shader_textures)
            .cloned()
    }
}

impl From<MaterialSettings> for Option<Box<MaterialSettings>> {
    fn from(settings: MaterialSettings) -> Self {
        Some(Box::new(settings))
    }
}
