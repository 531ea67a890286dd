//! Applies a transform to a Node of any kind, as far as that kind can take it.

use std::mem;

use glam::{Mat2, Quat, Vec2, Vec3, Vec3Swizzles, vec2};
use kineo_core::animation::modifier;
use kineo_core::audio::sound;
use kineo_core::collision::shape::{scaled, scaled_2d};
use kineo_core::math::pose::unit;
use kineo_core::math::transform2d::{degrees_of, right_at, right_of, rot_of};
use kineo_core::scene::MAX_DEPTH;
use kineo_core::scene::{draw, group, light};
use kineo_core::scene2d::tilemap;
use kineo_core::{Draw, Group, Id, Node, Shared, Sprite, Transform2d};

use crate::transform::placement::Placement;

/// Whether a Node is interpolated as well by itself as under a Group of its entity's.
#[inline]
pub fn is_at_origin(node: &Node) -> bool {
    match node {
        Node::Draw(draw) => draw.pos == Vec3::ZERO,
        Node::Sprite(sprite) => sprite.transform.pos == Vec2::ZERO,
        _ => matches!(node, Node::Collider(_) | Node::Collider2d(_)),
    }
}

/// Whether placing a Draw only gives it the Placement's own position, rotation and scale.
#[inline]
pub fn takes_whole(draw: &Draw, by: &Placement) -> bool {
    (draw.pos, draw.rot, draw.scale, by.axes)
        == (Vec3::ZERO, Quat::IDENTITY, Vec3::ONE, Quat::IDENTITY)
        && draw::rare(draw).is_none()
}

#[inline]
pub fn place(node: &mut Node, by: &Placement) {
    place_within(node, by, 0);
}

/// `depth` counts the Groups and Shareds around it.
#[inline]
fn place_within(node: &mut Node, by: &Placement, depth: usize) {
    if *by == Placement::IDENTITY {
        return;
    }
    let Node::Draw(draw) = node else { return place_other(node, by, depth) };
    let own = Placement::new(draw.pos, unit(draw.rot), draw.scale);
    let whole = by.compose(&Placement { axes: unit(draw.scale_rot()), ..own });
    (draw.pos, draw.rot, draw.scale) = (whole.pos, whole.rot, whole.scale);
    if whole.axes != draw.scale_rot() {
        *draw = mem::take(draw).with_scale_rot(whole.axes);
    }
    if draw::rare(draw).is_some_and(|rare| modifier::has_modifiers(&rare.animation)) {
        let matrix = draw::matrix(by.pose(), by.scale, by.axes);
        let animation = modifier::placed(draw.animation(), &matrix, false);
        *draw = mem::take(draw).with_animation(animation);
    }
}

fn place_other(node: &mut Node, by: &Placement, depth: usize) {
    match node {
        // The host leaves it out.
        _ if depth > MAX_DEPTH => {}
        Node::Sprite(sprite) => *sprite = placed_sprite(mem::take(sprite), by),
        Node::Light(it) => *it = light::placed(it, by.pose()),
        Node::Speaker(it) => *it = sound::placed(it, by.pose()),
        Node::Custom(it) => {
            let pose = by.pose().compose(it.pose());
            (it.pos, it.rot) = (pose.pos, pose.rot);
        }
        Node::Collider(it) => {
            let whole = by.compose(&Placement::rigid(it.pose()));
            (it.pos, it.rot) = (whole.pos, whole.rot);
            if !whole.is_rigid() {
                it.shape = scaled(&it.shape, whole.by_axis().0);
            }
        }
        Node::Collider2d(it) => {
            let whole =
                by.compose(&Placement::new(it.pos.extend(0.0), rot_of(it.rotation), Vec3::ONE));
            (it.pos, it.rotation) = (whole.pos.xy(), degrees_of(right_of(whole.rot)));
            if !whole.is_rigid() {
                it.shape = scaled_2d(&it.shape, whole.by_axis().0.xy());
            }
        }
        // Its Pose is local to the joint, which moves with its Draw.
        Node::Group(it) if group::joint(it).is_some() => {}
        Node::Group(it) => {
            let whole = by.compose(&Placement::rigid(it.pose()));
            (it.pos, it.rot) = (whole.pos, whole.rot);
            it.children.iter_mut().for_each(|child| place_within(child, &whole.rest(), depth + 1));
        }
        _ => place_under_group(node, by, depth),
    }
}

fn place_under_group(node: &mut Node, by: &Placement, depth: usize) {
    match node {
        Node::Shared(shared) if !by.is_rigid() => {
            let shown = shared.nodes().iter().enumerate().filter(|(at, _)| !shared.is_hidden(*at));
            let mut nodes: Vec<Node> = shown.map(|(_, node)| node.clone()).collect();
            nodes.iter_mut().for_each(|node| place_within(node, &by.rest(), depth + 1));
            *shared = Shared::new(nodes).with_scope(shared.scope());
        }
        // A stretch that is not along each copy's own axes is more than a copy can hold.
        Node::Instances(it) if !by.is_rigid() => {
            *node = stretched(it.draws().map(Node::from), by, depth)
        }
        Node::Instances2d(it) if !by.is_rigid() => {
            *node = stretched(it.sprites().map(Node::from), by, depth)
        }
        Node::TileMap(map) if !by.is_rigid() => *map = tilemap::scaled(map, by.by_axis().0.x.abs()),
        _ => {}
    }
    if (by.pos, by.rot) != (Vec3::ZERO, Quat::IDENTITY) {
        let inner = mem::replace(node, Draw::default().into());
        *node = Group::new(Id::NONE).with_pose(by.pose()).with(inner).into();
    }
}

fn stretched(copies: impl Iterator<Item = Node>, by: &Placement, depth: usize) -> Node {
    let mut group = Group::new(Id::NONE).with_all(copies);
    group.children.iter_mut().for_each(|node| place_within(node, &by.rest(), depth + 1));
    group.into()
}

fn turn(degrees: f32) -> Mat2 {
    let right = right_at(degrees);
    Mat2::from_cols(right, right.perp())
}

fn placed_sprite(sprite: Sprite, by: &Placement) -> Sprite {
    let own = sprite.transform;
    let pos = by.point(own.pos.extend(0.0)).xy();
    let plain = (by.axes, by.rot.x, by.rot.y) == (Quat::IDENTITY, 0.0, 0.0)
        && by.scale.xy().min_element() >= 0.0
        && (by.scale.x == by.scale.y || (own.rotation, sprite.scale_rotation()) == (0.0, 0.0));
    if plain {
        let rotation = own.rotation + degrees_of(right_of(by.rot));
        let whole = Transform2d::at(pos).with_rotation(rotation);
        return sprite.with_transform(whole.with_scale(own.scale() * by.scale.xy()));
    }
    let outer = Mat2::from_mat3(glam::Mat3::from_quat(by.rot) * by.stretch());
    let axes = turn(sprite.scale_rotation());
    let mut matrix =
        outer * turn(own.rotation) * axes * Mat2::from_diagonal(own.scale()) * axes.transpose();

    // A mirror becomes a flip, along whichever axis leaves less of a turn.
    let (mut flip_x, mut flip_y) = sprite.flip();
    if matrix.determinant() < 0.0 {
        match matrix.x_axis.x <= matrix.y_axis.y {
            true => (matrix.x_axis, flip_x) = (-matrix.x_axis, !flip_x),
            false => (matrix.y_axis, flip_y) = (-matrix.y_axis, !flip_y),
        }
    }
    // The turn that leaves a symmetric stretch [p q; q r], whose eigenvectors are the axes.
    let rotation = degrees_of(matrix.x_axis - matrix.y_axis.perp());
    let [p, q, _, r] = (turn(-rotation) * matrix).to_cols_array();
    let slant = match q.abs() > 1e-6 * (p + r) {
        true => 0.5 * degrees_of(vec2(p - r, 2.0 * q) * (p - r).signum()),
        false => 0.0,
    };
    let stretch = turn(-slant) * Mat2::from_cols_array(&[p, q, q, r]) * turn(slant);
    let whole = Transform2d::at(pos).with_rotation(rotation);
    let whole = whole.with_scale(vec2(stretch.x_axis.x, stretch.y_axis.y));
    sprite.with_transform(whole).with_flip(flip_x, flip_y).with_scale_rotation(slant)
}
