//! Clones and saves go on bit for bit.

use kineo_core::serial::digest::digest;
use kineo_core::serial::encoding::{decode, encode};
use kineo_core::{Character, Group, Mesh, Rng, Slot};
use serde::{Deserialize, Serialize};

use super::obstacles::{on_terrain, tiles};
use super::*;

/// A tumbling pile in each dimension, with joints, a car, a platform, a Character and random edits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Model {
    solid: Physics,
    flat: Physics2d,
    hero: Character,
    rng: Rng,
    steps: u32,
    /// All that has been read of the contacts.
    heard: u64,
}

impl Model {
    fn new(seed: u64) -> Model {
        let hero = Character::new("hero", Shape::capsule(0.4, 1.8)).with_pos(vec3(-4.0, 1.0, 0.0));
        let solid = world([vehicles::car("car", Vec3::Z * -9.0)]);
        let mut model = Model {
            solid,
            flat: Physics2d::default(),
            hero,
            rng: Rng::new(seed),
            steps: 0,
            heard: 0,
        };
        (1..=24).for_each(|id| model.drop(id));
        model
    }

    fn drop(&mut self, id: u32) {
        let (rng, kind) = (&mut self.rng, id as usize % 5);
        let at = vec3(rng.range(-1.5..1.5), 1.0 + id as f32 * 0.3, rng.range(-1.5..1.5));
        let shapes = [
            Shape::sphere(0.4),
            Shape::default(),
            Shape::capsule(0.3, 1.2),
            Shape::cylinder(0.4, 0.7),
            Shape::mesh_hull(Mesh::CUBE, Vec3::splat(0.7)),
        ];
        let body = RigidBody::new(id, shapes[kind].clone())
            .with_pos(at)
            .with_spin(at)
            .with_spin_damping(3.0);
        self.solid.insert(if id.is_multiple_of(7) {
            body.with_part(Shape::sphere(0.3), Pose::new(Vec3::X, Quat::IDENTITY))
        } else {
            body
        });
        let wedge =
            Shape2d::polygon([vec2(-20.0, -9.0), vec2(20.0, -9.0), Vec2::ZERO, vec2(0.0, 20.0)]);
        let shapes = [
            Shape2d::circle(12.0),
            Shape2d::rectangle(vec2(30.0, 20.0)),
            Shape2d::capsule(9.0, 40.0),
            wedge,
        ];
        let flat = at.truncate() * 40.0;
        self.flat.insert(
            RigidBody2d::new(id, shapes[kind % 4].clone())
                .with_pos(flat)
                .with_spin(90.0)
                .with_spin_damping(3.0),
        );
        if id.is_multiple_of(3) {
            let joints = [
                Joint::hinge(id, id, id - 1, at, Vec3::ONE).with_limits(-0.3, 0.9),
                Joint::cone(id, id, id - 1, at, Vec3::Y, 0.6, 0.3).with_break_force(300.0),
                Joint::slider(id, id, id - 1, at, Vec3::X).with_servo(0.4, 50.0),
                Joint::rope(id, id, id - 1, [at, at + Vec3::X]),
                Joint::spring(id, id, id - 1, [at, at + Vec3::X], 50.0, 3.0),
            ];
            self.solid.insert_joint(joints[kind].clone());
            self.flat.insert_joint(
                Joint2d::hinge(id, id, id - 1, flat).with_limits(-20.0, 50.0).with_break_force(9e4),
            );
        }
    }

    /// Edits come after the step, so that a save finds them pending. They pause to let things sleep.
    fn step(&mut self, level: &mut Level) {
        let lift =
            Group::new(Id::NONE).with_pos(vec3(2.0, (self.steps.min(200) as f32 * DT) - 0.4, 0.0));
        let lift = lift
            .with_velocity(if self.steps < 200 { Vec3::Y } else { Vec3::ZERO })
            .with(Collider::default());
        let others = vec![
            lift.into(),
            self.hero.collider().into(),
            Collider2d::new("map", Shape2d::tiles(&tiles())).into(),
        ];
        let contacts = (
            self.solid.contacts(),
            self.solid.began(),
            self.solid.ended(),
            self.flat.contacts(),
            self.flat.began(),
        );
        self.heard = digest(&(self.heard, contacts)).unwrap().hash;
        let colliders = level.with([others, self.solid.nodes(), self.flat.nodes()].concat());
        let is_busy = self.steps % 700 < 260;
        self.hero.velocity =
            vec3(if is_busy { 2.0 } else { 0.0 }, self.hero.velocity.y - G * DT, 0.0);
        colliders.move_and_slide(&mut self.hero, DT);
        self.solid.step(&colliders, DT);
        self.flat.step(&colliders, DT);
        self.solid.body_mut("car").unwrap().drive(f32::from(is_busy), 0.1, f32::from(!is_busy));
        self.steps += 1;
        let id = 1 + self.rng.below(24) as u32;
        match self.rng.below(if is_busy { 30 } else { 1 }) {
            1 => _ = (self.solid.remove(id), self.flat.remove(id)),
            2 => self.drop(id),
            3 => self
                .solid
                .body_mut(id)
                .into_iter()
                .for_each(|body| body.apply_impulse(Vec3::Y * 4.0)),
            4 => self.flat.body_mut(id).into_iter().for_each(|body| body.apply_torque(9e3)),
            5 => self.solid.body_mut(id).into_iter().for_each(|body| body.set_friction(0.8)),
            6 => _ = (self.solid.remove_joint(id), self.flat.remove_joint(id)),
            _ => {}
        }
    }

    fn hash(&self) -> u64 {
        digest(self).unwrap().hash
    }
}

#[test]
fn a_pile_goes_on_bit_for_bit_from_any_clone_or_save() {
    for seed in 1..4 {
        let (mut model, mut level, mut history) = (Model::new(seed), on_terrain(80), Vec::new());
        let mut starts = Vec::new();
        for step in 0..900 {
            if step % 29 == 0 {
                starts
                    .extend([(step, model.clone()), (step, Slot::new(1, &model).read().unwrap())]);
            }
            history.push(model.hash());
            model.step(&mut level);
        }
        let mut level = on_terrain(80);
        for (from, mut copy) in starts {
            for (step, hash) in history.iter().enumerate().skip(from).take(60) {
                assert_eq!(copy.hash(), *hash, "seed {seed}, from {from}, at {step}");
                copy.step(&mut level);
            }
        }
    }
}

#[test]
fn a_pile_that_is_saved_or_cloned_at_every_step_ends_as_one_that_never_is_on_any_thread() {
    let end = |between: fn(&Model) -> Option<Model>| {
        let (mut model, mut level) = (Model::new(9), on_terrain(80));
        for _ in 0..760 {
            model = between(&model).unwrap_or(model);
            model.step(&mut level);
        }
        model.hash()
    };
    let saved = std::thread::spawn(move || end(|model| decode(&encode(model).unwrap()).ok()));
    let plain = end(|_| None);
    assert_eq!((end(|model| Some(model.clone())), saved.join().unwrap()), (plain, plain));
}

#[test]
fn a_body_that_falls_out_of_range_fares_alike_in_a_save() {
    let mut physics = world_2d([square(1, Vec2::Y * -0.9999e9).with_velocity(Vec2::Y * -9e5)]);
    let mut level = Level::default();
    level.run_2d(&mut physics, 0.5);
    let mut restored: Physics2d = Slot::new(1, &physics).read().unwrap();
    [&mut physics, &mut restored].into_iter().for_each(|it| level.run_2d(it, 0.5));
    assert_eq!(physics, restored);
}

#[test]
fn a_save_is_no_larger_for_a_larger_level_mesh() {
    let [small, large] = [8, 200].map(|side| {
        let (mut physics, mut level) = (world([cube(1, vec3(0.3, 1.0, 0.3))]), on_terrain(side));
        level.run(&mut physics, 1.0);
        encode(&physics).unwrap().len()
    });
    assert!(large < small + 500 && large < 10_000, "{small} {large}");
}

fn fallen() -> (Model, Level) {
    let (mut model, mut level) = (Model::new(4), on_terrain(80));
    (0..150).for_each(|_| model.step(&mut level));
    (model, level)
}

fn assert_plays_on(mut model: Model, level: &mut Level) {
    let counts = |model: &Model| (model.solid.bodies().len(), model.flat.bodies().len());
    let before = counts(&model);
    model.steps = 260;
    (0..400).for_each(|_| model.step(level));
    assert!(counts(&model) == before && before.0 > 15 && model.solid.joints().len() > 2);
    assert!(model.solid.bodies().all(|body| (0.1..4.0).contains(&body.pos().y)));
    assert!(model.flat.bodies().all(|body| (0.0..300.0).contains(&body.pos().y)));
}

#[test]
fn a_save_opens_from_our_own_description_if_rapiers_part_is_foreign_damaged_or_stale() {
    let (model, mut level) = fallen();
    let json = serde_json::to_value(&model).unwrap();
    let edits: [fn(&mut serde_json::Value); 4] = [
        |physics| physics["solver"]["kind"] = "rapier 99".into(),
        |physics| physics["solver"]["base64"] = "AAAA".into(),
        |physics| physics["solver"] = serde_json::Value::Null,
        |physics| physics["state"]["bodies"][1]["settings"]["mass"] = 2.into(),
    ];
    for (edit, keeps_all) in edits.into_iter().zip([true, true, true, false]) {
        let mut json = json.clone();
        ["solid", "flat"].into_iter().for_each(|name| edit(&mut json[name]));
        let opened: Model = serde_json::from_value(json).unwrap();
        assert_eq!((opened == model, opened.solid.contacts().len()), (keeps_all, 0));
        assert_plays_on(opened, &mut level);
    }
    let mut newer = json;
    newer["solid"]["version"] = 2.into();
    assert!(
        serde_json::from_value::<Model>(newer).unwrap_err().to_string().contains("has version 2")
    );
}

#[test]
fn what_was_stored_in_version_1_opens_and_plays_on() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/physics-1.bin");
    if std::env::var_os("WRITE").is_some() {
        std::fs::write(path, encode(&fallen().0).unwrap()).unwrap();
    }
    let model: Model = decode(&std::fs::read(path).unwrap()).unwrap();
    assert_eq!(model.solid.body("car").unwrap().wheels().len(), 4);
    assert_plays_on(model, &mut on_terrain(80));
}
