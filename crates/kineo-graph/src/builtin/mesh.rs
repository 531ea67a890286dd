//! Shows a mesh.

use glam::Vec4;
use kineo_core::{AlphaMode, Animation, Color, Draw, Image, Material, Mesh, Shader};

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
        let mut draw = Draw::new(view.id(), Mesh::named(&self.mesh))
            .with_tint(self.tint)
            .with_camera_layers(self.camera_layers)
            .with_shadow(self.shadow);
        if !self.hidden.is_empty() {
            draw = draw.with_hidden(&self.hidden);
        }
        if !self.clip.is_empty() {
            draw = draw.with_animation(Animation::new(&*self.clip, self.time));
        }
        view.add(with(draw, self.material.as_ref().map(|it| it.material()), Draw::with_material));
    }

    fn assets(&self) -> Vec<String> {
        self.material.iter().flat_map(|it| it.assets()).chain([self.mesh.clone()]).collect()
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
        with(it, named(&self.shader, Shader::named), Material::with_shader)
    }

    pub(super) fn assets(&self) -> [String; 2] {
        [self.texture.clone(), self.shader.clone()]
    }
}

impl From<MaterialSettings> for Option<Box<MaterialSettings>> {
    fn from(settings: MaterialSettings) -> Self {
        Some(Box::new(settings))
    }
}
