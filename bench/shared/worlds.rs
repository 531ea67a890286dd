//! What the jobs `pile` and `horde` hold. Every program that they compare compiles this file.

use std::array::from_fn;

use crate::placement::{STEP_HZ, jitter};

pub const DT: f32 = 1.0 / STEP_HZ as f32;

/// The steps that are timed. In these five seconds a pile falls and settles.
pub const STEPS: u32 = 300;

pub const BOX_SIDE: f32 = 0.8;
pub const BALL_RADIUS: f32 = 0.4;
pub const CAPSULE_RADIUS: f32 = 0.25;
/// From tip to tip.
pub const CAPSULE_HEIGHT: f32 = 1.0;
pub const FRICTION: f32 = 0.5;
/// Without it, the balls would never stop.
pub const SPIN_DAMPING: f32 = 2.0;
pub const SUBSTEPS: u32 = 4;

const LAYERS: usize = 10;
const SPACING: f32 = 1.2;

#[derive(Clone, Copy)]
pub enum Solid {
    Box,
    Ball,
    Capsule,
}

fn columns(count: usize) -> usize {
    (count as f32 / LAYERS as f32).sqrt().ceil() as usize
}

/// The bodies of a pile, each of mass 1, in ten layers above the level.
pub fn bodies(count: usize) -> impl Iterator<Item = (Solid, [f32; 3])> {
    let side = columns(count);
    (0..count).map(move |at| {
        let across = |column: usize| (column as f32 - (side - 1) as f32 / 2.0) * SPACING;
        let height = 2.0 + (at / side / side) as f32 * SPACING;
        let (pos, off) = ([across(at % side), height, across(at / side % side)], jitter(at));
        let solid = [Solid::Box, Solid::Ball, Solid::Capsule][at % 3];
        (solid, from_fn(|axis| pos[axis] + off[axis] * 0.09))
    })
}

/// The vertices and triangles of a basin with an uneven floor, a little wider than the pile.
pub fn basin(count: usize) -> (Vec<[f32; 3]>, Vec<[u32; 3]>) {
    let floor = (columns(count) as f32 * SPACING / 2.0).ceil();
    let half = floor as u32 + 8;
    let side = half * 2 + 1;
    let vertices = (0..side * side).map(|at| {
        let [x, z] = [at % side, at / side].map(|it| it as f32 - half as f32);
        let wall = (x.abs().max(z.abs()) - floor).max(0.0) * 1.5;
        [x, wall + jitter(at as usize)[1] * 0.1, z]
    });
    let cells = (0..side * (side - 1)).filter(|at| at % side < side - 1);
    let triangles =
        cells.flat_map(|at| [[at, at + side, at + 1], [at + 1, at + side, at + side + 1]]);
    (vertices.collect(), triangles.collect())
}

pub const TILE: f32 = 16.0;
pub const WALKER_RADIUS: f32 = 5.0;
pub const WALKER_SPEED: f32 = 60.0;

/// A walled room of tiles, with a pillar of 2 × 2 in every 8 × 8, and about four tiles for each walker.
pub struct Room {
    pub size: [i32; 2],
    count: usize,
}

impl Room {
    pub fn new(count: usize) -> Room {
        let rows = ((count as f32 * 2.0).sqrt() / 8.0).ceil() as i32 * 8;
        Room { size: [rows * 2, rows], count }
    }

    /// The solid blocks, each as its first cell and its last.
    pub fn blocks(&self) -> impl Iterator<Item = [[i32; 2]; 2]> {
        let [right, top] = self.size.map(|it| it - 1);
        let pillars = (3..top)
            .step_by(8)
            .flat_map(move |y| (3..right).step_by(8).map(move |x| [[x, y], [x + 1, y + 1]]));
        let rows = [0, top].map(|y| [[0, y], [right, y]]);
        let columns = [0, right].map(|x| [[x, 1], [x, top - 1]]);
        pillars.chain(rows).chain(columns)
    }

    /// Each walker's place and direction. They are spread evenly, and every other one goes left.
    pub fn walkers(&self) -> Vec<([f32; 2], [f32; 2])> {
        let [width, height] = self.size;
        let cells = (1..height - 1).flat_map(|y| (1..width - 1).map(move |x| [x, y]));
        let free = Vec::from_iter(cells.filter(|it| !it.iter().all(|at| matches!(at % 8, 3 | 4))));
        let walkers = (0..self.count).map(|at| {
            let (cell, off) = (free[at * free.len() / self.count], jitter(at));
            let (up, along) = (off[2] * 0.5, (1.0 - off[2] * off[2] * 0.25).sqrt());
            let pos = from_fn(|axis| (cell[axis] as f32 + 0.5) * TILE + off[axis] * 2.0);
            (pos, [if at % 2 == 0 { along } else { -along }, up])
        });
        walkers.collect()
    }

    /// How far the walkers at these places have got along their directions, on average.
    pub fn progress(&self, places: impl Iterator<Item = [f32; 2]>) -> f32 {
        let gains = self
            .walkers()
            .into_iter()
            .zip(places)
            .map(|((from, way), to)| (to[0] - from[0]) * way[0] + (to[1] - from[1]) * way[1]);
        gains.sum::<f32>() / self.count as f32
    }
}
