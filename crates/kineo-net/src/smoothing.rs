//! Keeps a rollback from being seen. What it has moved glides to its new place, and a burst that it
//! has taken back is not shown a second time. Only the picture changes.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Quat, Vec3};
use kineo_core::math::pose::shorter_arc;
use kineo_core::math::transform2d::{degrees_of, right_of, rot_of};
use kineo_core::scene::MAX_DEPTH;
use kineo_core::scene::camera::moved;
use kineo_core::{Camera, Emitter, Id, Node, Pose, Scene};

/// A correction has shrunk to a third after this many seconds, and ends after eight times as many.
const EASING: f32 = 0.05;

/// A burst that comes again within this many seconds is the same one.
const SAME_BURST: f32 = 0.5;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Draw(Id),
    Group(Id),
    Sprite(Id),
    Emitter(Id),
    Eye(usize),
    Target(usize),
}

/// What a Node is shown off by, in its parent's space.
struct Offset {
    pos: Vec3,
    rot: Quat,
    age: f32,
}

/// The corrections that are still being eased in.
#[derive(Default)]
pub struct Smoother {
    offsets: BTreeMap<Key, Offset>,
    /// Each Emitter whose counter a rollback has lowered, as it was before, with its age.
    bursts: BTreeMap<Id, (Emitter, f32)>,
}

/// A Node's key and pose, and whether it has jumped there.
fn placed(node: &Node) -> Option<(Key, Pose, bool)> {
    let (id, key, pose, cut): (_, fn(Id) -> Key, _, _) = match node {
        Node::Draw(it) => (it.id, Key::Draw, Pose::new(it.pos, it.rot), it.cut()),
        Node::Group(it) => (it.id, Key::Group, it.pose(), it.cut()),
        Node::Emitter(it) => (it.id, Key::Emitter, Pose::new(it.pos, Quat::IDENTITY), false),
        Node::Sprite(it) => {
            let pose = Pose::new(it.transform.pos.extend(0.0), rot_of(it.transform.rotation));
            (it.id, Key::Sprite, pose, it.cut())
        }
        _ => return None,
    };
    (id != Id::NONE).then(|| (key(id), pose, cut))
}

fn place(node: &mut Node, Pose { pos, rot }: Pose) {
    match node {
        Node::Draw(it) => (it.pos, it.rot) = (pos, rot),
        Node::Group(it) => (it.pos, it.rot) = (pos, rot),
        Node::Emitter(it) => it.pos = pos,
        Node::Sprite(it) => {
            (it.transform.pos, it.transform.rotation) = (pos.truncate(), degrees_of(right_of(rot)));
        }
        _ => {}
    }
}

fn visit<'a>(nodes: &'a [Node], depth: usize, each: &mut impl FnMut(&'a Node)) {
    for node in nodes {
        each(node);
        if let (Node::Group(group), true) = (node, depth < MAX_DEPTH) {
            visit(&group.children, depth + 1, each);
        }
    }
}

fn visit_mut(nodes: &mut [Node], depth: usize, each: &mut impl FnMut(&mut Node)) {
    for node in nodes {
        each(node);
        if let (Node::Group(group), true) = (node, depth < MAX_DEPTH) {
            visit_mut(&mut group.children, depth + 1, each);
        }
    }
}

/// All that can be eased, and the Emitters.
fn survey(scene: &Scene) -> (BTreeMap<Key, Pose>, BTreeMap<Id, &Emitter>) {
    let (mut poses, mut emitters) = (BTreeMap::new(), BTreeMap::new());
    visit(&scene.nodes, 0, &mut |node| {
        poses.extend(placed(node).map(|(key, pose, _)| (key, pose)));
        if let Node::Emitter(emitter) = node {
            emitters.insert(emitter.id, emitter);
        }
    });
    for (at, camera) in [&scene.camera].into_iter().chain(&scene.extra_cameras).enumerate() {
        poses.insert(Key::Eye(at), Pose::new(camera.eye(), Quat::IDENTITY));
        poses.insert(Key::Target(at), Pose::new(camera.target(), Quat::IDENTITY));
    }
    (poses, emitters)
}

impl Smoother {
    /// Notes that a step would have led to `predicted`, and has led to `corrected` instead.
    pub fn correct(&mut self, predicted: &Scene, corrected: &Scene) {
        let ((before, emitters), (after, emitters_after)) = (survey(predicted), survey(corrected));
        for (key, before) in before {
            let Some(after) = after.get(&key).filter(|after| **after != before) else { continue };
            let (pos, rot) = (before.pos - after.pos, before.rot * after.rot.inverse());
            if pos.is_finite() && rot.is_finite() && rot.is_normalized() {
                let earlier = self.offsets.get(&key);
                let (pos, rot) = earlier.map_or((pos, rot), |it| (it.pos + pos, it.rot * rot));
                self.offsets.insert(key, Offset { pos, rot: rot.normalize(), age: 0.0 });
            }
        }
        for (id, emitter) in emitters {
            if emitter.bursts().0 > emitters_after.get(&id).map_or(0, |it| it.bursts().0) {
                let (kept, age) = self.bursts.entry(id).or_insert((emitter.clone(), 0.0));
                if emitter.bursts().0 >= kept.bursts().0 {
                    (*kept, *age) = (emitter.clone(), 0.0);
                }
            }
        }
    }

    /// The Scene to show for that of a step.
    pub fn smooth(&mut self, scene: &Arc<Scene>, dt: f32) -> Arc<Scene> {
        let kept = libm::expf(-dt / EASING);
        self.offsets.retain(|_, it| {
            (it.pos, it.rot) = (it.pos * kept, shorter_arc(Quat::IDENTITY, it.rot, kept));
            it.age += dt;
            it.age < EASING * 8.0
        });
        self.bursts.retain(|_, (_, age)| {
            *age += dt;
            *age < SAME_BURST
        });
        if self.offsets.is_empty() && self.bursts.is_empty() {
            return scene.clone();
        }
        let (mut scene, mut missing) = (Scene::clone(scene), self.bursts.clone());
        visit_mut(&mut scene.nodes, 0, &mut |node| {
            self.shift(node);
            if let Node::Emitter(emitter) = node
                && let Some((before, _)) = missing.remove(&emitter.id)
            {
                let (counter, count) = emitter.bursts();
                *emitter = emitter.clone().with_bursts(counter.max(before.bursts().0), count);
            }
        });
        // An Emitter that came back after a gap would burst afresh.
        scene.nodes.extend(missing.into_values().map(|(it, _)| it.with_rate(0.0).into()));
        let cameras = [&mut scene.camera].into_iter().chain(&mut scene.extra_cameras);
        cameras.enumerate().for_each(|(at, camera)| self.shift_camera(at, camera));
        scene.into()
    }

    fn shift(&mut self, node: &mut Node) {
        match placed(node) {
            Some((key, _, true)) => _ = self.offsets.remove(&key),
            Some((key, pose, false)) => {
                if let Some(offset) = self.offsets.get(&key) {
                    place(node, Pose::new(pose.pos + offset.pos, offset.rot * pose.rot));
                }
            }
            None => {}
        }
    }

    fn shift_camera(&mut self, at: usize, camera: &mut Camera) {
        let keys = [Key::Eye(at), Key::Target(at)];
        if camera.cut() {
            self.offsets.retain(|key, _| !keys.contains(key));
        }
        let [eye, target] = keys.map(|key| self.offsets.get(&key).map_or(Vec3::ZERO, |it| it.pos));
        *camera = moved(camera, camera.eye() + eye, camera.target() + target);
    }
}
