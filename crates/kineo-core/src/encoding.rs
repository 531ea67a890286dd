//! Any serde value as bytes, for whatever must come back exactly as it was.
//!
//! It is MessagePack with named fields. Unlike JSON it keeps NaN, the infinities and maps with any
//! key; like JSON it describes itself, so a type may gain, lose and reorder fields. It cannot tell
//! `Some(None)` or `Some(())` from `None`.

use erased_serde::Deserializer;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_path_to_error::Track;

/// What could not be read, and where.
pub type Fault = serde_path_to_error::Error<erased_serde::Error>;

/// Fails only if the value's own `Serialize` does.
pub fn encode<T: Serialize + ?Sized>(value: &T) -> Result<Vec<u8>, String> {
    rmp_serde::to_vec_named(value).map_err(|error| error.to_string())
}

/// A fault names the field, as in `players[2].name: …`.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    let mut value = None;
    read(bytes, &mut |from| erased_serde::deserialize(from).map(|read| value = Some(read)))
        .map_err(|fault| fault.to_string())?;
    Ok(value.expect("a read that succeeds has taken a value"))
}

/// Calls `take` on the bytes, and once more to place a fault, since keeping track of the path is
/// slow. It is erased because each type that MessagePack's own reader is compiled for adds tens of
/// kilobytes to a game.
pub fn read(
    bytes: &[u8],
    take: &mut dyn FnMut(&mut dyn Deserializer) -> erased_serde::Result<()>,
) -> Result<(), Fault> {
    let decoder = || rmp_serde::Deserializer::from_read_ref(bytes);
    take(&mut <dyn Deserializer>::erase(&mut decoder())).or_else(|_| {
        let (mut decoder, mut track) = (decoder(), Track::new());
        let tracked = serde_path_to_error::Deserializer::new(&mut decoder, &mut track);
        let taken = take(&mut <dyn Deserializer>::erase(tracked));
        taken.map_err(|error| Fault::new(track.path(), error))
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use serde::Deserialize;

    use super::*;

    #[test]
    fn nan_infinities_and_maps_with_any_key_come_back() {
        let odd = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -0.0, f32::from_bits(1)];
        let back: [f32; 5] = decode(&encode(&odd).unwrap()).unwrap();
        assert_eq!(back.map(f32::to_bits), odd.map(f32::to_bits));
        let map = BTreeMap::from([((-1, Some(true)), u128::MAX), ((2, None), 0)]);
        assert_eq!(decode(&encode(&map).unwrap()), Ok(map));
    }

    #[test]
    fn fields_are_found_by_name_and_a_fault_names_its_field() {
        #[derive(Serialize)]
        struct Old {
            gone: u8,
            lives: u8,
            name: &'static str,
        }
        #[derive(Debug, PartialEq, Deserialize)]
        struct New<Lives> {
            name: String,
            #[serde(default)]
            added: u8,
            lives: Lives,
        }
        let bytes = encode(&[Old { gone: 1, lives: 3, name: "Ada" }]).unwrap();
        assert_eq!(decode(&bytes), Ok([New { name: "Ada".into(), added: 0, lives: 3_i64 }]));
        let fault = decode::<Vec<New<String>>>(&bytes).unwrap_err();
        assert!(fault.starts_with("[0].lives: "), "{fault}");
    }
}
