//! Trees, flowers, grass, rocks and clouds. Each stands on the origin.

use glam::{Quat, Vec3, vec3};
use kineo_core::{Color, Rng};

use super::palette::{DARK_WOOD, GOLD, SANDSTONE, STONE, Season, Shades, mix, mottled};
use crate::noise::ramp;
use crate::shape::{Corner, Shape, around};

/// Balls that are lit partly as one, and are lighter towards the top.
fn puffs(balls: &[(Vec3, f32)], sides: u32, shades: Shades) -> Shape {
    let (heart, size) = balls[0];
    let ball = |&(pos, radius): &(Vec3, f32)| {
        let ball = Shape::ball(vec3(radius, radius * 0.86, radius), sides).smoothed();
        ball.moved(pos).with_corners(|corner: &mut Corner| {
            let height = (corner.pos.y - heart.y) / size * 0.6 + corner.normal.y * 0.45;
            corner.color = mix(shades, ramp(-0.8, 0.9, height));
            corner.normal = (corner.normal + (corner.pos - heart).normalize() * 0.6).normalize();
        })
    };
    balls.iter().map(ball).sum()
}

fn trunk(height: f32, lean: f32) -> Shape {
    let path =
        [(-0.4, 0.0, 0.5), (0.25, 0.0, 0.29), (height * 0.5, lean, 0.21), (height, 0.0, 0.2)];
    let trunk = Shape::tube(&path.map(|(y, z, radius)| (vec3(0.0, y, z), radius)), 7).smoothed();
    trunk.shaded(|at| Color::hex(DARK_WOOD) * (1.25 - 0.55 * ramp(0.5, height, at.y)))
}

pub fn tree(season: Season, seed: u64) -> Shape {
    let mut rng = Rng::new(seed);
    if season == Season::Highland {
        return pine(season, 3 + seed as u32 % 2);
    }
    let heart = Vec3::Y * rng.range(3.5..4.1);
    let mut balls = vec![(heart, 1.5), (heart + vec3(0.25, 1.1, -0.15), 1.0)];
    balls.extend((0..5).map(|at| {
        let out = around((at as f32 + rng.range(0.0..0.5)) / 5.0) * rng.range(1.05..1.3);
        (heart + out + Vec3::Y * rng.range(-0.6..0.25), rng.range(0.8..1.1))
    }));
    trunk(heart.y, 0.16) + puffs(&balls, 11, season.leaves())
}

fn pine(season: Season, tiers: u32) -> Shape {
    let tier = |at: u32| {
        let (radius, y) = (1.85 - 1.5 * at as f32 / tiers as f32, 1.5 + 1.15 * at as f32);
        let outline =
            [(0.0, 0.3), (radius * 0.85, 0.0), (radius, 0.15), (radius * 0.45, 1.0), (0.0, 2.0)];
        let boughs = Shape::lathe(&outline, 10).smoothed();
        let shade = |it: Vec3| ramp(1.5, 0.0, it.y) * 0.65 + 0.11 * at as f32;
        boughs.shaded(|it| mix(season.leaves(), shade(it))).moved(Vec3::Y * y)
    };
    trunk(2.2, 0.0) + (0..tiers).map(tier).sum()
}

pub fn bush(season: Season) -> Shape {
    let balls =
        [(vec3(0.0, 0.35, 0.0), 0.7), (vec3(0.6, 0.2, 0.15), 0.5), (vec3(-0.5, 0.15, 0.3), 0.45)];
    let leaves = if season == Season::Spring { Season::Summer } else { season }.leaves();
    let berry = |at: u32| {
        let out = (around(at as f32 * 0.382) + Vec3::Y * (0.3 + 0.3 * at as f32)).normalize();
        let berry = Shape::ball(Vec3::splat(0.07), 5).smoothed();
        berry.moved(balls[0].0 + out * vec3(0.69, 0.6, 0.69)).painted(season.petals()[1])
    };
    puffs(&balls, 9, leaves) + (0..6).map(berry).sum()
}

pub fn rock(seed: u64) -> Shape {
    let lump = |radii: Vec3, pos: Vec3| {
        Shape::ball(radii, 7).moved(pos + Vec3::X * 0.01 * seed as f32).roughened(radii * 0.14)
    };
    let big = lump(vec3(0.85, 0.7 + 0.15 * seed as f32, 0.7), Vec3::Y * 0.25);
    mottled(big + lump(vec3(0.42, 0.33, 0.4), vec3(0.85, 0.08, 0.4)), STONE)
}

pub fn flagstone() -> Shape {
    let slab = Shape::lathe(&[(0.4, -0.1), (0.37, 0.03), (0.3, 0.05), (0.0, 0.05)], 7);
    slab.roughened(vec3(0.045, 0.0, 0.045)).shaded(|at| mix(SANDSTONE, ramp(0.0, 0.08, at.y)))
}

/// A leaf that stands on `root`. Both of its sides are lit as the ground is, so it blends in.
fn blade(root: Vec3, across: Vec3, tip: Vec3, colors: [Color; 2]) -> Shape {
    let corner = |pos, color| Corner { pos, normal: Vec3::Y, color, ..Corner::default() };
    let [a, b] = [root - across, root + across].map(|pos| corner(pos, colors[0]));
    let c = corner(tip, colors[1]);
    Shape { triangles: vec![[a, b, c], [b, a, c]] }
}

pub fn tuft(season: Season) -> Shape {
    let mut rng = Rng::new(3);
    let colors = [mix(season.grass(), 0.3), mix(season.grass(), 1.0) * 1.3];
    let one = |at: u32| {
        let turns = at as f32 * 0.382;
        let root = around(turns) * (0.05 + 0.035 * at as f32) - Vec3::Y * 0.03;
        let tip = root + around(turns) * rng.range(0.04..0.16) + Vec3::Y * rng.range(0.22..0.42);
        blade(root, around(turns + rng.range(0.1..0.4)) * 0.05, tip, colors)
    };
    (0..8).map(one).sum()
}

/// Three of a kind.
pub fn flowers(season: Season, petals: u32) -> Shape {
    let flower = |at: u32| {
        let (root, height) = (around(at as f32 / 3.0) * 0.24, 0.26 + 0.07 * at as f32);
        let petal = |at: u32| {
            let petal =
                Shape::cone(1.0, 0.02, 5).scaled(vec3(0.05, 1.0, 0.065)).moved(Vec3::Z * 0.08);
            petal.turned(Quat::from_rotation_y(at as f32 * 1.2566))
        };
        let eye = Shape::cone(0.05, 0.045, 5).smoothed().painted(GOLD);
        let petals = (0..5).map(petal).sum::<Shape>().painted(petals);
        let head = petals.with_corners(|it| it.normal = Vec3::Y) + eye;
        let nod = Quat::from_axis_angle(around(at as f32 / 3.0 + 0.25), 0.45);
        let stem = Shape::cone(0.022, height, 3).smoothed().painted(season.grass()[0]);
        (stem + head.turned(nod).moved(Vec3::Y * height)).moved(root)
    };
    (0..3).map(flower).sum()
}

/// A cloud about 10 long. Its light is painted on, so that it matches those in the sky.
pub fn cloud(seed: u64) -> Shape {
    let mut rng = Rng::new(seed);
    let mut balls = vec![(Vec3::Y * 0.6, 2.3)];
    balls.extend((0..10).map(|at| {
        let out = around(at as f32 * 0.382) * (1.7 + 0.3 * at as f32) * vec3(1.0, 0.0, 0.5);
        (out, (1.9 - 0.11 * at as f32) * rng.range(0.85..1.15))
    }));
    let cloud = puffs(&balls, 12, [0xc5c9f2, 0xffffff]);
    cloud.with_corners(|it| it.pos.y = it.pos.y.max(it.pos.y * 0.45))
}
