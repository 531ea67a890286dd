//! Joints that the game sets, aims and bends.

use kineo_core::animation::rig::Rigs;
use kineo_core::{Draw, JointOverride, LookAt, Mesh, Pose, Rng, TwoBoneIk};

use super::*;

const LEG: [&str; 3] = ["Thigh", "Shin", "Foot"];

fn any_point(rng: &mut Rng, reach: f32) -> Vec3 {
    Vec3::from([(); 3].map(|()| rng.range(-reach..reach)))
}

fn any_rot(rng: &mut Rng) -> Quat {
    Quat::from_scaled_axis(any_point(rng, 2.0))
}

#[test]
fn a_joint_is_turned_around_the_models_axes_or_set_in_its_own() {
    let askew = Quat::from_rotation_y(FRAC_PI_2).to_array();
    let mesh = skeleton().with("nodes/1/rotation", json!(askew)).mesh();
    let head = |joint| place(&mesh, &Animation::default().with_joint(joint), "Head");
    let (spine, bow) = (JointOverride::new("Spine"), Quat::from_rotation_x(FRAC_PI_2));
    assert_near(head(spine.with_turn(bow)), [0.0, 3.0, 1.0]);
    assert_near(head(spine.with_local_rot(bow)), [1.0, 3.0, 0.0]);
    assert_near(head(spine.with_local_pos(Vec3::Z).with_scale(Vec3::splat(3.0))), [1.0, 5.0, 0.0]);
    assert_near(head(spine.with_turn(bow).with_weight(2.0 / 3.0)), [0.0, 3.5, 0.75_f32.sqrt()]);
}

#[test]
fn points_and_poses_are_in_the_space_that_the_draw_stands_in_however_it_is_mirrored() {
    let mut rng = Rng::new(1);
    for round in 0..40 {
        let mirror = |bit: i32| vec3(if round & bit == 0 { 1.0 } else { -1.0 }, 1.0, 1.0);
        let file = skeleton().with("nodes/0/scale", json!((mirror(1) * 0.5).to_array()));
        let rigs = file
            .with("nodes/1/rotation", json!(any_rot(&mut rng).to_array()))
            .load()
            .library
            .mesh_table();
        let draw = Draw::new(1, Mesh::named("model.glb")).with_pos(any_point(&mut rng, 9.0));
        let draw = draw.with_rot(any_rot(&mut rng)).with_scale(mirror(2) * 4.0);
        let joint = |animation, name| {
            rigs.joint(&draw.clone().with_animation(animation), hash_name(name)).unwrap()
        };

        let pose = Pose::new(any_point(&mut rng, 9.0), any_rot(&mut rng));
        let set = joint(
            Animation::default().with_joint(JointOverride::new("Spine").with_pose(pose)),
            "Spine",
        );
        assert!(
            set.pos.distance(pose.pos) < 1e-3 && set.rot.dot(pose.rot).abs() > 0.9999,
            "{round}"
        );

        let target = joint(Animation::default(), "Thigh").pos + any_point(&mut rng, 2.2);
        let bent = Animation::default().with_ik(TwoBoneIk::new(LEG, target).with_rot(pose.rot));
        let foot = joint(bent, "Foot");
        assert!(
            foot.pos.distance(target) < 1e-3 && foot.rot.dot(pose.rot).abs() > 0.9999,
            "{round}"
        );
    }
}

#[test]
fn a_head_faces_its_target_without_rolling_as_far_as_it_may() {
    let mut rng = Rng::new(2);
    let own_axes = any_rot(&mut rng);
    let mesh = skeleton().with("nodes/3/rotation", json!(own_axes.to_array())).mesh();
    let faced = |look, way: Vec3| {
        matrix(&mesh, &Animation::default().with_look_at(look), "Head")
            .transform_vector3(own_axes.inverse() * way)
    };
    for _ in 0..50 {
        let way = any_point(&mut rng, 1.0).normalize();
        let look = LookAt::new("Head", Vec3::Y * 4.0 + way * 7.0);
        assert_near(faced(look, Vec3::Z), way);
        assert!(faced(look, Vec3::X).y.abs() < 1e-4 && faced(look, Vec3::Y).y > 0.0);
    }
    let behind = LookAt::new("Head", vec3(0.1, 4.8, -5.0)).with_max_angle(1.2);
    assert!(faced(behind, Vec3::Z).y < 0.1 && faced(behind, Vec3::Z).x > 0.9);
    let left = LookAt::new("Head", vec3(9.0, 4.0, 0.0));
    assert_near(faced(left.with_max_angle(0.5), Vec3::Z), Quat::from_rotation_y(0.5) * Vec3::Z);
    assert_near(faced(left.with_weight(1.0 / 3.0), Vec3::Z), [0.5, 0.0, 0.75_f32.sqrt()]);
    assert_near(faced(left.with_front(Vec3::Y), Vec3::Y), Vec3::X);
    assert_near(faced(LookAt::new("Head", Vec3::Y * 4.0), Vec3::Z), Vec3::Z);
}

#[test]
fn a_leg_bends_to_its_pole_or_as_the_clip_bent_it_and_never_stretches() {
    let mut file = skeleton();
    add_clip(&mut file, "kneel", &[(5, "rotation", &quarter(Vec3::Z))]);
    let (mesh, side) = (file.mesh(), 0.75_f32.sqrt());
    let knee_and_foot = |under: Animation, ik| {
        ["Shin", "Foot"].map(|it| place(&mesh, &under.clone().with_ik(ik), it))
    };
    let (rest, crouch) = (Animation::default, TwoBoneIk::new(LEG, Vec3::Y));
    for (found, knee, foot) in [
        (knee_and_foot(rest(), crouch), [0.0, 1.5, side], Vec3::Y),
        (knee_and_foot(rest(), crouch.with_pole(vec3(5.0, 0.0, 0.0))), [side, 1.5, 0.0], Vec3::Y),
        (knee_and_foot(Animation::new("kneel", 0.3), crouch), [-side, 1.5, 0.0], Vec3::Y),
        (knee_and_foot(rest(), crouch.with_weight(0.0)), [0.0, 1.0, 0.0], Vec3::ZERO),
        (
            knee_and_foot(rest(), TwoBoneIk::new(LEG, vec3(9.0, 2.0, 0.0))),
            [1.0, 2.0, 0.0],
            vec3(2.0, 2.0, 0.0),
        ),
        (knee_and_foot(rest(), TwoBoneIk::new(LEG, Vec3::Y * 2.0)), [0.0, 2.0, 1.0], Vec3::Y * 2.0),
        (
            knee_and_foot(rest(), TwoBoneIk::new(["Foot", "Shin", "Thigh"], Vec3::X)),
            [0.0, 1.0, 0.0],
            Vec3::ZERO,
        ),
    ] {
        assert_near(found[0], knee);
        assert_near(found[1], foot);
    }
    assert_near(matrix(&mesh, &rest().with_ik(crouch), "Foot").matrix3.y_axis, Vec3::Y);
}

#[test]
fn turned_joints_stay_within_the_loose_reach() {
    let (mesh, mut rng) =
        (skeleton().with("nodes/2/translation", json!([0, -3, 0])).mesh(), Rng::new(3));
    let mut furthest = 0.0_f32;
    for _ in 0..100 {
        let turned = |it: Animation, joint| {
            it.with_joint(JointOverride::new(joint).with_turn(any_rot(&mut rng)))
        };
        let animation = ["Hips", "Spine", "Head"].into_iter().fold(Animation::default(), turned);
        furthest = points(&mesh, &animation).into_iter().map(Vec3::length).fold(furthest, f32::max);
    }
    assert!(mesh.reach < furthest && furthest < mesh.loose_reach, "{furthest}");
}

#[test]
fn a_nan_in_any_part_makes_an_animation_not_finite() {
    let (rest, nan) = (Animation::default, f32::NAN);
    let broken = [
        rest().with_look_at(LookAt::new("Head", Vec3::NAN)),
        rest().with_ik(TwoBoneIk::new(LEG, Vec3::ZERO).with_weight(nan)),
        rest().with_joint(JointOverride::new("Head").with_turn(Quat::NAN)),
        rest().with_layer(kineo_core::AnimationLayer::new(Animation::new("a", nan))),
    ];
    assert!(!broken.iter().any(kineo_core::animation::is_finite));
}
