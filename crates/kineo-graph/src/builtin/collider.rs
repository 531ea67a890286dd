//! Shapes that collide, in space and in the plane.

use glam::{Quat, Vec2, Vec3};
use kineo_core::math::transform2d::rot_of;
use kineo_core::{Collider, Collider2d, Mesh, Pose, Shape, Shape2d, Warnings};
use serde::{Deserialize, Serialize};

use crate::transform::placement::Placement;
use crate::{Behaviour, Graph, View};

/// A [`Shape`] as a scene file holds it. Each is as the constructor of its name says.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ColliderShape {
    /// A box of this width, height and depth.
    Cuboid(Vec3),
    /// A sphere of this radius.
    Sphere(f32),
    /// A capsule along y.
    Capsule {
        /// Half its width.
        radius: f32,
        /// From tip to tip.
        height: f32,
    },
    /// A cylinder along y.
    Cylinder {
        /// Half its width.
        radius: f32,
        /// From end to end.
        height: f32,
    },
    /// The smallest convex solid around these points.
    Hull(Vec<Vec3>),
    /// The triangles of the mesh of this name.
    Mesh(String),
    /// The smallest convex solid around the mesh of this name.
    MeshHull(String),
}

/// The Shape that it stands for.
pub fn shape_of(shape: &ColliderShape) -> Shape {
    match shape {
        ColliderShape::Cuboid(size) => Shape::cuboid(*size),
        ColliderShape::Sphere(radius) => Shape::sphere(*radius),
        ColliderShape::Capsule { radius, height } => Shape::capsule(*radius, *height),
        ColliderShape::Cylinder { radius, height } => Shape::cylinder(*radius, *height),
        ColliderShape::Hull(points) => Shape::hull(points.iter().copied()),
        ColliderShape::Mesh(name) => Shape::mesh(Mesh::named(name), Vec3::ONE),
        ColliderShape::MeshHull(name) => Shape::mesh_hull(Mesh::named(name), Vec3::ONE),
    }
}

/// The name of its mesh, if it has one.
pub(super) fn mesh_of(shape: &ColliderShape) -> Option<String> {
    match shape {
        ColliderShape::Mesh(name) | ColliderShape::MeshHull(name) => Some(name.clone()),
        _ => None,
    }
}

settings! {
    /// A Collider with its entity's id. It takes the entity's scale along its own axes; round
    /// shapes stay round, and take the larger factor.
    ColliderBehaviour {
        /// Its form. Default: a cube of side 1.
        shape: ColliderShape = ColliderShape::Cuboid(Vec3::ONE), with_shape(ColliderShape);
        /// Where it is in its entity. Default: the origin.
        pos: Vec3 = Vec3::ZERO, with_pos(Vec3);
        /// How it is turned in its entity. Default: not at all.
        rot: Quat = Quat::IDENTITY, with_rot(Quat);
        /// The layers that it is on, a bit each. Default: 1.
        layers: u32 = 1, with_layers(u32);
        /// Whether it only senses. Default: false.
        sensor: bool = false, with_sensor(bool);
        /// Whether it stops only what comes down on it. Default: false.
        one_way: bool = false, with_one_way(bool);
    }
}

impl ColliderBehaviour {
    /// A solid Collider of this form.
    pub fn new(shape: ColliderShape) -> ColliderBehaviour {
        ColliderBehaviour::default().with_shape(shape)
    }
}

impl Behaviour for ColliderBehaviour {
    const NAME: &'static str = "kineo.Collider";

    fn view(&self, view: &mut View) {
        let shape = shape_of(&self.shape);
        let it = Collider::new(view.entity_id(), shape).with_pos(self.pos).with_rot(self.rot);
        view.add(it.with_layers(self.layers).with_sensor(self.sensor).with_one_way(self.one_way));
    }

    fn assets(&self) -> Vec<String> {
        Vec::from_iter(mesh_of(&self.shape))
    }
}

/// A [`Shape2d`] as a scene file holds it. Each is as the constructor of its name says.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ColliderShape2d {
    /// A rectangle of this width and height.
    Rectangle(Vec2),
    /// A circle of this radius.
    Circle(f32),
    /// A capsule along y.
    Capsule {
        /// Half its width.
        radius: f32,
        /// From tip to tip.
        height: f32,
    },
    /// A polygon with these corners.
    Polygon(Vec<Vec2>),
}

/// The Shape2d that it stands for.
pub fn shape_of_2d(shape: &ColliderShape2d) -> Shape2d {
    match shape {
        ColliderShape2d::Rectangle(size) => Shape2d::rectangle(*size),
        ColliderShape2d::Circle(radius) => Shape2d::circle(*radius),
        ColliderShape2d::Capsule { radius, height } => Shape2d::capsule(*radius, *height),
        ColliderShape2d::Polygon(corners) => Shape2d::polygon(corners.iter().copied()),
    }
}

settings! {
    /// A Collider2d with its entity's id. It is scaled as a [`ColliderBehaviour`] is.
    Collider2dBehaviour {
        /// Its form. Default: a square of side 1.
        shape: ColliderShape2d = ColliderShape2d::Rectangle(Vec2::ONE), with_shape(ColliderShape2d);
        /// Where it is in its entity. Default: the origin.
        pos: Vec2 = Vec2::ZERO, with_pos(Vec2);
        /// How it is turned in its entity, in degrees clockwise. Default: 0.
        rotation: f32 = 0.0, with_rotation(f32);
        /// The layers that it is on, a bit each. Default: 1.
        layers: u32 = 1, with_layers(u32);
        /// Whether it only senses. Default: false.
        sensor: bool = false, with_sensor(bool);
        /// Whether it stops only what comes down on it. Default: false.
        one_way: bool = false, with_one_way(bool);
    }
}

impl Collider2dBehaviour {
    /// A solid Collider2d of this form.
    pub fn new(shape: ColliderShape2d) -> Collider2dBehaviour {
        Collider2dBehaviour::default().with_shape(shape)
    }
}

impl Behaviour for Collider2dBehaviour {
    const NAME: &'static str = "kineo.Collider2d";

    fn view(&self, view: &mut View) {
        let shape = shape_of_2d(&self.shape);
        let it = Collider2d::new(view.entity_id(), shape)
            .with_pos(self.pos)
            .with_rotation(self.rotation);
        view.add(it.with_layers(self.layers).with_sensor(self.sensor).with_one_way(self.one_way));
    }
}

/// Warns of each Collider that its entity's transform would shear.
pub(crate) fn warn(graph: &Graph, warnings: &mut Warnings) {
    let in_space = graph.all::<ColliderBehaviour>().map(|(node, it)| (node, it.rot));
    let flat = graph.all::<Collider2dBehaviour>().map(|(node, it)| (node, rot_of(it.rotation)));
    for (node, rot) in in_space.chain(flat) {
        let own = Placement::rigid(Pose::new(Vec3::ZERO, rot));
        if graph.placement(node.slot).compose(&own).by_axis().1 {
            let entity = &graph.record(node.slot).entity;
            warnings.warn("sheared-collider", entity.id.0, || {
                format!(
                    "{} is sheared, and its Collider cannot be; scale what is above it evenly",
                    entity.title()
                )
            });
        }
    }
}
