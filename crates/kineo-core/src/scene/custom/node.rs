//! The Node that holds a value of any Custom kind.

use std::any::Any;
use std::sync::Arc;

use glam::{Quat, Vec3};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Abilities, Custom};
use crate::scene::id::hash_name;
use crate::serial::register;
use crate::serial::register::Restore;
use crate::{Id, Pose};

/// A [`Custom`] value, placed in its parent Group or in the world.
///
/// Serde reads it back once its type is given to [`register_custom!`](crate::register_custom).
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Written", into = "Written")]
pub struct CustomNode {
    /// Pairs it with its earlier self, and with its state. Unique among a Scene's Custom nodes,
    /// or [`Id::NONE`].
    pub id: Id,
    /// Where it is. Default: the origin.
    pub pos: Vec3,
    /// How it is turned. Default: not at all.
    pub rot: Quat,
    cut: bool,
    /// The hash of the value's [`Custom::NAME`].
    kind: u64,
    value: Arc<dyn Abilities>,
}

/// What a Custom node can do.
pub fn abilities(node: &CustomNode) -> &dyn Abilities {
    &*node.value
}

impl CustomNode {
    /// `value` at the origin.
    pub fn new<T: Custom>(id: impl Into<Id>, value: T) -> CustomNode {
        let (pos, rot, kind) = (Vec3::ZERO, Quat::IDENTITY, const { hash_name(T::NAME) });
        CustomNode { id: id.into(), pos, rot, cut: false, kind, value: Arc::new(value) }
    }

    /// Sets `pos`.
    pub fn with_pos(self, pos: Vec3) -> Self {
        CustomNode { pos, ..self }
    }

    /// Sets `rot`.
    pub fn with_rot(self, rot: Quat) -> Self {
        CustomNode { rot, ..self }
    }

    /// Sets `pos` and `rot`.
    pub fn with_pose(self, pose: Pose) -> Self {
        self.with_pos(pose.pos).with_rot(pose.rot)
    }

    /// Marks it as having jumped in this step, so that it shows at its new place at once.
    pub fn with_cut(self, cut: bool) -> Self {
        CustomNode { cut, ..self }
    }

    /// `pos` and `rot`.
    pub fn pose(&self) -> Pose {
        Pose::new(self.pos, self.rot)
    }

    /// Whether it jumped in this step.
    pub fn cut(&self) -> bool {
        self.cut
    }

    /// Whether its value is a `T`: one comparison of two integers.
    #[inline]
    pub fn is<T: Custom>(&self) -> bool {
        self.kind == const { hash_name(T::NAME) }
    }

    /// Its value, if that is a `T`.
    #[inline]
    pub fn cast<T: Custom>(&self) -> Option<&T> {
        // Two types could be given one name, so a match is confirmed before it is trusted.
        if self.is::<T>() { (&*self.value as &dyn Any).downcast_ref() } else { None }
    }
}

impl PartialEq for CustomNode {
    fn eq(&self, other: &Self) -> bool {
        (self.id, self.pose(), self.cut) == (other.id, other.pose(), other.cut)
            && self.value.equals(&*other.value)
    }
}

/// A [`Custom`] value under its type's name.
#[derive(Clone, Debug)]
struct Value(Arc<dyn Abilities>);

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        register::write_named(self.0.name(), &*self.0, serializer)
    }
}

struct Factory(Restore<Value>);

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        register::read_named(deserializer, "register_custom", |factory: &Factory| factory.0)
    }
}

/// What [`register_custom!`](crate::register_custom) submits.
pub const fn entry<T: Custom>(aliases: &'static [&'static str]) -> register::Entry {
    let factory =
        &const { Factory(|from| Ok(Value(Arc::new(erased_serde::deserialize::<T>(from)?)))) };
    register::entry::<T>(T::NAME, aliases, factory)
}

/// Lets serde read back the [`CustomNode`]s of a [`Custom`] type, as in a Shared that the Model
/// keeps: `register_custom!(Grass)`. Names that it had before may follow, as strings.
#[macro_export]
macro_rules! register_custom {
    ($kind:ty $(, $alias:literal)* $(,)?) => {
        $crate::serial::register::submit!($crate::scene::custom::entry::<$kind>(&[$($alias),*]));
    };
}

/// A Custom node as serde has it.
#[derive(Serialize, Deserialize)]
struct Written {
    id: Id,
    pos: Vec3,
    rot: Quat,
    cut: bool,
    value: Value,
}

impl From<CustomNode> for Written {
    fn from(CustomNode { id, pos, rot, cut, value, .. }: CustomNode) -> Self {
        Written { id, pos, rot, cut, value: Value(value) }
    }
}

impl From<Written> for CustomNode {
    fn from(Written { id, pos, rot, cut, value: Value(value) }: Written) -> Self {
        CustomNode { id, pos, rot, cut, kind: hash_name(value.name()), value }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Kind<const N: u8>(u8);

    impl<const N: u8> Custom for Kind<N> {
        const NAME: &'static str = if N == 0 { "test.Other" } else { "test.Twin" };
    }

    #[test]
    fn a_node_casts_to_its_own_type_only() {
        let node = CustomNode::new(1, Kind::<1>(7));
        assert!(node.is::<Kind<1>>() && !node.is::<Kind<0>>());
        assert_eq!(
            (node.cast::<Kind<1>>(), node.cast::<Kind<0>>(), node.cast::<Kind<2>>()),
            (Some(&Kind(7)), None, None)
        );
    }

    #[test]
    fn nodes_compare_by_value_and_are_stored_only_if_registered() {
        let node = CustomNode::new(1, Kind::<1>(7));
        assert!(
            node == CustomNode::new(1, Kind::<1>(7)) && node != CustomNode::new(1, Kind::<1>(8))
        );
        let error = serde_json::to_string(&node).unwrap_err().to_string();
        assert!(error.starts_with(r#""test.Twin" could not be read back"#), "{error}");
        let text = serde_json::to_string(&CustomNode::new(1, Kind::<0>(7))).unwrap();
        let text = text.replace(Kind::<0>::NAME, Kind::<1>::NAME);
        assert!(text.ends_with(r#""value":{"test.Twin":7}}"#), "{text}");
        let error = serde_json::from_str::<CustomNode>(&text).unwrap_err().to_string();
        assert!(error.starts_with(r#"no type is registered as "test.Twin""#), "{error}");
    }

    register_custom!(Kind<0>, "test.Former");

    #[test]
    fn a_registered_kind_is_read_back_by_its_name_or_an_alias() {
        let node = CustomNode::new(1, Kind::<0>(7)).with_pos(Vec3::X);
        let text = serde_json::to_string(&node).unwrap();
        for text in [text.replace("test.Other", "test.Former"), text] {
            let back: CustomNode = serde_json::from_str(&text).unwrap();
            assert!(back == node && back.is::<Kind<0>>());
        }
    }
}
