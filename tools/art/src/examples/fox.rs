//! A fox cub in a tunic, about 1.4 tall, who faces +z: its skeleton and its skin.

use glam::{Quat, Vec3, vec3};
use kineo_core::Color;

use super::fox_clips;
use crate::gltf::{Gltf, Material, Node};
use crate::noise::ramp;
use crate::shape::Shape;

const FUR: u32 = 0xee7a2a;
const CREAM: u32 = 0xfff1dc;
const DARK: u32 = 0x4a2c26;
const TUNIC: u32 = 0x2a8f96;
const SCARF: u32 = 0xd93a3f;
const LEATHER: u32 = 0x7a4a2b;

pub const HIPS: u8 = 0;
pub const CHEST: u8 = 1;
pub const HEAD: u8 = 2;
pub const TAIL: u8 = 3;
pub const TAIL_TIP: u8 = 4;
// These are on the left. Each one's twin on the right is the next joint.
pub const EAR: u8 = 5;
pub const ARM: u8 = 7;
pub const FOREARM: u8 = 9;
pub const HAND: u8 = 11;
pub const THIGH: u8 = 13;
pub const SHIN: u8 = 15;
pub const FOOT: u8 = 17;

/// Each joint's name, parent and place in the model.
pub const JOINTS: [(&str, Option<u8>, Vec3); 19] = [
    ("Hips", None, vec3(0.0, 0.42, 0.0)),
    ("Chest", Some(HIPS), vec3(0.0, 0.54, 0.0)),
    ("Head", Some(CHEST), vec3(0.0, 0.80, 0.0)),
    ("Tail", Some(HIPS), vec3(0.0, 0.42, -0.12)),
    ("TailTip", Some(TAIL), vec3(0.0, 0.48, -0.40)),
    ("Ear.L", Some(HEAD), vec3(0.15, 1.14, -0.01)),
    ("Ear.R", Some(HEAD), vec3(-0.15, 1.14, -0.01)),
    ("Arm.L", Some(CHEST), vec3(0.15, 0.71, 0.0)),
    ("Arm.R", Some(CHEST), vec3(-0.15, 0.71, 0.0)),
    ("Forearm.L", Some(ARM), vec3(0.24, 0.59, 0.0)),
    ("Forearm.R", Some(ARM + 1), vec3(-0.24, 0.59, 0.0)),
    ("Hand.L", Some(FOREARM), vec3(0.29, 0.44, 0.0)),
    ("Hand.R", Some(FOREARM + 1), vec3(-0.29, 0.44, 0.0)),
    ("Thigh.L", Some(HIPS), vec3(0.09, 0.40, 0.0)),
    ("Thigh.R", Some(HIPS), vec3(-0.09, 0.40, 0.0)),
    ("Shin.L", Some(THIGH), vec3(0.095, 0.23, 0.0)),
    ("Shin.R", Some(THIGH + 1), vec3(-0.095, 0.23, 0.0)),
    ("Foot.L", Some(SHIN), vec3(0.1, 0.08, 0.0)),
    ("Foot.R", Some(SHIN + 1), vec3(-0.1, 0.08, 0.0)),
];

pub fn place(joint: u8) -> Vec3 {
    JOINTS[usize::from(joint)].2
}

pub fn glb() -> Vec<u8> {
    let mut gltf = rigged(Shape::default());
    fox_clips::add(&mut gltf);
    gltf.glb()
}

/// The fox with no clips, wearing `gear` that is bound to its joints.
pub fn rigged(gear: Shape) -> Gltf {
    let mut gltf = Gltf::default();
    // The joints are the first nodes, so one number serves for both.
    let joints = JOINTS.map(|(name, parent, pos)| {
        let local = pos - parent.map_or(Vec3::ZERO, place);
        let node = Node { parent: parent.map(usize::from), pos: local, ..Node::default() };
        (gltf.node(name, node), pos)
    });
    let skin = Some(gltf.skin(&joints));
    let right = left_side(1).scaled(vec3(-1.0, 1.0, 1.0));
    let body = head() + torso() + tail() + left_side(0) + right + gear;
    let mesh = Some(gltf.mesh(&[(body, Material::MATTE), (gloss(), Material::new(0.0, 0.25))]));
    gltf.node("Fox", Node { mesh, skin, ..Node::default() });
    gltf
}

fn head() -> Shape {
    let outline = [
        (0.0, 0.77),
        (0.17, 0.79),
        (0.28, 0.87),
        (0.305, 0.96),
        (0.275, 1.07),
        (0.2, 1.16),
        (0.09, 1.205),
        (0.0, 1.21),
    ];
    let skull = Shape::lathe(&outline, 14).scaled(vec3(1.0, 1.0, 0.85)).smoothed();
    let skull =
        skull.painted_by(|at| Color::hex(if at.y < 0.96 && at.z > -0.06 { CREAM } else { FUR }));
    let snout = [
        (vec3(0.0, 0.925, 0.17), 0.125),
        (vec3(0.0, 0.92, 0.29), 0.08),
        (vec3(0.0, 0.925, 0.375), 0.035),
    ];
    let snout = Shape::tube(&snout, 8).smoothed();
    let snout = snout
        .painted_by(|at| Color::hex(if at.y > 0.925 + at.x.abs() * 0.5 { FUR } else { CREAM }));
    let tuft = |y: f32, tilt: f32| {
        let spike = Shape::cone(0.065, 0.17, 5).turned(Quat::from_rotation_z(-tilt));
        spike.moved(vec3(0.23, y, 0.03)).painted(CREAM).paired()
    };
    (skull + snout + tuft(0.92, 1.55) + tuft(0.87, 2.0)).bound(HEAD)
}

/// The eyes, the nose and the buckle.
fn gloss() -> Shape {
    let ball =
        |radii: Vec3, pos: Vec3, color| Shape::ball(radii, 9).smoothed().moved(pos).painted(color);
    let eye = ball(vec3(0.036, 0.052, 0.028), vec3(0.125, 1.02, 0.208), 0x1c1418)
        + ball(Vec3::splat(0.012), vec3(0.135, 1.042, 0.229), 0xffffff);
    let nose = ball(vec3(0.04, 0.03, 0.03), vec3(0.0, 0.94, 0.38), 0x1c1418);
    let buckle = Shape::block(vec3(0.08, 0.07, 0.03), 0.01).moved(vec3(0.0, 0.475, 0.158));
    (eye.paired() + nose).bound(HEAD) + buckle.painted(0xffc843).bound(HIPS)
}

fn torso() -> Shape {
    let round = |outline: &[(f32, f32)], color| {
        Shape::lathe(outline, 12).scaled(vec3(1.0, 1.0, 0.87)).painted(color)
    };
    let tunic =
        [(0.0, 0.36), (0.215, 0.33), (0.175, 0.47), (0.18, 0.58), (0.155, 0.71), (0.09, 0.8)];
    let belt = round(&[(0.17, 0.445), (0.194, 0.445), (0.19, 0.505), (0.17, 0.505)], LEATHER);
    let scarf = round(&[(0.14, 0.705), (0.19, 0.735), (0.195, 0.775), (0.14, 0.815)], SCARF);
    let knot = Shape::cone(0.1, 0.17, 4).scaled(vec3(1.4, -1.0, 0.4)).painted(SCARF);
    let knot = knot.turned(Quat::from_rotation_x(-0.25)).moved(vec3(0.0, 0.745, 0.14));
    (round(&tunic, TUNIC).smoothed() + belt + scarf.smoothed() + knot)
        .bent([HIPS, CHEST], |at| ramp(0.5, 0.66, at.y))
}

fn tail() -> Shape {
    let path = [
        (0.42, -0.1, 0.04),
        (0.41, -0.24, 0.085),
        (0.46, -0.38, 0.135),
        (0.57, -0.49, 0.14),
        (0.7, -0.54, 0.09),
        (0.83, -0.54, 0.005),
    ];
    Shape::tube(&path.map(|(y, z, radius)| (vec3(0.0, y, z), radius)), 9)
        .smoothed()
        .painted_by(|at| Color::hex(if at.y - at.z * 0.6 > 0.91 { CREAM } else { FUR }))
        .bent([TAIL, TAIL_TIP], |at| ramp(-0.25, -0.5, at.z))
}

/// The left ear, arm and leg, bound to the left joints or, with a `twin` of 1, to the right ones.
fn left_side(twin: u8) -> Shape {
    let outer = Shape::lathe(&[(0.105, -0.04), (0.11, 0.05), (0.062, 0.17), (0.0, 0.27)], 6)
        .painted_by(|at| Color::hex(if at.y > 0.17 { DARK } else { FUR }));
    let inner = Shape::cone(0.075, 0.17, 6).moved(vec3(0.0, 0.02, 0.05)).painted(CREAM);
    let ear = (outer + inner).scaled(vec3(1.0, 1.0, 0.55)).turned(Quat::from_rotation_z(-0.35));

    let [shoulder, elbow, hand] = [ARM, FOREARM, HAND].map(place);
    let sleeve =
        Shape::tube(&[(shoulder - Vec3::X * 0.02, 0.055), (shoulder.lerp(elbow, 0.8), 0.068)], 8);
    let arm = Shape::tube(&[(shoulder, 0.04), (elbow, 0.047), (hand, 0.042)], 8).smoothed();
    let paw = Shape::ball(Vec3::splat(0.062), 8).smoothed().moved(hand);

    let [hip, knee, ankle] = [THIGH, SHIN, FOOT].map(place);
    let leg = Shape::tube(&[(hip, 0.075), (knee, 0.058), (ankle, 0.045)], 8).smoothed();
    let cuff = Shape::tube(&[(ankle - Vec3::Y * 0.02, 0.055), (ankle + Vec3::Y * 0.08, 0.072)], 8);
    let boot = Shape::block(vec3(0.125, 0.095, 0.21), 0.03).moved(vec3(ankle.x, 0.0475, 0.035));

    ear.moved(place(EAR)).bound(EAR + twin)
        + sleeve.painted(TUNIC).bound(ARM + twin)
        + arm.painted(FUR).bent([ARM + twin, FOREARM + twin], |at| ramp(0.66, 0.52, at.y))
        + paw.painted(DARK).bound(HAND + twin)
        + leg.painted(FUR).bent([THIGH + twin, SHIN + twin], |at| ramp(0.31, 0.15, at.y))
        + cuff.painted(LEATHER).bound(SHIN + twin)
        + boot.painted(LEATHER).bound(FOOT + twin)
}
