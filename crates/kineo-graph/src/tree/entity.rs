//! What a node of the Graph is, apart from its place in the tree.

use std::sync::Arc;

use glam::{Mat4, Vec3};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::behaviour::Held;
use crate::scene_file::Kept;
use crate::scene_file::json;
use crate::storage::SmallList;
use crate::{Behaviour, ContainerKind, InstanceId, Part};

/// A name, transform parts and behaviours. Build one, and give it to
/// [`Graph::create`](crate::Graph::create). Any entity can hold others.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Entity {
    pub(crate) id: InstanceId,
    pub(crate) name: Option<Arc<str>>,
    pub(crate) layer: i32,
    pub(crate) moving: bool,
    pub(crate) parts: SmallList<Part>,
    pub(crate) behaviours: SmallList<Held>,
    /// `None` whenever it would hold the defaults, which keeps equality plain.
    pub(crate) rare: Option<Arc<Rare>>,
}

/// The fields that most entities leave at their defaults.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Rare {
    pub container: ContainerKind,
    /// The name that it came with, where that was taken.
    pub label: Option<Arc<str>>,
    /// JSON text.
    pub extras: Option<String>,
    pub kept: Kept,
}

impl Entity {
    /// An entity with this name, which must be unique in the scene that it joins.
    pub fn named(name: &str) -> Entity {
        Entity::default().with_name(name)
    }

    /// Sets its name. Default: none, as for `""`.
    pub fn with_name(mut self, name: &str) -> Self {
        self.set_name(name);
        self
    }

    /// How it holds its children. Default: a Bag.
    pub fn with_container(mut self, kind: ContainerKind) -> Self {
        self.edit_rare(|rare| rare.container = kind);
        self
    }

    /// Its layer in a Layered container. Default: 0.
    pub fn with_layer(self, layer: i32) -> Self {
        Entity { layer, ..self }
    }

    /// Whether it always counts as moving. Default: false; it is static but for the few steps
    /// after each move, and the first of a run of moves is not interpolated.
    pub fn with_moving(self, moving: bool) -> Self {
        Entity { moving, ..self }
    }

    /// Adds a transform part, which acts after those that it has.
    pub fn with_part(mut self, part: impl Into<Part>) -> Self {
        self.parts.push(part.into());
        self
    }

    /// Adds a behaviour.
    pub fn with(mut self, behaviour: impl Behaviour) -> Self {
        self.behaviours.push(Held::new(behaviour));
        self
    }

    /// Its `instanceID`; [`InstanceId::NONE`] until it is created in a Graph.
    pub fn instance_id(&self) -> InstanceId {
        self.id
    }

    /// Its name.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The name that it came with from a file or a prefab: `"tree"` for `"tree#2"`. Otherwise its
    /// name.
    pub fn label(&self) -> Option<&str> {
        self.rare.as_ref().and_then(|rare| rare.label.as_deref()).or(self.name())
    }

    /// How it holds its children.
    pub fn container_kind(&self) -> &ContainerKind {
        self.rare.as_ref().map_or(&ContainerKind::Bag, |rare| &rare.container)
    }

    /// Its layer in a Layered container.
    pub fn layer(&self) -> i32 {
        self.layer
    }

    /// Whether it always counts as moving.
    pub fn moving(&self) -> bool {
        self.moving
    }

    /// Its transform parts, the first to act first.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The product of its parts: from its own space to its container's.
    pub fn matrix(&self) -> Mat4 {
        self.parts.iter().fold(Mat4::IDENTITY, |inner, part| part.matrix() * inner)
    }

    /// What its last Located, Transformed or Transform2d part moves it by; zero if it has none.
    pub fn pos(&self) -> Vec3 {
        let located = self.parts.iter().rfind(|part| part.at(Vec3::ZERO).is_some());
        located.map_or(Vec3::ZERO, |part| part.placement().pos)
    }

    /// What its first Sized part holds.
    pub fn half_extents(&self) -> Option<Vec3> {
        self.parts
            .iter()
            .find_map(|part| if let Part::Sized(half) = part { Some(*half) } else { None })
    }

    /// Its first behaviour of the type `T`.
    pub fn behaviour<T: Behaviour>(&self) -> Option<&T> {
        self.behaviours.iter().find_map(|held| held.value.cast())
    }

    /// All its behaviours of the type `T`, with their `instanceID`s.
    pub fn behaviours<T: Behaviour>(&self) -> impl Iterator<Item = (InstanceId, &T)> {
        self.behaviours.iter().filter_map(|held| Some((held.id, held.value.cast()?)))
    }

    /// One of its `extras`, if it has that key and the value is a `T`. They come from a scene
    /// file, or from a glTF node's custom properties.
    pub fn extra<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        let extras = json::parse(self.rare.as_ref()?.extras.as_deref()?).ok()?;
        json::from_json(extras.get(key)?).ok()
    }

    pub(crate) fn set_name(&mut self, name: &str) {
        self.name = (!name.is_empty()).then(|| name.into());
        if self.rare.is_some() {
            self.edit_rare(|rare| rare.label = None);
        }
    }

    pub(crate) fn edit_rare(&mut self, change: impl FnOnce(&mut Rare)) {
        let mut rare = self.rare.take().map(Arc::unwrap_or_clone).unwrap_or_default();
        change(&mut rare);
        self.rare = (rare != Rare::default()).then(|| Arc::new(rare));
    }

    /// Its own id, then its behaviours'.
    pub(crate) fn ids(&self) -> impl Iterator<Item = InstanceId> {
        [self.id].into_iter().chain(self.behaviours.iter().map(|held| held.id))
    }

    /// How a message names it.
    pub(crate) fn title(&self) -> String {
        self.name().map_or_else(|| format!("the entity {}", self.id), |name| format!("{name:?}"))
    }
}
