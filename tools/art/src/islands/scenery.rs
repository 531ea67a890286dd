//! Dresses a course that has been laid: ground, paths, plants, water, clouds and far islands.

use std::f32::consts::TAU;

use glam::{Quat, Vec3, vec3};
use kineo_core::{Color, Rng};
use serde_json::{Value, json};

use super::builder::{Builder, Clearing, facing};
use super::palette::mix;
use super::plants;
use super::terrain::Isle;
use crate::gltf::{Material, Node};
use crate::noise::{ramp, smooth};
use crate::shape::{Shape, around};

/// A place, a turn about y and a scale.
type Placing = (Vec3, Quat, f32);

pub fn finish(mut level: Builder) -> Vec<u8> {
    let mut rng = Rng::new(5);
    let isles = level.isles.clone();
    for isle in &isles {
        dress(&mut level, isle, &mut rng);
    }
    backdrop(&mut level, &isles, &mut rng);
    level.gltf.glb()
}

fn nearest(clearings: &[Clearing], pos: Vec3) -> f32 {
    clearings.iter().map(|it| it.distance(pos)).fold(f32::MAX, f32::min)
}

/// Many copies of a mesh in one node, which nothing collides with.
fn strew(level: &mut Builder, kind: &str, mesh: Option<usize>, instances: Vec<Placing>) {
    if !instances.is_empty() {
        let extras = Some(json!({"solid": false}));
        level.add(kind, Node { mesh, instances, extras, ..Node::default() });
    }
}

/// Somewhere on the island, at least this share of the way out.
fn somewhere(isle: &Isle, inner: f32, rng: &mut Rng) -> Placing {
    let turns = rng.next_f32();
    let out = rng.range(inner * inner..1.0).sqrt() * (isle.reach(turns) - 0.55);
    let pos = isle.ground(isle.middle + around(turns) * out);
    (pos, facing(rng.next_f32()), rng.range(0.75..1.25))
}

/// Up to `count` places that are `room` from the path, and `apart` from all else.
fn plant(
    level: &mut Builder,
    isle: &Isle,
    count: f32,
    [room, apart]: [f32; 2],
    rng: &mut Rng,
) -> Vec<Placing> {
    let mut places = Vec::new();
    for _ in 0..count as u32 * 12 {
        let place = somewhere(isle, 0.5, rng);
        let free =
            nearest(&level.paths, place.0) > room && nearest(&level.clearings, place.0) > apart;
        if free && places.len() < count as usize {
            level.clear(place.0, place.0, apart);
            places.push(place);
        }
    }
    places
}

fn dress(level: &mut Builder, isle: &Isle, rng: &mut Rng) {
    let (season, area) = (isle.season, isle.radius * isle.radius);
    let trees = plant(level, isle, area / 15.0, [3.0, 1.5], rng);
    for (at, &(pos, rot, scale)) in trees.iter().enumerate() {
        let seed = at as u64 % 2;
        let mesh = level.mesh(&format!("{season:?} tree {seed}"), || plants::tree(season, seed));
        level.add(
            "Tree",
            Node { mesh, pos, rot, scale: Some(Vec3::splat(scale)), ..Node::default() },
        );
    }
    for (at, (pos, rot, scale)) in
        plant(level, isle, area / 28.0, [2.0, 0.7], rng).into_iter().enumerate()
    {
        let mesh = level.mesh(&format!("Rock {}", at % 2), || plants::rock(at as u64 % 2));
        level.add(
            "Rock",
            Node { mesh, pos, rot, scale: Some(Vec3::splat(scale * 0.9)), ..Node::default() },
        );
    }
    let bushes = plant(level, isle, area / 12.0 + 0.4, [1.2, 0.35], rng);
    let mesh = level.mesh(&format!("{season:?} bush"), || plants::bush(season));
    strew(level, "Bushes", mesh, bushes);

    let wide = isle.radius > 5.0;
    let open = |level: &Builder, pos: Vec3| {
        (!wide || nearest(&level.paths, pos) > 0.1) && nearest(&level.clearings, pos) > -1.3
    };
    // Grass and flowers grow in drifts.
    let mut drifts = |level: &Builder, tries: f32, layer: f32, above: f32| -> Vec<Placing> {
        let places = (0..tries as u32).map(|_| somewhere(isle, 0.0, rng));
        places.filter(|it| smooth(it.0.with_y(layer) * 0.45) > above && open(level, it.0)).collect()
    };
    let (tufts, mesh) = (drifts(level, area * 4.5 + 25.0, 0.0, 0.4), format!("{season:?} tuft"));
    let mesh = level.mesh(&mesh, || plants::tuft(season));
    strew(level, "Grass", mesh, tufts);
    for (at, petals) in season.petals().into_iter().enumerate() {
        let places = drifts(level, area * 0.8 + 5.0, 20.0 * (at + 1) as f32, 0.64);
        let mesh = level.mesh(&format!("Flowers {petals}"), || plants::flowers(season, petals));
        strew(level, "Flowers", mesh, places);
    }
    if wide {
        pave(level, isle, rng);
    }

    // The path is worn pale, and it is dim under trees even with shadows off.
    let shape = isle.shape(|at, green| {
        let worn = if wide { ramp(0.9, -0.9, nearest(&level.paths, at)) } else { 0.0 };
        let shade = trees.iter().map(|it| ramp(3.0, 0.3, it.0.distance(at))).fold(0.0, f32::max);
        green.lerp(Color::hex(0xd6c585), worn * 0.7) * (1.0 - 0.35 * shade)
    });
    let mesh = level.mesh(&format!("Island {}", isle.seed), || shape);
    level.add("Island", Node { mesh, pos: isle.middle, ..Node::default() });
}

fn pave(level: &mut Builder, isle: &Isle, rng: &mut Rng) {
    let middle = isle.at(0.0, 0.0);
    let mut stones = Vec::new();
    for path in level.paths.iter().filter(|path| path.ends.contains(&middle)) {
        let [from, to] = path.ends;
        let count = (from.distance(to) / 0.95) as u32;
        for at in 0..count {
            let aside = (to - from).cross(Vec3::Y).normalize() * [0.3, -0.3][at as usize % 2];
            let pos = isle.ground(
                from.lerp(to, (at as f32 + 0.5) / count as f32) + aside * rng.range(0.5..1.3),
            );
            let slope = |by: Vec3| isle.ground(pos + by * 0.3) - isle.ground(pos - by * 0.3);
            let tilt =
                Quat::from_rotation_arc(Vec3::Y, slope(Vec3::Z).cross(slope(Vec3::X)).normalize());
            stones.push((pos, tilt * facing(rng.next_f32()), rng.range(0.75..1.15)));
        }
    }
    let mesh = level.mesh("Flagstone", plants::flagstone);
    strew(level, "Path", mesh, stones);
}

/// A pool whose stream falls off the island, in this direction as for [`Builder::leave`].
pub fn pond(level: &mut Builder, isle: &Isle, middle: Vec3, degrees: f32) {
    let turns = isle.heading + degrees / 360.0;
    let lip = isle.edge(turns, 0.0);
    let (along, out) = ((lip - middle).with_y(0.0), around(turns));
    let across = along.normalize().cross(Vec3::Y);
    let afloat = |pos: Vec3| isle.ground(pos) + Vec3::Y * 0.07;
    let blue = |depth: f32| mix([0xb5f0f0, 0x35b4e0], depth);

    let ring = |radius: f32| {
        (0..16).map(|at| afloat(middle + around(at as f32 / 16.0) * radius)).collect()
    };
    let pool = Shape::loft(&[ring(2.1), ring(1.6), ring(0.8), ring(0.0)]);
    let pool = pool.shaded(|at| blue(ramp(2.2, 0.9, at.distance(middle))));
    // A flat tube, from the foot of the fall up to the pool.
    let section = |pos: Vec3, width: f32, thick: Vec3| {
        vec![pos - across * width, pos + thick, pos + across * width, pos - thick]
    };
    let falling = [16.0, 11.0, 7.0, 4.0, 2.0, 0.8, 0.15].map(|drop: f32| {
        let pos = lip + out * (0.25 + 0.6 * drop.sqrt()) - Vec3::Y * drop;
        section(pos, 0.7 + drop * 0.05, out * (0.05 + drop * 0.03))
    });
    let flowing = (0..=5).map(|at| {
        let pos = lip - (along - along.normalize() * 1.7) * (at as f32 / 5.0);
        section(afloat(pos), 0.7, Vec3::Y * 0.02)
    });
    let stream = Shape::loft(&falling.into_iter().chain(flowing).collect::<Vec<_>>());
    let stream = stream.shaded(|at| {
        let drop = lip.y - at.y;
        blue(0.6).lerp(Color::WHITE, ramp(1.0, 14.0, drop)).with_alpha(ramp(16.0, 6.0, drop))
    });
    let water = (pool + stream).with_corners(|it| it.normal = Vec3::Y);
    let mesh = Some(level.gltf.mesh(&[(water, Material::new(0.0, 0.3))]));
    level.add("Water", Node { mesh, extras: Some(json!({"solid": false})), ..Node::default() });
    level.mark("Waterfall", lip + out * 0.5, Value::Null);

    let mut rng = Rng::new(isle.seed as u64);
    let shore = (0..22).map(|at| middle + around(at as f32 / 22.0) * 2.2);
    let shore = shore.filter(|it| (*it - middle).normalize().dot(along.normalize()) < 0.93);
    let pebbles = ((along.length() - 2.2) / 0.55) as u32;
    let banks = (0..pebbles * 2).map(|at| {
        lip - along.normalize() * (0.25 + 0.55 * (at / 2) as f32)
            + across * [0.85, -0.85][at as usize % 2]
    });
    let stones = shore
        .chain(banks)
        .map(|it| (isle.ground(it), facing(rng.next_f32()), rng.range(0.22..0.38)));
    let (stones, mesh) = (stones.collect(), level.mesh("Rock 0", || plants::rock(0)));
    strew(level, "Pebbles", mesh, stones);
    level.clear(middle, middle, 3.5);
    level.clear(middle, lip, 2.2);
}

/// Clouds and copies of the islands, well clear of the course.
fn backdrop(level: &mut Builder, isles: &[Isle], rng: &mut Rng) {
    let beside = |rng: &mut Rng, distance: std::ops::Range<f32>, height: std::ops::Range<f32>| loop {
        let from = isles[rng.below(isles.len())].middle;
        let pos = from + around(rng.next_f32()) * rng.range(distance.clone());
        if isles.iter().all(|it| (it.middle - pos).with_y(0.0).length() >= distance.start) {
            return pos + Vec3::Y * rng.range(height);
        }
    };
    for seed in 0..3 {
        let mesh = Some(level.gltf.mesh(&[(plants::cloud(seed), Material::UNLIT)]));
        let cloud = |at: u32| {
            let (pos, size) = match at % 3 {
                0 => (beside(rng, 5.0..30.0, -34.0..-22.0), 1.2..2.2),
                1 => (beside(rng, 26.0..60.0, -16.0..0.0), 0.8..1.8),
                _ => (beside(rng, 50.0..110.0, -20.0..26.0), 1.6..3.2),
            };
            (pos, facing(rng.next_f32()), rng.range(size))
        };
        let clouds = (0..18).map(cloud).collect();
        strew(level, "Clouds", mesh, clouds);
    }
    let large: Vec<&Isle> = isles.iter().filter(|it| it.radius > 6.0).collect();
    for at in 0..22 {
        // To the left and the right by turns, all along the course and past both of its ends.
        let along = at as f32 / 21.0 * 1.5 - 0.25;
        let aside = [-1.0, 1.0][at % 2] * rng.range(70.0..150.0);
        let on_course = isles[0].middle.lerp(isles[isles.len() - 1].middle, along);
        let (isle, pos) =
            (large[at % large.len()], on_course + vec3(aside, rng.range(-14.0..16.0), 0.0));
        let (rot, scale) = (Quat::from_rotation_y(rng.range(0.0..TAU)), rng.range(0.5..1.1));
        let mesh = level.mesh(&format!("Island {}", isle.seed), Shape::default);
        strew(level, "Distant", mesh, vec![(pos, rot, scale)]);
        let trees = (0..(isle.radius * scale * 0.7) as u32).map(|_| {
            let (on_isle, turn, size) = somewhere(isle, 0.0, rng);
            (pos + rot * (on_isle - isle.middle) * vec3(0.9, 1.0, 0.9) * scale, turn, size)
        });
        let (trees, name) = (trees.collect(), format!("{:?} tree 0", isle.season));
        let mesh = level.mesh(&name, || plants::tree(isle.season, 0));
        strew(level, "Distant", mesh, trees);
    }
}
