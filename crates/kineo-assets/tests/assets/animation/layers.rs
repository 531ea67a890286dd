//! Layers that replace the pose under them, and layers that add to it.

use std::f32::consts::FRAC_1_SQRT_2 as HALF;
use std::sync::Arc;

use kineo_core::{AnimationLayer, Animator, ClipInfo};

use super::*;

/// "back" and "forth" swing the spine and the thigh a quarter turn, either way along z.
fn swinger() -> Arc<MeshAsset> {
    let mut file = skeleton();
    for (name, axis) in [("forth", Vec3::X), ("back", Vec3::NEG_X)] {
        add_clip(
            &mut file,
            name,
            &[(SPINE, "rotation", &quarter(axis)), (THIGH, "rotation", &quarter(-axis))],
        );
    }
    add_clip(
        &mut file,
        "bob",
        &[
            (HIPS, "translation", &[0., 5., 0., 0., 6., 0.]),
            (HIPS, "scale", &[2., 2., 2., 2., 4., 2.]),
        ],
    );
    file.mesh()
}

fn head_and_foot(mesh: &MeshAsset, layer: AnimationLayer) -> [f32; 2] {
    let animation = Animation::new("forth", 1.0).with_layer(layer);
    ["Head", "Foot"].map(|joint| (place(mesh, &animation, joint).z * 1e4).round() / 1e4)
}

#[test]
fn a_mask_picks_a_joint_and_all_under_it() {
    let (mesh, back) = (swinger(), || AnimationLayer::new(Animation::new("back", 1.0)));
    assert_eq!(head_and_foot(&mesh, back().with_weight(0.0)), [1.0, 2.0]);
    assert_eq!(head_and_foot(&mesh, back()), [-1.0, -2.0]);
    assert_eq!(head_and_foot(&mesh, back().with_mask(["Spine"])), [-1.0, 2.0]);
    assert_eq!(
        head_and_foot(&mesh, back().with_mask(["Hips"]).with_joint_weight("Spine", 0.0)),
        [1.0, -2.0]
    );
    assert_eq!(head_and_foot(&mesh, back().with_joint_weight("Thigh", 1.0 / 3.0)), [-1.0, 1.0]);
    assert_eq!(
        head_and_foot(&mesh, back().with_weight(2.0 / 3.0).with_mask(["Spine"])),
        [-0.5, 2.0]
    );
}

#[test]
fn an_animators_layer_fades_from_the_pose_under_it_and_back() {
    let (mesh, mut arms) = (swinger(), Animator::new(&[ClipInfo::new("back", 1.0)]));
    let head = |arms: &Animator| head_and_foot(&mesh, AnimationLayer::new(arms.animation()))[0];
    assert_eq!(head(&arms), 1.0);
    arms.play_once("back", 3.0);
    arms.advance(1.0);
    assert_eq!(head(&arms), 0.5);
    arms.advance(2.0);
    arms.stop(3.0);
    arms.advance(1.0);
    assert_eq!(head(&arms), -0.5);
    arms.advance(2.5);
    assert_eq!(head(&arms), 1.0);
}

#[test]
fn an_additive_layer_adds_what_its_clip_has_changed() {
    let mesh = swinger();
    let over = |layer| Animation::new("forth", 0.5).with_layer(layer);
    let back = AnimationLayer::additive(Animation::new("back", 0.5));
    assert_near(place(&mesh, &over(back.clone()), "Head"), [0.0, 4.0, 0.0]);
    assert_near(
        place(&mesh, &over(back.clone().with_weight(2.0)), "Head"),
        [0.0, 3.0 + HALF, -HALF],
    );
    assert_near(place(&mesh, &over(back.with_weight(-1.0)), "Head"), [0.0, 3.0, 1.0]);

    let bob = Animation::new("bob", 1.0);
    assert_near(
        place(&mesh, &over(AnimationLayer::additive(bob.clone())), "Spine"),
        [0.0, 5.0, 0.0],
    );
    let from_rest = AnimationLayer::additive_from(bob, Animation::default());
    assert_near(place(&mesh, &over(from_rest), "Spine"), [0.0, 10.0, 0.0]);
}

#[test]
fn a_layer_changes_only_the_morph_weights_that_it_has_keys_for() {
    let mut file = skeleton();
    file.target(&[0.0; 9]);
    file.clip("smile", (HEAD, "weights"), "LINEAR", &[0.0, 1.0], &[0.25, 1.0]);
    add_clip(&mut file, "nod", &[(SPINE, "rotation", &quarter(Vec3::X))]);
    let (mesh, smile) = (file.mesh(), |time| Animation::new("smile", time));
    let weight = |layer| posed(&mesh, &smile(0.0).with_layer(layer)).weights[0];
    assert_eq!(weight(AnimationLayer::new(Animation::new("nod", 1.0))), 0.25);
    assert_eq!(weight(AnimationLayer::new(smile(1.0)).with_mask(["Thigh"])), 1.0);
    assert_eq!(weight(AnimationLayer::additive(smile(1.0)).with_weight(2.0)), 1.75);
}
