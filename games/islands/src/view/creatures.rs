//! The fox and its enemies.

use kineo::math::sin;
use kineo::prelude::*;

use crate::assets::{self, WORLD_BUS, sound};
use crate::{Enemy, Species, World};

/// Seconds that a beaten enemy lies flat before it is gone.
const FLATTENED: f32 = 0.35;

pub fn nodes(world: &World, on_title: bool) -> Vec<Node> {
    // With its back to a wall, the camera may be inside the fox.
    let in_the_way = !on_title && world.camera.eye.distance(world.hero.body.pos) < 0.9;
    let mut nodes: Vec<Node> = (!in_the_way).then(|| fox(world).into()).into_iter().collect();
    nodes.extend(landing_spot(world).map(Node::from));
    let shown =
        world.enemies.iter().zip(0..).filter(|(it, _)| it.beaten.is_none_or(|it| it < FLATTENED));
    nodes.extend(shown.map(|(it, at)| enemy(it, at, world.time).into()));
    nodes
}

/// Taller and thinner, or flatter and wider, with the same volume.
pub fn stretched(by: f32) -> Vec3 {
    Vec3::splat((1.0 + by).sqrt().recip()).with_y(1.0 + by)
}

fn fox(world: &World) -> Draw {
    let hero = &world.hero;
    let blink = if hero.is_shielded() { 0.3 + 0.3 * sin(hero.since_hit * 22.0) } else { 0.0 };
    let flash = if hero.since_hit < 0.15 {
        Color::hex(0xff3a2a).with_alpha(0.8)
    } else {
        Color::WHITE.with_alpha(blink)
    };
    Draw::new("fox", assets::FOX)
        .with_pos(hero.feet())
        .with_rot(hero.rot)
        .with_scale(stretched(hero.stretch.0))
        .with_animation(hero.animator.animation())
        .with_overlay(flash)
        .with_cut(world.has_just_started())
}

/// A dark spot straight under the fox. The Sun's shadow falls aslant, so it cannot show where a
/// jump will land.
fn landing_spot(world: &World) -> Option<Draw> {
    let (point, normal) = world.below?;
    let size = 1.0 / (1.0 + 0.08 * (world.hero.feet().y - point.y));
    let spot = Material::default().with_unlit(true).with_texture(Image::named("ui/spot.png"));
    let draw = Draw::new("landing spot", Mesh::PLANE)
        .with_pos(point + normal * 0.07)
        .with_rot(Quat::from_rotation_arc(Vec3::Y, normal))
        .with_scale(Vec3::splat(size))
        .with_material(spot.with_alpha_mode(AlphaMode::Blend))
        .with_shadow(false);
    // It must not glide down when the fox passes over an edge.
    let jumped = (point.y - world.hero.foothold).abs() > 0.5 || world.has_just_started();
    Some(draw.with_cut(jumped))
}

fn enemy(enemy: &Enemy, at: u32, time: f32) -> Group {
    let id = Id::new("enemy", at);
    let group = Group::new(id).with_pos(enemy.pos).with_rot(enemy.rot);
    let flat = enemy.beaten.map(|seconds| stretched(-0.75) * (1.0 - seconds / FLATTENED).sqrt());
    match enemy.species {
        Species::Slime => {
            let bounce = stretched(0.45 * (sin(enemy.phase(time)).abs() - 0.62));
            let body = Draw::new(id, assets::SLIME).with_pos(Vec3::Y * -Enemy::RADIUS);
            group.with(body.with_scale(flat.unwrap_or(bounce)))
        }
        Species::Urchin => {
            // A whole number of turns each way leaves its face to the front at both ends.
            let [one, other] = enemy.beat.ends;
            let from = enemy.beat.ends[enemy.beat.last_stop(time).0];
            let share = enemy.beat.pos(time).distance(from) / one.distance(other).max(0.1);
            let turns = (one.distance(other) / 3.6).round();
            group.with(
                Draw::new(id, assets::URCHIN)
                    .with_rot(Quat::from_rotation_x(share * turns * std::f32::consts::TAU)),
            )
        }
        Species::Bee => {
            let wings = [(0, 1.0), (1, -1.0)].map(|(side, sign)| {
                let flap = Quat::from_rotation_z(sign * (0.75 + 0.45 * sin(time * 55.0)));
                let root = vec3(-0.12 * sign, 0.36, -0.05);
                Draw::new(Id::new("wing", at * 2 + side), assets::WING)
                    .with_pos(root)
                    .with_rot(flap)
            });
            let buzz = Speaker::new(id, sound("buzz")).with_bus(WORLD_BUS).with_range(17.0);
            match flat {
                Some(flat) => group.with(Draw::new(id, assets::BEE).with_scale(flat)),
                None => group.with(Draw::new(id, assets::BEE)).with_all(wings).with(buzz),
            }
        }
    }
}
