//! The table, the paddles, the ball and their lights.

use std::f32::consts::FRAC_PI_2;

use kineo::prelude::*;

use crate::court::{HALF_LENGTH, HALF_WIDTH, Side, lift};
use crate::effects::neon;
use crate::{Ball, Paddle, Phase, Pong, markings};

const WALL: f32 = 0.34;

pub fn scene(pong: &Pong, camera: Camera) -> Scene {
    let scene = Scene::new(camera).with_clear_color(Color::rgb(0.003, 0.003, 0.011));
    let scene = if pong.fancy {
        scene
            .with_window(WindowSettings::default().with_msaa(4))
            .with_bloom(Bloom::default().with_strength(0.7))
            .with(Light::ambient(Color::gray(0.3)))
            .with(Light::sun(vec3(0.5, -1.0, 0.35), Color::rgb(0.4, 0.45, 0.9)))
            .with_all(markings::grid())
    } else {
        scene.with(Light::ambient(Color::rgb(0.45, 0.47, 0.58)))
    };
    scene
        .with_tone_map(ToneMap::None)
        .with(floor())
        .with_all([-1.0, 1.0].into_iter().flat_map(wall))
        .with_all(markings::lines())
        .with_all(Side::BOTH.map(|side| markings::goal_line(side, pong.effects.goal_flash[side])))
        .with_all(Side::BOTH.map(|side| paddle(pong, side)))
        .with_all((!matches!(pong.phase, Phase::Won(_))).then(|| ball(pong)))
        .with_all(pong.effects.trail())
        .with_all(pong.effects.sparks())
}

fn floor() -> Draw {
    Draw::new(Id::NONE, Mesh::PLANE)
        .with_scale(vec3(2.0 * HALF_LENGTH, 1.0, 2.0 * HALF_WIDTH))
        .with_tint(Color::rgb(0.026, 0.03, 0.08))
        .with_shadow(false)
}

/// The wall on this side of the court, and the tube of light along it.
fn wall(sign: f32) -> [Draw; 2] {
    let middle = vec2(0.0, sign * (HALF_WIDTH + WALL / 2.0));
    let body = Draw::new(Id::NONE, Mesh::CUBE)
        .with_pos(lift(middle, 0.0))
        .with_scale(vec3(2.0 * HALF_LENGTH + 0.2, 0.6, WALL))
        .with_tint(Color::rgb(0.05, 0.03, 0.17));
    let tube = neon(Id::NONE, Mesh::CUBE, Color::rgb(0.75, 0.3, 2.4))
        .with_pos(lift(middle, 0.32))
        .with_scale(vec3(body.scale.x, 0.05, 0.08));
    [body, tube]
}

fn paddle(pong: &Pong, side: Side) -> Group {
    let (id, flash) = (Id::new("paddle", side as u32), pong.effects.paddle_flash[side]);
    let (radius, color) = (Paddle::THICKNESS / 2.0, side.color());
    let recoil = 0.22 * flash * flash;
    let at = vec2(side.sign() * (Paddle::FACE + radius + recoil), pong.paddles[side].y);
    let material = Material::default().with_roughness(0.3).with_emissive(color * 0.9);
    let part = |mesh| {
        Draw::new(Id::NONE, mesh)
            .with_tint(color * 0.22)
            .with_material(material)
            .with_overlay(Color::gray(2.5).with_alpha(flash * flash))
    };
    let straight = Paddle::HALF_LENGTH - radius;
    let bar = part(Mesh::CYLINDER).with_rot(Quat::from_rotation_x(FRAC_PI_2)).with_scale(vec3(
        Paddle::THICKNESS,
        2.0 * straight,
        Paddle::THICKNESS,
    ));
    let tips = [-straight, straight]
        .map(|z| part(Mesh::SPHERE).with_pos(Vec3::Z * z).with_scale(Vec3::splat(2.0 * radius)));
    Group::new(id).with_pos(lift(at, Ball::RADIUS)).with(bar).with_all(tips).with(Light::point(
        Vec3::Y * 1.2,
        color * (26.0 + 40.0 * flash),
        4.5,
    ))
}

fn ball(pong: &Pong) -> Group {
    let (id, glow) = (Id::new("ball", 0), pong.effects.glow());
    let sphere = Draw::new(id, Mesh::SPHERE)
        .with_scale(Vec3::splat(2.0 * Ball::RADIUS))
        .with_material(Material::default().with_emissive(glow.lerp(Color::WHITE, 0.5) * 3.0));
    Group::new(id)
        .with_pos(lift(pong.ball.pos, Ball::RADIUS))
        .with_cut(pong.ball.jumped)
        .with(sphere)
        .with(Light::point(Vec3::Y * 0.7, glow * 20.0, 3.2))
}
