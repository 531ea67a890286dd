//! Clips that play on the spot, while the game follows their roots.

use kineo_core::animation::animator::strides;
use kineo_core::animation::rig::Rigs;
use kineo_core::{Animator, Mesh, Pose, RootMotion};

use super::*;

/// Its rig lies on its back and is in centimetres, as one from Mixamo does. So its +y is +z outside.
fn walker() -> Game {
    let lying = Quat::from_rotation_x(FRAC_PI_2).to_array();
    let mut file = skeleton()
        .with("nodes/0/rotation", json!(lying))
        .with("nodes/0/scale", json!([0.01, 0.01, 0.01]));
    add_clip(&mut file, "walk", &[(HIPS, "translation", &[10., 0., -100., 10., 200., -150.])]);
    add_clip(&mut file, "strafe", &[(HIPS, "translation", &[0., 0., -100., 400., 0., -100.])]);
    let turning = quarter(Vec3::NEG_Z);
    add_clip(
        &mut file,
        "veer",
        &[
            (HIPS, "translation", &[0., 50., -100., 100., 150., -100.]),
            (HIPS, "rotation", &turning),
        ],
    );
    file.load()
}

fn animator(game: &Game, root: RootMotion) -> Animator {
    Animator::new(game.manifest.mesh("model.glb").unwrap().clips()).with_root_motion(root)
}

fn follow(game: &Game, animator: &mut Animator, steps: u32, dt: f32) -> Pose {
    (0..steps).fold(Pose::IDENTITY, |pose, _| {
        animator.advance(dt);
        let (root, strides) = strides(animator).unwrap();
        pose.compose(game.library.mesh_table().travel(Mesh::named("model.glb"), root, strides))
    })
}

#[test]
fn the_pose_on_the_spot_and_the_motion_add_up_to_the_clip() {
    let (game, hips) = (walker(), RootMotion::new("Hips"));
    let mesh = game.mesh("model.glb");
    for clip in ["walk", "veer"] {
        for root in [hips, hips.with_turn(true), hips.with_turn(true).with_rise(true)] {
            let mut animator = animator(&game, root);
            animator.play_once(clip, 0.0);
            let pose = follow(&game, &mut animator, 7, 0.1);
            let [held, first, free] =
                [animator.animation(), Animation::new(clip, 0.0), Animation::new(clip, 0.7)];
            assert_near(
                place(&mesh, &held, "Hips").with_y(0.0),
                place(&mesh, &first, "Hips").with_y(0.0),
            );
            assert_near(
                pose.pos + pose.rot * place(&mesh, &held, "Head"),
                place(&mesh, &free, "Head"),
            );
        }
    }
}

#[test]
fn a_loop_goes_on_from_where_it_ended_at_any_step_length() {
    let (game, hips) = (walker(), RootMotion::new("Hips"));
    for (steps, dt) in [(35, 0.1), (14, 0.25), (1, 3.5)] {
        let went = |clip, root| {
            let mut animator = animator(&game, root);
            animator.play(clip, 0.0);
            follow(&game, &mut animator, steps, dt)
        };
        assert_near(went("walk", hips).pos, [0.0, 0.0, 7.0]);
        assert_near(went("walk", hips.with_rise(true)).pos, [0.0, 1.75, 7.0]);
        // Three quarter turns bring the hips round three sides of a square, and then half of the fourth.
        let pose = went("veer", hips.with_turn(true));
        assert_near(pose.front(), Quat::from_rotation_y(3.5 * FRAC_PI_2) * Vec3::Z);
        assert_near(pose.pos + pose.rot * Vec3::Z * 0.5, [0.5, 0.0, 0.0]);
    }
}

#[test]
fn blends_and_fades_mix_their_motions_and_a_finished_clip_has_none() {
    let game = walker();
    let mut animator = animator(&game, "Hips".into());
    animator.play_blend([("walk", 0.0), ("strafe", 1.0)], 0.25, 0.0);
    assert_near(follow(&game, &mut animator, 20, 0.1).pos, [2.0, 0.0, 3.0]);
    animator.play_once("strafe", 1.0);
    let faded = follow(&game, &mut animator, 1000, 0.001).pos;
    assert!(faded.distance(vec3(2.5, 0.0, 0.75)) < 0.01, "{faded}");
    animator.advance(0.1);
    assert_near(follow(&game, &mut animator, 5, 0.1).pos, Vec3::ZERO);
}
