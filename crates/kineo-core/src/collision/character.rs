//! What `move_and_slide` moves.

use std::convert::identity;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::hit::flat_hit;
use super::obstacle::Press;
use super::{Collider, Collider2d, Hit, Shape, Shape2d};
use crate::Id;

/// The settings and the state that both kinds of Character have.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Body {
    /// See [`Character::with_mask`].
    pub mask: u32,
    /// In radians, also in 2D.
    pub max_slope: f32,
    /// `None` stands for a share of the height.
    pub step_height: Option<f32>,
    /// `None` stands for a share of the height.
    pub snap_distance: Option<f32>,
    /// See [`Character2d::with_top_down`].
    pub top_down: bool,
    /// What the last move found.
    pub outcome: Outcome,
    /// See [`Character::with_mass`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mass: Option<f32>,
}

/// What a move found, each described at its accessor on [`Character`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[allow(missing_docs)]
pub struct Outcome {
    pub ground: Option<Hit>,
    pub wall: Option<Hit>,
    pub ceiling: Option<Hit>,
    pub platform_velocity: Vec3,
    pub platform_spin: Vec3,
    pub crushed: bool,
    /// Whether it is on its way down through a one-way Collider.
    pub dropping: bool,
    /// The rigid bodies that it pressed on.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub presses: Vec<Press>,
}

impl Default for Body {
    fn default() -> Self {
        Body {
            mask: u32::MAX,
            max_slope: 50_f32.to_radians(),
            step_height: None,
            snap_distance: None,
            top_down: false,
            outcome: Outcome::default(),
            mass: None,
        }
    }
}

macro_rules! character {
    ($(#[$doc:meta])* $character:ident, $shape:ty, $collider:ty, $vector:ty, $hit:path, $flatten:path) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        pub struct $character {
            /// It passes through the Colliders with this id, which are its own.
            pub id: Id,
            /// Its form, which stays upright. One that is not convex counts as its hull.
            pub shape: $shape,
            /// Where the middle of its Shape is. Set it to teleport.
            pub pos: $vector,
            /// In units a second, and relative to the ground while it has one. The game adds
            /// gravity; any upward speed leaves the ground. On a slope y stays 0, and the rest
            /// keeps its speed.
            pub velocity: $vector,
            pub(crate) body: Body,
        }

        impl $character {
            /// A Character at rest at the origin.
            pub fn new(id: impl Into<Id>, shape: $shape) -> Self {
                $character { id: id.into(), shape, ..Default::default() }
            }

            /// Sets `pos`.
            pub fn with_pos(self, pos: $vector) -> Self {
                $character { pos, ..self }
            }

            /// Sets `velocity`.
            pub fn with_velocity(self, velocity: $vector) -> Self {
                $character { velocity, ..self }
            }

            /// The layers that block it, a bit each. Default: all.
            pub fn with_mask(mut self, mask: u32) -> Self {
                self.body.mask = mask;
                self
            }

            /// The layers that block it.
            pub fn mask(&self) -> u32 {
                self.body.mask
            }

            /// Changes the layers that block it, as for a dash through enemies.
            pub fn set_mask(&mut self, mask: u32) {
                self.body.mask = mask;
            }

            /// The highest step that it walks up; 0 for none. Default: a fifth of its height.
            pub fn with_step_height(mut self, height: f32) -> Self {
                self.body.step_height = Some(height);
                self
            }

            /// How far it follows the ground down stairs and over crests, rather than fly off; 0
            /// for not at all. Default: a fifth of its height.
            pub fn with_snap_distance(mut self, distance: f32) -> Self {
                self.body.snap_distance = Some(distance);
                self
            }

            /// What it weighs to the rigid bodies that it pushes, stands on or is hit by. Default: 70.
            pub fn with_mass(mut self, mass: f32) -> Self {
                self.body.mass = Some(mass);
                self
            }

            /// What it stood on at the end of the last move.
            pub fn ground(&self) -> Option<Hit<$vector>> {
                self.body.outcome.ground.map($hit)
            }

            /// Whether it has a [ground](Self::ground), and so may jump.
            pub fn on_ground(&self) -> bool {
                self.body.outcome.ground.is_some()
            }

            /// What it ran into or was touching in the last move, that is too steep to stand on.
            pub fn wall(&self) -> Option<Hit<$vector>> {
                self.body.outcome.wall.map($hit)
            }

            /// What it ran into or was touching overhead in the last move.
            pub fn ceiling(&self) -> Option<Hit<$vector>> {
                self.body.outcome.ceiling.map($hit)
            }

            /// How fast the ground carried it in the last move. Add it to `velocity` at a jump, to
            /// keep the platform's speed in the air.
            pub fn platform_velocity(&self) -> $vector {
                $flatten(self.body.outcome.platform_velocity)
            }

            /// Whether the last move left it inside something, with no way out. That is then its
            /// ground, wall or ceiling, in a Hit that has `inside` set.
            pub fn crushed(&self) -> bool {
                self.body.outcome.crushed
            }

            /// Lets go of the one-way Collider that it stands on. On other ground it stays.
            pub fn drop_through(&mut self) {
                self.body.outcome.dropping |= self.on_ground();
            }

            /// Its Shape where it is, with its id: put that in the Scene for others to meet.
            /// Characters that overlap each other's Colliders move apart gently.
            pub fn collider(&self) -> $collider {
                let collider = <$collider>::new(self.id, self.shape.clone()).with_pos(self.pos);
                collider.of_character(self.body.mass, &self.body.outcome.presses)
            }
        }
    };
}

character! {
    /// Someone who walks, jumps and falls, with +y up. Keep it in the Model, and give it to
    /// [`Colliders::move_and_slide`](super::Colliders::move_and_slide) at each step.
    Character, Shape, Collider, Vec3, identity, identity
}

character! {
    /// Someone who walks, jumps and falls in 2D, with +y up; or who is [seen from
    /// above](Character2d::with_top_down). Keep it in the Model, and give it to
    /// [`Colliders::move_and_slide_2d`](super::Colliders::move_and_slide_2d) at each step.
    Character2d, Shape2d, Collider2d, Vec2, flat_hit, Vec3::truncate
}

impl Character {
    /// The steepest slope that it stands on and walks up, in radians, up to 85°. Default: 50°.
    pub fn with_max_slope(mut self, radians: f32) -> Self {
        self.body.max_slope = radians;
        self
    }

    /// How fast the ground turned in the last move: about this axis, at as many radians a second
    /// as the axis is long. Add its y to the way that the Character faces.
    pub fn platform_spin(&self) -> Vec3 {
        self.body.outcome.platform_spin
    }
}

impl Character2d {
    /// Whether it is seen from above, and so has no up: all that it meets is a wall, along which it
    /// slides alike in every direction. Slopes, steps and snapping do not apply. Default: false.
    pub fn with_top_down(mut self, top_down: bool) -> Self {
        self.body.top_down = top_down;
        self
    }

    /// The steepest slope that it stands on and walks up, in degrees, up to 85. Default: 50.
    pub fn with_max_slope(mut self, degrees: f32) -> Self {
        self.body.max_slope = degrees.to_radians();
        self
    }
}
