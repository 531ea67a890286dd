//! Characters, and agents, that cross a room both ways, as ordinary games.

use kineo::prelude::*;
use kineo::testing::Harness;
use kineo_bench_shared::placement::STEP_HZ;
use kineo_bench_shared::timing::Result;
use kineo_bench_shared::worlds::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::play;

fn room(config: &Config) -> (TileMap, impl Iterator<Item = (u64, Vec2, Vec2)>) {
    let room = Room::new(config.args()[0].parse().expect("a count"));
    let tileset = Tileset::image(Image::WHITE, (16, 16)).with_solid([0]);
    let mut map = TileMap::new(tileset, Vec2::splat(TILE));
    room.blocks().for_each(|[first, last]| map.fill(first.into(), last.into(), 0));
    (map, (1..).zip(room.walkers()).map(|(id, (pos, way))| (id, pos.into(), way.into())))
}

#[derive(Clone, Serialize, Deserialize)]
struct Characters {
    map: TileMap,
    walkers: Vec<(Character2d, Vec2)>,
}

impl Game for Characters {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_step_hz(STEP_HZ)
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        let (map, walkers) = room(config);
        let walkers = walkers.map(|(id, pos, way)| {
            let walker = Character2d::new(id, Shape2d::circle(WALKER_RADIUS));
            (walker.with_top_down(true).with_pos(pos), way)
        });
        (Characters { map, walkers: walkers.collect() }, vec![])
    }

    fn step(&mut self, _: &Input, results: &QueryResults, dt: f32) -> Vec<Command> {
        for (walker, way) in &mut self.walkers {
            walker.velocity = *way * WALKER_SPEED;
            results.colliders().move_and_slide_2d(walker, dt);
        }
        vec![]
    }

    fn view(&self) -> Scene {
        Scene::default()
            .with(Collider2d::new("walls", Shape2d::tiles(&self.map)))
            .with_all(self.walkers.iter().map(|(walker, _)| walker.collider()))
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Agents {
    grid: NavGrid,
    crowd: Crowd2d,
    ways: Vec<Vec2>,
}

impl Game for Agents {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_step_hz(STEP_HZ)
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        let (map, walkers) = room(config);
        let agents = walkers.map(|(id, pos, way)| {
            (Agent2d::new(id, pos).with_radius(WALKER_RADIUS).with_speed(WALKER_SPEED), way)
        });
        let (agents, ways): (Vec<_>, _) = agents.unzip();
        let crowd = agents.into_iter().collect();
        (Agents { grid: NavGrid::from_tiles(&map), crowd, ways }, vec![])
    }

    fn step(&mut self, _: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        self.crowd.agents_mut().zip(&self.ways).for_each(|(agent, way)| agent.steer(*way));
        self.crowd.step_on_grid(&self.grid, dt);
        vec![]
    }

    fn view(&self) -> Scene {
        Scene::default()
    }
}

fn cross<G: Game>(count: usize, places: impl Fn(&G) -> Vec<Vec2>) -> Result<Value> {
    let mut game = Harness::new(Config::default().with_args([count.to_string()]));
    let ms = play(&mut game, STEPS)?;
    let progress = Room::new(count).progress(places(game.model()).into_iter().map(Vec2::into));
    Ok(json!({ "ms": ms, "outcome": progress }))
}

pub fn characters(count: usize) -> Result<Value> {
    cross(count, |game: &Characters| game.walkers.iter().map(|(it, _)| it.pos).collect())
}

pub fn agents(count: usize) -> Result<Value> {
    cross(count, |game: &Agents| game.crowd.agents().map(Agent2d::pos).collect())
}
