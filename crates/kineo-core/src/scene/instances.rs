//! The Node that shows many copies of one Draw.

use std::mem;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::math::pose::unit;
use crate::memory::column::{note, read};
use crate::memory::vec_pool;
use crate::scene::draw::set_cut;
use crate::{Animation, Clip, Color, Draw, Id, Node, Pose};

/// One copy among [`Instances`]: how it differs from their template.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Instance {
    /// Pairs it with its earlier self. Unique among the copies of one template, or [`Id::NONE`].
    pub id: Id,
    /// Is added to the template's. Default: zero.
    pub pos: Vec3,
    /// Turns it, after the template's. Default: not at all.
    pub rot: Quat,
    /// Multiplies the template's. Default: 1.
    pub scale: Vec3,
    /// Multiplies the template's; an alpha below 1 fades it. Default: white.
    pub tint: Color,
    clip: Option<(Clip, f32)>,
    cut: bool,
}

const USUAL: Instance = Instance {
    id: Id::NONE,
    pos: Vec3::ZERO,
    rot: Quat::IDENTITY,
    scale: Vec3::ONE,
    tint: Color::WHITE,
    clip: None,
    cut: false,
};

/// A copy that is as the template is, with [`Id::NONE`].
impl Default for Instance {
    fn default() -> Self {
        USUAL
    }
}

impl Instance {
    /// A copy that is as the template is.
    #[inline]
    pub fn new(id: impl Into<Id>) -> Instance {
        Instance { id: id.into(), ..USUAL }
    }

    /// Sets `pos`.
    #[inline]
    pub fn with_pos(self, pos: Vec3) -> Self {
        Instance { pos, ..self }
    }

    /// Sets `rot`.
    #[inline]
    pub fn with_rot(self, rot: Quat) -> Self {
        Instance { rot, ..self }
    }

    /// Sets `pos` and `rot`.
    #[inline]
    pub fn with_pose(self, pose: Pose) -> Self {
        Instance { pos: pose.pos, rot: pose.rot, ..self }
    }

    /// Sets `scale`.
    #[inline]
    pub fn with_scale(self, scale: Vec3) -> Self {
        Instance { scale, ..self }
    }

    /// Sets `tint`.
    #[inline]
    pub fn with_tint(self, tint: Color) -> Self {
        Instance { tint, ..self }
    }

    /// Poses it by `clip`, a [`Clip`] or a name, at `time` seconds. Default: by the template's Animation.
    #[inline]
    pub fn with_clip(self, clip: impl Into<Clip>, time: f32) -> Self {
        Instance { clip: Some((clip.into(), time)), ..self }
    }

    /// Marks it as having jumped in this step, so that it shows at its new place at once.
    #[inline]
    pub fn with_cut(self, cut: bool) -> Self {
        Instance { cut, ..self }
    }

    /// Its own clip, and the seconds into it.
    pub fn clip(&self) -> Option<(Clip, f32)> {
        self.clip
    }

    /// Whether it jumped in this step.
    pub fn cut(&self) -> bool {
        self.cut
    }
}

/// The instances, field by field. Each has a place in `pos`; the others are a
/// [`column`](crate::memory::column).
#[derive(Clone, Debug, Default, PartialEq)]
#[allow(missing_docs, reason = "each is a field of Instance")]
pub struct Columns {
    pub id: Vec<Id>,
    pub pos: Vec<Vec3>,
    pub rot: Vec<Quat>,
    pub scale: Vec<Vec3>,
    pub tint: Vec<Color>,
    pub clip: Vec<Option<(Clip, f32)>>,
    pub cut: Vec<bool>,
}

impl Columns {
    #[inline(always)]
    fn push(&mut self, instance: Instance) {
        let (Instance { id, pos, rot, scale, tint, clip, cut }, at) = (instance, self.pos.len());
        self.pos.push(pos);
        note(&mut self.id, at, id, USUAL.id);
        note(&mut self.rot, at, rot, USUAL.rot);
        note(&mut self.scale, at, scale, USUAL.scale);
        note(&mut self.tint, at, tint, USUAL.tint);
        note(&mut self.clip, at, clip, USUAL.clip);
        note(&mut self.cut, at, cut, USUAL.cut);
    }

    /// One of them.
    #[inline(always)]
    pub fn get(&self, at: usize) -> Instance {
        Instance {
            id: read(&self.id, at, USUAL.id),
            pos: self.pos[at],
            rot: read(&self.rot, at, USUAL.rot),
            scale: read(&self.scale, at, USUAL.scale),
            tint: read(&self.tint, at, USUAL.tint),
            clip: read(&self.clip, at, USUAL.clip),
            cut: read(&self.cut, at, USUAL.cut),
        }
    }
}

/// Many copies of one Draw, its template: bullets, a crowd or grass.
///
/// Each copy is interpolated, culled, shadowed and sorted as a Draw is, but takes only the memory of
/// the fields that are set. The template gives the mesh, the Material and all the rest. Its id pairs
/// these Instances with those of the last Scene, so with [`Id::NONE`] no copy is interpolated.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Written", into = "Written")]
pub struct Instances {
    template: Box<Draw>,
    columns: Box<Columns>,
}

/// The stored form, which does not follow the layout in memory.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Instances")]
struct Written {
    template: Draw,
    instances: Vec<Instance>,
}

impl From<Instances> for Written {
    fn from(packed: Instances) -> Written {
        Written { instances: packed.iter().collect(), template: *packed.template }
    }
}

impl From<Written> for Instances {
    fn from(Written { template, instances }: Written) -> Instances {
        Instances::new(template).with_all(instances)
    }
}

impl Extend<Instance> for Instances {
    #[inline]
    fn extend<I: IntoIterator<Item = Instance>>(&mut self, instances: I) {
        let (instances, columns) = (instances.into_iter(), &mut *self.columns);
        columns.pos.reserve(instances.size_hint().0);
        instances.for_each(|instance| columns.push(instance));
    }
}

impl Instances {
    /// No copies yet. The template itself is not drawn.
    pub fn new(template: Draw) -> Instances {
        let columns = vec_pool::spare(|pool| pool.columns.pop()).unwrap_or_default();
        Instances { template: Box::new(template), columns: Box::new(columns) }
    }

    /// Adds a copy.
    #[inline]
    pub fn with(self, instance: Instance) -> Self {
        self.with_all([instance])
    }

    /// Adds copies, reserving room for them at once.
    #[inline]
    pub fn with_all(mut self, instances: impl IntoIterator<Item = Instance>) -> Self {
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
    pub fn template(&self) -> &Draw {
        &self.template
    }

    /// The copies, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Instance> {
        (0..self.len()).map(|at| self.columns.get(at))
    }

    /// The Draw that each copy stands for, in order. Its id is `instance.id.in_scope(template.id)`.
    pub fn draws(&self) -> impl ExactSizeIterator<Item = Draw> {
        (0..self.len()).map(|at| {
            let mut draw = self.template().clone();
            place(self, at, &mut draw);
            draw.id = match self.template.id {
                Id::NONE => Id::NONE,
                scope => self.columns.get(at).id.in_scope(scope),
            };
            draw.with_lights(false)
        })
    }
}

impl From<Instances> for Node {
    #[inline]
    fn from(instances: Instances) -> Self {
        Node::Instances(instances)
    }
}

/// The copies, field by field.
#[inline]
pub fn columns(instances: &Instances) -> &Columns {
    &instances.columns
}

/// Makes a clone of the template, or what this has made of one, into the copy at `at`, but for its id.
#[inline(always)]
pub fn place(instances: &Instances, at: usize, draw: &mut Draw) {
    let (template, columns) = (instances.template(), &*instances.columns);
    let Instance { pos, rot, scale, tint, clip, cut, .. } = columns.get(at);
    (draw.pos, draw.scale) = (template.pos + pos, template.scale * scale);
    draw.rot = if template.rot == Quat::IDENTITY { rot } else { unit(rot) * unit(template.rot) };
    let Color { r, g, b, a } = template.tint;
    draw.tint = Color::rgba(r * tint.r, g * tint.g, b * tint.b, a * tint.a);
    set_cut(draw, cut | template.cut());
    if !columns.clip.is_empty() {
        pose(draw, template, clip);
    }
}

#[inline(never)]
fn pose(draw: &mut Draw, template: &Draw, clip: Option<(Clip, f32)>) {
    let own = |(clip, time): (Clip, f32)| Animation::new(clip, time);
    *draw = mem::take(draw).with_animation(clip.map_or_else(|| template.animation(), own));
}

/// Its columns, emptied, unless they have far more room than they needed.
pub(crate) fn take_emptied(instances: &mut Instances) -> Option<Columns> {
    let mut columns = mem::take(&mut *instances.columns);
    let fitted = columns.pos.capacity() <= columns.pos.len() * 4 + 64;
    let Columns { id, pos, rot, scale, tint, clip, cut } = &mut columns;
    id.clear();
    pos.clear();
    rot.clear();
    scale.clear();
    tint.clear();
    clip.clear();
    cut.clear();
    fitted.then_some(columns)
}

#[cfg(test)]
mod tests {
    use std::f32::consts::FRAC_PI_2;

    use glam::vec3;

    use super::*;
    use crate::Mesh;

    #[test]
    fn copies_read_back_and_a_field_takes_memory_only_up_to_the_last_that_sets_it() {
        let given = [
            Instance::default().with_pos(Vec3::X),
            Instance::new(4).with_tint(Color::BLACK).with_clip("Run", 0.5),
            Instance::new(5).with_cut(true),
            Instance::default(),
        ];
        let instances =
            Instances::new(Draw::default()).with(given[0]).with_all(given[1..].to_vec());
        assert!(instances.iter().eq(given));
        let Columns { id, rot, tint, .. } = columns(&instances);
        assert_eq!([id.len(), rot.len(), tint.len()], [3, 0, 2]);
        let text = serde_json::to_string(&instances).unwrap();
        assert_eq!(serde_json::from_str::<Instances>(&text).unwrap(), instances);
    }

    #[test]
    fn the_stored_form_is_the_template_and_a_list_of_copies() {
        let stored = serde_json::json!({ "template": Draw::default(), "instances": [{}, {
            "id": Id::from(4), "pos": [1.0, 0.0, 0.0], "rot": [0.0, 1.0, 0.0, 0.0],
            "scale": [2.0, 2.0, 2.0], "tint": Color::BLACK, "clip": [Clip::named("Run"), 0.5], "cut": true,
        }] });
        let copy = (Instance::new(4).with_pos(Vec3::X).with_scale(Vec3::splat(2.0)).with_cut(true))
            .with_rot(Quat::from_xyzw(0.0, 1.0, 0.0, 0.0))
            .with_tint(Color::BLACK)
            .with_clip("Run", 0.5);
        let read: Instances = serde_json::from_value(stored.clone()).unwrap();
        assert!(read.iter().eq([Instance::default(), copy]));
        assert_eq!(serde_json::to_value(read).unwrap()["instances"][1], stored["instances"][1]);
    }

    #[test]
    fn a_copy_adds_to_its_template() {
        let template = Draw::new(7, Mesh::CONE)
            .with_pose(Pose::new(Vec3::Y, Quat::from_rotation_x(FRAC_PI_2)))
            .with_scale(vec3(1.0, 2.0, 3.0))
            .with_tint(Color::gray(0.5))
            .with_animation(Animation::new("Idle", 1.0));
        let first = Instance::new(1)
            .with_pose(Pose::new(Vec3::X, Quat::from_rotation_y(FRAC_PI_2)))
            .with_scale(Vec3::splat(2.0))
            .with_tint(Color::rgba(1.0, 0.5, 0.0, 0.5))
            .with_clip("Run", 0.25);
        let instances = Instances::new(template.clone()).with_all([first, Instance::default()]);
        let [first, second] = &Vec::from_iter(instances.draws())[..] else { panic!() };
        assert_eq!((first.pos, first.scale), (vec3(1.0, 1.0, 0.0), vec3(2.0, 4.0, 6.0)));
        // The template lays the cone's tip along +z, and the copy then turns that to +x.
        assert!((first.rot * Vec3::Y).abs_diff_eq(Vec3::X, 1e-6));
        assert_eq!(first.tint, Color::rgba(0.5, 0.25, 0.0, 0.5));
        assert_eq!(
            (first.id, first.animation()),
            (Id::from(1).in_scope(7), Animation::new("Run", 0.25))
        );
        assert_eq!((second.id, second.animation()), (Id::NONE, template.animation()));
    }
}
