//! What can be wrong with a Draw, an Emitter or a light, and the words for it.

use std::sync::Arc;

use kineo_assets::{Library, ShaderFile};
use kineo_core::animation::modifier::{Limb, Modifier};
use kineo_core::scene::id::hash_name;
use kineo_core::scene::{draw, emitter, forms, material};
use kineo_core::{
    Animation, Draw, Emitter, Id, Image, Material, Mesh, Shader, Warnings, animation,
};

/// A reach past any view, whose square is still finite.
const UNBOUNDED: f32 = 1e12;

/// Looks assets up, and warns of faults.
pub struct Checker<'a> {
    pub library: &'a Library,
    pub warnings: &'a mut Warnings,
}

/// What a shader is wanted for.
#[derive(Clone, Copy)]
pub enum ShaderUse {
    Material,
    Effect,
}

/// Why a light, in space or in the plane, is not used.
#[derive(Clone, Copy)]
pub enum Unused {
    NoDirection,
    NoRange,
    ExtraAmbient,
    Capacity,
}

impl<'a> Checker<'a> {
    /// Whether a Draw can be drawn. Warns of all that is wrong with it but its meshes; `place`
    /// says where it stands.
    pub fn draw(&mut self, draw: &Draw, place: &dyn Fn() -> String) -> bool {
        if let Some(field) = broken_field(draw) {
            self.not_finite("Draw", draw.id, field, place);
            return false;
        }
        let Some(rare) = draw::rare(draw) else { return true };
        let user = || format!("the Draw at {}", place());
        let lightmap = rare.material.lightmap().map(|(image, _)| image);
        for image in rare.material.texture().into_iter().chain(lightmap) {
            if self.library.image(image).is_none() {
                self.unknown("unknown-image", image.into(), user);
            }
        }
        self.material_shader(&rare.material, &user);
        if let Some(forms::Form::Polyline(points, _)) = &rare.form
            && points.len() > forms::MOST_POINTS
        {
            self.warnings.warn("too-many-points", draw.id.into(), || {
                let (count, most) = (points.len(), forms::MOST_POINTS);
                format!(
                    "{} is left out: it has {count} points, and the limit is {most}; split it",
                    user()
                )
            });
            return false;
        }
        let lacks = |name: &&u64| {
            self.library.mesh(draw.mesh).is_some_and(|asset| asset.node_named(**name).is_none())
        };
        if let Some(name) = rare.hidden.iter().find(lacks) {
            self.warnings.warn("unknown-node", name ^ u64::from(draw.mesh), || {
                format!("{} hides a node that its mesh lacks; MeshInfo::nodes lists them", user())
            });
        }
        if let Some((name, asset)) = rare.variant.zip(self.library.mesh(draw.mesh))
            && !asset.variants.iter().any(|it| hash_name(it) == name)
        {
            self.warnings.warn("unknown-variant", name ^ u64::from(draw.mesh), || {
                let mesh = self.library.name(draw.mesh.into()).unwrap_or("its mesh");
                let advice = match &asset.variants[..] {
                    [] => "it has none".into(),
                    variants => format!("use one of {variants:?}"),
                };
                format!("{} has a variant that {mesh} lacks; {advice}", user())
            });
        }
        if let Some(more) = animation::rare(&rare.animation) {
            self.joints(draw.mesh, more, &user);
        }
        self.clips(draw.mesh, &rare.animation, &user);
        true
    }

    /// Warns of each clip that a mesh lacks.
    pub fn clips(&mut self, mesh: Mesh, animation: &Animation, user: &dyn Fn() -> String) {
        for clip in animation::clips(animation) {
            let Some(asset) = self.library.mesh(mesh).filter(|it| it.clip(clip).is_none()) else {
                continue;
            };
            self.warnings.warn("unknown-clip", u64::from(clip) ^ u64::from(mesh), || {
                let mesh = self.library.name(mesh.into()).unwrap_or("its mesh");
                let names: Vec<_> = asset.clips.iter().map(|clip| &clip.name).collect();
                format!("{} plays a clip that {mesh} lacks; use one of {names:?}", user())
            });
        }
    }

    /// Warns of what is wrong with a Material's shader and its images.
    pub fn material_shader(&mut self, material: &Material, user: &dyn Fn() -> String) {
        if let Some(shader) = material.shader() {
            self.shader(shader, material.shader_textures(), ShaderUse::Material, user);
        }
    }

    /// The shader, if it is loaded and is of that use. Warns if not, and of each missing image.
    pub fn shader(
        &mut self,
        shader: Shader,
        images: [Image; 4],
        usage: ShaderUse,
        user: &dyn Fn() -> String,
    ) -> Option<&'a Arc<ShaderFile>> {
        let library = self.library;
        for image in images.into_iter().filter(|it| *it != Image::WHITE) {
            if library.image(image).is_none() {
                self.unknown("unknown-image", image.into(), user);
            }
        }
        let Some(file) = library.shader(shader) else {
            self.unknown("unknown-shader", shader.into(), user);
            return None;
        };
        let (fits, needed) = match usage {
            ShaderUse::Material => (file.is_material, "`surface` or `displace`"),
            ShaderUse::Effect => (file.is_effect, "`effect`"),
        };
        if !fits {
            self.warnings.warn("shader-kind", shader.into(), || {
                format!("{} uses {}, which defines no {needed}", user(), file.name)
            });
        }
        fits.then_some(file)
    }

    fn joints(&mut self, mesh: Mesh, animation: &animation::Rare, user: &dyn Fn() -> String) {
        let Some(asset) = self.library.mesh(mesh) else { return };
        for name in animation.joints().filter(|name| asset.node_named(*name).is_none()) {
            self.warnings.warn("unknown-joint", name ^ u64::from(mesh), || {
                let names: Vec<_> = asset.nodes.iter().map(|node| &node.name).take(60).collect();
                let user = user();
                format!("the Animation of {user} names a joint that its mesh lacks; its nodes include {names:?}")
            });
        }
        for modifier in &animation.modifiers {
            if let Modifier::Limb(Limb { joints, .. }) = modifier
                && joints.iter().all(|name| asset.node_named(*name).is_some())
                && asset.limb(*joints).is_none()
            {
                self.warnings.warn("not-a-limb", joints[2] ^ u64::from(mesh), || {
                    let user = user();
                    format!("a TwoBoneIk of {user} is left out: list its joints from the hip or the shoulder down")
                });
            }
        }
    }

    /// Whether an Emitter can run. Warns of all that is wrong with it.
    pub fn emitter(&mut self, emitter: &Emitter, place: &dyn Fn() -> String) -> bool {
        let image = emitter::settings(emitter).life.image;
        if let Some(image) = image.filter(|image| self.library.image(*image).is_none()) {
            self.unknown("unknown-image", image.into(), || format!("the Emitter at {}", place()));
        }
        if let emitter::Body::Mesh(mesh) = emitter::settings(emitter).life.body
            && self.library.mesh(mesh).is_none()
        {
            self.unknown("unknown-mesh", mesh.into(), || format!("the Emitter at {}", place()));
        }
        let broken = emitter::broken_field(emitter);
        broken.inspect(|field| self.not_finite("Emitter", emitter.id, field, place)).is_none()
    }

    /// How far one of a Draw's meshes, or the fallback for it, reaches from the origin.
    pub fn reach(&mut self, mesh: Mesh, draw: &Draw, place: &dyn Fn() -> String) -> f32 {
        let asset = self.library.mesh(mesh).unwrap_or_else(|| {
            self.unknown("unknown-mesh", mesh.into(), || {
                format!("the Draw at {}, {:?},", place(), draw.id)
            });
            self.library.fallback_mesh()
        });
        match draw::rare(draw).and_then(|rare| animation::rare(&rare.animation)) {
            None => asset.reach,
            // It is culled later, by the boxes of its posed parts.
            Some(more) if more.may_stretch() => UNBOUNDED,
            Some(_) => asset.loose_reach,
        }
    }

    /// Warns of a light that is left out, once for each reason and `cause`.
    pub fn unused_light(&mut self, why: Unused, cause: u64, light: impl FnOnce() -> String) {
        let (code, fault) = match why {
            Unused::NoDirection => (
                "light-without-direction",
                "has a zero dir; give it the way that its light travels",
            ),
            Unused::NoRange => (
                "light-without-range",
                "has a range of 0 or less; give it the distance that it reaches",
            ),
            Unused::ExtraAmbient => {
                ("extra-ambient", "is not the Scene's first; add the colours into one")
            }
            Unused::Capacity => (
                "light-capacity",
                "is past the capacity, like all after it; raise Launch::with_light_capacity",
            ),
        };
        self.warnings.warn(code, cause, || format!("{} is left out: it {fault}", light()));
    }

    pub fn not_finite(&mut self, kind: &str, id: Id, field: &str, place: &dyn Fn() -> String) {
        self.warnings.warn("not-finite", u64::from(id) ^ hash_name(kind), || {
            let id = if id == Id::NONE { String::new() } else { format!(", {id:?},") };
            format!(
                "the {kind} at {}{id} is left out: its {field} is NaN or infinite; look for a \
                 division by zero, or a zero vector that was normalised",
                place()
            )
        });
    }

    /// Warns that `user` uses an asset that is not loaded, unless its Load has warned already.
    pub fn unknown(&mut self, code: &'static str, asset: u64, user: impl Fn() -> String) {
        self.library.warn_unknown(code, asset, &user, self.warnings);
    }
}

/// The first of a Draw's fields that holds NaN or an infinity.
fn broken_field(draw: &Draw) -> Option<&'static str> {
    let rare = draw::rare(draw);
    let fields = [
        ("pos", draw.pos.is_finite()),
        ("rot", draw.rot.is_finite()),
        ("scale", draw.scale.is_finite()),
        ("tint", draw.tint.is_finite()),
        ("scale_rot", rare.is_none_or(|rare| rare.scale_rot.is_finite())),
        ("overlay", rare.is_none_or(|rare| rare.overlay.is_finite())),
        ("animation", rare.is_none_or(|rare| animation::is_finite(&rare.animation))),
        ("line, text or outline", forms::is_finite(draw)),
        ("material", rare.is_none_or(|rare| material::is_finite(&rare.material))),
        (
            "level's distance",
            kineo_core::scene::draw::levels(draw).iter().all(|(distance, _)| distance.is_finite()),
        ),
    ];
    kineo_core::math::finite::first_broken(fields)
}
