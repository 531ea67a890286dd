//! Pickups, platforms, flags, the windmill, the waterfalls and the lighthouse's lamp.

use std::f32::consts::{FRAC_PI_2, PI};

use kineo::math::{exp, sin};
use kineo::prelude::*;

use super::creatures::stretched;
use crate::assets::{self, WORLD_BUS, sound};
use crate::world::{SLAB_FALLS, SLAB_RETURNS};
use crate::{Level, World};

/// Coins shrink away as they get this far from the fox.
const COIN_RANGE: f32 = 48.0;

pub fn nodes(world: &World, level: &Level) -> Vec<Node> {
    let mut nodes: Vec<Node> = Vec::new();
    nodes.extend(pickups(world, level));
    nodes.extend(platforms(world, level));
    nodes.extend(flags(world, level).map(Node::from));
    nodes.extend(level.sails.iter().zip(0..).map(|(hub, at)| {
        let rot = hub.rot * Quat::from_rotation_z(world.time * 0.6);
        Draw::new(Id::new("sails", at), assets::SAILS).with_pos(hub.pos).with_rot(rot).into()
    }));
    nodes.extend(level.waterfalls.iter().zip(0..).map(|(lip, at)| waterfall(*lip, at).into()));
    nodes.extend(level.lamps.iter().zip(0..).map(|(pos, at)| lamp(world, *pos, at).into()));
    nodes.push(pollen(world).into());
    nodes
}

fn glints(id: Id, pos: Vec3, size: f32, color: u32) -> Emitter {
    Emitter::new(id)
        .with_pos(pos)
        .with_area(Vec3::splat(size))
        .with_rate(5.0 * size)
        .with_image(Image::named("ui/spark.png"))
        .with_velocity(Vec3::Y * 0.4)
        .with_size([0.0, 0.3, 0.0])
        .with_color([Color::hex(color) * 2.0])
}

fn pickups(world: &World, level: &Level) -> Vec<Node> {
    let floating = |id: Id, mesh: Mesh, pos: Vec3, spin: f32| {
        let phase = (pos.x + pos.z) * 0.5;
        let draw =
            Draw::new(id, mesh).with_pos(pos + Vec3::Y * 0.08 * sin(world.time * 2.5 + phase));
        draw.with_rot(Quat::from_rotation_y(world.time * spin + phase))
    };
    let mut nodes: Vec<Node> = Vec::new();
    for (at, &pos) in level.coins.iter().enumerate() {
        let size = ((COIN_RANGE - pos.distance(world.hero.body.pos)) / 10.0).min(1.0);
        if size > 0.0 && !world.progress.coins.contains(&at) {
            let coin = floating(Id::new("coin", at as u32), assets::COIN, pos, 3.0);
            nodes.push(coin.with_scale(Vec3::splat(size)).into());
        }
    }
    for (at, &pos) in
        level.gems.iter().enumerate().filter(|(at, _)| !world.progress.gems.contains(at))
    {
        let id = Id::new("gem", at as u32);
        nodes.extend([
            floating(id, assets::GEM, pos, 1.6).into(),
            glints(id, pos, 1.4, 0xa0e8ff).into(),
        ]);
    }
    if let Some(mut pos) = level.goal {
        // Once it is taken, the star flies up to the lamp.
        let flight = world.won_at.map_or(0.0, |then| ((world.time - then) / LIGHTS_AFTER).min(1.0));
        let lamp = level.lamps.first().copied().unwrap_or(pos);
        pos = pos
            .lerp(lamp, flight * flight * flight)
            .with_y(pos.lerp(lamp, flight * (2.0 - flight)).y);
        let star = floating("star".into(), assets::STAR, pos, if flight > 0.0 { 9.0 } else { 1.4 });
        let rate = if flight > 0.0 && flight < 1.0 { 120.0 } else { 14.0 };
        nodes.extend([
            star.into(),
            glints("star".into(), pos, 2.2, 0xffd86a).with_rate(rate).into(),
        ]);
    }
    nodes
}

fn platforms(world: &World, level: &Level) -> Vec<Node> {
    let rafts = level.rafts.iter().zip(0..).map(|((way, rot), at)| {
        let propeller = Draw::new(Id::new("propeller", at), assets::PROPELLER)
            .with_pos(Vec3::Y * -1.25)
            .with_rot(Quat::from_rotation_y(world.time * 11.0));
        let raft = Group::new(Id::new("raft", at)).with_pos(way.pos(world.time)).with_rot(*rot);
        raft.with(Draw::new(Id::new("raft", at), assets::RAFT)).with(propeller).into()
    });
    let slabs = level.slabs.iter().zip(&world.cracked).zip(0..).map(|((top, cracked), at)| {
        let slab = |kind: &str| Draw::new(Id::new(kind, at), assets::SLAB).with_pose(*top);
        let seconds = cracked.map_or(0.0, |then| world.time - then);
        let (fallen, left) = ((seconds - SLAB_FALLS).max(0.0), SLAB_RETURNS - seconds);
        if left < 0.3 {
            return slab("new slab").with_scale(Vec3::splat(1.0 - left / 0.3)).into();
        }
        let shake = vec3(sin(seconds * 50.0), 0.0, sin(seconds * 61.0)) * 0.06 * seconds.min(1.0);
        let kind = if cracked.is_some() { "cracked slab" } else { "slab" };
        let slab = slab(kind).with_pos(top.pos + shake - Vec3::Y * 14.0 * fallen * fallen);
        let slab = slab.with_rot(top.rot * Quat::from_rotation_x(fallen * 0.9));
        slab.with_scale(Vec3::splat((1.0 - fallen * fallen * 0.4).max(0.0))).into()
    });
    let springs = level.springs.iter().enumerate().map(|(at, foot)| {
        let since = world.bounced.filter(|it| it.0 == at).map_or(0.0, |it| world.time - it.1);
        let wobble = 0.03 * sin(world.time * 3.0) - 0.55 * exp(-since * 5.0) * sin(since * 24.0);
        let mushroom = Draw::new(Id::new("spring", at as u32), assets::MUSHROOM);
        mushroom.with_pos(*foot).with_scale(stretched(wobble)).into()
    });
    rafts.chain(slabs).chain(springs).collect()
}

/// Each flag is pale and low until it is reached, and then runs up its pole.
fn flags(world: &World, level: &Level) -> impl Iterator<Item = Draw> {
    let cloth =
        Material::default().with_shader(Shader::named("shaders/flag.wgsl")).with_displacement(0.2);
    level.checkpoints.iter().enumerate().filter_map(move |(at, checkpoint)| {
        let raised = match at.cmp(&world.progress.checkpoint) {
            std::cmp::Ordering::Less => 1.0,
            std::cmp::Ordering::Equal => 1.0 - exp((world.checkpoint_at - world.time) * 5.0),
            std::cmp::Ordering::Greater => 0.0,
        };
        let flag = Draw::new(Id::new("flag", at as u32), assets::FLAG)
            .with_pos(checkpoint.pole? + Vec3::Y * (0.9 + 1.65 * raised))
            .with_rot(checkpoint.pose.rot * Quat::from_rotation_y(PI))
            .with_tint(Color::hex(0xd8d4e8).lerp(Color::hex(0xf0483e), raised));
        Some(flag.with_material(cloth))
    })
}

fn waterfall(lip: Vec3, at: u32) -> Group {
    let id = Id::new("waterfall", at);
    let spray = Emitter::new(id)
        .with_rate(14.0)
        .with_area(vec3(1.2, 0.2, 1.2))
        .with_gravity(Vec3::Y * -6.0)
        .with_lifetime(1.2..2.0)
        .with_size([0.2, 0.7, 1.6])
        .with_color([Color::WHITE.with_alpha(0.7), Color::WHITE.with_alpha(0.0)]);
    let roar =
        Speaker::new(id, sound("waterfall")).with_bus(WORLD_BUS).with_range(28.0).with_gain(0.6);
    Group::new(id).with_pos(lip).with(spray).with(roar)
}

/// Seconds from taking the star until the lamp is lit.
const LIGHTS_AFTER: f32 = 1.6;

fn lamp(world: &World, pos: Vec3, at: u32) -> Group {
    let id = Id::new("lamp", at);
    let group = Group::new(id).with_pos(pos).with_rot(Quat::from_rotation_y(world.time * 0.9));
    let lit =
        world.won_at.map_or(0.0, |then| ((world.time - then - LIGHTS_AFTER) * 3.0).clamp(0.0, 1.0));
    let glass =
        Material::default().with_roughness(0.2).with_emissive(Color::hex(0xffd060) * 7.0 * lit);
    let globe =
        Draw::new(id, Mesh::SPHERE).with_scale(Vec3::splat(1.7)).with_tint(Color::hex(0x9fb4d0));
    let group = group.with(globe.with_material(glass));
    if lit == 0.0 {
        return group;
    }
    let beams = [(0, 1.0), (1, -1.0)].map(|(side, sign): (u32, f32)| {
        Draw::new(Id::new("beam", at * 2 + side), Mesh::CONE)
            .with_pos(Vec3::X * sign * 30.0)
            .with_rot(Quat::from_rotation_z(sign * FRAC_PI_2))
            .with_scale(vec3(11.0, 60.0, 11.0))
            .with_tint((Color::hex(0xffd860) * 2.6).with_alpha(0.3 * lit))
            .with_material(Material::default().with_unlit(true))
            .with_shadow(false)
    });
    let confetti = [0xff5a4a, 0xffc53d, 0x50d0ff].into_iter().zip(0..).map(|(color, kind)| {
        Emitter::new(Id::new("confetti", at * 3 + kind))
            .with_rate(35.0)
            .with_image(Image::named("ui/spark.png"))
            .with_velocity(Vec3::Y * 13.0)
            .with_spread(2.0)
            .with_gravity(Vec3::Y * -4.0)
            .with_drag(1.0)
            .with_spin(4.0)
            .with_lifetime(4.0..6.0)
            .with_size([0.5, 0.45, 0.4, 0.0])
            .with_color([Color::hex(color) * 1.3])
    });
    group.with_all(beams).with_all(confetti)
}

/// Specks that drift on the wind, wherever the fox is.
fn pollen(world: &World) -> Emitter {
    let color = Color::hex(0xfff6d0) * 1.4;
    Emitter::new("pollen")
        .with_pos(world.hero.feet() + Vec3::Y * 2.0)
        .with_cut(world.has_just_started())
        .with_area(vec3(26.0, 6.0, 26.0))
        .with_rate(22.0)
        .with_velocity(vec3(0.6, 0.1, 0.45))
        .with_spread(0.7)
        .with_lifetime(3.0..5.0)
        .with_size([0.0, 0.09, 0.09, 0.0])
        .with_color([color])
}
