//! Characters that are crushed.

use kineo_core::Id;

use super::heroes::{Hero, KINDS, Kind};
use super::*;

#[derive(Clone, Copy, Debug)]
struct Press {
    kind: Kind,
    id: Id,
    /// The way that it pushes, along an axis.
    way: Vec3,
    /// Half of its size across that.
    half: f32,
    speed: f32,
    /// Whether its Collider has a velocity, rather than only another place in each Scene.
    is_announced: bool,
}

impl Press {
    /// A plate 0.1 thick whose front is `face` along `way` from `middle`.
    fn plate(&self, middle: Vec3, way: Vec3, face: f32, half: f32, speed: f32) -> Node {
        let (pos, half) =
            (middle + way * (face - 0.05), way.abs() * 0.05 + (1.0 - way.abs()) * half);
        self.kind.block(self.id, (pos - half).into(), (pos + half).into(), way * speed)
    }

    /// Closes on a hero until its front is `stop` past the hero's middle, waits, and opens. With
    /// `paired` the far side closes in too.
    fn check(&self, stop: f32, paired: bool) {
        let Press { kind, way, .. } = *self;
        let middle = Vec3::Y * (kind.size().y * 0.5 + 0.004);
        let reach = kind.size().extend(0.8).dot(way.abs()) * 0.5;
        let (mut hero, open, stop) =
            (Hero::new(kind, 9, Vec3::Y * 0.004), -reach - 0.3, stop * reach);
        let mut face = open;
        for (goal, is_crushed) in [(open, false), (stop, true), (open, false)] {
            let mut waits = 8;
            while waits > 0 {
                let by = (goal - face).clamp(-self.speed * DT, self.speed * DT);
                let speed = if self.is_announced { by / DT } else { 0.0 };
                let back = match paired {
                    true => self.plate(middle, -way, face, 9.0, speed),
                    false => self.plate(middle, -way, -reach - 0.004, 9.0, 0.0),
                };
                let floor = (way.y == 0.0).then(|| kind.floor());
                let press = self.plate(middle, way, face, self.half, speed);
                hero.step(&world([press, back].into_iter().chain(floor)), Vec3::ZERO);
                // Where the press is its ground, it rides on that.
                let slack = if paired || way.y > 0.0 { 0.31 } else { 0.02 };
                assert!(hero.pos().abs_diff_eq(middle, slack), "{self:?} {stop} {face} {hero:?}");
                face += by;
                waits -= u32::from(by.abs() < 1e-6);
            }
            assert_eq!(hero.crushed(), is_crushed, "{self:?} {stop} {hero:?}");
        }
    }
}

fn presses(ways: &[Vec3]) -> Vec<Press> {
    let mut all = Vec::new();
    for (kind, &way) in KINDS.into_iter().flat_map(|kind| ways.iter().map(move |way| (kind, way))) {
        for id in [Id::NONE, Id::from(2)] {
            for (half, speed, is_announced) in
                [(9.0, 2.0, true), (0.3, 5.0, true), (9.0, 3.0, false), (0.5, 30.0, false)]
            {
                all.push(Press { kind, id, way, half, speed, is_announced });
            }
        }
    }
    all
}

#[test]
fn a_crushed_character_stays_where_it_is_until_the_press_opens() {
    for press in presses(&[Vec3::X, Vec3::NEG_X, Vec3::NEG_Y]) {
        for stop in [-0.8, 0.0, 0.6, 1.0] {
            press.check(stop, false);
        }
    }
}

#[test]
fn a_lift_crushes_its_rider_against_the_ceiling() {
    for press in presses(&[Vec3::Y]).into_iter().filter(|it| it.is_announced) {
        press.check(0.9, false);
    }
}

#[test]
fn two_presses_that_meet_hold_a_character_between_them() {
    for press in presses(&[Vec3::X]).into_iter().filter(|it| it.speed < 9.0) {
        press.check(0.0, true);
    }
}

#[test]
fn a_press_that_goes_most_of_the_way_through_in_one_step_crushes() {
    for press in presses(&[Vec3::X, Vec3::NEG_Y]).into_iter().filter(|it| it.is_announced) {
        Press { speed: 400.0, ..press }.check(0.9, false);
    }
}

#[test]
fn a_thin_wall_pushes_a_character_ahead_of_it_at_any_speed() {
    for (kind, speed) in KINDS.into_iter().flat_map(|kind| [40.0, 90.0, 300.0].map(|it| (kind, it)))
    {
        let mut hero = Hero::new(kind, 9, Vec3::Y * 0.004);
        for count in 0..9 {
            let face = -0.5 + speed * DT * count as f32;
            let wall =
                kind.block(Id::NONE, [face - 0.05, 0.0, -9.0], [face, 4.0, 9.0], Vec3::X * speed);
            hero.step(&world([wall, kind.floor()]), Vec3::ZERO);
            about(hero.pos().x, face + speed * DT + 0.4, 0.01);
            assert!(hero.on_ground() && !hero.crushed(), "{speed} {hero:?}");
        }
    }
}

#[test]
fn one_who_is_crushed_can_crawl_out_or_be_put_elsewhere() {
    for kind in KINDS {
        let height = kind.size().y;
        let under = |y: f32| {
            let press = kind.wall([-1.0, y, -1.0], [1.0, y + 0.1, 1.0]);
            world([
                press,
                kind.wall([-9.0, -1.0, -9.0], [5.0, 0.0, 9.0]),
                kind.wall([5.0, -1.0, -9.0], [9.0, 0.0, 9.0]),
            ])
        };
        let mut hero = Hero::new(kind, 9, Vec3::Y * 0.004);
        for count in 0..=20 {
            hero.step(&under(height * (1.1 - 0.04 * count as f32)), Vec3::ZERO);
        }
        assert!(hero.crushed(), "{hero:?}");
        let mut moved = hero.clone();
        moved.put(vec3(5.0, height * 0.4, 0.0));
        moved.steps(&under(height * 0.3), Vec3::ZERO, 30);
        hero.steps(&under(height * 0.3), Vec3::X * 3.0, 120);
        for (hero, x) in [(moved, 5.0), (hero, 3.0)] {
            assert!(
                !hero.crushed() && hero.pos().abs_diff_eq(vec3(x, height * 0.5, 0.0), 0.1),
                "{hero:?}"
            );
        }
    }
}
