//! Tells from a Scene where in the world the player is.
//!
//! That is where the camera looks, and where the avatar stands: the Node that is most often seen to
//! move at once when a button is held.

use glam::{Vec2, Vec3};
use kineo_core::{Id, Node, Pose, Scene};

use super::outline::mix;

/// More Nodes than this are not looked through.
const MOST_NODES: usize = 20_000;

/// How many cells the view is high.
const CELLS_IN_VIEW: f32 = 8.0;

/// The Nodes that have ids and can move, in world space.
pub fn movers(scene: &Scene) -> Vec<(Id, Vec3)> {
    fn add(nodes: &[Node], pose: Pose, depth: u32, found: &mut Vec<(Id, Vec3)>) {
        for node in nodes.iter().take(MOST_NODES.saturating_sub(found.len())) {
            let (id, pos) = match node {
                Node::Draw(draw) => (draw.id, draw.pos),
                Node::Sprite(sprite) => (sprite.id, sprite.transform.pos.extend(0.0)),
                Node::Group(group) => (group.id, group.pos),
                _ => continue,
            };
            found.extend((id != Id::NONE).then(|| (id, pose.pos + pose.rot * pos)));
            if let (Node::Group(group), ..4) = (node, depth) {
                add(
                    &group.children,
                    pose.compose(Pose::new(group.pos, group.rot)),
                    depth + 1,
                    found,
                );
            }
        }
    }
    let mut found = Vec::new();
    add(&scene.nodes, Pose::default(), 0, &mut found);
    found
}

/// The first few Nodes that are elsewhere than they would have been without input.
pub fn responders(idle: &[(Id, Vec3)], played: &[(Id, Vec3)]) -> Vec<Id> {
    let idle = foldhash::HashMap::from_iter(idle.iter().copied());
    let moved = played.iter().filter(|(id, pos)| idle.get(id).is_none_or(|it| it != pos));
    moved.map(|(id, _)| *id).take(32).collect()
}

/// Where the first of the `avatars` that the Scene has is, or else where the camera looks.
pub fn position(scene: &Scene, avatars: &[Id]) -> Vec3 {
    let movers = if avatars.is_empty() { Vec::new() } else { movers(scene) };
    let find = |id: &Id| movers.iter().find(|it| it.0 == *id).map(|it| it.1);
    avatars.iter().find_map(find).unwrap_or(scene.camera.target())
}

/// The cells are sized by the view.
pub fn cell_size(scene: &Scene, position: Vec3) -> f32 {
    let reach = scene.camera.eye().distance(position).max(12.0);
    let size = scene.camera.orthographic().unwrap_or(reach) / CELLS_IN_VIEW;
    // A power of two, so that a camera which moves a little keeps the grid.
    f32::from_bits((size * 1.2).to_bits() & 0x7f80_0000)
}

/// A hash of the cell of a grid that `position` is in.
pub fn cell(scene: &Scene, position: Vec3) -> u64 {
    let (camera, size) = (&scene.camera, cell_size(scene, position));
    let cells = [position / size, camera.target() / (size * 4.0)].map(|it| it.floor().as_ivec3());
    cells
        .iter()
        .flat_map(|it| it.to_array())
        .fold(size.to_bits().into(), |hash, it| mix(hash, it as u64))
}

/// The places in a window of this size at which the Scene shows something that can move.
pub fn on_screen(scene: &Scene, window: Vec2) -> Vec<Vec2> {
    let (camera, _) = kineo_core::scene::camera::fitted(&scene.camera, window, 1.0);
    let shown = movers(scene).into_iter().filter_map(|(_, pos)| camera.to_screen(pos, window));
    shown.filter(|it| it.cmpge(Vec2::ZERO).all() && it.cmplt(window).all()).collect()
}
