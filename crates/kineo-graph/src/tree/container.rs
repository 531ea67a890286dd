//! The kinds of container.

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use kineo_core::serial::digest::Stored;
use kineo_core::serial::register;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::error::Result;
use crate::factory::Registered;
use crate::scene_file::json;
use crate::scene_file::json::{Fault, Form, Json};
use crate::tree::references::{IdRemap, remapped};
use crate::{Graph, Handle};

/// How an entity holds its children. "Any order" is the same on every run, and after a save and
/// a load.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ContainerKind {
    /// Appends in O(1), removes in O(n), and keeps the order.
    Array,
    /// Adds and removes in O(1), in any order. It cannot be sorted or reversed.
    #[default]
    Bag,
    /// Adds and removes in O(1), in any order. It cannot be sorted, reversed or set by index.
    HashTable,
    /// This many Bags, from 1 to 65,536, iterated from the first. A node goes into the one of its
    /// `layer`, clamped into range. It cannot be sorted, reversed or set by index.
    Layered(u32),
    /// Prepends in O(1), removes in O(n), and keeps the order.
    List,
    /// A kind of the game's own; see [`ContainerKind::custom`].
    Custom(CustomContainer),
}

impl ContainerKind {
    /// A kind of the game's own.
    pub fn custom(container: impl Container) -> ContainerKind {
        ContainerKind::Custom(CustomContainer::new(container))
    }

    pub(crate) fn name(&self) -> &'static str {
        match self {
            ContainerKind::Array => "kineo.Array",
            ContainerKind::Bag => "kineo.Bag",
            ContainerKind::HashTable => "kineo.HashTable",
            ContainerKind::Layered(_) => "kineo.Layered",
            ContainerKind::List => "kineo.List",
            ContainerKind::Custom(custom) => custom.0.name(),
        }
    }

    /// Whether a removal closes the gap, rather than filling it with the last child.
    pub(crate) fn keeps_order(&self) -> bool {
        matches!(self, ContainerKind::Array | ContainerKind::List | ContainerKind::Custom(_))
    }

    /// Whether the caller may choose the order.
    pub(crate) fn is_arrangeable(&self) -> bool {
        match self {
            ContainerKind::Custom(custom) => custom.0.is_arrangeable(),
            _ => self.keeps_order(),
        }
    }

    /// The list that a node with this layer index goes into.
    pub(crate) fn layer_of(&self, index: i32) -> u16 {
        let ContainerKind::Layered(count) = *self else { return 0 };
        index.clamp(0, count.clamp(1, 1 << 16) as i32 - 1) as u16
    }
}

/// A kind of container of your own: a rule for where each newcomer goes, such as a sorted list or
/// a stack of limited height. The Graph keeps the children, in that order.
///
/// Give it to [`register_container!`](crate::register_container) so that it can be saved and
/// loaded.
pub trait Container:
    Clone + Debug + Default + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static
{
    /// Its `typeID`: a name that no other type has, such as `"village.Shelf"`.
    const NAME: &'static str;

    /// Whether it may be sorted, reversed and set by index.
    const ARRANGEABLE: bool = false;

    /// The index that `node` takes among `children`, or a refusal. Default: the end.
    fn place(&self, node: Handle, children: &[Handle], graph: &Graph) -> Result<usize> {
        let _ = (node, graph);
        Ok(children.len())
    }
}

/// Enters a [`Container`] type in the type register, as `register_behaviour!` does a behaviour.
#[macro_export]
macro_rules! register_container {
    ($kind:ty $(, $alias:literal)* $(,)?) => {
        $crate::factory::submit!($crate::factory::container::<$kind>(&[$($alias),*]));
    };
}

/// A [`Container`] with its type erased.
pub(crate) trait DynContainer: Any + Debug + Send + Sync + Stored {
    fn name(&self) -> &'static str;
    fn is_arrangeable(&self) -> bool;
    fn equals(&self, other: &dyn DynContainer) -> bool;
    /// A copy whose references follow, if it has any that change.
    fn remapped(&self, id_remap: &IdRemap) -> Result<Option<Arc<dyn DynContainer>>, String>;
    fn to_json(&self, form: Form) -> Result<Json<'static>, Fault>;
    fn index_for(&self, node: Handle, children: &[Handle], graph: &Graph) -> Result<usize>;
}

impl<T: Container> DynContainer for T {
    fn name(&self) -> &'static str {
        T::NAME
    }

    fn is_arrangeable(&self) -> bool {
        T::ARRANGEABLE
    }

    fn equals(&self, other: &dyn DynContainer) -> bool {
        (other as &dyn Any).downcast_ref() == Some(self)
    }

    fn remapped(&self, id_remap: &IdRemap) -> Result<Option<Arc<dyn DynContainer>>, String> {
        Ok(remapped(self, id_remap)?.map(|copy| Arc::new(copy) as _))
    }

    fn to_json(&self, form: Form) -> Result<Json<'static>, Fault> {
        json::to_json_in(form, self)
    }

    fn index_for(&self, node: Handle, children: &[Handle], graph: &Graph) -> Result<usize> {
        Ok(self.place(node, children, graph)?.min(children.len()))
    }
}

/// A [`Container`] of any type.
#[derive(Clone, Debug)]
pub struct CustomContainer(pub(crate) Arc<dyn DynContainer>);

impl CustomContainer {
    pub(crate) fn new(container: impl Container) -> CustomContainer {
        CustomContainer(Arc::new(container))
    }

    /// Its value, if that is a `T`.
    pub fn cast<T: Container>(&self) -> Option<&T> {
        (&*self.0 as &dyn Any).downcast_ref()
    }
}

impl PartialEq for CustomContainer {
    fn eq(&self, other: &Self) -> bool {
        self.0.equals(&*other.0)
    }
}

impl Serialize for CustomContainer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        register::write_named(self.0.name(), &*self.0, serializer)
    }
}

impl<'de> Deserialize<'de> for CustomContainer {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        register::read_named(deserializer, "register_container", |it: &Registered<Self>| match it {
            Registered::Own(_, restore) => *restore,
            Registered::BuiltIn(name) => unreachable!("{name} is a behaviour"),
        })
    }
}
