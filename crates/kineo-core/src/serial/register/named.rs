//! A value of a registered type through serde, under that type's name.

use super::{REGISTER, factory};
use crate::serial::digest::{Stored, is_mixer, mix_part};

/// Writes a value under its type's name, as a map of one entry: `{"village.Door": {…}}`.
pub fn write_named<S: serde::Serializer>(
    name: &str,
    value: &dyn Stored,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    if !REGISTER.contains_key(name) {
        return Err(serde::ser::Error::custom(format!(
            "{name:?} could not be read back, as no type is registered under that name; use \
             register_behaviour!, register_container! or register_custom!"
        )));
    }
    if is_mixer::<S>() {
        return mix_part(name, value.digest().map_err(serde::ser::Error::custom)?, serializer);
    }
    serializer.collect_map([(name, value as &dyn erased_serde::Serialize)])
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
}
