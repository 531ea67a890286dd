//! What an entity does and shows: the trait, and its values with their types erased.
//!
//! `step` calls the behaviours once a step. The engine's own are in `builtin`.

pub(crate) mod step;

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use kineo_core::scene::id::hash_name;
use kineo_core::serial::digest::Stored;
use kineo_core::serial::register;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::error::Result;
use crate::factory::Registered;
use crate::scene_file::Kept;
use crate::scene_file::json;
use crate::scene_file::json::{Fault, Form, Json};
use crate::tree::references::{IdRemap, remapped};
use crate::{Hook, InstanceId, Step, View, builtin};

/// Something that an entity does or shows. Each method does nothing by default, and then costs
/// nothing.
///
/// A behaviour is a struct with named fields, or none. Give it to
/// [`register_behaviour!`](crate::register_behaviour) so that it can be saved and loaded; a field
/// that a scene file lacks is taken from its `Default`.
///
/// Methods that take `&mut self` work on a clone, which replaces the value if it has changed. So
/// keep what is large in an `Arc`.
pub trait Behaviour:
    Clone + Debug + Default + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static
{
    /// Its `typeID`: a name that no other type has, such as `"village.Door"`.
    const NAME: &'static str;

    /// Called once in each [`Graph::step`](crate::Graph::step), while its entity is in the scene.
    fn step(&mut self, step: &mut Step) {
        step.lacks(key::<Self>());
    }

    /// Called at the end of a step if its entity, or one above it, has moved since the last.
    fn moved(&mut self, step: &mut Step) {
        step.lacks(key::<Self>());
    }

    /// Adds its Nodes, local to its entity. They are kept until the behaviour or the entity's
    /// place changes.
    fn view(&self, view: &mut View) {
        let _ = view;
    }

    /// The names of the assets that it needs. They load with the scene file that it is in.
    fn assets(&self) -> Vec<String> {
        Vec::new()
    }

    /// A node is about to be put directly into its entity.
    fn enter(&mut self, hook: &mut Hook) -> Result<()> {
        hook.lacks(key::<Self>())
    }

    /// A node is about to be taken out of its entity.
    fn leave(&mut self, hook: &mut Hook) -> Result<()> {
        hook.lacks(key::<Self>())
    }

    /// A node at any depth below its entity has joined the scene. Parents come first.
    fn register(&mut self, hook: &mut Hook) -> Result<()> {
        hook.lacks(key::<Self>())
    }

    /// A node at any depth below its entity is about to leave the scene. Children come first.
    fn deregister(&mut self, hook: &mut Hook) -> Result<()> {
        hook.lacks(key::<Self>())
    }

    /// Its own entity is about to be freed. Children come first.
    fn finalize(&mut self, hook: &mut Hook) -> Result<()> {
        hook.lacks(key::<Self>())
    }
}

/// Enters a [`Behaviour`] type in the type register, so that it can be saved and loaded:
/// `register_behaviour!(Door)`. Names that it had before may follow, as strings. A generic type
/// is registered once for each choice of its parameters.
#[macro_export]
macro_rules! register_behaviour {
    ($kind:ty $(, $alias:literal)* $(,)?) => {
        $crate::factory::submit!($crate::factory::behaviour::<$kind>(&[$($alias),*]));
    };
}

/// What stands for a type in a Graph's indexes.
#[inline]
pub fn key<T: Behaviour>() -> u64 {
    const { hash_name(T::NAME) }
}

/// The methods that the Graph calls only on the types that have them, a bit each.
#[derive(Clone, Copy, PartialEq)]
pub enum Call {
    Step = 1,
    Moved = 2,
    Enter = 4,
    Leave = 8,
    Register = 16,
    Deregister = 32,
    Finalize = 64,
}

/// A [`Behaviour`] with its type erased.
pub trait DynBehaviour: Any + Debug + Send + Sync + Stored {
    fn name(&self) -> &'static str;
    fn copy(&self) -> Arc<dyn DynBehaviour>;
    fn equals(&self, other: &dyn DynBehaviour) -> bool;
    /// A copy whose references follow, if it has any that change.
    fn remapped(&self, id_remap: &IdRemap) -> Result<Option<Arc<dyn DynBehaviour>>, String>;
    fn to_json(&self, form: Form) -> Result<Json<'static>, Fault>;
    fn run(&self, call: Call, step: &mut Step);
    fn hook(&mut self, call: Call, hook: &mut Hook) -> Result<()>;
    fn add_nodes(&self, view: &mut View);
    fn asset_names(&self) -> Vec<String>;
}

impl<T: Behaviour> DynBehaviour for T {
    fn name(&self) -> &'static str {
        T::NAME
    }

    fn copy(&self) -> Arc<dyn DynBehaviour> {
        Arc::new(self.clone())
    }

    fn equals(&self, other: &dyn DynBehaviour) -> bool {
        (other as &dyn Any).downcast_ref() == Some(self)
    }

    fn remapped(&self, id_remap: &IdRemap) -> Result<Option<Arc<dyn DynBehaviour>>, String> {
        // None of them has a reference, and a tile map is large.
        if const { builtin::is_built_in(T::NAME) } {
            return Ok(None);
        }
        Ok(remapped(self, id_remap)?.map(|copy| Arc::new(copy) as _))
    }

    fn to_json(&self, form: Form) -> Result<Json<'static>, Fault> {
        json::to_json_in(form, self)
    }

    fn run(&self, call: Call, step: &mut Step) {
        let mut next = self.clone();
        if call == Call::Step {
            next.step(step)
        } else {
            next.moved(step)
        }
        step.store(&next);
    }

    fn hook(&mut self, call: Call, hook: &mut Hook) -> Result<()> {
        match call {
            Call::Enter => self.enter(hook),
            Call::Leave => self.leave(hook),
            Call::Register => self.register(hook),
            Call::Deregister => self.deregister(hook),
            Call::Finalize => self.finalize(hook),
            Call::Step | Call::Moved => Ok(()),
        }
    }

    fn add_nodes(&self, view: &mut View) {
        self.view(view);
    }

    fn asset_names(&self) -> Vec<String> {
        self.assets()
    }
}

/// A behaviour, with the [`key`] of its type.
#[derive(Clone, Debug)]
pub struct Value {
    pub key: u64,
    pub inner: Arc<dyn DynBehaviour>,
}

impl Value {
    pub fn new<T: Behaviour>(behaviour: T) -> Value {
        Value { key: key::<T>(), inner: Arc::new(behaviour) }
    }

    #[inline]
    pub fn cast<T: Behaviour>(&self) -> Option<&T> {
        (self.key == key::<T>()).then(|| (&*self.inner as &dyn Any).downcast_ref())?
    }

    pub fn cast_mut<T: Behaviour>(&mut self) -> Option<&mut T> {
        if Arc::strong_count(&self.inner) > 1 {
            self.inner = self.inner.copy();
        }
        (Arc::get_mut(&mut self.inner)? as &mut dyn Any).downcast_mut()
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.inner, &other.inner) || self.inner.equals(&*other.inner)
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        register::write_named(self.inner.name(), &*self.inner, serializer)
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        register::read_named(
            deserializer,
            "register_behaviour",
            |it: &Registered<Value>| match it {
                Registered::Own(_, restore) => *restore,
                Registered::BuiltIn(name) => builtin::restore(name),
            },
        )
    }
}

/// A behaviour as an entity holds it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Held {
    pub id: InstanceId,
    pub value: Value,
    #[serde(default)]
    pub kept: Kept,
}

impl Held {
    pub fn new<T: Behaviour>(behaviour: T) -> Held {
        Held { id: InstanceId::NONE, value: Value::new(behaviour), kept: Kept::default() }
    }
}

/// Stands in for a behaviour whose `typeID` is not registered. That and all its fields are kept.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Unknown {}

impl Behaviour for Unknown {
    const NAME: &'static str = "kineo.Unknown";
}

register_behaviour!(Unknown);
