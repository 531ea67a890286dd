//! The Node that shows many copies of one Sprite.

use std::mem;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::memory::column::{note, read};
use crate::memory::vec_pool;
use crate::scene2d::sprite::vary;
use crate::{Color, Id, Node, Region, Sprite, Transform2d};

/// One copy among [`Instances2d`]: how it differs from their template.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Instance2d {
    /// Pairs it with its earlier self. Unique among the copies of one template, or [`Id::NONE`].
    pub id: Id,
    /// Its position and rotation are added to the template's, and its scale multiplies the template's.
    pub transform: Transform2d,
    /// Multiplies the template's; an alpha below 1 fades it. Default: white.
    pub tint: Color,
    region: Option<Region>,
    flip: (bool, bool),
    cut: bool,
}

const USUAL: Instance2d = Instance2d {
    id: Id::NONE,
    transform: Transform2d::IDENTITY,
    tint: Color::WHITE,
    region: None,
    flip: (false, false),
    cut: false,
};

/// A copy that is as the template is, with [`Id::NONE`].
impl Default for Instance2d {
    fn default() -> Self {
        USUAL
    }
}

impl Instance2d {
    /// A copy that is as the template is.
    #[inline]
    pub fn new(id: impl Into<Id>) -> Instance2d {
        Instance2d { id: id.into(), ..USUAL }
    }

    /// Sets `transform`.
    #[inline]
    pub fn with_transform(self, transform: Transform2d) -> Self {
        Instance2d { transform, ..self }
    }

    /// Moves it from the template's position. Default: (0, 0).
    #[inline]
    pub fn with_pos(self, pos: Vec2) -> Self {
        self.with_transform(self.transform.with_pos(pos))
    }

    /// Turns it further about its origin, in degrees, clockwise. Default: 0.
    #[inline]
    pub fn with_rotation(self, degrees: f32) -> Self {
        self.with_transform(self.transform.with_rotation(degrees))
    }

    /// Multiplies its size along its own axes. Zero hides it, and less counts as zero. Default: 1.
    #[inline]
    pub fn with_scale(self, scale: Vec2) -> Self {
        self.with_transform(self.transform.with_scale(scale))
    }

    /// Sets `tint`.
    #[inline]
    pub fn with_tint(self, tint: Color) -> Self {
        Instance2d { tint, ..self }
    }

    /// Shows this part of the image. Default: the part that the template shows.
    #[inline]
    pub fn with_region(self, region: Region) -> Self {
        Instance2d { region: Some(region), ..self }
    }

    /// Reverses the template's flip along the Sprite's own x, and along its y. Default: neither.
    #[inline]
    pub fn with_flip(self, x: bool, y: bool) -> Self {
        Instance2d { flip: (x, y), ..self }
    }

    /// Marks it as having jumped in this step, so that it shows at its new place at once.
    #[inline]
    pub fn with_cut(self, cut: bool) -> Self {
        Instance2d { cut, ..self }
    }

    /// The part of the image that it shows, if not the template's.
    #[inline]
    pub fn region(&self) -> Option<Region> {
        self.region
    }

    /// Whether it is mirrored along its x, and along its y.
    #[inline]
    pub fn flip(&self) -> (bool, bool) {
        self.flip
    }

    /// Whether it jumped in this step.
    #[inline]
    pub fn cut(&self) -> bool {
        self.cut
    }
}

/// The instances, field by field. Each has a place in `pos`; the others are a
/// [`column`](crate::memory::column).
#[derive(Clone, Debug, Default, PartialEq)]
#[allow(missing_docs, reason = "each is a field of Instance2d")]
pub struct Columns {
    pub id: Vec<Id>,
    pub pos: Vec<Vec2>,
    pub rotation: Vec<f32>,
    pub scale: Vec<Vec2>,
    pub tint: Vec<Color>,
    pub region: Vec<Option<Region>>,
    pub flip: Vec<(bool, bool)>,
    pub cut: Vec<bool>,
}

impl Columns {
    #[inline(always)]
    fn push(&mut self, instance: Instance2d) {
        let (Instance2d { id, transform, tint, region, flip, cut }, at) =
            (instance, self.pos.len());
        self.pos.push(transform.pos);
        note(&mut self.id, at, id, USUAL.id);
        note(&mut self.rotation, at, transform.rotation, 0.0);
        note(&mut self.scale, at, transform.scale(), Vec2::ONE);
        note(&mut self.tint, at, tint, USUAL.tint);
        note(&mut self.region, at, region, USUAL.region);
        note(&mut self.flip, at, flip, USUAL.flip);
        note(&mut self.cut, at, cut, USUAL.cut);
    }

    /// One of them.
    #[inline(always)]
    pub fn get(&self, at: usize) -> Instance2d {
        Instance2d {
            id: read(&self.id, at, USUAL.id),
            transform: Transform2d::at(self.pos[at])
                .with_rotation(read(&self.rotation, at, 0.0))
                .with_scale(read(&self.scale, at, Vec2::ONE)),
            tint: read(&self.tint, at, USUAL.tint),
            region: read(&self.region, at, USUAL.region),
            flip: read(&self.flip, at, USUAL.flip),
            cut: read(&self.cut, at, USUAL.cut),
        }
    }
}

/// Many copies of one Sprite, its template: bullets, a swarm or a field of flowers.
///
/// Each copy is interpolated, culled, lit and sorted as a Sprite is, but takes only the memory of the
/// fields that are set. The template gives the image, the size, the layer and all the rest. Its id pairs
/// these Instances2d with those of the last Scene, so with [`Id::NONE`] no copy is interpolated.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Written", into = "Written")]
pub struct Instances2d {
    template: Box<Sprite>,
    columns: Box<Columns>,
}

/// The stored form, which does not follow the layout in memory.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Instances2d")]
struct Written {
    template: Sprite,
    instances: Vec<Instance2d>,
}

impl From<Instances2d> for Written {
    fn from(packed: Instances2d) -> Written {
        Written { instances: packed.iter().collect(), template: *packed.template }
    }
}

impl From<Written> for Instances2d {
    fn from(Written { template, instances }: Written) -> Instances2d {
        Instances2d::new(template).with_all(instances)
    }
}

impl Extend<Instance2d> for Instances2d {
    #[inline]
    fn extend<I: IntoIterator<Item = Instance2d>>(&mut self, instances: I) {
        let (instances, columns) = (instances.into_iter(), &mut *self.columns);
        columns.pos.reserve(instances.size_hint().0);
        instances.for_each(|instance| columns.push(instance));
    }
}

impl Instances2d {
    /// No copies yet. The template itself is not drawn.
    pub fn new(template: Sprite) -> Instances2d {
        let columns = vec_pool::spare(|pool| pool.columns_2d.pop()).unwrap_or_default();
        Instances2d { template: Box::new(template), columns: Box::new(columns) }
    }

    /// Adds a copy.
    #[inline]
    pub fn with(self, instance: Instance2d) -> Self {
        self.with_all([instance])
    }

    /// Adds copies, reserving room for them at once.
    #[inline]
    pub fn with_all(mut self, instances: impl IntoIterator<Item = Instance2d>) -> Self {
        self.extend(instances);
        self
    }

    /// How many copies there are.
    pub fn len(&self) -> usize {
        self.columns.pos.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.columns.pos.is_empty()
    }

    /// What each copy starts from.
    #[inline]
    pub fn template(&self) -> &Sprite {
        &self.template
    }

    /// The copies, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Instance2d> {
        (0..self.len()).map(|at| self.columns.get(at))
    }

    /// The Sprite that each copy stands for, in order. Its id is `instance.id.in_scope(template.id)`.
    pub fn sprites(&self) -> impl ExactSizeIterator<Item = Sprite> {
        (0..self.len()).map(|at| {
            let mut sprite = self.template().clone();
            place(self, at, &mut sprite);
            sprite.id = match self.template.id {
                Id::NONE => Id::NONE,
                scope => self.columns.get(at).id.in_scope(scope),
            };
            sprite
        })
    }
}

impl From<Instances2d> for Node {
    #[inline]
    fn from(instances: Instances2d) -> Self {
        Node::Instances2d(instances)
    }
}

/// The copies, field by field.
#[inline]
pub fn columns(instances: &Instances2d) -> &Columns {
    &instances.columns
}

/// The copy at `at`, with the template's share in each field but its id.
#[inline(always)]
pub fn resolved(instances: &Instances2d, at: usize) -> Instance2d {
    let (template, own) = (instances.template(), instances.columns.get(at));
    let (outer, Color { r, g, b, a }) = (template.transform, template.tint);
    Instance2d {
        id: own.id,
        transform: Transform2d::at(outer.pos + own.transform.pos)
            .with_rotation(outer.rotation + own.transform.rotation)
            .with_scale(outer.scale() * own.transform.scale()),
        tint: Color::rgba(r * own.tint.r, g * own.tint.g, b * own.tint.b, a * own.tint.a),
        region: own.region.or(template.region()),
        flip: (own.flip.0 != template.flip().0, own.flip.1 != template.flip().1),
        cut: own.cut | template.cut(),
    }
}

/// Makes a clone of the template, or what this has made of one, into the copy at `at`, but for its id.
#[inline]
pub fn place(instances: &Instances2d, at: usize, sprite: &mut Sprite) {
    let Instance2d { transform, tint, region, flip, cut, .. } = resolved(instances, at);
    (sprite.transform, sprite.tint) = (transform, tint);
    vary(sprite, region, flip, cut);
}

/// Its columns, emptied, unless they have far more room than they needed.
pub(crate) fn take_emptied(instances: &mut Instances2d) -> Option<Columns> {
    let mut columns = mem::take(&mut *instances.columns);
    let fitted = columns.pos.capacity() <= columns.pos.len() * 4 + 64;
    let Columns { id, pos, rotation, scale, tint, region, flip, cut } = &mut columns;
    id.clear();
    pos.clear();
    rotation.clear();
    scale.clear();
    tint.clear();
    region.clear();
    flip.clear();
    cut.clear();
    fitted.then_some(columns)
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;
    use crate::{Image, SpriteSheet};

    #[test]
    fn a_copy_adds_to_its_template() {
        let sheet = SpriteSheet::new(Image::named("sheet"), 8, 8, 4);
        let template = (sheet.sprite(7, 0).with_layer(3).with_flip(true, false)).with_transform(
            Transform2d::at(Vec2::Y).with_rotation(10.0).with_scale(vec2(2.0, 3.0)),
        );
        let given = [
            (sheet.instance(1, 5).with_flip(true, true).with_tint(Color::gray(0.5)))
                .with_transform(
                    Transform2d::at(Vec2::X).with_rotation(5.0).with_scale(vec2(2.0, 1.0)),
                ),
            Instance2d::default(),
        ];
        let instances = Instances2d::new(template.clone()).with_all(given);
        assert!(instances.iter().eq(given));
        let first = (sheet.sprite(Id::from(1).in_scope(7), 5).with_layer(3).with_flip(false, true))
            .with_transform(
                Transform2d::at(Vec2::ONE).with_rotation(15.0).with_scale(vec2(4.0, 3.0)),
            )
            .with_tint(Color::gray(0.5));
        let mut second = template;
        second.id = Id::NONE;
        assert_eq!(Vec::from_iter(instances.sprites()), [first, second]);
        let text = serde_json::to_string(&instances).unwrap();
        assert_eq!(serde_json::from_str::<Instances2d>(&text).unwrap(), instances);
        let stored = &serde_json::to_value(instances).unwrap()["instances"][0];
        let names = Vec::from_iter(stored.as_object().unwrap().keys());
        assert_eq!(names, ["cut", "flip", "id", "region", "tint", "transform"]);
    }
}
