//! Layers, root motion and IK in a running game: what `step` is told, and what frames show.

use kineo::prelude::*;
use kineo::testing::Harness;
use serde::{Deserialize, Serialize};

use crate::pictures::stills;

const ASSETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/assets");
const FOX: Mesh = Mesh::named("fox.glb");
const ARM: [&str; 3] = ["Arm.R", "Forearm.R", "Hand.R"];

#[derive(Clone, Default, PartialEq, Debug, Serialize, Deserialize)]
struct Stroll {
    legs: Animator,
    pose: Pose,
    hand: Option<Pose>,
}

impl Stroll {
    fn fox(&self) -> Draw {
        let wave =
            AnimationLayer::new(Animation::new("Attack", self.legs.time())).with_mask(["Chest"]);
        let animation =
            self.legs.animation().with_layer(wave).with_look_at(LookAt::new("Chest", Vec3::ONE));
        Draw::new(1, FOX)
            .with_pose(self.pose)
            .with_scale(Vec3::splat(2.0))
            .with_animation(animation)
    }
}

impl Game for Stroll {
    fn init(_: &Config) -> (Self, Vec<Command>) {
        (Stroll::default(), vec![Command::load("fox", ["fox.glb"])])
    }

    fn loaded(&mut self, _: &str, manifest: &Manifest) {
        let clips = manifest.mesh("fox.glb").unwrap().clips();
        self.legs = Animator::new(clips).with_root_motion(RootMotion::new("Hips").with_rise(true));
    }

    fn step(&mut self, _: &Input, results: &QueryResults, dt: f32) -> Vec<Command> {
        self.legs.play_blend([("Walk", 1.0), ("Run", 3.0)], 2.0, 0.1);
        self.legs.advance(dt);
        self.pose = self.pose.compose(results.root_motion(FOX, &self.legs));
        self.hand = results.joint(&self.fox(), "Hand.R");
        vec![]
    }

    fn view(&self) -> Scene {
        Scene::default()
            .with(self.fox())
            .with(Group::new(2).with_joint(1, "Hand.R").with(Draw::new(2, Mesh::CUBE)))
    }
}

#[test]
fn step_is_told_the_joint_that_its_frame_shows_and_the_model_survives_a_save() {
    let mut run = Harness::<Stroll>::open(Config::default(), ASSETS).unwrap();
    run.play("wait 40").unwrap();
    let (model, shown) = (run.model().clone(), run.frame(1.0).draw(2).unwrap().pos);
    assert!(model.hand.unwrap().pos.distance(shown) < 1e-5 && model.pose.pos.y != 0.0);
    assert_eq!(Slot::new(1, &model.fox()).read(), Ok(model.fox()));
    assert_eq!(Slot::new(1, &model).read(), Ok(model));
    assert_eq!(run.warnings(), []);
}

fn reaching(target: Vec3) -> Scene {
    let fox = Draw::new(1, FOX).with_pos(Vec3::X).with_rot(Quat::from_rotation_y(1.0));
    let fox = fox.with_animation(Animation::default().with_ik(TwoBoneIk::new(ARM, target)));
    let held = Group::new(2).with_joint(1, "Hand.R").with(Draw::new(2, Mesh::CUBE));
    Scene::default().with(Group::new(1).with_pos(Vec3::Z * 5.0).with(fox).with(held))
}

#[test]
fn a_target_goes_with_its_group_and_is_interpolated() {
    let mut run = stills::open(ASSETS.as_ref(), ["fox.glb"]);
    stills::show(&mut run, &reaching(vec3(0.9, 0.6, 0.3)));
    stills::show(&mut run, &reaching(vec3(0.9, 0.8, 0.3)));
    let hand = run.frame(0.25).draw(2).unwrap().pos;
    assert!(hand.distance(vec3(0.9, 0.65, 5.3)) < 1e-4, "{hand}");
}

#[test]
fn a_joint_that_is_set_far_from_its_draw_is_still_drawn() {
    let mut run = stills::open(ASSETS.as_ref(), ["fox.glb"]);
    let mut shows = |animation: Animation| {
        let fox = Draw::new(1, FOX).with_pos(Vec3::X * 500.0).with_animation(animation);
        let scene = Scene::new(Camera::look_at(vec3(0.0, 0.2, 2.0), Vec3::Y * 0.2)).with(fox);
        stills::show(&mut run, &scene.with(Light::ambient(Color::WHITE)));
        let picture = run.screenshot(32, 32).unwrap();
        picture.pixel(16, 16) != picture.pixel(0, 0)
    };
    assert!(!shows(Animation::default()));
    assert!(shows(
        Animation::default().with_joint(JointOverride::new("Hips").with_pose(Pose::IDENTITY))
    ));
}

#[test]
fn a_wrong_name_or_number_is_warned_of() {
    let rest = Animation::default;
    for (animation, code) in [
        (rest().with_layer(AnimationLayer::new(Animation::new("Wave", 0.0))), "unknown-clip"),
        (rest().with_layer(AnimationLayer::new(rest()).with_mask(["Spine"])), "unknown-joint"),
        (rest().with_root_motion("Root"), "unknown-joint"),
        (
            rest().with_ik(TwoBoneIk::new(["Hand.R", "Forearm.R", "Arm.R"], Vec3::ZERO)),
            "not-a-limb",
        ),
    ] {
        let mut run = stills::open(ASSETS.as_ref(), ["fox.glb"]);
        stills::show(&mut run, &Scene::default().with(Draw::new(1, FOX).with_animation(animation)));
        assert_eq!(Vec::from_iter(run.warnings().iter().map(|it| it.code())), [code]);
    }
}
