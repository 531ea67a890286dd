//! The rules: one flag is out at a time, and the first car to take enough of them wins.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::arena::FLAGS;
use crate::car::{self, Car, Controls};
use crate::driver::Driver;
use crate::props;

/// The flags that win a race.
pub const FLAGS_TO_WIN: u32 = 5;
pub const FLAG_RADIUS: f32 = 2.5;
const COUNTDOWN: f32 = 3.0;
/// A knock with less impulse than this is not worth a sound.
const QUIETEST: f32 = 60.0;

/// What a step tells of. A car is named by its index.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// The seconds that are left until the start.
    Count(u32),
    /// Where two things met, and with what impulse.
    Knock(Vec3, f32),
}

/// One race.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Race {
    /// The cars' bodies and the props.
    pub physics: Physics,
    /// A player has the car of their own index.
    pub cars: [Car; 4],
    /// Each drives its car while no player does.
    drivers: [Driver; 4],
    /// Seconds since the start. It stops at the finish.
    pub time: f32,
    /// The car that has won.
    pub winner: Option<usize>,
}

impl Race {
    /// A race before its start, whose fastest rival has this top speed.
    pub fn new(pace: f32) -> Race {
        let mut physics = Physics::default();
        for (index, x) in [2.0, -2.0, 6.0, -6.0].into_iter().enumerate() {
            physics.insert(car::body(index, vec3(x, 0.0, -31.0)));
        }
        props::place(&mut physics);
        let drivers = [0.8, 0.8, 0.9, 1.0].map(|share| Driver::new(pace * share));
        Race { physics, cars: Default::default(), drivers, time: -COUNTDOWN, winner: None }
    }

    /// A car's body.
    pub fn body(&self, index: usize) -> &RigidBody {
        self.physics.body(car::id(index)).expect("no car is ever removed")
    }

    /// The id and the place of the flag that is out.
    pub fn flag(&self) -> (Id, Vec3) {
        let taken: u32 = self.cars.iter().map(|car| car.flags).sum();
        (Id::new("flag", taken), FLAGS[taken as usize % FLAGS.len()])
    }

    /// Whether it has begun, and nobody has won yet.
    pub fn is_on(&self) -> bool {
        self.time > 0.0 && self.winner.is_none()
    }

    /// The Colliders of all that it has.
    pub(crate) fn nodes(&self) -> Vec<Node> {
        let (id, pos) = self.flag();
        let flag =
            Collider::new(id, Shape::cylinder(FLAG_RADIUS, 3.0)).with_pos(pos + Vec3::Y * 1.5);
        [self.physics.nodes(), vec![flag.with_sensor(true).into()]].concat()
    }

    pub(crate) fn step(
        &mut self,
        players: [Option<Controls>; 4],
        roads: &NavMesh,
        colliders: &Colliders,
        dt: f32,
    ) -> Vec<Event> {
        let mut events = Vec::new();
        if self.winner.is_none() {
            let before = self.time;
            self.time += dt;
            if before < 0.0 && (before == -COUNTDOWN || self.time.floor() > before.floor()) {
                events.push(Event::Count(-self.time.floor() as u32));
            }
        }
        self.drive(players, roads, dt);
        self.physics.step(colliders, dt);

        let knocks = self.physics.began().into_iter().filter(|it| it.impulse > QUIETEST);
        let loudest = knocks.max_by(|a, b| a.impulse.total_cmp(&b.impulse));
        events.extend(loudest.map(|it| Event::Knock(it.point, it.impulse)));
        let (flag, _) = self.flag();
        let taker = self.physics.began().iter().find_map(|it| it.other(flag)?.index_in("car"));
        if let Some(index) = taker.map(|it| it as usize).filter(|_| self.is_on()) {
            self.cars[index].flags += 1;
            self.winner = (self.cars[index].flags == FLAGS_TO_WIN).then_some(index);
        }
        events
    }

    fn drive(&mut self, players: [Option<Controls>; 4], roads: &NavMesh, dt: f32) {
        let (is_on, (_, goal)) = (self.is_on(), self.flag());
        for (index, car) in self.cars.iter_mut().enumerate() {
            let Some(body) = self.physics.body_mut(car::id(index)) else { continue };
            let controls = match players[index] {
                _ if !is_on => Controls::STOP,
                Some(controls) => controls.within_reach(),
                None => self.drivers[index].step(body, goal, roads, dt),
            };
            car.drive(body, controls, dt);
            if car.jumped {
                car.rescue(body, roads);
            }
        }
    }
}
