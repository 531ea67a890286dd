//! The Scene, and the camera behind the player's car.

use std::f32::consts::FRAC_PI_2;

use kineo::math::{atan2, exp};
use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::arena::{GANTRY, SOLID};
use crate::car::{CABIN, HULL};
use crate::feedback::{self, MUSIC, WORLD};
use crate::lobby::describe;
use crate::props::{BALL, PROPS};
use crate::race::FLAG_RADIUS;
use crate::{Derby, FLAGS_TO_WIN, Race, Screen};

const TEAMS: [(&str, u32); 4] =
    [("Red", 0xe03830), ("Blue", 0x3878e8), ("Green", 0x38b048), ("Pink", 0xe868c0)];
const GOLD: Color = Color::hex(0xffd030);

/// A camera that swings round behind a car.
#[derive(Clone, Serialize, Deserialize)]
pub struct Chase {
    eye: Vec3,
    target: Vec3,
    /// The level direction in which it looks.
    heading: Vec3,
    cut: bool,
}

fn boom(heading: Vec3) -> Vec3 {
    Vec3::Y * 3.6 - heading * 9.0
}

impl Chase {
    pub fn behind(car: &RigidBody) -> Chase {
        let (target, heading) =
            (car.pos() + Vec3::Y * 1.6, car.pose().front().with_y(0.0).normalize_or(Vec3::Z));
        Chase { eye: target + boom(heading), target, heading, cut: true }
    }

    pub fn follow(&mut self, car: &RigidBody, colliders: &Colliders, dt: f32) {
        let (wanted, share) = (Chase::behind(car), |rate: f32| 1.0 - exp(-rate * dt));
        self.cut = self.target.distance(wanted.target) > 20.0;
        self.heading = self.heading.lerp(wanted.heading, share(4.0)).normalize_or(wanted.heading);
        self.target = self.target.lerp(wanted.target, share(12.0));
        // Where a wall is in the way it comes closer, and keeps its height.
        let boom = boom(self.heading);
        let cast =
            Query::cast(Shape::sphere(0.4), self.target, boom, boom.length()).with_mask(SOLID);
        let free = colliders.hit(&cast).map_or(1.0, |hit| hit.distance / boom.length());
        self.eye = self.target + (boom * free.max(0.1)).with_y(boom.y);
    }
}

fn car(race: &Race, index: usize) -> Group {
    let (body, paint) = (race.body(index), Color::hex(TEAMS[index].1));
    let part = |name: &str, mesh: Mesh, size: Vec3, color: Color| {
        Draw::new(body.id().in_scope(name), mesh).with_scale(size).with_tint(color)
    };
    let wheels = body.wheels().zip(0_u32..).map(|(wheel, at)| {
        let (id, size) = (body.id().in_scope(at), vec3(2.0, 0.9, 2.0) * wheel.radius());
        let tyre =
            Draw::new(Id::NONE, Mesh::CYLINDER).with_scale(size).with_tint(Color::gray(0.02));
        let spoke = Draw::new(Id::NONE, Mesh::CUBE).with_scale(size * vec3(0.5, 1.5, 0.12));
        Group::new(id)
            .with_pose(wheel.pose())
            .with(tyre.with_rot(Quat::from_rotation_z(FRAC_PI_2)))
            .with(spoke)
    });
    Group::new(body.id())
        .with_pose(body.pose())
        .with_cut(race.cars[index].jumped)
        .with(part("hull", Mesh::CUBE, HULL, paint))
        .with(part("cabin", Mesh::CUBE, CABIN.1, Color::hex(0x283448)).with_pos(CABIN.0))
        .with(
            part("roof", Mesh::CUBE, CABIN.1.with_y(0.06), paint)
                .with_pos(CABIN.0 + Vec3::Y * 0.28),
        )
        .with_all(wheels)
        .with_all(feedback::of_car(body))
}

fn props(race: &Race) -> impl Iterator<Item = Draw> {
    let bodies = race.physics.bodies().filter_map(|body| {
        let (prop, index) =
            PROPS.iter().find_map(|prop| Some((prop, body.id().index_in(prop.name)?)))?;
        let tint = Color::hex(prop.color).lerp(Color::BLACK, (index % 3) as f32 * 0.15);
        Some(
            Draw::new(body.id(), prop.mesh)
                .with_pose(body.pose())
                .with_scale(prop.size)
                .with_tint(tint),
        )
    });
    let balls = race.physics.bodies().filter(|body| body.id().index_in(BALL.name).is_some());
    bodies.chain(balls.map(|ball| {
        let rope = Draw::new("rope", Mesh::CYLINDER).with_scale(vec3(
            0.12,
            ball.pos().distance(GANTRY),
            0.12,
        ));
        let rot = Quat::from_rotation_arc(Vec3::Y, (GANTRY - ball.pos()).normalize_or(Vec3::Y));
        rope.with_pos(ball.pos().midpoint(GANTRY)).with_rot(rot).with_tint(Color::gray(0.05))
    }))
}

/// The flag, a beam that shows over everything, and an arrow to it above the player's car.
fn markers(race: &Race, player: usize) -> [Draw; 4] {
    let ((id, pos), car) = (race.flag(), race.body(player).pos());
    let glow = |name: &str, mesh: Mesh, alpha: f32| {
        let mode = if alpha < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque };
        let material = Material::default().with_unlit(true).with_alpha_mode(mode);
        Draw::new(id.in_scope(name), mesh)
            .with_material(material)
            .with_tint(GOLD.with_alpha(alpha))
            .with_shadow(false)
    };
    let way = (pos - car).with_y(0.0).normalize_or(Vec3::Z);
    let arrow = Draw::new("arrow", Mesh::CONE)
        .with_pos(car + Vec3::Y * 2.0)
        .with_tint(GOLD)
        .with_shadow(false);
    [
        glow("ring", Mesh::CYLINDER, 0.35)
            .with_pos(pos + Vec3::Y * 0.5)
            .with_scale(vec3(2.0, 0.4, 2.0) * FLAG_RADIUS),
        glow("pole", Mesh::CYLINDER, 1.0)
            .with_pos(pos + Vec3::Y * 15.0)
            .with_scale(vec3(0.2, 30.0, 0.2)),
        glow("cloth", Mesh::CUBE, 1.0)
            .with_pos(pos + Vec3::Y * 5.0 + Quat::from_rotation_y(race.time) * Vec3::X * 1.2)
            .with_rot(Quat::from_rotation_y(race.time))
            .with_scale(vec3(2.4, 1.5, 0.08)),
        arrow
            .with_rot(Quat::from_rotation_y(atan2(way.x, way.z)) * Quat::from_rotation_x(FRAC_PI_2))
            .with_scale(vec3(0.7, 1.8, 0.12)),
    ]
}

fn hud(game: &Derby) -> [Ui; 5] {
    let race = game.race();
    let panel = |ui: Ui| {
        ui.with_padding(12.0, 8.0)
            .with_corner_radius(8.0)
            .with_background(Color::BLACK.with_alpha(0.85))
    };
    let scores = race.cars.iter().zip(TEAMS).enumerate().map(|(index, (car, (team, color)))| {
        let name = match game.meeting.peer_of(index) {
            Some(peer) => describe(peer),
            None if !game.is_online() && index == 0 => "You".into(),
            None => team.into(),
        };
        let flags =
            String::from_iter((0..FLAGS_TO_WIN).map(|at| if at < car.flags { '●' } else { '○' }));
        Ui::text(format!("{flags} {name}"))
            .with_text_color(Color::hex(color).lerp(Color::WHITE, 0.2))
    });
    let (call, size) = match race.time {
        ..0.0 => (format!("{}", -race.time.floor()), 64.0),
        ..1.0 => ("Go!".into(), 64.0),
        time => (format!("{time:.1}"), 22.0),
    };
    let help =
        format!("First to {FLAGS_TO_WIN} flags wins.  Arrows or W, A, S, D: drive   Space: brake");
    let pedals = [("Back", PadButton::LeftTrigger), ("Go", PadButton::RightTrigger)];
    let pedals = Ui::row()
        .with_gap(20.0)
        .with_all(pedals.map(|(name, button)| Ui::touch_button(name, button)));
    let middle = Ui::column()
        .with_align(Align::Center)
        .with_gap(8.0)
        .with(panel(Ui::text(call).with_font_size(size)));
    [
        panel(Ui::column().with_all(scores)).with_margin(12.0, 12.0),
        middle
            .with_all((race.time < 0.0).then(|| panel(Ui::text(help))))
            .with_anchor(Anchor::Top)
            .with_margin(0.0, 12.0),
        Ui::left_touch_stick().with_anchor(Anchor::BottomLeft).with_margin(30.0, 30.0),
        pedals.with_anchor(Anchor::BottomRight).with_margin(30.0, 30.0),
        Ui::touch_button("II", PadButton::Start)
            .with_scale(0.6)
            .with_anchor(Anchor::TopRight)
            .with_margin(12.0, 12.0),
    ]
}

pub fn scene(game: &Derby) -> Scene {
    let Derby { camera, options, screen, .. } = game;
    let (meeting, race) = (game.meeting.state(), game.race());
    let is_still = !game.is_online() && !matches!(screen, Screen::Racing | Screen::Results);
    let sky = Sky::gradient(Color::hex(0x4888e0), Color::hex(0xd8e4f0), Color::hex(0xa89878));
    let mut quality = Quality::default().with_shadow_distance(70.0);
    if game.software_rendering {
        quality = quality.with_shadow_map_size(1024);
    }
    let buses =
        Buses::default().with_volume(MUSIC, options.music).with_volume(WORLD, options.sounds);
    let mut scene = Scene::new(Camera::look_at(camera.eye, camera.target).with_cut(camera.cut))
        .with_sky(sky.with_light(0.7))
        .with_quality(quality)
        .with_buses(buses.with_paused(WORLD, is_still))
        .with(Light::sun(vec3(-1.5, -3.0, 1.0), Color::gray(2.5)))
        .with(Speaker::new("music", Sound::named("music.flac")).with_bus(MUSIC))
        .with_all(meeting.view().nodes)
        .with_all((0..race.cars.len()).map(|index| car(race, index)))
        .with_all(props(race))
        .with_all(markers(race, game.car()))
        .with(meeting.feedback.sparks());
    scene.ui.extend(if *screen == Screen::Racing {
        hud(game).into()
    } else {
        Vec::from_iter(game.menu())
    });
    scene
}
