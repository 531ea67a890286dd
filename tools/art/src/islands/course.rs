//! The level, from the cottage to the lighthouse. It zigzags towards −z, so that all of it can be
//! seen from its start. A running jump clears 4.4 on the level, and rises 2.1.

use glam::Vec3;
use serde_json::{Value, json};

use super::builder::{Builder, facing};
use super::buildings::{self, HUB, LAMP};
use super::palette::Season;
use super::scenery;
use super::terrain::Isle;
use crate::gltf::Node;

pub fn glb() -> Vec<u8> {
    let mut level = Builder::new(0.5);
    for part in [home, meadow, mill, orchard, ruins, crossing, pines, summit] {
        part(&mut level);
    }
    scenery::finish(level)
}

/// Coins along the ground, between two points given as for [`Isle::at`].
fn trail(level: &mut Builder, isle: &Isle, from: (f32, f32), to: (f32, f32), count: u32) {
    let (from, to) = (isle.at(from.0, from.1), isle.at(to.0, to.1));
    level.clear(from, to, 0.6);
    for at in 0..count {
        let pos = isle.ground(from.lerp(to, at as f32 / (count - 1) as f32));
        level.mark("Coin", pos + Vec3::Y * 0.8, Value::Null);
    }
}

fn gem(level: &mut Builder, ground: Vec3) {
    level.mark("Gem", ground + Vec3::Y * 1.1, Value::Null);
    level.clear(ground, ground, 1.2);
}

fn fence(level: &mut Builder, isle: &Isle, from_degrees: f32, lengths: u32) {
    for at in 0..lengths {
        let turns = isle.heading + from_degrees / 360.0 + at as f32 * 0.3 / isle.radius;
        level.build("Fence", buildings::fence, isle.edge(turns, 0.9), turns + 0.5, 0.9);
    }
}

fn home(level: &mut Builder) {
    let home = level.isle(0.0, 0.0, 11.5, 0.0);
    level.mark("Checkpoint", home.at(0.0, -1.5), json!({"name": "Home"}));
    level.hint(home.at(-2.0, 2.6), "moving");
    level.build("Cottage", buildings::cottage, home.at(-6.6, 2.0), 0.16, 3.8);
    let (pos, rot) = (home.at(4.3, 7.6), facing(home.heading + 0.06));
    level.add("Title", Node { pos, rot, ..Node::default() });
    // Nothing may shade the fox there, or hide it from either camera.
    level.clear(home.at(4.4, 3.0), home.at(1.0, 9.0), 1.2);
    level.clear(pos, home.at(7.0, 5.0), 1.6);
    level.clear(pos, home.at(-4.0, 8.0), 1.6);
    level.clear(home.at(0.0, 0.0), home.at(0.0, -9.0), 2.5);
    scenery::pond(level, &home, home.at(5.6, 0.0), -80.0);
    fence(level, &home, -14.0, 6);
    fence(level, &home, 150.0, 7);
    trail(level, &home, (1.2, 2.2), (4.0, 7.0), 4);
    level.leave(&home, -30.0);
    level.bridge(8.0);
}

fn meadow(level: &mut Builder) {
    let meadow = level.isle(0.0, 0.0, 9.0, 1.2);
    level.hint(meadow.at(-2.0, -6.0), "slimes");
    level.patrol("Slime", meadow.at(-3.5, -1.5), meadow.at(3.5, -1.5), 4.0);
    level.detour(&meadow, -85.0, |level| {
        level.hop(2.0, 0.5, 1.9, -25.0);
        level.hop(2.2, 0.9, 1.8, 30.0);
        let end = level.isle(2.4, 0.9, 2.6, 0.0);
        gem(level, end.at(0.0, 0.0));
    });
    level.leave(&meadow, 55.0);
    level.hint(meadow.edge(level.heading + 0.055, 3.0), "jumping");
    level.hop(1.6, 0.0, 2.6, 20.0);
    level.hop(2.0, 0.6, 2.3, 15.0);
    level.hop(2.2, 0.7, 2.2, -10.0);
}

fn mill(level: &mut Builder) {
    let hill = level.isle(2.0, 0.3, 12.5, 3.2);
    level.checkpoint(&hill, "Windmill Hill");
    let (foot, turns) = (hill.at(-5.2, 5.6), hill.heading + 0.4);
    level.build("Windmill", buildings::windmill, foot, turns, 5.5);
    let (pos, rot) = (foot + facing(turns) * HUB, facing(turns));
    level.add("Sails", Node { pos, rot, ..Node::default() });
    level.patrol("Slime", hill.at(3.5, -4.5), hill.at(-3.5, -4.5), 3.5);
    level.patrol("Slime", hill.at(-1.0, 4.0), hill.at(5.0, -1.0), 4.2);
    trail(level, &hill, (0.0, -6.5), (0.0, -0.5), 4);
    trail(level, &hill, (-4.0, -2.5), (-7.0, -3.5), 3);
    let spring = hill.at(-8.5, -3.8);
    level.mark("Spring", spring, Value::Null);
    level.clear(spring, spring, 3.5);
    level.coins(spring + Vec3::Y * 2.0, spring + Vec3::Y * 6.0, 3, 0.0);
    gem(level, spring + Vec3::Y * 6.8);
    level.leave(&hill, -62.0);
    level.hint(hill.edge(level.heading + 0.035, 2.5), "rafts");
    level.raft(13.0, 0.0, 3.4, false);
}

fn orchard(level: &mut Builder) {
    level.season = Season::Spring;
    let orchard = level.isle(1.0, 0.0, 11.0, 0.8);
    level.checkpoint(&orchard, "Blossom Falls");
    scenery::pond(level, &orchard, orchard.at(-4.8, -2.5), 130.0);
    level.patrol("Slime", orchard.at(0.0, 4.0), orchard.at(4.5, -1.5), 3.2);
    level.patrol("Bee", orchard.at(-1.5, -3.5) + Vec3::Y, orchard.at(5.0, -4.5) + Vec3::Y, 3.0);
    trail(level, &orchard, (1.6, 1.6), (5.6, 5.6), 4);
    level.detour(&orchard, 45.0, |level| {
        level.slab(1.5, 0.3, 20.0);
        level.slab(1.6, 0.5, 20.0);
        let end = level.isle(1.6, 0.4, 2.8, 0.0);
        gem(level, end.at(0.0, 0.0));
    });
    level.leave(&orchard, -45.0);
    level.hint(orchard.edge(level.heading + 0.04, 2.5), "springs");
    level.spring(1.8, 0.0, -10.0);

    let upper = level.isle(1.5, 5.0, 6.5, 0.0);
    level.patrol("Bee", upper.at(-3.0, 0.5) + Vec3::Y, upper.at(3.0, 0.5) + Vec3::Y, 2.4);
    level.leave(&upper, -10.0);
    level.hint(upper.edge(level.heading - 0.07, 2.0), "slabs");
    for degrees in [20.0, -25.0, 30.0, 10.0] {
        level.slab(1.6, 0.3, degrees);
    }
}

fn ruins(level: &mut Builder) {
    level.season = Season::Autumn;
    let ruins = level.isle(1.6, 0.2, 13.0, 0.0);
    level.checkpoint(&ruins, "Amber Ruins");
    level.hint(ruins.at(-2.0, -9.5), "urchins");
    level.build("Arch", buildings::arch, ruins.at(0.0, -6.5), ruins.heading, 3.5);
    level.build("Wall", buildings::wall, ruins.at(-5.9, -6.5), ruins.heading, 3.0);
    level.build("Wall", buildings::wall, ruins.at(5.9, -6.5), ruins.heading + 0.5, 3.0);
    level.patrol("Urchin", ruins.at(-4.5, -3.2), ruins.at(4.5, -3.2), 2.4);
    level.patrol("Urchin", ruins.at(0.5, 7.0), ruins.at(-6.5, 0.0), 2.6);
    trail(level, &ruins, (0.0, -7.5), (0.0, -1.0), 4);
    for (at, (right, ahead)) in
        [(6.2, -1.5), (8.0, 1.5), (6.6, 4.8), (3.6, 6.6)].into_iter().enumerate()
    {
        let (pos, height) = (ruins.at(right, ahead), 1.3 * (at + 1) as f32);
        let mesh = level.mesh(&format!("Column {at}"), || buildings::column(0.95, height));
        level.add("Column", Node { mesh, pos, rot: facing(ruins.heading), ..Node::default() });
        level.clear(pos, pos + Vec3::Y * height, 2.2);
        match at {
            3 => gem(level, pos + Vec3::Y * height),
            _ => level.coins(pos + Vec3::Y * height, pos + Vec3::Y * height, 1, 0.0),
        }
    }
    level.leave(&ruins, 50.0);
    level.stairs();

    let court = level.isle(0.0, 0.0, 5.5, 0.0);
    level.patrol("Slime", court.at(-2.8, 0.0), court.at(2.8, 0.0), 2.6);
    level.leave(&court, -40.0);
    level.slab(1.6, 0.0, -20.0);
    level.slab(1.7, -0.5, 25.0);
    level.hop(2.0, 0.3, 2.2, 25.0);
}

fn crossing(level: &mut Builder) {
    let grove = level.isle(2.2, 0.3, 7.0, 0.0);
    level.checkpoint(&grove, "Bumble Crossing");
    level.patrol("Bee", grove.at(3.0, 1.0) + Vec3::Y, grove.at(-3.5, -0.5) + Vec3::Y, 2.2);
    level.leave(&grove, 55.0);
    let foot = level.ahead(0.0, 0.0);
    level.bridge(8.0);
    level.patrol("Slime", foot.lerp(level.pos, 0.9), foot.lerp(level.pos, 0.15), 2.6);
    let perch = level.isle(0.0, 0.0, 3.8, 0.0);
    level.leave(&perch, 25.0);
    level.hop(2.3, 0.5, 2.0, -20.0);
    level.hop(2.4, 0.5, 1.8, -20.0);
    level.hop(2.4, 0.3, 2.4, 0.0);
    level.raft(1.0, 5.0, 2.6, false);
}

fn pines(level: &mut Builder) {
    level.season = Season::Highland;
    let wood = level.isle(1.0, 0.0, 10.0, 1.8);
    level.checkpoint(&wood, "Whispering Pines");
    level.patrol("Bee", wood.at(3.5, -2.5) + Vec3::Y, wood.at(-3.5, -2.5) + Vec3::Y, 2.2);
    level.patrol("Urchin", wood.at(-1.5, 4.5), wood.at(4.5, 1.0), 2.2);
    scenery::pond(level, &wood, wood.at(-4.8, 1.5), 75.0);
    trail(level, &wood, (0.0, -4.5), (0.0, 0.0), 3);
    level.detour(&wood, -100.0, |level| {
        level.spring(2.0, 0.0, 0.0);
        let end = level.isle(1.5, 5.0, 2.6, 0.0);
        gem(level, end.at(0.0, 0.0));
    });
    level.leave(&wood, -25.0);
    level.raft(8.0, 0.0, 2.8, true);
    level.heading -= 0.04;
    level.raft(8.0, 1.5, 2.8, false);
    let rest = level.isle(1.0, 0.0, 3.4, 0.0);
    level.leave(&rest, -45.0);
    level.slab(1.7, 0.3, -20.0);
    level.slab(1.8, 0.3, -15.0);
    level.spring(1.8, 0.0, -10.0);
}

fn summit(level: &mut Builder) {
    let lookout = level.isle(1.5, 5.0, 7.0, 0.0);
    level.checkpoint(&lookout, "The Last Climb");
    level.patrol("Slime", lookout.at(-3.0, 1.5), lookout.at(3.0, 1.5), 2.2);
    level.leave(&lookout, 15.0);
    level.hop(2.4, 0.7, 1.9, 20.0);
    level.hop(2.4, 0.7, 3.2, 15.0);
    level.stairs();

    level.season = Season::Summer;
    let summit = level.isle(0.0, 0.0, 12.0, 1.2);
    let foot = summit.at(0.0, 6.0);
    level.build("Lighthouse", buildings::lighthouse, foot, summit.heading + 0.5, 5.5);
    level.mark("Lamp", foot + Vec3::Y * LAMP, Value::Null);
    trail(level, &summit, (0.0, -9.5), (0.0, -6.5), 3);
    let goal = summit.at(0.0, -4.0);
    level.mark("Goal", goal + Vec3::Y * 1.3, Value::Null);
    level.clear(foot, summit.at(0.0, -11.0), 3.0);
    level.clear(goal, goal + Vec3::X * 5.0 + Vec3::Z * 4.0, 2.5);
    level.waypoint(goal, Value::Null);
}
