//! Lists a Scene's 2D Nodes, and tells what is wrong with them.

use glam::{Vec2, Vec4};
use kineo_core::scene::material;
use kineo_core::scene2d::sprite::{MOST_POINTS, rare};
use kineo_core::scene2d::{light, tilemap};
use kineo_core::{Id, Image, Light2d, LightKind2d, Sprite, TileMap};

use crate::extract::Extractor;
use crate::extract::flat_scene::Slot;
use crate::extract::validation::{Checker, Unused};

/// A Scene's 2D Nodes.
#[derive(Default)]
pub struct FlatScene2d {
    /// Where each Node that paints stands, in the Scene's order. A whole Shared is one item.
    pub items: Vec<Slot>,
    /// For each item, the id that it pairs by.
    pub ids: Vec<Id>,
    /// The items that are a whole Shared, each with its place among the uses.
    uses: Vec<(u32, u32)>,
    /// The items that are Instances2d, each with its place among the Scene's Instances.
    pub instances: Vec<(u32, u32)>,
    /// The lights that are used, each with its list.
    pub lights: Vec<(u32, Light2d)>,
    /// Neighbours mostly share an image, so its size is looked up once for a run of them.
    last_image: Option<(Image, (u32, u32))>,
}

impl FlatScene2d {
    pub fn clear(&mut self) {
        self.items.clear();
        self.ids.clear();
        self.uses.clear();
        self.instances.clear();
        self.lights.clear();
        self.last_image = None;
    }

    #[inline]
    pub fn push(&mut self, slot: Slot, id: Id) {
        self.items.push(slot);
        self.ids.push(id);
    }

    /// Whether any of its lights has shadows.
    pub fn has_shadows(&self) -> bool {
        self.lights.iter().any(|(_, light)| light.shadow())
    }

    /// Adds a whole Shared, which has this place among the uses.
    pub fn push_use(&mut self, slot: Slot, place: usize) {
        self.uses.push((self.items.len() as u32, place as u32));
        self.push(slot, Id::NONE);
    }

    /// Which of the Scene's uses an item is, if it is a whole Shared.
    pub fn use_of(&self, item: usize) -> Option<usize> {
        place_of(&self.uses, item)
    }

    /// Adds Instances2d, which have this place among the Scene's Instances.
    pub fn push_instances(&mut self, slot: Slot, place: usize) {
        self.instances.push((self.items.len() as u32, place as u32));
        self.push(slot, Id::NONE);
    }

    /// Which of the Scene's Instances an item is, if it is Instances2d.
    pub fn instances_of(&self, item: usize) -> Option<usize> {
        place_of(&self.instances, item)
    }
}

fn place_of(places: &[(u32, u32)], item: usize) -> Option<usize> {
    let found = places.binary_search_by_key(&(item as u32), |(item, _)| *item);
    found.ok().map(|at| places[at].1 as usize)
}

#[inline]
fn fits(sprite: &Sprite, size: (u32, u32)) -> bool {
    kineo_assets::region_fits(sprite.region().unwrap_or_default(), size)
}

impl Extractor<'_, '_, '_> {
    #[inline(always)]
    pub(crate) fn sprite(&mut self, sprite: &Sprite, slot: Slot) {
        let transform = &sprite.transform;
        let pairs =
            transform.pos + transform.scale() + sprite.origin() + sprite.size().unwrap_or_default();
        // A sum is finite only if its terms are.
        let sum = pairs.x
            + pairs.y
            + transform.rotation
            + Vec4::from(sprite.tint.to_array()).element_sum();
        let known = self.flat.plane.last_image;
        let plain = sum.is_finite()
            && rare(sprite).is_none()
            && known.is_some_and(|(image, size)| image == sprite.image && fits(sprite, size));
        if plain || self.check_sprite(sprite, slot) {
            self.flat.plane.push(slot, sprite.id.in_scope(self.scope));
        }
    }

    /// Looks closely, and tells whether it can be drawn.
    #[inline(never)]
    pub(crate) fn check_sprite(&mut self, sprite: &Sprite, slot: Slot) -> bool {
        let (flat, checker) = (&*self.flat, &mut self.checker);
        if let Some(field) = broken_field(sprite) {
            checker.not_finite("Sprite", sprite.id, field, &|| flat.path(slot));
            return false;
        }
        let user = || format!("the Sprite at {}", flat.path(slot));
        if let Some(count) = sprite.points().map(<[_]>::len).filter(|count| *count > MOST_POINTS) {
            checker.warnings.warn("too-many-points", sprite.id.into(), || {
                format!(
                    "{} is left out: it has {count} points, and the limit is {MOST_POINTS}; split it",
                    user()
                )
            });
            return false;
        }
        if let Some(rare) = rare(sprite) {
            for image in [rare.normal_map, rare.light_map].into_iter().flatten() {
                checker.image_size(image, user);
            }
            let library = checker.library;
            checker.material_shader(&rare.material, &user);
            let font = rare.text.as_ref().and_then(|text| text.font);
            if let Some(font) = font.filter(|font| library.font(*font).is_none()) {
                checker.unknown("unknown-font", font.into(), user);
            }
        }
        let Some(size) = checker.image_size(sprite.image, user) else { return true };
        if !fits(sprite, size) {
            let region = sprite.region().unwrap_or_default();
            checker.library.warn_outside(sprite.image, region, size, &user, checker.warnings);
        }
        self.flat.plane.last_image = Some((sprite.image, size));
        true
    }

    #[inline(never)]
    pub(crate) fn tile_map(&mut self, map: &TileMap, slot: Slot) {
        if tilemap::is_sound(map) {
            // So that a run without frames warns too. The rest of a large collection of images
            // waits until it is seen.
            for image in tilemap::tileset::images(map.tileset()).take(8) {
                self.checker
                    .image_size(image, || format!("the TileMap at {}", self.flat.path(slot)));
            }
            return self.flat.plane.push(slot, Id::NONE);
        }
        self.checker.warnings.warn("broken-tile-map", 0, || {
            format!(
                "the TileMap at {} is left out: its numbers must be finite, and its scale and cell \
                 size above 0",
                self.flat.path(slot)
            )
        });
    }

    #[inline(never)]
    pub(crate) fn light_2d(&mut self, light: &Light2d, slot: Slot) {
        let (flat, checker) = (&*self.flat, &mut self.checker);
        if !light::is_finite(light) {
            return checker.not_finite("Light2d", Id::NONE, "colour or shape", &|| flat.path(slot));
        }
        let user = || format!("the {:?} Light2d at {}", light.kind(), flat.path(slot));
        if let Some(image) = light.image() {
            checker.image_size(image, user);
        }
        let ranged = matches!(light.kind(), LightKind2d::Point | LightKind2d::Spot);
        let why = if light.dir() == Vec2::ZERO {
            Unused::NoDirection
        } else if ranged && light.range() <= 0.0 {
            Unused::NoRange
        } else if flat.plane.lights.len() >= self.options.light_capacity as usize {
            Unused::Capacity
        } else {
            return self.flat.plane.lights.push((slot.list, *light));
        };
        checker.unused_light(why, 2, user);
    }
}

impl Checker<'_> {
    /// Warns if the image is not loaded.
    fn image_size(&mut self, image: Image, user: impl Fn() -> String) -> Option<(u32, u32)> {
        let size = self.library.image(image).map(|texture| texture.size);
        if size.is_none() {
            self.unknown("unknown-image", image.into(), user);
        }
        size
    }
}

/// The first of a Sprite's fields that holds NaN or an infinity.
fn broken_field(sprite: &Sprite) -> Option<&'static str> {
    let (transform, rare) = (&sprite.transform, rare(sprite));
    let text = rare.and_then(|rare| rare.text.as_ref());
    let stroke = rare.and_then(|rare| rare.path.as_ref()?.stroke);
    let fields = [
        ("pos", transform.pos.is_finite()),
        ("rotation", transform.rotation.is_finite() && sprite.scale_rotation().is_finite()),
        ("scale", transform.scale().is_finite()),
        ("tint", sprite.tint.is_finite()),
        ("origin", sprite.origin().is_finite()),
        ("size", sprite.size().is_none_or(|size| size.is_finite())),
        ("overlay", sprite.overlay().is_finite()),
        ("normal strength", sprite.normal_strength().is_finite()),
        ("material", rare.is_none_or(|rare| material::is_finite(&rare.material))),
        ("corner radius", rare.is_none_or(|rare| rare.corner_radius.is_finite())),
        ("outline", rare.is_none_or(|rare| rare.outline.is_finite())),
        ("nine-slice", sprite.nine_slice().size().is_finite()),
        ("point", sprite.points().is_none_or(|points| points.iter().all(|it| it.is_finite()))),
        ("width", stroke.is_none_or(|stroke| stroke.width.is_finite())),
        ("font size", text.is_none_or(|text| text.font_size.is_finite())),
        ("text style", text.is_none_or(|text| text.has_finite_style())),
        ("wrap", text.is_none_or(|text| text.wrap.is_none_or(f32::is_finite))),
    ];
    kineo_core::math::finite::first_broken(fields)
}
