//! Clips that go over an Animation's own, on some joints or on all.

use serde::{Deserialize, Serialize};

use super::root_motion::Root;
use super::{Animation, Clip, Fade, Mix};
use crate::scene::id::hash_name;

/// Clips that replace the pose under them, or are added to it. Give it to [`Animation::with_layer`].
///
/// Where its Animation has no clip, the pose under it shows. So a layer from an
/// [`Animator`](crate::Animator) fades in with its first clip, and fades out at `stop`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct AnimationLayer(Layer);

/// What an [`AnimationLayer`] holds. Each field is described at its method there.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[allow(missing_docs)]
pub struct Layer {
    pub clips: Clips,
    pub root: Option<Root>,
    pub weight: f32,
    pub is_additive: bool,
    pub reference: Option<Clips>,
    /// Whether the joints that are under none of `mask` are left alone.
    pub is_masked: bool,
    /// The hashes of joints' names, each with the weight from there down. The last for a joint counts.
    pub mask: Vec<(u64, f32)>,
}

/// An owned [`Mix`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Clips {
    clip: Option<Clip>,
    time: f32,
    fades: Vec<Fade>,
}

impl Clips {
    fn of(Animation { clip, time, fades, .. }: Animation) -> Clips {
        Clips { clip, time, fades }
    }

    /// Borrows it.
    pub fn mix(&self) -> Mix<'_> {
        Mix { clip: self.clip, time: self.time, fades: &self.fades }
    }

    fn lead_to(&self, later: &mut Clips, alpha: f32) {
        self.mix().lead_to((later.clip, &mut later.time, &mut later.fades), alpha);
    }
}

impl AnimationLayer {
    /// The clips of an Animation, in place of the pose under them. That Animation's own layers and
    /// joints are not used.
    pub fn new(clips: Animation) -> AnimationLayer {
        let root = super::rare(&clips).and_then(|rare| rare.root);
        AnimationLayer(Layer { clips: Clips::of(clips), root, weight: 1.0, ..Layer::default() })
    }

    /// Adds to the pose under it how far each clip has moved from its first key: breathing, a
    /// recoil, a flinch.
    pub fn additive(clips: Animation) -> AnimationLayer {
        AnimationLayer(Layer { is_additive: true, ..AnimationLayer::new(clips).0 })
    }

    /// Adds how far the clips differ from `reference`: poses that aim up and down from one that aims
    /// ahead. `Animation::default()` is the rest pose.
    pub fn additive_from(clips: Animation, reference: Animation) -> AnimationLayer {
        let reference = Some(Clips::of(reference));
        AnimationLayer(Layer { reference, ..AnimationLayer::additive(clips).0 })
    }

    /// How much of it shows, from 0 to 1. An additive layer may also have more, or less than 0.
    /// Default: 1.
    pub fn with_weight(self, weight: f32) -> Self {
        AnimationLayer(Layer { weight, ..self.0 })
    }

    /// Has it move only the joints of these names, and all under them. Default: every joint.
    pub fn with_mask(mut self, joints: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.0.is_masked = true;
        self.0.mask.extend(joints.into_iter().map(|joint| (hash_name(joint.as_ref()), 1.0)));
        self
    }

    /// Multiplies its weight on one joint and all under it, down to the next joint that is named
    /// here or in the mask. 0 leaves them out.
    pub fn with_joint_weight(mut self, joint: &str, weight: f32) -> Self {
        self.0.mask.push((hash_name(joint), weight));
        self
    }
}

impl Layer {
    pub(super) fn mixes(&self) -> impl Iterator<Item = Mix<'_>> {
        self.reference.iter().chain([&self.clips]).map(Clips::mix)
    }

    pub(super) fn has_finite_weights(&self) -> bool {
        self.weight.is_finite() && self.mask.iter().all(|(_, weight)| weight.is_finite())
    }

    /// Moves a later one back to a fraction `alpha` of the way from this.
    pub(super) fn lead_to(&self, later: &mut Layer, alpha: f32) {
        self.clips.lead_to(&mut later.clips, alpha);
        if let Some((before, now)) = self.reference.as_ref().zip(later.reference.as_mut()) {
            before.lead_to(now, alpha);
        }
        if (self.clips.clip, self.is_additive) == (later.clips.clip, later.is_additive) {
            later.weight = self.weight + (later.weight - self.weight) * alpha;
        }
    }
}

impl Animation {
    /// Puts a layer over its clips and its earlier layers.
    pub fn with_layer(self, layer: AnimationLayer) -> Self {
        self.with_rare(|rare| rare.layers.push(layer.0))
    }
}
