//! Takes the travel of a clip's root joint out of the pose, for the game to move the Draw by.

use serde::{Deserialize, Serialize};

use super::{Animation, Clip};
use crate::scene::id::hash_name;

/// The joint that carries a character through its clips, and how much of its motion is the game's.
/// Its travel over the ground always is. A joint's name converts to this.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct RootMotion(pub(super) Root);

/// The fields of a [`RootMotion`], each described at its method there.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Root {
    pub joint: u64,
    pub turns: bool,
    pub rises: bool,
}

/// The stretch of one clip that an Animator has just played.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stride {
    /// The clip.
    pub clip: Clip,
    /// The time in it at which this starts.
    pub from: f32,
    /// How long it is, before any wrapping.
    pub seconds: f32,
    /// Whether the clip wraps at its end.
    pub looping: bool,
    /// Its share of the pose.
    pub share: f32,
}

impl RootMotion {
    /// That of the joint of this name: a root bone, or else the hips.
    pub fn new(joint: &str) -> RootMotion {
        RootMotion(Root { joint: hash_name(joint), turns: false, rises: false })
    }

    /// Whether its turning around the y axis is the game's too, for clips that change direction.
    /// Default: false.
    pub fn with_turn(self, turns: bool) -> Self {
        RootMotion(Root { turns, ..self.0 })
    }

    /// Whether its motion along the y axis is the game's too, for clips that climb. Default: false.
    pub fn with_rise(self, rises: bool) -> Self {
        RootMotion(Root { rises, ..self.0 })
    }
}

impl From<&str> for RootMotion {
    fn from(joint: &str) -> RootMotion {
        RootMotion::new(joint)
    }
}

impl Animation {
    /// Plays its clips on the spot: this joint stays where each clip's first key has it. An
    /// [`Animator`](crate::Animator) with root motion does this for you.
    pub fn with_root_motion(self, root: impl Into<RootMotion>) -> Self {
        self.with_rare(|rare| rare.root = Some(root.into().0))
    }
}
