//! The behaviours that come with the engine. Each holds its assets by name, so that a scene file
//! can be read, and can load them.
//!
//! A new one gets a file here, a place in the `register!` list below, and a re-export from `kineo`.

/// Declares a struct of public settings, with its `Default` and a `with_…` for each field.
macro_rules! settings {
    (
        $(#[$doc:meta])*
        $name:ident { $($(#[$field_doc:meta])* $field:ident: $kind:ty = $default:expr, $with:ident($taken:ty);)* }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$field_doc])* pub $field: $kind,)*
        }

        impl Default for $name {
            fn default() -> Self {
                $name { $($field: $default,)* }
            }
        }

        impl $name {
            $(
                #[doc = concat!("Sets `", stringify!($field), "`.")]
                #[allow(clippy::useless_conversion)]
                pub fn $with(mut self, $field: $taken) -> Self {
                    self.$field = $field.into();
                    self
                }
            )*
        }
    };
}

mod camera;
mod collider;
mod emitter;
mod light;
mod mesh;
mod prefab;
mod rigid_body;
mod speaker;
mod sprite;
mod tiles;

use kineo_core::scene::id::hash_name;
use kineo_core::serial::register::Restore;

pub use self::camera::{Camera2dBehaviour, CameraBehaviour};
pub(crate) use self::collider::warn;
pub use self::collider::{
    Collider2dBehaviour, ColliderBehaviour, ColliderShape, ColliderShape2d, shape_of, shape_of_2d,
};
pub use self::emitter::{Emitter2dBehaviour, EmitterBehaviour, EmitterSheet};
pub use self::light::{Light2dBehaviour, LightBehaviour};
pub use self::mesh::{DrawSettings, MaterialSettings, MeshBehaviour};
pub use self::prefab::PrefabBehaviour;
pub use self::rigid_body::{RigidBody2dBehaviour, RigidBodyBehaviour};
pub use self::speaker::SpeakerBehaviour;
pub use self::sprite::{FlipbookBehaviour, SpriteBehaviour};
pub use self::tiles::{TileMapBehaviour, TileSheet};
use crate::behaviour::Value;
use crate::factory::Factory;
use crate::{Behaviour, factory};

/// Registers their names, and keeps the code that reads them out of the register.
macro_rules! register {
    ($($kind:ident)*) => {
        $(factory::submit!(factory::built_in::<$kind>());)*

        pub(crate) const NAMES: &[&str] = &[$($kind::NAME),*];

        pub(crate) fn factory_of(name: &str) -> &'static Factory<Value> {
            match name {
                $($kind::NAME => &const { factory::factory::<$kind, Value>() },)*
                _ => unreachable!("{name} was registered as a built-in"),
            }
        }

        pub(crate) fn restore(name: &str) -> Restore<Value> {
            match name {
                $($kind::NAME => factory::restore::<$kind, Value>,)*
                _ => unreachable!("{name} was registered as a built-in"),
            }
        }
    };
}

register! {
    Camera2dBehaviour CameraBehaviour Collider2dBehaviour ColliderBehaviour Emitter2dBehaviour
    EmitterBehaviour FlipbookBehaviour Light2dBehaviour LightBehaviour MeshBehaviour PrefabBehaviour
    RigidBody2dBehaviour RigidBodyBehaviour SpeakerBehaviour SpriteBehaviour TileMapBehaviour
}

pub(crate) const fn is_built_in(name: &str) -> bool {
    let mut at = 0;
    while at < NAMES.len() && hash_name(NAMES[at]) != hash_name(name) {
        at += 1;
    }
    at < NAMES.len()
}

/// Builds on `value` with a setting, if that is set.
fn with<T, S>(value: T, setting: Option<S>, build: impl FnOnce(T, S) -> T) -> T {
    match setting {
        Some(setting) => build(value, setting),
        None => value,
    }
}

/// The id of an asset, unless its name is empty.
fn named<T>(name: &str, id: fn(&str) -> T) -> Option<T> {
    (!name.is_empty()).then(|| id(name))
}
