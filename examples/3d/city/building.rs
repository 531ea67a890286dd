//! Buildings: a few large boxes that are seen from anywhere, and many small ones for near by.

use kineo::prelude::*;

use crate::plan::{Block, PAVEMENT, Plan, middle, sides};
use crate::props::{glowing, slab, within};

const FACADE: &str = "city/facade.wgsl";
const LOT: f32 = 20.0;
const STOREY: f32 = 3.5;
const WALLS: [u32; 7] = [0xb8705a, 0xd8c0a0, 0x9a5848, 0xc8c4bc, 0xd0a068, 0x8c94a0, 0xb08878];
const TOWERS: [u32; 3] = [0x5c7088, 0x78848c, 0x9c9488];
const SIGNS: [u32; 5] = [0xff4878, 0x40d0ff, 0xffb030, 0x60ff98, 0xff5030];

pub fn shader() -> Asset {
    Asset::shader(FACADE, include_str!("facade.wgsl"))
}

/// The eight buildings around a block's yard.
pub fn ring(plan: Plan, block: Block, rng: &mut Rng, draws: &mut Vec<Draw>) {
    let district = (block.0.div_euclid(3), block.1.div_euclid(3));
    let towers = plan.rng("district", district).range(0.02..0.3);
    for side in sides(middle(block)) {
        for (along, streets) in [(0.0, 1), (LOT, 2)] {
            let faces = sides(vec3(along, 0.0, LOT)).map(|face| side.compose(face));
            let tower = rng.chance(towers);
            let storeys = if tower { 14 + rng.below(22) } else { 4 + rng.below(6) };
            let colors: &[u32] = if tower { &TOWERS } else { &WALLS };
            let building = Building {
                frame: faces[0],
                width: rng.range(17.6..19.0),
                storeys,
                bays: if tower { 7 + rng.below(3) } else { 5 + rng.below(2) },
                wall: Color::hex(colors[rng.below(colors.len())]),
                tower,
            };
            building.shell(rng, draws);
            for face in &faces[..streets] {
                building.front(*face, rng, draws);
            }
        }
    }
}

struct Building {
    frame: Pose,
    width: f32,
    storeys: usize,
    /// The windows across each wall.
    bays: usize,
    wall: Color,
    tower: bool,
}

impl Building {
    fn shell(&self, rng: &mut Rng, draws: &mut Vec<Draw>) {
        let Building { frame, wall, mut width, .. } = *self;
        let pane = if self.tower { vec2(0.84, 0.62) } else { vec2(rng.range(0.4..0.55), 0.52) };
        let windows = vec4(pane.x, pane.y, rng.range(0.2..0.55), rng.below(1 << 16) as f32);
        let trim = wall.lerp(Color::gray(0.5), 0.4);
        let setback = rng.chance(if self.tower { 0.7 } else { 0.2 }).then(|| 1 + self.storeys / 5);
        let (mut floor, mut bays) = (PAVEMENT / 2.0, self.bays as f32);
        for (tier, storeys) in [self.storeys].into_iter().chain(setback).enumerate() {
            if tier > 0 {
                (width, bays) = (width * (bays - 2.0) / bays, bays - 2.0);
            }
            let height = storeys as f32 * STOREY;
            let grid = vec4(bays, storeys as f32, f32::from(tier == 0), 0.0);
            let facade =
                Material::default().with_shader(Shader::named(FACADE)).with_params([grid, windows]);
            let at = Vec3::Y * (floor + height / 2.0);
            draws.push(slab(frame, at, vec3(width, height, width), wall).with_material(facade));
            floor += height;
            let cornice = vec3(width + 0.7, 0.7, width + 0.7);
            draws.push(within(500.0, slab(frame, Vec3::Y * floor, cornice, trim)));
        }
        for storey in (1..self.storeys).step_by(if self.tower { 4 } else { 1 }) {
            let ledge = vec3(self.width + 0.3, 0.22, self.width + 0.3);
            let ledge = slab(frame, Vec3::Y * storey as f32 * STOREY, ledge, trim);
            draws.push(within(110.0, ledge.with_shadow(false)));
        }
        for quarter in sides(Vec3::Y * floor) {
            let size = vec3(rng.range(1.2..3.5), rng.range(1.4..3.4), rng.range(1.2..3.5));
            let at = vec3(width / 4.0, size.y / 2.0 + 0.1, width / 4.0);
            draws.push(within(250.0, slab(frame.compose(quarter), at, size, Color::gray(0.3))));
        }
        if self.tower {
            let mast = slab(frame, Vec3::Y * (floor + 6.1), vec3(0.35, 12.0, 0.35), trim);
            let red = Color::rgb(6.0, 0.15, 0.1);
            let beacon = slab(frame, Vec3::Y * (floor + 12.2), Vec3::splat(0.8), red);
            draws.extend([mast.with_shadow(false), glowing(beacon)].map(|it| within(700.0, it)));
        }
    }

    /// Dresses a wall that faces a street. Each piece is sunk a little way into it.
    fn front(&self, face: Pose, rng: &mut Rng, draws: &mut Vec<Draw>) {
        let (wall, bay) = (self.width / 2.0, self.width / self.bays as f32);
        let across = |at: usize| (at as f32 + 0.5) * bay - wall;
        let color = Color::hex(SIGNS[rng.below(SIGNS.len())]);
        for at in (0..self.bays).filter(|_| rng.chance(0.6)) {
            let size = vec3(bay * 0.9, 0.08, 1.6);
            let awning = slab(face, vec3(across(at), 2.95, wall + 0.7), size, color * 0.4);
            draws.push(within(110.0, awning.with_rot(face.rot * Quat::from_rotation_x(0.3))));
        }
        if rng.chance(0.5) {
            let size = vec3(0.2, rng.range(1.4..3.2), 0.9);
            let sign = slab(face, vec3(bay - wall, 5.4, wall + 0.4), size, color * 2.6);
            draws.push(within(320.0, glowing(sign)));
        }
        if self.tower {
            return;
        }
        for storey in 1..self.storeys {
            for at in 0..self.bays {
                let (up, out, size) = if storey > 1 && (at == 1 || at == self.bays - 2) {
                    (0.6, 0.4, vec3(bay * 0.75, 0.85, 1.0))
                } else {
                    (0.85, 0.08, vec3(bay * 0.62, 0.14, 0.3))
                };
                let middle = vec3(across(at), storey as f32 * STOREY + up, wall + out);
                let (piece, balcony) = (slab(face, middle, size, self.wall * 0.8), size.z > 0.5);
                draws.push(within(if balcony { 150.0 } else { 50.0 }, piece.with_shadow(balcony)));
            }
        }
    }
}
