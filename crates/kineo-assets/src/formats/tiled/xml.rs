//! Reads `.tmx`, `.tsx` and `.tx` text into Elements.

use kineo_core::asset::limit::MAX_NESTING;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::element::{Element, Lines};
use crate::fault::{Fault, Result};
use crate::formats::json::{is_conflict_marker, too_deep};
use crate::formats::text::place_after;

pub(super) fn parse(text: &str) -> Result<Element> {
    let place = |at: u64| place_after(&text[..text.floor_char_boundary(at as usize)]);
    if let Some(line) = text.lines().position(|it| it.starts_with('<') && is_conflict_marker(it)) {
        let fault = Fault::malformed("a merge conflict is not resolved");
        return Err(fault.at(format!("line {}", line + 1)));
    }
    let (mut reader, lines) = (Reader::from_str(text), Lines::of(text));
    reader.config_mut().expand_empty_elements = true;
    let (mut open, mut root): (Vec<Element>, _) = (Vec::new(), None);
    loop {
        let at = reader.buffer_position();
        let event = reader.read_event().map_err(|it| broken(it).at(place(reader.error_position())));
        let words = match event? {
            Event::Start(_) if root.is_some() => {
                return Err(Fault::malformed("there is more after the end").at(place(at)));
            }
            Event::Start(_) if open.len() == MAX_NESTING => {
                return Err(too_deep("XML").at(place(at)));
            }
            Event::Start(start) => {
                open.push(element(&start, lines.at(at as usize)).map_err(|it| it.at(place(at)))?);
                continue;
            }
            Event::End(_) => {
                match (open.pop(), open.last_mut()) {
                    (closed, Some(parent)) => parent.children.extend(closed),
                    (closed, None) => root = closed,
                }
                continue;
            }
            Event::Text(words) => words.xml10_content().map_err(broken),
            Event::CData(words) => words.xml10_content().map_err(broken),
            Event::GeneralRef(name) => {
                let reference = format!("&{};", String::from_utf8_lossy(&name));
                unescape(&reference).map(|it| it.into_owned().into()).map_err(broken)
            }
            Event::Eof => {
                return root.ok_or_else(|| Fault::malformed("the file is cut short").at(place(at)));
            }
            _ => continue,
        };
        let words = words.map_err(|fault| fault.at(place(at)))?;
        if let Some(element) = open.last_mut() {
            element.text.push_str(&words);
        }
    }
}

fn element(start: &BytesStart, line: usize) -> Result<Element> {
    let owned = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let attributes = start.attributes().map(|attribute| {
        let attribute = attribute.map_err(broken)?;
        let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(broken)?;
        Ok((owned(attribute.key.as_ref()), value.into_owned()))
    });
    let attributes = attributes.collect::<Result<_>>()?;
    Ok(Element { tag: owned(start.name().as_ref()), line, attributes, ..Element::default() })
}

fn broken(error: impl std::fmt::Display) -> Fault {
    Fault::malformed(format!("the XML is broken: {error}"))
}
