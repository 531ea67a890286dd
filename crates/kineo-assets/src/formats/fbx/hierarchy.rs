//! Makes nodes of the file's models.
//!
//! A node's transform cannot undo an uneven scale above it. So a model that does not take its parent's
//! scale gets two nodes: a nameless one that moves it and undoes the scale, and under that its own.

use foldhash::HashMap;
use glam::{DQuat, DVec3};
use kineo_core::math::pose::{Axes, unit};

use super::animation::scalings;
use super::document::{Document, Object, ROOT};
use super::placement::{Channels, Inherits, Placement, narrowed};
use crate::fault::Result;
use crate::formats::model::import::Import;
use crate::mesh::MeshNode;
use crate::mesh::transform::Transform;

pub struct Model<'a> {
    pub object: Object<'a>,
    pub placement: Placement,
    /// Its place among the models.
    pub parent: Option<usize>,
    /// Its own node. If it `compensates`, the other is the one before.
    pub node: u32,
    pub compensates: bool,
}

pub struct Hierarchy<'a> {
    pub document: &'a Document<'a>,
    /// Depth first.
    pub models: Vec<Model<'a>>,
    /// Their places, by id.
    pub places: HashMap<i64, usize>,
}

/// Whether a model's scale is ever other than 1, and whether it is ever uneven.
fn scaled(model: Object, rest: DVec3) -> (bool, bool) {
    scalings(model, rest).fold((false, false), |(scaled, uneven), it| {
        let is_uneven = it.max_element() - it.min_element() > 1e-4 * it.x.abs();
        (scaled || !it.abs_diff_eq(DVec3::ONE, 1e-4), uneven || is_uneven)
    })
}

impl<'a> Hierarchy<'a> {
    pub fn new(document: &'a Document<'a>, import: &mut Import) -> Result<Hierarchy<'a>> {
        let (mut models, mut places) = (Vec::<Model>::new(), HashMap::default());
        let children = |id, parent| {
            let children = document.inputs(id, "Model").filter(|(_, property)| property.is_empty());
            Vec::from_iter(children.map(|(child, _)| (child, parent))).into_iter().rev()
        };
        let mut pending = Vec::from_iter(children(ROOT, None::<(usize, (bool, bool))>));
        while let Some((object, parent)) = pending.pop() {
            if places.contains_key(&object.id) {
                import
                    .mend(object.place(), "it is under several models, and stays under the first");
                continue;
            }
            import.spend(2, size_of::<MeshNode>())?;
            let placement = Placement::of(object);
            let compensates =
                parent.is_some_and(|(_, (is_scaled, is_uneven))| match placement.inherits {
                    Inherits::All => false,
                    Inherits::Upright => is_uneven,
                    Inherits::Nothing => is_scaled,
                });
            let node = models.last().map_or(0, |last| last.node + 1) + u32::from(compensates);
            pending.extend(children(
                object.id,
                Some((models.len(), scaled(object, placement.rest[2]))),
            ));
            places.insert(object.id, models.len());
            models.push(Model {
                object,
                placement,
                parent: parent.map(|it| it.0),
                node,
                compensates,
            });
        }
        Ok(Hierarchy { document, models, places })
    }

    pub fn nodes(&self) -> Vec<MeshNode> {
        let mut nodes = Vec::new();
        for model in &self.models {
            let above = model.parent.map(|parent| &self.models[parent]);
            let mut parent = above.map(|above| above.node);
            let scale_above = above.map_or(DVec3::ONE, |above| above.placement.rest[2]);
            let [outer, rest] = self.transforms(model, model.placement.rest, scale_above);
            if model.compensates {
                nodes.push(MeshNode { parent, rest: outer, ..MeshNode::default() });
                parent = Some(model.node - 1);
            }
            let (name, extras) = (model.object.name().into(), model.object.extras());
            nodes.push(MeshNode { name, parent, rest, extras, ..MeshNode::default() });
        }
        nodes
    }

    /// Those of a model's two nodes. The first is the identity if it has only one.
    pub fn transforms(
        &self,
        model: &Model,
        channels: Channels,
        scale_above: DVec3,
    ) -> [Transform; 2] {
        let (pos, rot, scale) = model.placement.at(channels);
        let transform = |pos: DVec3, rot: DQuat, scale: DVec3| Transform {
            pos: (pos * self.document.unit).as_vec3(),
            rot: unit(rot.as_quat()),
            scale: scale.as_vec3(),
        };
        if model.compensates {
            let undo = scale_above.map(|it| if it.abs() > 1e-9 { 1.0 / it } else { 1.0 });
            let scale = if model.placement.inherits == Inherits::Upright {
                scale * scale_above
            } else {
                scale
            };
            return [transform(pos, DQuat::IDENTITY, undo), transform(DVec3::ZERO, rot, scale)];
        }
        let mut own = transform(pos, rot, scale);
        if model.parent.is_none() {
            let space = narrowed(self.document.space, 1.0);
            own.pos = space.transform_point3(own.pos);
            own.rot = unit(Axes::of(&space).apply(own.rot));
            own.scale *= space.to_scale_rotation_translation().0;
        }
        [Transform::default(), own]
    }
}
