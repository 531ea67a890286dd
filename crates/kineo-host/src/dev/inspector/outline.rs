//! Any serde value as a tree of text. Only what has been opened is gone into, so it is cheap
//! enough to make at every frame, however large the value.

use std::collections::BTreeMap;
use std::fmt::Display;

use serde::{Serialize, Serializer, ser};
use serde_json::Error;

/// The ids of the open Items, each with how many of its children are listed.
pub type Opened = BTreeMap<u64, usize>;

/// How deep a closed Item's preview goes, and how many children it has at each level.
const PREVIEW: (u8, usize) = (2, 4);

#[derive(Default)]
pub struct Item {
    /// The same for the same place in the value.
    pub id: u64,
    /// A plain value, or the name of a type or variant.
    text: String,
    /// Whether its children have names, rather than places.
    has_names: bool,
    /// How many children it has, of which `children` are the first.
    pub length: usize,
    pub children: Vec<(String, Item)>,
}

impl Item {
    pub const ROOT: u64 = 1;

    pub fn heading(&self) -> String {
        if self.text.is_empty() { format!("{} items", self.length) } else { self.text.clone() }
    }

    /// All of it that fits a line.
    pub fn preview(&self) -> String {
        if self.length == 0 && !self.text.is_empty() {
            return self.text.clone();
        }
        let shown = self.children.iter().take(PREVIEW.1);
        let mut parts: Vec<String> =
            shown
                .map(|(name, it)| {
                    if self.has_names { format!("{name}: {}", it.preview()) } else { it.preview() }
                })
                .collect();
        let is_whole = parts.len() == self.length;
        parts.extend((!is_whole).then(|| "…".into()));
        let (name, parts) = (&self.text, parts.join(", "));
        match (self.has_names, name.is_empty()) {
            (true, true) => format!("{{{parts}}}"),
            (true, false) => format!("{name} {{{parts}}}"),
            (false, true) if is_whole => format!("[{parts}]"),
            (false, true) => format!("{} × [{parts}]", self.length),
            (false, false) => format!("{name}({parts})"),
        }
    }
}

pub fn outline(value: &dyn erased_serde::Serialize, opened: &Opened) -> Item {
    Outliner { opened, id: Item::ROOT, depth: PREVIEW.0 }.item(value)
}

#[derive(Clone, Copy)]
struct Outliner<'a> {
    opened: &'a Opened,
    id: u64,
    /// How many more levels a preview goes down.
    depth: u8,
}

impl<'a> Outliner<'a> {
    fn item<T: Serialize + ?Sized>(self, value: &T) -> Item {
        value
            .serialize(self)
            .unwrap_or_else(|error| self.leaf(format_args!("cannot be shown: {error}")))
    }

    fn leaf(self, text: impl Display) -> Item {
        Item { id: self.id, text: text.to_string(), ..Item::default() }
    }

    fn parts(self, name: &str, has_names: bool) -> Result<Parts<'a>, Error> {
        let (most, depth) = match self.opened.get(&self.id) {
            Some(&most) => (most, PREVIEW.0),
            None => (if self.depth > 0 { PREVIEW.1 } else { 0 }, self.depth.saturating_sub(1)),
        };
        let item = Item { has_names, ..self.leaf(name) };
        Ok(Parts { item, most, below: Outliner { depth, ..self }, key: String::new() })
    }
}

struct Parts<'a> {
    item: Item,
    most: usize,
    below: Outliner<'a>,
    key: String,
}

impl Parts<'_> {
    fn add<T: Serialize + ?Sized>(&mut self, name: Option<&str>, value: &T) -> Result<(), Error> {
        let at = self.item.length;
        self.item.length += 1;
        if at < self.most {
            let id = self.item.id.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(23) ^ at as u64;
            let is_vector = matches!(&*self.item.text, "Vec2" | "Vec3" | "Vec4" | "IVec2" | "Quat");
            let axis = ["x", "y", "z", "w"].get(at).copied().filter(|_| is_vector);
            let name = name.or(axis).map_or_else(|| at.to_string(), Into::into);
            self.item.children.push((name, Outliner { id, ..self.below }.item(value)));
        }
        Ok(())
    }
}

type Made = Result<Item, Error>;

macro_rules! leaves {
    ($($method:ident $kind:ty),*) => {$(
        fn $method(self, value: $kind) -> Made {
            Ok(self.leaf(format_args!("{value:?}")))
        }
    )*};
}

impl<'a> Serializer for Outliner<'a> {
    type Ok = Item;
    type Error = Error;
    type SerializeSeq = Parts<'a>;
    type SerializeTuple = Parts<'a>;
    type SerializeTupleStruct = Parts<'a>;
    type SerializeTupleVariant = Parts<'a>;
    type SerializeMap = Parts<'a>;
    type SerializeStruct = Parts<'a>;
    type SerializeStructVariant = Parts<'a>;

    leaves!(serialize_bool bool, serialize_char char, serialize_f32 f32, serialize_f64 f64);
    leaves!(serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64);
    leaves!(serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64);
    leaves!(serialize_i128 i128, serialize_u128 u128);

    fn serialize_str(self, value: &str) -> Made {
        let start = &value[..value.floor_char_boundary(400)];
        Ok(self.leaf(format_args!("{start:?}{}", if start == value { "" } else { "…" })))
    }

    fn serialize_bytes(self, value: &[u8]) -> Made {
        Ok(self.leaf(format_args!("{} bytes", value.len())))
    }

    fn serialize_none(self) -> Made {
        Ok(self.leaf("None"))
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Made {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Made {
        Ok(self.leaf("()"))
    }

    fn serialize_unit_struct(self, name: &str) -> Made {
        Ok(self.leaf(name))
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &str) -> Made {
        Ok(self.leaf(variant))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Made {
        value.serialize(self)
    }

    /// A variant that holds a struct, as each of a Node's does, takes no level of its own.
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        variant: &str,
        value: &T,
    ) -> Made {
        let item = self.item(value);
        let text = if item.length == 0 {
            format!("{variant}({})", item.preview())
        } else {
            variant.into()
        };
        Ok(Item { text, ..item })
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Parts<'a>, Error> {
        self.parts("", false)
    }

    fn serialize_tuple(self, _: usize) -> Result<Parts<'a>, Error> {
        self.parts("", false)
    }

    fn serialize_tuple_struct(self, name: &str, _: usize) -> Result<Parts<'a>, Error> {
        self.parts(name, false)
    }

    fn serialize_tuple_variant(
        self,
        _: &str,
        _: u32,
        variant: &str,
        _: usize,
    ) -> Result<Parts<'a>, Error> {
        self.parts(variant, false)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Parts<'a>, Error> {
        self.parts("", true)
    }

    fn serialize_struct(self, name: &str, _: usize) -> Result<Parts<'a>, Error> {
        self.parts(name, true)
    }

    fn serialize_struct_variant(
        self,
        _: &str,
        _: u32,
        variant: &str,
        _: usize,
    ) -> Result<Parts<'a>, Error> {
        self.parts(variant, true)
    }
}

impl ser::SerializeMap for Parts<'_> {
    type Ok = Item;
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Error> {
        if self.item.length < self.most {
            self.key = Outliner { id: 0, depth: PREVIEW.0, ..self.below }.item(key).preview();
        }
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        let key = std::mem::take(&mut self.key);
        self.add(Some(&key), value)
    }

    fn end(self) -> Made {
        Ok(self.item)
    }
}

macro_rules! parts {
    ($($kind:ident $method:ident $($name:ident)?),*) => {$(
        impl ser::$kind for Parts<'_> {
            type Ok = Item;
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(
                &mut self,
                $($name: &'static str,)?
                value: &T,
            ) -> Result<(), Error> {
                self.add(None$(.or(Some($name)))?, value)
            }

            fn end(self) -> Made {
                Ok(self.item)
            }
        }
    )*};
}

parts! {
    SerializeSeq serialize_element,
    SerializeTuple serialize_element,
    SerializeTupleStruct serialize_field,
    SerializeTupleVariant serialize_field,
    SerializeStruct serialize_field name,
    SerializeStructVariant serialize_field name
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    #[derive(Serialize)]
    struct Model {
        pos: glam::Vec2,
        many: Vec<Result<u32, ()>>,
        by_cell: BTreeMap<(i8, i8), Option<f32>>,
    }

    #[test]
    fn closed_items_have_previews_and_an_opened_one_lists_a_page() {
        let by_cell = BTreeMap::from([((1, -2), Some(f32::NAN))]);
        let model = Model { pos: vec2(1.0, 2.5), many: (0..1000).map(Ok).collect(), by_cell };
        let mut opened = Opened::from([(Item::ROOT, 10)]);
        let root = outline(&model, &opened);
        let rows = root.children.iter().map(|(name, item)| format!("{name}: {}", item.preview()));
        let expected = [
            "pos: Vec2(1.0, 2.5)",
            "many: 1000 × [Ok(0), Ok(1), Ok(2), Ok(3), …]",
            "by_cell: {[1, -2]: NaN}",
        ];
        assert_eq!(Vec::from_iter(rows), expected);

        opened.insert(root.children[1].1.id, 50);
        let root = outline(&model, &opened);
        let many = &root.children[1].1;
        assert_eq!((many.length, many.children.len()), (1000, 50));
    }
}
