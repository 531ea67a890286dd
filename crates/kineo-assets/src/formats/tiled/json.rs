//! Reads `.tmj`, `.tsj` and `.tj` text into the Elements that the same file has in XML.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::element::{Element, Lines};
use crate::fault::{Fault, Result};
use crate::formats::json::{check_nesting, looks_like, syntax};

/// Values stay text until they are wanted, so a layer's numbers never become a tree.
type Fields<'a> = BTreeMap<String, &'a RawValue>;

pub(super) fn parse(text: &str, root: &str) -> Result<Element> {
    check_nesting(text)?;
    let value = serde_json::from_str(text).map_err(|it| syntax(text, "", &it, "Tiled"))?;
    let element = Document { text, lines: Lines::of(text) }.element(root, value)?;
    let tag = element.get("type").unwrap_or(root).into();
    Ok(Element { tag, ..element })
}

/// Whether a `.json` file is a Tiled map: one with a map's fields, or one that is broken and
/// mentions them.
pub(crate) fn is_map(text: &str) -> bool {
    let marks = ["tilesets", "layers", "tilewidth"];
    looks_like(text, &marks, &marks)
}

struct Document<'a> {
    text: &'a str,
    lines: Lines,
}

impl<'a> Document<'a> {
    fn blank(&self, tag: &str, value: &RawValue) -> Element {
        let at = value.get().as_ptr().addr() - self.text.as_ptr().addr();
        Element { tag: tag.into(), line: self.lines.at(at), ..Element::default() }
    }

    fn read<T: Deserialize<'a>>(&self, key: &str, value: &'a RawValue, what: &str) -> Result<T> {
        serde_json::from_str(value.get()).map_err(|_| {
            let line = self.blank(key, value).line;
            Fault::malformed(format!("line {line}: {key}: expected {what}"))
        })
    }

    fn element(&self, tag: &str, value: &'a RawValue) -> Result<Element> {
        let mut element = self.blank(tag, value);
        for (key, value) in self.read::<Fields>(tag, value, "an object")? {
            if value.get() != "null" {
                self.add(&mut element, key, value)?;
            }
        }
        rearrange(&mut element);
        Ok(element)
    }

    fn list(&self, key: &str, tag: &str, value: &'a RawValue) -> Result<Vec<Element>> {
        let what = "a list, as Tiled writes since version 1.2";
        let mut elements = Vec::new();
        for item in self.read::<Vec<&RawValue>>(key, value, what)? {
            elements.push(self.element(tag, item)?);
        }
        Ok(elements)
    }

    fn add(&self, element: &mut Element, key: String, value: &'a RawValue) -> Result<()> {
        let first = value.get().as_bytes()[0];
        // The tag of the list's items, and of the Element that XML wraps them in.
        let (item, wrapper) = match key.as_str() {
            "layers" => ("layer", None),
            "objects" => ("object", None),
            "tilesets" => ("tileset", None),
            "tiles" => ("tile", None),
            "value" if first == b'[' => ("item", None),
            "properties" => ("property", Some("properties")),
            "animation" => ("frame", Some("animation")),
            "chunks" => ("chunk", Some("data")),
            "polygon" | "polyline" => ("corner", Some(key.as_str())),
            "tileset" | "object" | "objectgroup" | "tileoffset" | "grid" | "text"
                if first == b'{' =>
            {
                element.children.push(self.element(&key, value)?);
                return Ok(());
            }
            _ => return self.add_plain(element, key, value),
        };
        let children = self.list(&key, item, value)?;
        match wrapper {
            Some(tag) => element.children.push(Element { children, ..self.blank(tag, value) }),
            None => element.children.extend(children),
        }
        Ok(())
    }

    fn add_plain(&self, element: &mut Element, key: String, value: &'a RawValue) -> Result<()> {
        let raw = value.get();
        let text: String = match raw.starts_with('"') {
            true => self.read(&key, value, "a text in Unicode")?,
            false if key == "data" => raw.trim_start_matches('[').trim_end_matches(']').into(),
            false => raw.into(),
        };
        match key.as_str() {
            "data" if element.tag == "chunk" => element.text = text,
            "text" if element.tag == "text" => element.text = text,
            "data" => element.children.push(Element { text, ..self.blank(&key, value) }),
            "ellipse" | "point" | "capsule" => {
                element.children.extend((text == "true").then(|| self.blank(&key, value)));
            }
            _ => element.attributes.push((key, text)),
        }
        Ok(())
    }
}

/// Moves what JSON says of an image or of a layer's data to the child that says it in XML.
fn rearrange(element: &mut Element) {
    let copied = |element: &Element, names: &[(&str, &str)]| -> Vec<(String, String)> {
        names
            .iter()
            .filter_map(|&(from, to)| Some((to.into(), element.get(from)?.into())))
            .collect()
    };
    if element.get("image").is_some() {
        let names = [
            ("image", "source"),
            ("imagewidth", "width"),
            ("imageheight", "height"),
            ("transparentcolor", "trans"),
        ];
        let (tag, attributes) = ("image".into(), copied(element, &names));
        element.children.push(Element {
            tag,
            line: element.line,
            attributes,
            ..Element::default()
        });
    }
    if element.tag != "layer" {
        return;
    }
    let mut coding = copied(element, &[("encoding", "encoding"), ("compression", "compression")]);
    coding.push(("encoding".into(), "csv".into()));
    if let Some(data) = element.children.iter_mut().find(|child| child.tag == "data") {
        data.attributes = coding;
    }
    if let Some(kind @ ("objectgroup" | "imagelayer" | "group")) = element.get("type") {
        element.tag = kind.into();
    }
}
