//! The rules, on small levels of boxes, with no assets.

use islands::{Checkpoint, Enemy, Event, Hero, Level, Progress, Shuttle, Species, Wish, World};
use kineo::prelude::*;

const DT: f32 = 1.0 / 120.0;
const STILL: Wish = Wish { walk: Vec2::ZERO, look: Vec2::ZERO, jump: false, jump_held: false };
const RUN: Wish = Wish { walk: Vec2::Y, ..STILL };
const JUMP: Wish = Wish { jump: true, jump_held: true, ..STILL };
const HOLD: Wish = Wish { jump_held: true, ..STILL };

/// The fox starts at the origin and faces +z, on a floor that ends at z = 10.
struct Stage {
    level: Level,
    world: World,
    boxes: Vec<Collider>,
    events: Vec<Event>,
    highest: f32,
}

fn block(min: Vec3, max: Vec3) -> Collider {
    Collider::new(Id::NONE, Shape::cuboid(max - min)).with_pos(min.midpoint(max))
}

fn standing(species: Species, pos: Vec3) -> Level {
    let beat = Shuttle { ends: [pos; 2], seconds: 1.0, rest: 0.0, late: false };
    Level { enemies: vec![Enemy::new(species, beat)], ..Level::default() }
}

impl Stage {
    fn new(level: Level) -> Stage {
        let (world, floor) = (
            World::new(&level, Progress::default()),
            block(vec3(-10.0, -1.0, -10.0), vec3(10.0, 0.0, 10.0)),
        );
        let mut stage =
            Stage { level, world, boxes: vec![floor], events: Vec::new(), highest: 0.0 };
        stage.play(STILL, 0.2);
        stage
    }

    fn step(&mut self, wish: Wish) {
        let scene = Scene::default()
            .with_all(self.boxes.clone())
            .with_all(self.world.colliders(&self.level, DT));
        let results = kineo::testing::answer(&scene);
        self.events.extend(self.world.step(&self.level, wish, results.colliders(), DT));
        self.highest = self.highest.max(self.feet().y);
    }

    fn play(&mut self, wish: Wish, seconds: f32) {
        (0..(seconds / DT).round() as u32).for_each(|_| self.step(wish));
    }

    #[track_caller]
    fn play_until(&mut self, wish: Wish, done: impl Fn(&Hero) -> bool) {
        let happened = (0..1200).any(|_| {
            self.step(wish);
            done(&self.world.hero)
        });
        assert!(happened, "the fox is at {}", self.feet());
    }

    fn drop_at(&mut self, pos: Vec3) {
        self.world.hero = Hero::new(Pose { pos, ..Pose::default() }, &[]);
    }

    fn feet(&self) -> Vec3 {
        self.world.hero.feet()
    }

    fn jumps(&self) -> usize {
        self.events.iter().filter(|it| matches!(it, Event::Jumped(_))).count()
    }
}

#[test]
fn a_held_jump_rises_two_metres_and_a_tapped_one_under_one() {
    let [held, tapped] = [HOLD, STILL].map(|then| {
        let mut stage = Stage::new(Level::default());
        stage.step(JUMP);
        stage.play(then, 1.0);
        assert!(stage.world.hero.body.on_ground() && stage.jumps() == 1);
        stage.highest
    });
    assert!((2.0..2.2).contains(&held) && (0.5..1.0).contains(&tapped), "{held}, {tapped}");
}

#[test]
fn a_jump_still_counts_just_after_leaving_a_ledge() {
    for (late, jumps) in [(0.08, 1), (0.2, 0)] {
        let mut stage = Stage::new(Level::default());
        stage.play_until(RUN, |hero| !hero.body.on_ground());
        stage.play(RUN, late);
        stage.play(JUMP, 0.1);
        assert_eq!(stage.jumps(), jumps);
    }
}

#[test]
fn a_jump_pressed_just_before_landing_is_kept_for_it() {
    for (height, jumps) in [(0.6, 1), (2.5, 0)] {
        let mut stage = Stage::new(Level::default());
        stage.drop_at(Vec3::Y * 3.0);
        stage.play_until(STILL, |hero| hero.feet().y < height);
        stage.step(JUMP);
        stage.play(HOLD, 0.6);
        assert_eq!(stage.jumps(), jumps);
    }
}

#[test]
fn the_fox_walks_up_a_step_but_not_a_wall() {
    let mut stage = Stage::new(Level::default());
    stage.boxes.push(block(vec3(-2.0, 0.0, 2.0), vec3(2.0, 0.25, 9.0)));
    stage.boxes.push(block(vec3(-2.0, 0.0, 5.0), vec3(2.0, 1.0, 9.0)));
    stage.play(RUN, 2.0);
    assert!(stage.feet().abs_diff_eq(vec3(0.0, 0.25, 4.65), 0.05), "{}", stage.feet());
}

#[test]
fn a_raft_carries_the_fox_and_a_jump_on_it_lands_on_it() {
    let way = Shuttle {
        ends: [vec3(0.0, 0.0, 20.0), vec3(15.0, 2.0, 20.0)],
        seconds: 4.0,
        rest: 1.0,
        late: false,
    };
    let mut stage = Stage::new(Level { rafts: vec![(way, Quat::IDENTITY)], ..Level::default() });
    stage.drop_at(way.ends[0]);
    stage.play(STILL, 2.5);
    stage.step(JUMP);
    stage.play(HOLD, 2.5);
    assert!(stage.jumps() == 1 && stage.feet().distance(way.ends[1]) < 0.4, "{}", stage.feet());
}

#[test]
fn a_slab_holds_briefly_then_drops_the_fox_and_is_back_for_the_next_try() {
    let slab = Pose { pos: Vec3::Z * 20.0, ..Pose::default() };
    let mut stage = Stage::new(Level { slabs: vec![slab], ..Level::default() });
    for tumbles in [1, 2] {
        stage.drop_at(slab.pos);
        stage.play(STILL, 0.8);
        assert!(stage.world.hero.body.on_ground());
        stage.play(STILL, 2.0);
        assert!(stage.world.progress.tumbles == tumbles && stage.feet().length() < 0.1);
    }
}

#[test]
fn a_mushroom_throws_the_fox_over_seven_metres_with_no_button_held() {
    let mut stage = Stage::new(Level { springs: vec![Vec3::Z * 5.0], ..Level::default() });
    stage.drop_at(vec3(0.0, 2.0, 5.0));
    stage.play(STILL, 1.5);
    assert!((7.5..8.5).contains(&stage.highest), "{}", stage.highest);
}

#[test]
fn landing_on_an_enemy_beats_it_unless_it_is_an_urchin() {
    for (species, beaten) in
        [(Species::Slime, true), (Species::Bee, true), (Species::Urchin, false)]
    {
        let mut stage = Stage::new(standing(species, Vec3::Z * 5.0));
        stage.drop_at(vec3(0.0, 3.0, 5.0));
        stage.play_until(STILL, |hero| hero.body.velocity.y > 0.0);
        assert_eq!(stage.world.enemies[0].beaten.is_some(), beaten);
        assert_eq!(stage.world.hero.hearts, if beaten { 3 } else { 2 });
    }
}

#[test]
fn running_into_an_enemy_costs_one_heart_and_the_last_one_a_fresh_start() {
    let mut stage = Stage::new(standing(Species::Urchin, Vec3::Z * 3.0));
    stage.play_until(RUN, |hero| hero.hearts == 2);
    assert!(stage.world.hero.body.velocity.z < 0.0);
    let stay_on_it = |stage: &mut Stage, seconds: f32| {
        for _ in 0..(seconds / DT) as u32 {
            stage.world.hero.body.pos = vec3(0.0, 0.7, 3.0);
            stage.step(STILL);
        }
    };
    stay_on_it(&mut stage, 1.5);
    assert_eq!(stage.world.hero.hearts, 2);
    stay_on_it(&mut stage, 2.3);
    assert_eq!((stage.world.hero.hearts, stage.world.progress.tumbles), (0, 1));
    stage.play(STILL, 1.0);
    assert!(stage.world.hero.hearts == 3 && stage.feet().length() < 0.1);
}

#[test]
fn a_fall_leads_back_to_the_last_flag_and_keeps_the_coins() {
    let flag = |z: f32| Checkpoint {
        pose: Pose { pos: Vec3::Z * z, ..Pose::default() },
        ..Checkpoint::default()
    };
    let coins = vec![vec3(0.0, 0.8, 2.0), vec3(3.0, 0.8, 2.0), vec3(0.0, 0.8, 9.0)];
    let mut stage =
        Stage::new(Level { checkpoints: vec![flag(0.0), flag(7.0)], coins, ..Level::default() });
    stage.play_until(RUN, |hero| hero.feet().y < -5.0);
    stage.play(STILL, 1.5);
    assert!(stage.feet().distance(Vec3::Z * 7.0) < 0.1);
    assert_eq!(stage.world.progress.coins, [0, 2].into());
    assert_eq!(stage.events.iter().filter(|it| matches!(it, Event::Coin(_))).count(), 2);
}

#[test]
fn the_camera_stays_in_front_of_a_wall_and_goes_back_out_without_it() {
    let mut stage = Stage::new(Level::default());
    stage.boxes.push(block(vec3(-9.0, 0.0, -3.0), vec3(9.0, 9.0, -2.0)));
    for _ in 0..600 {
        stage.step(Wish { look: vec2(0.03, 0.0), ..STILL });
        assert!(stage.world.camera.eye.z > -1.85, "{}", stage.world.camera.eye);
    }
    stage.boxes.pop();
    stage.play(STILL, 2.0);
    assert!(stage.world.camera.eye.distance(stage.feet()) > 6.5);
}
