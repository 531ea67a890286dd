//! The type register: from the names that stored values carry to the code that reads them.
//!
//! It is filled at link time. Stored data holds only names, so one build of a game can read what
//! another wrote.

use std::any::{Any, TypeId, type_name};
use std::collections::BTreeMap;
use std::sync::LazyLock;

pub use inventory::submit;

/// One registered type.
pub struct Entry {
    name: &'static str,
    aliases: &'static [&'static str],
    identity: fn() -> TypeId,
    rust_name: fn() -> &'static str,
    factory: &'static (dyn Any + Sync),
}

inventory::collect!(Entry);

/// The entry of `T`. Each base type has its own type of `factory`, and finds its entries by that.
pub const fn entry<T: 'static>(
    name: &'static str,
    aliases: &'static [&'static str],
    factory: &'static (dyn Any + Sync),
) -> Entry {
    Entry { name, aliases, identity: TypeId::of::<T>, rust_name: type_name::<T>, factory }
}

type ByName = BTreeMap<&'static str, Vec<&'static Entry>>;

static REGISTER: LazyLock<ByName> = LazyLock::new(|| by_name(inventory::iter::<Entry>));

fn by_name(entries: impl IntoIterator<Item = &'static Entry>) -> ByName {
    let mut register = ByName::new();
    for entry in entries {
        for name in entry.aliases.iter().chain([&entry.name]) {
            register.entry(name).or_default().push(entry);
        }
    }
    register
}

fn clash(name: &str, entries: &[&Entry]) -> Result<(), String> {
    let first = entries[0];
    let Some(other) = entries.iter().find(|entry| (entry.identity)() != (first.identity)()) else {
        return Ok(());
    };
    let mut types = [(first.rust_name)(), (other.rust_name)()];
    types.sort_unstable();
    let [one, two] = types;
    Err(format!("{one} and {two} are both registered as {name:?}; give one another NAME or alias"))
}

/// Fails if two types have one name.
pub fn check() -> Result<(), String> {
    REGISTER.iter().try_for_each(|(name, entries)| clash(name, entries))
}

/// The factory of the type with this name or alias, if it has one that is an `F`.
pub fn factory<F: 'static>(name: &str) -> Result<Option<&'static F>, String> {
    let Some(entries) = REGISTER.get(name) else { return Ok(None) };
    clash(name, entries)?;
    Ok(entries.iter().find_map(|entry| (entry.factory as &dyn Any).downcast_ref()))
}

/// Writes a value under its type's name, as a map of one entry: `{"village.Door": {…}}`.
pub fn write_named<S: serde::Serializer>(
    name: &str,
    value: &dyn erased_serde::Serialize,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    if !REGISTER.contains_key(name) {
        return Err(serde::ser::Error::custom(format!(
            "{name:?} could not be read back, as no type is registered under that name; use \
             register_behaviour!, register_container! or register_custom!"
        )));
    }
    serializer.collect_map([(name, value)])
}

/// Reads one type's value from any format.
pub type Restore<T> = fn(&mut dyn erased_serde::Deserializer) -> Result<T, erased_serde::Error>;

/// Reads what [`write_named`] wrote, with the factory `F`. `by` is the macro that registers one.
pub fn read_named<'de, D: serde::Deserializer<'de>, F: 'static, T>(
    deserializer: D,
    by: &'static str,
    restore: fn(&F) -> Restore<T>,
) -> Result<T, D::Error> {
    use serde::de::{DeserializeSeed, Error, MapAccess, Visitor};

    struct Named<F, T>(&'static str, fn(&F) -> Restore<T>);
    struct Value<T>(Restore<T>);

    impl<'de, F: 'static, T> Visitor<'de> for Named<F, T> {
        type Value = T;

        fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str("a value under its type's name")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<T, A::Error> {
            let name: String = map.next_key()?.ok_or_else(|| Error::invalid_length(0, &self))?;
            let found = factory::<F>(&name).map_err(Error::custom)?.ok_or_else(|| {
                Error::custom(format!("no type is registered as {name:?}; use {}!", self.0))
            })?;
            map.next_value_seed(Value(self.1(found)))
        }
    }

    impl<'de, T> DeserializeSeed<'de> for Value<T> {
        type Value = T;

        fn deserialize<D: serde::Deserializer<'de>>(self, from: D) -> Result<T, D::Error> {
            self.0(&mut <dyn erased_serde::Deserializer>::erase(from)).map_err(Error::custom)
        }
    }

    deserializer.deserialize_map(Named(by, restore))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_could_not_be_read_back_is_not_written() {
        let error = write_named("forgotten", &1, serde_json::value::Serializer).unwrap_err();
        assert!(error.to_string().contains("register_behaviour!"));
    }

    #[test]
    fn two_types_with_one_name_or_alias_are_both_named() {
        static ENTRIES: [Entry; 3] =
            [entry::<u8>("a", &[], &()), entry::<u8>("a", &["b"], &()), entry::<i8>("b", &[], &())];
        let register = by_name(&ENTRIES);
        assert_eq!(clash("a", &register["a"]), Ok(()));
        let message = clash("b", &register["b"]).unwrap_err();
        assert!(message.starts_with("i8 and u8 are both registered as \"b\""), "{message}");
    }
}
