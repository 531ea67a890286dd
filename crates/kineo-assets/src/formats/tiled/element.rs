//! The tree that both of Tiled's syntaxes are read into. It is shaped like the XML.

use std::str::FromStr;

use glam::{Vec2, vec2};
use kineo_core::Color;

use crate::fault::{Fault, Result};
pub(super) use crate::formats::map_files::excerpt;
use crate::formats::text;

#[derive(Debug, Default)]
pub(super) struct Element {
    pub tag: String,
    pub line: usize,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    pub text: String,
}

/// Finds the line of a byte in a text.
pub(super) struct Lines(Vec<usize>);

impl Lines {
    pub fn of(text: &str) -> Lines {
        Lines(text.match_indices('\n').map(|(at, _)| at).collect())
    }

    pub fn at(&self, byte: usize) -> usize {
        self.0.partition_point(|&end| end < byte) + 1
    }
}

/// Reads a file in either syntax, whatever its name. `root` is what it should hold.
pub(super) fn parse(bytes: &[u8], root: &str) -> Result<Element> {
    let text = text::decode(bytes).map_err(Fault::malformed)?;
    let element = match text.trim_start().chars().next() {
        None => return Err(Fault::malformed("the file is empty")),
        Some('<') => super::xml::parse(&text)?,
        Some('{' | '/') => super::json::parse(&text, root)?,
        Some(_) => {
            let cause = format!("it is not a Tiled {root}: it starts with neither `<` nor `{{`");
            return Err(Fault::malformed(cause));
        }
    };
    if element.tag != root {
        return Err(Fault::malformed(format!("it is a {:?}, not a Tiled {root}", element.tag)));
    }
    Ok(element)
}

impl Element {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn name(&self) -> &str {
        self.get("name").unwrap_or_default()
    }

    /// Tiled 1.9 alone calls an object's or a tile's type its class.
    pub fn class(&self) -> Option<&str> {
        ["class", "type"].into_iter().filter_map(|name| self.get(name)).find(|it| !it.is_empty())
    }

    pub fn child(&self, tag: &str) -> Option<&Element> {
        self.children.iter().find(|child| child.tag == tag)
    }

    pub fn all<'a>(&'a self, tag: &'a str) -> impl Iterator<Item = &'a Element> {
        self.children.iter().filter(move |child| child.tag == tag)
    }

    /// How a message names it: `layer "Ground" (line 12)`.
    pub fn place(&self, kind: &str) -> String {
        match (self.name(), self.get("id")) {
            ("", Some(id)) => format!("{kind} {} (line {})", id.escape_debug(), self.line),
            ("", None) => format!("{kind} (line {})", self.line),
            (name, _) => format!("{kind} {} (line {})", excerpt(name), self.line),
        }
    }

    /// An attribute that may be missing, read by `read`, which is said to want `expected`.
    pub fn read<T>(
        &self,
        name: &str,
        expected: &str,
        read: impl FnOnce(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        let wrong =
            |value| Fault::malformed(format!("expected {expected}, found {value}")).at(name);
        let value = self.get(name).map(str::trim);
        value.map(|value| read(value).ok_or_else(|| wrong(excerpt(value)))).transpose()
    }

    pub fn number(&self, name: &str) -> Result<Option<f32>> {
        self.read(name, "a number", number)
    }

    pub fn count(&self, name: &str) -> Result<Option<u32>> {
        self.read(name, "a whole number from 0 to 4294967295", whole)
    }

    pub fn integer(&self, name: &str) -> Result<Option<i32>> {
        self.read(name, "a whole number", whole)
    }

    /// A whole number that must be there, and be above 0.
    pub fn size(&self, name: &str) -> Result<u32> {
        let size = self.read(name, "a whole number above 0", |it| whole(it).filter(|&it| it > 0));
        size?.ok_or_else(|| missing(name))
    }

    pub fn flag(&self, name: &str) -> Result<Option<bool>> {
        self.read(name, "true or false", |value| match value {
            "1" | "true" => Some(true),
            "0" | "false" => Some(false),
            _ => None,
        })
    }

    pub fn pair(&self, x: &str, y: &str, default: Vec2) -> Result<Vec2> {
        Ok(vec2(self.number(x)?.unwrap_or(default.x), self.number(y)?.unwrap_or(default.y)))
    }

    pub fn choice<T: Copy>(&self, name: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        let names: Vec<&str> = choices.iter().map(|it| it.0).filter(|it| !it.is_empty()).collect();
        let pick = |value: &str| choices.iter().find(|it| it.0 == value).map(|it| it.1);
        self.read(name, &format!("one of {}", names.join(", ")), pick)
    }

    /// Alpha, red, green and blue. Tiled writes an unset colour as an empty text.
    pub fn color_bytes(&self, name: &str) -> Result<Option<[u8; 4]>> {
        let read = |value: &str| {
            let digits = value.trim_start_matches('#');
            match (digits.len(), u32::from_str_radix(digits, 16)) {
                (0, _) => Some(None),
                (6, Ok(rgb)) => Some(Some((rgb | 0xff00_0000).to_be_bytes())),
                (8, Ok(argb)) => Some(Some(argb.to_be_bytes())),
                _ => None,
            }
        };
        Ok(self.read(name, "a colour such as #ff8800", read)?.flatten())
    }

    pub fn color(&self, name: &str) -> Result<Option<Color>> {
        let fractions = self.color_bytes(name)?.map(|it| it.map(|byte| f32::from(byte) / 255.0));
        Ok(fractions.map(|[a, r, g, b]| Color::srgb(r, g, b).with_alpha(a)))
    }
}

pub(super) fn missing(name: &str) -> Fault {
    Fault::malformed(format!("it has no {name:?}"))
}

/// Larger numbers could overflow once they are added and multiplied.
pub(super) fn number(text: &str) -> Option<f32> {
    text.parse().ok().filter(|number: &f32| number.abs() <= 1e9)
}

/// Scripts that write JSON may spell 16 as `16.0`.
pub(super) fn whole<T: FromStr + TryFrom<i64>>(text: &str) -> Option<T> {
    text.parse().ok().or_else(|| {
        let number = text.parse().ok().filter(|it: &f64| it.fract() == 0.0 && it.abs() < 1e15)?;
        T::try_from(number as i64).ok()
    })
}
