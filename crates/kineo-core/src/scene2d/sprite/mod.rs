//! The Node that shows an image, a shape or a text in the plane.

pub mod lettering;
mod path;
mod shape;
mod slices;
mod surface;

use glam::Vec2;
use serde::{Deserialize, Serialize};

pub use self::path::{LineCap, LineJoin, MOST_POINTS, Path, Stroke, with_points};
pub use self::shape::{Shape, Text, shape};
pub use self::surface::Blend;
use crate::math::transform2d::not_negative;
use crate::memory::{rare_fields, vec_pool};
use crate::serial::is_default;
use crate::{Color, Id, Image, Insets, Material, Region, Transform2d};

const FLIP_X: u16 = 1;
const FLIP_Y: u16 = 1 << 1;
const CUT: u16 = 1 << 2;
const Y_SORT: u16 = 1 << 3;
const HAS_REGION: u16 = 1 << 4;
const HAS_SIZE: u16 = 1 << 5;
const UNLIT: u16 = 1 << 6;
/// Where the two bits of each of these start.
const SHAPE_AT: u32 = 8;
const BLEND_AT: u32 = 10;
const SMOOTH_AT: u32 = 12;

/// An image, a shape or a text in the plane, placed in its parent Group or in the world.
///
/// Sprites are painted over one another: by layer, then in the Scene's order. A Scene without a
/// [`Light2d`](crate::Light2d) shows each texel in its exact colour.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprite {
    /// Pairs it with its earlier self. Unique among a Scene's Sprites, or [`Id::NONE`].
    pub id: Id,
    /// What it shows. An unknown or unloaded image shows as a magenta placeholder.
    pub image: Image,
    /// Where it is, and how it is turned and scaled. This is interpolated between steps.
    pub transform: Transform2d,
    /// Multiplies the image's colour; an alpha below 1 fades it. Default: white.
    pub tint: Color,
    region: Region,
    size: Vec2,
    origin: Vec2,
    /// `i16::MIN` says that it does not fit, and is among the rare fields.
    layer: i16,
    /// The small fields share these bits, to keep a Node within its size.
    switches: u16,
    /// `None` whenever it would hold the defaults, which keeps equality plain.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rare: Option<Box<Rare>>,
}

/// The fields that most Sprites leave at their defaults.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[allow(missing_docs, reason = "each is described by the method of Sprite that sets it")]
pub struct Rare {
    pub layer: i32,
    pub scale_rotation: f32,
    pub overlay: Color,
    pub material: Material,
    pub camera_layers: u32,
    pub light_layers: u32,
    pub normal_map: Option<Image>,
    pub normal_strength: f32,
    pub light_map: Option<Image>,
    pub corner_radius: f32,
    pub outline: f32,
    pub text: Option<Text>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<Path>,
    #[serde(skip_serializing_if = "is_default")]
    pub nine_slice: Insets,
    #[serde(skip_serializing_if = "is_default")]
    pub repeat: bool,
}

impl Default for Rare {
    fn default() -> Self {
        Rare {
            layer: i16::MIN.into(),
            scale_rotation: 0.0,
            overlay: Color::TRANSPARENT,
            material: Material::default(),
            camera_layers: 1,
            light_layers: 1,
            normal_map: None,
            normal_strength: 1.0,
            light_map: None,
            corner_radius: 0.0,
            outline: 0.0,
            text: None,
            path: None,
            nine_slice: Insets::ZERO,
            repeat: false,
        }
    }
}

/// A Sprite's rare fields, unless they all have their defaults.
#[inline]
pub fn rare(sprite: &Sprite) -> Option<&Rare> {
    sprite.rare.as_deref()
}

pub(crate) fn take_rare(sprite: &mut Sprite) -> Option<Box<Rare>> {
    sprite.rare.take()
}

/// Whether two Sprites have one image, shape and layer, are sorted, lit and blended alike, and have
/// no rare field.
#[inline]
pub fn are_plain_and_alike(one: &Sprite, other: &Sprite) -> bool {
    let switches =
        (one.switches ^ other.switches) & !(FLIP_X | FLIP_Y | CUT | HAS_REGION | HAS_SIZE);
    (one.image == other.image)
        & (one.layer == other.layer)
        & (switches == 0)
        & one.rare.is_none()
        & other.rare.is_none()
}

/// Sets what an instance may change among a Sprite's private fields.
#[inline]
pub(super) fn vary(sprite: &mut Sprite, region: Option<Region>, flip: (bool, bool), cut: bool) {
    let bits = [(HAS_REGION, region.is_some()), (FLIP_X, flip.0), (FLIP_Y, flip.1), (CUT, cut)];
    sprite.switches = bits.into_iter().fold(sprite.switches, |all, (bit, on)| match on {
        true => all | bit,
        false => all & !bit,
    });
    sprite.region = region.unwrap_or_default();
}

impl Sprite {
    /// All of `image`, centred on the origin, one unit to a texel.
    #[inline]
    pub fn new(id: impl Into<Id>, image: Image) -> Sprite {
        Sprite {
            id: id.into(),
            image,
            transform: Transform2d::IDENTITY,
            tint: Color::WHITE,
            region: Region::default(),
            size: Vec2::ZERO,
            origin: Vec2::splat(0.5),
            layer: 0,
            switches: 0,
            rare: None,
        }
    }

    /// Sets `transform`.
    #[inline]
    pub fn with_transform(self, transform: Transform2d) -> Self {
        Sprite { transform, ..self }
    }

    /// Sets where its origin is. Default: (0, 0).
    #[inline]
    pub fn with_pos(self, pos: Vec2) -> Self {
        Sprite { transform: self.transform.with_pos(pos), ..self }
    }

    /// Turns it about its origin, in degrees, clockwise. Default: 0.
    #[inline]
    pub fn with_rotation(self, degrees: f32) -> Self {
        Sprite { transform: self.transform.with_rotation(degrees), ..self }
    }

    /// Multiplies its size along its own axes, from its origin. Zero hides it, and less counts as
    /// zero. Default: 1.
    #[inline]
    pub fn with_scale(self, scale: Vec2) -> Self {
        Sprite { transform: self.transform.with_scale(scale), ..self }
    }

    /// Sets `tint`.
    #[inline]
    pub fn with_tint(self, tint: Color) -> Self {
        Sprite { tint, ..self }
    }

    /// Sets `image`, which gives a shape a texture.
    #[inline]
    pub fn with_image(self, image: Image) -> Self {
        Sprite { image, ..self }
    }

    /// Shows only this part of the image. Default: all of it.
    #[inline]
    pub fn with_region(self, region: Region) -> Self {
        Sprite { region, ..self }.switched(HAS_REGION, true)
    }

    /// Its width and height before they are scaled. Default: its region's, in texels.
    #[inline]
    pub fn with_size(self, size: Vec2) -> Self {
        Sprite { size: not_negative(size), ..self }.switched(HAS_SIZE, true)
    }

    /// The point that stands at its position, and about which it is turned, scaled and flipped:
    /// from (0, 0) at its bottom left to (1, 1) at its top right. Default: the centre.
    #[inline]
    pub fn with_origin(self, origin: Vec2) -> Self {
        Sprite { origin, ..self }
    }

    /// Mirrors it about its origin: `x` swaps left and right, and `y` top and bottom. A flip
    /// shows at once. Default: neither.
    #[inline]
    pub fn with_flip(self, x: bool, y: bool) -> Self {
        self.switched(FLIP_X, x).switched(FLIP_Y, y)
    }

    /// Higher layers are painted over lower ones. Default: 0.
    #[inline]
    pub fn with_layer(self, layer: i32) -> Self {
        let short = i16::try_from(layer).unwrap_or(i16::MIN);
        if short != i16::MIN && self.layer != i16::MIN {
            return Sprite { layer: short, ..self };
        }
        let long = if short == i16::MIN { layer } else { i16::MIN.into() };
        Sprite { layer: short, ..self }.with_rare(|rare| rare.layer = long)
    }

    /// Sorts it by the y of its origin, the lowest in front, among the Sprites of its layer that
    /// ask for this. They are painted over the rest of the layer. Default: false.
    #[inline]
    pub fn with_y_sort(self, y_sort: bool) -> Self {
        self.switched(Y_SORT, y_sort)
    }

    /// Marks it as having jumped in this step, so that it shows at its new place at once.
    #[inline]
    pub fn with_cut(self, cut: bool) -> Self {
        self.switched(CUT, cut)
    }

    /// A camera sees it if this shares a bit with that camera's mask. Default: 1.
    pub fn with_camera_layers(self, layers: u32) -> Self {
        self.with_rare(|rare| rare.camera_layers = layers)
    }

    /// Turns the axes along which its scale acts, in degrees, clockwise, which can shear it. With
    /// F for this turn, the whole transform is T·R·F·S·F⁻¹, after the flip. Default: 0.
    pub fn with_scale_rotation(self, degrees: f32) -> Self {
        self.with_rare(|rare| rare.scale_rotation = degrees)
    }

    #[inline]
    fn switched(self, bit: u16, on: bool) -> Self {
        Sprite { switches: self.switches & !bit | if on { bit } else { 0 }, ..self }
    }

    #[inline]
    fn is(&self, bit: u16) -> bool {
        self.switches & bit != 0
    }

    #[inline]
    fn with_choice(self, at: u32, choice: u16) -> Self {
        Sprite { switches: self.switches & !(3 << at) | choice << at, ..self }
    }

    #[inline]
    fn choice(&self, at: u32) -> usize {
        usize::from(self.switches >> at & 3)
    }

    fn with_rare(mut self, change: impl FnOnce(&mut Rare)) -> Self {
        let spare = || vec_pool::spare(|pool| pool.sprite_boxes.pop());
        rare_fields::edit_in_spare(&mut self.rare, spare, change);
        self
    }

    /// The part of the image that it shows, if not all.
    #[inline]
    pub fn region(&self) -> Option<Region> {
        self.is(HAS_REGION).then_some(self.region)
    }

    /// Its size before it is scaled, if one was set.
    #[inline]
    pub fn size(&self) -> Option<Vec2> {
        self.is(HAS_SIZE).then_some(self.size)
    }

    /// Its origin, as fractions of its size from its bottom left.
    #[inline]
    pub fn origin(&self) -> Vec2 {
        self.origin
    }

    /// Whether it is mirrored along its x, and along its y.
    #[inline]
    pub fn flip(&self) -> (bool, bool) {
        (self.is(FLIP_X), self.is(FLIP_Y))
    }

    /// The layer that it is painted in.
    #[inline]
    pub fn layer(&self) -> i32 {
        rare(self).filter(|_| self.layer == i16::MIN).map_or(self.layer.into(), |rare| rare.layer)
    }

    /// Whether it is sorted by y.
    #[inline]
    pub fn y_sort(&self) -> bool {
        self.is(Y_SORT)
    }

    /// Whether it jumped in this step.
    #[inline]
    pub fn cut(&self) -> bool {
        self.is(CUT)
    }

    /// The layers of the cameras that see it.
    #[inline]
    pub fn camera_layers(&self) -> u32 {
        rare(self).map_or(1, |rare| rare.camera_layers)
    }

    /// The turn of the axes along which its scale acts.
    #[inline]
    pub fn scale_rotation(&self) -> f32 {
        rare(self).map_or(0.0, |rare| rare.scale_rotation)
    }
}

/// A white square of side 1 at the origin, with [`Id::NONE`].
impl Default for Sprite {
    fn default() -> Self {
        Sprite::rectangle(Id::NONE, Vec2::ONE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_that_share_bits_keep_to_themselves() {
        let sprite = Sprite::circle(1, 2.0)
            .with_blend(Blend::Screen)
            .with_smooth(false)
            .with_flip(true, true)
            .with_y_sort(true)
            .with_flip(false, true)
            .with_blend(Blend::Add);
        assert_eq!((sprite.blend(), sprite.smooth()), (Blend::Add, Some(false)));
        assert_eq!((sprite.flip(), shape(&sprite)), ((false, true), Shape::Ellipse));
        assert!(sprite.y_sort() && !sprite.cut() && !sprite.unlit() && sprite.region().is_none());
    }

    #[test]
    fn any_layer_reads_back() {
        for layer in [i32::MIN, -32_769, -32_768, -1, 32_767, 32_768, i32::MAX] {
            let sprite = Sprite::default().with_layer(layer);
            assert_eq!((sprite.layer(), sprite.with_layer(0)), (layer, Sprite::default()));
        }
    }

    #[test]
    fn a_sprite_survives_serde() {
        let sprite = Sprite::text(1, "hello").with_font_size(9.0).with_layer(-3);
        let text = serde_json::to_string(&sprite).unwrap();
        assert_eq!(serde_json::from_str::<Sprite>(&text).unwrap(), sprite);
        assert_eq!(Sprite::default().with_light_layers(1), Sprite::default());
    }
}
