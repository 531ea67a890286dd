//! The two ways to point at a node: a Handle while the game runs, and an id that files keep.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::tree::references::marks;

/// A node of one Graph, and of that Graph's clones and snapshots.
///
/// Once its node is finalized it leads nowhere, for good. A scene file does not keep Handles, so a
/// behaviour that refers to a node holds its [`InstanceId`]. The default leads nowhere.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "Packed", into = "Packed")]
pub struct Handle {
    pub(crate) slot: u32,
    /// How many nodes the slot has held, with this one.
    pub(crate) generation: u32,
}

/// One number, so that a Handle can be a key in a JSON map.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
struct Packed(u64);

impl From<Handle> for Packed {
    fn from(node: Handle) -> Packed {
        Packed(u64::from(node.generation) << 32 | u64::from(node.slot))
    }
}

impl From<Packed> for Handle {
    fn from(Packed(bits): Packed) -> Handle {
        Handle { slot: bits as u32, generation: (bits >> 32) as u32 }
    }
}

impl fmt::Debug for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Handle({}v{})", self.slot, self.generation)
    }
}

/// The name that serde is given for an [`InstanceId`], by which a copy finds the references in a
/// behaviour.
pub const REFERENCE: &str = "kineo.InstanceId";

/// Ids stay below this, so that any JSON reader holds them exactly.
pub const ID_LIMIT: u64 = 1 << 53;

/// The `instanceID` of an entity or a behaviour: a number below 2⁵³ that no other in its Graph has.
///
/// Keep one in a behaviour to refer to another object. It is saved as the number, and when a prefab
/// is copied in, references to what is inside it follow to the copies.
#[derive(Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename = "kineo.InstanceId")]
pub struct InstanceId(pub(crate) u64);

impl InstanceId {
    /// 0, the default, which no object has.
    pub const NONE: InstanceId = InstanceId(0);
}

#[expect(clippy::non_canonical_clone_impl, reason = "a prefab's copy is made by cloning")]
impl Clone for InstanceId {
    #[inline]
    fn clone(&self) -> Self {
        marks::clone(self)
    }
}

impl fmt::Debug for InstanceId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        marks::show(self, f)
    }
}

impl From<u64> for InstanceId {
    fn from(number: u64) -> Self {
        InstanceId(number)
    }
}

impl From<InstanceId> for u64 {
    fn from(id: InstanceId) -> Self {
        id.0
    }
}

impl fmt::Display for InstanceId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
