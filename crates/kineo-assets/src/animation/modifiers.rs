//! Sets joints, turns them towards points, and bends limbs. All points are in the model's space.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Quat, Vec2, Vec3, vec2};
use kineo_core::animation::modifier::{Aim, Limb, Modifier, Override};
use kineo_core::math::pose::{Axes, shorter_arc, unit};

use super::locals::scaled_turn;
use crate::mesh::MeshAsset;
use crate::mesh::transform::Transform;

/// A pose in both its forms, which are kept in agreement.
pub(super) struct Skeleton<'a> {
    pub mesh: &'a MeshAsset,
    pub locals: &'a mut [Transform],
    pub nodes: &'a mut [Affine3A],
}

impl MeshAsset {
    /// The nodes whose names have these hashes, if each is under the one before.
    pub fn limb(&self, names: [u64; 3]) -> Option<[u32; 3]> {
        let [upper, middle, end] = names.map(|name| self.node_named(name));
        let nodes = [upper?, middle?, end?];
        nodes
            .windows(2)
            .all(|it| it[0] != it[1] && self.below(it[0]).contains(&it[1]))
            .then_some(nodes)
    }
}

impl Skeleton<'_> {
    /// One that names a joint which the mesh lacks does nothing.
    pub fn apply(&mut self, modifier: &Modifier) {
        match modifier {
            Modifier::Override(it) => self.set(it),
            Modifier::Aim(it) => self.aim(it),
            Modifier::Limb(it) => self.bend(it),
        };
    }

    fn parent(&self, node: u32) -> Affine3A {
        self.mesh.nodes[node as usize].parent.map_or(self.mesh.origin, |it| self.nodes[it as usize])
    }

    fn pos(&self, node: u32) -> Vec3 {
        self.nodes[node as usize].translation.into()
    }

    fn rot(&self, node: u32) -> Quat {
        Axes::of(&self.parent(node)).apply(self.locals[node as usize].rot)
    }

    fn place(&mut self, node: u32, local: Transform) {
        self.locals[node as usize] = local;
        for at in self.mesh.below(node) {
            self.nodes[at as usize] = self.parent(at) * self.locals[at as usize].matrix();
        }
    }

    /// Around the model's axes.
    fn turn(&mut self, node: u32, turn: Quat) {
        let rot = unit(Axes::of(&self.parent(node)).inverse().apply(turn * self.rot(node)));
        self.place(node, Transform { rot, ..self.locals[node as usize] });
    }

    fn set(&mut self, wish: &Override) -> Option<()> {
        let node = self.mesh.node_named(wish.joint)?;
        let (old, parent, weight) =
            (self.locals[node as usize], self.parent(node), wish.weight.clamp(0.0, 1.0));
        let pos = wish.pose.map(|it| parent.inverse().transform_point3(it.pos));
        let rot = wish.pose.map(|it| Axes::of(&parent).inverse().apply(it.rot));
        let new = Transform {
            pos: pos.filter(|it| it.is_finite()).or(wish.pos).unwrap_or(old.pos),
            rot: rot.or(wish.rot).map_or(old.rot, unit),
            scale: old.scale * wish.scale.unwrap_or(Vec3::ONE),
        };
        self.place(node, old.mix(&new, weight));
        self.turn(node, scaled_turn(unit(wish.turn?), weight));
        Some(())
    }

    fn aim(&mut self, aim: &Aim) -> Option<()> {
        let node = self.mesh.node_named(aim.joint)?;
        let own_front =
            self.mesh.nodes[node as usize].matrix.inverse().transform_vector3(aim.front);
        let front = self.nodes[node as usize].transform_vector3(own_front).try_normalize()?;
        let wanted = (aim.target - self.pos(node)).try_normalize()?;
        let share =
            |angle: f32| (aim.max_angle.max(0.0) / angle).min(1.0) * aim.weight.clamp(0.0, 1.0);
        // The shortest arc to a point behind a head goes over the top. Straight up has no side to face.
        let turn = match bearing(front).zip(bearing(wanted)) {
            Some((from, to)) => {
                let way = vec2((to.x - from.x + PI).rem_euclid(TAU) - PI, to.y - from.y);
                facing(from + way * share(way.length())) * facing(from).conjugate()
            }
            None => scaled_turn(arc(front, wanted), share(angle(front, wanted))),
        };
        self.turn(node, turn);
        Some(())
    }

    fn bend(&mut self, limb: &Limb) -> Option<()> {
        let joints @ [upper, middle, end] = self.mesh.limb(limb.joints)?;
        let ([hip, knee, foot], weight) =
            (joints.map(|it| self.pos(it)), limb.weight.clamp(0.0, 1.0));
        let (thigh, shin, end_rot) = (hip.distance(knee), knee.distance(foot), self.rot(end));
        let to_goal = foot.lerp(limb.target, weight) - hip;
        let old_way = (foot - hip).try_normalize().or((knee - hip).try_normalize())?;
        let way = to_goal.normalize_or(old_way);
        let length = to_goal.length().max((thigh - shin).abs()).min(thigh + shin);

        // The side that the knee is on. A straight limb has none, and bends to the model's front.
        let beside = |way: Vec3, offset: Vec3| {
            let side = offset.reject_from_normalized(way);
            side.try_normalize().filter(|_| side.length() > 1e-4 * offset.length())
        };
        let old_side = beside(old_way, knee - hip).or(beside(old_way, Vec3::Z)).unwrap_or(Vec3::Y);
        let swing = arc(old_way, way);
        let pole = limb.pole.and_then(|pole| beside(way, pole - hip));
        let twist = pole.map_or(0.0, |pole| {
            let side = swing * old_side;
            libm::atan2f(side.cross(pole).dot(way), side.dot(pole)) * weight
        });

        // It is bent in its own plane first, so that the knee stays a hinge, and then turned whole.
        let along = if length > 0.0 {
            (length + (thigh * thigh - shin * shin) / length) / 2.0
        } else {
            0.0
        };
        let new_knee = old_way * along + old_side * (thigh * thigh - along * along).max(0.0).sqrt();
        let (whole, hinge) = (Quat::from_axis_angle(way, twist) * swing, old_way.cross(old_side));
        let in_plane = |from: Vec3, to: Vec3| libm::atan2f(from.cross(to).dot(hinge), from.dot(to));
        let at_hip = in_plane(knee - hip, new_knee);
        let at_knee = in_plane(foot - knee, old_way * length - new_knee) - at_hip;
        self.turn(middle, Quat::from_axis_angle(hinge, at_knee));
        self.turn(upper, whole * Quat::from_axis_angle(hinge, at_hip));
        let wanted = limb.rot.map_or(end_rot, |rot| shorter_arc(unit(end_rot), unit(rot), weight));
        self.turn(end, wanted * self.rot(end).conjugate());
        Some(())
    }
}

fn angle(from: Vec3, to: Vec3) -> f32 {
    libm::atan2f(from.cross(to).length(), from.dot(to))
}

/// The shortest turn between two directions. glam's own rounds small ones to nothing.
fn arc(from: Vec3, to: Vec3) -> Quat {
    let axis = from.cross(to).try_normalize().unwrap_or_else(|| from.any_orthonormal_vector());
    Quat::from_axis_angle(axis, angle(from, to))
}

/// The yaw and the pitch of a direction that is not upright.
fn bearing(way: Vec3) -> Option<Vec2> {
    let level = way.with_y(0.0).length();
    (level > 1e-3).then(|| vec2(libm::atan2f(way.x, way.z), libm::atan2f(-way.y, level)))
}

/// What turns +z to a bearing, with +x level.
fn facing(bearing: Vec2) -> Quat {
    Quat::from_rotation_y(bearing.x) * Quat::from_rotation_x(bearing.y)
}
