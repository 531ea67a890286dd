//! The type register: from the names that stored values carry to the code that reads them.
//!
//! It is filled at link time. Stored data holds only names, so one build of a game can read what
//! another wrote.

mod named;

use std::any::{Any, TypeId, type_name};
use std::collections::BTreeMap;
use std::sync::LazyLock;

pub use inventory::submit;

pub use self::named::{Restore, read_named, write_named};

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

/// The names, without aliases, of the types whose factory is an `F`.
pub fn names<F: 'static>() -> impl Iterator<Item = &'static str> {
    let has =
        |name: &str, entry: &Entry| entry.name == name && (entry.factory as &dyn Any).is::<F>();
    REGISTER.iter().filter(move |(name, all)| all.iter().any(|it| has(name, it))).map(|it| *it.0)
}

/// The factory of the type with this name or alias, if it has one that is an `F`.
pub fn factory<F: 'static>(name: &str) -> Result<Option<&'static F>, String> {
    let Some(entries) = REGISTER.get(name) else { return Ok(None) };
    clash(name, entries)?;
    Ok(entries.iter().find_map(|entry| (entry.factory as &dyn Any).downcast_ref()))
}

#[cfg(test)]
mod tests {
    use super::*;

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
