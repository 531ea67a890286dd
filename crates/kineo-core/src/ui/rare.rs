//! The settings that few elements have, which are kept out of line so that a Ui stays small.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::text::effects::TextEffects;
use crate::{Id, Insets, Skin, Theme};

/// Each field is described at its `with_…` method of `Ui`. A share is a percentage over 100.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[allow(missing_docs)]
pub struct Rare {
    pub min_size: Vec2,
    pub width_share: Option<f32>,
    pub height_share: Option<f32>,
    pub margin: Option<Insets>,
    pub padding: Option<Insets>,
    pub pos: Vec2,
    pub pos_share: Vec2,
    pub offset: Vec2,
    pub layer: i32,
    pub wrap: bool,
    pub clip: bool,
    pub camera: Option<usize>,
    pub pin: Option<(Id, Vec3)>,
    pub skin: Option<Skin>,
    pub theme: Option<Theme>,
    pub effects: TextEffects,
    pub reveal: Option<usize>,
    pub focusable: bool,
    pub draggable: bool,
    pub drop_target: bool,
    pub follows_end: bool,
    pub spoken_label: Option<String>,
}
