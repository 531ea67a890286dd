use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::CString;
use std::net::Ipv4Addr;

use serde::Deserialize;

use super::*;
use crate::{Rng, Savable, Slot};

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

/// A value of each shape in serde's data model, and under each of its attributes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Any {
    Unit,
    Marker(Marker),
    Signed(i8, i16, i32, i64),
    Unsigned(u8, u16, u32, u64),
    Wide(i128, u128),
    Floats { single: Bits32, double: Bits64 },
    Text(String, char, bool),
    Bytes(CString),
    List(Vec<Any>),
    Table(BTreeMap<(i16, Option<bool>), Any>),
    Hashed(HashMap<u16, Any>, HashSet<u8>),
    Maybe(Option<Box<Any>>),
    Nested(Option<Option<Option<u8>>>, Option<()>, Option<Newtype>),
    Flattened(Box<Flattened>),
    Internal(Box<Internal>),
    Adjacent(Box<Adjacent>),
    Untagged(Box<Untagged>),
}

macro_rules! values {
    ($($item:item)*) => { $(#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)] $item)* };
}

values! {
    struct Marker;
    struct Newtype(Option<u8>);
    struct Inner { value: Any }
    struct Flattened { id: u8, #[serde(flatten)] inner: Inner }
    #[serde(tag = "kind")] enum Internal { Empty, Holds { value: Any } }
    #[serde(tag = "kind", content = "with")] enum Adjacent { Empty, Holds(Any) }
    #[serde(untagged)] enum Untagged { Number(u32), Holds { value: Any } }
}

macro_rules! compared_by_bits {
    ($($name:ident $float:ty),*) => {$(
        #[derive(Clone, Debug, Serialize, Deserialize)]
        struct $name($float);

        impl PartialEq for $name {
            fn eq(&self, other: &Self) -> bool {
                self.0.to_bits() == other.0.to_bits()
            }
        }
    )*};
}

compared_by_bits!(Bits32 f32, Bits64 f64);

/// What a generated value has in it.
#[derive(Default)]
struct Has {
    /// A 128-bit number where serde buffers values, and cannot hold one.
    unreadable: bool,
    /// A value that version 1 wrote otherwise.
    new_form: bool,
}

fn any(rng: &mut Rng, depth: u32, is_buffered: bool, has: &mut Has) -> Any {
    // Numbers of every length, as each has its own form.
    let bits = rng.next_u64() >> rng.below(64);
    let signed = if rng.chance(0.5) { bits as i64 } else { !bits as i64 };
    let (kind, pick) = (rng.below(if depth == 0 { 9 } else { 17 }), rng.below(4));
    let count = [0, 1, 3, 17][pick];
    let mut inner = |buffers: bool| any(rng, depth - 1, is_buffered || buffers, has);
    match kind {
        0 => Any::Unit,
        1 => {
            has.new_form = true;
            Any::Marker(Marker)
        }
        2 => Any::Signed(signed as i8, signed as i16, signed as i32, signed),
        3 => Any::Unsigned(bits as u8, bits as u16, bits as u32, bits),
        4 => {
            has.unreadable |= is_buffered;
            Any::Wide(i128::from(signed) << (pick * 21), u128::from(bits) << (pick * 21))
        }
        5 => {
            let double = [f64::NAN, f64::NEG_INFINITY, -0.0, signed as f64 / 7.0][pick];
            Any::Floats { single: Bits32(double as f32), double: Bits64(double) }
        }
        6 => Any::Text("żó".repeat(count * count), ['a', '\0', 'é', '🚀'][pick], pick < 2),
        7 => Any::Bytes(CString::new(vec![200; count * count]).unwrap()),
        8 => {
            has.new_form = true;
            let thrice = [None, Some(None), Some(Some(None)), Some(Some(Some(7)))][pick];
            Any::Nested(thrice, (pick > 1).then_some(()), (pick > 0).then_some(Newtype(None)))
        }
        9 => Any::List((0..count).map(|_| inner(false)).collect()),
        10 => {
            let key = |at| (at as i16 * -900, (at % 3 > 0).then_some(true));
            Any::Table((0..count).map(|at| (key(at), inner(false))).collect())
        }
        11 => {
            let map = (0..count as u16).map(|at| (at, inner(false))).collect();
            Any::Hashed(map, (0..count as u8).collect())
        }
        12 => Any::Maybe((pick > 0).then(|| inner(false).into())),
        13 => Any::Flattened(Flattened { id: 1, inner: Inner { value: inner(true) } }.into()),
        14 if pick == 0 => Any::Internal(Internal::Empty.into()),
        14 => Any::Internal(Internal::Holds { value: inner(true) }.into()),
        15 if pick == 0 => Any::Adjacent(Adjacent::Empty.into()),
        15 => Any::Adjacent(Adjacent::Holds(inner(false)).into()),
        _ if pick == 0 => Any::Untagged(Untagged::Number(bits as u32).into()),
        _ => Any::Untagged(Untagged::Holds { value: inner(true) }.into()),
    }
}

#[test]
fn any_value_comes_back_from_a_save_unless_serde_cannot_read_it_and_then_it_is_refused() {
    let (mut rng, mut refused) = (Rng::new(1), 0);
    for _ in 0..3000 {
        let mut has = Has::default();
        let value = any(&mut rng, 3, false, &mut has);
        let slot = Slot::new(1, &value);
        refused += u32::from(has.unreadable);
        match has.unreadable {
            true => assert_eq!(slot.version(), None, "{value:?}"),
            false => assert_eq!(slot.read(), Ok(value)),
        }
    }
    assert!((30..300).contains(&refused), "{refused}");
}

/// Version 1 was written and read by rmp-serde.
#[test]
fn all_that_version_1_could_read_is_read_alike_and_most_is_still_written_alike() {
    let mut rng = Rng::new(2);
    for _ in 0..2000 {
        let mut has = Has::default();
        let value = any(&mut rng, 2, false, &mut has);
        let first = rmp_serde::to_vec_named(&value).unwrap();
        assert!(has.new_form || encode(&value).unwrap() == first, "{value:?}");
        if let Ok(read) = rmp_serde::from_slice::<Any>(&first) {
            assert_eq!(decode(&first), Ok(read));
        }
    }
}

#[test]
fn a_cut_value_is_an_error() {
    let mut rng = Rng::new(3);
    for _ in 0..40 {
        let bytes = encode(&any(&mut rng, 1, false, &mut Has::default())).unwrap();
        (0..bytes.len()).for_each(|end| assert!(decode::<Any>(&bytes[..end]).is_err()));
    }
}

fn refusal<T: Savable>(value: T) -> String {
    let slot = Slot::new(1, &value);
    assert_eq!(slot.version(), None);
    slot.read::<()>().unwrap_err().to_string()
}

#[test]
fn a_type_that_cannot_read_what_it_writes_is_refused_with_the_field() {
    values! {
        struct Bag { #[serde(skip_serializing_if = "Vec::is_empty")] keys: Vec<u8> }
        struct Hero { bag: Bag }
        struct Torch { #[serde(default = "lit", skip_serializing_if = "Option::is_none")] fuel: Option<u8> }
        struct Camp { names: HashSet<u8>, torch: Torch }
        struct Peer { address: Ipv4Addr }
        struct Lobby { #[serde(flatten)] peer: Peer }
    }
    fn lit() -> Option<u8> {
        Some(9)
    }
    let told = refusal(Hero { bag: Bag { keys: vec![] } });
    assert!(told.contains("bag: missing field `keys`"), "{told}");
    let told = refusal(Camp { names: (0..99).collect(), torch: Torch { fuel: None } });
    assert!(told.contains("torch.fuel would come back changed"), "{told}");
    let told = refusal(Lobby { peer: Peer { address: Ipv4Addr::LOCALHOST } });
    assert!(told.contains("could not be read back"), "{told}");
}

#[test]
fn text_and_slices_are_saved_as_what_owns_them() {
    assert_eq!(Slot::new(1, "Ada").read(), Ok(String::from("Ada")));
    assert_eq!(Slot::new(1, &[1_u8, 2, 3][1..]).read(), Ok(vec![2_u8, 3]));
}

#[test]
fn a_chain_comes_back_up_to_the_limit_and_a_longer_one_is_refused_both_ways() {
    values! {
        struct Turn { before: Option<Box<Turn>> }
        enum Peano { Zero, Next(Box<Peano>) }
        struct Bare(Option<Box<Bare>>);
    }
    let test = || {
        let turns = |count| {
            (1..count).fold(Turn { before: None }, |it, _| Turn { before: Some(it.into()) })
        };
        assert!(Slot::new(1, &turns(1023)).read() == Ok(turns(1023)));
        let peano = (0..5000).fold(Peano::Zero, |it, _| Peano::Next(it.into()));
        let bare = (0..300).fold(Bare(None), |it, _| Bare(Some(it.into())));
        let told = [
            refusal(turns(1024)),
            refusal(peano),
            refusal(bare),
            decode::<Turn>(&b"\x81\xa6before".repeat(100_000)).unwrap_err(),
            decode::<Peano>(&b"\x81\xa4Next".repeat(100_000)).unwrap_err(),
            decode::<Bare>(b"\x01").unwrap_err(),
        ];
        assert!(told.iter().all(|it| it.contains("1,024 levels")));
    };
    std::thread::Builder::new().stack_size(8 << 20).spawn(test).unwrap().join().unwrap();
}
