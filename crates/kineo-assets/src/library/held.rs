//! The assets that loaded Packs hold, by their ids.

use std::collections::btree_map::Entry as Place;
use std::sync::{Arc, OnceLock};

use kineo_core::asset::manifest::Entry;
use kineo_core::scene::id::hash_name;
use kineo_core::scene2d::aseprite::unknown_tag_image;
use kineo_core::{BakedLight, Font, Image, Mesh, Shader, Sound};

use super::Library;
use crate::formats::font::FontFile;
use crate::formats::shader::ShaderFile;
use crate::formats::sound::SoundFile;
use crate::library::decode::{Content, Decoded};
use crate::library::job::Job;
use crate::library::mesh_table::{MeshSlot, MeshTable};
use crate::mesh::MeshAsset;
use crate::texture::Texture;

impl Library {
    /// A built-in mesh, a loaded one, or one node of a loaded file.
    #[inline]
    pub fn mesh(&self, id: Mesh) -> Option<&Arc<MeshAsset>> {
        self.meshes.mesh(id)
    }

    /// Its meshes as they are now, for those who cannot borrow it.
    pub fn mesh_table(&self) -> MeshTable {
        self.meshes.clone()
    }

    /// The magenta cube that stands in for a mesh that is not loaded.
    pub fn fallback_mesh(&self) -> &Arc<MeshAsset> {
        &self.fallback_mesh
    }

    /// The built-in image, or a loaded one.
    #[inline]
    pub fn image(&self, id: Image) -> Option<&Arc<Texture>> {
        self.images.get(&id).map(|(texture, _)| texture)
    }

    /// The magenta checker that stands in for an image that is not loaded.
    pub fn fallback_image(&self) -> &Arc<Texture> {
        self.decoder.fallback_image()
    }

    /// Every image that [`Library::image`] gives, in no order.
    pub fn images_by_id(&self) -> impl Iterator<Item = (Image, &Arc<Texture>)> {
        self.images.iter().map(|(id, (texture, _))| (*id, texture))
    }

    /// A loaded shader.
    pub fn shader(&self, id: Shader) -> Option<&Arc<ShaderFile>> {
        self.shaders.get(&id)
    }

    /// A loaded `.light` file.
    pub fn baked_light(&self, id: BakedLight) -> Option<&Arc<crate::LightProbes>> {
        self.lights.get(&id)
    }

    /// A loaded sound.
    pub fn sound(&self, id: Sound) -> Option<&Arc<SoundFile>> {
        self.sounds.get(&id)
    }

    /// Whether any sound is loaded.
    pub fn has_sounds(&self) -> bool {
        !self.sounds.is_empty()
    }

    /// A loaded font.
    pub fn font(&self, id: Font) -> Option<&Arc<FontFile>> {
        self.fonts.get(&id)
    }

    /// The loaded fonts, by name.
    pub fn fonts(&self) -> impl Iterator<Item = (Font, &Arc<FontFile>)> {
        self.held.keys().map(|name| Font::named(name)).filter_map(|id| Some((id, self.font(id)?)))
    }

    /// The meshes that Packs loaded, by name; not a file's nodes, which share its primitives.
    pub fn meshes(&self) -> impl Iterator<Item = &Arc<MeshAsset>> {
        self.held.values().filter_map(|(job, _)| match job.outcome() {
            Ok(Decoded { content: Content::Mesh(mesh), .. }) => Some(mesh),
            _ => None,
        })
    }

    /// The images that Packs loaded, and those of their maps; not those that only models refer to.
    pub fn images(&self) -> impl Iterator<Item = &Arc<Texture>> {
        self.held.values().flat_map(|(job, _)| job.images()).filter_map(|(_, texture)| texture)
    }

    pub(super) fn hold(&mut self, job: &Arc<Job>) {
        let name = &job.name;
        let (_, holders) = self.held.entry(name.clone()).or_insert_with(|| (job.clone(), 0));
        *holders += 1;
        let (1, Ok(decoded)) = (*holders, job.outcome()) else { return };
        if let Entry::Aseprite(art, ..) = &decoded.entry {
            self.unknown_tags.insert(unknown_tag_image(art).into(), (name.clone(), art.clone()));
        }
        match &decoded.content {
            Content::Mesh(mesh) => {
                for (id, node) in node_ids(name, mesh) {
                    let slot = MeshSlot::Node { whole: mesh.clone(), node, built: OnceLock::new() };
                    self.meshes.0.entry(id).or_insert(slot);
                }
                self.meshes.0.insert(Mesh::named(name), MeshSlot::Whole(mesh.clone()));
            }
            Content::Font(font) => {
                self.fonts.insert(Font::named(name), font.clone());
            }
            Content::Shader(shader) => {
                self.shaders.insert(Shader::named(name), shader.clone());
            }
            Content::Light(probes) => {
                self.lights.insert(BakedLight::named(name), probes.clone());
            }
            Content::Sound(sound) => {
                self.sounds.insert(Sound::named(name), sound.clone());
            }
            Content::Image(_) | Content::Tiles(_) | Content::Scene(_) | Content::Data => {}
        }
        for (name, texture) in job.images() {
            self.named.entry(hash_name(name)).or_insert_with(|| name.into());
            let Some(texture) = texture else { continue };
            self.images.entry(Image::named(name)).or_insert_with(|| (texture.clone(), 0)).1 += 1;
        }
    }

    pub(super) fn release(&mut self, name: &str) {
        let Place::Occupied(mut held) = self.held.entry(name.into()) else { return };
        held.get_mut().1 -= 1;
        if held.get().1 > 0 {
            return;
        }
        let (job, _) = held.remove();
        if let Ok(Decoded { entry: Entry::Aseprite(art, ..), .. }) = job.outcome() {
            self.unknown_tags.remove(&unknown_tag_image(art).into());
        }
        if let Ok(Decoded { content: Content::Mesh(mesh), .. }) = job.outcome() {
            for (id, _) in node_ids(name, mesh) {
                if matches!(self.meshes.0.get(&id), Some(MeshSlot::Node { .. })) {
                    self.meshes.0.remove(&id);
                }
            }
            self.meshes.0.remove(&Mesh::named(name));
        }
        for (name, _) in job.images().filter(|(_, texture)| texture.is_some()) {
            let id = Image::named(name);
            self.images.entry(id).and_modify(|(_, holders)| *holders -= 1);
            if matches!(self.images.get(&id), Some((_, 0))) {
                self.images.remove(&id);
            }
        }
        self.fonts.remove(&Font::named(name));
        self.shaders.remove(&Shader::named(name));
        self.lights.remove(&BakedLight::named(name));
        self.sounds.remove(&Sound::named(name));
    }
}

/// The id of each node that can be drawn alone: by its name, or as its NodeInfo gives it.
fn node_ids<'a>(file: &'a str, mesh: &'a MeshAsset) -> impl Iterator<Item = (Mesh, u32)> + 'a {
    let named = mesh.names.iter().map(move |&(_, node)| {
        (Mesh::named(&format!("{file}#{}", mesh.nodes[node as usize].name)), node)
    });
    named.chain(mesh.nodes.iter().zip(0..).filter_map(|(node, at)| Some((node.mesh?, at))))
}
