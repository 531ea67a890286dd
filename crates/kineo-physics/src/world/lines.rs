//! Joints, contacts and wheels as lines, for the Debug pass.

use glam::Vec3;
use kineo_core::{Color, Line};

use crate::contact::BodyContact;
use crate::state::State;

const JOINT: Color = Color::rgb(1.0, 1.0, 0.0);
const CONTACT: Color = Color::rgb(1.0, 0.0, 0.0);
const WHEEL: Color = Color::rgb(0.0, 1.0, 0.0);

pub fn lines(state: &State, contacts: &[BodyContact]) -> Vec<Line> {
    let (size, mut lines) = (0.15 * state.settings.units_per_meter, Vec::new());
    for joint in state.joints.values().filter(|joint| joint.is_attached) {
        let [Some(own), Some(other)] = joint.bodies.map(|id| state.pose_of(id)) else { continue };
        let [from, to] = [own.compose(joint.frames[0]).pos, other.compose(joint.frames[1]).pos];
        let hub = state.body(joint.bodies[1]).map_or(to, |body| body.pose.pos);
        let arms = [(own.pos, from), (from, to), (to, hub)];
        let cross = Vec3::AXES.map(|axis| (from - axis * size * 0.5, from + axis * size * 0.5));
        lines.extend(arms.into_iter().chain(cross).map(|(from, to)| Line::new(from, to, JOINT)));
    }
    for BodyContact { point, normal, .. } in contacts.iter().filter(|it| !it.sensor) {
        lines.push(Line::new(point - normal * size, point + normal * size, CONTACT));
    }
    for body in state.bodies().iter().filter(|body| body.reach.is_some()) {
        for wheel in &body.wheels {
            let place =
                |height: f32| body.pose.pos + body.pose.rot * (wheel.pos + Vec3::Y * height);
            lines.push(Line::new(
                place(wheel.travel),
                place(wheel.state.lift - wheel.radius),
                WHEEL,
            ));
        }
    }
    lines
}
