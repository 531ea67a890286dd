//! The Colliders that are in the way of rigid bodies.

use kineo_core::collision::obstacle::Obstacle;
use kineo_core::{Bounds, Pose};

use crate::broad_phase::probe::rounded_out;
use crate::broad_phase::{Candidate, Index, Item, Use};
use crate::shapes::pieces::placed_box;

pub fn visit(
    index: &Index,
    used: Use,
    is_near: &dyn Fn(Bounds) -> bool,
    each: &mut dyn FnMut(Obstacle<'_>),
) {
    let picks = |local: Bounds| {
        let (min, max) = placed_box(&used.course.now, local);
        is_near(rounded_out(min, max))
    };
    for item in index.obstacles(picks) {
        match index.open(item, &used) {
            Some(Item::Collider(found)) => each(obstacle(found)),
            Some(Item::Shared(shared, inner)) => {
                visit(&used.cache.index(shared, 1), inner, is_near, each);
            }
            None => {}
        }
    }
}

fn obstacle(Candidate { solid, scope, course }: Candidate) -> Obstacle {
    let (now, then) = (course.now, course.then);
    let turn = (now.rot != then.rot).then(|| (then.rot * now.rot.conjugate()).to_scaled_axis());
    Obstacle {
        solid,
        scope,
        pose: Pose::new(now.pos.as_vec3(), now.rot.as_quat()),
        velocity: ((then.pos - now.pos) / course.dt).as_vec3(),
        spin: (turn.unwrap_or_default() / course.dt).as_vec3(),
    }
}
