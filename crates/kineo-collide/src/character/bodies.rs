//! What a Character does to the rigid bodies that it runs into or stands on.

use glam::DVec3;
use kineo_core::collision::obstacle::Press;

use super::near::Touch;
use super::{Mover, level};

impl Mover<'_> {
    /// The presses of a move that began with the velocity `wish`. Against a body that gives way it
    /// keeps that body's speed, so a game that speeds it up little by little still pushes at a walk.
    pub(super) fn press_on_bodies(&mut self, wish: DVec3, dt: f64) -> Vec<Press> {
        let mut presses = Vec::new();
        let mut press = |touch: Touch, way: DVec3, stands: bool| {
            let velocity = way * wish.dot(way).max(0.0);
            if stands || velocity != DVec3::ZERO {
                let (point, velocity) = (touch.gap.point.as_vec3(), velocity.as_vec3());
                presses.push(Press { body: touch.name.id, point, velocity, stands });
            }
        };
        let of_body = |touch: Option<Touch>| touch.filter(|it| it.name.body);
        if let Some(ground) = of_body(self.ground.map(|it| it.touch)) {
            press(ground, DVec3::NEG_Y, true);
        }
        if let Some(ceiling) = of_body(self.ceiling) {
            press(ceiling, DVec3::Y, false);
        }
        if let Some(wall) = of_body(self.wall) {
            let (point, normal) = (wall.gap.point, wall.gap.normal);
            let way = -if self.near.figure.top_down { normal } else { level(normal) };
            let way = way.normalize_or_zero();
            press(wall, way, false);
            let given = wall.shift.map_or(0.0, |shift| (shift.point(point) - point).dot(way) / dt);
            self.velocity += way * (given.min(wish.dot(way)) - self.velocity.dot(way)).max(0.0);
        }
        presses
    }
}
