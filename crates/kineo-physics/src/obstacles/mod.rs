//! Lists the Scene's Colliders that are in the `regions` around the bodies, and the blocks of `tiles`
//! there. The list follows from the Scene and the bodies alone, so a restored world has the same one.

mod regions;
mod tiles;

use std::sync::Arc;

use foldhash::HashMap;
use glam::{Quat, Vec3};
use kineo_core::collision::Space;
use kineo_core::collision::obstacle::{Obstacle, Press};
use kineo_core::collision::shape::Form;
use kineo_core::math::transform2d::rot_of;
use kineo_core::{Id, Pose};
use serde::{Deserialize, Serialize};

use self::regions::Regions;
use crate::geometry::Geometry;
use crate::hash_of;
use crate::plane::rotation_of;
use crate::state::State;

/// All about an obstacle that stays the same while it moves.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Traits {
    pub id: Id,
    pub scope: Id,
    pub geometry: u64,
    pub layers: u32,
    pub sensor: bool,
    pub one_way: bool,
    /// `f32::MAX` leaves it to the body.
    pub friction: f32,
    pub bounce: f32,
    /// Its mass, if it is a Character.
    pub character: Option<f32>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Placed {
    /// The hash of its Traits.
    pub kind: u64,
    pub pose: Pose,
    pub velocity: Vec3,
    pub spin: Vec3,
}

pub struct Listed {
    pub placed: Placed,
    pub traits: Traits,
    pub geometry: Geometry,
}

#[derive(Default)]
pub struct Listing {
    pub obstacles: Vec<Listed>,
    /// Each with its Character's mass.
    pub presses: Vec<(Press, f32)>,
}

/// By a map's hash and a block's place.
type Blocks = HashMap<(u64, [i32; 2]), Vec<(Geometry, bool)>>;

/// What one listing keeps for the next.
#[derive(Clone, Default)]
pub struct Lister {
    regions: Arc<Regions>,
    blocks: Blocks,
}

impl Lister {
    /// Must be called whenever a body has moved or changed.
    pub fn follow(&mut self, state: &State, dt: f32) {
        let cells = regions::cells(state, dt);
        if cells != self.regions.cells {
            self.regions = Arc::new(Regions::new(cells));
        }
    }

    pub fn list(&mut self, state: &State, space: &dyn Space, flat: bool, dt: f32) -> Listing {
        let (mut listing, older) = (Listing::default(), std::mem::take(&mut self.blocks));
        let Lister { regions, blocks } = self;
        space.obstacles(dt, &|bounds| regions.touch(bounds), &mut |obstacle| {
            let Obstacle { solid, scope, .. } = obstacle;
            // An entity that is a body may have a Collider of its own as well.
            let is_entitys =
                scope == Id::NONE && state.body(solid.id).is_some_and(|it| it.tie.is_some());
            if solid.flat != flat || is_entitys {
                return;
            }
            let obstacle = if flat { flattened(obstacle) } else { obstacle };
            let traits = traits(&obstacle, space);
            let mut add = |geometry: Geometry, one_way: bool| {
                let traits =
                    Traits { geometry: geometry.hash, one_way: one_way || solid.one_way, ..traits };
                let Obstacle { pose, velocity, spin, .. } = obstacle;
                let placed = Placed { kind: hash_of(&traits), pose, velocity, spin };
                listing.obstacles.push(Listed { placed, traits, geometry });
            };
            if let Form::Tiles(map) = solid.form {
                let hash = hash_of(map);
                for at in tiles::blocks(map, obstacle.pose, &regions.boxes) {
                    let known =
                        || older.get(&(hash, at)).cloned().unwrap_or_else(|| tiles::block(map, at));
                    let block = blocks.entry((hash, at)).or_insert_with(known);
                    block.iter().for_each(|(geometry, one_way)| add(geometry.clone(), *one_way));
                }
            } else if let Ok(geometry) = Geometry::of(solid.form, Some(space)) {
                add(geometry, false);
            }
            if let Some((motion, mass)) = solid.motion.zip(traits.character) {
                listing.presses.extend(motion.effect.presses.iter().map(|press| (*press, mass)));
            }
        });
        listing
    }
}

/// A Group's z and its tilt mean nothing in 2D.
fn flattened(obstacle: Obstacle) -> Obstacle {
    let Obstacle { pose: Pose { pos, rot }, velocity, spin, .. } = obstacle;
    let rot = if rot == Quat::IDENTITY { rot } else { rot_of(rotation_of(rot)) };
    let pose = Pose::new(pos.with_z(0.0), rot);
    Obstacle { pose, velocity: velocity.with_z(0.0), spin: Vec3::Z * spin.z, ..obstacle }
}

fn traits(Obstacle { solid, scope, .. }: &Obstacle, space: &dyn Space) -> Traits {
    let effect = solid.motion.map(|motion| &motion.effect);
    let checked = |name: &str, value: Option<f32>, least: f32, default: f32| match value {
        Some(value) if !(least..=1e6).contains(&value) => {
            let id = solid.id;
            let message = format!(
                "the {name} of the Collider {id:?} is {value}, and is ignored; give it one from {least} to 1e6"
            );
            space.warn("invalid-body", message);
            default
        }
        _ => value.unwrap_or(default),
    };
    Traits {
        id: solid.id,
        scope: *scope,
        geometry: 0,
        layers: solid.layers,
        sensor: solid.sensor,
        one_way: solid.one_way,
        friction: checked("friction", effect.and_then(|it| it.friction), 0.0, f32::MAX),
        bounce: checked("bounce", effect.map(|it| it.bounce), 0.0, 0.0),
        character: solid
            .character
            .then(|| checked("mass", effect.and_then(|it| it.mass), 1e-6, 70.0)),
    }
}
