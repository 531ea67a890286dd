//! The Node that shows a mesh.

use std::borrow::Cow;

use glam::{Affine3A, Mat3, Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::animation::modifier::{has_modifiers, placed};
use crate::math::pose::unit;
use crate::memory::{rare_fields, vec_pool};
use crate::scene::forms::{Billboard, Form, Outline};
use crate::scene::id::hash_name;
use crate::{Animation, Color, Id, Material, Mesh, Pose};

/// A mesh, placed in its parent Group or in the world.
///
/// Its vertices are scaled (along the axes of `scale_rot`), then turned, then moved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draw {
    /// Pairs it with its earlier self. Unique among a Scene's Draws, or [`Id::NONE`].
    pub id: Id,
    /// What it shows. An unknown or unloaded mesh shows as a magenta cube.
    pub mesh: Mesh,
    /// Where it is. Default: the origin.
    pub pos: Vec3,
    /// How it is turned. Default: not at all.
    pub rot: Quat,
    /// Its size along each axis, as a factor. Default: 1.
    pub scale: Vec3,
    /// Multiplies the mesh's colour; an alpha below 1 fades it. Default: white.
    pub tint: Color,
    layers: u32,
    cut: bool,
    shadow: bool,
    /// `view` writes every moving Draw at each step, so what few Draws use stays out of line.
    /// It is `None` whenever it would hold the defaults, which keeps equality plain.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rare: Option<Box<Rare>>,
}

/// A Draw's own levels of detail, the nearest first.
#[inline]
pub fn levels(draw: &Draw) -> &[(f32, Option<Mesh>)] {
    rare(draw).map_or(&[], |rare| &rare.levels)
}

/// Each mesh that a Draw may show.
#[inline]
pub fn meshes(draw: &Draw) -> impl Iterator<Item = Mesh> {
    levels(draw).iter().filter_map(|(_, mesh)| *mesh).chain([draw.mesh])
}

/// The fields that most Draws leave at their defaults.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Rare {
    /// See [`Draw::with_scale_rot`].
    pub scale_rot: Quat,
    /// See [`Draw::with_overlay`].
    pub overlay: Color,
    /// See [`Draw::with_animation`].
    pub animation: Animation,
    /// See [`Draw::with_material`].
    pub material: Material,
    /// See [`Draw::with_level`]; the nearest first.
    pub levels: Vec<(f32, Option<Mesh>)>,
    /// See [`Draw::with_hidden`]; the hashes of the names.
    pub hidden: Vec<u64>,
    /// See [`Draw::with_layer`].
    #[serde(skip_serializing_if = "crate::serial::is_default")]
    pub layer: i32,
    /// See [`Draw::with_variant`]; the hash of the name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variant: Option<u64>,
    /// See [`Draw::with_lights`].
    #[serde(skip_serializing_if = "crate::serial::is_default")]
    pub lights: bool,
    /// What it shows in place of its mesh.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub form: Option<Form>,
    /// Whether it was made from an image, which a later Material leaves in place.
    #[serde(skip_serializing_if = "crate::serial::is_default")]
    pub is_picture: bool,
    /// See [`Draw::with_billboard`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub billboard: Option<Billboard>,
    /// See [`Draw::with_outline`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outline: Option<Outline>,
}

impl Default for Rare {
    fn default() -> Self {
        Rare {
            scale_rot: Quat::IDENTITY,
            overlay: Color::TRANSPARENT,
            animation: Animation::default(),
            material: Material::default(),
            levels: Vec::new(),
            hidden: Vec::new(),
            layer: 0,
            variant: None,
            lights: false,
            form: None,
            is_picture: false,
            billboard: None,
            outline: None,
        }
    }
}

/// A Draw's rare fields, unless they all have their defaults.
#[inline]
pub fn rare(draw: &Draw) -> Option<&Rare> {
    draw.rare.as_deref()
}

pub(crate) fn take_rare(draw: &mut Draw) -> Option<Box<Rare>> {
    draw.rare.take()
}

/// [`Draw::with_cut`], in place.
#[inline]
pub(super) fn set_cut(draw: &mut Draw, cut: bool) {
    draw.cut = cut;
}

/// A Draw's whole transform, T·R·F·S·F⁻¹, from rotations of length 1.
#[inline(always)]
pub fn matrix(pose: Pose, scale: Vec3, scale_rot: Quat) -> Affine3A {
    match scale_rot == Quat::IDENTITY {
        true => Affine3A::from_scale_rotation_translation(scale, pose.rot, pose.pos),
        false => sheared(pose, scale, scale_rot),
    }
}

#[cold]
fn sheared(pose: Pose, scale: Vec3, scale_rot: Quat) -> Affine3A {
    let axes = Mat3::from_quat(scale_rot);
    let stretch = axes * Mat3::from_diagonal(scale) * axes.transpose();
    Affine3A::from_mat3_translation(Mat3::from_quat(pose.rot) * stretch, pose.pos)
}

/// A Draw's Animation, with its points in the mesh's own space.
#[inline]
pub fn own_animation(draw: &Draw) -> Cow<'_, Animation> {
    match rare(draw) {
        Some(rare) if has_modifiers(&rare.animation) => {
            Cow::Owned(placed(rare.animation.clone(), &local_matrix(draw), true))
        }
        Some(rare) => Cow::Borrowed(&rare.animation),
        None => Cow::Owned(Animation::default()),
    }
}

/// A Draw's transform in the space that it stands in.
pub fn local_matrix(draw: &Draw) -> Affine3A {
    matrix(Pose::new(draw.pos, unit(draw.rot)), draw.scale, unit(draw.scale_rot()))
}

impl Draw {
    /// `mesh` at the origin, in its own size and colours.
    #[inline]
    pub fn new(id: impl Into<Id>, mesh: Mesh) -> Draw {
        Draw {
            id: id.into(),
            mesh,
            pos: Vec3::ZERO,
            rot: Quat::IDENTITY,
            scale: Vec3::ONE,
            tint: Color::WHITE,
            layers: 1,
            cut: false,
            shadow: true,
            rare: None,
        }
    }

    /// Sets `pos`.
    #[inline]
    pub fn with_pos(self, pos: Vec3) -> Self {
        Draw { pos, ..self }
    }

    /// Sets `rot`.
    #[inline]
    pub fn with_rot(self, rot: Quat) -> Self {
        Draw { rot, ..self }
    }

    /// Sets `pos` and `rot`.
    #[inline]
    pub fn with_pose(self, pose: Pose) -> Self {
        Draw { pos: pose.pos, rot: pose.rot, ..self }
    }

    /// Sets `scale`.
    #[inline]
    pub fn with_scale(self, scale: Vec3) -> Self {
        Draw { scale, ..self }
    }

    /// Sets `tint`.
    #[inline]
    pub fn with_tint(self, tint: Color) -> Self {
        Draw { tint, ..self }
    }

    /// Marks it as having jumped in this step, so that it shows at its new place at once.
    #[inline]
    pub fn with_cut(self, cut: bool) -> Self {
        Draw { cut, ..self }
    }

    /// A camera sees it if this shares a bit with that camera's mask. Default: 1.
    #[inline]
    pub fn with_camera_layers(self, layers: u32) -> Self {
        Draw { layers, ..self }
    }

    /// Whether it casts shadows. Default: true.
    #[inline]
    pub fn with_shadow(self, shadow: bool) -> Self {
        Draw { shadow, ..self }
    }

    /// Turns the axes along which `scale` acts, which can shear the mesh. With F for this
    /// rotation, the whole transform is T·R·F·S·F⁻¹. Default: no rotation.
    pub fn with_scale_rot(self, scale_rot: Quat) -> Self {
        self.with_rare(|rare| rare.scale_rot = scale_rot)
    }

    /// Paints over the lit colour, as strongly as the overlay's alpha: a hit flash. Default:
    /// transparent.
    pub fn with_overlay(self, overlay: Color) -> Self {
        self.with_rare(|rare| rare.overlay = overlay)
    }

    /// Poses an animated mesh. Default: the rest pose.
    pub fn with_animation(self, animation: Animation) -> Self {
        self.with_rare(|rare| rare.animation = animation)
    }

    /// Changes the mesh's surfaces for this Draw alone. A decal or a cell of a sheet keeps its picture,
    /// unless the Material has one.
    pub fn with_material(self, material: Material) -> Self {
        self.with_rare(|rare| {
            rare.material =
                if rare.is_picture { material.or_picture_of(&rare.material) } else { material }
        })
    }

    /// Adds a level of detail of your own: from `distance` on it shows `mesh` instead, or nothing
    /// for `None`. The distance is for a scale of 1 and a field of view of 60°; a larger Draw, or
    /// a narrower view, switches further away.
    pub fn with_level(self, distance: f32, mesh: impl Into<Option<Mesh>>) -> Self {
        self.with_rare(|rare| {
            let at = rare.levels.partition_point(|(nearer, _)| *nearer <= distance);
            rare.levels.insert(at, (distance, mesh.into()));
        })
    }

    /// Leaves out the mesh's nodes of these names, with their children: the weapons that a
    /// character is not carrying.
    pub fn with_hidden(self, nodes: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.with_rare(|rare| {
            rare.hidden.extend(nodes.into_iter().map(|name| hash_name(name.as_ref())))
        })
    }

    /// Its place in the order of transparent surfaces: a higher layer is drawn over a lower one,
    /// whatever their distances. Default: 0.
    pub fn with_layer(self, layer: i32) -> Self {
        self.with_rare(|rare| rare.layer = layer)
    }

    /// Gives the mesh the materials of one of its [variants](crate::MeshInfo::variants).
    pub fn with_variant(self, name: &str) -> Self {
        self.with_rare(|rare| rare.variant = Some(hash_name(name)))
    }

    /// Whether the lights in the mesh's file shine, as its clips move and change them. Default:
    /// false.
    pub fn with_lights(self, lights: bool) -> Self {
        self.with_rare(|rare| rare.lights = lights)
    }

    pub(super) fn with_rare(mut self, change: impl FnOnce(&mut Rare)) -> Self {
        let spare = || vec_pool::spare(|pool| pool.draw_boxes.pop());
        rare_fields::edit_in_spare(&mut self.rare, spare, change);
        self
    }

    /// `pos` and `rot`.
    #[inline]
    pub fn pose(&self) -> Pose {
        Pose::new(self.pos, self.rot)
    }

    /// Whether it jumped in this step.
    #[inline]
    pub fn cut(&self) -> bool {
        self.cut
    }

    /// The layers of the cameras that see it.
    #[inline]
    pub fn camera_layers(&self) -> u32 {
        self.layers
    }

    /// Whether it casts shadows.
    #[inline]
    pub fn shadow(&self) -> bool {
        self.shadow
    }

    /// The rotation of the axes along which `scale` acts.
    #[inline]
    pub fn scale_rot(&self) -> Quat {
        rare(self).map_or(Quat::IDENTITY, |rare| rare.scale_rot)
    }

    /// Its place in the order of transparent surfaces.
    pub fn layer(&self) -> i32 {
        rare(self).map_or(0, |rare| rare.layer)
    }

    /// The colour painted over it.
    pub fn overlay(&self) -> Color {
        rare(self).map_or(Color::TRANSPARENT, |rare| rare.overlay)
    }

    /// Its animation pose.
    pub fn animation(&self) -> Animation {
        rare(self).map(|rare| rare.animation.clone()).unwrap_or_default()
    }

    /// Its changes to the mesh's surfaces.
    pub fn material(&self) -> Material {
        rare(self).map(|rare| rare.material).unwrap_or_default()
    }
}

/// A white cube at the origin, with [`Id::NONE`].
impl Default for Draw {
    fn default() -> Self {
        Draw::new(Id::NONE, Mesh::CUBE)
    }
}
