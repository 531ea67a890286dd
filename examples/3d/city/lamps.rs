//! Lamps. Their posts are all in the scenery; only those near a camera give light, and only the
//! nearest of those cast shadows.

use kineo::prelude::*;

use crate::plan::{Block, KERB, Plan, middle, sides};
use crate::props::{glowing, slab, within};

/// Lights fade out towards this distance from a camera.
const LIT: f32 = 130.0;
const SHADOWED: f32 = 45.0;
const GLOW: Color = Color::rgb(1.0, 0.66, 0.32);

/// A street lamp's head, from its foot.
const HEAD: Vec3 = vec3(0.0, 7.0, 1.8);
/// A park lamp's globe, from its foot.
const GLOBE: Vec3 = vec3(0.0, 3.4, 0.0);

fn feet(block: Block, spots: [Vec3; 2]) -> impl Iterator<Item = Pose> {
    let on = move |side: Pose| spots.map(|spot| side.compose(Pose::new(spot, Quat::IDENTITY)));
    sides(middle(block)).into_iter().flat_map(on)
}

fn street_lamps(block: Block) -> impl Iterator<Item = Pose> {
    feet(block, [-17.0, 17.0].map(|along| vec3(along, 0.0, KERB - 0.6)))
}

fn park_lamps(plan: Plan, block: Block) -> impl Iterator<Item = Pose> {
    let park = plan.is_park(block);
    feet(block, [vec3(1.6, 0.0, 11.0), vec3(-1.6, 0.0, 24.0)]).filter(move |_| park)
}

pub fn posts(plan: Plan, block: Block) -> impl Iterator<Item = Draw> {
    let iron = Color::gray(0.06);
    let street = street_lamps(block).flat_map(move |foot| {
        let arm = slab(foot, vec3(0.0, HEAD.y + 0.12, 1.0), vec3(0.1, 0.1, 2.1), iron);
        [
            within(200.0, slab(foot, Vec3::Y * 3.7, vec3(0.16, 7.3, 0.16), iron)),
            within(120.0, arm.with_shadow(false)),
            within(500.0, glowing(slab(foot, HEAD, vec3(0.45, 0.18, 0.9), GLOW * 9.0))),
        ]
    });
    let park = park_lamps(plan, block).flat_map(move |foot| {
        let post = slab(foot, GLOBE / 2.0 + Vec3::Y * 0.05, vec3(0.1, GLOBE.y, 0.1), iron);
        let mut globe = glowing(slab(foot, GLOBE, Vec3::splat(0.5), GLOW * 7.0));
        globe.mesh = Mesh::SPHERE;
        [post.with_shadow(false), globe].map(|draw| within(150.0, draw))
    });
    street.chain(park)
}

pub fn lights(plan: Plan, watched: &[Vec3]) -> impl Iterator<Item = Light> {
    let lights_of = move |block| {
        // A cone this wide has its shadow on a cube, which keeps the edges of walls straight.
        let street = street_lamps(block).map(|foot| {
            Light::spot(foot.pos + foot.rot * HEAD, Vec3::NEG_Y, GLOW * 260.0, 17.0)
                .with_cone(0.5, 1.35)
        });
        // These reach only trees, whose small triangles suit the cheaper paraboloid.
        let park = park_lamps(plan, block)
            .map(|foot| Light::point(foot.pos + GLOBE, GLOW * 90.0, 12.0).with_paraboloid(true));
        street.chain(park)
    };
    plan.blocks_near(watched, LIT).into_iter().flat_map(lights_of).filter_map(|light| {
        let away = watched.iter().map(|point| point.distance(light.pos())).fold(LIT, f32::min);
        let strength = ((LIT - away) / 40.0).min(1.0);
        (away < LIT)
            .then(|| light.with_color(light.color() * strength).with_shadow(away < SHADOWED))
    })
}
