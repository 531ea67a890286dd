//! What the type register holds for behaviours and containers. Only the macros use it from outside.

pub use kineo_core::serial::register::submit;
use kineo_core::serial::register::{Entry, Restore, entry};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::behaviour::Value;
use crate::scene_file::json;
use crate::scene_file::json::{Fault, Form, Json, Reader};
use crate::{Behaviour, Container, CustomContainer};

/// What the register holds for a type whose base type is `B`.
pub(crate) enum Registered<B> {
    /// With what reads it from a snapshot.
    Own(Factory<B>, Restore<B>),
    /// All that the register holds is linked into every game, so a built-in behaviour has only its name
    /// there. Its code is then only in the games that read a Graph.
    BuiltIn(&'static str),
}

/// Makes the values of one type from a scene file, as the base type `B`.
pub(crate) struct Factory<B> {
    /// From an object.
    pub read: fn(Reader) -> Result<B, Fault>,
    /// The fields of the type's default.
    pub defaults: fn() -> Option<Json<'static>>,
}

/// A base type that can hold a `T`.
pub(crate) trait Holds<T> {
    fn hold(value: T) -> Self;
}

impl<T: Behaviour> Holds<T> for Value {
    fn hold(value: T) -> Self {
        Value::new(value)
    }
}

impl<T: Container> Holds<T> for CustomContainer {
    fn hold(value: T) -> Self {
        CustomContainer::new(value)
    }
}

pub(crate) const fn factory<T: Default + Serialize + DeserializeOwned, B: Holds<T>>() -> Factory<B>
{
    Factory {
        read: |from| T::deserialize(from).map(B::hold),
        defaults: || json::to_json_in(Form::Memory, &T::default()).ok(),
    }
}

pub(crate) fn restore<T: DeserializeOwned, B: Holds<T>>(
    from: &mut dyn erased_serde::Deserializer,
) -> erased_serde::Result<B> {
    erased_serde::deserialize::<T>(from).map(B::hold)
}

pub(crate) const fn built_in<T: Behaviour>() -> Entry {
    entry::<T>(T::NAME, &[], &const { Registered::<Value>::BuiltIn(T::NAME) })
}

/// What `register_behaviour!` submits.
pub const fn behaviour<T: Behaviour>(aliases: &'static [&'static str]) -> Entry {
    entry::<T>(
        T::NAME,
        aliases,
        &const { Registered::Own(factory::<T, Value>(), restore::<T, Value>) },
    )
}

/// What `register_container!` submits.
pub const fn container<T: Container>(aliases: &'static [&'static str]) -> Entry {
    entry::<T>(
        T::NAME,
        aliases,
        &const { Registered::Own(factory::<T, CustomContainer>(), restore::<T, CustomContainer>) },
    )
}

#[cfg(test)]
mod tests {
    use serde::{Deserialize, Serialize};

    use crate::{Behaviour, Graph, register_behaviour};

    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    struct Twin<const N: u8>;

    impl<const N: u8> Behaviour for Twin<N> {
        const NAME: &'static str = "test.Twin";
    }

    register_behaviour!(Twin<1>);
    register_behaviour!(Twin<2>);

    #[test]
    fn two_types_with_one_name_fail_the_check_at_the_start_and_any_load_of_that_name() {
        let clash = kineo_core::serial::register::check().unwrap_err();
        assert!(clash.contains("Twin<1> and ") && clash.contains("Twin<2> are both"), "{clash}");
        let error = Graph::from_json(r#"{"behaviours": [{"typeID": "test.Twin"}]}"#).unwrap_err();
        assert_eq!(error.to_string(), format!("1:17: behaviours[0]: {clash}"));
    }
}
